"""The part of an effect that counts: WHAT [on ROLLS] [against TAGS] [WHEN] [USES] [DURATION]."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import ClassVar, Self, TypeVar, cast

from dantian.engine.effects.conditions import saved_condition
from dantian.engine.effects.units import EVERY_ROLL, IGNORE, ROLL, Periods, Unit
from dantian.errors import Invalid
from dantian.names import fold, match
from dantian.reading.condition import Compare, Condition
from dantian.reading.names import singular
from dantian.reading.scenes import InScene

T = TypeVar("T")

KEYWORDS = (
    *("on", "to", "for", "against", "vs", "vs.", "versus", "and", "or"),
    *("when", "while", "at", "in", "near", "during", "if", "unless"),
)
"""A name that holds one of these is printed in double quotes."""


@dataclass(frozen=True)
class Rule:
    units: ClassVar[tuple[Unit, ...]] = ()
    """The first is what a bare number means, as in "+2 Stealth"."""
    periods: ClassVar[tuple[str, ...]] = ()
    """The game's stretches of time, shortest first."""
    doings: ClassVar[tuple[str, ...]] = ()
    """Kinds of roll that are written as conditions, as "in combat" is."""
    synonyms: ClassVar[Mapping[str, str]] = {}
    """Patterns of other words for a roll, a period or a stock, each with the game's own."""
    generic_rolls: ClassVar[Mapping[str, str]] = {}
    """Patterns of words that add nothing after a roll's name, as in "Fire techniques", each with
    the roll that it means by itself."""

    unit: str
    amount: int | Fraction = 0
    on: tuple[str, ...] = ()
    against: str = ""
    """A tag, or several with commas."""
    when: str = ""
    """Its `condition`, as that is printed."""
    uses: Periods | None = None
    lasts: Periods | None = None
    except_on: tuple[str, ...] = ()
    ignores: tuple[str, ...] = ()

    def __getstate__(self) -> dict[str, object]:
        # A worker process gets the fields alone: a cached unit holds functions.
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @classmethod
    def period(cls, text: str) -> str:
        word = fold(text)
        ends = (word, word.removesuffix("s"), word.removesuffix("es"))
        word = next((each for each in ends if each in cls.periods), ends[1])
        return match(word, cls.periods, "stretch of time", prefix=False)

    @classmethod
    def left(cls, lasts: Periods, ended: str) -> Periods | None:
        """What is left of a duration when a period ends. A longer period ends shorter ones."""
        if lasts.period == ended:
            return Periods(lasts.times - 1, ended) if lasts.times > 1 else None
        if ROLL in (lasts.period, ended):
            return lasts
        return lasts if cls.periods.index(lasts.period) > cls.periods.index(ended) else None

    def after(self, period: str) -> Self | None:
        """The effect once a period has ended, or None if it has run out."""
        if self.lasts is None:
            return self
        return replace(self, lasts=left) if (left := self.left(self.lasts, period)) else None

    @cached_property
    def kind(self) -> Unit | None:
        return next((unit for unit in (*self.units, IGNORE) if unit.key == self.unit), None)

    @property
    def worth(self) -> str:
        """What it does, without what it is for."""
        if self.kind is IGNORE:
            return f"ignores penalties from {_names(self.ignores)}"
        return self.kind.spelled(self.amount) if self.kind else ""

    @cached_property
    def condition(self) -> Condition | None:
        return saved_condition(self.when) if self.when else None

    @cached_property
    def scenes(self) -> list[str]:
        """The words of the scene that its condition names."""
        tests = self.condition.tests() if self.condition else ()
        return [test.word for test in tests if isinstance(test, InScene)]

    @cached_property
    def comparisons(self) -> list[Compare]:
        """Its tests of the bearer's sheet."""
        tests = self.condition.tests() if self.condition else ()
        return [test for test in tests if isinstance(test, Compare)]

    @property
    def by_the_roll(self) -> bool:
        """It lasts for the next roll, or the next few."""
        return self.lasts is not None and self.lasts.period == ROLL

    def is_on(self, rolls: Iterable[str]) -> bool:
        """Whether it names one of these words, or the start of one, as "Craft" does."""
        rolls = [EVERY_ROLL, *map(fold, rolls)]
        return _any_starts(rolls, self.on) and not self.spares(rolls)

    def spares(self, rolls: Iterable[str]) -> bool:
        """Whether this roll is one of its exceptions."""
        return bool(self.except_on) and _any_starts([*map(fold, rolls)], self.except_on)

    def is_against(self, tags: Iterable[str]) -> bool:
        wanted = map(singular, self.against.split(", "))
        return not self.against or not {*wanted}.isdisjoint(map(singular, tags))

    def check(self) -> None:
        """Refuse a rule that could never count in any campaign."""
        if (unit := self.kind) is None:
            return
        if unit.whole and self.amount.denominator != 1:
            raise Invalid(f'"{self.worth}" needs a whole number.')
        if unit.takes_amount and not unit.least <= self.amount <= unit.most:
            limits = f"from {unit.least:,} to {unit.most:,}"
            raise Invalid(f'In "{self.worth}" the number runs {limits}.')
        if not all(each.times for each in (self.uses, self.lasts) if each):
            raise Invalid("An effect that has no uses or no time could never count.")
        on_rolls = self.on or self.except_on or self.against or self.by_the_roll
        if not unit.rolls and (on_rolls or {*self.scenes} & {*self.doings}):
            raise Invalid(f'"{self.worth}" bears on no roll. Leave out what it is on or against.')

    def __str__(self) -> str:
        told = self.worth
        if self.on:
            told += f" on {_names(self.on)}"
        if self.except_on:
            told += f", except on {_names(self.except_on)}"
        if self.against:
            told += f" against {_names(self.against.split(', '))}"
        return " ".join(filter(None, (told, self.when, self.limits)))

    @property
    def limits(self) -> str:
        """Its uses and its duration, in words."""
        told = []
        if uses := self.uses:
            often = {1: "once", 2: "twice"}.get(uses.times, f"{uses.times} times")
            told.append(f"{often} per {uses.period}")
        if self.lasts and self.by_the_roll:
            told.append(f"on the next {self.lasts if self.lasts.times > 1 else ROLL}")
        elif self.lasts:
            told.append(
                f"for {self.lasts if self.lasts.times > 1 else 'this ' + self.lasts.period}"
            )
        return " ".join(told)


def for_each_game(build: Callable[[type[Rule]], T]) -> Callable[[type[Rule]], T]:
    """Build something once for each game's kind of rule."""
    return cast(Callable[[type[Rule]], T], cache(build))


def begins(name: str, start: str) -> bool:
    """Whether a name begins with these whole words."""
    return name.startswith(start) and not name[len(start) : len(start) + 1].isalnum()


def _any_starts(rolls: Collection[str], names: Iterable[str]) -> bool:
    return any(begins(roll, fold(name)) for name in names for roll in rolls)


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(_quoted, names))


def _quoted(name: str) -> str:
    has_keyword = not set(name.lower().split()).isdisjoint(KEYWORDS)
    return f'"{name}"' if has_keyword or re.search(r",| (roll|check)s?$", name) else name
