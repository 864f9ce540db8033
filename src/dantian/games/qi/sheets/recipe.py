"""The ways to complex qi."""

from typing import ClassVar, Self

from dantian.engine import EVERYONE, Audience, Sheet
from dantian.errors import Invalid
from dantian.games.qi.rules import Table
from dantian.games.qi.sheets.item import ItemName, refuse_hidden
from dantian.games.qi.sheets.lineage import Refinement, refuse_reversal
from dantian.games.qi.terms import QiType
from dantian.names import fold


class Recipe(Sheet, frozen=True, kw_only=True):
    """How two types merge into the complex qi that this is named for."""

    section: ClassVar[str] = "recipes"
    qi: tuple[QiType, QiType]
    """The two types that merge into the complex qi that this is named for."""
    treasure: ItemName | None = None
    """A treasure that the cultivator must carry to do it."""

    def ways(self) -> list[Refinement]:
        return [Refinement(frozenset(self.qi), fold(self.name), self.treasure)]

    def settle(self, table: Table) -> Self:
        if len(set(self.qi)) == 1:
            raise Invalid("A recipe merges two different types. For one, give a treasure `turns`.")
        refuse_reversal(table)
        if self.treasure and not self.hidden:
            refuse_hidden(table, [self.treasure])
        return self

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
