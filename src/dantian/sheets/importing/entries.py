"""One entry of a list, such as a charm: its name, and all that the lines under it say."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import Fields, Keyed, Many, Shape, bare, trusting
from dantian.errors import Invalid, Refused
from dantian.names import tidy
from dantian.reading.markup import BOLD, Plain
from dantian.reading.spans import Span
from dantian.reading.words import Words
from dantian.sheets.importing import cells
from dantian.sheets.importing.draft import Claim, Draft, Write
from dantian.sheets.importing.forms import Fact, Form, Said, flat_shapes
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot
from dantian.sheets.importing.values import CLOSING, OPENING, at_stop
from dantian.sheets.importing.vocabulary import entry_struct, prose_key, referred, vocabulary

_COUNT = re.compile(r"(?:(\d{1,6}) ?[x×]?|[x×](\d{1,6})) +(?=\D)")
_LONGEST_NAME = 18
_OWN, _HOLDER = "own.", "holder."
_ABOUT = "about"
"""The key for sentences, if it has none of its own."""


class Head(NamedTuple):
    """The line that begins an entry."""

    name: str
    said: Said
    bare: bool
    """It has only the name."""


@lru_cache(maxsize=32)
def head_of(words: Plain, form: Form) -> Head:
    """Part the name from the details: "3x Green Sap Pill (Grade 2, Wood)"."""
    text = words.text
    counted = _COUNT.match(text) if "count" in form.shapes else None
    start = counted.end() if counted else 0
    count = {"count": counted[1] or counted[2]} if counted else {}
    end = _name_end(words, start, form)
    said = form.read(text, end, count)
    if counted:
        said.facts["count"] = Fact(count["count"], Span(0, start - 1, counted[0]))
    return Head(tidy(text[start:end].strip(" ,:")), said, end == len(text) and not counted)


def _name_end(words: Plain, start: int, form: Form) -> int:
    text, depth = words.text, 0
    bold = next((end for begin, end in words.runs(BOLD)[:1] if begin <= start < end), len(text))
    cursor = Words(text[: start + 400], start)
    for at, (key, begin, _) in enumerate(cursor.tokens[:_LONGEST_NAME]):
        cursor.at = at
        inside, depth = depth > 0, max(depth + (key in OPENING) - (key in CLOSING), 0)
        if not at or inside:
            continue
        if begin >= bold:
            return begin
        if key in OPENING:
            if not _is_part_of_name(text, begin, form):
                return begin
        elif key == "=" or (at_stop(cursor) and key not in (",", "?", "!")):
            if key != "." or len(cursor.tokens[at - 1].key) > 3 or cursor.tokens[-1].start == begin:
                return begin
        elif key == "," and re.match(r", (an?|who|which) [a-z]", text[begin : begin + 12]):
            return begin
        elif text[begin - 1] == " " and _may_begin_details(cursor, form):
            said = form.read(text, begin, guessing=False)
            if (
                said.opens
                and said.facts
                and not any(form.read(r.text).labelled for r in said.remarks)
            ):
                return begin
    return len(text)


def _is_part_of_name(text: str, at: int, form: Form) -> bool:
    """As the brackets are in "Craft (Charm) 16"."""
    found = re.match(r"\(([^\d()]+)\)\s*(?:[:(\[\d]|[-–—] \d|$)", text[at:])
    if not found or form.main not in ("level", "value"):
        return False
    return not form.read(found[1], guessing=False).whole


def _may_begin_details(cursor: Words, form: Form) -> bool:
    token = cursor.source(cursor.at, cursor.at + 1)
    figure = bool(re.fullmatch(r"[+\-−–]? ?\d.*|[IV]+|[xX×■□●○]", token))
    after = cursor.key(cursor.length(form.labels) or len(cursor.tokens))
    return figure or cursor.key(-1) == "," or after[:1].isdigit() or form.starts_turn(cursor)


class _Heard(NamedTuple):
    value: Any
    claim: Claim
    span: tuple[int, int] = (0, 0)
    text: str = ""


@dataclass
class Entry:
    """What is said of it is gathered first, since one fact can change what another means."""

    intake: Intake
    form: Form
    name: str
    claim: Claim
    holder: Draft | None = None
    spot: Spot | None = None
    """The holder's list."""
    section: str | None = None
    """The kind of sheet that it is, if it is one."""
    hidden: bool = False
    unchanged: bool = False
    """Its first line is as the holder's page has it now, so only later lines can say more."""
    _known: bool = False
    _exact: bool = False
    facts: dict[str, _Heard] = field(default_factory=dict)
    prose: list[tuple[str, _Heard]] = field(default_factory=list)
    remarks: list[_Heard] = field(default_factory=list)

    @property
    def values(self) -> dict[str, Any]:
        return {key: fact.value for key, fact in self.facts.items()}

    @property
    def lacks_keys(self) -> bool:
        """Whether it is a new sheet that cannot be made yet, so that its lines are not over."""
        if not self.section or self.intake.knows(self.section, self.name):
            return False
        return any(
            key not in self.facts for key in self.intake.labels(self.section).shape.required[1:]
        )

    def state(self, claim: Claim, facts: Mapping[str, Any]) -> None:
        """Take facts that a heading or the game's own reader gave."""
        self._follow(claim)
        self.facts |= {key: _Heard(value, claim) for key, value in facts.items()}

    def hear(self, claim: Claim, words: Plain, said: Said, *, exact: bool = False) -> None:
        """If `exact`, a description is only that. Otherwise it may hold the entry's effects."""

        def heard(value: Any, span: Span) -> _Heard:
            return _Heard(value, claim, words.source_span(span.start, span.end), span.text)

        self._follow(claim)
        claim.why = self.form.check_agrees(said) or claim.why
        self._exact |= exact
        usual = prose_key(self.form.shapes, self.form.wording) or _ABOUT
        # Where two lines give one value, as a rank and its score do, neither is lost.
        for key in said.facts.keys() & self.facts.keys():
            self.facts[key].claim.as_it_is |= self.facts[key].claim is not claim
        self.facts |= {key: heard(fact.value, fact.span) for key, fact in said.facts.items()}
        for span in said.prose:
            loose = not span.field or (span.field == "description" and not exact)
            self.prose.append((usual if loose else span.field, heard(span.text, span)))
        for span in said.remarks:
            told = usual == "note" or (
                usual == "effects" and re.search(r"[+−-]\d|\d di", span.text)
            )
            if told and not said.prose and span.text != "?":
                self.prose.append((usual, heard(span.text, span)))
            else:
                self.remarks.append(heard(span.text, span))
        if usual != "note" and self.form.suspects(said, self.values):
            claim.understood = False

    def _follow(self, claim: Claim) -> None:
        if claim is not self.claim and claim not in self.claim.followers:
            claim.about = self.name
            self.claim.followers.append(claim)

    def close(self) -> None:
        """Write it all down."""
        if self.claim.doubt:
            for claim in self.claim.followers:
                claim.private |= self.claim.private
                self.intake.doubt(claim, self.claim.doubt)
            return
        try:
            self._write()
        except Refused as error:
            self.intake.doubt(self.claim, error.cause)

    def _write(self) -> None:
        facts = self._finished()
        if self.unchanged:
            facts = {key: fact for key, fact in facts.items() if fact.claim is not self.claim}
            self.claim.as_it_is, self.claim.understood = True, True
        sheet = self._sheet()
        self.claim.begins = (self.spot.path[0], self.name) if self.spot else None
        if self.holder and self.spot and not self.unchanged:
            self._list(self.holder, self.spot, facts)
        own = self._own_keys()
        for key, fact in facts.items():
            if key.startswith(_HOLDER) and self.holder:
                self._put(self.holder, key.split(".")[1:], fact, adding=True)
            elif key.removeprefix(_OWN) in own and not self._is_sheets(key):
                self._put_own(key.removeprefix(_OWN), fact)
            elif (
                sheet and key in self.form.shapes and key.split(".")[0] in sheet.labels.shape.shapes
            ):
                self._put_on_sheet(sheet, key, fact, facts)
            elif key == _ABOUT and sheet and not self.holder:
                sheet.extend(fact.claim, ("about", "Description"), fact.value)
            elif not key.startswith(_OWN):
                self.remarks.append(fact._replace(text=fact.claim.origin.text))
        keeper = self.holder or sheet
        for each in self.remarks:
            each.claim.remarks.append(each.span)
        for claim, text in dict.fromkeys((each.claim, each.text) for each in self.remarks):
            if keeper and not claim.doubt:
                claim.understood = False
                words = text if len(text) > 1 else claim.origin.text
                named = self.holder and self.name not in words
                keeper.add_note(claim, f"{self.name}: {words}" if named else words)

    def _finished(self) -> dict[str, _Heard]:
        facts = {key: fact for key, fact in self.facts.items() if not fact.claim.doubt}
        for key, heard in self.prose:
            if heard.claim.doubt:
                continue
            if earlier := facts.get(key):
                between = " " if earlier.claim is heard.claim or key == "effects" else "\n"
                text = earlier.text + between + heard.text
                facts[key] = _Heard(text, earlier.claim, (earlier.span[0], heard.span[1]), text)
                heard.claim.read_as = "" if heard.claim is earlier.claim else f"more of its {key}"
            else:
                facts[key] = heard
        if in_name := self.form.wording.in_name:
            facts = {k: _Heard(v, self.claim) for k, v in in_name(self.name).items()} | facts
        if not (finish := self.form.wording.finish):
            return facts
        done = finish({key: fact.value for key, fact in facts.items()} | {"name": self.name})
        self.name = done.pop("name", self.name)
        # What is worked out is put down to the line whose facts went into it.
        gone = [fact for key, fact in facts.items() if key not in done]
        made = (gone or [_Heard(None, self.claim)])[0]._replace(span=(0, 0))
        return {key: facts.get(key, made)._replace(value=value) for key, value in done.items()}

    def _sheet(self) -> Draft | None:
        if not self.section:
            return None
        self._known = self.holder is not None and self.intake.knows(self.section, self.name)
        if self._known and not self.intake.drafted(self.section, self.name):
            old = self.intake.existing(self.section, self.name)
            return Draft(self.intake.labels(self.section), self.name, old, "")
        sheet = self.intake.sheet(self.section, self.name)
        self.claim.keeper = self.holder or sheet
        for claim in self.claim.followers:
            claim.keeper = self.claim.keeper
        if not self._known:
            sheet.made_by = self.claim
            sheet.put(self.claim, ("name",), sheet.name)
        if self.hidden:
            sheet.put(self.claim, ("hidden",), True)
        return sheet

    def _list(self, holder: Draft, spot: Spot, facts: Mapping[str, _Heard]) -> None:
        """Put the name on the holder's list."""
        shape = bare(spot.shape)
        if isinstance(shape, Fields):
            holder.put(self.claim, spot.path, {"name": self.name})
        elif entry_struct(shape):
            holder.put(self.claim, (*spot.path, self.name), {})
        elif isinstance(shape, Many):
            holder.put(self.claim, spot.path, [self.name], adding=True)
        elif "count" in self.form.shapes and "count" not in facts:
            holder.put(self.claim, (*spot.path, self.name), "1")
        elif not {"count", "value"} & facts.keys():
            raise Invalid("It has no number.")

    def _own_keys(self) -> Mapping[str, Shape]:
        if not self.spot:
            return {}
        if struct := entry_struct(self.spot.shape):
            return flat_shapes(struct)
        keyed = isinstance(bare(self.spot.shape), Keyed)
        return {
            key: s for key, s in self.form.shapes.items() if keyed and key in ("count", "value")
        }

    def _is_sheets(self, key: str) -> bool:
        return bool(self.section) and key in self.intake.labels(self.section).shape.required

    def _put_own(self, key: str, fact: _Heard) -> None:
        assert self.holder
        assert self.spot
        single = isinstance(bare(self.spot.shape), Fields)
        path = self.spot.path if single else (*self.spot.path, self.name)
        inside = key.split(".") if entry_struct(self.spot.shape) else []
        self._put(self.holder, [*path, *inside], self._as_listed(key, fact))

    def _as_listed(self, key: str, fact: _Heard) -> _Heard:
        """Prose for a list of effects is one item, which the rules take apart."""
        shape = self.form.shapes.get(key)
        if not (shape and isinstance(bare(shape), Many) and any(key == k for k, _ in self.prose)):
            return fact
        whole = key in ("effects", "passive") and not self._exact
        return fact._replace(value=[fact.value] if whole else cells.pieces(fact.value, ";\n"))

    def _put_on_sheet(self, sheet: Draft, key: str, fact: _Heard, facts: Mapping[str, Any]) -> None:
        """A holder's page changes nothing for anyone else who has the same thing."""
        fact = self._as_listed(key, fact)
        if not self._known:
            return self._put(sheet, key.split("."), fact)
        echo = Write(fact.claim, sheet, tuple(key.split(".")), fact.value, span=fact.span)
        fact.claim.echoes.append(echo)
        if _OWN + key in facts or self._agrees(sheet, key, fact.value):
            fact.claim.as_it_is = True
            return None
        fact.claim.understood = False
        if key in self._own_keys():
            return self._put_own(key, fact)
        noun = self.intake.game.noun(sheet.section)
        told = f"{key} {fact.text} differs from the campaign's {noun}, which stays as it is"
        return self.remarks.append(fact._replace(text=told))

    def _agrees(self, sheet: Draft, key: str, value: Any) -> bool:
        shape = self.form.shapes[key]
        try:
            held = (
                sheet.values[key] if key in sheet.values else plain(getattr(sheet.old, key, None))
            )
            return bool(shape.read(value, trusting) == shape.read(held, trusting))
        except Refused:
            return False

    def _put(self, draft: Draft, path: list[str], fact: _Heard, *, adding: bool = False) -> None:
        if fact.claim.doubt:
            return
        try:
            draft.put(fact.claim, path, fact.value, adding=adding, span=fact.span)
        except Refused as error:
            self.intake.doubt(fact.claim, error.cause)


