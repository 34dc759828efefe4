"""A single count, from the user's paths to the answer. The CLI and the Python API call this."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from grambench.catalog import Count
from grambench.corpus.inputs import Source, find_inputs, gather, is_remote
from grambench.count.places import Places, check_output, check_places
from grambench.count.run import run_count, warn_of_text
from grambench.engines import default_engine, get_engine
from grambench.engines.base import Engine, Run
from grambench.errors import GrambenchError, UsageError
from grambench.formats import answers, spreadsheet
from grambench.options import Options
from grambench.system.console import say, warn
from grambench.system.kernel import shell
from grambench.system.workspace import Workspace, cache_folder, open_workspace
from grambench.units import format_seconds, format_size

MOST_NAMES = 10


def _draft_beside(target: Path, workspace: Workspace) -> Path:
    """A folder on the target's own disk, so that one rename makes the answer appear whole."""
    holder = target.parent / f".grambench-{workspace.id}"
    workspace.remove_later(holder)
    (holder / "new").mkdir(parents=True)
    return holder / "new"


def _publish(draft: Path, target: Path, force: bool) -> None:
    check_output(target, force)
    if target.exists():
        target.rename(draft.with_name("old"))
    shutil.move(draft, target)


def _tell_of_other_files(folder: Path, output: str | None) -> None:
    """Name what a user's job wrote besides part files. Without -o, it first needs a home."""
    others = answers.other_files(folder)
    if not others:
        return
    names = sorted({path.relative_to(folder).parts[0] for path in others})
    shown = ", ".join(
        f"{name}/" if (folder / name).is_dir() else name for name in names[:MOST_NAMES]
    )
    if len(names) > MOST_NAMES:
        shown += f" and {len(names) - MOST_NAMES:,} more"
    if not output:
        (home := cache_folder() / "outputs").mkdir(parents=True, exist_ok=True)
        output = tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=home)
        shutil.copytree(folder, output, dirs_exist_ok=True)
    wrote = "also wrote" if answers.parts(folder) else "has no part files, but wrote"
    say(f"The job {wrote} {shown}. All of its output is in {output}")


def _choose_engine(
    given: Engine | str | None, count: Count, options: Options, places: Places
) -> Engine:
    remote = [path for path in (*places.inputs, places.output, places.tmp) if is_remote(path or "")]
    given = given or default_engine(options, bool(remote))
    engine = given if isinstance(given, Engine) else get_engine(given)
    if remote and "cluster" not in engine.accepts:
        raise UsageError(f"The {engine.name} engine cannot reach {remote[0]}; Hadoop can.")
    for uri in map(str, remote):
        fitting = ("dataproc",) if uri.startswith("gs:") else ("existing", "managed")
        if options.get("cluster") not in fitting:
            raise UsageError(f"{uri} needs --cluster {' or '.join(fitting)}.")
    engine.check(count, options)
    return engine


def _check_remote(
    source: Source, outputs: Iterable[str], force: bool, kind: str, workspace: Workspace
) -> None:
    from grambench.engines.pipeline.delivery import check_destination
    from grambench.hadoop.clusters import cluster_for
    from grambench.hadoop.job.staging import find_remote

    cluster = cluster_for({"cluster": kind}).within(workspace)
    cluster.open_storage()
    for output in outputs:
        check_destination(cluster, output, force)
    source.on_cluster = find_remote(cluster, source)
    for output in outputs if force else ():
        # One file has many URIs: with the host or without, or relative to the user's home.
        own = tuple(
            "/" + _path_of(file.uri) for file in cluster.list_files(cluster.qualify(output))
        )
        for file in source.on_cluster:
            if f"/{_path_of(file.uri)}".endswith(own):
                raise UsageError(f"-o {output} would replace {file.uri}, which is an input.")


def _path_of(uri: str) -> str:
    return re.sub(r"^(\w+://[^/]*)?/*", "", uri)


@contextmanager
def counted(
    count: Count, engine: Engine | str | None, options: Options, places: Places, **how: Any
) -> Iterator[Path | None]:
    """Count, and give the folder of part files. It is None where the answer is on a cluster."""
    with counted_each({"": count}, engine, options, places, **how) as (folder,):
        yield folder


