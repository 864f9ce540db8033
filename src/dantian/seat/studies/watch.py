"""The values that a study looks at: those that it is asked for, or whatever changes."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from msgspec.structs import astuple

from dantian.chance.sample import Sample
from dantian.chance.spread import Outcome, outcome_of, worded
from dantian.engine import HouseRules, Table
from dantian.engine.schema.fields import steps, value_at
from dantian.engine.schema.plain import by_name, listed_fields, plain
from dantian.engine.schema.shapes import spelled_key
from dantian.engine.sheets import Character, Key, Record, Sheet, key_of
from dantian.engine.table import ANY_NAME
from dantian.engine.veil import VEILED
from dantian.engine.world import World
from dantian.errors import Ambiguous, Forbidden, Invalid
from dantian.names import same

_MOST_WATCHED = 24
_LONGEST_WORDS = 60
_MOST_REMEMBERED = 4_000


def known_fields(record: Record | None) -> dict[str, Any]:
    held = listed_fields(record) if record else {}
    return {field: value for field, value in held.items() if value is not VEILED}


def difference(record: Record | None, start: Record | None) -> str | None:
    """How a record differs from another of its kind, as a key to tell states apart by."""
    if record is None:
        return None
    if start is None:
        return repr(known_fields(record))
    fields = zip(record.__struct_fields__, astuple(record), astuple(start), strict=True)
    # Most fields are still the very same object, which spares comparing them.
    touched = [field for field in fields if field[1] is not field[2] and field[1] is not VEILED]
    return "".join(
        [f"{name}={now!r};" for name, now, was in touched if was is VEILED or now != was]
    )


class _Worked(NamedTuple):
    values: Mapping[str, Any]
    read: dict[Key, object]
    """Whatever else they were worked out from."""


class Eye:
    """Reads the worlds of one study as `show` does. Trials pass through the same states again and
    again, and a derived value costs more than a roll, so it remembers them."""

    def __init__(self) -> None:
        self._worked: dict[tuple[Key, str | None], _Worked] = {}
        self._first: dict[Key, Record] = {}

    def __reduce__(self) -> tuple[type[Eye], tuple[()]]:
        return Eye, ()

    def fields(self, world: World, key: Key) -> Mapping[str, Any]:
        if (record := world.get(key)) is None:
            return {}
        name = key, difference(record, self._first.setdefault(key, record))
        worked = self._worked.get(name)
        if worked is None or not all(_same(_source(world, k), s) for k, s in worked.read.items()):
            values = known_fields(record)
            # Only a table with a tape notes all that it reads.
            table: Table[Any] = Table(world, Sample(""))
            with suppress(Forbidden):
                values |= dict(record.derived(table))
            if len(self._worked) > _MOST_REMEMBERED:
                self._worked.clear()
            read = {k: _source(world, k) for k in (*table.reads, (HouseRules.section, ""))}
            self._worked[name] = worked = _Worked(values, read)
        return worked.values


def _source(world: World, key: Key) -> object:
    return world.names(key[0]) if key[1] == ANY_NAME else world.get(key)


def _same(one: object, other: object) -> bool:
    """Unlike `==`, it can compare records that have secret fields."""
    if one is not other and isinstance(one, Record) and isinstance(other, Record):
        return known_fields(one) == known_fields(other)
    return one is other or (isinstance(one, list) and one == other)


@dataclass(frozen=True)
class Watch:
    """One value of one sheet."""

    key: Key
    field: str
    parts: str = ""

    @staticmethod
    def at(world: World, key: Key, path: str) -> Watch:
        """The value that a path means on a sheet. A counter, a skill or the like answers to its
        name alone."""
        values, (first, *rest) = plain(Eye().fields(world, key)), steps(path)
        field = same(spelled_key(first), values)
        if field is None and (counter := same(first, values.get("counters", ()))):
            field, rest = "counters", [counter, *rest]
        if field is None and len(entries := [*_entries(values, first)]) == 1:
            field, *entry = entries[0]
            rest = [*entry, *rest]
        if field is None:
            _check_known(world, key, spelled_key(first))
            value_at(values, first)
            raise Invalid(f'Write "{first}" in full.')
        parts = ".".join(f'"{step}"' if "." in step else step for step in rest)
        value = value_at(values[field], parts) if parts else values[field]
        return Watch(
            key, field, f"{parts}.value" if field == "counters" and _is_counter(value) else parts
        )

    @staticmethod
    def parse(world: World, text: str) -> Watch:
        return Watch.at(world, *locate_field(world, text))

    def read(self, world: World) -> Any:
        held = self._held(world)
        if not self.parts:
            return plain(held)
        if isinstance(held, dict) and (entry := steps(self.parts)[0]) in held:
            held = {entry: held[entry]}
        return value_at(plain(held), self.parts, known=False)

    def _held(self, world: World) -> object:
        if (record := world.get(self.key)) is None:
            return None
        with suppress(Forbidden):
            if self.field in (derived := record.derived(Table(world))):
                return derived[self.field]
        held = listed_fields(record).get(self.field)
        return None if held is VEILED else held

    def __str__(self) -> str:
        return ".".join(filter(None, (_called(self.key), self.field, self.parts)))


def locate(world: World, name: str) -> Key:
    """Where the start of a name could be a character or a thing, it is the character."""
    try:
        return world.locate([Record.section], name)
    except Ambiguous:
        with suppress(Invalid):
            return world.locate([Character.section], name)
        raise


def locate_field(world: World, text: str) -> tuple[Key, str]:
    try:
        return world.locate_field(text)
    except Ambiguous:
        name, _, path = text.partition(".")
        return locate(world, name.strip()), path


def _entries(values: Mapping[str, Any], text: str) -> Iterator[list[str]]:
    """The paths to the entries with parts that some words mean, as "Cycling" or "Cycling level"."""
    for field, table in values.items():
        for name, entry in (by_name(table) or {}).items():
            if isinstance(entry, dict):
                paths = {name: [name]} | {f"{name} {part}": [name, part] for part in entry}
                if found := same(text, paths):
                    yield [field, *paths[found]]


def _called(key: Key) -> str:
    return key[1] or key[0]


def _is_counter(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("value"), int)


def _check_known(world: World, key: Key, field: str) -> None:
    """Refuse a field that is there and is secret, or that would be worked out from a secret."""
    record = world.get(key)
    assert record
    dict(record.derived(Table(world)))
    if field in record.__struct_fields__:
        raise Forbidden("Only the GM knows that.")


def sheets_in(arguments: Mapping[str, Any]) -> set[Key]:
    """The sheets that an action's arguments name."""
    values = (v for held in arguments.values() for v in (held if type(held) is tuple else [held]))
    return {key_of(value) for value in values if isinstance(value, Sheet)}


