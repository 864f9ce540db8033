"""Odds as blocks and as JSON."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from msgspec import UNSET, Struct, UnsetType, to_builtins

from dantian.chance.spread import NOT_REACHED, Method, Odds, Skip, Spread
from dantian.engine.blocks import Block, Chart, Grid, Heading, Line, Series
from dantian.names import listed
from dantian.numbers import figure, percent

_MOST_BARS = 30
_MOST_SKIPS = 6
_NEARLY_ALWAYS = 0.95
_YES_OR_NO = {"true": "yes", "false": "no"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_DOT = re.compile(r"\.(?! )")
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


def value_words(value: Any) -> str:
    return _YES_OR_NO.get(value) or label(value)


def field_words(field: str, among: Collection[str] = ()) -> str:
    """A result's or a sheet's value as a GM would call it.

    >>> field_words("successes.1"), field_words("Lan Yue.counters.sect points.value")
    ('Successes, second', 'Lan Yue: sect points')
    """
    head, *parts = (part.replace("_", " ").strip('"') for part in _DOT.split(field))
    if parts[:1] == ["counters"] and parts[-1] == "value":
        parts = parts[1:-1]
    if parts and parts[0].isdecimal():
        place, *rest = parts
        only = place == "0" and not any(f.startswith(f"{field.partition('.')[0]}.1") for f in among)
        nth = _ORDINALS[int(place)] if int(place) < len(_ORDINALS) else f"number {int(place) + 1}"
        head, parts = head if only else f"{head}, {nth}", rest
    return head[:1].upper() + head[1:] + (f": {' '.join(parts)}" if parts else "")


def odds_blocks(*compared: Odds) -> Iterator[Block]:
    """One set of odds, or several side by side."""
    yield Heading(" | ".join(odds.title for odds in compared), ("odds",))
    yield from (Line(f"Read as: {odds.reading}") for odds in compared if odds.reading)
    yield from [Line(f"Goal: {compared[0].goal}.")] if compared[0].goal else []
    yield from _by_title(compared, lambda odds: [method_of(odds)])
    yield from _quickest(compared)
    yield from notes_blocks(compared)
    yield from field_blocks(compared)


def _by_title(compared: Sequence[Odds], told: Callable[[Odds], Sequence[str]]) -> Iterator[Line]:
    """What holds of all of them is said once."""
    each = {odds.title: told(odds) for odds in compared}
    common = [text for text in told(compared[0]) if all(text in own for own in each.values())]
    yield from map(Line, common)
    for title, own in each.items():
        yield from (Line(f"{title}: {text}") for text in own if text not in common)


def _quickest(compared: Sequence[Odds]) -> Iterator[Line]:
    """Which of several plans reaches its goal soonest, among those that nearly always do."""
    if not compared[1:] or not compared[0].goal:
        return
    reached = {odds.title: float(odds["reached"].probability(True)) for odds in compared}
    if max(reached.values()) < _NEARLY_ALWAYS:
        if likeliest := [t for t, p in reached.items() if p and p == max(reached.values())]:
            yield Line(
                f"Likeliest to get there: {listed(likeliest)}, {percent(max(reached.values()))}."
            )
        return
    times = {
        o.title: _numbers(o["repeats"]) for o in compared if reached[o.title] >= _NEARLY_ALWAYS
    }
    first, *others = sorted(times, key=lambda title: times[title].mean)
    level = [
        title
        for title in others
        if times[title].mean - times[first].mean
        <= math.hypot(_margin(times[title]), _margin(times[first])) + 1e-9
    ]
    told = f"Quickest: {first}, in {times[first].mean:.2f} {compared[0].unit}s on average."
    yield Line(told + (f" Too close to call: {listed(level)}." if level else ""))


def _margin(spread: Spread) -> float:
    return spread.mean_interval()[1] - spread.mean if spread.trials else 0.0


def notes_blocks(compared: Sequence[Odds]) -> Iterator[Block]:
    """What stood in a plan's way."""

    def told(odds: Odds) -> list[str]:
        skips: dict[str, Skip] = {}
        for skip in odds.skips:
            text = f"Skipped {_how_often(skip, bool(odds.goal))}: {skip.text}. {skip.cause}"
            skips[text] = skip
        likeliest = sorted(skips, key=lambda text: -skips[text].times)[:_MOST_SKIPS]
        return [*odds.notes, *(text for text in skips if text in likeliest)]

    return _by_title(compared, told)


