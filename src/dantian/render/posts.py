"""Blocks as posts, each within its target's limit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from dantian.engine.audience import only
from dantian.engine.blocks import Block, Facts, Folded, Grid, Heading, Line, Roll
from dantian.render import words
from dantian.render.dialects import DIALECTS, Dialect

T = TypeVar("T", bound=Sequence[object])

_FOLDED_FROM = 31
_LONGEST_STRETCH = 2_000


def length(post: str) -> int:
    """The length in UTF-16 units, which is the most that any site counts."""
    return len(post.encode("utf-16-le")) // 2


def as_posts(blocks: Iterable[Block], format: str, limit: int | None = None) -> list[str]:
    """A long text is split between reports where it can be, and else between their blocks."""
    dialect = DIALECTS[format]
    writer = _Writer(dialect, limit or dialect.limit)
    reports: list[list[str]] = [[]]
    for block in blocks:
        if isinstance(block, Heading):
            reports.append([])
        reports[-1] += writer.pieces(block)
    packed = writer.packed(part for report in reports for part in writer.packed(report))
    return [post.strip() for post in packed]


@dataclass(frozen=True)
class _Writer:
    dialect: Dialect
    limit: int

    def packed(self, pieces: Iterable[str]) -> Iterator[str]:
        post, size, gap = list[str](), 0, len(self.dialect.between)
        for piece in filter(None, pieces):
            if post and size + length(piece) > self.limit:
                yield self.dialect.between.join(post)
                post, size = [], 0
            post.append(piece)
            size += length(piece) + gap
        if post:
            yield self.dialect.between.join(post)

    def fitted(self, whole: T, write: Callable[[T], str]) -> Iterator[str]:
        """Write a text or some rows, halving them until each part fits once it is escaped."""
        if length(markup := write(whole)) <= self.limit or len(whole) < 2:
            yield markup
            return
        cut = len(whole) // 2
        if isinstance(whole, str):
            cut = whole.rfind(" ", cut // 2, cut) + 1 or cut
        for part in (whole[:cut], whole[cut:]):
            yield from self.fitted(part, write)  # type: ignore[arg-type]

    def line(self, text: str, label: str = "", remark: str = "") -> Iterator[str]:
        """A bold label, plain text and a remark in italics: on one line, if they fit."""
        escape, style = self.dialect.text, self.dialect
        parts = [
            *self.fitted(label.strip(), lambda part: escape(part) and style.bold(escape(part))),
            *self.fitted(text, escape),
            *self.fitted(remark, lambda part: part and style.italic(escape(f"({part})"))),
        ]
        whole = " ".join(filter(None, parts))
        yield from [whole] if length(whole) <= self.limit else parts

    def pieces(self, block: Block) -> Iterator[str]:
        secret = only(block.to)
        match block:
            case Heading():
                shorter = _Writer(self.dialect, self.limit - 1)
                first, *rest = shorter.line("", block.text, ", ".join(block.marks))
                yield from (self.dialect.heading(first), *rest)
            case Line():
                *opening, last = words.printable(block.text).split("\n")
                for text in opening:
                    yield from self.line(text)
                yield from self.line(
                    last, "", "; ".join(filter(None, [words.house_text(block), *secret]))
                )
            case Roll():
                yield from self.roll(block, ", ".join(words.roll_marks(block) + secret))
            case Facts():
                for fact in words.all_facts(block):
                    yield from self.line(fact.text, f"{fact.label}:")
            case Grid():
                yield from self.line(block.caption)
                yield from self.grid(block)
            case Folded():
                yield from self.stretch(block)
            case _:
                for part in words.simplified(block):
                    yield from self.pieces(part)

    def grid(self, grid: Grid) -> Iterator[str]:
        parts = list(self.fitted(grid.rows, lambda rows: self.dialect.table(grid.header, rows)))
        if all(length(part) <= self.limit for part in parts):
            yield from parts
            return
        for row in grid.rows:
            yield from self.line(words.row_text(grid.header, row))

    def roll(self, roll: Roll, marks: str) -> Iterator[str]:
        """As a quest's readers know it: the check, the notation, the dice rolled, the successes."""
        faces, many = words.faces_text(roll), len(roll.faces) >= _FOLDED_FROM
        if (most := self.dialect.most_faces) and len(roll.faces) > most:
            faces = " ".join(map(str, roll.faces[:most])) + f" and {len(roll.faces) - most} more"
        told = [roll.notation, "" if many or not faces else f"Dice rolled: {faces}"]
        told.append(roll.reading and f"Result: {roll.reading}")
        yield from self.line(
            ". ".join(filter(None, told)) + ".", roll.label and f"{roll.label}:", marks
        )
        if many:
            yield from self.folded("Dice rolled", self._tighter().fitted(faces, self.dialect.text))

    def _tighter(self) -> "_Writer":
        return _Writer(self.dialect, self.limit - length(self.dialect.spoiler("Dice rolled", "")))

    def stretch(self, folded: Folded) -> Iterator[str]:
        """A summary, with the detail in a spoiler if that is short and spoilers nest."""
        pieces = (piece for block in folded.blocks for piece in self._tighter().pieces(block))
        detail = [] if self.dialect.most_faces else list(islice(self.folded("In full", pieces), 2))
        fits = len(detail) == 1 and length(detail[0]) <= _LONGEST_STRETCH
        yield from self.line(folded.summary, "", "" if fits else "in full in the log")
        yield from detail if fits else ()

    def folded(self, title: str, pieces: Iterable[str]) -> Iterator[str]:
        return (self.dialect.spoiler(title, part) for part in self._tighter().packed(pieces))
