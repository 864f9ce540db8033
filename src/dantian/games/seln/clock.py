"""Turns, Scenes, days and seasons. A longer unit ends every shorter one."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from dantian import engine
from dantian.engine import EVERYONE, Audience, Positive, action
from dantian.errors import Illegal
from dantian.games.seln.cultivator import Cultivator
from dantian.games.seln.gear import Item
from dantian.games.seln.house import Table
from dantian.games.seln.restraints import shed_restraints
from dantian.games.seln.soccer.match import Match
from dantian.games.seln.traps import burn_fuses
from dantian.numbers import counted


class Time(Struct, frozen=True):
    turn: int
    scene: int
    day: int
    season: int

    def __str__(self) -> str:
        return f"Season {self.season}, day {self.day}, Scene {self.scene}, turn {self.turn}"


class Clock(engine.State, frozen=True, kw_only=True):
    section: ClassVar[str] = "clock"
    turn: Positive = 1
    scene: Positive = 1
    day: Positive = 1
    """Counted from the campaign's first dawn. The season follows from it."""

    def time(self, table: Table) -> Time:
        return Time(self.turn, self.scene, self.day, (self.day - 1) // table.rules.season_days + 1)

    def derived(self, table: Table) -> Mapping[str, object]:
        return {"season": self.time(table).season}

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


@action()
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
        raise Illegal("A match is one Scene. Finish it first, or use `seln soccer abandon`.")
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
    table.say(f"{clock.time(table)}.", house="season_days" if unit == "season" else "")
    return clock.time(table)


def _end_scene(table: Table) -> None:
    shed_restraints(table)
    for who in table.all(Cultivator):
        table.update(who, charge=who.charge_max, jury_rigged=False, weak_points=())
    table.say("Charge refills, and everyone may jury rig again.")


def _clear_signatures(table: Table, today: int) -> None:
    for item in table.all(Item):
        if item.attempts and today - item.inspected >= table.rules.season_days:
            table.update(item, attempts=0)
            told = f"{item.name} has rested for a season, and is no longer clouded."
            table.say(told, to=item.seen_by(table), house="season_days")
