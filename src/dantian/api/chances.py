"""The odds of an expression, with no campaign."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from dantian.chance.expression import untitled_odds
from dantian.chance.simulate import Workers
from dantian.chance.spread import Spread
from dantian.dice.language import parse


@dataclass(frozen=True)
class DiceOdds(Spread):
    """The spread of an expression's total."""

    method: str = "exact"
    tail: float = 0.0
    """At most this much probability is left out of an open-ended roll."""
    success: Any = None
    """The chance of meeting the target after `vs`."""
    text: str = ""
    """The expression, as it was given."""

    @property
    def reading(self) -> str:
        """How the expression was understood, in words."""
        return parse(self.text).reading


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
    found = untitled_odds(text, exact, trials, seed, Workers(executor))
    success = found["success"].probability(True) if "success" in found.spreads else None
    total = found["total"]
    return DiceOdds(total.chances, total.trials, found.method, found.tail, success, text)
