"""Figures of the replay: its error, more workers, and other people's clusters."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from grambench.analysis import scaling
from grambench.analysis.scaling import AIM
from grambench.analysis.wording import engine_words
from grambench.report.figures import drawing
from grambench.report.figures.drawing import GREY, INK, Chart
from grambench.report.figures.lines import line_looks
from grambench.report.views import View
from grambench.units import format_seconds, format_size

MOST_WORKERS = 10_000
SHOWN_BYTES = 1e11  # the text for which times are drawn
TOO_SMALL = "our run is too small to predict from"


def errors(view: View) -> Chart | None:
    if not (found := scaling.checks(view.series)):
        return None
    kinds = {
        "More text on the same workers": [one for one in found if not one.more_workers],
        "More workers": [one for one in found if one.more_workers],
    }
    kinds = {title: own for title, own in kinds.items() if own}
    sources = {one.source.name: one.source.series for one in found}
    figure, axes = drawing.panels(2.7, len(kinds), sharey=True)
    reach = 1.15 * max(1.5 * AIM, scaling.worst_miss(found))
    for panel, (title, own) in zip(axes, kinds.items(), strict=True):
        panel.axhspan(-AIM, AIM, color=GREY, alpha=0.15, lw=0, label=f"our aim, within {AIM:.0%}")
        panel.axhline(0, color=INK, lw=0.6)
        for name, look in zip(sources, line_looks(list(sources.items())), strict=True):
            if points := [(c.measured_s, c.miss) for c in own if c.source.name == name]:
                panel.plot(*zip(*points, strict=True), **dict[str, Any](look, ls="none"))
        drawing.unit_axis(panel, "x", "wall_s")
        panel.set(title=title, xlabel="measured time", ylim=(-reach, reach))
        panel.yaxis.set_major_formatter(lambda miss, _: f"{miss:+.0%}" if round(miss, 3) else "0")
    axes[0].set(ylabel="prediction against measurement")
    about = (
        "Each point predicts one configuration from a single run of another, which had at most "
        f"half the text or half the workers. {scaling.error_words(found)}"
    )
    series = {side.series.id: side.series for one in found for side in one}
    return drawing.chart(figure, view, about, list(series.values()), False)


def _workers_axis(panel: Axes) -> None:
    panel.set(xscale="log", xlim=(1, MOST_WORKERS), xlabel="workers of one core (log scale)")
    panel.xaxis.set_major_formatter(lambda number, _: f"{number:,.0f}")
    panel.grid(True)


def projections(view: View) -> Chart | None:
    if not (every := scaling.races(view.series, view.figure.network)):
        return None
    entered = [race for race in every if not race.hadoop.replay.mostly_start_up]
    error = scaling.worst_miss(scaling.checks(view.series))
    figure, (times, sizes) = drawing.panels(2.8, 2)
    numbers = np.unique(np.geomspace(1, MOST_WORKERS, 240).round()).astype(int).tolist()
    looks = line_looks([(race.hadoop.name, race.hadoop.series) for race in entered])
    for race, look in zip(entered, looks, strict=True):
        line: dict[str, Any] = look | {"marker": "none", "lw": 1.3}
        band = {"color": look["color"], "alpha": 0.15, "lw": 0}
        seconds = np.array([race.seconds(SHOWN_BYTES, number) for number in numbers])
        times.plot(numbers, seconds, **line)
        times.fill_between(numbers, seconds * max(0, 1 - error), seconds * (1 + error), **band)
        if race.rival:
            core = engine_words(race.rival.engine, False)
            words = drawing.printable(f"{race.hadoop.job} on {core}")
            colour = drawing.look(race.rival.engine)["color"]
            times.axhline(race.rival_seconds(SHOWN_BYTES), color=colour, lw=1, label=words)
            size, low, high = (
                np.array([race.break_even(n, side) for n in numbers]) for side in (0, -error, error)
            )
            top = 20 * size.min()  # the line rises for ever towards the fewest workers
            sizes.plot(numbers, np.where(size <= top, size, np.nan), **line)
            sizes.fill_between(numbers, np.minimum(low, top), np.minimum(high, top), **band)
    for panel, metric in ((times, "wall_s"), (sizes, "input_bytes")):
        drawing.unit_axis(panel, "y", metric, log=True)
        _workers_axis(panel)
    times.set_title(f"Time for {format_size(SHOWN_BYTES)} (log scale)")
    sizes.set_title("Text from which Hadoop wins (log scale)")
    if not entered:
        times.text(0.5, 0.5, TOO_SMALL, transform=times.transAxes, ha="center", color=GREY)
    about = (
        "Not measured: each line replays the largest run of its kind, on workers with one core and "
        f"{format_size(view.figure.network)}/s of network. The single core is taken to keep its "
        "rate, as if all the text were in memory. Reading from a disk, it would lose to far fewer "
        f"workers. {scaling.error_words(scaling.checks(view.series))}"
    )
    if small := [race.hadoop.name for race in every if race not in entered]:
        about += f" Mostly start-up, and too small to predict from: {', '.join(small)}."
    series = [one for race in every for one in (race.hadoop.series, race.rival) if one]
    return drawing.chart(figure, view, about, series, False)


def elsewhere(view: View) -> Chart | None:
    rows = [
        scaling.elsewhere(one, view.figure, reported)
        for one in scaling.played(view.series)
        if (reported := view.entry(view.figure.reported, one.series))
    ]
    if not rows:
        return None
    found, theirs = scaling.checks(view.series), view.figure
    error = scaling.worst_miss(found)
    figure, (panel,) = drawing.row_panels([view.label(row.series) for row in rows], 1)
    for place, (series, reported_s, predicted_s) in enumerate(rows):
        panel.plot(reported_s, place, "x", color=INK, label=drawing.printable(theirs.reported_by))
        if predicted_s is None:
            drawing.note(panel, place, TOO_SMALL)
            continue
        look = drawing.look(series.engine)
        ends = [predicted_s * max(0, 1 - error), predicted_s * (1 + error)]
        panel.plot(ends, [place] * 2, color=look["color"], lw=5, alpha=0.3, solid_capstyle="butt")
        label = drawing.printable(f"predicted from our run on {series.engine}")
        panel.plot(predicted_s, place, ls="none", mfc="white", label=label, **look)
        words = f"{format_seconds(predicted_s)} predicted, {format_seconds(reported_s)} reported"
        drawing.beside(panel, max(reported_s, *ends), place, words)
    drawing.unit_axis(panel, "x", "wall_s", log=True, room=0.55)
    panel.set(xlabel="wall time (log scale)")
    about = (
        f"Our runs, replayed on {theirs.workers} workers, each with {theirs.worker_cores} cores as "
        f"fast as ours and {format_size(theirs.network)}/s of network. {scaling.error_words(found)}"
    )
    if found:
        about += " The bars allow for the worst."
    return drawing.chart(figure, view, about, [row.series for row in rows], False)
