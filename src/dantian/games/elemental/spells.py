"""A spell as it is declared before the dice: whether it is lawful, and what it costs."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Final, NamedTuple

from dantian.engine import Options
from dantian.errors import Illegal, Invalid
from dantian.games.elemental.amounts import Amount, Extra, Shaping, fewest, shrunk
from dantian.games.elemental.forms import Element, Form, Substance
from dantian.games.elemental.house import Rules, Table
from dantian.games.elemental.pools import Modifiers, casting_dice, creating
from dantian.games.elemental.setting import Medium, Ruling
from dantian.games.elemental.shapes import Shape, measure
from dantian.games.elemental.sheets import Caster, aware_of
from dantian.games.elemental.sources import Source, check_room, source_of
from dantian.games.elemental.targets import Aim, Targets

TO_CAST: Final = 1
FIRED: Final = 1
TO_SPARE: Final = 1
_FINEST: Final = 10**6


class Cost(NamedTuple):
    successes: int
    what: str


@dataclass(frozen=True)
class Spell:
    rules: Rules
    substance: Substance
    shape: Shape | None
    """As it was asked for. Without one, the matter takes the shape that suits its use."""
    targets: Targets
    sources: tuple[Source, ...] = ()

    def __str__(self) -> str:
        return f"{self.substance} {self.targets}".strip()

    @property
    def options(self) -> list[Cost]:
        costs = [Cost(self.rules.form_cost, form) for form in self.substance.forms]
        costs += [Cost(FIRED, "fired")] * (self.targets.manner == "fired")
        return costs + [Cost(TO_SPARE, f"sparing {each.name}") for each in self.targets.spared]

    @property
    def overhead(self) -> int:
        """The successes that go to neither matter nor attack."""
        return TO_CAST + sum(cost.successes for cost in self.options)

    @cached_property
    def least_matter(self) -> int:
        """The same successes pay for the shape and for covering the targets."""
        shaped = fewest(self._takes_shape) if self.shape or self.targets.encloses else 0
        return max(shaped, self.targets.cover()[0])

    def _takes_shape(self, matter: int) -> bool:
        if self.shape and not self.amount(matter).holds(self.shape):
            return False
        shape = self.shape_with(matter)
        return _roomy(self.rules, shape) if shape and self.targets.encloses else True

    @property
    def needed(self) -> int:
        return self.overhead + self.least_matter

    @property
    def grows(self) -> bool:
        """Whether more matter successes make more matter."""
        return self.shape.unfinished if self.shape else not self.targets.zone

    def amount(self, matter: int) -> Amount:
        return Amount(self.rules, matter, self.substance.dispersed)

    def shape_with(self, matter: int) -> Shape | None:
        """What appears for this many matter successes. None is a whole zone."""
        amount = self.amount(matter)
        if self.shape or self.targets.zone:
            return self.shape and self.shape.finished(amount.value)
        if self.targets.encloses:
            # The proportions of the enclosure that holds one man: 3 by 3, and 2 high.
            sides = tuple(amount.value * Fraction(side, 8) for side in (3, 3, 2))
            return _enclosing(self.rules, Shape("block", sides), self.targets)
        usual = amount.cube
        if self.targets.manner == "beside":
            usual = Shape("wall", tuple(amount.value * Fraction(part, 16) for part in (1, 10, 5)))
        elif self.targets.attacks:
            usual = Shape("ball", (amount.value / 3,))
        return shrunk(usual, lambda shape: self._supplied(shape.volume)) or usual

    def _supplied(self, volume: Fraction) -> bool:
        return all(source.gives(volume) for source in self.sources)

    def check(self, matter: int) -> None:
        """Refuse this many matter successes if they make too little, or more than the source."""
        needed, why = self.targets.cover()
        if matter < needed:
            raise Illegal(f"Covering {why} takes {needed} on matter, not {matter}.")
        amount, shape = self.amount(matter), self.shape_with(matter)
        if self.shape:
            amount.check_holds(self.shape)
        if shape and self.targets.encloses:
            _check_roomy(self.rules, shape)
        for source in self.sources:
            source.check_gives((shape or amount.cube).volume)

    def allows(self, matter: int) -> bool:
        try:
            self.check(matter)
        except Illegal:
            return False
        return True

    def tell_cost(self, table: Table, lead: str, matter: int, attack: int = 0) -> None:
        why = self.targets.cover()[1]
        costs = [Cost(TO_CAST, "to cast"), Cost(matter, f"matter ({why})" if why else "matter")]
        costs += [*self.options, *[Cost(attack, "attack")] * bool(attack)]
        told = " + ".join(f"{cost.successes} {cost.what}" for cost in costs)
        table.say(f"{lead}: {told}.", house=["form_cost"] * bool(self.substance.forms))

    def tell_amount(self, table: Table, matter: int) -> None:
        amount, shape = self.amount(matter), self.shape_with(matter)
        amount.tell(table, shape if self.shape else None)
        if shape and not self.shape:
            table.say(
                f"No shape was named, so it is a {shape.noun}.",
                house=["wall_thickness"] * bool(shape.hollow),
            )


def _enclosing(rules: Rules, shape: Shape, targets: Targets) -> Shape:
    """The shape with room in it for the targets, and a roof only if they are sealed in."""
    sealed = targets.manner == "sealed"
    if shape.kind in ("wall", "tunnel"):
        if sealed:
            raise Illegal(f"A {shape.kind} cannot seal anyone in. Use a block, ball or cylinder.")
        return shape
    if shape.kind in ("ball", "cone") and not sealed:
        raise Illegal(f"A {shape.kind} closes overhead, which allows a Dodge. Add --sealed.")
    return replace(shape, hollow=shape.hollow or rules.wall_thickness, roofless=not sealed)


def _roomy(rules: Rules, shape: Shape) -> bool:
    return shape.possible and shape.room >= rules.least_room


def _check_roomy(rules: Rules, shape: Shape) -> None:
    if not _roomy(rules, shape):
        raise Illegal(
            f"That {shape.kind} leaves a moving target too little room. An enclosure is at least "
            f"{measure(rules.least_room)} m across inside (house rule). Make it larger."
        )


class Making(Options, frozen=True, kw_only=True):
    """What is done to the element, and on what terms.

    Args:
        matter: The successes to spend on matter. What is left goes to the attack.
        form: A change to the element.
        with_: A second element, which lends its properties.
        inside: What is already where the matter is to appear.
        ruling: The GM's word on whether it has room to appear there.
        modifier: Dice added or taken away, with the reason.
    """

    matter: Extra | None = None
    form: tuple[Form, ...] = ()
    with_: Element | None = None
    inside: Medium = "air"
    ruling: Ruling | None = None
    modifier: Modifiers = ()


UNALTERED: Final = Making()

PLAYERS_OPTIONS: Final = (
    "matter", "form", "with_", "inside", *Shaping.__struct_fields__,
    *(option for option in Aim.__struct_fields__ if option != "willing"),
)  # fmt: skip


def shape_for(rules: Rules, shaping: Shaping, targets: Targets) -> Shape | None:
    shape = shaping.shape(rules)
    if shape and targets.zone:
        raise Invalid("A zone is covered whole. Give --zone or a shape, not both.")
    if shape and targets.encloses:
        shape = _enclosing(rules, shape, targets)
        _check_roomy(rules, shape.at_full_stretch)
    if shape and any(each.denominator > _FINEST for each in (*shape.lengths, shape.hollow or 1)):
        raise Invalid("Those measures are too fine to record. Use up to six decimal places.")
    return shape


def declare(
    table: Table, caster: Caster, element: Element, making: Making, shaping: Shaping, aim: Aim
) -> tuple[Spell, int]:
    """Refuse a Create spell that cannot be cast here. Else report it, and give it with its dice."""
    rules, targets = table.rules, aim.targets(table)
    substance = Substance(
        element, tuple(dict.fromkeys(making.form)), making.with_, shaping.dispersed
    )
    substance.check()
    shape = shape_for(rules, shaping, targets)
    pools = [creating(table, caster, each, making.modifier) for each in substance.elements]
    drawn_on = substance.elements if rules.combining_needs_both_sources else (element,)
    sources = tuple(source_of(table, caster, each, group=targets.group) for each in drawn_on)
    spell = Spell(rules, substance, shape, targets, sources)
    spell.check(spell.least_matter if making.matter is None else making.matter)
    named = (caster, *targets.members, *targets.linked)
    table.confide(aware_of(table, (each.name for each in named)))
    for source in sources:
        house = (*source.house, *["combining_needs_both_sources"] * bool(making.with_))
        table.say(str(source), to=caster.privy, house=house)
    check_room(table, substance, making.inside, making.ruling)
    return spell, casting_dice(table, caster, *pools)
