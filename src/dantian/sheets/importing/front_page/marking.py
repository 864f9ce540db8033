"""Finding where a line gave each of its values."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from dantian.names import fold
from dantian.reading.markup import Plain
from dantian.sheets.importing.front_page.holdings import COUNT, REMARK, WORKED_OUT, Path, leaves
from dantian.sheets.importing.front_page.respelling import BOXES, NUMERAL, is_number, number_in
from dantian.sheets.importing.front_page.tags import Span
from dantian.sheets.importing.front_page.template import Slot
from dantian.sheets.layout import value_text

_NOWHERE = (0, 0)
_UNDER = re.compile(r"(?:(?<=/)|(?<=/ )|(?<=of ))\d+")


class Given(NamedTuple):
    """A value that some words gave."""

    path: Path
    value: Any
    span: Span
    """Where, if the reader could tell."""
    words: Plain
    typed: Any = None
    """What the reader made of the words, if it is text."""


class Marks:
    """The slots of a page. No two overlap, so a figure that stands twice has two meanings."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.slots: dict[Span, Slot] = {}
        self._taken = bytearray(len(source))

    def mark(self, values: Iterable[Given]) -> dict[Span, Slot]:
        """Mark the values of one line or entry, first those whose places are known."""
        self.slots = {}
        every = [each for given in values for each in self._parts(given)]
        for given in sorted(every, key=lambda given: given.span == _NOWHERE):
            if is_number(given.value):
                self._number(given, every)
            else:
                self._words(given)
        return self.slots

    def mark_remarks(self, spans: Iterable[Span]) -> dict[Span, Slot]:
        self.slots = {}
        for span in spans:
            self._take(span, Given(REMARK, None, span, Plain()))
        return self.slots

    def _parts(self, given: Given) -> Iterator[Given]:
        """A table is one slot if it stands by itself, so that it can gain and lose keys."""
        text = self.source[slice(*given.span)]
        if not isinstance(given.value, dict) or (
            text and "/" not in text and all(map(is_number, given.value.values()))
        ):
            yield given
            return
        for path, value in leaves(given.value, given.path):
            yield given._replace(path=path, value=value, typed=None)

    def _take(self, span: Span, given: Given, most: Given | None = None) -> bool:
        if span[0] >= span[1] or any(self._taken[slice(*span)]):
            return False
        self._taken[slice(*span)] = b"\1" * (span[1] - span[0])
        limit = (most.path, most.value) if most else ()
        self.slots[span] = Slot(self.source[slice(*span)], given.path, given.value, *limit)
        return True

    def _found(
        self, pattern: re.Pattern[str], given: Given, fits: Callable[[str], bool] = bool
    ) -> list[Span]:
        """Those within the value's own span, if it has one, come first."""
        words, (start, end) = given.words, given.span
        spans = [words.source_span(*m.span()) for m in pattern.finditer(words.text) if fits(m[0])]
        return sorted(spans, key=lambda span: not start <= span[0] < end)

    def _number(self, given: Given, every: list[Given]) -> None:
        others = (g for g in every if g.words is given.words and g.path != given.path)
        numbers = [each for each in others if is_number(each.value) and each.value >= given.value]
        most = next((g for g in numbers if g.span in (given.span, _NOWHERE)), None)
        drawn = self._found(BOXES, given) if most and given.span != _NOWHERE else []
        boxed = bool(drawn) and self._take(drawn[0], given, most)

        def equals(number: float) -> list[Span]:
            return self._found(NUMERAL, given, lambda numeral: number_in(numeral) == number)

        text = self.source[slice(*given.span)]
        first = NUMERAL.search(text)
        # As in "3/4 left".
        left = most and first and number_in(first[0]) == most.value - given.value != given.value
        if most and left and not boxed and "/" in text:
            self._take(equals(most.value - given.value)[0], given, most)
            return
        # A maximum that the rules do not agree with stays as it is only until theirs changes.
        under = self._found(_UNDER, given) if given.path[:2] == (WORKED_OUT, "maxima") else []
        any(self._take(span, given) for span in (*equals(given.value), *under))
        if text and not first and not BOXES.search(text):
            self._take(given.span, given)  # It is in words, as "Good Friend" is.

    def _words(self, given: Given) -> None:
        if given.value in (None, "", [], {}):
            return
        if not self._take(given.span, given) and not isinstance(given.value, bool):
            self._search(given)
        if isinstance(given.value, list) and given.span != _NOWHERE:
            # As in "Insights (1/3):".
            count = Given((*given.path, COUNT), len(given.value), _NOWHERE, given.words)
            counts = re.compile(rf"(?<=\(){count.value}(?=/\d+\):)")
            any(self._take(span, count) for span in self._found(counts, count))

    def _search(self, given: Given) -> None:
        typed = given.typed if isinstance(given.typed, str) else value_text(given.value)
        pattern = r"\s+".join(map(re.escape, typed.split()))
        if fold(typed.split()[0] if pattern else "\0") in fold(given.words.text):
            found = self._found(re.compile(rf"(?i)(?<!\w){pattern}(?!\w)"), given)
            any(self._take(span, given) for span in found)
