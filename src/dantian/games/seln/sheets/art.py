"""The sheet of an Art, and what it shares with an item."""

from typing import ClassVar

from dantian import engine
from dantian.engine import EVERYONE, Audience, Word
from dantian.games.seln.rules import Table
from dantian.games.seln.terms import Circle, Element


class Syncable(engine.Sheet, frozen=True, kw_only=True):
    """An Art or a piece of equipment. Its bonus counts while it is synced to an open Chakra."""

    circle: Circle = 1
    bonus: dict[Element, int] = {}
    """What it adds to each element while it is synced."""


class Art(Syncable, frozen=True, kw_only=True):
    section: ClassVar[str] = "arts"
    element: Element
    path: Word | None = None
    """Only someone of this Path can copy it."""
    grace: Word | None = None
    """Only someone of this Grace can copy it."""
    foe_only: bool = False
    """A foe's own power, which no one can copy."""

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
