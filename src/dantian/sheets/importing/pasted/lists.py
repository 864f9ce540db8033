"""A line under the heading of a list: a new entry, more of the last one, or the end of it."""

import re
from dataclasses import replace

from dantian.engine.schema.shapes import Fields, bare
from dantian.errors import Invalid
from dantian.names import fold
from dantian.reading.markup import Line
from dantian.sheets.importing.entries import Entry, Head, head_of
from dantian.sheets.importing.forms import Form
from dantian.sheets.importing.labels import Spot
from dantian.sheets.importing.pasted import looks, rows
from dantian.sheets.importing.pasted.adding import (
    add_entries,
    is_entry,
    opens_with_detail,
    takes_any_name,
    without_name_label,
)
from dantian.sheets.importing.pasted.page import Page
from dantian.sheets.importing.pasted.sheet_lines import take_sheet_line
from dantian.sheets.importing.tallies import tallies_in


def take_listed(page: Page, line: Line) -> bool:
    """Read a line as part of the open list, if it is."""
    here, entry, form = page.here, page.entry, page.form(page.here)
    if not form:
        return False
    under = line.indent > page.entry_line.indent or bool(line.lead and not page.entry_line.lead)
    outer = not under and (line.apart or here.inline or line.indent < page.entry_line.indent)
    sheets_own = page.is_sheets_own(line) and line.style not in (rows.ROW, rows.CELL)
    if sheets_own and entry and not under and not entry.lacks_keys:
        outer |= not here.blocks or looks.look(line) == looks.look(here.line) != (0, "", "")
    if (
        entry
        and line.style != rows.ROW
        and not (sheets_own and outer)
        and _detail(page, entry, line)
    ):
        here.blocks = True
        return True
    if entry and sheets_own and here.blocks and not outer and entry.lacks_keys:
        _more(page, entry, line)
        return True
    if page.kind.only_counters and line.apart and not line.lead and tallies_in(line.words):
        return _leave_list(page, line)
    if _inline_group(page, line):
        return True
    head = _head(page, line, form)
    alike = here.look in (None, looks.look(line))
    as_entry = (
        here.given
        and not here.inline
        and alike
        and head.said.whole
        and head.said.facts
        and not line.apart
    )
    fact = looks.LABELLED.fullmatch(line.text)
    if fact and fold(fact[1]) in looks.OTHER and page.holds_things():
        page.close_entry()
        return False
    own_label = fact and (fold(fact[1]) in looks.OWN_TOPICS or looks.is_private_heading(fact[1]))
    if (sheets_own and not (as_entry and not page.group(head.name))) or (
        own_label and not (entry and not outer)
    ):
        return _leave_list(page, line)
    if line.text in looks.NOTHING:
        page.note_empty(line)
    elif (entry and _belongs(page, line, head, under)) or (entry and own_label):
        _more(page, entry, line)
    elif here.inline and not _is_set_under(page, line, head):
        page.pop()
        return take_listed(page, line)
    elif (
        is_entry(page, head, line, 4 if takes_any_name(page, line) else 2)
        and (alike or not line.apart or head.said.facts or line.lead)
        and not _is_full(page)
    ):
        add_entries(page, line, line.words, form, inline=False)
    elif entry and not line.apart and any(map(str.isalpha, line.text)) and not line.lead:
        _more(page, entry, line)
    else:
        page.close_entry()
        page.stray(line, "It is no entry of this list.")
    return True


def _is_set_under(page: Page, line: Line, head: Head) -> bool:
    """Whether a line is more of a list that has no heading of its own."""
    above, topic = page.here.line, page.here.topic
    if line.indent > above.indent or (line.lead and not above.lead):
        return True
    headed = (page.kind.heading(each.line.text) or () for each in page.sections[:-1])
    rated = page.here.given and head.said.whole and head.said.facts
    return bool(rated) and any(topic in topics for topics in headed)


def _head(page: Page, line: Line, form: Form) -> Head:
    return head_of(without_name_label(page.game, line.words), form)


