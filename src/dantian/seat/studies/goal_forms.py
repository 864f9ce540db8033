"""A goal read back without running a plan, and all that one could be built from."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, get_args

from dantian.chance.odds_text import field_words
from dantian.engine.schema.plain import by_name, plain
from dantian.engine.sheets import Key
from dantian.engine.world import World
from dantian.reading.condition import Joined, Sign, parts_of
from dantian.reading.numbers import written
from dantian.seat.studies.goal_reading import Reader
from dantian.seat.studies.goals import Goal, Test, is_number
from dantian.seat.studies.watch import Eye, Watch, locate


class Aim(NamedTuple):
    """One test of a goal: "VALUE is SIGN WANTED". One in brackets has only its `text`."""

    text: str
    value: str = ""
    sign: str = ""
    wanted: str = ""


class GoalRead(NamedTuple):
    text: str
    """From its value. These words read back to the same goal."""
    joint: str
    aims: tuple[Aim, ...]
    met: bool


class Quantity(NamedTuple):
    words: str
    now: float | bool
    """A value that is yes or no is a goal by its words alone, or after "not"."""


class GoalChoices(NamedTuple):
    quantities: tuple[Quantity, ...]
    signs: tuple[str, ...] = get_args(Sign)


def read_back(reader: Reader, world: World, texts: str | Sequence[str]) -> GoalRead | None:
    if (goal := reader.goal(texts)) is None:
        return None
    joint = goal.condition.joint if isinstance(goal.condition, Joined) else "and"
    aims = (
        Aim(str(part), part.value, part.sign, part.wanted or written(part.number or 0))
        if isinstance(part, Test)
        else Aim(f"({Goal(part)})")
        for part in parts_of(goal.condition, joint)
    )
    return GoalRead(str(goal), joint, tuple(aims), not goal.shortfall(world, Eye()))


def choices(world: World, key: Key | str | None) -> GoalChoices:
    """The numbers and the yes-or-no values of one sheet."""
    if key is None:
        return GoalChoices(())
    key = locate(world, key) if isinstance(key, str) else key
    return GoalChoices(
        tuple(
            Quantity(field_words(str(Watch(key, field, ".".join(path)))), held)
            for field, value in plain(Eye().fields(world, key)).items()
            for path, held in _leaves(value)
        )
    )


def _leaves(value: Any, *path: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    if is_number(value) or isinstance(value, bool):
        yield path, value
    for name, held in (by_name(value) or {}).items():
        yield from _leaves(held, *path, f'"{name}"' if "." in name else name)
