"""A spell as it is declared before the dice: whether it is lawful, and what it costs."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Final

from dantian.engine import Among, Term, arithmetic, call_on, total
from dantian.errors import Illegal, Invalid, Way
from dantian.games.elemental.amounts import Amount, Extra, Shaping, fewest, shrunk
from dantian.games.elemental.forms import Form, Substance
from dantian.games.elemental.pools import Edge, Pool, as_one, casting_pool, spell_pool, spell_rolls
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.shapes import Shape, measure
from dantian.games.elemental.sheets import Caster
from dantian.games.elemental.sources import Source, check_room, source_of
from dantian.games.elemental.targets import Aim, Cover, Targets
from dantian.games.elemental.terms import Element, Medium, Ruling

TO_CAST: Final = 1
FIRED: Final = 1
TO_SPARE: Final = 1
_FINEST: Final = 10**6


Created = Annotated[Element, Among(lambda _, given: given["caster"].creates)]


@dataclass(frozen=True)
class Spell:
    rules: Rules
    substance: Substance
    shape: Shape | None
    """As it was asked for. Without one, the matter takes the shape that suits its use."""
    targets: Targets
    sources: tuple[Source, ...] = ()
    wish: int | None = None
    """The successes for matter, if the caster named them in advance."""

    def __str__(self) -> str:
        return f"{self.substance} {self.targets}".strip()

    @property
    def options(self) -> list[Term]:
        costs = [Term(form, self.rules.form_cost, Rules.form_cost) for form in self.substance.forms]
        if self.targets.manner == "fired":
            costs.append(Term("fired", FIRED))
        return costs + [Term(f"sparing {each.name}", TO_SPARE) for each in self.targets.spared]

    @property
    def overhead(self) -> int:
        """The successes that go to neither matter nor attack."""
        return TO_CAST + total(self.options)

    @cached_property
    def cover(self) -> Cover:
        return self.targets.cover(self.rules, dispersed=self.substance.dispersed)

    @cached_property
    def matter(self) -> int:
        """The caster's wish, or else the least: the same successes pay for shape and cover."""
        if self.wish is not None:
            return self.wish
        shaped = fewest(self._takes_shape) if self.shape or self.targets.encloses else 0
        return max(shaped, self.cover.matter)

    def _takes_shape(self, matter: int) -> bool:
        if self.shape and not self.amount(matter).holds(self.shape):
            return False
        shape = self.shape_with(matter)
        return not (shape and _too_small(self.rules, shape, self.targets))

    @property
    def needed(self) -> int:
        return self.overhead + self.matter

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
        return shrunk(usual, lambda shape: self._supplied(amount.drawn(shape.volume))) or usual

    def _supplied(self, volume: Fraction) -> bool:
        return all(source.gives(volume) for source in self.sources)

    def check(self, matter: int) -> None:
        """Refuse this many matter successes if they make too little, or more than the source."""
        if matter < self.cover.matter:
            cause = f"Covering {self.cover.why} takes {self.cover.matter} on matter, not {matter}."
            raise Illegal(cause, field="matter")
        amount, shape = self.amount(matter), self.shape_with(matter)
        if self.shape:
            amount.check_holds(self.shape)
        if shape and (fault := _too_small(self.rules, shape, self.targets)):
            raise Illegal(fault)
        for source in self.sources:
            source.check_gives(amount.drawn((shape or amount.cube).volume))

    def allows(self, matter: int) -> bool:
        try:
            self.check(matter)
        except Illegal:
            return False
        return True

    def tell_cost(self, table: Table, lead: str, matter: int, attack: int = 0) -> None:
        label = f"matter ({self.cover.why})" if self.cover.why else "matter"
        costs = [Term("to cast", TO_CAST), Term(label, matter), *self.options]
        told = arithmetic([*costs, Term("attack", attack)])
        table.say(f"{lead}: {told}.", house=[self.cover.house, *(cost.house for cost in costs)])

    def tell_amount(self, table: Table, matter: int) -> None:
        amount, shape = self.amount(matter), self.shape_with(matter)
        amount.tell(table, shape if self.shape else None)
        if shape and not self.shape:
            told = f"No shape was named, so it is a {shape.noun}."
            table.work(told, house=shape.hollow and Rules.wall_thickness)


