"""Whether a line is a heading, and of what."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from dantian.names import fold
from dantian.reading.markup import SPOILER, Line
from dantian.reading.words import keys_of
from dantian.sheets.importing.draft import is_private
from dantian.sheets.importing.entries import head_of
from dantian.sheets.importing.labels import Spot, described
from dantian.sheets.importing.pasted import looks, rows
from dantian.sheets.importing.pasted.adding import (
    add_entry,
    is_entry,
    opens_with_detail,
)
from dantian.sheets.importing.pasted.outline import (
    sheets_headed,
)
from dantian.sheets.importing.pasted.page import Page
from dantian.sheets.importing.pasted.sheet_lines import take_sheet_line
from dantian.sheets.importing.vocabulary import (
    Sheets,
    Topic,
)


def take_heading(page: Page, line: Line, below: Line) -> bool:
    """Open a section, if the line is a heading."""
    if line.style in (rows.ROW, rows.CELL) and not _is_across(page, line):
        return False
    text, aside = looks.without_aside(line.text)
    listing = page.form(page.here) is not None
    topics = page.kind.heading(text) if page.sheet else None
    if loose := not topics and _loose_topics(page, line, below, text):
        topics = loose
        vague = not all(k in looks.GENERAL or page.kind.heading(k) for k in keys_of(text))
    if listing and (given := page.group(text)) is not None:
        _subheading(page, line, given, aside)
    elif line.style == rows.HEADER and (listing or not topics) and not _heads_list(page, topics):
        page.note(line, "a table's heading")
    elif page.entry and _is_label_of_entry(page, line, text):
        return False
    elif topics and _opens(page, topics, line, aside):
        _open_known(page, line, topics, aside)
        page.intake.claims[-1].understood &= not (loose and vague)
    elif _is_other_things(page, line, text) and page.sheet and page.holds_things():
        page.open(line, topic=page.kind.spot("inventory"))
        page.note(line, "a heading for inventory")
    elif section := _sheets_heading(page, line):
        private = is_private(line.text)
        page.open(
            line,
            topic=None if section in page.game.characters else Sheets(section),
            private=private,
        )
        page.note(line, f"a heading for {section}")
    elif _is_own_heading(page, line, below, text):
        _open_own(page, line, below, text)
    else:
        return False
    if line.style == looks.SHOWN_SPOILER and (below.style in looks.FOLDS or not below.text):
        shut = "It has nothing under it. Open every spoiler before you copy the page."
        if below.style not in looks.FOLDS or page.kind.heading(below.text) or not page.here.topic:
            page.note(line, shut, understood=False)
    return True


def _loose_topics(page: Page, line: Line, below: Line, text: str) -> list[Topic]:
    """The lists that a heading names among other words: "Skills She Has Gathered"."""
    keys = keys_of(text)
    if not (page.sheet and line.style) or line.style == rows.HEADER or len(keys) > 8:
        return []
    if is_private(text) or ":" in text or any(k in looks.NOT_HELD or k.isdigit() for k in keys):
        return []
    form, like_heading = page.form(page.here), line.style == page.here.line.style
    if form and (looks.look(line) == page.here.look or opens_with_detail(form, below)):
        return []
    if form and page.here.look is None and not like_heading:
        return []
    found = page.kind.heading(text, loosely=True) or ()
    return [topic for topic in found if isinstance(topic, Spot) and page.kind.has_rows(topic)]


def _is_other_things(page: Page, line: Line, text: str) -> bool:
    set_off = line.style and looks.look(line) != page.here.look
    return fold(text) in looks.OTHER or bool(set_off and "".join(keys_of(text)[:1]) in looks.OTHER)


def _is_across(page: Page, line: Line) -> bool:
    topics = page.kind.heading(line.text) if line.style == rows.ROW else None
    return bool(topics and not page.form(page.here) and not isinstance(topics[0], Spot))


def _heads_list(page: Page, topics: Sequence[Topic] | None) -> bool:
    return bool(
        topics
        and topics[0] != page.here.topic
        and page.kind.has_rows(topics[0])
        and not isinstance(topics[0], Sheets)
        and not _same_sheets(page, topics[0])
    )


def _same_sheets(page: Page, topic: Topic) -> bool:
    here = page.here.topic
    return isinstance(topic, Spot) and isinstance(here, Spot) and topic.path == here.path


def _is_label_of_entry(page: Page, line: Line, text: str) -> bool:
    assert page.entry
    under = line.indent > page.entry_line.indent or not (line.apart or line.style in looks.FOLDS)
    return under and text in page.entry.form.labels and line.style in ("", looks.COLON)


def _opens(page: Page, topics: Sequence[Topic], line: Line, aside: str) -> bool:
    """Whether a label with no value is a heading. "Drive (1.2)" has a value."""
    spot = topics[0]
    if topics[1:] or page.kind.has_rows(spot):
        return any(map(page.kind.has_rows, topics))
    return not aside and (bool(line.style) or not page.form(page.here) or line.apart)


def _open_known(page: Page, line: Line, topics: Sequence[Topic], aside: str) -> None:
    topic = topics[0] if not topics[1:] else None
    if topics[1:] and _are_things(page, topics):
        topic = page.kind.spot("inventory")
    if isinstance(topic, Sheets) and topic.section in page.game.characters:
        topic = None
    private = is_private(line.text)
    page.open(line, topic=None if private else topic, private=private)
    given = page.given(topic, aside)
    whole = given is not None
    page.here.given = given if given is not None else page.given(topic, "") or {}
    named = topic.section if isinstance(topic, Sheets) else topic if isinstance(topic, Spot) else ""
    if whole or private:
        page.note(line, f"a heading for {named}" if named else "a heading")
    else:
        page.stray(line, f'It is a heading, and "{aside}" was not read.')


def _are_things(page: Page, topics: Sequence[Topic]) -> bool:
    kept = ("inventory", "money", "supplies", *page.kind.wording_of("inventory").rather)
    return all(isinstance(topic, Spot) and topic.path[0] in kept for topic in topics)


def _sheets_heading(page: Page, line: Line) -> str | None:
    set_off = line.style or (not page.form(page.here) and not line.text.endswith("."))
    if set_off and page.sheet is None and fold(line.text) in described(page.game):
        return fold(line.text)
    if not set_off or (page.form(page.here) and looks.look(line) == page.here.look):
        return None
    section = sheets_headed(page.game, line)
    held = section and page.sheet and page.kind.holds(section.replace("_", " "))
    return None if held or (section == "steps" and page.sheet) else section


def _subheading(page: Page, line: Line, given: Mapping[str, Any], aside: str = "") -> None:
    above = page.here
    page.open(line, topic=above.topic, given={**above.given, **given})
    told = ", ".join(f"{key} {value}" for key, value in given.items())
    if aside:
        take_sheet_line(page, line, keep_open=True)
    else:
        page.note(
            line,
            f"a heading within the list{f': {told}' if told else ''}",
            understood=bool(given),
        )


def _is_own_heading(page: Page, line: Line, below: Line, text: str) -> bool:
    if line.style in looks.FOLDS:
        return True
    outranks = line.style[:1] == "#" and line.style <= page.here.line.style
    if outranks and line.style != page.entry_line.style and not page.is_sheets_own(line):
        return True
    if looks.LABELLED.fullmatch(line.text) or re.search(r"\d", text) or len(text.split()) > 7:
        return False
    if line.text[-1] in ".!?" or not line.text[0].isalpha() or line.text[0].islower():
        return False
    here, form = page.here, page.form(page.here)
    set_off = bool(line.style) or (line.apart and not line.lead) or below.indent > line.indent
    if set_off and (fold(text) in looks.OWN_TOPICS or looks.is_private_heading(text)):
        return not (page.entry and _is_label_of_entry(page, line, text))
    if not form:
        return bool(line.style) or (
            set_off and len(text.split()) < 4 and not below.apart and not page.continues
        )
    if opens_with_detail(form, below) or not head_of(line.words, form).bare:
        return False
    if here.look is None:
        leads = (below.lead and not line.lead) or below.indent > line.indent
        return bool(line.style and leads and is_entry(page, head_of(below.words, form), below, 0))
    if looks.look(line) != here.look:
        return bool(line.style) or (line.apart and not line.lead and not below.apart)
    return line.style == looks.COLON != page.entry_line.style or (
        line.apart
        and not here.blocks
        and not below.apart
        and not line.lead
        and not page.entry_line.apart
    )


def _open_own(page: Page, line: Line, below: Line, text: str) -> None:
    above, form = page.here, page.form(page.here)
    private = is_private(line.text) and (not form or looks.is_private_heading(text))
    usual = fold(text) in looks.OWN_TOPICS or all(
        k in looks.GENERAL or k in ("and", "&") for k in keys_of(text)
    )
    page.open(line, title=text, private=private)
    parent = page.sections[-2]
    nested = page.form(parent) is not None
    above = parent if nested else above
    if form and not private and not usual and line.style in looks.FOLDS and line.text:
        entry = nested and above.line.style == SPOILER
        if entry or opens_with_detail(form, below) or below.text.startswith(line.text):
            page.here.topic, page.here.given, page.here.title = above.topic, above.given, ""
            if below.text.startswith(line.text):
                return page.note(line, "a heading")
            return add_entry(page, line, line.words, head_of(line.words, form))
    listed = isinstance(above.topic, Sheets) and not page.sheet
    if (
        form
        and not private
        and (listed or (nested and not usual and line.style and above.line.style) or not line.text)
    ):
        page.here.topic, page.here.given, page.here.title = above.topic, above.given, ""
        return page.note(line, "a heading within the list", understood=not line.text)
    if line.text:
        page.note(line, "a heading", understood=usual or private)
    return None
