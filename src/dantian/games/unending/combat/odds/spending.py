"""What one fighter can spend, and where each move leaves them on a grid of anam."""

import math
from bisect import bisect_left
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from dantian.games.unending.combat.exchange import Guard, Stance
from dantian.games.unending.combat.fighter import Fighter, Means
from dantian.games.unending.combat.odds.grid import between
from dantian.games.unending.combat.odds.wounds import Values
from dantian.games.unending.combat.tactic import Moves
from dantian.games.unending.rules import Rules

_FINE = 3
"""A step is at most this part of the anam below it, since values bend most near the end."""


@dataclass(frozen=True, eq=False)
class Hand:
    """The stances that are open to a fighter with certain means."""

    by_strain: tuple[tuple[Stance, ...], ...]

    @cached_property
    def stances(self) -> tuple[Stance, ...]:
        """Those that are open at any stress."""
        return tuple(dict.fromkeys(stance for each in self.by_strain for stance in each))

    @cached_property
    def open(self) -> Values:
        """For each strain, whether each stance is open."""
        return np.array([[stance in each for stance in self.stances] for each in self.by_strain])

    @cached_property
    def varies(self) -> bool:
        return not self.open.all()


@dataclass(frozen=True)
class Turn:
    """A fighter's choice, with the means on the grid that it can leave."""

    means: Means
    hand: Hand
    left: list[Means]
    """Where each move truly leaves them."""
    after: list[Means]
    shares: Values
    """For each move, the weight of each of `after`."""

    @cached_property
    def stays(self) -> Values:
        """For each move, the weight of staying where they are."""
        staying: Values = self.shares @ np.array([each == self.means for each in self.after])
        return staying

    @cached_property
    def loops(self) -> list[int]:
        """The moves that can leave them where they are."""
        return [move for move, stay in enumerate(self.stays) if stay]

    @cached_property
    def kind(self) -> Hashable:
        """All that tells how much work it is."""
        return self.hand, bool(self.whole), self.stays.tobytes()

    @cached_property
    def whole(self) -> list[Means] | None:
        """Where each move leads, if each leads to one place."""
        places = self.shares.argmax(axis=1)
        return (
            [self.after[n] for n in places]
            if np.count_nonzero(self.shares) == len(places)
            else None
        )


Hands = tuple[Hand, Hand]
Turns = tuple[Turn, Turn]


def cheapest(fighter: Fighter) -> int:
    """The least that any of their moves costs, of those that cost anything."""
    return min((move.cost for move in fighter.moves if move.cost), default=0)


@dataclass(unsafe_hash=True)
class Spending:
    """Values are kept at multiples of `step` anam, and closer together near the end of it.

    Their anam is `watched` if an order of either fighter's tests it.
    """

    fighter: Fighter
    _step: int
    _curve: int
    _rules: Rules = field(hash=False)
    _watched: bool

    def __post_init__(self) -> None:
        fighter, watched = self.fighter, self._watched
        self._turns: dict[Means, Turn] = {}
        self._hands: dict[Hashable, Hand] = {}
        self._grid = [0]
        self._usual = min((m.cost for m in fighter.moves if m.cost and not m.spends), default=0)
        """The least cost of a move that can be made again and again."""
        telling = filter(None, [cheapest(fighter), *(band.anam for band in fighter.bands)])
        plain = not (watched or fighter.upkeep)
        self._least = min(telling, default=math.inf) if plain else 0
        """Less anam than this is as good as none."""

    def turn(self, means: Means) -> Turn:
        if means not in self._turns:
            fighter = self.fighter
            strains = range(max(band.strain for band in fighter.bands) + 1)
            moves = [fighter.options(means, strain, self._rules) for strain in strains]
            guards = [fighter.form(means, strain).guard for strain in strains]
            self._turns[means] = self.turn_with(means, moves, guards)
        return self._turns[means]

    def turn_with(self, means: Means, moves: Sequence[Moves], guards: Sequence[Guard]) -> Turn:
        """With these moves and this guard at each strain."""
        pairs = zip(moves, guards, strict=True)
        stances = tuple(tuple(Stance(move, guard) for move in each) for each, guard in pairs)
        fighter, hand = self.fighter, self._hands.setdefault(stances, Hand(stances))
        left = [fighter.ready(fighter.kept_up(fighter.paid(means, m))) for m, _ in hand.stances]
        places = [self.places(each, means.anam) for each in left]
        after = sorted({each for shared in places for each in shared})
        shares = np.array([[shared.get(each, 0) for each in after] for shared in places])
        return Turn(means, hand, left, after, shares)

    def places(self, means: Means, before: int = 0) -> dict[Means, float]:
        """The means on the grid that stand for these. None is richer than it was `before`."""
        anam, grid = means.anam if means.anam >= self._least else 0, self._grid
        if self._step == 1:
            return {Means(means.uses, anam): 1.0}
        while grid[-1] < max(anam, before):
            fine = min(self._usual or self._step, self._step)
            # A new list, since another thread may be reading the old one.
            self._grid = grid = [
                *grid,
                grid[-1] + min(fine * max(grid[-1] // (_FINE * fine), 1), self._step),
            ]
        known = grid[: bisect_left(grid, max(anam, before)) + 1]
        return {
            Means(means.uses, at): share for at, share in between(known, anam, self._curve).items()
        }

    def points(self, most: int) -> list[int]:
        """The amounts of anam at which values are kept, up to this much."""
        amounts = (*range(0, most, max(self._step // _FINE, 1)), most)
        return sorted({means.anam for anam in amounts for means in self.places(Means((), anam))})


def spending_of(own: Fighter, foe: Fighter, step: int, curve: int, rules: Rules) -> Spending:
    watched = "their anam" in own.tactic.watches or "the foe's anam" in foe.tactic.watches
    return _shared(Spending(own, step, curve if step > 1 else 0, rules, watched))


@lru_cache(maxsize=16)
def _shared(spending: Spending) -> Spending:
    """An equal one whose turns are already worked out, if there is one."""
    return spending
