"""A post in BBCode, Markdown or plain text, as lines of plain words that know where they stood.

>>> [(line.lead, line.text, line.quoted) for line in lines_of("-[X] [b]Run[/b]\\n> [X] Hide")]
[('-', '[X] Run', False), ('', '[X] Hide', True)]
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Final

BOLD: Final = 1
UNDERLINED: Final = 2
ITALIC: Final = 4
LARGE: Final = 8
STRUCK: Final = 16
COVERED: Final = 32
"""In an inline spoiler."""
LITERAL: Final = 64
"""Escaped, so that it is no markup whatever it looks like."""

SPOILER: Final = "spoiler"
"""The style of the line that holds a spoiler's title."""
END: Final = "end"
"""The style of the empty line that stands for the end of a spoiler."""
RULE: Final = "rule"
"""The style of a line that is only a rule across the page."""

_MARKS = {
    "b": BOLD, "**": BOLD, "__": BOLD, "***": BOLD | ITALIC, "u": UNDERLINED, "i": ITALIC,
    "*": ITALIC, "_": ITALIC, "s": STRUCK, "strike": STRUCK, "del": STRUCK, "~~": STRUCK,
    "ispoiler": COVERED, "||": COVERED, "'''": BOLD, "''": ITALIC,
}  # fmt: skip
_MARKS |= dict.fromkeys(("size", "heading", "center", "h1", "h2", "h3", "h4", "h5", "h6"), LARGE)
TAGS = (
    "b|i|u|s|strike|del|colou?r|size|font|center|left|right|justify|align|indent|quote|icode|code"
    "|url|user|heading|h[1-6r]|sub|sup|i?spoiler|table|tr|td|th|tabs?|slide|accordion|article|box"
    "|border|fieldset|list|ul|ol|li|highlight"
)
_MARKUP = re.compile(
    rf"""(?P<newline>\r\n?|\n)
      | \[(?P<raw>plain|noparse)\](?P<literal>(?:(?!\[/?(?P=raw)\]).)*)\[/(?P=raw)\]
      | \\(?P<escaped>[!-/:-@\[-`{{-~])
      | (?P<nothing>\[(?P<media>img|media|attach)\b[^\[\]\n]*\][^\[\n]*\[/(?P=media)\]
          | !\[[^\[\]\n]*\]\([^()\n]*\) | [\u200b\ufeff] | </?(?:u|b|i|em|strong)> )
      | \[(?P<linked>[^\[\]\n]+)\]\(https?:[^()\s]*\)
      | \[(?P<closing>/)?(?P<tag>{TAGS})(?:[=\ ](?P<value>[^\[\]\n]*))?\]
      | <details>\s?<summary>(?P<summary>[^<\n]*)</summary> | (?P<details></details>)
      | (?P<item>\[\*\]) | (?P<pair>\*+|_+|~~+|\|\|+|''+)
      | \[\[(?:[^\[\]|\n]+\|)?(?P<page>[^\[\]|\n]+)\]\] """,
    re.IGNORECASE | re.VERBOSE,
)
_LEAD = re.compile(r"(?:[-–—] ?)+(?=[\[☒☑])|(?:[-*+•·▪◦‣○●–—→►▸]+|\d{1,2}[.)])\s+|[•▪◦‣]")
_QUOTE = re.compile(r"(?:> ?)+")
_HASHES = re.compile(r"(#{1,6}) +")
_RULE = re.compile(r"[-=_*~+\s─-╿]{3,}|\{\|.*|\|[-}]+|\}\}|(?:```|~~~)\w*|-+ post \d+ of \d+ -+")
_RULED = re.compile(r"([=~─━═-]{2,}) ?([^=~─━═\s-].*?) ?\1")
_FARTHEST = 2000
"""How far off the mark that closes an emphasis can be."""


@dataclass(frozen=True)
class Plain:
    """Words without their markup. Each letter has its place in the source, and its marks."""

    text: str = ""
    places: tuple[int, ...] = ()
    marks: bytes = b""

    def __getitem__(self, part: slice) -> Plain:
        return Plain(self.text[part], self.places[part], self.marks[part])

    def __add__(self, other: Plain | str) -> Plain:
        if isinstance(other, str):
            other = Plain(other, (self.places[-1:] or (0,)) * len(other), bytes(len(other)))
        return Plain(self.text + other.text, self.places + other.places, self.marks + other.marks)

    def strip(self) -> Plain:
        start = len(self.text) - len(self.text.lstrip())
        return self[start : start + len(self.text.strip())]

    def source_span(self, start: int = 0, end: int | None = None) -> tuple[int, int]:
        """Where a stretch of the text stands in the source."""
        places = self.places[start:end]
        return (places[0], places[-1] + 1) if places else (0, 0)

    def runs(self, mark: int) -> list[tuple[int, int]]:
        """The stretches that have a mark."""
        if not any(each & mark for each in set(self.marks)):
            return []
        marked = bytes(bool(each & mark) for each in self.marks)
        return [run.span() for run in re.finditer(b"\x01+", marked)]

    def all_marked(self) -> int:
        """The marks that every letter and figure has."""
        shared = 0xFF if any(map(str.isalnum, self.text)) else 0
        for marks in {
            m for letter, m in zip(self.text, self.marks, strict=True) if letter.isalnum()
        }:
            shared &= marks
        return shared


