"""From a plan to the lines of the turn that plays it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import structs

from dantian.chance.sample import Sample
from dantian.commands.script import read_script
from dantian.engine import Policy, Table
from dantian.engine.choices import Pause, Question
from dantian.engine.game import Orders
from dantian.engine.tape import Probe, Reached
from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.play.rehearsal import rehearse
from dantian.play.run import run
from dantian.play.script_check import check_script
from dantian.play.vote import VOTE, Choice, Plan, Settling, plan_from
from dantian.seat.requests import Answer, Given, Play, Script
from dantian.seat.voting.blanks import fight_in, filled, has_blank, read_orders
from dantian.store.ballot import Ballot
from dantian.store.ids import scratch_ids
from dantian.store.suspended import all_waiting


class _Rulings(Sample):
    """Answers the vote's questions with what the GM has said so far, and guesses nothing."""

    def unanswered(self, question: Question, policy: Policy[Any] | None) -> Any:
        raise Pause(question)


class PickedStep(NamedTuple):
    pick: str
    """The line of the plan that it plays."""
    step: Play


class Foresight:
    """How things may stand after a plan's earlier picks, on dice that count for nothing."""

    def __init__(self, world: World) -> None:
        self._start = self._world = world
        self._ids, self._waiting = scratch_ids(), list[Play]()

    @property
    def worlds(self) -> list[World]:
        """Now, and then if that differs."""
        for number, step in enumerate(self._waiting):
            with suppress(Refused):
                self._world = self._after(step, self._world, number)
        self._waiting = []
        return [self._start] if self._world is self._start else [self._start, self._world]

    def play(self, steps: Sequence[Play]) -> None:
        self._waiting += [step for step in steps if not has_blank(step.args)]

    def _after(self, step: Play, world: World, number: int) -> World:
        return rehearse(step, world, number).table.world.saved(
            lambda _: self._ids.sheet(public=True)
        )

    def refusal(self, steps: Sequence[Play]) -> Refused | None:
        """Why the rules would refuse the first of these steps, both now and then."""
        if not steps or not _refusal(steps[0], self._start):
            return None
        return _refusal(steps[0], self.worlds[-1])


def _refusal(step: Play, world: World) -> Refused | None:
    try:
        with suppress(Reached):
            run(step, world, Probe())
    except Refused as error:
        return error
    return None


def orders_for(
    world: World, ballot: Ballot, pick: Choice, choices: Sequence[Choice]
) -> Orders | None:
    """The battle plan of a pick that is a fight."""
    lines = [c.text for c in choices if c.fight == pick.option and c.fight is not None]
    if pick.option is None or not lines:
        return None
    option = ballot.options[pick.option]
    steps = filled(option.steps, pick.fills)
    return read_orders(world, steps[: (fight_in(world, option) or 0) + 1], lines)


def steps_of(world: World, ballot: Ballot, pick: Choice, choices: Sequence[Choice]) -> list[Play]:
    """What one pick plays, with its repeats, and with any orders among the plan's `choices`."""
    if pick.option is None:
        return _commanded(world, pick.command) * pick.times if pick.command else []
    option = ballot.options[pick.option]
    steps = filled(option.steps, pick.fills)
    if (plan := world.game.battle_plan) and (orders := orders_for(world, ballot, pick, choices)):
        step = steps[at := fight_in(world, option) or 0]
        given = step.args.get(plan.argument, [])
        texts = [orders.text, *([given] if isinstance(given, str) else given)]
        steps[at] = structs.replace(step, args=step.args | {plan.argument: texts})
    return steps * pick.times


def _commanded(world: World, command: str) -> list[Play]:
    steps = read_script(command, world.game)
    if not all(isinstance(step, Play) for step in steps):
        raise Invalid("Give an action, not an answer.", field="value")
    return [structs.replace(step, line=0) for step in steps if isinstance(step, Play)]


def lines_for(world: World, ballot: Ballot, choices: Sequence[Choice]) -> list[PickedStep]:
    return [
        PickedStep(c.text, step) for c in choices for step in steps_of(world, ballot, c, choices)
    ]


def checked_lines(
    world: World, plan: Plan, answers: Sequence[str], given: Given
) -> list[PickedStep]:
    """What a plan plays: nothing, while the GM has yet to rule on some of it. What is settled so
    far is checked as a whole, since one pick may need what an earlier one made."""
    tape = _Rulings("")
    tape.advance = list(answers)
    settling, settled = Settling(Table(world, tape), plan), False
    with suppress(Pause):
        settling.run()
        settled = True
    lines = lines_for(world, plan.ballot, settling.choices)
    check_lines(world, lines, given if settled else None)
    return lines if settled else []


def check_lines(world: World, lines: Sequence[PickedStep], given: Given | None = None) -> None:
    """Refuse what could never be played, by the plan's own words and not by a line's number."""
    numbered = [structs.replace(line.step, line=n) for n, line in enumerate(lines, 1)]
    try:
        if lines:
            check_script(numbered, world, given)
    except Refused as error:
        picks = {f"line {n}": f'"{line.pick}"' for n, line in enumerate(lines, 1)}
        error.place = [picks.get(str(place), place) for place in error.place]
        raise


def carried_on(answer: Answer, world: World) -> Answer | Script:
    """The answer to a vote's last question is followed by the plan itself, in the same turn."""
    waiting = all_waiting(world.rows)
    held = waiting.get(answer.id or (next(iter(waiting)) if len(waiting) == 1 else ""))
    if held is None or held.refused or held.play.action != VOTE:
        return answer
    plan, answers = plan_from(held.play.args["plan"]), (*held.answers, answer.value, *answer.choose)
    if not (lines := checked_lines(world, plan, answers, answer)):
        return answer
    return Script(
        (Answer(answer.value, held.id), *(line.step for line in lines)),
        held.play.rules,
        secret=held.play.secret,
        dice=answer.dice,
        totals=answer.totals,
        seed=answer.seed,
        choose=answer.choose,
    )
