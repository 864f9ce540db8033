"""A table as a forum or a spreadsheet has it: a row to a line, each with its numbers or none."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from dantian.moves.bands import read_band
from dantian.reading.markup import lines_of
from dantian.reading.words import Words

_DICE = re.compile(r"\b\d{0,2}d(?:\d{1,4}|%)(?!\w)", re.IGNORECASE)
_CHANGE = re.compile(
    r"\b(?:lose|gain|take|suffer|heal|recover|spend|pay|mark)s? \d|(?<!\S)[-+−]\d", re.IGNORECASE
)
_GAP = " \t:.)|–—-,;"


class Pasted(NamedTuple):
    move: dict[str, Any]
    """The table, as a sheets file has it."""
    headings: list[str]
    """The lines above its rows."""
    unread: list[str]
    """Lines among numbered rows that have no number."""


def lines_in(text: str) -> Iterator[str]:
    for line in lines_of(text):
        cells = " | ".join(cell.text for cell in line.cells) if line.cells else line.text
        number = line.lead if line.lead[:1].isdigit() else ""
        if told := f"{number} {cells}".strip(" |"):
            yield told


def pasted_table(lines: Iterable[str], name: str = "") -> Pasted:
    """
    >>> pasted_table(["Weather (d6)", "1-4: Clear", "5–6 Rain"]).move["outcomes"]
    [{'on': '1-4', 'say': 'Clear'}, {'on': '5-6', 'say': 'Rain'}]
    """
    rows = [(line, _row(line)) for line in lines]
    first = next((at for at, (_, row) in enumerate(rows) if row), None)
    if first is None or sum(bool(row) for _, row in rows) * 2 < len(rows) - first:
        # With no numbers, each line is a row, but for a first one that names the table.
        first = 0 if name else 1
        rows[first:] = ((line, {"say": line}) for line, _ in rows[first:])
    headings = [line for line, _ in rows[:first]]
    dice = next((found[0] for line in headings if (found := _DICE.search(line))), "")
    title = re.sub(r"\(\s*\)", "", _DICE.sub("", headings[0])).strip(_GAP) if headings else ""
    move = {"name": name or title or "Table", "roll": dice}
    move_with_rows = {**move, "outcomes": [row for _, row in rows[first:] if row]}
    return Pasted(move_with_rows, headings, [line for line, row in rows[first:] if not row])


def looks_like_a_rule(words: str) -> bool:
    """Whether an outcome's words speak of dice or of a change, which words alone do not make."""
    return bool(_DICE.search(words) or _CHANGE.search(words))


def _row(line: str) -> dict[str, str] | None:
    # The first cell alone holds the totals: "3 | 4 goblins" is not 3 to 4.
    words = Words(line, 0, line.find("|") if "|" in line else None)
    if _DICE.match(line) or (band := read_band(words)) is None:
        return None
    rest = line[words.tokens[words.at - 1].end :]
    say = rest.lstrip(_GAP).replace(" | ", ": ")
    return {"on": str(band), "say": say} if say and rest[0] in _GAP else None
