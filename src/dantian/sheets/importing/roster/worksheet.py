"""A worksheet's cells as text, with what else a spreadsheet shows of them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct

from dantian.errors import Invalid

Rows = list[list[str]]
Pages = Mapping[str, Sequence[Sequence[object]]]
"""A workbook to be written: each worksheet's rows, under its title."""

MOST_CELLS = 2_000_000
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Worksheet(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Rows and columns are counted from 0."""

    rows: Rows = []
    hidden: bool = False
    hidden_rows: list[int] = []
    hidden_columns: list[int] = []
    merged: list[tuple[int, int, int, int]] = []
    """The top, left, bottom and right of each block. Its text is in the first cell alone."""
    comments: list[tuple[int, int, str]] = []
    """Each with its row and column."""

    def covered(self) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
        """Each cell that a merged block covers, with the block's first cell."""
        width, budget = max(map(len, self.rows), default=0), Budget("The worksheet")
        for top, left, bottom, right in self.merged:
            rows = range(max(top, 0), min(bottom + 1, len(self.rows)))
            columns = range(max(left, 0), min(right + 1, width))
            budget.spend(len(rows) * len(columns))
            cells = ((row, column) for row in rows for column in columns)
            yield from ((cell, (top, left)) for cell in cells if cell != (top, left))


class Budget:
    """Counts cells, since a small file can claim billions."""

    def __init__(self, name: object) -> None:
        self._name, self._left = name, MOST_CELLS

    def spend(self, cells: int) -> None:
        self._left -= cells
        if self._left < 0:
            raise Invalid(f"{self._name} is over the limit of {MOST_CELLS:,} cells.")


def number_text(value: float, *, percent: bool = False) -> str:
    """To the 15 digits that a spreadsheet keeps.

    >>> number_text(0.1 + 0.2), number_text(0.75, percent=True)
    ('0.3', '75%')
    """
    if percent:
        return number_text(value * 100) + "%"
    return format(Decimal(f"{value:.15g}"), "f")


def date_text(value: date, *, day: bool, year: bool) -> str:
    """With only the parts that the cell shows, which tell a date from a 2/6 that became one."""
    if not year:
        return f"{value.day}-{MONTHS[value.month - 1]}"
    if not day:
        return f"{MONTHS[value.month - 1]}-{value.year % 100:02}"
    return str(value).removesuffix(" 00:00:00")


def column_letters(index: int) -> str:
    """
    >>> column_letters(0), column_letters(27)
    ('A', 'AB')
    """
    return column_letters(index // 26 - 1) + chr(ord("A") + index % 26) if index >= 0 else ""
