"""Rows as CSV in which no text can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from dantian.render.words import printable

# A spreadsheet runs the first kind, and turns the second into a date or a number.
_ACTIVE = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]|[\d\s/.:,e-]+$")  # noqa: RUF001


def _cell(value: object) -> object:
    if isinstance(value, float):
        return format(Decimal(repr(value)), "f")
    if isinstance(value, str):
        return "'" * bool(_ACTIVE.match(value)) + printable(value)
    return value


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()
