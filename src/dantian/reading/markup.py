"""A post in BBCode, Markdown or plain text, as headings, lines and tables of plain words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise


@dataclass
class Line:
    number: int
    text: str
    style: str = ""
    """What sets the whole line off, as a heading is: a spoiler's title, bold type or a colon."""
    apart: bool = False
    """An empty line comes before it."""


@dataclass
class Table:
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    headed: bool = False
    """Its first row is marked as a header."""


Item = Line | Table
END = "end"
"""The style of the empty line that stands for the end of a spoiler."""
STRUCK = "struck"

_TAGS = (
    "b|i|u|color|size|font|center|left|right|justify|indent|quote|icode|url|img|user"
    "|heading|h[1-6r]|sub|sup|ispoiler|table|tabs?|slide|accordion|article|box|border|fieldset"
)
_TAG = re.compile(rf"\[/?(?:{_TAGS})(?:[= ][^\[\]\n]*)?\]", re.I)
_PLAIN = re.compile(r"\[(plain|noparse)\]((?:(?!\[\1\]).)*?)\[/\1\]|\\([!-/:-@\[-`{-~])", re.I)
_FOLD = re.compile(
    r"""\[spoiler(?:=["']?([^\[\]\n]*?)["']?)?\]|<details>\s?<summary>([^<\n]*)</summary>"""
    r"|(\[/spoiler\]|</details>)",
    re.I,
)
_BOX = re.compile(r"\[/?(?:code|list)(?:=[^\[\]\n]*)?\]", re.I)
_ROW = re.compile(r"\[tr\b[^\[\]\n]*\]((?:(?!\[tr\b).)*?)\[/tr\]", re.I | re.S)
_CELL = re.compile(r"\[t[dh]\b[^\[\]\n]*\](.*?)(?=\[/?t[dh]\b|$)", re.I | re.S)
_STRUCK = re.compile(r"\[s\]((?:(?!\[s\]).)*?)\[/s\]|~~([^\n]+?)~~", re.I)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|__)(?=\S)([^*\n]+?)\1(?!\*)")
_SET_OFF = re.compile(r"#{1,6}(?= )|(?:\[(?:b|u|size|center|heading|h\d)\b[^\]]*\]|\*\*)+", re.I)
_BULLET = re.compile(r"(?:[-*•·▪◦–—>]+|\d{1,2}[.)])\s+|\[\*\]\s*|#{1,6} ")
_RULE = re.compile(r"[-=_*~─|:\s]{3,}|```\w*|-+ post \d+ of \d+ -+")
_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")
# Marks for what is found before the text is cut into lines. None can be typed.
_NEXT_CELL, _HEADER, _BREAK, _TITLE, _CLOSE, _INNER_BREAK, _FILLER = map(chr, range(0xFDD0, 0xFDD7))
_HIDDEN = {ord(mark): 0xFDD8 + n for n, mark in enumerate("[]*_|~#<>`\\-=")}
_SHOWN: dict[int, int | None] = {hidden: mark for mark, hidden in _HIDDEN.items()}
# Posts break tags and mentions with a space of no width.
_SHOWN |= {ord(_INNER_BREAK): ord("\n"), 0x200B: None}


def items_of(text: str) -> list[Item]:
    text = re.sub("\r\n?", "\n", text).replace("\xa0", " ")
    if "[/b]" in text.lower() and "**" not in text:
        # In BBCode, stars and backslashes inside a line are only themselves.
        text = re.sub(r"(?<=[^\[\n])\*(?!\s)|\\(?![\[\]])", lambda m: m[0].translate(_HIDDEN), text)
    text = _PLAIN.sub(lambda kept: (kept[2] or kept[3] or "").translate(_HIDDEN), text)
    text = _FOLD.sub(_fold_marks, _ROW.sub(_row_marks, text)).replace("[*]", f"{_BREAK}[*]")
    text = _BOX.sub(f"{_BREAK}---{_BREAK}", text)
    lines = [
        (number, part)
        for number, line in enumerate(text.split("\n"), 1)
        for part in line.split(_BREAK)
        if part.strip() or _BREAK not in line
    ]
    return [*_items(lines)]


def _fold_marks(fold: re.Match[str]) -> str:
    return _BREAK + (_CLOSE if fold[3] else _TITLE + (fold[1] or fold[2] or "")) + _BREAK


def _row_marks(row: re.Match[str]) -> str:
    cells = (cell.strip().replace("\n", _INNER_BREAK) for cell in _CELL.findall(row[1]))
    marked = "".join(_NEXT_CELL + cell for cell in cells)
    marked += _HEADER * ("[td" not in row[1].lower())
    return _BREAK + marked + _BREAK + f"\n{_BREAK}" * row[0].count("\n")


