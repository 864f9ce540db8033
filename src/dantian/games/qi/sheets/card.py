"""Arts, techniques and scars on a printed sheet, which can be pasted back."""

from collections.abc import Iterable

from msgspec import Struct, structs

from dantian.engine import Grid
from dantian.engine.schema.plain import defaults
from dantian.games.qi.terms import numeral

_FIRST = ("rating", "kind", "qi")
_LISTS = ("qi", "aids")
_GAP = " · "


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


def line(entry: Struct | None, **extra: str) -> str | None:
    """One entry, as in "Ox Shoulders · rating: I · kind: offensive"."""
    if (one := grid("", [entry], **extra)) is None:
        return None
    name, *cells = one.rows[0]
    keys = map(str.lower, one.header[1:])
    return _GAP.join([name, *(f"{key}: {cell}" for key, cell in zip(keys, cells, strict=True))])


def read_line(text: str) -> dict[str, object] | None:
    """The keys of an entry that `line` wrote."""
    name, *parts = text.split(_GAP)
    cells = (part.partition(": ") for part in parts)
    keys = {key: cell.split(", ") if key in _LISTS else cell for key, _, cell in cells}
    return {"name": name, **keys} if keys else None


def _cell(key: str, value: object) -> str:
    if isinstance(value, bool) or value is None:
        return "yes" if value else ""
    if isinstance(value, tuple):
        return ", ".join(value)
    return numeral(value) if key == "rating" and isinstance(value, int) else str(value)
