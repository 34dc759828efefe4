"""The figure of the fitted lines, which tell when this machine's cluster pays."""

from operator import itemgetter

import numpy as np
from matplotlib.axes import Axes

from grambench.report.figures import drawing
from grambench.report.figures.drawing import INK, Chart
from grambench.report.figures.lines import line_looks, plot_curve
from grambench.report.fits import Fit, crossings, fits
from grambench.report.views import View
from grambench.units import format_size

SHORT_NAME = 14  # a longer one has room only in the legend


def _name_the_ends(panel: Axes, found: list[Fit]) -> None:
    """Lines of one engine have one colour, so each gets its name. None may cover the one below."""
    height, gap = 0.0, panel.get_ylim()[1] / 18
    for end_s, fit in sorted(((f.line.seconds(max(f.sizes)), f) for f in found), key=itemgetter(0)):
        height = max(end_s, height + gap)
        drawing.beside(panel, max(fit.sizes), height, drawing.printable(fit.name))


def _draw(panel: Axes, found: list[Fit]) -> None:
    looks = line_looks([(str(fit), fit.series[0]) for fit in found])
    for fit, look in zip(found, looks, strict=True):
        points = list(zip(fit.sizes, fit.series, strict=True))
        plot_curve(panel, points, "wall_s", **look | {"ls": "none", "label": None})
        xs = np.geomspace(min(fit.sizes), max(fit.sizes), 40)
        panel.plot(xs, [fit.line.seconds(x) for x in xs], lw=1.2, markevery=[], **look)
    for cluster, _, size in crossings(found):
        panel.plot(size, cluster.line.seconds(size), "*", color=INK, ms=8, zorder=5)
    log = bool(panel.dataLim.ymax > 100 * panel.dataLim.ymin)
    named = not log and all(len(fit.name) <= SHORT_NAME for fit in found)
    drawing.unit_axis(panel, "x", "input_bytes", log, room=0.25 if named else 0)
    drawing.unit_axis(panel, "y", "wall_s", log)
    if named:
        _name_the_ends(panel, found)
    panel.set(title=found[0].job.capitalize(), xlabel=drawing.scaled("input", log))
    panel.set_ylabel(drawing.scaled("wall time", log))
    panel.legend(loc="upper left", bbox_to_anchor=(0, -0.2), borderaxespad=0, handlelength=3)


def fitted_lines(view: View) -> Chart | None:
    if not (found := [fit for fit in fits(view) if fit.series[0].value("read") != "whole"]):
        return None
    by_job = {fit.job: [own for own in found if own.job == fit.job] for fit in found}
    figure, axes = drawing.panels(2.9 + 0.18 * max(map(len, by_job.values())), len(by_job))
    for panel, own in zip(axes, by_job.values(), strict=True):
        _draw(panel, own)
    about = "The marks are measured, and each line is a fixed cost and a rate"
    if any(len(fit.series) > 2 for fit in found):
        about += f", which misses its marks by at most {max(f.worst_miss for f in found):.0%}"
    stars = [
        f"{cluster.name} against {core.name} at {format_size(size)} of {core.job}"
        for cluster, core, size in crossings(found)
    ]
    if stars:
        about += f". A star marks where Hadoop overtakes one core: {'; '.join(stars)}"
    elif len({bool(fit.series[0].typical.cluster) for fit in found}) > 1:
        about += ". Hadoop overtakes no core between the measured sizes"
    return drawing.chart(figure, view, f"{about}.", [one for fit in found for one in fit.series])
