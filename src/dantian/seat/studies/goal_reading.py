"""Reading goals, and the names of sheets' values, as people write them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeVar

from dantian.chance.bars import field_words
from dantian.engine.schema.plain import by_name, plain
from dantian.engine.sheets import Character, Key
from dantian.engine.world import World
from dantian.errors import Ambiguous, Forbidden, Invalid, Refused, Unknown
from dantian.names import fold, listed, nearest, same, tidy
from dantian.reading.condition import Compare, Condition, joined
from dantian.reading.conditions import OWN, Stock, Topics, read_comparison, read_tests
from dantian.reading.names import GRAMMAR, read_quoted
from dantian.reading.spans import FILLER
from dantian.reading.words import Phrases, Words, phrases
from dantian.seat.studies.goals import Goal, Test, is_number, plainly
from dantian.seat.studies.watch import Eye, Watch, known_fields, locate

T = TypeVar("T")
Worlds = Callable[[], Iterable[World]]
"""The world as it is, and then as it may become: a value may not exist until a plan makes it."""

_FORMS = 'A goal is like "NAME has 50 money", "NAME.FIELD>=10" or "TECHNIQUE reaches phase 3".'
_FLAGS = {"yes": "true", "no": "false", "true": "true", "false": "false"}
_LONGEST_NAME = 16
_ALIKE = 0.8
_NO_NAME = ("", ">", "<", "=", ">=", "<=", "=>", "=<", "!=", "==", "≥", "≤", "≠")
_OWNING = re.compile(r"(?:['’]s|:)$")
_OPENING = phrases("(until|till|when|once)? to?")
_OWNS = phrases("'s | :")
_OF = phrases("(of|in|with|for|on) the?")
_IS = Phrases({"is | are | = | == | has": True, "(is|are|has) not | isn't | != | ≠ | not": False})
_CAN = Phrases({"can | is able to": True, "cannot | can not | can't | is not able to": False})
_JOINT = phrases(",? (and|or)")


@dataclass(frozen=True)
class GoalReader:
    worlds: Worlds
    hero: Key | None
    """Whose value is meant when no one is named."""

    def goal(self, texts: str | Sequence[str] | None) -> Goal | None:
        """Several texts must all hold."""
        given = [tidy(text) for text in ([texts] if isinstance(texts, str) else texts or ())]
        read = (self._in_some_world(partial(_Topics.read, text=text)) for text in given if text)
        condition = joined("and", read)
        return Goal(plainly(condition)) if condition else None

    def watch(self, text: str) -> Watch:
        return self._in_some_world(lambda topics: topics.watch(text))

    def _in_some_world(self, read: Callable[[_Topics], T]) -> T:
        errors, seen, start = [], set[frozenset[str]](), next(iter(self.worlds()))
        for world in self.worlds():
            # Most worlds to come have no name in them that an earlier one lacked.
            if (names := frozenset(_names_in(world, [*world.changes]))) in seen:
                continue
            seen.add(names)
            try:
                return read(_Topics(world, start, self.hero))
            except Ambiguous:
                raise
            except Invalid as error:
                errors.append(error)
        # A slip for something that a plan makes is likelier than no such thing at all.
        slips = (e for e in reversed(errors) if isinstance(e, Unknown) and e.nearest)
        raise next(slips, errors[0])


class _Value(NamedTuple):
    watch: Watch
    held: Any


@dataclass
class _Topics(Topics):
    """Any value of any sheet, in one world."""

    world: World
    start: World
    hero: Key | None
    faults: list[Refused] = field(default_factory=list)
    """Why something could not be read, where there is more to say than that."""
    _values: dict[str, _Value | None] = field(default_factory=dict)
    _eye: Eye = field(default_factory=Eye)

    def read(self, text: str) -> Condition:
        words = Words(text.rstrip("."))
        words.take(_OPENING, FILLER)
        if (condition := read_tests(words, self)) and words.done:
            return condition
        if self.faults:
            raise self.faults[0]
        keys = [
            key for key in self.world.every_key() if key == self.hero or fold(key[1]) in fold(text)
        ]
        names = [name.replace("_", " ") for name in _names_in(self.world, keys)]
        self._leave_strange(words, names)
        guess = nearest(text, names, _ALIKE)
        return words.reading(None, names).sure(f'Did you mean "{guess}"?' if guess else _FORMS)

    def _leave_strange(self, words: Words, names: Sequence[str]) -> None:
        """Of a test that did not read, name only the words that mean nothing, if it has some."""
        start, known = words.at, Phrases(names=dict.fromkeys(names, True))
        while not words.done:
            sound = words.length(known) or words.length(GRAMMAR) or not words.key().isalpha()
            sound = sound or self.sheet(words.key()) is not None
            if sound:
                words.use(int(sound), FILLER)
            else:
                words.at += 1
        if "" not in words.fields[start:]:
            words.back(start)

    def test(self, words: Words) -> Condition | None:
        return words.attempt(self._able) or words.attempt(self._number) or words.attempt(self._word)

    def _able(self, words: Words) -> Condition | None:
        """Someone who can ascend is one whose sheet says "ready to ascend"."""
        if not any(words.length(_CAN, ahead) for ahead in range(_LONGEST_NAME)):
            return None
        owner = "" if words.length(_CAN) else self.longest(words, self.sheet)
        if owner is None or (able := words.take(_CAN, "sign")) is None:
            return None
        value = self.longest(words, lambda deed: self.value(f"{owner} ready to {deed}".strip()))
        if value is None or not isinstance(value.held, bool):
            return None
        return Test(value.watch, "exactly", wanted="true" if able else "false")

    def _number(self, words: Words) -> Condition | None:
        named = _Naming(self)
        if (compared := read_comparison(words, named)) is None:
            return None
        if named.part:
            words.attempt(lambda words: words.take(_OF, FILLER) and named.whose(words))
        value = self.value(" ".join(filter(None, (named.owner, named.entry, named.words))))
        return compared.mapped(partial(self._compared, value)) if value else None

    def _compared(self, value: _Value, test: Compare) -> Test:
        number, start = test.number, value.watch.read(self.start)
        if test.share:
            number *= Fraction(self._most(value.watch)) / 100
        distance = abs(float(number) - (start if is_number(start) else 0))
        return Test(value.watch, test.sign, number, distance=distance or 1.0)

    def _most(self, watch: Watch) -> int:
        """The maximum that a share is a share of."""
        limits = [
            Watch(watch.key, name) for name in (f"{watch.field}_threshold", f"max_{watch.field}")
        ]
        limits = (
            [Watch(watch.key, watch.field, f"{watch.parts.rpartition('.')[0]}.max")]
            if watch.parts
            else limits
        )
        for limit in limits:
            if isinstance(most := limit.read(self.world), int):
                return most
        raise Invalid(
            f"{field_words(str(watch))} has no maximum to take a share of. Give a number."
        )

    def _word(self, words: Words) -> Condition | None:
        """A value that is yes or no, or that is some word."""
        owner = words.attempt(self.owner) or ""
        denied = words.take(_IS, "sign") is False if owner else False
        if (
            value := self.longest(words, lambda text: self.value(f"{owner} {text}".strip()))
        ) is None:
            return None
        what, held = field_words(str(value.watch)), value.held
        same_as, wanted = words.take(_IS, "sign"), "true"
        if same_as is not None:
            wanted = read_quoted(words, "word") or self._rest(words)
        if is_number(held) or (isinstance(held, dict) and (same_as is None or wanted.isdigit())):
            self.faults.append(self._needs_more(what, held, words))
            return None
        if not wanted or (same_as is None and words.key() in _NO_NAME[1:]):
            self.faults.append(Invalid(f"{what} is not a number, so it is tested with = or !=."))
            return None
        if isinstance(held, bool) and fold(wanted) not in _FLAGS:
            raise Invalid(f'{what} is yes or no, and never "{wanted}".')
        if isinstance(held, bool):
            test = Test(value.watch, "exactly", wanted=_FLAGS[fold(wanted)])
        elif same_as is None:
            test = Test(value.watch, "other than", wanted="none")
        else:
            test = Test(value.watch, "exactly", wanted=wanted)
        return test.negated() if denied != (same_as is False) else test

    def _needs_more(self, what: str, held: Any, words: Words) -> Invalid:
        if isinstance(held, dict):
            return Invalid(f"{what} has parts. Name one: {listed(held, 'or')}.")
        rest = words.source(words.at, len(words.tokens))
        unread = f', and "{rest[:60]}" could not be read as what it should reach' if rest else ""
        return Invalid(f'{what} is a number{unread}. Write it as in "{what} is at least 10".')

    def _rest(self, words: Words) -> str:
        """The word that is wanted. A name keeps its own "and" and brackets."""
        names = (name for _, name in self.world.every_key())
        count, depth = words.length(Phrases(names=dict.fromkeys(names, True))), 0
        while (key := words.key(count)) and not words.length(_JOINT, count):
            if (depth := depth + (key == "(") - (key == ")")) < 0:
                break
            count += 1
        return words.use(count, "word")

    # Names

    def longest(self, words: Words, find: Callable[[str], T | None]) -> T | None:
        """What the longest run of the next words names."""
        most = next(
            n for n in range(_LONGEST_NAME + 1) if words.key(n) in _NO_NAME or n == _LONGEST_NAME
        )
        for count in range(most, 0, -1):
            if words.key(count - 1) == "." or words.key(count) == ".":
                continue
            if (found := find(words.source(words.at, words.at + count))) is not None:
                words.use(count, "value")
                return found
        return None

    def sheet(self, text: str) -> str | None:
        """The name of the sheet that some words mean, unless they are a value of the hero's."""
        try:
            key = locate(self.world, text)
        except Ambiguous as error:
            self.faults += [] if text in GRAMMAR else [error]
            return None
        except Invalid:
            return None
        # A word of grammar, or a number, is not taken for the start of a name.
        vague = text in GRAMMAR or not any(letter.isalpha() for letter in text)
        return None if vague and not same(text, [key[1]]) else key[1] or key[0]

    def owner(self, words: Words) -> str | None:
        name = self.longest(words, self.sheet)
        return name if name and (words.take(_OWNS, FILLER) or words.length(_IS)) else None

    def value(self, text: str) -> _Value | None:
        if text not in self._values:
            self._values[text] = None
            try:
                watch = self.watch(text)
                if isinstance(track := watch.read(self.world), dict) and "filled" in track:
                    watch = replace(watch, parts=f"{watch.parts}.filled".lstrip("."))
                self._values[text] = _Value(watch, watch.read(self.world))
            except Forbidden as error:
                self.faults.append(error)
            except Invalid:
                pass
        return self._values[text]

    def watch(self, text: str) -> Watch:
        """ "Lan Yue.anam", "Lan Yue's anam", the hero's "anam", or "week"."""
        world, errors, words = self.world, [], text.split(" ")
        readings = [partial(Watch.parse, world, text)] if "." in text else []
        if (hero := self.hero) and world.get(hero):
            readings.append(partial(self._at, hero, text))
        for reading in readings:
            try:
                return reading()
            except Invalid as error:
                errors.append(error)
        named = []
        for cut in reversed(range(1, len(words))):
            if self.sheet(name := _OWNING.sub("", " ".join(words[:cut]))):
                try:
                    return self._at(locate(world, name), " ".join(words[cut:]))
                except Invalid as error:
                    named.append(error)
        states = [key for key in world.every_key() if not key[1] and world.get(key)]
        if len(held := [key for key in states if fold(text) in known_fields(world.get(key))]) == 1:
            return Watch.at(world, held[0], text)
        errors = errors + named if "." in text else named + errors
        raise errors[0] if errors else Invalid(f'Say whose "{text}" you mean, as in "NAME.{text}".')

    def _at(self, key: Key, text: str) -> Watch:
        """A path can have spaces for its dots, and "physical stress" is "stress physical"."""
        values, words = plain(self._eye.fields(self.world, key)), text.split(" ")
        path = _path(values, words) or (_path(values, words[::-1]) if len(words) == 2 else None)
        return Watch.at(self.world, key, ".".join(f'"{step}"' for step in path) if path else text)


