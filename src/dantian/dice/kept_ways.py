"""The ways for the highest dice to reach each total, in whole numbers.

The method, and the letters t and a, are those of `keeping.keep_highest`.
"""

import math
from itertools import accumulate

from dantian.dice.counting import DROPPED, Ways, afford, ring


def highest_ways(weights: Ways, scale: int, dice: int, keep: int) -> list[int]:
    """From the lowest total up. A die's chance of each value is its ways over `scale`."""
    whole, above = scale**dice, sum(weights)
    afford(len(weights) ** 2 * keep**2 // 200 + len(weights) * keep, whole)
    polys = ring(len(weights) * keep, whole, len(weights) * keep)
    negligible = scale**keep // (DROPPED * math.comb(dice, keep)) if above < scale else 0
    total, below = polys.poly([]), 0
    for t, equal in enumerate(weights):
        if above**keep <= negligible:
            break
        if equal:
            excess, terms = polys.poly([0, *weights[t + 1 :]] if keep > 1 else []), polys.poly([])
            for ways in _share_ways(equal, below, dice, keep):
                terms = terms * excess + ways
            total += polys.shifted(terms, t * keep)
        below, above = below + equal, above - equal
    return polys.ways(total)


def fair_highest_ways(sides: int, dice: int, keep: int) -> list[int]:
    """`highest_ways` for fair dice, with no polynomials to multiply.

    With m values above t, the excess is x (1 - x^m) / (1 - x). The numerator's powers have few
    terms, and dividing by 1 - x is a running sum, which all values of t can share.
    """
    shares = [_share_ways(1, t, dice, keep) for t in range(sides)]
    total = [0] * (sides * keep)
    for a, column in zip(reversed(range(keep)), zip(*shares, strict=True), strict=True):
        total = list(accumulate(total))
        binomials = [(-1) ** j * math.comb(a, j) for j in range(a + 1)]
        for t, ways in enumerate(column):
            at, m = t * keep + a, sides - 1 - t
            for binomial in binomials:
                total[at] += ways * binomial
                at += m
    return total[: (sides - 1) * keep + 1]


def _share_ways(equal: int, below: int, dice: int, keep: int) -> list[int]:
    """For each a from `keep` - 1 down to 0: the ways to pick a dice to beat a value, and for the
    rest to make it the lowest kept. A die has `equal` ways to tie it and `below` to miss."""
    spare, found = dice - keep, []
    enough, short = (equal + below) ** spare, below ** (spare + 1)
    for ties in range(keep):
        enough = enough * (equal + below) - math.comb(spare + ties, ties) * short
        found.append(math.comb(dice, keep - 1 - ties) * enough)
        short *= equal
    return found
