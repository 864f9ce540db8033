"""Rosters: a row for each sheet, and a column for each key.

A file may hold several tables, each on a worksheet or under a row that names its kind. A state,
such as the house rules, is a table with a row for each key.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from dantian.engine import Character, Game
from dantian.engine.schema.shapes import Anything, Fields, Shape, Text, fields_of
from dantian.engine.sheets import About
from dantian.errors import Invalid, Refused
from dantian.names import fold
from dantian.sheets.account import Origin
from dantian.sheets.importing import cells
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot, means_name, section_named, words_of
from dantian.sheets.importing.tables import Pages, Rows

Numbered = list[tuple[int, list[str]]]

_WORDS = ("game", "title")
_SAMPLE = 20
_SUMS = ("total", "totals", "sum", "average", "grand total")
_RULED = re.compile(r":?-{3,}:?")


def is_header(game: Game | None, row: Sequence[str]) -> bool:
    return any(means_name(game, cell) for cell in row) or [*map(fold, row[:1])] == ["game"]


def game_in(pages: Mapping[str, Rows]) -> str | None:
    """The game that an exported roster names."""
    rows = (row for page in pages.values() for row in page if row[:1] == ["game"])
    return next((row[1] for row in rows if len(_filled(row)) == 2), None)


def read(intake: Intake, pages: Mapping[str, Rows], kind: str | None) -> None:
    for title, rows in pages.items():
        for section, table in _tables(intake.game, title, rows):
            roster = _Roster(intake, f"{title}, " if len(pages) > 1 else "", table)
            if section is None or section in intake.game.sheets:
                roster.sheets(section or kind)
            else:
                roster.state(section)
    if not (intake.drafts or intake.heading):
        raise Invalid('No sheets were found. A roster needs a column headed "Name", with rows.')


def _filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell]


def _tables(game: Game, title: str, rows: Rows) -> Iterator[tuple[str | None, Numbered]]:
    section, table, apart = section_named(game, title), Numbered(), True
    for number, row in enumerate(rows, 1):
        filled = _filled(row)
        if apart and len(filled) == 1 and (named := section_named(game, filled[0])):
            yield from [(section, table)] if table else []
            section, table = named, []
        elif (start := _new_table(game, section, table, number, row)) is not None:
            yield section, table[:start]
            section, table = section_named(game, title), [*table[start:], (number, row)]
        elif not all(map(_RULED.fullmatch, filled)):
            table.append((number, row))
        apart = not filled
    yield from [(section, table)] if table else []


def _new_table(
    game: Game, section: str | None, table: Numbered, number: int, row: list[str]
) -> int | None:
    """Where a second table begins, if this row is its header: after a gap, and under any title."""
    if section not in (None, *game.sheets) or "name" not in map(fold, row):
        return None
    titled = bool(table) and table[-1][0] == number - 1 and len(_filled(table[-1][1])) == 1
    above = table[: len(table) - titled]
    headers = [_filled(old) for _, old in above if is_header(game, old)]
    apart = headers and above[-1][0] < number - 1 - titled
    return len(above) if apart and _filled(row) not in headers else None


class _Roster:
    def __init__(self, intake: Intake, page: str, rows: Numbered) -> None:
        self._intake, self._page, self._rows = intake, page, rows
        self._row, self._column = "row", "column"

    def _at(self, number: int) -> str:
        return f"{self._page}{self._row} {number if self._row == 'row' else _letters(number)}"

    def _across(self, index: int) -> str:
        return f"{self._column} {_letters(index + 1) if self._row == 'row' else index + 1}"

    def _origin(self, text: str, number: int = 0, index: int = -1) -> Origin:
        """A cell, a row or a column."""
        across = self._across(index) if index >= 0 else ""
        place = (
            ", ".join(filter(None, (self._at(number), across))) if number else self._page + across
        )
        row, column = (number, index + 1) if self._row == "row" else (index + 1, number)
        return Origin(place, text, row, column, self._page.removesuffix(", "))

    def _pass_over(self, number: int, row: Sequence[str], why: str) -> None:
        told = f"left out, as {why}"
        self._intake.note(self._origin(", ".join(_filled(row)), number), told, understood=False)

    def state(self, section: str) -> None:
        intake = self._intake
        draft = None if section == About.section else intake.draft(section, "", section)
        for number, row in self._rows:
            key, *texts = _filled(row)
            with intake.claim(self._origin(", ".join(_filled(row)), number), draft) as claim:
                if len(texts) > 1:
                    raise Invalid(f"Each row of {section} is one key and its value.")
                if draft is None and texts:
                    claim.read_as = key
                    intake.heading[key] = cells.read(
                        Text() if key in _WORDS else Anything(), texts[0], []
                    )
                elif draft and texts:
                    field = draft.labels.shape.field(key)
                    spot = Spot((field,), draft.labels.shape.shapes[field])
                    draft.take(claim, spot, texts[0])

    def sheets(self, section: str | None) -> None:
        intake, rows = self._intake, self._rows
        headers = (n for n, (_, row) in enumerate(rows) if is_header(intake.game, row))
        # A title may look like a heading, but it stands alone in its row.
        wide = any(len(_filled(row)) > 1 for _, row in rows)
        top = next((n for n in headers if len(_filled(rows[n][1])) > wide), None)
        if top is None:
            return self._pass_over(*rows[0], 'no column here is headed "Name"')
        for number, row in rows[:top]:
            self._pass_over(number, row, "a title")
        self._rows = rows[top:]
        if self._is_sideways(section):
            self._turn()
        (_, header), *body = self._rows
        called = [n for n, label in enumerate(header) if means_name(intake.game, label)]
        named = min(called, key=lambda n: "name" not in words_of(header[n]).split())
        body = [*self._with_sheets(header, body, named)]
        columns = {
            n: texts
            for n in range(len(header))
            if n != named and (texts := [row[n] for _, row in body if row[n:] and row[n]][:_SAMPLE])
        }
        noun = " ".join(word for word in words_of(header[named]).split() if word != "name")
        section = (
            section
            or section_named(intake.game, noun)
            or intake.likeliest(
                {header[n]: texts for n, texts in columns.items()},
                [r[named] for _, r in body if r[named:]],
            )
        )
        intake.note(self._origin(header[named], index=named), f"the names of {section}")
        return self._read(section, header, body, named, columns)

    def _is_sideways(self, section: str | None) -> bool:
        """Whether the keys run down the first column, with a column for each sheet."""
        intake, header = self._intake, self._rows[0][1]
        if not means_name(intake.game, header[0]):
            return False
        down = [row[0] for _, row in self._rows[1:_SAMPLE] if row[1:]]
        kinds = [intake.labels(each) for each in ([section] if section else intake.game.sheets)]
        if any(labels.knows(label) for labels in kinds for label in header[1:]):
            return False
        names = {fold(name) for _, name in intake.world.every_key()}
        down = [label for label in down if fold(label) not in names]
        return any(2 * sum(map(labels.knows, down)) > len(down) for labels in kinds)

    def _turn(self) -> None:
        rows = dict(self._rows)
        whole = (rows.get(number, []) for number in range(1, max(rows) + 1))
        turned = enumerate(map(list, zip_longest(*whole, fillvalue="")), 1)
        self._rows = [(number, row) for number, row in turned if any(row)]
        self._row, self._column = self._column, self._row

    def _with_sheets(
        self, header: list[str], body: Numbered, named: int
    ) -> Iterator[tuple[int, list[str]]]:
        numbers, wide = {number for number, _ in self._rows}, len(_filled(header)) > 2
        for number, row in body:
            first, *others = _filled(row)
            if row == header:
                continue
            if wide and not others and (number - 1 not in numbers or first[0] == "#"):
                self._pass_over(number, row, "a remark")
            elif fold(first) in _SUMS and first in row[: named + 1] and "hidden" not in header:
                self._pass_over(number, row, "a total")
            else:
                yield number, row

    def _read(
        self,
        section: str,
        header: list[str],
        body: Numbered,
        named: int,
        columns: dict[int, list[str]],
    ) -> None:
        intake, spots, own = self._intake, dict[int, Spot](), list[int]()
        doubts = dict[int, str]()
        for n, texts in columns.items():
            try:
                if (spot := intake.labels(section).spot(header[n], texts)) is None:
                    own.append(n)
                elif twin := [self._across(m) for m in spots if spots[m].path == spot.path]:
                    raise Invalid(f'"{header[n]}" gives {".".join(spot.path)}, as {twin[0]} does.')
                else:
                    spots[n] = spot
            except Refused as error:
                doubts[n] = error.cause
        # A whole list is set before any column that adds one entry to it.
        order = sorted(spots, key=lambda n: len(spots[n].path))
        kept = dict[int, dict[str, None]]()
        for number, row in body:
            name = cells.read(Text(), row[named], []) if row[named:] else None
            place = self._at(number) + (f' "{name[:80]}"' if name else "")
            draft = intake.draft(section, name or "", place)
            if stray := _filled(row[len(header) :]):
                with intake.claim(self._origin(", ".join(stray), number, len(header)), draft):
                    raise Invalid("It stands under no heading.")
            for n in (n for n in (*order, *own, *doubts) if row[n:] and row[n]):
                with intake.claim(self._origin(row[n], number, n), draft, header[n]) as claim:
                    if n in doubts:
                        raise Invalid(doubts[n])
                    if n in own:
                        label = header[n] or self._across(n).capitalize()
                        kept.setdefault(n, {})[draft.keep(claim, label, row[n])] = None
                    elif aside := draft.take(claim, spots[n], row[n]):
                        claim.read_as = f'{spots[n]}, without "{", ".join(aside)}"'
                        claim.understood = False
        for n, label in enumerate(header):
            column = self._origin(label, index=n)
            if n in kept:
                told = f"kept as {' or '.join(kept[n])}"
                intake.note(column, told, understood=[*kept[n]] == ["notes"])
            elif label and n != named and n not in doubts:
                intake.note(column, spots.get(n, "empty"))


def _letters(number: int) -> str:
    """A column as a spreadsheet names it."""
    return _letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def written(game: Game, document: Mapping[str, Any]) -> Pages:
    """The data of a sheets file as tables: the characters, the other sheets, then the states."""
    pages: dict[str, Sequence[Sequence[object]]] = {}
    for section in dict.fromkeys([*game.characters, *game.sheets, *game.kinds]):
        shape = fields_of(game.kinds[section])
        if section in game.sheets and section in document:
            # With a second cell in every row, no name can be taken for a title or a remark.
            rows = [dict(_flat(shape, {"hidden": False} | held)) for held in document[section]]
            paths = sorted({path for row in rows for path in row}, key=lambda p: _order(shape, p))
            header = [".".join(path) for path in paths]
            pages[section] = [header, *([row.get(path, "") for path in paths] for row in rows)]
        elif section in document:
            values = document[section].items()
            pages[section] = [[key, cells.written(shape.shapes[key], held)] for key, held in values]
    pages[About.section] = [
        [key, cells.written(Text(), held) if key in _WORDS else cells.as_toml(held)]
        for key, held in document.items()
        if key not in game.kinds
    ]
    return pages


def stacked(pages: Pages) -> Iterator[Sequence[object]]:
    """Several tables in one file."""
    for number, (title, rows) in enumerate(pages.items()):
        yield from [*[[]] * bool(number), [title], *rows]


def _flat(shape: Fields, values: Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], object]]:
    """A struct with fixed parts, such as attributes, has a column for each."""
    for field, value in values.items():
        inner = shape.shapes[field]
        if isinstance(inner, Fields) and value:
            yield from (((field, *path), cell) for path, cell in _flat(inner, value))
        else:
            yield (field,), cells.written(inner, value)


def _order(shape: Shape, path: Sequence[str]) -> list[int]:
    """The name, the game's own keys, and last those that every sheet has."""
    if not (path and isinstance(shape, Fields)):
        return []
    shared = path[0] != "name" and path[0] in Character.__struct_fields__
    place = list(shape.shapes).index(path[0])
    return [shared, place, *_order(shape.shapes[path[0]], path[1:])]
