"""The four elements, the forms that each can take, and what each does when left to itself."""

from dataclasses import dataclass
from typing import Final, Literal

from dantian.errors import Illegal, Way
from dantian.games.elemental.terms import Element
from dantian.names import listed

Form = Literal[
    "stone", "rock", "concentrated", "gas", "wind", "cohesion", "noxious", "corrosive", "poison",
    "acid", "cold", "ice", "liquid", "steam", "hot", "hotter", "spread",
]  # fmt: skip
Nature = Literal["keeps its shape", "slumps", "flows", "drifts", "burns out"]


@dataclass(frozen=True)
class Change:
    """What a form does to matter. It is a property of any one of the elements in `of`."""

    of: tuple[Element, ...]
    state: Literal["solid", "liquid", "gas"] | None = None
    warmth: Literal["hot", "cold"] | None = None
    adjective: str = ""
    """How it qualifies the matter's name. A form without one replaces that name."""


CHANGES: Final[dict[Form, Change]] = {
    "stone": Change(("earth",), "solid"),
    "rock": Change(("earth",), "solid"),
    "concentrated": Change(("earth", "air"), adjective="concentrated"),
    "gas": Change(("air",), "gas"),
    "wind": Change(("air",), "gas"),
    "cohesion": Change(("air",), adjective="cohesive"),
    "noxious": Change(("air",), adjective="noxious"),
    "corrosive": Change(("air", "water"), adjective="corrosive"),
    "poison": Change(("air", "water"), adjective="poisonous"),
    "acid": Change(("water",), "liquid"),
    "cold": Change(("air", "water"), warmth="cold", adjective="cold"),
    "ice": Change(("water",), "solid", "cold"),
    "liquid": Change(("water",), "liquid", adjective="liquid"),
    "steam": Change(("fire",), "gas", "hot"),
    "hot": Change(("fire",), warmth="hot", adjective="hot"),
    "hotter": Change(("fire",), warmth="hot", adjective="hotter"),
    "spread": Change(("fire",), adjective="spreading"),
}

_DISPERSED: Final = {"earth": "dust", "air": "thin air", "water": "mist", "fire": "heat"}
_NATURES: Final[dict[str, Nature]] = {
    "earth": "slumps",
    "air": "drifts",
    "water": "flows",
    "fire": "burns out",
    "solid": "keeps its shape",
    "liquid": "flows",
    "gas": "drifts",
}


@dataclass(frozen=True)
class Substance:
    """What a spell makes: an element, and every change to it."""

    element: Element
    forms: tuple[Form, ...] = ()
    combined: Element | None = None
    dispersed: bool = False

    def __str__(self) -> str:
        """Its name: "stone", "cold mist", "poisonous gas"."""
        plain = _DISPERSED[self.element] if self.dispersed else self.element
        nouns: list[str] = [form for form in self.forms if not CHANGES[form].adjective]
        adjectives = filter(None, (CHANGES[form].adjective for form in self.forms))
        return " ".join([*adjectives, *(nouns or [plain])])

    @property
    def elements(self) -> tuple[Element, ...]:
        return (self.element, self.combined) if self.combined else (self.element,)

    @property
    def states(self) -> set[str]:
        return {state for form in self.forms if (state := CHANGES[form].state)}

    @property
    def solid(self) -> bool:
        return self.nature == "slumps" or "solid" in self.states

    @property
    def nature(self) -> Nature:
        if "cohesion" in self.forms:
            return "keeps its shape"
        if self.dispersed and self.element != "fire":
            return "drifts"
        return _NATURES[next(iter(self.states), self.element)]

    @property
    def confines(self) -> bool:
        return self.nature == "keeps its shape" and not self.dispersed

    def check(self) -> None:
        """Refuse what the elements cannot become."""
        if self.combined == self.element:
            raise Illegal(f"Combining takes two different elements, and both are {self.element}.")
        for form in self.forms:
            self._check_form(form)
        warmths = {CHANGES[form].warmth for form in self.forms} - {None}
        if len(self.states) > 1 or len(warmths) > 1:
            raise Illegal(f"Nothing is {listed(self.forms)} at once. Leave one form out.")
        if self.dispersed and "solid" in self.states:
            raise Illegal("Dispersed matter is too thin to be solid. Choose one or the other.")

    def _check_form(self, form: Form) -> None:
        change, element = CHANGES[form], self.element
        if element == "fire" and change.warmth == "cold":
            raise Illegal("Fire is never cold, alone or combined: it can only grow hotter.")
        if element == "fire" and change.state == "liquid":
            raise Illegal("Fire is never liquid, alone or combined with water.")
        if element == "water" and form == "concentrated":
            raise Illegal("Water is never concentrated.", Way("make it solid", "form", "ice"))
        if form == "steam" and set(self.elements) != {"water", "fire"}:
            other = "water" if element == "fire" else "fire"
            way = [Way("combine them", "with_", other)] if element in ("water", "fire") else []
            raise Illegal("Steam is water heated by fire.", *way, field="with_")
        if not set(change.of) & set(self.elements):
            owners = listed(change.of, "or")
            cause = f'The form "{form}" is a property of {owners}, not of {element}.'
            raise Illegal(cause, Way("combine the two", "with_", change.of[0]), field="with_")
