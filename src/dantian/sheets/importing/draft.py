"""A sheet in the making, which remembers what each line or cell wrote on it."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import (
    MOST_CHARACTERS,
    Choice,
    Either,
    Fields,
    Keyed,
    Many,
    Number,
    Shape,
    bare,
)
from dantian.errors import Invalid
from dantian.names import fold, tidy
from dantian.reading.markup import Plain
from dantian.sheets.account import Origin
from dantian.sheets.document import Placed
from dantian.sheets.importing import cells
from dantian.sheets.importing.labels import Labels, Spot, field_of
from dantian.sheets.importing.tallies import counter_of

_PRIVATE = re.compile(
    r"\b(gm|qm|dm|secrets?|secretly|private|hidden|spoilers?|twists?|truth|really|actually"
    r"|(true|real|actual) (name|identity|self|form|nature|motive|goal|allegiance|loyalty|agenda)s?"
    r"|behind the screen|(do not|don['’]t) (show|share|tell|post|reveal))\b"
)
_NO_WORDS = Plain()
_OVERFLOW = "...\nThe rest is in the log, in the account of this import."
_JUST_NOTES = re.compile(r"([gqd]m('s)?|private|secret) (notes?|only)")


def is_private(label: str) -> bool:
    """Whether a label or a heading marks its words as the GM's."""
    return bool(_PRIVATE.search(fold(label)))


@dataclasses.dataclass(eq=False, slots=True)
class Claim:
    """What one line or cell is taken to say. It stands or falls as a whole."""

    origin: Origin
    keeper: Draft | None = None
    """The sheet that it is about, which keeps its words if it falls."""
    label: str = ""
    """What the words stood under, such as a column's heading."""
    about: str = ""
    """The entry that a line is a detail of. Without it "Cost: ???" says little."""
    read_as: str = ""
    """For the account. If it is empty, the values that were taken speak for themselves."""
    understood: bool = True
    doubt: str = ""
    """Why it fell."""
    writes: list[Write] = dataclasses.field(default_factory=list)
    followers: list[Claim] = dataclasses.field(default_factory=list)
    """Those that fall with it, as the details of an entry do with its name."""
    why: str = ""
    """Why it is listed, though it stands."""
    as_it_is: bool = False
    """It says what the campaign has already."""
    # The rest is for keeping a pasted page up to date.
    words: Plain = _NO_WORDS
    private: bool = False
    """It is marked as the GM's."""
    echoes: list[Write] = dataclasses.field(default_factory=list)
    """The values that it gives of a sheet which has them already."""
    worked_out: list[tuple[str, str]] = dataclasses.field(default_factory=list)
    """The figures on it that follow from the rest, as a `Reprint` has them."""
    remarks: list[tuple[int, int]] = dataclasses.field(default_factory=list)
    """Where it has words that gave no value."""
    begins: tuple[str, str] | None = None
    """The list and the name of the entry that it is the first line of."""
    empty_list: str = ""
    """The list that it says is empty."""


class Write(NamedTuple):
    claim: Claim
    draft: Draft
    path: tuple[str, ...]
    value: Any
    adding: bool = False
    between: str = ""
    """What parts it from the earlier text, if it goes on with one."""
    span: tuple[int, int] = (0, 0)
    """Where the value stands in a pasted page."""

    @property
    def holds_effects(self) -> bool:
        return self.path[-1] in ("effects", "passive") and isinstance(self.value, list)


