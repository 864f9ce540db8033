"""Odds at a glance, to stand beside the button that rolls them."""

from collections.abc import Iterator
from typing import NamedTuple

from dantian.chance.bars import field_words
from dantian.chance.spread import Odds, Spread
from dantian.numbers import figure, percent

_MOST_ROWS = 4
_MOST_WORDS = 5
_MOST_OUTCOMES = 8
_MOST_BARS = 40


class Chance(NamedTuple):
    label: str
    text: str
    share: float | None = None
    """For something that happens or does not."""
    bars: tuple[float, ...] = ()
    """For a number: the chance of each value in turn."""


def at_a_glance(odds: Odds, only: str = "") -> list[Chance]:
    """With `only`, the likeliest values of that one field."""
    places = odds.places
    if only and len((named := odds.spreads[only]).chances) > 1:
        likeliest = sorted(named.chances.items(), key=lambda each: -each[1])[:_MOST_OUTCOMES]
        return [Chance(str(word), percent(float(p), places), float(p)) for word, p in likeliest]
    rows: list[Chance] = []
    seen: list[Spread] = []
    first = 0
    # One number of a list says little without its place, so those come last.
    for field, spread in sorted(odds.spreads.items(), key=lambda each: each[0][-1:].isdecimal()):
        if len(spread.chances) > 1 and not (spread.numeric and spread in seen):
            seen.append(spread)
            rows += _chances(field_words(field, odds.spreads), spread, places)
            first = first or len(rows)
    return rows[: max(_MOST_ROWS, first)]


def _chances(label: str, spread: Spread, places: int) -> Iterator[Chance]:
    if spread.numeric and spread.ordered[0][0] == 0 == spread.quantile(0.9):
        share = 1 - float(spread.chances[0])
        yield Chance(f"{label}: any", percent(share, places), share)
    elif spread.numeric:
        low, high = (_rounded(spread.quantile(share)) for share in (0.05, 0.95))
        mean = _rounded(spread.mean)
        usually = f"{low} to {high}" if low != high else low
        yield Chance(label, f"about {mean}, usually {usually}", bars=_bars(spread))
    elif "true" in spread.chances:
        share = float(spread.chances["true"])
        yield Chance(label, percent(share, places), share)
    else:
        for value, chance in spread.ordered[:_MOST_WORDS]:
            word = value if isinstance(value, str) else figure(value)
            yield Chance(f"{label}: {word}", percent(float(chance), places), float(chance))


def _rounded(value: float) -> str:
    return figure(round(float(value), 1 if abs(value) < 20 else None))


def _bars(spread: Spread) -> tuple[float, ...]:
    low, high = (round(spread.quantile(share)) for share in (0.001, 0.999))
    width = (high - low) // _MOST_BARS + 1
    bars = [0.0] * ((high - low) // width + 1)
    for value, chance in spread.ordered:
        if low <= round(value) <= high:
            bars[(round(value) - low) // width] += float(chance)
    return tuple(bars)
