"""Where each sheet of a page begins, what it is called, and what kind it is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from dantian.engine import Game
from dantian.engine.schema.shapes import Number, bare
from dantian.names import fold, listed
from dantian.reading.markup import END, SPOILER, Line, Plain, lines_of
from dantian.reading.words import Words, keys_of
from dantian.sheets.importing.draft import is_private
from dantian.sheets.importing.entries import head_of
from dantian.sheets.importing.forms import Form, is_prose
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot, described, means_name, section_named
from dantian.sheets.importing.pasted import looks, rows
from dantian.sheets.importing.pasted.facts import segments_of
from dantian.sheets.importing.pasted.naming import Candidate, choose
from dantian.sheets.importing.tallies import tallies_in
from dantian.sheets.importing.values import at_stop
from dantian.sheets.importing.vocabulary import Across, Topic, Vocabulary, vocabulary

_MARKED = re.compile(r"([^:]+) \(([^()]+)\)")
_RATES_ANOTHER = re.compile(r"[^\d:]+: (?!Level|Rank)[A-Z][a-z][^\d:,;|]* [+-]?\d")
_REACH = 12
"""How many lines a name can stand above the first thing that is said of it."""
_BLOCK, _LONGEST_SHEET = 6, 200
_LIST = "list of "
"""Begins the key of a list's heading. A page may head the same list twice."""


@dataclass
class Part:
    """The stretch of a page that is about one sheet. One with no name has only lists of sheets."""

    lines: list[Line] = field(default_factory=list)
    title: Line | None = None
    name: str = ""
    rest: int = 0
    """Where the title goes on after the name."""
    section: str | None = None
    doubt: str = ""
    """Why the title may not be the name."""


def page_lines(game: Game, text: str) -> list[Line]:
    kinds = [vocabulary(game, section) for section in described(game)]

    def is_label(cell: str) -> bool:
        return any(kind.heading(cell) for kind in kinds)

    def heads_rows(cell: str) -> bool:
        topics = (
            topic for kind in kinds for topic in [(kind, t) for t in kind.heading(cell) or ()]
        )
        return means_name(game, cell) or any(kind.has_rows(topic) for kind, topic in topics)

    def is_column(noun: str, label: str, cell: str) -> bool:
        return any(
            label in kind.entry_form(topic.path[0]).labels
            or kind.kind.read_card(label, cell, topic.path[0]) is not None
            for kind in kinds
            for topic in kind.heading(noun) or ()
            if isinstance(topic, Spot) and kind.is_list(topic)
        )

    lines = rows.untabled(text, rows.Known(is_label, heads_rows, is_column))
    return [*map(looks.prepared, lines)]


def opens_a_sheet(game: Game, text: str) -> bool:
    """Whether some line of this text is of a pasted sheet, and no title of a roster."""
    kinds = [vocabulary(game, section) for section in game.characters]
    lines = page_lines(game, text)
    return any(
        _named(game, line) or any(_key(kind, line) for kind in kinds)
        for line in lines
        if ",," not in line.text and line.text[:1] not in ",;"
    )


def has_a_sheets_headings(game: Game, text: str) -> bool:
    """Whether some heading is one that only a character's page has, as "## Skills" is."""
    kinds = [vocabulary(game, section) for section in game.characters]
    return any(
        isinstance(topic, Spot) and kind.has_rows(topic) and topic.path[0] not in described(game)
        for line in (lines_of(text) if re.search(r"(?m)^#+ |\[/\w+\]|\*\*", text) else ())
        if line.style
        for kind in kinds
        for topic in kind.heading(looks.prepared(line).text) or ()
    )


def sheets_headed(game: Game, line: Line) -> str | None:
    """The kind of sheet that a heading is about, as "Natural Wonders You Have Found" is."""
    keys = keys_of(line.text)
    if len(keys) > 8 or looks.LABELLED.fullmatch(line.text) or re.search(r"\d", line.text):
        return None
    words = f" {' '.join(keys)} "
    return next((s for s in described(game) if f" {s.replace('_', ' ')} " in words), None)


