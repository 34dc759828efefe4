"""`tune`: a search through Hadoop's settings, as a study that grows. docs/tune.md is the manual.

Each decision follows from the study's records, so a second command finds its way back by itself.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from statistics import geometric_mean
from typing import Any

from grambench.analysis.stats import LOOKS
from grambench.coach.changes import Change, changes_for
from grambench.engines.own.on_hadoop import HadoopPeer
from grambench.errors import GrambenchError, UsageError
from grambench.formats.experiments import load_experiment
from grambench.formats.hypotheses import LEAST_CHANGE
from grambench.formats.yaml_file import as_yaml
from grambench.options import Options
from grambench.study.plan import Planned
from grambench.study.runner import Runner
from grambench.study.study import Study
from grambench.system.console import say
from grambench.system.files import write_atomically

EXPERIMENT, ENGINE, UNTUNED = "tune", "mine", "untuned"
CLEAR_GAIN = 1.3  # after a smaller one in a single run, a change gets a second
ENDING_S = 15  # kept free for the report, and for stopping the cluster
UNTIMED = 1.15  # a run's time with the check of its answer, over that without


@dataclass
class Progress:
    """How far the search has come."""

    options: Options  # those of the best configuration so far
    kept: list[Change] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)  # each change's label, and why
    untried: list[str] = field(default_factory=list)  # for want of time


def _time(one: Planned) -> float:
    return geometric_mean(run.wall_s or 1e-3 for run in one.done)


class Search:
    def __init__(self, study: Study, program: HadoopPeer, given: Options, budget_s: float) -> None:
        self.study, self.program, self.given = study, program, given
        self.budget_s, self.deadline = budget_s, time.time() + budget_s - ENDING_S
        self.progress = Progress(given)
        self.path = study.folder.experiment_copies / f"{EXPERIMENT}.yml"
        self.configurations: dict[str, Options] = {UNTUNED: {"label": "untuned", **given}}
        self.declared: dict[str, Any] = {}  # its claim and figure come at the end
        self.runner: Runner

    def run(self) -> Progress:
        with self._opened():
            untuned = self._measure(UNTUNED, 1, self._left_s)
            if not untuned.done:
                raise GrambenchError(f"The untuned job gave no answer. {untuned.runs[-1].reason}")
            if not untuned.done[0].jobs:
                raise GrambenchError(f"{self.program.name} ran no Hadoop job.")
            steps = self._search(untuned)
            if self.progress.kept:
                self._confirm(steps)
        return self.progress

    @property
    def _left_s(self) -> float:
        return max(1.0, self.deadline - time.time())

    @contextmanager
    def _opened(self) -> Iterator[None]:
        self.study.require_its_own()
        if self.study.folder.has_runs() and not self.path.exists():
            raise UsageError(
                f"The study {self.study.folder.name} is no search. Give another --name."
            )
        with self.study.opened([], []) as self.runner:
            self.runner.deadline = self.deadline
            yield

    def _plan(self, name: str) -> Planned:
        """Write the experiment as it now stands, and take this configuration into the study."""
        experiment = {
            "question": f"Which of Hadoop's settings make {self.program.name} faster?",
            "engines": {ENGINE: self.program.peer.model_dump(exclude_defaults=True)},
            "defaults": {"engine": ENGINE, "books": "all"},
            "configurations": [{"name": n, **own} for n, own in self.configurations.items()],
            **self.declared,
        }
        write_atomically(self.path, as_yaml(experiment))
        (one,), _ = self.study.plan(load_experiment(self.path), [name])
        self.runner.take([one])
        self.study.save([self.path], [one])
        return one

    def _measure(self, name: str, runs: int, timeout_s: float) -> Planned:
        """The configuration with so many runs, unless one goes wrong."""
        one, self.study.timeout_s = self._plan(name), timeout_s
        while len(one.done) < runs and not any(run.status == "wrong" for run in one.runs):
            made = self.runner.add(1, [one.id])
            if not made or made[0].status != "ok":
                break
        return one

    def _search(self, untuned: Planned) -> list[Planned]:
        """Try one change after another on top of the best so far, and keep those that help."""
        steps, tried, progress = [untuned], set[str](), self.progress
        may_pack = not self.program.asks_for_its_file({"cluster": self.study.setting.cluster})
        while True:
            changes = changes_for(steps[-1].done[0], progress.options, may_pack)
            if not (change := next((one for one in changes if one.name not in tried), None)):
                return steps
            tried.add(change.name)
            name = ".".join(["try", *(one.name for one in (*progress.kept, change))])
            options = change.on_top_of(progress.options)
            self.configurations[name] = {"label": f"try: {change.label}", **options}
            try:
                one = self._try(name, change, steps)
            except UsageError as error:  # such as a buffer for which the heap has no room
                progress.dropped[change.label], one = str(error), None
                del self.configurations[name]
            if one:
                steps.append(one)
                progress.kept.append(change)
                progress.options = options

    def _try(self, name: str, change: Change, steps: Sequence[Planned]) -> Planned | None:
        """The configuration, if the change is worth keeping."""
        best_s = _time(steps[-1])
        # What is kept needs three rounds of all steps, but the search may have half of the budget.
        confirming_s = LOOKS[0] * UNTIMED * sum(map(_time, steps)) if steps[1:] else 0
        spare_s = self._left_s - min(confirming_s, self.budget_s / 2)
        if self._plan(name).runs:
            say(f"\nTried before: {change.label}.")
        elif spare_s >= best_s:
            say(f"\nTrying: {change.label}.")
        else:
            self.progress.untried.append(change.label)
            del self.configurations[name]
            return None
        timeout_s = min(self._left_s, 3 * best_s + 10)
        one = self._measure(name, 1, timeout_s)
        if one.done and LEAST_CHANGE < best_s / (one.done[0].wall_s or 1) < CLEAR_GAIN:
            one = self._measure(name, 2, timeout_s)
        if wrong := next((run for run in one.runs if run.status == "wrong"), None):
            why = f"It changed the answer. {str(wrong.reason).partition(' This run')[0]}"
        elif not one.done:
            why = f"It failed. {one.runs[-1].reason if one.runs else ''}"
        elif best_s / _time(one) < LEAST_CHANGE:
            why = "It gained less than 5%."
        else:
            say("That helped, and is kept.")
            return one
        self.progress.dropped[change.label] = why
        say("That is dropped.")
        return None

    def _confirm(self, steps: Sequence[Planned]) -> None:
        """The winners were chosen for their luck too, so they get new runs, in shuffled rounds."""
        options, names = self.given, [f"step-{number}" for number in range(len(steps))]
        self.configurations[names[0]] = self.configurations[UNTUNED]
        for name, change in zip(names[1:], self.progress.kept, strict=True):
            options = change.on_top_of(options)
            self.configurations[name] = {"label": change.label, **options}
        self.declared = _claim_and_figure(names)
        planned = list(map(self._plan, names))
        say("\nConfirming the changes that helped, in new runs.")
        for round_ in range(1, LOOKS[0] + 1):
            due = {
                one.id: step
                for one, step in zip(planned, steps, strict=True)
                if len(one.done) < round_
            }
            if UNTIMED * sum(map(_time, due.values())) > self._left_s:
                return
            self.study.timeout_s = self._left_s
            if due and any(run.status != "ok" for run in self.runner.add(1, list(due))):
                return
        self.runner.decide()


def _claim_and_figure(steps: list[str]) -> dict[str, Any]:
    first, last = steps[0], steps[-1]
    claim = {"claim": "The tuned job is faster.", "kind": "ratio", "metric": "wall_s"}
    figure = {"name": "waterfall", "kind": "waterfall", "title": "What each change gave"}
    return {
        "hypotheses": [claim | {"of": last, "to": first, "at_most": 1, "figure": "waterfall"}],
        "figures": [figure | {"of": steps}],
        "headline": [
            f"Tuned, the job takes {{time {last}}}, against {{time {first}}} untuned: "
            f"{{change {last} {first}}}."
        ],
    }
