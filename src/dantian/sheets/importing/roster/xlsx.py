"""Excel workbooks, in and out."""

import io
import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles import Font
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import COMMENTS_NS, SHEET_MAIN_NS

from dantian.errors import Invalid
from dantian.sheets.importing.roster.worksheet import (
    Budget,
    Pages,
    Worksheet,
    date_text,
    number_text,
)

_LONGEST_CELL = 32_767
_MAIN = f"{{{SHEET_MAIN_NS}}}"
# Quoted words, colours and locales say nothing of how a number is shown.
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')
_THREADED = re.compile(r"\A\[Threaded comment\].*?\nComment:", re.DOTALL)


def read(data: bytes, budget: Budget) -> dict[str, Worksheet]:
    """A formula gives its last result."""
    # In its other mode openpyxl makes an object for every cell of a merged block, however large.
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
    reader.read()
    paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    found = dict[str, Worksheet]()
    for page in reader.wb.worksheets:
        sheet = found[page.title] = Worksheet(hidden=page.sheet_state != "visible")
        page.reset_dimensions()  # The size that a worksheet claims for itself is often wrong.
        for row in page.rows:
            budget.spend(len(row) + 1)
            sheet.rows.append([*map(_text, row)])
        _read_layout(sheet, reader.archive, paths[page.title])
        sheet.comments += _comments(reader.archive, paths[page.title])
    return found


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return _unescaped(value or "")
    if isinstance(value, bool):
        return str(value).upper()
    shown = _shown(cell.number_format)
    if isinstance(value, int) and "%" not in shown:
        return str(value)
    if isinstance(value, int | float):
        return number_text(value, percent="%" in shown)
    if isinstance(value, datetime):
        return date_text(value, day="d" in shown, year="y" in shown)
    return str(value)


@lru_cache(maxsize=256)
def _shown(number_format: str) -> str:
    return _LITERAL.sub("", number_format).lower()


def _unescaped(text: str) -> str:
    return str(unescape(text)).replace("\r\n", "\n").replace("\r", "\n").strip()


def _read_layout(sheet: Worksheet, archive: ZipFile, path: str) -> None:
    """What openpyxl does not give while it streams: merged, hidden and uncalculated cells."""
    number, columns = 0, set[int]()
    width = max(map(len, sheet.rows), default=0)
    with archive.open(path) as part:
        for _, node in iterparse(part):
            if node.tag == f"{_MAIN}row":
                number = int(node.get("r", number + 1))
                if _is_hidden(node, "ht"):
                    sheet.hidden_rows.append(number - 1)
                _keep_formulas(sheet, node)
                node.clear()
            elif node.tag == f"{_MAIN}col" and _is_hidden(node, "width"):
                last = min(int(node.attrib["max"]), width)
                columns.update(range(int(node.attrib["min"]) - 1, last))
            elif node.tag == f"{_MAIN}mergeCell":
                left, top, right, bottom = range_boundaries(node.attrib["ref"])
                sheet.merged.append((top - 1, left - 1, bottom - 1, right - 1))
    sheet.hidden_columns = sorted(columns)


def _is_hidden(node: Element, size: str) -> bool:
    return node.get("hidden") in ("1", "true") or float(node.get(size, 1)) == 0


def _keep_formulas(sheet: Worksheet, row: Element) -> None:
    """One that was never worked out stays as it was typed, so as not to pass for a blank."""
    for cell in row:
        formula = cell.find(f"{_MAIN}f")
        if formula is not None and cell.get("t", "n") == "n" and not cell.findtext(f"{_MAIN}v"):
            number, column = coordinate_to_tuple(cell.attrib["r"])
            sheet.rows[number - 1][column - 1] = f"={formula.text or '...'}"


def _comments(archive: ZipFile, path: str) -> Iterator[tuple[int, int, str]]:
    if (links := get_rels_path(path)) not in archive.namelist():
        return
    for link in get_dependents(archive, links).find(COMMENTS_NS):
        for comment in fromstring(archive.read(link.target)).iter(f"{_MAIN}comment"):
            row, column = coordinate_to_tuple(comment.attrib["ref"].partition(":")[0])
            text = "".join(run.text or "" for run in comment.iter(f"{_MAIN}t"))
            yield row - 1, column - 1, _THREADED.sub("", _unescaped(text)).strip()


def written(pages: Pages) -> bytes:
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
