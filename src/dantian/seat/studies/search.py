"""Looking for the quickest picks, vote by vote, on a budget of lines played.

It first finds picks that reach the goal when they are made at every vote, or one set and then
another. Then it tries small changes, to all the votes and then to each in turn, and keeps those
that are quicker. Every plan meets the same dice, so a few trials can tell two apart.
"""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations, islice
from statistics import fmean, stdev
from typing import NamedTuple

from dantian.chance.sample import Sample
from dantian.seat.studies.goals import Goal
from dantian.seat.studies.lines import PlanLine, Position, Stage

Picks = tuple[int, ...]
"""One vote's options, by their places on the ballot, in the order that they are played."""
Schedule = tuple[Picks, ...]
"""Each vote's picks. The last are made again for as long as it takes."""

_MOST_OPENINGS = 48
_FIRST_HORIZON = 3
_CHALLENGERS = 8
_MOST_TRIALS = 32


class Candidate(NamedTuple):
    label: str
    lines: Sequence[PlanLine]
    picks: int
    most: int
    """How often one plan may take it."""
    task: str = ""


class _Spent(Exception):
    """The budget is used up, or the time is."""


@dataclass
class _Moment:
    """Where one trial stands after some votes, and where each next vote has led."""

    at: Position | None
    """None if it was recalled from the journal, and has not been played again."""
    shortfall: float
    share: float = 1.0
    """How much of the last vote's picks it took to meet the goal."""
    way: tuple[_Moment, Picks, str] | None = None
    """The moment before it, and the picks and dice that led from there."""
    onward: dict[Picks, _Moment] = field(default_factory=dict)


Journal = list[tuple[float, float]]
"""The shortfall and share after each vote that a search has played. A search is the same every
time, so with these it gets back to where it stopped without playing them again."""


def picks_at(schedule: Schedule, vote: int) -> Picks:
    return schedule[min(vote, len(schedule) - 1)]


def _trimmed(votes: Sequence[Picks]) -> Schedule:
    last = len(votes) - 1
    while last and votes[last - 1] == votes[last]:
        last -= 1
    return tuple(votes[: last + 1])