@dataclass(frozen=True)
class Line:
    number: int
    words: Plain = Plain()
    """What it says, without its lead and without what is struck through."""
    lead: str = ""
    """Its bullet, its number or its dashes, as they were typed. `[*]` gives "*"."""
    indent: int = 0
    style: str = ""
    """What sets the whole line off, as a heading is. Lines that look alike have the same."""
    apart: bool = False
    """An empty line comes before it."""
    quoted: bool = False
    struck: tuple[Plain, ...] = ()
    cells: tuple[Plain, ...] = ()
    """If it is a row of a BBCode table."""
    header: bool = False
    """Those cells are marked as a header."""

    @property
    def text(self) -> str:
        return self.words.text


def lines_of(source: str) -> list[Line]:
    """The lines that say anything. A spoiler's title and a list's item each begin a line."""
    scan, at = _Scan(source), 0
    for found in _MARKUP.finditer(source):
        scan.write(at, found.start())
        scan.markup(found)
        at = found.end()
    scan.write(at, len(source))
    scan.end_row()
    scan.end_line()
    return scan.lines


@dataclass
class _Scan:
    source: str
    lines: list[Line] = field(default_factory=list)
    number: int = 1
    open: dict[str, str] = field(default_factory=dict)
    """The tags and emphases that hold now, each with its value."""
    depths: dict[str, int] = field(default_factory=dict)
    pieces: list[tuple[int, int, int]] = field(default_factory=list)
    row: list[Plain] | None = None
    row_number: int = 0
    header: bool = False
    bullet: str = ""
    size: str = ""
    nested: int = 0
    in_quote: bool = False
    apart: bool = False
    blank: bool = True
    """Nothing at all has stood on this line of the source."""

    def __post_init__(self) -> None:
        lower = self.source.lower()
        self.bbcode = "[/b]" in lower and "**" not in lower
        self.last_closed = {tag: lower.rfind(f"[/{tag}]") for tag in _MARKS}

    def write(self, start: int, end: int, more: int = 0) -> None:
        if end <= start:
            return
        for tag in self.open:
            more |= _MARKS[tag]
        if self.source[start:end].strip():
            self.blank = False
            self.nested = self.depths.get("list", 0) + self.depths.get("indent", 0)
            self.in_quote = self.depths.get("quote", 0) > 0
            self.size = self.size or "".join(self.open.values())
        self.pieces.append((start, end, more))

    def markup(self, found: re.Match[str]) -> None:
        if found["newline"]:
            return self._newline(found)
        self.blank = False
        if kept := next((part for part in ("literal", "linked", "page") if found[part]), None):
            self.write(*found.span(kept), LITERAL)
        elif found["escaped"]:
            # In BBCode a backslash is only itself.
            whole = self.bbcode and found["escaped"] not in "[]"
            self.write(*found.span(0 if whole else "escaped"), LITERAL)
        elif found["tag"]:
            self._tag(found["tag"].lower(), found)
        elif found["summary"] is not None:
            self._fold(SPOILER, *found.span("summary"))
        elif found["details"]:
            self._fold(END, 0, 0)
        elif found["item"]:
            self.end_line()
            self.bullet = "*"
        elif found["pair"]:
            self._pair(found["pair"], *found.span())
        return None

    def _newline(self, found: re.Match[str]) -> None:
        if self.row is not None:
            self.write(found.end() - 1, found.end())
        else:
            self.end_line()
            self.apart |= self.blank
            self.open = {tag: value for tag, value in self.open.items() if tag[0].isalpha()}
        self.number, self.blank = self.number + 1, True

    def _pair(self, mark: str, start: int, end: int) -> None:
        before, after = self.source[start - 1 : start], self.source[end : end + 1]
        rest = self.source[end : end + _FARTHEST].partition("\n")[0]
        opens = after.strip() and not before.isalnum() and mark in rest
        if mark in self.open and (len(mark) > 1 or not after.isalnum()):
            del self.open[mark]
        elif mark == "***" and {"*", "**"} <= self.open.keys():
            del self.open["*"], self.open["**"]
        elif mark in _MARKS and opens and not (self.bbcode and mark[0] in "*_"):
            self.open[mark] = ""
        else:
            self.write(start, end)

    def _tag(self, tag: str, found: re.Match[str]) -> None:
        closing, value = bool(found["closing"]), found["value"] or ""
        if tag in _MARKS and closing:
            self.open.pop(tag, None)
        elif tag in _MARKS and self.last_closed[tag] > found.start():
            self.open[tag] = value or (tag if _MARKS[tag] == LARGE else "")
        elif tag in _MARKS:
            self.write(*found.span())  # "[S]" with no end is a grade, or a vote.
        elif tag == SPOILER:
            quotes = int(value[:1] in ("'", '"') and value[-1:] == value[:1])
            start, end = found.span("value") if value else (0, 0)
            self._fold(END if closing else SPOILER, start + quotes, end - quotes)
        elif tag in ("tr", "td", "th", "table"):
            self._table(tag, closing)
        elif tag in ("list", "ul", "ol", "li", "indent", "quote", "code", "hr"):
            self.end_line()
            self.bullet = "*" if tag == "li" and not closing else ""
            self.apart |= tag == "hr"
            tag = "list" if tag in ("ul", "ol") else tag
            self.depths[tag] = max(self.depths.get(tag, 0) + (-1 if closing else 1), 0)

    def _table(self, tag: str, closing: bool) -> None:
        if tag in ("tr", "table"):
            self.end_row()
            self.end_line()
            self.apart |= tag == "table"
            if tag == "tr" and not closing:
                self.row, self.row_number, self.header = [], self.number, True
        elif self.row is not None:
            cell = self._taken().strip()
            self.row += [cell] if closing or cell.text else []
            self.header &= tag == "th"

    def _fold(self, style: str, start: int, end: int) -> None:
        self.end_row()
        self.end_line()
        self.pieces.append((start, end, 0))
        self.lines.append(Line(self.number, self._taken().strip(), style=style, apart=self.apart))
        self.apart = False

    def _taken(self) -> Plain:
        pieces, self.pieces = self.pieces, []
        return Plain(
            "".join(self.source[start:end] for start, end, _ in pieces).replace("\xa0", " "),
            tuple(at for start, end, _ in pieces for at in range(start, end)),
            b"".join(bytes([marks]) * (end - start) for start, end, marks in pieces),
        )

    def end_row(self) -> None:
        if self.row is None:
            return
        last = self._taken().strip()
        cells, self.row = [*self.row, last] if last.text else self.row, None
        struck = tuple(cell[start:end] for cell in cells for start, end in cell.runs(STRUCK))
        kept = tuple(unstruck(cell).strip() for cell in cells)
        words = Plain()
        for cell in kept:
            words = words + "\t" + cell if words.text else cell
        if cells:
            row = Line(self.row_number, words, apart=self.apart, struck=struck, cells=kept)
            self.lines.append(replace(row, header=self.header, quoted=self.in_quote))
            self.apart = False

    def end_line(self) -> None:
        if self.row is not None:
            return
        words = self._taken()
        if words.text.strip():
            line = Line(
                self.number, words, self.bullet, 4 * self.nested, "", self.apart, self.in_quote
            )
            self.lines.append(_styled(_led(line), self.size))
            self.apart, self.bullet = False, ""
        self.size = ""


