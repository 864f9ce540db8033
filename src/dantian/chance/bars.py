"""The bars of a chart of odds: which values each holds, and what they and it are called."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Any

from dantian.chance.spread import Spread
from dantian.names import capitalised
from dantian.numbers import figure

_MOST_BARS = 30
_TRIMMED = 0.0005
_YES_OR_NO = {"true": "yes", "false": "no"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_DOT = re.compile(r"\.(?! )")


def label(value: Any) -> str:
    return value if isinstance(value, str) else figure(value)


def value_words(value: Any) -> str:
    return _YES_OR_NO.get(value) or label(value)


def bars_of(spreads: Sequence[Spread]) -> dict[str, list[Any]]:
    """The values under each label, for spreads that share a chart."""
    return _number_bins(spreads) | _word_bins(spreads)


def _word_bins(spreads: Sequence[Spread]) -> dict[str, list[Any]]:
    words = list(dict.fromkeys(v for s in spreads for v, _ in s.ordered if isinstance(v, str)))
    if set(words) == set(_YES_OR_NO):
        words = list(_YES_OR_NO)
    bins = {value_words(word): [word] for word in words[:_MOST_BARS]}
    return bins | ({"others": words[_MOST_BARS:]} if len(words) > _MOST_BARS else {})


def _number_bins(spreads: Sequence[Spread]) -> dict[str, list[Any]]:
    """Bars that cover every value: thin tails are gathered, and a long middle is banded."""
    held = [s if s.numeric else s.among_numbers() for s in spreads]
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
    return capitalised(head) + (f": {' '.join(parts)}" if parts else "")


def short_words(field: str, among: Collection[str] = ()) -> str:
    """The same for readers, who need not be told under what heading an entry is kept.

    >>> short_words("Bo.stress.mental.filled"), short_words("Bo.skills.Dodge.level")
    ('Bo: mental stress', 'Bo: Dodge level')
    """
    head, *parts = _DOT.split(field)
    if len(parts) == 3 and parts[2] == "filled":
        parts = [parts[1], parts[0]]
    elif len(parts) == 2 and parts[0].endswith("_by_aspect"):
        parts = [parts[1], parts[0].removesuffix("_by_aspect")]
    elif len(parts) > 2 and parts[1][:1].isupper() and parts[0] != "counters":
        parts = parts[1:]
    return field_words(".".join([head, *parts]), among)


def owned_words(field: str, among: Collection[str] = ()) -> str:
    """The same within a sentence.

    >>> owned_words("Bo.money"), owned_words("calendar.week"), owned_words("successes")
    ("Bo's money", "the calendar's week", 'successes')
    """
    owner, _, rest = short_words(field, among).partition(": ")
    if field[:1].islower():
        owner = owner[:1].lower() + owner[1:]
    if not rest:
        return owner
    return f"the {owner}'s {rest}" if field[:1].islower() else f"{owner}'s {rest}"
