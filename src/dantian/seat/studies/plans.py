"""What should I do? The spread of a script's end state, and the time that it takes to a goal."""

from __future__ import annotations

import operator
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from dantian.chance.exact import Walk, advance
from dantian.chance.simulate import HERE, Sample, Workers, exact_or_simulated
from dantian.chance.spread import Odds, Outcome, outcome_of, worded
from dantian.engine import Table
from dantian.engine.changes import values_of
from dantian.engine.schema.fields import value_at
from dantian.engine.schema.plain import differences
from dantian.engine.sheets import Key
from dantian.engine.tape import Tape
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Forbidden, Invalid, Refused
from dantian.names import fold
from dantian.numbers import parse_number
from dantian.play.permission import THE_GM, Who
from dantian.play.rehearsal import check_answers, rehearse
from dantian.play.run import rules_for, run
from dantian.play.script_check import check_script
from dantian.seat.studies.forecast import unanswerable, unrolled
from dantian.store.steps import Play, Step

USUAL_CAP = 100
MOST_CAP = 10_000
_BUDGET = 30_000
_LINE_WORK = 400
_SCOUTS = 30
_MOST_WATCHED = 16
_GOAL = re.compile(r"(.+?)\s*(>=|<=|!=|==|=|>|<)\s*(.+)")
_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def _shown(world: World, key: Key) -> dict[str, Any]:
    return values_of(Table(world), record) if (record := world.get(key)) else {}


@dataclass(frozen=True)
class Watch:
    """One value of one sheet, as `show` gives it."""

    key: Key
    path: str

    @staticmethod
    def parse(world: World, text: str) -> Watch:
        return Watch(*world.locate_field(text))

    def read(self, world: World, *, known: bool = False) -> Any:
        return value_at(_shown(world, self.key), self.path, known=known)

    def __str__(self) -> str:
        return f"{self.key[1] or self.key[0]}.{self.path}"


@dataclass(frozen=True)
class Goal:
    watch: Watch
    sign: str
    wanted: str

    @staticmethod
    def parse(world: World, text: str) -> Goal:
        field, sign, wanted = (
            parts.groups() if (parts := _GOAL.fullmatch(text)) else (text, "=", "true")
        )
        if sign in _SIGNS:
            parse_number(wanted)
        return Goal(Watch.parse(world, field), sign, wanted)

    def met(self, world: World) -> bool:
        value = self.watch.read(world)
        if isinstance(value, int | float) and not isinstance(value, bool):
            compare = _SIGNS.get(self.sign, operator.ne if self.sign == "!=" else operator.eq)
            return bool(compare(parse_number(str(value)), parse_number(self.wanted)))
        if isinstance(value, dict):
            raise Invalid(f"{self.watch} has parts. Name one: {', '.join(value)}.")
        words = [fold(str(worded(v))) for v in (value if isinstance(value, list) else [value])]
        return self.sign not in _SIGNS and (fold(self.wanted) in words) != (self.sign == "!=")


@dataclass(frozen=True)
class _Position:
    world: World
    refused: int = 0
    """The line that the rules refused, which ends the plan."""


@dataclass(frozen=True)
class Plan:
    """A script that is played once, or over and over until a goal is met."""

    world: World
    calls: Sequence[Play]
    goal: Goal | None = None
    cap: int = USUAL_CAP
    watches: Sequence[Watch] = ()

    @cached_property
    def _rules(self) -> list[Any]:
        return [rules_for(self.world, call) if call.rules else None for call in self.calls]

    def _step(self, index: int, at: _Position, tape: Tape) -> _Position:
        call = self.calls[index]
        if at.refused:
            return at
        tape.advance = list(call.choose)
        try:
            played = run(call, at.world, tape, self._rules[index])
        except Forbidden:
            raise
        except Refused:
            return _Position(at.world, call.line or index + 1)
        if played.question:
            raise unanswerable(played.question, None)
        return _Position(played.table.world)

    def _ended(self, at: _Position, repeats: int) -> bool:
        if self.goal is None:
            return repeats == 1
        return bool(at.refused) or repeats == self.cap or self.goal.met(at.world)

    def _outcome(self, at: _Position, repeats: int) -> Outcome:
        found: dict[str, Any] = {}
        if self.goal:
            reached = self.goal.met(at.world)
            found = {"repeats": repeats if reached else "not reached", "reached": reached}
        found["refused"] = f"at line {at.refused}" if at.refused else None
        shown = {key: _shown(at.world, key) for key in {watch.key for watch in self.watches}}
        watched = {str(w): value_at(shown[w.key], w.path, known=False) for w in self.watches}
        return outcome_of(found | watched)

    def sample(self, tape: Tape) -> tuple[_Position, int]:
        at, repeats = _Position(self.world), 0
        while not self._ended(at, repeats):
            for index in range(len(self.calls)):
                at = self._step(index, at, tape)
            repeats += 1
            if isinstance(tape, Sample):
                tape.work += _LINE_WORK * len(self.calls)
        return at, repeats

    def __call__(self, tape: Tape) -> Outcome:
        return self._outcome(*self.sample(tape))

    def _identity(self, at: _Position) -> Hashable:
        return at.refused, repr(sorted(at.world.changes.items()))

    def chained(self) -> Odds:
        """Exact odds, a line at a time, with equal states merged."""
        walk = Walk(_BUDGET)
        return walk.odds(self._endings(walk))

    def _endings(self, walk: Walk) -> Iterator[tuple[Outcome, float]]:
        states, repeats = [(_Position(self.world), 1.0)], 0
        while states:
            going = []
            for at, chance in states:
                if self._ended(at, repeats):
                    yield self._outcome(at, repeats), chance
                else:
                    going.append((at, chance))
            for index in range(len(self.calls)):
                going = advance(walk, going, partial(self._step, index), self._identity)
            states, repeats = going, repeats + 1


