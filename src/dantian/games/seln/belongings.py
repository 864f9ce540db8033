"""How items pass into and out of a character's hands.

Identical copies share one sheet. A copy that gains a history, by damage or inspection, is parted
from the others first, so that what befalls one never befalls them all.
"""

from typing import Annotated

from msgspec import structs

from dantian.engine import From, without_entry
from dantian.engine.audience import both
from dantian.errors import Illegal, Way
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Cultivator, Item, Recipe
from dantian.names import same

Held = Annotated[Item, From("items")]


def require_held(who: Cultivator, item: Item) -> None:
    if item.name not in who.items:
        cause = f"{who.name} does not hold {item.name}."
        raise Illegal(cause, Way("hand it over", action="seln.give"))


def require_spare(who: Cultivator, item: Item) -> None:
    """Refuse unless they hold a copy that they are not using."""
    require_held(who, item)
    if who.items.count(item.name) <= who.in_use.count(item.name):
        raise Illegal(f"{who.name} is using {item.name}.", Way("put it away", action="seln.unsync"))


def holders_near(table: Table, item: Item, who: Cultivator) -> list[Cultivator]:
    """Those who hold a copy: this character first, then allies, then the rest."""
    return sorted(item.holders(table), key=lambda h: (h.name != who.name, h.camp != who.camp))


def reveal(table: Table, item: Item, who: Cultivator) -> None:
    """Let their side know of the item from now on, whoever holds it."""
    if not table.veiled:
        table.put(item, Item.revealed_to, who.camp)


def gain_item(table: Table, who: Cultivator, item: Item) -> None:
    table.update(who, items=(*table.fresh(who).items, item.name))
    table.say(f"{who} now holds {item.name}.", to=both(who.privy, item.seen_by(table)))


def gain_reagent(table: Table, who: Cultivator, name: str, count: int) -> None:
    table.gain(who, Cultivator.reagents, count, key=same(name, table.fresh(who).reagents) or name)


def lose_item(table: Table, who: Cultivator, item: Item) -> None:
    who = table.fresh(who)
    items, synced = without_entry(who.items, item.name), who.synced
    if item.name not in items:
        synced = {e: without_entry(names, item.name) for e, names in synced.items()}
    table.update(who, items=items, synced=synced)
    reveal(table, item, who)


def destroy_item(table: Table, who: Cultivator, item: Item) -> None:
    """The sheet goes too, unless there is another copy, or it is the pattern for more."""
    lose_item(table, who, item)
    table.say(f"{who}'s {item.name} is destroyed.")
    if item.holders(table):
        return
    if item.trap or item.restraint or table.maybe(Recipe, item.name):
        table.save(table.fresh(item).as_new())
    else:
        table.remove(item)


def new_copy(table: Table, item: Item) -> Item:
    """The sheet for a copy with no history: the item's own, if that has none."""
    return _duplicate(table, item.as_new()) if item.damage or item.inspected else item


def spare_copy(table: Table, item: Item) -> Item:
    """The sheet for a copy that comes from no one's hands."""
    return new_copy(table, item) if item.holders(table) else item


def single_out(table: Table, holder: Cultivator, item: Item) -> Item:
    """The sheet of the holder's copy alone."""
    others = item.holders(table)
    others.remove(table.fresh(holder))
    if not others:
        return item
    twin = _duplicate(table, item)
    # No name may change on a player's sheet because of a foe's copy, which can be a secret.
    if not holder.player and any(other.player for other in others):
        _relist(table, holder, item, twin)
        return twin
    for other in others:
        _relist(table, other, item, twin)
    return item


def _duplicate(table: Table, item: Item) -> Item:
    original = item.copy_of or item.name
    name = table.unused_name(Item, original)
    return table.add(structs.replace(item, name=name, copy_of=original, revealed_to=()))


def _relist(table: Table, who: Cultivator, old: Item, new: Item) -> None:
    """Move one of their copies to another sheet. It stays synced if it was their last."""
    who = table.fresh(who)
    items, synced = without_entry(who.items, old.name), who.synced
    if old.name not in items:
        synced = {
            element: tuple(new.name if name == old.name else name for name in names)
            for element, names in synced.items()
        }
    table.update(who, items=(*items, new.name), synced=synced)
    table.book(f"To tell the copies apart, one that {who} holds is now {new.name}.", to=who.privy)
