"""The figure of the fitted lines, which tell when this machine's cluster pays."""

import math

import numpy as np

from grambench.analysis.fit import Fit, break_even, fits, rivals
from grambench.report.figures import drawing
from grambench.report.figures.drawing import INK, Chart
from grambench.report.figures.lines import line_looks, plot_curve
from grambench.report.views import View
from grambench.units import format_seconds, format_size


def _equation(fit: Fit) -> str:
    if not fit.holds:
        return f"{fit.name}: no straight line predicts its largest size"
    rate = f"{format_size(1 / fit.s_per_byte)}/s" if fit.rate_known else "an unknown rate"
    start = f"{format_seconds(fit.fixed_s)} to start" if fit.fixed_s else "no start-up to speak of"
    return f"{fit.name}: {start}, then {rate}"


def fitted_lines(view: View) -> Chart | None:
    found = [fit for fit in fits(view.series, view.figure.lines) if fit.streams]
    if not found:
        return None
    crossings = [(even.size, a) for a, b in rivals(found) if (even := break_even(a, b))]
    crossings = [(size, fit) for size, fit in crossings if 0 < size < math.inf]
    sizes = [one.mean("input_bytes") or 1 for fit in found for one in fit.series]
    end = 3 * max(sizes + [size for size, _ in crossings])
    figure, (panel,) = drawing.panels(3.3)
    looks = line_looks([(_equation(fit), fit.series[0]) for fit in found])
    for fit, look in zip(found, looks, strict=True):
        points = [(one.mean("input_bytes"), one) for one in fit.series]
        plot_curve(panel, points, "wall_s", **look | {"ls": "none"})
        if fit.s_per_byte > 0:
            reach = [(min(sizes), fit.held_out_bytes, "-")]
            if fit.holds and fit.rate_known:
                reach.append((fit.held_out_bytes, end, ":"))
            for start, stop, style in reach:
                xs = np.geomspace(start, stop, 40)
                panel.plot(xs, [fit.predict(x) for x in xs], style, color=look["color"], lw=1)
    held_out = [fit.held_out_bytes for fit in found], [fit.held_out_s for fit in found]
    panel.plot(*held_out, "o", ms=11, mfc="none", color=drawing.GREY, label="held out of the fit")
    for size, fit in crossings:
        panel.plot(size, fit.predict(size), "*", color=INK, ms=11, label="break-even")
        panel.axvline(size, color=INK, lw=0.5, zorder=1)
        place = panel.get_xaxis_transform()
        panel.text(size, 0.02, format_size(size), transform=place, rotation=90, ha="right", size=8)
    drawing.unit_axis(panel, "x", "input_bytes", log=True)
    drawing.unit_axis(panel, "y", "wall_s", log=True)
    panel.set(xlabel="input (log scale)", ylabel="wall time (log scale)")
    about = "The times do not grow with the input, so no line is drawn."
    if misses := [abs(fit.miss) for fit in found if fit.s_per_byte > 0]:
        about = (
            "Each line is fitted without the largest size, and misses that one by at most "
            f"{max(misses):.0%}. Dotted lines are extrapolations. A star marks where Hadoop "
            "overtakes one core, if the fits can tell."
        )
    series = [one for fit in found for one in fit.series]
    return drawing.chart(figure, view, about, series)
