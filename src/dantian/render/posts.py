"""Blocks as posts, each within its target's limit."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from msgspec import Struct, structs

from dantian.engine.audience import only
from dantian.engine.blocks import Block, Facts, Folded, Grid, Heading, Line, Roll
from dantian.render import words
from dantian.render.brief import brief, reports_in
from dantian.render.dialects import DIALECTS, Dialect

T = TypeVar("T", bound=Sequence[object])

_FOLDED_FROM = 31
_LONGEST_NAME = 48
_LONGEST_PARAGRAPH, _MOST_RUN_ON = 400, 8
_STOPS = (".", "!", "?")
_PLAIN_TITLE = re.compile(r"[^\W_]+( [^\W_]+){0,5}")


def length(post: str) -> int:
    """The length in UTF-16 units, which is the most that any site counts."""
    return len(post.encode("utf-16-le")) // 2


def as_posts(
    blocks: Iterable[Block], format: str, limit: int | None = None, *, full: bool = False
) -> list[str]:
    """The outcomes or, if `full`, every working and die.

    A long text is split between reports where it can be, and else between their blocks.
    """
    dialect = DIALECTS[format]
    writer = _Writer(dialect, limit or dialect.limit, full)
    reports = reports_in(words.citing_once(blocks) if full else brief(blocks))
    parts = (part for report in reports for part in writer.packed(writer.report(*report)))
    return [post.strip() for post in writer.packed(parts)]


def as_markup(blocks: Iterable[Block], format: str, *, full: bool = False) -> str:
    """The same as one text, however long."""
    return "".join(as_posts(blocks, format, sys.maxsize, full=full))


def _runs_on(before: Block | None, block: Block, opener: Block) -> bool:
    """Whether a sentence can go on the line of what came before it, which `opener` began.
    A figure, which has no full stop, goes only on the line of the roll that it came from."""
    if not isinstance(block, Line) or "\n" in block.text or not block.text[:1].isalnum():
        return False
    if isinstance(before, Roll):
        return len(before.faces) < _FOLDED_FROM
    if not (block.text.endswith(_STOPS) or isinstance(opener, Roll)):
        return False
    return isinstance(before, Line) and before.text.endswith(_STOPS)


def _is_one_line(block: Block) -> bool:
    """Whether it is written with no table, list or spoiler of its own."""
    if isinstance(block, Roll):
        return len(block.faces) < _FOLDED_FROM
    return isinstance(block, Line) and not block.item


def _is_item(block: Block) -> bool:
    return isinstance(block, Line) and block.item


def _has_headlines(grid: Grid) -> bool:
    return any(len(row[0]) > _LONGEST_NAME for row in grid.rows)


class _Writer(Struct, frozen=True):
    dialect: Dialect
    limit: int
    full: bool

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
        yield from filter(None, [whole] if length(whole) <= self.limit else parts)

    def report(self, heading: Heading | None, body: Sequence[Block]) -> list[str]:
        pieces: list[str] = []
        if heading:
            shorter = structs.replace(self, limit=self.limit - 1)
            pieces += shorter.line("", heading.text, ", ".join(heading.marks))
        # A long report, such as a fight that is told by rounds, is easier to follow in lines.
        short = not self.full and len(body) <= _MOST_RUN_ON
        pieces += self.body(body, run_on=short)
        if heading and pieces and length(pieces[0]) < self.limit:
            pieces[0] = self.dialect.heading(pieces[0])
        return pieces

    def body(self, blocks: Sequence[Block], *, run_on: bool = False) -> list[str]:
        pieces: list[str] = []
        for is_list, group in groupby(blocks, _is_item):
            run = list(group)
            if is_list:
                pieces += self.bullets(run)
                continue
            opener = run[0]
            for before, block in zip([None, *run], run, strict=False):
                own = list(self.pieces(block))
                joins = run_on and pieces and own and _runs_on(before, block, opener)
                if joins and length(paragraph := f"{pieces[-1]} {own[0]}") <= _LONGEST_PARAGRAPH:
                    pieces[-1], own = paragraph, own[1:]
                else:
                    opener = block
                pieces += own
        return pieces

    def bullets(self, lines: Sequence[Block]) -> Iterator[str]:
        inner = structs.replace(self, limit=self.limit - length(self.dialect.bullets([""])))
        items = [piece for line in lines for piece in inner.pieces(line)]
        return self.fitted(items, self.dialect.bullets) if items else iter(())

    def pieces(self, block: Block) -> Iterator[str]:
        secret = only(block.to)
        match block:
            case Heading():
                yield from self.report(block, ())
            case Line() if re.fullmatch(r"\(.+\)", block.text) and not block.house:
                yield from self.line("", "", "; ".join([block.text[1:-1], *secret]))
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
                yield from self.fold(block)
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

    def entries(self, grid: Grid) -> Iterator[str]:
        """Each row as a quest writes out a technique: its headline, then a line for each cell."""
        for number, (headline, *cells) in enumerate(grid.rows):
            told = [Line(f"{n}: {c}") for n, c in zip(grid.header[1:], cells, strict=True) if c]
            first, *rest = structs.replace(self, full=True).report(Heading(headline), told)
            yield from (first if number else first.lstrip(), *rest)

    def roll(self, roll: Roll, marks: str) -> Iterator[str]:
        """As a quest's readers know it: the check, the notation, the dice rolled, the successes."""
        faces, many = words.faces_text(roll), len(roll.faces) >= _FOLDED_FROM
        if not self.full and (most := self.dialect.most_faces) and len(roll.faces) > most:
            faces = " ".join(map(str, roll.faces[:most])) + f" and {len(roll.faces) - most} more"
        told = [roll.notation, "" if many or not faces else f"Dice rolled: {faces}"]
        told.append(f"Result: {roll.reading}" if roll.reading not in ("", faces) else "")
        yield from self.line(
            ". ".join(filter(None, told)) + ".", roll.label and f"{roll.label}:", marks
        )
        if many:
            yield from self.spoilers(
                "Dice rolled", lambda inner: inner.fitted(faces, self.dialect.text)
            )

    def fold(self, folded: Folded) -> Iterator[str]:
        """In spoilers where they can hold it, and else under its summary."""

        def detail(writer: _Writer) -> Iterator[str]:
            if not words.is_section(folded):
                yield from writer.body(folded.blocks)
                return
            for block in folded.blocks:
                if isinstance(block, Grid) and _has_headlines(block):
                    yield from writer.entries(block)
                else:
                    yield from writer.pieces(block)

        if not (self.dialect.nests or all(map(_is_one_line, folded.blocks))):
            yield from self.line("", folded.summary)
            yield from detail(self)
        elif _PLAIN_TITLE.fullmatch(folded.summary) and len(folded.summary) <= 60:
            yield from self.spoilers(folded.summary, detail)
        else:
            # A user's text could break out of a tag's option.
            yield from self.line("", folded.summary)
            yield from self.spoilers("In full", detail)

    def spoilers(self, title: str, write: Callable[["_Writer"], Iterable[str]]) -> Iterator[str]:
        inner = structs.replace(self, limit=self.limit - length(self.dialect.spoiler(title, "")))
        return (self.dialect.spoiler(title, part) for part in inner.packed(write(inner)))
