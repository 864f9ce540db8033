"""Creating matter, from the roll to what stands there afterwards."""

from contextlib import nullcontext
from fractions import Fraction
from typing import Final

from msgspec import Struct, structs

from dantian.engine import EVERYONE, Cited, Name, Options, Positive, action
from dantian.games.elemental.amounts import UNSHAPED, Shaping
from dantian.games.elemental.created import leave_effect
from dantian.games.elemental.drawing import drawing
from dantian.games.elemental.forms import Nature, Substance
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.sheets import Caster, Encounter, Matter
from dantian.games.elemental.spells import PLAYERS_OPTIONS, UNALTERED, Created, Making, declare
from dantian.games.elemental.spending import Spent, roll_and_spend
from dantian.games.elemental.targets import PASSIVE, Aim, defend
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


UNREMARKABLE: Final = Aftermath()


class Cast(Struct, frozen=True):
    successes: int
    created: bool = False
    matter: int = 0
    attack: int = 0
    value: Fraction = Fraction(0)
    volume: Fraction | None = Fraction(0)
    hit: tuple[str, ...] = ()
    held: tuple[str, ...] = ()
    harmless: bool = False


@action(
    book="Creating Matter",
    by="caster",
    open=[*PLAYERS_OPTIONS, "called"],
    offer=["at", "around", "beside"],
)
def cast(
    table: Table,
    caster: Caster,
    element: Created,
    *,
    aim: Aim = PASSIVE,
    shaping: Shaping = UNSHAPED,
    making: Making = UNALTERED,
    aftermath: Aftermath = UNREMARKABLE,
) -> Cast:
    """Create matter, passively or as an attack.

    The first success casts the spell. The caster divides the rest after seeing the roll, unless
    the matter is named in advance. Each target then defends in the order named.

    Args:
        caster: Who casts.
        element: What is created.

    Example:
        Tiye earth --form stone --wall 0.5x2 --matter 1
        Tiye earth --at Jackal --delivery thrown --matter 1
    """
    spell, pool = declare(table, caster, element, making, shaping, aim)
    table.title(f"{caster} creates {spell}", caster, *spell.targets.named)
    if aftermath.unseen:
        table.confide(caster.alone)
    successes, spent = roll_and_spend(table, caster, spell, pool)
    if not spent:
        return Cast(successes)
    spell = spent.spell
    reached = defend(table, caster, spell.targets, spent.attack)
    if spell.targets.touches and not reached:
        return Cast(successes, matter=spent.matter, attack=spent.attack)
    held = reached if spell.targets.encloses and spell.substance.confines else ()
    made = _made(table, caster, spent, held, aftermath.called)
    # Readers want to know who was hit, and not the volume of a missile that no one shaped.
    with table.working() if spell.targets.attacks and not spell.shape else nullcontext():
        _appear(table, made, spent, aftermath)
    for effect in aftermath.leaves:
        leave_effect(table, effect, made.name)
    return Cast(
        successes,
        created=True,
        matter=spent.matter,
        attack=spent.attack,
        value=spell.amount(spent.matter).value,
        volume=spent.shape.volume if spent.shape else None,
        hit=() if spell.targets.manner == "around" else reached,
        held=held,
        harmless=spell.substance.dispersed,
    )


def _made(
    table: Table, caster: Caster, spent: Spent, held: tuple[str, ...], called: str | None
) -> Matter:
    substance, witnessed = spent.spell.substance, table.to == EVERYONE
    usual = f"{substance} {spent.shape.noun if spent.shape else 'zone'}"
    # Unseen matter is numbered apart, or a gap in the numbers would give it away.
    usual = usual if witnessed else f"strange {usual}"
    return Matter(
        name=table.unused_name(Matter, called or usual.capitalize()),
        element=substance.element,
        forms=substance.forms,
        combined=substance.combined,
        dispersed=substance.dispersed,
        shape=spent.shape,
        by=caster.name,
        encloses=held,
        witnessed=witnessed,
    )


def _appear(table: Table, matter: Matter, spent: Spent, aftermath: Aftermath) -> None:
    substance, targets = matter.substance, spent.spell.targets
    if table.narrating:
        table.show(drawing(matter.name, matter.shape))
    start = "" if targets.attacks else f", outward from {matter.by}"
    table.work(f"It forms over one action{start}.", house=Rules.action_seconds)
    harmless = "is harmless, and " if substance.dispersed else ""
    behaves = f"The {substance} {harmless}{_BEHAVIOUR[substance.nature]}"
    seconds, house = _life(table, substance, aftermath.lasts)
    if seconds == 0:
        table.say(f"{behaves}, then is gone.")
    else:
        matter = structs.replace(matter, seconds_left=seconds)
        matter = table.add(matter.fading(table.rules) if table.the(Encounter).over else matter)
        table.say(f"{behaves}. It lasts for {matter.time_left(table.rules)}.", house=house)
    if targets.encloses:
        table.say(f"It holds {listed(matter.encloses or ['no one'])}.")


def _life(table: Table, substance: Substance, ruled: int | None) -> tuple[int | None, Cited]:
    """The seconds that new matter lasts, or None for the encounter; and the house rules in that."""
    if ruled:
        return ruled, ()
    if substance.nature not in ("burns out", "drifts"):
        return None, Rules.fading_minutes
    if substance.nature == "burns out" or "wind" in substance.forms or table.the(Encounter).wind:
        return 0, ()
    return table.rules.drift_seconds, Rules.drift_seconds
