"""Reaching the effects that a record holds, wherever on it they are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from msgspec import Struct, structs

from dantian.engine.effects.conditions import Against
from dantian.engine.effects.effect import Effect
from dantian.engine.homebrew import Ongoing
from dantian.engine.schema.references import Walker
from dantian.engine.schema.shapes import Fields, Many, Shape, Spelled, fields_of
from dantian.engine.sheets import Record
from dantian.engine.table import Table
from dantian.engine.veil import knows
from dantian.errors import Invalid
from dantian.names import fold
from dantian.reading.condition import Condition, clauses

T = TypeVar("T")
R = TypeVar("R", bound=Record)
Change = Callable[[Sequence[Effect]], Sequence[Effect]]


def is_effect(shape: Shape) -> bool:
    return isinstance(shape, Spelled) and issubclass(shape.notation, Effect)


def _holds_effects(shape: Shape) -> bool:
    if isinstance(shape, Fields):
        return shape.struct is Ongoing
    return is_effect(shape.item if isinstance(shape, Many) else shape)


_HOLDERS = Walker(_holds_effects)


def with_effects(kind: type[Effect], shape: Shape, value: T, change: Change) -> T:
    """A value with each of its lists of effects passed through a function."""

    def changed(_: Shape, held: Any) -> Any:
        if isinstance(held, Ongoing):
            effects = change([*map(kind.parse, held.effects)])
            return structs.replace(held, effects=tuple(each.spelling for each in effects))
        if not isinstance(held, Effect):
            return tuple(change(held)) if held else held
        first, *others = change([held])
        if others:
            raise Invalid(f'"{held.spelling[:60]}" is several effects, and there is room for one.')
        return first

    found: T = _HOLDERS.respelled(shape, value, changed) if _HOLDERS.holds(shape) else value
    return found


def following(table: Table[Any], record: R, was: str, now: str, *, foe: bool = False) -> R:
    """The record with each effect that named `was` naming `now`, as a roll or a `foe`."""

    def renamed(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(now if fold(name) == fold(was) else name for name in names)

    def follow(effects: Sequence[Effect]) -> list[Effect]:
        if foe:
            return [_against(each, renamed) for each in effects]
        return [
            replace(e, on=renamed(e.on), except_on=renamed(e.except_on), ignores=renamed(e.ignores))
            for e in effects
        ]

    return with_effects(table.world.game.effect, fields_of(type(record)), record, follow)


def _against(effect: Effect, renamed: Callable[[Iterable[str]], tuple[str, ...]]) -> Effect:
    def follow(test: Condition) -> Condition:
        return Against(renamed(test.tags)) if isinstance(test, Against) else test

    was = effect.condition
    when = effect.when if not was or (now := was.mapped(follow)) == was else clauses(now)
    return replace(effect, against=", ".join(renamed(effect.against.split(", "))), when=when)


def spread_rename(table: Table[Any], was: str, now: str, *, foe: bool = False) -> None:
    """Make every effect in the campaign follow a rename."""
    for record in table.world.records(Record.section):
        if (followed := following(table, record, was, now, foe=foe)) != record:
            table.save(followed)


def holders(table: Table[Any], record: Record) -> Iterator[tuple[str, Sequence[Effect]]]:
    """Each list of effects that the table's viewer knows of, with the name of what has it."""
    kind = table.world.game.effect

    def within(name: str, value: Any) -> Iterator[tuple[str, Sequence[Effect]]]:
        if isinstance(value, Ongoing):
            yield value.name, [*map(kind.parse, value.effects)]
        elif isinstance(value, Effect):
            yield name, [value]
        elif isinstance(value, Struct):
            for field in _HOLDERS.fields(fields_of(type(value))):
                if value is not record or knows(record, field):
                    yield from within(getattr(value, "name", name), getattr(value, field))
        elif isinstance(value, dict):
            yield from (each for key, held in value.items() for each in within(str(key), held))
        elif isinstance(value, tuple) and value and isinstance(value[0], Effect):
            yield name, value
        elif isinstance(value, tuple):
            yield from (each for held in value for each in within(name, held))

    return within("", record)


def effects_in(table: Table[Any], record: Record) -> Iterator[Effect]:
    return (effect for _, effects in holders(table, record) for effect in effects)
