"""The sheet of an item."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Meta, Struct, structs

from dantian.engine import EVERYONE, GM, Audience, Count, Name, Positive, Ref, Shown, Word, knows
from dantian.errors import Invalid
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets.art import Syncable
from dantian.games.seln.sheets.cultivator import Cultivator
from dantian.games.seln.sheets.recipe import Reagent, Reagents, Recipe
from dantian.games.seln.sheets.wording import ITEM
from dantian.games.seln.sides import knowers, known_to_sides, members
from dantian.games.seln.terms import Element, ItemName, Ki
from dantian.names import fold, listed, same
from dantian.numbers import counted

_OPEN = {
    *("circle", "tier", "bonus", "elements", "metal", "reagents", "recipe", "mundane", "damage"),
    *("cultivated", "immune", "trap", "effect", "restraint", "attempts", "inspected"),
    *("copy_of", "effects"),
}


class Restraint(Struct, frozen=True):
    """What an item does to whoever it binds. Whatever is left out is a house rule or a choice."""

    element: Element | None = None
    """The element that it locks. Left blank, it is chosen when it is put on."""
    penalty: Count | None = None
    """Taken from every Challenge in that element."""
    difficulty: Count | None = None
    """The number to meet to remove it."""


class Payload(Struct, frozen=True):
    """What a trap does, and when."""

    text: str = ""
    """What is told when it goes off."""
    damage: Count | Ki = 0
    """A number, or dice such as 1d6+1."""
    restraint: ItemName | None = None
    """The restraint that it puts on its victim."""
    element: Element | None = None
    """The element that this locks, if the restraint leaves it open."""
    condition: str = ""
    """What must be so. The storyteller is reminded, and springs it by hand."""
    delay: Count = 0
    """The turns between triggering and going off."""

    def __str__(self) -> str:
        parts = {
            f"{self.damage} damage": self.damage,
            f"binds with {self.restraint}": self.restraint,
            f"locks {self.element}": self.element,
            f"only if {self.condition}": self.condition,
            f"after {counted(self.delay, 'turn')}": self.delay,
            self.text: self.text,
        }
        return "; ".join(part for part, holds in parts.items() if holds)

    def check(self, table: Table) -> None:
        if self.restraint and not table.get(Item, self.restraint).restraint:
            raise Invalid(f"{self.restraint} is no restraint, so no trap can bind with it.")


class Reading(Struct, frozen=True):
    """What a side believes of an item's Cores. Nothing in it says whether it is true."""

    count: Count
    """How many Cores it has."""
    cores: tuple[Name, ...] = ()
    """Those that have been read."""
    signature: str = ""
    """The last wielder, which a Flourish reads."""

    def __str__(self) -> str:
        unread = [f"{n} unread"] if (n := self.count - len(self.cores)) > 0 else []
        named = f": {listed([*self.cores, *unread])}" if self.count else ""
        signed = f". Last wielded by {self.signature}" if self.signature else ""
        return counted(self.count, "Core") + named + signed


class Item(Syncable, frozen=True, kw_only=True):
    section: ClassVar[str] = "items"
    wording: ClassVar = ITEM
    tier: Positive | None = None
    """Deconstruct's Difficulty is 8 times this. Left blank, it follows the Circle."""
    elements: tuple[Element, ...] = ()
    """It is harder to deconstruct for someone whose Bane is among these."""
    metal: bool = False
    """It has metal parts, though none of its reagents is metal."""
    reagents: Reagents = ()
    """What it is made of. Left empty, its recipe says."""
    recipe: Annotated[str, Ref("recipes", loose=True)] | None = None
    """The recipe that makes it. Left blank, it is the one of the same name."""
    mundane: bool = False
    """Repairing it costs only time."""
    damage: Literal["damaged", "badly damaged"] | None = None
    """It needs repair."""
    cultivated: bool = False
    """A cultivated weapon, which mundane means cannot destroy."""
    immune: bool = False
    """It cannot be deconstructed."""
    trap: bool = False
    """It can be deployed as a trap."""
    effect: Payload = Payload()
    """What it does as a trap."""
    restraint: Restraint | None = None
    """Fill this in to make it a restraint."""

    cores: tuple[Name, ...] = ()
    """Its special properties, which are secret until identified."""
    disguised: Annotated[int, Meta(ge=5)] | None = None
    """What its Disguised Core adds to the Difficulty of identifying it."""
    last_wielder: str = ""
    """The Ki signature that a Flourish reads."""
    false_reading: tuple[Name, ...] = ()
    """The Cores that Disasters seem to find, in order."""
    attempts: Count = 0
    """Attempts to identify it since it last rested. Each is -1 on the next."""
    inspected: Count = 0
    """The day of the last attempt to identify it."""
    readings: dict[Word, Reading] = {}
    """What each side believes of its Cores."""
    revealed_to: tuple[Word, ...] = ()
    """The sides that know of it without holding it."""
    copy_of: Annotated[Name, Ref("items", loose=True)] | None = None
    """The item whose sheet it shared before it had a history of its own."""

    @property
    def design(self) -> str:
        """The name of its recipe, whether or not that has been written."""
        return self.recipe or self.copy_of or self.name

    def as_new(self) -> Self:
        return structs.replace(self, damage=None, attempts=0, inspected=0, readings={})

    def as_pattern(self, table: Table) -> Self:
        return structs.replace(self.as_new(), revealed_to=())

    def holders(self, table: Table) -> list[Cultivator]:
        """Who holds it, once for each copy, as far as the viewer knows."""
        return list(table.survey(_holders).get(self.name, ()))

    def made_of(self, table: Table) -> tuple[Reagent, ...]:
        recipe = table.maybe(Recipe, self.design)
        return self.reagents or (recipe.reagents if recipe else ())

    def settle(self, table: Table) -> Self:
        super().settle(table)
        self.effect.check(table)
        if len(set(map(fold, self.cores))) < len(self.cores):
            raise Invalid('Give each Core its own name, such as "Keen" and "Keen II".')
        # Once it is tied to its recipe, either can be renamed.
        recipe = same(self.design, table.names(Recipe))
        return structs.replace(self, recipe=recipe or self.recipe)

    def derived(self, table: Table) -> Mapping[str, object]:
        return known_to_sides(self.readings)

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            "reagents": ", ".join(map(str, self.reagents)),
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
        holders = self.holders(table)
        if any(who.player for who in holders):
            return EVERYONE
        return members(table, *self.revealed_to, *(who.camp for who in holders))

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE if field in _OPEN else knowers(table, field)


def _holders(table: Table) -> dict[str, list[Cultivator]]:
    holders: dict[str, list[Cultivator]] = {}
    for who in table.all(Cultivator):
        for name in who.items if knows(who, "items") else ():
            holders.setdefault(name, []).append(who)
    return holders
