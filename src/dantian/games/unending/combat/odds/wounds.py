"""The rules of an exchange as matrices, built by calling the rules themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dantian.games.unending.combat.exchange import Move, Stance, blow, tempo_after
from dantian.games.unending.combat.fighter import MOST_ROUNDS, Fighter, Health
from dantian.games.unending.combat.odds.grid import between
from dantian.games.unending.rules import Rules
from dantian.games.unending.terms import TRACKS, Track

Values = NDArray[Any]
Whole = NDArray[Any]
"""Whole numbers or flags, with one column for each trial."""
Outcomes = tuple[Whole, Whole, Values]
"""Each lead that the first of two can have, the points that it deals, and its chance."""

OUT = -1
"""The number of the health of one who has fallen or yielded."""

_NEGLIGIBLE = 1e-18
_UNLIKELY = 1e-9
_FEW_SWEEPS = 30
_CURVE = 4
_CROWDING = 1.25
_FRESH_TALLY = 7
"""A tally stands at 0 about so many times as often as at any other number."""


@dataclass(frozen=True)
class _Under:
    """House rules as part of a cache's key. They can be compared, but not hashed."""

    rules: Rules = field(hash=False)


def tallies_reached(threshold: int, rules: Rules) -> Whole:
    """From each tally by each margin, counting on past the threshold if a box is filled."""
    return _tallies_reached(threshold, _Under(rules))


@lru_cache(maxsize=32)
def _tallies_reached(threshold: int, under: _Under) -> Whole:
    # A margin past twice the threshold leaves no tally that a smaller one does not.
    margins = range(2 * threshold + 1)
    blows = ([blow(t, n, threshold, under.rules) for n in margins] for t in range(threshold))
    return np.array([[each.tally + threshold * each.box for each in row] for row in blows])


@lru_cache(maxsize=1024)
def _scores(move: Move, advantage: bool, under: _Under) -> tuple[int, Values]:
    """The lowest score, and the chance of each from there up."""
    rolls = {net: p for net, p in move.throw.pool.distribution().items() if p > _NEGLIGIBLE}
    scores = np.array([move.counted(net, advantage, under.rules) for net in rolls])
    return int(scores.min()), np.bincount(scores - scores.min(), list(rolls.values()))


def _leads(first: Move, second: Move, rules: Rules) -> tuple[NDArray[np.intp], Values]:
    """Each margin by which the first move can outscore the second, and its chance."""
    ours, our_chances = _scores(first, rules.beats(first.type, second.type), _Under(rules))
    theirs, their_chances = _scores(second, rules.beats(second.type, first.type), _Under(rules))
    chances = np.convolve(our_chances, their_chances[::-1])
    least = ours - theirs - len(their_chances) + 1
    return np.arange(len(chances)) + least, chances / chances.sum()


def outcomes(first: Stance, second: Stance, rules: Rules) -> Outcomes:
    lead, chances = _leads(first.move, second.move, rules)
    points = [second.guard.taken(n) + first.guard.taken(-n) for n in lead.tolist()]
    return lead, np.array(points), chances


class Rolls:
    """Many clashes rolled at once, each of them one of these pairings."""

    def __init__(self, pairings: Sequence[Outcomes], rules: Rules) -> None:
        leads, points, chances = zip(*pairings, strict=True)
        self._leads, self._points = np.sign(np.concatenate(leads)), np.concatenate(points)
        self._ends = np.concatenate(
            [n + np.cumsum(c) / np.cumsum(c)[-1] for n, c in enumerate(chances)]
        )
        self.tempo_after = np.array(
            [[tempo_after(t, lead, rules) for lead in (0, 1, -1)] for t in (0, 1)]
        )

    def roll(self, pairings: Whole, luck: np.random.Generator) -> tuple[Whole, Whole]:
        """Who wins, as 1, -1 or 0, and the points that they deal."""
        at = self._ends.searchsorted(pairings + (1 - luck.random(len(pairings))))
        return self._leads[at], self._points[at]


