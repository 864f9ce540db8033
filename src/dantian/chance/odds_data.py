"""Odds as JSON and as the rows of a spreadsheet."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from msgspec import UNSET, Struct, UnsetType, to_builtins

from dantian.chance.spread import QUANTILES, Method, Odds, Spread
from dantian.chance.summary import summary_of


class OddsView(Struct, kw_only=True, omit_defaults=True):
    """The chance of every result. `odds` has each field's distribution, mean and quantiles."""

    title: str
    summary: str = ""
    """The answer in one sentence."""
    method: Method
    error: float = 0.0
    """How far an approximate chance may be from the truth."""
    trials: int = 0
    tail: float | UnsetType = UNSET
    why: str = ""
    start: str = ""
    reading: str = ""
    policy: str = ""
    goal: str = ""
    notes: tuple[str, ...] = ()
    skipped: list[dict[str, Any]] = []
    """The lines of a plan that are not always played: each with its cause, the chance that it
    is skipped at all, and how many times on average."""
    odds: dict[str, Any]


def odds_json(odds: Odds) -> dict[str, Any]:
    view = OddsView(
        title=odds.title,
        summary=summary_of(odds),
        method=odds.method,
        error=odds.error,
        trials=odds.trials,
        tail=odds.tail if odds.method == "exact" else UNSET,
        why=odds.why,
        start=odds.start,
        reading=odds.reading,
        policy=", ".join(odds.policies),
        goal=odds.goal,
        notes=(odds.caution, *odds.notes) if odds.caution else odds.notes,
        skipped=[skip._asdict() for skip in odds.skips],
        odds={},
    )
    for field, spread in odds.spreads.items():
        *path, last = field.split(".")
        holder = view.odds
        for step in path:
            holder = holder.setdefault(step, {})
        holder[last] = _spread_json(spread)
    return dict(to_builtins(view))


def _key(value: Any) -> str:
    return value if isinstance(value, str) else str(_number(value))


def _number(value: Any) -> int | float:
    return int(value) if value == int(value) else float(value)


def _spread_json(spread: Spread) -> dict[str, Any]:
    document: dict[str, Any] = {}
    if spread.numeric:
        document = {"mean": float(spread.mean), "spread": spread.deviation}
        document["quantiles"] = {k: _number(spread.quantile(q)) for k, q in QUANTILES.items()}
    document["distribution"] = {_key(value): float(chance) for value, chance in spread.ordered}
    if isinstance(spread.ordered[0][1], Fraction):
        document["fractions"] = {_key(value): str(chance) for value, chance in spread.ordered}
    if spread.trials:
        document["intervals"] = {_key(value): spread.interval(value) for value, _ in spread.ordered}
        if spread.numeric:
            document["mean_interval"] = spread.mean_interval()
    return document


def odds_rows(*compared: Odds) -> Iterator[Sequence[object]]:
    """A spreadsheet of every value, with a header."""
    yield "of", "method", "field", "value", "exactly", "at_least", "at_most"
    for odds in compared:
        for field, spread in odds.spreads.items():
            chances = [float(chance) for _, chance in spread.ordered]
            at_least, at_most = [0.0], 0.0
            for chance in reversed(chances):
                at_least.append(min(at_least[-1] + chance, 1.0))
            for (value, _), chance in zip(spread.ordered, chances, strict=True):
                at_most = min(at_most + chance, 1.0)
                sums = (at_least.pop(), at_most) if spread.numeric else ("", "")
                cell = value if isinstance(value, str) else _number(value)
                yield odds.title, odds.method, field, cell, chance, *sums
