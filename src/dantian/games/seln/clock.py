"""Turns, Scenes, days and seasons. A longer unit ends every shorter one."""

from typing import Annotated, Literal

from msgspec import Meta

from dantian.engine import action
from dantian.errors import Illegal, Way
from dantian.games.seln.restraints import shed_restraints
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.sheets import Clock, Cultivator, Item, Match, Time
from dantian.games.seln.traps import burn_fuses
from dantian.numbers import counted


@action(book="House rule")
def next_(
    table: Table,
    unit: Literal["turn", "scene", "day", "season"],
    count: Annotated[int, Meta(ge=1, le=1000)] = 1,
) -> Time:
    """Let time pass, and reset whatever is tied to it.

    A turn allows a new draw and burns down delayed traps. A Scene also refills Charge, allows a
    new jury rig and sheds restraints. A day allows a new Identify Cores, and a season clears the
    earlier attempts.

    Args:
        unit: What passes.
        count: How many.

    Example:
        scene
        day 3
    """
    table.title(f"{counted(count, unit.replace('sc', 'Sc'))} later")
    clock = table.the(Clock)
    if unit != "turn" and table.the(Match).running:
        stop = Way("end it with no result", action="seln.soccer.abandon")
        raise Illegal("A match is one Scene, and it is not over.", stop)
    burn_fuses(table, count if unit == "turn" else None)
    for who in table.all(Cultivator):
        table.update(who, drew=False)
    if unit == "turn":
        clock = table.update(clock, turn=clock.turn + count)
    else:
        _end_scene(table)
        days = count * {"scene": 0, "day": 1, "season": table.rules.season_days}[unit]
        scene = clock.scene + (1 if days else count)
        clock = table.update(clock, turn=1, scene=scene, day=clock.day + days)
        _clear_signatures(table, clock.day)
    table.say(f"{clock.time(table)}.", house=unit == "season" and Rules.season_days)
    return clock.time(table)


def _end_scene(table: Table) -> None:
    shed_restraints(table)
    for who in table.all(Cultivator):
        table.update(who, charge=who.charge_max, jury_rigged=False, weak_points=())
    table.book("Charge refills, and everyone may jury rig again.")


def _clear_signatures(table: Table, today: int) -> None:
    for item in table.all(Item):
        if item.attempts and today - item.inspected >= table.rules.season_days:
            table.update(item, attempts=0)
            told = f"{item.name} has rested for a season, and is no longer clouded."
            table.book(told, to=item.seen_by(table), house=Rules.season_days)
