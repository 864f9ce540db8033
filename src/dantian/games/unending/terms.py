"""The game's fixed vocabulary."""

from collections.abc import Mapping
from typing import Annotated, Final, Literal

from msgspec import Meta

from dantian.numbers import signed

Attribute = Literal[
    "strength", "constitution", "dexterity",
    "intelligence", "resolve", "wits",
    "appearance", "charisma", "empathy",
]  # fmt: skip
Talent = Literal["physical", "mental", "social", "spiritual"]
Track = Literal["physical", "mental", "social"]

TALENTS: Final[Mapping[Talent, tuple[Attribute, ...]]] = {
    "physical": ("strength", "constitution", "dexterity"),
    "mental": ("intelligence", "resolve", "wits"),
    "social": ("appearance", "charisma", "empathy"),
    "spiritual": ("strength", "resolve", "empathy"),
}
TRACKS: Final[Mapping[Track, Attribute]] = {
    "physical": "constitution",
    "mental": "wits",
    "social": "charisma",
}
"""Each stress track, with the attribute that lengthens it."""

GROUP_OF: Final[Mapping[Attribute, Talent]] = {
    attribute: group for group in TRACKS for attribute in TALENTS[group]
}

RELATIONSHIPS: Final = {
    5: "Kin", 4: "Ally", 3: "Good Friend", 2: "Friend", 1: "Acquaintance", 0: "Neutral",
    -1: "Annoyance", -2: "Rival", -3: "Foe", -4: "Enemy", -5: "Nemesis",
}  # fmt: skip

BEATS: Final = {
    "archer": "defender", "defender": "warrior", "warrior": "archer",
    "monk": "scholar", "scholar": "sage", "sage": "monk",
}  # fmt: skip

CYCLING: Final = "Cycling"
CHARM_CRAFT: Final = "Craft (Charm)"
UNASPECTED: Final = "unaspected"
NEGATE: Final = "negate"
WARDS: Final[Mapping[str, tuple[Track, ...]]] = {
    NEGATE: tuple(TRACKS),
    **{f"{NEGATE} {track}": (track,) for track in TRACKS},
}
"""Each unit of effect that negates boxes, with the tracks that it guards."""
NOTHING: Final = "nothing"
"""The answer of one who would rather take a box than negate it."""
BEST_TALENT: Final = 8
BEST_GRADE: Final = 9

Grade = Annotated[int, Meta(ge=1, le=BEST_GRADE)]
Times = Annotated[int, Meta(ge=1, le=100)]


def moved(before: object, after: object, of: object = None) -> str:
    """A stock as reports give it: "20 -> 25 of 36"."""
    return f"{before} -> {after}" + ("" if of is None else f" of {of}")


def progress(now: int | None, most: int | None, change: int, of: str = "") -> str:
    """A figure as the quest posts it.

    >>> progress(6, 18, 6), progress(25, 36, 5, "water"), progress(1, 4, 0)
    ('6/18 (+6)', '25/36 (+5 water)', '1/4')
    """
    return f"{now}/{most}" + (f" ({f'{signed(change)} {of}'.strip()})" if change else "")


def toward(paid: Mapping[str, int], price: Mapping[str, int]) -> str:
    return ", ".join(f"{aspect} {paid.get(aspect, 0)}/{n}" for aspect, n in price.items())


def by_aspect(amounts: Mapping[str, int]) -> str:
    return ", ".join(f"{aspect} {amount}" for aspect, amount in amounts.items())


def added(first: Mapping[str, int], second: Mapping[str, int]) -> dict[str, int]:
    """Two stocks by aspect put together. An aspect that runs out is left out."""
    sums = {aspect: first.get(aspect, 0) + second.get(aspect, 0) for aspect in {**first, **second}}
    return {aspect: amount for aspect, amount in sums.items() if amount > 0}
