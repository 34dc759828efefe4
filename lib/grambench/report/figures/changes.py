"""Figures of what a change did: to the time, and to the reducers' load."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from grambench.analysis.comparison import Comparison
from grambench.analysis.results import Series
from grambench.analysis.stats import Ratio
from grambench.analysis.wording import circumstances, quantity, with_range
from grambench.formats.metrics import read_metric
from grambench.report.figures import drawing
from grambench.report.figures.drawing import BLUE, GREEN, GREY, INK, RED, Chart
from grambench.report.views import View

ROW_HEIGHT = 0.3  # inches, for two lines of words


def _tone(found: Ratio | None) -> tuple[str, str]:
    if found is None or not found.differs:
        return GREY, "no clear effect"
    return (GREEN, "faster") if found.value < 1 else (RED, "slower")


def _at_the_right(panel: Axes, row: int, words: str, colour: str = INK) -> None:
    place = panel.get_yaxis_transform()
    panel.text(1.02, row, words, transform=place, color=colour, va="center", size=7.5)


def _effect_words(panel: Axes, row: int, effect: Comparison) -> None:
    colour = INK if effect.ratio and effect.ratio.differs else "#666666"
    _at_the_right(panel, row, textwrap.shorten(effect.words, 70).replace(" (", "\n("), colour)


def waterfall(view: View) -> Chart | None:
    """On a log scale, equal ratios make steps of equal length."""
    stages = view.series
    labels = list(map(view.label, stages))
    figure, (panel,) = drawing.row_panels(labels, 1, stages)
    figure.set_figheight(0.7 + ROW_HEIGHT * len(labels))
    for row, (one, effect) in enumerate(zip(stages, [None, *view.effects], strict=True)):
        if not (time := one.mean("wall_s")):
            drawing.note_absence(panel, row, one)
            continue
        panel.plot(time, row, "o", color=INK, ms=4, label="time after the change")
        right = time
        if effect and effect.ratio and (before := effect.to.mean("wall_s")):
            colour, label = _tone(effect.ratio)
            panel.barh(row, time - before, 0.66, left=before, color=colour, label=label)
            right = max(right, before)
        drawing.beside(panel, right, row, quantity(time, "wall_s"))
        if effect:
            _effect_words(panel, row, effect)
    drawing.unit_axis(panel, "x", "wall_s", log=True, room=0.2)
    panel.set_title("Wall time (log scale)")
    about = (
        "Each row adds one change to the row above, so a gain depends on the order. Times are "
        "geometric means. In brackets is the ratio's 98% interval."
    )
    return drawing.chart(figure, view, about, stages, False)


def ratios(view: View) -> Chart | None:
    """A row for each base, and below it a row for each configuration that is set against it."""
    effects, theirs, rows = view.effects, view.figure.reported_speed_up, []
    for base in {effect.to.id: effect.to for effect in effects}.values():
        rows += [Comparison(base, base), *(e for e in effects if e.to.id == base.id)]
    series = [effect.of for effect in rows]
    if not any(effect.of.ok and effect.to.ok for effect in effects):
        return None
    labels = list(map(view.label, series))
    if theirs:
        labels.append("reported by others")
    figure, (panel,) = drawing.row_panels(labels, 1, series)
    figure.set_figheight(0.7 + ROW_HEIGHT * len(labels))
    if theirs:
        panel.plot(1 / theirs, len(rows), "x", color=RED)
        _at_the_right(panel, len(rows), f"{theirs:g}× faster")
    panel.plot([1, 1], [-1, len(labels)], color=INK, lw=0.8)
    for row, (effect, label) in enumerate(zip(rows, panel.get_yticklabels(), strict=False)):
        time = effect.of.sample("wall_s")
        if effect.of is effect.to:
            label.set_fontweight("bold")
            panel.axhspan(row - 0.5, row + 0.5, color="#f0f0f0", zorder=0)
            _at_the_right(panel, row, with_range(time, "wall_s"))
        elif found := effect.ratio:
            drawing.ratio_mark(panel, row, found, _tone(found)[0])
            _effect_words(panel, row, effect)
        else:
            drawing.note(panel, row, effect.words, RED if effect.of.records else GREY)
    drawing.unit_axis(panel, "x", "ratio", log=True)
    panel.set_title("Time over the bold row's (log scale)")
    about = "The band is the 98% interval; one that crosses the line shows no clear effect."
    return drawing.chart(figure, view, about, series)


def before_and_after(pairs: Sequence[tuple[Series, Series]], names: Sequence[str]) -> Chart:
    """Two bars for each configuration. A wrong answer's is hatched."""
    figure, (panel,) = drawing.row_panels([one.id or "the run" for one, _ in pairs], 1)
    figure.set_figheight(0.7 + 0.36 * len(pairs))
    for row, pair in enumerate(pairs):
        for one, name, colour, shift in zip(pair, names, (GREY, BLUE), (-0.2, 0.2), strict=True):
            wrong = one.status == "wrong"
            if not (time := one.records[-1].wall_s if wrong else one.mean("wall_s")):
                drawing.note_absence(panel, row + shift, one)
                continue
            label = drawing.printable(f"{name}, with a wrong answer" if wrong else name, 60)
            look: dict[str, Any] = {"fc": "white", "hatch": "////"} if wrong else {"fc": colour}
            panel.barh(row + shift, time, 0.36, ec=colour, label=label, **look)
            drawing.whisker(panel, row + shift, sample := one.sample("wall_s"))
            words = quantity(time, "wall_s")
            drawing.beside(panel, sample.high if sample else time, row + shift, words)
    drawing.unit_axis(panel, "x", "wall_s", room=0.1)
    panel.set_title("Wall time")
    drawing.add_legend(figure)
    runs = [run for pair in pairs for one in pair for run in one.records]
    drawing.note_slowed(figure, runs)
    caption = f"Geometric means, with the range of repeated runs. {circumstances(runs)}"
    return Chart(drawing.printable(f"Time in {names[0]} and in {names[1]}"), caption, figure)


def part_sizes(view: View) -> Chart | None:
    series = view.series
    figure, axes = drawing.panels(2.4, len(series), sharey=True)
    for panel, one in zip(axes, series, strict=True):
        answer = one.typical.answer if one.ok else None
        if not (answer and sum(parts := answer.part_bytes)):
            panel.set(title=drawing.printable(f"{view.label(one)}: {one.status}"), xticks=[])
            continue
        shares = [100 * part / sum(parts) for part in parts]
        panel.bar(range(len(parts)), shares, color=BLUE)
        panel.axhline(100 / len(parts), color=INK, linestyle="--", lw=1, label="an even share")
        panel.locator_params(axis="x", integer=True)
        largest = read_metric(one.typical, "largest_part")
        title = (
            f"{drawing.printable(view.label(one), 60)}\nthe largest part is {largest:.2f}× the mean"
        )
        panel.set(title=title, xlabel="reducer, in the order of the keys")
    axes[0].set_ylabel("% of the answer's bytes")
    about = "The job ends when its busiest reducer does. Repetitions give the same parts."
    return drawing.chart(figure, view, about, series, False)
