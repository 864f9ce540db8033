"""The ways between nodes."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

from msgspec import structs

from dantian.engine import EVERYONE, GM, Audience, Count, Sheet
from dantian.errors import Invalid
from dantian.games.flamepunk.rules import Table
from dantian.games.flamepunk.sheets.space import space
from dantian.games.flamepunk.sheets.wording import PATHWAY
from dantian.games.flamepunk.terms import NodeName
from dantian.names import fold, same


class Pathway(Sheet, frozen=True, kw_only=True):
    """A way between two nodes. Without a name it is called after them."""

    section: ClassVar[str] = "pathways"
    wording: ClassVar = PATHWAY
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

    def _after(self, ends: Iterable[str]) -> str | None:
        """If it is called after its nodes, in either order: that name with these in their place."""
        pairs = [*zip(self.between, ends, strict=True)]
        for (start, first), (end, second) in (pairs, pairs[::-1]):
            joined = re.escape(fold(f"{start}-{end}"))
            if found := re.fullmatch(rf"{joined}( \d+)?", fold(self.name)):
                return f"{first}-{second}{found[1] or ''}"
        return None

    def revised(self, table: Table, old: Self) -> Self:
        name = old._after(self.between)
        if not name or self.name != old.name or fold(name) == fold(self.name):
            return self
        name = table.unused_name(type(self), name)
        table.world.rename((self.section, self.name), name)
        return structs.replace(self, name=name)

    def settle(self, table: Table) -> Self:
        if len(set(self.between)) == 1:
            raise Invalid("A pathway joins two different nodes.")
        # A name that is made of its ends must not give away one that goes by an alias.
        ends = [table.get(table.world.game.sheets["nodes"], end) for end in self.between]
        known = self._after(end.alias or end.name for end in ends)
        if not known or "-" not in (self.alias or "-"):
            return self
        return structs.replace(self, alias=known if any(end.alias for end in ends) else None)

    def derived(self, table: Table) -> Mapping[str, object]:
        return {"going": self.going}

    def seen_by(self, table: Table) -> Audience:
        start, end = self.between
        if self.hidden or end not in space(table).exits[start]:
            return GM
        return space(table).within(start) + space(table).within(end)

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
