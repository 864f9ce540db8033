"""The things that an effect can do, and the stretches of time that limit it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Final, Literal, NamedTuple

from dantian.numbers import counted
from dantian.reading.numbers import written

WORDS: Final = "words"
"""The unit of an effect that has no rule."""
EVERY_ROLL: Final = "all"
ROLL: Final = "roll"
"""The period of "on the next roll". Only a roll that the effect counts on ends it."""


class Idiom(NamedTuple):
    """A way to say a unit with phrases that can stand anywhere in a sentence.

    Each is a pattern, as `reading.words.Phrases` has them.
    """

    needs: tuple[str, ...]
    allows: str = ""
    """Words that add nothing once the others are there."""
    amount: Callable[[Sequence[Fraction]], Fraction | int | None] | None = None
    """The amount, from the figures in those phrases; or None if they make no sense. Without this,
    a unit that takes an amount finds it in the rest of the sentence."""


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
    harms: bool = False
    """More of it is worse for its bearer, as with a cost."""
    in_moves: Literal["dice", "total", "usual"] = "usual"
    """What it adds to in a GM's own move. As usual, only a unit whose key is "dice" adds any."""
    nouns: str = ""
    """A pattern of other names for what "+N" adds to."""
    opposites: str = ""
    """A pattern of names for something that falls as this rises, such as a target number."""
    idioms: tuple[Idiom, ...] = ()

    @property
    def signed(self) -> bool:
        return self.spellings[0].startswith("+N")

    @property
    def takes_amount(self) -> bool:
        return "N" in self.spellings[0]

    def spelled(self, amount: int | Fraction) -> str:
        spelling = self.one if self.one and abs(amount) == 1 else self.spellings[0]
        number = written(amount)
        return spelling.replace("+N", number if amount < 0 else "+N").replace("N", number)

    def is_penalty(self, amount: int | Fraction) -> bool:
        if self.spellings[0].startswith("xN"):
            return amount < 1
        return amount > 0 if self.harms else amount < 0


IGNORE: Final = Unit("ignore", ("ignores penalties",))
"""Every game has this. The causes whose penalties are ignored are in `Rule.ignores`."""


class Periods(NamedTuple):
    """So many periods: how long an effect lasts, or how many uses it has in one."""

    times: int
    period: str

    def __str__(self) -> str:
        return counted(self.times, self.period)
