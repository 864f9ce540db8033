"""Putting a row's cells on its sheet."""

import re
from collections import Counter
from collections.abc import Sequence

from dantian.engine import Sheet
from dantian.engine.schema.shapes import Choice, Flag, Keyed, Many, Number, bare, is_text, trusting
from dantian.errors import Invalid, Refused
from dantian.names import fold
from dantian.sheets.importing import cells
from dantian.sheets.importing.draft import Claim, Draft, is_private
from dantian.sheets.importing.entries import head_of, read_entry, unplaced
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot
from dantian.sheets.importing.pasted.facts import SheetFacts
from dantian.sheets.importing.pasted.reprint import Leftover
from dantian.sheets.importing.roster import values
from dantian.sheets.importing.roster.columns import Meaning, is_list
from dantian.sheets.importing.roster.headings import Column, Headed, Row
from dantian.sheets.importing.things import (
    INVENTORY,
    put_stock,
    sort_entry,
    sort_thing,
    stock_named,
)
from dantian.sheets.importing.vocabulary import vocabulary

_ABOUT_DAYS = re.compile(
    r"\b(date|day|born|birth\w*|died|dob|met|seen|when|since|updated|added|joined|due|session)\b"
)
_EXPLAINED = re.compile(r"^[^(]*(:| [-–—] )")
_GOES_ON = re.compile(r"(the|of|or|but|who|which|except|unless|when|while)\b|[+−]")
_ONLY_FIGURES = re.compile(r"[\d/ ]+")
_WHO_SEES = (("hidden",), ("notes",), ("player",), ("revealed",))


class Drafts:
    """The sheets of all of a file's tables, since two tables may speak of the same one."""

    def __init__(self, intake: Intake) -> None:
        self._intake = intake
        self._named: dict[tuple[str, str], Draft] = {}
        self._copies = Counter[Draft]()
        self._entries: list[tuple[Claim, Draft, Spot, str]] = []
        self.private: set[Claim] = set()
        """Those of hidden cells."""
        self.leftovers: list[Leftover] = []
        self.said: dict[tuple[Draft, tuple[str, ...]], str] = {}
        """The cell that gave each value."""

    def get(self, section: str, name: str) -> Draft | None:
        return self._named.get((section, fold(name))) if name else None

    def add(self, section: str, name: str, place: str) -> Draft:
        draft = self._named[section, fold(name)] = self._intake.draft(section, name, place)
        return draft

    def copies(self, draft: Draft) -> int:
        """Count one more row with this sheet's name, and give how many there are."""
        self._copies[draft] += 1
        return self._copies[draft] + 1

    def add_entry(self, claim: Claim, draft: Draft, spot: Spot, text: str) -> None:
        """Remember an entry of a list. It may write out a sheet, such as a technique."""
        self._entries.append((claim, draft, spot, text))

    def read_entries(self) -> None:
        """These come last, since a table of techniques has the first word on a technique."""
        drafts = self._intake.drafts
        # What only a hidden sheet or cell speaks of is hidden too, so the open ones go first.
        for claim, holder, spot, text in sorted(self._entries, key=lambda e: self._hides(*e[:2])):
            made = len(drafts)
            if spot.path == INVENTORY:
                self._read_thing(claim, holder, text)
            else:
                self._read_entry(claim, holder, spot, text)
            for draft in drafts[made:]:
                draft.concealed = self._hides(claim, holder)

    def _read_entry(self, claim: Claim, holder: Draft, spot: Spot, text: str) -> None:
        kind = vocabulary(self._intake.game, holder.section)
        if kind.wording_of(spot.path[0]).rather:
            head = head_of(words := unplaced(text), kind.entry_form(spot.path[0]))
            spot = sort_entry(kind, spot, words, head).spot
        read_entry(self._intake, claim, holder, spot, text)

    def _read_thing(self, claim: Claim, holder: Draft, text: str) -> None:
        kind, words = vocabulary(self._intake.game, holder.section), unplaced(text)
        thing = sort_thing(self._intake, kind, words)
        if stock := stock_named(kind, thing.head):
            try:
                put_stock(claim, holder, stock, words, thing.head)
            except Refused as error:
                self._intake.doubt(claim, error.cause)
        else:
            read_entry(self._intake, claim, holder, thing.spot, text)
            thing.tell(claim)

    def _hides(self, claim: Claim, holder: Draft) -> bool:
        hidden = holder.values.get("hidden", getattr(holder.old, "hidden", False))
        return claim in self.private or holder.concealed or _is_yes(hidden)

    def check_aliases(self) -> None:
        """An alias that someone else goes by would have the whole file refused."""
        world, drafts = self._intake.world, self._named.values()
        aliases = [w for draft in drafts for w in draft.writes if w.path == ("alias",)]
        if not aliases:
            return
        called = {
            (section, fold(sheet.name)): sheet.alias or sheet.name
            for section in world.game.sheets
            for sheet in world.records(section)
        }
        for key, draft in self._named.items():
            called[key] = draft.values.get("alias") or called.get(key, draft.name)
        users = Counter((world.game.namesakes(s)[0], fold(name)) for (s, _), name in called.items())
        for write in reversed(aliases):
            key = world.game.namesakes(write.draft.section)[0], fold(write.value)
            if users[key] > 1 and not (write.claim.doubt or write.draft.concealed):
                users[key] -= 1
                self._intake.doubt(write.claim, "Another sheet goes by this name.")


