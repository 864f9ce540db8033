"""Best play in a duel, by backward induction over what the two have left to spend.

A value is the first fighter's chance of winning. A *purse* is the means of both. Means only ever
fall, so purses are solved from the poorest up, each with all its damage states in one array. A
purse that can lead back to itself, as with bare hands, is swept until its values stop moving.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dantian.games.unending.combat.exchange import Move, Stance
from dantian.games.unending.combat.fighter import Fighter, Health, Means, Position
from dantian.games.unending.combat.moment import FOE, Moment, Standing
from dantian.games.unending.combat.odds.spending import Hand, Spending, Turn
from dantian.games.unending.combat.odds.wounds import OUT, Pairing, Values, Wounds, tracks_hit_by
from dantian.games.unending.rules import Rules

Purse = tuple[Means, Means]
Turns = tuple[Turn, Turn]
Matrices = tuple[Values, Values]

_USUAL_SWEEPS, _MOST_SWEEPS = 20, 20_000
_EXACTLY, _NEARLY = 1e-12, 2e-3
_CACHE = 2_000_000
_BARRED = 4.0
"""Set against a move that a tactic rules out, so that it is never the best."""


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


class State(NamedTuple):
    """A moment of the duel, on the solution's grid or off it."""

    purse: Purse
    healths: tuple[Health, ...]
    tallies: tuple[int, ...]
    """Against each of the two."""
    tempo: int

    @staticmethod
    def of(position: Position) -> "State":
        first, second = corners = position.corners
        tallies = tuple(min(each.tally, each.fighter.threshold - 1) for each in corners)
        healths = first.health, second.health
        return State((first.means, second.means), healths, tallies, position.tempo)