def _scouted(plan: Plan) -> Iterator[World]:
    return (plan.sample(Sample(f"scout {number}"))[0].world for number in range(_SCOUTS))


def _worth_watching(plans: Sequence[Plan]) -> list[Watch]:
    """The stocks that the game counts as risks, and the players' numbers that any plan changes."""
    world, ours = plans[0].world, plans[0].world.readers().names
    risks: dict[Watch, None] = {}
    moves = defaultdict[Watch, list[tuple[int, Any]]](list)
    for number, end in enumerate(end for plan in plans for end in _scouted(plan)):
        for key in end.changes:
            old, new = world.get(key), end.get(key)
            if old and new and key[0] in world.game.characters and (key[1] in ours or not ours):
                risks |= {Watch(key, path): None for path in world.game.risks}
                shown = values_of(Table(world), old), values_of(Table(end), new)
                for path, was, now in differences(*shown, ""):
                    if type(now) in (int, float) and isinstance(was or 0, int | float):
                        moves[Watch(key, path[1:])].append((number, now - (was or 0)))
    # Of values that always move together, such as a stock and its one part, the first will do.
    distinct: dict[Hashable, Watch] = {}
    for watch in sorted(moves, key=lambda watch: watch.path.count(".")):
        distinct.setdefault((watch.key, *moves[watch]), watch)
    return list(risks | dict.fromkeys(distinct.values()))[:_MOST_WATCHED]


def _check_spelling(plans: Sequence[Plan], watch: Watch) -> None:
    """A value may not exist until a plan makes it, so the plans' ends are searched as well."""
    try:
        watch.read(plans[0].world, known=True)
    except Invalid:
        if all(watch.read(end) is None for plan in plans for end in _scouted(plan)):
            raise


def plans_for(
    world: World,
    scripts: Sequence[Sequence[Step]],
    until: str | None = None,
    watch: Sequence[str] = (),
    cap: int = USUAL_CAP,
) -> list[Plan]:
    """Plans that all watch the same values, so that they can stand side by side."""
    if not 1 <= cap <= MOST_CAP:
        raise Invalid(f"A plan repeats 1 to {MOST_CAP:,} times.")
    plays = [[*map(unrolled, steps)] for steps in scripts]
    for calls in plays:
        check_script(calls, world)
        # A plan whose first line the rules refuse has no odds worth giving.
        rehearse(calls[0], world, 0)
        if calls[0].choose:
            check_answers(calls[0], world, strictly=True)
    goal = Goal.parse(world, until) if until else None
    plans = [Plan(world, calls, goal, cap) for calls in plays]
    watches = [Watch.parse(world, text) for text in watch]
    for watched in [*watches, *([goal.watch] if goal else [])]:
        _check_spelling(plans, watched)
    if not watches:
        watches = [w for w in _worth_watching(plans) if not goal or w.path in world.game.risks]
    return [replace(plan, watches=watches) for plan in plans]


def compare(
    world: World,
    scripts: Mapping[str, Sequence[Step]],
    *,
    until: str | None = None,
    watch: Sequence[str] = (),
    cap: int = USUAL_CAP,
    trials: int | None = None,
    seed: int | None = None,
    workers: Workers = HERE,
    who: Who = THE_GM,
) -> list[Odds]:
    """The odds of each named script."""
    plans = plans_for(as_known(world, who.viewer), list(scripts.values()), until, watch, cap)
    return [
        replace(exact_or_simulated(plan.chained, plan, trials, seed, workers), title=name)
        for name, plan in zip(scripts, plans, strict=True)
    ]
