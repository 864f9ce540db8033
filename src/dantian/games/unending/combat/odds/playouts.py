"""Correcting a coarse solution by playing from it, on fixed dice.

A playout does not count who wins. At each round it looks one round ahead from the true state, and
adds up how far that differs from the value that the solution had given the state. The mean of
those sums is just what the solution is off by, for two who pick by it. Luck has no part in a sum
except in choosing the states, so a hundred playouts do the work of tens of thousands of trials.

The richest purse is always played next, so all the playouts that pass through it do so together.
"""

from bisect import insort
from typing import NamedTuple

import numpy as np

from dantian.games.unending.combat.fighter import MOST_ROUNDS, Position
from dantian.games.unending.combat.odds.choice import best_pairs
from dantian.games.unending.combat.odds.foresight import Foresight, States
from dantian.games.unending.combat.odds.solution import Purse
from dantian.games.unending.combat.odds.spending import Hands, Turns
from dantian.games.unending.combat.odds.wounds import OUT, Rolls, Values, Whole

_ERRORS = 3
"""The margin is so many standard errors."""
_PER_VISIT, _PER_ROUND = 200e-6, 1.5e-6


class Correction(NamedTuple):
    by: float
    """What to add to the first fighter's chance."""
    margin: float
    work: float


def correction(foresight: Foresight, start: Position, count: int) -> Correction:
    sums = (playouts := _Playouts(foresight, start, count)).play()
    margin = _ERRORS * sums.std(ddof=1) / count**0.5
    return Correction(float(sums.mean()), float(margin), playouts.work)


class _Playouts:
    def __init__(self, foresight: Foresight, start: Position, count: int) -> None:
        self._foresight, self._solution = foresight, foresight.solution
        self._states = foresight.states(start, count)
        self._sums, self._given = np.zeros(count), np.full(count, np.nan)
        self.work = 0.0
        self._luck = np.random.default_rng(0)
        self._clashes: dict[Hands, tuple[Rolls, list[Whole]]] = {}
        purse = start.corners[0].means, start.corners[1].means
        self._waiting, self._order = {purse: [np.arange(count)]}, [purse]

    def play(self) -> Values:
        """The sum of the differences along each fight."""
        while self._order:
            purse = self._order.pop()
            turns, waiting = self._solution.turns(purse), self._waiting[purse]
            for _ in range(MOST_ROUNDS):
                fights = np.concatenate(waiting)
                waiting.clear()
                self._round(fights, turns)
                self.work += _PER_VISIT + _PER_ROUND * len(fights)
                if not waiting:
                    break
            del self._waiting[purse]
        return self._sums

    def _round(self, fights: Whole, turns: Turns) -> None:
        foresight, states, each = (
            self._foresight,
            self._states.among(fights),
            np.arange(len(fights)),
        )
        later = foresight.within_reach(states, turns)
        chances = foresight.chances_from(later, states, turns)
        ours, theirs = best_pairs(chances, foresight.barred(states, turns), states.tempo)
        off = chances[ours, theirs, each] - self._given[fights]
        self._sums[fights] += np.where(np.isnan(off), 0, off)
        weights = self._clash(states, turns, (ours, theirs))
        self._given[fights] = (later[ours, theirs, :, each] * weights).sum(axis=1)
        for whole, part in zip(self._states, states, strict=True):
            whole[..., fights] = part
        going = (states.healths != OUT).all(axis=0)
        pairs = (ours * len(turns[1].left) + theirs)[going]
        for pair in set(pairs.tolist()):
            first, second = divmod(pair, len(turns[1].left))
            self._send(fights[going][pairs == pair], (turns[0].left[first], turns[1].left[second]))

    def _send(self, fights: Whole, purse: Purse) -> None:
        if purse not in self._waiting:
            self._waiting[purse] = []
            insort(self._order, purse)
        self._waiting[purse].append(fights)

    def _clash(self, states: States, turns: Turns, picks: tuple[Whole, Whole]) -> Values:
        """Move the states on, and give the weight in each of all that was within its reach."""
        rolls, tracks = self._table((turns[0].hand, turns[1].hand))
        pairs = picks[0] * len(turns[1].left) + picks[1]
        lead, points = rolls.roll(pairs, self._luck)
        states.tempo[:] = rolls.tempo_after[states.tempo, lead]
        weights = []
        for side in (1, 0):
            # One who is not struck takes no points, and so stays as they were.
            wounds, lost = self._solution.wounds[side], states.tempo != side
            before = states.tallies[side], states.healths[side]
            *after, reached = wounds.struck(
                *before, points * lost, tracks[1 - side][picks[1 - side]]
            )
            states.tallies[side], states.healths[side] = after
            weights.append(reached * lost[:, np.newaxis])
        return np.concatenate(weights, axis=1)

    def _table(self, hands: Hands) -> tuple[Rolls, list[Whole]]:
        """With the number of the track that each one's moves hit."""
        if hands not in self._clashes:
            solution = self._solution
            outcomes = [pairing.outcomes for pairing in solution.damage.pairings(hands)]
            tracks = [
                np.array([struck.tracks.index(move.track) for move, _ in hand.stances])
                for hand, struck in zip(hands, solution.wounds[::-1], strict=True)
            ]
            self._clashes[hands] = Rolls(outcomes, solution.rules), tracks
        return self._clashes[hands]
