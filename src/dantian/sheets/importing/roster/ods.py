"""LibreOffice workbooks. Every library for them needs compiled code, which a browser lacks."""

import re
from collections.abc import Iterator
from datetime import datetime
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from dantian.sheets.importing.roster.worksheet import Budget, Worksheet, date_text, number_text

_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "style")
)
_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")
_MOST_SPACES = 100


def read(archive: ZipFile, budget: Budget) -> dict[str, Worksheet]:
    """A formula gives its last result."""
    content = fromstring(archive.read("content.xml"))
    (book,) = content.iter(f"{_OFFICE}spreadsheet")
    hidden = {
        style.get(f"{_STYLE}name")
        for style in content.iter(f"{_STYLE}style")
        if any(part.get(f"{_TABLE}display") == "false" for part in style)
    }
    found = dict[str, Worksheet]()
    for table in book.findall(f"{_TABLE}table"):
        sheet = Worksheet(hidden=table.get(f"{_TABLE}style-name", "") in hidden)
        for row, numbers in _repeated(table, f"{_TABLE}table-row", "rows"):
            _read_row(sheet, row, numbers, budget)
        width = max(map(len, sheet.rows), default=0)
        for column, numbers in _repeated(table, f"{_TABLE}table-column", "columns"):
            if _is_hidden(column):
                sheet.hidden_columns += range(numbers.start, min(numbers.stop, width))
        found[table.attrib[f"{_TABLE}name"]] = sheet
    return found


def _repeated(table: Element, tag: str, way: str) -> Iterator[tuple[Element, range]]:
    """Each row or column, with the numbers of all that it stands for."""
    start = 0
    for node in table.iter(tag):
        stop = start + _count(node, f"{way}-repeated")
        yield node, range(start, stop)
        start = stop


def _count(node: Element, what: str) -> int:
    return max(int(node.get(f"{_TABLE}number-{what}", 1)), 1)


def _is_hidden(node: Element) -> bool:
    return node.get(f"{_TABLE}visibility", "visible") != "visible"


def _read_row(sheet: Worksheet, row: Element, numbers: range, budget: Budget) -> None:
    texts, column, top = list[str](), 0, numbers.start
    for cell in (node for node in row if node.tag in _CELLS):
        times = _count(cell, "columns-repeated")
        down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if (down, across) != (1, 1):
            sheet.merged.append((top, column, top + down - 1, column + across - 1))
        if (comment := cell.find(f"{_OFFICE}annotation")) is not None:
            sheet.comments.append((top, column, _paragraphs(comment)))
        # A row ends with thousands of empty cells, and a worksheet with a million empty rows.
        if text := _text(cell):
            budget.spend((column + times - len(texts)) * len(numbers))
            texts += [""] * (column - len(texts)) + [text] * times
        column += times
    if texts:
        budget.spend(top - len(sheet.rows))
        sheet.rows += ([] for _ in range(len(sheet.rows), top))
        sheet.rows += (list(texts) for _ in numbers)
        if _is_hidden(row):
            sheet.hidden_rows += numbers


def _text(cell: Element) -> str:
    kind, shown = cell.get(f"{_OFFICE}value-type"), _paragraphs(cell)
    if shown.startswith(("#", "Err:")) and shown.strip("#"):
        return shown  # A formula that failed has the value 0.
    if kind in ("float", "currency", "percentage"):
        return number_text(float(cell.attrib[f"{_OFFICE}value"]), percent=shown.endswith("%"))
    if kind == "boolean":
        return cell.attrib[f"{_OFFICE}boolean-value"].upper()
    if kind == "date":
        value = datetime.fromisoformat(cell.attrib[f"{_OFFICE}date-value"])
        parts = re.findall(r"\w+", shown)
        short = len(parts) == 2
        year = not short or value.day not in (int(part) for part in parts if part.isdecimal())
        return date_text(value, day=not (short and year), year=year)
    return shown


def _paragraphs(node: Element) -> str:
    return "\n".join("".join(_words(part)) for part in node.findall(f"{_TEXT}p")).strip()


def _words(node: Element) -> Iterator[str]:
    yield node.text or ""
    for part in node:
        if part.tag == f"{_TEXT}s":
            yield " " * min(int(part.get(f"{_TEXT}c", 1)), _MOST_SPACES)
        elif part.tag == f"{_TEXT}tab":
            yield "\t"
        elif part.tag == f"{_TEXT}line-break":
            yield "\n"
        else:
            yield from _words(part)
        yield part.tail or ""