def healths(fighter: Fighter, start: Health, tracks: Sequence[Track]) -> dict[Health, int]:
    """Every health that blows on these tracks can lead to, numbered from the start."""
    found, waiting = {start: 0}, [start]
    for health in waiting:
        for track in tracks:
            if (after := fighter.struck(health, track)) and after not in found:
                found[after] = len(found)
                waiting.append(after)
    return found


def tracks_hit_by(fighter: Fighter) -> list[Track]:
    return [track for track in TRACKS if any(move.track == track for move in fighter.moves)]


def _levels(fighter: Fighter, count: int, rules: Rules) -> list[int]:
    """The tallies at which values are kept. They crowd toward the top, where values bend most."""
    guards = (band.form.guard for band in fighter.bands)
    least = min(max(guard.taken(guard.hardness + 1), 1) for guard in guards)
    if count >= fighter.threshold:
        return list(range(fighter.threshold))
    # From here up any blow that counts fills a box, so all higher tallies are alike.
    top = max(fighter.threshold - (1 if rules.tally_carries else least), 0)
    return sorted({round(top * (1 - (n / (count - 1)) ** _CROWDING)) for n in range(count)})


class Wounds:
    """One fighter's damage states: their health, and the tally against them.

    Values are kept at a few *levels* of the tally, or at all of them. A blow either raises the
    tally or fills a box, so all that it can reach from one health is each level, then each
    *landing*: a box more on some track, at whatever level is left.
    """

    def __init__(
        self, fighter: Fighter, start: Health, tracks: list[Track], levels: int, rules: Rules
    ) -> None:
        self.fighter, self.tracks, self._rules = fighter, tracks, rules
        self.healths = healths(fighter, start, tracks)
        self.levels = _levels(fighter, levels, rules)
        self.landings = len(self.levels) if rules.tally_carries else 1
        self.width = len(self.levels) + len(tracks) * self.landings
        self.filled = [fighter.filled(health) for health in self.healths]
        self.endurance = fighter.threshold * (
            max(self.filled)
            - min(self.filled)
            + 1
            + sum(start.wards)
            + sum(c.boxes for c in fighter.cures)
        )
        """The most points that they can take before they are out."""

    @cached_property
    def next(self) -> NDArray[np.intp]:
        """For each track and health, the health that a box leads to."""
        struck = ([self.fighter.struck(h, track) for h in self.healths] for track in self.tracks)
        return np.array([[self.healths[h] if h else OUT for h in row] for row in struck])

    def shares(self, tally: int) -> Values:
        """The weight of each level in a tally's value."""
        shares = between(self.levels, min(tally, self.levels[-1]), _CURVE)
        return np.array([shares.get(level, 0) for level in self.levels])

    def struck(
        self, tally: Whole, health: Whole, points: Whole, track: Whole
    ) -> tuple[Whole, Whole, Values]:
        """For some blows: the tally, the health, and the weight in them of each state in reach."""
        threshold = self.fighter.threshold
        box, tally = np.divmod(self._reached[tally, np.minimum(points, 2 * threshold)], threshold)
        landed = np.where(box, self.next[track, health], health)
        return tally, landed, self.places[box * (1 + track), tally]

    @cached_property
    def places(self) -> Values:
        """The weight of each state in reach in each tally: with no box more, then on each track."""
        places = np.zeros((1 + len(self.tracks), self.fighter.threshold, self.width))
        places[0, :, : len(self.levels)] = self.all_shares
        for track, place in enumerate(places[1:]):
            at = len(self.levels) + track * self.landings
            place[:, at : at + self.landings] = self.all_shares[:, : self.landings]
        return places

    @cached_property
    def all_shares(self) -> Values:
        return np.array([self.shares(tally) for tally in range(self.fighter.threshold)])

    @cached_property
    def _reached(self) -> Whole:
        return tallies_reached(self.fighter.threshold, self._rules)

    @cached_property
    def fit(self) -> Values:
        """From a value at every tally, those at the levels whose curve is nearest to it.

        A curve that went through the levels' own values would err the same way in every round.
        A straight line is too poor a fit for this to help.
        """
        shares, weights = self.all_shares, np.ones(self.fighter.threshold)
        if len(self.levels) in (2, self.fighter.threshold):
            return np.eye(len(shares))[self.levels]
        weights[0] = _FRESH_TALLY
        return np.linalg.solve(shares.T * weights @ shares, shares.T * weights)

    def matrix(self, margins: Whole, chances: Values, track: Track) -> Values:
        """From each tally, the weight that blows by these margins give each state in reach."""
        threshold, ends = self.fighter.threshold, 2 * self.fighter.threshold
        reached = self._reached[:, np.minimum(margins, ends)]
        reached += ends * np.arange(threshold)[:, np.newaxis]
        tallies = np.bincount(reached.ravel(), np.tile(chances, threshold), ends * threshold)
        # A rough solution can lack the track that only a charm hits. Another then stands for it.
        boxed = 1 + (self.tracks.index(track) if track in self.tracks else 0)
        matrix: Values = tallies.reshape(threshold, -1) @ np.concatenate(self.places[[0, boxed]])
        return matrix


