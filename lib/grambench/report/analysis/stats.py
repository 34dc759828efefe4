"""A ratio of two samples, with its interval. docs/statistics.md explains the method."""

import math
from dataclasses import dataclass
from statistics import fmean, median

LOOKS = (3, 6, 12)  # the numbers of rounds after which a study may stop
CONFIDENCE = 0.98  # of each look, so that the three together err about one time in twenty
MOST_ROUNDS = 1000  # beyond this, we do not say how many a claim would need
FAR_BEYOND = 1.5  # a single run's band is the study's drift to this power
COUNTED, PAIRED, UNPAIRED, SINGLE = "counted", "paired", "unpaired", "single run"


@dataclass(frozen=True)
class Sample:
    """One metric over the repetitions of one series."""

    values: tuple[float, ...]
    exact: bool = False
    rounds: tuple[str, ...] = ()  # the round of each value
    band: float = 2.0  # the factor by which the value may be off, if it is the only one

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
    basis: str
    rounds: int = 0  # those in which both sides ran

    @property
    def differs(self) -> bool:
        return self.low > 1 or self.high < 1

    @property
    def inverse(self) -> "Ratio":
        value, low, high = (_quotient(1, x) for x in (self.value, self.high, self.low))
        return Ratio(value, low, high, self.basis, self.rounds)

    def within(self, least: float, most: float) -> bool | None:
        """Whether the truth lies between the bounds; None while the interval crosses one."""
        if least <= self.low and self.high <= most:
            return True
        return False if self.high < least or self.low > most else None

    def rounds_to_decide(self, least: float, most: float) -> float:
        """The rounds, in all, after which the interval would clear the bounds; infinite if none do.

        It takes the estimate and the spread to stay as they are. Without pairs the spread is
        unknown, and the answer is the first look.
        """
        if self.basis != PAIRED:
            return max(LOOKS[0], self.rounds + 1)
        spread = math.log(self.high / self.value) / _reach(self.rounds)
        for rounds in (*LOOKS, *range(LOOKS[-1] + 1, MOST_ROUNDS + 1)):
            factor = math.exp(spread * _reach(rounds))
            then = Ratio(self.value, self.value / factor, self.value * factor, PAIRED)
            if rounds > self.rounds and then.within(least, most) is not None:
                return rounds
        return math.inf

    @property
    def source(self) -> str:
        return f"{self.rounds} rounds" if self.basis == PAIRED else self.basis

    @property
    def _interval(self) -> str:
        ends = f"{number(self.low)} to {number(self.high)}"
        return "" if self.basis == COUNTED else f" ({ends}, {self.source})"

    def __str__(self) -> str:
        return f"{number(self.value)}×{self._interval}"

    def in_words(self, above: str = "slower", below: str = "faster") -> str:
        if self.low == self.high == 1:
            return "the same"
        shown, word = (self, above) if self.value >= 1 else (self.inverse, below)
        doubt = "" if self.differs else " or the same"
        return f"{number(shown.value)}× {word}{doubt}{shown._interval}"


def ratio(above: Sample, below: Sample) -> Ratio:
    """Paired where the two ran in the same rounds, and otherwise as well as their runs allow."""
    plain = _quotient(above.median, below.median)
    measured = [side for side in (above, below) if not side.exact]
    if not measured:
        return Ratio(plain, plain, plain, COUNTED)
    tops, bottoms = (dict(zip(s.rounds, s.values, strict=False)) for s in (above, below))
    if len(measured) == 1:  # a counted side is the same in every round
        pairs = [(a, b) for a in _steady(above) for b in _steady(below)]
    else:
        pairs = [(tops[one], bottoms[one]) for one in tops if one in bottoms]
    fewest = min(len(side.values) for side in measured)
    if min(above.low, below.low) <= 0:  # a time too short for the clock has no logarithm
        return Ratio(plain, 0, math.inf, UNPAIRED, len(pairs))
    if fewest > 1 and len(pairs) >= min(fewest, LOOKS[0]):
        logs = [math.log(a / b) for a, b in pairs]
        basis, centre, margin = PAIRED, fmean(logs), _margin(logs)
    else:
        sides = [list(map(math.log, _steady(side))) for side in (above, below)]
        centre = fmean(sides[0]) - fmean(sides[1])
        if fewest > 1:
            basis, margin = UNPAIRED, _margin(*sides)
        else:
            basis, margin = SINGLE, math.log(max(s.band for s in measured if len(s.values) == 1))
    value, low, high = (math.exp(centre + side * min(margin, 100)) for side in (0, -1, 1))
    return Ratio(value, low, high, basis, len(pairs))


def _steady(sample: Sample) -> tuple[float, ...]:
    return (sample.median,) if sample.exact else sample.values


def _t(degrees: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees, (1 + CONFIDENCE) / 2))


def _reach(rounds: int) -> float:
    """Half the interval of so many pairs, in standard deviations of one."""
    return _t(rounds - 1) / math.sqrt(rounds)


def _margin(*samples: list[float]) -> float:
    """Half the t interval: Student's for one sample's mean, Welch's for the gap between two."""
    errors = []  # each mean's variance, and its degrees of freedom
    for logs in samples:
        mean, freedom = fmean(logs), len(logs) - 1
        errors.append((sum((x - mean) ** 2 for x in logs) / freedom / len(logs), freedom))
    if not (variance := sum(error for error, _ in errors)):
        return 0
    degrees = 1 / sum((error / variance) ** 2 / freedom for error, freedom in errors)
    return _t(degrees) * math.sqrt(variance)


def single_run_band(drift: float, metric: str) -> float:
    """The floors stand in for a drift that the study has had no chance to see."""
    return max(math.pow(drift, FAR_BEYOND), 2.0 if metric.endswith("_s") else 1.2)


def _quotient(above: float, below: float) -> float:
    return 1.0 if above == below else above / below if below else math.inf


def number(value: float) -> str:
    """Three significant digits, and no exponent for a large number."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
