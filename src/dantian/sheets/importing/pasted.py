"""A page as a forum shows it: headings, lists under them, and "Label: value" lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from dantian.engine.schema.shapes import Choice, Fields, Keyed, bare
from dantian.errors import Invalid
from dantian.names import fold, same
from dantian.reading.markup import END, SPOILER, Line, Plain
from dantian.reading.words import Words, keys_of
from dantian.sheets.account import Origin
from dantian.sheets.importing import looks, rows
from dantian.sheets.importing.draft import Claim, is_private
from dantian.sheets.importing.entries import Entry, Head, head_of, pieces_of
from dantian.sheets.importing.facts import SheetFacts, segments_of
from dantian.sheets.importing.forms import Form
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot, means_name
from dantian.sheets.importing.outline import (
    Part,
    listed_kind,
    page_lines,
    parts_of,
    sheets_headed,
)
from dantian.sheets.importing.reprint import Leftover
from dantian.sheets.importing.vocabulary import (
    Sheets,
    Topic,
    entry_struct,
    referred,
    vocabulary,
)

_FOLDS = (SPOILER, looks.SHOWN_SPOILER)
_OTHER = ("other", "others", "misc", "miscellaneous", "sundries", "mundane", "other items")
_SECRET = "It is marked as the GM's."


def read(intake: Intake, text: str, kind: str | None) -> list[Leftover]:
    """Gives what found no place, which may yet turn out to follow from the rest."""
    game = intake.game
    if not game.sheets:
        raise Invalid("This campaign has no game, and so no sheets.")
    leftovers, above = list[Leftover](), list[Section]()
    for part in parts_of(intake, page_lines(game, text), kind):
        reader = _Reader(intake, part, leftovers, above)
        if not part.title and not intake.drafts:
            reader.expect(kind or listed_kind(game, part.lines))
        above = reader.read()
    if not intake.drafts:
        raise Invalid('No sheet was found. Begin one with a line such as "Name: Lan Yue".')
    return leftovers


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
    inline: bool = False
    """Its list stood on its own line, so only what is set under that line is more of it."""
    look: object = None
    """How the first line of each entry looks."""
    blocks: bool = False
    """Its entries take several lines each."""


class _Reader:
    def __init__(
        self, intake: Intake, part: Part, leftovers: list[Leftover], above: Sequence[Section]
    ) -> None:
        self._intake, self._part, self._game = intake, part, intake.game
        section = part.section or next(iter(self._game.characters or self._game.sheets))
        self._kind = vocabulary(self._game, section)
        self._sheet = intake.sheet(section, part.name) if part.title else None
        self._facts = self._sheet and SheetFacts(intake, self._sheet, leftovers)
        self._sections = [Section(Line(0)), *(replace(s, topic=None, title="") for s in above)]
        self._entry: Entry | None = None
        self._entry_line = Line(0)
        self._secret = self._begun = False

    def expect(self, section: str | None) -> None:
        if section and section not in self._game.characters:
            self._sections[0].topic = Sheets(section)

    def read(self) -> list[Section]:
        """Gives the headings that the next sheet is still under."""
        lines = self._part.lines
        for line, below in zip(lines, [*lines[1:], Line(0, apart=True)], strict=True):
            self._secret = looks.is_secret(line) or self._here.private
            self._struck(line)
            if line is self._part.title:
                self._title(line)
            elif line.style == END:
                self._end_fold()
            elif line.text or line.style in _FOLDS:
                self._line(line, below)
        self._close_entry()
        return self._sections[1:]

    @property
    def _here(self) -> Section:
        return self._sections[-1]

    @contextmanager
    def _claim(self, line: Line, words: Plain | None = None) -> Iterator[Claim]:
        origin = Origin(f"line {line.number}", (words or line.words).text, line.number)
        keeper = self._sheet or next(reversed(self._intake.drafts), None)
        with self._intake.claim(origin, keeper) as claim:
            yield claim
            if self._secret and not (self._entry and self._entry.hidden):
                claim.read_as = ""
                raise Invalid(_SECRET)

    def _stray(self, line: Line, why: str = "It is no part of a sheet.") -> None:
        with self._claim(line):
            raise Invalid(_SECRET if self._secret else why)

    def _note(self, line: Line, read_as: str, *, understood: bool = True) -> None:
        origin = Origin(f"line {line.number}", line.text, line.number)
        self._intake.note(origin, read_as, understood=understood)

    def _struck(self, line: Line) -> None:
        for words in line.struck:
            self._note(replace(line, words=words), "left out, as struck through", understood=False)
        if line.struck and not line.text[:1].isalnum():
            self._close_entry()

    def _title(self, line: Line) -> None:
        assert self._facts
        self._close_entry()
        self._leave_for(line)
        concealed = self._here.private
        self._sections = [Section(s.line, private=False) for s in self._sections]
        self._begun, self._secret = True, False
        with self._claim(line, line.words[: self._part.rest]) as claim:
            self._facts.name(claim, hidden=concealed)
        self._sections.append(Section(line))
        self._secret = looks.is_secret(line)
        rest = line.words[self._part.rest :]
        for mark in pieces_of(_unwrapped(rest), ",") if _only_marks(rest.text) else ():
            self._secret = False
            with self._claim(line, mark) as claim:
                self._facts.mark(claim, mark.text)
        if not _only_marks(rest.text):
            self._sheet_line(replace(line, words=_unwrapped(rest), style=""))

    # Headings

    def _line(self, line: Line, below: Line) -> None:
        while self._here.line.lead and line.lead and line.indent <= self._here.line.indent:
            self._pop()
        if self._here.inline and (line.apart or line.style in _FOLDS):
            self._pop()
        self._secret = looks.is_secret(line) or self._here.private
        early = self._part.title and not self._begun
        if looks.is_furniture(line):
            self._pop_to_fold()
            self._stray(line)
        elif line.struck and not line.text[:1].isalnum():
            self._stray(line, "What it is about is struck through.")
        elif (line.style or not early) and self._heading(line, below):
            pass
        elif early and not self._is_sheets_own(line):
            self._stray(line)
        elif not self._in_list(line, below):
            self._sheet_line(line)

    def _heading(self, line: Line, below: Line) -> bool:
        """Open a section, if the line is a heading."""
        if line.style in (rows.ROW, rows.CELL) and not self._is_across(line):
            return False
        text, aside = _without_aside(line.text)
        listing = self._form(self._here) is not None
        topics = self._kind.heading(text) if self._sheet else None
        if self._sheet and not topics and line.style and looks.look(line) != self._here.look:
            found = self._kind.heading(text, looks.GENERAL) or ()
            topics = [topic for topic in found if self._kind.has_rows(topic)]
        if listing and (given := self._group(text)) is not None:
            self._subheading(line, given, aside)
        elif line.style == rows.HEADER and (listing or not topics) and not self._heads_list(topics):
            self._note(line, "a table's heading")
        elif self._entry and self._is_label_of_entry(line, text):
            return False
        elif topics and self._opens(topics, line, aside):
            self._open_known(line, topics, aside)
        elif fold(text) in _OTHER and self._sheet and self._holds_things():
            self._open(line, topic=self._kind.spot("inventory"))
            self._note(line, "a heading for inventory")
        elif section := self._sheets_heading(line, below):
            private = is_private(line.text)
            self._open(
                line,
                topic=None if section in self._game.characters else Sheets(section),
                private=private,
            )
            self._note(line, f"a heading for {section}")
        elif self._is_own_heading(line, below, text):
            self._open_own(line, below, text)
        else:
            return False
        if line.style == looks.SHOWN_SPOILER and (below.style in _FOLDS or not below.text):
            shut = "It has nothing under it. Open every spoiler before you copy the page."
            if below.style not in _FOLDS or self._kind.heading(below.text) or not self._here.topic:
                self._note(line, shut, understood=False)
        return True

    def _is_across(self, line: Line) -> bool:
        topics = self._kind.heading(line.text) if line.style == rows.ROW else None
        return bool(topics and not self._form(self._here) and not isinstance(topics[0], Spot))

    def _heads_list(self, topics: Sequence[Topic] | None) -> bool:
        return bool(
            topics
            and topics[0] != self._here.topic
            and self._kind.has_rows(topics[0])
            and not isinstance(topics[0], Sheets)
            and not self._same_sheets(topics[0])
        )

    def _same_sheets(self, topic: Topic) -> bool:
        here = self._here.topic
        return isinstance(topic, Spot) and isinstance(here, Spot) and topic.path == here.path

    def _is_label_of_entry(self, line: Line, text: str) -> bool:
        assert self._entry
        under = line.indent > self._entry_line.indent or not (line.apart or line.style in _FOLDS)
        return under and text in self._entry.form.labels and line.style in ("", looks.COLON)

    def _opens(self, topics: Sequence[Topic], line: Line, aside: str) -> bool:
        """Whether a label with no value is a heading. "Drive (1.2)" has a value."""
        spot = topics[0]
        if not isinstance(spot, Spot) or self._kind.has_rows(spot) or topics[1:]:
            return True
        return not aside and (bool(line.style) or not self._form(self._here) or line.apart)

    def _open_known(self, line: Line, topics: Sequence[Topic], aside: str) -> None:
        topic = topics[0] if not topics[1:] else None
        if topics[1:] and self._are_things(topics):
            topic = self._kind.spot("inventory")
        if isinstance(topic, Sheets) and topic.section in self._game.characters:
            topic = None
        private = is_private(aside) or (isinstance(topic, Spot) and topic.path == ("hidden",))
        self._open(line, topic=None if private else topic, private=private)
        given = dict(topic.given) if isinstance(topic, Spot) else {}
        said = None
        if aside and isinstance(topic, Spot):
            said = Form({}, self._kind.wording_of(topic.path[0])).read(aside)
            given |= {key: fact.value for key, fact in said.facts.items()} if said.whole else {}
        self._here.given = given
        whole = not aside or bool(said and said.whole) or bool(re.fullmatch(r"[\d/ ]+", aside))
        named = (
            topic.section if isinstance(topic, Sheets) else topic if isinstance(topic, Spot) else ""
        )
        if whole or private:
            self._note(line, f"a heading for {named}" if named else "a heading")
        else:
            self._stray(line, f'It is a heading, and "{aside}" was not read.')

    def _are_things(self, topics: Sequence[Topic]) -> bool:
        kept = ("inventory", "money", "supplies", *self._kind.wording_of("inventory").rather)
        return all(isinstance(topic, Spot) and topic.path[0] in kept for topic in topics)

    def _holds_things(self) -> bool:
        spots = [section.topic for section in self._sections if isinstance(section.topic, Spot)]
        kept = ("inventory", *self._kind.wording_of("inventory").rather)
        return any(spot.path[0] in kept for spot in spots)

    def _sheets_heading(self, line: Line, below: Line) -> str | None:
        set_off = line.style or (not self._form(self._here) and not line.text.endswith("."))
        if not set_off or (self._form(self._here) and looks.look(line) == self._here.look):
            return None
        section = sheets_headed(self._game, line)
        held = section and self._sheet and self._kind.holds(section.replace("_", " "))
        return None if held or (section == "steps" and self._sheet) else section

    def _group(self, text: str) -> dict[str, Any] | None:
        """What a subheading such as "Strength Skills" says of each entry under it."""
        form, topic = self._form(self._here), self._here.topic
        if not form or (isinstance(topic, Sheets) and not self._here.line.number):
            return None
        words = Words(text)
        for cut in range(len(words.tokens), 0, -1)[:3]:
            rest = words.source(cut, len(words.tokens))
            if rest and self._kind.heading(rest) != [topic] and rest.lower() != "based":
                continue
            said = form.read(words.source(0, cut), guessing=False)
            choices = [key for key in said.facts if form.is_choice(key)]
            waiting = self._entry and not self._entry.facts.keys() & choices and not rest
            if said.whole and len(said.facts) == len(choices) == 1 and not waiting:
                return {choices[0]: said.facts[choices[0]].value}
        return None

    def _subheading(self, line: Line, given: Mapping[str, Any], aside: str = "") -> None:
        above = self._here
        self._open(line, topic=above.topic, given={**above.given, **given})
        told = ", ".join(f"{key} {value}" for key, value in given.items())
        if aside:
            self._sheet_line(line, keep_open=True)
        else:
            self._note(
                line,
                f"a heading within the list{f': {told}' if told else ''}",
                understood=bool(given),
            )

    def _is_own_heading(self, line: Line, below: Line, text: str) -> bool:
        if line.style in _FOLDS:
            return True
        if looks.LABELLED.fullmatch(line.text) or re.search(r"\d", text) or len(text.split()) > 7:
            return False
        if line.text[-1] in ".!?" or not line.text[0].isalpha() or line.text[0].islower():
            return False
        here, form = self._here, self._form(self._here)
        set_off = bool(line.style) or (line.apart and not line.lead) or below.indent > line.indent
        if set_off and (fold(text) in looks.OWN_TOPICS or _is_private_heading(text)):
            return not (self._entry and self._is_label_of_entry(line, text))
        if not form:
            return bool(line.style) or (
                set_off and len(text.split()) < 4 and not below.apart and not self._continues
            )
        if self._says_of(form, below) or not head_of(line.words, form).bare:
            return False
        if here.look is None:
            leads = (below.lead and not line.lead) or below.indent > line.indent
            return bool(
                line.style and leads and self._is_entry(head_of(below.words, form), below, 0)
            )
        if looks.look(line) != here.look:
            return bool(line.style) or (line.apart and not line.lead and not below.apart)
        return line.style == looks.COLON != self._entry_line.style or (
            line.apart
            and not here.blocks
            and not below.apart
            and not line.lead
            and not self._entry_line.apart
        )

    @property
    def _continues(self) -> bool:
        return bool(self._facts and self._facts.in_prose and not self._here.title)

    def _open_own(self, line: Line, below: Line, text: str) -> None:
        above, form = self._here, self._form(self._here)
        private = is_private(line.text) and (not form or _is_private_heading(text))
        usual = fold(text) in looks.OWN_TOPICS or all(
            k in looks.GENERAL or k in ("and", "&") for k in keys_of(text)
        )
        self._open(line, title=text, private=private)
        nested = self._sections[-2] is above or self._form(self._sections[-2]) is not None
        if form and not private and not usual and line.style in _FOLDS and line.text:
            entry = nested and above.line.style == SPOILER
            if entry or self._says_of(form, below) or below.text.startswith(line.text):
                self._here.topic, self._here.given, self._here.title = above.topic, above.given, ""
                if below.text.startswith(line.text):
                    return self._note(line, "a heading")
                return self._add(line, line.words, head_of(line.words, form))
        listed = isinstance(above.topic, Sheets) and not self._sheet
        if (
            form
            and not private
            and (
                listed
                or (nested and not usual and line.style and above.line.style)
                or not line.text
            )
        ):
            self._here.topic, self._here.given, self._here.title = above.topic, above.given, ""
            return self._note(line, "a heading within the list", understood=not line.text)
        if line.text:
            self._note(line, "a heading", understood=usual or private)
        return None

    def _open(self, line: Line, **more: Any) -> None:
        self._close_entry()
        self._leave_for(line)
        more["private"] = more.get("private", False) or self._here.private
        self._sections.append(Section(line, **more))
        if self._facts:
            self._facts.end_prose()

    def _leave_for(self, heading: Line) -> None:
        """Close the sections that a new heading is not within."""
        while self._here.inline:
            self._pop()
        for at in range(len(self._sections) - 1, 0, -1):
            line = self._sections[at].line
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
                del self._sections[at:]

    def _pop(self) -> None:
        self._close_entry()
        self._sections.pop()
        if self._facts:
            self._facts.end_prose()

    def _pop_to_fold(self) -> None:
        while self._sections[1:] and self._here.line.style != SPOILER and not self._here.private:
            self._pop()

    def _end_fold(self) -> None:
        folds = [at for at, each in enumerate(self._sections) if each.line.style == SPOILER]
        while folds and self._sections[folds[-1] :]:
            self._pop()

    # Lists

    def _form(self, section: Section) -> Form | None:
        """What can be said of each entry, if the section is a list."""
        topic = section.topic
        if isinstance(topic, Sheets):
            return vocabulary(self._game, topic.section).form
        if isinstance(topic, Spot) and self._kind.is_list(topic):
            return self._kind.entry_form(topic.path[0])
        return None

    @staticmethod
    def _says_of(form: Form, line: Line, known: Mapping[str, Any] | None = None) -> bool:
        """Whether a line begins with a detail, and so not with a name."""
        if form.prose_label(Words(line.text[:80])):
            return True
        said = form.read(line.text, known=known, guessing=False)
        return said.opens and bool(said.facts)

    def _is_entry(self, head: Head, line: Line, small: int = 2) -> bool:
        sentence = head.bare or not (head.said.facts or head.said.prose or head.said.remarks)
        if (sentence and line.text[-1] in ".!") or line.text[len(head.name) :].startswith(". "):
            small = 0
        return looks.is_name(head.name, small)

    def _is_sheets_own(self, line: Line) -> bool:
        """Whether a line begins with a label of the sheet itself, and has a value for it."""
        return bool(self._facts and self._facts.fits(line.words))

    def _in_list(self, line: Line, below: Line) -> bool:
        """Read a line as part of the open list, if it is."""
        here, entry, form = self._here, self._entry, self._form(self._here)
        if not form:
            return False
        under = line.indent > self._entry_line.indent or bool(
            line.lead and not self._entry_line.lead
        )
        outer = not under and (line.apart or here.inline or line.indent < self._entry_line.indent)
        sheets_own = self._is_sheets_own(line) and line.style not in (rows.ROW, rows.CELL)
        if (
            entry
            and line.style != rows.ROW
            and not (sheets_own and outer)
            and self._detail(entry, line)
        ):
            here.blocks = True
            return True
        if entry and sheets_own and here.blocks and not outer and entry.lacks_keys:
            self._more(entry, line)
            return True
        if self._inline_group(line):
            return True
        head = self._head(line, form)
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
        own_label = fact and (fold(fact[1]) in looks.OWN_TOPICS or _is_private_heading(fact[1]))
        if (sheets_own and not (as_entry and not self._group(head.name))) or (
            own_label and not (entry and not outer)
        ):
            return self._leave_list(line)
        if line.text in looks.NOTHING:
            self._note(line, "nothing")
        elif (entry and self._belongs(line, head, under)) or (entry and own_label):
            self._more(entry, line)
        elif here.inline and not self._is_set_under(line, head):
            self._pop()
            return self._in_list(line, below)
        elif (
            self._is_entry(head, line, 4 if self._takes_any_name(line) else 2)
            and (alike or not line.apart or head.said.facts or line.lead)
            and not self._is_full()
        ):
            self._add_all(line, line.words, form, inline=False)
        elif entry and not line.apart and any(map(str.isalpha, line.text)) and not line.lead:
            self._more(entry, line)
        else:
            self._close_entry()
            self._stray(line, "It is no entry of this list.")
        return True

    def _is_set_under(self, line: Line, head: Head) -> bool:
        """Whether a line is more of a list that has no heading of its own."""
        above, topic = self._here.line, self._here.topic
        if line.indent > above.indent or (line.lead and not above.lead):
            return True
        headed = (self._kind.heading(each.line.text) or () for each in self._sections[:-1])
        rated = self._here.given and head.said.whole and head.said.facts
        return bool(rated) and any(topic in topics for topics in headed)

    def _head(self, line: Line, form: Form) -> Head:
        return head_of(_without_name_label(self._game, line.words), form)

    def _takes_any_name(self, line: Line) -> bool:
        topic = self._here.topic
        return (
            isinstance(topic, Spot) and topic.path == ("inventory",) and not line.text.endswith(".")
        )

    def _is_full(self) -> bool:
        topic = self._here.topic
        single = isinstance(topic, Spot) and isinstance(bare(topic.shape), Fields)
        return single and self._here.look is not None

    def _leave_list(self, line: Line) -> bool:
        self._close_entry()
        grouped = self._group(re.split(r"\s*[:(\d–-]", line.text)[0])
        if grouped and not self._here.inline:
            self._open(line, topic=self._here.topic, given=grouped)
            self._sheet_line(line, keep_open=True)
            return True
        stays = self._holds_things() and not line.apart and not self._here.inline
        while self._form(self._here) and self._sections[1:] and not stays:
            if self._here.line.style in _FOLDS or self._here.private:
                break
            self._pop()
        return False

    def _inline_group(self, line: Line) -> bool:
        """A group on one line: "Strength: Athletics 6, Hammer 9"."""
        fact, form = looks.LABELLED.fullmatch(line.text), self._form(self._here)
        text, aside = _without_aside(fact[1]) if fact else ("", "")
        given = self._group(text) if fact and fact[2][:1].isalpha() else None
        if not (fact and form and given):
            return False
        self._open(line, topic=self._here.topic, given=given, inline=True)
        if aside:
            self._sheet_line(replace(line, words=line.words[: fact.end(1)]), keep_open=True)
        self._add_all(line, line.words[fact.start(2) :], form, inline=True)
        return True

    def _belongs(self, line: Line, head: Head, under: bool) -> bool:
        """Whether a line that is no detail is still about the entry above it."""
        first = self._entry_line
        if line.style == rows.CELL or (under and line.style != rows.ROW and not self._here.inline):
            return True
        if line.apart or line.lead or line.style == rows.ROW:
            return False
        if self._here.inline or self._is_full():
            return not looks.LABELLED.fullmatch(line.text) and not self._is_entry(head, line, 1)
        if looks.look(line) != looks.look(first):
            return not looks.look(line)[2] and not (
                head.said.labelled and self._is_entry(head, line, 0)
            )
        labelled = looks.LABELLED.fullmatch(line.text) and not looks.LABELLED.fullmatch(first.text)
        if labelled and self._here.blocks:
            return True
        small = 4 if self._takes_any_name(line) else 0 if head.bare and self._here.blocks else 2
        return not self._is_entry(head, line, small)

    def _detail(self, entry: Entry, line: Line) -> bool:
        fact, within = looks.LABELLED.fullmatch(line.text), entry.spot.path[0] if entry.spot else ""
        if fact and self._facts and self._facts.before.has(fact[1], fact[2], entry.name):
            self._note(line, "as it is")
            return True
        keys = self._kind.kind.read_card(fact[1], fact[2], within) if fact and within else None
        if keys is not None:
            with self._claim(line) as claim:
                entry.state(claim, keys)
            return True
        if not self._says_of(entry.form, line, entry.values):
            return False
        self._more(entry, line)
        return True

    def _more(self, entry: Entry, line: Line) -> None:
        with self._claim(line) as claim:
            said = entry.form.read(line.text, known=entry.values)
            fact = looks.LABELLED.fullmatch(line.text)
            unknown = fact and not said.opens and not any(span.field for span in said.prose)
            if unknown and fact and len(fact[1].split()) < 3:
                said.suspect += said.prose
                if fact[1] in entry.form.labels or line.style == rows.CELL:
                    entry.state(claim, {})
                    raise Invalid(f"It could not be read as a detail of {entry.name}.")
            entry.hear(claim, line.words, said, exact=line.style == rows.CELL)
        self._here.blocks = True

    def _add_all(self, line: Line, words: Plain, form: Form, *, inline: bool) -> None:
        words = _without_name_label(self._game, words)
        if self._here.look is None:
            self._here.look = looks.look(line)
        for piece in self._entries_in(words, form, inline=inline):
            head = head_of(piece, form)
            if piece.text in looks.NOTHING:
                self._note(replace(line, words=piece), "nothing")
            elif looks.is_name(head.name, 4):
                self._add(line, piece, head)
            else:
                self._close_entry()
                self._stray(replace(line, words=piece), "It is no entry of this list.")

    def _entries_in(self, words: Plain, form: Form, *, inline: bool) -> list[Plain]:
        """The entries on one line. A comma can also stand in a name, or between details."""
        topic = self._here.topic
        if isinstance(topic, Spot) and isinstance(bare(topic.shape), Fields):
            return [words]
        facts = head_of(words, form).said.facts.values()
        for marks in (";|•\n", ","):
            groups: list[list[Plain]] = []
            for piece in pieces_of(words, marks):
                at = words.places.index(piece.places[0])
                detail = any(fact.span.start <= at < fact.span.end for fact in facts)
                if groups and (detail or self._says_of(form, Line(0, piece))):
                    groups[-1].append(piece)
                else:
                    groups.append([piece])
            heads = [head_of(group[0], form) for group in groups]
            named = all(looks.is_name(head.name, 4 if inline else 2) for head in heads)
            plain = not any(head.said.prose for head in heads[:-1]) or (
                marks != "," and all(head.said.prose for head in heads)
            )
            detailed = all(head.said.facts or head.said.prose for head in heads[:-1])
            many = self._takes_any_name(Line(0, words)) and len(heads) > 2
            if groups[1:] and named and plain and (inline or detailed or many):
                return [_between(words, group[0], group[-1]) for group in groups]
        return [words]

    def _add(self, line: Line, words: Plain, head: Head) -> None:
        here, topic = self._here, self._here.topic
        if self._entry and same(head.name, [self._entry.name]) and not self._entry.facts:
            with self._claim(line, words) as claim:
                self._entry.hear(claim, words, head.said)
            return None
        self._close_entry()
        self._entry_line = line
        if isinstance(topic, Spot) and topic.path == ("inventory",):
            if self._facts and self._facts.is_tally(words):
                return self._sheet_line(replace(line, words=words), keep_open=True, tally=True)
            topic, head = self._rather(topic, words, head)
        form = self._form(replace(here, topic=topic))
        assert form
        with self._claim(line, words) as claim:
            if isinstance(topic, Sheets):
                self._entry = Entry(self._intake, form, head.name, claim, section=topic.section)
                self._entry.hidden = here.private
            else:
                assert isinstance(topic, Spot)
                section = referred(self._game, topic.shape)
                self._entry = Entry(
                    self._intake, form, head.name, claim, self._sheet, topic, section
                )
                self._entry.unchanged = bool(self._facts and self._facts.before.has("", words.text))
            self._entry.state(claim, {k: v for k, v in here.given.items() if k in form.shapes})
            self._entry.hear(claim, words, head.said)
        return None

    def _rather(self, spot: Spot, words: Plain, head: Head) -> tuple[Spot, Head]:
        """The list that a thing belongs in, if its details are those of another's entries."""
        found = []
        for other in map(self._kind.spot, self._kind.wording_of("inventory").rather):
            theirs = head_of(words, self._kind.entry_form(other.path[0]))
            struct = entry_struct(other.shape)
            needed = set(struct.required if struct else ()) - {"name"}
            told = theirs.said.facts.keys() - {"count"}
            if told and needed <= told:
                called = any(self._kind.heading(key) == [other] for key in keys_of(theirs.name))
                found.append((called, other, theirs))
            elif (section := referred(self._game, other.shape)) and self._intake.knows(
                section, theirs.name
            ):
                found.append((True, other, theirs))
        return max(found, key=lambda each: each[0])[1:] if found else (spot, head)

    def _close_entry(self) -> None:
        entry, self._entry = self._entry, None
        if entry:
            entry.close()

    # The sheet's own lines

    def _sheet_line(self, line: Line, *, keep_open: bool = False, tally: bool = False) -> None:
        facts = self._facts
        if not line.text:
            return None
        if not facts:
            return self._stray(line, 'Whose is this? Put a line such as "Name: Lan Yue" before it.')
        here = self._here
        under = None if self._form(here) else here.topic
        for words in segments_of(line.words, self._kind, under):
            cursor = Words(words.text)
            topic = self._kind.take_label(cursor, under)
            labelled = (
                topic
                and not cursor.done
                and (cursor.key() in (":", "=", "-") or not isinstance(topic, Spot | Sheets))
            )
            if topic and labelled and self._kind.has_rows(topic) and not facts.reads_whole(words):
                cursor.use(int(cursor.key() in (":", "=", "-")), "label")
                rest = words[cursor.tokens[cursor.at].start :] if not cursor.done else Plain()
                self._inline(line, topic, rest)
                continue
            with self._claim(line, words) as claim:
                claim.label = here.title if self._secret else ""
                if self._secret:
                    facts.secret(claim, words)
                    self._secret, was = False, True
                else:
                    was = False
                    spot = facts.read(claim, replace(line, words=words), here, tally=tally)
            self._secret = was
            if not (was or keep_open or claim.doubt) and spot:
                self._skills_under(line, spot)
        return None

    def _inline(self, line: Line, topic: Topic, rest: Plain) -> None:
        """A label with its whole list on the same line."""
        self._close_entry()
        while self._here.inline:
            self._pop()
        given = dict(topic.given) if isinstance(topic, Spot) else {}
        section = Section(line, topic, given=given, private=self._here.private, inline=True)
        if isinstance(topic, Sheets) and topic.section in self._game.characters:
            return self._stray(line)
        self._sections.append(section)
        if form := self._form(section):
            return self._add_all(line, rest, form, inline=True)
        self._sheet_line(replace(line, words=rest), keep_open=True)
        if self._here is section:
            self._pop()
        return None

    def _skills_under(self, line: Line, spot: Spot) -> None:
        """After "Strength: 4", lines such as "Hammer 9" may be the skills that fall under it."""
        for name, shape in self._kind.shape.shapes.items():
            struct = entry_struct(shape) if isinstance(shape, Keyed) else None
            for key in struct.required if struct and spot.path[1:] else ():
                assert struct
                choice = bare(struct.shapes[key])
                if isinstance(choice, Choice) and spot.path[-1] in choice.words:
                    while self._here.inline:
                        self._pop()
                    given = {key: spot.path[-1]}
                    section = Section(line, self._kind.spot(name), given=given, inline=True)
                    section.private = self._here.private
                    self._sections.append(section)


