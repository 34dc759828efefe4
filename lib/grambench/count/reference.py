"""Reference answers, on which the Python and the native engine agree, and checking against them."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path

from grambench.catalog import Count
from grambench.corpus.inputs import Source
from grambench.count import comparer, rows
from grambench.count.audit import adds_up, can_audit
from grambench.count.causes import gram_causes, letter_causes
from grambench.count.run import run_count
from grambench.engines import ENGINES, get_engine
from grambench.engines.base import Engine, Run
from grambench.errors import GrambenchError
from grambench.formats import answers
from grambench.formats.records import Answer, Record
from grambench.system.console import say
from grambench.system.files import write_atomically
from grambench.system.workspace import Workspace, cache_folder
from grambench.units import format_size

THEIRS = "the reference"
LARGE_BYTES = 50_000_000  # from here, a count in Python keeps the user waiting
MEMORY_BYTES = 1 << 30  # beyond this a reference spills to disk, however large the input


@dataclass
class Reference:
    count: Count
    source: Source
    workspace: Workspace
    engine: Engine  # whose answers are judged
    answer: Answer = field(init=False)

    def work_out(self) -> None:
        """The cache keeps the answer, since a large one takes minutes."""
        versions = [get_engine(name).version() for name in ("python", "native")]
        key = json.dumps([versions, self.source.validate(), self.count.options()])
        kept = cache_folder() / "answers" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
        try:
            self.answer = Answer.model_validate_json(kept.read_bytes())
        except (OSError, ValueError):
            self.answer = self._agreed()
            with suppress(OSError):  # a cache that cannot be written only costs time
                write_atomically(kept, self.answer.model_dump_json())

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
                    f"There is no reference answer: {comparer.first_other_byte(*sides)}"
                )

    def judge(self, run: Run, record: Record) -> None:
        record.answer = answer = answers.fingerprint(run.output)
        if answer.digest != self.answer.digest:
            (self._judge_ours if self.engine.name in ENGINES else self._judge_any)(run, record)
        if record.status == "ok":  # however it was spelt, it is this answer
            record.answer = self.answer.model_copy(update={"part_bytes": answer.part_bytes})

    def _judge_ours(self, run: Run, record: Record) -> None:
        with self._counted("native") as right:
            sides = self.engine.name, answers.lines(run.output), THEIRS, answers.lines(right)
            record.status = "wrong"
            record.reason = (
                f"{comparer.first_other_byte(*sides)} This run counts in no mean or claim."
            )

    def _judge_any(self, run: Run, record: Record) -> None:
        def given() -> Iterator[bytes]:
            return starmap(rows.row, self.engine.pairs(run.output))

        letters = self.answer.letters
        with rows.scratch(self.workspace) as ours, rows.scratch(self.workspace) as theirs:
            rows.write_sorted(rows.completed(given(), letters) if letters else given(), ours)
            if answers.fingerprint(ours).digest == self.answer.digest:
                return
            with self._counted("native") as right:
                rows.write_sorted(answers.lines(right), theirs)
            found = comparer.first_differences(answers.lines(ours), answers.lines(theirs))
            if not found:
                return
            if self.count.kind.large:
                every = comparer.differences(answers.lines(ours), answers.lines(theirs))
                causes = gram_causes(every, self.count)
            else:
                causes = letter_causes(given, self.count, self.source)
        hint = "".join(f" {cause}" for cause in causes)
        comparer.mark_wrong(record, found, self.engine.name, THEIRS, hint)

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
