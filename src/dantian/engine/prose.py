"""The text of a report or a sheet, and the sheets that it speaks of."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec import Struct, structs

from dantian.names import finder

T = TypeVar("T")

_NOT_PROSE = {"to", "role", "tone", "origins", "notation", "house", "kind", "topic", "id", "waves"}


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Struct):
        fields = (field for field in value.__struct_fields__ if field not in _NOT_PROSE)
        yield from (text for field in fields for text in _texts(getattr(value, field)))
    elif isinstance(value, dict | tuple | list):
        held = value.items() if isinstance(value, dict) else value
        yield from (text for item in held for text in _texts(item))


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


def names_in(value: object, ids: Mapping[str, str]) -> dict[str, str]:
    """Of these names, each with its id, those that stand in the value's prose."""
    text = "\n".join(_texts(value))
    present = [name for name in ids if name in text]
    return {name: ids[name] for name in finder(present).findall(text)} if present else {}
