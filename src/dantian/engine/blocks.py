"""The neutral pieces that every report, sheet and board is made of.

All text in a block is plain text. Renderers escape it, so a rule never thinks about markup.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from dantian.engine.audience import EVERYONE, Audience

Origin = Literal["typed", "seeded", "sealed", "rolled"]
Tone = Literal["plain", "first", "second", "accent"]
"""A colour by its role: the two sides of a contest, or something singled out."""


Role = Literal["outcome", "working", "bookkeeping"]
"""What a block is to a reader: what happened, how it was worked out, or what was written down."""


class _Block(Struct, frozen=True, kw_only=True, omit_defaults=True):
    to: Audience = EVERYONE
    role: Role = "outcome"


class Heading(_Block, frozen=True, tag="heading"):
    text: str
    marks: tuple[str, ...] = ()


class Line(_Block, frozen=True, tag="line"):
    text: str
    house: tuple[str, ...] = ()
    """The house rules that mattered to this line, in words."""
    aloud: bool = False
    """It reaches its audience even when the rest of the report is kept from them."""
    item: bool = False
    """It is an item of a list, with the items next to it."""
    runs: bool = False
    """It is a command that is suggested, and a front end may offer to run it."""
    echo: bool = False
    """It reads back what was asked for, so a post that has the vote's own words leaves it out."""

    @staticmethod
    def secret_edit(sheet: str, assignments: Iterable[str]) -> Line:
        """The suggestion to make these changes to a sheet, unseen by the players."""
        return Line(shlex.join(["set", sheet, *assignments, "--secret"]), runs=True)


class Wave(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Dice that were rolled together."""

    sides: int
    faces: tuple[int, ...]
    place: int = 0
    """For dropped faces: which wave of their roll they belonged to."""


class Roll(_Block, frozen=True, tag="roll"):
    label: str
    notation: str
    waves: tuple[Wave, ...]
    value: int | float | tuple[int | float, ...] | None
    reading: str
    origins: tuple[Origin, ...] = ()
    total: int | None = None
    """The number that was typed in place of faces."""
    spare: tuple[Wave, ...] = ()
    """Faces that an amendment dropped. They come back if the dice do."""
    stretches: tuple[tuple[int, int], ...] = ()
    """The first and last counter of each run of sealed dice."""
    slot: int = 0
    """Its key in its action's ledger of dice, given when it is first drawn."""
    retired: bool = False
    """An amendment rolled or typed it anew, so these faces never come back."""
    scores_from: int = 0
    """The least face that is a success, in a roll that counts them."""
    variant: tuple[tuple[str, int], ...] = ()
    """A pool's unusual rules, which its notation does not show."""

    @property
    def faces(self) -> list[int]:
        return [face for wave in self.waves for face in wave.faces]


class Gauge(Struct, frozen=True):
    """A stock against its maximum, drawn as a bar or as boxes."""

    label: str
    value: int
    maximum: int
    boxes: bool = False


class Fact(Struct, frozen=True):
    label: str
    text: str


class Facts(_Block, frozen=True, tag="facts"):
    """Labelled values, as on a character sheet."""

    facts: tuple[Fact, ...] = ()
    gauges: tuple[Gauge, ...] = ()


class Grid(_Block, frozen=True, tag="grid"):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    caption: str = ""


class Panel(Struct, frozen=True):
    title: str
    subtitle: str = ""
    tags: tuple[str, ...] = ()
    gauges: tuple[Gauge, ...] = ()
    facts: tuple[Fact, ...] = ()
    tone: Tone = "plain"
    active: bool = False
    """It is their turn."""


class Panels(_Block, frozen=True, tag="panels"):
    """Several characters side by side."""

    panels: tuple[Panel, ...]


class Token(Struct, frozen=True):
    name: str
    detail: str = ""
    tone: Tone = "plain"


class Place(Struct, frozen=True):
    name: str
    tokens: tuple[Token, ...] = ()
    detail: str = ""
    closed: bool = False


class Zones(_Block, frozen=True, tag="zones"):
    """Places in a row, such as a pitch."""

    places: tuple[Place, ...]


class Link(Struct, frozen=True):
    start: str
    end: str
    detail: str = ""


class Network(_Block, frozen=True, tag="network"):
    """Places joined by links, such as a map of nodes."""

    places: tuple[Place, ...]
    links: tuple[Link, ...]


class Outline(Struct, frozen=True):
    """A closed polygon in metres, with y pointing up from the ground."""

    points: tuple[tuple[float, float], ...]
    tone: Tone = "plain"


class Drawing(_Block, frozen=True, tag="drawing"):
    """Outlines to scale, back to front. Text formats show only the caption."""

    caption: str
    outlines: tuple[Outline, ...]


class Series(Struct, frozen=True):
    name: str
    values: tuple[float | None, ...]


class Chart(_Block, frozen=True, tag="chart"):
    """One bar for each label in each series; chances, unless `unit` names another measure."""

    caption: str
    labels: tuple[str, ...]
    series: tuple[Series, ...]
    cumulative: bool = False
    """The labels are ordered, so "at least" and "at most" mean something."""
    unit: str = ""
    places: int = 2
    """The decimal places that its numbers are good to."""


class Folded(_Block, frozen=True, tag="folded"):
    """A stretch that is told by its summary, with the detail a click away."""

    summary: str
    blocks: tuple[Block, ...]


Block = Heading | Line | Roll | Facts | Grid | Panels | Zones | Network | Drawing | Chart | Folded


def unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from unfolded(block.blocks) if isinstance(block, Folded) else [block]


def rolls_in(blocks: Iterable[Block]) -> Iterator[Roll]:
    return (block for block in unfolded(blocks) if isinstance(block, Roll))


def after(blocks: Iterable[Block], told: int) -> Iterator[Block]:
    """What is left once so many blocks have been told. A fold that is part told opens."""
    for block in blocks:
        if told <= 0:
            yield block
        elif isinstance(block, Folded):
            yield from after(block.blocks, told)
        told -= sum(1 for _ in unfolded([block]))
