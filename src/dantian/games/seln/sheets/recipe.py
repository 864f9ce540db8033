"""The sheet of a recipe."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from msgspec import Struct

from dantian import engine
from dantian.engine import EVERYONE, Audience, Count, Name, Positive, Shorthand, Shown
from dantian.games.seln.rules import Table
from dantian.games.seln.terms import Circle, Crystals, with_count

_PRINTED = re.compile(r"(.+?)( \(metal\))?(?: \(price (\d{1,9})\))?")


class Reagent(Struct, frozen=True):
    name: Name
    """What it is called."""
    metal: bool = False
    """Salvaging it takes a Flourish."""
    price: Count = 0
    """Only the order matters: a badly damaged item takes its dearest reagent."""
    count: Positive = 1
    """How many a synthesis spends."""

    @classmethod
    def shorthand(cls, text: Any) -> object:
        """Read back what is printed: "Iron x2 (metal) (price 5)"."""
        parts = _PRINTED.fullmatch(str(text))
        name, count = with_count(parts[1] if parts else "")
        marks = {"metal": bool(parts[2]), "price": parts[3] or 0} if parts else {}
        return {"name": name, "count": count, **marks}

    def __str__(self) -> str:
        count = f" x{self.count}" if self.count > 1 else ""
        metal = " (metal)" if self.metal else ""
        price = f" (price {self.price})" if self.price else ""
        return self.name + count + metal + price


def _tallied(raw: Any) -> object:
    """A name that is listed twice is two of that reagent."""
    listed = list(raw) if isinstance(raw, list | tuple) else [raw]
    counts = Counter(each for each in listed if isinstance(each, str))
    once = (
        each for n, each in enumerate(listed) if isinstance(each, dict) or each not in listed[:n]
    )
    counted = (f"{e} x{counts[e]}" if isinstance(e, str) and counts[e] > 1 else e for e in once)
    return [_counted_in_name(each) if isinstance(each, dict) else each for each in counted]


def _counted_in_name(reagent: dict[str, Any]) -> dict[str, Any]:
    """A form has a box for the name, and "Oak x2" may be typed there."""
    name, count = with_count(str(reagent.get("name", "")))
    if count == 1 or str(reagent.get("count", 1)) != "1":
        return reagent
    return reagent | {"name": name, "count": count}


Reagents = Annotated[tuple[Reagent, ...], Shorthand(_tallied)]


class Recipe(engine.Sheet, frozen=True, kw_only=True):
    """Makes the item of the same name."""

    section: ClassVar[str] = "recipes"
    standard: Count
    """The Fire Standard Value that it takes."""
    circle: Circle = 1
    """The Circle of what it makes."""
    cores: tuple[Crystals, ...] = ()
    """The crystal cores that it spends, such as AirFire x2."""
    reagents: Reagents = ()
    """The reagents that it spends, such as Oak x2."""

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {"reagents": ", ".join(map(str, self.reagents))}

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
