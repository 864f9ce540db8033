"""Which traits and effects bear on a roll."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from dantian.engine import Bearing, Effect, Source, bearing, entry_named, invoke, knows, lay
from dantian.errors import Illegal
from dantian.games.flamepunk.effects import FlameEffect
from dantian.games.flamepunk.rules import Table
from dantian.games.flamepunk.sheets import Entity


def _sources(who: Entity) -> list[Source]:
    laid = (Source(e.name, tuple(map(FlameEffect.parse, e.effects))) for e in who.ongoing)
    return [*(Source(trait.name, trait.effects) for trait in who.traits), *laid]


def invocable(table: Table, given: Mapping[str, Any]) -> list[str]:
    who = given.get("who") or given.get("attacker")
    return [source.name for source in _sources(who)] if who else []


def call_on(
    table: Table, who: Entity, names: Iterable[str], rolls: Collection[str]
) -> list[Bearing]:
    """Invoke traits. Effects with a duration are laid on, and the others count on this roll."""

    def fits(effect: Effect) -> bool:
        return not effect.on or effect.is_on(rolls)

    called = []
    for source in dict.fromkeys(entry_named(_sources(who), name, "trait") for name in names):
        own = any(trait.name == source.name for trait in who.traits)
        lasting = [effect for effect in source.effects if effect.lasts and (own or effect.uses)]
        now = tuple(e for e in source.effects if e not in lasting and fits(e))
        if source.effects and not (now or lasting):
            raise Illegal(f"{source.name} has no bearing on this roll.", field="invoke")
        invoke(table, who, source)
        if lasting:
            lay(table, who, f"{source.name} (invoked)", (replace(e, uses=None) for e in lasting))
        called += [Bearing(source.name, effect) for effect in now if effect.uses]
    return called


def effects_on(
    table: Table,
    who: Entity,
    rolls: Collection[str],
    against: Entity | None = None,
    called: Iterable[Bearing] = (),
) -> list[Bearing]:
    """All that counts for someone: their traits, what lies on them, the scene, and what they called
    on. An entity's kind serves as one of its tags."""
    sources = [Source(t.name, tuple(e for e in t.effects if not e.lasts)) for t in who.traits]
    sources += (Source(label, (effect,), invoked=True) for label, effect in called)
    if against and knows(against, "tags"):
        against = structs.replace(against, tags=(*against.tags, against.kind))
    return bearing(table, who, rolls, sources, against=against)
