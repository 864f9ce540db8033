"""Where the scene is: how strong each element is there, its sources, and the time."""

from collections.abc import Mapping
from typing import ClassVar, Final, Self

from dantian.engine import EVERYONE, Audience, Shown, State
from dantian.errors import Illegal
from dantian.games.elemental.rules import Table
from dantian.games.elemental.terms import (
    ELEMENTS,
    Element,
    Medium,
    Rating,
    Ruling,
    Supply,
    Time,
    duration,
    supplies_text,
)
from dantian.names import listed
from dantian.numbers import signed

_PENALTIES: Final = {"balanced": 0, "subordinate": -2, "inferior": -4, "impotent": -6}


class Encounter(State, frozen=True, kw_only=True):
    """The place and the time of the scene."""

    section: ClassVar[str] = "encounter"
    name: str = ""
    """Where it is."""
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
