"""Distributions over whole numbers, as dense arrays, in floats or in exact integers.

Sums use direct convolution, never the FFT: every term is positive, so a chance of 1e-200 keeps
its relative accuracy and none is ever negative.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import compress
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

import dantian.dice.counting as counting
from dantian.dice.budget import TooWide
from dantian.dice.series import NEGLIGIBLE, fair_sum

Weights = NDArray[Any]

MOST_VALUES = 2_000_000
_MOST_PRODUCTS = 6_000_000_000
# Squares of smaller weights are subnormal, which the processor multiplies very slowly.
_LIFT = 2.0**480


def depth_for(again: float, dice: int, *, exact: bool) -> int:
    """How many explosions to follow so that `dice` dice leave a negligible tail."""
    if again <= 0:
        return 0
    tail = 1e-13 if exact else 1e-18
    depth = math.ceil(math.log(tail / max(dice, 1)) / math.log(again))
    if depth > 2_000:
        raise TooWide
    return depth


class Pmf(Struct, frozen=True):
    """`weights[i] / scale` is the chance of `low + i`.

    In floats the scale is 1. An open-ended roll's weights fall short of the scale by its tail.
    """

    low: int
    weights: Weights
    scale: int = 1

    @property
    def exact(self) -> bool:
        return self.weights.dtype.hasobject

    @property
    def high(self) -> int:
        return self.low + len(self.weights) - 1

    @staticmethod
    def of(ways: Mapping[int, int], *, exact: bool = False, scale: int = 0) -> Pmf:
        """From the number of ways to reach each value, out of `scale` or else out of them all."""
        low = min(ways)
        weights = zeros(max(ways) - low + 1, exact=exact)
        scale = scale or sum(ways.values())
        for value, count in ways.items():
            weights[value - low] = count if exact else count / scale
        return Pmf(low, weights, scale if exact else 1)

    @staticmethod
    def counted(low: int, ways: Sequence[int], scale: int) -> Pmf:
        """From the number of ways to reach each value in turn."""
        return Pmf(low, np.array(ways, dtype=object), scale)

    @staticmethod
    def listed(low: int, chances: Sequence[float]) -> Pmf:
        """From the chance of each value in turn."""
        return Pmf(low, np.array(chances))

    @staticmethod
    def uniform(low: int, high: int, *, exact: bool = False) -> Pmf:
        sides = high - low + 1
        if exact:
            return Pmf.counted(low, [1] * sides, sides)
        return Pmf(low, np.full(sides, 1 / sides))

    @staticmethod
    def union(parts: Sequence[Pmf]) -> Pmf:
        """Join partial distributions whose cases exclude each other."""
        low, scale = min(part.low for part in parts), math.lcm(*(part.scale for part in parts))
        weights = zeros(max(part.high for part in parts) - low + 1, exact=parts[0].exact)
        for part in parts:
            scaled = part.weights if part.scale == scale else part.weights * (scale // part.scale)
            weights[part.low - low : part.high - low + 1] += scaled
        return Pmf(low, weights, scale)

    @staticmethod
    def run(again: Pmf, stop: Pmf, depth: int) -> Pmf:
        """The total of a die that is rolled anew in the cases of `again`, up to `depth` times."""
        if len(again.weights) == 1 and again.low > 0:
            (ways,), scale = again.weights.tolist(), again.scale
            teeth = zeros(again.low * depth + 1, exact=again.exact)
            teeth[:: again.low] = [ways**n * scale ** (depth - n) for n in range(depth + 1)]
            return Pmf(0, teeth, scale**depth) + stop
        if len(again.weights) * depth**2 > MOST_VALUES * 10:
            raise TooWide
        total = stop
        for _ in range(depth):
            total = Pmf.union([stop, again + total])
        return total

    def weighted(self, share: Fraction | float) -> Pmf:
        """This distribution with every chance multiplied by a factor."""
        if isinstance(share, float) or not self.exact:
            return Pmf(self.low, self.weights * float(share))
        return Pmf(self.low, self.weights * share.numerator, self.scale * share.denominator)

    def split(self, test: Callable[[Weights], Weights]) -> tuple[Pmf, Pmf]:
        """The cases that pass a test, and those that do not."""
        passes = test(np.arange(self.low, self.high + 1))
        met, unmet = (
            Pmf(self.low, self.weights * m, self.scale).trimmed() for m in (passes, ~passes)
        )
        return met, unmet

    def mass(self) -> Pmf:
        """A partial distribution with all of this one's chance on the value 0."""
        return Pmf(0, self.weights.sum(keepdims=True), self.scale)

    def whole(self) -> Pmf:
        """This partial distribution, normalised to sum to 1."""
        total = self.weights.sum()
        return (
            Pmf(self.low, self.weights, total)
            if self.exact
            else Pmf(self.low, self.weights / total)
        )

    def scored(self, score: Callable[[Weights], Weights]) -> Pmf:
        """The distribution of a score of -1, 0 or 1 for each value."""
        scores = score(np.arange(self.low, self.high + 1))
        sums = [self.weights[scores == each].sum() for each in (-1, 0, 1)]
        return Pmf(-1, np.array(sums, dtype=self.weights.dtype), self.scale).trimmed()

    def like(self, die: Pmf) -> Pmf:
        """Normalised to remove rounding error, unless the die's own tail was cut off."""
        return self.whole() if abs(die.weights.sum() - 1) < 1e-14 else self

    def trimmed(self, negligible: float = 0) -> Pmf:
        """Without the values at each end whose weights are negligible."""
        (held,) = (self.weights > negligible).nonzero()
        first, last = (int(held[0]), int(held[-1])) if len(held) else (0, 0)
        return Pmf(self.low + first, self.weights[first : last + 1], self.scale)

    def shifted(self, by: int) -> Pmf:
        return Pmf(self.low + by, self.weights, self.scale)

    def __neg__(self) -> Pmf:
        return Pmf(-self.high, self.weights[::-1], self.scale)

    def __add__(self, other: Pmf) -> Pmf:
        """The sum of two independent values."""
        low, scale = self.low + other.low, self.scale * other.scale
        if self.exact:
            ways = counting.product(self.weights.tolist(), other.weights.tolist())
            return Pmf.counted(low, ways, scale)
        if len(self.weights) * len(other.weights) > _MOST_PRODUCTS:
            raise TooWide
        if len(self.weights) + len(other.weights) < 400:
            return Pmf(low, np.correlate(self.weights, other.weights[::-1], "full"))
        if max(self.weights.max(), other.weights.max()) > 1:
            return Pmf(low, np.convolve(self.weights, other.weights))
        weights = np.convolve(self.weights * _LIFT, other.weights * _LIFT) * _LIFT**-2
        return Pmf(low, weights).trimmed(NEGLIGIBLE)

    def times(self, count: int) -> Pmf:
        """The sum of `count` independent copies, by repeated squaring."""
        if not count:
            return Pmf.of({0: 1}, exact=self.exact)
        if count == 1:
            return self
        if self.exact:
            counting.afford(len(self.weights) * count, self.scale**count)
            die = self.trimmed()
            faces = die.weights.tolist()
            ways = counting.power(faces, count, open_ended=sum(faces) < self.scale)
            return Pmf.counted(die.low * count, ways, self.scale**count)
        faces = self.weights.tolist()
        if faces.count(1 / len(faces)) == len(faces):
            return Pmf.listed(*fair_sum(len(faces), count)).shifted(self.low * count)
        total = self
        for bit in bin(count)[3:]:
            total += total
            if bit == "1":
                total += self
        return total.like(self)

    def at_least(self, floor: int) -> Pmf:
        """The same, with every lower value raised to `floor`."""
        cut = floor - self.low
        if cut <= 0:
            return self
        weights = self.weights[min(cut, len(self.weights) - 1) :].copy()
        weights[0] = self.weights[: cut + 1].sum()
        return Pmf(floor, weights, self.scale)

    def fractions(self) -> dict[int, Fraction]:
        """Each possible value with its exact chance."""
        ways = self.weights.tolist()
        chances = counting.shares(ways, self.scale)
        return {value: chances[count] for value, count in enumerate(ways, self.low) if count}

    def chances(self) -> dict[int, float]:
        """Each possible value with its chance."""
        weights = self.weights.tolist()
        if self.exact:
            weights = [count / self.scale for count in weights]
        return dict(compress(enumerate(weights, self.low), weights))


def zeros(length: int, *, exact: bool) -> Weights:
    if length > MOST_VALUES:
        raise TooWide
    return np.zeros(length, dtype=object if exact else float)
