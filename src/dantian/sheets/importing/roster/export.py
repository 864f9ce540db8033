"""A campaign's sheets as tables, which read back the same."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dantian.engine import Character, Game
from dantian.engine.schema.shapes import Fields, Shape, Text, fields_of
from dantian.engine.sheets import About
from dantian.sheets.importing import cells
from dantian.sheets.importing.roster import values
from dantian.sheets.importing.roster.worksheet import Pages

PLAIN_KEYS = ("game", "title")
"""The keys above the sheets whose values are written as they are, and not as TOML."""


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
            keys = document[section].items()
            pages[section] = [[key, cells.written(shape.shapes[key], held)] for key, held in keys]
    pages[About.section] = [
        [key, cells.written(Text(), held) if key in PLAIN_KEYS else cells.as_toml(held)]
        for key, held in document.items()
        if key not in game.kinds
    ]
    return pages


def stacked(pages: Pages) -> Iterator[Sequence[object]]:
    """Several tables in one file."""
    for number, (title, rows) in enumerate(pages.items()):
        if number:
            yield []
        yield [title]
        yield from rows


def _flat(shape: Fields, held: Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], object]]:
    """A struct with fixed parts, such as attributes, has a column for each."""
    for field, value in held.items():
        inner = shape.shapes[field]
        if isinstance(inner, Fields) and value:
            yield from (((field, *path), cell) for path, cell in _flat(inner, value))
        else:
            yield (field,), values.written(inner, value)


def _order(shape: Shape, path: Sequence[str]) -> list[int]:
    """The name, the game's own keys, and last those that every sheet has."""
    if not (path and isinstance(shape, Fields)):
        return []
    shared = path[0] != "name" and path[0] in Character.__struct_fields__
    place = list(shape.shapes).index(path[0])
    return [shared, place, *_order(shape.shapes[path[0]], path[1:])]