class Filler:
    def __init__(self, intake: Intake, drafts: Drafts, found: Headed) -> None:
        self._intake, self._drafts, self._found, self._table = intake, drafts, found, found.table
        self._kept: dict[int, dict[str, None]] = {}
        """Where the cells of each column went, if to no key of the rules."""
        self._counted: set[int] = set()
        """The columns that gave counters, in a game that has no other numbers."""
        labels = Counter(fold(column.label) for column in found.columns)
        self._labels = {
            column.index: (str(column) if labels[fold(column.label)] > 1 else column.label)
            or self._table.column_name(column.index).capitalize()
            for column in found.columns
        }
        self._last_headed = max((each.index for each in found.columns if each.label), default=0)
        self._gauged = {
            index
            for row in found.body
            for index, text in enumerate(row.cells)
            if "/" in text and cells.GAUGE.fullmatch(text)
        }

    def fill(self, draft: Draft, row: Row, meanings: Sequence[Meaning], *, again: bool) -> None:
        """`again` says that an earlier row began the sheet."""
        # A hidden row hides a sheet of its own. Of one that is open, it only tells a secret.
        known = draft.old and not draft.old.hidden and self._table.hidden
        secret = row.hidden and bool(known or (again and not draft.concealed))
        if row.hidden and not secret and not draft.concealed:
            draft.concealed = True
            origin = self._table.origin(draft.name, row.index)
            self._intake.note(origin, "hidden from the players, as it is hidden in the file")
        for meaning in meanings:
            if not values.is_nothing(text := self._text(row, meaning.column)):
                self._cell(draft, row, meaning, text, private=secret or meaning.private)
        for index, comment in row.comments.items():
            origin, label = self._table.origin(comment, row.index, index), self._labels.get(index)
            with self._intake.claim(origin, draft) as claim:
                draft.add_note(claim, f"Comment on {label}: {comment}" if label else comment)
                self._kept.setdefault(-1, {})["notes"] = None

    def _text(self, row: Row, column: Column) -> str:
        """A cell that is merged across counts under each heading that it covers."""
        source = row.spread.get(column.index, column.index)
        return row[source if column.label and source != self._found.named else column.index]

    def _cell(self, draft: Draft, row: Row, meaning: Meaning, text: str, *, private: bool) -> None:
        index, spot = meaning.column.index, meaning.spot
        if spot and private and not self._stays_private(draft, spot):
            spot = None
        given = spot is not None and (draft, spot.path) in self._drafts.said
        if spot and self._drafts.said.setdefault((draft, spot.path), text) == text and given:
            return
        for piece in _pieces(text) if spot and self._has_pieces(draft, spot, text) else [text]:
            origin = self._table.origin(piece, row.index, index)
            with self._intake.claim(origin, draft, self._labels[index]) as claim:
                if meaning.doubt:
                    raise Invalid(meaning.doubt)
                if private:
                    self._drafts.private.add(claim)
                if spot:
                    self._take(claim, draft, spot, piece, adding=given)
                    given = True
                elif not meaning.column.label and index > self._last_headed:
                    raise Invalid("It stands under no heading.")
                else:
                    kept = self._keep(claim, draft, index, piece, private=private)
                    self._kept.setdefault(index, {})[kept] = None
                    if meaning.spot and meaning.spot.path[0] != "about":
                        claim.read_as = "kept in notes, since it is hidden and the sheet is open"
                        claim.understood = False

    def _stays_private(self, draft: Draft, spot: Spot) -> bool:
        """Whether a hidden value can go to its own key, and still be the GM's alone."""
        if spot.path in _WHO_SEES:
            return True
        if spot.path[0] in Sheet.__struct_fields__ or is_text(spot.shape):
            return spot.path[0] in draft.labels.shape.required and _conceal(draft)
        if draft.section not in self._intake.game.characters:
            return draft.concealed or (
                spot.path[0] in draft.labels.shape.required and _conceal(draft)
            )
        flags = (
            draft.values.get(key, getattr(draft.old, key, False)) for key in ("player", "revealed")
        )
        return not any(map(_is_yes, flags))

    def _take(self, claim: Claim, draft: Draft, spot: Spot, text: str, *, adding: bool) -> None:
        if isinstance(spot.shape, Number) and text.isdecimal() and text.isascii():
            draft.put(claim, spot.path, text)  # Most cells are this, and need no reading.
            return
        text = values.meant(spot.path, spot.shape, text)
        if spot.path == ("hidden",) and getattr(draft.old, "hidden", False) and not _is_yes(text):
            claim.read_as = "left hidden, since an import reveals no one. Set hidden to no yourself"
            claim.understood = False
            return
        if spot.path == ("notes",) and adding:
            draft.add_note(claim, text)
            return
        if not is_text(spot.shape) and (pair := values.undated(text)):
            text = _mended(claim, text, pair, "-" if isinstance(bare(spot.shape), Many) else "/")
        if self._lists_entries(draft, spot, text):
            empty: object = {} if isinstance(bare(spot.shape), Keyed) else []
            if is_list(spot):
                draft.put(claim, spot.path, empty, adding=adding)
            self._drafts.add_entry(claim, draft, spot, text)
        elif isinstance(spot.shape, Many | Keyed) and text.isdecimal() and not self._found.exported:
            raise Invalid("It is a number, and this is a list.")
        elif self._found.exported or _is_plain(spot, text):
            if aside := draft.take(claim, spot, text, adding=adding):
                raise Invalid(f'"{", ".join(aside)}" could not be read.')
        else:
            if is_list(spot) and not adding:
                draft.put(claim, spot.path, {} if isinstance(bare(spot.shape), Keyed) else [])
            SheetFacts(self._intake, draft, self._drafts.leftovers).cell(
                claim, spot, unplaced(text)
            )

    def _has_pieces(self, draft: Draft, spot: Spot, text: str) -> bool:
        if not any(map(str.isalpha, text)) or self._found.exported or _is_toml(text):
            return False
        keyed = isinstance(bare(spot.shape), Keyed)
        return keyed or (is_list(spot) and self._lists_entries(draft, spot, text))

    def _lists_entries(self, draft: Draft, spot: Spot, text: str) -> bool:
        """Whether the cell has names with their details, in the GM's own words."""
        if self._found.exported or spot.path[1:] or spot.path == ("about",) or _is_toml(text):
            return False
        kind = vocabulary(self._intake.game, draft.section)
        return kind.is_list(spot) and any(map(str.isalpha, text))

    def _keep(self, claim: Claim, draft: Draft, index: int, text: str, *, private: bool) -> str:
        label = self._labels[index]
        if values.is_date(text) and not _ABOUT_DAYS.search(fold(label)):
            if pair := values.undated(text, whole=index in self._gauged):
                text = _mended(claim, text, pair, "/")
            else:
                claim.read_as = "kept as a date. If you typed 2/6 or the like, type 2 of 6"
                claim.understood = False
        if private and not is_private(label):
            draft.add_note(claim, f"{label}: {text}")
            return "notes"
        kept = draft.keep(claim, label, text)
        if draft.labels.only_counters and kept.startswith("counters."):
            self._counted.add(index)
        return kept

    def account_for_columns(self, kinds: Sequence[Sequence[Meaning]]) -> None:
        """Say how each column was read, by the first kind of sheet that has a key for it."""
        best = dict[int, Meaning]()
        for meaning in (meaning for meanings in kinds for meaning in meanings):
            if meaning.column.index not in best or not best[meaning.column.index].spot:
                best[meaning.column.index] = meaning
        for index, meaning in sorted(best.items()):
            origin, kept = (
                self._table.origin(str(meaning.column), column=index),
                self._kept.get(index),
            )
            if meaning.doubt:
                self._intake.note(origin, f"kept in notes. {meaning.doubt}", understood=False)
            elif kept and not (meaning.spot and meaning.spot.path[0] != "about"):
                told = f"kept as {' or '.join(kept)}"
                meant = [*kept] == ["notes"] or (index in self._counted and len(kept) == 1)
                self._intake.note(origin, told, understood=meant)
            elif meaning.column.label:
                self._intake.note(origin, meaning.spot or "empty")
        if -1 in self._kept:
            self._intake.note(self._table.origin("comments on cells"), "kept as notes")


