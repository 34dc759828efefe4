"""Making a study's runs: each is checked, recorded at once, and never stops the others."""

import itertools
import math
import os
import random
import shutil
import statistics
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from grambench.analysis.results import read_results
from grambench.analysis.verdicts import Verdict, judged
from grambench.catalog import JOBS
from grambench.corpus.inputs import Source
from grambench.count.recording import describe_input, now
from grambench.count.run import Check, run_count
from grambench.engines.base import Run
from grambench.errors import GrambenchError
from grambench.formats.disks import in_full
from grambench.formats.records import BUSY_CORES, Record
from grambench.hadoop.clusters import cluster_for, layout_of
from grambench.study.checks import Checks
from grambench.study.plan import Planned, clusters_of
from grambench.study.rounds import worth_a_round
from grambench.system.console import progress, say
from grambench.system.kernel import status_line
from grambench.system.machine import stolen_seconds
from grambench.system.workspace import Workspace, cache_folder
from grambench.units import format_seconds, format_size, so_many

if TYPE_CHECKING:
    from grambench.study.study import Study

DEADLINE = "GRAMBENCH_DEADLINE"  # how a study's budget reaches its notebooks, in Unix time


class Runner:
    def __init__(self, study: "Study", plan: Sequence[Planned], workspace: Workspace) -> None:
        self.study, self.workspace = study, workspace
        self.plan: dict[str, Planned] = {}
        self.deadline = float(os.environ.get(DEADLINE, math.inf))
        self._sitting, self._round = now(), 0
        self._sources: dict[str, Source] = {}
        self._answers = Checks(workspace, study.folder.records(), self._new_run)
        self._checks: dict[str, Check | GrambenchError] = {}
        self._gone_wrong: set[str] = set()
        self._took_s: dict[str, float] = {}  # each last run, with its untimed work
        self.take(plan)

    def take(self, plan: Sequence[Planned]) -> None:
        """Make the inputs of more configurations, and find the runs that they have."""
        records = self.study.folder.records()
        for one in plan:
            source = Source(one.input.language, [], language=one.input.language)
            if one.has_input:
                source = self._sources[one.id] = self.study.corpus.source(one.input, self.workspace)
            one.settle(text := describe_input(source), records)
            if one.has_input and text.bytes < 0.9 * (one.input.size or 0):
                asked, held = format_size(one.input.size or 0), format_size(text.bytes)
                say(f"{one.id} asks for {asked} of text, and reads the {held} that there are.")
            self.plan[one.id] = one

    def read_runs(self) -> None:
        """Take in the runs that a notebook has made meanwhile."""
        records = self.study.folder.records()
        for one in self.plan.values():
            one.find_runs(records)

    def missing(self) -> dict[str, int]:
        """How many runs the study lacks of each configuration."""
        limits = self.study.repeats, self.study.once_beyond_s
        return {name: one.missing(*limits) for name, one in self.plan.items()}

    def get_ready(self, names: Sequence[str]) -> None:
        """References come first, while no cluster costs money or takes the cores.

        A cluster that cannot start then ends the study once, and not each of its runs.
        """
        due = [self.plan[name] for name in names if self.plan[name].can_run]
        with status_line() as write:
            write("Working out the reference answers…")
            for one in due:
                if one.engine.gives_answer and one.id not in self._checks:
                    try:
                        self._checks[one.id] = self._answers.of(one, self._sources[one.id])
                    except GrambenchError as error:
                        self._checks[one.id] = error
        for name in clusters_of(due):
            first = next(one for one in due if one.asked.get("cluster") == name)
            cluster_for(first.asked).within(self.workspace).start()

    def complete(self) -> list[Record]:
        """Make the runs that the study lacks. One that fails is tried again only next time."""
        wanted = self.missing()

        def rounds() -> Iterator[list[str]]:
            # Those with the fewest runs catch up first, so that the later rounds are whole.
            for left in range(max(wanted.values(), default=0), 0, -1):
                due = [name for name, n in self.missing().items() if n and wanted[name] >= left]
                yield [name for name in due if name not in self._gone_wrong]

        self.get_ready([name for name, count in wanted.items() if count])
        return self._make(rounds(), sum(wanted.values()))

    def add(self, count: int, names: Sequence[str] = ()) -> list[Record]:
        """Make so many more runs of each configuration, or of those that are named."""
        self.get_ready(due := list(names or self.plan))
        return self._make(iter([due] * count), count * len(due))

    def decide(self) -> list[Record]:
        """Until the deadline, repeat the runs of the claims that are open."""

        def rounds() -> Iterator[list[str]]:
            while due := worth_a_round(self.verdicts(), self.cost_s, self.deadline - time.time()):
                say(f"Another round of {so_many(len(due), 'configuration')}, for the open claims.")
                self.get_ready(due)
                yield sorted(due)

        return self._make(rounds(), None)

    def verdicts(self) -> list[Verdict]:
        """The claims on these configurations, as far as their runs have decided them."""
        every = judged(read_results(self.study.folder.name))
        return [one for one in every if self.plan.keys() & one.configurations]

    def cost_s(self, name: str, runs: int) -> float:
        """The time of so many more runs; infinite if the configuration cannot have them."""
        one = self.plan.get(name)
        if not (one and one.done) or one.runs[-1].status != "ok":
            return math.inf
        if one.missing(len(one.done) + runs, self.study.once_beyond_s) < runs:
            return math.inf
        usual = statistics.median(run.wall_s or 0 for run in one.done)
        return runs * self._took_s.get(name, usual)

    def _shuffled(self, rounds: Iterator[list[str]]) -> Iterator[Planned]:
        for names in rounds:
            self._round += 1
            chance = random.Random(str([(name, len(self.plan[name].runs)) for name in names]))
            # Other workers mean a new start of the cluster, so runs on the same ones stay together.
            by_layout: dict[object, list[Planned]] = {}
            for name in chance.sample(names, len(names)):
                one = self.plan[name]
                by_layout.setdefault(layout_of(one.asked) or name, []).append(one)
            yield from itertools.chain(*by_layout.values())

    def _make(self, rounds: Iterator[list[str]], total: int | None) -> list[Record]:
        records: list[Record] = []
        with progress(total or 0) as show:
            for one in self._shuffled(rounds):
                if (began := time.time()) > self.deadline:
                    break
                show(len(records), one.id)
                records.append(record := self._run(one))
                self._took_s[one.id] = time.time() - began
                one.runs.append(record)
                if record.status != "ok":
                    self._gone_wrong.add(one.id)
                if not self.study.refusal:
                    self.study.folder.add(record)
                place = f"[{len(records)}/{total}] " if total and total > 1 else ""
                say(f"{place}{outcome(record)}")
        if busy := sum((run.busy_cores or 0) > BUSY_CORES for run in records):
            say(f"The machine was busy as {busy} of these runs began, which may have slowed them.")
        return records

    def _new_run(self, one: Planned, source: Source) -> Run:
        logs = cache_folder() / "logs" if self.study.refusal else self.study.folder.logs
        output = self.workspace.subfolder("answer")
        run = Run(one.count, one.options, source, self.workspace, output, logs)
        run.timeout_s = self.study.timeout_s
        return run

    def _run(self, one: Planned) -> Record:
        place = {"repetition": len(one.done) + 1, "sitting": self._sitting, "round": self._round}
        record = one.blank.model_copy(update={"started": now(), **place}, deep=True)
        check = self._checks.get(one.id)
        if not one.has_input:
            record.reason = f"The corpus has no {one.input.language}/ folder."
        elif isinstance(check, GrambenchError):
            record.status, record.reason = "failed", str(check)
        else:
            run, before = self._new_run(one, self._sources[one.id]), stolen_seconds()
            try:
                run_count(one.engine, run, record, check)
            except GrambenchError as error:
                record.status, record.reason = "failed", f"Its answer was not checked: {error}"
            if before is not None:
                record.stolen_s = round((stolen_seconds() or 0) - before, 2)
            shutil.rmtree(run.output)
        return record


def outcome(record: Record) -> str:
    head = f"{record.configuration} on {record.engine}, repetition {record.repetition}"
    if record.status == "wrong":
        return f"{head}: wrong, after {format_seconds(record.wall_s or 0)}. {record.reason}"
    if record.status != "ok":
        return f"{head}: {record.status}. {record.reason}"
    memory = f", {format_size(record.peak_rss_bytes)}" if record.peak_rss_bytes else ""
    # Without a job of ours, we know only when configurations disagree.
    checked = ", answer right" if record.answer and record.options.get("job") in JOBS else ""
    words = f"{head}: {format_seconds(record.wall_s or 0)}{memory}{checked}"
    return ". ".join(filter(None, [words, in_full(record)]))
