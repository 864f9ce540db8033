"""Syncing Arts and items to Chakra, which puts them in use."""

from typing import Annotated

from dantian.engine import From, action
from dantian.errors import Illegal
from dantian.games.seln.acting import announce
from dantian.games.seln.belongings import require_spare
from dantian.games.seln.cultivator import Cultivator
from dantian.games.seln.elements import Element
from dantian.games.seln.gear import Item
from dantian.games.seln.house import Table
from dantian.games.seln.martial import Art
from dantian.games.seln.tuples import without
from dantian.names import match


@action()
def sync(table: Table, who: Cultivator, thing: Art | Item, element: Element) -> None:
    """Sync an Art or a held item to a Chakra, so that it is in use and its bonus counts.

    Args:
        who: Whose Chakra.
        thing: The Art or item.
        element: The Chakra's element.

    Example:
        Ilse "Brass Astrolabe" air
    """
    announce(table, who, f"syncs {thing.name}")
    table.confide(who.privy)
    held = who.synced.get(element, ())
    if any(thing.name in names for names in who.synced.values()):
        raise Illegal(f"{thing.name} is already synced. Free it with `seln unsync`.")
    if isinstance(thing, Item):
        require_spare(who, thing)
    _require_open(who, element)
    if element in who.chakra and len(held) >= who.chakra[element]:
        raise Illegal(f"{who.name} has no {element.title()} Chakra free. Use `seln unsync`.")
    table.update(who, synced=who.synced | {element: (*held, thing.name)})
    table.say(f"It is in use, on a Chakra of {element.title()}.")


@action(by="who")
def unsync(table: Table, who: Cultivator, thing: Annotated[str, From("items")]) -> None:
    """Stop using an Art or an item.

    Args:
        who: Whose Chakra.
        thing: The Art or item.

    Example:
        Ilse "Smith's Gloves"
    """
    chakra = {name: element for element, names in who.synced.items() for name in names}
    name = match(thing, chakra, "synced Art or item")
    announce(table, who, f"unsyncs {name}")
    table.confide(who.privy)
    _require_open(who, element := chakra[name])
    table.update(who, synced=who.synced | {element: without(who.synced[element], name)})
    table.say("It is no longer in use.")


def _require_open(who: Cultivator, element: Element) -> None:
    if element in who.restrained:
        raise Illegal(f"A restraint locks {who.name}'s {element.title()} Chakra. Remove it first.")
