"""Beginning the entries that a line gives, one or several."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any

from dantian.engine import Game
from dantian.engine.schema.shapes import Fields, bare
from dantian.names import same
from dantian.reading.markup import Line, Plain
from dantian.reading.names import GRAMMAR
from dantian.reading.words import Words, keys_of
from dantian.sheets.importing.entries import Entry, Head, head_of, pieces_of
from dantian.sheets.importing.forms import Form
from dantian.sheets.importing.labels import Spot, means_name
from dantian.sheets.importing.pasted import looks
from dantian.sheets.importing.pasted.page import Page, Section
from dantian.sheets.importing.things import (
    INVENTORY,
    put_stock,
    sort_entry,
    sort_thing,
    stock_named,
)
from dantian.sheets.importing.vocabulary import (
    Sheets,
    referred,
)

_OPENING = 120
"""How much of a line can tell whether it begins with a detail."""


def add_entries(page: Page, line: Line, words: Plain, form: Form, *, inline: bool) -> None:
    words = without_name_label(page.game, words)
    if page.here.look is None:
        page.here.look = looks.look(line)
    pieces = _entries_in(page, words, form, inline=inline)
    for piece in pieces:
        head = head_of(piece, form)
        if piece.text in looks.NOTHING:
            page.note_empty(replace(line, words=piece))
        elif looks.is_name(head.name, 4):
            add_entry(page, line, piece, head)
        else:
            page.close_entry()
            page.stray(replace(line, words=piece), "It is no entry of this list.")
    if pieces[1:]:
        page.close_entry()  # The next line could be about any of them.


def _entries_in(page: Page, words: Plain, form: Form, *, inline: bool) -> list[Plain]:
    """The entries on one line. A comma can also stand in a name, or between details."""
    topic = page.here.topic
    if isinstance(topic, Spot) and isinstance(bare(topic.shape), Fields):
        return [words]
    facts = head_of(words, form).said.facts.values()
    for marks in (";|•\n", ","):
        groups: list[list[Plain]] = []
        for piece in pieces_of(words, marks):
            at = bisect_left(words.places, piece.places[0])
            detail = any(fact.span.start <= at < fact.span.end for fact in facts)
            detail |= (
                piece.text[0].islower()
                and words.text[0].isupper()
                and (not inline or keys_of(piece.text)[0] in GRAMMAR)
            )
            if groups and (detail or opens_with_detail(form, Line(0, piece))):
                groups[-1].append(piece)
            else:
                groups.append([piece])
        heads = [head_of(group[0], form) for group in groups]
        named = all(looks.is_name(head.name, 4 if inline else 2) for head in heads)
        plain = not any(head.said.prose for head in heads[:-1]) or (
            marks != "," and all(head.said.prose for head in heads)
        )
        detailed = all(head.said.facts or head.said.prose for head in heads[:-1])
        many = takes_any_name(page, Line(0, words)) and len(heads) > 2
        if groups[1:] and named and plain and (inline or detailed or many):
            return [_between(words, group[0], group[-1]) for group in groups]
    return [words]


def add_entry(page: Page, line: Line, words: Plain, head: Head) -> None:
    here, topic = page.here, page.here.topic
    if page.entry and same(head.name, [page.entry.name]) and not page.entry.facts:
        with page.claim(line, words) as claim:
            page.entry.hear(claim, words, head.said)
        return
    page.close_entry()
    page.entry_line, thing = line, None
    if isinstance(topic, Spot) and topic.path == INVENTORY:
        if page.facts and (page.facts.is_tally(words) or page.facts.fits(words)):
            with page.claim(line, words) as claim:
                page.facts.read(claim, replace(line, words=words), Section(line), tally=True)
            return
        if page.sheet and (stock := stock_named(page.kind, head)):
            with page.claim(line, words) as claim:
                put_stock(claim, page.sheet, stock, words, head)
            return
        below = takewhile(lambda each: each.indent > line.indent, page.below)
        thing = sort_thing(page.intake, page.kind, words, [each.text for each in below])
        topic, head = thing.spot, thing.head
    elif isinstance(topic, Spot) and not here.given:
        topic, head, _ = sort_entry(page.kind, topic, words, head)
    form = page.form(replace(here, topic=topic))
    assert form
    with page.claim(line, words) as claim:
        if isinstance(topic, Sheets):
            page.entry = Entry(page.intake, form, head.name, claim, section=topic.section)
            page.entry.hidden = here.private
        else:
            assert isinstance(topic, Spot)
            section = referred(page.game, topic.shape)
            page.entry = Entry(page.intake, form, head.name, claim, page.sheet, topic, section)
            page.entry.unchanged = bool(page.facts and page.facts.before.has("", words.text))
        page.entry.state(claim, {k: v for k, v in here.given.items() if k in form.shapes})
        page.entry.hear(claim, words, head.said)
        if thing:
            thing.tell(claim)
    return


def takes_any_name(page: Page, line: Line) -> bool:
    topic = page.here.topic
    return isinstance(topic, Spot) and topic.path == ("inventory",) and not line.text.endswith(".")


def opens_with_detail(form: Form, line: Line, known: Mapping[str, Any] | None = None) -> bool:
    """Whether a line begins with a detail, and so not with a name."""
    if form.prose_label(Words(line.text[:80])):
        return True
    said = form.read(line.text[:_OPENING], known=known, guessing=False)
    return said.opens and bool(said.facts)


def is_entry(page: Page, head: Head, line: Line, small: int = 2) -> bool:
    # Whatever stands before several details is their name, in capitals or not.
    if head.said.opens and len({fact.span for fact in head.said.facts.values()}) > 1:
        small = max(small, 4)
    sentence = head.bare or not (head.said.facts or head.said.prose or head.said.remarks)
    if (sentence and line.text[-1] in ".!") or line.text[len(head.name) :].startswith(". "):
        small = 0
    return looks.is_name(head.name, small)


def without_name_label(game: Game, words: Plain) -> Plain:
    fact = looks.LABELLED.fullmatch(words.text)
    return words[fact.start(2) :] if fact and fact[2] and means_name(game, fact[1]) else words


def _between(words: Plain, first: Plain, last: Plain) -> Plain:
    start, end = (
        words.text.index(piece.text, bisect_left(words.places, piece.places[0]))
        for piece in (first, last)
    )
    return words[start : end + len(last.text)]