@dataclass
class _Naming(Topics):
    """Gathers the name of one value, whose words can stand apart: "phase 3 of Ember Needle"."""

    topics: _Topics
    owner: str = ""
    entry: str = ""
    words: str = ""
    part: bool = False
    """The words name a part of some entry, such as the phase of a technique, but not which."""

    def _value(self, text: str) -> _Value | None:
        return self.topics.value(" ".join(filter(None, (self.owner, self.entry, text))))

    def stock(self, words: Words) -> Stock | None:
        def number(text: str) -> _Value | None:
            value = self._value(text)
            return value if value and (value.held is None or is_number(value.held)) else None

        start = words.at
        # In "Will has 3 money", Will is not the hero's will.
        if not self.owner and words.key(1) in ("'s", ":", "has") and self.topics.sheet(words.key()):
            return None
        if value := self.topics.longest(words, number):
            self.words = words.source(start, words.at)
            return Stock(self.words, drains=self._drains(value.watch))
        if words.key() in ("phase", "level", "rank") and not self.entry:
            self.words, self.part = words.use(1, "value"), True
            return Stock(self.words)
        return None

    def _drains(self, watch: Watch) -> bool:
        """What a character holds can be spent. Harm, training and time only mount up."""
        world = self.topics.world
        harm = any(risk.partition(".")[0] == watch.field for risk in world.game.risks)
        held = watch.field == "counters" or "." not in watch.parts
        return isinstance(world.get(watch.key), Character) and held and not harm

    def whose(self, words: Words) -> str | None:
        def entry(text: str) -> str | None:
            value = self._value(text)
            return text if value and isinstance(value.held, dict) else None

        if not self.entry and (found := self.topics.longest(words, entry)):
            self.entry = found
        elif not (self.owner or self.entry) and (
            found := self.topics.longest(words, self.topics.sheet)
        ):
            self.owner = found
        else:
            return "" if words.take(OWN, FILLER) else None
        words.take(_OWNS, FILLER)
        return found


def _path(values: Any, words: Sequence[str]) -> list[str] | None:
    """The keys that some words spell, one after another."""
    parts = by_name(values) or {}
    spelled = {str(key).replace("_", " "): str(key) for key in parts}
    for cut in range(len(words), 0, -1):
        if (found := same(" ".join(words[:cut]), spelled)) is not None:
            key = spelled[found]
            rest = _path(parts[key], words[cut:]) if words[cut:] else []
            if rest is not None:
                return [key, *rest]
    return None


def _names_in(world: World, keys: Iterable[Key]) -> Iterator[str]:
    """The names of these sheets, and of their fields and entries."""

    def within(value: Any) -> Iterator[str]:
        for name, held in (by_name(value) or {}).items():
            yield from (str(name), *within(held))

    for key in keys:
        with suppress(Forbidden):
            yield from filter(None, (key[1], *within(plain(Eye().fields(world, key)))))
