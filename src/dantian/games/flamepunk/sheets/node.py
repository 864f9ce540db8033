"""The places of Flamespace."""

from typing import ClassVar

from dantian.engine import Audience, Sheet
from dantian.games.flamepunk.rules import Table
from dantian.games.flamepunk.sheets.pathway import Pathway
from dantian.games.flamepunk.sheets.space import space


class Node(Sheet, frozen=True, kw_only=True):
    """One place in Flamespace, with its Pathstone in the world."""

    section: ClassVar[str] = "nodes"
    videra: str = ""
    """How the node looks from inside Flamespace."""
    pathstone: str = ""
    """The stone that stands for it in the world."""
    aura: str = ""
    """How far that stone's aura zone reaches in the world."""

    def seen_by(self, table: Table) -> Audience:
        lie = space(table)
        if self.hidden:
            return lie.within(self.name)
        # However far they run, blazers know where they left their bodies.
        return lie.audience([*lie.around(self.name), *lie.bodies[self.name]])

    def audience(self, table: Table, field: str) -> Audience:
        return space(table).within(self.name) + space(table).at_the_stone(self.name)

    def homebrew_audience(self, table: Table, field: str) -> Audience:
        return self.audience(table, field)

    def leave(self, table: Table) -> None:
        for pathway in table.all(Pathway):
            if self.name in pathway.between:
                table.remove(pathway)
