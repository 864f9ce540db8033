"""A fight of more than two, simulated with all its trials at once.

A fighter's means and health are each one number in each trial. What the rules make of them is
asked of the rules themselves, once for each state that comes up, and kept in a table.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dantian.dice import TooWide
from dantian.games.unending.combat.exchange import Stance, blow
from dantian.games.unending.combat.fighter import (
    CLOCK,
    MOST_ROUNDS,
    MOST_THRESHOLD,
    Corner,
    Field,
    Fighter,
    Health,
    Means,
    Position,
)
from dantian.games.unending.combat.moment import Moment, Standing
from dantian.games.unending.combat.odds.team_play import (
    Exchange,
    boxes_code,
    prices_of,
    shared,
)
from dantian.games.unending.combat.odds.wounds import Rolls, Values, Whole
from dantian.games.unending.combat.sides import side_that_aims
from dantian.games.unending.rules import Rules
from dantian.games.unending.terms import TRACKS

TRIALS = 10_000
"""Enough for each chance to be within a point, 95 times in 100."""

_LEAST_TRIALS = 600
_WORK = 12e6
"""Clashes times pairs of fighters. Past this the trials are halved, and again at each half more."""
_MOST_FIGHTERS = 16
_MOST_STANCES = 60
_MOST_ENTRIES = 20_000_000
_UNASKED = -1


class Ends(NamedTuple):
    trials: int
    winners: list[float]
    """The chance of the first side, of the second, and of neither."""
    rounds: dict[int, float]
    fell: list[float]
    injured: list[float]


class _Asked:
    """A rule on whole numbers, applied to arrays of them. Its answers are 0 or more."""

    def __init__(self, rule: Callable[..., int], *sizes: int, dtype: type = np.intp) -> None:
        if math.prod(sizes) > _MOST_ENTRIES:
            raise TooWide("the fighters have too much anam or too many charges to tabulate")
        self._rule = rule
        self._answers: Whole = np.full(sizes, _UNASKED, dtype)

    def __call__(self, *given: Whole | int) -> Whole:
        # An argument with one possible value is one that the rule does not look at.
        keys = tuple(
            np.broadcast_arrays(
                *(g * (n > 1) for g, n in zip(given, self._answers.shape, strict=True))
            )
        )
        answers: Whole = self._answers[keys]
        if (unasked := answers == _UNASKED).any():
            for key in set(zip(*(each[unasked].tolist() for each in keys), strict=True)):
                self._answers[key] = self._rule(*key)
            answers = self._answers[keys]
        return answers


class _Person:
    """One fighter's means and health as numbers, and the rules that need no foe."""

    def __init__(self, corner: Corner, foes: dict[str, int], everyone: int) -> None:
        self.fighter = fighter = corner.fighter
        self.purse = corner.means.anam + sum(dose.anam * dose.stock for dose in fighter.doses) + 1
        self._means = (*(uses + 1 for uses in corner.means.uses), self.purse)
        left, wards, cures = corner.health
        most = fighter.boxes if cures else left
        self._health = tuple(n + 1 for n in (*most, *wards, cures))
        self.start = self.means_code(corner.means), self._health_code(corner.health)
        self.states, healths = math.prod(self._means), math.prod(self._health)
        tactic = fighter.tactic
        self.fills = healths if "their boxes" in tactic.watches or fighter.strains else 1
        """How many healths their tactic and their effects tell apart."""
        amounts = self.purse if "their anam" in tactic.watches else 1

        def moment(anam: int, health: int) -> Moment:
            return Moment(fighter.standing(self.health(health), anam))

        def struck(health: int, track: int, anam: int) -> int:
            after = fighter.struck(self.health(health), list(TRACKS)[track], anam)
            return self._health_code(after) if after else 0

        def target(standing: int, anam: int, health: int) -> int:
            among = [name for name, place in foes.items() if standing >> place & 1]
            return foes.get(tactic.target(moment(anam, health), among), everyone)

        self.struck = _Asked(struck, healths, len(TRACKS), amounts)
        self.boxes = _Asked(lambda health: boxes_code(self.health(health).left), healths)
        self.yields = _Asked(lambda *state: tactic.yields(moment(*state)), amounts, self.fills)
        self.target = _Asked(
            target, 2**everyone if tactic.named("target") else 1, amounts, self.fills
        )
        self.ready = self.changing(lambda m, h: fighter.ready(m, self.health(h)), self.fills)
        self.kept_up = self.changing(fighter.kept_up)

    def changing(self, rule: Callable[..., Means], *sizes: int) -> _Asked:
        """A rule that changes their means."""
        return _Asked(
            lambda code, *more: self.means_code(rule(self.means(code), *more)), self.states, *sizes
        )

    def means(self, code: int) -> Means:
        *uses, anam = map(int, np.unravel_index(code, self._means))
        return Means(tuple(uses), anam)

    def means_code(self, means: Means) -> int:
        return int(np.ravel_multi_index((*means.uses, means.anam), self._means))

    def health(self, code: int) -> Health:
        counts = tuple(map(int, np.unravel_index(code, self._health)))
        return Health(counts[: len(TRACKS)], counts[len(TRACKS) : -1], counts[-1])

    def _health_code(self, health: Health) -> int:
        return int(np.ravel_multi_index((*health.left, *health.wards, health.cures), self._health))


