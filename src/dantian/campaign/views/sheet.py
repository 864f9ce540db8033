"""A record as one viewer may read it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dantian.engine import Block, Fact, Facts, Gauge, Grid, Heading, Sheet, Shown, Table
from dantian.engine.audience import Viewer
from dantian.engine.plain import by_name, defaults, plain
from dantian.engine.report import Change, values_of
from dantian.engine.sheets import Key, Record
from dantian.engine.veil import known_to, knows
from dantian.engine.world import World
from dantian.numbers import figure

_MARKS = ("player", "hidden")
_GLANCE = 4


def known_values(world: World, record: Record, viewer: Viewer | None) -> dict[str, Any]:
    """The record's fields and derived values, less those that the viewer does not know."""
    table: Table[Any] = Table(world)
    values = values_of(table, record)
    if isinstance(record, Sheet):
        values = {"name": record.name} | values
    return {
        field: value
        for field, value in values.items()
        if viewer is None or viewer.hears(known_to(table, record, field))
    }


def _shown(world: World, record: Record, viewer: Viewer | None) -> dict[str, Shown]:
    """What goes on the printed sheet: the game's card first, then whatever else has a value."""
    values, card = known_values(world, record, viewer), record.card(Table(world))
    usual = plain(defaults(type(record)))
    shown = {field: card[field] for field in card if field in values}
    for field, value in values.items():
        unset = _blank(value) or (value == 0 and usual.get(field) == 0)
        if field not in shown and field not in ("name", *_MARKS) and not unset:
            shown[field] = _laid_out(_title(field), value)
    return {field: value for field, value in shown.items() if value}


def sheet_blocks(world: World, record: Record, viewer: Viewer | None) -> Iterator[Block]:
    if isinstance(record, Sheet):
        values = known_values(world, record, viewer)
        yield Heading(record.name, (record.noun(), *(m for m in _MARKS if values.get(m))))
    else:
        yield Heading(_title(record.section))
    shown = _shown(world, record, viewer)
    facts = tuple(Fact(_title(f), text) for f, text in shown.items() if isinstance(text, str))
    gauges = tuple(gauge for value in shown.values() for gauge in _gauges(value))
    if facts or gauges:
        yield Facts(facts, gauges)
    yield from (value for value in shown.values() if isinstance(value, Grid))


def glance(world: World, record: Record, viewer: Viewer | None) -> str:
    """One line on a record: its stocks, then its first few short values."""
    shown = _shown(world, record, viewer)
    parts = [f"{g.label} {g.value}/{g.maximum}" for value in shown.values() for g in _gauges(value)]
    short = [
        f"{_title(field)} {text}"
        for field, text in shown.items()
        if isinstance(text, str) and len(text) <= 40 and field != "notes"
    ]
    return "; ".join(parts + short[: max(_GLANCE - len(parts), 0)])


def gauges_of(world: World, record: Record, viewer: Viewer | None) -> list[Gauge]:
    return [gauge for value in _shown(world, record, viewer).values() for gauge in _gauges(value)]


def names_in(known: World, key: Key, fields: Sequence[str]) -> list[str]:
    """The names that some fields of a record hold, as far as they are known."""
    record, names = known.get(key), []
    for field in fields:
        if record and field in record.__struct_fields__ and knows(record, field):
            held = getattr(record, field)
            for item in held if isinstance(held, tuple | dict) else filter(None, [held]):
                names.append(str(getattr(item, "name", item)))
    return names


def _gauges(shown: Shown) -> tuple[Gauge, ...]:
    return shown if isinstance(shown, tuple) else (shown,) if isinstance(shown, Gauge) else ()


def _title(field: str) -> str:
    return field[:1].upper() + field[1:].replace("_", " ")


def _blank(value: object) -> bool:
    return value is None or value is False or value in ("", [], {})


def _laid_out(caption: str, value: Any) -> Shown:
    rows = by_name(value)
    if not rows or not all(isinstance(row, Mapping) for row in rows.values()):
        return value_text(value)
    columns = dict.fromkeys(k for row in rows.values() for k, v in row.items() if v)
    cells = tuple(
        (name, *("" if _blank(row.get(k)) else value_text(row[k]) for k in columns))
        for name, row in rows.items()
    )
    return Grid((caption, *map(_title, columns)), cells)


def value_text(value: Any) -> str:
    """A plain value in words."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return figure(value)
    if named := by_name(value):
        return ", ".join(_part(key, held) for key, held in named.items() if not _blank(held)) or (
            ", ".join(named) if isinstance(value, list) else "none"
        )
    if isinstance(value, list) and value:
        return ("; " if isinstance(value[0], dict | list) else ", ").join(map(value_text, value))
    return str(value) if value else "none"


def _part(key: str, value: Any) -> str:
    key = key.replace("_", " ")
    if value is True:
        return key
    return f"{key} ({value_text(value)})" if by_name(value) else f"{key} {value_text(value)}"


def change_text(change: Change) -> str:
    if not change.field:
        return f"new {change.after}" if change.after else "removed"
    field = change.field.replace("_", " ").replace(".", " / ")
    if change.before is None and isinstance(change.after, dict):
        return f"{field} added: {value_text(change.after)}"
    if change.after is None and isinstance(change.before, dict):
        return f"{field} gone"
    return f"{field} {value_text(change.before)} -> {value_text(change.after)}"
