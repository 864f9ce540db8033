"""Where the scene is: how strong each element is there, its sources, and the time."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, ClassVar, Final, Literal, Self

from msgspec import Meta

from dantian import engine
from dantian.engine import EVERYONE, Audience, Shown
from dantian.errors import Illegal
from dantian.games.elemental.forms import ELEMENTS, Element
from dantian.games.elemental.house import Table
from dantian.games.elemental.shapes import measure
from dantian.names import listed
from dantian.numbers import signed

Rating = (
    Annotated[int, Meta(ge=1, le=4)] | Literal["balanced", "subordinate", "inferior", "impotent"]
)
"""A number is the bonus of the dominant element."""
Supply = Annotated[Fraction, Meta(ge=0)] | Literal["plentiful", "makeshift"]
"""A number is cubic metres."""
Medium = Literal["air", "water", "fire", "solid", "creature"]
Ruling = Literal["allow", "forbid"]
Time = Annotated[int, Meta(ge=0, le=10**17)]

_PENALTIES: Final = {"balanced": 0, "subordinate": -2, "inferior": -4, "impotent": -6}


def duration(seconds: int) -> str:
    """As in "2 min 10 s"."""
    parts = {"h": seconds // 3600, "min": seconds // 60 % 60, "s": seconds % 60}
    return " ".join(f"{count} {unit}" for unit, count in parts.items() if count) or "0 s"


def supply_text(supply: Supply | None) -> str:
    return supply if isinstance(supply, str) else f"{measure(supply)} m³" if supply else "none"


def supplies_text(supplies: Mapping[Element, Supply]) -> str:
    return ", ".join(f"{element} {supply_text(supply)}" for element, supply in supplies.items())


class Encounter(engine.State, frozen=True, kw_only=True):
    section: ClassVar[str] = "encounter"
    name: str = ""
    dominance: dict[Element, Rating] = {}
    """Each element's rating. A number, 1 to 4, is the dice that the dominant one adds."""
    sources: dict[Element, Supply] = {}
    """What is in sight of each element: cubic metres, plentiful or makeshift."""
    wind: bool = False
    """A wind blows, and scatters created air at once."""
    rulings: dict[Medium, Ruling] = {}
    """Whether matter can appear inside each of these, where the GM overrules the text."""
    seconds: Time = 0
    """The time since it began."""
    over: bool = False
    """It has ended, so created matter is fading."""

    def settle(self, table: Table) -> Self:
        dominant = [name for name, rating in self.dominance.items() if isinstance(rating, int)]
        if len(dominant) > 1:
            raise Illegal(f"At most one element is dominant, not {listed(dominant)}.")
        return self

    def rating(self, element: Element) -> tuple[str, int]:
        """The element's standing here, and the dice that it adds."""
        rating = self.dominance.get(element, "balanced")
        return ("dominant", rating) if isinstance(rating, int) else (rating, _PENALTIES[rating])

    def rating_text(self, element: Element) -> str:
        word, dice = self.rating(element)
        return f"{word} {signed(dice)}" if dice else word

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            "dominance": ", ".join(f"{each} {self.rating_text(each)}" for each in ELEMENTS),
            "sources": supplies_text(self.sources),
            "seconds": duration(self.seconds),
        }

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
