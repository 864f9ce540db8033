"""How much matter a casting buys, and whether a shape is within it."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Final

from msgspec import Meta, Struct

from dantian.dice import successes_text
from dantian.engine import ANYONE, Options, action
from dantian.errors import Illegal, Invalid, Way
from dantian.games.elemental.drawing import drawing
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.shapes import (
    LONGEST,
    Kind,
    Measures,
    RoundMeasures,
    Shape,
    WallMeasures,
    measure,
)
from dantian.games.elemental.terms import Metres
from dantian.numbers import counted, figure

BASE_VALUE: Final = 4
VALUE_WITH_ONE: Final = 8
DISPERSAL: Final = Fraction(3, 2)
ZONE: Final = 10
"""The matter successes that cover a zone."""

Extra = Annotated[int, Meta(ge=0, le=500)]


class Shaping(Options, frozen=True, kw_only=True):
    """The shape that is asked for, if any.

    Args:
        block: WIDTHxLENGTHxHEIGHT in metres; or WIDTHxHEIGHT, and the length is what is left.
        wall: A winding wall, as THICKNESSxLENGTHxHEIGHT or THICKNESSxHEIGHT.
        ball: A ball of this diameter.
        cone: DIAMETERxHEIGHT, or the diameter alone.
        cylinder: DIAMETERxHEIGHT, or the diameter alone.
        tunnel: A tube on its side, as DIAMETERxLENGTH or the diameter alone.
        hollow: Make the shape hollow, with walls this many metres thick.
        dispersed: Mist, thin air, dust or heat: half as much value again, and harmless.
    """

    block: Measures | None = None
    wall: WallMeasures | None = None
    ball: Metres | None = None
    cone: RoundMeasures | None = None
    cylinder: RoundMeasures | None = None
    tunnel: RoundMeasures | None = None
    hollow: Metres | None = None
    dispersed: bool = False

    def shape(self, rules: Rules) -> Shape | None:
        kinds: dict[Kind, Measures | None] = {
            "block": self.block,
            "wall": self.wall,
            "ball": Measures((self.ball,)) if self.ball else None,
            "cone": self.cone,
            "cylinder": self.cylinder,
            "tunnel": self.tunnel,
        }
        hollow = self.hollow or (rules.wall_thickness if self.tunnel else None)
        shapes = [Shape(kind, given.lengths, hollow) for kind, given in kinds.items() if given]
        if len(shapes) > 1:
            raise Illegal("A spell makes one unbroken form. Give one shape.")
        if hollow and not shapes:
            raise Invalid("Only a shape can be hollow.", Way("give one", "block"), field="block")
        for shape in shapes:
            shape.check()
        return shapes[0] if shapes else None


UNSHAPED: Final = Shaping()


@dataclass(frozen=True)
class Amount:
    """The matter that some extra successes buy."""

    rules: Rules
    extra: int
    dispersed: bool

    @property
    def _dense_value(self) -> int:
        further = self.rules.matter_step * (self.extra - 1)
        return VALUE_WITH_ONE + further if self.extra else BASE_VALUE

    @property
    def value(self) -> Fraction:
        return self._dense_value * (DISPERSAL if self.dispersed else Fraction(1))

    @property
    def cube(self) -> Shape:
        """The block that holds the most."""
        return Shape("block", (self.value / 3,) * 3)

    @property
    def covers_a_zone(self) -> bool:
        return self.value >= Amount(self.rules, ZONE, dispersed=False).value

    def drawn(self, volume: Fraction) -> Fraction:
        """What this volume takes from its source. Dispersed matter is the same matter, spread."""
        return volume / DISPERSAL**3 if self.dispersed else volume

    def _by_volume(self, shape: Shape) -> bool:
        return self.rules.shape_fit == "volume" and not _plain_block(shape)

    def holds(self, shape: Shape) -> bool:
        shape = shape.finished(self.value)
        if not shape.possible:
            return False
        if self._by_volume(shape):
            return shape.volume <= self.cube.volume
        return sum(shape.box) <= self.value

    def check_holds(self, shape: Shape) -> None:
        if self.holds(shape):
            return
        if shape.unfinished:
            fault = f"Those measures leave nothing of the value of {figure(self.value)}"
        else:
            fault = f"That {shape.kind} is too big: {self._against(shape)}"
        needed = successes_text(least_extra(self.rules, shape, self.dispersed))
        raise Illegal(f"{fault}. Make it smaller, or spend {needed} on matter.", field="matter")

    def _against(self, shape: Shape) -> str:
        if self._by_volume(shape):
            most = f"{measure(self.cube.volume)} m³ that a value of {figure(self.value)} allows"
            return f"{measure(shape.volume)} m³ of the {most}"
        sides = " + ".join(map(measure, shape.box))
        return f"{sides} = {measure(sum(shape.box))} against a value of {figure(self.value)}"

    def tell(self, table: Table, shape: Shape | None) -> None:
        """Report the value, and how a shape that was asked for uses it."""
        told = f"Matter value {BASE_VALUE}"
        if self.extra:
            spent = successes_text(self.extra)
            told += f" + {self._dense_value - BASE_VALUE} for {spent} = {self._dense_value}"
        if self.dispersed:
            told += f", x {figure(DISPERSAL)} dispersed = {figure(self.value)}"
        table.work(f"{told}.", house=self.extra > 1 and Rules.matter_step)
        if shape:
            walled = shape.hollow == self.rules.wall_thickness
            house = [not _plain_block(shape) and Rules.shape_fit, walled and Rules.wall_thickness]
            table.work(f"The {shape.noun} takes {self._against(shape)}.", house=house)


def _plain_block(shape: Shape) -> bool:
    return shape.kind == "block" and not shape.hollow


def fewest(enough: Callable[[int], bool]) -> int:
    """The fewest matter successes that are enough, where more would be too."""
    return bisect_left(range(4 * LONGEST), True, key=enough)


def least_extra(rules: Rules, shape: Shape, dispersed: bool) -> int:
    """The fewest matter successes that the shape fits."""
    return fewest(lambda extra: Amount(rules, extra, dispersed).holds(shape))


def shrunk(shape: Shape, fits: Callable[[Shape], bool]) -> Shape | None:
    """The shape at the largest whole percentage of its size that fits, if any does."""
    percents = range(100, 0, -1)
    first = bisect_left(percents, True, key=lambda each: fits(shape.scaled(Fraction(each, 100))))
    return shape.scaled(Fraction(percents[first], 100)) if first < len(percents) else None


class Measured(Struct, frozen=True):
    extra: int
    value: Fraction
    sides: tuple[Fraction, ...]
    volume: Fraction
    zone: bool


@action(
    book="Amounts",
    by=ANYONE,
    open=["extra", *Shaping.__struct_fields__],
    query=True,
    standalone=True,
)
def matter(table: Table, *, extra: Extra | None = None, shaping: Shaping = UNSHAPED) -> Measured:
    """Work out a matter value, and the volume of a shape within it.

    Without a shape it gives the cube, which holds the most.

    Args:
        extra: The successes spent on matter. Without it, the fewest that the shape needs.

    Example:
        --extra 1 --block 1x3x4
        --ball 4 --hollow 0.2
    """
    asked = shaping.shape(table.rules)
    if extra is None:
        extra = least_extra(table.rules, asked, shaping.dispersed) if asked else 0
    amount = Amount(table.rules, extra, shaping.dispersed)
    asked = asked or amount.cube
    amount.check_holds(asked)
    shape = asked.finished(amount.value)
    table.title(f"Matter for {counted(extra, 'extra success', 'extra successes')}")
    amount.tell(table, shape)
    if amount.covers_a_zone:
        table.say("That is enough to cover a zone.")
    table.show(drawing("Dispersed matter" if shaping.dispersed else "Matter", shape))
    sides = (*asked.lengths, shape.lengths[1]) if asked.unfinished else asked.lengths
    return Measured(extra, amount.value, sides, shape.volume, amount.covers_a_zone)
