"""The figures of a printed sheet, and how they have moved.

Each game words its own sheet, targets and all. Comparing two printings tells a change in those
words ("Still Pond Mirror: water 6/18 (+6)"), and leaves out whatever no reader would see.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from msgspec import json

from dantian.engine import Gauge, Grid
from dantian.engine.schema.plain import by_name
from dantian.engine.sheets import Key
from dantian.engine.world import Row, Rows, World
from dantian.names import ID, finder
from dantian.numbers import signed
from dantian.play.redaction import Redactor
from dantian.sheets.layout import Sight

_NUMBER = re.compile(r"(?<![\w.+/-])[+-]?\d{1,18}(?:\.\d{1,6})?(?![\w.])")
_TARGET = re.compile(r"(?:/| of )(\d{1,18})\b")
_LABELLED = re.compile(r"(\w+): (\d+(?:/\d+)?)")
_WITHIN_BRACKETS = r"(?![^(]*\))"
_LONGEST_ITEM, _LONGEST_TOLD = 36, 160


class Spot(NamedTuple):
    """Where a figure stands on a sheet."""

    field: str
    row: str
    """The name of its row, if it is in a table."""
    label: str
    """Its column or its line. Blank for the row itself."""
    name: str = ""
    """The words before its number; or all of them, if it has none."""


class Figure(NamedTuple):
    text: str
    value: Fraction | None = None
    target: int | None = None
    stock: bool = False
    """It is a gauge, whose maximum can move without starting it afresh."""
    listed: bool = False
    """It is one of several things that the sheet holds."""

    def since(self, old: Figure | None) -> Fraction | None:
        """How far it has moved, if it still counts toward the same thing."""
        if old is None or old.value is None or self.value is None:
            return None
        return self.value - old.value if self.stock or self.target == old.target else None


Figures = Mapping[Spot, Figure]


def figures_of(sight: Sight, key: Key) -> Figures:
    found, values = dict[Spot, Figure](), sight.values(key)
    for field, shown in sight.shown(key).items():
        if field == "spent":
            continue  # Uses come and go with every scene.
        if isinstance(shown, str):
            items = _items(Spot(field, "", title_of_field(field)), shown)
            several = isinstance(values.get(field), list)
            found |= ((spot, figure._replace(listed=several)) for spot, figure in items)
        elif isinstance(shown, Grid) and shown.header[1:2] == ("Value",):
            # The GM's own fields and counters read best as lines of their own.
            for name, value, *_ in shown.rows:
                found |= _items(Spot(field, "", title_of_field(name)), value)
        elif isinstance(shown, Grid):
            names = finder(by_name(values.get(field)) or ())
            for lead, *cells in shown.rows:
                name = named[0] if (named := names.match(lead)) else lead
                found[Spot(field, name, "")] = Figure(name, listed=True)
                for label, number in _LABELLED.findall(lead.removeprefix(name)):
                    # "Phases: 2/4" is phase 2.
                    found |= _items(Spot(field, name, label.removesuffix("s")), number)
                for column, cell in zip(shown.header[1:], cells, strict=True):
                    found |= _items(Spot(field, name, column), cell)
        elif shown:
            for g in [shown] if isinstance(shown, Gauge) else shown:
                stock = Figure(f"{g.value}/{g.maximum}", Fraction(g.value), g.maximum, stock=True)
                found[Spot(field, "", g.label)] = stock
    return found


def title_of_field(field: str) -> str:
    return field[:1].upper() + field[1:].replace("_", " ")


def _items(spot: Spot, text: str) -> Iterator[tuple[Spot, Figure]]:
    for part in re.split(rf"\n|; {_WITHIN_BRACKETS}", text):
        items = re.split(rf", {_WITHIN_BRACKETS}", part)
        for item in filter(None, items if max(map(len, items)) <= _LONGEST_ITEM else [part]):
            if len(item) > _LONGEST_ITEM or not (number := _NUMBER.search(item)):
                yield spot._replace(name=item), Figure(item)
                continue
            target = _TARGET.match(item, number.end())
            figure = Figure(item, Fraction(number[0]), int(target[1]) if target else None)
            yield spot._replace(name=item[: number.start()].strip()), figure


def called(spot: Spot) -> str:
    """What a number counts, within its row: "water", "phase", "Money"."""
    return spot.name or (spot.label.lower() if spot.row else spot.label)


def movements(old: Figures, new: Figures) -> Iterator[str]:
    """A sentence for each line or row of the sheet that differs."""
    told: dict[tuple[str, str], list[str]] = {}
    for spot, figure in new.items():
        within_new_row = spot.row and spot.label and Spot(spot.field, spot.row, "") not in old
        if old.get(spot) != figure and not within_new_row:
            moved = _moved(spot, old.get(spot), figure) + _how_many(spot, new)
            told.setdefault(_subject(spot), []).append(moved)
    replaced = set(told)
    for spot, figure in old.items():
        if spot in new or (spot.row and spot.label):
            continue
        if gone := _gone(spot, figure) if figure.listed or _subject(spot) not in replaced else "":
            told.setdefault(_subject(spot), []).append(gone + _how_many(spot, old))
    for (_, subject), parts in told.items():
        colon = "" if parts[0][0].isdigit() else ":"
        yield f"{subject}{colon} {', '.join(part.rstrip('.') for part in parts)}."


def _how_many(spot: Spot, figures: Figures) -> str:
    """For a whole row that comes or goes."""
    count = figures.get(Spot(spot.field, spot.row, "Count")) if not spot.label else None
    return f" x{count.text}" if count and count.value != 1 else ""


def _subject(spot: Spot) -> tuple[str, str]:
    """A change within a row is told under the row, and a row itself under its table."""
    return spot.field, (spot.row or spot.label) if spot.label else title_of_field(spot.field)


def _gone(spot: Spot, figure: Figure) -> str:
    """A sheet leaves off a number that is 0. It may leave off a list of parts for other reasons."""
    if figure.listed:
        return f"-{figure.text[:_LONGEST_TOLD]}"
    if figure.text == "yes":
        return "no"
    if figure.value is None:
        return f"no longer {figure.text}" if len(figure.text) <= _LONGEST_TOLD else "none"
    return "" if spot.name or not figure.value else f"0 ({signed(-figure.value)})"


def _moved(spot: Spot, old: Figure | None, new: Figure) -> str:
    text = new.text if len(new.text) <= _LONGEST_TOLD else "rewritten"
    if new.listed and old is None and text == new.text:
        return f"+{text}"
    if spot.row and (new.value is None or not spot.name):
        text = f"{spot.label.lower()} {text}"
    change = new.since(old)
    return f"{text} ({signed(change)})" if change and not text.endswith(")") else text


def in_the_open(row: Row | None) -> bool:
    """Whether a saved character's sheet was there for the players to read."""
    return row is not None and not row.hidden and (row.player or '"revealed":true' in row.body)


def sight_of(rows: Rows, redactor: Redactor) -> Sight:
    """An earlier moment under the names that a viewer knows today, less what is hidden today."""
    relabelled = dict(rows)
    for id, row in rows.items():
        if ID.fullmatch(id) and redactor.world.rows.get(id) != row:
            label = redactor.label(id)
            body = json.decode(row.body) | {"hidden": not label, "alias": None}
            relabelled[id] = Row(row.section, label or f"({id})", json.encode(body).decode())
    return Sight(World(redactor.world.game, relabelled), redactor.viewer)
