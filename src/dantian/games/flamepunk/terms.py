"""The game's own words."""

import re
from typing import Annotated, Final, Literal

from msgspec import Meta

from dantian.engine import Ref, Shorthand
from dantian.names import fold, listed
from dantian.numbers import counted

SIX: Final = 6
USUAL_HITS: Final = (5, 6)
SUCCESSES: Final = ("normal", "solid", "exceptional")
FAILURES: Final = ("significant", "botched", "catastrophic")
NO_DEFENCE: Final = "none"
_MOST_NAMED: Final = 12

Kind = Literal["blazer", "ghost", "elemental", "other"]
Focus = Annotated[int, Meta(ge=1, le=100)]
NodeName = Annotated[str, Ref("nodes")]
EntityName = Annotated[str, Ref("entities")]

Hand = tuple[int, ...]
"""Faces, lowest first."""


def _each_face(raw: object) -> list[str]:
    """Let "4,5,6", "4, 5 or 6", "4-6" or "4+" stand for the list."""
    text = " ".join(map(str, raw if isinstance(raw, list | tuple) else [raw]))
    if span := re.fullmatch(r"([1-6]) ?(?:\+|[-–] ?([1-6]))", text.strip()):
        return [str(face) for face in range(int(span[1]), int(span[2] or SIX) + 1)]
    return list(dict.fromkeys(re.sub(r",|\bor\b", " ", text).split()))


HitTarget = Annotated[
    tuple[Annotated[int, Meta(ge=1, le=SIX)], ...], Meta(min_length=1), Shorthand(_each_face)
]
"""The faces that hit."""


def dice(count: int) -> str:
    return counted(count, "die", "dice")


def faces(target: HitTarget) -> str:
    return listed(map(str, sorted(target)), "or")


def wording(text: str) -> list[str]:
    """What two tasks or tricks share if they are the same, whatever their punctuation."""
    return re.findall(r"\w+", fold(text)) or [text]


def some(names: list[str], last: str = "and") -> str:
    more = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{more} more"] if more > 0 else names, last)
