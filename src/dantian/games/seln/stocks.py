"""Changes to what a character has in store, each told as it happens."""

from collections.abc import Mapping
from typing import TypeVar

from dantian.games.seln.cultivator import Cultivator
from dantian.games.seln.elements import Crystal, Element
from dantian.games.seln.house import Table
from dantian.names import same

K = TypeVar("K")


def shift_charge(table: Table, who: Cultivator, element: Element, amount: int) -> int:
    """Add or take Charge as far as there is room, and give how much did not fit."""
    who = table.fresh(who)
    was, most = who.charge[element], who.charge_max[element]
    now = max(0, min(was + amount, max(most, was)))
    table.update(who, charge=who.charge | {element: now})
    change = f"stays at {was}" if now == was else f"{was} -> {now}"
    table.say(f"{who.name}: {element.title()} Charge {change} of {most}.", to=who.privy)
    return abs(was + amount - now)


def hurt(table: Table, who: Cultivator, damage: int) -> None:
    who = table.fresh(who)
    aura = max(who.aura - damage, 0)
    health = max(who.health - (damage - (who.aura - aura)), 0)
    table.update(who, aura=aura, health=health)
    table.say(f"{who.name} takes {damage} damage.")
    with table.aside(who.privy):
        if aura < who.aura:
            table.say(f"Aura {who.aura} -> {aura} of {who.aura_max}.")
        if damage > who.aura:
            told = f"Health {who.health} -> {health} of {who.health_max}."
            table.say(told, house="" if health else "down_at_no_health")


def shift_bonus_ki(table: Table, who: Cultivator, amount: int) -> None:
    was = table.fresh(who).bonus_ki
    table.update(who, bonus_ki=was + amount)
    table.say(f"{who.name}: Bonus Ki {was} -> {was + amount}.", to=who.privy)


def shift_cores(table: Table, who: Cultivator, kind: Crystal, amount: int) -> None:
    table.update(who, cores=_shifted(table, who, table.fresh(who).cores, kind, amount))


def reagents_held(who: Cultivator, name: str) -> int:
    return who.reagents.get(same(name, who.reagents) or name, 0)


def shift_reagent(table: Table, who: Cultivator, name: str, amount: int) -> None:
    held = table.fresh(who).reagents
    table.update(who, reagents=_shifted(table, who, held, same(name, held) or name, amount))


def _shifted(
    table: Table, who: Cultivator, held: Mapping[K, int], key: K, amount: int
) -> dict[K, int]:
    was = held.get(key, 0)
    table.say(f"{who.name}: {key} {was} -> {was + amount}.", to=who.privy)
    return {k: count for k, count in {**held, key: was + amount}.items() if count}
