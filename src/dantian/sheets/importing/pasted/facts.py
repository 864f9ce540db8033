"""The lines of a page that are about the sheet itself, such as "Drive: 1.4 | Anam: 27/36"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from dantian.engine.schema.shapes import Keyed, Many, Number, Text, bare
from dantian.errors import Invalid
from dantian.names import fold
from dantian.reading.markup import BOLD, Line, Plain
from dantian.reading.spans import quoted
from dantian.reading.words import Words, phrases
from dantian.sheets.importing import cells
from dantian.sheets.importing.draft import Claim, Draft, is_private
from dantian.sheets.importing.forms import MAX, Said, is_prose
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot
from dantian.sheets.importing.pasted import looks
from dantian.sheets.importing.pasted.reprint import Leftover, Reprint
from dantian.sheets.importing.values import CLOSING, OPENING, at_stop
from dantian.sheets.importing.vocabulary import Topic, Vocabulary, entry_struct, vocabulary
from dantian.sheets.layout import Sight

_APART = ("|", "·", "•", ";")
_NO_ONES = phrases("npc|gm|qm|dm|the gm|none|nobody|no one|-")
_TALLY = re.compile(r"[^\d:]+: ?\d[\d,]*(?: ?/ ?\d+)?")
_RATED = re.compile(r"(\D+?) (?:[-–—] )?([+-]?\d\S*)")


class Under(Protocol):
    """The heading that a line stands under."""

    topic: Topic | None
    title: str
    given: Mapping[str, Any]


@dataclass
class _Column:
    topic: Topic | None
    title: str
    given: Mapping[str, Any]


def segments_of(words: Plain, kind: Vocabulary, under: Topic | None) -> Iterator[Plain]:
    """Part a line that gives several things, each with its label."""
    text, cursor = words.text, Words(words.text)
    bold = {start for start, _ in words.runs(BOLD)}
    start = depth = 0
    topic = kind.take_label(cursor, under)
    if isinstance(topic, Spot) and is_prose(topic.shape) and " | " not in text:
        yield words
        return
    label_end = cursor.at
    cursor.back(0)
    for at, (key, begin, _) in enumerate(cursor.tokens):
        if at > label_end and not depth and key not in (*_APART, ",", "/"):
            _, before, before_end = last = cursor.tokens[at - 1]
            cursor.at = at
            found = kind.take_label(cursor, under)
            end = cursor.at
            valued = cursor.key() in (":", "=", "?", "[") or bool(
                re.match(r"[+-]?\d|[iv]+$", cursor.key())
            )
            # After a bar, a label needs no colon or figure to be one.
            valued |= last.key in ("|", "·", "•") and not cursor.done
            colon = cursor.key() == ":" and found
            cursor.back(at)
            spaced = text[before_end:begin] not in ("", " ", "-")
            firmly = last.key in _APART or spaced or (begin in bold and last.key != ":")
            own = firmly and re.match(r"[A-Z][\w ]{0,24}:", text[begin:])
            listing = topic is not None and kind.has_rows(topic)
            figured = (topic is not None or last.key == ".") and (
                last.key in (",", "/", ".") or last.key[-1].isdigit() or last.key in ("?", "]", ")")
            )
            if (
                own
                or (colon and (firmly or last.key in (",", ".")))
                or (found and valued and (firmly or figured) and not listing)
            ):
                cut = before if last.key in (*_APART, ",", "/", ".") else before_end
                if listing and not isinstance(topic, Spot) and not own:
                    continue
                yield words[start:cut].strip()
                start, topic, label_end = begin, found, end
        depth = max(depth + (key in OPENING) - (key in CLOSING), 0)
    yield words[start:].strip()


class SheetFacts:
    def __init__(self, intake: Intake, sheet: Draft, leftovers: list[Leftover]) -> None:
        self._intake, self._sheet, self._leftovers = intake, sheet, leftovers
        self._kind = vocabulary(intake.game, sheet.section)
        self.before = Reprint(Sight(intake.world), sheet.old)
        """The sheet's page as it is, since a line that is the same changes nothing."""
        self._prose: tuple[str, ...] | None = None
        self._last: Spot | None = None
        """What the line above gave a figure for."""

    @property
    def in_prose(self) -> bool:
        return self._prose is not None

    def end_prose(self) -> None:
        self._prose = None

    def name(self, claim: Claim, *, hidden: bool) -> None:
        noun = self._kind.kind.noun()
        claim.read_as = f"the {'hidden ' if hidden else ''}{noun} {self._sheet.name}"
        if hidden:
            claim.understood, claim.why = False, "It stands under a heading that is the GM's."
            self._sheet.put(claim, ("hidden",), True)

    def mark(self, claim: Claim, word: str) -> None:
        """Take a word from the brackets after a name."""
        key = "player" if fold(word) in ("player", "pc", "npc") else "hidden"
        if key not in self._kind.shape.shapes:
            raise Invalid(f"A {self._kind.kind.noun()} cannot be that.")
        self._sheet.put(claim, (key,), fold(word) != "npc")

    def secret(self, claim: Claim, words: Plain, heading: str) -> None:
        self._prose = None
        fact = looks.LABELLED.fullmatch(words.text)
        if fact and is_private(fact[1]):
            self._sheet.keep(claim, fact[1], fact[2])
        else:
            self._sheet.add_note(claim, ": ".join(filter(None, (heading, words.text))))
        claim.understood = bool(fact and is_private(fact[1])) or bool(heading)

    def is_tally(self, words: Plain) -> bool:
        """Whether it is like "Sect Points: 35"."""
        return bool(_TALLY.fullmatch(words.text))

    def fits(self, words: Plain) -> bool:
        """Whether a line begins with one of the sheet's labels, and a value that suits it."""
        words = next(segments_of(words, self._kind, None))
        cursor = Words(words.text)
        topic = self._kind.take_label(cursor)
        if topic is None:
            said = self._kind.form.read(words.text, guessing=False)
            return said.whole and said.labelled
        if cursor.done:
            return False
        if not isinstance(topic, Spot) or self._kind.has_rows(topic) or is_prose(topic.shape):
            return bool(re.match(r"(\([^()]*\) ?)?:", words.text[cursor.tokens[cursor.at].start :]))
        start = cursor.tokens[cursor.at].start
        said = self._kind.value_form(topic.path, topic.shape).read(words.text, start)
        worded = not re.search(r"\d", words.text[start : start + 4])
        if worded and cursor.key() != ":":
            return False
        return (said.opens and bool(said.facts)) or "??" in words.text or topic.path == ("player",)

    def reads_whole(self, words: Plain) -> bool:
        """Whether the line is one that the sheet prints, which needs no taking apart."""
        fact = looks.LABELLED.fullmatch(words.text)
        if not fact:
            return False
        printed = self._kind.kind.read_card(fact[1], fact[2]) is not None
        return printed or self.before.has(fact[1], fact[2]) or fold(fact[1]) == "spent"

    def read(self, claim: Claim, line: Line, under: Under, *, tally: bool = False) -> Spot | None:
        """Gives the place that got a number, if one did."""
        words, sheet = line.words, self._sheet
        fact = looks.LABELLED.fullmatch(words.text)
        label, text = (fact[1], fact[2]) if fact else ("", words.text)
        if self.before.has(label, text):
            claim.as_it_is, self._prose = True, None
            return None
        if fact and (keys := self._kind.kind.read_card(label, text)) is not None:
            self._prose = None
            for key, value in keys.items():
                sheet.put(claim, (key,), value, adding=True)
            return None
        if self._last and fold(label) in ("max", "maximum") and text.isdecimal():
            self._maximum(
                claim, self._last.path, text, words.source_span(len(words.text) - len(text))
            )
            return None
        self._last = None
        if self._several(claim, words, fact.start(2) if fact else 0):
            return None
        cursor = Words(words.text)
        topic = self._kind.take_label(cursor, under.topic)
        if isinstance(topic, Spot) and not cursor.done:
            start = cursor.tokens[cursor.at].start
            marked = cursor.key() in (":", "=") or (cursor.key() == "-" and at_stop(cursor))
            if marked or (not fact and self._opens_with_value(topic, words, start)):
                self._prose = None
                return self._value(claim, topic, words, start, under)
        if (
            fact
            and (meant := self._kind.slip_for(label, under.topic))
            and self._opens_with_value(meant, words, fact.start(2))
        ):
            claim.understood, claim.why = False, f'"{label}" was taken for {meant.path[-1]}.'
            return self._value(claim, meant, words, fact.start(2), under)
        if fact and self._by_labels(claim, label, words, fact.start(2), under):
            return None
        if not fact and isinstance(spot := under.topic, Spot) and not self._kind.has_rows(spot):
            return None if self._goes_on(claim, line) else self._value(claim, spot, words, 0, under)
        if isinstance(spot := under.topic, Spot) and self._rated(claim, spot, words):
            return None
        said = self._kind.form.read(
            words.text, guessing=self._sheet.section not in self._intake.game.characters
        )
        if said.facts and said.opens and (said.whole or (said.labelled and not self._prose)):
            self._prose = None
            self._details(claim, words, said)
        elif fact and (len(label.split()) < 6 or not self._prose):
            self._own(claim, label, text, under, tally)
        elif not self._goes_on(claim, line):
            self._unlabelled(claim, words, under)
        return None

    def _several(self, claim: Claim, words: Plain, start: int) -> bool:
        """Facts that need no labels of their own: "Circle 3, strong, evil"."""
        if "," not in words.text:
            return False
        start = start if words.text[:start].strip(" :=") in looks.GENERAL else 0
        said = self._kind.form.read(words.text, start, guessing=False)
        if not (said.whole and said.labelled and len({f.span for f in said.facts.values()}) > 1):
            return False
        self._prose = None
        self._details(claim, words, said)
        return True

    def _rated(self, claim: Claim, spot: Spot, words: Plain) -> bool:
        """Several parts of a table at once, perhaps after a name: "Old kiln (+2 Fire)"."""
        if not isinstance(bare(spot.shape), Keyed) or self._kind.is_list(spot):
            return False
        said = self._kind.value_form(spot.path, spot.shape).read(words.text)
        named = not said.opens and (bracket := words.text.find("(")) > 0
        if named:
            said = self._kind.value_form(spot.path, spot.shape).read(words.text, bracket)
        if not (said.whole and said.facts.keys() == {"value"}):
            return False
        self._sheet.put(claim, spot.path, said.facts["value"].value, adding=True)
        if named:
            self._sheet.keep(claim, spot.path[0].title(), words.text[:bracket].strip())
            claim.understood = not re.search(r"(?i)\d|\bnot?\b", words.text[:bracket])
        return True

    def _opens_with_value(self, spot: Spot, words: Plain, start: int) -> bool:
        if is_prose(spot.shape) or self._kind.is_list(spot):
            return False
        said = self._kind.value_form(spot.path, spot.shape).read(words.text, start, guessing=False)
        wordy = isinstance(bare(spot.shape), Text) and (
            self._prose or looks.small_words(words.text) > 1
        )
        return (said.opens and bool(said.facts) and not wordy) or "??" in words.text

    def _goes_on(self, claim: Claim, line: Line) -> bool:
        if not self._prose:
            return False
        self._sheet.extend(claim, self._prose, line.text, "\n" * (1 + line.apart))
        return True

    def _by_labels(self, claim: Claim, label: str, words: Plain, start: int, under: Under) -> bool:
        """A label as a roster's column may have it: a path, or an entry that others have."""
        text = words.text[start:]
        if isinstance(under.topic, Spot) and under.topic.path == ("about",):
            self._sheet.put(claim, ("about", label), text, span=words.source_span(start))
            return True
        spot = self._sheet.labels.spot(label, [text])
        if not spot or (not spot.path[1:] and " by " not in fold(label)):
            return False
        self._prose = None
        if spot.path[0] == "about":
            self._sheet.put(claim, spot.path, text, span=words.source_span(start))
            self._prose = spot.path
        elif aside := self._sheet.take(claim, spot, text, adding=bool(spot.path[1:])):
            raise Invalid(f'"{", ".join(aside)}" could not be read.')
        return True

    def _own(self, claim: Claim, label: str, text: str, under: Under, tally: bool) -> None:
        self._prose = None
        if tally and "/" not in text:
            claim.understood = self._kind.only_counters
            self._sheet.put(claim, ("counters", label), {"value": text.replace(",", "")})
        else:
            self._leftovers.append(Leftover(self._sheet, claim, under.title, label, text))

    def _unlabelled(self, claim: Claim, words: Plain, under: Under) -> None:
        rated = _RATED.fullmatch(words.text)
        known = rated and self._sheet.labels.knows(rated[1], [rated[2]])
        if rated and known and self._by_labels(claim, rated[1], words, rated.start(2), under):
            return
        if rated and looks.is_name(rated[1], 1) and len(rated[1].split()) < 4:
            self._leftovers.append(Leftover(self._sheet, claim, under.title, rated[1], rated[2]))
        elif words.text in looks.NOTHING:
            claim.read_as = "nothing"
        elif "description" in self._kind.shape.shapes and not under.title:
            self._prose = ("description",)
            self._sheet.extend(claim, self._prose, words.text)
        else:
            self._leftovers.append(Leftover(self._sheet, claim, under.title, "", words.text))

    def _value(
        self, claim: Claim, spot: Spot, words: Plain, start: int, under: Under
    ) -> Spot | None:
        sheet, label = self._sheet, words.text[:start].strip()
        text = re.sub(r"^(?:[:=]|[-–—] )\s*", "", words.text[start:])
        start = len(words.text) - len(text)
        if spot.path == ("player",) and text in _NO_ONES:
            sheet.put(claim, spot.path, False)
        elif text in looks.NOTHING or not text:
            claim.read_as = "nothing"
        elif is_prose(spot.shape) and isinstance(bare(spot.shape), Text):
            sheet.extend(claim, spot.path, text)
            self._prose = spot.path
        elif is_prose(spot.shape):
            sheet.put(claim, spot.path, cells.pieces(text, ";\n"), adding=True)
        elif spot.path[0] in ("player", "spent") or text[0] == "{" or text.startswith('["'):
            sheet.take(claim, spot, text, adding=True)
        else:
            return self._figure(claim, spot, words, start, label, under)
        return None

    def cell(self, claim: Claim, spot: Spot, words: Plain) -> None:
        """Take a value whose place is known already, as from a roster's heading."""
        self._figure(claim, spot, words, 0, claim.label, _Column(spot, "", spot.given))

    def _figure(
        self, claim: Claim, spot: Spot, words: Plain, start: int, label: str, under: Under
    ) -> Spot | None:
        form = self._kind.value_form(spot.path, spot.shape)
        given = (
            dict(under.given)
            if isinstance(under.topic, Spot) and under.topic.path == spot.path[:1]
            else {}
        )
        said = form.read(words.text, start)
        unread = [*said.prose, *said.remarks]
        text = words.text[start:]
        in_place = isinstance(under.topic, Spot) and under.topic.path[0] == spot.path[0]
        vague = (
            spot.path[1:]
            and entry_struct(spot.shape)
            and not in_place
            and spot.path[0][:5] not in fold(label)
        )
        gauged = any(key.startswith(MAX) for key in said.facts)
        described = (
            isinstance(bare(spot.shape), Number) and not re.search(r"[\d?]", text) and " " in text
        )
        if described or (vague and not gauged):
            self._leftovers.append(Leftover(self._sheet, claim, under.title, label, text))
            return None
        form.check_agrees(said)
        if not (said.opens and said.facts):
            self._refuse(spot, text)
        figures = any(re.search(r"\d", fact.span.text) for fact in said.facts.values())
        if risky := [
            s
            for s in unread
            if s in form.suspects(said, {})
            or s.text == "?"
            or (figures and re.search(r"\d", s.text))
            or re.search(r"(?i)\bnot?\b", s.text)
        ]:
            raise Invalid(f"{quoted(risky)} could not be read.")
        values = given | {key: fact.value for key, fact in said.facts.items()}
        if finish := form.wording.finish:
            values = finish(values)
        for key, value in values.items():
            # A table may take the place of its sum, and stands where its parts do.
            tables = (
                f for f in said.facts.values() if isinstance(value, dict) and f.value is value
            )
            fact = next(tables, said.facts.get(key))
            span = words.source_span(fact.span.start, fact.span.end) if fact else (0, 0)
            if key.startswith(MAX):
                self._maximum(claim, spot.path, value, span)
            elif key == "value" and key in form.shapes:
                adding = isinstance(bare(spot.shape), Many | Keyed) and " by " not in fold(label)
                self._sheet.put(claim, spot.path, value, adding=adding, span=span)
                self._make_named(claim, spot, value)
            elif key in form.shapes:
                self._sheet.put(claim, (*spot.path, *key.split(".")), value, span=span)
            elif fact:
                unread.append(fact.span)
        if unread:
            claim.understood = False
            self._sheet.add_note(claim, words.text)
        self._last = spot
        return spot

    def _make_named(self, claim: Claim, spot: Spot, value: Any) -> None:
        """Make the sheet that a value names, such as a step, if a name is all that it needs."""
        inner = bare(spot.shape)
        named = bare(inner.item) if isinstance(inner, Many) else inner
        if not (isinstance(named, Text) and named.ref):
            return
        section, *others = self._intake.game.sections(named.ref.sections)
        if others or section in self._intake.game.characters:
            return
        for name in value if isinstance(value, list) else [value]:
            needs = self._intake.labels(section).shape.required[1:]
            if not (needs or self._intake.knows(section, name)):
                sheet = self._intake.sheet(section, name)
                sheet.made_by = claim
                sheet.put(claim, ("name",), name)
                claim.why = f"The {self._intake.game.noun(section)} {name} is new."

    @staticmethod
    def _refuse(spot: Spot, text: str) -> None:
        """Say what is wrong in the shape's own words, if it has any."""
        spot.shape.read(text, lambda _, name: name)
        raise Invalid(f'"{text[:60]}" could not be read as {spot}.')

    def _maximum(
        self, claim: Claim, path: tuple[str, ...], most: Any, span: tuple[int, int]
    ) -> None:
        if kept := self._sheet.maximum(path):
            self._sheet.put(claim, kept, most, span=span)
        else:
            self._leftovers.append(
                Leftover(self._sheet, claim, "", " ".join(path), str(most), True)
            )

    def _details(self, claim: Claim, words: Plain, said: Said) -> None:
        form = self._kind.form
        values = {key: fact.value for key, fact in said.facts.items()}
        unread = not said.whole
        for key, value in (form.wording.finish(values) if form.wording.finish else values).items():
            fact = said.facts.get(key)
            span = words.source_span(fact.span.start, fact.span.end) if fact else (0, 0)
            if key.startswith(MAX):
                self._maximum(claim, tuple(key.removeprefix(MAX).split(".")), value, span)
            elif key.split(".")[0] in self._kind.shape.shapes:
                self._sheet.put(claim, key.split("."), value, span=span)
                self._make_named(claim, self._kind.spot(key), value)
            else:
                unread = True
        if unread:
            claim.understood = False
            self._sheet.add_note(claim, words.text)
