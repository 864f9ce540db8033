"""The sheet of anything that is analyzed, destroyed or sabotaged."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from dantian import engine
from dantian.engine import EVERYONE, Audience, Shown, Word
from dantian.games.seln.cultivator import Cultivator
from dantian.games.seln.gear import Item
from dantian.games.seln.house import Table
from dantian.games.seln.sides import knowers, known_to_sides
from dantian.names import fold, same

PlainTopic = Literal["wear", "repairs", "defenses", "weakness", "empowerment", "value"]
DeepTopic = Literal["history", "resonance"]
Topic = PlainTopic | DeepTopic


class Construct(engine.Sheet, frozen=True, kw_only=True):
    """An object, structure or settlement. Naming a new one in an action adds its sheet."""

    section: ClassVar[str] = "objects"
    defense: int | None = None
    """The number to meet to analyze or destroy it. Left blank, the storyteller is asked."""
    mundane: bool = True
    """A single Challenge can destroy it."""
    facts: dict[Topic, str] = {}
    """What Analyze finds, by topic. The storyteller is asked for any that is left out."""
    learned: dict[Word, dict[Topic, str]] = {}
    """What each side has found out."""
    destroyed: bool = False
    cover_up: int | None = None
    """The Stealth that hides its sabotage."""

    @classmethod
    def noun(cls) -> str:
        return "object"

    def derived(self, table: Table) -> Mapping[str, object]:
        return known_to_sides(self.learned)

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {"learned": None}

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE if field in ("destroyed", "mundane") else knowers(table, field)


def find_object(table: Table, who: Cultivator, name: str, *, prefix: bool) -> Construct:
    """The object or item of that name, or the one that it begins. Failing both, a new object."""
    sheets: list[engine.Sheet] = [*table.all(Construct), *table.all(Item)]
    meant = same(name, (sheet.name for sheet in sheets))
    if prefix and not meant:
        begun = [sheet for sheet in sheets if fold(sheet.name).startswith(fold(name))]
        known = {s.name for s in begun if {*EVERYONE, who.name} & {*s.seen_by(table)}}
        meant = known.pop() if len(known) == 1 else None
    if meant and (thing := table.maybe(Construct, meant)):
        return thing
    item = table.maybe(Item, meant or name)
    return table.add(Construct(name=meant or name, mundane=not (item and item.cultivated)))
