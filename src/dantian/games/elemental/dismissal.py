"""Dismissing matter, natural or created."""

from fractions import Fraction

from msgspec import Struct

from dantian.engine import EVERYONE, Name, action
from dantian.errors import Illegal, Invalid
from dantian.games.elemental.amounts import UNSHAPED, Extra, Shaping
from dantian.games.elemental.created import leave_effect, vanish
from dantian.games.elemental.drawing import drawing
from dantian.games.elemental.forms import Element, Substance
from dantian.games.elemental.house import Table
from dantian.games.elemental.pools import Modifiers, casting_dice, dismissing
from dantian.games.elemental.shapes import Shape, measure
from dantian.games.elemental.sheets import Caster, Matter, aware_of
from dantian.games.elemental.sources import source_of
from dantian.games.elemental.spells import Spell, shape_for
from dantian.games.elemental.spending import roll_and_spend
from dantian.games.elemental.targets import Targets
from dantian.numbers import rounded


class Dismissed(Struct, frozen=True):
    successes: int
    dismissed: bool = False
    matter: int = 0
    value: Fraction = Fraction(0)
    volume: Fraction | None = Fraction(0)
    gone: bool = False
    """Nothing is left of the created matter that was named."""


@action(by="caster", open=["of", "zone", "matter", *Shaping.__struct_fields__])
def dismiss(
    table: Table,
    caster: Caster,
    element: Element,
    *,
    of: Matter | None = None,
    shaping: Shaping = UNSHAPED,
    zone: bool = False,
    matter: Extra | None = None,
    modifier: Modifiers = (),
    leaves: tuple[Name, ...] = (),
) -> Dismissed:
    """Remove matter, natural or created, in the same amounts as it is made.

    Args:
        caster: Who casts.
        element: What is dismissed.
        of: The created matter to dismiss: all of it, unless a shape is given.
        zone: Clear a whole zone.
        matter: The successes to spend on matter.
        modifier: Dice added or taken away, with the reason.
        leaves: What it does to real things, which stays.

    Example:
        Tiye earth --block 1x2x1
        Tiye earth --of "False door"
    """
    rules, targets = table.rules, Targets(zone=zone)
    spell = Spell(
        rules,
        Substance(element, dispersed=shaping.dispersed),
        shape_for(rules, shaping, targets),
        targets,
        (source_of(table, caster, element),) if rules.dismissal_needs_source else (),
    )
    spell = _against(spell, of) if of else spell
    spell.check(spell.least_matter if matter is None else matter)
    table.title(f"{caster.name} dismisses {of.name if of else spell}")
    table.confide(aware_of(table, [caster.name]))
    if of and of.known_to(table) != EVERYONE:
        table.confide(of.known_to(table))
        table.confide(caster.alone)
    pool = dismissing(table, caster, element, modifier)
    with table.aside(caster.privy):
        source = str(spell.sources[0]) if spell.sources else "No source is needed."
        table.say(source, house="dismissal_needs_source")
        if element not in caster.dismisses:
            table.say(f"It is done with Create {element.title()}.", house="create_dismisses")
    dice = casting_dice(table, caster, pool)
    successes, spent = roll_and_spend(table, caster, spell, dice, matter)
    if not spent:
        return Dismissed(successes)
    if table.narrating:
        table.show(drawing("Dismissed", spent.shape))
    gone = _take_from(table, of, spent.shape) if of else False
    for effect in leaves:
        leave_effect(table, effect, f"dismissed {element}")
    volume = spent.shape.volume if spent.shape else None
    return Dismissed(successes, True, spent.matter, spell.amount(spent.matter).value, volume, gone)


def _against(spell: Spell, matter: Matter) -> Spell:
    """The dismissal as it bears on created matter, whose own size it takes if it has none."""
    element = spell.substance.element
    if element not in matter.substance.elements:
        raise Illegal(f"{matter.name} is {matter.element}, so dismissing {element} does nothing.")
    if spell.substance.dispersed and not matter.dispersed:
        raise Invalid(f"{matter.name} is not dispersed. Leave out --dispersed.")
    if spell.shape and not matter.shape:
        raise Invalid(f"{matter.name} covers a zone, and is dismissed whole. Give no shape.")
    zone = spell.targets.zone or not matter.shape
    shape = None if zone else spell.shape or matter.shape
    substance = Substance(element, dispersed=matter.dispersed)
    return Spell(spell.rules, substance, shape, Targets(zone=zone), spell.sources)


def _take_from(table: Table, matter: Matter, shape: Shape | None) -> bool:
    if shape is None or matter.volume is None or shape.volume >= matter.volume:
        vanish(table, matter, "is gone")
        return True
    # Whole litres, so that a sheet never has to hold pi.
    taken = Fraction(rounded(shape.volume * 1000, "down"), 1000)
    table.update(matter, dismissed=matter.dismissed + taken)
    table.say(f"{matter.name}: {measure(matter.volume)} -> {measure(matter.volume - taken)} m³.")
    return False
