"""Several who are aimed at together."""

from typing import ClassVar, Self

from msgspec import structs

from dantian.engine import EVERYONE, GM, Audience, Character, Sheet
from dantian.errors import Invalid
from dantian.games.elemental.rules import Table
from dantian.games.elemental.terms import Someone
from dantian.names import same


def _hidden(table: Table) -> set[str]:
    return {each.name for each in table.all(Character) if each.hidden}


class Group(Sheet, frozen=True, kw_only=True):
    """Several who stand together, so that a spell can name them at once."""

    section: ClassVar[str] = "groups"
    members: tuple[Someone, ...] = ()
    """Who is in it. A spell at the group passes over any who are hidden, unless all are."""

    def in_sight(self, table: Table) -> list[str]:
        return [name for name in self.members if name not in table.survey(_hidden)]

    def settle(self, table: Table) -> Self:
        if same(self.name, table.names(Character)):
            raise Invalid("A character has this name. Give the group its own.")
        return structs.replace(self, members=tuple(dict.fromkeys(self.members)))

    def seen_by(self, table: Table) -> Audience:
        return GM if self.members and not self.in_sight(table) else super().seen_by(table)

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
