"""An import before it is saved: the sheets that it would make, and the words that were not read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from dantian.engine import Character, Game, Table
from dantian.engine.effects_in_play.phrasebook import EffectBook
from dantian.engine.schema.plain import defaults, plain
from dantian.engine.schema.shapes import Choice, Fields, Keyed, Many, Shape, Text, bare, fields_of
from dantian.engine.sheets import About, Key, Record
from dantian.engine.world import World
from dantian.names import fold
from dantian.reading.picking import Phrasebook
from dantian.sheets.account import AccountLine
from dantian.sheets.importing import cells
from dantian.sheets.importing.corrections import (
    NOTHING,
    Change,
    Meaning,
    Passage,
    column_of,
    is_lines,
)
from dantian.sheets.importing.draft import Claim
from dantian.sheets.importing.sources import Arrival

Path = tuple[str, ...]

MARKS = ("player", "hidden")
_KEPT_BY_PLAY = ("name", "standing", "formerly", "spent")
_MOST_CELLS_APART = 2


class Value(NamedTuple):
    """One value of a sheet, printed from the sheet and not from the source."""

    sheet: Key
    path: Path
    shape: Shape
    text: str
    typed: str | None = None
    """The GM's correction, if there is one."""
    was: str | None = None
    """What the campaign has now, if that differs."""
    line: int = 0

    @property
    def label(self) -> str:
        """The field of a refusal that concerns it."""
        return str(Change(self.sheet, self.path, ""))


@dataclass
class Preview:
    """A sheet as it would be saved."""

    key: Key
    """Under the name that the source gives it."""
    record: Record | None = None
    """None if it is left out."""
    old: Record | None = None
    changes: dict[Path, str] = field(default_factory=dict)
    lines: dict[Path, int] = field(default_factory=dict)
    """The line from which each path, in lower case, was read."""

    @property
    def marks(self) -> list[Value]:
        return [self._value((mark,)) for mark in MARKS if hasattr(self.record, mark)]

    @property
    def held_over(self) -> list[Value]:
        """The corrections of a sheet that is left out, in case it is let in again."""
        return [self._value(path) for path in self.changes]

    @cached_property
    def removed(self) -> list[Path]:
        """The entries of its lists and tables that the GM has taken out."""
        blanked = (path for path, text in self.changes.items() if len(path) == 2 and not text)
        return [path for path in blanked if self.can_remove(path[0])]

    def can_remove(self, field: str) -> bool:
        """Whether a field is a list or a table of things that have parts."""
        shape = bare(fields_of(type(self.record)).shapes[field]) if self.record else None
        if isinstance(shape, Keyed):
            return isinstance(bare(shape.value), Fields)
        return isinstance(shape, Many) and cells.is_named(bare(shape.item))

    @property
    def name(self) -> Value:
        return self._value(("name",))

    @cached_property
    def values(self) -> list[Value]:
        """What the source gave or the GM corrected. Of a sheet that exists, what would change."""
        paths = [
            path
            for path, (_, text, is_usual) in self._now.items()
            if (text != self._before.get(path, (None, ""))[1] if self.old else not is_usual)
            or (not self.old and _lower(path) in self.lines)
        ]
        gone = [path for path, held in self._before.items() if held[1] and path not in self._now]
        # The game's own keys come before those that every sheet has.
        shared = Character.__struct_fields__
        every = sorted(dict.fromkeys([*paths, *gone, *self.changes]), key=lambda p: p[0] in shared)
        # Whether a new sheet is unmet follows from the marks, so it is no value to correct.
        apart = ("name", *MARKS) if self.old else ("name", "unmet", *MARKS)
        shown = (p for p in every if p[0] not in apart and p[:2] not in self.removed)
        return [*map(self._value, shown)]

    @cached_property
    def _now(self) -> dict[Path, tuple[Shape, str, bool]]:
        return _flat(self.record)

    @cached_property
    def _before(self) -> dict[Path, tuple[Shape, str, bool]]:
        return _flat(self.old)

    def _value(self, path: Path) -> Value:
        shape, text, _ = self._now.get(path) or (Text(), "", True)
        was = self._before.get(path, (shape, ""))[1] if self.old else text
        lines = (self.lines.get(_lower(path[:depth])) for depth in range(len(path), 0, -1))
        line = next(filter(None, lines), 0)
        typed = self.changes.get(path)
        return Value(self.key, path, shape, text, typed, None if was == text else was, line)


class Unread(NamedTuple):
    """A passage that was not wholly read, or that the GM has given a meaning."""

    passage: Passage
    place: str
    line: int
    read_as: str
    section: str
    """The kind of sheet that it is about, or "" if there is none."""
    label: str = ""
    meaning: Meaning | None = None
    understood: bool = False


@dataclass
class Review:
    sheets: list[Preview]
    unread: list[Unread]
    columns: list[Unread]
    """A roster's other columns, which can be given another meaning too."""
    lapsed: list[str]
    """Corrections whose line or sheet is no longer in the source."""
    nobody_plays: bool
    """There would be characters, and none of them a player's."""
    title: str
    _table: Table[Any]

    def effects(self, sheet: Key) -> Phrasebook:
        """For the effects of one of the sheets, among all the names that there would be."""
        record = next((each.record for each in self.sheets if each.key == sheet), None)
        return EffectBook.on_sheet(self._table, record) if record else EffectBook(self._table, None)