def _named(game: Game, line: Line) -> Part | None:
    """A line that says outright that a sheet begins."""
    if line.style in (SPOILER, rows.CELL):
        return None
    if marked := _MARKED.fullmatch(line.text):
        noun = marked[2].split(",")[0]
        section = section_named(game, noun)
        if section in described(game) and noun == game.noun(section) and not line.lead:
            return Part([], line, marked[1], marked.start(2) + len(noun), section)
    fact = looks.LABELLED.fullmatch(line.text) or re.fullmatch(r"(?i)(name) [-–—] (.+)", line.text)
    if not (fact and fact[2] and means_name(game, fact[1])):
        return None
    # "Technique: Ember Palm" is more likely something that a character has.
    section = section_named(game, fact[1])
    topics = (t for kind in game.characters for t in vocabulary(game, kind).heading(fact[1]) or ())
    if section and any(isinstance(topic, Spot) for topic in topics):
        return None
    name = re.split(r" [(\[|·]|, (?=[^,:]+:)| [-–—] |\t|  ", fact[2])[0]
    return Part([], line, name, fact.start(2) + len(name), section)


def _topic(kind: Vocabulary, line: Line) -> tuple[Topic | None, bool]:
    """What a line begins by naming, and whether it says more."""
    words = Words(line.text[:120])
    topic = kind.take_label(words)
    follows = at_stop(words) or words.key() == "=" or any(map(str.isdigit, words.key()))
    return (
        topic if follows or words.source(words.at, words.at + 1) in ("I", "II", "III") else None
    ), not words.done


def _key(kind: Vocabulary, line: Line) -> str | None:
    """What a line gives of a sheet, if a sheet has only one of that."""
    topic, valued = _topic(kind, line)
    if not isinstance(topic, Spot) or is_prose(topic.shape) or topic.path[0] in ("hidden", "about"):
        return None
    if kind.has_rows(topic):
        heading = fold(re.split("[:(]", line.text)[0])
        return None if line.style == rows.HEADER else _LIST + heading
    number = isinstance(bare(topic.shape), Number)
    # "Strength: Hammer 4" gives a skill, and no Strength.
    if number and _RATES_ANOTHER.match(line.text):
        return None
    return ".".join(topic.path) if valued and (number or not topic.path[1:]) else None


def _counted(words: Plain) -> set[str]:
    """The counters that a line gives. "Chapter 3" is none."""
    tallies = tallies_in(words) or tallies_in(looks.after_label(words))
    return {fold(each.label) for each in tallies if not looks.is_date_label(each.label)}


