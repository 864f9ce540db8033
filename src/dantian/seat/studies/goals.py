"""Goals and conditions: tests of sheets' values, joined by "and" and "or"."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from dantian.chance.odds_text import field_words
from dantian.chance.spread import worded
from dantian.engine.schema.plain import by_name, plain
from dantian.engine.sheets import Key, key_of
from dantian.engine.world import World
from dantian.errors import Ambiguous, Invalid, Refused, Unknown
from dantian.names import finder, fold, listed, tidy
from dantian.numbers import parse_number
from dantian.seat.studies.watch import Eye, Watch, known_fields, locate

_TEST = re.compile(r"(.+?)\s*(>=|=>|<=|=<|!=|==|=|>|<|≥|≤|≠)\s*(.+)")
_SPELLINGS = {"==": "=", "=>": ">=", "=<": "<=", "≥": ">=", "≤": "<=", "≠": "!="}
_SIGNS = {
    ">=": (operator.ge, "is at least"),
    "<=": (operator.le, "is at most"),
    ">": (operator.gt, "is over"),
    "<": (operator.lt, "is under"),
    "=": (operator.eq, "is"),
    "!=": (operator.ne, "is not"),
}
_WORDS = {
    ">=": "at least|reaches|reach|hits",
    "<=": "at most|down to|falls to|drops to",
    ">": "over|above|more than",
    "<": "under|below|less than|fewer than",
    "!=": "not",
}
_WORD = "|".join(_WORDS.values())
_AMOUNT = r"(?P<amount>-?\d[\d.,]*)"
_IN_WORDS = (
    rf"(?P<what>.+?)(?: (?:is|are|falls|drops))? (?P<word>{_WORD}) {_AMOUNT}",
    rf"(?P<what>.+?) (?:is|are) {_AMOUNT}",
    rf"(?:(?P<whose>.+?) )??(?:ha(?:s|ve) )?(?:(?P<word>{_WORD}) )?{_AMOUNT} (?P<stock>\D.*)",
    rf"(?P<stock>.+) {_AMOUNT}",
)
_FLAGS = {"yes": "true", "no": "false", "true": "true", "false": "false"}
_JOINT = re.compile(r" (and|or) ", re.IGNORECASE)
_DENIAL = re.compile(r"(?:^| )not ", re.IGNORECASE)
_OWNING = re.compile(r"(?:['’]s|:)$")
_FORMS = 'A goal is like "NAME has 50 money", "NAME.FIELD>=10" or "SKILL level 12".'
_DEEPEST = 20

Worlds = Callable[[], Iterable[World]]
"""The world as it is, and then as it may become: a value may not exist until a plan makes it."""


@dataclass(frozen=True)
class Test:
    __test__ = False
    watch: Watch
    sign: str
    wanted: str
    number: float | None = None
    distance: float = 1.0
    """How far the value starts from that number."""

    def shortfall(self, world: World, eye: Eye) -> float:
        """0 if it is met; else about 1, and less as a number comes nearer."""
        value = self.watch.read(world, eye)
        if self.number is not None and (value is None or _is_number(value)):
            # A stock that runs out is left off its sheet.
            if _SIGNS[self.sign][0](value or 0, self.number):
                return 0.0
            return 0.1 + 0.9 * abs((value or 0) - self.number) / self.distance
        held = by_name(value) or (value if isinstance(value, list) else [value])
        holds = fold(self.wanted) in (fold(str(worded(each))) for each in held)
        return float(self.sign not in ("=", "!=") or holds != (self.sign == "="))

    @property
    def tests(self) -> list[Test]:
        return [self]

    def __str__(self) -> str:
        what = field_words(str(self.watch))
        if self.wanted in ("true", "false"):
            return what if (self.wanted == "true") == (self.sign == "=") else f"not ({what})"
        return f"{what} {_SIGNS[self.sign][1]} {self.wanted}"


@dataclass(frozen=True)
class Joined:
    joint: str
    parts: tuple[Goal, ...]

    def shortfall(self, world: World, eye: Eye) -> float:
        each = [part.shortfall(world, eye) for part in self.parts]
        return sum(each) if self.joint == "and" else min(each)

    @property
    def tests(self) -> list[Test]:
        return [test for part in self.parts for test in part.tests]

    def __str__(self) -> str:
        told = (f"({part})" if isinstance(part, Joined) else str(part) for part in self.parts)
        return f", {self.joint} ".join(told)


Goal = Test | Joined


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


@dataclass(frozen=True)
class Reader:
    """Reads goals and values as people write them."""

    worlds: Worlds
    hero: Key | None
    """Whose value is meant when no one is named."""

    def goal(self, texts: str | Sequence[str] | None) -> Goal | None:
        """Several texts must all hold."""
        given = [texts] if isinstance(texts, str) else texts or ()
        goals = [self._goal(tidy(text)) for text in given if text.strip()]
        return _joined("and", goals) if goals else None

    def watch(self, text: str) -> Watch:
        return self._found(text)[0]

    def _goal(self, text: str) -> Goal:
        tokens = list(self._tokens(text))[::-1]
        if tokens.count("(") > _DEEPEST:
            raise Invalid("That goal has too many brackets.")

        def series(joint: str) -> Goal:
            parts = [series("and") if joint == "or" else one()]
            while tokens[-1:] == [joint]:
                tokens.pop()
                parts.append(series("and") if joint == "or" else one())
            return _joined(joint, parts)

        def one() -> Goal:
            if (token := tokens.pop()) != "(":
                return self._test(token)
            inner = series("or")
            if not tokens or tokens.pop() != ")":
                raise Invalid(f'A bracket is opened and not closed in "{text}".')
            return inner

        goal = series("or")
        if tokens:
            raise Invalid(f'A bracket is closed and not opened in "{text}".')
        return goal

    def _tokens(self, text: str) -> Iterator[str]:
        """Tests, joints and brackets. A name keeps its own, as "Salt and Iron" or "Craft (Oar)"."""
        padded, start = f" {text} ", 0
        names = [fold(name) for name in self._names()] if _JOINT.search(padded) else []
        kept = [*re.finditer(r'"[^"]*"', padded), *finder(names).finditer(padded.lower())]
        for joint in [*_JOINT.finditer(padded), None]:
            if joint and any(k.start() < joint.start(1) < k.end() for k in kept):
                continue
            piece = padded[start : joint.start() if joint else None].strip(" ,")
            test = piece.lstrip("( ")
            closed = max(test.count(")") - test.count("("), 0)
            yield from "(" * piece.removesuffix(test).count("(")
            for _ in range(closed):
                test = test.removesuffix(")").rstrip()
            if not test or test.lower() in ("and", "or", ")"):
                raise Invalid(f'Something is missing beside "and" or "or" in "{text}".')
            yield from (test, *")" * closed)
            if joint:
                yield joint[1].lower()
                start = joint.end()

    def _names(self) -> Iterator[str]:
        world = next(iter(self.worlds()))
        yield from (name for _, name in world.every_key() if _JOINT.search(name))
        for player in world.players():
            values = plain(Eye().fields(world, key_of(player)))
            yield from (name for name in _words_in(values) if _JOINT.search(name))

    def _test(self, text: str) -> Test:
        if parts := _TEST.fullmatch(text):
            sign = _SPELLINGS.get(parts[2], parts[2])
            return self._checked(parts[1].strip(), sign, parts[3].strip('"'))
        with suppress(Refused):
            return self._checked(text, "=", "true")
        name, denials = _DENIAL.subn(" ", text, count=1)
        flag = name.strip(), "=", "false" if denials else "true"
        errors = []
        for reading in (*_in_words(text), flag):
            try:
                return self._checked(*reading)
            except Invalid as error:
                errors.append(error)
        if isinstance(first := errors[0], Unknown) and not first.nearest:
            raise Unknown(f"{first.cause} {_FORMS}")
        raise first

    def _checked(self, name: str, sign: str, wanted: str) -> Test:
        watch, value = self._found(name)
        what, ordered = field_words(str(watch)), sign not in ("=", "!=")
        if isinstance(value, dict) and (ordered or wanted == "true"):
            raise Invalid(f"{what} has parts. Name one: {listed(value, 'or')}.")
        if _is_number(value) and wanted in _FLAGS:
            raise Invalid(f'{what} is a number. Say what it should reach, as in "{name}>=10".')
        if _is_number(value) or (value is None and ordered):
            number, start = (
                float(parse_number(wanted)),
                watch.read(next(iter(self.worlds()))),
            )
            distance = abs(number - (start if _is_number(start) else 0))
            return Test(watch, sign, wanted, number, distance or 1.0)
        if ordered:
            raise Invalid(f"{what} is not a number, so it is tested with = or !=.")
        if isinstance(value, bool) and fold(wanted) not in _FLAGS:
            raise Invalid(f'{what} is yes or no, and never "{wanted}".')
        if wanted == "true" and not isinstance(value, bool):
            return Test(watch, "!=" if sign == "=" else "=", "none")
        return Test(watch, sign, _FLAGS[fold(wanted)] if isinstance(value, bool) else wanted)

    def _found(self, text: str) -> tuple[Watch, Any]:
        errors = []
        for world in self.worlds():
            try:
                watch = self._in(world, text)
            except Ambiguous:
                raise
            except Invalid as error:
                errors.append(error)
            else:
                return watch, watch.read(world)
        # A slip for something that a plan makes is likelier than no such thing at all.
        slips = (e for e in reversed(errors) if isinstance(e, Unknown) and e.nearest)
        raise next(slips, errors[0])

    def _in(self, world: World, text: str) -> Watch:
        """ "Lan Yue.anam", "Lan Yue's anam", "Lan Yue is rested", the hero's "anam", or "week"."""
        errors, words = [], text.split(" ")
        readings = [partial(Watch.parse, world, text)] if "." in text else []
        if (hero := self.hero) and world.get(hero):
            readings.append(partial(Watch.at, world, hero, text))
        for reading in readings:
            try:
                return reading()
            except Invalid as error:
                errors.append(error)
        named = []
        for cut in reversed(range(1, len(words))):
            with suppress(Invalid):
                key = locate(world, _OWNING.sub("", " ".join(words[:cut])))
                try:
                    return Watch.at(world, key, " ".join(words[cut:]).removeprefix("is "))
                except Invalid as error:
                    named.append(error)
        states = [key for key in world.every_key() if not key[1] and world.get(key)]
        if len(held := [key for key in states if fold(text) in known_fields(world.get(key))]) == 1:
            return Watch.at(world, held[0], text)
        errors = errors + named if "." in text else named + errors
        raise errors[0] if errors else Invalid(f'Say whose "{text}" you mean, as in "NAME.{text}".')


def _in_words(text: str) -> Iterator[tuple[str, str, str]]:
    """The value, sign and number of "anam is at least 40", "anam is 0" or "Lan has 40 anam"."""
    for form in _IN_WORDS:
        if found := re.fullmatch(form, text, re.IGNORECASE):
            said = found.groupdict("")
            word = said.get("word", "").lower()
            signs = (sign for sign, words in _WORDS.items() if word in words.split("|"))
            # "40 anam" is met by 41, but "0 anam" is not met by 1.
            usual = "=" if "stock" not in said else "<=" if said["amount"] == "0" else ">="
            what = said.get("what") or f"{said.get('whose', '')} {said['stock']}".strip()
            yield what, next(signs, usual), said["amount"]


def _joined(joint: str, parts: Sequence[Goal]) -> Goal:
    return Joined(joint, tuple(parts)) if parts[1:] else parts[0]


def _words_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for held in value:
            yield from _words_in(held)
    elif isinstance(value, str):
        yield value
