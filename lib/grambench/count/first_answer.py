"""Checking a job whose rows we do not know: against another run of it, on the same input."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from shutil import rmtree

from grambench.count import comparer, rows
from grambench.count.run import run_count
from grambench.engines.base import Engine, Run
from grambench.errors import GrambenchError
from grambench.formats import answers
from grambench.formats.records import Record


@dataclass
class FirstAnswer:
    """The answer of an experiment's first configuration. It is counted only if it has to be."""

    name: str
    engine: Engine
    new_run: Callable[[], Run]
    digest: str | None  # as an earlier record of it has it
    folder: Path | None = None  # its sorted rows
    problem: str | None = None

    def keep(self, folder: Path) -> None:
        self.folder, self.digest = folder, self.digest or answers.fingerprint(folder).digest

    def sorted_rows(self) -> Path:
        if not (self.folder or self.problem):
            run = self.new_run()
            try:
                self.engine.require(run.options)
                run_count(self.engine, run)
                self.keep(_sorted(self.engine, run))
            except GrambenchError as error:
                self.problem = str(error)
            rmtree(run.output)
        if not self.folder:
            raise GrambenchError(f"{self.name}, which it must agree with, failed. {self.problem}")
        return self.folder


@dataclass
class Agreement:
    engine: Engine
    first: FirstAnswer
    is_first: bool
    hint: str = ""

    def judge(self, run: Run, record: Record) -> None:
        first, folder = self.first, _sorted(self.engine, run)
        record.answer = answer = answers.describe(folder, run.count)
        answer.part_bytes = [part.stat().st_size for part in answers.parts(run.output)]
        if self.is_first and not first.folder and first.digest in (None, answer.digest):
            return first.keep(folder)
        try:
            if answer.digest == first.digest:
                return
            other = "an earlier run of it" if self.is_first else first.name
            ours, theirs = answers.lines(folder), answers.lines(first.sorted_rows())
            if found := comparer.first_differences(ours, theirs):
                comparer.mark_wrong(record, found, str(record.configuration), other, self.hint)
            else:  # however it was spelt, it is this answer
                answer.digest = str(first.digest)
        finally:
            rmtree(folder)


def _sorted(engine: Engine, run: Run) -> Path:
    folder = run.workspace.subfolder("rows")
    rows.write_sorted(starmap(rows.row, engine.pairs(run.output)), folder)
    return folder