def _how_often(skip: Skip, repeated: bool) -> str:
    share = "always" if skip.chance > 1 - 1e-9 else f"{percent(skip.chance)} of the time"
    if not repeated:
        return share
    times = round(skip.times / skip.chance, 1)
    count = "once" if times == 1 else f"{figure(times)} times"
    return f"{count} on average" if share == "always" else f"{share}, and then {count} on average"


def field_blocks(compared: Sequence[Odds]) -> Iterator[Block]:
    """A chart of each value that varies, a table of the lesser ones, and what is certain."""
    certain, lesser = [], []
    fields = [*dict.fromkeys(field for odds in compared for field in odds.spreads)]
    if any(odds.skips or odds.goal for odds in compared) or "refused" in fields[:1]:
        # A plan's own fields. Its skips and its chart of repeats tell these better.
        fields = [field for field in fields if field not in ("refused", "reached")]
    flags = _flags_by_name(fields, compared)
    fields.sort(key=lambda field: field != "success")  # It is what was asked.
    for field in (field for field in fields if field.partition(".")[0] not in flags):
        spreads = {odds.title: odds[field] for odds in compared if field in odds.spreads}
        counts = field == "repeats" and compared[0].goal
        name = field_words(f"{compared[0].unit}s" if counts else field, fields)
        values = {value for spread in spreads.values() for value in spread.chances}
        if field in compared[0].minor:
            lesser.append((name, *(_gist(odds.spreads.get(field)) for odds in compared)))
        elif len(values) > 1:
            yield from _field_blocks(name, spreads)
        elif values != {NOT_REACHED} and (values != {"none"} or len(fields) == 1):
            certain.append(f"{name if ':' in name else name.lower()} {value_words(values.pop())}")
    yield from (_flags_chart(group, names, compared) for group, names in flags.items())
    if lesser:
        titles = [odds.title for odds in compared] if compared[1:] else ["Comes to"]
        yield Grid(("At the end", *titles), tuple(lesser))
    if not fields:
        yield Line("Nothing here is left to chance.")
    if certain:
        yield Line(f"{'In every trial' if compared[0].trials else 'Always'}: {'; '.join(certain)}.")


def _gist(spread: Spread | None) -> str:
    if spread is None or len(spread.chances) == 1:
        return value_words(next(iter(spread.chances))) if spread else ""
    if spread.numeric:
        low, high = (label(spread.quantile(share)) for share in (0.05, 0.95))
        usually = f", mostly {low} to {high}" if low != high else ""
        return f"about {figure(round(float(spread.mean), 1))}{usually}"
    likeliest = sorted(spread.chances.items(), key=lambda item: -item[1])[:2]
    return ", ".join(f"{value_words(value)} ({percent(chance)})" for value, chance in likeliest)


def _numbers(spread: Spread) -> Spread:
    """The spread given that the value is a number."""
    held = {value: p for value, p in spread.chances.items() if not isinstance(value, str)}
    total = sum(held.values())
    return Spread({value: p / total for value, p in held.items()}, round(spread.trials * total))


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
        if names[1:]
        and not names[0].isdecimal()
        and all(is_flag(f"{group}.{name}") for name in names)
    }


def _flags_chart(group: str, names: Sequence[str], compared: Sequence[Odds]) -> Chart:
    def chance(odds: Odds, name: str) -> float | None:
        spread = odds.spreads.get(f"{group}.{name}")
        return float(spread.probability(True)) if spread else None

    series = (Series(odds.title, tuple(chance(odds, name) for name in names)) for odds in compared)
    return Chart(field_words(group), tuple(name.replace("_", " ") for name in names), tuple(series))


