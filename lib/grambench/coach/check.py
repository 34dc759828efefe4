"""Whether a job's answer survives what Hadoop is free to do. docs/check.md is the manual."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from grambench.coach import diagnosis, trials
from grambench.coach.bench import Bench, Conditions, Result
from grambench.coach.trials import TRIALS, Trial
from grambench.coach.verdict import FAILED, PASSED, RULED_OUT, Checked, Costs, Tried
from grambench.count import comparer
from grambench.engines.own.on_hadoop import HadoopPeer
from grambench.engines.own.streaming import StreamingEngine
from grambench.errors import GrambenchError
from grambench.formats import answers
from grambench.hadoop.clusters.warm import embedded_jar
from grambench.hadoop.keys import REDUCERS_KEY
from grambench.hadoop.settings.checks import current_names
from grambench.system.workspace import open_workspace
from grambench.units import so_many

Watcher = Callable[[Tried], None]
FLOAT_TOLERANCE = 1e-4  # Java's float holds seven digits, and a long sum loses three of them
FLOAT_DIGITS = 9  # the most that Java prints of one
MODEL = "model"
OWN_REDUCERS = "The job sets its own number of reducers."
NO_COMBINER = "The job has no combiner."


@dataclass(frozen=True)
class Model:
    rows: Path
    costs: Costs


def check_model(engine: HadoopPeer, conditions: Conditions, folder: Path) -> Model:
    """A model answer must pass the check itself. Its rows go into the folder."""
    with open_workspace() as space:
        bench = Bench(engine, conditions, space)
        checking = _Checking(bench)
        for tried in checking.every_trial():
            if tried.outcome == FAILED:
                raise GrambenchError(f"The model {engine.name} fails the check. {tried.reason}")
        return Model(bench.plain_rows(checking.plain, folder), checking.costs())


def check_program(
    engine: HadoopPeer,
    conditions: Conditions,
    model: Model | None = None,
    watch: Watcher = lambda tried: None,
) -> Checked:
    """What is wrong with the program is a verdict. What is wrong with this machine is raised."""
    embedded_jar()
    checked = Checked(engine.name, model_costs=model.costs if model else None)
    with open_workspace() as space:
        try:
            checking = _Checking(Bench(engine, conditions, space))
            for tried in checking.every_trial(model):
                checked.tried.append(tried)
                watch(tried)
            checked.costs = checking.costs() if not checking.plain.error else None
        except GrambenchError as error:
            checked.error = str(error)
    return checked


class _Checking:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.plain = bench, bench.run(trials.PLAIN)
        self.results = {trials.PLAIN.name: self.plain}
        self.failed: list[Trial] = []

    def every_trial(self, model: Model | None = None) -> Iterator[Tried]:
        if self.plain.error:
            yield self._why_it_fails()
            return
        engine = self.bench.engine
        if isinstance(engine, StreamingEngine) and (typos := engine.program.uncalled):
            yield Tried(trials.PLAIN.name, self._about_plain(), FAILED, " ".join(typos))
            return
        yield Tried(trials.PLAIN.name, self._about_plain(), PASSED)
        self._try_three_at_once()
        for trial in list(TRIALS.values())[1:]:
            tried = self._try(trial)
            if tried.outcome == FAILED:
                if not self.failed and (unstable := self._unstable()):
                    yield unstable  # any trial would seem to change such an answer
                    return
                self.failed.append(trial)
            yield tried
        if model:
            yield self._against(model)

    def costs(self) -> Costs:
        """Those of several splits, with the combiner if there is one."""
        usual = (self.results.get(one.name) for one in (trials.COMBINER_ONCE, trials.MANY_SPLITS))
        result = next((one for one in usual if one and not one.error), self.plain)
        return Costs(
            combines=result.count("Combine input records") > 0,
            emitted_records=result.count("Map output records"),
            shuffled_records=result.count("Reduce input records"),
            shuffled_bytes=result.count("Reduce shuffle bytes"),
        )

    def _why_it_fails(self) -> Tried:
        """A job that cannot run plainly may still run under a condition that it relies on."""
        relied_on = {
            trials.COMBINER_ONCE: diagnosis.NEEDS_COMBINER,
            trials.OTHER_ORDER: diagnosis.ORDER,
        }
        if self.plain.endless:
            limit = f"{self.bench.conditions.patience_s:g} s"
            raise GrambenchError(
                f"It did not end within {limit}. If it is only slow, raise timeout."
            )
        for trial, fault in relied_on.items():
            if not self.bench.run(trial).error:
                plain = trials.PLAIN
                return Tried(plain.name, plain.about, FAILED, fault, str(self.plain.error))
        raise GrambenchError(self.plain.error)

    def _about_plain(self) -> str:
        """What the program's own settings left of the plain trial."""
        splits = self.plain.jobs[0].splits if self.plain.jobs else 1
        reducers = max((job.reducers or 0 for job in self.plain.jobs), default=1)
        if (splits or 1, reducers) == (1, 1):
            return trials.PLAIN.about
        tasks = f"{so_many(splits or 1, 'split')} and {so_many(reducers, 'reducer')}"
        return f"{tasks}, the fewest that it allows; no combiner"

    def _try_three_at_once(self) -> None:
        """A right job passes them in one run. Only a wrong one needs each alone, for its cause."""
        reducers = None if self._ruled_out(trials.MANY_REDUCERS) else trials.REDUCERS
        result = self.bench.run(replace(trials.MANY_SPLITS, descending=True, reducers=reducers))
        if not (result.error or self._first_difference(result, self.plain)):
            for trial in (trials.MANY_SPLITS, trials.OTHER_ORDER, trials.MANY_REDUCERS):
                self.results[trial.name] = result

    def _try(self, trial: Trial) -> Tried:
        if why := self._ruled_out(trial):
            return Tried(trial.name, trial.about, RULED_OUT, why)
        if trial.name not in self.results:
            self.results[trial.name] = self.bench.run(trial)
        result, before = self.results[trial.name], self.results[str(trial.against)]
        if result.error:
            fault = diagnosis.likely_fault(trial, result, before, None)
            return Tried(trial.name, trial.about, FAILED, fault, result.error)
        if first := self._first_difference(result, before):
            fault = diagnosis.likely_fault(trial, result, before, first)
            other = str(trial.against) if trial.combiner == "never" else "no combiner"
            return Tried(trial.name, trial.about, FAILED, fault, _shown(first, other))
        if why := _had_no_effect(trial, result, before):
            return Tried(trial.name, trial.about, RULED_OUT, why)
        return Tried(trial.name, trial.about, PASSED)

    def _ruled_out(self, trial: Trial) -> str | None:
        engine, given = self.bench.engine, self.bench.conditions.options
        if trial in (trials.MANY_SPLITS, trials.RETRY):
            return None
        if not any(job.reducers != 0 for job in self.plain.jobs):
            return "The job only maps."
        if self.results[str(trial.against)].error:
            return f"It builds on {trial.against}, which failed."
        streaming = engine.program if isinstance(engine, StreamingEngine) else None
        if trial is trials.MANY_REDUCERS:
            if "reducers" in given or REDUCERS_KEY in current_names(given.get("settings", {})):
                return "You gave the number of reducers."
            if streaming and REDUCERS_KEY in current_names(streaming.settings):
                return OWN_REDUCERS
        if trial.combiner != "never":
            if trials.COMBINER_ONCE in self.failed:
                return "The combiner is wrong even once."
            if streaming and not streaming.has("combiner"):
                return NO_COMBINER
            if trial is trials.COMBINER_AGAIN and not (streaming or self.costs().combines):
                return NO_COMBINER
        return None

    def _first_difference(self, result: Result, before: Result) -> comparer.Difference | None:
        for found in comparer.differences(result.rows(), before.rows()):
            if not (self.bench.engine.has_users_java() and _only_rounding(found)):
                return found
        return None

    def _unstable(self) -> Tried | None:
        again = self.bench.run(trials.PLAIN)
        first = None if again.error else self._first_difference(again, self.plain)
        if not (first or again.error):
            return None
        evidence = _shown(first, "the first time") if first else str(again.error)
        return Tried(
            "plain-again",
            "the same run again",
            FAILED,
            diagnosis.UNSTABLE,
            evidence,
            trials.PLAIN.name,
        )

    def _against(self, model: Model) -> Tried:
        about = "the answer of the plain trial against the model's"
        ours = self.bench.plain_rows(self.plain, self.bench.workspace.subfolder("rows"))
        for found in comparer.differences(answers.lines(ours), answers.lines(model.rows)):
            if not (self.bench.engine.has_users_java() and _only_rounding(found)):
                fault = diagnosis.NOT_THE_MODELS
                return Tried(
                    MODEL, about, FAILED, fault, _shown(found, "the model"), trials.PLAIN.name
                )
        return Tried(MODEL, about, PASSED)


