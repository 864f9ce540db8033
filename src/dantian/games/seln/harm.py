"""Damage, whatever deals it."""

from dantian.dice import Sum
from dantian.engine import Term
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.sheets import Cultivator
from dantian.games.seln.terms import Ki


def hurt(table: Table, who: Cultivator, damage: int) -> int:
    """Damage comes off Aura before Health."""
    who = table.fresh(who)
    table.say(f"{who.name} takes {damage} damage.")
    warded = min(damage, who.aura)
    table.gain(who, Cultivator.aura, -warded, most=who.aura_max)
    table.gain(who, Cultivator.health, warded - damage, most=who.health_max)
    if 0 < who.health <= damage - warded:
        table.say(f"{who.name} has no Health left.", to=who.privy, house=Rules.down_at_no_health)
    return damage


def rolled_damage(table: Table, amount: int | Ki, label: str) -> int:
    if isinstance(amount, int):
        return amount
    faces = table.roll(Sum(amount.dice, amount.sides), label) if amount.dice else 0
    if not amount.attribute:
        return faces
    return table.sum("Damage", [Term("", faces), Term("", amount.attribute)], least=0)
