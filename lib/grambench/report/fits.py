"""Measured times as a fixed cost and a rate, and the sizes at which such lines cross."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from grambench.analysis.model import Line
from grambench.analysis.results import Series, curves
from grambench.analysis.scaling import line_of
from grambench.analysis.wording import job_words
from grambench.report.views import View
from grambench.units import format_seconds, format_size


@dataclass(frozen=True)
class Fit:
    """The straight line through the times of one program at two sizes or more."""

    name: str
    series: list[Series]

    @property
    def line(self) -> Line:
        return line_of(self.series)

    @property
    def job(self) -> str:
        return job_words(self.series[0].typical)

    @property
    def sizes(self) -> list[float]:
        return [one.mean("input_bytes") or 1 for one in self.series]

    @property
    def worst_miss(self) -> float:
        times = (one.mean("wall_s") or 1 for one in self.series)
        return max(
            abs(self.line.seconds(x) / y - 1) for x, y in zip(self.sizes, times, strict=True)
        )

    def __str__(self) -> str:
        fixed_s, s_per_byte = self.line
        if not s_per_byte:
            return f"{self.name}: about {format_seconds(fixed_s)}, at any of these sizes"
        start = f"{format_seconds(fixed_s)}, then " if fixed_s >= 0.5 else ""
        return f"{self.name}: {start}{format_size(1 / s_per_byte)}/s"


def fits(view: View) -> list[Fit]:
    good = [one for one in view.series if one.ok]
    found = []
    for job in dict.fromkeys(job_words(one.typical) for one in good):
        own = [one for one in good if job_words(one.typical) == job]
        for name, curve in curves(own, "input_bytes", view.figure.lines).items():
            labelled = view.entry(view.figure.labels, curve[0])
            found.append(Fit(view.label(curve[0]) if labelled else name, curve))
    return [fit for fit in found if len(set(fit.sizes)) > 1]


def crossings(found: Sequence[Fit]) -> list[tuple[Fit, Fit, float]]:
    """Where Hadoop overtakes a single core, within the sizes that both were measured at."""
    clusters = [fit for fit in found if fit.series[0].typical.cluster]
    cores = [fit for fit in found if fit not in clusters]
    return [
        (cluster, core, size)
        for cluster, core in product(clusters, cores)
        if cluster.job == core.job and (size := cluster.line.overtakes(core.line))
        if all(min(fit.sizes) <= size <= max(fit.sizes) for fit in (cluster, core))
    ]