def _conceal(draft: Draft) -> bool:
    """A sheet cannot be made without this value, so all of it is hidden."""
    draft.concealed = draft.concealed or draft.old is None
    return draft.concealed


def _is_yes(flag: object) -> bool:
    text = str(flag)
    return not cells.fits(Flag(), text) or Flag().read(
        cells.read(Flag(), text, []) or "no", trusting
    )


def _mended(claim: Claim, date: str, pair: tuple[int, int], between: str) -> str:
    text = f"{pair[0]}{between}{pair[1]}"
    claim.read_as = f"taken for {text}, which a spreadsheet turns into the date {date}"
    claim.understood = False
    return text


def _is_toml(text: str) -> bool:
    return text.startswith(('["', "[{", "{", '"""')) or text == "[]"


def _is_plain(spot: Spot, text: str) -> bool:
    """Whether the text is the value and nothing more, so that no word needs accounting for."""
    inner = bare(spot.shape)
    if is_text(spot.shape) or isinstance(inner, Flag) or _is_toml(text):
        return not getattr(inner, "ref", None) or _is_toml(text)
    if text.isdecimal():
        return True
    if isinstance(inner, Keyed) and not isinstance(bare(inner.key), Choice):
        return cells.is_figure(text) and not re.search(r"[^\d.,' ]", text)
    try:
        value = cells.read(spot.shape, text, aside := list[str]())
    except Refused:
        return cells.is_figure(text)  # Such as 1,250, which could be two numbers.
    return not aside and value is not None and cells.fits(spot.shape, text)


def _pieces(text: str) -> list[str]:
    """The entries of a list, so that one which cannot be read costs only itself."""
    if len(parts := cells.pieces(text, ";\n|•")) > 1:
        return parts
    found = list[str]()
    for part in cells.pieces(text, ","):
        # A comma can also stand in a name, or between one entry's details.
        worded = found and _EXPLAINED.search(found[-1]) and not part[0].isupper()
        if worded or (found and (_GOES_ON.match(part) or _ONLY_FIGURES.fullmatch(part))):
            found[-1] += f", {part}"
        else:
            found.append(part)
    return found or [text]
