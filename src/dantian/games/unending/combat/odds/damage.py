"""The damage states of a duel, laid out so that one matrix product takes one blow in all of them.

A purse's *values* are kept by who has the tempo, the two tallies' levels and the two healths. Its
*rows* hold, for each pair of healths, the value of all that a blow can lead to: first with the
tempo to the first fighter, and then with it to the second.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from dantian.games.unending.combat.exchange import Stance
from dantian.games.unending.combat.odds.spending import Hands
from dantian.games.unending.combat.odds.wounds import OUT, Pairing, Values, Whole, Wounds
from dantian.games.unending.rules import Rules

Halves = tuple[Values, Values]
"""A purse's rows, for the first's blow and for the second's: by where the blow leaves its target,
and then by the striker's tally and both healths."""

_FULL = 2**16 - 1
_LOST, _WON = -2, -1
"""A purse's values end with a 0 and a 1."""


class Damage:
    """Unless it is `exact`, a tied round gives the tempo to either alike. Then it no longer matters
    to a pair of moves who picked first, which halves the work."""

    def __init__(self, wounds: Sequence[Wounds], rules: Rules, *, exact: bool) -> None:
        ours, theirs = self.wounds = wounds
        self.rules = rules
        self.type: Any = np.float64 if exact else np.float32
        self.levels = len(ours.levels), len(theirs.levels)
        self.tallies = math.prod(self.levels)
        self.healths = len(ours.healths) * len(theirs.healths)
        self.tempos = 2 if exact else 1
        self.split = len(ours.levels) * theirs.width
        self.rows = self.split + ours.width * len(theirs.levels)
        self.size = 2 * self.tallies * self.healths
        self.bytes = self.size * (8 if exact else 2)
        self._rooms: dict[str, Values] = {}
        self._pairings: dict[tuple[Stance, Stance], Pairing] = {}
        self._blows: dict[Hands, Blows] = {}

    def pairing(self, first: Stance, second: Stance) -> Pairing:
        if (stances := (first, second)) not in self._pairings:
            self._pairings[stances] = Pairing(stances, self.wounds, self.rules)
        return self._pairings[stances]

    def pairings(self, hands: Hands) -> list[Pairing]:
        return [self.pairing(*each) for each in product(hands[0].stances, hands[1].stances)]

    def blank(self) -> Values:
        """Room for a purse's values."""
        values = np.empty(self.size + 2, self.type)
        values[_LOST], values[_WON] = 0, 1
        return values

    def packed(self, values: Values) -> Values:
        """As they are kept: unless they are exact, in half the memory."""
        return values if self.tempos == 2 else (values * _FULL + 0.5).astype(np.uint16)

    def unpacked(self, kept: Values) -> Values:
        return kept if self.tempos == 2 else kept * np.float32(1 / _FULL)

    def by_tempo(self, values: Values) -> Values:
        """A purse's values by who has the tempo, both tallies and both healths."""
        return values[:_LOST].reshape(2, self.tallies, self.healths)

    def in_full(self, values: Values) -> Values:
        """The same, with an axis for each tally and for each health."""
        return values[:_LOST].reshape(2, *self.levels, *(len(w.healths) for w in self.wounds))

    @cached_property
    def layout(self) -> Whole:
        """Where in a purse's values each entry of its rows is found."""
        (ours, theirs), places = self.wounds, self.in_full(np.arange(self.size + 2))
        won, lost = [places[0]], [places[1]]
        for later in theirs.next:
            landed = places[0, :, : theirs.landings].take(later, axis=3)
            won.append(np.where(later == OUT, self.size + 2 + _WON, landed))
        for later in ours.next:
            landed = places[1, : ours.landings].take(later, axis=2)
            lost.append(np.where((later == OUT)[:, np.newaxis], self.size + 2 + _LOST, landed))
        halves = np.concatenate(won, axis=1).swapaxes(0, 1), np.concatenate(lost)
        return np.concatenate([half.reshape(-1, self.healths) for half in halves])

    def lay_out(self, values: Values) -> Values:
        return values.take(self.layout, mode="wrap")

    def halves(self, rows: Values) -> Halves:
        won, lost = rows[: self.split], rows[self.split :]
        return won.reshape(self.wounds[1].width, -1), lost.reshape(self.wounds[0].width, -1)

    def room(self, use: str, *shape: int) -> Values:
        """Memory that is used again for each purse. Asking for more would take a third longer."""
        if len(self._rooms.get(use, ())) < (size := math.prod(shape)):
            self._rooms[use] = np.empty(size, self.type)
        return self._rooms[use][:size].reshape(shape)

    def blows(self, hands: Hands) -> "Blows":
        if hands not in self._blows:
            self._blows[hands] = Blows(self, [each.matrices for each in self.pairings(hands)])
        return self._blows[hands]


class Blows:
    """One round of each of some pairings, in every damage state."""

    def __init__(self, damage: Damage, matrices: Sequence[Sequence[Values]]) -> None:
        won, lost = (np.array(each, damage.type) for each in zip(*matrices, strict=True))
        if damage.tempos == 1:
            won, lost = won.mean(axis=1, keepdims=True), lost.mean(axis=1, keepdims=True)
        count, tempos, (ours, theirs) = len(won), damage.tempos, damage.levels
        if_won = damage.room("won", count, tempos, theirs, ours, damage.healths)
        if_lost = damage.room("lost", count, tempos, ours, theirs, damage.healths)
        self._outcomes = if_won.swapaxes(2, 3), if_lost
        self._weighed = if_lost.reshape(count, tempos, damage.tallies, -1)
        self._steps = list(
            zip(
                won.reshape(count, tempos * theirs, -1),
                if_won.reshape(count, tempos * theirs, -1),
                lost.reshape(count, tempos * ours, -1),
                if_lost.reshape(count, tempos * ours, -1),
                strict=True,
            )
        )

    def weigh(self, later: Iterable[Halves]) -> Values:
        """The value of each pairing, from the rows that it leads to. It holds until any are next
        weighed."""
        for (won, if_won, lost, if_lost), (first, second) in zip(self._steps, later, strict=True):
            won.dot(first, if_won)
            lost.dot(second, if_lost)
        np.add(*self._outcomes, out=self._outcomes[1])
        return self._weighed
