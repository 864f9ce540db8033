"""The rules of an exchange as matrices, built by calling the rules themselves."""

from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import product
from math import prod

import numpy as np
from numpy.typing import NDArray

from dantian.dice import Pool
from dantian.games.unending.combat.exchange import Move, blow, tempo_after
from dantian.games.unending.combat.position import Corner
from dantian.games.unending.rules import Rules
from dantian.games.unending.terms import TRACKS, Track

Values = NDArray[np.float64]

_NEGLIGIBLE = 1e-18


@lru_cache(maxsize=256)
def _rolls(pool: Pool) -> list[tuple[int, float]]:
    return [(net, chance) for net, chance in pool.distribution().items() if chance > _NEGLIGIBLE]


def _scores(move: Move, against: Move, rules: Rules) -> tuple[list[int], Values]:
    nets, chances = zip(*_rolls(move.throw.pool), strict=True)
    return [move.score(net, against, rules) for net in nets], np.array(chances)


def leads(first: Move, second: Move, rules: Rules) -> dict[int, float]:
    """The chance of each margin by which the first move outscores the second."""
    (ours, our_chances), (theirs, their_chances) = (
        _scores(first, second, rules),
        _scores(second, first, rules),
    )
    margins = np.subtract.outer(ours, theirs).ravel()
    values, places = np.unique(margins, return_inverse=True)
    chances = np.bincount(places, np.outer(our_chances, their_chances).ravel())
    return dict(zip(values.tolist(), (chances / chances.sum()).tolist(), strict=True))


class Wounds:
    """One fighter's damage states: the boxes left on each track under attack, and the tally.

    A blow either raises the tally or fills a box. So the states that one blow can reach from a
    given set of boxes are few: each tally, then each *landing*, which is a box fewer on some
    track with whatever tally is left. Matrices over those are much smaller than over all states.
    """

    def __init__(self, corner: Corner, attacks: list[Move], rules: Rules) -> None:
        self.fighter, self._rules = corner.fighter, rules
        self.tracks: list[Track] = [t for t in TRACKS if any(a.track == t for a in attacks)]
        self.left = self._left(corner)
        self.tallies = max(corner.fighter.threshold, corner.tally + 1)
        self.boxes = prod(self.left)
        self.states = self.boxes * self.tallies
        self.endurance = self.tallies * (sum(self.left) - len(self.left) + 1)
        """The most points that they can take before they fall."""
        self._blows: dict[tuple[int, Track], list[int]] = {}

    def _left(self, corner: Corner) -> tuple[int, ...]:
        return tuple(n for t, n in zip(TRACKS, corner.boxes_left, strict=True) if t in self.tracks)

    @cached_property
    def _landings(self) -> dict[tuple[Track, int], int]:
        # A margin past twice the threshold leaves no tally that a smaller one does not.
        margins = range(self.fighter.hardness + 1, self.fighter.hardness + 2 * self.tallies + 2)
        blows = (
            blow(t, m, self.fighter, self._rules) for t in range(self.tallies) for m in margins
        )
        leftovers = sorted({each.tally for each in blows if each.box})
        return {key: n for n, key in enumerate(product(self.tracks, leftovers), self.tallies)}

    @property
    def width(self) -> int:
        return self.tallies + len(self._landings)

    @cached_property
    def reach(self) -> NDArray[np.intp]:
        """For each set of boxes, the states that a blow can reach, with -1 for defeat."""
        rows = []
        for left in product(*(range(1, most + 1) for most in self.left)):
            row = [self._number(left) * self.tallies + tally for tally in range(self.tallies)]
            for track, tally in self._landings:
                fewer = tuple(n - (t == track) for t, n in zip(self.tracks, left, strict=True))
                row.append(self._number(fewer) * self.tallies + tally if all(fewer) else -1)
            rows.append(row)
        return np.array(rows, dtype=np.intp).ravel()

    def _number(self, left: tuple[int, ...]) -> int:
        number = 0
        for boxes, most in zip(left, self.left, strict=True):
            number = number * most + boxes - 1
        return number

    def place(self, corner: Corner) -> tuple[int, int]:
        """The number of a corner's set of boxes, and its tally."""
        return self._number(self._left(corner)), corner.tally

    def matrix(self, margins: dict[int, float], track: Track) -> Values:
        """From each tally, the chance that blows by these margins lead to each state in reach."""
        chances, tallies = np.zeros((self.tallies, self.width)), np.arange(self.tallies)
        for margin, chance in margins.items():
            chances[tallies, self._columns(margin, track)] += chance
        return chances

    def _columns(self, margin: int, track: Track) -> list[int]:
        if (margin, track) not in self._blows:
            blows = (blow(t, margin, self.fighter, self._rules) for t in range(self.tallies))
            self._blows[margin, track] = [
                self._landings[track, each.tally] if each.box else each.tally for each in blows
            ]
        return self._blows[margin, track]


class Pairing:
    """What can come of one move of the first fighter meeting one of the second."""

    def __init__(self, moves: tuple[Move, Move], wounds: list[Wounds], rules: Rules) -> None:
        self.moves, self._wounds = moves, wounds
        self.free = not moves[0].cost and not moves[1].cost
        self.harmless = np.zeros((2, 2))
        """The chance that no one is hurt, by who held the tempo and who then holds it."""
        self._hits: list[dict[int, float]] = [defaultdict(float), defaultdict(float)]
        for lead, chance in leads(*moves, rules).items():
            winner = int(lead < 0)
            if wounds[1 - winner].fighter.feels(abs(lead)):
                self._hits[winner][abs(lead)] += chance
            else:
                for holder in (0, 1):
                    self.harmless[holder, tempo_after(holder, lead, rules)] += chance

    @property
    def rounds(self) -> float:
        """A generous guess at how long these two moves take to end the duel."""
        pace = sum(
            min(margin, self._wounds[1 - winner].tallies) * chance
            for winner, hits in enumerate(self._hits)
            for margin, chance in hits.items()
        )
        return sum(wounds.endurance for wounds in self._wounds) / max(pace, _NEGLIGIBLE)

    @cached_property
    def matrices(self) -> tuple[Values, Values]:
        """The steps that leave the first with the tempo, and those that leave the second with it.

        Each is stacked by who held the tempo before.
        """
        first, second = (self._matrix(winner) for winner in (0, 1))
        return np.ascontiguousarray(first.transpose(0, 2, 1)), second[:, np.newaxis]

    def _matrix(self, winner: int) -> Values:
        loser = self._wounds[1 - winner]
        hits = loser.matrix(self._hits[winner], self.moves[winner].track)
        harmless, going_on = self.harmless.copy(), np.ones(2)
        if self.free:
            # A round that spends and changes nothing is as good as never played. Taking it out
            # here saves the fixed point hundreds of sweeps, and leaves its answer the same.
            going_on -= harmless.diagonal()
            np.fill_diagonal(harmless, 0)
        same = np.eye(loser.tallies, loser.width)
        return np.stack([(hits + harmless[t, winner] * same) / going_on[t] for t in (0, 1)])
