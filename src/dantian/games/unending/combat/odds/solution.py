"""Best play in a duel, by backward induction over what the two have left to spend.

A value is the first fighter's chance of winning. A *purse* is the means of both. Means only ever
fall, so purses are solved from the poorest up, each with all its damage states in one array. A
purse that can lead back to itself, as with bare hands, is swept until its values stop moving.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from dantian.games.unending.combat.fighter import Fighter, Health, Means, Position
from dantian.games.unending.combat.odds.choice import Barred, Barring, choose
from dantian.games.unending.combat.odds.damage import Blows, Damage, Halves
from dantian.games.unending.combat.odds.spending import Turns, spending_of
from dantian.games.unending.combat.odds.wounds import Values, Wounds, tracks_hit_by
from dantian.games.unending.rules import Rules

Purse = tuple[Means, Means]

_USUAL_SWEEPS, _MOST_SWEEPS = 20, 20_000
_EXACTLY, _NEARLY = 1e-12, 2e-3
LAID_OUT = 40_000_000
"""The bytes of rows that are kept. Only the last purses solved are wanted often."""


class Resolution(NamedTuple):
    """How finely a duel is solved. With neither limit, it is exact."""

    levels: int | None = None
    """The levels of each tally at which values are kept."""
    steps: tuple[int, int] = (1, 1)
    """Each fighter's anam is kept at multiples of this."""
    curve: int = 3
    """Anam in between is read from this many of those. Three give the closer values. Two give the
    better picks, since a curve can overshoot, and then a sure winner sees no harm in waste."""


EXACT = Resolution()


