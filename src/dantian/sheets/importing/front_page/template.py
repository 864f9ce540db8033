"""A pasted page as it is saved: its own text, with the places of its values marked."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import DecodeError, Struct, json

from dantian.engine import Character
from dantian.errors import Invalid
from dantian.sheets.importing.front_page.holdings import Path


class Slot(Struct, frozen=True, tag="slot", omit_defaults=True):
    """Where the page gives a value."""

    text: str
    """As it was typed."""
    path: Path
    was: Any = None
    most: Path = ()
    """For boxes, or for a count of what is left: where the maximum is."""
    was_most: Any = None


class Entry(Struct, frozen=True, tag="entry", omit_defaults=True):
    """All that the page says of one thing in a list. Its slots' paths begin at the thing."""

    field: str
    """The character's list, or "" for a sheet that no one holds."""
    name: str
    pieces: Sequence[str | Slot]
    section: str = ""
    """The kind of sheet that it is, if it is one."""
    was: dict[str, Any] = {}
    inline: bool = False
    """It shares its line with others."""
    remarks: tuple[str, ...] = ()
    """What else the page says of it, which was not read and is true of no other."""
    heading: Sequence[str | Slot] = ()
    """The line above it that gives one of its values, as "Strength" does for a skill."""


class Blank(Struct, frozen=True, tag="blank"):
    """Where a list says that it is empty, as with "None yet"."""

    field: str
    text: str


Piece = str | Slot | Entry | Blank


class Template(Struct, frozen=True):
    """One character's stretch of a page."""

    name: str
    pieces: Sequence[Piece]
    was: dict[str, Any]
    """The sheet as it was imported."""
    markup: str
    """It is "bbcode", "markdown" or, for plain text, ""."""
    page: int
    """The same for every stretch of one page."""
    number: int
    of: int
    places: Sequence[str] = ()
    """The places that readers knew of, if the page lists any."""

    @staticmethod
    def on(sheet: Character) -> "Template | None":
        if sheet.pasted_page is None:
            return None
        try:
            return json.decode(sheet.pasted_page.template, type=Template)
        except DecodeError:
            raise Invalid(f"The page of {sheet.name} is damaged. Import it again.") from None

    def slots(self) -> Iterator[Slot]:
        for piece in self.pieces:
            inner = piece.pieces if isinstance(piece, Entry) else [piece]
            yield from (each for each in inner if isinstance(each, Slot))
