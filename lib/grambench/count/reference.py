"""Reference answers, on which the Python and the native engine agree, and checking against them."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path

from grambench.catalog import Count
from grambench.corpus.inputs import Source
from grambench.count import rows
from grambench.count.audit import adds_up, can_audit
from grambench.count.run import run_count
from grambench.engines import get_engine
from grambench.engines.base import Engine, Run
from grambench.errors import GrambenchError
from grambench.formats import answers
from grambench.formats.records import Answer, Record
from grambench.system.console import say
from grambench.system.files import write_atomically
from grambench.system.workspace import Workspace, cache_folder
from grambench.units import format_size

LARGE_BYTES = 50_000_000  # from here, a count in Python keeps the user waiting
MEMORY_BYTES = 1 << 30  # beyond this a reference spills to disk, however large the input


@dataclass
class Reference:
    count: Count
    source: Source
    workspace: Workspace
    engine: Engine  # whose answers are judged
    hint: str = ""  # a likely cause of a wrong answer
    answer: Answer = field(init=False)

    def work_out(self) -> None:
        """The cache keeps the answer, since a large one takes minutes."""
        versions = [get_engine(name).version() for name in ("python", "native")]
        key = json.dumps([versions, self.source.validate(), self.count.options()])
        kept = cache_folder() / "answers" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
        if not kept.exists():
            write_atomically(kept, self._agreed().model_dump_json())
        self.answer = Answer.model_validate_json(kept.read_bytes())

    def _agreed(self) -> Answer:
        if large := self.source.size >= LARGE_BYTES:
            say(f"Working out a reference answer for {format_size(self.source.size)}.")
        with self._counted("native") as native:
            answer = answers.describe(native, self.count)
            if large and can_audit(self.count) and adds_up(native, self.count, self.source):
                return answer
            with self._counted("python") as python:
                if answers.fingerprint(python).digest == answer.digest:
                    return answer
                sides = "python", answers.lines(python), "native", answers.lines(native)
                raise GrambenchError(
                    f"There is no reference answer: {rows.first_difference(*sides)}"
                )

    def judge(self, run: Run, record: Record) -> None:
        if self.engine.writes_our_rows:
            self._judge(run.output, record)
            return
        given: Iterator[bytes] = starmap(rows.row, self.engine.pairs(run.output))
        if self.answer.letters:
            given = rows.completed(given, self.answer.letters)
        with rows.scratch(self.workspace) as folder:
            rows.write_sorted(given, folder)
            answer = self._judge(folder, record)
        answer.part_bytes = [part.stat().st_size for part in answers.parts(run.output)]

    def _judge(self, folder: Path, record: Record) -> Answer:
        record.answer = answer = answers.fingerprint(folder)
        if answer.digest == self.answer.digest:
            answer.letters, answer.top = self.answer.letters, self.answer.top
        else:
            with self._counted("native") as right:
                sides = record.engine, answers.lines(folder), "the reference", answers.lines(right)
                found = rows.first_difference(*sides)
            record.status = "wrong"
            record.reason = f"{found}{self.hint} This run's time is not used."
        return answer

    @contextmanager
    def _counted(self, name: str) -> Iterator[Path]:
        engine, output = get_engine(name), self.workspace.subfolder("reference")
        bound = {"memory": MEMORY_BYTES} if self.count.kind.large else {}
        options = engine.resolve(self.count, bound, self.source.size)
        logs = cache_folder() / "logs"
        try:
            run_count(
                engine, Run(self.count, options, self.source, self.workspace, output, logs, False)
            )
            yield output
        finally:
            shutil.rmtree(output)
