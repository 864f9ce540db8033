"""Traits that are nothing but a name and effects, and calling on them for a roll."""

from collections.abc import Collection, Iterable
from typing import Any

from msgspec import Struct

from dantian.engine.blocks import Grid
from dantian.engine.effects.effect import Effect, effects_text
from dantian.engine.effects.units import Unit
from dantian.engine.effects_in_play.counting import Source, holds, invoke
from dantian.engine.lists import entry_named, holding
from dantian.engine.schema.marks import Name
from dantian.engine.sheets import Character, Sheet
from dantian.engine.table import Table
from dantian.errors import Illegal


class Trait(Struct, frozen=True, kw_only=True):
    """A game subclasses this, to give `effects` in its own language."""

    name: Name
    effects: tuple[Effect, ...] = ()

    @staticmethod
    def shorthand(raw: object) -> dict[str, object]:
        name, _, effects = str(raw).partition(":")
        return {"name": name, "effects": [each for each in effects.split(";") if each.strip()]}

    @property
    def source(self) -> Source:
        """What counts without being called on: not the effects that run for a time."""
        return Source(self.name, tuple(effect for effect in self.effects if not effect.lasts))


def traits_grid(traits: Iterable[Trait]) -> Grid | None:
    rows = tuple((trait.name, effects_text(trait.effects)) for trait in traits)
    return Grid(("Trait", "Effects"), rows) if rows else None


def invocable(table: Table[Any], who: Character, traits: Iterable[Trait]) -> list[Source]:
    """Someone's traits, and what lies on them."""
    parse = table.world.game.effect.parse
    laid = (Source(each.name, tuple(map(parse, each.effects))) for each in who.ongoing)
    return [*(Source(trait.name, trait.effects) for trait in traits), *laid]


def would_count(
    table: Table[Any], who: Character, effect: Effect, rolls: Collection[str], against: Sheet | None
) -> bool:
    """Whether an effect bears on this roll, once it is called on."""
    return (
        (not effect.on or effect.is_on(rolls))
        and (not effect.against or (against is not None and effect.is_against(against.tags)))
        and holds(table, who, effect, rolls=rolls, against=against)
    )


def call_on(
    table: Table[Any],
    who: Character,
    traits: Collection[Trait],
    names: Iterable[str],
    rolls: Collection[str],
    *,
    against: Sheet | None = None,
    idle: Collection[Unit] = (),
) -> list[Source]:
    """Invoke traits. Effects with a duration are laid on, and the others are given for `bearing`.

    One that would do nothing is refused, and not wasted. The `idle` units do nothing on this roll.
    """
    called, known = [], invocable(table, who, traits)
    for source in dict.fromkeys(entry_named(known, name, "trait") for name in names):
        own = holding(traits, source.name)
        lasting = [effect for effect in source.effects if effect.lasts and (own or effect.uses)]
        now = [
            effect
            for effect in source.effects
            if effect not in lasting
            and effect.kind not in idle
            and would_count(table, who, effect, rolls, against)
        ]
        if source.effects and not (now or lasting):
            raise Illegal(f"{source.name} has no bearing on this roll.", field="invoke")
        invoke(table, who, source, lasting)
        called.append(Source(source.name, tuple(e for e in now if e.uses), invoked=True))
    return called
