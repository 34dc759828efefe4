"""The model of scaling: how long a job takes on so many workers. docs/scaling.md explains it."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

MOST_WORKERS = 16  # twice what it was tested on


class Line(NamedTuple):
    """A time as a fixed cost and a rate."""

    fixed_s: float
    s_per_byte: float

    def seconds(self, size: float) -> float:
        return self.fixed_s + self.s_per_byte * size

    def overtakes(self, other: "Line") -> float:
        """The size from which it is the faster of the two for good; infinite if there is none."""
        gain = other.s_per_byte - self.s_per_byte
        return max(0, self.fixed_s - other.fixed_s) / gain if gain > 0 else math.inf


class Workers(NamedTuple):
    number: int
    cores: float  # of all together
    containers: int | None = None  # of all together; None if every task finds one at once
    disk: float = math.inf  # the bytes a second that each can read
    network: float = math.inf  # ... and receive

    @property
    def slots(self) -> int | None:
        """How many tasks run at once. The job's master takes a container too."""
        return self.containers and max(1, self.containers - 1)

    def waves(self, tasks: int) -> list[int]:
        """How many tasks run in each wave."""
        full, rest = divmod(tasks, self.slots or tasks)
        return [self.slots or tasks] * full + ([rest] if rest else [])

    def crowding(self, tasks: int) -> float:
        """How many times slower tasks get by sharing the cores. One task can use only one."""
        return max(1, tasks / self.cores)


def machines(number: int, cores: int, disk: float, network: float) -> Workers:
    """Workers that are machines of their own, with a container for each core."""
    return Workers(number, number * cores, number * cores, disk, network)


class Work(NamedTuple):
    size: float
    maps: int
    reducers: int


class Timed(NamedTuple):
    """What the model takes from one run."""

    work: Work
    on: Workers
    wall_s: float
    maps_s: float  # from the first map's start to the last one's end
    reducers_s: float  # from then to the last reducer's end
    start_s: float  # what one task spent on starting, in seconds of a core
    shuffled: float


@dataclass(frozen=True)
class Model:
    fixed_s: float  # outside the tasks: submitting, the master's start, the commit, later jobs
    start_s: float
    # For each byte of the input:
    map_s: float = 0  # seconds of a core
    reduce_s: float = 0
    shuffled: float = 0  # bytes

    def seconds(self, work: Work, on: Workers) -> float:
        from_others = work.size * self.shuffled * (1 - 1 / on.number)
        maps_s = self._phase(work.maps, work.size * self.map_s, work.size / on.disk, on)
        reducers_s = self._phase(
            work.reducers, work.size * self.reduce_s, from_others / on.network, on
        )
        return self.fixed_s + maps_s + reducers_s

    def _phase(self, tasks: int, counting_s: float, fetching_s: float, on: Workers) -> float:
        """A task starts, and then counts while it fetches. The slower of the two sets its pace."""
        total = 0.0
        for wave in on.waves(tasks):
            counts_s = counting_s / tasks * on.crowding(wave)
            fetches_s = fetching_s / tasks * max(1, wave / on.number)
            total += self.start_s * on.crowding(wave) + max(counts_s, fetches_s)
        return total

    def line(self, on: Workers) -> Line:
        """For a tuned job, whose maps fill the workers once, and whose reducers do so too."""
        tasks = on.slots or math.ceil(on.cores)
        fixed_s, gigabyte_s = (self.seconds(Work(size, tasks, tasks), on) for size in (0, 1e9))
        return Line(fixed_s, (gigabyte_s - fixed_s) / 1e9)

    def with_rates_of(self, run: Timed) -> "Model":
        """The cost of a byte, from a run that did not wait for its disks."""

        def cost(tasks: int, phase_s: float) -> float:
            each_s = phase_s / sum(map(run.on.crowding, run.on.waves(tasks)))
            return max(0, each_s - self.start_s) * tasks / run.work.size

        return replace(
            self,
            map_s=cost(run.work.maps, run.maps_s),
            reduce_s=cost(run.work.reducers, run.reducers_s),
            shuffled=run.shuffled / run.work.size,
        )
