"""A game with no rules but the GM's own: characters with counters, a calendar, and moves."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from dantian import engine
from dantian.engine import EVERYONE, Audience, Line, Positive, Table, Unit, action, elapse

Many = Annotated[int, Meta(ge=1, le=1000)]


class Rules(engine.HouseRules, frozen=True, kw_only=True):
    days_a_week: Annotated[Many, "a week has {} days"] = 7
    """Your world may count its own."""


@dataclass(frozen=True)
class Effect(engine.Effect):
    example = '"+1 on Forage in rain"'
    units = (
        Unit("bonus", ("+N",), in_moves="total"),
        Unit("dice", ("+N dice",), one="+N die", least=-100, most=100),
    )
    periods = ("scene", "day", "week")


class Character(engine.Character, frozen=True, kw_only=True):
    """Their numbers are `counters`, and what they can do is in the campaign's moves."""

    section: ClassVar[str] = "characters"


class Calendar(engine.State, frozen=True, kw_only=True):
    section: ClassVar[str] = "calendar"

    week: Positive = 1
    """The week that the story has reached."""
    day: Positive = 1
    """The day of that week."""

    def audience(self, table: Any, field: str) -> Audience:
        return EVERYONE


class Date(Struct, frozen=True):
    week: int
    day: int


@action(book="The calendar")
def week(table: Table[Rules], *, count: Many = 1) -> Date:
    """Begin a new week: uses and counters refill, and durations run down.

    Args:
        count: How many weeks pass.

    Example:
        --count 2
    """
    now = table.the(Calendar)
    table.title(f"Week {now.week + count} begins")
    return _pass(table, count * table.rules.days_a_week - now.day + 1)


@action(book="The calendar")
def day(table: Table[Rules], *, count: Many = 1) -> Date:
    """Begin a new day.

    Args:
        count: How many days pass.

    Example:
        --count 3
    """
    date = _pass(table, count)
    table.title(f"Day {date.day} of week {date.week} begins")
    return date


@action(name="end-scene", title="The scene ends", book="The calendar")
def end_scene(table: Table[Rules]) -> None:
    """End whatever was for this scene.

    Example:
        --note "They make camp"
    """
    elapse(table, "scene")


def _pass(table: Table[Rules], days: int) -> Date:
    now = table.the(Calendar)
    for _ in range(max(days, 1)):
        turns = now.day >= table.rules.days_a_week
        now = table.update(now, week=now.week + turns, day=1 if turns else now.day + 1)
        elapse(table, "week" if turns else "day")
    return Date(now.week, now.day)


def _board(table: Table[Rules]) -> list[Line]:
    now = table.the(Calendar)
    return [Line(f"Week {now.week}, day {now.day}.")]


GAME = engine.Game(
    id="plain",
    title="Your own rules",
    credit="Its rules are its GM's own.",
    package=__name__,
    records=[Calendar, Character],
    rules=Rules,
    chapters={"The calendar": [week, day, end_scene]},
    board=_board,
    calendar=(Calendar, "week"),
    effect=Effect,
)
