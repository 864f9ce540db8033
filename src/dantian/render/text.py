"""Blocks for a terminal or a pipe."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from dantian.engine.audience import only
from dantian.engine.blocks import (
    Block,
    Chart,
    Facts,
    Folded,
    Grid,
    Heading,
    Line,
    Link,
    Network,
    Panels,
    Place,
    Roll,
    Zones,
)
from dantian.render import words
from dantian.render.words import one_line, printable

_BOLD, _DIM, _CYAN, _YELLOW = "1", "2", "36", "33"
_NUMERIC = re.compile(r"[<>≤≥+-]?[\d.,/]+%?( to -?[\d.]+)?|")
_EIGHTHS = " ▏▎▍▌▋▊▉"
_LEAST_COLUMN = 10
_BAR, _LEAST_BAR = 30, 4
_UNWRAPPED = 10_000


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(int(wcswidth(text)), 0)


def _pad(text: str, width: int, *, right: bool = False) -> str:
    space = " " * (width - width_of(text))
    return space + text if right else text + space


def wrap(text: str, width: int) -> list[str]:
    """Break at spaces to fit a width in terminal cells; a word that is too long is cut."""
    lines = []
    for paragraph in printable(text).split("\n"):
        if width_of(paragraph) <= width:
            lines.append(paragraph)
            continue
        line = ""
        for word in paragraph.split(" "):
            if line and width_of(f"{line} {word}") <= width:
                line += f" {word}"
                continue
            if line:
                lines.append(line)
            line = word
            while width_of(line) > width and len(line) > 1:
                cut = next(n for n in range(width, 0, -1) if n == 1 or width_of(line[:n]) <= width)
                lines.append(line[:cut])
                line = line[cut:]
        lines.append(line)
    return lines


class Terminal(Struct, frozen=True):
    width: int = _UNWRAPPED
    colour: bool = False
    unfold: bool = False

    def render(self, blocks: Iterable[Block]) -> str:
        lines: list[str] = []
        indent = ""
        for block in words.citing_once(blocks):
            if isinstance(block, Heading):
                lines += ["", *self._heading(block, self.width)]
                indent = "  "
            else:
                lines += (indent + line for line in self._lines(block, self.width - len(indent)))
        text = "\n".join(line.rstrip() for line in lines).strip("\n")
        return re.sub("\n{3,}", "\n\n", text)

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and text else text

    def _noted(self, text: str, note: str, width: int, style: str = "") -> list[str]:
        """Text with a remark in brackets, which is dimmed and may go on a line of its own."""
        first, *rest = wrap(text, width)
        if rest and "\n" not in text:
            rest = ["  " + line for line in wrap(" ".join(rest), width - 2)]
        lines = [first, *rest]
        fits = width_of(f"{lines[-1]} ({note})") <= width
        lines = [self._styled(line, style) if style else line for line in lines]
        if note and fits:
            lines[-1] += " " + self._styled(f"({one_line(note)})", _DIM)
        elif note:
            lines += ["  " + self._styled(line, _DIM) for line in wrap(f"({note})", width - 2)]
        return lines

    def _heading(self, block: Heading, width: int) -> list[str]:
        return self._noted(one_line(block.text), ", ".join(block.marks), width, _BOLD)

    def _lines(self, block: Block, width: int) -> Iterator[str]:
        secret = only(block.to)
        match block:
            case Heading():
                yield from self._heading(block, width)
            case Line(runs=True):
                # Never wrapped, so that it can be copied.
                yield f"  dantian {one_line(block.text)}"
            case Line():
                note = "; ".join(filter(None, [words.house_text(block), *secret]))
                text = f"- {block.text}" if block.item else block.text
                yield from self._noted(text, note, width, _YELLOW if secret else "")
            case Roll():
                text = f"{block.label} {words.roll_text(block)}".strip()
                yield from self._noted(
                    text, ", ".join(words.roll_marks(block) + secret), width, _CYAN
                )
            case Facts():
                rows = [(fact.label, fact.text) for fact in words.all_facts(block)]
                yield from self._columns(rows, width, numbers=False)
            case Grid():
                yield from self._grid(block, width)
            case Chart():
                yield from self._chart(block, width)
            case Zones() if len(block.places) * (_LEAST_COLUMN + 3) < width:
                yield from _zones(block.places, min(width, 100))
            case Network():
                yield from _network(block, width)
            case Folded() if words.is_section(block):
                yield from (line for inner in block.blocks for line in self._lines(inner, width))
            case Folded():
                yield from (
                    self._styled(line, _DIM) for line in wrap(f"{block.summary} ...", width)
                )
                for inner in block.blocks if self.unfold else ():
                    yield from ("  " + line for line in self._lines(inner, width - 2))
            case _:
                inset = "  " if isinstance(block, Panels) else ""
                for part in words.simplified(block):
                    margin = "" if isinstance(part, Heading) else inset
                    yield from (margin + line for line in self._lines(part, width - len(margin)))

    def _grid(self, grid: Grid, width: int) -> Iterator[str]:
        yield ""
        if grid.caption:
            yield from wrap(grid.caption, width)
        columns = zip(grid.header, *grid.rows, strict=True)
        longest = (max(map(width_of, " ".join(cells).split()), default=0) for cells in columns)
        if sum(min(word, _LEAST_COLUMN) + 2 for word in longest) - 2 <= width:
            yield from self._columns([grid.header, *grid.rows], width, header=True)
        else:
            for row in grid.rows:
                yield from self._noted(words.row_text(grid.header, row), "", width)
        yield ""

    def _columns(
        self,
        rows: Sequence[Sequence[str]],
        width: int,
        *,
        header: bool = False,
        numbers: bool = True,
    ) -> Iterator[str]:
        columns = list(zip(*rows, strict=True))
        widths = [max(width_of(one_line(cell)) for cell in column) for column in columns]
        while sum(widths) + 2 * len(widths) - 2 > width and max(widths) > 4:
            excess = sum(widths) + 2 * len(widths) - 2 - width
            widths[widths.index(max(widths))] -= max(min(excess, max(widths) // 8), 1)
        right = [numbers and all(map(_NUMERIC.fullmatch, column[header:])) for column in columns]
        for number, row in enumerate(rows):
            cells = [wrap(cell, max(room, 1)) for cell, room in zip(row, widths, strict=True)]
            for depth in range(max(map(len, cells))):
                parts = zip(cells, widths, right, strict=True)
                line = "  ".join(
                    _pad("".join(c[depth : depth + 1]), w, right=r) for c, w, r in parts
                )
                yield self._styled(line.rstrip(), _DIM) if header and not number else line

    def _chart(self, chart: Chart, width: int) -> Iterator[str]:
        grid = words.chart_grid(chart)
        columns = [*zip(grid.header, *grid.rows, strict=True)]
        used = sum(max(width_of(one_line(cell)) for cell in column) + 2 for column in columns)
        room = min((width - used) // len(chart.series) - 2, _BAR // min(len(chart.series), 3))
        top = max(abs(value or 0) for series in chart.series for value in series.values) or 1
        if not (chart.unit or chart.cumulative):
            top = 1  # So that the chances of different charts can be compared by eye.
        # Each series' bars follow its numbers, and a lone series has all the columns.
        for place, series in reversed([*enumerate(chart.series, len(columns) - len(chart.series))]):
            if room >= _LEAST_BAR:
                bars = (_bar(abs(value or 0) / top, room) for value in series.values)
                columns.insert(place + 1, ("", *bars))
        header, *rows = zip(*columns, strict=True)
        yield from self._grid(Grid(header, tuple(rows), chart.caption), width)


def _bar(share: float, room: int) -> str:
    whole, part = divmod(round(share * room * 8), 8)
    return "█" * whole + _EIGHTHS[part].strip()


def _zones(places: Sequence[Place], width: int) -> Iterator[str]:
    room = min((width - 1) // len(places) - 3, 22)

    def row(cells: Sequence[Sequence[str]]) -> Iterator[str]:
        for depth in range(max(map(len, cells))):
            yield "│ " + " │ ".join(_pad("".join(c[depth : depth + 1]), room) for c in cells) + " │"

    def rule(left: str, middle: str, right: str) -> str:
        return left + middle.join("─" * (room + 2) for _ in places) + right

    def inside(place: Place) -> list[str]:
        lines = wrap(place.detail, room) if place.detail else []
        for token in place.tokens:
            whole = words.token_text(token)
            parts = [
                *wrap(token.name, room),
                *(f" {line}" for line in wrap(token.detail, room - 1)),
            ]
            lines += [one_line(whole)] if width_of(whole) <= room else filter(str.strip, parts)
        return ["░" * room, *lines] if place.closed else lines

    yield rule("┌", "┬", "┐")
    yield from row([wrap(place.name, room) for place in places])
    yield rule("├", "┼", "┤")
    yield from row([inside(place) for place in places])
    yield rule("└", "┴", "┘")


def _network(network: Network, width: int) -> Iterator[str]:
    """Each connected part as a tree, by distance. A link that closes a loop points back by name."""
    places, branches = {place.name: place for place in network.places}, _branches(network)
    stack = [(name, True, "", "") for name, _, _ in reversed(branches[None])]
    while stack:
        name, drawn_here, lead, inset = stack.pop()
        if not drawn_here:
            yield f"{lead}to {one_line(name)}"
            continue
        place, onward = places[name], branches[name]
        told = "  ".join(filter(None, (f"[{name}]", words.tokens_text(place), place.detail)))
        first, *rest = wrap(one_line(told), max(width - width_of(lead), 2 * _LEAST_COLUMN))
        yield lead + first
        yield from (inset + ("│ " if onward else "  ") + line for line in rest)
        for number, (other, detail, here) in enumerate(reversed(onward)):
            fork, under = ("├", "│  ") if number else ("└", "   ")
            label = detail and f" {one_line(detail)} ─"
            stack.append((other, here, f"{inset}{fork}─{label} ", inset + under))


def _branches(network: Network) -> dict[str | None, list[tuple[str, str, bool]]]:
    """What hangs under each place, and under None the roots: name, detail, and if it is new."""
    ends = defaultdict[str, list[tuple[str, Link]]](list)
    for link in network.links:
        ends[link.start].append((link.end, link))
        ends[link.end].append((link.start, link))
    branches: dict[str | None, list[tuple[str, str, bool]]] = {None: []}
    used = set()
    for root in (place.name for place in network.places if place.name not in branches):
        branches[None].append((root, "", True))
        branches[root], queue = [], [root]
        for name in queue:
            for other, link in (end for end in ends[name] if end[1] not in used):
                used.add(link)
                branches[name].append((other, link.detail, other not in branches))
                if other not in branches:
                    branches[other] = []
                    queue.append(other)
    return branches
