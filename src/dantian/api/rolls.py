"""Rolling an expression, with no campaign."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from msgspec import Struct

from dantian.dice.language import Expression, parse
from dantian.dice.sources import seeded_dice, system_dice

if TYPE_CHECKING:
    from dantian.dice import Draw


class Rolled(Struct, frozen=True):
    expression: Expression
    totals: list[int | Fraction]
    """One for each repeat."""
    successes: list[bool | None]
    faces: list[int]
    """Every face, in the order rolled."""

    @property
    def total(self) -> int | Fraction:
        """The total, or the sum of the totals of a repeated roll."""
        return sum(self.totals)

    @property
    def success(self) -> bool | None:
        """Whether every total met the target after `vs`; None without one."""
        return all(self.successes) if self.expression.target else None

    @property
    def reading(self) -> str:
        return self.expression.reading


def roll(text: str, *, seed: int | None = None) -> Rolled:
    """Roll an expression.

    >>> roll("floor(90*0.7)").total
    63
    """
    expression = parse(text)
    source = system_dice if seed is None else seeded_dice(seed)
    rolled = Rolled(expression, [], [], [])
    shift = 0

    def dice(count: int, sides: int) -> Sequence[int]:
        faces = source(count, sides)
        rolled.faces.extend([face + shift for face in faces] if shift else faces)
        return faces

    def throw(draw: Draw[int], label: str) -> int:
        nonlocal shift
        shift = draw.shift
        return int(draw.read(dice))

    for _ in range(expression.repeat or 1):
        total, success = expression.once(throw)
        rolled.totals.append(total)
        rolled.successes.append(success)
    return rolled
