"""Rows as CSV in which no text can run as a formula, or act on a terminal."""

from collections.abc import Iterable, Sequence

from dantian.render.words import printable
from dantian.sheets.importing.roster.tables import csv_text


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    return csv_text([printable(c) if isinstance(c, str) else c for c in row] for row in rows)