def _had_no_effect(trial: Trial, result: Result, before: Result) -> str | None:
    """Why a trial was no different from the one before it, by the counters."""
    if not all(job.counters for job in result.jobs):  # its driver waits in silence
        return None
    pairs = list(zip(result.jobs, before.jobs, strict=False))
    if trial is trials.MANY_SPLITS and all(a.splits == b.splits for a, b in pairs[:1]):
        return "Its input is too short to cut, or the job chooses its own splits."
    if trial is trials.MANY_REDUCERS and all(a.reducers == b.reducers for a, b in pairs):
        return OWN_REDUCERS
    if trial.combiner != "never" and not result.count("Combine input records"):
        return NO_COMBINER
    return None


def _only_rounding(found: comparer.Difference) -> bool:
    """Whether the rows differ only as sums of Java's floats do, when they are added up anew."""
    numbers = comparer.NUMBER.findall(b" ".join(found.ours))
    digits = (
        number.lower().partition(b"e")[0].replace(b".", b"").lstrip(b"-0") for number in numbers
    )
    if any(len(own) > FLOAT_DIGITS for own in digits):
        return False
    sides = sorted(found.ours), sorted(found.theirs)
    return not any(comparer.differences(*sides, FLOAT_TOLERANCE))


def _shown(found: comparer.Difference, other: str) -> str:
    def row(rows: list[bytes]) -> str:
        text = rows[0][:160].decode(errors="replace").rstrip("\n") if rows else "(no such row)"
        return text.replace("\t", "  ")

    width = max(len(other), len("here")) + 1
    return f"{'here:':<{width}}  {row(found.ours)}\n{other + ':':<{width}}  {row(found.theirs)}"
