"""One value from the samples of several configurations, with the noise that it inherits."""

import math
from collections.abc import Sequence
from statistics import geometric_mean, mean

from grambench.analysis.noise import Noise, Spread
from grambench.analysis.stats import Sample


def mean_of(samples: Sequence[Sample]) -> Sample | None:
    if min(one.mean for one in samples) <= 0:
        return None
    value = geometric_mean([one.mean for one in samples])
    return _estimated(value, samples, [1 / len(samples)] * len(samples))


def on_their_line(samples: Sequence[Sample], places: Sequence[float], at: float) -> Sample | None:
    """The least-squares line's value at a place. Far from the samples, it magnifies their noise."""
    middle = mean(places)
    if not (squares := sum((x - middle) ** 2 for x in places)):
        return None
    weights = [1 / len(places) + (at - middle) * (x - middle) / squares for x in places]
    parts = [weight * one.mean for weight, one in zip(weights, samples, strict=True)]
    if (value := sum(parts)) <= 0:
        return None
    return _estimated(value, samples, [part / value for part in parts])


def _estimated(value: float, samples: Sequence[Sample], shares: Sequence[float]) -> Sample:
    """If a sample's mean is 1% off, the value is off by its share of 1%."""
    noisy = [
        (share**2 / len(one.values), one.noise.across)
        for share, one in zip(shares, samples, strict=True)
        if one.noise
    ]
    if not noisy:
        return Sample((value,), estimated=True)
    deviation = math.sqrt(sum(weight * own.deviation**2 for weight, own in noisy))
    spread = Spread(deviation, min(own.freedom for _, own in noisy))
    return Sample((value,), noise=Noise(spread, spread), estimated=True)
