"""Lists of names, which sheets hold as tuples."""

from collections.abc import Iterable


def adding(held: Iterable[str], *more: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*held, *more)))


def without(held: tuple[str, ...], name: str) -> tuple[str, ...]:
    """The names with one copy of this one taken out, if it is there."""
    at = held.index(name) if name in held else len(held)
    return held[:at] + held[at + 1 :]