class _View(NamedTuple):
    """What a fighter's choice turns on, of their own health or the foe's."""

    standing: Standing
    strain: int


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
            Spending(own, step, resolution.curve, rules, watched=_anam_is_watched(own, foe))
            for own, foe, step in zip(fighters, fighters[::-1], resolution.steps, strict=True)
        ]
        self.wounds = [
            Wounds(own, health, tracks_hit_by(foe), resolution.levels or own.threshold, rules)
            for own, foe, health in zip(fighters, fighters[::-1], healths, strict=True)
        ]
        ours, theirs = self.wounds
        self._shape = len(ours.levels), len(theirs.levels), len(ours.healths), len(theirs.healths)
        self.per_purse = 2 * math.prod(self._shape)
        self._split = len(ours.levels) * theirs.width
        self._rows = self._split + ours.width * len(theirs.levels)
        self._type: Any = np.float64 if resolution == EXACT else np.float32
        self.bytes_per_purse = self._rows * math.prod(self._shape[2:]) * self._type().itemsize
        self.may_stall = False
        self.solved: dict[Purse, Values] = {}
        """Each purse's values, in rows such that one matrix product takes one blow."""
        self._barring: dict[Hashable, Matrices] = {}
        self._views: dict[tuple[int, int, int], tuple[_View, ...]] = {}
        self._alike: dict[Hashable, _View] = {}
        self._rooms: dict[str, Values] = {}
        self._pairings: dict[tuple[Stance, Stance], Pairing] = {}
        self._matrices: dict[tuple[Hand, Hand], Matrices] = {}
        self._steps: dict[tuple[Hand, Hand], list[Values]] = {}
        self._narrows = any(fighter.tactic.narrows for fighter in fighters)

    @staticmethod
    def of(position: Position, resolution: Resolution) -> "Solution":
        fighters, healths = zip(*((c.fighter, c.health) for c in position.corners), strict=True)
        return Solution(fighters, healths, resolution, position.rules)

    def opening(self, position: Position) -> Turns:
        return self.turns((position.corners[0].means, position.corners[1].means))

    def turns(self, purse: Purse) -> Turns:
        return self.spending[0].turn(purse[0]), self.spending[1].turn(purse[1])

    def pairing(self, turns: Turns, first: int, second: int) -> Pairing:
        key = turns[0].hand.stances[first], turns[1].hand.stances[second]
        if key not in self._pairings:
            self._pairings[key] = Pairing(key, self.wounds, self.rules)
        return self._pairings[key]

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
        turns = self.turns(purse)
        bars, healths = self._bars(turns), self._shape[2]
        if turns[0].loops and turns[1].loops:
            self.solved[purse] = np.zeros((self._rows, *self._shape[2:]), self._type)
            values = self._fixed_point(turns, self._weigh(turns).copy(), bars)
        else:
            # A few healths at a time stay in the processor's cache.
            size = len(turns[0].shares) * len(turns[1].shares) * self.bytes_per_purse
            step = math.ceil(healths / math.ceil(size / _CACHE))
            values = np.empty((2, *self._shape), self._type)
            for part in (np.s_[..., n : n + step, :] for n in range(0, healths, step)):
                values[part] = _choose(
                    self._weigh(turns, part), bars and (bars[0][part], bars[1][part])
                )
        self.solved[purse] = self._lay_out(values)

    def values(self, purse: Purse) -> Values:
        """A solved purse by who has the tempo, the two tallies' levels and the two healths."""
        (ours, theirs, *healths), rows = self._shape, self.solved[purse]
        first = rows[: self._split].reshape(ours, -1, *healths)[:, :theirs]
        return np.stack([first, rows[self._split :].reshape(-1, theirs, *healths)[:ours]])

    def covers(self, position: Position) -> bool:
        pairs = zip(position.corners, self.wounds, strict=True)
        return all(corner.health in wounds.healths for corner, wounds in pairs)

    def chances(self, state: State, turns: Turns) -> Values:
        """The first fighter's chance after each pair of moves, foreseen or not."""
        return self.chances_from(self.within_reach(state, turns), state, turns).clip(0, 1)

    def within_reach(self, state: State, turns: Turns) -> Values:
        """For each pair of moves, the value of each state that the first's blow could lead to,
        and then of each that the second's could."""
        (ours, theirs), (first, second), split = turns, self.wounds, self._split
        purses = list(product(ours.after, theirs.after))
        at = np.s_[:, first.healths[state.healths[0]], second.healths[state.healths[1]]]
        try:
            rows = np.array([self.solved[purse][at] for purse in purses])
        except KeyError:
            self.reach(purses)
            return self.within_reach(state, turns)
        won = first.all_shares[state.tallies[0]] @ rows[:, :split].reshape(
            len(rows), -1, second.width
        )
        lost = (
            rows[:, split:].reshape(len(rows), first.width, -1)
            @ second.all_shares[state.tallies[1]]
        )
        later = ours.shares @ np.concatenate([won, lost], axis=1).reshape(len(ours.after), -1)
        values: Values = theirs.shares @ later.reshape(len(later), len(theirs.after), -1)
        return values

    def chances_from(self, later: Values, state: State, turns: Turns) -> Values:
        if (hands := (turns[0].hand, turns[1].hand)) not in self._steps:
            each = [pairing.from_any_tally for pairing in self._all_pairings(turns)]
            self._steps[hands] = [np.stack(steps, axis=2) for steps in zip(*each, strict=True)]
        won, lost = self._steps[hands]
        steps = won[state.tempo, state.tallies[1]], lost[state.tempo, state.tallies[0]]
        chances: Values = (np.concatenate(steps, axis=1).reshape(later.shape) * later).sum(axis=2)
        return chances

    def _all_pairings(self, turns: Turns) -> list[Pairing]:
        moves = (range(len(turn.hand.stances)) for turn in turns)
        return [self.pairing(turns, *pair) for pair in product(*moves)]

    def open_to(self, state: State, turns: Turns) -> NDArray[np.bool_]:
        """Which pairs of moves their stress and their tactics allow, by pick and answer."""
        holder, fighters, healths = state.tempo, self.fighters, state.healths

        def allowed(side: int, against: Sequence[Move | None]) -> Values:
            own, foe, hand = fighters[side], fighters[1 - side], turns[side].hand
            strain = own.strain(healths[side])
            if not own.tactic.narrows:
                return hand.open[strain : strain + 1]
            seen = foe.standing(healths[1 - side], state.purse[1 - side].anam)
            now = own.moment(state.purse[side], healths[side])._replace(foe=seen)
            return np.array([self._allowed(side, hand, strain, now.picking(m)) for m in against])

        picks = [stance.move for stance in turns[holder].hand.stances]
        both: NDArray[np.bool_] = allowed(1 - holder, picks) & allowed(holder, [None]).T
        return both

    def _allowed(self, side: int, hand: Hand, strain: int, now: Moment) -> list[bool]:
        offered = hand.by_strain[strain]
        picks = self.fighters[side].tactic.picks(tuple(m for m, _ in offered), now, self.rules)
        chosen = {stance for stance in offered if stance.move in picks}
        return [stance in chosen for stance in hand.stances]

    def _room(self, use: str, *shape: int) -> Values:
        """Memory that is used again for each purse. Asking for more would take a third longer."""
        if len(self._rooms.get(use, ())) < (size := math.prod(shape)):
            self._rooms[use] = np.empty(size, self._type)
        return self._rooms[use][:size].reshape(shape)

    def _product(self, use: str, first: Values, second: Values) -> Values:
        stack = (
            map(max, first.shape[:-2], second.shape[:-2]) if first.ndim > 2 else second.shape[:-2]
        )
        out = self._room(use, *stack, first.shape[-2], second.shape[-1])
        return np.matmul(first.astype(self._type, copy=False), second, out=out)

    def _weigh(self, turns: Turns, part: Any = ...) -> Values:
        """The value of each pair of moves in each damage state, until the next call."""
        ours, theirs = turns
        places = ours.whole or ours.after, theirs.whole or theirs.after
        later = [self.solved[purse][part] for purse in product(*places)]
        healths = later[0].shape[1:]
        after = np.concatenate(later, out=self._room("later", len(later) * self._rows, *healths))
        if not ours.whole:
            after = self._product("ours", ours.shares, after.reshape(len(places[0]), -1))
        after = after.reshape(len(ours.shares), len(places[1]), -1)
        if not theirs.whole:
            after = self._product("theirs", theirs.shares, after)
        if (hands := (ours.hand, theirs.hand)) not in self._matrices:
            pairings = [pairing.matrices for pairing in self._all_pairings(turns)]
            self._matrices[hands] = self._stacked(pairings)
        after = after.reshape(len(ours.shares) * len(theirs.shares), self._rows, -1)
        weighed = self._blow(self._matrices[hands], after)
        return weighed.reshape(len(ours.shares), len(theirs.shares), 2, *self._shape[:2], *healths)

    def _stacked(self, pairings: Sequence[Sequence[Values]]) -> Matrices:
        won, lost = (np.array(each, self._type) for each in zip(*pairings, strict=True))
        return won[:, :, np.newaxis], lost.reshape(len(lost), -1, lost.shape[-1])

    def _blow(self, matrices: Matrices, after: Values) -> Values:
        (won, lost), count = matrices, len(after)
        first = after[:, : self._split].reshape(count, 1, self._shape[0], won.shape[-1], -1)
        second = after[:, self._split :].reshape(count, lost.shape[-1], -1)
        weighed, taken = self._product("won", won, first), self._product("lost", lost, second)
        weighed += taken.reshape(weighed.shape)
        return weighed

    def _bars(self, turns: Turns) -> tuple[Values, Values] | None:
        """What keeps each fighter to their tactic and their stress: leading, and answering."""
        if not (self._narrows or turns[0].hand.varies or turns[1].hand.varies):
            return None
        (leads, answers), (their_leads, their_answers) = (self._barred(turns, s) for s in (0, 1))
        first = their_answers - leads[:, np.newaxis]
        second = their_leads - answers.swapaxes(0, 1)
        return first[:, :, np.newaxis, np.newaxis], second[:, :, np.newaxis, np.newaxis]

    def _view(self, side: int, of: int, anam: int) -> tuple[_View, ...]:
        """Each health of one fighter, with one view for all that a choice cannot tell apart."""
        if (key := (side, of, anam)) not in self._views:
            tactic, fighter, views = self.fighters[side].tactic, self.fighters[of], []
            for health in self.wounds[of].healths:
                view = _View(
                    fighter.standing(health, anam), fighter.strain(health) if of == side else 0
                )
                seen = tactic.glance(view.standing, "" if of == side else FOE), view.strain
                views.append(self._alike.setdefault((side, of, seen), view))
            self._views[key] = tuple(views)
        return self._views[key]

    def _barred(self, turns: Turns, side: int) -> tuple[Values, Values]:
        """By move and the two healths: as they lead, and then for each pick that they answer."""
        fighter, hand = self.fighters[side], turns[side].hand
        ours, theirs = (self._view(side, of, turns[of].means.anam) for of in (side, 1 - side))
        round = fighter.round(turns[side].means)

        def barred(against: Move | None) -> Values:
            bars = {}
            for own, foe in product(set(ours), set(theirs)):
                now = Moment(own.standing, foe.standing, round).picking(against)
                allowed = self._allowed(side, hand, own.strain, now)
                bars[own, foe] = [0 if each else _BARRED for each in allowed]
            # Unless they watch the foe's health, one column does for all of it.
            columns = theirs if len(set(theirs)) > 1 else theirs[:1]
            table = np.array([[bars[own, foe] for foe in columns] for own in ours], self._type)
            return table.transpose((2, 1, 0) if side else (2, 0, 1))

        if (key := (turns[0].hand, turns[1].hand, side, ours, theirs, round)) not in self._barring:
            leads, picks = barred(None), turns[1 - side].hand.stances
            answers = [barred(move) if fighter.tactic.narrows else leads for move, _ in picks]
            self._barring[key] = leads, np.array(answers)
        return self._barring[key]

    def _fixed_point(self, turns: Turns, weighed: Values, bars: Matrices | None) -> Values:
        """`weighed` lacks, so far, whatever leads back to this purse."""
        loops = np.nonzero(stays := np.outer(turns[0].stays, turns[1].stays))
        pairings = [(self.pairing(turns, i, j), stays[i, j]) for i, j in zip(*loops, strict=True)]
        matrices = self._stacked(
            [p.hurried if stay == 1 else [stay * m for m in p.matrices] for p, stay in pairings]
        )
        free = [pairing for pairing, stay in pairings if stay == 1]
        self.may_stall |= any(pairing.stalls for pairing in free)
        sweeps = max([_USUAL_SWEEPS, *(pairing.sweeps for pairing in free)])
        # The slower the sweeps settle, the further from the answer a small change still is.
        settled = _EXACTLY if self.resolution == EXACT else max(_NEARLY / sweeps, 1e-6)
        rest, bounds = weighed[loops], []
        for extreme in (0, 1):
            weighed[loops] = extreme
            bounds.append(_choose(weighed, bars))
        guesses = zip(rest, stays[loops].tolist(), strict=True)
        weighed[loops] = [each + 0.5 if stay == 1 else each / (1 - stay) for each, stay in guesses]
        values = _choose(weighed, bars)
        for _ in range(min(int(20 * sweeps), _MOST_SWEEPS)):
            before, rows = values, self._lay_out(values).reshape(1, self._rows, -1)
            looped = rest + self._blow(matrices, rows).reshape(rest.shape)
            if len(pairings) == 1:
                # Maxima and minima of a single unknown can only hold it between two bounds.
                values = np.minimum(np.maximum(looped[0], bounds[0]), bounds[1])
            else:
                weighed[loops] = looped
                values = _choose(weighed, bars)
            if np.abs(values - before).max() < settled:
                break
        return values

    def _lay_out(self, values: Values) -> Values:
        """With the tempo to the first, all that their blow can reach; then the other's."""
        (ours, theirs), (our_levels, their_levels, *healths) = self.wounds, self._shape
        rows = np.empty((self._rows, *healths), self._type)
        first = rows[: self._split].reshape(our_levels, -1, *healths)
        second = rows[self._split :].reshape(-1, their_levels, *healths)
        first[:, :their_levels], second[:our_levels] = values
        for n, later in enumerate(theirs.next):
            at = their_levels + n * theirs.landings
            landed = values[0, :, : theirs.landings].take(later, axis=3)
            first[:, at : at + theirs.landings] = np.where(later == OUT, 1, landed)
        for n, later in enumerate(ours.next):
            at = our_levels + n * ours.landings
            landed = values[1, : ours.landings].take(later, axis=2)
            second[at : at + ours.landings] = np.where((later == OUT)[:, np.newaxis], 0, landed)
        return rows


def _anam_is_watched(own: Fighter, foe: Fighter) -> bool:
    return "their anam" in own.tactic.watches or "the foe's anam" in foe.tactic.watches


def _choose(weighed: Values, bars: Matrices | None) -> Values:
    """The holder picks what is best for them, given that the answer will be worst for them."""
    first, second = weighed[:, :, 0], weighed[:, :, 1]
    if bars:
        first, second = first + bars[0], second + bars[1]
    return np.stack([first.min(1).max(0), second.max(0).min(0)]).clip(0, 1)
