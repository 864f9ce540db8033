"""Odds as blocks and as JSON."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from msgspec import UNSET, Struct, UnsetType, to_builtins

from dantian.chance.spread import Method, Odds, Spread
from dantian.engine.blocks import Block, Chart, Grid, Heading, Line, Series
from dantian.names import listed
from dantian.numbers import figure, percent

_MOST_BARS = 30
_TRIMMED = 0.0005
_QUANTILES = {"5%": 0.05, "25%": 0.25, "50%": 0.5, "75%": 0.75, "95%": 0.95}


def method_of(odds: Odds) -> str:
    why = f", because {odds.why}" if odds.why else ""
    if odds.method == "exact":
        told = "Exact" + (f", less a tail of {odds.tail:.0e}." if odds.tail > 1e-14 else ".")
    elif odds.method == "approximate":
        told = f"Approximate{why}. Each chance is within {odds.error * 100:.1f} points."
    else:
        margin = 0.98 / odds.trials**0.5
        told = (
            f"Simulated with {odds.trials:,} trials{why}. "
            f"Each chance is within {margin * 100:.1f} points, 95 times in 100."
        )
    told += f" Assumes: {listed(odds.policies)}." if odds.policies else ""
    return told + (f" This is not a fresh start: {odds.start}." if odds.start else "")


def label(value: Any) -> str:
    return value if isinstance(value, str) else figure(value)


def odds_blocks(*compared: Odds) -> Iterator[Block]:
    """One set of odds, or several side by side."""
    yield Heading(" | ".join(odds.title for odds in compared), ("odds",))
    yield from (Line(f"Read as: {odds.reading}") for odds in compared if odds.reading)
    methods = {odds.title: method_of(odds) for odds in compared}
    if len(set(methods.values())) == 1:
        yield Line(method_of(compared[0]))
    else:
        yield from (Line(f"{title}: {method}") for title, method in methods.items())
    certain = []
    fields = dict.fromkeys(field for odds in compared for field in odds.spreads)
    flags = _flags_by_name(fields, compared)
    for field in (field for field in fields if field.partition(".")[0] not in flags):
        spreads = {odds.title: odds[field] for odds in compared if field in odds.spreads}
        name = field.replace("_", " ")
        values = {value for spread in spreads.values() for value in spread.chances}
        if len(values) > 1:
            yield from _field_blocks(name[0].upper() + name[1:], spreads)
        elif values != {"none"} or len(compared[0].spreads) == 1:
            certain.append(f"{name} {label(values.pop())}")
    yield from (_flags_chart(group, names, compared) for group, names in flags.items())
    if not any(odds.spreads for odds in compared):
        yield Line("Nothing here is left to chance.")
    if certain:
        yield Line(f"{'In every trial' if compared[0].trials else 'Always'}: {'; '.join(certain)}.")


def _flags_by_name(fields: Iterable[str], compared: Sequence[Odds]) -> dict[str, list[str]]:
    """The fields that hold a yes or no for each of several names, such as who fell."""
    groups: dict[str, list[str]] = {}
    for group, _, name in (field.partition(".") for field in fields):
        groups.setdefault(group, []).append(name)

    def is_flag(field: str) -> bool:
        held = (odds[field].chances for odds in compared if field in odds.spreads)
        return all(value in ("true", "false") for chances in held for value in chances)

    return {
        group: names
        for group, names in groups.items()
        if names[1:] and all(is_flag(f"{group}.{name}") for name in names)
    }


def _flags_chart(group: str, names: Sequence[str], compared: Sequence[Odds]) -> Chart:
    def chance(odds: Odds, name: str) -> float | None:
        spread = odds.spreads.get(f"{group}.{name}")
        return spread and float(spread.probability(True))

    series = (Series(odds.title, tuple(chance(odds, name) for name in names)) for odds in compared)
    return Chart(group.replace("_", " ").capitalize(), tuple(names), tuple(series))


def _field_blocks(name: str, spreads: Mapping[str, Spread]) -> Iterator[Block]:
    numeric = all(spread.numeric for spread in spreads.values())
    first = next(iter(spreads.values()))
    if numeric and len(spreads) == 1:
        name += (
            f": mean {first.mean:.2f}" if isinstance(first.mean, float) else f": mean {first.mean}"
        )
        low, middle, high = (label(first.quantile(share)) for share in (0.05, 0.5, 0.95))
        name += f", spread {first.deviation:.2f}, median {middle}, 90% from {low} to {high}"
    bins = _bins(list(spreads.values())) if numeric else _words(list(spreads.values()))
    series = tuple(
        Series(
            title, tuple(sum(float(s.chances.get(v, 0)) for v in held) for held in bins.values())
        )
        for title, s in spreads.items()
    )
    yield Chart(name, tuple(bins), series, cumulative=numeric)
    if numeric and len(spreads) > 1 and len(bins) > 5:
        rows = tuple(
            (title, f"{float(s.mean):.2f}", f"{s.deviation:.2f}", *_quantile_labels(s))
            for title, s in spreads.items()
        )
        yield Grid(("", "Mean", "Spread", *_QUANTILES), rows)


def _quantile_labels(spread: Spread) -> list[str]:
    return [label(spread.quantile(share)) for share in _QUANTILES.values()]


def _words(spreads: Sequence[Spread]) -> dict[str, list[Any]]:
    values = list(dict.fromkeys(value for spread in spreads for value, _ in spread.ordered))
    values.sort(key=lambda value: (True, 0) if isinstance(value, str) else (False, value))
    bins = {label(value): [value] for value in values[:_MOST_BARS]}
    return bins | ({"others": values[_MOST_BARS:]} if len(values) > _MOST_BARS else {})


def _bins(spreads: Sequence[Spread]) -> dict[str, list[Any]]:
    """Bars that cover every value: thin tails are gathered, and a long middle is banded."""
    values = sorted({value for spread in spreads for value in spread.chances})
    if len(values) <= 21 and not any(min(s.chances.values()) < 1e-9 for s in spreads):
        return {label(value): [value] for value in values}
    low = min(spread.quantile(_TRIMMED) for spread in spreads)
    high = max(spread.quantile(1 - _TRIMMED) for spread in spreads)
    below, above = [v for v in values if v < low], [v for v in values if v > high]
    middle = values[len(below) : len(values) - len(above)]
    width = -(-len(middle) // _MOST_BARS)
    bins = {f"≤{label(below[-1])}" if below[1:] else label(below[0]): below} if below else {}
    for start in range(0, len(middle), width):
        band = middle[start : start + width]
        bins[label(band[0]) + (f" to {label(band[-1])}" if band[1:] else "")] = band
    if above:
        bins[f"≥{label(above[0])}" if above[1:] else label(above[0])] = above
    return bins


def fraction_blocks(odds: Odds) -> Iterator[Block]:
    """Every value with its chance as a fraction."""
    yield Heading(odds.title, ("odds",))
    yield Line(f"Read as: {odds.reading}")
    yield Line(method_of(odds))
    for field, spread in odds.spreads.items():
        rows = tuple((label(v), percent(float(p)), str(p)) for v, p in spread.ordered)
        mean = f"Mean {spread.mean}" if spread.numeric else ""
        yield Grid((field.capitalize(), "Chance", "Exactly"), rows, mean)


class OddsView(Struct, kw_only=True, omit_defaults=True):
    """The chance of every result. `odds` has each field's distribution, mean and quantiles."""

    title: str
    method: Method
    error: float = 0.0
    """How far an approximate chance may be from the truth."""
    trials: int = 0
    tail: float | UnsetType = UNSET
    why: str = ""
    start: str = ""
    reading: str = ""
    policy: str = ""
    odds: dict[str, Any]


def odds_json(odds: Odds) -> dict[str, Any]:
    view = OddsView(
        title=odds.title,
        method=odds.method,
        error=odds.error,
        trials=odds.trials,
        tail=odds.tail if odds.method == "exact" else UNSET,
        why=odds.why,
        start=odds.start,
        reading=odds.reading,
        policy=", ".join(odds.policies),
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
        document["quantiles"] = {k: _number(spread.quantile(q)) for k, q in _QUANTILES.items()}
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
