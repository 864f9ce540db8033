"""What the GM puts right in an import before it is saved.

A source is read forgivingly, but a correction is exact: it is carried out or refused. It names its
line by the words and its sheet by the name, so it still holds after the source has been edited.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final

from msgspec import Struct, ValidationError, convert, structs

from dantian.engine import Table
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import (
    Fields,
    Keyed,
    Many,
    Shape,
    Spelled,
    Text,
    bare,
    each_fault,
    fields_of,
    spelled_key,
    trusting,
)
from dantian.engine.sheets import Key
from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.names import fold, listed, match, same, tidy
from dantian.sheets import document
from dantian.sheets.importing import cells, checking
from dantian.sheets.importing.draft import Claim, Draft
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot, field_of
from dantian.sheets.importing.pasted.looks import LABELLED

NOTHING: Final = "-"
"""The meaning of words that are to be left out."""


class Passage(Struct, frozen=True, omit_defaults=True):
    """A line or a cell of the source; or, with a column and no sheet, a whole column."""

    text: str
    sheet: str = ""
    page: str = ""
    column: int = 0
    repeat: int = 0
    """How many just like it come before."""

    @property
    def is_column(self) -> bool:
        return bool(self.column and not self.sheet)

    def __str__(self) -> str:
        parts = self.page, self.sheet, f"column {self.column}" if self.column else ""
        again = f" ({self.repeat + 1})" if self.repeat else ""
        return ", ".join([*filter(None, parts), f'"{self.text[:80]}"{again}'])


class Meaning(Struct, frozen=True, omit_defaults=True):
    """What a passage is: the value at a path of its sheet, or `NOTHING`."""

    passage: Passage
    path: tuple[str, ...]
    text: str = ""
    """Words to read in place of the passage's own."""

    def __str__(self) -> str:
        return str(self.passage)


class Change(Struct, frozen=True):
    """A value to have in place of the one that was read. A blank one removes it."""

    sheet: Key
    path: tuple[str, ...]
    text: str

    def __str__(self) -> str:
        return f"{self.sheet[1] or self.sheet[0]}: {' / '.join(self.path)}"


class Corrections(Struct, frozen=True, omit_defaults=True):
    meanings: tuple[Meaning, ...] = ()
    changes: tuple[Change, ...] = ()
    left_out: tuple[Key, ...] = ()
    title: str = ""
    """For a new campaign."""

    @staticmethod
    def read(raw: object) -> "Corrections":
        """From plain data, as the log keeps them."""
        try:
            return convert(raw or {}, Corrections)
        except ValidationError as error:
            raise Invalid(f"The corrections cannot be read: {error}.") from None


def passages(claims: Sequence[Claim]) -> dict[Claim, Passage]:
    seen, found = Counter[tuple[str, str, str, int]](), {}
    for claim in claims:
        origin, sheet = claim.origin, claim.keeper.name if claim.keeper else ""
        key = origin.text, sheet, origin.page, origin.column
        found[claim] = Passage(*key, seen[key])
        seen[key] += 1
    return found


def column_of(claim: Claim) -> Passage:
    origin = claim.origin
    return Passage(claim.label if origin.line else origin.text, "", origin.page, origin.column)


