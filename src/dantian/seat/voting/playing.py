"""From a plan to the lines of the turn that plays it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import structs

from dantian.chance.simulate import Sample
from dantian.commands.script import read_script
from dantian.engine import Policy, Table
from dantian.engine.choices import Pause, Question
from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.play.script_check import check_script
from dantian.play.vote import COMMAND, VOTE, Choice, Plan, plan_from, settled
from dantian.seat.requests import Answer, Given, Play, Script
from dantian.store.suspended import all_waiting


class _Rulings(Sample):
    """Answers the vote's questions with what the GM has said so far, and guesses nothing."""

    def unanswered(self, question: Question, policy: Policy[Any] | None) -> Any:
        raise Pause(question)


class _Line(NamedTuple):
    pick: str
    """The line of the plan that it plays."""
    step: Play


def lines_of(world: World, plan: Plan, answers: Sequence[str]) -> list[_Line]:
    """What a plan plays: nothing, while the GM has yet to rule on some line of it."""
    tape = _Rulings("")
    tape.advance = list(answers)
    try:
        choices = settled(Table(world, tape), plan)
    except Pause:
        return []
    return [_Line(c.text, step) for c in choices for step in _steps(world, plan, c) * c.times]


def check_lines(world: World, lines: Sequence[_Line], given: Given | None = None) -> None:
    """Refuse what could never be played, by the plan's own words and not by a line's number."""
    numbered = [structs.replace(line.step, line=n) for n, line in enumerate(lines, 1)]
    try:
        if lines:
            check_script(numbered, world, given)
    except Refused as error:
        picks = {f"line {n}": f'"{line.pick}"' for n, line in enumerate(lines, 1)}
        error.place = [picks.get(str(place), place) for place in error.place]
        raise


def _steps(world: World, plan: Plan, choice: Choice) -> list[Play]:
    if choice.option is not None:
        return list(plan.ballot.options[choice.option].steps)
    return _commanded(world, choice.command) if choice.command else []


def _commanded(world: World, command: str) -> list[Play]:
    steps = read_script(command, world.game)
    if not all(isinstance(step, Play) for step in steps):
        raise Invalid("Give an action, not an answer.", field="value")
    return [structs.replace(step, line=0) for step in steps if isinstance(step, Play)]


def carried_on(answer: Answer, world: World) -> Answer | Script:
    """The answer to a vote's last question is followed by the plan itself, in the same turn."""
    waiting = all_waiting(world.rows)
    held = waiting.get(answer.id or (next(iter(waiting)) if len(waiting) == 1 else ""))
    if held is None or held.refused or held.play.action != VOTE:
        return answer
    if held.question.topic == COMMAND:
        check_lines(world, [_Line(answer.value, step) for step in _commanded(world, answer.value)])
    plan = plan_from(held.play.args["plan"])
    if not (lines := lines_of(world, plan, (*held.answers, answer.value, *answer.choose))):
        return answer
    check_lines(world, lines, answer)
    return Script(
        (Answer(answer.value, held.id), *(line.step for line in lines)),
        held.play.rules,
        secret=held.play.secret,
        dice=answer.dice,
        totals=answer.totals,
        seed=answer.seed,
        choose=answer.choose,
    )
