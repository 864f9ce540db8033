"""Turns typed values back into plain data."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Any

from msgspec import NODEFAULT, Struct, structs

from dantian.engine.schema.marks import Notation


def plain(value: object, *, exact: bool = False, terse: bool = False) -> Any:
    """The value as JSON would hold it.

    `exact` writes a fraction that no decimal equals as text, so that it reads back the same.
    `terse` leaves out the fields that are at their defaults.
    A struct's `unlisted` fields are there only if it is exact and not terse, as when it is saved.
    """
    if value is None or type(value) is int or isinstance(value, (str, bool, float)):
        return value
    if isinstance(value, Notation):
        return value.spelling
    if isinstance(value, Struct):
        usual = defaults(type(value)) if terse else {}
        fields = structs.asdict(value) if exact and not terse else listed_fields(value)
        return {
            field: plain(held, exact=exact, terse=terse)
            for field, held in fields.items()
            if field not in usual or held != usual[field]
        }
    if isinstance(value, (tuple, list)):
        return [plain(held, exact=exact, terse=terse) for held in value]
    if isinstance(value, (dict, Mapping)):
        return {str(key): plain(held, exact=exact, terse=terse) for key, held in value.items()}
    if isinstance(value, int | Fraction):
        if value.denominator == 1:
            return int(value)
        return str(value) if exact and Fraction(str(float(value))) != value else float(value)
    # Formatting a veiled value raises the refusal that a player should get.
    raise TypeError(f"{value} has no plain form.")


def listed_fields(struct: Struct) -> dict[str, Any]:
    """Its fields, less those that it calls `unlisted`: they are saved, and never shown or typed."""
    fields = structs.asdict(struct)
    for field in getattr(struct, "unlisted", ()):
        del fields[field]
    return fields


@cache
def defaults(struct: type[Struct]) -> dict[str, Any]:
    return {
        field.name: field.default if field.default_factory is NODEFAULT else field.default_factory()
        for field in structs.fields(struct)
        if not field.required
    }


def by_name(value: object) -> Mapping[str, Any] | None:
    """A table, or a list of named tables, as a mapping. Anything else gives None."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, list) and all(isinstance(v, Mapping) and "name" in v for v in value):
        named = {v["name"]: {k: held for k, held in v.items() if k != "name"} for v in value}
        return named if len(named) == len(value) else None
    return None


def differences(before: Any, after: Any, path: str) -> Iterator[tuple[str, Any, Any]]:
    """The dotted paths at which two plain values differ, each with both values."""
    if before == after:
        return
    old, new = by_name(before), by_name(after)
    if old is None or new is None:
        yield path, before, after
        return
    for key in {**old, **new}:
        yield from differences(old.get(key), new.get(key), f"{path}.{key}")


def listed_value(value: Any) -> list[Any]:
    """The items of a value that may be several, one or none."""
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]
