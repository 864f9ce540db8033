"""The odds of an expression of the dice language."""

from dataclasses import dataclass, replace
from functools import partial
from math import inf

from dantian.chance.simulate import HERE, Workers, exact_or_simulated
from dantian.chance.spread import Odds, Outcome, Spread, outcome_of
from dantian.dice import TooWide
from dantian.dice.language import Expression, parse
from dantian.dice.language.odds import Chances, Solver
from dantian.dice.language.tree import Chain
from dantian.engine.tape import Tape
from dantian.errors import Invalid, Way

_FLOAT_TAIL = 1e-15


@dataclass(frozen=True)
class _Trial:
    text: str

    def __call__(self, tape: Tape) -> Outcome:
        total, success = parse(self.text).once(lambda draw, label: tape.draw(draw, label)[0])
        return outcome_of({"total": total} | ({} if success is None else {"success": success}))


def expression_odds(
    text: str,
    *,
    fractions: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    workers: Workers = HERE,
) -> Odds:
    """Exact odds where the work budget allows, and otherwise simulated ones, labelled so.

    A repeated roll gives the odds of each one of its totals.
    """
    expression = parse(text)
    odds = untitled_odds(text, fractions, trials, seed, workers)
    return replace(odds, title=expression.text, reading=expression.reading)


def untitled_odds(
    text: str, fractions: bool, trials: int | None, seed: int | None, workers: Workers
) -> Odds:
    """`expression_odds`, without the words that a report needs."""
    expression = parse(text)
    if fractions and trials is not None:
        raise Invalid("Fractions cannot be simulated.", Way("get them", "simulate", without=True))
    exact = partial(_exact, expression, fractions)
    try:
        odds = (
            exact() if fractions else exact_or_simulated(exact, _Trial(text), trials, seed, workers)
        )
    except TooWide:
        way = Way("get decimals", "exact", without=True)
        raise Invalid("Fractions for this would take too long.", way) from None
    return odds if isinstance(odds, Odds) else odds.odds(tuple)


def _exact(expression: Expression, fractions: bool) -> Odds:
    solver = Solver(exact=fractions)
    spreads = {"total": Spread(totals := solver.chances(expression.root))}
    if expression.target:
        margins = solver.chances(Chain(expression.root, (("-", expression.target),)))
        both = {
            str(met).lower(): Spread(
                {m: p for m, p in margins.items() if expression.meets(m) == met}
            ).at_most(inf)
            for met in (True, False)
        }
        spreads["success"] = Spread({word: chance for word, chance in both.items() if chance})
    return Odds(spreads, tail=_tail(expression, totals, fractions))


def _tail(expression: Expression, totals: Chances, fractions: bool) -> float:
    span = expression.root.span
    if span.work <= span.dice:
        return 0.0
    if not fractions:
        # The tail is below rounding error, so a bound is given in its place.
        return _FLOAT_TAIL
    whole = 10**30
    held: int = sum(p.numerator * whole // p.denominator for p in totals.values())
    return (whole - held) / whole