class Corrected:
    """An intake with its corrections. One whose line or sheet is not there has `lapsed`."""

    def __init__(self, intake: Intake, corrections: Corrections) -> None:
        self.intake, self.corrections = intake, corrections
        self.lapsed: list[str] = []
        self.left_out: list[Key] = []
        self.passages: dict[Claim, Passage] = {}
        self.meant: dict[Claim, Meaning] = {}
        self.as_read: World | None = None
        """The campaign with the source's own values, if the GM has changed any."""

    def make_players(self, names: Sequence[str]) -> None:
        """Mark some of the characters that arrive as a player's."""
        game, sheets = self.intake.game, self.intake.document() if names else {}
        found = _records(self.intake, sheets)
        arriving = {raw.get("name", key[1]): key for key, raw in found if key[0] in game.characters}
        keys = (arriving[match(name, arriving, "character in the file")] for name in names)
        changes = (*self.corrections.changes, *(Change(key, ("player",), "yes") for key in keys))
        self.corrections = structs.replace(self.corrections, changes=changes)

    def load(self, table: Table[Any]) -> list[Key]:
        intake, corrections = self.intake, self.corrections
        if corrections.title:
            intake.heading["title"] = corrections.title
        for key in corrections.left_out:
            self._leave_out(key)
        if not (corrections.meanings or corrections.changes):
            keys = checking.load(intake, table)
            self.passages = passages(intake.claims)
            return keys
        checking.load(intake, as_read := Table[Any](intake.world))
        self.passages = passages(intake.claims)
        self._give_meanings()
        if self.meant:
            self._load_exactly(as_read := Table[Any](intake.world), intake.document(), ())
        self.as_read, sheets = as_read.world, intake.document()
        records = dict(_records(intake, sheets))
        spelled_out = set[tuple[Key, str]]()
        # An entry's parts are changed before the entry is removed.
        for change in sorted(corrections.changes, key=lambda change: -len(change.path)):
            if change.sheet in self.left_out:
                continue
            raw, field = records.get(_folded(change.sheet)), "".join(change.path[:1])
            if raw is None or field not in fields_of(intake.game.kinds[change.sheet[0]]).shapes:
                self.lapsed.append(str(change))
            elif field != "name":
                if (change.sheet, field) not in spelled_out:
                    _spell_out(raw, as_read.world, change.sheet, field)
                    spelled_out.add((change.sheet, field))
                with _at(change):
                    self._change(raw, change)
        keys = self._load_exactly(table, sheets, corrections.changes)
        return self._renamed(table.world, keys)

    def _leave_out(self, key: Key) -> None:
        intake = self.intake
        drafts = {d for d in intake.drafts if _folded((d.section, d.name)) == _folded(key)}
        for draft in drafts:
            draft.dropped = "The GM left it out."
        intake.claims[:] = [claim for claim in intake.claims if claim.keeper not in drafts]
        stated = [raw for at, raw in _records(intake, intake.heading) if at == _folded(key)]
        for raw in stated:
            held = intake.heading[key[0]]
            held.remove(raw) if isinstance(held, list) else intake.heading.pop(key[0])
        if drafts or stated:
            self.left_out.append(key)

    def _give_meanings(self) -> None:
        """A column's meaning is tried on each cell, and one that it does not fit stays as words."""
        intake, wanted = self.intake, {each.passage: each for each in self.corrections.meanings}
        for number, claim in enumerate(intake.claims):
            if claim.origin.column and (meaning := wanted.get(column_of(claim))):
                try:
                    _read_as(self._anew(number, meaning), meaning)
                except Refused as error:
                    intake.doubt(intake.claims[number], error.cause)
        if self.meant:
            checking.load(intake, Table[Any](intake.world))
        for number, claim in enumerate(intake.claims):
            if meaning := wanted.get(self.passages.get(claim, Passage(""))):
                with _at(meaning):
                    _read_as(self._anew(number, meaning), meaning)
        used, gone = set(self.meant.values()), {name for _, name in self.left_out}
        unused = (meaning for meaning in wanted.values() if meaning not in used)
        self.lapsed += [str(meaning) for meaning in unused if meaning.passage.sheet not in gone]

    def _anew(self, number: int, meaning: Meaning) -> Claim:
        """A fresh claim in an old one's place."""
        _withdraw(old := self.intake.claims[number])
        self.intake.claims[number] = new = Claim(old.origin, old.keeper, old.label)
        new.words = old.words
        self.passages[new], self.meant[new] = self.passages.get(old, meaning.passage), meaning
        return new

    def _change(self, raw: dict[str, Any], change: Change) -> None:
        field, *inside = change.path
        shape = fields_of(self.intake.game.kinds[change.sheet[0]]).shapes[field]
        try:
            raw[field] = _with(shape, raw.get(field), inside, change.text)
        except LookupError:
            self.lapsed.append(str(change))
        if raw.get(field) is None:
            raw.pop(field, None)

    def _load_exactly(
        self, table: Table[Any], sheets: dict[str, Any], changes: Sequence[Change]
    ) -> list[Key]:
        """A refusal points at the correction that is nearest to the fault."""
        try:
            return document.load(table, self.intake.world, sheets)
        except Refused as error:
            fault = each_fault(error)[0]
            where = fold(" ".join(map(str, fault.place)) + " " + fault.cause).replace("_", " ")
            suspects: list[tuple[object, tuple[str, ...]]] = [
                *((m, (c.keeper.name, *m.path)) for c, m in self.meant.items() if c.keeper),
                *((c, (c.sheet[1], *c.path)) for c in changes),
            ]

            def nearness(suspect: tuple[object, tuple[str, ...]]) -> list[bool]:
                return [fold(step).replace("_", " ") in where for step in suspect[1]]

            error.field = str(max(reversed(suspects), key=nearness)[0]) if suspects else ""
            raise

    def _renamed(self, world: World, keys: list[Key]) -> list[Key]:
        places = {_folded(key): number for number, key in enumerate(keys)}
        for change in self.corrections.changes:
            if change.path != ("name",) or _folded(change.sheet) not in places:
                continue
            section, old = keys[number := places[_folded(change.sheet)]]
            with _at(change):
                name = (
                    fields_of(world.game.kinds[section]).shapes["name"].read(change.text, trusting)
                )
                others = (n for _, n in world.every_key(world.game.namesakes(section)) if n != old)
                if taken := same(name, others):
                    raise Invalid(f'There is already a sheet called "{taken}".')
                if self.intake.existing(section, old):
                    raise Invalid("This sheet is in the campaign already. Rename it there.")
            world.rename((section, old), name)
            keys[number] = section, name
            for draft in self.intake.drafts:
                if _folded((draft.section, draft.name)) == _folded(change.sheet):
                    draft.name = name
        return keys


@contextmanager
def _at(correction: Meaning | Change) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        error.field = str(correction)
        raise error.within(str(correction)) from None


