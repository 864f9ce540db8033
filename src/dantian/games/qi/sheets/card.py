"""Arts, techniques and scars as the tables of a printed sheet, which can be pasted back."""

from collections.abc import Iterable

from msgspec import Struct, structs

from dantian.engine import Grid
from dantian.engine.schema.plain import defaults
from dantian.games.qi.terms import numeral

_FIRST = ("rating", "kind", "qi")


def grid(caption: str, entries: Iterable[Struct | None], **extra: str) -> Grid | None:
    """A row for each entry, and a column for each key that some entry sets."""
    given = [entry for entry in entries if entry]
    if not given:
        return None
    usual, rows = defaults(type(given[0])), [structs.asdict(entry) | extra for entry in given]
    keys = [
        key
        for key in dict.fromkeys((*_FIRST, *rows[0]))
        if key != "name" and any(key in row and row[key] != usual.get(key) for row in rows)
    ]
    header = (caption, *(key.replace("_", " ").capitalize() for key in keys))
    return Grid(header, tuple((row["name"], *(_cell(k, row[k]) for k in keys)) for row in rows))


def _cell(key: str, value: object) -> str:
    if isinstance(value, bool) or value is None:
        return "yes" if value else ""
    if isinstance(value, tuple):
        return ", ".join(value)
    return numeral(value) if key == "rating" and isinstance(value, int) else str(value)
