"""The sheet of anything that is analyzed, destroyed or sabotaged."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from msgspec import structs

from dantian import engine
from dantian.engine import EVERYONE, Audience, Ref, Shown, Word
from dantian.engine.audience import both
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets.cultivator import Cultivator
from dantian.games.seln.sheets.item import Item
from dantian.games.seln.sides import knowers, known_to_sides

PlainTopic = Literal["wear", "repairs", "defenses", "weakness", "empowerment", "value"]
DeepTopic = Literal["history", "resonance"]
Topic = PlainTopic | DeepTopic


class Construct(engine.Sheet, frozen=True, kw_only=True):
    """An object, structure or settlement. Naming a new one in an action adds its sheet."""

    section: ClassVar[str] = "objects"
    item: Annotated[str, Ref("items", loose=True)] | None = None
    """The item that this is, if it is one."""
    defense: int | None = None
    """The number to meet to analyze or destroy it. Left blank, the storyteller is asked."""
    mundane: bool = True
    """A single Challenge can destroy it."""
    facts: dict[Topic, str] = {}
    """What Analyze finds, by topic. The storyteller is asked for any that is left out."""
    learned: dict[Word, dict[Topic, str]] = {}
    """What each side has found out."""
    destroyed: bool = False
    """It has fallen. Set this yourself for what is not mundane."""
    cover_up: int | None = None
    """The Stealth that hides its sabotage."""

    @classmethod
    def noun(cls) -> str:
        return "object"

    def derived(self, table: Table) -> Mapping[str, object]:
        return known_to_sides(self.learned)

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {"learned": None, "mundane": None if self.mundane else "no"}

    def as_pattern(self, table: Table) -> Self:
        return structs.replace(self, item=None, learned={}, destroyed=False, cover_up=None)

    def leave(self, table: Table) -> None:
        for who in table.all(Cultivator):
            table.drop(who, Cultivator.weak_points, self)
            table.drop(who, Cultivator.focused_on, self)
            table.update(who, picks={k: v for k, v in who.picks.items() if k != self.name})

    def seen_by(self, table: Table) -> Audience:
        item = None if table.veiled else table.maybe(Item, self.item or "")
        return both(super().seen_by(table), item.seen_by(table) if item else EVERYONE)

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE if field in ("destroyed", "mundane") else knowers(table, field)
