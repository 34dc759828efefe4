"""What replays predict, and how far they miss the runs that they were not given."""

import json
import math
import statistics
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from grambench.analysis.replay import SPLIT_BYTES, Replay, Workers, replay_of, workers_of
from grambench.analysis.results import Series
from grambench.analysis.wording import job_words
from grambench.formats.figures import Figure, values_of

AIM = 0.2  # the error that we set out to stay within
TWICE = 1.9  # books differ in length, so twice as many are only about twice the text
SIZES = [1e6 * 1.01**step for step in range(2083)]  # from a megabyte to a petabyte
SCALE_KEYS = ("size", "books", "text", "workers", "worker_cores", "cluster")


@dataclass(frozen=True)
class Played:
    """A configuration, and the replay of its run of median time."""

    series: Series
    replay: Replay

    @property
    def workers(self) -> Workers:
        return workers_of(self.series.typical)

    @property
    def job(self) -> str:
        return job_words(self.series.typical)

    @property
    def name(self) -> str:
        return f"{self.job} on {self.series.engine}"

    @property
    def program(self) -> str:
        """Equal for configurations that differ only in their input and their workers."""
        asked = values_of(self.series.configuration) | dict.fromkeys(SCALE_KEYS)
        run = self.series.typical
        where = [run.engine, run.cluster, run.machine.model_dump()]
        return json.dumps([asked, where], sort_keys=True)


def played(series: Sequence[Series]) -> list[Played]:
    found = [(one, replay_of(one.typical)) for one in series if one.ok]
    return [Played(one, replay) for one, replay in found if replay]


class Prediction(NamedTuple):
    source: Played
    target: Played

    @property
    def more_workers(self) -> bool:
        return self.target.workers.number > self.source.workers.number

    @property
    def measured_s(self) -> float:
        return self.target.series.mean("wall_s") or math.nan

    @property
    def predicted_s(self) -> float:
        """Of the target it knows only what is settled before a run: the size and the tasks."""
        own = self.target.replay
        counts = own.maps.tasks, own.reducers.tasks
        return self.source.replay.seconds(own.size, self.target.workers, *counts)

    @property
    def miss(self) -> float:
        return self.predicted_s / self.measured_s - 1


def checks(series: Sequence[Series]) -> list[Prediction]:
    """Each run against those of its program with at least twice the text or twice the workers."""
    found = []
    known = [(one, one.program) for one in played(series) if one.workers.cores < math.inf]
    for (source, program), (target, other) in permutations(known, 2):
        text = target.replay.size / source.replay.size
        workers = target.workers.number / source.workers.number
        grown = min(text, workers) >= 1 and max(text, workers) >= TWICE
        if program == other and grown and source.workers.cores == target.workers.cores:
            found.append(Prediction(source, target))
    return found


def worst_miss(found: Sequence[Prediction]) -> float:
    return max((abs(check.miss) for check in found), default=0)


def error_words(found: Sequence[Prediction]) -> str:
    if not found:
        return "No two of these runs can check the replay, so its error is unknown."
    typical = statistics.median(abs(check.miss) for check in found)
    within = sum(abs(check.miss) <= AIM for check in found)
    words = (
        f"Against runs that it was not given, the replay misses by {typical:.0%} in the median and "
        f"{worst_miss(found):.0%} at worst; {within} of {len(found)} checks are within {AIM:.0%}."
    )
    if any(check.more_workers for check in found):
        return words
    return f"{words} None of them adds workers."


@dataclass(frozen=True)
class Race:
    """Hadoop on workers of one core, against a program that keeps its measured rate."""

    hadoop: Played
    rival: Series | None
    network: float

    def seconds(self, size: float, workers: int) -> float:
        return self.hadoop.replay.seconds(size, Workers(workers, 1, self.network))

    def rival_seconds(self, size: float) -> float:
        return size * _seconds_a_byte(self.rival) if self.rival else math.nan

    def _wins(self, size: float, workers: int, error: float) -> bool:
        return self.seconds(size, workers) * (1 + error) < self.rival_seconds(size)

    def break_even(self, workers: int, error: float = 0) -> float:
        """The size from which so many workers win; infinite if they never do."""
        place = bisect_left(SIZES, True, key=lambda size: self._wins(size, workers, error))
        return SIZES[place] if place < len(SIZES) else math.inf


def _seconds_a_byte(one: Series) -> float:
    return (one.mean("wall_s") or math.inf) / (one.mean("input_bytes") or 1)


def _rival(series: Sequence[Series], hadoop: Series) -> Series | None:
    """The fastest single core that counted the same on this machine, on the largest input."""
    assert hadoop.configuration
    cores = [
        one
        for one in series
        if one.ok and one.configuration and not one.typical.cluster and one.typical.answer
        if one.configuration.count() == hadoop.configuration.count()
        if one.typical.machine == hadoop.typical.machine and one.value("threads") in (None, 1)
    ]
    return max(cores, key=lambda o: (o.mean("input_bytes"), -_seconds_a_byte(o)), default=None)


def races(series: Sequence[Series], network: float) -> list[Race]:
    """One for each job and engine, from its largest run; of equals, the one on most workers."""
    ranked = sorted(played(series), key=lambda one: (-one.replay.size, -one.workers.number))
    largest = {one.name: one for one in reversed(ranked)}
    return [Race(one, _rival(series, one.series), network) for _, one in sorted(largest.items())]


class Elsewhere(NamedTuple):
    """A time that others reported, and ours for their cluster."""

    series: Series
    reported_s: float
    predicted_s: float | None  # None if our run is too small to tell


def elsewhere(one: Played, figure: Figure, reported: Sequence[float]) -> Elsewhere:
    """`reported` has the seconds and, if it differs from ours, the size of their input."""
    theirs = Workers(figure.workers, figure.worker_cores, figure.network)
    seconds, size, *_ = *reported, one.replay.size
    reducers = getattr(one.series.configuration, "reducers", None)
    ours = one.replay.seconds(size, theirs, math.ceil(size / SPLIT_BYTES), reducers)
    return Elsewhere(one.series, seconds, None if one.replay.mostly_start_up else ours)
