"""The sheet of an Art, and what it shares with an item."""

from typing import ClassVar, Self

from dantian import engine
from dantian.engine import EVERYONE, Audience, Source, Word
from dantian.errors import Invalid
from dantian.games.seln.effects import BONUS, Effect
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets.wording import ART
from dantian.games.seln.terms import AnyElement, Circle, Element


class Syncable(engine.Sheet, frozen=True, kw_only=True):
    """An Art or a piece of equipment. It counts while it is synced to an open Chakra."""

    circle: Circle = 1
    """Its Circle."""
    bonus: dict[Element, int] = {}
    """What it adds to each element while it is synced."""
    effects: tuple[Effect, ...] = ()
    """What else it does while it is synced, such as "+1 Ki on disarm once per scene"."""

    @property
    def source(self) -> Source:
        bonuses = (Effect(BONUS, bonus, on=(element,)) for element, bonus in self.bonus.items())
        return Source(self.name, (*bonuses, *self.effects))

    def settle(self, table: Table) -> Self:
        if timed := next((each for each in self.effects if each.lasts and not each.uses), None):
            raise Invalid(f'"{timed}" would never start. Give it uses, such as "once per scene".')
        return self


class Art(Syncable, frozen=True, kw_only=True):
    section: ClassVar[str] = "arts"
    wording: ClassVar = ART
    element: AnyElement
    """Air, Water, Earth, Fire, Light or Dark."""
    path: Word | None = None
    """Only someone of this Path can copy it."""
    grace: Word | None = None
    """Only someone of this Grace can copy it."""
    foe_only: bool = False
    """A foe's own power, which no one can copy."""

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
