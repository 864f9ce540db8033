"""The lines that stand in no list: each gives facts, or a whole list of its own."""

import re
from dataclasses import replace

from dantian.engine.schema.shapes import Choice, Keyed, bare
from dantian.names import fold
from dantian.reading.markup import Line, Plain
from dantian.reading.words import Words, keys_of
from dantian.sheets.importing import cells
from dantian.sheets.importing.entries import pieces_of
from dantian.sheets.importing.labels import Spot
from dantian.sheets.importing.pasted import looks
from dantian.sheets.importing.pasted.adding import (
    add_entries,
)
from dantian.sheets.importing.pasted.facts import segments_of
from dantian.sheets.importing.pasted.page import Page, Section, origin_of
from dantian.sheets.importing.vocabulary import (
    Sheets,
    Topic,
    entry_struct,
)

_ASIDE = re.compile(r" ?\(([^()]*)\) ?: *")


def take_sheet_line(page: Page, line: Line, *, keep_open: bool = False) -> None:
    facts = page.facts
    if not line.text:
        return None
    if not facts:
        return page.stray(line, 'Whose is this? Put a line such as "Name: Lan Yue" before it.')
    here = page.here
    under = None if page.form(here) else here.topic
    for words in segments_of(line.words, page.kind, under):
        cursor = Words(words.text)
        topic = page.kind.take_label(cursor, under)
        aside = _ASIDE.match(words.text, cursor.tokens[cursor.at - 1].end) if topic else None
        if topic and aside and page.kind.has_rows(topic):
            _inline(page, line, topic, words[aside.end() :], aside[1])
            continue
        if (
            (fact := looks.LABELLED.fullmatch(words.text))
            and fold(fact[1]) in looks.OTHER
            and page.holds_things()
        ):
            _inline(page, line, page.kind.spot("inventory"), words[fact.start(2) :])
            continue
        if isinstance(topic, Spot) and cursor.key() == "of" and cells.is_named(bare(topic.shape)):
            _inline(page, line, topic, words)  # "Path of Embers" is its own label.
            continue
        labelled = (
            topic
            and not cursor.done
            and (cursor.key() in (":", "=", "-") or not isinstance(topic, Spot | Sheets))
        )
        if topic and labelled and page.kind.has_rows(topic) and not facts.reads_whole(words):
            cursor.use(int(cursor.key() in (":", "=", "-")), "label")
            rest = words[cursor.tokens[cursor.at].start :] if not cursor.done else Plain()
            _inline(page, line, topic, rest)
            continue
        if page.secret:
            with page.intake.claim(origin_of(line, words), page.sheet) as claim:
                facts.secret(claim, words, here.title)
            continue
        spot = None
        with page.claim(line, words) as claim:
            spot = facts.read(claim, replace(line, words=words), here)
        if spot and not keep_open:
            _skills_under(page, line, spot)
    return None


def _inline(page: Page, line: Line, topic: Topic, rest: Plain, aside: str = "") -> None:
    """A label with its whole list on the same line."""
    page.close_entry()
    while page.here.inline:
        page.pop()
    given = page.given(topic, aside)
    if given is None:
        page.stray(line, f'"{aside}" could not be read.')
        return None
    section = Section(line, topic, given=given, private=page.here.private, inline=True)
    if isinstance(topic, Sheets) and topic.section in page.game.characters:
        return page.stray(line)
    page.sections.append(section)
    if form := page.form(section):
        return add_entries(page, line, rest, form, inline=True)
    parts = [*pieces_of(rest, ",;")]
    assert not isinstance(topic, Sheets)
    inside = page.kind.within(topic.path if isinstance(topic, Spot) else topic)
    apart = all(any(key in inside for key in keys_of(part.text)) for part in parts)
    for words in parts if apart else [rest]:
        take_sheet_line(page, replace(line, words=words), keep_open=True)
    if page.here is section:
        page.pop()
    return None


def _skills_under(page: Page, line: Line, spot: Spot) -> None:
    """After "Strength: 4", lines such as "Hammer 9" may be the skills that fall under it."""
    for name, shape in page.kind.shape.shapes.items():
        struct = entry_struct(shape) if isinstance(shape, Keyed) else None
        for key in struct.required if struct and spot.path[1:] else ():
            assert struct
            choice = bare(struct.shapes[key])
            if isinstance(choice, Choice) and spot.path[-1] in choice.words:
                while page.here.inline:
                    page.pop()
                given = {key: spot.path[-1]}
                section = Section(line, page.kind.spot(name), given=given, inline=True)
                section.private = page.here.private
                page.sections.append(section)
