"""A sheet laid out as a character sheet, with the place of each value that can be changed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from dantian.engine import Character, Gauge, Grid, Sheet, Shown
from dantian.engine.schema.plain import by_name, defaults, plain
from dantian.engine.schema.shapes import Fields, Flag, Keyed, Many, Shape, bare, fields_of
from dantian.engine.sheets import Record
from dantian.names import fold
from dantian.render.words import row_text
from dantian.seat import Seat
from dantian.seat.overview import SheetView
from dantian.sheets.layout import value_text
from dantian.web.forms.controls import fixed_keys
from dantian.web.html import spaced

MARKS = ("player", "revealed", "hidden")
_KEPT_BY_PLAY = ("standing", "formerly", "spent", "mask", "faces", "unseen", "name_known")
_UNLABELLED = ("Value", "Effects", "Description")
"""Columns whose cells speak for themselves."""


@dataclass(frozen=True)
class Cell:
    label: str
    text: str = ""
    field: str = ""
    """The field that a tap edits. Blank for what is worked out, and for anyone but the GM."""
    entry: str = ""
    path: str = ""
    """The dotted path of a whole number, which can be nudged."""
    gauge: Gauge | None = None

    @property
    def title(self) -> str:
        """A key is put into words, and a name is left as it was typed."""
        return spaced(self.label) if self.label.islower() else self.label


@dataclass
class Part:
    """A list or a table, under its own heading."""

    key: str
    field: str
    cells: list[Cell]
    numbers: bool = False
    grows: bool = False


@dataclass
class SheetCard:
    gauges: list[Cell] = field(default_factory=list)
    numbers: list[Cell] = field(default_factory=list)
    facts: list[Cell] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    tables: list[tuple[Grid, str]] = field(default_factory=list)
    unused: list[tuple[str, bool]] = field(default_factory=list)
    """The fields that are blank, each with whether it is a list to add to."""


def has_entries(shape: Shape) -> bool:
    """Whether a field is edited an entry at a time."""
    if isinstance(shape := bare(shape), Keyed):
        return not fixed_keys(shape)
    return isinstance(shape, Many) and isinstance(bare(shape.item), Fields)


def entries_in(value: Any) -> dict[str, Any]:
    """A list's entries by their names, or else by their places."""
    named = by_name(value)
    return dict(named) if named is not None else {str(n): e for n, e in enumerate(value or (), 1)}


def card_of(seat: Seat, view: SheetView) -> SheetCard:
    kind = seat.game.kinds[view.section]
    shapes, card = fields_of(kind).shapes, SheetCard()
    shown = view.sight.shown((view.section, view.name))
    stated = seat.stated(view.id) if seat.is_gm else {}
    usual = plain(defaults(kind), exact=True)
    for key, each in shown.items():
        card.gauges += _gauges(key, each, stated)
    keys = _in_order(kind, shown)
    for key in keys:
        value, text = stated.get(key, view.values.get(key)), shown.get(key)
        editable, shape = key if key in stated else "", shapes.get(key)
        listed = shape is not None and has_entries(shape)
        if key not in shown and (not value or value == usual.get(key)):
            continue
        if isinstance(text, Gauge | tuple) and not (listed and editable and value):
            continue
        if shape and value and (listed or _all_numbers(value)):
            card.parts.append(_part(key, editable, value, text, shape))
        elif isinstance(text, Grid):
            card.tables.append((text, editable))
        elif type(value) in (int, float) and text in (None, value_text(value)):
            card.numbers.append(
                Cell(key, value_text(value), editable, path=editable if type(value) is int else "")
            )
        else:
            told = text if isinstance(text, str) else value_text(value)
            flag = shape is not None and isinstance(bare(shape), Flag)
            card.facts.append(Cell(key, value_text(value) if flag else told, editable))
    cells = (*card.gauges, *card.numbers, *card.facts)
    placed = {
        *(c.field for c in cells),
        *(p.field for p in card.parts),
        *(f for _, f in card.tables),
    }
    card.unused = [(k, has_entries(shapes[k])) for k in keys if k in stated and k not in placed]
    card.unused.sort(
        key=lambda each: (each[0] in _KEPT_BY_PLAY, not each[1] and each[0] != "notes")
    )
    return card


def _in_order(kind: type[Record], shown: Mapping[str, Shown]) -> list[str]:
    """The game's own fields come before those that every sheet has."""
    keys = dict.fromkeys([*(key.partition(".")[0] for key in shown), *fields_of(kind).shapes])
    in_heading = ("name", *MARKS) if issubclass(kind, Sheet) else ()
    listed = [key for key in keys if key not in in_heading]
    return sorted(listed, key=lambda key: key in Character.__struct_fields__)


def _all_numbers(value: Any) -> bool:
    return isinstance(value, dict) and all(type(each) is int for each in value.values())


def _part(key: str, editable: str, value: Any, shown: Shown, shape: Shape) -> Part:
    grows, entries, numbers = has_entries(shape), entries_in(value), _all_numbers(value)
    rows = {}
    if isinstance(shown, Grid):
        header = ["" if each in _UNLABELLED else each for each in shown.header[1:]]
        for first, *rest in shown.rows:
            # A first cell may go on after the name, as a technique's does with its dice and cost.
            name = max((each for each in entries if first.startswith(each)), key=len, default=first)
            told = first.removeprefix(name).lstrip(" :,"), row_text(header, rest)
            rows[name] = "; ".join(filter(None, told))
    cells = []
    for name, entry in entries.items():
        text = value_text(entry) if numbers or name not in rows else rows[name]
        path = _path(key, name, *_counted(entry)) if editable and _counted(entry) != [""] else ""
        blank = not entry or (isinstance(entry, dict) and not any(entry.values()))
        cells.append(
            Cell(
                name,
                "" if blank and not numbers and name not in rows else text,
                editable,
                name * grows,
                path,
            )
        )
    return Part(key, editable, cells, numbers, grows)


def _counted(entry: Any) -> list[str]:
    """The steps from an entry to the number that is its measure; [""] if it has none."""
    if type(entry) is int:
        return []
    keys = entry if isinstance(entry, dict) else ()
    return [next((key for key in ("value", "level", "count") if key in keys), "")]


def _path(*steps: str) -> str:
    return ".".join(f'"{step}"' for step in steps)


def _whole_numbers(value: Any, *steps: str) -> Iterator[tuple[tuple[str, ...], int]]:
    if type(value) is int:
        yield steps, value
    for key, held in value.items() if isinstance(value, dict) else ():
        yield from _whole_numbers(held, *steps, key)


def _gauges(key: str, shown: Shown, stated: Mapping[str, Any]) -> Iterator[Cell]:
    """A gauge can be nudged if it shows one number of its field: the only one, or its namesake."""
    key = key.partition(".")[0]
    numbers = list(_whole_numbers(stated.get(key), key))
    for gauge in shown if isinstance(shown, tuple) else [shown]:
        if isinstance(gauge, Gauge):
            names = {fold(gauge.label), *fold(gauge.label).split()}
            named = [each for each in numbers if names & set(map(fold, each[0][1:]))]
            found = named or (numbers if len(numbers) == 1 else [])
            path = next((_path(*steps) for steps, value in found if value == gauge.value), "")
            yield Cell(gauge.label, field=key if key in stated else "", path=path, gauge=gauge)