class Solution:
    """The values of a duel between two who start this healthy. Purses are solved on demand."""

    def __init__(
        self,
        fighters: Sequence[Fighter],
        healths: Sequence[Health],
        resolution: Resolution,
        rules: Rules,
    ) -> None:
        self.fighters, self.resolution, self.rules = fighters, resolution, rules
        self.spending = [
            spending_of(own, foe, step, resolution.curve, rules)
            for own, foe, step in zip(fighters, fighters[::-1], resolution.steps, strict=True)
        ]
        self.wounds = [
            Wounds(own, health, tracks_hit_by(foe), resolution.levels or own.threshold, rules)
            for own, foe, health in zip(fighters, fighters[::-1], healths, strict=True)
        ]
        self.damage = Damage(self.wounds, rules, exact=resolution == EXACT)
        self.barring = Barring(self.wounds, rules)
        self.may_stall = False
        self.solved: dict[Purse, Values] = {}
        self._halves = _halves_of(self.solved, self.damage)

    @staticmethod
    def of(position: Position, resolution: Resolution) -> "Solution":
        fighters, healths = zip(*((c.fighter, c.health) for c in position.corners), strict=True)
        return Solution(fighters, healths, resolution, position.rules)

    def opening(self, position: Position) -> Turns:
        return self.turns((position.corners[0].means, position.corners[1].means))

    def turns(self, purse: Purse) -> Turns:
        return self.spending[0].turn(purse[0]), self.spending[1].turn(purse[1])

    def covers(self, position: Position) -> bool:
        pairs = zip(position.corners, self.wounds, strict=True)
        return all(corner.health in wounds.healths for corner, wounds in pairs)

    def unsolved(self, purses: Iterable[Purse]) -> Iterator[Purse]:
        """Those of these purses, and of all that can follow them, that are yet to be solved."""
        waiting = [purse for purse in purses if purse not in self.solved]
        seen = set(waiting)
        while waiting:
            yield (purse := waiting.pop())
            ours, theirs = self.turns(purse)
            for later in product(ours.after, theirs.after):
                if later not in seen and later not in self.solved:
                    seen.add(later)
                    waiting.append(later)

    def reach(self, purses: Iterable[Purse]) -> None:
        for purse in sorted(self.unsolved(purses)):
            self.solve(purse)

    def solve(self, purse: Purse) -> None:
        """Solve a purse whose successors are solved."""
        turns, values = self.turns(purse), self.damage.blank()
        barred = self.barring.of(turns)
        if turns[0].loops and turns[1].loops:
            self._fixed_point(turns, self._weigh(turns, purse).copy(), barred, values)
        else:
            choose(self._weigh(turns), barred, self.damage.by_tempo(values))
        self.solved[purse] = self.damage.packed(values)

    def _weigh(self, turns: Turns, without: Purse | None = None) -> Values:
        """The value of each pair of moves in each damage state, until the next call."""
        (ours, theirs), damage = turns, self.damage
        if ours.whole and theirs.whole and not without:
            later = map(self._halves, product(ours.whole, theirs.whole))
        else:
            later = map(damage.halves, self._between(turns, without))
        weighed = damage.blows((ours.hand, theirs.hand)).weigh(later)
        return weighed.reshape(len(ours.left), len(theirs.left), *weighed.shape[1:])

    def _between(self, turns: Turns, without: Purse | None) -> Values:
        """The rows that each pair of moves leads to, read off those of the nearest purses."""
        (ours, theirs), damage = turns, self.damage
        places = ours.whole or ours.after, theirs.whole or theirs.after
        rows = damage.room("near", *map(len, places), damage.rows, damage.healths)
        for each, purse in zip(rows.reshape(-1, *rows.shape[2:]), product(*places), strict=True):
            halves = (0, 0) if purse == without else self._halves(purse)
            for room, half in zip(damage.halves(each), halves, strict=True):
                room[:] = half
        rows = rows.reshape(len(places[0]), -1)
        if not ours.whole:
            room = damage.room("ours", len(ours.left), rows.shape[-1])
            rows = np.matmul(ours.shares.astype(damage.type), rows, room)
        rows = rows.reshape(len(ours.left), len(places[1]), -1)
        if not theirs.whole:
            room = damage.room("theirs", len(ours.left), len(theirs.left), rows.shape[-1])
            rows = np.matmul(theirs.shares.astype(damage.type), rows, room)
        return rows.reshape(-1, damage.rows, damage.healths)

    def _fixed_point(self, turns: Turns, weighed: Values, barred: Barred, values: Values) -> None:
        """`weighed` lacks, so far, whatever leads back to this purse."""
        damage, (ours, theirs) = self.damage, (turn.hand.stances for turn in turns)
        loops = np.nonzero(stays := np.outer(turns[0].stays, turns[1].stays))
        pairings = [
            (damage.pairing(ours[i], theirs[j]), stays[i, j]) for i, j in zip(*loops, strict=True)
        ]
        blows = Blows(
            damage,
            [p.hurried if stay == 1 else [stay * m for m in p.matrices] for p, stay in pairings],
        )
        free = [pairing for pairing, stay in pairings if stay == 1]
        self.may_stall |= any(pairing.stalls for pairing in free)
        sweeps = max([_USUAL_SWEEPS, *(pairing.sweeps for pairing in free)])
        # The slower the sweeps settle, the further from the answer a small change still is.
        settled = _EXACTLY if self.resolution == EXACT else max(_NEARLY / sweeps, 1e-6)
        now, rest = damage.by_tempo(values), weighed[loops]
        least, most, before = np.empty((3, *now.shape), damage.type)
        for extreme, bound in enumerate((least, most) if len(pairings) == 1 else ()):
            weighed[loops] = extreme
            choose(weighed, barred, bound)
        guesses = zip(rest, stays[loops].tolist(), strict=True)
        weighed[loops] = [each + 0.5 if stay == 1 else each / (1 - stay) for each, stay in guesses]
        choose(weighed, barred, now)
        for _ in range(min(int(20 * sweeps), _MOST_SWEEPS)):
            before[:] = now
            looped = rest + blows.weigh([damage.halves(damage.lay_out(values))] * len(rest))
            if len(pairings) == 1:
                # Maxima and minima of a single unknown can only hold it between two bounds.
                np.minimum(np.maximum(looped[0], least), most, out=now)
            else:
                weighed[loops] = looped
                choose(weighed, barred, now)
            if np.abs(now - before).max() < settled:
                break


def _halves_of(solved: dict[Purse, Values], damage: Damage) -> Callable[[Purse], Halves]:
    # Not a method: a cache that led back to the solution would keep it in memory.
    kept = max(LAID_OUT // (damage.rows * damage.healths * damage.type().itemsize), 64)
    return lru_cache(kept)(
        lambda purse: damage.halves(damage.lay_out(damage.unpacked(solved[purse])))
    )
