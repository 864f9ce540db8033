"""Spreadsheet files as rows of text, and back. Nothing here knows what a sheet is."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice

from dantian.errors import Invalid
from dantian.sheets.importing.roster.worksheet import Budget, Rows, Worksheet

MOST_UNPACKED = 10_000_000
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

    def width(separator: str) -> tuple[int, int]:
        first = islice(rows(separator, strict=False), _SEARCHED)
        # Under a wrong separator, quoted cells fall apart and keep their quotes.
        whole = ([cell for cell in row if cell and '"' not in cell] for row in first)
        widths = [(len(row), is_header(row)) for row in whole]
        headers = [cells for cells, header in widths if header]
        return max(headers, default=0), sum(cells > 1 for cells, _ in widths)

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


def worksheets(data: bytes, name: object) -> dict[str, Worksheet]:
    """Those of an .xlsx or .ods file, by their titles."""
    import warnings
    from zipfile import ZipFile

    try:
        with ZipFile(io.BytesIO(data)) as packed, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in packed.infolist()) > MOST_UNPACKED:
                raise Invalid(f"{name} unpacks to over the limit of {MOST_UNPACKED // 10**6} MB.")
            if "content.xml" in packed.namelist():
                from dantian.sheets.importing.roster import ods

                return ods.read(packed, Budget(name))
            from dantian.sheets.importing.roster import xlsx

            return xlsx.read(data, Budget(name))
    except Invalid:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in zip, XML or openpyxl.
        raise Invalid(
            f"{name} is no workbook that can be read. Save it as .xlsx, .ods or CSV."
        ) from error
