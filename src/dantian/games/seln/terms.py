"""The game's words: elements, Ki, outcomes, crystal cores and the pitch."""

import re
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self, get_args

from msgspec import Meta

from dantian.engine import Notation, Ref
from dantian.errors import Invalid
from dantian.names import fold, tidy

Element = Literal["air", "water", "earth", "fire"]
ELEMENTS: tuple[Element, ...] = get_args(Element)
AnyElement = Literal[Element, "light", "dark"]
"""The four concrete elements, and the two ephemeral ones."""
ATTRIBUTES = {"air": "Insight", "water": "Charm", "earth": "Prowess", "fire": "Drive"}
Outcome = Literal["disaster", "failure", "success", "flourish"]
Circle = Annotated[int, Meta(ge=1, le=99)]

CharacterName = Annotated[str, Ref("characters")]
ArtName = Annotated[str, Ref("arts")]
ItemName = Annotated[str, Ref("items")]
ObjectName = Annotated[str, Ref("objects")]
RecipeName = Annotated[str, Ref("recipes")]

Position = Literal["breaker", "interceptor", "striker"]
Zone = Literal["home goal", "home field", "midfield", "away field", "away goal"]
Control = Literal["manual", "coach", "random"]

ZONES: tuple[Zone, ...] = get_args(Zone)
POINTS_TO_WIN = 5
UPKEEP: dict[Position, Element] = {"breaker": "earth", "interceptor": "air", "striker": "fire"}
FORMATION: tuple[Position, ...] = ("breaker", "interceptor", "interceptor", "striker", "striker")
INTERFERENCE: dict[str, Element] = {
    "argue": "air",
    "fake injury": "water",
    "intimidate": "earth",
    "show off": "fire",
}
Deed = Literal["intercept", "referee", "pummel", "shot", "interference"]
"""The Challenges of a match."""
DEEDS: tuple[Deed, ...] = get_args(Deed)

_EPHEMERAL = ("light", "dark")
_IN_CORES = (*_EPHEMERAL, *ELEMENTS)
_PART = "|".join(_IN_CORES)


def zone_key(zone: str) -> str:
    """How zones are compared, so that no spelling slips past a trap.

    >>> zone_key("Mill Race") == zone_key("millrace")
    True
    """
    return "".join(filter(str.isalnum, fold(zone))) or zone


def with_count(text: str) -> tuple[str, int]:
    """Read "Oak x2" or "Oak"."""
    parts = re.fullmatch(r"(.+?) [x×] ?([1-9]\d{0,3})", tidy(text), re.IGNORECASE)
    return (parts[1], int(parts[2])) if parts else (text, 1)


@dataclass(frozen=True)
class Ki(Notation):
    """An element's dice with its attribute."""

    example: ClassVar[str] = "3d8+5"
    dice: int
    sides: int
    attribute: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        spelled = fold(text).replace(" ", "").replace("−", "-")
        parts = re.fullmatch(r"(\d{0,2})d([1-9]\d?|100)([+-]\d{1,4})?", spelled)
        if not parts:
            raise Invalid(f'"{text[:40]}" is not Ki such as 3d8+5 (up to 99 dice of 100 sides).')
        return cls(int(parts[1] or 1), int(parts[2]), int(parts[3] or 0))

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}" + (f"{self.attribute:+}" if self.attribute else "")

    @property
    def standard(self) -> int:
        return self.dice * self.sides // 2 + self.attribute if self.dice else 0


@dataclass(frozen=True)
class Crystal(Notation):
    """A kind of crystal core. Its elements have no order, so FireAir is AirFire."""

    example: ClassVar[str] = "AirFire"
    elements: frozenset[str]

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = re.fullmatch(f"({_PART})[ /-]?({_PART})?", fold(text))
        if not parts or parts[1] == parts[2]:
            raise Invalid(
                f'"{text[:40]}" is not a crystal core. Join one or two of Air, Water, Earth, '
                "Fire, Light and Dark, as in AirFire."
            )
        return cls(frozenset(filter(None, parts.groups())))

    def __str__(self) -> str:
        return "".join(part.title() for part in _IN_CORES if part in self.elements)

    @property
    def circle(self) -> int:
        """The Circle from which it can be harvested."""
        if len(self.elements) == 1:
            return 4
        return 2 if self.elements.isdisjoint(_EPHEMERAL) else 3


@dataclass(frozen=True)
class Crystals(Notation):
    """Some crystal cores of one kind."""

    example: ClassVar[str] = "AirFire x2"
    kind: Crystal
    count: int

    @classmethod
    def parse(cls, text: str) -> Self:
        if parts := re.fullmatch(r"(.*?) ?[x×] ?([1-9]\d{0,3})", fold(text)):
            return cls(Crystal.parse(parts[1]), int(parts[2]))
        return cls(Crystal.parse(text), 1)

    def __str__(self) -> str:
        return f"{self.kind} x{self.count}" if self.count > 1 else str(self.kind)


BARE = {
    "stay": ("move", "stay"),
    "score": ("strike", "score"),
    "pass": ("strike", "pass"),
    "leave": ("become", "leave"),
    **{way: ("interfere", way) for way in INTERFERENCE},
}
"""The orders that name nothing, each with its topic and the option that it picks."""


def spoken(topic: str, pick: str) -> str:
    """An order as it is given."""
    bare = next((word for word, order in BARE.items() if order == (topic, pick)), None)
    verb, on, deed = topic.replace("strike", "reinforce").partition(" on ")
    return bare or f"{verb} {pick}{on}{deed}"
