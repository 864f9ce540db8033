"""The game's own words."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Final, Literal, get_args

from msgspec import Meta

from dantian.engine import Ref
from dantian.errors import Invalid
from dantian.games.elemental.shapes import measure

Element = Literal["earth", "air", "water", "fire"]
ELEMENTS: Final[tuple[Element, ...]] = get_args(Element)
PlainRoll = Literal["attack", "defence", "dodge", "perception"]

Rating = (
    Annotated[int, Meta(ge=1, le=4)] | Literal["balanced", "subordinate", "inferior", "impotent"]
)
"""A number is the bonus of the dominant element."""
Supply = Annotated[Fraction, Meta(ge=0)] | Literal["plentiful", "makeshift"]
"""A number is cubic metres."""
Medium = Literal["air", "water", "fire", "solid", "creature"]
Ruling = Literal["allow", "forbid"]

Dice = Annotated[int, Meta(ge=0, le=100)]
Size = Annotated[int, Meta(ge=-20, le=100)]
Metres = Annotated[Fraction, Meta(gt=0, le=10_000)]
Time = Annotated[int, Meta(ge=0, le=10**17)]
Someone = Annotated[str, Ref("casters", "creatures")]

# A caster's answers, after seeing the roll.
WHOLE: Final = "as declared"
SMALLER: Final = "smaller"
UNCHANGED: Final = "unaltered"
SPARE_NO_ONE: Final = "spare no one"
UNLINKED: Final = "unlinked"
LET_GO: Final = "let go"
NOTHING: Final = "none"


def by_element(text: object) -> dict[str, str]:
    """Let "earth=2,air=1" stand for the table."""
    pairs = [piece.partition("=") for piece in str(text).split(",")]
    if not all(equals for _, equals, _ in pairs):
        raise Invalid("Write ELEMENT=VALUE, with commas between several.")
    return {element.strip(): value for element, _, value in pairs}


def duration(seconds: int) -> str:
    """As in "2 min 10 s"."""
    parts = {"h": seconds // 3600, "min": seconds // 60 % 60, "s": seconds % 60}
    return " ".join(f"{count} {unit}" for unit, count in parts.items() if count) or "0 s"


def supply_text(supply: Supply | None) -> str:
    return supply if isinstance(supply, str) else f"{measure(supply)} m³" if supply else "none"


def supplies_text(supplies: Mapping[Element, Supply]) -> str:
    return ", ".join(f"{element} {supply_text(supply)}" for element, supply in supplies.items())
