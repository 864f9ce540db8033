"""What a roster or a pasted sheet has been found to say, and the account of how it was read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import (
    Choice,
    Fields,
    Keyed,
    Many,
    Number,
    Shape,
    bare,
    each_fault,
)
from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.names import fold, same, tidy
from dantian.sheets.account import Reading
from dantian.sheets.document import Placed
from dantian.sheets.moving import cells
from dantian.sheets.moving.labels import Labels, Spot, field_of

_PRIVATE = re.compile(r"\b(gm|qm|dm|secrets?|private|hidden|spoilers?)\b")
_JUST_NOTES = re.compile(r"([gqd]m('s)?|private|secret) (notes?|only)")


class Intake:
    def __init__(self, world: World) -> None:
        self.world = world
        self.game = world.game
        self.labels = cache(lambda section: Labels(world, section))
        self.drafts: list[Draft] = []
        self.heading: dict[str, Any] = {}
        """The keys that stand above the sheets, such as the game."""
        self.readings: list[Reading] = []
        self.faults: list[Refused] = []
        self._names = cache(lambda section: {fold(name): name for name in world.names(section)})

    def draft(self, section: str, name: str, place: str) -> "Draft":
        self.drafts.append(draft := Draft(self, section, name, place))
        return draft

    def existing(self, section: str, name: str) -> Any:
        known = self._names(section).get(fold(name)) if section in self.game.sheets else ""
        return None if known is None else self.world.get((section, known))

    def likeliest(self, columns: Mapping[str, Sequence[str]], names: Sequence[str]) -> str:
        """The kind of sheet that has most of these labels. In doubt it is a character."""

        def likeness(section: str) -> tuple[int, int, bool]:
            known = sum(self.labels(section).knows(*column) for column in columns.items())
            met = sum(fold(name) in self._names(section) for name in names)
            return known, met, section in self.game.characters

        if not self.game.sheets:
            raise Invalid("This campaign has no game, and so no sheets.")
        return max(self.game.sheets, key=likeness)

    def note(self, place: str, text: str, read_as: object, *, understood: bool = True) -> None:
        self.readings.append(Reading(place, text, str(read_as), understood))

    @contextmanager
    def at(self, *places: str) -> Iterator[None]:
        """Note a mistake and carry on."""
        try:
            yield
        except Refused as error:
            self.faults += each_fault(error, *places)

    def document(self) -> dict[str, Any]:
        """The same as the data of a sheets file."""
        document = dict(self.heading)
        for draft in self.drafts:
            if draft.section in self.game.sheets:
                document.setdefault(draft.section, []).append(draft.finished())
            else:
                document[draft.section] = draft.finished()
        return document


class Draft:
    """One record, filled in bit by bit. What is not mentioned stays as the campaign has it."""

    def __init__(self, intake: Intake, section: str, name: str, place: str) -> None:
        self.section = section
        self.name = name
        self.labels = intake.labels(section)
        self.old = intake.existing(section, name)
        self.values = Placed({"name": name} if name else {}, place)
        self._intake = intake
        self._given: dict[tuple[str, ...], Any] = {}

    def take(self, spot: Spot, text: str, place: str, *, adding: bool = False) -> list[str]:
        """Read a value into its spot, and give the words that were no part of it."""
        aside = list[str]()
        if spot.path == ("player",) and not cells.fits(spot.shape, text) and text[:1].isalpha():
            # "Player: Tom" says who plays them.
            self.put(("about", "Played by"), text, place)
            text = "yes"
        if (value := cells.read(spot.shape, text, aside)) is None:
            return aside
        self.put(spot.path, {**spot.given, **value} if spot.given else value, place, adding=adding)
        gauge = cells.GAUGE.fullmatch(text) if isinstance(bare(spot.shape), Number) else None
        if gauge and (most := self._maximum(spot.path)):
            self.put(most, gauge[2], place)
            return []
        return aside

    def _maximum(self, path: tuple[str, ...]) -> tuple[str, ...] | None:
        """Where the maximum of a stock is kept, as `aura_max` is that of `aura`."""
        spot: Spot | None = Spot((), self.labels.shape)
        for depth, step in enumerate(path):
            shape = bare(spot.shape) if spot else None
            if isinstance(shape, Fields) and (most := field_of(shape, f"max {step}")):
                return (*path[:depth], *most.path, *path[depth + 1 :])
            spot = spot and spot.inside(step)
        return None

    def put(self, path: Sequence[str], value: Any, place: str, *, adding: bool = False) -> None:
        """A list or table replaces the one that is there, unless it is `adding` to it."""
        field, key = path[0], tuple(map(fold, path))
        if not isinstance(value, dict | list) and self._given.setdefault(key, value) != value:
            raise Invalid(f"{'.'.join(path)} is given twice: {self._given[key]} and {value}.")
        if field not in self.values and self.old:
            self.values[field] = plain(getattr(self.old, field), exact=True)
        shape = self.labels.shape.shapes[field]
        self.values[field] = _placed(shape, self.values.get(field), path[1:], value, adding)
        for entry in cells.entry_names(value) if len(path) == 1 else ():
            self.values.origins.setdefault((*key, fold(entry)), place)
        for depth in range(len(key)):
            self.values.origins.setdefault(key[: depth + 1], place)

    def extend(self, path: Sequence[str], more: str) -> None:
        """Go on with a text."""
        self.put(path, self._given.pop(tuple(map(fold, path)), "") + more, "")

    def held(self, field: str) -> list[str]:
        """The names of the entries that the campaign has in one of its lists."""
        return cells.entry_names(plain(getattr(self.old, field, ())))

    def keep(self, label: str, text: str, heading: str = "") -> str:
        """Keep what the rules have no place for, and say where."""
        label, gauge = tidy(label), cells.GAUGE.fullmatch(text)
        if _PRIVATE.search(fold(f"{heading} {label}")):
            line = text if _JUST_NOTES.fullmatch(fold(label)) else f"{label}: {text}"
            if line not in (notes := self._now("notes") or ""):
                self.values["notes"] = f"{notes}\n{line}".strip()
            return "notes"
        if gauge and int(gauge[1]) <= int(gauge[2]):
            self.put(("counters", label), {"value": gauge[1], "max": gauge[2]}, "")
            return f"counters.{label}"
        key = ("about", fold(label))
        earlier = self._given.pop(key, None)
        self.put(("about", label), f"{earlier}\n{text}" if earlier else text, "")
        return f"about.{label}"

    def _now(self, field: str) -> Any:
        return self.values.get(field, getattr(self.old, field, None))

    def finished(self) -> Placed:
        """An entry that leaves out a needed choice has it as other sheets have that entry."""
        for field, table in self.values.items():
            shape = self.labels.shape.shapes[field]
            if _is_bare_name(bare(shape), table):
                self.values[field] = table["name"]  # Its shorthand says best what is lacking.
            entry = bare(shape.value) if isinstance(shape, Keyed) else None
            if not (isinstance(entry, Fields) and isinstance(table, dict)):
                continue
            choices = [f for f in entry.required if isinstance(bare(entry.shapes[f]), Choice)]
            for key, held in table.items():
                for choice in (f for f in choices if isinstance(held, dict) and f not in held):
                    _, usual = self.labels.entries.get(field, {}).get(fold(key), (key, None))
                    held |= {choice: usual[choice]} if usual else {}
        return self.values


def _is_bare_name(shape: Shape, value: Any) -> bool:
    short = isinstance(shape, Fields) and hasattr(shape.struct, "shorthand") and shape.required[1:]
    return bool(short) and isinstance(value, dict) and list(value) == ["name"]


def _placed(shape: Shape, old: Any, path: Sequence[str], value: Any, adding: bool) -> Any:
    """The old plain value with a new one at some path inside it."""
    shape = bare(shape)
    if path and isinstance(shape, Many):
        entries = list(old or ())
        names = [*map(fold, cells.entry_names(entries))]
        at = names.index(fold(path[0])) if fold(path[0]) in names else len(entries)
        entry = entries[at] if entries[at:] else {"name": path[0]}
        entries[at : at + 1] = [_placed(shape.item, entry, path[1:], value, adding)]
        return entries
    if path and isinstance(shape, Fields | Keyed):
        table = dict(old) if isinstance(old, dict) else {}
        key = same(path[0], table) or (
            shape.field(path[0]) if isinstance(shape, Fields) else path[0]
        )
        inner = shape.shapes[key] if isinstance(shape, Fields) else shape.value
        # Only the outermost list is added to: an entry's own lists are given whole.
        table[key] = _placed(inner, table.get(key), path[1:], value, adding and bool(path[1:]))
        return table
    if isinstance(value, dict) and (
        isinstance(shape, Fields) or (adding and isinstance(shape, Keyed))
    ):
        old = old if isinstance(old, dict) else {}
        for key, held in value.items():
            old = _placed(shape, old, [key], held, False)
        return old
    if adding and isinstance(shape, Many) and isinstance(value, list) and old:
        had = {*map(fold, cells.entry_names(old))}
        for name, entry in zip(cells.entry_names(value), value, strict=True):
            if cells.is_named(bare(shape.item)) and isinstance(entry, dict):
                old = _placed(shape, old, [name], entry, False)
            elif fold(name) not in had:
                old = [*old, entry]
        return old
    return value
