"""Turns, Scenes, days and seasons. A longer unit ends every shorter one."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from dantian.engine import action, close_round, elapse, knows
from dantian.engine.sheets import Scene
from dantian.errors import Illegal, Way
from dantian.games.seln.restraints import shed_restraints
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.sheets import Clock, Cultivator, Item, LeyLine, Match, Time, Trap
from dantian.games.seln.traps import burn_fuses
from dantian.numbers import counted


@action(book="House rule")
def next_(
    table: Table,
    unit: Literal["turn", "scene", "day", "season"],
    count: Annotated[int, Meta(ge=1, le=1000)] = 1,
    *,
    anyway: bool = False,
) -> Time:
    """Let time pass, and reset whatever is tied to it.

    A turn allows a new draw and burns down delayed traps. A Scene also refills Charge, allows a
    new jury rig and sheds restraints. A day lets another Identify Cores, and a season clears the
    earlier attempts. Effects run down and their uses come back.

    Args:
        unit: What passes.
        count: How many.
        anyway: Go on, though questions are still open.

    Example:
        scene
        day 3
    """
    table.title(f"{counted(count, unit.replace('sc', 'Sc'))} later")
    clock = table.the(Clock)
    if unit != "turn" and table.the(Match).running:
        stop = Way("end it with no result", action="seln.soccer.abandon")
        raise Illegal("A match is one Scene, and it is not over.", stop)
    close_round(table, unit.replace("sc", "Sc"), anyway=anyway)
    burn_fuses(table, count if unit == "turn" else None)
    for who in table.all(Cultivator):
        table.update(who, drew=False, tried=())
    if unit == "turn":
        _elapse(table, ["turn"] * count)
        clock = table.update(clock, turn=clock.turn + count)
    else:
        days = count * {"scene": 0, "day": 1, "season": table.rules.season_days}[unit]
        _end_scene(table, dawn=bool(days))
        ended = range(clock.day, clock.day + days)
        periods = ("day" if day % table.rules.season_days else "season" for day in ended)
        _elapse(table, periods if days else ["scene"] * count)
        scene = clock.scene + (1 if days else count)
        clock = table.update(clock, turn=1, scene=scene, day=clock.day + days)
        _clear_signatures(table, clock.day)
    table.say(f"{clock.time(table)}.", house=unit == "season" and Rules.season_days)
    return clock.time(table)


def _elapse(table: Table, periods: Iterable[str]) -> None:
    """End each period in turn. One that changed nothing is skipped from then on."""

    def lasting() -> object:
        held = [who.ongoing for who in table.all(Cultivator) if knows(who, "ongoing")]
        return held, table.the(Scene)

    idle = set()
    for period in periods:
        if period not in idle:
            before = lasting()
            elapse(table, period)
            idle |= {period} if lasting() == before else set()


def _end_scene(table: Table, *, dawn: bool) -> None:
    shed_restraints(table)
    for who in table.all(Cultivator):
        table.update(who, charge=who.charge_max, jury_rigged=False, weak_points=(), focused_on=())
        if dawn:
            table.update(who, inspecting=())
    over = ["for the Scene", *(["for the day"] if dawn else [])]
    for trap in table.all(Trap) if table.rules.unsafe_lasts in over else ():
        table.update(trap, unsafe=False)
    for line in table.all(LeyLine) if table.rules.occlusion_lasts in over else ():
        table.update(line, occluded_for=())
    table.book("Charge refills, and everyone may jury rig again.")


def _clear_signatures(table: Table, today: int) -> None:
    for item in table.all(Item):
        if item.attempts and today - item.inspected >= table.rules.season_days:
            table.update(item, attempts=0)
            told = f"{item.name} has rested for a season, and is no longer clouded."
            table.book(told, to=item.seen_by(table), house=Rules.season_days)