def unstruck(words: Plain) -> Plain:
    kept, at = Plain(), 0
    for start, end in words.runs(STRUCK):
        kept, at = kept + words[at:start], end
    return kept + words[at:] if at else words


def _opening(pattern: re.Pattern[str], words: Plain) -> Iterator[re.Match[str]]:
    found = pattern.match(words.text)
    if found and not words.marks[0] & LITERAL:
        yield found


def _led(line: Line) -> Line:
    """Take the marks of quoting, the indent and the bullet off the front."""
    words, quoted, lead = line.words, line.quoted, line.lead
    spaces = len(words.text) - len(words.text.lstrip())
    for found in _opening(_QUOTE, words[spaces:]):
        words, quoted = words[spaces + found.end() :], True
        spaces = len(words.text) - len(words.text.lstrip())
    indent, words = line.indent + len(words.text[:spaces].expandtabs(4)), words.strip()
    if _RULE.fullmatch(words.text) or not words.text:
        return replace(line, words=words, style=RULE, quoted=quoted)
    for found in _opening(_LEAD, words):
        words, lead = words[found.end() :].strip(), found[0].strip()
    struck = tuple(words[start:end] for start, end in words.runs(STRUCK))
    words = unstruck(words).strip()
    return replace(line, words=words, lead=lead, indent=indent, quoted=quoted, struck=struck)


def _styled(line: Line, size: str) -> Line:
    words = line.words
    if line.style:
        return line
    for found in _opening(_HASHES, words):
        return replace(line, words=words[found.end() :], style=found[1])
    if ruled := _RULED.fullmatch(words.text):
        return replace(line, words=words[slice(*ruled.span(2))], style=ruled[1][0] * 2)
    marks = words.all_marked()
    names = ((LARGE, f"size {size}"), (BOLD, "bold"), (UNDERLINED, "underlined"))
    return replace(line, style=" ".join(name for mark, name in names if marks & mark))
