"""A record as one viewer may read it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from dantian.engine import Block, Fact, Facts, Gauge, Grid, Heading, Sheet, Shown, Table
from dantian.engine.audience import Viewer
from dantian.engine.changes import Change
from dantian.engine.effects.effect import Effect, effects_text
from dantian.engine.effects.units import WORDS
from dantian.engine.effects_in_play.entering import Remark, remarks_on
from dantian.engine.effects_in_play.holding import with_effects
from dantian.engine.move import Move
from dantian.engine.schema.plain import by_name, defaults, listed_fields, plain
from dantian.engine.schema.shapes import fields_of
from dantian.engine.sheets import Key, Record, Scene, field_audience
from dantian.engine.veil import VEILED, VeiledWorld
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.numbers import figure

_MARKS = ("player", "hidden", "unmet")
_LISTS = ("inventory", "tags", "ongoing", "spent")
_GLANCE = 4


class Sight:
    """The records of a world as one viewer may read them. Keys go by the names that they know."""

    def __init__(self, world: World, viewer: Viewer | None = None) -> None:
        self.viewer = viewer
        self.world = world if viewer is None else VeiledWorld(world, viewer, "sheets")
        self._real = world
        self._values, self._shown = cache(self._known_values), cache(self._printed)
        self.card = cache(self._card)

    def record(self, key: Key) -> Record:
        """The record, with its secret fields still in it."""
        record = self.world.get(key)
        assert record is not None
        return record

    def values(self, key: Key) -> dict[str, Any]:
        """The record's fields and derived values, less those that the viewer does not know."""
        return dict(self._values(key))

    def _known_values(self, key: Key) -> dict[str, Any]:
        record = self.record(key)
        values: dict[str, Any] = {"name": key[1]} if key[1] else {}
        values |= {
            field: held for field, held in listed_fields(record).items() if held is not VEILED
        }
        # A value that hangs on a hidden sheet cannot be worked out without it.
        with suppress(*([Refused] if self.viewer else [])):
            values |= dict(record.derived(Table(self.world)))
        if isinstance(self.world, VeiledWorld) and self.viewer and not self._real.only_known:
            table: Table[Any] = Table(self._real)
            real = self._real.get(self.world.real_key(key) or key)
            assert real
            hears = self.viewer.hears
            values = {
                f: held for f, held in values.items() if hears(field_audience(table, real, f))
            }
        known: dict[str, Any] = plain(values)
        return known

    def shown(self, key: Key) -> dict[str, Shown]:
        """What goes on the printed sheet: the game's card, then whatever else has a value."""
        return dict(self._shown(key))

    def _card(self, key: Key) -> Mapping[str, Shown]:
        with suppress(*([Refused] if self.viewer else [])):
            return self.record(key).card(Table(self.world))
        return {}

    def _printed(self, key: Key) -> dict[str, Shown]:
        record, values, card = self.record(key), self.values(key), self.card(key)
        usual = plain(defaults(type(record)))
        shown = {field: card[field] for field in card if field in values}
        for field, value in values.items():
            unset = _blank(value) or (value == 0 and usual.get(field) == 0)
            if field not in shown and field not in ("name", *_MARKS) and not unset:
                value = self._for_readers(record, field) if " => " in str(value) else value
                shown |= _own(record, field) or {field: _laid_out(title_of_field(field), value)}
        return {field: value for field, value in shown.items() if value}

    def _for_readers(self, record: Record, field: str) -> Any:
        """A field's plain value, with the GM's words in place of its effects' rules."""
        kind, shape = self.world.game.effect, fields_of(type(record)).shapes[field]

        def in_words(effects: Sequence[Effect]) -> list[Effect]:
            return [kind(WORDS, words=effects_text(effects))]

        return plain(with_effects(kind, shape, getattr(record, field), in_words))

    def remarks(self, key: Key) -> list[Remark]:
        """The rule beside each text that is not simply its own rule. Only the GM is told."""
        return [] if self.viewer else [*remarks_on(Table(self.world), self.record(key))]

    def blocks(self, key: Key) -> Iterator[Block]:
        if isinstance(record := self.record(key), Sheet):
            values = self.values(key)
            yield Heading(record.name, (record.noun(), *(m for m in _MARKS if values.get(m))))
        else:
            yield Heading(title_of_field(record.section))
        shown = self._shown(key)
        facts = tuple(
            Fact(title_of_field(f), text) for f, text in shown.items() if isinstance(text, str)
        )
        gauges = tuple(gauge for value in shown.values() for gauge in _gauges(value))
        if facts or gauges:
            yield Facts(facts, gauges)
        yield from (value for value in shown.values() if isinstance(value, Grid))
        if remarks := self.remarks(key):
            rows = tuple((each.holder, each.told) for each in remarks)
            yield Grid(("The words of", "Rule"), rows)

    def glance(self, key: Key) -> str:
        """One line on a record: its stocks and counters, then its first few short values."""
        if self.world.game.kinds[key[0]] is Move:
            return self._move_in_brief(key)
        parts = [f"{gauge.label} {gauge.value}/{gauge.maximum}" for gauge in self.gauges(key)]
        shown, record = self._shown(key), self.record(key)
        if isinstance(record, Sheet) and "counters" in shown:
            parts += [
                f"{title_of_field(name)} {c.value}"
                for name, c in record.counters.items()
                if not c.max
            ]
        short = [
            f"{title_of_field(field)} {text}"
            for field, text in shown.items()
            if isinstance(text, str) and len(text) <= 40 and field != "notes"
        ]
        return "; ".join(parts + short[: max(_GLANCE - len(parts), 0)])

    def _move_in_brief(self, key: Key) -> str:
        """A table may have a thousand rows, and they are not laid out for the sake of one line."""
        from dantian.moves.brief import in_brief

        move = self.record(key)
        assert isinstance(move, Move)
        return in_brief(move) if move.open or not self.viewer else ""

    def gauges(self, key: Key) -> list[Gauge]:
        """Its stocks, and those of its counters that have a maximum."""
        shown, record = self._shown(key), self.record(key)
        counters = record.counters if isinstance(record, Sheet) and "counters" in shown else {}
        own = [Gauge(title_of_field(name), c.value, c.max) for name, c in counters.items() if c.max]
        return [*(gauge for value in shown.values() for gauge in _gauges(value)), *own]


