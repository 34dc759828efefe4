"""A ratio of two samples, with its interval. docs/method.md explains the method."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from statistics import geometric_mean, median

from grambench.analysis.noise import Noise

LOOKS = (3, 6, 12)  # the numbers of rounds after which a study may stop
CONFIDENCE = 0.98  # of each look, so that the three together err about one time in twenty


@dataclass(frozen=True)
class Sample:
    """One metric over the repetitions of one series."""

    values: tuple[float, ...]
    rounds: tuple[str, ...] = ()  # the round of each value
    noise: Noise | None = None  # None for a counted quantity
    estimated: bool = False  # its one value follows from the runs of several configurations

    @property
    def exact(self) -> bool:
        return self.noise is None

    @property
    def mean(self) -> float:
        """The one estimate that is shown. It is geometric, as noise multiplies a time."""
        if self.exact or self.low <= 0 or self.low == self.high:
            return self.median
        return geometric_mean(self.values)

    @property
    def median(self) -> float:
        return median(self.values)

    @property
    def low(self) -> float:
        return min(self.values)

    @property
    def high(self) -> float:
        return max(self.values)

    def outliers(self) -> list[float]:
        """Values a quarter or more from the median, and over five times as far as is usual."""
        if len(self.values) < 3:
            return []
        usual = median(abs(value - self.median) for value in self.values)
        limit = max(5 * usual, 0.25 * self.median)
        return [value for value in self.values if abs(value - self.median) > limit]


@dataclass(frozen=True)
class Ratio:
    """An estimate, and the interval in which the truth lies."""

    value: float
    low: float
    high: float
    rounds: int = 0  # those in which both sides ran
    counted: bool = False
    assumed: bool = False  # whether the noise of a side is not known
    estimated: bool = False

    @property
    def differs(self) -> bool:
        return self.low > 1 or self.high < 1

    @property
    def inverse(self) -> "Ratio":
        value, low, high = (_quotient(1, x) for x in (self.value, self.high, self.low))
        return replace(self, value=value, low=low, high=high)

    def within(self, least: float, most: float) -> bool | None:
        """Whether the truth lies between the bounds; None while the interval crosses one."""
        if least <= self.low and self.high <= most:
            return True
        return False if self.high < least or self.low > most else None

    @property
    def source(self) -> str:
        if self.counted:
            return "counted"
        if self.assumed:
            return "noise assumed"
        if self.estimated:
            return "estimated"
        return {0: "no common round", 1: "1 round"}.get(self.rounds, f"{self.rounds} rounds")

    @property
    def _interval(self) -> str:
        if self.counted:
            return ""
        return f" ({number(self.low)} to {number(self.high)}, {self.source})"

    def __str__(self) -> str:
        return f"{number(self.value)}×{self._interval}"

    def in_words(self, above: str = "slower", below: str = "faster") -> str:
        if not self.differs and self.counted:
            return "the same"
        if not self.differs:
            ends = f"{number(self.inverse.high)}× {below} to {number(self.high)}× {above}"
            return f"no clear difference ({ends}, {self.source})"
        shown, word = (self, above) if self.value >= 1 else (self.inverse, below)
        if number(shown.value) == "1":
            return f"under 1% {word}"
        return f"{number(shown.value)}× {word}{shown._interval}"


def ratio(above: Sample, below: Sample) -> Ratio:
    """The quotient of the two means, with Student's interval on the machine's noise."""
    value = _quotient(above.mean, below.mean)
    measured = [(side, side.noise) for side in (above, below) if side.noise]
    if not measured:
        return Ratio(value, value, value, counted=True)
    shared = len(set(above.rounds) & set(below.rounds)) if len(measured) == 2 else 0
    rounds = shared if len(measured) == 2 else len(measured[0][0].values)
    if min(above.low, below.low) <= 0:  # a time too short for the clock has no logarithm
        return Ratio(value, 0, math.inf, rounds)
    # The drift cancels as far as the two sides ran in the same rounds.
    paired = shared / (len(above.values) * len(below.values))
    variances: defaultdict[Noise, float] = defaultdict(float)
    for side, noise in measured:
        variances[noise] += paired * noise.within.deviation**2
        variances[noise] += (1 / len(side.values) - paired) * noise.across.deviation**2
    freedoms = [(noise.within if shared else noise.across).freedom for noise in variances]
    factor = math.exp(min(100, _half_interval([*variances.values()], freedoms)))
    assumed = any(noise.is_assumed for _, noise in measured)
    found = Ratio(value, value / factor, value * factor, rounds, assumed=assumed)
    return replace(found, estimated=above.estimated or below.estimated)


def _half_interval(variances: list[float], freedoms: list[float]) -> float:
    """Student's. A short and a long run have two noises, which Welch's formula brings together."""
    from scipy.special import stdtrit

    if not (total := sum(variances)):
        return 0
    doubt = sum((part / total) ** 2 / n for part, n in zip(variances, freedoms, strict=True))
    return float(stdtrit(_quotient(1, doubt), (1 + CONFIDENCE) / 2)) * math.sqrt(total)


def _quotient(above: float, below: float) -> float:
    return 1.0 if above == below else above / below if below else math.inf


def number(value: float) -> str:
    """Three significant digits, and no exponent for a large number."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
