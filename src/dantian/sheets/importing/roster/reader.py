"""Reading a roster's tables, row by row."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import count, groupby

from dantian.engine import Sheet
from dantian.engine.schema.shapes import Anything, Text
from dantian.engine.sheets import About
from dantian.errors import Invalid, Refused
from dantian.names import fold
from dantian.sheets.importing import cells
from dantian.sheets.importing.draft import Draft, is_private
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot, section_named, words_of
from dantian.sheets.importing.pasted.reprint import Leftover
from dantian.sheets.importing.roster import columns
from dantian.sheets.importing.roster.columns import Meaning
from dantian.sheets.importing.roster.export import PLAIN_KEYS
from dantian.sheets.importing.roster.filling import Drafts, Filler
from dantian.sheets.importing.roster.headings import Headed, Row, Table, headed, tables_of
from dantian.sheets.importing.roster.values import is_filler, is_nothing
from dantian.sheets.importing.roster.worksheet import Worksheet

_SUM = re.compile(r"((grand|sub|party) ?)?(totals?|sum|average|avg|mean|count)( \(.*\))?:?")
_REMARK = re.compile(r"(#|//|[-=*~_]{2}|[—–*\[(]|(notes?|nb|todo|key|e\.g\.)[: ]).*|.*[:.!]")
_LONGEST_NAME = 6
_MOST_CHECKED = 200
"""Checking a figure, as the 30 of "12/30", against the rules takes a whole page of its sheet."""


def game_in(pages: Mapping[str, Worksheet]) -> str | None:
    """The game that an exported roster names."""
    rows = (row for page in pages.values() for row in page.rows if row[:1] == ["game"])
    return next((row[1] for row in rows if len([*filter(None, row)]) == 2), None)


def read(intake: Intake, pages: Mapping[str, Worksheet], kind: str | None) -> list[Leftover]:
    """Gives the figures that found no place, which may yet turn out to follow from the rest."""
    drafts = Drafts(intake)
    tables = [
        replace(table, hidden=table.hidden or is_private(title))
        for title, page in pages.items()
        for table in tables_of(intake.game, title, page, alone=len(pages) == 1)
    ]
    # What a hidden worksheet says of someone who is on an open one goes to their notes.
    for table in sorted(tables, key=lambda table: table.hidden):
        if table.section and table.section not in intake.game.sheets:
            _read_state(intake, table, table.section)
        elif found := headed(intake, table):
            _Roster(intake, drafts, found, table.section or kind).read()
        else:
            for row in table.rows:
                _pass_over(intake, table, row, 'no column here is headed "Name"')
    drafts.read_entries()
    drafts.check_aliases()
    if not (intake.drafts or intake.heading):
        raise Invalid('No sheets were found. A roster needs a column headed "Name", with rows.')
    if len(drafts.leftovers) <= _MOST_CHECKED:
        return drafts.leftovers
    for left in drafts.leftovers:
        left.claim.understood, left.claim.why = False, "In so long a roster, it is not checked."
        left.draft.add_note(left.claim, f"{left.claim.label}: {left.claim.origin.text}")
    return []


def _pass_over(intake: Intake, table: Table, row: Row, why: str) -> None:
    words = ", ".join([*row.filled, *row.comments.values()])
    intake.note(table.origin(words, row.index), f"left out, as {why}", understood=False)


def _read_state(intake: Intake, table: Table, section: str) -> None:
    draft = None if section == About.section else intake.draft(section, "", section)
    for row in (row for row in table.rows if row.filled):
        key, *texts = row.filled
        with intake.claim(table.origin(", ".join(row.filled), row.index), draft) as claim:
            if len(texts) > 1:
                raise Invalid(f"Each row of {section} is one key and its value.")
            if draft is None and texts:
                claim.read_as = key
                shape = Text() if key in PLAIN_KEYS else Anything()
                intake.heading[key] = cells.read(shape, texts[0], [])
            elif draft and texts:
                field = draft.labels.shape.field(key)
                draft.take(claim, Spot((field,), draft.labels.shape.shapes[field]), texts[0])


class _Roster:
    def __init__(self, intake: Intake, drafts: Drafts, found: Headed, section: str | None) -> None:
        self._intake, self._drafts, self._found, self._table = intake, drafts, found, found.table
        self._names = found.columns[found.named]
        self._filler = Filler(intake, drafts, found)
        self._concealed = self._table.hidden or self._names.hidden
        self._sorts = [c.index for c in found.columns if words_of(c.label) in columns.SORTS]
        samples = columns.samples_of(found)
        self._meanings = cache(lambda each: columns.meanings(intake, each, found, samples))
        noun = " ".join(word for word in words_of(self._names.label).split() if word != "name")
        stated = section or section_named(intake.game, noun)
        self._section = stated or columns.likeliest(intake, found, samples)
        self._stated = bool(stated)

    def read(self) -> None:
        intake, table, found = self._intake, self._table, self._found
        for row in found.titles:
            _pass_over(intake, table, row, "a title")
        for row in found.header:
            for index, comment in row.comments.items():
                told = "left out, as a comment on a heading"
                intake.note(table.origin(comment, row.index, index), told, understood=False)
        names = table.origin(self._names.label, column=found.named)
        intake.note(names, f"the names of {self._section}")
        sections = {self._section: None}
        for row, draft, again in self._sheets():
            sections[draft.section] = None
            self._filler.fill(draft, row, self._meanings(draft.section), again=again)
        self._filler.account_for_columns([self._meanings(section) for section in sections])

    def _sheets(self) -> Iterator[tuple[Row, Draft, bool]]:
        """Each row that is about a sheet, with its draft and whether an earlier row began that."""
        found, secret_band, last = self._found, False, None
        above = found.header[-1].index
        for empty, run in groupby(found.body, self._is_empty):
            rows = list(run)
            if empty:
                self._note_empty(rows)
                continue
            for row in rows:
                apart, above = row.index > above + 1, row.index
                row.hidden = row.hidden or self._concealed or secret_band
                if any(row.filled == header.filled for header in found.header):
                    last = None
                elif why := self._why_no_sheet(row, apart=apart):
                    _pass_over(self._intake, self._table, row, why)
                    secret_band, last = is_private(" ".join(row.filled)), None
                elif row[found.named] or self._names_itself():
                    last, again = self._draft(row)
                    yield row, last, again
                elif last and not apart and not self._clashes(last, row):
                    yield row, last, True
                else:
                    _pass_over(self._intake, self._table, row, "it has no name")
                    last = None

    def _is_empty(self, row: Row) -> bool:
        """Nothing but unticked boxes, or formulas that were filled down."""
        name = row[self._found.named]
        unnamed = not name or (not self._found.exported and is_filler(name) and not name.isalpha())
        if unnamed and name.isdecimal() and name != "0":
            return False
        return unnamed and not row.comments and all(map(is_filler, row.filled))

    def _note_empty(self, rows: list[Row]) -> None:
        """One row with figures of its own may be someone whose name was forgotten."""
        texts = [", ".join(row.filled) for row in rows]
        blank = len(rows) > 1 or not re.search("[1-9]", texts[0])
        more = f", and the {len(rows) - 1} like it" if rows[1:] else ""
        origin = self._table.origin(texts[0], rows[0].index)
        self._intake.note(origin, f"left out{more}, as it has no name", understood=blank)

    def _why_no_sheet(self, row: Row, *, apart: bool) -> str:
        found, filled = self._found, row.filled
        if self._found.exported and len(filled) > 1:
            return ""
        if not filled:
            return "a comment on no sheet"
        if filled[0] in row.cells[: found.named + 1] and _SUM.fullmatch(fold(filled[0])):
            return "a total"
        if not all(map(is_filler, filled[1:])) or any(map(str.isdecimal, filled[1:])):
            return ""
        name, wide = row[found.named], sum(bool(column.label) for column in found.columns) > 2
        if not name:
            return "a remark" if apart or filled[0] in row.cells[: found.named] else ""
        banner = name.isupper() and not all(each[found.named].isupper() for each in found.body[:9])
        wordy = _REMARK.fullmatch(fold(name)) or len(name.split()) > _LONGEST_NAME
        alone = len(filled) == 1 and wide
        return "a remark" if alone and (apart or row.spread or banner or wordy) else ""

    def _names_itself(self) -> bool:
        """Whether a sheet of this kind needs no name, as a pathway between two nodes."""
        kind = self._intake.game.sheets[self._section]
        return "unnamed" in vars(kind) and kind is not Sheet

    def _draft(self, row: Row) -> tuple[Draft, bool]:
        written = row[self._found.named]
        try:
            name = cells.read(Text(), written, []) or ""
        except Refused:
            name = written
        section, drafts = self._section_of(row, name), self._drafts
        earlier = drafts.get(section, name)
        if earlier and (row.hidden or not self._clashes(earlier, row)):
            return earlier, True
        told = "" if section == self._section else f"one of the {section}"
        if earlier:
            numbered = (f"{earlier.name} {number}" for number in count(drafts.copies(earlier)))
            name = next(each for each in numbered if not drafts.get(section, each))
            told = f'named "{name}", since another row has this name'
        draft = drafts.add(
            section, name, f'{self._table.origin("", row.index).place} "{name[:80]}"'
        )
        if told:
            origin = self._table.origin(written, row.index, self._found.named)
            self._intake.note(origin, told, understood=not earlier)
        return draft, False

    def _section_of(self, row: Row, name: str) -> str:
        """Where a game has several kinds of character, one table may hold them all."""
        intake, usual = self._intake, self._section
        for index in self._sorts if not self._found.exported else ():
            named = section_named(intake.game, row[index])
            both = named in intake.game.characters and usual in intake.game.characters
            if named in intake.game.sheets and (both or not self._stated) and named:
                return named
        kinds = intake.game.characters
        if self._stated or usual not in kinds or len(kinds) == 1:
            return usual
        known = (k for k in kinds if intake.existing(k, name) or self._drafts.get(k, name))
        needed = self._read_columns(usual, row)
        if needed == self._read_columns(usual, None):
            return next(known, usual)
        enough = [kind for kind in kinds if self._read_columns(kind, row) >= needed]
        return next(known, None) or min(enough, key=lambda k: len(intake.labels(k).shape.shapes))

    def _read_columns(self, section: str, row: Row | None) -> set[int]:
        ruled = (each.column.index for each in self._meanings(section) if each.spot)
        return {index for index in ruled if row is None or not is_nothing(row[index])}

    def _clashes(self, draft: Draft, row: Row) -> bool:
        """Whether a row gives another value for something that the sheet has one of."""

        def differs(each: Meaning) -> bool:
            text = row[each.column.index]
            if is_nothing(text) or (each.spot and columns.is_list(each.spot)):
                return False
            said = self._drafts.said.get((draft, each.spot.path if each.spot else ()), text)
            return said != text and not (each.spot and each.spot.path == ("notes",))

        return any(map(differs, self._meanings(draft.section)))
