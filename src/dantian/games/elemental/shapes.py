"""The shapes that matter can be given: their measures, the box around them, and their volume."""

import math
import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Final, Literal, Self, cast

from dantian.engine import Notation
from dantian.engine.schema.plain import plain
from dantian.errors import Invalid
from dantian.names import fold, match
from dantian.numbers import figure, parse_number, rounded

Kind = Literal["block", "wall", "ball", "cone", "cylinder", "tunnel"]

# A fraction, so that no float decides whether a source is big enough.
_PI: Final = Fraction(245_850_922, 78_256_779)
LONGEST: Final = 10_000_000
_SPELLING = re.compile(r"(\w+) (\S+)(?: hollow (\S+)( roofless)?)?")


@dataclass(frozen=True)
class _Geometry:
    measures: tuple[str, ...]
    """What each number means. The second may be left out, to take what the value leaves."""
    box: tuple[int, int, int]
    """Which measure gives each side of the box around the shape."""
    share: Fraction
    """How much of that box the shape fills."""


_GEOMETRY: Final[dict[Kind, _Geometry]] = {
    "block": _Geometry(("wide", "long", "high"), (0, 1, 2), Fraction(1)),
    "wall": _Geometry(("thick", "long", "high"), (0, 1, 2), Fraction(1)),
    "ball": _Geometry(("across",), (0, 0, 0), _PI / 6),
    "cone": _Geometry(("across", "high"), (0, 0, 1), _PI / 12),
    "cylinder": _Geometry(("across", "high"), (0, 0, 1), _PI / 4),
    "tunnel": _Geometry(("across", "long"), (0, 1, 0), _PI / 4),
}


def measure(amount: Fraction | int) -> str:
    """A length or a volume for reading: to two decimal places, unless it is tiny."""
    return figure(Fraction(rounded(amount * 100), 100) if amount >= Fraction(1, 10) else amount)


@dataclass(frozen=True)
class Measures(Notation):
    """Lengths in metres, such as 1x3x4."""

    example = "1x3x4"
    lengths: tuple[Fraction, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        lengths = tuple(map(parse_number, re.split("[x×]", fold(text))))
        if not all(0 < length <= LONGEST for length in lengths):
            raise Invalid(f"Each measure must be above 0 and at most {LONGEST:,} m.")
        return cls(lengths)

    def __str__(self) -> str:
        return "x".join(str(plain(length, exact=True)) for length in self.lengths)


class WallMeasures(Measures):
    example = "0.5x7x2"


class RoundMeasures(Measures):
    """A diameter, and a height or a length."""

    example = "2x4"


@dataclass(frozen=True)
class Shape(Notation):
    example = "block 3x3x2 hollow 0.25"
    kind: Kind
    lengths: tuple[Fraction, ...]
    hollow: Fraction | None = None
    """The thickness of its walls, if it is hollow."""
    roofless: bool = False
    """It is hollow from the ground to the sky, like a pen."""

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (parts := _SPELLING.fullmatch(fold(text))):
            raise Invalid(f'Write a shape like "ball 2" or "{cls.example}".')
        kind = cast(Kind, match(parts[1], _GEOMETRY, "shape"))
        hollow = parse_number(parts[3]) if parts[3] else None
        shape = cls(kind, Measures.parse(parts[2]).lengths, hollow, bool(parts[4]))
        shape.check()
        if shape.unfinished:
            raise Invalid(f"Give every measure of the {kind}.")
        return shape

    def __str__(self) -> str:
        hollow = f" hollow {Measures((self.hollow,))}" if self.hollow else ""
        return f"{self.kind} {Measures(self.lengths)}{hollow}{' roofless' if self.roofless else ''}"

    def check(self) -> None:
        """Refuse measures that describe nothing."""
        wanted = _GEOMETRY[self.kind].measures
        if len(self.lengths) not in (len(wanted), len(wanted) - 1):
            raise Invalid(f"A {self.kind} is measured as {' x '.join(wanted)}, in metres.")
        if self.roofless and self.kind not in ("block", "cylinder"):
            raise Invalid("Only a block or a cylinder can be roofless.")
        if self.hollow is None:
            if self.kind == "tunnel":
                raise Invalid('A tunnel is hollow. Write it like "tunnel 2x5 hollow 0.25".')
            return
        if self.kind == "wall":
            raise Invalid("A winding wall is not hollow. Use a block for that.")
        if self.hollow <= 0:
            raise Invalid("The walls of a hollow shape need a thickness above 0.")
        if not self.at_full_stretch.possible:
            raise Invalid(f"Walls of {measure(self.hollow)} m leave no hollow in that {self.kind}.")

    @property
    def noun(self) -> str:
        if self.kind == "wall" or not self.hollow or self.kind == "tunnel":
            return self.kind
        return "pen" if self.roofless else "shell"

    @property
    def words(self) -> str:
        """As a report has it: "a cone 2 m across and 3 m high"."""
        named = zip(self.lengths, _GEOMETRY[self.kind].measures, strict=True)
        sizes = ", ".join(f"{measure(length)} m {word}" for length, word in named)
        kind = "winding wall" if self.kind == "wall" else self.kind
        if not self.hollow:
            return f"a {kind} {sizes}"
        hollow = "" if kind == "tunnel" else "roofless " if self.roofless else "hollow "
        return f"a {hollow}{kind} {sizes}, with walls of {measure(self.hollow)} m"

    @property
    def unfinished(self) -> bool:
        return len(self.lengths) < len(_GEOMETRY[self.kind].measures)

    def finished(self, value: Fraction) -> Self:
        """With the missing measure, if there is one, taking what is left of the value."""
        if not self.unfinished:
            return self
        first, *rest = self.lengths
        left = value - sum(replace(self, lengths=(first, Fraction(0), *rest)).box)
        return replace(self, lengths=(first, left, *rest))

    @property
    def at_full_stretch(self) -> Self:
        """The most that it could come to, with no limit on the value."""
        return self.finished(Fraction(4 * LONGEST))

    def scaled(self, factor: Fraction) -> Self:
        lengths = tuple(length * factor for length in self.lengths)
        return replace(self, lengths=lengths, hollow=self.hollow and self.hollow * factor)

    @property
    def box(self) -> tuple[Fraction, ...]:
        """The width, length and height of the box around it. A winding wall is laid straight."""
        return tuple(self.lengths[index] for index in _GEOMETRY[self.kind].box)

    @property
    def possible(self) -> bool:
        return min(self._inside) > 0

    @property
    def _inside(self) -> tuple[Fraction, ...]:
        width, length, height = self.box
        walls = 2 * (self.hollow or 0)
        return (
            width - walls,
            length if self.kind == "tunnel" else length - walls,
            height if self.roofless else height - walls,
        )

    @property
    def room(self) -> Fraction:
        """How far it is across what it encloses. A winding wall closes into a square."""
        width, length, _ = self._inside
        return length / 4 if self.kind == "wall" else min(width, length)

    @property
    def volume(self) -> Fraction:
        """The matter in it, in cubic metres."""
        empty = math.prod(self._inside) if self.hollow else 0
        return _GEOMETRY[self.kind].share * (math.prod(self.box) - empty)

    def within(self, other: "Shape") -> Fraction:
        """The most of this shape's matter that another can take in, turned the best way."""
        sides = zip(sorted(self.box), sorted(other.box), strict=True)
        share = math.prod(min(reach / side, Fraction(1)) for side, reach in sides)
        return min(self.volume * share, other.volume)
