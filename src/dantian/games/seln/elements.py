"""The four elements, the Ki that are rolled in them, and the crystal cores that they form."""

import re
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Self, get_args

from dantian.engine import Notation
from dantian.errors import Invalid
from dantian.names import fold

Element = Literal["air", "water", "earth", "fire"]
ELEMENTS: tuple[Element, ...] = get_args(Element)
ATTRIBUTES = {"air": "Insight", "water": "Charm", "earth": "Prowess", "fire": "Drive"}

_EPHEMERAL = ("light", "dark")
_IN_CORES = (*_EPHEMERAL, *ELEMENTS)
_PART = "|".join(_IN_CORES)


class Term(NamedTuple):
    """One item of a sum, with the key of the house rule behind it, if there is one."""

    value: int
    why: str = ""
    house: str = ""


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
