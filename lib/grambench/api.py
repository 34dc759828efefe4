"""The Python interface."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from grambench.notebook.errors import short_errors
from grambench.system.kernel import shell

if TYPE_CHECKING:
    import pandas as pd

    from grambench.count.places import Places
    from grambench.notebook.checking import JobCheck
    from grambench.notebook.run import JobRun

if shell():  # so that the next cell can import mrjob, on a Python that lacks what it needs
    import grambench.jobs  # noqa: F401


Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@short_errors()
def count_letters(
    paths: Paths,
    *,
    alphabet: str = "latin",
    engine: str | None = None,
    encoding: str = "utf-8",
    strip_gutenberg: bool = False,
    unwrap: bool = False,
    **options: Any,
) -> "pd.DataFrame":
    """Count letters in local files, folders or globs. Columns: letter, count, frequency.

    `options` are the engine's own, named as in experiment files: `threads=1`, `reducers=4`.
    """
    places = _places(paths, encoding, strip_gutenberg, unwrap)
    return _table("letters", places, engine, alphabet=alphabet, **options)


@short_errors()
def count_ngrams(
    paths: Paths,
    n: int | str | Sequence[int] = 3,
    *,
    tokens: str = "words",
    top: int | None = None,
    min_count: int = 1,
    engine: str | None = None,
    encoding: str = "utf-8",
    strip_gutenberg: bool = False,
    unwrap: bool = False,
    **options: Any,
) -> "pd.DataFrame":
    """Count word n-grams in local files, folders or globs. Columns: gram, count.

    For several sizes, such as "1-5" or range(1, 6), there is also a column n.
    """
    own = {"n": n, "tokens": tokens, "top": top, "min_count": min_count}
    places = _places(paths, encoding, strip_gutenberg, unwrap)
    return _table("ngrams", places, engine, **own, **options)


@short_errors()
def load_results(name: str = "quick") -> "pd.DataFrame":
    """The runs of the study in `results/NAME`, one row each."""
    from grambench.report.tables import load_runs

    return load_runs(name)


@short_errors()
def run_job(job: Paths | type, paths: Paths | None = None, **options: Any) -> "JobRun":
    """Run one job once, and return the run: its answer, counters, flow, timeline and advice.

    `job` is "letters" or "ngrams", an MRJob class, an MRJob's file, a jar, or Java sources: a
    file, a list of files or a folder. These run on Hadoop, unless `engine` names another.
    `paths` may be "synthetic".
    Without `paths`, it is a configuration such as "letters/06", and its study keeps the run.
    """
    from grambench.notebook import one_run

    if paths is None:
        return one_run.of_configuration(job, **options)
    return one_run.of_job(job, _names(paths), **options)


@short_errors()
def check(job: Paths | type, paths: Paths, **options: Any) -> "JobCheck":
    """Run a job of your own under all that Hadoop is free to do, and say whether it is right.

    `job` and `paths` are as for `run_job`. `against` names a job that gives the right answer, and
    `reducers=1` says that yours is meant for one reducer.
    """
    from grambench.notebook.checking import check_job

    return check_job(job, _names(paths), **options)


def _names(paths: Paths) -> list[str]:
    from grambench.corpus.inputs import is_remote
    from grambench.errors import UsageError

    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    try:
        names = [os.fspath(name) for name in given]
    except TypeError:
        raise UsageError(f"paths is {paths!r:.80}; use a path, or a list of paths.") from None
    if not names or any(map(is_remote, names)):
        raise UsageError("Name one or more local paths. The command line reads a cluster's.")
    return names


def _places(paths: Paths, encoding: str, strip_gutenberg: bool, unwrap: bool) -> "Places":
    from grambench.count.places import Places

    return Places(_names(paths), encoding, strip_gutenberg=strip_gutenberg, unwrap=unwrap)


def _table(job: str, places: "Places", engine: str | None, /, **given: Any) -> "pd.DataFrame":
    import pandas as pd

    from grambench.catalog import request_each
    from grambench.count.single import counted_each
    from grambench.notebook.answers import answer_table

    counts, options = request_each(job, given)
    tables = []
    with counted_each(counts, engine, options, places) as folders:
        for (name, count), folder in zip(counts.items(), filter(None, folders), strict=True):
            table = answer_table(folder, count)
            tables.append(table.assign(n=count["n"]) if name else table)
    return pd.concat(tables, ignore_index=True)