def _without_aside(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.+?) ?[(\[]([^()]*)[)\]]", text)
    return (found[1], found[2]) if found else (text, "")


def _without_name_label(game: Any, words: Plain) -> Plain:
    fact = looks.LABELLED.fullmatch(words.text)
    return words[fact.start(2) :] if fact and fact[2] and means_name(game, fact[1]) else words


def _is_private_heading(text: str) -> bool:
    """Whether it marks what follows as the GM's, and is no name such as "Hidden Blade"."""
    keys = keys_of(text)
    named = any(key in ("gm", "qm", "dm") for key in keys) or fold(text) == "note to self"
    return named or (
        is_private(text) and (len(keys) == 1 or keys[-1].endswith("s")) and not text.endswith("ss")
    )


def _unwrapped(words: Plain) -> Plain:
    text = words.text
    start = len(text) - len(text.lstrip(" ,:|·-–—"))
    words = words[start:].strip()
    if re.fullmatch(r"[(\[]?[^()\[\]]*[)\]]", words.text):
        return words[int(words.text[0] in "([") : -1].strip()
    return words


def _only_marks(text: str) -> bool:
    marks = set(keys_of(text)) - {"(", ")", "[", "]", ",", "-"}
    return bool(marks) and marks <= {"player", "pc", "npc", "hidden", "secret"}


def _between(words: Plain, first: Plain, last: Plain) -> Plain:
    start = words.text.index(first.text, words.places.index(first.places[0]))
    return words[
        start : words.text.index(last.text, words.places.index(last.places[0])) + len(last.text)
    ]