def _field_blocks(name: str, spreads: Mapping[str, Spread]) -> Iterator[Block]:
    numeric = all(spread.numeric for spread in spreads.values())
    first = next(iter(spreads.values()))
    if numeric and len(spreads) == 1:
        name += (
            f": mean {first.mean:.2f}" if isinstance(first.mean, float) else f": mean {first.mean}"
        )
        low, middle, high = (label(first.quantile(share)) for share in (0.05, 0.5, 0.95))
        name += f", spread {first.deviation:.2f}, median {middle}, 90% from {low} to {high}"
    bins = _number_bins(list(spreads.values())) | _word_bins(list(spreads.values()))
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


def _word_bins(spreads: Sequence[Spread]) -> dict[str, list[Any]]:
    words = list(dict.fromkeys(v for s in spreads for v, _ in s.ordered if isinstance(v, str)))
    if set(words) == set(_YES_OR_NO):
        words = list(_YES_OR_NO)
    bins = {value_words(word): [word] for word in words[:_MOST_BARS]}
    return bins | ({"others": words[_MOST_BARS:]} if len(words) > _MOST_BARS else {})


def _number_bins(spreads: Sequence[Spread]) -> dict[str, list[Any]]:
    """Bars that cover every value: thin tails are gathered, and a long middle is banded."""
    held = [s if s.numeric else _numbers(s) for s in spreads]
    if not (held := [spread for spread in held if spread.chances]):
        return {}
    values = sorted({value for spread in held for value in spread.chances})
    if len(values) <= 21 and not any(min(s.chances.values()) < 1e-9 for s in held):
        return _bands(values)
    low = min(spread.quantile(_TRIMMED) for spread in held)
    high = max(spread.quantile(1 - _TRIMMED) for spread in held)
    below, above = [v for v in values if v < low], [v for v in values if v > high]
    bins = (
        {f"≤{label(_next(low, -1, below))}" if below[1:] else label(below[0]): below}
        if below
        else {}
    )
    bins |= _bands(values[len(below) : len(values) - len(above)])
    if above:
        bins[f"≥{label(_next(high, 1, above))}" if above[1:] else label(above[0])] = above
    return bins


def _next(edge: Any, step: int, beyond: Sequence[Any]) -> Any:
    return edge + step if _whole([edge, *beyond]) else beyond[0 if step > 0 else -1]


def _whole(values: Iterable[Any]) -> bool:
    return all(value == int(value) for value in values)


def _bands(values: Sequence[Any]) -> dict[str, list[Any]]:
    """Whole numbers that cannot come up keep their place, with an empty bar."""

    def named(low: Any, high: Any) -> str:
        return label(low) + (f" to {label(high)}" if high != low else "")

    if not _whole(values):
        width = -(-len(values) // _MOST_BARS)
        bands = (values[start : start + width] for start in range(0, len(values), width))
        return {named(band[0], band[-1]): list(band) for band in bands}
    low, high = int(values[0]), int(values[-1])
    if len(values) <= _MOST_BARS <= high - low:
        bins = {label(low): [low]}
        for last, value in pairwise(values):
            bins |= {named(last + 1, value - 1): []} if value - last > 1 else {}
            bins[label(value)] = [value]
        return bins
    # Bands of one width, each a whole number of the values' stride, so that none is favoured.
    stride = math.gcd(*(int(value) - low for value in values)) if high - low >= _MOST_BARS else 1
    width = -(-((high - low) // stride + 1) // _MOST_BARS) * stride
    held: list[list[Any]] = [[] for _ in range(low, high + 1, width)]
    for value in values:
        held[(int(value) - low) // width].append(value)
    starts = range(low, high + 1, width)
    return {named(n, min(n + width - 1, high)): band for n, band in zip(starts, held, strict=True)}


def fraction_blocks(odds: Odds) -> Iterator[Block]:
    """Every value with its chance as a fraction."""
    yield Heading(odds.title, ("odds",))
    yield Line(f"Read as: {odds.reading}")
    yield Line(method_of(odds))
    for field, spread in odds.spreads.items():
        rows = tuple((value_words(v), percent(float(p)), str(p)) for v, p in spread.ordered)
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
    goal: str = ""
    notes: tuple[str, ...] = ()
    skipped: list[dict[str, Any]] = []
    """The lines of a plan that are not always played: each with its cause, the chance that it
    is skipped at all, and how many times on average."""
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
        goal=odds.goal,
        notes=odds.notes,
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
