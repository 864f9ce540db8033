"""Picks and answers in every damage state at once, within each fighter's tactic and stress."""

from collections.abc import Hashable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from dantian.games.unending.combat.exchange import Move
from dantian.games.unending.combat.moment import FOE, Moment, Standing
from dantian.games.unending.combat.odds.spending import Hand, Turns
from dantian.games.unending.combat.odds.wounds import Values, Whole, Wounds
from dantian.games.unending.rules import Rules

_BARRED = 4.0
"""Set against a move that is ruled out, so that it is never the best."""


class Bars(NamedTuple):
    """What is set against one fighter's moves at each pair of healths."""

    leading: Values
    """By their move."""
    answering: Values
    """By the foe's pick, if that matters, and their move."""


Barred = tuple[Bars | None, Bars | None]


class _View(NamedTuple):
    """What a fighter's choice turns on, of their own health or the foe's."""

    standing: Standing
    strain: int


class Barring:
    def __init__(self, wounds: Sequence[Wounds], rules: Rules) -> None:
        self._wounds, self._rules = wounds, rules
        self._fighters = [each.fighter for each in wounds]
        self._bars: dict[Hashable, Bars] = {}
        self._views: dict[tuple[int, int, int], tuple[_View, ...]] = {}
        self._alike: dict[Hashable, _View] = {}

    def of(self, turns: Turns) -> Barred:
        return self._side(turns, 0), self._side(turns, 1)

    def _side(self, turns: Turns, side: int) -> Bars | None:
        fighter, hand = self._fighters[side], turns[side].hand
        if not fighter.tactic.narrows:
            if hand.varies and (side, hand) not in self._bars:
                strains = [fighter.strain(health) for health in self._wounds[side].healths]
                leading = self._spread(hand.open[strains][:, np.newaxis], side)
                self._bars[side, hand] = Bars(leading, leading[np.newaxis])
            return self._bars.get((side, hand))
        ours, theirs = (self._view(side, of, turns[of].means.anam) for of in (side, 1 - side))
        round, foes = fighter.round(turns[side].means), turns[1 - side].hand

        def barred(against: Move | None) -> Values:
            allowed = {}
            for own, foe in product(set(ours), set(theirs)):
                now = Moment(own.standing, foe.standing, round).picking(against)
                allowed[own, foe] = self._allowed(side, hand, own.strain, now)
            columns = theirs if len(set(theirs)) > 1 else theirs[:1]
            return self._spread(np.array([[allowed[o, f] for f in columns] for o in ours]), side)

        if (key := (side, hand, foes, ours, theirs, round)) not in self._bars:
            self._bars[key] = Bars(barred(None), np.array([barred(m) for m, _ in foes.stances]))
        return self._bars[key]

    def _spread(self, allowed: Values, side: int) -> Values:
        """Bars, from whether each move is allowed by their own health and the foe's."""
        bars = np.where(allowed, 0, _BARRED).astype(np.float32)
        shape = bars.shape[-1], *(len(each.healths) for each in self._wounds)
        whole = np.broadcast_to(bars.transpose((2, 1, 0) if side else (2, 0, 1)), shape)
        return np.ascontiguousarray(whole).reshape(len(whole), 1, -1)

    def _allowed(self, side: int, hand: Hand, strain: int, now: Moment) -> list[bool]:
        offered = hand.by_strain[strain]
        picks = self._fighters[side].tactic.picks(tuple(m for m, _ in offered), now, self._rules)
        chosen = {stance for stance in offered if stance.move in picks}
        return [stance in chosen for stance in hand.stances]

    def _view(self, side: int, of: int, anam: int) -> tuple[_View, ...]:
        """Each health of one fighter, with one view for all that a choice cannot tell apart."""
        if (key := (side, of, anam)) not in self._views:
            tactic, fighter, views = self._fighters[side].tactic, self._fighters[of], []
            for health in self._wounds[of].healths:
                view = _View(
                    fighter.standing(health, anam), fighter.strain(health) if of == side else 0
                )
                seen = tactic.glance(view.standing, "" if of == side else FOE), view.strain
                views.append(self._alike.setdefault((side, of, seen), view))
            self._views[key] = tuple(views)
        return self._views[key]


def at_healths(barred: Barred, healths: Whole | slice) -> Barred:
    first, second = (bars and Bars(*(each[..., healths] for each in bars)) for bars in barred)
    return first, second


def choose(weighed: Values, barred: Barred, values: Values) -> None:
    """Fill in the values by tempo. The holder picks what is best for them, given that the answer
    will be worst for them."""
    (ours, theirs), first, second = barred, weighed[:, :, 0], weighed[:, :, -1]
    first = np.minimum.reduce(first + theirs.answering if theirs else first, axis=1)
    second = np.maximum.reduce(second - ours.answering.swapaxes(0, 1) if ours else second)
    np.maximum.reduce(first - ours.leading if ours else first, out=values[0])
    np.minimum.reduce(second + theirs.leading if theirs else second, out=values[1])
    values.clip(0, 1, out=values)


def best_pairs(chances: Values, barred: Barred, tempo: Whole) -> tuple[Whole, Whole]:
    """The first's move and the second's, in some states for which these are the chances."""
    (ours, theirs), each = barred, np.arange(len(tempo))
    first = chances + theirs.answering[:, :, 0] if theirs else chances
    second = chances - ours.answering[:, :, 0].swapaxes(0, 1) if ours else chances
    our_pick = (first.min(axis=1) - (ours.leading[:, 0] if ours else 0)).argmax(axis=0)
    their_pick = (second.max(axis=0) + (theirs.leading[:, 0] if theirs else 0)).argmin(axis=0)
    return (
        np.where(tempo, second[:, their_pick, each].argmax(axis=0), our_pick),
        np.where(tempo, their_pick, first[our_pick, :, each].argmin(axis=1)),
    )


def open_pairs(barred: Barred, holder: int, shape: Sequence[int]) -> Values:
    """Whether each pair of moves is allowed in one state: by pick, and by answer."""
    leader, other = barred[holder], barred[1 - holder]
    allowed = np.ones(shape, bool)
    if leader:
        allowed &= leader.leading[..., 0] == 0
    if other:
        allowed &= other.answering[..., 0, 0] == 0
    return allowed
