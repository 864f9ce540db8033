"""The one kind of condition, which effects, tactics, goals and moves all share."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar, Final, Literal

from dantian.reading.numbers import written

Sign = Literal["at least", "at most", "above", "below", "exactly", "other than"]

_SIGNS: Final[dict[Sign, Callable[[Any, Any], bool]]] = {
    "at least": operator.ge,
    "at most": operator.le,
    "above": operator.gt,
    "below": operator.lt,
    "exactly": operator.eq,
    "other than": operator.ne,
}
_OPPOSED: Final[dict[Sign, Sign]] = {
    "at least": "below",
    "at most": "above",
    "exactly": "other than",
}
OPPOSITE: Final = _OPPOSED | {other: one for one, other in _OPPOSED.items()}


class Condition:
    """A test, or several joined. A subclass that is a test of its own needs only `__str__`."""

    opener: ClassVar[str] = ""
    """The word that reads best before it, if "while" and "if" do not."""

    def holds(self, judge: Callable[[Any], bool]) -> bool:
        """Whether it is met, where `judge` answers for each single test."""
        return judge(self)

    def tests(self) -> Iterator[Condition]:
        yield self

    def negated(self) -> Condition:
        return Not(self)

    def mapped(self, change: Callable[[Any], Condition]) -> Condition:
        """With each single test passed through a function."""
        return change(self)

    @property
    def stands_alone(self) -> bool:
        """Whether it needs no "while" before it, as "at night" does not."""
        return False


@dataclass(frozen=True)
class Compare(Condition):
    """A test of a number, such as "anam above 50%"."""

    stock: str
    sign: Sign
    number: Fraction
    share: bool = False
    """The number is a percentage of the stock's maximum."""
    whose: str = ""
    """Empty for whoever the condition is about."""
    reaching: bool = field(default=False, compare=False)
    """It was written as "reaches" or "hits". That means at least, and is likely a slip for "falls
    to" if it holds from the start."""

    def met_by(self, value: float | Fraction, most: float | Fraction | None = None) -> bool:
        wanted = self.number * (most or 0) / 100 if self.share else self.number
        return _SIGNS[self.sign](value, wanted)

    def negated(self) -> Condition:
        return replace(self, sign=OPPOSITE[self.sign])

    def __str__(self) -> str:
        stock = f"{self.whose}'s {self.stock}" if self.whose else self.stock
        return f"{stock} {self.sign} {written(self.number)}{'%' if self.share else ''}"


@dataclass(frozen=True)
class Not(Condition):
    part: Condition

    def holds(self, judge: Callable[[Any], bool]) -> bool:
        return not self.part.holds(judge)

    def tests(self) -> Iterator[Condition]:
        return self.part.tests()

    def negated(self) -> Condition:
        return self.part

    def mapped(self, change: Callable[[Any], Condition]) -> Condition:
        return self.part.mapped(change).negated()

    def __str__(self) -> str:
        return f"not {_bracketed(self.part)}"


@dataclass(frozen=True)
class Joined(Condition):
    joint: Literal["and", "or"]
    parts: tuple[Condition, ...]

    def holds(self, judge: Callable[[Any], bool]) -> bool:
        return (all if self.joint == "and" else any)(part.holds(judge) for part in self.parts)

    def tests(self) -> Iterator[Condition]:
        return (test for part in self.parts for test in part.tests())

    def mapped(self, change: Callable[[Any], Condition]) -> Condition:
        return replace(self, parts=tuple(part.mapped(change) for part in self.parts))

    @property
    def stands_alone(self) -> bool:
        return self.parts[0].stands_alone and not isinstance(self.parts[0], Joined)

    def __str__(self) -> str:
        return f" {self.joint} ".join(map(_bracketed, self.parts))


def _bracketed(part: Condition) -> str:
    return f"({part})" if isinstance(part, Joined) else str(part)


def joined(joint: Literal["and", "or"], parts: Iterable[Condition | None]) -> Condition | None:
    """The parts as one condition, or None if there are none."""
    flat = dict.fromkeys(each for part in parts for each in parts_of(part, joint))
    return Joined(joint, tuple(flat)) if len(flat) > 1 else next(iter(flat), None)


def parts_of(condition: Condition | None, joint: str = "and") -> tuple[Condition, ...]:
    if isinstance(condition, Joined) and condition.joint == joint:
        return condition.parts
    return (condition,) if condition else ()


def clauses(condition: Condition | None, opener: str = "while") -> str:
    """As it stands at the end of a sentence: "at night in fog while anam above 50%"."""
    told, simple = [], True
    for part in parts_of(condition):
        single = not isinstance(part, Joined | Not)
        if isinstance(part, Not):
            told.append(f"unless {part.part}")
        elif part.stands_alone and simple and (single or not told):
            told.append(str(part))
        else:
            told.append(f"{part.opener or opener} {part}")
        simple = simple and single and part.stands_alone
    return " ".join(told)
