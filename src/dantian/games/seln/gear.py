"""Items and recipes, and how they pass into and out of a character's hands."""

from collections.abc import Mapping
from itertools import count
from typing import Annotated, Any, ClassVar, Literal, Self

from msgspec import Meta, Struct

from dantian import engine
from dantian.engine import EVERYONE, GM, Audience, Count, Name, Positive, Ref, Shown, Word, knows
from dantian.errors import Illegal, Invalid
from dantian.games.seln.cultivator import (
    Circle,
    Cultivator,
    ItemName,
    Syncable,
    adding,
    knowers,
    known_to_sides,
    members,
    without,
)
from dantian.games.seln.elements import Crystals, Element, Ki
from dantian.games.seln.rules import Table
from dantian.names import fold, listed, same
from dantian.numbers import counted

_OPEN = {
    *("circle", "tier", "bonus", "elements", "metal", "reagents", "recipe", "mundane", "damage"),
    *("cultivated", "immune", "trap", "effect", "restraint", "attempts", "inspected"),
}


class Reagent(Struct, frozen=True):
    name: Name
    metal: bool = False
    price: Count = 0

    @classmethod
    def shorthand(cls, name: Any) -> object:
        return {"name": name}


class Restraint(Struct, frozen=True):
    """What an item does to whoever it binds. Whatever is left out is a house rule or a choice."""

    element: Element | None = None
    penalty: Count | None = None
    difficulty: Count | None = None


class Effect(Struct, frozen=True):
    """What a trap does, and when."""

    text: str = ""
    damage: Ki | None = None
    restraint: ItemName | None = None
    condition: str = ""
    delay: Count = 0

    def __str__(self) -> str:
        parts = {
            f"{self.damage} damage": self.damage,
            f"binds with {self.restraint}": self.restraint,
            f"only if {self.condition}": self.condition,
            f"after {counted(self.delay, 'turn')}": self.delay,
            self.text: self.text,
        }
        return "; ".join(part for part, holds in parts.items() if holds)

    def check(self, table: Table) -> None:
        if self.restraint and not table.get(Item, self.restraint).restraint:
            raise Invalid(f"{self.restraint} needs a `restraint` table to be a trap's effect.")


class Reading(Struct, frozen=True):
    """What a side believes of an item's Cores. Nothing in it says whether it is true."""

    count: Count
    cores: tuple[Name, ...] = ()
    signature: str = ""

    def __str__(self) -> str:
        unread = [f"{n} unread"] if (n := self.count - len(self.cores)) > 0 else []
        named = f": {listed([*self.cores, *unread])}" if self.count else ""
        signed = f". Last wielded by {self.signature}" if self.signature else ""
        return counted(self.count, "Core") + named + signed


class Recipe(engine.Sheet, frozen=True, kw_only=True):
    """Makes the item of the same name."""

    section: ClassVar[str] = "recipes"
    standard: Count
    circle: Circle = 1
    cores: tuple[Crystals, ...] = ()
    reagents: tuple[Reagent, ...] = ()

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {"reagents": _reagents_text(self.reagents)}

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


class Item(Syncable, frozen=True, kw_only=True):
    section: ClassVar[str] = "items"
    tier: Positive | None = None
    elements: tuple[Element, ...] = ()
    metal: bool = False
    reagents: tuple[Reagent, ...] = ()
    recipe: Annotated[str, Ref("recipes")] | None = None
    mundane: bool = False
    damage: Literal["damaged", "badly damaged"] | None = None
    cultivated: bool = False
    immune: bool = False
    trap: bool = False
    effect: Effect = Effect()
    restraint: Restraint | None = None

    cores: tuple[Name, ...] = ()
    disguised: Annotated[int, Meta(ge=5)] | None = None
    last_wielder: str = ""
    false_reading: tuple[Name, ...] = ()
    attempts: Count = 0
    inspected: Count = 0
    """The day of the last attempt to identify it."""
    readings: dict[Word, Reading] = {}
    revealed_to: tuple[Word, ...] = ()

    def made_by(self, table: Table) -> Recipe | None:
        return table.maybe(Recipe, self.recipe or self.name)

    def made_of(self, table: Table) -> tuple[Reagent, ...]:
        recipe = self.made_by(table)
        return self.reagents or (recipe.reagents if recipe else ())

    def settle(self, table: Table) -> Self:
        self.effect.check(table)
        if len(set(map(fold, self.cores))) < len(self.cores):
            raise Invalid('Give each Core its own name, such as "Keen" and "Keen II".')
        return self

    def derived(self, table: Table) -> Mapping[str, object]:
        return known_to_sides(self.readings)

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            "reagents": _reagents_text(self.reagents),
            "inspected": f"day {self.inspected}" if self.inspected else None,
            "readings": None,
            "effect": str(self.effect),
            **{field: str(reading) for field, reading in self.derived(table).items()},
        }

    def seen_by(self, table: Table) -> Audience:
        """A foe's gear is unknown until play shows it, so a trap can leave their hands unseen."""
        if self.hidden:
            return GM
        if table.veiled:
            return EVERYONE
        holders = table.survey(_holders).get(self.name, [])
        if any(who.player for who in holders):
            return EVERYONE
        return members(table, *self.revealed_to, *(who.camp for who in holders))

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE if field in _OPEN else knowers(table, field)


def _holders(table: Table) -> dict[str, list[Cultivator]]:
    """Who holds each item, as far as the viewer knows."""
    holders: dict[str, list[Cultivator]] = {}
    for who in table.all(Cultivator):
        for name in who.items if knows(who, "items") else ():
            holders.setdefault(name, []).append(who)
    return holders


def _reagents_text(reagents: tuple[Reagent, ...]) -> str | None:
    return ", ".join(r.name + " (metal)" * r.metal for r in reagents) or None


def unused_name(table: Table, kind: type[engine.Sheet], name: str) -> str:
    taken = table.world.names(kind.section)
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(name for name in names if not same(name, taken))


def require_held(who: Cultivator, item: Item) -> None:
    if item.name not in who.items:
        raise Illegal(f"{who.name} does not hold {item.name}. Hand it over with `seln give`.")


def require_spare(who: Cultivator, item: Item) -> None:
    """Refuse unless they hold a copy that they are not using."""
    require_held(who, item)
    if who.items.count(item.name) <= sum(held.count(item.name) for held in who.synced.values()):
        raise Illegal(f"{who.name} is using {item.name}. Put it away with `seln unsync` first.")


def reveal(table: Table, item: Item, who: Cultivator) -> None:
    """Let their side know of the item from now on, whoever holds it."""
    if not table.veiled:
        table.update(item, revealed_to=adding(table.fresh(item).revealed_to, who.camp))


def gain_item(table: Table, who: Cultivator, item: Item) -> None:
    table.update(who, items=(*table.fresh(who).items, item.name))
    table.say(f"{who.name} now holds {item.name}.", to=who.private)


def lose_item(table: Table, who: Cultivator, item: Item) -> None:
    who = table.fresh(who)
    items, synced = without(who.items, item.name), who.synced
    if item.name not in items:
        synced = {e: without(names, item.name) for e, names in synced.items()}
    table.update(who, items=items, synced=synced)
    reveal(table, item, who)


def destroy_item(table: Table, who: Cultivator, item: Item) -> None:
    """The sheet goes too, unless there is another copy, or it is the pattern for more."""
    lose_item(table, who, item)
    table.say(f"{item.name} is destroyed.")
    if item.name in table.survey(_holders):
        return
    if item.trap or item.restraint or table.maybe(Recipe, item.name):
        table.update(item, damage=None)
    else:
        table.remove(item)