class Draft:
    """One record, filled in bit by bit. What is not mentioned stays as the campaign has it."""

    def __init__(self, labels: Labels, name: str, old: Any, place: str) -> None:
        self.section = labels.section
        self.name = self.first_name = name
        """The GM may rename it in the review."""
        self.labels = labels
        self.old = old
        self.place = place
        self.writes: list[Write] = []
        self.dropped = ""
        """Why no such sheet can be made."""
        self.concealed = False
        self.made_by: Claim | None = None
        """The line of someone's list that it came from, and falls with."""
        self._apply_all()

    @property
    def saved_name(self) -> str:
        return str(self.old.name) if self.old and self.name else tidy(self.name)

    @property
    def is_void(self) -> bool:
        return bool(self.dropped or (self.made_by and self.made_by.doubt))

    def replay(self) -> None:
        """Start again, and leave out whatever is in doubt. It is done when it is next needed."""
        self._stale = True

    @property
    def values(self) -> Placed:
        if self._stale:
            self._apply_all()
        return self._values

    def _apply_all(self) -> None:
        self._values = Placed({"name": self.name} if self.name else {}, self.place)
        self._given: dict[tuple[str, ...], Any] = {}
        self._stale = False
        for write in self.writes:
            if not write.claim.doubt:
                self._apply(write)

    def with_only(self, writes: Iterable[Write]) -> Draft:
        """The sheet as it would be with just these."""
        trial = Draft(self.labels, self.name, self.old, self.place)
        trial.writes, trial.concealed = [*writes], self.concealed
        trial.replay()
        return trial

    def take(self, claim: Claim, spot: Spot, text: str, *, adding: bool = False) -> list[str]:
        """Read a value into its spot, and give the words that were no part of it."""
        aside = list[str]()
        if spot.path == ("player",) and not cells.fits(spot.shape, text) and text[:1].isalpha():
            # "Player: Tom" says who plays them.
            self.put(claim, ("about", "Played by"), text)
            text = "yes"
        if (value := cells.read(spot.shape, text, aside)) is None:
            return aside
        self.put(claim, spot.path, {**spot.given, **value} if spot.given else value, adding=adding)
        gauge = cells.GAUGE.fullmatch(text) if isinstance(bare(spot.shape), Number) else None
        if gauge and (most := self.maximum(spot.path)):
            self.put(claim, most, gauge[2])
            return []
        return aside

    def maximum(self, path: tuple[str, ...]) -> tuple[str, ...] | None:
        """Where the maximum of a stock is kept, as `aura_max` is that of `aura`."""
        spot: Spot | None = Spot((), self.labels.shape)
        for depth, step in enumerate(path):
            shape = bare(spot.shape) if spot else None
            if isinstance(shape, Fields) and (most := field_of(shape, f"max {step}")):
                return (*path[:depth], *most.path, *path[depth + 1 :])
            spot = spot and spot.inside(step)
        return None

    def put(
        self,
        claim: Claim,
        path: Sequence[str],
        value: Any,
        *,
        adding: bool = False,
        span: tuple[int, int] = (0, 0),
    ) -> None:
        """A list or table replaces the one that is there, unless it is `adding` to it."""
        self._write(Write(claim, self, tuple(path), value, adding, span=span))

    def extend(self, claim: Claim, path: Sequence[str], more: str, between: str = "\n") -> None:
        """Go on with a text, or begin it."""
        self._write(Write(claim, self, tuple(path), more, between=between))

    def _write(self, write: Write) -> None:
        # More of a text cannot be refused, so it can wait.
        if self._stale and not write.between:
            self._apply_all()
        write.claim.writes.append(write)
        self.writes.append(write)
        if not self._stale:
            self._apply(write)

    def _apply(self, write: Write) -> None:
        path, value = write.path, write.value
        field, key = path[0], tuple(map(fold, path))
        if write.between:
            earlier = self._given.get(key) or (key == ("notes",) and getattr(self.old, field, ""))
            value = self._given[key] = f"{earlier}{write.between}{value}" if earlier else value
        else:
            self._check_once(path, value)
        if field not in self.values and self.old:
            self.values[field] = plain(getattr(self.old, field), exact=True)
        shape = self.labels.shape.shapes[field]
        self.values[field] = _placed(shape, self.values.get(field), path[1:], value, write.adding)

    def _check_once(self, path: tuple[str, ...], value: Any) -> None:
        """No value may take another's place in silence, however deep in a table it is."""
        if isinstance(value, dict):
            for key, held in value.items():
                self._check_once((*path, key), held)
        elif not isinstance(value, list):
            first = self._given.setdefault(tuple(map(fold, path)), value)
            if first != value and fold(str(first)) != fold(str(value)):
                raise Invalid(f"{'.'.join(path)} is given twice: {first} and {value}.")

    def keep(self, claim: Claim, label: str, text: str, heading: str = "") -> str:
        """Keep what the rules have no place for, and say where."""
        label, gauge = tidy(label), cells.GAUGE.fullmatch(text)
        if is_private(f"{heading} {label}"):
            claim.private = True
            self.add_note(claim, text if _JUST_NOTES.fullmatch(fold(label)) else f"{label}: {text}")
            return "notes"
        if self.labels.only_counters and (counter := counter_of(text)):
            self.put(claim, ("counters", label), counter)
            return f"counters.{label}"
        if gauge and int(gauge[1]) <= int(gauge[2]):
            self.put(claim, ("counters", label), {"value": gauge[1], "max": gauge[2]})
            return f"counters.{label}"
        self.extend(claim, ("about", label), text)
        return f"about.{label}"

    def add_note(self, claim: Claim, text: str) -> None:
        """Add a line to the GM's notes, unless an earlier import did."""
        replacing = (write.path == ("notes",) and not write.between for write in self.writes)
        if text not in getattr(self.old, "notes", "") or any(replacing):
            self.extend(claim, ("notes",), text)

    def finished(self) -> Placed:
        """An entry that leaves out a needed choice has it as other sheets have that entry."""
        values = Placed(self.values | ({"hidden": True} if self.concealed else {}), self.place)
        if len(notes := str(values.get("notes", ""))) > MOST_CHARACTERS:
            values["notes"] = notes[: MOST_CHARACTERS - len(_OVERFLOW)] + _OVERFLOW
        for field, table in self.values.items():
            shape = self.labels.shape.shapes[field]
            if _is_bare_name(bare(shape), table):
                values[field] = table["name"]  # Its shorthand says best what is lacking.
            entry = bare(shape.value) if isinstance(shape, Keyed) else None
            if not (isinstance(entry, Fields) and isinstance(table, dict)):
                continue
            choices = [f for f in entry.required if isinstance(bare(entry.shapes[f]), Choice)]
            values[field] = dict(table)
            for key, held in table.items():
                for choice in (f for f in choices if isinstance(held, dict) and f not in held):
                    _, usual = self.labels.entries.get(field, {}).get(fold(key), (key, None))
                    if usual:
                        values[field][key] = held | {choice: usual[choice]}
        return values


