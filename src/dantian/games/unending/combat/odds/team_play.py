"""Team play: what anam and boxes are worth in a fight of more than two.

Each pair's duel is solved coarsely, and a side's standing is the sum of its chances in all of
them. How that sum moves with a fighter's anam or boxes gives their *prices*. A clash is then
picked for what it is expected to gain at those prices, so anam is saved for the other foes too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from itertools import product

import numpy as np

from dantian.games.unending.combat.exchange import Guard, Stance
from dantian.games.unending.combat.fighter import (
    MOST_BOXES,
    MOST_THRESHOLD,
    Field,
    Health,
    Means,
    Position,
)
from dantian.games.unending.combat.odds.resolution import Rung, resolution_of, work_of
from dantian.games.unending.combat.odds.solution import Solution
from dantian.games.unending.combat.odds.wounds import (
    OUT,
    Outcomes,
    Values,
    Whole,
    Wounds,
    outcomes,
    tallies_reached,
)
from dantian.games.unending.combat.tactic import Moves
from dantian.games.unending.rules import Rules
from dantian.games.unending.terms import TRACKS

States = tuple[tuple[int, tuple[int, ...], bool], ...]
"""Each fighter's anam and boxes left, and whether they stand."""

_WORK, _HURRIED_WORK = 0.7, 0.15
"""For all the pairs together."""
_RUNGS = [Rung(levels, points, 0) for levels, points in ((3, 16), (2, 12), (2, 6))]
_LEAST_BOX = 1e-4
"""A box is worth something even where the duel is a foregone conclusion."""
_SIZES = (MOST_BOXES + 1,) * len(TRACKS)


def boxes_code(left: Sequence[int]) -> int:
    """The boxes left on all tracks as one number."""
    return reduce(lambda code, n: code * (MOST_BOXES + 1) + min(n, MOST_BOXES), left, 0)


class _Slopes:
    """For one pair: what a point of anam and a box on each track are worth to each of them."""

    def __init__(self, position: Position, budget: float) -> None:
        solutions = (Solution.of(position, resolution_of(position, rung)) for rung in _RUNGS)
        fitting = (each for each in solutions if work_of(each, position, budget) <= budget)
        solution = next(fitting, None) or Solution.of(position, resolution_of(position, _RUNGS[-1]))
        grids = [
            spending.points(corner.means.anam)
            for spending, corner in zip(solution.spending, position.corners, strict=True)
        ]
        purses = [(Means((), a), Means((), b)) for a, b in product(*grids)]
        solution.reach(purses)
        damage = solution.damage
        solved = (damage.in_full(damage.unpacked(solution.solved[purse])) for purse in purses)
        chances = np.array([values[:, 0, 0].mean(axis=0) for values in solved])
        chances = chances.reshape(*map(len, grids), *chances.shape[1:])
        own = (chances, 1 - chances)
        slopes = [_slopes(own[s], s, grids[s], solution.wounds[s]) for s in (0, 1)]
        self._table = np.array(slopes, np.float32).reshape(2, 1 + len(TRACKS), -1)
        self._shape = chances.shape
        self._edges = [np.convolve(grid, [0.5, 0.5])[1:-1] for grid in grids]
        self._healths = [_numbered(wounds) for wounds in solution.wounds]

    def at(self, anam: Sequence[Values], boxes: Sequence[Whole]) -> Values:
        places = [edges.searchsorted(held) for edges, held in zip(self._edges, anam, strict=True)]
        places += [healths[code] for healths, code in zip(self._healths, boxes, strict=True)]
        return self._table.take(np.ravel_multi_index(places, self._shape), axis=2)


def _slopes(chances: Values, side: int, grid: list[int], wounds: Wounds) -> list[Values]:
    slopes = [np.gradient(chances, grid, axis=side) if grid[1:] else 0 * chances]
    for track in TRACKS:
        struck = chances
        if track in wounds.tracks:
            later = wounds.next[wounds.tracks.index(track)]
            standing = (later != OUT).reshape((-1,) if side else (-1, 1))
            struck = chances.take(later, axis=2 + side) * standing
        slopes.append(chances - struck + _LEAST_BOX)
    return [np.maximum(slope, 0) for slope in slopes]


def _numbered(wounds: Wounds) -> Whole:
    """The nearest health that was solved, for each code of boxes left."""
    start = next(iter(wounds.healths)).left

    def nearest(left: tuple[int, ...]) -> int:
        each = zip(TRACKS, left, start, strict=True)
        kept = (min(max(n, 1), most) if t in wounds.tracks else most for t, n, most in each)
        return wounds.healths[Health(tuple(kept))]

    return np.array([nearest(left) for left in np.ndindex(_SIZES)])


_slopes_of = lru_cache(maxsize=64)(_Slopes)