def _stances(fighter: Fighter) -> tuple[Stance, ...]:
    forms = (band.form for band in fighter.bands)
    return tuple(dict.fromkeys(Stance(move, form.guard) for form in forms for move in form.moves))


class _Side:
    """One of a pair: what they may pick against the other, and what blows do to them."""

    def __init__(self, person: _Person, fighter: Fighter, foe: Fighter, rules: Rules) -> None:
        self.stances, theirs = _stances(fighter), _stances(foe)
        if len(self.stances) > _MOST_STANCES or fighter.threshold > MOST_THRESHOLD:
            raise TooWide("a fighter has too many moves, or too high a threshold, to tabulate")
        places = {stance: place for place, stance in enumerate(self.stances)}

        def allowed(code: int, health: int, against: int) -> int:
            means, pick = person.means(code), theirs[against - 1].move if against else None
            now = fighter.moment(means, person.health(health))._replace(foe=Standing(foe.name))
            strain = fighter.strain(person.health(health))
            options, guard = (
                fighter.options(means, strain, rules),
                fighter.form(means, strain).guard,
            )
            moves = fighter.tactic.picks(options, now.picking(pick), rules)
            return sum(1 << places[Stance(move, guard)] for move in moves)

        def struck(tally: int, points: int) -> int:
            after = blow(tally, points, fighter.threshold, rules)
            return after.tally << 2 | after.box << 1 | after.injury

        self.answers = len(theirs) + 1 if fighter.tactic.narrows else 1
        # In a browser numpy's usual integer has only 32 bits.
        self.allowed = _Asked(allowed, person.states, person.fills, self.answers, dtype=np.int64)
        """The stances as bits: as the holder, then in answer to each of the foe's."""
        self.paid = person.changing(lambda m, n: fighter.paid(m, self.stances[n].move), len(places))
        self.most_points = fighter.threshold * max(math.ceil(rules.injury_at), 2)
        self.blow = _Asked(struck, fighter.threshold, self.most_points + 1)
        self.tracks = np.array([list(TRACKS).index(each.move.track) for each in self.stances])


class _Bout:
    """What stands between two, in every trial."""

    def __init__(self, position: Position, people: Sequence[_Person], trials: int) -> None:
        ours, theirs = (corner.fighter for corner in position.corners)
        rules = position.rules
        self.sides = _Side(people[0], ours, theirs, rules), _Side(people[1], theirs, ours, rules)
        stances = self.sides[0].stances, self.sides[1].stances
        self.exchange = shared(Exchange(stances, (ours.threshold, theirs.threshold), rules))
        self.tempo = np.full(trials, position.tempo)
        tallies = [min(corner.tally, corner.fighter.threshold - 1) for corner in position.corners]
        self.tallies = np.array([np.full(trials, tally) for tally in tallies])
        """Against each of the two."""
        self.rolls = Rolls(self.exchange.outcomes, rules)


