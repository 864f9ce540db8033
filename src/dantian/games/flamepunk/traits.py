"""Which traits and effects bear on a roll."""

from collections.abc import Collection, Iterable

from msgspec import structs

from dantian.engine import Bearing, Source, bearing, knows
from dantian.games.flamepunk.rules import Table
from dantian.games.flamepunk.sheets import Entity


def as_foe(foe: Entity | None) -> Entity | None:
    """An entity's kind serves as one of its tags."""
    return structs.replace(foe, tags=(*foe.tags, foe.kind)) if foe and knows(foe, "tags") else foe


def effects_on(
    table: Table,
    who: Entity,
    rolls: Collection[str],
    against: Entity | None = None,
    called: Iterable[Source] = (),
) -> list[Bearing]:
    """All that counts for someone: traits, what lies on them, the scene and what they called on."""
    sources = [*(trait.source for trait in who.traits), *called]
    return bearing(table, who, rolls, sources, against=as_foe(against))
