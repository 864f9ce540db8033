"""How a run of rolls stands among all the runs that the same dice could have given."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

_BINS = 32
"""To a standard deviation of one roll."""


@dataclass(frozen=True, eq=False)
class Law:
    """The chance of each value of one kind of roll."""

    chances: Mapping[float, float]

    @cached_property
    def mean(self) -> float:
        return math.fsum(value * chance for value, chance in self.chances.items())

    @cached_property
    def deviation(self) -> float:
        return math.sqrt(math.fsum((v - self.mean) ** 2 * p for v, p in self.chances.items()))

    def score(self, value: float) -> int:
        """How far above its mean a value is, on a scale that is the same for all dice."""
        return round(_BINS * (value - self.mean) / self.deviation)

    def at_least(self, value: float) -> float:
        return min(math.fsum(p for v, p in self.chances.items() if v >= value), 1)

    def at_most(self, value: float) -> float:
        return min(math.fsum(p for v, p in self.chances.items() if v <= value), 1)


def percentile(rolls: Sequence[tuple[Law, float]]) -> float:
    """The percentage of runs whose scores add up to less, and half of those that tie.

    >>> d6 = Law(dict.fromkeys(range(1, 7), 1 / 6))
    >>> round(percentile([(d6, 6)]), 2), round(percentile([(d6, 1), (d6, 1)]), 2)
    (91.67, 1.39)
    """
    # The sum's distribution is found by Fourier transform, round a circle that is too long for its
    # two tails to meet.
    counts = Counter(law for law, _ in rolls)
    scores = {law: np.array([law.score(value) for value in law.chances]) for law in counts}
    widest = max(int(np.abs(each).max()) for each in scores.values())
    size = 2 ** math.ceil(math.log2(20 * _BINS * math.sqrt(len(rolls)) + 2 * min(widest, 50_000)))
    transform, middle = np.ones(size // 2 + 1, complex), 0.0
    for law, count in counts.items():
        chances = np.array(list(law.chances.values()))
        transform *= np.fft.rfft(np.bincount(scores[law] % size, chances, size)) ** count
        middle += count * float(scores[law] @ chances)
    least = round(middle) - size // 2
    sums = np.roll(np.fft.irfft(transform, size), -least)
    at = min(max(sum(law.score(value) for law, value in rolls) - least, 0), size - 1)
    return min(max(100 * float(sums[:at].sum() + sums[at] / 2), 0.0), 100.0)
