"""Treasures, spirit tools and elixirs: gaining, handing over and using them."""

from typing import Annotated

from dantian.engine import From, Positive, action
from dantian.errors import Illegal
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.effects import lay
from dantian.games.qi.house import Table
from dantian.games.qi.limits import require_in_play
from dantian.games.qi.lore import Item
from dantian.games.qi.parts import Alteration, Effect
from dantian.games.qi.remedies import ScarName, ease
from dantian.games.qi.telling import change_qi, openly, privately
from dantian.names import match

Carried = Annotated[str, From("items")]


def gain(table: Table, cultivator: Cultivator, item: Item, count: int = 1) -> None:
    if cultivator.privy:
        _reveal(table, item)
    _recount(table, cultivator, item.name, count)


def _reveal(table: Table, item: Item) -> None:
    """What a player holds is no secret, and neither is what it is made from."""
    if table.fresh(item).hidden:
        table.update(item, hidden=False)
        for name in item.needs:
            _reveal(table, table.get(Item, name))


def lose(table: Table, cultivator: Cultivator, name: str, count: int = 1) -> None:
    require_carried(table.fresh(cultivator), name, count)
    _recount(table, cultivator, name, -count)


def require_carried(cultivator: Cultivator, name: str, count: int) -> None:
    if (held := cultivator.items.get(name, 0)) < count:
        raise Illegal(f"That takes {count} {name}, and {cultivator.name} has {held or 'none'}.")


def _recount(table: Table, cultivator: Cultivator, name: str, by: int) -> None:
    items = table.fresh(cultivator).items
    before = items.get(name, 0)
    after = {**items, name: before + by}
    table.update(cultivator, items={each: count for each, count in after.items() if count})
    table.say(f"{cultivator.name}: {name} {before} -> {before + by}.", to=cultivator.privy)


def _carried(table: Table, cultivator: Cultivator, text: str) -> Item:
    return table.get(Item, match(text, cultivator.items, "carried item"))


@action(by="giver", open=["count"])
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
    title = f"{given.name} passes from {giver.name} to {receiver.name}"
    openly(table, title, giver, receiver, table.fresh(given))
    table.confide(giver.privy or receiver.privy)


@action(by="cultivator", open=["scar"])
def use(
    table: Table, cultivator: Cultivator, item: Carried, *, scar: ScarName | None = None
) -> None:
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
    privately(table, f"{cultivator.name} uses {used.name}", cultivator)
    lose(table, cultivator, used.name)
    if used.restores:
        change_qi(table, cultivator, used.restores)
    # A remedy that does nothing else is not wasted on someone without a scar.
    if used.remedy and (scar or cultivator.scars or not (used.restores or used.modifier)):
        ease(table, cultivator, scar, used.remedy)
    if used.swallowed and (used.modifier or used.suppresses):
        lay(table, cultivator, _effect_of(used))
    if used.swallowed and used.bloodline:
        _alter_bloodline(table, cultivator, used.bloodline)


def _effect_of(item: Item) -> Effect:
    return Effect(
        name=item.name,
        modifier=item.modifier,
        on=item.on,
        source=item.source,
        rounds=item.rounds,
        once=not item.rounds,
        suppresses=item.suppresses,
    )


def _alter_bloodline(table: Table, cultivator: Cultivator, alteration: Alteration) -> None:
    if cultivator.bloodline is None:
        raise Illegal(f"{cultivator.name} has no bloodline ability to alter.")
    altered = table.update(cultivator, bloodline=cultivator.bloodline.altered(alteration))
    before, after = (who.art(table, cultivator.bloodline.name) for who in (cultivator, altered))
    table.say(f"{before}, {before.kind} -> {after}, {after.kind}. {alteration.traits}".strip())
