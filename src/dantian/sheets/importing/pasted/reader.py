"""Reading a page from top to bottom, one sheet at a time."""

from dataclasses import replace

from dantian.errors import Invalid
from dantian.reading.markup import END, Line
from dantian.reading.words import Words, keys_of
from dantian.sheets.importing.entries import pieces_of
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.pasted import looks, rows
from dantian.sheets.importing.pasted.headings import take_heading
from dantian.sheets.importing.pasted.lists import take_listed
from dantian.sheets.importing.pasted.outline import (
    listed_kind,
    page_lines,
    parts_of,
)
from dantian.sheets.importing.pasted.page import Page, Section
from dantian.sheets.importing.pasted.reprint import Leftover
from dantian.sheets.importing.pasted.sheet_lines import take_sheet_line
from dantian.sheets.importing.vocabulary import (
    Sheets,
)

_MOST_DETAILS = 8


def read(intake: Intake, text: str, kind: str | None) -> list[Leftover]:
    """Gives what found no place, which may yet turn out to follow from the rest."""
    game = intake.game
    if not game.sheets:
        raise Invalid("This campaign has no game, and so no sheets.")
    leftovers, above = list[Leftover](), list[Section]()
    for part in parts_of(intake, page_lines(game, text), kind):
        page = Page(intake, part, leftovers, above)
        intake.parts.append((part.lines[0].number, page.sheet))
        kept = None if part.title or intake.drafts else kind or listed_kind(game, part.lines)
        if kept and kept not in game.characters:
            page.here.topic = Sheets(kept)
        above = _read_part(page)
    if not intake.drafts:
        raise Invalid('No sheet was found. Begin one with a line such as "Name: Lan Yue".')
    return leftovers


def _read_part(page: Page) -> list[Section]:
    """Gives the headings that the next sheet is still under."""
    lines = page.part.lines
    for at, line in enumerate(lines, 1):
        page.below = lines[at : at + _MOST_DETAILS]
        below = page.below[0] if page.below else Line(0, apart=True)
        page.secret = looks.is_secret(line) or page.here.private
        _note_struck(page, line)
        if line is page.part.title:
            _take_title(page, line)
        elif line.style == END:
            page.end_fold()
        elif line.text or line.style in looks.FOLDS:
            _take_line(page, line, below)
            if page.secret or page.here.private:
                page.intake.private_lines.add(line.number)
    page.close_entry()
    return page.sections[1:]


def _take_title(page: Page, line: Line) -> None:
    assert page.facts
    page.close_entry()
    page.leave_for(line)
    page.sections = [Section(s.line, conceals=s.private or s.conceals) for s in page.sections]
    concealed = any(section.conceals for section in page.sections)
    page.begun, page.secret = True, False
    with page.claim(line, line.words[: page.part.rest]) as claim:
        page.facts.name(claim, hidden=concealed)
        if page.part.doubt and not claim.why:
            claim.understood, claim.why = False, page.part.doubt
    page.sections.append(Section(line))
    page.secret = looks.is_secret(line)
    rest = line.words[page.part.rest :]
    for mark in pieces_of(looks.unwrapped(rest), ",") if _only_marks(rest.text) else ():
        page.secret = False
        with page.claim(line, mark) as claim:
            page.facts.mark(claim, mark.text)
    if not _only_marks(rest.text):
        take_sheet_line(page, replace(line, words=looks.unwrapped(rest), style=""))


def _take_line(page: Page, line: Line, below: Line) -> None:
    while page.here.line.lead and line.lead and line.indent <= page.here.line.indent:
        page.pop()
    if page.here.inline and (line.apart or line.style in looks.FOLDS):
        page.pop()
    page.secret = looks.is_secret(line) or page.here.private
    page.row = page.row if line.style == rows.CELL else None
    early = page.part.title and not page.begun
    if looks.is_furniture(line):
        page.pop_to_fold()
        page.stray(line)
    elif line.struck and not line.text[:1].isalnum():
        page.stray(line, "What it is about is struck through.")
    elif (line.style or not early) and take_heading(page, line, below):
        pass
    elif early and not page.is_sheets_own(line):
        page.stray(line)
    elif line.style == rows.CELL and page.row is not None:
        take_sheet_line(page, replace(line, words=page.row + ": " + line.words, indent=0))
    elif line.style == rows.ROW and _is_row_of_sheet(page, line):
        page.row = line.words
    elif not take_listed(page, line):
        take_sheet_line(page, line)


def _note_struck(page: Page, line: Line) -> None:
    for words in line.struck:
        page.note(replace(line, words=words), "left out, as struck through", understood=False)
    if line.struck and not line.text[:1].isalnum():
        page.close_entry()


def _is_row_of_sheet(page: Page, line: Line) -> bool:
    if page.form(page.here) and not page.here.inline:
        return False
    words = Words(line.text)
    return bool(page.sheet and page.kind.take_label(words, page.here.topic) and words.done)


def _only_marks(text: str) -> bool:
    marks = set(keys_of(text)) - {"(", ")", "[", "]", ",", "-"}
    return bool(marks) and marks <= {"player", "pc", "npc", "hidden", "secret", "gm", "only"}
