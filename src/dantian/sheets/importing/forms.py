"""The details of one thing, such as "(Grade 2, Wood) x3", read so that every word is accounted for.

A text is a run of phrases between stops. A phrase gives facts only if all of its words are read.
Any other is prose if it stands in a sentence, and a remark if it stands in brackets.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from dantian.engine.schema.shapes import (
    Choice,
    Expanded,
    Fields,
    Flag,
    Keyed,
    Many,
    Maybe,
    Number,
    Shape,
    Spelled,
    Text,
    bare,
    shape_of,
)
from dantian.errors import Invalid
from dantian.reading.spans import FILLER, Span
from dantian.reading.wording import Wording
from dantian.reading.words import Phrases, Words, phrases
from dantian.sheets.importing.cells import is_single_words
from dantian.sheets.importing.values import (
    CLOSING,
    OPENING,
    VALUE,
    Gauge,
    at_stop,
    read_value,
    read_word,
)

MAX = "max "
"""Before a key, the 6 of its "2/6", where the sheet has no key for that."""

_LONGEST_DETAILS = 200
_SMALL = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ASKS = Phrases(names=dict.fromkeys((":", "?", "? :"), True))
_LABEL = "label"
_TO = phrases(".? (:|=|-|of|is) | .")
_FILLER = "and | with | a | an | of | current | currently | now"
_COUNTS = ("x {count}", "{count} x", "{count} (of them|in all|doses|left)")
_ASIDES = ("(up|down) from {before}", "(was|previously) {before}")
_WHOLE = shape_of(int)
_GROUP = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_SLOT = re.compile(r"\{([+-]?[\w. ]+)(?:/([\w. ]+))?\}")


class Fact(NamedTuple):
    value: Any
    span: Span
    labelled: bool = True
    """Some word said which key it is."""


Found = dict[str, Fact]


@dataclass
class Said:
    """What a text says. Each word is in a fact, in prose or in a remark, or is filler."""

    facts: Found = field(default_factory=dict)
    prose: list[Span] = field(default_factory=list)
    remarks: list[Span] = field(default_factory=list)
    suspect: list[Span] = field(default_factory=list)
    """Prose that goes on from facts in the same sentence."""
    opens: bool = False
    """The first phrase was read."""

    @property
    def whole(self) -> bool:
        return not (self.prose or self.remarks)

    @property
    def labelled(self) -> bool:
        return any(fact.labelled for fact in self.facts.values())


def spellings(key: str) -> set[str]:
    """What a key may be called: singular or plural, and "defense" for "defence"."""
    name = re.sub(r"[_.]", " ", key)
    other = (
        re.sub("(?<=ss)es$", "s", re.sub("ies$", "y", name)).removesuffix("s")
        if name.endswith("s")
        else f"{name}s"
    )
    return {name, other, name.replace("defence", "defense"), other.replace("defence", "defense")}


def is_prose(shape: Shape) -> bool:
    """Whether it takes any sentences at all."""
    inner = bare(shape)
    if isinstance(inner, Many):
        item = inner.item
        return item == Text() or (isinstance(item, Spelled) and hasattr(item.notation, "span"))
    return inner == Text()


class _Turn(NamedTuple):
    """A turn of phrase: words, and between them the keys of values."""

    parts: tuple[tuple[Phrases[bool], bool] | tuple[str, str], ...]
    states: Mapping[str, Any]

    @classmethod
    def of(cls, form: str, states: Mapping[str, Any]) -> "_Turn":
        parts: list[Any] = []
        pieces = _SLOT.split(form)
        for at in range(0, len(pieces), 3):
            if pattern := pieces[at].strip():
                optional = all(word.endswith("?") for word in _GROUP.sub("x", pattern).split())
                parts.append((phrases(pattern), optional))
            parts += [(pieces[at + 1], pieces[at + 2] or "")] if pieces[at + 1 :] else []
        return cls(tuple(parts), states)


class Form:
    """What can be said of one thing: its keys with their shapes, and the game's wording."""

    def __init__(
        self, shapes: Mapping[str, Shape], wording: Wording, unlabelled: tuple[str, ...] = ()
    ) -> None:
        """The key `VALUE` is for what has had its label already."""
        self.shapes, self.wording = dict(shapes), wording
        shapes = self._all = {
            key: shape_of(kind) for key, kind in wording.extra.items()
        } | self.shapes
        self.bare = [key for key in dict.fromkeys((*wording.bare, *unlabelled)) if key in shapes]
        numbers = [key for key in self.bare if isinstance(bare(shapes[key]), Number)]
        numbers += [VALUE] if isinstance(shapes.get(VALUE), Expanded) else []
        self.main = numbers[0] if numbers else None
        """The key of a number that stands alone."""
        own = [key for key in shapes if "." not in key]
        names = {name: key for key in own for name in spellings(key)}
        names |= {key.replace("_", " "): key for key in own}
        starts = [(key[:3], key) for key in own if isinstance(bare(shapes[key]), Number)]
        names = {s: key for s, key in starts if key == self.main and s not in names} | names
        patterns = (
            ({"level|lvl|lv|rank|rating|value|score": self.main} if self.main else {})
            | (
                {"max|maximum|out? of (a possible|a maximum of|max)?": self.maximum(self.main)}
                if self.main
                else {}
            )
            | ({"qty|quantity|amount": "count"} if "count" in shapes else {})
            | dict(wording.labels)
        )
        theirs = Phrases(wording.labels)
        self.labels = Phrases(patterns, {n: key for n, key in names.items() if n not in theirs})
        self._filler = phrases(" | ".join(filter(None, (_FILLER, wording.filler))))
        usual = dict.fromkeys(filter(None, (wording.filler, *wording.words.values())), "")
        self._reserved = Phrases(patterns | usual, self.labels.names)
        """Words that cannot be new ones of an open vocabulary."""
        self._usual = {key: phrases(pattern) for key, pattern in wording.words.items()}
        forms: dict[str, Any] = dict(wording.forms) | {
            form: {} for form in (_COUNTS if "count" in shapes else ())
        }
        forms |= {form: {} for form in (_ASIDES if self.main else ())}
        self._turns = [_Turn.of(form, states) for form, states in forms.items()]

    def is_choice(self, key: str) -> bool:
        return key in self._usual or isinstance(bare(self._all.get(key, _WHOLE)), Choice)

    def maximum(self, key: str) -> str:
        siblings = (self.wording.maxima.get(key), f"max_{key}", f"{key}_max")
        return next((each for each in siblings if each in self._all), MAX + key)

    # Reading

    def read(
        self,
        text: str,
        start: int = 0,
        known: Mapping[str, Any] | None = None,
        *,
        guessing: bool = True,
    ) -> Said:
        """Read from `start` on. A phrase that goes against what is `known` is not read.

        If `guessing`, a word that is unknown may be one of an open vocabulary, as an aspect is.
        """
        words, said, depth = Words(text, start), Said(), 0
        values, first, begun = dict(known or {}), True, False
        while not words.done:
            if at_stop(words) and not self._opens_boxes(words):
                key = words.key()
                depth = max(depth + (key in OPENING) - (key in CLOSING), 0)
                begun &= key in (",", ";", "|", "·", *OPENING) or bool(depth)
                if key == "?":
                    said.remarks.append(_span(words, words.at, words.at + 1))
                words.use(1, FILLER)
                continue
            at = words.at
            guess = (guessing or bool(said.facts)) and not said.prose
            found = self._phrase(
                words,
                values,
                guess,
                joined=bool(depth or begun or (first and self._is_details(words))),
            )
            if found is not None and (not said.prose or self._is_firm(found)):
                said.facts |= found
                values |= {key: fact.value for key, fact in found.items()}
                said.opens, begun = said.opens or first, not depth
            elif depth:
                words.back(at)
                said.remarks.append(_pass(words, lambda key, _: key in (",", ";", *CLOSING)))
            else:
                words.back(at)
                self._prose(words, said, values, begun)
            first &= not (said.facts or said.prose or said.remarks)
        said.remarks = _joined(said.remarks, text)
        return said

    @staticmethod
    def _is_details(words: Words) -> bool:
        """Whether more follows the next word, which is then no sentence of its own."""
        return words.key(1) not in (".", "!")

    def _is_firm(self, found: Found) -> bool:
        """Whether facts can be trusted after prose, where a lone word may mean anything."""
        return self.main in found or any(fact.labelled for fact in found.values())

    @staticmethod
    def _opens_boxes(words: Words) -> bool:
        return (
            words.key() == "["
            and "]" in (words.key(1), words.key(2))
            and len(words.key(1)) < 2
            and not words.key(1).isdigit()
            and words.key(1) not in "iv"
        )

    def _prose(self, words: Words, said: Said, values: Mapping[str, Any], begun: bool) -> None:
        """Pass over the rest of a sentence, or all that a label such as "Effect:" stands before."""
        start = words.at
        key = self.prose_label(words)
        first = words.at
        if key and not words.done:
            # "Effect: 15d10s6 Warrior" has no prose in it.
            rest = self.read(words.text, words.tokens[first].start, values, guessing=False)
            if rest.whole and rest.labelled:
                return
        if key:
            words.use(len(words.tokens) - first, key)
            span = _span(words, first, words.at)._replace(field=key)
        else:
            span = _pass(words, partial(self._ends_prose, words, values), keep=True)
        end = words.at
        if begun and not key:
            said.suspect.append(span)
        if end > start and span.text:
            said.prose.append(span)

    def _ends_prose(self, words: Words, values: Mapping[str, Any], key: str, stop: bool) -> bool:
        """At the end of a sentence, or where only the entry's figure is left to come."""
        if stop and key in (":", "-") and self.main and self.main not in values:
            start = words.tokens[words.at].end
            rest = words.text[start : start + _LONGEST_DETAILS]
            if ":" not in rest and " - " not in rest:
                said = self.read(rest, known=values, guessing=False)
                return said.whole and self.main in said.facts
        return stop and key in (".", "!", "|")

    def prose_label(self, words: Words) -> str | None:
        """Take a label of prose with its colon, as in "Insights (1/3):"."""
        start = words.at
        key = words.take(self.labels, _LABEL)
        if key and words.key() == "(" and words.key(2) == ")" and "/" in words.key(1):
            words.use(3, FILLER)
        if key in self.shapes and is_prose(self._all[key]) and words.key() in (":", "-"):
            words.use(1, FILLER)
            return key
        words.back(start)
        return None

    def suspects(self, said: Said, known: Mapping[str, Any]) -> list[Span]:
        """The prose that looks as if it gives a fact."""
        values = {**known, **{key: fact.value for key, fact in said.facts.items()}}
        hinting = (span for span in said.prose if self._hints(Words(span.text), values))
        return [*said.suspect, *hinting]

    def _hints(self, words: Words, values: Mapping[str, Any]) -> bool:
        """Whether a figure for some key stands among other words."""
        figured = any(token.key[-1].isdigit() or token.key in _SMALL for token in words.tokens)
        while figured and not words.done:
            at = words.at
            named = words.take(self.labels, _LABEL)
            if (
                named in self.shapes
                and named not in values
                and isinstance(bare(self.shapes[named]), Number)
                and figured
            ):
                return True
            words.back(at)
            found = self._labelled(words, values) or {}
            if any(key not in values and re.search(r"\d", f.span.text) for key, f in found.items()):
                return True
            words.back(at)
            words.at += 1
        return False

    def starts_turn(self, words: Words) -> bool:
        """Whether a turn of phrase with a figure comes next."""
        start = words.at
        found = next(self._turns_here(words, {}), None)
        figured = bool(re.search(r"\d", words.source(start, words.at)))
        words.back(start)
        return found is not None and figured

    def _phrase(
        self, words: Words, known: Mapping[str, Any], guessing: bool, *, joined: bool
    ) -> Found | None:
        """A new word needs a figure beside it, unless it is `joined` to other details."""
        found, values = Found(), dict(known)
        while not at_stop(words) or self._opens_boxes(words):
            more = self._labelled(words, values) or self._unlabelled(words, values)
            if more is None and (words.skip(self._filler) or (bool(found) and words.skip(_SLASH))):
                continue
            if more is None and guessing:
                more = self._guessed(words, values, rated=not joined)
            if more is None:
                return None
            found |= more
            values |= {key: fact.value for key, fact in more.items()}
        return None if words.key() == "?" else found

    def _labelled(self, words: Words, known: Mapping[str, Any]) -> Found | None:
        start = words.at
        if (found := next(self._turns_here(words, known), None)) is not None:
            return self._answered(words, found)
        if key := words.take(self.labels, _LABEL):
            shape, named = self._all.get(key, _WHOLE), words.at
            words.take(_TO, FILLER)
            if not is_prose(shape) and (found := self._fact(words, key, known)):
                return found
            stated = next(self._turns_here(words, known), None)
            if stated and key in stated:
                return stated
            words.back(named)
            if isinstance(bare(shape), Flag) and words.key() != ":" and known.get(key, True):
                return {key: Fact(True, _span(words, start, named))}
        words.back(start)
        # The label may come last, as in "Water (primary)".
        after = words.key(1) + words.key(3) == "()" and self.labels.find([words.key(2)], 0)
        if after and self.is_choice(after[1]) and (found := self._fact(words, after[1], known)):
            words.use(3, _LABEL)
            return found
        # Or as in "3 charges".
        if words.key()[:1] not in "+-" and (figure := read_value(words, _WHOLE, self.labels)):
            span, key = _span(words, start, words.at), words.take(self.labels, _LABEL)
            counts = key and isinstance(bare(self._all.get(key, _WHOLE)), Number)
            last = at_stop(words) or not re.search(r"\d", words.key())
            if key and counts and last and (found := self._facts(key, figure, span, known)):
                return found
        words.back(start)
        return None

    def _answered(self, words: Words, found: Found) -> Found:
        """A turn of phrase may be a question, as in "Equipped? No"."""
        start = words.at
        flags = all(isinstance(fact.value, bool) for fact in found.values())
        if (
            flags
            and words.take(_ASKS, FILLER)
            and (yes := read_value(words, Flag(), self.labels)) is not None
        ):
            return {key: fact._replace(value=fact.value == yes) for key, fact in found.items()}
        words.back(start)
        return found

    def check_agrees(self, said: Said) -> str:
        """Refuse a line whose remark gives another value for one of its own facts.

        Where figures win, it gives a sentence on the difference instead.
        """
        for span in said.remarks:
            other = self.read(span.text, guessing=False)
            for key, fact in other.facts.items() if other.whole else ():
                if fact.labelled and key in said.facts and said.facts[key].value != fact.value:
                    first = said.facts[key].span.text
                    if self.wording.figures_win and first[-1].isdigit():
                        return f'The rules make "{span.text}" {fact.value}; your {first} is taken.'
                    raise Invalid(f'"{span.text}" goes against "{first}".')
        return ""

    def _turns_here(self, words: Words, known: Mapping[str, Any]) -> Iterator[Found]:
        start = words.at
        for turn in self._turns:
            found = self._turn(words, turn, known)
            if found is not None and words.at > start:
                yield found
            words.back(start)

    def _turn(self, words: Words, turn: _Turn, known: Mapping[str, Any]) -> Found | None:
        start, found, worded = words.at, Found(), False
        for (first, second), after in zip(turn.parts, [*turn.parts[1:], ("", "")], strict=True):
            if isinstance(first, Phrases):
                took = words.take(first, _LABEL)
                if not (took or second):
                    return None
                worded |= bool(took)
                continue
            sign, first = re.sub(r"[^+-]", "", first), first.lstrip("+-")
            if sign and words.key() == sign:
                words.use(1, VALUE)
            elif re.sub(r"[^+-]", "", words.key()[:1]) != sign and (
                sign or not isinstance(self._all.get(first), Maybe)
            ):
                return None
            # A new word is taken for a type only before a word such as "Technique".
            if first in self._usual and not (
                isinstance(after[0], Phrases) or words.length(self._usual[first])
            ):
                return None
            at, value = words.at, self._value(words, first)
            if value is None or isinstance(value, Gauge) != bool(second):
                return None
            pairs = zip((first, str(second)), value, strict=True) if second else [(first, value)]
            found |= {key: Fact(each, _span(words, at, words.at)) for key, each in pairs}
        found |= {key: Fact(v, _span(words, start, words.at)) for key, v in turn.states.items()}
        conflict = any(known.get(key, fact.value) != fact.value for key, fact in found.items())
        if conflict or _is_in_dice(words):
            return None
        return {key: fact._replace(labelled=worded) for key, fact in found.items()}

    def _value(self, words: Words, key: str) -> Any:
        if key in self._usual:
            length = words.length(self._usual[key])
            if length:
                word = words.use(length, VALUE)
                return word.title() if getattr(bare(self._all[key]), "ref", None) else word.lower()
            if isinstance(bare(self._all[key]), Text):
                return read_word(words, self._reserved)
        return read_value(words, self._all.get(key, _WHOLE), self._reserved)

    def _fact(self, words: Words, key: str, known: Mapping[str, Any]) -> Found | None:
        start, value = words.at, self._value(words, key)
        span = _span(words, start, words.at)
        found = (
            None if value is None or _is_in_dice(words) else self._facts(key, value, span, known)
        )
        if found is None:
            words.back(start)
        return found

    def _facts(self, key: str, value: Any, span: Span, known: Mapping[str, Any]) -> Found | None:
        values = {key: value}
        if isinstance(value, Gauge):
            if isinstance(value.value, dict) and key not in self.wording.maxima:
                return None
            values = {key: value.value, self.maximum(key): value.most}
        if any(known.get(each, held) != held for each, held in values.items()):
            return None
        return {each: Fact(held, span) for each, held in values.items()}

    def _unlabelled(self, words: Words, known: Mapping[str, Any]) -> Found | None:
        """A value that can be only one key's, since its words are known."""
        for key in (*self._usual, *self.bare):
            if key in self._usual:
                fits = bool(words.length(self._usual[key]))
            elif key == VALUE:
                fits = key not in known or isinstance(bare(self._all[key]), Number | Choice)
            else:
                fits = not _is_open(self._all[key]) and not is_prose(self._all[key])
                fits &= key == self.main or not isinstance(bare(self._all[key]), Number)
            if fits and (found := self._fact(words, key, known)):
                return {each: fact._replace(labelled=False) for each, fact in found.items()}
        return None

    def _guessed(self, words: Words, known: Mapping[str, Any], *, rated: bool) -> Found | None:
        """Words of an open vocabulary, such as aspects, for the first key that lacks them."""
        for key in self.bare:
            shape, start = self._all[key], words.at
            if key in known or key in self._usual or not _is_open(shape) or is_prose(shape):
                continue
            if rated and not isinstance(bare(shape), Keyed):
                continue
            found = None
            if not isinstance(bare(shape), Text):
                listing = isinstance(bare(shape), Keyed) or is_single_words(shape)
                found = self._fact(words, key, known) if listing else None
            elif word := read_word(words, self._reserved):
                found = {key: Fact(word, _span(words, start, words.at))}
            if found:
                return {each: fact._replace(labelled=False) for each, fact in found.items()}
        return None


