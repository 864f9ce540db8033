"""The sheet of a trap that has been set."""

from collections.abc import Mapping
from typing import ClassVar, Self

from msgspec import structs

from dantian import engine
from dantian.engine import EVERYONE, GM, Audience, Count, Name, Shown, Word, knows
from dantian.errors import Invalid
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets.cultivator import Cultivator
from dantian.games.seln.sheets.item import Item, Payload
from dantian.games.seln.sides import members
from dantian.games.seln.terms import CharacterName, ItemName


class Trap(engine.Sheet, frozen=True, kw_only=True):
    """A trap that lies in wait. Only the sides that set or spotted it know that it exists."""

    section: ClassVar[str] = "traps"
    zone: Name
    """Where it lies."""
    stealth: int
    """The number to meet to detect it."""
    defense: int
    """The number to meet to disarm it."""
    item: ItemName | None = None
    """The item that it was, and is again if it is recovered."""
    effect: Payload = Payload()
    """What it does, and when."""
    set_by: tuple[Word, ...] = ()
    """The sides that set it, and so know all about it."""
    spotted_by: tuple[Word, ...] = ()
    """The other sides that know that it is there."""
    unsafe: bool = False
    """An attempt failed, and it can no longer be disarmed."""
    fuse: Count = 0
    """The turns until it goes off, once a delayed trap is triggered."""
    victim: CharacterName | None = None
    """Who triggered it, while a delayed trap waits to go off."""

    @property
    def called(self) -> str:
        """What its victim sees, unless the storyteller has hidden or disguised it."""
        return self.name if self.hidden or self.alias else self.item or self.name

    def known_by(self, who: Cultivator) -> bool:
        # A player's view holds only the traps that their side knows.
        return not knows(self, "spotted_by") or who.camp in (*self.set_by, *self.spotted_by)

    def settle(self, table: Table) -> Self:
        self.effect.check(table)
        if self.item and not table.get(Item, self.item).trap:
            raise Invalid(f"{self.item} must say trap = true to be deployed.")
        return self

    def as_pattern(self, table: Table) -> Self:
        return structs.replace(self, spotted_by=(), unsafe=False, fuse=0, victim=None)

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {"effect": str(self.effect)}

    def seen_by(self, table: Table) -> Audience:
        if self.hidden:
            return GM
        return EVERYONE if table.veiled else members(table, *self.set_by, *self.spotted_by)

    def audience(self, table: Table, field: str) -> Audience:
        if field in ("zone", "item", "unsafe"):
            return EVERYONE
        return GM if field == "spotted_by" else members(table, *self.set_by)
