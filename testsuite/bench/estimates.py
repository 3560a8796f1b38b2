"""Speed-ups and shares of a gain, with bootstrap confidence intervals.
SPDX-License-Identifier: GPL-3.0-or-later"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import geometric_mean, median, quantiles

RESAMPLES = 400

# For each program, each round's time of the baseline over that of a variant.
Ratios = Sequence[Sequence[float]]


@dataclass(frozen=True)
class Interval:
    """A value with its 95% confidence interval."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return max(self.high - self.value, self.value - self.low)


def gain(ratios: Ratios) -> Interval:
    """The geometric mean of the programs' median speed-ups, less one."""
    return _bootstrap(_gain, ratios)


def share(ratios: Ratios, reference: Ratios) -> Interval | None:
    """The gain of RATIOS over that of REFERENCE, if there surely is one."""
    if gain(reference).low <= 0:
        return None
    return _bootstrap(lambda ours, theirs: _gain(ours) / _gain(theirs),
                      ratios, reference)


def _gain(ratios: Ratios) -> float:
    return geometric_mean(map(median, ratios)) - 1


def _bootstrap(statistic: Callable[..., float], *samples: Ratios) -> Interval:
    random = Random(1)

    def resample(ratios: Ratios) -> Ratios:
        return [random.choices(rounds, k=len(rounds)) for rounds in ratios]

    cuts = quantiles((statistic(*map(resample, samples))
                      for _ in range(RESAMPLES)), n=40)
    return Interval(statistic(*samples), cuts[0], cuts[-1])
