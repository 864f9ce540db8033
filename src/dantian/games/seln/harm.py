"""Damage, whatever deals it."""

from collections.abc import Iterable

from dantian.dice import Sum
from dantian.engine import Source, Term, bearing, terms
from dantian.games.seln.effects import DAMAGE
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.sheets import Cultivator
from dantian.games.seln.terms import Ki


def hurt(table: Table, who: Cultivator, damage: int, invoked: Iterable[Source] = ()) -> int:
    """Damage comes off Aura before Health. Gives how much was taken."""
    who = table.fresh(who)
    if changed := terms(bearing(table, who, (), [*who.gear(table), *invoked]), DAMAGE):
        damage = table.sum("Damage taken", [Term("", damage), *changed], least=0, to=who.privy)
    table.say(f"{who} takes {damage} damage.")
    warded = min(damage, who.aura)
    table.gain(who, Cultivator.aura, -warded, most=who.aura_max)
    table.gain(who, Cultivator.health, warded - damage, most=who.health_max)
    if 0 < who.health <= damage - warded:
        table.say(f"{who} has no Health left.", to=who.privy, house=Rules.down_at_no_health)
    return damage


def rolled_damage(table: Table, amount: int | Ki, label: str) -> int:
    if isinstance(amount, int):
        return amount
    faces = table.roll(Sum(amount.dice, amount.sides), label) if amount.dice else 0
    if not amount.attribute:
        return faces
    return table.sum("Damage", [Term("", faces), Term("", amount.attribute)], least=0)
