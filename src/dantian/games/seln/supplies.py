"""Gains and losses that come from outside this chapter."""

from dantian.engine import Count, Name, Positive, action
from dantian.errors import Illegal, Invalid
from dantian.games.seln import stocks
from dantian.games.seln.acting import announce
from dantian.games.seln.belongings import gain_item, lose_item, require_held, single_out, spare_copy
from dantian.games.seln.cultivator import Cultivator
from dantian.games.seln.elements import Element
from dantian.games.seln.gear import Item
from dantian.games.seln.house import Table


@action(by="who")
def spend(table: Table, who: Cultivator, element: Element, amount: Positive = 1) -> None:
    """Spend Charge, on an Art or anything else outside this chapter.

    Args:
        who: Whose Charge.
        element: Its element.
        amount: How much.

    Example:
        Ilse fire 2
    """
    announce(table, who, f"spends {element.title()} Charge")
    if amount > who.charge[element]:
        raise Illegal(
            f"{who.name} has {who.charge[element]} {element.title()} Charge, not {amount}. "
            "It refills with `seln next scene`."
        )
    stocks.shift_charge(table, who, element, -amount)


@action()
def damage(table: Table, who: Cultivator, amount: Positive) -> None:
    """Deal damage, which comes off Aura before Health.

    Args:
        who: Who is hurt.
        amount: How much.

    Example:
        Ilse 3
    """
    announce(table, who, "is hurt")
    stocks.hurt(table, who, amount)


@action()
def damage_item(table: Table, who: Cultivator, item: Item, *, badly: bool = False) -> None:
    """Damage one copy of an item, so that it needs repair.

    Args:
        who: Who holds it.
        item: The item.
        badly: Its repair takes its dearest reagent.

    Example:
        Ilse "Brass Astrolabe" --badly
    """
    table.title(f"{who.name}'s {item.name} is damaged")
    table.confide(who.seen_by(table))
    require_held(who, item)
    damage = "badly damaged" if badly else item.damage or "damaged"
    item = table.update(single_out(table, who, item), damage=damage)
    table.confide(item.seen_by(table))
    table.say(f"{item.name} is {damage}.")


@action()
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
        who: Who gains.
        item: The item.
        from_: Who loses the item, by gift or theft. Without it the item is a new copy.
        reagent: One of this reagent.
        bonus_ki: This many Bonus Ki.

    Example:
        Ilse "Captain's Glaive" --from "Toll Captain"
        Ilse --reagent "Lamp Oil" --bonus-ki 1
    """
    announce(table, who, f"gains {item.name if item and not item.hidden else 'supplies'}")
    if not (item or reagent or bonus_ki) or (from_ and not item):
        raise Invalid("Name an item, a --reagent or some --bonus-ki. --from goes with an item.")
    if item and from_:
        require_held(from_, item)
        lose_item(table, from_, item)
        table.say(f"{from_.name} no longer holds {item.name}.", to=from_.privy)
    if item:
        with table.aside(item.seen_by(table) if item.hidden else who.privy):
            gain_item(table, who, item if from_ else spare_copy(table, item))
    for name in reagent:
        stocks.shift_reagent(table, who, name, 1)
    if bonus_ki:
        stocks.shift_bonus_ki(table, who, bonus_ki)
    table.confide(from_.privy if from_ and from_.player else who.privy)
