"""Odds as blocks, for people to read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from dantian.chance.bars import bars_of, field_words, label, value_words
from dantian.chance.spread import NOT_REACHED, QUANTILES, Odds, Skip, Spread
from dantian.chance.summary import summary_of
from dantian.engine.blocks import Block, Chart, Grid, Heading, Line, Series
from dantian.names import listed
from dantian.numbers import figure, percent

_MOST_SKIPS = 6
_SURELY = {"exact": "Always", "approximate": "All but certain", "simulated": "In every trial"}


def method_of(odds: Odds) -> str:
    why = f", because {odds.why}" if odds.why else ""
    if odds.method == "exact":
        told = "Exact" + (f", less a tail of {odds.tail:.0e}." if odds.tail > 1e-14 else ".")
    elif odds.method == "approximate":
        within = f"{odds.error * 100:.1f} points"
        told = f"Approximate{why}. Each chance is within {within}, with rare exceptions."
    else:
        margin = 0.98 / odds.trials**0.5
        told = (
            f"Simulated with {odds.trials:,} trials{why}. "
            f"Each chance is within {margin * 100:.1f} points, 95 times in 100."
        )
    told += f" Assumes: {listed(odds.policies)}." if odds.policies else ""
    return told + (f" This is not a fresh start: {odds.start}." if odds.start else "")


def odds_blocks(*compared: Odds) -> Iterator[Block]:
    """One set of odds, or several side by side."""
    yield Heading(" | ".join(odds.title for odds in compared), ("odds",))
    if summary := summary_of(*compared):
        yield Line(summary)
    yield from (Line(f"Read as: {odds.reading}") for odds in compared if odds.reading)
    yield from [Line(f"Goal: {compared[0].goal}.")] if compared[0].goal else []
    yield from _by_title(compared, lambda odds: [method_of(odds)])
    yield from notes_blocks(compared)
    yield from field_blocks(compared)


def _by_title(compared: Sequence[Odds], told: Callable[[Odds], Sequence[str]]) -> Iterator[Line]:
    """Remarks on several sets of odds. One that they all share is given once."""
    each = {odds.title: told(odds) for odds in compared}
    common = [text for text in told(compared[0]) if all(text in own for own in each.values())]
    yield from map(Line, common)
    for title, own in each.items():
        yield from (Line(f"{title}: {text}") for text in own if text not in common)


def notes_blocks(compared: Sequence[Odds]) -> Iterator[Block]:
    """The lines of a plan that were skipped, and why."""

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
    certain, lesser, numbers = [], [], list[Block]()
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
        elif len(values) > 1 and flags and all(s.numeric for s in spreads.values()):
            numbers += _field_blocks(name, spreads)  # Their long charts would bury who fell.
        elif len(values) > 1:
            yield from _field_blocks(name, spreads)
        elif values != {NOT_REACHED} and (values != {"none"} or len(fields) == 1):
            certain.append(f"{name if ':' in name else name.lower()} {value_words(values.pop())}")
    for chart in (_flags_chart(group, names, compared) for group, names in flags.items()):
        if any(any(series.values) for series in chart.series):
            yield chart
        else:
            certain.append(f"{chart.caption.lower()} none")
    yield from numbers
    if lesser:
        titles = [odds.title for odds in compared] if compared[1:] else ["Comes to"]
        yield Grid(("At the end", *titles), tuple(lesser))
    if not fields:
        yield Line("Nothing here is left to chance.")
    if certain:
        yield Line(f"{_SURELY[compared[0].method]}: {_by_sheet(certain)}.")


def _by_sheet(told: Iterable[str]) -> str:
    """A sheet is named once, before all its values."""
    parts = (text.rpartition(": ") for text in told)
    runs = ((name, [part[2] for part in run]) for name, run in groupby(parts, lambda part: part[0]))
    return "; ".join(f"{name}: {', '.join(run)}" if name else "; ".join(run) for name, run in runs)


def _gist(spread: Spread | None) -> str:
    if spread is None or len(spread.chances) == 1:
        return value_words(next(iter(spread.chances))) if spread else ""
    if spread.numeric:
        low, high = (label(spread.quantile(share)) for share in (0.05, 0.95))
        usually = f", mostly {low} to {high}" if low != high else ""
        return f"about {figure(round(float(spread.mean), 1))}{usually}"
    likeliest = sorted(spread.chances.items(), key=lambda item: -item[1])[:2]
    return ", ".join(f"{value_words(value)} ({percent(chance)})" for value, chance in likeliest)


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
    bins = bars_of(list(spreads.values()))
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
        yield Grid(("", "Mean", "Spread", *QUANTILES), rows)


def _quantile_labels(spread: Spread) -> list[str]:
    return [label(spread.quantile(share)) for share in QUANTILES.values()]


def fraction_blocks(odds: Odds) -> Iterator[Block]:
    """Every value with its chance as a fraction."""
    yield Heading(odds.title, ("odds",))
    yield Line(f"Read as: {odds.reading}")
    yield Line(method_of(odds))
    for field, spread in odds.spreads.items():
        rows = tuple((value_words(v), percent(float(p)), str(p)) for v, p in spread.ordered)
        mean = f"Mean {spread.mean}" if spread.numeric else ""
        yield Grid((field.capitalize(), "Chance", "Exactly"), rows, mean)
