"""What the model predicts from a study's runs, and how far it misses those it was not given."""

import json
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grambench.analysis.calibration import calibrate, most_telling, straight, timed, waited
from grambench.analysis.model import Line, Model, Timed, Workers
from grambench.analysis.results import Series
from grambench.analysis.wording import job_words
from grambench.formats.figures import values_of

AIM = 0.25  # the error that we set out to stay within, at worst
SCALE_KEYS = ("size", "books", "text", "workers", "worker_cores", "disk")


class Check(NamedTuple):
    """A run that the model was not given, and the given one that is most like it."""

    name: str
    target: Timed
    model: Model
    known: Timed

    def guesses(self) -> dict[str, float]:
        """The model's time and two naive ones. None of them knows any time of the target's."""
        work, on = self.target.work, self.target.on
        load = (work.size / on.number) / (self.known.work.size / self.known.on.number)
        return {
            "the model": self.model.seconds(work, on),
            "twice the share, twice the time": self.known.wall_s * load,
            "the same time": self.known.wall_s,
        }

    def misses(self) -> dict[str, float]:
        return {name: s / self.target.wall_s - 1 for name, s in self.guesses().items()}


def errors(found: Sequence[Check]) -> dict[str, tuple[float, float]]:
    """For the model and then each naive guess, its median error and its worst."""
    sizes = {name: [abs(one.misses()[name]) for one in found] for name in found[0].misses()}
    return {name: (statistics.median(own), max(own)) for name, own in sizes.items()}


def error_words(found: Sequence[Check]) -> str:
    if not found:
        return "These runs cannot test the model, so its error is unknown."
    if len(found) == 1:
        miss = found[0].misses()["the model"]
        return f"Only “{found[0].name}” could test the model, which misses it by {abs(miss):.0%}."
    (_, (usual, worst)), *naive = errors(found).items()
    guesses = (f"The guess “{name}” misses by {a:.0%} and {b:.0%}." for name, (a, b) in naive)
    return (
        f"Tested on {len(found)} configurations that it was not given, the model misses by "
        f"{usual:.0%} in the median and {worst:.0%} at worst. {' '.join(guesses)}"
    )


@dataclass(frozen=True)
class Program:
    """Configurations on YARN that differ only in their input and their workers."""

    series: list[Series]

    @property
    def job(self) -> str:
        return job_words(self.series[0].typical)

    @property
    def name(self) -> str:
        return f"{self.job} on {self.series[0].engine}"

    @cached_property
    def runs(self) -> list[Timed]:
        return [in_the_mean(one) for one in self.series]

    @cached_property
    def model(self) -> Model:
        return calibrate(self.runs)

    @property
    def takes_cores_to_keep_up(self) -> bool:
        return waited(most_telling(self.runs))

    @property
    def mostly_start_up(self) -> bool:
        """Then the runs say too little about what more text would cost."""
        run, model = most_telling(self.runs), self.model
        return not waited(run) and run.work.size * model.map_s < model.start_s * run.work.maps

    def checks(self) -> list[Check]:
        """The half with fewer workers predicts the rest; or else the half with less text."""
        runs = self.runs
        scales: list[float] = [run.on.number for run in runs]
        if len(set(scales)) == 1:
            scales = [run.work.size for run in runs]
        steps = sorted(set(scales))
        held_out = steps[len(steps) // 2 :]
        given = [run for run, scale in zip(runs, scales, strict=True) if scale not in held_out]
        if not given:
            return []
        model = calibrate(given)
        return [
            Check(one.name, run, model, _most_like(run, given))
            for one, run, scale in zip(self.series, runs, scales, strict=True)
            if scale in held_out
        ]


def in_the_mean(one: Series) -> Timed:
    """A configuration's runs as one, with the time that is shown for them everywhere."""
    runs = [found for run in one.ok if (found := timed(run))]
    means = {
        part: statistics.mean(getattr(run, part) for run in runs)
        for part in ("maps_s", "reducers_s", "start_s")
    }
    return runs[0]._replace(wall_s=one.mean("wall_s") or math.nan, **means)


def _most_like(run: Timed, given: Sequence[Timed]) -> Timed:
    def distance(other: Timed) -> tuple[bool, float, int]:
        sizes = abs(math.log(other.work.size / run.work.size))
        return other.on.disk != run.on.disk, sizes, -other.on.number

    return min(given, key=distance)


def programs(series: Sequence[Series]) -> list[Program]:
    alike: dict[str, list[Series]] = {}
    for one in series:
        if one.ok and timed(run := one.typical) and not run.options.get("lose_worker"):
            asked = values_of(one.configuration)
            own = {key: value for key, value in asked.items() if key not in SCALE_KEYS}
            where = [run.engine, run.cluster, run.machine.model_dump()]
            alike.setdefault(json.dumps([own, where], sort_keys=True), []).append(one)
    return [Program(own) for own in alike.values()]


def checks(series: Sequence[Series]) -> list[Check]:
    return [check for program in programs(series) for check in program.checks()]


@dataclass(frozen=True)
class Race:
    """A program on Hadoop, against one core that has one disk like a worker's."""

    hadoop: Program
    core: list[Series]  # the runs of one single-core program, if the study has one

    def on_hadoop(self, on: Workers) -> Line:
        return self.hadoop.model.line(on)

    def on_one_core(self, disk: float) -> Line | None:
        if not self.core:
            return None
        fastest = max(map(_disk, self.core))
        line = line_of([one for one in self.core if _disk(one) == fastest])
        counting_s = 0 if line.s_per_byte < 2 / fastest else line.s_per_byte  # as `waited` has it
        return Line(line.fixed_s, max(counting_s, 1 / disk))


def _disk(one: Series) -> float:
    return float(one.value("disk") or math.inf)


def line_of(series: Sequence[Series]) -> Line:
    return straight([(one.mean("input_bytes") or 1, one.mean("wall_s") or 0) for one in series])


def _rival(series: Sequence[Series], hadoop: Series) -> list[Series]:
    """The fastest single-core program that counted the same on this machine."""
    assert hadoop.configuration
    alike: dict[tuple[str, str], list[Series]] = {}
    for one in series:
        if not (one.ok and one.configuration and one.typical.answer) or one.typical.cluster:
            continue
        same = one.configuration.count() == hadoop.configuration.count()
        on_one_core = one.value("threads") in (None, 1)
        if same and on_one_core and one.typical.machine == hadoop.typical.machine:
            alike.setdefault((one.engine, one.value("read")), []).append(one)
    return max(alike.values(), key=lambda own: max(map(_rate, own)), default=[])


def _rate(one: Series) -> float:
    return (one.mean("input_bytes") or 0) / (one.mean("wall_s") or math.inf)


def races(series: Sequence[Series]) -> list[Race]:
    """One for each job and engine, from the program that has the most configurations."""
    ranked = sorted(programs(series), key=lambda program: len(program.series))
    chosen = {program.name: program for program in ranked}
    return [Race(one, _rival(series, one.series[0])) for _, one in sorted(chosen.items())]
