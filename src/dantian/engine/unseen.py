"""The entries of a sheet or the scene that can be kept from players one by one."""

from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from msgspec import Struct, structs

from dantian.engine.sheets import Record, Scene, Sheet

Holder = TypeVar("Holder", bound=Sheet | Scene)

_WORDS = ("about", "counters", "tags")


def _lists(record: Record) -> Iterator[tuple[str, Any]]:
    for field in record.__struct_fields__:
        held = getattr(record, field)
        first = held[0] if type(held) is tuple and held else None
        if (isinstance(first, Struct) and "name" in first.__struct_fields__) or (
            field in _WORDS and isinstance(record, Sheet)
        ):
            yield field, held


def _name(entry: Any) -> str:
    return entry if isinstance(entry, str) else str(entry.name)


def entry_names(record: Record) -> list[str]:
    """The names of its effects, traits, things, counters, tags and the like."""
    return [_name(entry) for _, entries in _lists(record) for entry in entries]


def without(entries: Any, names: Collection[str]) -> Any:
    if isinstance(entries, dict):
        return {name: held for name, held in entries.items() if name not in names}
    return tuple(entry for entry in entries if _name(entry) not in names)


def as_seen(record: Holder) -> Holder:
    seen = {field: without(entries, record.unseen) for field, entries in _lists(record)}
    return structs.replace(record, **seen)