def review(world: World, arrival: Arrival) -> Review:
    keys = arrival.load(table := Table[Any](world))
    after, corrected = table.world, arrival.corrected
    lines = corrected.intake.lines(corrected.intake.claims, after)
    sheets = {}
    for key in (key for key in keys if key[0] != About.section):
        was = after.renamed.get(key, key)
        sheets[key[0], fold(key[1])] = Preview(was, after.get(key), world.get(was))
    for line in lines.values():
        for taken in line.taken:
            if preview := sheets.get((taken.section, fold(taken.sheet))):
                preview.lines.setdefault(_lower(taken.path), line.line)
    previews = [*sheets.values(), *map(Preview, corrected.left_out)]
    as_given = {(each.key[0], fold(each.key[1])): each for each in previews}
    for change in corrected.corrections.changes:
        preview = as_given.get((change.sheet[0], fold(change.sheet[1])))
        if preview and str(change) not in corrected.lapsed:
            preview.changes[change.path] = change.text
    previews.sort(key=lambda each: each.key[0] not in world.game.characters)
    characters = any(isinstance(each.record, Character) for each in previews)
    passages = [*_unread(lines, corrected.passages, corrected.meant)]
    return Review(
        previews,
        [each for each in passages if not each.understood],
        [each for each in passages if each.understood],
        corrected.lapsed,
        characters and not after.players(),
        table.the(About).title,
        table,
    )


def _unread(
    account: Mapping[Claim, AccountLine],
    passages: Mapping[Claim, Passage],
    meant: Mapping[Claim, Meaning],
) -> Iterator[Unread]:
    """A column with several such cells comes first, so that all can be settled at once."""
    in_columns = defaultdict[Passage, list[Claim]](list)
    for claim in (claim for claim in account if claim.origin.column):
        in_columns[column_of(claim)].append(claim)
    for column, claims in in_columns.items():
        lines = [account[claim] for claim in claims]
        whole = next((meant[c] for c in claims if c in meant and meant[c].passage == column), None)
        missed = [line for line in lines if not line.understood]
        told = next((line.read_as for line in missed if not line.line), "")
        if whole:
            told = "left out" if whole.path == (NOTHING,) else f"read as {'.'.join(whole.path)}"
        elif not told and len(missed) > _MOST_CELLS_APART:
            told = f"{len(missed)} cells were not read"
        place = ", ".join(filter(None, (column.page, lines[0].place.rpartition(", ")[2])))
        section = next((line.section for line in lines if line.section), "")
        read_as = told or "read as " + next((line.read_as for line in lines if not line.line), "")
        yield Unread(column, place, 0, read_as, section, "", whole, understood=not told)
    for claim, line in account.items():
        own = meant[claim] if claim in meant and not meant[claim].passage.is_column else None
        if (own or not line.understood) and (line.line or not line.column):
            where = passages.get(claim, Passage(line.text)), line.place, line.line
            yield Unread(*where, line.read_as, line.section, claim.label, own)


def meanings(game: Game, section: str) -> list[Path]:
    """What a passage about this kind of sheet can be said to be."""
    paths = list[Path]()
    for key, shape in fields_of(game.kinds[section]).shapes.items():
        if isinstance(shape, Fields):
            paths += [(key, part) for part in shape.shapes]
        elif isinstance(shape, Keyed) and isinstance(keys := bare(shape.key), Choice):
            paths += [(key, str(word)) for word in keys.words]
        elif key not in _KEPT_BY_PLAY:
            paths.append((key,))
    return sorted(paths)


def _lower(path: Sequence[str]) -> Path:
    return tuple(map(fold, path))


def _flat(record: Record | None) -> dict[Path, tuple[Shape, str, bool]]:
    """Each single value of a record: its shape, its text and whether it is the default."""
    if record is None:
        return {}
    leaves = _leaves((), fields_of(type(record)), plain(record, exact=True), None)
    return {path: (shape, _text(shape, held), usual) for path, shape, held, usual in leaves}


def _leaves(
    path: Path, shape: Shape, held: Any, usual: Any
) -> Iterator[tuple[Path, Shape, Any, bool]]:
    inner = bare(shape)
    if isinstance(inner, Fields) and isinstance(held, dict):
        usual = plain(defaults(inner.struct), exact=True)
        for key, part in inner.shapes.items():
            yield from _leaves((*path, key), part, held[key], usual.get(key))
    elif isinstance(inner, Keyed) and held:
        for key, part in held.items():
            first, *rest = _leaves((*path, key), inner.value, part, None)
            # An entry shows even if all of it is as usual.
            yield (*first[:3], False) if all(each[3] for each in rest) else first
            yield from rest
    elif isinstance(inner, Many) and cells.is_named(bare(inner.item)) and held:
        for entry in held:
            yield from _leaves((*path, entry["name"]), inner.item, entry, None)
    else:
        yield path, shape, held, held == usual


def _text(shape: Shape, held: Any) -> str:
    if held is None or held in ([], {}):
        return ""
    if is_lines(shape):
        return "\n".join(map(str, held))
    if isinstance(bare(shape), Text):
        return str(held)
    if isinstance(held, list) and not any(isinstance(each, dict | list) for each in held):
        return ", ".join(map(str, held))
    return str(cells.written(shape, held))
