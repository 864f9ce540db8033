"""What should I do? The spread of a script's end state, and the time that it takes to a goal."""

from __future__ import annotations

import dataclasses
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from dantian.chance.exact import Walk, advance
from dantian.chance.sample import Sample
from dantian.chance.simulate import HERE, USUAL_TRIALS, Workers, exact_or_simulated
from dantian.chance.spread import (
    NOT_REACHED,
    Odds,
    Outcome,
    Skip,
    Tally,
    outcome_of,
)
from dantian.commands.script import steps_of
from dantian.engine.sheets import Key
from dantian.engine.tape import Tape
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid, Refused, Unknown
from dantian.numbers import counted
from dantian.play.permission import THE_GM, Who
from dantian.play.rehearsal import check_answers
from dantian.play.script_check import check_script
from dantian.seat.studies.forecast import unrolled
from dantian.seat.studies.goal_reading import GoalReader
from dantian.seat.studies.goals import Goal
from dantian.seat.studies.lines import PlanLine, Position, Skipped, Stage, kind_of
from dantian.seat.studies.watch import (
    Move,
    Moves,
    Rank,
    Watch,
    moved,
    moves,
    watched,
    worth_watching,
)
from dantian.store.steps import Play, Step

USUAL_CAP = 100
MOST_CAP = 10_000
_BUDGET = 15_000
"""For exact odds. It is about what a simulation costs."""
_CLOSE_ENOUGH = 0.02
"""Of the mean time to a goal."""
_MOST_CHARTED = 4
_CONDITION = re.compile(r"\s*(if|when|while|unless)\s+(.+?):\s+", re.IGNORECASE)


class End(NamedTuple):
    """How one trial of a plan came out."""

    repeats: int
    reached: bool
    skipped: tuple[Skipped, ...]
    watched: Outcome
    moves: Moves
    obstacle: str
    time_passed: bool


@dataclass(frozen=True)
class Plan:
    """Lines that are played once, or over and over until a goal is met."""

    stage: Stage
    lines: Sequence[PlanLine]
    names: Mapping[int, str]
    """Each line's command or label, by its number."""
    goal: Goal | None = None
    cap: int = USUAL_CAP
    watches: Sequence[Watch] = ()
    called: Mapping[int, str] = dataclasses.field(default_factory=dict)
    """What readers know each line as."""

    @cached_property
    def _named(self) -> frozenset[Key]:
        return self.stage.named(self.lines, self.goal)

    def _ended(self, at: Position, repeats: int) -> End | None:
        reached = self.goal is not None and self.goal.met(at.world)
        if not reached and repeats < (self.cap if self.goal else 1):
            return None
        return self.end(at, repeats, reached)

    def end(self, at: Position, repeats: int, reached: bool) -> End:
        tests = self.goal.tests if self.goal else []
        aims = [test.watch for test in tests if test.number is not None]
        return End(
            repeats,
            reached,
            at.skipped,
            watched(self.watches or aims, at.world),
            () if self.watches else moves(self.stage.world, at.world, self._named, self.stage.eye),
            self.stage.obstacle(self.goal, at.world) if self.goal and not reached else "",
            self.stage.time_has_passed(at.world),
        )

    def __call__(self, tape: Tape) -> End:
        at, repeats = Position(self.stage.world), 0
        while not (end := self._ended(at, repeats)):
            for line in self.lines:
                at = self.stage.play(line, at, tape, self.goal)
            repeats += 1
        return end

    def chained(self, budget: int = _BUDGET) -> Tally[End]:
        """Exact odds, a line at a time, with equal states merged."""
        walk = Walk(budget)
        return walk.tally(self._endings(walk))

    def _endings(self, walk: Walk) -> Iterator[tuple[End, float]]:
        states, repeats = [(Position(self.stage.world), 1.0)], 0
        steps = [partial(self.stage.play, line, goal=self.goal) for line in self.lines]
        identity = partial(Position.identity, start=self.stage.world)
        usual, at, costs = self(Sample("")).repeats, states[0][0], []
        for step in steps if usual else ():
            at, cost = walk.glance(partial(step, at))
            costs.append(cost)
        while states:
            going = []
            for at, chance in states:
                if end := self._ended(at, repeats):
                    yield end, chance
                else:
                    going.append((at, chance))
            repeats += 1
            for place, step in enumerate(steps, 1):
                ahead = sum(costs[place:]) + sum(costs) * max(usual - repeats, 0)
                going = advance(walk, going, step, identity, ahead)
            states = going


