"""A study as the report sees it: for each configuration, the one series that stands for it."""

import re
from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from grambench.analysis.estimates import mean_of, on_their_line
from grambench.analysis.noise import Noise, pooled_noise
from grambench.analysis.stats import Ratio, Sample, ratio
from grambench.formats.estimates import Estimate
from grambench.formats.experiments import Configuration, Experiment
from grambench.formats.figures import flat, values_of
from grambench.formats.folder import StudyFile, StudyFolder
from grambench.formats.metrics import is_exact, read_metric
from grambench.formats.records import Input, Record, group_series, run_key
from grambench.units import format_seconds, parse_size

LENGTHS_S = (0.1, 10)  # a shorter run is far noisier, so these limits part the pools of noise


@dataclass
class Series:
    """The repetitions of one configuration. It has no records if that was not run."""

    id: str
    records: list[Record] = field(default_factory=list)
    configuration: Configuration | None = None
    pool: "Pool | None" = field(default=None, repr=False, compare=False)  # knows its noise

    @property
    def name(self) -> str:
        return self.id.partition("/")[2] or self.id

    @property
    def experiment(self) -> str:
        return self.id.partition("/")[0]

    @property
    def label(self) -> str:
        return (self.configuration and self.configuration.label) or self.name

    @property
    def engine(self) -> str:
        if self.records:
            return self.records[-1].engine
        return self.configuration.engine if self.configuration else ""

    @property
    def ok(self) -> list[Record]:
        return [record for record in self.records if record.status == "ok"]

    @property
    def input(self) -> Input | None:
        return self.ok[0].input

    @property
    def repeats(self) -> set[int]:
        """How many good runs each configuration behind it has."""
        return {len(self.ok)}

    @property
    def sources(self) -> list["Series"]:
        """The series whose runs it rests on."""
        return [self]

    @property
    def status(self) -> str:
        return "ok" if self.ok else self.records[-1].status if self.records else "not run"

    @property
    def status_words(self) -> str:
        """A wrong answer keeps its time, which no estimate uses."""
        if self.status == "wrong" and (wall_s := self.records[-1].wall_s):
            return f"wrong answer, after {format_seconds(wall_s)}"
        return self.status

    @property
    def typical(self) -> Record:
        """The good run of median time."""
        return sorted(self.ok, key=lambda run: run.wall_s or 0)[(len(self.ok) - 1) // 2]

    def sample(self, metric: str) -> Sample | None:
        values = self.by_round(metric)
        if not values:
            return None
        rounds, numbers = zip(*values, strict=True)
        if is_exact(metric):
            return Sample(numbers, rounds)
        return Sample(numbers, rounds, (self.pool or Pool([self])).noise(self, metric))

    def by_round(self, metric: str) -> list[tuple[str, float]]:
        """A run without a round is one of its own."""
        return [
            (f"{run.sitting}/{run.round}" if run.round else f"{run.started}/{self.id}", value)
            for run in self.ok
            if (value := read_metric(run, metric)) is not None
        ]

    def mean(self, metric: str) -> float | None:
        sample = self.sample(metric)
        return sample.mean if sample else None

    def value(self, key: str) -> Any:
        """An option or Hadoop key as it ran, which the study's setting may have changed."""
        if key == "input_bytes":
            return self.mean(key)
        if key == "books" and self.records and (text := self.records[-1].input):
            return text.files if self.configuration and self.configuration.books else None
        ran = flat(self.records[-1].options) if self.records else {}
        asked = values_of(self.configuration) if self.configuration else {}
        return (asked | ran | {"engine": self.engine}).get(key)


@dataclass
class Estimated(Series):
    """What follows from several series. Its records are theirs, once all of them have run."""

    members: list[Series] = field(default_factory=list)
    at: Series | None = None

    @property
    def input(self) -> Input | None:
        return self.at.input if self.at else super().input

    @property
    def repeats(self) -> set[int]:
        return {len(one.ok) for one in self.members}

    def sample(self, metric: str) -> Sample | None:
        samples = [found for one in self.members if (found := one.sample(metric))]
        if not self.records or len(samples) < len(self.members):
            return None
        if not self.at:
            return mean_of(samples)
        *places, at = (one.value("books") or one.value("input_bytes") for one in self.sources)
        return on_their_line(samples, places, at)

    @property
    def sources(self) -> list[Series]:
        return [*self.members, self.at] if self.at else self.members


def _estimated(estimate: Estimate, experiment: str, own: Mapping[str, Series]) -> Estimated:
    """`own` are the experiment's series, by their names."""
    members = [one for name, one in own.items() if any(fnmatchcase(name, p) for p in estimate.of)]
    found = Estimated(f"{experiment}/{estimate.name}", members=members)
    found.at = own.get(estimate.at or "")
    if members and (first := members[0].configuration):
        words = {"name": estimate.name, "label": estimate.label, "like": None}
        found.configuration = first.model_copy(update=words)
    if all(one.ok for one in found.sources):
        machines = {one.typical.machine.model_dump_json() for one in found.sources}
        found.records = [run for one in members for run in one.ok] if len(machines) == 1 else []
    return found


class Pool:
    """All the series of a study. Those of one machine and one length share their noise."""

    def __init__(self, series: Sequence[Series]) -> None:
        self._alike: dict[tuple[str, int], list[Series]] = {}
        self._known: dict[tuple[str, int, str], Noise] = {}
        for one in series:
            one.pool = self
            if one.ok:
                self._alike.setdefault(self._kind(one), []).append(one)

    @staticmethod
    def _kind(series: Series) -> tuple[str, int]:
        run = series.typical
        return run.machine.model_dump_json(), bisect(LENGTHS_S, run.wall_s or 0)

    def noise(self, series: Series, metric: str) -> Noise:
        kind = self._kind(series)
        if (key := (*kind, metric)) not in self._known:
            runs = (one.by_round(metric) for one in self._alike[kind])
            self._known[key] = pooled_noise(runs, metric)
        return self._known[key]


def as_number(value: object) -> float | None:
    """A number or a size, however it is written."""
    try:
        return (
            float(str(value)) if re.fullmatch(r"-?[\d.]+", str(value)) else parse_size(str(value))
        )
    except ValueError:
        return None


def curves(series: Sequence[Series], along: str, keys: list[str] | None) -> dict[str, list[Series]]:
    """The series as named lines: one for each value of `keys`, or of whatever else differs."""
    asked = [values_of(one.configuration) for one in series]
    if keys is None:
        free = {"size", "books", "text", along} if along == "input_bytes" else {along}
        every = dict.fromkeys(key for own in asked for key in own if key not in free - {"engine"})
        keys = [
            key for key in every if key == "engine" or len({str(a.get(key)) for a in asked}) > 1
        ]
    lines: dict[str, list[Series]] = {}
    for one, own in zip(series, asked, strict=True):
        known = [key for key in keys if own.get(key) is not None]
        words = [str(own[k]) if k in ("engine", "read") else f"{k}={own[k]}" for k in known]
        lines.setdefault(", ".join(words), []).append(one)
    return {name: line for name, line in lines.items() if any(one.records for one in line)}


def unlike(one: Series, other: Series, across_inputs: bool = False) -> str | None:
    """Why two series with good runs are not like for like, if they are not."""
    if not one.ok[0].machine.may_be(other.ok[0].machine):
        return "different machines"
    inputs = [side.input and (side.input.digest, side.input.bytes) for side in (one, other)]
    return "different inputs" if inputs[0] != inputs[1] and not across_inputs else None


def fair_ratio(above: Series, below: Series, metric: str = "wall_s") -> Ratio | None:
    """None unless both were measured, on the same machine and input."""
    first, second = above.sample(metric), below.sample(metric)
    return ratio(first, second) if first and second and not unlike(above, below) else None


@dataclass
class Results:
    name: str
    study: StudyFile
    experiments: dict[str, Experiment]
    records: list[Record]
    series: dict[str, Series]  # by configuration, in the order of the experiment files
    apart: list[Series]  # the runs that are not in the plan

    def __getitem__(self, configuration: str) -> Series:
        found = self.series.get(configuration) or self.estimates.get(configuration)
        return found or Series(configuration)

    @cached_property
    def estimates(self) -> dict[str, Series]:
        found = [
            _estimated(estimate, name, {one.name: one for one in self.of(name)})
            for name, experiment in self.experiments.items()
            for estimate in experiment.estimates
        ]
        return {one.id: one for one in found}

    def of(self, experiment: str | None) -> list[Series]:
        return [one for one in self.series.values() if experiment in (None, one.experiment)]


def gather(
    name: str, study: StudyFile, experiments: Sequence[Experiment], records: Sequence[Record]
) -> Results:
    by_name = {experiment.name: experiment for experiment in experiments}
    chosen = {
        experiment.id_of(one): Series(experiment.id_of(one), [], one)
        for experiment in experiments
        for one in experiment.configurations
        if one.language != "others"
    }
    every = [
        Series(runs[0].configuration or "single count", runs) for runs in group_series(records)
    ]
    every.sort(key=lambda one: one.id)
    for one in every:
        if experiment := by_name.get(one.experiment):
            one.configuration = experiment.configuration(one.name)
        if one.configuration and study.plan.get(one.id) == run_key(one.records[0]):
            chosen[one.id] = one
    Pool(every)
    apart = [one for one in every if chosen.get(one.id) is not one]
    return Results(name, study, by_name, list(records), chosen, apart)


def read_results(name: str) -> Results:
    folder = StudyFolder.existing(name)
    return gather(name, folder.read(), folder.experiments(), folder.records())