@dataclass(frozen=True)
class Exchange:
    """What each stance of one fighter does against each of another's."""

    stances: tuple[tuple[Stance, ...], tuple[Stance, ...]]
    thresholds: tuple[int, int]
    rules: Rules = field(hash=False)

    @cached_property
    def outcomes(self) -> list[Outcomes]:
        return [outcomes(*pair, self.rules) for pair in product(*self.stances)]

    @cached_property
    def _harm(self) -> list[Values]:
        """To each of the two, by stances and tally: the chance of a box, and the tally's mean
        rise as a share of a box."""
        harm = []
        for side, threshold in enumerate(min(each, MOST_THRESHOLD) for each in self.thresholds):
            most = 2 * threshold
            boxes, reached = np.divmod(tallies_reached(threshold, self.rules).T, threshold)
            rises = (reached - np.arange(threshold)) / threshold
            taken = [
                np.bincount(np.minimum(dealt, most) * ((lead > 0) == side), chances, most + 1)
                for lead, dealt, chances in self.outcomes
            ]
            shape = 2, *map(len, self.stances), threshold
            harm.append(np.array([taken @ boxes, taken @ rises], np.float32).reshape(shape))
        return harm

    def worths(self, prices: Values, tallies: Whole, among: Sequence[Whole]) -> Values:
        """What each pair of some of their stances gains for the first, in each trial. `tallies`
        are against each."""
        first, second = (self._loss(side, prices[side], tallies[side], among) for side in (0, 1))
        return second - first

    def _loss(self, side: int, prices: Values, tally: Whole, among: Sequence[Whole]) -> Values:
        box, rise = self._harm[side][:, among[0]][:, :, among[1]].take(tally, axis=3, mode="clip")
        tracks = [1 + list(TRACKS).index(each.move.track) for each in self.stances[1 - side]]
        costs = np.array([each.move.cost for each in self.stances[side]], np.float32)
        loss: Values = box * np.expand_dims(prices[np.take(tracks, among[1 - side])], side)
        loss += rise * prices[list(set(tracks))].max(axis=0)
        loss += np.expand_dims(np.outer(costs[among[side]], prices[0]), 1 - side)
        return loss


@lru_cache(maxsize=512)
def shared(exchange: Exchange) -> Exchange:
    """An equal exchange that has already been worked out, if there is one."""
    return exchange


class Prices:
    def __init__(self, field: Field, hurried: bool) -> None:
        self._field, self._firsts = field, len(field.positions)
        duels = {pair: replace(duel.simplified(), tempo=0) for pair, duel in field.pairs.items()}
        self._played = lru_cache(maxsize=4096)(self._at_one)
        budget = (_HURRIED_WORK if hurried else _WORK) / len(set(duels.values()))
        self._slopes = {pair: _slopes_of(duel, budget) for pair, duel in duels.items()}

    def at(self, anam: Whole, boxes: Whole, standing: Whole) -> Values:
        """For each fighter, the price of a point of anam and of a box on each track.

        One who is outnumbered has only a share of their anam for each foe.
        """
        prices = np.zeros((len(anam), 1 + len(TRACKS), anam.shape[1]), np.float32)
        counts = [np.maximum(side.sum(axis=0), 1) for side in np.split(standing, [self._firsts])]
        shares = [np.minimum(counts[s] / counts[1 - s], 1) for s in (0, 1)]
        for (x, y), slopes in self._slopes.items():
            found = slopes.at((anam[x] * shares[0], anam[y] * shares[1]), (boxes[x], boxes[y]))
            found *= standing[x] & standing[y]
            prices[x] += found[0]
            prices[y] += found[1]
        prices[: self._firsts, 0] *= shares[0]
        prices[self._firsts :, 0] *= shares[1]
        return prices

    def _at_one(self, states: States) -> Values:
        coded = [(anam, boxes_code(left), standing) for anam, left, standing in states]
        return self.at(*np.array(coded).T[:, :, np.newaxis])

    def worths(
        self,
        states: States,
        pair: tuple[int, int],
        tallies: tuple[int, int],
        hands: Sequence[Moves],
        guards: Sequence[Guard],
    ) -> list[list[float]]:
        """The worths of one clash in a fight that is being played."""
        prices, position = self._played(states), self._field.pairs[pair]
        first, second = (tuple(Stance(move, guards[s]) for move in hands[s]) for s in (0, 1))
        ours, theirs = (corner.fighter.threshold for corner in position.corners)
        exchange = shared(Exchange((first, second), (ours, theirs), position.rules))
        against = np.array(tallies[::-1])[:, np.newaxis]
        every = [np.arange(len(hand)) for hand in hands]
        worths: list[list[float]] = exchange.worths(prices[list(pair)], against, every)[
            ..., 0
        ].tolist()
        return worths


prices_of = lru_cache(maxsize=4)(Prices)
