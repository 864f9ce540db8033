"""The distribution of the dice that are kept, without listing the rolls."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from dantian.dice.budget import TooWide
from dantian.dice.counting import DROPPED, Ways, afford, ring
from dantian.dice.pmf import Pmf, Weights, zeros

_MOST_PRODUCTS = 4_000_000_000
_MOST_CELLS = 4_000_000
_MOST_STEPS = 150_000


def keep_highest(die: Pmf, dice: int, keep: int) -> Pmf:
    """The sum of the highest `keep` of `dice` like dice.

    Fix the value t of the lowest kept die, and the number a of dice above it. The sum is then
    keep * t plus the excess over t of a dice that are known to beat it. For each t, the sum over
    a is a polynomial in that excess, which Horner's rule works out.
    """
    width = len(die.weights)
    if keep > 1 and (width**3 * keep**2 > _MOST_PRODUCTS * 6 or width * keep > _MOST_STEPS):
        raise TooWide
    if die.exact:
        ways = highest_ways(die.weights.tolist(), die.scale, dice, keep)
        return Pmf.counted(die.low * keep, ways, die.scale**dice)
    above = _from_zero(die.weights[:0:-1])[::-1]
    shares = _shares(die.weights, above, dice, keep)
    if keep == 1:
        return Pmf(die.low, shares[:, 0]).like(die)
    total = zeros((width - 1) * keep + 1, exact=False)
    # An open-ended die has left out more than its highest values could add.
    negligible = 1e-22 if 0 < die.weights[-1] < 1e-17 else 0.0
    for t in (shares.sum(axis=1) > negligible).nonzero()[0].tolist():
        excess = die.weights[t:] / (above[t] or 1.0)
        excess[0] = 0.0
        backwards = excess[::-1].copy()
        *lower, top = shares[t].tolist()
        terms = np.array([top])
        for share in reversed(lower):
            terms = np.correlate(terms, backwards, "full")
            terms[0] += share
            if negligible:
                terms = terms[: len(terms) - (terms[::-1] > negligible).argmax()]
        total[t * keep : t * keep + len(terms)] += terms
    return Pmf(die.low * keep, total).like(die)


def _from_zero(terms: Weights) -> Weights:
    """Running totals, with a leading zero."""
    totals = np.zeros(len(terms) + 1)
    terms.cumsum(out=totals[1:])
    return totals


def _shares(equal: Weights, above: Weights, dice: int, keep: int) -> Weights:
    """For each value t and each a below `keep`: the chance that exactly a dice beat t, and that
    enough of the rest equal it to make it the lowest kept."""
    if len(equal) * dice > _MOST_CELLS:
        raise TooWide
    below = _from_zero(equal[:-1])
    not_above = np.maximum(equal + below, 1e-300)
    logs = np.log(np.maximum([above, not_above, equal / not_above, below / not_above], 1e-300))
    log_above, log_not_above, log_tie, log_under = logs[:, :, None]
    spare, n = dice - keep, np.arange(dice + 1)
    log_choose = _from_zero(np.log((dice - n[:-1]) / n[1:]))
    a = n[:keep]
    beaten = np.exp(log_choose[:keep] + a * log_above + (dice - a) * log_not_above)
    # At most `spare` of the other dice fall under t: for a = 0, then as each die is taken away.
    under = np.exp(log_choose + n * log_under + (dice - n) * log_tie)
    first = under[:, : spare + 1].sum(axis=1) / np.maximum(under.sum(axis=1), 1e-300)
    ties = n[1:keep]
    log_ways = np.log((spare + ties) / ties).cumsum()
    gains = np.exp(log_ways + ties * log_tie + (spare + 1) * log_under)[:, ::-1]
    enough = np.concatenate([first[:, None], gains], axis=1).cumsum(axis=1)
    possible = (equal > 0)[:, None] & ((above > 0)[:, None] | (a == 0))
    return np.asarray(beaten * enough * possible)


def highest_ways(weights: Ways, scale: int, dice: int, keep: int) -> list[int]:
    """`keep_highest` in whole numbers. A die's chance of each value is its ways over `scale`."""
    spare, whole, above = dice - keep, scale**dice, sum(weights)
    afford(len(weights) ** 2 * keep**2 // 200 + len(weights) * keep, whole)
    polys = ring(len(weights) * keep, whole, len(weights) * keep)
    negligible = scale**keep // (DROPPED * math.comb(dice, keep)) if above < scale else 0
    total, below = polys.poly([]), 0
    for t, equal in enumerate(weights):
        if above**keep <= negligible:
            break
        if equal:
            excess, terms = polys.poly([0, *weights[t + 1 :]] if keep > 1 else []), polys.poly([])
            enough, short = (equal + below) ** spare, below ** (spare + 1)
            for ties, a in enumerate(reversed(range(keep))):
                enough = enough * (equal + below) - math.comb(spare + ties, ties) * short
                terms = terms * excess + math.comb(dice, a) * enough
                short *= equal
            total += polys.shifted(terms, t * keep)
        below, above = below + equal, above - equal
    return polys.ways(total)


def keep_ranks(die: Pmf, dice: int, ranks: range, score: Callable[[int], Pmf]) -> Pmf:
    """The total score of the dice at some ranks, counted from the lowest.

    Values are dealt out from the nearer end; a state is how many dice have had theirs.
    """
    values = [(v, w) for v, w in enumerate(die.weights.tolist(), die.low) if w]
    if dice - ranks.start < ranks.stop:
        values, ranks = values[::-1], range(dice - ranks.stop, dice - ranks.start)
    if dice > 1000 or len(values) * ranks.stop * (ranks.stop + dice // 10) > _MOST_STEPS:
        raise TooWide
    nothing = Pmf.of({0: 1}, exact=die.exact)
    states, done = {0: nothing}, []

    def chance(weight: Any, power: int) -> Any:
        return Fraction(weight, die.scale**power) if die.exact else weight

    for index, (value, weight) in enumerate(values):
        rest = sum(later for _, later in values[index + 1 :])
        one, powers = score(value), [nothing]
        for _ in ranks:
            powers.append(powers[-1] + one)
        onward: dict[int, list[Pmf]] = {}
        for dealt, so_far in states.items():
            left, needed, first = dice - dealt, ranks.stop - dealt, max(dealt, ranks.start)
            for more in range(needed):
                share = chance(math.comb(left, more) * weight**more, more)
                gained = powers[max(dealt + more - first, 0)].weighted(share)
                onward.setdefault(dealt + more, []).append(so_far + gained)
            fills = sum(
                math.comb(left, more) * weight**more * rest ** (left - more)
                for more in range(needed, left + 1)
            )
            done.append(so_far + powers[ranks.stop - first].weighted(chance(fills, left)))
        states = {dealt: Pmf.union(parts) for dealt, parts in onward.items()}
        done = [Pmf.union(done)]
    return done[0]
