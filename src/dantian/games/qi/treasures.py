"""Treasures, spirit tools and elixirs: gaining, handing over and using them."""

from typing import Annotated

from dantian.engine import From, Positive, action, holding
from dantian.engine.effects.units import WORDS
from dantian.errors import Illegal
from dantian.games.qi.limits import require_in_play
from dantian.games.qi.modifiers import lay
from dantian.games.qi.remedies import ScarOf, ease
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Cultivator, Item
from dantian.games.qi.sheets.abilities import Trait
from dantian.names import match

Carried = Annotated[str, From("items")]


def restore(table: Table, who: Cultivator, qi: int) -> int:
    """Fill a core as far as its capacity, and give what went in."""
    capacity = who.capacity(table)
    spills = table.fresh(who).qi + qi > capacity
    house = spills and (Rules.capacity, Rules.capacity_per_stage)
    gained = table.gain(who, Cultivator.qi, qi, most=capacity, house=house)
    table.say(f"{who.name} regains {gained} qi." if gained else f"{who.name}'s core is full.")
    return gained


def gain(table: Table, cultivator: Cultivator, item: Item, count: int = 1) -> None:
    if cultivator.privy:
        _reveal(table, item)
    held = _recount(table, cultivator, item.name, count)
    many = f" x{count}" if count > 1 else ""
    table.say(f"{cultivator} gains {item.name}{many}.")
    if held > count:
        table.book(f"{cultivator} now has {held}.", to=cultivator.privy)


def _reveal(table: Table, item: Item) -> None:
    """What a player holds is no secret, and neither is what it is made from."""
    if table.fresh(item).hidden:
        table.update(item, hidden=False)
        for name in item.needs:
            _reveal(table, table.get(Item, name))


def lose(table: Table, cultivator: Cultivator, name: str, count: int = 1) -> None:
    require_carried(table.fresh(cultivator), name, count)
    left = _recount(table, cultivator, name, -count)
    table.book(f"{cultivator} has {left or 'no'} {name} left.", to=cultivator.privy)


def _recount(table: Table, cultivator: Cultivator, name: str, by: int) -> int:
    items = table.fresh(cultivator).items
    now = items.get(name, 0) + by
    table.update(cultivator, items={each: n for each, n in (items | {name: now}).items() if n})
    return now


def require_carried(cultivator: Cultivator, name: str, count: int) -> None:
    if (held := cultivator.items.get(name, 0)) < count:
        raise Illegal(f"That takes {count} {name}, and {cultivator.name} has {held or 'none'}.")


def _carried(table: Table, cultivator: Cultivator, text: str) -> Item:
    return table.get(Item, match(text, cultivator.items, "carried item"))


@action(book="House rule", by="giver", open=["count"], chore=True)
def give(
    table: Table, giver: Cultivator, item: Carried, receiver: Cultivator, *, count: Positive = 1
) -> None:
    """Hand an item over, or take one from the dead.

    Args:
        giver: Who has it.
        item: The item.
        receiver: Who gets it.
        count: How many.

    Example:
        "Lan Yue" "Dew Elixir" "Bo Tiexin"
    """
    require_in_play(table, receiver)
    given = _carried(table, giver, item)
    if given.kind == "passive":
        raise Illegal(f"{given.name} is a passive ability, which cannot change hands.")
    if giver.name == receiver.name:
        raise Illegal(f"{giver.name} already has it.")
    lose(table, giver, given.name, count)
    gain(table, receiver, given, count)
    # Its uses go with it, so that passing it round refills nothing.
    used = filter(None, (holding(who.spent, given.name) for who in (giver, receiver)))
    if spent := max(used, key=lambda each: each.used, default=None):
        table.put(receiver, Cultivator.spent, spent)
    title = f"{given.name} passes from {giver.name} to {receiver.name}"
    table.title(title, giver, receiver, table.fresh(given))
    table.confide(giver.privy or receiver.privy)


@action(book="Modifiers", by="cultivator", open=["scar"], private="cultivator")
def use(table: Table, cultivator: Cultivator, item: Carried, *, scar: ScarOf | None = None) -> None:
    """Take an elixir or a pill, or spend a treasure that restores qi or eases a scar.

    Args:
        cultivator: Who uses it.
        item: The item.
        scar: The scar to ease, if they have several.

    Example:
        "Lan Yue" "Dew Elixir"
    """
    require_in_play(table, cultivator)
    used = _carried(table, cultivator, item)
    if not (used.swallowed or used.restores or used.remedy):
        why = "works while it is carried" if used.lasting else "is a material, for crafting"
        raise Illegal(f"{used.name} {why}.")
    if scar and not used.remedy:
        raise Illegal(f"{used.name} is no remedy for a scar.")
    if used.swallowed and used.bloodline and cultivator.bloodline is None:
        raise Illegal(f"{cultivator.name} has no bloodline ability to alter.")
    table.title(f"{cultivator} uses {used.name}")
    lose(table, cultivator, used.name)
    if used.restores:
        restore(table, cultivator, used.restores)
    # A remedy that does nothing else is not wasted on someone without a scar.
    if used.remedy and (scar or cultivator.scars or not (used.restores or used.all_effects)):
        ease(table, cultivator, scar, used.remedy)
    if used.swallowed:
        _digest(table, cultivator, used)


def _digest(table: Table, who: Cultivator, pill: Item) -> None:
    """What has no time or uses of its own serves one total."""
    effects = []
    for effect in pill.all_effects:
        if pill.rounds or effect.lasts or effect.uses:
            effects.append(effect)
        elif effect.unit == WORDS:
            table.say(f"{pill.name}: {effect.words}")
        else:
            effects.append(effect.single_use())
    if effects:
        table.drop(who, Cultivator.spent, pill.name)
        lay(table, who, Trait(name=pill.name, rounds=pill.rounds, effects=tuple(effects)).laid())
    if pill.bloodline and who.bloodline:
        altered = table.update(who, bloodline=who.bloodline.altered(pill.bloodline))
        before, after = (each.art(table, who.bloodline.name) for each in (who, altered))
        table.say(
            f"{before}, {before.kind} -> {after}, {after.kind}. {pill.bloodline.traits}".strip()
        )