class _Melee:
    def __init__(
        self, field: Field, trials: int, luck: np.random.Generator, hurried: bool = False
    ) -> None:
        self._hurried = hurried
        self.field, self.firsts, count = field, len(field.positions), len(field.names)
        self.rules = field.positions[0][0].rules
        self.sides = range(self.firsts), range(self.firsts, count)
        self.people = [
            _Person(corner, {field.names[n]: n for n in self.sides[place < self.firsts]}, count)
            for place, corner in enumerate(field.corners)
        ]
        self.bouts = {
            pair: _Bout(position, [self.people[place] for place in pair], trials)
            for pair, position in field.pairs.items()
        }
        starts = np.array([person.start for person in self.people]).T
        self.means, self.health = np.repeat(starts[:, :, np.newaxis], trials, axis=2)
        self.standing = np.ones((count, trials), bool)
        self.injured = np.zeros((count, trials), bool)
        self.rounds, self.idle = np.zeros((2, trials), int)
        self.weighs = any(person.fighter.tactic.style == "best" for person in self.people)
        self._luck = luck
        self.clashed = np.array([np.full(trials, name in field.clashed) for name in field.names])

    def play(self, budget: float) -> Ends:
        trials, work = len(self.rounds), 0.0
        rows = np.arange(trials)
        for number in range(MOST_ROUNDS):
            if not len(rows):
                break
            work += self._round(rows, self.field.rounds + number) * len(self.bouts)
            if work > budget and trials > 2 * _LEAST_TRIALS:
                trials, work = trials // 2, budget / 2
            going = self._running(rows) & (self.idle[rows] < self.rules.stalemate)
            rows = rows[going & (rows < trials)]
        first, second = (self.standing[side, :trials].any(axis=0) for side in self.sides)
        lengths, counts = np.unique(self.rounds[:trials], return_counts=True)
        return Ends(
            trials,
            [float(won.mean()) for won in (~second, ~first, first & second)],
            dict(zip(lengths.tolist(), (counts / trials).tolist(), strict=True)),
            (~self.standing[:, :trials]).mean(axis=1).tolist(),
            self.injured[:, :trials].mean(axis=1).tolist(),
        )

    def _running(self, rows: Whole) -> Whole:
        first, second = np.split(self.standing[:, rows], [self.firsts])
        return np.logical_and(first.any(axis=0), second.any(axis=0))

    def _anam(self, place: int, rows: Whole) -> Whole:
        anam: Whole = self.means[place, rows] % self.people[place].purse
        return anam

    def _awaited(self, rows: Whole) -> Whole:
        awaited: Whole = self.standing[:, rows] & ~self.clashed[:, rows]
        return awaited

    def _open(self, rows: Whole) -> Whole:
        """Who may clash next: `sides.open_to_clash`, in every trial."""
        awaited, standing = self._awaited(rows), self.standing[:, rows]
        halves = [np.where(awaited[s].any(axis=0), awaited[s], standing[s]) for s in self.sides]
        return np.concatenate(halves)

    def _mask(self, rows: Whole) -> Whole:
        """Who may clash next, as bits."""
        mask: Whole = (1 << np.arange(len(self.people))) @ self._open(rows)
        return mask

    def _next(self, side: range, rows: Whole, turn: int) -> Whole:
        """`sides.next_to_clash`, in every trial."""
        ranks = self._open(rows)[side].cumsum(axis=0)
        passed = np.where(self._awaited(rows)[side].any(axis=0), 0, turn % ranks[-1])
        places: Whole = side.start + (ranks > passed).argmax(axis=0)
        return places

    def _round(self, rows: Whole, number: int) -> int:
        """Play a round in these trials, and give the number of clashes."""
        self.rounds[rows] += 1
        self.idle[rows] += 1
        for place, person in enumerate(self.people):
            if person.fighter.tactic.orders:
                own = rows[self._awaited(rows)[place] & self._running(rows)]
                health = self.health[place, own]
                self.means[place, own] = person.ready(self.means[place, own], health)
                self.standing[place, own] = person.yields(self._anam(place, own), health) == 0
        clashes = 0
        for turn in range(max(map(len, self.sides))):
            if len(due := rows[self._awaited(rows).any(axis=0) & self._running(rows)]):
                pairs = np.array([self._next(side, due, turn) for side in self.sides])
                self._turn(due, pairs, side_that_aims(number, turn, self.rules))
                clashes += len(due)
        self.clashed[:, rows] = False
        for place, person in enumerate(self.people):
            if person.fighter.upkeep or CLOCK in person.fighter.limited:
                self.means[place, rows] = person.kept_up(self.means[place, rows])
        return clashes

    def _prices(self, rows: Whole) -> Values | None:
        if not self.weighs:
            return None
        anam = np.array([self._anam(place, rows) for place in range(len(self.people))])
        boxes = np.array([p.boxes(self.health[n, rows]) for n, p in enumerate(self.people)])
        return prices_of(self.field, self._hurried).at(anam, boxes, self.standing[:, rows])

    def _turn(self, rows: Whole, pairs: Whole, aiming: int | None) -> None:
        prices, count = self._prices(rows), len(self.people)
        free = np.zeros(len(rows), bool)
        aimers, aiming = () if aiming is None else self.sides[aiming], aiming or 0
        for place in aimers:
            person, own = self.people[place], np.flatnonzero(pairs[aiming] == place)
            at = rows[own]
            target = person.target(self._mask(at), self._anam(place, at), self.health[place, at])
            pairs[1 - aiming, own] = np.where(target < count, target, pairs[1 - aiming, own])
            free[own] = (target == count) & (person.fighter.tactic.style == "best")
        best, chosen = np.full(len(rows), -np.inf), np.full(len(rows), -1)
        picks = np.zeros((2, len(rows)), int)
        for number, (pair, own) in enumerate(self._candidates(rows, pairs, free, aiming)):
            if len(own):
                theirs = None if prices is None else prices[list(pair)].take(own, axis=2)
                worth, picked = self._pick(pair, rows[own], theirs)
                worth = -worth if aiming else worth
                better = worth > best[own]
                own = own[better]
                best[own], chosen[own], picks[:, own] = worth[better], number, picked[:, better]
        for number, pair in enumerate(self.bouts):
            if (own := chosen == number).any():
                self._clash(pair, rows[own], picks[:, own])

    def _candidates(
        self, rows: Whole, pairs: Whole, free: Whole, aiming: int
    ) -> Iterator[tuple[tuple[int, int], Whole]]:
        """Each pair, with the trials in which it could be the one to clash."""
        standing = self._open(rows)
        for pair in self.bouts:
            facing = (pairs[aiming] == pair[aiming]) & (
                free | (pairs[1 - aiming] == pair[1 - aiming])
            )
            yield pair, np.flatnonzero(facing & standing[pair[0]] & standing[pair[1]])

    def _pick(
        self, pair: tuple[int, int], rows: Whole, prices: Values | None
    ) -> tuple[Values, Whole]:
        """The worth of a clash to the first of the pair, and the two stances."""
        bout = self.bouts[pair]
        worth, picks = np.zeros(len(rows)), np.zeros((2, len(rows)), int)
        for holder in (0, 1):
            if not len(own := np.flatnonzero(bout.tempo[rows] == holder)):
                continue
            at, sign = rows[own], -1 if holder else 1
            offered, leads = self._allowed(pair, holder, at, np.zeros(1, int))
            replies, answers = self._allowed(pair, 1 - holder, at, offered + 1)
            leads, worths = leads[0], np.zeros((len(offered), len(replies), 1), np.float32)
            if prices is not None:
                among = (replies, offered) if holder else (offered, replies)
                worths = bout.exchange.worths(prices.take(own, axis=2), bout.tallies[:, at], among)
                worths = sign * worths.swapaxes(0, holder)
            worths, each = np.where(answers, worths, np.inf), np.arange(len(own))
            left = np.where(leads, worths.min(axis=1), -np.inf)
            pick = left.argmax(axis=0)
            worths = np.broadcast_to(worths, (len(leads), *worths.shape[1:]))
            picks[holder, own] = offered[pick]
            picks[1 - holder, own] = replies[worths[pick, :, each].argmin(axis=1)]
            worth[own] = sign * left[pick, each]
        return worth, picks

    def _allowed(
        self, pair: tuple[int, int], side: int, rows: Whole, against: Whole
    ) -> tuple[Whole, Whole]:
        """The stances that are open in any of these trials; and whether each of them is, in answer
        to each of these, in each trial."""
        own, place = self.bouts[pair].sides[side], pair[side]
        picks = (against if own.answers > 1 else np.zeros(1, int))[:, np.newaxis]
        bits = own.allowed(self.means[place, rows], self.health[place, rows], picks)
        ever = int(np.bitwise_or.reduce(bits, axis=None))
        stances = np.array([n for n in range(len(own.stances)) if ever >> n & 1])
        return stances, bits[:, np.newaxis] >> stances[:, np.newaxis] & 1 > 0

    def _clash(self, pair: tuple[int, int], rows: Whole, picks: Whole) -> None:
        bout = self.bouts[pair]
        lead, points = bout.rolls.roll(picks[0] * len(bout.sides[1].stances) + picks[1], self._luck)
        bout.tempo[rows] = bout.rolls.tempo_after[bout.tempo[rows], lead]
        for side, place in enumerate(pair):
            own, person, before = bout.sides[side], self.people[place], self.means[place, rows]
            self.clashed[place, rows] = True
            self.means[place, rows] = after = own.paid(before, picks[side])
            hit = (points > 0) & ((lead > 0) == side)
            self.idle[rows[hit | (after != before)]] = 0
            at = rows[hit]
            struck = own.blow(bout.tallies[side, at], np.minimum(points[hit], own.most_points))
            bout.tallies[side, at] = struck >> 2
            if (box := struck & 2 > 0).any():
                at, tracks = at[box], bout.sides[1 - side].tracks[picks[1 - side, hit][box]]
                was = self.health[place, at]
                now = person.struck(was, tracks, self._anam(place, at))
                self.injured[place, at] |= struck[box] & 1 > 0
                self.health[place, at], self.standing[place, at] = now, now > 0


