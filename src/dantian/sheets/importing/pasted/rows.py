"""A page's tables, however they are drawn, turned into lines such as a list has."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

from dantian.reading.markup import END, LITERAL, RULE, SPOILER, Line, Plain, lines_of
from dantian.reading.words import phrases

HEADER, ROW, CELL = "header", "row", "cell"
"""The styles of the lines that a table gives: its first heading, a row's name, and a cell."""

_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")
_PICTURE = "[\U0001f300-\U0001faff\u2600-\u260f\u2613-\u2712\u2719-\u27bf\u2b50]\ufe0f?"
_ORNAMENT = re.compile(
    rf"^[│┃║] *| *[│┃║]$|(?<=[|•·] )(?:{_PICTURE})+ ?"
    r"|(?P<dots>(?<=\w) ?(?:\.{4,}|…{2,}) ?(?=\S))"
)
_DIVIDER = re.compile(r"[-=:+| ]*--[-=:+| ]*")
_JUST_VALUE = phrases("value|score|rating|level|rank|amount|qty|quantity|count|boxes|current")
_FIGURE = re.compile(r"\d|[■□☐☒]|\[[ xX]\]")


@dataclass
class _Table:
    rows: list[tuple[Line, list[Plain]]]
    headed: bool = False


@dataclass(frozen=True)
class Known:
    """What a game can tell of a cell."""

    is_label: Callable[[str], bool]
    heads_rows: Callable[[str], bool]
    """It names what each row is, as "Skill" and "Name" do."""
    is_column: Callable[[str, str, str], bool]
    """Given what the rows are, a label and its cell."""


def untabled(source: str, known: Known) -> Iterator[Line]:
    lines, at, gap = [*map(unframed, lines_of(source))], 0, False
    while at < len(lines):
        line = lines[at]
        table, used = _drawn(lines, at) or _aligned(source, lines, at) or _spelled(line, known)
        at += used
        if table:
            yield from (replace(r, words=Plain(), cells=()) for r, _ in table.rows if r.struck)
            for each in _lines(table, known):
                yield replace(each, apart=True) if line.apart or gap else each
                line, gap = replace(line, apart=False), False
        elif line.style == RULE:
            gap = True
        else:
            below = lines[at] if at < len(lines) else line
            underlined = below.style == RULE and not below.apart and (line.apart or at == 1)
            if underlined and below.text[:1] in ("=", "-") and ":" not in line.text:
                line = replace(line, style=line.style or f"over {below.text[0]}")
            yield replace(line, apart=True) if gap else line
            gap = False


def unframed(line: Line) -> Line:
    """The line without a frame's sides, pictures before its labels, or dots before its values."""
    words = line.words
    if line.style == RULE or (words.text.isascii() and "..." not in words.text):
        return line
    for found in reversed([*_ORNAMENT.finditer(words.text)]):
        kept = words[: found.start()]
        words = (kept + ": " if found["dots"] else kept) + words[found.end() :]
    return replace(line, words=words.strip())


def _cells(line: Line) -> list[Plain]:
    words = line.words
    if line.cells or line.style in (SPOILER, END):
        return list(line.cells)
    if re.match(r"[|!] .*\s(\|\||!!)\s[^|]", words.text):
        bars = [*re.finditer(r"^[|!] |\s(?:\|\||!!)\s|$", words.text)]
        return [words[before.end() : after.start()].strip() for before, after in pairwise(bars)]
    mark = "|" if re.fullmatch(r"\|.+\|", words.text) else "\t"
    cuts = [n for n, each in enumerate(words.text) if each == mark and not words.marks[n] & LITERAL]
    if not cuts or (mark == "\t" and line.lead):
        return []
    edges = cuts if mark == "|" else [-1, *cuts, len(words.text)]
    return [words[start + 1 : end].strip() for start, end in pairwise(edges)]


