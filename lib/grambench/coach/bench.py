"""Running one program through trials, on one input."""

import io
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path

from grambench.catalog import OWN, Count
from grambench.coach.trials import TRIALS, Trial, trial_options
from grambench.corpus.inputs import Source, find_inputs, gather
from grambench.count import rows
from grambench.count.places import Places
from grambench.count.run import run_count
from grambench.engines.base import Run
from grambench.engines.own.on_hadoop import HadoopPeer
from grambench.errors import GrambenchError, UsageError, unknown
from grambench.formats import answers
from grambench.formats.records import Job
from grambench.hadoop.clusters.warm import WarmJvm
from grambench.options import Options
from grambench.system.workspace import Workspace, cache_folder, open_workspace

ANY_JOB = Count(OWN, {})
LEAST_PATIENCE_S, PATIENCE_S_PER_MB = 60, 10


@contextmanager
def gathered(places: Places) -> Iterator[Source]:
    """The input as plain files here, for a program that reads it many times."""
    if places.remote_input or "-" in places.inputs:
        raise UsageError("The job reads its input many times, so name files on this machine.")
    found = find_inputs(places.inputs)
    with open_workspace() as space:
        source = gather(places.inputs, found, places.encoding, space.subfolder("plain"))
        source.validate()
        yield source


def as_in_trial(name: str, engine: HadoopPeer, options: Options, places: Places) -> Options:
    """The options with which a single run repeats a trial."""
    if name not in TRIALS:
        raise unknown("trial", name, TRIALS)
    engine.check(ANY_JOB, options)
    with gathered(places) as source:
        return trial_options(TRIALS[name], engine, options, source)


@dataclass(frozen=True)
class Conditions:
    """What all programs of one check are run on."""

    source: Source
    options: Options
    jvm: WarmJvm
    timeout_s: float | None = None

    @property
    def patience_s(self) -> float:
        return self.timeout_s or LEAST_PATIENCE_S + PATIENCE_S_PER_MB * self.source.size // 10**6


@dataclass
class Result:
    jobs: list[Job]
    output: Path
    sorted_rows: Path  # the rows as the job wrote them, in our order
    error: str | None = None
    endless: bool = False

    def count(self, counter: str) -> int:
        return sum(job.counter(counter) or 0 for job in self.jobs)

    def rows(self) -> Iterator[bytes]:
        return answers.lines(self.sorted_rows)


class Bench:
    def __init__(self, engine: HadoopPeer, conditions: Conditions, workspace: Workspace) -> None:
        self.engine, self.conditions, self.workspace = engine, conditions, workspace
        engine.patience_s = conditions.patience_s
        engine.check(ANY_JOB, conditions.options)
        engine.require(conditions.options)

    def run(self, trial: Trial) -> Result:
        engine, given, space = self.engine, self.conditions, self.workspace
        options = trial_options(trial, engine, given.options, given.source)
        options = engine.resolve(ANY_JOB, options, given.source.size)
        output, logs = space.subfolder("answer"), cache_folder() / "logs"
        run = Run(ANY_JOB, options, given.source, space, output, logs, measured=False)
        run.timeout_s, run.jvm = given.patience_s, given.jvm
        result, start = Result(run.jobs, output, space.subfolder("rows")), time.monotonic()
        try:
            # Warnings would be about our options, such as reducers that the program overrules.
            with self._in_a_new_folder(), redirect_stderr(io.StringIO()):
                run_count(engine, run)
        except GrambenchError as error:
            result.error, result.endless = str(error), time.monotonic() - start > given.patience_s
            return result
        whole_lines = (row.removesuffix(b"\n") + b"\n" for row in answers.rows(output))
        rows.write_sorted(whole_lines, result.sorted_rows)
        return result

    def plain_rows(self, result: Result, folder: Path) -> Path:
        """An answer without its protocol, as a program of any other kind could write it."""
        rows.write_sorted(starmap(rows.row, self.engine.pairs(result.output)), folder)
        return folder

    @contextmanager
    def _in_a_new_folder(self) -> Iterator[None]:
        """A driver finds the user's files there, and nothing that an earlier trial left."""
        home, self.engine.folder = self.engine.folder, self.workspace.subfolder("driver")
        for path in home.iterdir():
            (self.engine.folder / path.name).symlink_to(path.absolute())
        try:
            yield
        finally:
            self.engine.folder = home
