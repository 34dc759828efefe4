"""From runs to the numbers of the model."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace

from grambench.analysis.model import Line, Model, Timed, Work, Workers
from grambench.formats.disks import cores_of
from grambench.formats.records import Record, Task, most_at_once, task_seconds

CLEAR_GROWTH = 1.25  # times that differ by less than this tell no rate


def straight(points: Sequence[tuple[float, float]]) -> Line:
    """The least-squares line through sizes and their times, for a program seen from outside."""
    sizes, times = zip(*sorted(points), strict=True)
    if sizes[0] < sizes[-1]:
        if times[-1] < CLEAR_GROWTH * times[0]:
            return Line(statistics.mean(times), 0)
        slope, fixed = statistics.linear_regression(sizes, times)
        if fixed >= 0:  # no program starts in less than no time
            return Line(fixed, slope)
    return Line(0, sum(times) / sum(sizes))


def _end_s(tasks: list[Task]) -> float:
    return max(task.end_s or 0 for task in tasks)


def _start_s(run: Record, maps: list[Task], on: Workers) -> float:
    """What a map took beyond reading its slow disk, or else the time of the shortest task."""
    if on.disk < math.inf and len(maps) <= on.number:
        beyond = (task_seconds(task) - (task.input_bytes or 0) / on.disk for task in maps)
        return max(0, statistics.mean(beyond)) / on.crowding(len(maps))
    tasks = (task for job in run.jobs if not job.uber for task in job.tasks or [])
    return min(task_seconds(task) for task in tasks if task.status == "succeeded")


def timed(run: Record) -> Timed | None:
    """None unless its first job has maps and reducers of their own, which only YARN records."""
    if not (run.jobs and run.wall_s and run.input and run.input.bytes) or run.jobs[0].uber:
        return None
    done = [task for task in run.jobs[0].tasks or [] if task.status == "succeeded"]
    maps, reducers = ([task for task in done if task.kind == kind] for kind in ("map", "reduce"))
    if not (maps and reducers):
        return None
    # Where we do not know the cores, each task is taken to have had one.
    cores = cores_of(run) if run.cluster == "managed" else math.inf
    containers = None if run.cluster == "managed" else most_at_once(maps) + 1
    on = Workers(
        run.options.get("workers", 1), cores, containers, run.options.get("disk", math.inf)
    )
    return Timed(
        Work(run.input.bytes, len(maps), len(reducers)),
        on,
        run.wall_s,
        maps_s=_end_s(maps) - min(task.start_s or 0 for task in maps),
        reducers_s=_end_s(reducers) - _end_s(maps),
        start_s=_start_s(run, maps, on),
        shuffled=run.jobs[0].counter("Reduce shuffle bytes") or 0,
    )


def most_telling(runs: Sequence[Timed]) -> Timed:
    """The run that best shows how fast cores count: the largest one on the fastest disks."""
    return max(runs, key=lambda run: (run.on.disk, run.work.size, -run.on.number))


def waited(run: Timed) -> bool:
    """Whether its maps mostly waited for their disks, which hides how fast they count."""
    return run.work.size / run.on.disk / run.on.number > run.maps_s / 2


def calibrate(runs: Sequence[Timed]) -> Model:
    """The start-up from the smallest run, the rates from the most telling, the rest from all."""
    # A lone task starts sooner than one core could do it, so the run with more workers is better.
    start_s = min(runs, key=lambda run: (run.work.size, -run.on.number)).start_s
    telling = most_telling(runs)
    model = Model(0, start_s).with_rates_of(telling)
    if waited(telling):
        model = replace(model, map_s=0)
    left_s = statistics.median(run.wall_s - model.seconds(run.work, run.on) for run in runs)
    return replace(model, fixed_s=max(0, left_s))