def reported(
    plans: Mapping[str, Plan], tallies: Sequence[Tally[End]], unit: str = "repeat"
) -> list[Odds]:
    """The odds of plans that all watch the same values, so that they can stand side by side."""
    ends = [end for tally in tallies for end in tally.weights]
    asked = {field for end in ends for field, _ in end.watched}
    chosen = [m for m in worth_watching(end.moves for end in ends) if m.field not in asked]
    risks = frozenset(move.field for move in chosen if move.rank is Rank.RISK)
    lesser = [move.field for move in chosen if move.field not in risks]
    found = []
    for (title, plan), tally in zip(plans.items(), tallies, strict=True):
        minor = [m.field for m in chosen if m.rank >= Rank.BYSTANDER] + lesser[_MOST_CHARTED:]
        if plan.goal:
            minor = [*lesser, *(() if plan.watches else asked)]

        def outcome(end: End, goal: Goal | None = plan.goal) -> Outcome:
            repeats = end.repeats if end.reached else NOT_REACHED
            told: dict[str, object] = {"repeats": repeats, "reached": end.reached} if goal else {}
            told["refused"] = f"at line {end.skipped[0].line}" if end.skipped else None
            return outcome_of(told) + end.watched + moved(end.moves, chosen)

        found.append(
            replace(
                tally.odds(outcome),
                title=title,
                goal=str(plan.goal or ""),
                aim=plan.goal.clause if plan.goal else "",
                unit=unit,
                horizon=plan.cap,
                notes=tuple(_notes(plan, tally, unit)),
                skips=tuple(_skips(plan, tally)),
                called=plan.called,
                risks=risks,
                minor=frozenset(minor),
            )
        )
    unsaid = frozenset(_no_news(found, chosen))
    return [replace(odds, unsaid=unsaid) for odds in found]


def _no_news(found: Sequence[Odds], chosen: Sequence[Move]) -> Iterator[str]:
    """What the skips and the chart of repeats tell better, a risk that never comes about, and
    whatever is bound to follow from reaching the goal or from the time that it takes."""

    def values(field: str) -> set[object]:
        return {value for odds in found if field in odds.spreads for value in odds[field].chances}

    yield from ("refused", "reached")
    yield from (m.field for m in chosen if m.rank is Rank.RISK and values(m.field) == {m.was})
    if found[0].goal and any(odds["reached"].probability(True) for odds in found):
        yield from (field for field in found[0].minor if len(values(field)) == 1)
    if found[0].goal:
        yield from (move.field for move in chosen if move.rank is Rank.STATE)


def _notes(plan: Plan, tally: Tally[End], unit: str) -> Iterator[str]:
    if plan.goal and plan.goal.met(plan.stage.world):
        yield "The goal is met already."
    elif plan.goal and not any(end.reached for end in tally.weights):
        how = "No trial reaches the goal" if tally.trials else "The goal cannot be reached"
        within = counted(max(end.repeats for end in tally.weights), unit)
        obstacle = max(tally.weights, key=lambda end: tally.weights[end]).obstacle
        # What stands in the way from the start comes before whatever a plan brings on itself.
        first = plan.stage.obstacle(plan.goal, plan.stage.world)
        if first and obstacle and kind_of(first) != kind_of(obstacle):
            obstacle = f"To begin with: {first}"
        yield f"{how} within {within}. {obstacle}".strip()


def _skips(plan: Plan, tally: Tally[End]) -> Iterator[Skip]:
    causes: dict[tuple[int, str], str] = {}
    times, chances = (defaultdict[tuple[int, str], float](float) for _ in range(2))
    for end, chance in sorted(tally.chances(), key=lambda each: -each[1]):
        for skip in end.skipped:
            causes.setdefault(skip.kind, skip.cause)
            times[skip.kind] += chance * skip.times
            chances[skip.kind] += chance
    for kind in sorted(causes, key=lambda kind: (kind[0], -times[kind])):
        yield Skip(kind[0], plan.names[kind[0]], causes[kind], min(chances[kind], 1), times[kind])


class Script(NamedTuple):
    """A plan as it was written."""

    plays: list[Play]
    conditions: dict[int, tuple[str, str]]
    """The first word and the test that stand before a line, by its number."""

    @staticmethod
    def read(lines: str | Sequence[Step], world: World) -> Script:
        conditions = {}
        if isinstance(lines, str):
            texts = re.split(r"\r\n?|\n", lines)
            for number, text in enumerate(texts, 1):
                if found := _CONDITION.match(text):
                    conditions[number] = found[1].lower(), found[2]
                    texts[number - 1] = text[found.end() :]
            lines = "\n".join(texts)
        plays = [*map(unrolled, steps_of(lines, world.game))]
        try:
            check_script(plays, world)
        except Invalid as error:
            # A condition may be there just because its line cannot be played yet.
            guarded = str(error.place[0]) in (f"line {number}" for number in conditions)
            if not guarded or (isinstance(error, Unknown) and error.nearest):
                raise
        if plays[0].choose:
            check_answers(plays[0], world, strictly=True)
        return Script(plays, conditions)

    def guard(self, lines: Iterable[PlanLine], reader: GoalReader) -> list[PlanLine]:
        """Its lines, with their conditions."""
        return [
            replace(line, condition=reader.goal(given[1]), unless=given[0] == "unless")
            if (given := self.conditions.get(line.number))
            else line
            for line in lines
        ]


