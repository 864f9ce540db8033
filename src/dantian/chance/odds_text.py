"""Odds as blocks, for people to read."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from dantian.chance.bars import bars_of, field_words, label, short_words, value_words
from dantian.chance.spread import QUANTILES, Odds, Skip, Spread
from dantian.chance.summary import asked_of, mean_words, summary_of
from dantian.engine.blocks import Block, Chart, Grid, Heading, Line, Series
from dantian.numbers import percent

_MOST_SKIPS = 6
_FEW = 10
"""Fewer trials than this may all agree by luck, and so claim too small a margin."""
_SURELY = {"exact": "Always", "approximate": "All but certain", "simulated": "In every trial"}


def method_of(odds: Odds) -> str:
    """How they were found, and how far they may be out."""
    why = f", because {odds.why}" if odds.why else ""
    if odds.method == "exact":
        return "Exact" + (f", less a tail of {odds.tail:.0e}." if odds.tail > 1e-14 else ".")
    within = f"within {odds.margin * 100:.1f} points"
    if odds.method == "approximate":
        return f"Approximate{why}. Each chance is {within}, with rare exceptions."
    claim = f"Each chance is {within}"
    if odds.goal and (times := odds["repeats"].among_numbers()).chances:
        if times.trials < _FEW:
            claim = f"The average rests on too few to be trusted. {claim}"
        elif times.margin:
            share = math.ceil(100 * times.margin / times.mean)
            claim = f"The average is within {share}% and each chance {within}"
    return f"Simulated with {odds.trials:,} trials{why}. {claim}, 95 times in 100."


def assumptions_of(odds: Odds) -> list[str]:
    """A sentence for each, since one may hold a list of its own."""
    told = [
        f"{'Also assumes' if n else 'Assumes'}: {each}." for n, each in enumerate(odds.policies)
    ]
    return told + ([f"This is not a fresh start: {odds.start}."] if odds.start else [])


def odds_blocks(*compared: Odds) -> Iterator[Block]:
    """One set of odds, or several side by side."""
    first, found = compared[0], [*field_blocks(compared)]
    titles = " | ".join(odds.title for odds in compared)
    yield Heading(titles if compared[1:] else first.heading or titles, ("odds",))
    if summary := summary_of(*compared):
        yield Line(summary)
    elif found and isinstance(found[-1], Line):
        yield found.pop()  # What is certain is then the answer.
    yield from _by_title(compared, lambda odds: [odds.caution] if odds.caution else [])
    yield from (Line(f"Read as: {odds.reading}") for odds in compared if odds.reading)
    yield from _by_title(compared, lambda odds: [method_of(odds), *assumptions_of(odds)])
    yield from notes_blocks(compared)
    yield from found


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
        likeliest = sorted(odds.skips, key=lambda skip: -skip.times)[:_MOST_SKIPS]
        met = odds.goal and odds["repeats"].probability(0)
        skips = [_skip_words(skip, odds) for skip in odds.skips if skip in likeliest]
        return [*([] if met else odds.notes), *skips]

    return _by_title(compared, told)


def _skip_words(skip: Skip, odds: Odds) -> str:
    times = skip.times / skip.chance
    about = "" if math.isclose(times, round(times)) else "about "
    often = f"{about}{round(times)} times" if times >= 1.5 else ""
    if skip.chance > 1 - 1e-9:
        how = f"is skipped {often or f'{about}once'}" if odds.goal else "is always skipped"
    else:
        chance = percent(skip.chance, min(odds.places, 0 if 0.01 <= skip.chance <= 0.99 else 2))
        how = f"may be skipped{f' {often}' if often else ''} ({chance} likely)"
    # Its numbers are those of one trial.
    varies = any(map(str.isdigit, skip.cause)) and (odds.goal or skip.chance < 1 - 1e-9)
    called = odds.called.get(skip.line, skip.text)
    return f"{called} {how}. {'For example: ' if varies else ''}{skip.cause}"


def field_blocks(compared: Sequence[Odds]) -> Iterator[Block]:
    """A chart of each value that varies, a table of the lesser ones, and what is certain."""
    first, certain, lesser, numbers = compared[0], {}, [], list[Block]()
    every = dict.fromkeys(field for odds in compared for field in odds.spreads)
    fields = [field for field in every if field not in first.unsaid]
    flags = _flags_by_name(fields, compared)
    asked = "repeats" if first.goal else asked_of(compared)
    fields.sort(key=lambda field: field != asked)
    for field in (field for field in fields if field.partition(".")[0] not in flags):
        having = [odds for odds in compared if field in odds.spreads]
        name = short_words(f"{first.unit}s" if first.goal and field == asked else field, fields)
        values = {value for odds in having for value in odds[field].chances}
        if field in first.minor:
            lesser.append((name, *(_gist(field, odds) for odds in compared)))
        elif len(values) > 1 and flags and all(odds[field].numeric for odds in having):
            numbers += _field_blocks(name, field, having)  # Their long charts would bury who fell.
        elif len(values) > 1:
            yield from _field_blocks(name, field, having)
        elif field != asked and _worth_telling(field, value := values.pop(), asked, fields):
            certain[name if ":" in name else name.lower()] = value_words(value)
    for chart in (_flags_chart(group, names, compared) for group, names in flags.items()):
        if any(any(series.values) for series in chart.series):
            yield chart
        else:
            certain[chart.caption.lower()] = "none"
    yield from numbers
    if lesser:
        titles = [odds.title for odds in compared] if compared[1:] else ["Comes to"]
        yield Grid(("At the end", *titles), tuple(lesser))
    if not fields:
        yield Line("Nothing here is left to chance.")
    if certain:
        whose = f" for {first.whose}" if first.whose and not asked else ""
        told = _by_sheet(f"{name} {value}" for name, value in certain.items())
        yield Line(f"{_SURELY[first.method]}{whose}: {told}.")


def _worth_telling(field: str, value: object, asked: str, fields: Sequence[str]) -> bool:
    """Of a value that is certain. Beside an answer, a result that comes to nothing is no news."""
    if value == "none":
        return len(fields) == 1
    return not asked or "." in field or value not in (0, "false")


def _by_sheet(told: Iterable[str]) -> str:
    """A sheet is named once, before all its values."""
    parts = (text.rpartition(": ") for text in told)
    runs = ((name, [part[2] for part in run]) for name, run in groupby(parts, lambda part: part[0]))
    return "; ".join(f"{name}: {', '.join(run)}" if name else "; ".join(run) for name, run in runs)


def _gist(field: str, odds: Odds) -> str:
    if (spread := odds.spreads.get(field)) is None or len(spread.chances) == 1:
        return value_words(next(iter(spread.chances))) if spread else ""
    if spread.numeric:
        low, high = (label(spread.quantile(share)) for share in (0.05, 0.95))
        usually = f", mostly {low} to {high}" if low != high else ""
        return f"about {mean_words(spread, odds)}{usually}"
    likeliest = sorted(spread.chances.items(), key=lambda item: -item[1])[:2]
    return ", ".join(f"{value_words(v)} ({percent(p, odds.places)})" for v, p in likeliest)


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
        # Only exact odds can call a thing certain.
        most = 1 if odds.method == "exact" else 1 - 1e-9
        return min(float(spread.probability(True)), most) if spread else None

    series = (Series(odds.title, tuple(chance(odds, name) for name in names)) for odds in compared)
    labels = tuple(name.replace("_", " ") for name in names)
    return Chart(field_words(group), labels, tuple(series), places=_places(compared))


def _places(compared: Iterable[Odds]) -> int:
    return min(odds.places for odds in compared)


def _moments(spread: Spread, odds: Odds) -> tuple[str, str]:
    places = odds.places_of(spread)
    mean, deviation = (round(float(each), places) for each in (spread.mean, spread.deviation))
    return f"{mean:.{max(places, 0)}f}", f"{deviation:.{max(places, 0)}f}"


def _field_blocks(name: str, field: str, compared: Sequence[Odds]) -> Iterator[Block]:
    spreads = [odds[field] for odds in compared]
    numeric, first = all(spread.numeric for spread in spreads), spreads[0]
    if numeric and len(spreads) == 1:
        mean, deviation = _moments(first, compared[0])
        low, middle, high = (label(first.quantile(share)) for share in (0.05, 0.5, 0.95))
        name += f": mean {mean if isinstance(first.mean, float) else first.mean}"
        name += f", spread {deviation}, median {middle}"
        name += f", 90% from {low} to {high}" if low != high else ""
    bins = bars_of(spreads)
    series = tuple(
        Series(
            odds.title,
            tuple(sum(float(s.chances.get(v, 0)) for v in held) for held in bins.values()),
        )
        for odds, s in zip(compared, spreads, strict=True)
    )
    yield Chart(name, tuple(bins), series, cumulative=numeric, places=_places(compared))
    if numeric and len(spreads) > 1 and len(bins) > 5:
        rows = tuple(
            (odds.title, *_moments(odds[field], odds), *_quantile_labels(odds[field]))
            for odds in compared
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
