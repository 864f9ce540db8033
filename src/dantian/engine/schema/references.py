"""Walking the references in a value: to turn names into ids, follow a rename, or hide a sheet."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct, structs

from dantian.engine.schema.shapes import (
    Choice,
    Either,
    Expanded,
    Fields,
    Keyed,
    Many,
    Maybe,
    Shape,
    Text,
)

Respell = Callable[[Any, Any], Any]
"""Takes a shape and the value that it holds, and gives the value to hold in its place."""


class Gone(Exception):
    """The value must not be held at all. The nearest list, table or optional value drops it."""


def is_reference(shape: Shape) -> bool:
    return isinstance(shape, Text) and shape.ref is not None


def _parts(shape: Shape) -> Iterator[Shape]:
    match shape:
        case Fields():
            yield from shape.shapes.values()
        case Either():
            yield from shape.shapes
        case Keyed():
            yield from (shape.key, shape.value)
        case Many():
            yield shape.item
        case Maybe() | Expanded():
            yield shape.shape


class Walker:
    """Reaches the values of some shapes within typed or plain data, and skips all the rest."""

    def __init__(self, wanted: Callable[[Shape], bool]) -> None:
        self._wanted = wanted
        self._fields: dict[type, dict[str, Shape]] = {}

    def holds(self, shape: Shape) -> bool:
        if self._wanted(shape):
            return True
        if isinstance(shape, Fields):
            return bool(self.fields(shape))
        return any(map(self.holds, _parts(shape)))

    def fields(self, shape: Fields) -> dict[str, Shape]:
        if shape.struct not in self._fields:
            self._fields[shape.struct] = {}  # A struct may hold its own kind.
            self._fields[shape.struct] = {k: s for k, s in shape.shapes.items() if self.holds(s)}
        return self._fields[shape.struct]

    def respelled(self, shape: Shape, value: Any, respell: Respell) -> Any:
        if value is None:
            return None
        if self._wanted(shape):
            return respell(shape, value)
        match shape:
            case Maybe():
                with suppress(Gone):
                    return self.respelled(shape.shape, value, respell)
                return None
            case Expanded():
                return self.respelled(shape.shape, value, respell)
            case Either():
                part = next((part for part in shape.shapes if _fits(part, value)), None)
                return self.respelled(part, value, respell) if part else value
            case Many():
                return self._items(shape, value, respell)
            case Keyed():
                pairs = {}
                for key, held in value.items():
                    with suppress(Gone):
                        new = self.respelled(shape.key, key, respell)
                        pairs[new] = self.respelled(shape.value, held, respell)
                return pairs
            case Fields() if fields := self.fields(shape):
                old = value if isinstance(value, dict) else structs.asdict(value)
                new = {k: self.respelled(s, old[k], respell) for k, s in fields.items() if k in old}
                return value | new if isinstance(value, dict) else structs.replace(value, **new)
        return value

    def _items(self, shape: Many, value: Any, respell: Respell) -> Any:
        items = []
        for item in value:
            with suppress(Gone):
                items.append(self.respelled(shape.item, item, respell))
        if len(items) < min(len(value), shape.bounds.min_length or 0):
            raise Gone
        return type(value)(items)

    def found(self, shape: Shape, value: Any) -> list[Any]:
        """Every wanted value within a value."""
        values: list[Any] = []

        def keep(_: Shape, held: Any) -> Any:
            values.append(held)
            return held

        self.respelled(shape, value, keep)
        return values


def _fits(shape: Shape, value: Any) -> bool:
    if isinstance(shape, Choice):
        return value in shape.words
    if isinstance(shape, Fields):
        return isinstance(value, shape.struct if isinstance(value, Struct) else dict)
    kinds: dict[type, Any] = {Text: str, Keyed: dict, Many: list | tuple}
    return isinstance(value, kinds.get(type(shape), ()))


REFERENCES = Walker(is_reference)
