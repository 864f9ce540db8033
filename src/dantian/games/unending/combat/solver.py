"""Best play in a duel, by backward induction over anam.

A value is the first fighter's chance of winning. Anam only ever falls, so purses are solved from
the poorest up, each with all its damage states in one array. Where both fighters can act for
nothing a purse leads back to itself, and is swept until its values stop moving.
"""

from typing import NamedTuple

import numpy as np

from dantian.games.unending.combat.position import MOST_HELD, MOST_WORK, Chances, Position
from dantian.games.unending.combat.survey import Purse, Survey
from dantian.games.unending.combat.tables import Pairing, Values

_SETTLED = 1e-12


class Reach(NamedTuple):
    """A purse's values, laid out so that one matrix product takes one blow."""

    first: Values
    """With the tempo to the first: their state, the second's boxes, what a blow can reach."""
    second: Values
    """With the tempo to the second: the first's boxes, what a blow can reach, their own state."""


class Solution:
    def __init__(self, position: Position, work: int = MOST_WORK) -> None:
        self.survey = survey = Survey(position, work)
        self._values: dict[Purse, Reach] = {}
        self._falls = [np.flatnonzero(wounds.reach < 0) for wounds in survey.wounds]
        # Too large to keep whole, it keeps only what the starting position needs.
        expiring = survey.expiring() if survey.states > MOST_HELD else {}
        for purse in survey.needed_until:
            self._values[purse] = self._solve(purse)
            for spent in expiring.get(purse, ()):
                del self._values[spent]

    def _solve(self, purse: Purse) -> Reach:
        exchanges = self.survey.exchanges(purse)
        ours, theirs = (wounds.states for wounds in self.survey.wounds)
        weighed = np.empty((len(exchanges), 2, ours, theirs))
        by_move = weighed.reshape(len(self.survey.options(0, purse[0])), -1, 2, ours, theirs)
        free = []
        for (pairing, left), out in zip(exchanges, weighed, strict=True):
            if pairing.free:
                free.append((pairing, out))
            else:
                _weigh(pairing, self._values[left], out)
        return self._lay_out(self._fixed_point(by_move, free) if free else _choose(by_move))

    def _fixed_point(self, by_move: Values, free: list[tuple[Pairing, Values]]) -> Values:
        """`free` are the pairings that lead back to this purse, with their places in `by_move`."""
        bounds = []
        for extreme in (0, 1):
            for _, out in free:
                out.fill(extreme)
            bounds.append(_choose(by_move))
        low, high = bounds
        values = (low + high) / 2
        while True:
            before, reach = values, self._lay_out(values)
            for pairing, out in free:
                _weigh(pairing, reach, out)
            # Maxima and minima of a single unknown can only hold it between two bounds.
            values = _choose(by_move) if free[1:] else np.minimum(np.maximum(out, low), high)
            if np.abs(values - before).max() < _SETTLED:
                return values

    def _lay_out(self, values: Values) -> Reach:
        ours, theirs = self.survey.wounds
        first, second = values[0].take(theirs.reach, axis=1), values[1].take(ours.reach, axis=0)
        first[:, self._falls[1]] = 1
        second[self._falls[0]] = 0
        return Reach(first.reshape(-1, theirs.width), second.reshape(ours.boxes, ours.width, -1))

    def chances(self, position: Position) -> Chances:
        """The tempo holder's chances, at the start or in any position that can follow it."""
        survey, holder = self.survey, position.tempo
        ours, theirs = survey.wounds
        (our_boxes, our_tally), (their_boxes, their_tally) = (
            wounds.place(corner)
            for wounds, corner in zip(survey.wounds, position.corners, strict=True)
        )
        row = (our_boxes * ours.tallies + our_tally) * theirs.boxes + their_boxes
        column = their_boxes * theirs.tallies + their_tally
        purse = survey.purse(*(corner.anam for corner in position.corners))
        chances: Chances = {}
        for pairing, left in survey.exchanges(purse):
            reach, (won, lost) = self._values[left], pairing.matrices
            value = reach.first[row] @ won[holder, :, their_tally]
            value += lost[holder, 0, our_tally] @ reach.second[our_boxes, :, column]
            if pairing.free:
                # The matrices leave out the rounds that change nothing; one pick does not.
                same = self._values[purse]
                now = (same.first[row, their_tally], same.second[our_boxes, our_tally, column])
                value += pairing.harmless[holder, holder] * (now[holder] - value)
            value = min(max(float(value), 0), 1)
            pick, answer = pairing.moves[holder].name, pairing.moves[1 - holder].name
            chances.setdefault(pick, {})[answer] = 1 - value if holder else value
        return chances


def _weigh(pairing: Pairing, after: Reach, out: Values) -> None:
    """The value of a pairing in every damage state, for each holder of the tempo."""
    won, lost = pairing.matrices
    np.matmul(after.first, won, out=out.reshape(2, len(after.first), -1))
    out += (lost @ after.second).reshape(out.shape)


def _choose(by_move: Values) -> Values:
    """The holder picks what is best for them, given that the answer will be worst for them."""
    return np.stack([by_move[:, :, 0].min(1).max(0), by_move[:, :, 1].max(0).min(0)])
