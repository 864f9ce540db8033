"""Dismissing matter, natural or created."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from msgspec import Struct

from dantian.engine import EVERYONE, Among, Name, action
from dantian.errors import Illegal, Invalid, Way
from dantian.games.elemental.amounts import UNSHAPED, ZONE, Extra, Shaping, least_extra
from dantian.games.elemental.created import leave_effect, vanish
from dantian.games.elemental.drawing import drawing
from dantian.games.elemental.forms import Substance
from dantian.games.elemental.pools import EVEN, Edge, casting_pool, known_spells
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.shapes import Shape, measure
from dantian.games.elemental.sheets import Caster, Matter
from dantian.games.elemental.sources import source_of
from dantian.games.elemental.spells import Spell, shape_for, spell_pools
from dantian.games.elemental.spending import roll_and_spend
from dantian.games.elemental.targets import NO_ATTACK, Attack, Targets, defend
from dantian.games.elemental.terms import Element
from dantian.numbers import rounded

Known = Annotated[
    Element, Among(lambda table, given: known_spells(table, given["caster"], "Dismiss"))
]


class Dismissed(Struct, frozen=True):
    successes: int
    dismissed: bool = False
    matter: int = 0
    value: Fraction = Fraction(0)
    volume: Fraction | None = Fraction(0)
    gone: bool = False
    """Nothing is left of the created matter that was named."""
    attack: int = 0
    hit: tuple[str, ...] = ()


_OPEN = ("of", "matter", "invoke", "at", "delivery", "link", "spare", "zone")


@action(book="Amounts", by="caster", open=[*_OPEN, *Shaping.__struct_fields__], offer=["of", "at"])
def dismiss(
    table: Table,
    caster: Caster,
    element: Known,
    *,
    of: Matter | None = None,
    aim: Attack = NO_ATTACK,
    shaping: Shaping = UNSHAPED,
    matter: Extra | None = None,
    edge: Edge = EVEN,
    leaves: tuple[Name, ...] = (),
) -> Dismissed:
    """Remove matter, natural or created, in the same amounts as it is made.

    As an attack it takes the ground from under someone, or the air from around them.

    Args:
        caster: Who casts.
        element: What is dismissed.
        of: The created matter to dismiss: all of it, unless a shape is given.
        matter: The successes to spend on matter.
        leaves: What it does to real things, which stays.

    Example:
        Tiye earth --block 1x2x1
        Tiye earth --of "False door"
        Bek air --at Lookout --delivery enveloping
    """
    rules, substance = table.rules, Substance(element, dispersed=shaping.dispersed)
    if of and aim.at:
        cause = "A dismissal is aimed at created matter or at someone, not both."
        raise Invalid(cause, Way("attack", "of", without=True))
    targets = aim.targets(table)
    needs = rules.dismissal_needs_source
    sources = (source_of(table, caster, element, group=targets.group),) if needs else ()
    spell = Spell(rules, substance, shape_for(rules, shaping, targets), targets, sources, matter)
    spell = _against(spell, of) if of else spell
    spell.check(spell.matter)
    table.title(f"{caster} dismisses {of.name if of else spell}", caster, *targets.named)
    if of and of.seen_by(table) != EVERYONE:
        table.confide(of.seen_by(table))
        table.confide(caster.alone)
    pools = spell_pools(table, caster, "Dismiss", substance, targets, edge)
    told = str(sources[0]) if sources else "No source is needed."
    house = [
        Rules.dismissal_needs_source,
        element not in caster.dismisses and Rules.create_dismisses,
    ]
    table.work(told, to=caster.privy, house=house)
    successes, spent = roll_and_spend(table, caster, spell, casting_pool(table, caster, *pools))
    if not spent:
        return Dismissed(successes)
    hit = defend(table, caster, spent.spell.targets, spent.attack)
    if targets.touches and not hit:
        return Dismissed(successes, matter=spent.matter, attack=spent.attack)
    if table.narrating:
        table.show(drawing("Dismissed", spent.shape))
    gone = _take_from(table, of, spent.shape) if of else False
    for effect in leaves:
        leave_effect(table, effect, f"dismissed {element}")
    value, volume = spell.amount(spent.matter).value, spent.shape.volume if spent.shape else None
    return Dismissed(successes, True, spent.matter, value, volume, gone, spent.attack, hit)


def _against(spell: Spell, matter: Matter) -> Spell:
    """The dismissal as it bears on created matter, whose own size it takes if it has none."""
    element = spell.substance.element
    if element not in matter.substance.elements:
        raise Illegal(f"{matter.name} is {matter.element}, so dismissing {element} does nothing.")
    if spell.substance.dispersed and not matter.dispersed:
        raise Invalid(
            f"{matter.name} is not dispersed.", Way("dismiss it", "dispersed", without=True)
        )
    if spell.shape and not matter.shape:
        raise Invalid(f"{matter.name} covers a zone, and is dismissed whole. Give no shape.")
    zone = spell.targets.zone or not matter.shape
    if zone and matter.shape and least_extra(spell.rules, matter.shape, dispersed=False) > ZONE:
        cause = f"{matter.name} is more than a zone holds."
        raise Illegal(cause, Way("dismiss all of it", "zone", without=True))
    shape = None if zone else spell.shape or matter.shape
    substance = Substance(element, dispersed=matter.dispersed)
    return replace(spell, substance=substance, shape=shape, targets=Targets(zone=zone))


def _take_from(table: Table, matter: Matter, shape: Shape | None) -> bool:
    """Only what lies within the dismissed shape goes."""
    reached = matter.shape.within(shape) if shape and matter.shape else None
    if reached is None or matter.volume is None or reached >= matter.volume:
        vanish(table, matter, "is gone")
        return True
    # Whole litres, so that a sheet never has to hold pi.
    taken = Fraction(rounded(reached * 1000, "down"), 1000)
    table.update(matter, dismissed=matter.dismissed + taken)
    table.say(f"{matter.name}: {measure(matter.volume)} -> {measure(matter.volume - taken)} m³.")
    return False
