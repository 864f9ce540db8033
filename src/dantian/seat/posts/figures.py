"""The figures of a sheet, and how they have moved.

A game gives the figures that need its own words. The rest follow from the types of their values.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec import json

from dantian import engine
from dantian.engine import Amount, Fact, Gauge, Holding, Sheet, Shown, Table
from dantian.engine.schema.plain import by_name
from dantian.engine.sheets import Key
from dantian.engine.world import Row, Rows, World
from dantian.errors import Refused
from dantian.names import ID, listed
from dantian.numbers import figure, signed
from dantian.play.redaction import Redactor
from dantian.sheets.layout import Sight, title_of_field, value_text

_COUNT = "Count"
_LONGEST_TOLD = 160
_NOT_FOLLOWED = ("name", "player", "revealed", "standing", "tags", "spent", "ongoing")
"""Of the fields that all sheets have: settings, and what its own report tells as it comes."""


class Spot(NamedTuple):
    """Where a figure stands on a sheet."""

    field: str
    row: str
    """The holding that it is, or that it belongs to."""
    label: str
    """Blank for the holding itself."""
    name: str = ""
    """Which part, if the label has several."""


class Figure(NamedTuple):
    text: str
    value: Fraction | None = None
    target: int | None = None
    stock: bool = False
    """It is a gauge, whose maximum can move without starting it afresh."""

    def since(self, old: Figure | None) -> Fraction | None:
        """How far it has moved, if it still counts toward the same thing."""
        if old is None or old.value is None or self.value is None:
            return None
        return self.value - old.value if self.stock or self.target == old.target else None


Figures = Mapping[Spot, Figure]

NONE = Figure("0", Fraction(0))
"""A number that a sheet leaves out, such as an aspect of which it holds nothing."""
_YES = Figure("yes")


def figures_of(sight: Sight, key: Key) -> Figures:
    """Those that the viewer may know."""
    record, table = sight.record(key), Table[Any](sight.world)
    given = dict(_homebrew(record)) if isinstance(record, Sheet) else {}
    # What hangs on a hidden sheet cannot be worked out without it.
    with suppress(*([Refused] if sight.viewer else [])):
        given |= {field: list(each) for field, each in record.followed(table).items()}
    card, values, found = sight.card(key), sight.values(key), dict[Spot, Figure]()
    for field in dict.fromkeys([*card, *values]):
        if field not in values or field in _NOT_FOLLOWED or field in record.bookkeeping:
            continue
        own = given[field] if field in given else _by_type(field, values[field], card)
        found |= (placed for each in own for placed in _placed(field, each))
    return found


def _homebrew(sheet: Sheet) -> Iterator[tuple[str, list[engine.Figure]]]:
    yield "about", [Fact(title_of_field(name), str(text)) for name, text in sheet.about.items()]
    counters = ((title_of_field(name), counter) for name, counter in sheet.counters.items())
    yield (
        "counters",
        [Gauge(name, c.value, c.max) if c.max else Amount(name, c.value) for name, c in counters],
    )


def _by_type(field: str, value: Any, card: Mapping[str, Shown]) -> Iterable[engine.Figure]:
    label, shown, named = title_of_field(field), card.get(field), by_name(value)
    if (field in card and not shown) or value is None or value is False or value == "":
        return []
    if isinstance(shown, Gauge | tuple):
        return [shown] if isinstance(shown, Gauge) else shown
    if _is_number(value):
        return [Amount(label, Fraction(str(value)))]
    if named is not None and all(map(_is_number, named.values())):
        return [Amount(label, Fraction(str(n)), part=part) for part, n in named.items()]
    if isinstance(value, list) and named is not None:
        return [Holding(name, count=entry.get("count")) for name, entry in named.items()]
    if isinstance(shown, str):
        return [Fact(label, shown)]
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return map(Holding, value)
    return [Fact(label, value_text(value))]


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _placed(field: str, given: engine.Figure) -> Iterator[tuple[Spot, Figure]]:
    match given:
        case Gauge(label, value, maximum):
            yield (
                Spot(field, "", label),
                Figure(f"{value}/{maximum}", Fraction(value), maximum, True),
            )
        case Amount(label, value, target, of, part, text):
            digits = figure(value) if target is None else f"{figure(value)}/{target}"
            yield Spot(field, of, label, part), Figure(text or digits, Fraction(value), target)
        case Holding(name, kind, count):
            yield Spot(field, name, ""), Figure(kind)
            if count is not None:
                yield Spot(field, name, _COUNT), Figure(str(count), Fraction(count))
        case Fact(label, text):
            yield Spot(field, "", label), Figure(text)


def called(spot: Spot) -> str:
    """What a number counts, within its row: "water", "phase", "Money"."""
    return spot.name or (spot.label.lower() if spot.row else spot.label)


def subject(spot: Spot, figures: Figures) -> str:
    """What a figure is told under: "Still Pond Mirror", "Money", "Physical stress"."""
    field = spot.field.replace("_", " ")
    one_of_several = any(s.field == spot.field and s != spot for s in figures)
    if spot in figures and figures[spot].stock and one_of_several and spot.field != "counters":
        return spot.label if field in spot.label.lower() else f"{spot.label} {field}"
    return spot.row or spot.label


def movements(old: Figures, new: Figures) -> Iterator[str]:
    """A line for each figure or holding that has moved, then what is new and what is gone."""
    both, parts = {**old, **new}, dict[tuple[str, str], list[str]]()
    for spot in both:
        if _is_share(spot, both):
            continue
        held = Spot(spot.field, spot.row, "")
        if not spot.label or (spot.row and not (held in old and held in new)):
            continue
        told, shares = _moved(spot, old.get(spot), new.get(spot)), _shares(spot, new)
        if spot in new and (told or shares != _shares(spot, old)):
            told = ", of which ".join(filter(None, [told or new[spot].text, shares]))
        if told:
            if spot.row or spot.name:
                parts.setdefault((spot.field, subject(spot, both)), []).append(told)
            else:
                parts[spot.field, _line(subject(spot, both), told, both[spot], spot in new)] = []
    yield from (f"{lead}: {', '.join(told)}" if told else lead for (_, lead), told in parts.items())
    for word, here, there in (("New", new, old), ("Gone", old, new)):
        if names := [_holding(s, here) for s in here if not s.label and s not in there]:
            yield f"{word}: {listed(names)}"


def _is_share(spot: Spot, figures: Figures) -> bool:
    """Whether it is a part of a gauge, as water anam is of anam."""
    gauges = (each.label for each, figure in figures.items() if figure.stock)
    return bool(spot.name) and not spot.row and spot.label in gauges


def _shares(gauge: Spot, figures: Figures) -> str:
    """What a gauge is made up of: "11 water and 2 air"."""
    if gauge not in figures or not figures[gauge].stock:
        return ""
    own = (spot for spot in figures if spot.label == gauge.label and _is_share(spot, figures))
    held = [f"{figures[spot].text} {spot.name}" for spot in own if figures[spot].value]
    return listed(held) if held else ""


def _line(label: str, told: str, latest: Figure, holds: bool) -> str:
    if latest == _YES:
        return f"{'Now' if holds else 'No longer'} {label.lower()}"
    return f"{label}: {told}" if latest.value is None else f"{label} {told}"


def _holding(spot: Spot, figures: Figures) -> str:
    count, kind = figures.get(spot._replace(label=_COUNT)), figures[spot].text
    name = f"{spot.row} x{count.text}" if count and count.value != 1 else spot.row
    return f"{name} ({kind})" if kind else name


def _moved(spot: Spot, old: Figure | None, new: Figure | None) -> str:
    """The new reading and how far it moved; or "" if there is nothing to tell."""
    latest = new or old
    if old == new or latest is None:
        return ""
    if latest.value is None:
        return "none" if not new else new.text if len(new.text) <= _LONGEST_TOLD else "rewritten"
    if new is None and latest.target is not None:
        return ""  # What it counted toward is reached, or given up.
    if not (old and new) and not latest.value:
        return ""
    now = new or NONE
    change = now.since(old or NONE._replace(target=now.target))
    reading = f"{now.text} ({signed(change)})" if change else now.text
    if spot.label == _COUNT:
        return f"now {reading}" if change and change > 0 else f"down to {reading}"
    return f"{called(spot)} {reading}" if spot.row or spot.name else reading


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
            if label and (today := redactor.world.rows.get(id)) and today.name_known:
                body, label = body | {"alias": label, "name_known": True}, today.name
            relabelled[id] = Row(row.section, label or f"({id})", json.encode(body).decode())
    return Sight(World(redactor.world.game, relabelled), redactor.viewer)
