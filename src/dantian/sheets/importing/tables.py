"""Spreadsheet files as rows of text, and back. Nothing here knows what a sheet is."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Any

from dantian.errors import Invalid

Rows = list[list[str]]
Pages = Mapping[str, Sequence[Sequence[object]]]
"""A workbook: each worksheet's rows, under its title."""

MOST_UNPACKED = 10_000_000
_MOST_CELLS = 2_000_000
_LONGEST_CELL = 32_767
_SEARCHED = 50

# A spreadsheet runs the first kind, and turns the second into a date or a number.
_ACTIVE = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r\n]|[\d\s/.:,e-]+$)")  # noqa: RUF001


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can run as a formula. Excel reads UTF-8 only after the mark."""

    def cell(value: object) -> object:
        if isinstance(value, float):
            return format(Decimal(repr(value)), "f")
        return f"'{value}" if isinstance(value, str) and _ACTIVE.match(value) else value

    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return "\ufeff" + text.getvalue()


def csv_rows(text: str, is_header: Callable[[Sequence[str]], bool]) -> Rows:
    """The rows, under whichever separator gives the widest header."""

    def rows(separator: str, *, strict: bool) -> Iterator[list[str]]:
        lines = io.StringIO(text, newline="")
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

    def width(separator: str) -> int:
        first = islice(rows(separator, strict=False), _SEARCHED)
        return max((sum(map(bool, row)) for row in first if is_header(row)), default=0)

    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    separator, found = max(",;\t|", key=width), Rows()
    try:
        found.extend([*map(_unguarded, row)] for row in rows(separator, strict=True))
    except csv.Error as error:
        # Text after a closing quote is harmless. A quote left open would swallow the rows below.
        if "end of data" in str(error):
            raise Invalid("A quotation mark is never closed.").within(
                f"row {len(found) + 1}"
            ) from None
        found = [[*map(_unguarded, row)] for row in rows(separator, strict=False)]
    return found


def _unguarded(cell: str) -> str:
    return (cell[1:] if cell[:1] == "'" and _ACTIVE.match(cell, 1) else cell).strip()


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def workbook_rows(data: bytes, name: object) -> dict[str, Rows]:
    """Each worksheet's cells as text. A formula gives its last result."""
    import warnings
    from zipfile import ZipFile

    try:
        with ZipFile(io.BytesIO(data)) as packed, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in packed.infolist()) > MOST_UNPACKED:
                raise Invalid(f"{name} unpacks to over the limit of {MOST_UNPACKED // 10**6} MB.")
            return _pages(data, name)
    except Invalid:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in zip, XML or openpyxl.
        raise Invalid(
            f"{name} is no workbook that can be read. Save it as .xlsx or CSV."
        ) from error


def _pages(data: bytes, name: object) -> dict[str, Rows]:
    from openpyxl import load_workbook

    results, typed = (
        load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
    )
    pages, cells = dict[str, Rows](), 0
    for page in results.worksheets:
        formulas = typed[page.title]
        # The size that a worksheet claims for itself is often wrong.
        page.reset_dimensions()
        formulas.reset_dimensions()
        rows = pages[page.title] = []
        for row, sources in zip(page.rows, formulas.values, strict=True):
            if (cells := cells + len(row) + 1) > _MOST_CELLS:
                raise Invalid(f"{name} is over the limit of {_MOST_CELLS:,} cells.")
            rows.append([*map(_cell_text, row, sources)])
            while rows[-1] and not rows[-1][-1]:
                rows[-1].pop()
        while rows and not rows[-1]:
            rows.pop()
    return pages


def _cell_text(cell: Any, source: object) -> str:
    # A formula that was never worked out is kept as it was typed, so as not to pass for a blank.
    value = source if cell.value is None and cell.data_type == "n" else cell.value
    if isinstance(value, float):
        return format(Decimal(f"{value:.15g}"), "f")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).strip()


def workbook_bytes(pages: Pages) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.active)
    for title, rows in pages.items():
        page = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                if len(str(value)) > _LONGEST_CELL:
                    cause = "This holds more than a workbook's cell can. Export as CSV or TOML."
                    raise Invalid(cause).within(f'{title} "{row[0]}"')
                if value == "":
                    continue
                cell = page.cell(number, column, value)
                if isinstance(value, str):
                    # It is no formula, and Excel will not make a date of what is typed over it.
                    cell.data_type, cell.number_format = "s", "@"
        if rows[0][0] == "name":
            page.freeze_panes = "B2"
            for cell in page[1]:
                cell.font = Font(bold=True)
        for cells in page.columns:
            widest = max(len(str(cell.value or "")) for cell in cells)
            page.column_dimensions[cells[0].column_letter].width = min(widest, 50) + 2
    book.save(saved := io.BytesIO())
    return saved.getvalue()
