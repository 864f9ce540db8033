"""Time: rounds pass, and effects and arts run out."""

from collections.abc import Collection
from typing import Annotated

from msgspec import Meta, Struct, structs

from dantian.engine import action, close_round, elapse, with_entry
from dantian.errors import Illegal, Invalid
from dantian.games.qi.arts import end_art, prolong
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Clock, Cultivator
from dantian.games.qi.sheets.abilities import Running
from dantian.games.qi.terms import PERIODS, Period


class Passed(Struct, frozen=True):
    round: int


@action(book="Martial Arts and Mystic Arts", offer=["unit"])
def next_(
    table: Table,
    unit: Period = "round",
    count: Annotated[int, Meta(ge=1, le=100)] = 1,
    *,
    anyway: bool = False,
) -> Passed:
    """Let rounds pass, or end the scene or the day, and with it every art.

    Args:
        unit: What passes.
        count: How many rounds or days.
        anyway: Go on, though questions are still open.

    Example:
        round
        scene
    """
    clock = table.the(Clock)
    if unit == "scene" and count > 1:
        raise Invalid("Scenes end one at a time.", field="count")
    now = clock.round + count if unit == "round" else 1
    table.title(f"Round {now}" if unit == "round" else f"A new {unit}")
    close_round(table, unit, anyway=anyway)
    for passed in range(1, count + 1):
        if count > 1 and unit == "round":
            table.book(f"Round {clock.round + passed} begins.")
        _pass(table, unit)
    for who in table.all(Cultivator):
        if left := [f"{run.name} {run.rounds}" for run in who.running if run.rounds]:
            table.book(f"Rounds left for {who}: {', '.join(left)}.", to=who.privy)
    return Passed(table.update(clock, round=now).round)


def _pass(table: Table, period: Period) -> None:
    # Everything runs down before anything is maintained, so that a renewed trait loses no round.
    elapse(table, period)
    for who in table.all(Cultivator):
        _move_on(table, who, PERIODS[: PERIODS.index(period) + 1])
    for who in table.all(Cultivator):
        for run in who.running:
            if period != "round":
                table.book(f"{who}'s {run.name} ends.", to=who.privy)
                end_art(table, who, run)
            elif not run.rounds:
                _run_out(table, who, run)


def _move_on(table: Table, who: Cultivator, ended: Collection[Period]) -> None:
    rules = table.rules
    running = tuple(structs.replace(r, rounds=r.rounds - 1) for r in who.running if r.rounds)
    table.update(who, running=running, fighting=who.fighting and "scene" not in ended)
    if rules.retry_after in ("try", *ended):
        table.update(who, retries=with_entry(who.retries, *who.failed), failed=())
    if rules.regrowth in ("try", *ended):
        table.update(who, gathered=())
    if rules.hits_last in ended and (who.hits or who.beaten):
        table.update(who, hits=(), beaten=False)
        told = f"The hits on {who.name} are struck out."
        table.book(told, to=who.seen_by(table), house=Rules.hits_last)


def _run_out(table: Table, who: Cultivator, run: Running) -> None:
    if run.keep:
        try:
            prolong(table, who, run)
            return
        except Illegal as reason:
            table.say(reason.cause, to=who.privy)
    table.say(f"{who}'s {run.name} runs out.", to=who.privy, house=Rules.late_upkeep)
    if not table.rules.late_upkeep:
        end_art(table, who, run)