def _drawn(lines: Sequence[Line], start: int) -> tuple[_Table, int] | None:
    """A table with tags, bars or tabs."""
    table, at = _Table([]), start
    while at < len(lines) and not (at > start and lines[at].apart):
        if table.rows and _DIVIDER.fullmatch(lines[at].text):
            table.headed |= len(table.rows) == 1
        elif table.rows and lines[at].text == "|-":
            table.headed |= table.rows[0][0].text[0] == "!"
        elif cells := _cells(lines[at]):
            table.headed |= at == start and lines[at].header
            table.rows.append((lines[at], cells))
        else:
            break
        at += 1
    return (table, at - start) if table.rows else None


def _spelled(line: Line, known: Known) -> tuple[_Table | None, int]:
    """A row where there are no tables: "Trait Night Owl; Effects +2 dice; reroll 1s"."""
    noun = line.text.partition(" ")[0]
    if "; " not in line.text or not noun.isalpha() or not known.heads_rows(noun):
        return None, 1
    head, starts, ends = [line.words[: len(noun)]], [len(noun) + 1], []
    for part in re.finditer(r"; (?=([A-Z]\w*) ([^;]*))", line.text):
        second = re.match(r"[a-z]+(?= )", part[2])
        for label in (f"{part[1]} {second[0]}", part[1]) if second else (part[1],):
            cell = f"{part[1]} {part[2]}"[len(label) + 1 :]
            if label in _JUST_VALUE or known.is_column(noun, label, cell):
                head.append(line.words[part.end() : part.end() + len(label)])
                ends.append(part.start())
                starts.append(part.end() + len(label) + 1)
                break
    cells = [line.words[start:end] for start, end in zip(starts, [*ends, None], strict=True)]
    return _Table([(line, head), (line, cells)], headed=True) if ends else None, 1


def _columns(line: Line) -> list[int]:
    """The column of a terminal at which each letter starts."""
    if line.text.isascii():
        return [*range(line.indent, line.indent + len(line.text))]
    from wcwidth import wcswidth

    columns = [line.indent]
    for letter in line.text[:-1]:
        columns.append(columns[-1] + max(wcswidth(letter), 0))
    return columns


def _as_typed(source: str, line: Line) -> Line:
    """A terminal has no markup, so whatever looks like it is text."""
    if not line.text or line.style or line.lead or line.struck:
        return line
    start, end = line.words.source_span()
    end = found if (found := source.find("\n", end)) >= 0 else len(source)
    text = re.sub(r"(?i)\[/code\].*", "", source[start:end]).rstrip()
    if text == line.text or "\u200b" in text or "\xa0" in text or source[start - 1 : start].strip():
        return line
    return replace(
        line, words=Plain(text, tuple(range(start, start + len(text))), bytes(len(text)))
    )


def _aligned(source: str, lines: Sequence[Line], start: int) -> tuple[_Table, int] | None:
    """A table that is set with spaces, as a terminal shows one."""
    head = lines[start]
    first = _GAP.split(head.text)[0]
    if first == head.text or head.lead or head.style or re.search(r"[:.,;\[*]|\s[+-]?\d", first):
        return None
    columns = _columns(head)
    gaps = [set(range(columns[g.start()], columns[g.end()] - 1)) for g in _GAP.finditer(head.text)]
    rows: list[tuple[Line, list[int]]] = []
    for line in (lines[at] for at in range(start, len(lines))):
        line = line if any(head.words.marks) else _as_typed(source, line)
        columns = _columns(line)
        inked = {n for n, letter in zip(columns, line.text, strict=False) if letter != " "}
        clear = [{n for n in gap if not {n, n + 1} & inked} for gap in gaps]
        ended = line.apart or line.style or line.text.endswith(" ...") or line.indent < head.indent
        lone = line.indent == head.indent and "  " not in line.text and not head.indent
        if rows and (ended or lone or line.lead or not all(clear)):
            break
        rows.append((line, columns))
        gaps = clear
    table = _Table([])
    for line, columns in rows:
        cuts = [0, *(sum(n < min(gap) for n in columns) for gap in gaps), None]
        cells = [line.words[a:b].strip() for a, b in pairwise(cuts)]
        if cells[0].text:
            table.rows.append((line, cells))
        else:  # It goes on from the row above.
            above = table.rows[-1][1]
            above[:] = (
                a + "\n" + b if a.text and b.text else a + b
                for a, b in zip(above, cells, strict=True)
            )
    return table, len(rows)


