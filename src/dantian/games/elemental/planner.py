"""What a spell needs, and the caster's chance of it, before anyone commits."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice, takewhile
from typing import Any, Final

from msgspec import Struct, structs

from dantian.dice import successes_text
from dantian.engine import Grid, Options, action, knows
from dantian.engine.binding import Bound
from dantian.games.elemental import casting
from dantian.games.elemental.amounts import UNSHAPED, Shaping
from dantian.games.elemental.drawing import drawing
from dantian.games.elemental.pools import limited, plain_pool
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.shapes import measure
from dantian.games.elemental.sheets import Being, Caster
from dantian.games.elemental.spells import (
    PLAYERS_OPTIONS,
    UNALTERED,
    Created,
    Making,
    Spell,
    declare,
)
from dantian.games.elemental.targets import PASSIVE, Aim, lands
from dantian.numbers import percent

Chances = Mapping[int, float]

_MOST_ROWS: Final = 6
_TO_HOLD: Final = {"earth": "stone", "water": "ice", "air": "cohesion"}


class Plan(Struct, frozen=True):
    dice: int
    needed: int
    chance: float
    matter: int
    value: Fraction
    volume: Fraction | None
    lands: dict[str, float]
    """For each target whose defence is known, the chance that the spell is cast and gets past."""
    cast: dict[str, Any]
    """The action and the arguments that cast it, which can be played as they are."""


@action(book="Targeting", by="caster", open=PLAYERS_OPTIONS, query=True)
def plan(
    table: Table,
    caster: Caster,
    element: Created,
    *,
    aim: Aim = PASSIVE,
    shaping: Shaping = UNSHAPED,
    making: Making = UNALTERED,
) -> Plan:
    """Say how many successes a spell needs, and how likely the caster is to get them here.

    It takes the options of a casting, and refuses whatever the rules would not let be cast.

    Args:
        caster: Who would cast.
        element: What would be created.

    Example:
        Tiye earth --form stone --block 0.5x5x2
        Tiye earth --form stone --around Jackal --sealed
    """
    spell, pool = declare(table, caster, element, making, shaping, aim)
    table.title(f"{caster} plans {spell}", caster, *spell.targets.named)
    matter, needed, rolls = spell.matter, spell.needed, pool.chances()
    chance, shape = _at_least(rolls, needed), spell.shape_with(matter)
    spell.tell_cost(table, f"It needs {successes_text(needed)}", matter)
    spell.tell_amount(table, matter)
    table.show(drawing(str(spell.substance).capitalize(), shape))
    _warn_of_nature(table, spell)
    table.say(f"Chance of {needed} or more on {pool.dice}d: {percent(chance)}.")
    landing = _landing(table, caster, spell, rolls) if spell.targets.opposed else {}
    if spell.grows and not spell.targets.opposed and (rows := tuple(_larger(spell, rolls, matter))):
        table.show(Grid(("Successes", "Chance", "Shape", "m³"), rows, "With a better roll"))
    value, volume = spell.amount(matter).value, shape.volume if shape else None
    args = Bound(
        casting.cast, {"caster": caster, "element": element} | _given(aim, shaping, making)
    )
    call = {"action": "elemental.cast", "args": args.logged(table)}
    return Plan(pool.dice, needed, chance, matter, value, volume, landing, call)


def _given(*bundles: Options) -> dict[str, Any]:
    return {
        name: value
        for bundle in bundles
        for name, value in structs.asdict(bundle).items()
        if value != getattr(type(bundle)(), name)
    }


def _at_least(rolls: Chances, needed: int) -> float:
    return math.fsum(chance for successes, chance in rolls.items() if successes >= needed)


def _warn_of_nature(table: Table, spell: Spell) -> None:
    substance = spell.substance
    if substance.dispersed:
        table.say("Dispersed matter is harmless.")
    elif not substance.confines and not spell.targets.attacks:
        form = None if substance.states else _TO_HOLD.get(substance.element)
        advice = f" With the form {form} it would keep its shape." if form else ""
        table.say(f"Left to itself, the {substance} {substance.nature}.{advice}")


def _landing(table: Table, caster: Caster, spell: Spell, rolls: Chances) -> dict[str, float]:
    def chance_against(target: Being) -> float:
        pool = plain_pool(table, target, spell.targets.defence, [caster])
        return math.fsum(
            rolling * defending
            for defence, defending in pool.chances().items()
            for successes, rolling in rolls.items()
            if successes >= spell.needed
            and lands(
                table.rules, successes - spell.needed, defence, sealing=spell.targets.encloses
            )
        )

    table.work("Each success beyond those goes to the attack.", house=Rules.ties_hit)
    chances = {}
    for target in spell.targets.affected:
        if not knows(target, "defence"):
            table.say(f"Only the GM knows how well {target} defends.")
            continue
        chances[target.name] = chance = chance_against(target)
        verb = "catch" if spell.targets.encloses else "hit"
        spare = limited(table, target, spell.targets.defence, [caster])
        saved = ", if they save their limited effects" if spare else ""
        table.say(f"Chance to {verb} {target}{saved}: {percent(chance)}.")
    return chances


def _larger(spell: Spell, rolls: Chances, matter: int) -> Iterator[tuple[str, ...]]:
    more = takewhile(spell.allows, range(matter + 1, max(rolls) - spell.overhead + 1))
    for extra in islice(more, _MOST_ROWS):
        needed = spell.overhead + extra
        if shape := spell.shape_with(extra):
            sides = " x ".join(map(measure, shape.lengths))
            yield str(needed), percent(_at_least(rolls, needed)), sides, measure(shape.volume)