def _bare(markup: str) -> str:
    text = _EMPHASIS.sub(r"\2", _TAG.sub("", markup))
    return text.strip().translate(_SHOWN)


def _items(lines: Sequence[tuple[int, str]]) -> Iterator[Item]:
    table, apart, at = Table(), False, 0
    while at < len(lines):
        number, raw = lines[at]
        at += 1
        struck = [one or other for one, other in _STRUCK.findall(raw)]
        yield from (Line(number, _bare(words), STRUCK) for words in struck)
        raw = _STRUCK.sub("", raw)
        if cells := _cells(raw.removesuffix(_HEADER)):
            table.headed |= raw.endswith(_HEADER) or bool(_RULE.fullmatch(raw))
            table.rows += [] if _RULE.fullmatch(raw) else [(number, cells)]
            continue
        if table.rows:
            yield table
            table = Table()
        if raw == _CLOSE:
            yield Line(number, "", END)
        elif not _bare(raw.lstrip(_TITLE)) or _RULE.fullmatch(raw.strip()):
            apart = apart or not raw.strip()
        elif rows := _aligned(lines, at - 1):
            at += len(rows) - 1
            yield Table(_joined(rows), headed=apart and not lines[at - len(rows) - 1][1].strip())
        else:
            yield _line(number, raw.strip(), apart)
            apart = False
    yield from [table] if table.rows else []


def _cells(line: str) -> list[str]:
    if line.startswith(_NEXT_CELL):
        return [*map(_bare, line.split(_NEXT_CELL)[1:])]
    if re.fullmatch(r"\|.+\|", line := line.strip()):
        return [*map(_bare, line[1:-1].split("|"))]
    return [*map(_bare, line.split("\t"))] if "\t" in line and not _BULLET.match(line) else []


def _line(number: int, raw: str, apart: bool) -> Line:
    if raw[0] == _TITLE:
        return Line(number, _bare(raw[1:]), "spoiler", apart)
    bullet, opening = _BULLET.match(raw), _SET_OFF.match(raw)
    text = _bare(raw[bullet.end() if bullet else 0 :])
    whole = opening and (raw[0] == "#" or re.search(r"(\[/\w+\]|\*):?$", raw))
    if whole and opening and ": " not in text:
        return Line(number, text.removesuffix(":"), opening[0].lower(), apart)
    if ruled := re.fullmatch(r"([=~-]{2,}) ?(.+?) ?\1", text):
        return Line(number, ruled[2], ruled[1], apart)
    if text.endswith((":", " ...")) and ": " not in text and not bullet:
        return Line(number, text.removesuffix(":").removesuffix(" ..."), text[-1], apart)
    return Line(number, text, "", apart)


def _aligned(lines: Sequence[tuple[int, str]], start: int) -> list[tuple[int, list[str]]]:
    """The rows of a table that is set with spaces, as a terminal shows one."""
    head = _by_width(lines[start][1].rstrip())
    gaps = [set(range(gap.start(), gap.end() - 1)) for gap in _GAP.finditer(head)]
    first = _GAP.split(head.strip())[0]
    if not gaps or re.search(r"[:.,;\[*]", first) or _BULLET.match(head.strip()):
        return []
    rows, indent = [], len(head) - len(head.lstrip())
    for at in range(start, len(lines)):
        line = _by_width(lines[at][1])
        clear = [{n for n in gap if not line[n : n + 2].strip()} for gap in gaps]
        ended = not line.strip() or _RULE.fullmatch(line.strip()) or line.endswith(" ...")
        if ended or line[:indent].strip() or not all(clear):
            break
        rows.append((lines[at][0], line))
        gaps = clear
    cuts = [*pairwise([0, *map(min, gaps), None])]
    # A terminal has no markup, so whatever looks like it is text.
    shown = _SHOWN | {ord(_FILLER): None}
    return [(n, [line[a:b].translate(shown).strip() for a, b in cuts]) for n, line in rows]


def _by_width(line: str) -> str:
    """The line with a place for each cell of a terminal that it takes."""
    if line.isascii():
        return line
    from wcwidth import wcswidth

    seen = line.replace("\u200b", "")
    return "".join(letter + _FILLER * (wcswidth(letter) == 2) for letter in seen)


def _joined(rows: Sequence[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """A row with no first cell goes on from the one above."""
    joined = [rows[0]]
    for number, cells in rows[1:]:
        if cells[0]:
            joined.append((number, cells))
        else:
            above = joined[-1][1]
            above[:] = ("\n".join(filter(None, both)) for both in zip(above, cells, strict=True))
    return joined
