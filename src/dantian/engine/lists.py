"""Named lists: a sheet's tuples of names, or of entries that each have one."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from dantian.names import fold, match

T = TypeVar("T")


def name_of(entry: object) -> str:
    return entry if isinstance(entry, str) else str(getattr(entry, "name", entry))


def entry_named(entries: Iterable[T], text: str, what: str) -> T:
    """The entry that someone's typing means."""
    named = {name_of(entry): entry for entry in entries}
    return named[match(text, named, what)]


def holding(entries: Iterable[T], name: str) -> T | None:
    """The entry with this whole name, if there is one."""
    return next((entry for entry in entries if fold(name_of(entry)) == fold(name)), None)


def with_entry(entries: Iterable[T], *new: T) -> tuple[T, ...]:
    """The list with these in place of their namesakes, or else at its end.

    >>> with_entry(("Rope", "Lamp"), "rope", "Oil")
    ('rope', 'Lamp', 'Oil')
    """
    held = list(entries)
    for entry in new:
        old = holding(held, name_of(entry))
        held[slice(at := len(held) if old is None else held.index(old), at + 1)] = [entry]
    return tuple(held)


def without_entry(entries: Iterable[T], entry: object) -> tuple[T, ...]:
    """The list with one copy of this entry or name taken out, if it is there."""
    held = list(entries)
    if (old := holding(held, name_of(entry))) is not None:
        held.remove(old)
    return tuple(held)


def entries_of(held: object) -> list[object]:
    """What a field holds, whether it is a list, a table by name, one thing or nothing."""
    return list(held) if isinstance(held, tuple | Mapping) else [held] if held else []
