"""The sheet of a recipe."""

from collections.abc import Mapping
from typing import Any, ClassVar

from msgspec import Struct

from dantian import engine
from dantian.engine import EVERYONE, Audience, Count, Name, Shown
from dantian.games.seln.rules import Table
from dantian.games.seln.terms import Circle, Crystals


class Reagent(Struct, frozen=True):
    name: Name
    metal: bool = False
    """Salvaging it takes a Flourish."""
    price: Count = 0
    """Only the order matters: a badly damaged item takes its dearest reagent."""

    @classmethod
    def shorthand(cls, name: Any) -> object:
        return {"name": name}


class Recipe(engine.Sheet, frozen=True, kw_only=True):
    """Makes the item of the same name."""

    section: ClassVar[str] = "recipes"
    standard: Count
    """The Fire Standard Value that it takes."""
    circle: Circle = 1
    cores: tuple[Crystals, ...] = ()
    """The crystal cores that it spends, such as AirFire x2."""
    reagents: tuple[Reagent, ...] = ()
    """The reagents that it spends."""

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {"reagents": reagents_text(self.reagents)}

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


def reagents_text(reagents: tuple[Reagent, ...]) -> str | None:
    return ", ".join(r.name + " (metal)" * r.metal for r in reagents) or None
