"""Effects that count only when they are called on: those with limited uses, and mere words."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Any

from dantian.engine import (
    Among,
    Ref,
    Sheet,
    Source,
    bearing,
    entry_named,
    holding,
    invoke,
    lay,
    uses_left,
)
from dantian.engine.effects.units import WORDS
from dantian.engine.effects_in_play.counting import ongoing
from dantian.errors import Illegal
from dantian.games.seln.effects import DAMAGE
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Cultivator


def at_hand(table: Table, who: Cultivator) -> list[Source]:
    """What they have in use, and what lies on them or on the scene."""
    return [*who.gear(table), *ongoing(table, who)]


def invocable(
    table: Table, who: Cultivator, rolls: Collection[str], against: Sheet | None = None
) -> Iterator[Source]:
    """What someone could call on for a roll or, with no rolls, against damage."""
    for source in at_hand(table, who):
        fitting = tuple(
            effect
            for effect in source.effects
            if effect.uses and (effect.unit == DAMAGE) != bool(rolls)
            if not effect.on or effect.is_on(rolls)
        )
        called = [Source(source.name, fitting, invoked=True)]
        counted = bearing(table, who, rolls, called, against=against) if fitting else []
        limited = [effect for _, effect in counted if effect.uses]
        if effects := (*limited, *(each for each in source.effects if each.unit == WORDS)):
            yield Source(source.name, effects)


def named_sources(
    table: Table,
    who: Cultivator,
    names: Iterable[str],
    rolls: Collection[str],
    against: Sheet | None = None,
) -> list[Source]:
    """The sources that someone names, or a refusal if one would do nothing. None is spent yet."""
    called: dict[str, Source] = {}
    for text in names:
        name = entry_named(at_hand(table, who), text, "effect in use").name
        if not (source := holding(invocable(table, who, rolls, against), name)):
            raise Illegal(f"{name} has nothing to invoke for this.", field="invoke")
        if uses_left(who, source) == 0:
            raise Illegal(f"{who.name} has used up {name} for now.", field="invoke")
        called[name] = source
    return list(called.values())


def spend_uses(table: Table, who: Cultivator, sources: Iterable[Source]) -> list[Source]:
    """Spend a use of each. What gear gives for a time is laid on them, and counts from there."""
    invoked = []
    for source in sources:
        source = invoke(table, who, source)
        timed = [e for e in source.effects if e.lasts and source.name in who.in_use]
        if timed:
            lay(table, who, source.name, (replace(effect, uses=None) for effect in timed))
        invoked.append(source._replace(effects=tuple(e for e in source.effects if e not in timed)))
    return invoked


def _on_offer(table: Table, given: Mapping[str, Any]) -> list[str]:
    who = given.get("who")
    if not (who := table.maybe(Cultivator, who) if isinstance(who, str) else who):
        return []
    sources = at_hand(table, who) if isinstance(who, Cultivator) else ()
    return [s.name for s in sources if any(e.uses or e.unit == WORDS for e in s.effects)]


Invoked = Annotated[tuple[Annotated[str, Ref("arts", "items", loose=True)], ...], Among(_on_offer)]