def _is_bare_name(shape: Shape, value: Any) -> bool:
    short = isinstance(shape, Fields) and hasattr(shape.struct, "shorthand") and shape.required[1:]
    return bool(short) and isinstance(value, dict) and list(value) == ["name"]


class _Entries(list[Any]):
    """A list of the draft's own, so that adding to a long one need not copy or search it."""

    def __init__(self, entries: Iterable[Any]) -> None:
        super().__init__(entries)
        self.places = {fold(name): at for at, name in enumerate(cells.entry_names(self))}


class _Table(dict[str, Any]):
    """The same for a table."""

    def __init__(self, held: dict[str, Any]) -> None:
        super().__init__(held)
        self.spellings = {fold(key): key for key in held}


def _placed(shape: Shape, old: Any, path: Sequence[str], value: Any, adding: bool) -> Any:
    """The old plain value with a new one at some path inside it."""
    shape = bare(shape)
    if path and isinstance(shape, Either):
        shape = next((way for way in shape.shapes if isinstance(way, Fields | Keyed)), shape)
    if path and isinstance(shape, Many):
        entries = old if isinstance(old, _Entries) else _Entries(old or ())
        at = entries.places.setdefault(fold(path[0]), len(entries))
        entry = entries[at] if at < len(entries) else {"name": path[0]}
        entries[at : at + 1] = [_placed(shape.item, entry, path[1:], value, adding)]
        return entries
    if path and isinstance(shape, Fields | Keyed):
        table = old if isinstance(old, _Table) else _Table(old if isinstance(old, dict) else {})
        key = table.spellings.get(fold(path[0])) or (
            shape.field(path[0]) if isinstance(shape, Fields) else path[0]
        )
        inner = shape.shapes[key] if isinstance(shape, Fields) else shape.value
        # Only the outermost list is added to: an entry's own lists are given whole.
        table[key] = _placed(
            inner,
            table.get(key),
            path[1:],
            value,
            adding and (bool(path[1:]) or isinstance(shape, Keyed)),
        )
        table.spellings[fold(key)] = key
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
