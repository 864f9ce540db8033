"""The text of a report or a sheet, and the names of things that stand in it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any, TypeVar

from msgspec import Struct, structs

from dantian.engine.schema.references import Walker
from dantian.engine.schema.shapes import Text, fields_of
from dantian.engine.sheets import GMS_OWN, Record
from dantian.mentions import spellings
from dantian.names import tidy

T = TypeVar("T")

_NOT_PROSE = {
    "to",
    "role",
    "tone",
    "origins",
    "notation",
    "house",
    "kind",
    "topic",
    "id",
    "waves",
    "variant",
}
_NAMES = Walker(
    lambda shape: (
        isinstance(shape, Text)
        and not shape.ref
        and shape.spelling is not None
        and shape.spelling.spell is tidy
    )
)


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Struct):
        fields = (field for field in value.__struct_fields__ if field not in _NOT_PROSE)
        yield from (text for field in fields for text in texts_in(getattr(value, field)))
    elif is_dataclass(value):
        yield from texts_in([*vars(value).values()])
    elif isinstance(value, dict | tuple | list):
        held = value.items() if isinstance(value, dict) else value
        yield from (text for item in held for text in texts_in(item))


def reworded(value: T, reword: Callable[[str], str]) -> T:
    """The value with all its prose passed through a function."""
    found: Any = value
    if isinstance(value, str):
        found = reword(value)
    elif isinstance(value, Struct):
        fields = (field for field in value.__struct_fields__ if field not in _NOT_PROSE)
        found = structs.replace(value, **{f: reworded(getattr(value, f), reword) for f in fields})
    elif isinstance(value, dict):
        found = {reworded(key, reword): reworded(held, reword) for key, held in value.items()}
    elif isinstance(value, tuple | list):
        found = type(value)(reworded(item, reword) for item in value)
    return found  # type: ignore[no-any-return]


def things_on(records: Iterable[Record | None]) -> set[str]:
    """The names of their pills, items, effects, skills and the like, which are never rewritten."""
    things: set[str] = set()
    for record in filter(None, records):
        for field, shape in _NAMES.fields(fields_of(type(record))).items():
            if field != "name" and field not in GMS_OWN:
                things.update(_NAMES.found(shape, getattr(record, field)))
    return things


def names_in(value: object, ids: Mapping[str, str]) -> dict[str, str]:
    """Each spelling of these names that stands in the value's prose, with its id."""
    found = spellings("\n".join(texts_in(value)), ids)
    return {written: ids[name] for written, name in found.items()}