@contextmanager
def counted_each(
    counts: Mapping[str, Count],
    chosen: Engine | str | None,
    options: Options,
    places: Places,
    **how: Any,
) -> Iterator[list[Path | None]]:
    """Several counts of one input. Their names go into those of their folders and records.

    `how` are fields of each Run, such as `progress`.
    """
    first = next(iter(counts.values()))
    engine = _choose_engine(chosen, first, options, places)
    record = places.record
    records = {n: record.with_stem(f"{record.stem}-{n}") if n else record for n in counts if record}
    found = find_inputs(places.inputs)
    check_places(places, [file for files in found for file in files], list(records.values()))
    remote = {
        name: f"{places.remote_output}/{name}".rstrip("/")
        for name in counts
        if places.remote_output
    }
    target = Path(os.path.realpath(places.output)) if places.output and not remote else None
    tmp = Path(places.tmp) if places.tmp and not places.remote_tmp else None
    with open_workspace(tmp) as space:
        with _naming_a_full_disk(space.folder, target):
            source = _source(places, found, first, space)
            engine.require(options)
            if remote:
                _check_remote(source, remote.values(), places.force, options["cluster"], space)
            draft = _draft_beside(target, space) if target else space.subfolder("answer")
            for name, count in counts.items():
                (draft / name).mkdir(exist_ok=True)
                resolved = engine.resolve(count, options, source.size)
                run = Run(
                    count,
                    resolved,
                    source,
                    space,
                    output=draft / name,
                    logs=cache_folder() / "logs",
                    measured=record is not None or "disk" in resolved,
                    shows_words=True,
                    remote_output=remote.get(name),
                    remote_tmp=places.remote_tmp,
                    force=places.force,
                    **how,
                )
                _run(engine, run, records.get(name))
                (run.output / "_SUCCESS").touch()
            if target and first.kind.columns and spreadsheet.is_named(target):
                _publish(_as_spreadsheet(draft, counts), target, places.force)
            elif target:
                _publish(draft, target, places.force)
                draft = target
            if not remote and "" in counts:
                _tell_of_other_files(draft, places.output)
        yield [None if remote else draft / name for name in counts]


def _source(
    places: Places, found: Sequence[Sequence[Path | None]], count: Count, space: Workspace
) -> Source:
    ours = bool(count.kind.columns)
    source = gather(places.inputs, found, places.encoding, space.subfolder("plain"), ours)
    if places.strip_gutenberg or places.unwrap:
        from grambench.corpus import cleaning

        if source.remote:
            raise UsageError(
                "--strip-gutenberg and --unwrap clean only files on this machine. "
                "Run `grambench corpus prepare` before you upload the books."
            )
        wanted = cleaning.Options(strip_gutenberg=places.strip_gutenberg, unwrap=places.unwrap)
        source = cleaning.cleaned(source, wanted, space.subfolder("cleaned"))
    warn_of_text(count, source)
    return source


def _as_spreadsheet(draft: Path, counts: Mapping[str, Count]) -> Path:
    path = draft.with_name("table")
    rows = spreadsheet.write(path, {draft / name: count for name, count in counts.items()})
    if rows > spreadsheet.MOST_ROWS:
        warn(f"The answer has {rows:,} rows, too many for a spreadsheet. --top K keeps fewer.")
    return path


def _run(engine: Engine, run: Run, path: Path | None) -> None:
    if not run.measured:
        run_count(engine, run)
        return
    from grambench.count.recording import describe_input, new_record
    from grambench.formats.disks import in_full
    from grambench.formats.records import write_record

    record = new_record(engine, run.count, run.options, describe_input(run.source))
    run_count(engine, run, record)
    if path:
        write_record(record, path)
    if record.status != "ok":
        raise GrambenchError(record.reason)
    if in_full(record) and not shell():  # a notebook shows the run itself
        say(f"It took {format_seconds(record.wall_s or 0)}. {in_full(record)}")


@contextmanager
def _naming_a_full_disk(scratch: Path, target: Path | None) -> Iterator[None]:
    """Programs say that a disk is full, but seldom which, or only by a name of ours."""
    try:
        yield
    except (GrambenchError, OSError) as error:
        if not re.search("No space left|disk is full|would fill the disk", str(error)):
            raise
        places = {os.path.dirname(os.path.realpath(scratch)): "-t"}
        places |= {str(target.parent): "-o"} if target and target.parent.is_dir() else {}
        fullest = min(places, key=lambda place: shutil.disk_usage(place).free)
        free = format_size(shutil.disk_usage(fullest).free)
        raise GrambenchError(
            f"{getattr(error, 'strerror', None) or error}\n"
            f"The disk of {fullest} has {free} free; {places[fullest]} DIR names another place."
        ) from None
