"""Fires in the world."""

from typing import ClassVar, Self

from msgspec import structs

from dantian.engine import EVERYONE, GM, Audience, Sheet, Word
from dantian.games.flamepunk.rules import Table
from dantian.games.flamepunk.sheets.space import space
from dantian.games.flamepunk.terms import NodeName
from dantian.names import match


class Flame(Sheet, frozen=True, kw_only=True):
    """A fire in the world, which a blazer can spy through."""

    section: ClassVar[str] = "flames"
    size: Word
    """Bonfire, hearth, torch, candle or match. The smaller, the harder to spy through."""
    zone: NodeName | None = None
    """The only node from which it can be found. Without one, any will do."""
    shows: str = ""
    """What a spy sees through it."""

    def settle(self, table: Table) -> Self:
        return structs.replace(self, size=match(self.size, table.rules.flames, "size of flame"))

    def seen_by(self, table: Table) -> Audience:
        if self.zone and not self.hidden:
            return space(table).within(self.zone)
        return super().seen_by(table)

    def audience(self, table: Table, field: str) -> Audience:
        return GM if field == "shows" else EVERYONE
