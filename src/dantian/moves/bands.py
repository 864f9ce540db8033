"""The stretch of totals that gives each outcome."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import inf
from typing import Final, NamedTuple

from dantian.errors import Invalid
from dantian.reading.numbers import read_number
from dantian.reading.spans import FILLER
from dantian.reading.words import Phrases, Words, phrases

OTHERWISE: Final = "otherwise"

_UPWARDS = phrases("+ | (or|and) (more|higher|above|over|better|up)")
_DOWNWARDS = phrases("- | (or|and) (less|fewer|lower|below|under|worse)")
_TO = phrases("- | to | through | . .")
_SIGNS = Phrases(
    {
        "at least | >= | ≥": (0, inf),
        "above | over | more than | >": (1, inf),
        "at most | <= | ≤ | up to": (-inf, 0),
        "below | under | less than | <": (-inf, -1),
    }
)


class Band(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        if self.low == -inf:
            return "any total" if self.high == inf else f"{self.high:.0f} or less"
        if self.high == inf:
            return f"{self.low:.0f}+"
        if self.low == self.high:
            return f"{self.low:.0f}"
        return f"{self.low:.0f}{' to ' if self.low < 0 else '-'}{self.high:.0f}"


_WORDS = Phrases({"success": Band(0, inf), "failure": Band(-inf, -1)})
_REST = phrases("otherwise | (anything|everything)? else | any total? | always")


def _number(words: Words) -> int | None:
    hundred = words.key() == "00"
    number = read_number(words)
    if number is None or number.percent or number.value.denominator != 1:
        return None
    return 100 if hundred else int(number.value)


def read_band(words: Words) -> Band | None:
    """The totals that come next, such as "7-9", "10+" or "below 7". On a d100, "00" is 100."""
    if reach := words.take(_SIGNS, "sign"):
        first = _number(words)
        return None if first is None else Band(first + reach[0], first + reach[1])
    if (first := _number(words)) is None:
        return None
    if words.take(_UPWARDS, "sign"):
        return Band(first, inf)
    after = words.at
    if words.take(_TO, FILLER) and (last := _number(words)) is not None and last >= first:
        return Band(first, last)
    words.back(after)
    # In a table's row, the dash of "6 - Rain" is no sign.
    if words.length(_DOWNWARDS) > 1 or (words.length(_DOWNWARDS) and not words.key(1)):
        words.take(_DOWNWARDS, "sign")
        return Band(-inf, first)
    return Band(first, first)


@lru_cache(maxsize=16_384)
def band_of(text: str) -> Band | None:
    """None is "otherwise"."""
    words = Words(text)
    if not text or (words.take(_REST, "band") and words.done):
        return None
    band = words.take(_WORDS, "band") or words.attempt(read_band)
    return words.reading(band).sure('Write totals like "7-9", "10+" or "6 or less".')


def check_bands(texts: Sequence[str], reach: Band) -> None:
    """Refuse outcomes that overlap, or that leave out a total that the roll can reach."""
    numbered = [(band_of(text), number) for number, text in enumerate(texts, 1)]
    bands = sorted((band, number) for band, number in numbered if band)
    if (rests := [number for band, number in numbered if band is None])[1:]:
        raise Invalid(f"Outcomes {rests[0]} and {rests[1]} both need their totals.")
    for (one, first), (other, second) in pairwise(bands):
        if other.low <= one.high:
            shared = Band(other.low, min(one.high, other.high))
            raise Invalid(
                f'Outcomes {first} ("{one}") and {second} ("{other}") both have {shared}.'
            )
    covered, after = reach.low, ""
    for band, number in [*bands, (Band(reach.high + 1, inf), 0)] if not rests else ():
        if covered < band.low and covered <= reach.high and covered != inf:
            gap = Band(covered, min(band.low - 1, reach.high))
            place = after or f', before outcome {number} ("{band}")' if number or after else ""
            raise Invalid(f"No outcome has {gap}{place}.")
        covered, after = max(covered, band.high + 1), f', after outcome {number} ("{band}")'


class Lookup:
    """Finds the outcome for a total. One that an effect takes past the ends gets the nearest."""

    def __init__(self, texts: Sequence[str]) -> None:
        bands = [(band_of(text), index) for index, text in enumerate(texts)]
        self._bands = sorted((band, index) for band, index in bands if band)
        self._lows = [band.low for band, _ in self._bands]
        self._rest = next((index for band, index in bands if band is None), None)

    def __call__(self, total: int) -> int:
        at = max(bisect_right(self._lows, total) - 1, 0)
        band, index = self._bands[at] if self._bands else (None, 0)
        within = band is not None and band.low <= total <= band.high
        return index if within or self._rest is None else self._rest