def _enclosing(rules: Rules, shape: Shape, targets: Targets) -> Shape:
    """The shape with room in it for the targets, and a roof only if they are sealed in."""
    sealed = targets.manner == "sealed"
    if shape.kind in ("wall", "tunnel"):
        if sealed:
            raise Illegal(f"A {shape.kind} cannot seal anyone in. Use a block, ball or cylinder.")
        return shape
    if shape.kind in ("ball", "cone") and not sealed:
        cause = f"A {shape.kind} closes overhead, which allows a Dodge."
        raise Illegal(cause, Way("seal them in", "sealed"), field="sealed")
    return replace(shape, hollow=shape.hollow or rules.wall_thickness, roofless=not sealed)


def _too_small(rules: Rules, shape: Shape, targets: Targets) -> str:
    """Why an enclosure or a wall would not hold them, if it would not."""
    if targets.manner == "beside" and targets.cover(rules).matter:
        _, side = targets.least_enclosure(rules)
        if min(shape.box[2], max(shape.box[:2])) < side:
            least = f"It must be {measure(side)} m long and as high (house rule)"
            return f"That {shape.kind} is too small to block one side of them. {least}."
    if not targets.encloses:
        return ""
    room, height = targets.least_enclosure(rules)
    if not shape.possible or shape.room < room:
        fault = (
            f"leaves a moving target too little room. It must be {measure(room)} m across inside"
        )
    elif shape.box[2] < height:
        fault = f"is too low to hold them. It must be {measure(height)} m high"
    else:
        return ""
    return f"That {shape.kind} {fault} (house rule)."


class Making(Edge, frozen=True, kw_only=True):
    """What is done to the element, and on what terms.

    Args:
        matter: The successes to spend on matter. What is left goes to the attack.
        form: A change to the element.
        with_: A second element, which lends its properties.
        inside: What is already where the matter is to appear.
        ruling: The GM's word on whether it has room to appear there.
    """

    matter: Extra | None = None
    form: tuple[Form, ...] = ()
    with_: Element | None = None
    inside: Medium = "air"
    ruling: Ruling | None = None


UNALTERED: Final = Making()

PLAYERS_OPTIONS: Final = (
    "matter", "form", "with_", "inside", "invoke", *Shaping.__struct_fields__,
    *(option for option in Aim.__struct_fields__ if option != "willing"),
)  # fmt: skip


def shape_for(rules: Rules, shaping: Shaping, targets: Targets) -> Shape | None:
    shape = shaping.shape(rules)
    if shape and targets.zone:
        cause = "A zone is covered whole. Give a zone or a shape, not both."
        raise Invalid(cause, Way("make that shape", "zone", without=True))
    if shape and targets.encloses:
        shape = _enclosing(rules, shape, targets)
        if fault := _too_small(rules, shape.at_full_stretch, targets):
            raise Illegal(fault)
    if shape and any(each.denominator > _FINEST for each in (*shape.lengths, shape.hollow or 1)):
        raise Invalid("Those measures are too fine to record. Use up to six decimal places.")
    return shape


def declare(
    table: Table, caster: Caster, element: Element, making: Making, shaping: Shaping, aim: Aim
) -> tuple[Spell, Pool]:
    """Refuse a Create spell that cannot be cast here. Else report it, and give it with its dice."""
    rules, forms = table.rules, tuple(dict.fromkeys(making.form))
    substance = Substance(element, forms, making.with_, shaping.dispersed)
    substance.check()
    targets = aim.targets(table)
    shape = shape_for(rules, shaping, targets)
    pools = spell_pools(table, caster, "Create", substance, targets, making)
    drawn_on = substance.elements if rules.combining_needs_both_sources else (element,)
    sources = tuple(source_of(table, caster, each, group=targets.group) for each in drawn_on)
    spell = Spell(rules, substance, shape, targets, sources, making.matter)
    spell.check(spell.matter)
    for source in sources:
        house = [source.house, making.with_ and Rules.combining_needs_both_sources]
        table.work(str(source), to=caster.privy, house=house)
    check_room(table, substance, making.inside, making.ruling)
    return spell, casting_pool(table, caster, *pools)


def spell_pools(
    table: Table, caster: Caster, verb: str, substance: Substance, targets: Targets, edge: Edge
) -> list[Pool]:
    """The caster's dice for each element of a spell."""
    rolls = spell_rolls(
        verb, substance.elements, *substance.forms, *(["attack"] if targets.attacks else [])
    )
    foe = as_one(targets.affected)
    called = call_on(table, caster, caster.traits, edge.invoke, rolls, against=foe)
    return [
        spell_pool(table, caster, verb, element, rolls, targets.affected, edge, called)
        for element in substance.elements
    ]
