"""Creating and dismissing matter."""

from fractions import Fraction
from typing import Final

from msgspec import Struct

from dantian.engine import EVERYONE, Name, Options, Positive, action
from dantian.errors import Illegal, Invalid
from dantian.games.elemental.amounts import Extra, Shaping
from dantian.games.elemental.created import free_name, leave_effect, vanish
from dantian.games.elemental.drawing import drawing
from dantian.games.elemental.forms import Element, Nature, Substance
from dantian.games.elemental.house import Table
from dantian.games.elemental.pools import Modifiers, casting_dice, dismissing
from dantian.games.elemental.shapes import Shape, measure
from dantian.games.elemental.sheets import Caster, Encounter, Matter, aware_of
from dantian.games.elemental.sources import source_of
from dantian.games.elemental.spells import PLAYERS_OPTIONS, Making, Spell, declare, shape_for
from dantian.games.elemental.spending import Spent, roll_and_spend
from dantian.games.elemental.targets import Aim, Targets, defend
from dantian.names import listed

_BEHAVIOUR: Final[dict[Nature, str]] = {
    "keeps its shape": "keeps its shape",
    "slumps": "slumps into a heap at once",
    "flows": "flows away at once",
    "drifts": "drifts apart",
    "burns out": "burns without fuel",
}


class Aftermath(Options, frozen=True, kw_only=True):
    """What the table is to remember of a spell.

    Args:
        called: A name for the matter, in the list of created matter.
        leaves: What it does to real things, which stays.
        lasts: The seconds that it lasts, where the GM overrules its nature.
        unseen: No player sees the casting, so the matter passes for real until it is recognised.
    """

    called: Name | None = None
    leaves: tuple[Name, ...] = ()
    lasts: Positive | None = None
    unseen: bool = False


class Cast(Struct, frozen=True):
    successes: int
    created: bool = False
    matter: int = 0
    attack: int = 0
    value: Fraction = Fraction(0)
    volume: Fraction | None = Fraction(0)
    hit: tuple[str, ...] = ()
    harmless: bool = False


@action(by="caster", open=[*PLAYERS_OPTIONS, "called"])
def cast(
    table: Table,
    caster: Caster,
    element: Element,
    *,
    aim: Aim,
    shaping: Shaping,
    making: Making,
    aftermath: Aftermath,
) -> Cast:
    """Create matter, passively or as an attack.

    The first success casts the spell. The caster divides the rest after seeing the roll, unless
    --matter says how. Each target then defends in the order named.

    Args:
        caster: Who casts.
        element: What is created.

    Example:
        Tiye earth --form stone --wall 0.5x2 --matter 1
        Tiye earth --at Jackal --delivery thrown --matter 1
    """
    spell, dice = declare(table, caster, element, making, shaping, aim)
    table.title(f"{caster.name} creates {spell}")
    if aftermath.unseen:
        table.confide((caster.name,))
    successes, spent = roll_and_spend(table, caster, spell, dice, making.matter)
    if not spent:
        return Cast(successes)
    spell = spent.spell
    hit = defend(table, spell.targets, spent.attack) if spell.targets.opposed else ()
    if spell.targets.touches and not hit:
        table.say("Without contact, the spell fails.")
        return Cast(successes, matter=spent.matter, attack=spent.attack)
    _appear(table, caster, spent, hit, aftermath)
    return Cast(
        successes,
        created=True,
        matter=spent.matter,
        attack=spent.attack,
        value=spell.amount(spent.matter).value,
        volume=spent.shape.volume if spent.shape else None,
        hit=hit,
        harmless=spell.substance.dispersed,
    )


def _appear(
    table: Table, caster: Caster, spent: Spent, hit: tuple[str, ...], aftermath: Aftermath
) -> None:
    substance, targets = spent.spell.substance, spent.spell.targets
    witnessed = table.to == EVERYONE
    # Unseen matter is numbered apart, or a gap in the numbers would give it away.
    usual = f"{substance} {spent.shape.noun if spent.shape else 'zone'}"
    usual = usual if witnessed else f"strange {usual}"
    name = free_name(table, Matter, aftermath.called or usual.capitalize())
    if table.narrating:
        table.show(drawing(name, spent.shape))
    start = "" if targets.opposed and not targets.encloses else f", outward from {caster.name}"
    table.say(f"It forms over one action{start}.", house="action_seconds")
    seconds, house = _life(table, substance, aftermath.lasts)
    matter = Matter(
        name=name,
        element=substance.element,
        forms=substance.forms,
        combined=substance.combined,
        dispersed=substance.dispersed,
        shape=spent.shape,
        by=caster.name,
        encloses=_enclosed(targets, hit) if substance.confines else (),
        seconds_left=seconds or None,
        witnessed=witnessed,
    )
    behaves = f"The {substance} {'is harmless, and ' * substance.dispersed}"
    behaves += _BEHAVIOUR[substance.nature]
    if seconds == 0:
        table.say(f"{behaves}, then is gone.")
    else:
        matter = table.add(matter.fading(table) if table.the(Encounter).over else matter)
        table.say(f"{behaves}. It lasts for {matter.time_left}.", house=house)
    if targets.encloses:
        table.say(f"It holds {listed(matter.encloses) if matter.encloses else 'no one'}.")
    for effect in aftermath.leaves:
        leave_effect(table, effect, name)


def _enclosed(targets: Targets, caught: tuple[str, ...]) -> tuple[str, ...]:
    if targets.manner == "around":
        return tuple(target.name for target in targets.affected)
    return caught if targets.manner == "sealed" else ()


def _life(table: Table, substance: Substance, ruled: int | None) -> tuple[int | None, list[str]]:
    """The seconds that new matter lasts, or None for the encounter; and the house rules in that."""
    if ruled or substance.nature not in ("burns out", "drifts"):
        return ruled, []
    if substance.nature == "burns out" or "wind" in substance.forms or table.the(Encounter).wind:
        return 0, []
    return table.rules.drift_seconds, ["drift_seconds"]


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
    shaping: Shaping,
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
    if of and not of.witnessed:
        table.confide((caster.name,) if caster.player and not of.hidden else ())
    dice = casting_dice(table, caster, dismissing(table, caster, element, modifier))
    borrowed = ["create_dismisses"] * (element not in caster.dismisses)
    table.say("It takes one action.", house=["dismissal_needs_source", *borrowed])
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
    table.update(matter, dismissed=matter.dismissed + shape.volume)
    left = matter.volume - shape.volume
    table.say(f"{matter.name}: {measure(matter.volume)} -> {measure(left)} m³.")
    return False
