"""What each planned run's answer is checked against."""

from collections.abc import Callable, Sequence

from grambench.corpus.inputs import Source
from grambench.count.first_answer import Agreement, FirstAnswer
from grambench.count.recording import describe_input
from grambench.count.reference import Reference
from grambench.count.run import Check
from grambench.engines.base import Run
from grambench.formats.records import Record
from grambench.study.plan import Planned
from grambench.system.console import say
from grambench.system.workspace import Workspace

COMBINER_HINT = " Only one of the two uses the combiner, which must never change the answer."


class Checks:
    """Our reference, or for a job of the user's own, the experiment's first configuration."""

    def __init__(
        self,
        workspace: Workspace,
        records: Sequence[Record],
        new_run: Callable[[Planned, Source], Run],
    ) -> None:
        self._workspace, self._records, self._new_run = workspace, records, new_run
        self._firsts: dict[str, FirstAnswer] = {}

    def of(self, one: Planned, source: Source) -> Check:
        if not (first := one.first):
            reference = Reference(one.count, source, self._workspace, one.engine)
            reference.work_out()
            return reference
        first.settle(describe_input(source), self._records)
        if first.id not in self._firsts:
            digest = next((run.answer.digest for run in reversed(first.done) if run.answer), None)
            self._firsts[first.id] = FirstAnswer(
                first.id, first.engine, lambda: self._untimed(first, source), digest
            )
        differs = bool(one.options.get("combiner")) != bool(first.options.get("combiner"))
        hint = COMBINER_HINT if differs and one.engine.name == first.engine.name else ""
        is_first = (one.id, one.key) == (first.id, first.key)
        return Agreement(one.engine, self._firsts[first.id], is_first, hint)

    def _untimed(self, first: Planned, source: Source) -> Run:
        say(f"Running {first.id}, untimed, for the answer that the others must give.")
        run = self._new_run(first, source)
        run.measured = False
        return run
