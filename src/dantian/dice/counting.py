"""Exact counts of ways, as lists of whole numbers: the coefficients of polynomials.

FLINT multiplies long ones, if it is installed. Otherwise a polynomial is packed into one of
Python's integers, as its value at a power of two so large that no coefficient spills over.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import Any

from dantian.dice.budget import TooWide

Ways = Sequence[int]

DROPPED = 10**14
"""An open-ended roll's tail is cut off once its chance is under 1 in this many."""

_MOST_BITS = 400_000_000
_MOST_PACKED_BITS = 30_000_000
_WORTH_FLINT = 10_000
_SMALL_PRIMES = math.prod((2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31))


def afford(values: int, scale: int) -> None:
    if values * max(scale.bit_length(), 1000) > _MOST_BITS:
        raise TooWide


class Packed:
    """Polynomials as Python's integers."""

    def __init__(self, scale: int) -> None:
        self._bytes = scale.bit_length() // 8 + 1

    def poly(self, ways: Ways) -> Any:
        return int.from_bytes(b"".join([n.to_bytes(self._bytes, "little") for n in ways]), "little")

    def shifted(self, poly: Any, by: int) -> Any:
        return poly << 8 * self._bytes * by

    def ways(self, poly: Any) -> list[int]:
        size, data = self._bytes, poly.to_bytes(poly.bit_length() // 8 + 1, "little")
        starts = range(0, len(data.rstrip(b"\0")) or 1, size)
        return [int.from_bytes(data[start : start + size], "little") for start in starts]


class Flint:
    """Polynomials as FLINT's."""

    def __init__(self) -> None:
        from flint import fmpz_poly

        self._poly = fmpz_poly

    def poly(self, ways: Ways) -> Any:
        return self._poly(list(ways))

    def shifted(self, poly: Any, by: int) -> Any:
        return poly.left_shift(by)

    def ways(self, poly: Any) -> list[int]:
        return [int(count) for count in poly.coeffs()] or [0]


def ring(values: int, scale: int, products: int = 1) -> Packed | Flint:
    """The quicker arithmetic for this many products of this size, with coefficients to `scale`."""
    afford(values, scale)
    if (bits := values * scale.bit_length()) > _WORTH_FLINT:
        try:
            return Flint()
        except ImportError:
            if bits * math.isqrt(products) > _MOST_PACKED_BITS:
                raise TooWide from None
    return Packed(scale)


def product(left: Ways, right: Ways) -> list[int]:
    polys = ring(len(left) + len(right), max(sum(left), 1) * max(sum(right), 1))
    return polys.ways(polys.poly(left) * polys.poly(right))


def power(die: Ways, count: int, *, open_ended: bool) -> list[int]:
    """The ways for identical dice to reach each total. The first face must be possible.

    Each follows from the few before it, since f = p^n satisfies p f' = n p' f. So the far tail
    of an open-ended roll, which is most of its values, need never be reached.
    """
    if len(set(die)) == 1 and not open_ended:
        each = die[0] ** count
        return [each * ways for ways in fair_power(len(die), count)]
    whole, length = sum(die) ** count, (len(die) - 1) * count + 1
    afford(length, whole)
    if len(die) > 2 * count + 20:
        polys = ring(length, whole)
        return polys.ways(polys.poly(die) ** count)
    faces = [(j, (count + 1) * j, ways) for j, ways in enumerate(die) if j and ways]
    found = [die[0] ** count]
    left, negligible = whole - found[0], whole // DROPPED * open_ended
    while left > negligible:
        k = len(found)
        terms = [(lead - k) * ways * found[k - j] for j, lead, ways in faces if j <= k]
        found.append(sum(terms) // (k * die[0]))
        left -= found[-1]
    return found


def fair_power(sides: int, count: int) -> list[int]:
    """`power` for fair dice. With p = (1 - x^s) / (1 - x) the same equation has three terms, and
    the result is its own mirror image."""
    top = (sides - 1) * count
    afford(top + 1, sides**count)
    found = [0] * (sides + 1) + [1]
    for k in range(1, top // 2 + 1):
        ways = (k - 1 + count) * found[-1] + (k - sides - count * sides) * found[-sides]
        found.append((ways + (top + sides + 1 - k) * found[-sides - 1]) // k)
    half = found[sides + 1 :]
    return half + half[: top + 1 - len(half)][::-1]


@Rational.register
@dataclass(slots=True)
class _Reduced:
    """A ratio in lowest terms, which spares `Fraction` its slow gcd of huge numbers."""

    numerator: int
    denominator: int


def shares(ways: Iterable[int], scale: int) -> dict[int, Fraction]:
    """Each of these counts as a fraction of the scale."""
    if scale.bit_length() < 200:
        return {count: Fraction(count, scale) for count in set(ways)}
    # A scale is a power of some dice's sides, so a short number finds nearly every common factor.
    primes = math.gcd(scale, _SMALL_PRIMES)
    probe = math.gcd(scale, primes**16) if pow(primes, scale.bit_length(), scale) == 0 else 1
    found = {}
    for count in set(ways):
        common = math.gcd(count, probe)
        if probe == 1 or probe // common % primes:
            common = math.gcd(count, scale)
        found[count] = Fraction(_Reduced(count // common, scale // common))  # type: ignore[call-overload]
    return found
