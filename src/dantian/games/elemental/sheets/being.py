"""What casters and creatures share."""

from collections.abc import Iterable, Mapping
from typing import cast

from dantian import engine
from dantian.engine import (
    EVERYONE,
    GM,
    Audience,
    Character,
    Figure,
    Holding,
    Shown,
    Source,
    traits_grid,
    without_entry,
)
from dantian.engine.lists import name_of
from dantian.games.elemental.effects import ElementalEffect
from dantian.games.elemental.rules import Table
from dantian.games.elemental.sheets.group import Group
from dantian.games.elemental.sheets.matter import Matter
from dantian.games.elemental.terms import NOTHING, Dice, Size


class Trait(engine.Trait, frozen=True, kw_only=True):
    """A gift, a flaw or a charm. Its short form is "NAME: EFFECT; EFFECT"."""

    effects: tuple[ElementalEffect, ...] = ()
    """What it does. One with uses or a duration counts only when it is invoked."""


class Being(Character, frozen=True, kw_only=True):
    """Anyone that a spell can be aimed at."""

    size: Size = 0
    """0 is a person. A larger target takes more matter to cover."""
    attack: Dice | None = None
    """The dice rolled for an attack that is no spell."""
    defence: Dice | None = None
    """The dice rolled against an attack."""
    dodge: Dice | None = None
    """The dice rolled against being sealed in. Without them, the defence serves."""
    perception: Dice | None = None
    """The dice rolled to tell created matter from real."""
    traits: tuple[Trait, ...] = ()
    """Gifts, flaws and charms, with their effects."""

    @property
    def alone(self) -> Audience:
        """Who hears what only this one knows."""
        return (self.name,) if self.player else GM

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE if field == "size" else self.privy

    def followed(self, table: Table) -> Mapping[str, Iterable[Figure]]:
        return {"traits": [Holding(trait.name, "trait") for trait in self.traits]}

    def effect_sources(self, table: Table) -> list[Source]:
        return [trait.source for trait in self.traits]

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {"size": str(self.size), "traits": traits_grid(self.traits)}

    def question_topics(self, table: Table) -> Mapping[str, Iterable[str] | None]:
        names = map(name_of, (*self.traits, *self.ongoing))
        return {"invoke": [NOTHING, *names]}

    def leave(self, table: Table) -> None:
        for group in table.all(Group):
            table.drop(group, Group.members, self.name)
        for matter in table.all(Matter):
            table.update(
                matter,
                by=None if matter.by == self.name else matter.by,
                encloses=without_entry(matter.encloses, self.name),
                recognised_by=without_entry(matter.recognised_by, self.name),
            )


def being(table: Table, name: str) -> Being:
    return cast(Being, table.read(table.world.locate([Character.section], name, prefix=False)))