_SLASH = phrases("/")


def _is_in_dice(words: Words) -> bool:
    """Whether the last figure was the 11 of "11d10"."""
    return words.key() == "d" and words.key(1).isdigit()


def _is_open(shape: Shape) -> bool:
    inner = bare(shape)
    inner = (
        inner.key if isinstance(inner, Keyed) else inner.item if isinstance(inner, Many) else inner
    )
    return isinstance(bare(inner), Text)


def _span(words: Words, start: int, end: int) -> Span:
    if end <= start:
        return Span(0, 0, "")
    return Span(words.tokens[start].start, words.tokens[end - 1].end, words.source(start, end))


def _pass(words: Words, ends: Any, *, keep: bool = False) -> Span:
    """Pass over words up to one that `ends` them outside any brackets. `keep` takes that too."""
    start, depth = words.at, 0
    while not words.done:
        key = words.key()
        if not depth and words.at > start and ends(key, at_stop(words)):
            words.use(int(keep and key in (".", "!")), FILLER)
            break
        depth = max(depth + (key in OPENING) - (key in CLOSING), 0)
        words.use(1, FILLER)
    return _span(words, start, words.at)


def _joined(spans: list[Span], text: str) -> list[Span]:
    """Spans with only commas between them, as one."""
    joined: list[Span] = []
    for span in spans:
        if joined and not text[joined[-1].end : span.start].strip(",; "):
            start = joined.pop().start
            span = Span(start, span.end, text[start : span.end])
        joined.append(span)
    return joined


def flat_shapes(shape: Fields) -> dict[str, Shape]:
    """A struct's keys, and the keys of the nameless structs inside it."""
    shapes = {key: held for key, held in shape.shapes.items() if key != "name"}
    for key, held in list(shapes.items()):
        if isinstance(inner := bare(held), Fields) and "name" not in inner.shapes:
            shapes |= {f"{key}.{part}": each for part, each in inner.shapes.items()}
    return shapes
