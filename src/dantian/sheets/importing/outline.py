"""Where each sheet of a post begins, and which lines are in the game's own format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dantian.engine import Game
from dantian.names import fold
from dantian.reading import markup
from dantian.reading.markup import END, STRUCK, Item, Line, Table
from dantian.sheets.account import Origin
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import field_of, means_name, section_named

LABELLED = re.compile(r"([^:=.!?]{1,60}|[^:=\s]{1,60})(?::(?!//)|\uff1a| =)\s*(.*)", re.DOTALL)
MARKED = re.compile(r"(.+) \(([^()]+)\)")
_MOST_LINES = 4
_LONGEST = 12_000


@dataclass
class Part:
    """The stretch of a post that is about one sheet."""

    name: str = ""
    line: Line | None = None
    section: str | None = None
    marks: Sequence[str] = ()
    items: list[Item] = field(default_factory=list)


def opens_a_sheet(game: Game, text: str) -> bool:
    """Whether some line of this text is the first of a pasted sheet."""
    return any(_opening(game, item) for item in markup.items_of(text) if isinstance(item, Line))


def _opening(game: Game, line: Line) -> Part | None:
    if marked := MARKED.fullmatch(line.text):
        noun, *marks = (mark.strip() for mark in marked[2].split(","))
        if (section := section_named(game, noun)) in game.sheets and ":" not in marked[1]:
            return Part(marked[1], line, section, marks)
    fact = LABELLED.fullmatch(line.text)
    if fact and fact[2] and means_name(game, fact[1]):
        # "Technique: Ember Palm" is more likely something that a character has.
        noun = section_named(game, fact[1])
        if noun is None or noun in game.characters:
            return Part(fact[2], line, noun)
    return None


def parts_of(intake: Intake, items: Sequence[Item]) -> list[Part]:
    parts = [lead := Part()]
    for item in items:
        if isinstance(item, Table) and (name := _name_in(item)) and not parts[1:]:
            parts.append(Part(name.text, name))
            item = Table(item.rows[1:])
        if isinstance(item, Line) and (opened := _opening(intake.game, item)):
            parts.append(opened)
        else:
            parts[-1].items.append(item)
    first = lead.items[0] if lead.items else None
    title = first if isinstance(first, Line) and not LABELLED.fullmatch(first.text) else None
    if title and (
        posted_in(intake.game, lead.items[:_MOST_LINES]).get(0)
        or section_named(intake.game, title.text)
    ):
        title = None
    if title and parts[1:]:
        told = "left out, as a title"
        intake.note(
            Origin(f"line {title.number}", title.text, title.number), told, understood=False
        )
    elif title:
        lead.name, lead.line = title.text, title
    lead.items = lead.items[bool(title) :]
    if parts[1:]:
        parts[1].items[:0] = lead.items
    return parts[1:] or parts


def _name_in(table: Table) -> Line | None:
    """The name, if the whole sheet is a table of two columns that begins with it."""
    number, row = table.rows[0]
    named = len(row) == 2 and fold(row[0]).rstrip(":") == "name" and table.rows[1:]
    return Line(number, row[1]) if named else None


def labels_in(intake: Intake, items: Sequence[Item]) -> Iterator[tuple[str, list[str]]]:
    """What tells the kind of a sheet: its headings, and the labels above the first of them."""
    shapes, above = [intake.labels(section).shape for section in intake.game.sheets], True
    for item in items:
        if isinstance(item, Table):
            yield from ((row[0], row[1:2]) for _, row in item.rows if above)
        elif fact := LABELLED.fullmatch(item.text):
            yield from [(fact[1], [fact[2]])] * above
        elif any(field_of(shape, item.text) for shape in shapes):
            yield item.text, []
            above = False


@dataclass
class Posted:
    """A sheet in its game's own format, which may take several lines."""

    lines: int
    text: str
    section: str
    keys: Mapping[str, Any]
    entry: Mapping[str, Any]

    @property
    def name(self) -> str:
        return str(self.keys["name"])


def as_posted(game: Game, text: str, lines: int = 1) -> Posted | None:
    for section, kind in game.sheets.items():
        if reading := kind.posted(text):
            return Posted(lines, text, section, *reading)
    return None


def posted_in(game: Game, items: Sequence[Item]) -> dict[int, Posted]:
    """By the item that each starts at. Each takes as few lines as it can."""
    found, free = dict[int, Posted](), 0
    for end in range(len(items)):
        text = ""
        for start in range(end, max(end - _MOST_LINES, free - 1), -1):
            line = items[start]
            if not isinstance(line, Line) or line.style in (END, STRUCK):
                break
            text = f"{line.text} {text}".strip()
            if text[:1] == "(" or len(text) > _LONGEST:
                continue
            if posted := as_posted(game, text, end - start + 1):
                found[start], free = posted, end + 1
                break
    return found