def _is_full(page: Page) -> bool:
    topic = page.here.topic
    single = isinstance(topic, Spot) and isinstance(bare(topic.shape), Fields)
    return single and page.here.look is not None


def _leave_list(page: Page, line: Line) -> bool:
    page.close_entry()
    grouped = page.group(re.split(r"\s*[:(\d–-]", line.text)[0])
    if grouped and not page.here.inline:
        page.open(line, topic=page.here.topic, given=grouped)
        take_sheet_line(page, line, keep_open=True)
        return True
    stays = page.holds_things() and not line.apart and not page.here.inline
    while page.form(page.here) and page.sections[1:] and not stays:
        if page.here.line.style in looks.FOLDS or page.here.private:
            break
        page.pop()
    return False


def _inline_group(page: Page, line: Line) -> bool:
    """A group on one line: "Strength: Athletics 6, Hammer 9"."""
    fact, form = looks.LABELLED.fullmatch(line.text), page.form(page.here)
    text, aside = looks.without_aside(fact[1]) if fact else ("", "")
    given = page.group(text) if fact and fact[2][:1].isalpha() else None
    if not (fact and form and given):
        return False
    page.open(line, topic=page.here.topic, given=given, inline=True)
    if aside:
        take_sheet_line(page, replace(line, words=line.words[: fact.end(1)]), keep_open=True)
    add_entries(page, line, line.words[fact.start(2) :], form, inline=True)
    return True


def _belongs(page: Page, line: Line, head: Head, under: bool) -> bool:
    """Whether a line that is no detail is still about the entry above it."""
    first = page.entry_line
    if line.style == rows.CELL or (under and line.style != rows.ROW and not page.here.inline):
        return True
    if line.apart or line.lead or line.style == rows.ROW:
        return False
    if page.here.inline or _is_full(page):
        return not looks.LABELLED.fullmatch(line.text) and not is_entry(page, head, line, 1)
    if looks.look(line) != looks.look(first):
        return not looks.look(line)[2] and not (
            head.said.labelled and is_entry(page, head, line, 0)
        )
    labelled = looks.LABELLED.fullmatch(line.text) and not looks.LABELLED.fullmatch(first.text)
    if labelled and page.here.blocks and not page.here.nested:
        return True
    small = 4 if takes_any_name(page, line) else 0 if head.bare and page.here.blocks else 2
    return not is_entry(page, head, line, small)


def _detail(page: Page, entry: Entry, line: Line) -> bool:
    fact, within = looks.LABELLED.fullmatch(line.text), entry.spot.path[0] if entry.spot else ""
    if (
        fact
        and fact[2] in looks.NOTHING
        and (line.style == rows.CELL or fact[1] in entry.form.labels)
    ):
        page.note(line, "nothing")
        return True
    if fact and page.facts and page.facts.before.has(fact[1], fact[2], entry.name):
        page.note(line, "as it is")
        return True
    keys = page.kind.kind.read_card(fact[1], fact[2], within) if fact and within else None
    if keys is not None:
        with page.claim(line) as claim:
            entry.state(claim, keys)
        return True
    if not opens_with_detail(entry.form, line, entry.values):
        return False
    _more(page, entry, line)
    return True


def _more(page: Page, entry: Entry, line: Line) -> None:
    with page.claim(line) as claim:
        said = entry.form.read(line.text, known=entry.values)
        fact = looks.LABELLED.fullmatch(line.text)
        unknown = fact and not said.opens and not any(span.field for span in said.prose)
        if unknown and fact and len(fact[1].split()) < 3:
            said.suspect += said.prose
            if fact[1] in entry.form.labels or line.style == rows.CELL:
                entry.state(claim, {})
                raise Invalid(f"It could not be read as a detail of {entry.name}.")
        entry.hear(claim, line.words, said, exact=line.style == rows.CELL)
    page.here.nested |= line.indent > page.entry_line.indent
    page.here.blocks = True
