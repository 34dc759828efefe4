"""Figures with a row for each configuration, and a panel for each measure."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes

from grambench.analysis.results import Series
from grambench.analysis.wording import metric_words, quantity
from grambench.formats.metrics import split_metric
from grambench.report.figures import drawing
from grambench.report.figures.drawing import BLUE, GREEN, GREY, INK, ORANGE, SKY, Chart
from grambench.report.views import View


def _measure(panel: Axes, view: View, series: Sequence[Series], metric: str, column: int) -> None:
    """Each row's mean and range: a bar, or a dot with its value or what others reported."""
    declared = view.figure
    for row, one in enumerate(series):
        theirs = (view.entry(declared.reported, one) or [])[column : column + 1]
        if not (sample := one.sample(metric)):
            if not (theirs and one.ok):  # words would lie under their mark
                drawing.note_absence(panel, row, one)
        elif declared.bars:
            panel.barh(row, sample.mean, 0.7, color=(BLUE, SKY)[column % 2])
        elif declared.reported:
            panel.plot(sample.mean, row, **drawing.look(one.engine), ls="", label=one.engine)
        else:
            panel.plot(sample.mean, row, **drawing.look(one.engine))
            drawing.beside(panel, sample.high, row, quantity(sample.mean, metric))
        drawing.whisker(panel, row, sample)
        if theirs:
            panel.plot(
                theirs, row, "x", color=INK, ms=4, label=drawing.printable(declared.reported_by)
            )
    log = not declared.bars if declared.log is None else metric in declared.log
    drawing.unit_axis(
        panel, "x", metric, log, room=0 if declared.bars else 0.05 if declared.reported else 0.3
    )
    title = drawing.scaled(metric_words(metric), panel.get_xscale() == "log")
    if declared.reported and not any(one.sample(metric) for one in series):
        title += " (not measured here)"
    panel.set_title(textwrap.fill(title, 70 // len(panel.figure.axes) - 4))


def _stacked(view: View, series: Sequence[Series], metrics: Sequence[str]) -> Chart:
    """The times of a run's jobs add up, so they share a bar."""
    figure, (panel,) = drawing.row_panels(map(view.label, series), 1, series)
    for row, one in enumerate(series):
        if not (whole := one.sample("wall_s")):
            drawing.note_absence(panel, row, one)
            continue
        end = 0.0
        for metric, colour in zip(metrics, (BLUE, SKY, GREEN, ORANGE), strict=False):
            time = one.mean(metric) or 0
            panel.barh(row, time, 0.7, left=end, color=colour, label=metric_words(metric))
            end += time
        if whole.mean > 1.02 * end:  # or the bar would end short of its label
            panel.barh(
                row, whole.mean - end, 0.7, left=end, color=GREY, label="The rest of the run"
            )
        drawing.whisker(panel, row, whole)
        drawing.beside(panel, max(end, whole.high), row, quantity(whole.mean, "wall_s"))
    drawing.unit_axis(panel, "x", "wall_s", room=0.1)
    return drawing.chart(figure, view, "", series)


def side_by_side(view: View) -> Chart | None:
    series, results = view.series, view.results
    if not any(one.records for one in results.of(view.experiment)):
        return None  # rows from other experiments are only there for comparison
    metrics = view.figure.metrics or ["wall_s", "peak_rss_bytes"]
    if view.figure.bars and len(metrics) > 1 and all(m.endswith(".wall_s") for m in metrics):
        return _stacked(view, series, metrics)
    labels = map(view.label, series)
    widths = [1.5 if metric in (view.figure.log or []) else 1 for metric in metrics]
    figure, axes = drawing.row_panels(labels, len(metrics), series, width_ratios=widths)
    for column, (panel, metric) in enumerate(zip(axes, metrics, strict=True)):
        _measure(panel, view, series, metric, column)
        if len(axes) > 1 and panel.get_xscale() != "log":
            panel.locator_params(axis="x", nbins=3 if len(axes) == 2 else 2)
    if view.figure.bars and len({split_metric(metric)[1] for metric in metrics}) == 1:
        widest = max(panel.get_xlim() for panel in axes)
        for panel in axes:
            panel.set_xlim(widest)
    about = "" if view.figure.metrics else "Time and memory cover all that did the work."
    return drawing.chart(figure, view, about, series)


def _sides(panel: Axes, series: Sequence[Series], job: str, kind: str) -> None:
    for row, one in enumerate(series):
        if not (total := one.sample(f"{job}.{kind}_bytes")):
            drawing.note_absence(panel, row, one)
            continue
        maps, reduces = (one.mean(f"{job}.{s}_{kind}_bytes") or 0 for s in ("map", "reduce"))
        panel.barh(row, maps, 0.7, color=SKY, label="map tasks, summed")
        panel.barh(row, reduces, 0.7, left=maps, color=ORANGE, label="reduce tasks, summed")
        drawing.whisker(panel, row, total)
        if kind == "physical" and (peak := one.mean(f"{job}.peak_rss_bytes")):
            panel.plot(peak, row, "D", color=INK, ms=4, label="real peak of the job")
    drawing.unit_axis(panel, "x", "memory_bytes")
    panel.locator_params(axis="x", nbins=2)
    panel.set_title(f"Job {job[3:]},\n{kind}")


def memory_counters(view: View) -> Chart | None:
    series = view.series
    jobs = max((len(o.typical.jobs) for o in series if o.sample("job1.physical_bytes")), default=0)
    if not jobs:
        return None
    figure, axes = drawing.row_panels(map(view.label, series), 2 * jobs, series)
    kinds = [(f"job{n + 1}", kind) for kind in ("physical", "virtual") for n in range(jobs)]
    for panel, (job, kind) in zip(axes, kinds, strict=True):
        _sides(panel, series, job, kind)
    about = (
        "Hadoop's counters add up each task's last sample, whether or not the tasks ran at the "
        "same time. Each panel has its own scale."
    )
    if any(one.sample("job1.peak_rss_bytes") for one in series):
        about += " The real peak is measured from outside."
    return drawing.chart(figure, view, about, series)
