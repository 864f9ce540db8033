"""The game's vocabulary: qi, stages, skills, kinds of art and sizes of modifier."""

from collections.abc import Iterable
from typing import Annotated, Final, Literal, get_args

from msgspec import Meta

from dantian.engine import Shorthand
from dantian.engine.schema.marks import Spelling
from dantian.errors import Invalid
from dantian.names import fold, nearest, same, tidy

PRINCIPAL: Final = ("pure", "fire", "water", "earth", "wind", "light", "shadow", "life", "death")
MOST_TYPES: Final = 3


def _qi_type(text: str) -> str:
    return "wind" if fold(text) == "air" else fold(text)


QiType = Annotated[str, Spelling(_qi_type)]
"""A principal qi, or any complex one that the GM allows."""

Stage = Literal["foundation", "copper", "iron", "silver", "gold", "jade"]
STAGES: Final[tuple[Stage, ...]] = get_args(Stage)

Skill = Literal[
    "alchemy", "archery", "evasion", "exotic", "fist", "guard", "hidden", "oratory",
    "performance", "persuade", "qismithing", "sabre", "socialize", "spear", "staff", "sword",
]  # fmt: skip
SKILLS: Final[tuple[Skill, ...]] = get_args(Skill)
WEAPONS: Final = ("archery", "exotic", "fist", "hidden", "sabre", "spear", "staff", "sword")
DEFENCES: Final = ("guard", "evasion")

STAGE_ALONE: Final = "stage"
"""Stands for the rating when no skill or art applies."""

Period = Literal["round", "scene", "day"]
PERIODS: Final[tuple[Period, ...]] = get_args(Period)

TOP_RATING: Final = 5
Rating = Annotated[int, Meta(ge=0, le=TOP_RATING)]
_NUMERALS = ("0", "I", "II", "III", "IV", "V")


def numeral(rating: int) -> str:
    return _NUMERALS[rating] if rating <= TOP_RATING else f"V+{rating - TOP_RATING}"


def _from_numeral(raw: object) -> object:
    written = same(raw, _NUMERALS) if isinstance(raw, str) else None
    return _NUMERALS.index(written) if written else raw


ArtRating = Annotated[Rating, Shorthand(_from_numeral)]

Martial = Literal["offensive", "defensive", "movement", "sensory"]
Mystic = Literal["controller", "conjurer", "striker"]
ArtKind = Literal[Martial, Mystic]
TechniqueKind = Literal["cycling", "refining"]

Severity = Literal["minor", "major", "overwhelming"]
SIZES: Final[dict[Severity, int]] = {"minor": 2, "major": 4, "overwhelming": 6}
SEVERITIES: Final = tuple(SIZES)

_SPELLED_SIZES = {
    f"{mark}{spelling}": sign * size
    for word, size in SIZES.items()
    for spelling in (word, size)
    for mark, sign in (("", 1), ("+", 1), ("-", -1), ("−", -1))
}


def read_size(raw: object) -> int:
    """A modifier's value, from its word or its number.

    >>> read_size("major"), read_size("-minor"), read_size(-6)
    (4, -2, -6)
    """
    if (size := _SPELLED_SIZES.get(fold(str(raw)))) is None:
        raise Invalid(
            f'A modifier is minor (2), major (4) or overwhelming (6), not "{str(raw)[:40]}". '
            "Put a minus before a penalty."
        )
    return size


Size = Annotated[int, Shorthand(read_size)]

ALL: Final = "all"
ATTACK: Final = "attack"
DEFENCE: Final = "defence"
COMBAT: Final = "combat"
TRIBULATION: Final = "tribulation"
BLOODLINE: Final = "bloodline"
SCOPES: Final = (*SKILLS, ALL, ATTACK, DEFENCE, TRIBULATION, BLOODLINE, *get_args(TechniqueKind))


def scope_word(text: str) -> str:
    return same(DEFENCE if fold(text) == "defense" else text, SCOPES) or tidy(text)


Scope = Annotated[str, Spelling(scope_word)]
"""What a modifier or a scar bears on: one of `SCOPES`, or the name of an art or technique."""


def covers(scopes: Iterable[str], names: Iterable[str]) -> bool:
    return not set(map(fold, scopes)).isdisjoint(map(fold, names))


def refuse_slips(scopes: Iterable[str], arts: Iterable[str] = ()) -> None:
    """A scope may name an art that no one has yet, so only a near miss is taken for a slip."""
    for scope in scopes:
        meant = None if scope in SCOPES else nearest(scope, SCOPES, likeness=0.8)
        if meant and not same(scope, arts):
            raise Invalid(f'Nothing is called "{scope}". Did you mean "{meant}"?')


Degree = Literal[
    "critical failure", "conditional failure", "setback", "total success", "critical success"
]
DEGREES: Final[tuple[Degree, ...]] = get_args(Degree)


def reaches(degree: Degree, least: Degree) -> bool:
    return DEGREES.index(degree) >= DEGREES.index(least)


def achieved(degree: Degree) -> bool:
    """A setback still attains the goal, though diminished or at a price."""
    return reaches(degree, "setback")


Hit = Literal["glancing", "solid", "critical"]
HITS: Final[dict[Degree, Hit]] = {
    "critical success": "critical", "total success": "solid", "setback": "glancing",
}  # fmt: skip
"""What an attack of each degree is tallied as."""
