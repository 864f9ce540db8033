"""The effect language: WHAT [on ROLLS] [against TAG] [when CONDITION] [USES or DURATION].

A game subclasses `Effect` with its own units and periods. Text that begins with none of its units
is mere words, which stay on the sheet and are quoted when they are invoked.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

from dantian.engine.effect_parser import Reader
from dantian.engine.effect_words import (
    AGAINST,
    EVERY_ROLL,
    ON,
    WHEN,
    WORDS,
    Span,
    Test,
    Unit,
    scene_word,
)
from dantian.engine.schema.marks import Notation
from dantian.errors import Invalid, Unknown
from dantian.names import fold, same, slip_for, tidy

__all__ = ["EVERY_ROLL", "WORDS", "Effect", "Span", "Test", "Unit", "scene_word"]

_AND = re.compile(rf",? and |, | (?=(?:{'|'.join(WHEN)}) )")


@dataclass(frozen=True)
class Effect(Notation):
    example: ClassVar[str] = '"+2 on Stealth at night"'
    units: ClassVar[tuple[Unit, ...]] = ()
    """The first is what a bare number means, as in "+2 Stealth"."""
    periods: ClassVar[tuple[str, ...]] = ()
    """The game's stretches of time, shortest first."""
    doings: ClassVar[tuple[str, ...]] = ()
    """Kinds of roll that are written as conditions, as "in combat" is."""

    unit: str
    amount: int | Fraction = 0
    on: tuple[str, ...] = ()
    against: str = ""
    """A tag, or several with commas."""
    when: str = ""
    """A word of the scene, after its preposition: "at night"."""
    test: Test | None = None
    uses: Span | None = None
    lasts: Span | None = None
    words: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        effect: Self = _parsed(cls, tidy(text).replace("−", "-"))
        return effect

    @classmethod
    def in_words(cls, text: str) -> Self:
        return cls(WORDS, words=text)

    @classmethod
    def span(cls, text: str) -> Span:
        """Read "2 weeks" or "this fight"."""
        return Reader(cls.units, cls.periods).span(text)

    @classmethod
    def period(cls, text: str) -> str:
        return Reader(cls.units, cls.periods).period(text)

    @classmethod
    def left(cls, lasts: Span, ended: str) -> Span | None:
        """What is left of a duration when a period ends. A longer period ends shorter ones."""
        if cls.periods.index(lasts.period) > cls.periods.index(ended):
            return lasts
        goes_on = lasts.period == ended and lasts.times > 1
        return Span(lasts.times - 1, ended) if goes_on else None

    def after(self, period: str) -> Self | None:
        """The effect once a period has ended, or None if it has run out."""
        if self.lasts is None:
            return self
        return replace(self, lasts=left) if (left := self.left(self.lasts, period)) else None

    @cached_property
    def kind(self) -> Unit | None:
        return next((unit for unit in self.units if unit.key == self.unit), None)

    @property
    def worth(self) -> str:
        """What it does, without what it is for."""
        return self.kind.spelled(self.amount) if self.kind else self.words

    @cached_property
    def _alternatives(self) -> list[list[str]]:
        either = self.when.split(" or ") if self.when else []
        words = ([*map(scene_word, _AND.split(each))] for each in either)
        # "When near water" is parted after its first word, which is none of the scene's.
        return [[word for word in each if word not in WHEN] for each in words]

    @property
    def scenes(self) -> list[str]:
        """The words of the scene that it waits for."""
        return [word for words in self._alternatives for word in words]

    @property
    def scene(self) -> str:
        """The first of those."""
        return next(iter(self.scenes), "")

    def is_in(self, now: Collection[str]) -> bool:
        """Whether these words of the scene meet its condition: "at night in fog" needs both."""
        whole = not self.when or scene_word(self.when) in now
        return whole or any(all(word in now for word in words) for words in self._alternatives)

    def is_on(self, rolls: Iterable[str]) -> bool:
        """Whether it names one of these words, or the start of one, as "Craft" does."""
        rolls = [EVERY_ROLL, *map(fold, rolls)]
        return any(_starts(roll, fold(word)) for word in self.on for roll in rolls)

    def is_against(self, tags: Iterable[str]) -> bool:
        wanted = map(_singular, self.against.split(", "))
        return not self.against or not {*wanted}.isdisjoint(map(_singular, tags))

    def check(self, rolls: Collection[str], tags: Collection[str], scenes: Collection[str]) -> None:
        """Refuse an effect that could never count, because a word is a slip for a known one."""
        if self.on and self.when and (whole := same(f"{self.on[-1]} {self.when}", rolls)):
            raise Invalid(f'Put "{whole}" in double quotes, or it reads as a condition.')
        rolls, nouns = [EVERY_ROLL, *rolls], Reader(self.units, self.periods).nouns
        for word in self.on:
            if not any(_starts(fold(roll), fold(word)) for roll in rolls):
                # "+2 damage" is no bonus to a skill called Damage.
                meant = next((noun for noun in nouns if fold(word) in (noun, *noun.split())), None)
                self._check_word(word, [*rolls, *nouns], meant)
        for tag in self.against.split(", ") if self.against else ():
            if _singular(tag) not in map(_singular, tags):
                self._check_word(tag, tags)
        for word in self.scenes:
            self._check_word(word, [*scenes, *self.doings])

    def _check_word(self, word: str, known: Collection[str], guess: str | None = None) -> None:
        starts = [] if same(word, known) else [name.split()[0] for name in known]
        if guess := guess or slip_for(word, known) or slip_for(word, starts):
            cause = f'"{self}" could never count: there is no "{word}". Did you mean "{guess}"?'
            raise Unknown(cause, guess)

    def __str__(self) -> str:
        if self.unit == WORDS and not (self.uses or self.lasts):
            return self.words if _reads_as_words(type(self), self.words) else f'"{self.words}"'
        often = self.uses and {1: "once", 2: "twice"}.get(self.uses.times)
        this = self.lasts and self.lasts.times == 1
        parts = [
            self.worth,
            self.on and f"on {', '.join(map(_quoted, self.on))}",
            self.against and f"against {', '.join(map(_quoted, self.against.split(', ')))}",
            self.when,
            self.test and f"while {self.test}",
            self.uses and f"{often or f'{self.uses.times} times'} per {self.uses.period}",
            self.lasts and f"for {f'this {self.lasts.period}' if this else self.lasts}",
        ]
        return " ".join(str(part) for part in parts if part)


def _starts(name: str, start: str) -> bool:
    return name.startswith(start) and not name[len(start) : len(start) + 1].isalnum()


def _singular(word: str) -> str:
    return re.sub(r"(ie|y|e)?s?$", "", re.sub(r"ves$", "f", fold(word)), count=1)


def _quoted(name: str) -> str:
    keywords = set(name.lower().split()) & {*ON, *AGAINST, *WHEN, "and", "or"}
    return f'"{name}"' if keywords or re.search(r",| (roll|check)s?$", name) else name


def _reads_as_words(kind: type[Effect], text: str) -> bool:
    try:
        return bool(_parsed(kind, text) == kind.in_words(text))
    except Invalid:
        return False


@lru_cache(maxsize=4096)
def _parsed(kind: type[Effect], text: str) -> Any:
    if not text:
        raise Invalid(f"Write an effect like {kind.example}, or in words.")
    effect = kind(**Reader(kind.units, kind.periods).effect(text))
    on_rolls = effect.on or effect.against or {*effect.scenes} & {*kind.doings}
    if effect.kind and not effect.kind.rolls and on_rolls:
        raise Invalid(f'"{effect.worth}" bears on no roll. Leave out what it is on or against.')
    return effect