def _own(record: Record, field: str) -> dict[str, Shown]:
    """The GM's own fields, each under its own name."""
    if isinstance(record, Scene) or (isinstance(record, Sheet) and field in _LISTS):
        return {field: ", ".join(map(str, getattr(record, field)))}
    if isinstance(record, Sheet) and field == "about":
        return {
            field: Grid(("About", "Value"), tuple((k, str(v)) for k, v in record.about.items()))
        }
    if isinstance(record, Sheet) and field == "counters":
        held = record.counters.items()
        rows = [("Counter", "Value", "Max", "Refills")]
        rows += [
            (k, str(c.value), "" if c.max is None else str(c.max), c.refills or "") for k, c in held
        ]
        header, *cells = zip(
            *(column for column in zip(*rows, strict=True) if any(column[1:])), strict=True
        )
        return {field: Grid(header, tuple(cells))}
    return {}


def _gauges(shown: Shown) -> tuple[Gauge, ...]:
    return shown if isinstance(shown, tuple) else (shown,) if isinstance(shown, Gauge) else ()


def title_of_field(field: str) -> str:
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
    return Grid((caption, *map(title_of_field, columns)), cells)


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
    if change.field == "name":
        return f"renamed from {change.before}"
    field = change.field.replace("_", " ").replace(".", " / ")
    if change.before is None and isinstance(change.after, dict):
        return f"{field} added: {value_text(change.after)}"
    if change.after is None and isinstance(change.before, dict):
        return f"{field} gone"
    return f"{field} {value_text(change.before)} -> {value_text(change.after)}"
