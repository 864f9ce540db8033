"""Rolling and odds, with no campaign."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from dantian.chance.spread import Spread
from dantian.dice.language import Expression, parse
from dantian.dice.sources import seeded_dice, system_dice

if TYPE_CHECKING:
    from concurrent.futures import Executor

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


@dataclass(frozen=True)
class DiceOdds(Spread):
    """The spread of an expression's total."""

    method: str = "exact"
    tail: float = 0.0
    """At most this much probability is left out of an open-ended roll."""
    success: Any = None
    """The chance of meeting the target after `vs`."""
    reading: str = ""


def odds(
    text: str,
    *,
    exact: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
) -> DiceOdds:
    """The odds of an expression, in floats or, if `exact`, in fractions.

    >>> odds("3d6", exact=True).at_least(17)
    Fraction(1, 54)
    """
    from dantian.chance.expression import expression_odds
    from dantian.chance.simulate import Workers

    found = expression_odds(
        text, fractions=exact, trials=trials, seed=seed, workers=Workers(executor)
    )
    success = found["success"].probability(True) if "success" in found.spreads else None
    total = found["total"]
    return DiceOdds(total.chances, total.trials, found.method, found.tail, success, found.reading)
