"""Finding the tables on a worksheet, and the heading of each column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest

from dantian.engine import Game
from dantian.names import fold, tidy
from dantian.sheets.account import Origin
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import described, means_name, section_named, words_of
from dantian.sheets.importing.roster.worksheet import Worksheet, column_letters

_SEARCHED = 20
_RULED = re.compile(r":?-{3,}:?")
_PEOPLE = re.compile(
    r"who|((foe|enemy|opponent|rival|monster|hero|person|member|disciple)s?|enemies)( name)?"
)
_NO_HEADING = re.compile(r"[+-]?[\d.,/% ]+|true|false", re.IGNORECASE)


@dataclass
class Row:
    index: int
    cells: list[str]
    hidden: bool = False
    comments: dict[int, str] = field(default_factory=dict)
    spread: dict[int, int] = field(default_factory=dict)
    """For each cell that is merged with one to its left, that one's column."""

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if 0 <= column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass
class Column:
    index: int
    label: str
    group: str = ""
    """The heading above its own, such as "Attributes" above "Str"."""
    hidden: bool = False

    def __str__(self) -> str:
        return f"{self.group} {self.label}".strip()


@dataclass
class Table:
    """The rows of a worksheet that hold one kind of record."""

    page: str
    """The worksheet's title, if the file has several."""
    section: str | None
    rows: list[Row]
    hidden: bool
    hidden_columns: frozenset[int]
    turned: bool = False
    """Its rows are the worksheet's columns."""

    def origin(self, text: str, row: int = -1, column: int = -1) -> Origin:
        """Where a cell, a whole row or a whole column stands."""
        if self.turned:
            row, column = column, row
        place = [self.page] if self.page else []
        if row >= 0:
            place.append(_place(row, across=False))
        if column >= 0:
            place.append(_place(column, across=True))
        return Origin(", ".join(place), text, row + 1, column + 1, self.page)

    def column_name(self, index: int) -> str:
        return _place(index, across=not self.turned)

    def sideways(self) -> "Table":
        held = {row.index: row.cells for row in self.rows}
        whole = (held.get(index, []) for index in range(max(held) + 1))
        rows = [
            Row(index, list(cells), index in self.hidden_columns)
            for index, cells in enumerate(zip_longest(*whole, fillvalue=""))
        ]
        for row in self.rows:
            for column, comment in row.comments.items():
                rows[min(column, len(rows) - 1)].comments[row.index] = comment
            for column, source in row.spread.items():
                if 0 < source < column < len(rows) and row is not self.rows[0]:
                    rows[column].cells[row.index] = row[source]
        hidden = frozenset(row.index for row in self.rows if row.hidden)
        rows = [row for row in rows if row.filled]
        return replace(self, rows=rows, hidden_columns=hidden, turned=True)


@dataclass
class Headed:
    """A table with its headings told from its body."""

    table: Table
    columns: list[Column]
    named: int
    """The column of names."""
    titles: list[Row]
    header: list[Row]
    body: list[Row]

    @cached_property
    def exported(self) -> bool:
        """Whether dantian wrote it. Then its cells are exact, and no row is a remark or a total."""
        return {"name", "hidden"} <= {column.label for column in self.columns}


def _place(index: int, *, across: bool) -> str:
    return f"column {column_letters(index)}" if across else f"row {index + 1}"


def is_header(game: Game | None, row: Sequence[str]) -> bool:
    return any(_heads_names(game, cell) for cell in row) or [*map(fold, row[:1])] == ["game"]


def rows_of(sheet: Worksheet) -> list[Row]:
    """A merged cell counts for every row that it covers."""
    hidden = set(sheet.hidden_rows)
    rows = [Row(index, list(cells), index in hidden) for index, cells in enumerate(sheet.rows)]
    for (index, column), (top, left) in sheet.covered():
        row = rows[index]
        if column != left:
            row.spread[column] = left
        elif not row[column] and top >= 0:
            row.cells += [""] * (column + 1 - len(row.cells))
            row.cells[column] = rows[top][left]
    beyond = dict[int, Row]()
    for index, column, comment in sheet.comments:
        row = rows[index] if 0 <= index < len(rows) else beyond.setdefault(index, Row(index, []))
        row.comments[column] = comment
    return [*rows, *beyond.values()]


def tables_of(game: Game, title: str, sheet: Worksheet, *, alone: bool) -> Iterator[Table]:
    """A new table starts after a gap, with its kind or with other headings."""
    usual, hidden = section_named(game, title), frozenset(sheet.hidden_columns)
    tables, apart = [Table("" if alone else title, usual, [], sheet.hidden, hidden)], True
    for row in rows_of(sheet):
        table, filled = tables[-1], row.filled
        if apart and len(filled) == 1 and (named := section_named(game, filled[0])):
            tables.append(replace(table, section=named, rows=[]))
        elif (start := _new_table(game, table, row)) is not None:
            tables.append(replace(table, section=usual, rows=[*table.rows[start:], row]))
            del table.rows[start:]
        elif not all(map(_RULED.fullmatch, filled)) or row.comments:
            table.rows.append(row)
        apart = not filled
    return (table for table in tables if table.rows)