class Pairing:
    """What can come of one move of the first fighter meeting one of the second."""

    def __init__(self, stances: Sequence[Stance], wounds: Sequence[Wounds], rules: Rules) -> None:
        self._wounds, self._rules = wounds, rules
        lead, points, chances = self.outcomes = outcomes(stances[0], stances[1], rules)
        hits = ((points > 0) & (sign * lead > 0) for sign in (1, -1))
        self._hits = [(points[each], chances[each]) for each in hits]
        self._tracks = [move.track for move, _ in stances]
        self.harmless = np.zeros((2, 2))
        """The chance that no one is hurt, by who held the tempo and who then holds it."""
        for margin, chance in zip(lead[points == 0].tolist(), chances[points == 0], strict=True):
            for holder in (0, 1):
                self.harmless[holder, tempo_after(holder, margin, rules)] += chance

    @cached_property
    def from_any_tally(self) -> list[Values]:
        """The steps that leave the first with the tempo, and those that leave the second with it.

        Each is by who held the tempo before, and the tally against the loser.
        """
        return [self._matrix(winner, self.harmless) for winner in (0, 1)]

    @cached_property
    def sweeps(self) -> float:
        """About how many sweeps settle a purse in which these moves are free."""
        if self.stalls:
            return _FEW_SWEEPS
        return float(1 + 2 * self._rounds * (1 - self.harmless.diagonal().min()))

    @cached_property
    def stalls(self) -> bool:
        """Whether a duel of these two moves might be given up as going nowhere."""
        idle = min(float(self.harmless[0].sum()), 1) ** self._rules.stalemate
        endurance = sum(wounds.endurance for wounds in self._wounds)
        return bool(idle * endurance > _UNLIKELY or self._rounds > MOST_ROUNDS / 2)

    @cached_property
    def _rounds(self) -> float:
        """A generous guess at how long these two moves take to end the duel."""
        pace = sum(
            float(np.minimum(margins, loser.fighter.threshold) @ chances)
            for (margins, chances), loser in zip(self._hits, self._wounds[::-1], strict=True)
        )
        return sum(wounds.endurance for wounds in self._wounds) / max(pace, _NEGLIGIBLE)

    @cached_property
    def matrices(self) -> list[Values]:
        """Like `from_any_tally`, but from each level."""
        return self._fitted(self.from_any_tally)

    @cached_property
    def hurried(self) -> list[Values]:
        """The same for moves that spend nothing. A round that changes nothing either is as good
        as never played: taking it out saves hundreds of sweeps, and leaves the answer the same."""
        idle = np.where(self.harmless.diagonal() < 1 - 1e-9, self.harmless.diagonal(), 0)
        going_on = (1 - idle)[:, np.newaxis, np.newaxis]
        return self._fitted(
            [self._matrix(n, self.harmless - np.diag(idle)) / going_on for n in (0, 1)]
        )

    def _fitted(self, steps: Sequence[Values]) -> list[Values]:
        return [loser.fit @ each for loser, each in zip(self._wounds[::-1], steps, strict=True)]

    def _matrix(self, winner: int, harmless: Values) -> Values:
        loser = self._wounds[1 - winner]
        hits = loser.matrix(*self._hits[winner], self._tracks[winner])
        return np.stack([hits + harmless[t, winner] * loser.places[0] for t in (0, 1)])