class _Outline:
    def __init__(self, game: Game, lines: Sequence[Line], kind: str | None) -> None:
        self.game, self.lines = game, lines
        sections = [kind] if kind in game.characters else game.characters
        self.kinds = [vocabulary(game, section) for section in sections]
        self.starts: dict[int, Part] = {}
        self.keys: list[set[str]] = []
        self.listed: list[bool] = []
        """Whether each line lies in a list."""
        self._scan()
        self.fields = [{key for key in keys if not key.startswith(_LIST)} for keys in self.keys]
        """Those keys of each line that a sheet has only once."""
        self._find_starts()

    def _scan(self) -> None:
        form: Form | None = None
        across = False
        for line, below in zip(self.lines, [*self.lines[1:], Line(0)], strict=False):
            detail = form is not None and self._is_detail(line, form)
            # A label that entries and sheets both have is a sheet's if it opens a block of those.
            if detail and line.apart and not below.apart:
                detail = not self._keys_of(below)
            # Under "Fire", "Ki" is only that element's.
            opens = any(isinstance(_topic(kind, line)[0], Across) for kind in self.kinds)
            across = opens or (across and not line.apart and not _named(self.game, line))
            self.keys.append(set() if detail or across else self._keys_of(line))
            if self.kinds[0].only_counters and (form is None or line.apart):
                self.keys[-1] |= _counted(line.words)
            self.listed.append(form is not None)
            if not detail:
                form = self._list_after(line, form, bool(self.keys[-1]))

    def _is_detail(self, line: Line, form: Form) -> bool:
        """Whether its label is an entry's. An inventory may hold pills and the like, too."""
        forms = [form]
        for kind in self.kinds:
            if form is kind.entry_form("inventory"):
                forms += map(kind.entry_form, kind.wording_of("inventory").rather)
        label = Words(line.text[:80])
        return any(label.length(each.labels) for each in forms)

    def _keys_of(self, line: Line) -> set[str]:
        for kind in self.kinds:
            if _key(kind, line):
                parts = (replace(line, words=each) for each in segments_of(line.words, kind, None))
                return {key for part in parts if (key := _key(kind, part))}
        return set()

    def _list_after(self, line: Line, form: Form | None, keyed: bool) -> Form | None:
        for kind in self.kinds:
            topic, valued = _topic(kind, line)
            if isinstance(topic, Spot) and kind.is_list(topic):
                return None if valued and ":" in line.text else kind.entry_form(topic.path[0])
        if (line.style or line.apart) and (section := sheets_headed(self.game, line)):
            return None if section in self.game.characters else vocabulary(self.game, section).form
        return (
            None
            if keyed or line.style == END or (_named(self.game, line) and line.apart and not form)
            else form
        )

    def _find_starts(self) -> None:
        given: set[str] = set()
        last = -1
        for at, keys in enumerate(self.keys):
            part = self._outright(at) or self._one_line(at) or self._like_the_last(at, last)
            if part:
                self.starts[at], last, given = part, at, self._keys_in_title(part)
            elif self._begins_anew(at, last, given) and not self._named_soon(at, last):
                if found := self._name_above(at, last):
                    last = found[0]
                    self.starts[last] = found[1]
                    given = set[str]().union(*self.keys[last:at])
                elif last >= 0 and len(given & set[str]().union(*self.keys[at : at + 4])) > 1:
                    self.starts[at], last, given = Part(), at, set()
            given |= keys

    def _begins_anew(self, at: int, last: int, given: set[str]) -> bool:
        """Whether a line is of another sheet, since a field that a sheet has once starts again."""
        if last < 0:
            return bool(self.keys[at])
        if self.fields[at] & given:
            return True
        if not self.keys[at] & given:
            return False
        # A sheet may open with its lists. Then the field comes later, with no name of its own.
        ahead = range(at + 1, min(at + _LONGEST_SHEET, len(self.lines)))
        again = next((n for n in ahead if self.fields[n] & given), None)
        return again is not None and not any(
            _named(self.game, self.lines[n]) or (self._opens_block(n) and self._titled(n))
            for n in range(max(at + 1, again - _BLOCK), again)
        )

    def _opens_block(self, at: int) -> bool:
        return self.lines[at].apart or looks.is_set_off(self.lines[at])

    def _keys_in_title(self, part: Part) -> set[str]:
        text = part.title.text if part.title else ""
        if part.title and self.kinds[0].only_counters:
            return _counted(looks.unwrapped(part.title.words[part.rest :]))
        return {key for kind in self.kinds for key in kind.form.read(text, part.rest).facts}

    def _outright(self, at: int) -> Part | None:
        part = _named(self.game, self.lines[at])
        # In a list, "Name:" begins an entry, unless a sheet's own keys follow.
        if part and self.listed[at] and not part.section and not any(self.keys[at + 1 : at + 5]):
            return None
        return part

    def _named_soon(self, at: int, last: int) -> bool:
        """Whether a "Name:" line follows in the same paragraph, as it may on a form."""
        for line in self.lines[at + 1 : at + 4] if last < 0 else ():
            if line.apart:
                break
            if _named(self.game, line):
                return not self._name_above(at, last)
        return False

    def _titled(self, at: int) -> Part | None:
        line = self.lines[at]
        one_line = self.kinds[0].only_counters and not tallies_in(line.words)
        if (
            (self.keys[at] and not one_line)
            or looks.is_furniture(line)
            or line.style in (rows.HEADER, rows.CELL)
        ):
            return None
        text = line.text
        prefix = re.match(
            r"(?i)(?:\d+[.)]|character sheet ?[:–—-]|(?:npc|pc|foe)(?: \d+)? ?[:–—-]) *", text
        )
        start = prefix.end() if prefix else 0
        # As in "Unit Record: Han Zhuo".
        if (lead := re.match(r"(.+?)(?::| [-–—|] |//) *(?=\w)", text)) and not prefix:
            general = any(key in looks.GENERAL for key in keys_of(lead[1]))
            start = lead.end() if general and (line.style or not at) else 0
        name = head_of(line.words[start:], self.kinds[0].form).name
        rest = text.find(name, start) + len(name)
        name = re.sub(r"(?i)['’]s (character )?(sheet|stats|status)$", "", name)
        labelled = text[rest : rest + 1] == ":" and not line.style
        if not looks.is_someones_name(name) or any(kind.heading(name) for kind in self.kinds):
            return None
        # As "Blazers" is, or "Farmer".
        if any(
            kind.form.read(name.lower().removesuffix("s"), guessing=False).whole
            for kind in self.kinds
        ):
            return None
        labelled |= isinstance(_topic(self.kinds[0], line)[0], Spot) and not line.style
        if is_private(name) or (labelled and not self._facts_after(line, rest)):
            return None
        if line.style == "capitals" or (name.isupper() and len(name) > 3):
            name = name.title()
        return Part([], line, name, rest)

    def _facts_after(self, line: Line, rest: int) -> int:
        if self.kinds[0].only_counters:
            return len(_counted(looks.unwrapped(line.words[rest:])))
        read = (kind.form.read(line.text, rest, guessing=False).facts for kind in self.kinds)
        return max(len({f.span for f in facts.values() if f.labelled}) for facts in read)

    def _one_line(self, at: int) -> Part | None:
        """A whole sheet on a line: "Bandit - STR 5, CON 4"."""
        line = self.lines[at]
        if len(re.findall(r"\d+", line.text)) < 2 or any(_topic(k, line)[0] for k in self.kinds):
            return None
        if self.kinds[0].only_counters and (tallies_in(line.words) and ":" not in line.text):
            return None
        if self.listed[at] and not line.apart and at - 1 not in self.starts:
            return None
        part = self._titled(at)
        return part if part and self._facts_after(line, part.rest) > 1 + self.listed[at] else None

    def _like_the_last(self, at: int, last: int) -> Part | None:
        """A name that is set off as the last one was, with a sheet's keys under it."""
        line, title = self.lines[at], self.starts[last].title if last >= 0 else None
        marked = line.style or line.lead[:1].isdigit()
        if not (
            title and marked and (line.style, looks.look(line)) == (title.style, looks.look(title))
        ):
            return None
        below = [n for n in range(at + 1, min(at + 3, len(self.lines))) if self.keys[n]]
        if not below or (
            line.style == "bold"
            and self.listed[at]
            and "." not in "".join(key for n in below for key in self.keys[n])
            and all(":" not in self.lines[n].text for n in below)
        ):
            return None
        return self._titled(at)

    def _name_above(self, at: int, last: int) -> tuple[int, Part] | None:
        """The likeliest name above a line that must belong to a new sheet."""
        parts: dict[int, Part] = {}
        near, further = list[Candidate](), list[Candidate]()
        settled = in_header = False
        for above in range(at - 1, max(at - _REACH, last + 1) - 1, -1):
            line = self.lines[above]
            opens = line.apart or not above or self.lines[above - 1].style not in ("", "bold")
            may_head = opens or looks.is_set_off(line) or not self.listed[above]
            if may_head and (part := self._titled(above)) and self._is_no_value(above, part):
                parts[above] = part
                (further if settled else near).append(Candidate(above, line, part.name, in_header))
            in_header |= looks.heads_a_post(line)
            if near and self.keys[above]:
                break
            if near and opens and near[-1].prominence >= 0 and not settled:
                plain_above = above and not self.lines[above - 1].style
                settled = bool(last >= 0 or near[-1].prominence or plain_above)
            if settled and (last >= 0 or line.apart):
                break
        if not near:
            return None
        best, rivals = choose(near, further, self._stretch(near[0].at + 1, at))
        rival = listed((f'"{name}"' for name in rivals), "or")
        parts[best.at].doubt = f"The name could also be {rival}." if rivals else best.doubt
        return best.at, parts[best.at]

    def _is_no_value(self, at: int, part: Part) -> bool:
        """A line like "Renown 3" is a value. "Guard 2" heads the page or a block of fields."""
        if not (at and looks.has_figure(part.name)):
            return True
        line = self.lines[at]
        below = set[str]().union(*self.fields[at + 1 : at + _BLOCK])
        return (looks.is_set_off(line) or line.apart) and len(below) > 1

    def _stretch(self, start: int, at: int) -> Sequence[Line]:
        """The lines from `start` that are about the same sheet as the one `at`."""
        end = min(at + _LONGEST_SHEET, len(self.lines))
        again = (n for n in range(at + 1, end) if self.fields[n] & self.fields[at])
        return self.lines[start : next(again, end)]


