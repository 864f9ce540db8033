"""What readers follow on a sheet from post to post, as values and not as text."""

from fractions import Fraction

from msgspec import Struct

from dantian.engine.blocks import Fact, Gauge


class Amount(Struct, frozen=True):
    """A number that rises and falls, such as money or the level of a skill."""

    label: str
    value: int | Fraction
    target: int | None = None
    """What it counts toward. With a new target it starts afresh."""
    of: str = ""
    """The holding that it belongs to, such as a technique."""
    part: str = ""
    """Which one, if the label has several: an aspect, say."""
    text: str = ""
    """How it is written, if not in digits."""


class Holding(Struct, frozen=True):
    """Something that a sheet can gain or lose."""

    name: str
    kind: str = ""
    """Such as "trait". A thing that is carried needs none."""
    count: int | None = None


Figure = Amount | Holding | Gauge | Fact
"""A gauge is a stock against its maximum. A fact is words, whatever digits are in them."""
