"""The lines that stand in no list: each gives facts, or a whole list of its own."""

import re
from dataclasses import replace

from dantian.engine.schema.shapes import Choice, Keyed, Number, bare
from dantian.names import fold
from dantian.reading.markup import Line, Plain
from dantian.reading.words import Words, keys_of, phrases
from dantian.sheets.importing import cells
from dantian.sheets.importing.draft import is_private
from dantian.sheets.importing.entries import pieces_of
from dantian.sheets.importing.labels import Spot
from dantian.sheets.importing.pasted import looks
from dantian.sheets.importing.pasted.adding import (
    add_entries,
)
from dantian.sheets.importing.pasted.facts import segments_of
from dantian.sheets.importing.pasted.page import Page, Section, origin_of
from dantian.sheets.importing.tallies import tallies_in
from dantian.sheets.importing.vocabulary import (
    Across,
    Sheets,
    Topic,
    entry_struct,
)

_GROUPS = phrases("physical|mental|social|spiritual|body|mind|soul|spirit|skills|tracks|meters")
_ASIDE = re.compile(r" ?\(([^()]*)\) ?: *")


def take_sheet_line(page: Page, line: Line, *, keep_open: bool = False) -> None:
    facts = page.facts
    if not line.text:
        return None
    if not facts:
        return page.stray(line, 'Whose is this? Put a line such as "Name: Lan Yue" before it.')
    here = page.here
    under = None if page.form(here) else here.topic
    line = _without_group_label(page, line, under)
    if _take_tallies(page, line):
        return None
    spot: Spot | None = None
    for words in segments_of(line.words, page.kind, under):
        cursor = Words(words.text)
        topic = page.kind.take_label(cursor, under)
        # In "Creates Earth 5, Fire 3", Fire is of the same table as Earth.
        if isinstance(topic, Across) and spot and spot.path[1:] and not under:
            table = page.kind.spot(spot.path[0])
            if part := page.kind.take_label(Words(words.text), table):
                topic, here = part, replace(page.here, topic=table)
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


def _without_group_label(page: Page, line: Line, under: Topic | None) -> Line:
    """In "Physical: Strength 5, Dexterity 3" the first label is spare, as each value has one."""
    rest, kind = looks.after_label(line.words), page.kind
    if not (rest.text and page.facts) or page.secret or page.facts.reads_whole(line.words):
        return line
    label = line.words[: len(line.text) - len(rest.text)].strip()
    name = label.text.rstrip(":= ")
    usual = name in looks.GENERAL or name in _GROUPS
    if kind.only_counters:
        spare = not kind.heading(name) and len(tallies_in(rest)) > (not usual)
    else:
        parts = [*segments_of(rest, kind, under)]
        own = [kind.take_label(Words(part.text), under) for part in parts]
        numbers = all(isinstance(each, Spot) and isinstance(each.shape, Number) for each in own)
        spare = usual and numbers and all(map(page.facts.fits, parts))
    if not spare:
        return line
    page.note(replace(line, words=label), "a heading", understood=usual)
    return replace(line, words=rest)


def _take_tallies(page: Page, line: Line) -> bool:
    """In a game with no numbers of its own, each number with a label is a counter."""
    tallies = tallies_in(line.words) if page.kind.only_counters and not page.secret else []
    if any(page.kind.heading(each.label) or looks.is_date_label(each.label) for each in tallies):
        return False
    for each in tallies:
        assert page.sheet
        with page.claim(line, each.words) as claim:
            if is_private(each.label):
                page.sheet.keep(claim, each.label, each.words.text[len(each.label) :].strip(":= "))
            else:
                page.sheet.put(claim, ("counters", each.label), each.counter)
    return bool(tallies)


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
