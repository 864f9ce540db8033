"""Gains and losses that come from outside this chapter."""

from dantian.engine import GM, Count, Name, Positive, action
from dantian.errors import Invalid
from dantian.games.seln.belongings import (
    Held,
    gain_item,
    gain_reagent,
    lose_item,
    require_held,
    single_out,
    spare_copy,
)
from dantian.games.seln.harm import hurt, rolled_damage
from dantian.games.seln.invocation import Invoked, named_sources, spend_uses
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Cultivator, Item
from dantian.games.seln.terms import Element, Ki, with_count
from dantian.names import listed


@action(book="House rule", by="who")
def spend(table: Table, who: Cultivator, element: Element, amount: Positive = 1) -> None:
    """Spend Charge, on an Art or anything else outside this chapter.

    Args:
        who: Whose Charge.
        element: Its element.
        amount: How much.

    Example:
        Ilse fire 2
    """
    table.title(f"{who} spends {amount} {element.title()} Charge", who)
    table.spend(who, Cultivator.charge, amount, key=element, most=who.charge_max[element])


@action(title="{who} is hurt", book="House rule", party="who")
def damage(table: Table, who: Cultivator, amount: Positive | Ki, *, invoke: Invoked = ()) -> None:
    """Deal damage, which comes off Aura before Health.

    Args:
        who: Who is hurt, or "party".
        amount: How much: a number, or dice such as 2d6+1.
        invoke: An Art, item or ongoing effect whose limited use is spent against it.

    Example:
        Ilse 3
        party 2d6
    """
    invoked = spend_uses(table, who, named_sources(table, who, invoke, ()))
    hurt(table, who, rolled_damage(table, amount, f"Damage to {who.name}"), invoked)


@action(title="{who}'s {item} is damaged", book="Repair")
def damage_item(table: Table, who: Cultivator, item: Held, *, badly: bool = False) -> None:
    """Damage one copy of an item, so that it needs repair.

    Args:
        who: Who holds it.
        item: The item.
        badly: Its repair takes its dearest reagent.

    Example:
        Ilse "Brass Astrolabe" --badly
    """
    require_held(who, item)
    damage = "badly damaged" if badly else item.damage or "damaged"
    item = table.update(single_out(table, who, item), damage=damage)
    table.confide(item.seen_by(table))
    table.say(f"{item.name} is {damage}.")


@action(book="House rule", party="who")
def give(
    table: Table,
    who: Cultivator,
    item: Item | None = None,
    *,
    from_: Cultivator | None = None,
    reagent: tuple[Name, ...] = (),
    bonus_ki: Count = 0,
) -> None:
    """Give a character an item, reagents or Bonus Ki.

    Args:
        who: Who gains, or "party".
        item: The item.
        from_: Who loses the item, by gift or theft. Without it the item is a new copy.
        reagent: A reagent, or several as "Oak x2".
        bonus_ki: This many Bonus Ki.

    Example:
        Ilse "Captain's Glaive" --from "Toll Captain"
        Ilse --reagent "Lamp Oil" --bonus-ki 1
    """
    gifts = [
        *([item.name] if item else []),
        *reagent,
        *([f"{bonus_ki} Bonus Ki"] if bonus_ki else []),
    ]
    table.title(f"{who} gains {listed(gifts)}", who)
    table.confide(
        GM if item and item.hidden else from_.privy if from_ and from_.player else who.privy
    )
    if not gifts or (from_ and not item):
        raise Invalid(
            "Name an item, a reagent or some Bonus Ki. Only an item is taken from someone."
        )
    if item and from_:
        require_held(from_, item)
        lose_item(table, from_, item)
        table.book(f"{from_} no longer holds {item.name}.", to=from_.privy)
    if item:
        gain_item(table, who, item if from_ else spare_copy(table, item))
    for name, count in map(with_count, reagent):
        gain_reagent(table, who, name, count)
    table.gain(who, Cultivator.bonus_ki, bonus_ki)