def watched(watches: Iterable[Watch], world: World) -> Outcome:
    return outcome_of({str(watch): watch.read(world) for watch in watches})


class Rank(IntEnum):
    """How much a change matters, most first."""

    RISK = 0
    MADE = 1
    CHARACTER = 2
    SHEET = 3
    BYSTANDER = 4
    STATE = 5


class Move(NamedTuple):
    """A value before and after."""

    field: str
    rank: Rank
    was: Any
    now: Any


Moves = tuple[Move, ...]


def moves(start: World, end: World, named: Container[Key], eye: Eye) -> Moves:
    """Whatever differs from the start, and the risks of each `named` player's character."""
    found: list[Move] = []
    for key, new in end.changes.items():
        old = start.get(key)
        if _same(old, new):
            continue
        name, record = _called(key), old or new
        before, after = eye.fields(start, key), eye.fields(end, key)
        changed = {path: (was, now) for path, was, now in _changes(before, after)}
        rank = Rank.SHEET if isinstance(record, Sheet) else Rank.STATE
        if not (old and new):
            found.append(Move(f"{name}.exists", Rank.MADE, worded(bool(old)), worded(bool(new))))
        if isinstance(record, Character):
            rank = Rank.BYSTANDER if record.player and key not in named else Rank.CHARACTER
            for path in end.game.risks if old and new and key in named else ():
                was, now = (_part(values, path) for values in (before, after))
                if changed.pop(path, None) or (record.player and now is not None):
                    found.append(Move(f"{name}.{path}", Rank.RISK, was, now))
        for path, (was, now) in changed.items():
            # A state's details, and the words that only describe a new sheet, are no news.
            if isinstance(now, str) and (rank is Rank.STATE or not old):
                continue
            if rank is not Rank.STATE or "." not in path or path.startswith("counters."):
                found.append(Move(f"{name}.{path}", rank, was, now))
    return tuple(found)


def _part(values: Mapping[str, Any], path: str) -> Any:
    field = steps(path)[0]
    return value_at({field: plain(values.get(field))}, path, known=False)


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    """Each number and word that differs. A number that is not there is 0."""
    for field, value in after.items():
        if before.get(field) == value:
            continue
        olds, news = (dict(_leaves(field, plain(held))) for held in (before.get(field), value))
        for path in olds | news:
            pair, (entry, _, part) = (olds.get(path), news.get(path)), path.rpartition(".")
            if part != "count" and (f"{entry}.count" in olds) != (f"{entry}.count" in news):
                continue  # Of a thing that comes or goes, its count tells all.
            numbers = any(type(held) in (int, float) for held in pair)
            was, now = (0 if numbers and held in (None, "none") else held for held in pair)
            if was != now and None not in (was, now):
                yield path, worded(was), worded(now)


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if parts := by_name(value):
        for part, held in parts.items():
            yield from _leaves(f"{path}.{part}", held)
    elif isinstance(value, list) and all(isinstance(word, str) for word in value):
        yield from _leaves(path, ", ".join(value) or "none")
    elif not isinstance(value, list | dict) and len(str(value)) <= _LONGEST_WORDS:
        yield path, "none" if value is None and "." not in path else value


def worth_watching(endings: Iterable[Moves]) -> list[Move]:
    """One move for each value to report, weightiest first."""
    first: dict[str, Move] = {}
    histories: dict[str, list[tuple[int, Any]]] = {}
    for number, ending in enumerate(endings):
        for move in ending:
            first.setdefault(move.field, move)
            numbers = not isinstance(move.was, str) and not isinstance(move.now, str)
            change = move.now - move.was if numbers else move.now
            histories.setdefault(move.field, []).append((number, change))
    chosen: dict[Hashable, Move] = {}
    for move in sorted(first.values(), key=lambda move: (move.rank, move.field.count("."))):
        # Of a sheet's values that always move together, such as a stock and its one part, the
        # first will do.
        whose, history = move.field.partition(".")[0], histories[move.field]
        chancy = move.rank is not Rank.RISK and len({change for _, change in history}) > 1
        chosen.setdefault((whose, *history) if chancy else move.field, move)
    return list(chosen.values())[:_MOST_WATCHED]


def moved(ending: Moves, chosen: Iterable[Move]) -> Outcome:
    now = {move.field: move.now for move in ending}
    return tuple((move.field, now.get(move.field, move.was)) for move in chosen)
