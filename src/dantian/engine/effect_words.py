"""The pieces of an effect: its unit, its stretches of time, and its conditions."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Final, NamedTuple

from dantian.engine.schema.plain import plain
from dantian.names import fold
from dantian.numbers import counted

WORDS: Final = "words"
EVERY_ROLL: Final = "all"
NUMBER: Final = r"\d{1,9}(?:[./]\d{1,9})?|\.\d{1,9}"

ON: Final = ("on", "to", "for")
AGAINST: Final = ("against", "vs", "vs.", "versus")
WHEN: Final = ("when", "while", "at", "in", "near", "during", "if")
SIGNS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "above": operator.gt,
    "below": operator.lt,
    "at least": operator.ge,
    "at most": operator.le,
}


@dataclass(frozen=True)
class Unit:
    """One thing that an effect can do, such as adding dice.

    Each spelling has N for the number, or +N for one with a sign. The first is how it is printed,
    and the one named `one`, if any, how it is printed for 1.
    """

    key: str
    spellings: tuple[str, ...]
    one: str = ""
    rolls: bool = True
    """It bears on rolls, and so can be `on` some and `against` a tag."""
    whole: bool = True
    least: int = -10_000
    most: int = 10_000

    @cached_property
    def patterns(self) -> list[re.Pattern[str]]:
        def pattern(spelling: str) -> re.Pattern[str]:
            text = re.escape(spelling).replace(r"\+N", "N").replace(r"N\ ", "N ?")
            text = text.replace("xN", "[x×*] ?N").replace("N", rf"(?P<n>[+-]? ?(?:{NUMBER}))")
            return re.compile(rf"{text}(?![^\s,])", re.IGNORECASE)

        return [pattern(spelling) for spelling in filter(None, (*self.spellings, self.one))]

    def spelled(self, amount: int | Fraction) -> str:
        spelling = self.one if self.one and abs(amount) == 1 else self.spellings[0]
        number = str(plain(amount, exact=True))
        return spelling.replace("+N", number if amount < 0 else "+N").replace("N", number)


class Span(NamedTuple):
    """So many periods: how long an effect lasts, or how many uses it has in one."""

    times: int
    period: str

    def __str__(self) -> str:
        return counted(self.times, self.period)


class Test(NamedTuple):
    """A condition on the bearer's sheet, such as "anam above 50%"."""

    stock: str
    sign: str
    number: Fraction
    share: bool

    def holds(self, value: int | Fraction, most: int | Fraction | None) -> bool:
        return SIGNS[self.sign](
            value, self.number * (most or 0) / 100 if self.share else self.number
        )

    def __str__(self) -> str:
        return f"{self.stock} {self.sign} {plain(self.number, exact=True)}{'%' * self.share}"


def scene_word(text: str) -> str:
    """The word of the scene in a condition or a command: "night" in "during the night"."""
    words = fold(text).split()
    while words[1:] and words[0] in (*WHEN, "the", "a", "it", "is", "it's"):
        del words[0]
    return " ".join(words)