def _new_table(game: Game, table: Table, row: Row) -> int | None:
    """Where a second table begins, if this row is its header: after a gap, and under any title."""
    rows = table.rows
    if not rows or table.section not in (None, *game.sheets):
        return None
    titled = rows[-1].index == row.index - 1 and len(rows[-1].filled) == 1
    start = len(rows) - 1 if titled else len(rows)
    if not start or rows[start - 1].index == row.index - 1 - titled:
        return None
    if not is_header(game, row.filled[:1]) and "name" not in map(fold, row.cells):
        return None
    headers = [old.filled for old in rows[:start] if is_header(game, old.cells)]
    labels = not any(map(_NO_HEADING.fullmatch, row.filled))
    return start if headers and labels and row.filled not in headers else None


def headed(intake: Intake, table: Table) -> Headed | None:
    """None if no row of the table looks like headings."""
    if (found := _header_row(intake, table.rows)) is None:
        return None
    top, named = found
    titles, rows = table.rows[:top], table.rows[top:]
    if named == 0 and _is_sideways(intake, table.section, rows):
        table = replace(table, rows=rows).sideways()
        header, body = table.rows[:1], table.rows[1:]
    elif rows[1:] and _is_under(rows[0], rows[1], named):
        header, body = rows[:2], rows[2:]
    elif titles and _is_over(titles[-1], rows[0], named):
        header, body = [titles.pop(), rows[0]], rows[1:]
    else:
        header, body = rows[:1], rows[1:]
    width = max(len(row.cells) for row in (*header, *body))
    return Headed(table, [*_columns(table, header, width, named)], named, titles, header, body)


def _header_row(intake: Intake, rows: Sequence[Row]) -> tuple[int, int] | None:
    """Its place among the rows, and its column of names."""
    # A title may look like a heading, but it stands alone in its row.
    least = 2 if any(len(row.filled) > 1 for row in rows) else 1
    for top, row in enumerate(rows):
        if len(row.filled) < least:
            continue
        called = [n for n, label in enumerate(row.cells) if _heads_names(intake.game, label)]
        if plainly := [n for n in called if "name" in words_of(row[n]).split()]:
            return top, plainly[0]
        below = rows[top + 1 : top + _SEARCHED]
        if below and "name" in map(fold, below[0].cells):
            continue
        first = _first_words(row, below)
        if first in called:
            return top, first
        if first is not None and top < _SEARCHED and _heads_keys(intake, row, first):
            return top, first
        if called:
            return top, called[0]
    return None


def _heads_names(game: Game | None, label: str) -> bool:
    return means_name(game, label) or bool(_PEOPLE.fullmatch(fold(label[:80])))


def _first_words(row: Row, below: Sequence[Row]) -> int | None:
    """The first column that has words, and mostly different ones."""
    for column in range(len(row.cells)):
        texts = [each[column] for each in below if each[column] not in ("", "-")]
        if texts and not any(map(_NO_HEADING.fullmatch, texts)) and 2 * len({*texts}) > len(texts):
            return column
    return None


def _heads_keys(intake: Intake, row: Row, names: int) -> bool:
    """Whether the game knows two or more of a row's words as keys, but not that over the names."""
    kinds = [intake.labels(section) for section in described(intake.game)]
    labels = [label for label in row.filled[: 2 * _SEARCHED] if not _NO_HEADING.fullmatch(label)]
    known = any(sum(map(kind.knows, labels)) > 1 for kind in kinds)
    return known and not any(kind.knows(row[names]) for kind in kinds)


def _is_under(upper: Row, lower: Row, named: int) -> bool:
    """Whether the row below the one with "Name" has headings too."""
    parts = [n for n, cell in enumerate(lower.cells) if cell and not upper[n]]
    return (
        lower.index == upper.index + 1
        and lower[named] in ("", upper[named])
        and bool(parts)
        and not any(map(_NO_HEADING.fullmatch, lower.filled))
    )


def _is_over(upper: Row, lower: Row, named: int) -> bool:
    """Whether the row above the one with "Name" groups its headings."""
    groups = [n for n, cell in enumerate(upper.cells) if cell]
    return (
        lower.index == upper.index + 1
        and any(n > named for n in groups)
        and all(lower[n] and not _NO_HEADING.fullmatch(upper[n]) for n in groups)
    )


def _columns(table: Table, header: Sequence[Row], width: int, named: int) -> Iterator[Column]:
    upper, lower, group = header[0], header[-1], ""
    for n in range(width):
        # CSV keeps no merging: there a group reaches as far as the next one.
        if upper[n] or not lower[n] or (upper.spread and n not in upper.spread):
            group = upper[n] if lower[n] not in ("", upper[n]) and n != named else ""
        label = upper[n] if n == named and not lower[n] else lower[n] or upper[n]
        yield Column(n, tidy(label), tidy(group), n in table.hidden_columns)


def _is_sideways(intake: Intake, section: str | None, rows: Sequence[Row]) -> bool:
    """Whether the keys run down the first column, with a column for each sheet."""
    kinds = [intake.labels(each) for each in ([section] if section else described(intake.game))]
    if any(labels.knows(label) for labels in kinds for label in rows[0].cells[1:]):
        return False
    names = {fold(name) for _, name in intake.world.every_key()}
    down = [row[0] for row in rows[1:_SEARCHED] if row.filled[1:] and fold(row[0]) not in names]
    return any(2 * sum(map(labels.knows, down)) > len(down) for labels in kinds)
