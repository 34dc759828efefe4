"""The pictures of one run, and of one text."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from grambench.analysis.wording import quantity
from grambench.formats.disks import in_full
from grambench.formats.records import Job, Record
from grambench.notebook.output import picture
from grambench.report.figures import drawing
from grambench.report.figures.drawing import BLUE, GREEN, GREY, ORANGE, PINK, SKY, house_style
from grambench.report.figures.timeline import draw_tasks, spans
from grambench.units import so_many

COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, drawing.RED)
UNTIMED = (
    "The embedded runner does not time its tasks, so this shows whole jobs. "
    'For each task, run with cluster="managed".'
)


def titled(figure: Figure, title: str, caption: str = "") -> Figure:
    title = drawing.printable(title, 110)
    figure.suptitle(title, x=0.008, ha="left", size=12, weight="bold")
    if caption:
        caption = textwrap.fill(drawing.printable(caption), 150)
        figure.supxlabel(caption, x=0.008, ha="left", size=9, color="#555555")
    return picture(figure, title)


def _stages(job: Job) -> dict[str, tuple[int, str]]:
    def count(name: str) -> int:
        return job.counter(name) or 0

    stages = {
        "read by\nthe mappers": (count("Lines read") or count("Map input records"), GREY),
        "emitted by\nthe mappers": (count("Map output records"), BLUE),
    }
    if job.counter("Reduce input records") is None:  # it only maps
        return stages
    combined = "combined, then\nshuffled" if count("Combine input records") else "shuffled"
    return stages | {
        combined: (count("Reduce input records"), ORANGE),
        "grouped\nby key": (count("Reduce input groups"), ORANGE),
        "written by\nthe reducers": (count("Reduce output records"), GREEN),
    }


@house_style()
def flow(name: str, record: Record) -> Figure | None:
    """A band that is as thick as the records at each stage are many."""
    jobs = [job for job in record.jobs if job.counters]
    if not jobs:
        return None
    figure, axes = drawing.panels(0.7 + 2.1 * len(jobs), rows=len(jobs), width=10)
    for panel, job in zip(axes, jobs, strict=True):
        stages = _stages(job)
        counts = np.array([count for count, _ in stages.values()])
        half = np.maximum(counts / max(counts.max(), 1), 0.012) / 2
        places = np.arange(len(counts))
        edges = np.column_stack([places - 0.12, places + 0.12]).ravel()
        panel.fill_between(edges, -half.repeat(2), half.repeat(2), color="#e6e6e6", lw=0)
        panel.bar(places, 2 * half, 0.24, -half, color=[colour for _, colour in stages.values()])
        for place, count, top in zip(places, counts, half, strict=True):
            panel.text(float(place), top + 0.03, f"{count:,}", ha="center", va="bottom", size=11)
        panel.set(ylim=(-0.55, 0.7), yticks=[])
        panel.set_xticks(places, list(stages), size=10)
        panel.tick_params(length=0)
        panel.spines[:].set_visible(False)
        if len(jobs) > 1:
            panel.set_title(drawing.printable(job.name, 100))
    emitted, shuffled = (
        jobs[0].counter(f"{side} records") for side in ("Map output", "Reduce input")
    )
    title = f"{name}: {emitted or 0:,} records emitted, {shuffled or 0:,} shuffled"
    return titled(figure, title, "The band is as thick as the records are many.")


@house_style()
def timeline(name: str, record: Record) -> Figure | None:
    """Each task where YARN timed them. Otherwise the jobs, and the memory that they held."""
    if record.status != "ok" or not (record.jobs or record.memory_samples):
        return None
    title = f"{name}: where its {quantity(record.wall_s, 'wall_s')} went"
    if any(map(spans, record.jobs)):
        figure, (panel,) = drawing.panels(2.6, width=10)
        draw_tasks(panel, record)
        panel.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=8)
        about = f"Tasks that overlap in time lie on different lanes. {in_full(record)}"
        return titled(figure, title, about.rstrip())
    figure, (panel,) = drawing.panels(2.8, width=10)
    start = 0.0
    for number, job in enumerate(record.jobs):
        maps = so_many(job.splits or 0, "map task")
        label = f"{job.name}: {quantity(job.wall_s, 'wall_s')}, {maps}"
        colour, label = COLOURS[number % len(COLOURS)], drawing.printable(label, 60)
        panel.axvspan(start, start + job.wall_s, color=colour, alpha=0.2, lw=0, label=label)
        start += job.wall_s
    if record.jobs and (outside_s := (record.wall_s or 0) - start) > 0.1:
        label = f"outside the jobs, in all: {quantity(outside_s, 'wall_s')}"
        panel.axvspan(start, start + outside_s, color=GREY, alpha=0.2, lw=0, label=label)
    samples = np.array(record.memory_samples or []).reshape(-1, 2)
    panel.plot(*samples.T, color=drawing.INK, label="memory in use")
    drawing.unit_axis(panel, "x", "wall_s")
    drawing.unit_axis(panel, "y", "peak_rss_bytes")
    panel.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
    return titled(figure, title, UNTIMED if record.cluster == "embedded" else in_full(record))


@house_style()
def ranks(counts: Mapping[str, Sequence[int]], about: str) -> Figure:
    """Each list of counts, which has the highest first, against its ranks."""
    figure, (panel,) = drawing.panels(4.6, width=10)
    for number, (label, own) in enumerate(counts.items()):
        colour = COLOURS[number % len(COLOURS)]
        panel.loglog(range(1, len(own) + 1), own, color=colour, label=drawing.printable(label, 70))
    first = next(iter(counts.values()))
    law = "Zipf's law: the count falls as 1 / rank"
    panel.loglog([1, len(first)], [first[0], first[0] / len(first)], "--", color=GREY, label=law)
    panel.set(xlabel="rank (1 is the commonest)", ylabel="times that it occurs", ylim=(0.7, None))
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_formatter("{x:,.0f}")
    panel.grid()
    panel.legend(loc="upper right")
    return titled(figure, "Rank against frequency", about)
