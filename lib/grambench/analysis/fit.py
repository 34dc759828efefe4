"""Each engine's time as a fixed cost and a rate, and what follows from that."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grambench.analysis.results import Series, curves

LEAST_SIZES = 4  # three to fit and judge the slope by, and one to hold out
HOLDS_WITHIN = 0.25


@dataclass(frozen=True)
class Fit:
    """A least-squares line through the means of all sizes but the largest."""

    name: str
    series: Sequence[Series]
    fixed_s: float
    s_per_byte: float
    slope_margin: float  # half the width of the slope's 95% interval
    held_out_bytes: float
    held_out_s: float

    @property
    def on_hadoop(self) -> bool:
        return self.series[0].ok[0].cluster is not None

    @property
    def streams(self) -> bool:
        return bool(self.series[0].value("read") != "whole")

    @property
    def rate_known(self) -> bool:
        return self.s_per_byte > self.slope_margin

    @property
    def miss(self) -> float:
        """The prediction's error on the held-out size, as a share of the measured time."""
        return self.predict(self.held_out_bytes) / self.held_out_s - 1

    @property
    def holds(self) -> bool:
        return abs(self.miss) <= HOLDS_WITHIN

    def predict(self, size: float) -> float:
        return self.fixed_s + self.s_per_byte * size


def fit_curve(name: str, curve: Sequence[Series]) -> Fit | None:
    from scipy import stats

    good = [one for one in curve if one.ok]
    points = sorted((one.mean("input_bytes") or 0, one.mean("wall_s") or 0) for one in good)
    if len(dict(points)) < LEAST_SIZES or any(
        o.ok[0].machine != good[0].ok[0].machine for o in good
    ):
        return None
    sizes, times = zip(*(point for point in points if point[0] < points[-1][0]), strict=True)
    line = stats.linregress(sizes, times)
    slope, fixed = line.slope, line.intercept
    if fixed < 0:  # no program starts in less than no time
        slope, fixed = statistics.linear_regression(sizes, times, proportional=True)
    margin = stats.t.ppf(0.975, len(sizes) - 2) * line.stderr
    return Fit(name, good, float(fixed), float(slope), float(margin), *points[-1])


def fits(series: Sequence[Series], keys: list[str] | None = None) -> list[Fit]:
    lines = curves(series, "input_bytes", keys)
    return [fit for name, line in lines.items() if (fit := fit_curve(name, line))]


class BreakEven(NamedTuple):
    """The size from which the cluster is the faster, and its range given the slopes' margins."""

    size: float  # infinite if it never is
    low: float
    high: float


def break_even(cluster: Fit, core: Fit) -> BreakEven | None:
    """None if the fits cannot say."""
    same_machine = cluster.series[0].ok[0].machine == core.series[0].ok[0].machine
    gain = core.s_per_byte - max(0, cluster.s_per_byte)
    margin = core.slope_margin + cluster.slope_margin
    if not (cluster.holds and core.holds and same_machine) or abs(gain) <= margin:
        return None
    lead = cluster.fixed_s - core.fixed_s
    if gain < 0:  # a cluster that starts sooner and counts more slowly has no such size
        return BreakEven(math.inf, math.inf, math.inf) if lead >= 0 else None
    return BreakEven(*(max(0, lead) / (gain + shift) for shift in (0, margin, -margin)))


def rivals(found: Sequence[Fit]) -> list[tuple[Fit, Fit]]:
    """Each Hadoop engine, with each engine that streams on one core."""
    cores = [fit for fit in found if not fit.on_hadoop and fit.streams]
    return [(cluster, core) for cluster in found if cluster.on_hadoop for core in cores]