def unplaced(text: str) -> Plain:
    return Plain(text, (0,) * len(text), bytes(len(text)))


def read_entry(intake: Intake, claim: Claim, holder: Draft, spot: Spot, text: str) -> None:
    """Take an entry that is written out in one piece, as in a roster's cell."""
    form = vocabulary(intake.game, holder.section).entry_form(spot.path[0])
    words, section = unplaced(text), referred(intake.game, spot.shape)
    # A sheet's own name may have brackets in it.
    named = section and intake.knows(section, text)
    head = Head(text, Said(), bare=True) if named else head_of(words, form)
    entry = Entry(intake, form, head.name, claim, holder, spot, section)
    entry.state(claim, {key: held for key, held in spot.given.items() if key in form.shapes})
    entry.hear(claim, words, head.said)
    entry.close()


def pieces_of(words: Plain, marks: str) -> Iterator[Plain]:
    """Split at any of these marks, outside brackets. A comma between digits is no mark."""
    start = depth = 0
    for at, letter in enumerate(words.text):
        depth = max(depth + (letter in "([{") - (letter in ")]}"), 0)
        in_number = letter == "," and words.text[at - 1 : at + 2].replace(",", "").isdigit()
        if letter in marks and not depth and not (in_number and words.text[at + 1 : at + 2]):
            yield from filter(lambda piece: piece.text, [words[start:at].strip()])
            start = at + 1
    yield from filter(lambda piece: piece.text, [words[start:].strip()])