def _folded(key: Key) -> Key:
    return key[0], fold(tidy(key[1]))


def _records(intake: Intake, sheets: dict[str, Any]) -> Iterator[tuple[Key, dict[str, Any]]]:
    """Each record of a sheets file's data. Whatever is malformed is left for loading to refuse."""
    for section, held in sheets.items():
        kind = intake.game.sheets.get(section)
        if kind and isinstance(held, list):
            for raw in (raw for raw in held if isinstance(raw, dict)):
                name = raw.get(same("name", raw) or "") or kind.unnamed(raw) or ""
                yield _folded((section, str(name))), raw
        elif section in intake.game.kinds and isinstance(held, dict):
            yield (section, ""), held


def _spell_out(raw: dict[str, Any], as_read: World, sheet: Key, field: str) -> None:
    """Write a field in full, since a shorthand has no parts to change."""
    section, name = sheet
    record = as_read.get((section, same(name, as_read.names(section)) or name))
    raw.pop(next((key for key in raw if spelled_key(key) == field), field), None)
    raw[field] = plain(getattr(record, field), exact=True)


def _withdraw(claim: Claim) -> None:
    """Take back what was made of a passage, the words that were kept included."""
    drafts = {write.draft for write in claim.writes} | {claim.keeper}
    for draft in filter(None, drafts):
        draft.writes[:] = [w for w in draft.writes if w.claim.origin is not claim.origin]
        draft.replay()


def _read_as(claim: Claim, meaning: Meaning) -> None:
    draft, text = claim.keeper, meaning.text or claim.origin.text
    if meaning.path == (NOTHING,):
        claim.read_as = "left out by the GM"
    elif not claim.origin.line:
        claim.read_as = ".".join(meaning.path)
    elif draft is None:
        raise Invalid("No sheet is about these words. Edit the source.")
    elif meaning.path == ("notes",):
        draft.add_note(claim, ": ".join(filter(None, (claim.label, text))))
    else:
        spot, text = _spot_for(draft, meaning.path, claim.label, text)
        _check_whole(draft.take(claim, spot, text, adding=True))


def _spot_for(draft: Draft, path: Sequence[str], label: str, text: str) -> tuple[Spot, str]:
    """The place for a passage, and the value in it. A label names the entry of a table or a list,
    and is otherwise no part of the value."""
    spot: Spot | None = Spot((), draft.labels.shape)
    for step in path:
        spot = spot and spot.inside(step)
    if spot is None or not path:
        raise Invalid(f"This kind of sheet has no {'.'.join(path)}.")
    fact = None if label else LABELLED.fullmatch(text)
    name, value = (fact[1].strip(), fact[2]) if fact else (label, text)
    named_field = field_of(draft.labels.shape, name)
    if named_field and named_field.path == spot.path:
        return spot, value
    if isinstance(spot.shape, Keyed) and name:
        whole = bool(label) and not cells.is_figure(value) and cells.fits(spot.shape, value)
        return (spot if whole and path[0] != "about" else spot.inside(name) or spot), value
    if isinstance(spot.shape, Keyed) and path[0] == "about":
        raise Invalid('Give it a label, as in "Title: Outer Disciple".')
    entries = isinstance(spot.shape, Many) and cells.is_named(bare(spot.shape.item))
    return spot, text if entries else value


def _check_whole(aside: Sequence[str]) -> None:
    if aside:
        raise Invalid(f"{listed(f'“{words}”' for words in aside)} could not be read.")


def is_lines(shape: Shape) -> bool:
    """Whether it is a list of sentences, which is typed with one to a line."""
    item = bare(inner.item) if isinstance(inner := bare(shape), Many) else None
    return isinstance(item, Spelled) or item == Text()


def _value(shape: Shape, text: str) -> Any:
    if not text.strip():
        return None
    value: Any = text
    if is_lines(shape):
        value = [line for line in text.splitlines() if line.strip()]
    elif not isinstance(bare(shape), Text):
        value = cells.read(shape, text, aside := list[str]())
        _check_whole(aside)
    if value is not None:
        shape.read(value, trusting)
    return value


def _with(shape: Shape, held: Any, path: Sequence[str], text: str) -> Any:
    """A plain value with one part of it changed. It is a `LookupError` if there is no such part."""
    if not path:
        return _value(shape, text)
    inner, (step, *rest) = bare(shape), path
    if isinstance(inner, Many) and isinstance(held, list):
        place = {name: number for number, name in enumerate(cells.entry_names(held))}[step]
        entry = _with(inner.item, held[place], rest, text)
        return [*held[:place], *([] if entry is None else [entry]), *held[place + 1 :]]
    if not (isinstance(inner, Fields | Keyed) and isinstance(held, dict)):
        raise LookupError(step)
    if isinstance(inner, Keyed):
        part = _with(inner.value, held[step], rest, text)
    else:
        part = _with(inner.shapes[step], held.get(step), rest, text)
    return {key: each for key, each in (held | {step: part}).items() if each is not None}
