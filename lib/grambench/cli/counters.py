"""A job's counters, as the commands that run a user's program print them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from grambench.formats.counters import shown_counters
from grambench.system.console import say
from grambench.units import format_seconds, so_many

if TYPE_CHECKING:
    from grambench.formats.records import Job


def show_counters(jobs: Sequence["Job"], wall_s: float | None) -> None:
    from grambench.hadoop.job.failure import as_shown

    for job in jobs:
        tasks = so_many(job.splits or 0, "map task")
        if job.reducers is not None:
            tasks += f", {so_many(job.reducers, 'reducer')}"
        say(as_shown(f"{job.name}: {format_seconds(job.wall_s)}, {tasks}"))
        for name, number in shown_counters(job).items():
            if number is not None:
                say(as_shown(f"{number:>15,}  {name}"))
    if jobs and wall_s and (outside_s := wall_s - sum(job.wall_s for job in jobs)) > 0.1:
        say(f"In all {format_seconds(wall_s)}; outside the jobs {format_seconds(outside_s)}.")
