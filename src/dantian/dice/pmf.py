"""Distributions over whole numbers, as dense arrays, in floats or in exact integers.

Sums use direct convolution, never the FFT: every term is positive, so a chance of 1e-200 keeps
its relative accuracy and none is ever negative.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dantian.dice.draws import TooWide

Weights = NDArray[Any]

MOST_VALUES = 2_000_000
_MOST_PRODUCTS = 6_000_000_000
_MOST_EXACT_BITS = 400_000_000
# Squares of smaller weights are subnormal, which the processor multiplies very slowly.
_LIFT = 2.0**480
_NEGLIGIBLE = 1e-290


def depth_for(again: float, dice: int, *, exact: bool) -> int:
    """How many explosions to follow so that `dice` dice leave a negligible tail."""
    if again <= 0:
        return 0
    tail = 1e-13 if exact else 1e-18
    depth = math.ceil(math.log(tail / max(dice, 1)) / math.log(again))
    if depth > 2_000:
        raise TooWide
    return depth


@dataclass(frozen=True, slots=True)
class Pmf:
    """`weights[i] / scale` is the chance of `low + i`.

    In floats the scale is 1. An open-ended roll's weights fall short of the scale by its tail.
    """

    low: int
    weights: Weights
    scale: int = 1

    @property
    def exact(self) -> bool:
        return bool(self.weights.dtype == object)

    @property
    def high(self) -> int:
        return self.low + len(self.weights) - 1

    @staticmethod
    def of(ways: Mapping[int, int], *, exact: bool = False, scale: int = 0) -> Pmf:
        """From the number of ways to reach each value, out of `scale` or else out of them all."""
        low = min(ways)
        weights = zeros(max(ways) - low + 1, exact=exact)
        for value, count in ways.items():
            weights[value - low] = count
        scale = scale or sum(ways.values())
        return Pmf(low, weights, scale) if exact else Pmf(low, weights / scale)

    @staticmethod
    def uniform(low: int, high: int, *, exact: bool = False) -> Pmf:
        sides = high - low + 1
        if exact:
            return Pmf(low, np.ones(sides, dtype=object), sides)
        return Pmf(low, np.full(sides, 1 / sides))

    @staticmethod
    def mix(parts: Sequence[tuple[int, Pmf]]) -> Pmf:
        """One of several distributions, chosen in proportion to its number."""
        ways = sum(count for count, _ in parts)
        common = math.lcm(*(part.scale for _, part in parts))
        if parts[0][1].exact:
            return Pmf.overlay([(n * common // p.scale, p) for n, p in parts], ways * common)
        return Pmf.overlay([(count / ways, part) for count, part in parts], 1)

    @staticmethod
    def overlay(parts: Sequence[tuple[Any, Pmf]], scale: int) -> Pmf:
        """The weighted sum of several sets of weights."""
        low = min(part.low for _, part in parts)
        weights = zeros(max(part.high for _, part in parts) - low + 1, exact=parts[0][1].exact)
        for factor, part in parts:
            weights[part.low - low : part.high - low + 1] += factor * part.weights
        return Pmf(low, weights, scale)

    @staticmethod
    def run(again: Mapping[int, int], stop: Mapping[int, int], depth: int, *, exact: bool) -> Pmf:
        """The total of a die that is rolled anew on the faces in `again`, up to `depth` times."""
        sides = sum(again.values()) + sum(stop.values())
        last = Pmf.of(stop, exact=exact, scale=sides)
        if not again:
            return last
        if len(again) == 1:
            # One exploding value: a geometric comb, with no loop over arrays.
            ((step, ways),) = again.items()
            if step:
                comb = {step * n: ways**n * sides ** (depth - n) for n in range(depth + 1)}
                if exact:
                    return Pmf.of(comb, exact=True, scale=sides**depth) + last
                teeth = zeros(abs(step) * depth + 1, exact=False)
                teeth[::step] = (ways / sides) ** np.arange(depth + 1)
                return Pmf(min(0, step * depth), teeth) + last
        more, total = Pmf.of(again, exact=exact, scale=sides), last
        for _ in range(depth):
            longer = more + total
            total = Pmf.overlay([(longer.scale // last.scale, last), (1, longer)], longer.scale)
        return total

    def shifted(self, by: int) -> Pmf:
        return Pmf(self.low + by, self.weights, self.scale)

    def __neg__(self) -> Pmf:
        return Pmf(-self.high, self.weights[::-1], self.scale)

    def __add__(self, other: Pmf) -> Pmf:
        """The sum of two independent values."""
        low, scale = self.low + other.low, self.scale * other.scale
        if self.exact:
            _afford(len(self.weights) + len(other.weights), scale)
            return Pmf(low, _coefficients(_poly(self.weights) * _poly(other.weights)), scale)
        if len(self.weights) * len(other.weights) > _MOST_PRODUCTS:
            raise TooWide
        if len(self.weights) + len(other.weights) < 400:
            return Pmf(low, np.convolve(self.weights, other.weights))
        weights = np.convolve(self.weights * _LIFT, other.weights * _LIFT) * _LIFT**-2
        held = np.flatnonzero(weights > _NEGLIGIBLE)
        if not len(held):
            return Pmf(low, np.zeros(1))
        return Pmf(low + int(held[0]), weights[held[0] : held[-1] + 1])

    def times(self, count: int) -> Pmf:
        """The sum of `count` independent copies, by repeated squaring."""
        if not count:
            return Pmf.of({0: 1}, exact=self.exact)
        if self.exact:
            _afford(len(self.weights) * count, self.scale**count)
            power = _poly(self.weights) ** count
            return Pmf(self.low * count, _coefficients(power), self.scale**count)
        total = self
        for bit in bin(count)[3:]:
            total += total
            if bit == "1":
                total += self
        return total

    def at_least(self, floor: int) -> Pmf:
        """The same, with every lower value raised to `floor`."""
        cut = floor - self.low
        if cut <= 0:
            return self
        weights = self.weights[min(cut, len(self.weights) - 1) :].copy()
        weights[0] = self.weights[: cut + 1].sum()
        return Pmf(floor, weights, self.scale)

    def chances(self) -> dict[int, float]:
        """Each possible value with its chance."""
        return {
            value: weight / self.scale
            for value, weight in enumerate(self.weights.tolist(), self.low)
            if weight
        }


def zeros(length: int, *, exact: bool) -> Weights:
    if length > MOST_VALUES:
        raise TooWide
    return np.zeros(length, dtype=object if exact else float)


def _afford(values: int, scale: int) -> None:
    if values * scale.bit_length() > _MOST_EXACT_BITS:
        raise TooWide


def _poly(weights: Weights) -> Any:
    from flint import fmpz_poly

    return fmpz_poly(weights.tolist())


def _coefficients(poly: Any) -> Weights:
    return np.array([int(weight) for weight in poly.coeffs()] or [0], dtype=object)
