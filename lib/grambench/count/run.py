"""The one way that a count runs: for the command line, from Python, in a study, as a reference."""

from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Protocol

from grambench.catalog import Count
from grambench.corpus.boilerplate import has_header
from grambench.corpus.decode import MIXED, is_misread
from grambench.corpus.formats import is_conll
from grambench.corpus.inputs import Source
from grambench.engines.base import Engine, Run, Unavailable
from grambench.errors import GrambenchError
from grambench.formats import answers
from grambench.system.console import warn
from grambench.system.files import unchanged
from grambench.system.machine import busy_cores
from grambench.text.ngrams import unspaced_warning

if TYPE_CHECKING:  # records take as long to import as the rest of a small count takes to run
    from grambench.formats.records import Record


class Check(Protocol):
    def judge(self, run: Run, record: "Record") -> None:
        """Describe the run's answer in its record, and mark the record if the answer is wrong."""


def warn_of_text(count: Count, source: Source) -> None:
    """Warn where a sample shows that the answer will not be what the user means."""
    sample = source.sample()
    if count["tokens"] == "words" and not sample.isascii() and (said := unspaced_warning(sample)):
        warn(said)
    if count.kind.columns and is_conll(sample.split("\n")):
        warn(
            f"{source.name} looks like a CoNLL table, whose tags will count as text. "
            "`grambench corpus prepare` takes the words out of it."
        )
    heads = list(source.heads())
    if any(is_misread(head, source.encoding) for head in heads):
        warn(f"Some text looks like UTF-8, which --encoding {source.encoding} garbles. {MIXED}")
    if count.kind.columns and any(map(has_header, heads)):
        warn(
            "Gutenberg's header and licence count as text. "
            "--strip-gutenberg removes them, as `grambench corpus prepare` does."
        )


def _mishap(run: Run) -> AbstractContextManager[None]:
    if not run.options.get("lose_worker"):
        return nullcontext()
    from grambench.hadoop.clusters.managed.loss import losing_a_worker

    return losing_a_worker()


def run_count(
    engine: Engine, run: Run, record: "Record | None" = None, check: Check | None = None
) -> None:
    """Prepare the engine, time it, and check its answer. What happens goes into the `record`.

    Without a record a failure is raised. With one it becomes the record's status.
    """
    try:
        with unchanged(run.source.files):
            versions = engine.prepare(run)
            if record:
                record.versions |= versions
                record.jobs = run.jobs
                run.source.warm()
                record.busy_cores = None if run.jvm else busy_cores()  # that takes 0.1 s
            with _mishap(run):
                usage = engine.run(run)
    except (GrambenchError, OSError) as error:
        if not record:
            raise
        record.status = "skipped" if isinstance(error, Unavailable) else "failed"
        record.reason = str(error)
        return
    if record:
        record.status, record.wall_s, record.cpu_s = "ok", usage.wall_s, usage.cpu_s
        record.peak_rss_bytes, record.memory_samples = usage.peak_rss_bytes, usage.samples
        if check:
            check.judge(run, record)
        elif engine.gives_answer:
            record.answer = answers.describe(run.output, run.count)
