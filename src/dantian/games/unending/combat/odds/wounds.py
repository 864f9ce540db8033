"""The rules of an exchange as matrices, built by calling the rules themselves."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dantian.dice import Pool
from dantian.games.unending.combat.exchange import Guard, Move, Stance, blow, tempo_after
from dantian.games.unending.combat.fighter import MOST_ROUNDS, Fighter, Health
from dantian.games.unending.combat.odds.grid import between
from dantian.games.unending.rules import Rules
from dantian.games.unending.terms import TRACKS, Track

Values = NDArray[Any]

OUT = -1
"""The number of the health of one who has fallen or yielded."""

_NEGLIGIBLE = 1e-18
_UNLIKELY = 1e-9
_FEW_SWEEPS = 30
_CURVE = 4
_CROWDING = 1.25


@lru_cache(maxsize=256)
def _rolls(pool: Pool) -> list[tuple[int, float]]:
    return [(net, chance) for net, chance in pool.distribution().items() if chance > _NEGLIGIBLE]


def _scores(move: Move, against: Move, rules: Rules) -> tuple[int, Values]:
    """The lowest score, and the chance of each from there up."""
    nets, chances = zip(*_rolls(move.throw.pool), strict=True)
    scores = np.array([move.score(net, against, rules) for net in nets])
    return int(scores.min()), np.bincount(scores - scores.min(), chances)


def leads(first: Move, second: Move, rules: Rules) -> tuple[NDArray[np.intp], Values]:
    """Each margin by which the first move can outscore the second, and its chance."""
    ours, our_chances = _scores(first, second, rules)
    theirs, their_chances = _scores(second, first, rules)
    chances = np.convolve(our_chances, their_chances[::-1])
    least = ours - theirs - len(their_chances) + 1
    return np.arange(len(chances)) + least, chances / chances.sum()


def points(margins: NDArray[np.intp], guard: Guard) -> NDArray[np.intp]:
    return np.array([guard.taken(margin) for margin in margins.tolist()])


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
        self._reach: dict[int, list[int]] = {}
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

    def place(self, tally: int, box: Track | None) -> Values:
        """The weight of each state in reach, in one with this tally and perhaps a box more."""
        weights, shares = np.zeros(self.width), self.all_shares[tally]
        at = len(self.levels) + self.tracks.index(box) * self.landings if box else 0
        count = self.landings if box else len(self.levels)
        weights[at : at + count] = shares[:count]
        return weights

    @cached_property
    def all_shares(self) -> Values:
        return np.array([self.shares(tally) for tally in range(self.fighter.threshold)])

    def _reached(self, tally: int) -> list[int]:
        """For each margin the tally reached, counting on past the threshold if a box is filled."""
        if tally not in self._reach:
            threshold = self.fighter.threshold
            # A margin past twice the threshold leaves no tally that a smaller one does not.
            blows = (blow(tally, n, threshold, self._rules) for n in range(2 * threshold + 1))
            self._reach[tally] = [each.tally + threshold * each.box for each in blows]
        return self._reach[tally]

    def matrix(
        self, margins: NDArray[np.intp], chances: Values, track: Track, start: Sequence[int]
    ) -> Values:
        """From each tally, the weight that blows by these margins give each state in reach."""
        shares, threshold, levels = self.all_shares, self.fighter.threshold, len(self.levels)
        rows = np.array(list(map(self._reached, start)))[:, np.minimum(margins, 2 * threshold)]
        tallies = np.array([np.bincount(row, chances, 2 * threshold) for row in rows])
        matrix = np.zeros((len(start), self.width))
        matrix[:, :levels] = tallies[:, :threshold] @ shares
        if track in self.tracks:
            at = levels + self.tracks.index(track) * self.landings
            matrix[:, at : at + self.landings] = tallies[:, threshold:] @ shares[:, : self.landings]
        return matrix


class Pairing:
    """What can come of one move of the first fighter meeting one of the second."""

    def __init__(self, stances: Sequence[Stance], wounds: list[Wounds], rules: Rules) -> None:
        self._wounds, self._rules = wounds, rules
        moves, guards = zip(*stances, strict=True)
        lead, chances = leads(moves[0], moves[1], rules)
        dealt = points(lead, guards[1]), points(-lead, guards[0])
        self._hits = [(each[each > 0], chances[each > 0]) for each in dealt]
        self._outcomes = lead, dealt[0] + dealt[1], np.cumsum(chances)
        self._tracks = [move.track for move in moves]
        self.harmless = np.zeros((2, 2))
        """The chance that no one is hurt, by who held the tempo and who then holds it."""
        glancing = dealt[0] + dealt[1] == 0
        for margin, chance in zip(lead[glancing], chances[glancing], strict=True):
            for holder in (0, 1):
                self.harmless[holder, tempo_after(holder, int(margin), rules)] += chance

    def roll(self, luck: float) -> tuple[int, int]:
        """The first's lead and the points that are dealt, for a number from 0 to 1."""
        lead, dealt, ends = self._outcomes
        at = ends.searchsorted(luck * ends[-1])
        return int(lead[at]), int(dealt[at])

    @cached_property
    def from_any_tally(self) -> list[Values]:
        """Like `matrices`, but from every tally against the loser."""
        every = (range(loser.fighter.threshold) for loser in self._wounds[::-1])
        return [self._matrix(winner, self.harmless, start) for winner, start in enumerate(every)]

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
        """The steps that leave the first with the tempo, and those that leave the second with it.

        Each is stacked by who held the tempo before.
        """
        return [self._matrix(winner, self.harmless) for winner in (0, 1)]

    @cached_property
    def hurried(self) -> list[Values]:
        """The same for moves that spend nothing. A round that changes nothing either is as good
        as never played: taking it out saves hundreds of sweeps, and leaves the answer the same."""
        idle = np.where(self.harmless.diagonal() < 1 - 1e-9, self.harmless.diagonal(), 0)
        going_on = (1 - idle)[:, np.newaxis, np.newaxis]
        return [self._matrix(winner, self.harmless - np.diag(idle)) / going_on for winner in (0, 1)]

    def _matrix(self, winner: int, harmless: Values, start: Sequence[int] = ()) -> Values:
        loser = self._wounds[1 - winner]
        start = start or loser.levels
        hits = loser.matrix(*self._hits[winner], self._tracks[winner], start)
        unhurt = np.zeros(hits.shape)
        unhurt[:, : len(loser.levels)] = loser.all_shares[start]
        return np.stack([hits + harmless[t, winner] * unhurt for t in (0, 1)])
