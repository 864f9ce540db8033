"""The account of how a roster or a pasted page was read."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from dantian.engine import GM, Block, Grid

Form = Literal["toml", "roster", "post"]

_SHOWN = 60


class Origin(Struct, frozen=True):
    """Some words of the source, and where they stand."""

    place: str
    """Such as "line 12" or "row 3, column B"."""
    text: str
    line: int = 0
    """The line or row, from 1. It is 0 for a whole column."""
    column: int = 0
    """A roster's column, from 1."""
    page: str = ""
    """The worksheet."""


class Taken(Struct, frozen=True):
    """One value that went onto a sheet."""

    section: str
    sheet: str
    path: tuple[str, ...]
    value: str
    """As the sheet now has it, printed from the value and never from the source."""
    span: tuple[int, int] = (0, 0)
    """Where a pasted page gave it, in letters from the start. (0, 0) if no one stretch did."""


class AccountLine(Origin, frozen=True, kw_only=True):
    """How one line, cell or column was read."""

    read_as: str
    understood: bool = True
    section: str = ""
    sheet: str = ""
    """The sheet that the words are about, and that keeps them if they were not understood."""
    taken: tuple[Taken, ...] = ()


def account(lines: Sequence[AccountLine]) -> Iterator[Block]:
    """For the GM alone, since a file may hold anything. A column speaks for its cells."""
    read = [line for line in lines if line.understood and not (line.line and line.column)]
    unread = [line for line in lines if not line.understood]
    for some, caption, last in ((read, "", "Read as"), (unread, "Not understood:", "So")):
        if rows := tuple((line.place, _cut(line.text), line.read_as) for line in some):
            yield Grid(("Where", "It says", last), rows, caption, to=GM)


def _cut(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN else text[: _SHOWN - 3] + "..."
