"""The account of how a roster or a pasted sheet was read."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from dantian.engine import GM, Block, Grid

Form = Literal["toml", "roster", "post"]

_SHOWN = 60


class Reading(Struct, frozen=True):
    """How one column or line was read."""

    place: str
    text: str
    read_as: str
    understood: bool = True


def account(readings: Sequence[Reading]) -> Iterator[Block]:
    """For the GM alone, since a file may hold anything."""
    for understood, caption, last in ((True, "", "Read as"), (False, "Not understood:", "So")):
        rows = [(r.place, _cut(r.text), r.read_as) for r in readings if r.understood == understood]
        if rows:
            yield Grid(("Where", "It says", last), tuple(rows), caption, to=GM)


def _cut(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN else text[: _SHOWN - 3] + "..."
