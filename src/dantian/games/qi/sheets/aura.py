"""Places that are steeped in qi."""

from typing import Annotated, ClassVar, Self

from msgspec import Meta

from dantian.engine import EVERYONE, GM, Audience, Ref, Sheet
from dantian.engine.schema.marks import ONE_WORD_EACH
from dantian.games.qi.rules import Table
from dantian.games.qi.sheets.item import ItemName, refuse_hidden
from dantian.games.qi.terms import QiType


class Aura(Sheet, frozen=True, kw_only=True):
    """A place with qi to cultivate, and things to harvest."""

    section: ClassVar[str] = "auras"
    qi: Annotated[tuple[QiType, ...], Meta(min_length=1), ONE_WORD_EACH]
    """The qi types that can be cultivated here."""
    materials: tuple[ItemName, ...] = ()
    """What can be harvested here. These grow back."""
    treasures: tuple[ItemName, ...] = ()
    """Each can be taken once. Players do not know what lies here."""
    holder: Annotated[str, Ref("cultivators")] | None = None
    """Who has claimed it."""

    def settle(self, table: Table) -> Self:
        if not self.hidden:
            refuse_hidden(table, self.materials)
        return self

    def audience(self, table: Table, field: str) -> Audience:
        if field == "holder" and self.holder:
            holder = table.read(("cultivators", self.holder))
            return holder.seen_by(table) if holder else GM
        return GM if field == "treasures" else EVERYONE