def check_cap(cap: int) -> None:
    if not 1 <= cap <= MOST_CAP:
        raise Invalid(f"A plan repeats 1 to {MOST_CAP:,} times.", field="cap")


def compare(
    world: World,
    scripts: Mapping[str, str | Sequence[Step]],
    *,
    until: str | Sequence[str] | None = None,
    watch: Sequence[str] = (),
    cap: int = USUAL_CAP,
    trials: int | None = None,
    seed: int | None = None,
    workers: Workers = HERE,
    who: Who = THE_GM,
) -> list[Odds]:
    """The odds of each named script."""
    check_cap(cap)
    stage, read = Stage(as_known(world, who.viewer), who), {}
    for name, text in scripts.items():
        try:
            read[name] = Script.read(text, stage.world)
        except Refused as error:
            raise error.within(name) from None
    lines = {name: [stage.line(play, play.line) for play in s.plays] for name, s in read.items()}
    reader = stage.reader(list(lines.values()))
    goal, watches = reader.goal(until), [*map(reader.watch, watch)]
    plans = {}
    for name, script in read.items():
        names = {play.line: stage.command(play) for play in script.plays}
        called = {n.number: f"Line {n.number} ({stage.heading(n)})" for n in lines[name]}
        guarded = script.guard(lines[name], reader)
        plans[name] = Plan(stage, guarded, names, goal, cap, watches, called)
    if workers.steps:
        workers.steps.expect(len(plans))
    needs, budget = _needs if goal else None, workers.budget(_BUDGET)
    tallies = [
        exact_or_simulated(partial(plan.chained, budget), plan, trials, seed, workers, needs=needs)
        for plan in plans.values()
    ]
    units = set(map(_unit, plans.values(), tallies))
    found = reported(plans, tallies, units.pop() if len(units) == 1 else "repeat")
    cautions = map(_caution, plans.values(), tallies)
    found = [replace(odds, caution=told) for odds, told in zip(found, cautions, strict=True)]
    if len(plans) > 1:
        return found
    ((name, plan),) = plans.items()
    _check_playable(plan, tallies[0].weights)
    return [replace(found[0], heading=_heading(plan, name, scripts[name]))]


def _caution(plan: Plan, tally: Tally[End]) -> str:
    """Repeats are easily taken for weeks, and a goal for more than it tests."""
    if not plan.goal:
        return ""
    timeless = all(end.repeats and not end.time_passed for end in tally.weights)
    told = [plan.stage.standstill(plan.lines)] if timeless else []
    return " ".join(filter(None, [*told, *plan.stage.provisos(plan.goal)]))


def _heading(plan: Plan, name: str, script: object) -> str:
    """Whose plan it is, and its name unless that is only "plan" or the lines themselves."""
    if name.casefold().startswith("plan "):
        return name
    actor = plan.stage.actor(line.play for line in plan.lines)
    whose = f"{actor[1]}'s plan" if actor else "The plan"
    nameless = name.casefold() in ("plan", "-") or name.replace("; ", "\n") == script
    return whose if nameless else f"{whose}: {name}"


def _unit(plan: Plan, tally: Tally[End]) -> str:
    """A repeat in which one week always passes is a week."""
    unit, line = plan.stage.period(plan.lines) or ("repeat", 0)
    skipped = any(skip.line == line for end in tally.weights for skip in end.skipped)
    return "repeat" if skipped else unit


def _needs(tally: Tally[End]) -> int:
    """The trials that put the mean time to a goal within its margin, with some to spare."""
    if not all(end.reached for end in tally.weights):
        return USUAL_TRIALS
    times = tally.odds(lambda end: (("repeats", end.repeats),))["repeats"]
    margin = times.margin / (times.mean or 1)
    return math.ceil(1.05 * tally.trials * (margin / _CLOSE_ENOUGH) ** 2)


def _check_playable(plan: Plan, ends: Iterable[End]) -> None:
    """A plan of which the rules refuse every line has no odds worth giving."""
    lines = plan.lines
    if any(line.condition for line in lines):
        return
    for end in ends:
        if not end.skipped or sum(skip.times for skip in end.skipped) < end.repeats * len(lines):
            return
    raise Illegal(end.skipped[0].cause).within(f"line {end.skipped[0].line}")