def parts_of(intake: Intake, lines: Sequence[Line], kind: str | None) -> list[Part]:
    game = intake.game
    outline = _Outline(game, lines, kind)
    starts = outline.starts
    if kind and kind not in game.characters:
        starts = {
            at: part for at, part in starts.items() if part.title and _named(game, part.title)
        }
    parts, headed = [Part()], None
    for at, line in enumerate(lines):
        if part := starts.get(at):
            part.lines = _preamble(game, parts[-1])
            part.section = part.section or kind or headed
            parts.append(part)
        elif line.style and (section := sheets_headed(game, line)) in game.characters:
            headed = section if game.characters[1:] else None
        parts[-1].lines.append(line)
    for part in parts[1:]:
        part.section = part.section or _likeliest(intake, part)
    return [part for part in parts if part.lines]


def _preamble(game: Game, before: Part) -> list[Line]:
    """Take from the part before it the lines that lead up to a title."""
    lines = before.lines
    start = len(lines)
    listing = {sheets_headed(game, line) for line in lines[:_REACH]} - {None, *game.characters}
    if not (before.title or listing or lines[_REACH:] or any(line.lead for line in lines)):
        start = 0
    elif forum := [
        n for n in range(max(len(lines) - 8, 0), len(lines)) if looks.heads_a_post(lines[n])
    ]:
        start = max(forum[0] - 1, 0) if not lines[forum[0]].apart else forum[0]
    taken, before.lines = lines[start:], lines[:start]
    return taken


