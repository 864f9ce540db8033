"""Distributions in which each chance follows from the few before it, as lists of floats.

They take one step for each value, where a convolution takes one for each pair. A tiny chance keeps
its relative accuracy, to about thirteen digits.
"""

from bisect import bisect
from itertools import accumulate
from math import fsum

from dantian.dice.budget import TooWide

NEGLIGIBLE = 1e-290
"""Smaller chances are left out, before floats begin to lose digits."""

_HUGE = 2.0**900
_MOST_TOTALS = 1_000_000


def fair_sum(sides: int, count: int) -> tuple[int, list[float]]:
    """The sum of fair dice numbered from 0: its lowest value of note, and the chances from it."""
    top = (sides - 1) * count
    if top >= _MOST_TOTALS:
        raise TooWide
    ways = list(accumulate(_rises(sides, count)))
    whole = 2 * sum(ways) - (0 if top % 2 else ways[-1])
    first = bisect(ways, whole * NEGLIGIBLE)
    half = [each / whole for each in ways[first:]]
    return first, half + (half[::-1] if top % 2 else half[-2::-1])


def _rises(sides: int, count: int) -> list[float]:
    """How many more ways each total has than the last, up to the middle one, in any scale.

    With p = (1 - x^sides) / (1 - x), the ways f = p^count satisfy p f' = count p' f. That gives
    each rise from the last `sides` of them. Past the middle it would magnify rounding errors.
    """
    top = (sides - 1) * count
    rises = [0.0] * (sides - 1) + [1.0]
    others, far, total = count - 1.0, top + sides + 1.0, 0.0
    for _ in range(0, top // 2, sides):
        # Summed afresh once a lap, since rounding in a running sum would build up.
        lap = rises[-sides:]
        recent = fsum(lap)
        for oldest in lap:
            total += 1.0
            recent -= oldest
            rise = (others * recent - (far - total) * oldest) / total
            rises.append(rise)
            recent += rise
            if recent > _HUGE:
                first = bisect(rises, 0.0)
                rises[first:] = [each / _HUGE for each in rises[first:]]
                lap[:] = [each / _HUGE for each in lap]
                recent /= _HUGE
    return rises[sides - 1 : sides + top // 2]


def explosions(dice: int, again: float, most: int) -> tuple[int, list[float]]:
    """How many dice are added, up to `most`, if each die adds another with chance `again`: the
    lowest number of note, and the chances from it, in any scale. It is a negative binomial.
    """
    others = dice - 1
    likeliest = int(others * again / (1 - again))
    fewer, more, weight = [], [], 1.0
    for added in range(likeliest, 0, -1):
        weight *= added / (again * (others + added))
        if weight < NEGLIGIBLE:
            break
        fewer.append(weight)
    weight = 1.0
    for added in range(likeliest + 1, most + 1):
        weight *= again * (others + added) / added
        if weight < NEGLIGIBLE:
            break
        more.append(weight)
    return likeliest - len(fewer), [*reversed(fewer), 1.0, *more]
