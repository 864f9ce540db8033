"""The distribution of the dice that are kept, without listing the rolls."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from dantian.dice.budget import TooWide
from dantian.dice.kept_ways import highest_ways
from dantian.dice.pmf import Pmf, Weights, zeros

_MOST_PRODUCTS = 4_000_000_000
_MOST_CELLS = 4_000_000
_MOST_STEPS = 150_000
_FEW_KEPT = 10


def keep_highest(die: Pmf, dice: int, keep: int) -> Pmf:
    """The sum of the highest `keep` of `dice` like dice.

    Fix the value t of the lowest kept die, and the number a of dice above it. The sum is then
    keep * t plus the excess over t of a dice that are known to beat it.
    """
    width = len(die.weights)
    if keep > 1 and (width**3 * keep**2 > _MOST_PRODUCTS * 6 or width * keep > _MOST_STEPS):
        raise TooWide
    if die.exact:
        ways = highest_ways(die.weights.tolist(), die.scale, dice, keep)
        return Pmf.counted(die.low * keep, ways, die.scale**dice)
    above = _sums_before(die.weights[::-1])[::-1]
    shares = _shares(die.weights, above, dice, keep)
    if keep == 1:
        return Pmf(die.low, shares[:, 0]).like(die)
    # An open-ended die has left out more than its highest values could add.
    negligible = 1e-22 if 0 < die.weights[-1] < 1e-17 else 0.0
    (likely,) = (shares.sum(axis=1) > negligible).nonzero()
    first, last = int(likely[0]), int(likely[-1])
    method = _by_descent if keep <= _FEW_KEPT and width > 3 * keep else _by_horner
    total = method(die.weights[first:], above[first:], shares[first : last + 1], negligible)
    return Pmf((die.low + first) * keep, _clipped(total, negligible)).like(die)


def _by_horner(equal: Weights, above: Weights, shares: Weights, negligible: float) -> Weights:
    """For each t, the sum over a is a polynomial in the excess, which Horner's rule works out."""
    keep = shares.shape[1]
    total = zeros((len(equal) - 1) * keep + 1, exact=False)
    for t, (*lower, top) in enumerate(shares.tolist()):
        if not equal[t]:
            continue
        backwards, terms = _excess(equal, above, t)[::-1].copy(), np.array([top])
        for share in reversed(lower):
            terms = np.correlate(terms, backwards, "full")
            terms[0] = share
            if negligible:
                terms = _clipped(terms, negligible)
        total[t * keep : t * keep + len(terms)] += terms
    return total


def _by_descent(equal: Weights, above: Weights, shares: Weights, negligible: float) -> Weights:
    """Go down through the values of t, with one small matrix for each. It suits a few wide dice.

    Row a of a table holds the excess over t of a dice that beat t, and a last row the total so far.
    To reach t - 1, let some of each row's dice tie with t, and then add 1 for each die.
    """
    values, keep = shares.shape
    one, rows = _excess(equal, above, values - 1), [np.ones(1)]
    while len(rows) < keep:
        rows.append(_clipped(np.correlate(rows[-1], one[::-1], "full"), negligible))
    length = max(map(len, rows)) + values * keep
    # Two views of the same cells: what is put in row a of `raised` is a places on in `table`.
    cells = np.zeros((keep + 1) * (length + 1))
    table = cells[: (keep + 1) * length].reshape(-1, length)
    raised = cells.reshape(-1, length + 1)[:, :length]
    for a, row in enumerate(rows):
        table[a, : len(row)] = row
    tie, beat = equal[:values, None, None], above[:values, None, None]
    either, n = np.maximum(tie + beat, 1e-300), np.arange(float(keep))
    choose = np.array([[math.comb(dice, a) for a in range(keep)] for dice in range(keep)], float)
    steps = np.zeros((values, keep + 1, keep + 1))
    steps[:, :keep, :keep] = choose * (beat / either) ** n * (tie / either) ** abs(n[:, None] - n)
    steps[:, keep, :keep], steps[:, keep, keep] = shares, 1.0
    for step in steps[::-1]:
        raised[:] = step.dot(table)
    return raised[keep]


def _excess(equal: Weights, above: Weights, t: int) -> Weights:
    """The distribution of how far a die beats t, if it does."""
    excess: Weights = equal[t:] / (above[t] or 1.0)
    excess[0] = 0.0
    return excess


def _clipped(terms: Weights, negligible: float) -> Weights:
    """Without the negligible terms at the end."""
    return terms[: len(terms) - (terms[::-1] > negligible).argmax()]


def _sums_before(terms: Weights) -> Weights:
    """For each term, the sum of those before it."""
    sums = np.zeros(len(terms))
    np.add.accumulate(terms[:-1], out=sums[1:])
    return sums


def _shares(equal: Weights, above: Weights, dice: int, keep: int) -> Weights:
    """For each value t and each a below `keep`: the chance that exactly a dice beat t, and that
    enough of the rest equal it to make it the lowest kept."""
    if len(equal) * dice > _MOST_CELLS:
        raise TooWide
    below = _sums_before(equal)
    not_above = np.maximum(equal + below, 1e-300)
    logs = np.log(np.maximum([above, not_above, equal / not_above, below / not_above], 1e-300))
    log_above, log_not_above, log_tie, log_under = logs[:, :, None]
    spare, n = dice - keep, np.arange(dice + 1.0)
    rest, a, ties = n[::-1], n[:keep], n[1:keep]
    log_choose = _sums_before(np.log(np.maximum(rest, 1.0) / (n + 1.0)))
    beaten = np.exp(log_choose[:keep] + a * log_above + rest[:keep] * log_not_above)
    # At most `spare` of the other dice fall under t: for a = 0, then as each die is taken away.
    under = np.add.accumulate(np.exp(log_choose + n * log_under + rest * log_tie), axis=1)
    gains = np.zeros(beaten.shape)
    gains[:, 0] = under[:, spare] / np.maximum(under[:, -1], 1e-300)
    log_ways = np.add.accumulate(np.log((spare + ties) / ties))
    gains[:, :0:-1] = np.exp(log_ways + ties * log_tie + (spare + 1.0) * log_under)
    shares: Weights = beaten * np.add.accumulate(gains, axis=1)
    shares[equal == 0.0] = shares[above == 0.0, 1:] = 0.0
    return shares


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