def _lines(table: _Table, known: Known) -> Iterator[Line]:
    (_, head), *body = table.rows
    texts = [cell.text for cell in head]
    if not body or any(_FIGURE.search(text) or ": " in text for text in texts):
        yield from (each for line, cells in table.rows for each in _pairs(line, cells, known))
        return
    marked = table.headed or all(cell.all_marked() for cell in head if cell.text)
    pair = len(head) == 2 and not marked and texts[1] not in _JUST_VALUE
    labels = sum(map(known.is_label, texts))
    if known.heads_rows(texts[0]):
        listing = not (pair and _is_pairs(table, known))
    else:
        unlabelled = not texts[0] or not _has_own_labels(body)
        listing = not pair and unlabelled and (marked or not known.is_label(texts[0]))
    figures = all(_FIGURE.search(cell.text) for cell in body[0][1])
    across = _FIGURE.search(body[0][1][0].text) and (figures or 2 * labels > len(texts))
    if len(body) == 1 and across:
        for label, cell in zip(head, body[0][1], strict=False):
            yield _line(body[0][0], label + ": " + cell)
    elif listing:
        yield from _listing(table)
    else:
        rows = body if marked else table.rows
        yield from (each for line, cells in rows for each in _pairs(line, cells, known))


def _is_pairs(table: _Table, known: Known) -> bool:
    """Whether "Skills | sword" is a line of the sheet, and not a header as "Trait | Effects" is."""
    labels = sum(known.is_label(cells[0].text) for _, cells in table.rows[1:])
    return 2 * labels >= len(table.rows) - 1


def _has_own_labels(body: Sequence[tuple[Line, list[Plain]]]) -> bool:
    """Whether each cell is like "Strength 5"."""
    cells = [cell.text for _, row in body for cell in row if cell.text]
    return all(re.fullmatch(r"[^\W\d][^\d]+[ :]\S*\d\S*", cell) for cell in cells)


def _line(row: Line, words: Plain, style: str = "", deeper: int = 0) -> Line:
    return Line(row.number, words, indent=deeper, style=style, quoted=row.quoted)


def _listing(table: _Table) -> Iterator[Line]:
    (top, head), *body = table.rows
    yield _line(top, head[0], HEADER)
    for line, cells in body:
        labels = [*head, *[Plain()] * len(cells)]
        name, rest = (
            cells[0],
            [(labels[n], cell) for n, cell in enumerate(cells) if n and cell.text],
        )
        if rest and rest[0][0] is head[1] and head[1].text in _JUST_VALUE and len(head) == 2:
            name += ": "
            name += rest.pop(0)[1]
        if name.text or rest:
            yield _line(line, name, ROW)
        for label, cell in rest:
            yield _line(line, label + ": " + cell if label.text else cell, CELL, 1)


def _pairs(line: Line, cells: Sequence[Plain], known: Known) -> Iterator[Line]:
    """A row of labels, each with its value beside it."""
    rest = [cell for cell in cells if cell.text]
    named = rest[2:] and not re.search(r"[:\d]", rest[0].text) and not _FIGURE.match(rest[1].text)
    if named and not any(known.is_label(cell.text) for cell in rest[::2]):
        yield _line(line, reduce(lambda row, cell: row + " | " + cell, rest))
        return
    while rest:
        label = rest.pop(0)
        if rest and not _FIGURE.search(label.text) and ": " not in label.text:
            label = label[: len(label.text.removesuffix(":"))] + ": " + rest.pop(0)
            while len(rest) % 2 and _FIGURE.match(rest[0].text):
                label = label + ", " + rest.pop(0)
        yield _line(line, label)
