"""The ways between nodes."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from msgspec import structs

from dantian.engine import EVERYONE, GM, Audience, Count, Sheet
from dantian.errors import Invalid
from dantian.games.flamepunk.rules import Table
from dantian.games.flamepunk.sheets.space import space
from dantian.games.flamepunk.terms import NodeName
from dantian.names import same


class Pathway(Sheet, frozen=True, kw_only=True):
    """A way between two nodes. Without a name it is called after them."""

    section: ClassVar[str] = "pathways"
    between: tuple[NodeName, NodeName]
    """The two nodes that it joins."""
    defence: Count = 0
    """Against moving along it: 0 is clear, 1 to 3 difficult, 4 or more guarded."""

    @classmethod
    def unnamed(cls, raw: Mapping[str, Any]) -> str | None:
        ends = raw.get(same("between", raw) or "")
        return "-".join(map(str, ends)) if isinstance(ends, list) and ends else None

    @property
    def going(self) -> str:
        return "guarded" if self.defence >= 4 else "difficult" if self.defence else "clear"

    def settle(self, table: Table) -> Self:
        if len(set(self.between)) == 1:
            raise Invalid("A pathway joins two different nodes.")
        if self.name != "-".join(self.between) or "-" not in (self.alias or "-"):
            return self
        # A name that is made of its ends must not give away one that goes by an alias.
        ends = (table.get(table.world.game.sheets["nodes"], end) for end in self.between)
        known = "-".join(end.alias or end.name for end in ends)
        return structs.replace(self, alias=None if known == self.name else known)

    def derived(self, table: Table) -> Mapping[str, object]:
        return {"going": self.going}

    def seen_by(self, table: Table) -> Audience:
        start, end = self.between
        if self.hidden or end not in space(table).exits[start]:
            return GM
        return space(table).within(start) + space(table).within(end)

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