def _likeliest(intake: Intake, part: Part) -> str:
    """The kind of sheet that knows most of a part's labels. In doubt it is a character."""
    game = intake.game

    def likeness(section: str) -> tuple[bool, int, bool, int]:
        kind = vocabulary(game, section)
        character = section in game.characters
        topics = {_own(kind, line) for line in _above_lists(game, part.lines, character)} - {None}
        if part.title:
            topics |= kind.form.read(part.title.text, part.rest, guessing=False).facts.keys()
        smallest = -len(kind.shape.shapes) if topics else 0
        return (
            intake.existing(section, part.name) is not None and character,
            len(topics),
            character,
            smallest,
        )

    return max(described(game), key=likeness)


def _own(kind: Vocabulary, line: Line) -> object:
    topic, _ = _topic(kind, line)
    if isinstance(topic, Spot):
        return topic.path
    return topic if isinstance(topic, Across) else None


def _above_lists(game: Game, lines: Sequence[Line], whole: bool) -> Iterable[Line]:
    kinds = [vocabulary(game, section) for section in game.characters]
    for line in lines:
        if not whole and any(kind.holds(line.text) for kind in kinds):
            return
        yield line


def listed_kind(game: Game, lines: Sequence[Line]) -> str | None:
    """The kind of sheet that lines with no heading list, if their details tell."""

    def facts(section: str) -> int:
        form = vocabulary(game, section).form
        said = (form.read(line.text) for line in lines[:60])
        heads = (head_of(line.words, form).said for line in lines[:60])
        return sum(f.labelled for each in (*said, *heads) for f in each.facts.values())

    kinds = [vocabulary(game, section) for section in game.characters]
    if sum(any(_key(kind, line) for kind in kinds) for line in lines) > 1:
        return None
    counts = {
        section: facts(section) for section in described(game) if section not in game.characters
    }
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None