@dataclass
class Search:
    stage: Stage
    choices: Mapping[int, Candidate]
    picks: int
    after: Sequence[PlanLine]
    """What is played after each vote's picks."""
    goal: Goal
    cap: int
    seed: int
    budget: int
    journal: Journal = field(default_factory=list)
    deadline: float = math.inf

    def __post_init__(self) -> None:
        self.finished = False
        """Whether it ran out of changes to try before it ran out of budget."""
        self.paused = False
        """Whether it stopped for the deadline."""
        self.horizon = min(_FIRST_HORIZON, self.cap)
        """How many votes it looks ahead."""
        self.usual = self.horizon
        """How many votes the best plan took in one trial."""
        self.arrives = False
        self.tried: set[Schedule] = set()
        self._roots: dict[int, _Moment] = {}
        self._votes, self._recalled = 0, len(self.journal)
        self._openings = self._mixes()
        self._field: list[Schedule] = [(picks,) for picks in self._openings]
        self.best: Schedule = self._field[0]

    # Playing

    def played(self, at: Position, picks: Picks, dice: str) -> tuple[list[Position], set[str]]:
        """The position after each pick and then after the vote, and the policies assumed.

        An option's dice do not depend on what else was picked.
        """
        taken, passed, policies = Counter[int](), [], set[str]()
        for place in (*picks, -1):
            taken[place] += 1
            tape = Sample(f"{self.seed}:{dice}:{place}:{taken[place]}")
            for line in self.choices[place].lines if place >= 0 else self.after:
                at = self.stage.play(line, at, tape, self.goal)
            passed.append(at)
            policies |= tape.policies
        return passed, policies

    def cost(self, picks: Picks) -> int:
        return sum(len(self.choices[place].lines) for place in picks) + len(self.after) + 1

    def _moments(self, schedule: Schedule, trial: int) -> Iterator[_Moment]:
        if trial not in self._roots:
            start = self.stage.world
            self._roots[trial] = _Moment(Position(start), self.goal.shortfall(start))
        moment = self._roots[trial]
        self.tried.add(schedule)
        for vote in range(self.horizon):
            if not moment.shortfall:
                return
            if (picks := picks_at(schedule, vote)) not in moment.onward:
                moment.onward[picks] = self._voted(moment, picks, f"{trial}:{vote}")
            yield (moment := moment.onward[picks])

    def _voted(self, moment: _Moment, picks: Picks, dice: str) -> _Moment:
        self.budget -= self.cost(picks)
        if self.budget < 0:
            raise _Spent
        self._votes += 1
        if self._votes <= self._recalled:
            return _Moment(None, *self.journal[self._votes - 1], (moment, picks, dice))
        self.paused = self._votes > self._recalled + 1 and time.monotonic() > self.deadline
        if self.paused:
            raise _Spent
        *passed, at = self.played(self._position(moment), picks, dice)[0]
        shortfall, share = self.goal.shortfall(at.world), 1.0
        if not shortfall:
            early = (n for n, then in enumerate(passed, 1) if self.goal.met(then.world))
            share = next(early, len(passed) + 1) / (max(len(passed), self.picks) + 1)
        self.journal.append((shortfall, share))
        return _Moment(at, shortfall, share)

    def _position(self, moment: _Moment) -> Position:
        unplayed = []
        while moment.at is None:
            assert moment.way
            before, picks, dice = moment.way
            unplayed.append((moment, picks, dice))
            moment = before
        at = moment.at
        for later, picks, dice in reversed(unplayed):
            at = later.at = self.played(Position(at.world), picks, dice)[0][-1]
        return Position(at.world)

    def _time(self, schedule: Schedule, trial: int, limit: int | None = None) -> float:
        """How many votes the goal takes, with the last in part. Past the horizon or the limit, a
        guess by how far short it is."""
        path = list(islice(self._moments(schedule, trial), limit))
        votes, moment = len(path), path[-1]
        return votes + 1 + moment.shortfall if moment.shortfall else votes - 1 + moment.share

    # Searching

    def run(self) -> Schedule:
        with suppress(_Spent):
            self._open()
            while self.arrives and self._improve():
                pass
            self.finished = True
        return self.best

    def _open(self) -> None:
        """Look ever further ahead until something reaches the goal."""
        while True:
            times: dict[Schedule, float] = {}
            for schedule in self._field:
                times[schedule] = self._time(schedule, 0)
                self.best = min(times, key=times.__getitem__)
            self._field.sort(key=times.__getitem__)
            if self._time(self.best, 0) <= self.horizon or self.horizon == self.cap:
                break
            self._field = self._field[:_MOST_OPENINGS] + self._sequels()
            self.horizon = min(self.horizon * 2, self.cap)
        self.usual = min(math.ceil(self._time(self.best, 0)), self.horizon)
        self.arrives = self._time(self.best, 0) <= self.horizon
        self.horizon = min(2 * self.usual + 4, self.cap)
        for schedule in self._field[1:_CHALLENGERS]:
            self._challenge(schedule)

    def _sequels(self) -> list[Schedule]:
        """If the leader came nearer and then stalled, each way of going on from there."""
        path = [moment.shortfall for moment in self._moments(self.best, 0)]
        stalled = path.index(min(path)) + 1
        if min(path) >= self._roots[0].shortfall or stalled == len(path):
            return []
        lead = [picks_at(self.best, vote) for vote in range(stalled)]
        sequels = (_trimmed([*lead, picks]) for picks in self._openings)
        return [schedule for schedule in sequels if schedule not in self.tried]

    def _improve(self) -> bool:
        """Try each change once, and say whether any was kept."""
        before, self.usual = self.best, min(math.ceil(self._time(self.best, 0)), self.horizon)
        spans = [(0, self.horizon)]
        for vote in range(self.usual):
            spans += [(vote, vote + 1), (vote + 1, self.horizon), (0, vote + 2)]
        for start, stop in spans:
            for picks in self.changes(picks_at(self.best, start)):
                votes = [picks_at(self.best, vote) for vote in range(self.horizon)]
                same = picks_at(self.best, start)
                votes[start:stop] = [picks if old == same else old for old in votes[start:stop]]
                if (schedule := _trimmed(votes)) not in self.tried:
                    self._challenge(schedule)
        return self.best != before

    def _challenge(self, schedule: Schedule) -> None:
        """It takes the lead if it is quicker on the same dice, by more than luck would explain."""
        gains: list[float] = []
        for trial in range(_MOST_TRIALS):
            held = self._time(self.best, trial)
            gains.append(held - self._time(schedule, trial, math.ceil(held) + 2))
            mean, count = fmean(gains), len(gains)
            if mean < -1 / count or (count >= 3 and mean <= 0):
                return
            if count >= 6 and mean > 2.5 * stdev(gains) / math.sqrt(count):
                self.best = schedule
                return

    def rivals(self, count: int) -> list[Schedule]:
        """The runners-up: the plans that do best while opening with other picks."""
        opening = self.best[0]
        others = dict.fromkeys([*self.changes(opening), *(s[0] for s in self._field)])
        plans = [plan for picks in others for plan in self._opening_with(picks)]
        plans += self._field[:count]
        scores: dict[Schedule, list[float]] = {
            plan: [] for plan in plans if sorted(plan[0]) != sorted(opening)
        }
        with suppress(_Spent):
            for trial in range(_MOST_TRIALS // 4):
                limit = math.ceil(self._time(self.best, trial)) + 3
                for plan in _by_score(scores)[: max(len(scores) >> trial, 2 * count)]:
                    scores[plan].append(self._time(plan, trial, limit) - limit)
        best: dict[Picks, Schedule] = {}
        for plan in _by_score(scores):
            best.setdefault(tuple(sorted(plan[0])), plan)
        return list(best.values())[:count]

    def _opening_with(self, picks: Picks) -> Iterator[Schedule]:
        """The best plan with other first picks: as it is, with what was missed made up at a later
        vote, and put off by a vote."""
        later = [picks_at(self.best, vote) for vote in range(1, len(self.best) + 2)]
        yield _trimmed([picks, *later])
        missed = Counter(self.best[0]) - Counter(picks)
        extra = Counter(picks) - Counter(self.best[0])
        for vote, planned in enumerate(later[:-1]):
            made_up = (*missed.elements(), *(Counter(planned) - extra).elements())
            if extra and extra <= Counter(planned) and self._allowed(made_up):
                yield _trimmed([picks, *later[:vote], made_up, *later[vote + 1 :]])
                break
        yield _trimmed([picks, *self.best])

    # The picks that the ballot allows

    def _allowed(self, picks: Picks) -> bool:
        spent = sum(self.choices[place].picks for place in picks)
        tasks = [self.choices[place].task for place in set(picks) if self.choices[place].task]
        if len(set(tasks)) < len(tasks):
            return False
        return spent <= self.picks and all(picks.count(p) <= self.choices[p].most for p in picks)

    def _filled(self, places: Sequence[int]) -> Picks:
        """As many as fit of these options, taken in turn."""
        picks: Picks = ()
        for place in [*places] * self.picks:
            picks = (*picks, place) if self._allowed((*picks, place)) else picks
        return tuple(sorted(picks))

    def _mixes(self) -> list[Picks]:
        """Each option by itself, then all together, then in pairs and threes."""
        places = list(self.choices)
        groups = (group for size in (2, 3) for group in combinations(places, size))
        mixes = [*([place] for place in places), places, *islice(groups, 10 * _MOST_OPENINGS)]
        return list(dict.fromkeys(map(self._filled, mixes)))[: max(_MOST_OPENINGS, len(places) + 1)]

    def changes(self, picks: Picks) -> list[Picks]:
        """The picks with one replaced, added, dropped or moved, or with all of a kind replaced."""
        found: list[Picks] = []
        for place in self.choices:
            found += [(*picks, place), (place, *picks)]
            for index in range(len(picks)):
                if index + 1 == len(picks) or picks[index] != picks[index + 1]:
                    found.append((*picks[:index], place, *picks[index + 1 :]))
            found.append(self._filled([place]))
        for index, place in enumerate(picks):
            rest = picks[:index] + picks[index + 1 :]
            found += [rest, (place, *rest), (*rest, place)]
        return [new for new in dict.fromkeys(found) if new != picks and self._allowed(new)]


def _by_score(scores: Mapping[Schedule, Sequence[float]]) -> list[Schedule]:
    """Those that have lasted more trials come first."""
    return sorted(scores, key=lambda plan: (-len(scores[plan]), sum(scores[plan])))


def spans_of(schedule: Schedule) -> Iterable[tuple[int, int | None, Picks]]:
    """Each stretch of votes with the same picks: its first, its last if it ends, and the picks."""
    starts = [n for n in range(len(schedule)) if not n or schedule[n] != schedule[n - 1]]
    for start, stop in zip(starts, [*starts[1:], None], strict=True):
        yield start + 1, stop, schedule[start]
