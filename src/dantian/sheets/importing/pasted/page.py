"""Where the reading of one sheet's lines has got to: its open headings, and its open entry."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from dantian.errors import Invalid
from dantian.reading.markup import SPOILER, Line, Plain
from dantian.reading.words import Words
from dantian.sheets.account import Origin
from dantian.sheets.importing.draft import Claim
from dantian.sheets.importing.entries import Entry
from dantian.sheets.importing.forms import Form
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot
from dantian.sheets.importing.pasted import looks
from dantian.sheets.importing.pasted.facts import SheetFacts
from dantian.sheets.importing.pasted.outline import (
    Part,
)
from dantian.sheets.importing.pasted.reprint import Leftover
from dantian.sheets.importing.vocabulary import (
    Sheets,
    Topic,
    vocabulary,
)

_SECRET = "It is marked as the GM's."


@dataclass
class Section:
    """A heading, while the lines are under it."""

    line: Line
    topic: Topic | None = None
    title: str = ""
    """If it is one of the GM's own, such as Backstory."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """What it says of everything under it, as "Strength" does of skills."""
    private: bool = False
    conceals: bool = False
    """It is marked as the GM's, and whole sheets stand under it."""
    inline: bool = False
    """Its list stood on its own line, so only what is set under that line is more of it."""
    look: object = None
    """How the first line of each entry looks."""
    blocks: bool = False
    """Its entries take several lines each."""
    nested: bool = False
    """Those lines are indented."""


class Page:
    def __init__(
        self, intake: Intake, part: Part, leftovers: list[Leftover], above: Sequence[Section]
    ) -> None:
        self.intake, self.part, self.game = intake, part, intake.game
        section = part.section or next(iter(self.game.characters or self.game.sheets))
        self.kind = vocabulary(self.game, section)
        self.sheet = intake.sheet(section, part.name) if part.title else None
        self.facts = self.sheet and SheetFacts(intake, self.sheet, leftovers)
        self.sections = [Section(Line(0)), *(replace(s, topic=None, title="") for s in above)]
        self.entry: Entry | None = None
        self.entry_line = Line(0)
        self.row: Plain | None = None
        """The first cell of a row that is about the sheet itself, as "Strength" is."""
        self.below: Sequence[Line] = ()
        self.secret = self.begun = False

    @property
    def here(self) -> Section:
        return self.sections[-1]

    @contextmanager
    def claim(self, line: Line, words: Plain | None = None) -> Iterator[Claim]:
        origin = origin_of(line, words or line.words)
        keeper = self.sheet or next(reversed(self.intake.drafts), None)
        with self.intake.claim(origin, keeper) as claim:
            claim.words, claim.private = words or line.words, self.secret
            yield claim
            if self.secret and not (self.entry and self.entry.hidden):
                claim.read_as = ""
                raise Invalid(_SECRET)

    def stray(self, line: Line, why: str = "It is no part of a sheet.") -> None:
        with self.claim(line):
            raise Invalid(_SECRET if self.secret else why)

    def note(self, line: Line, read_as: str, *, understood: bool = True) -> None:
        origin = origin_of(line, line.words)
        self.intake.note(origin, read_as, understood=understood).words = line.words

    def note_empty(self, line: Line) -> None:
        """Account for a line that says that the open list has nothing in it."""
        self.note(line, "nothing")
        if isinstance(self.here.topic, Spot):
            self.intake.claims[-1].empty_list = self.here.topic.path[0]

    def open(self, line: Line, **more: Any) -> None:
        self.close_entry()
        self.leave_for(line)
        more["private"] = more.get("private", False) or self.here.private
        self.sections.append(Section(line, **more))
        if self.facts:
            self.facts.end_prose()

    def leave_for(self, heading: Line) -> None:
        """Close the sections that a new heading is not within."""
        while self.here.inline:
            self.pop()
        for at in range(len(self.sections) - 1, 0, -1):
            line = self.sections[at].line
            if line.style == SPOILER:
                break
            alike = (line.style, line.indent, bool(line.lead)) == (
                heading.style,
                heading.indent,
                bool(heading.lead),
            )
            lesser = heading.style[:1] == "#" and (
                line.style[:1] != "#" or line.style > heading.style
            )
            if (
                alike
                or lesser
                or heading.style == looks.SHOWN_SPOILER
                or line.indent > heading.indent
            ):
                del self.sections[at:]

    def pop(self) -> None:
        self.close_entry()
        self.sections.pop()
        if self.facts:
            self.facts.end_prose()

    def pop_to_fold(self) -> None:
        while self.sections[1:] and self.here.line.style != SPOILER and not self.here.private:
            self.pop()

    def end_fold(self) -> None:
        folds = [at for at, each in enumerate(self.sections) if each.line.style == SPOILER]
        while folds and self.sections[folds[-1] :]:
            self.pop()

    def form(self, section: Section) -> Form | None:
        """What can be said of each entry, if the section is a list."""
        topic = section.topic
        if isinstance(topic, Sheets):
            return vocabulary(self.game, topic.section).form
        if isinstance(topic, Spot) and self.kind.is_list(topic):
            return self.kind.entry_form(topic.path[0])
        return None

    def close_entry(self) -> None:
        entry, self.entry = self.entry, None
        if entry:
            entry.close()

    def holds_things(self) -> bool:
        spots = [section.topic for section in self.sections if isinstance(section.topic, Spot)]
        kept = ("inventory", *self.kind.wording_of("inventory").rather)
        return any(spot.path[0] in kept for spot in spots)

    def given(self, topic: Topic | None, aside: str) -> dict[str, Any] | None:
        """What a heading says of all under it, or None if its brackets cannot be read."""
        given = dict(topic.given) if isinstance(topic, Spot) else {}
        if re.fullmatch(r"[\d/ ]*", aside):
            return given
        if not isinstance(topic, Spot):
            return None
        said = Form({}, self.kind.wording_of(topic.path[0])).read(aside)
        return given | {key: fact.value for key, fact in said.facts.items()} if said.whole else None

    def group(self, text: str) -> dict[str, Any] | None:
        """What a subheading such as "Strength Skills" says of each entry under it."""
        form, topic = self.form(self.here), self.here.topic
        if not form or (isinstance(topic, Sheets) and not self.here.line.number):
            return None
        words = Words(text)
        if words.tokens[5:]:
            return None
        for cut in range(len(words.tokens), 0, -1)[:3]:
            rest = words.source(cut, len(words.tokens))
            if rest and self.kind.heading(rest) != [topic] and rest.lower() != "based":
                continue
            said = form.read(words.source(0, cut), guessing=False)
            choices = [key for key in said.facts if form.is_choice(key)]
            waiting = self.entry and not self.entry.facts.keys() & choices and not rest
            if said.whole and len(said.facts) == len(choices) == 1 and not waiting:
                return {choices[0]: said.facts[choices[0]].value}
        return None

    def is_sheets_own(self, line: Line) -> bool:
        """Whether a line begins with a label of the sheet itself, and has a value for it."""
        return bool(self.facts and self.facts.fits(line.words))

    @property
    def continues(self) -> bool:
        return bool(self.facts and self.facts.in_prose and not self.here.title)


def origin_of(line: Line, words: Plain) -> Origin:
    return Origin(f"line {line.number}", words.text, line.number)