def _check(field: Field) -> None:
    wards = {
        (p[s], duel.corners[s].fighter.wards) for p, duel in field.pairs.items() for s in (0, 1)
    }
    if len(field.names) > _MOST_FIGHTERS or len(wards) > len(field.names):
        raise TooWide("the fight is too large or too varied to tabulate")


@lru_cache(maxsize=32)
def usual_ends(field: Field) -> Ends:
    """The dice are the same every time, so that two fights differ only by what differs in them."""
    _check(field)
    return _Melee(field, TRIALS, np.random.default_rng(0)).play(_WORK)


def ends_of(field: Field, trials: int, seed: int | None, *, hurried: bool) -> Ends:
    """Just so many trials, in batches that fit in memory."""
    _check(field)
    luck = np.random.default_rng(seed and abs(seed))
    sizes = [min(TRIALS, trials - done) for done in range(0, trials, TRIALS)]
    batches = [_Melee(field, size, luck, hurried).play(math.inf) for size in sizes]
    rounds = defaultdict[int, float](float)
    for batch in batches:
        for length, chance in batch.rounds.items():
            rounds[length] += chance * batch.trials / trials

    def mean(chances: Iterable[list[float]]) -> list[float]:
        return list(map(float, np.average(list(chances), axis=0, weights=sizes)))

    winners, fell = mean(b.winners for b in batches), mean(b.fell for b in batches)
    return Ends(trials, winners, rounds, fell, mean(b.injured for b in batches))
