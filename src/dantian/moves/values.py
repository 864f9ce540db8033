"""The numbers that a move reads from sheets and blanks, and the fields that it changes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Final, NamedTuple

from msgspec import structs

from dantian.engine import Character, Table
from dantian.engine.move import Move
from dantian.engine.schema.fields import assignment, steps, value_at
from dantian.engine.schema.plain import by_name, plain
from dantian.engine.schema.shapes import spelled_key
from dantian.engine.sheets import GMS_OWN
from dantian.engine.veil import VEILED
from dantian.errors import Unknown
from dantian.names import CITED, fold, listed, nearest, same

TOTAL: Final = "total"
_TARGET = re.compile(r"(?:the )?target(?:\.|['’]s )", re.IGNORECASE)
_NOT_PLAY = {*GMS_OWN, "name", "player", "revealed", "standing"}
_OTHER_NAMES = {"effects": "ongoing", "effect": "ongoing"}


def whose(text: str) -> tuple[bool, str]:
    """Whether a value is the target's and not the actor's, and its name."""
    target = _TARGET.match(text := text.strip())
    return bool(target), text[target.end() :] if target else text


class Edit(NamedTuple):
    """One of a move's costs or changes."""

    of_target: bool
    name: str
    operator: str
    value: str

    @staticmethod
    def read(text: str) -> Edit:
        name, operator, value = assignment(text)
        return Edit(*whose(name), operator, value)

    def __str__(self) -> str:
        return f"{'target.' if self.of_target else ''}{self.name} {self.operator} {self.value}"


def path_of(table: Table[Any], who: Character, name: str) -> str | None:
    """The path of what a short name means on a sheet: a counter, a field, or a part of one, as
    "wits" is of the attributes."""
    if counter := same(name, who.counters):
        return f'counters."{counter}"'
    first, *rest = steps(name)
    first = _OTHER_NAMES.get(fold(first), spelled_key(first))
    values = _values(table, who)
    if first in values:
        return ".".join([first, *(f'"{step}"' for step in rest)])
    within = (
        (f, by_name(plain(held))) for f, held in values.items() if held is not VEILED and held
    )
    found = (f'{field}."{key}"' for field, held in within if held and (key := same(name, held)))
    return next(found, None)


def _values(table: Table[Any], who: Character) -> dict[str, Any]:
    stated = {field: held for field, held in structs.asdict(who).items() if field not in _NOT_PLAY}
    return stated | dict(who.derived(table))


def number_at(table: Table[Any], who: Character, path: str) -> int | None:
    field, *rest = steps(path)
    if field == "counters" and len(rest) == 1 and rest[0] in who.counters:
        return who.counters[rest[0]].value
    if isinstance(held := _values(table, who)[field], Fraction):
        return None  # It may be whole today, and is changed as `set` changes it.
    value = value_at({field: plain(held)}, path, known=False)
    if isinstance(value, dict):
        value = next((value[part] for part in ("value", "level", "filled") if part in value), None)
    return value if type(value) is int else None


def numbers_on(table: Table[Any], who: Character) -> Iterator[str]:
    """The short name of each number on a sheet, its counters first."""
    yield from who.counters
    for field, held in _values(table, who).items():
        parts = () if field == "counters" else by_name(plain(held)) or ()
        for name in (field.replace("_", " "), *parts):
            if (path := path_of(table, who, name)) and number_at(table, who, path) is not None:
                yield name


def no_such(name: str, characters: list[Character]) -> Unknown:
    counters = dict.fromkeys(counter for who in characters for counter in who.counters)
    who = characters[0].name + " has no" if len(characters) == 1 else "No character has a"
    guess = nearest(name, counters)
    advice = f'Did you mean "{guess}"?' if guess else f"The counters are: {listed(counters)}."
    return Unknown(f'{who} counter or number "{name}". {advice}', guess)


def filled(text: str, number: Callable[[str], int]) -> str:
    """An expression with each @{...} in it made a number."""
    return CITED.sub(lambda cited: str(n) if (n := number(cited[1])) >= 0 else f"({n})", text)


def edits_of(move: Move) -> Iterator[Edit]:
    return map(Edit.read, (*move.cost, *(text for each in move.outcomes for text in each.do)))


def meanings(name: str, blanks: Mapping[str, tuple[str, ...]]) -> list[tuple[bool, str]]:
    """The values on sheets that a name can stand for: itself, or each choice of a blank."""
    of_target, name = whose(name)
    choices = blanks.get(fold(name), () if fold(name) == TOTAL else (name,))
    return [(of_target, choice) for choice in choices if not re.fullmatch(r"[+-]?\d+", choice)]


def sheet_values(move: Move) -> Iterator[tuple[bool, str]]:
    """Each value that a move reads or changes, and whether it is the target's."""
    edits = list(edits_of(move))
    texts = (move.roll, *move.beats, *(edit.value for edit in edits))
    yield from (
        each for text in texts for c in CITED.findall(text) for each in meanings(c, move.blanks)
    )
    for edit in edits:
        yield from ((edit.of_target, name) for _, name in meanings(edit.name, move.blanks))
