"""Syncing Arts and items to Chakra, which puts them in use."""

from collections.abc import Mapping
from typing import Annotated, Any

from dantian.engine import Among, action, without_entry
from dantian.errors import Illegal, Way
from dantian.games.seln.belongings import require_spare
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Art, Cultivator, Item
from dantian.games.seln.terms import Element
from dantian.names import match

_UNSYNC = Way("free a Chakra", action="seln.unsync")


@action(title="{who} syncs {thing}", book="House rule", by="who", private="who")
def sync(table: Table, who: Cultivator, thing: Art | Item, element: Element) -> None:
    """Sync an Art or a held item to a Chakra, so that it is in use and its bonus counts.

    A player can sync what they hold, and an Art that they have unsynced. The storyteller, any Art.

    Args:
        who: Whose Chakra.
        thing: The Art or item.
        element: The Chakra's element.

    Example:
        Ilse "Brass Astrolabe" air
    """
    held = who.synced.get(element, ())
    if any(thing.name in names for names in who.synced.values()):
        raise Illegal(f"{thing.name} is already synced.", _UNSYNC)
    if isinstance(thing, Item):
        require_spare(who, thing)
    elif table.by_player and thing.name not in who.unsynced:
        raise Illegal(f"{who.name} does not have that Art. The storyteller grants a new one.")
    _require_open(who, element)
    if element in who.chakra and len(held) >= who.chakra[element]:
        raise Illegal(f"{who.name} has no {element.title()} Chakra free.", _UNSYNC)
    table.update(who, synced=who.synced | {element: (*held, thing.name)})
    table.drop(who, Cultivator.unsynced, thing.name)
    table.say(f"It is in use, on a Chakra of {element.title()}.")


def _synced(table: Table, given: Mapping[str, Any]) -> list[str]:
    return given["who"].in_use if "who" in given else []


@action(book="House rule", by="who", private="who")
def unsync(table: Table, who: Cultivator, thing: Annotated[str, Among(_synced)]) -> None:
    """Stop using an Art or an item.

    Args:
        who: Whose Chakra.
        thing: The Art or item.

    Example:
        Ilse "Smith's Gloves"
    """
    chakra = {name: element for element, names in who.synced.items() for name in names}
    name = match(thing, chakra, "synced Art or item")
    table.title(f"{who} unsyncs {name}", who)
    _require_open(who, element := chakra[name])
    table.update(who, synced=who.synced | {element: without_entry(who.synced[element], name)})
    if table.maybe(Art, name):
        table.put(who, Cultivator.unsynced, name)
    table.say("It is no longer in use.")


def _require_open(who: Cultivator, element: Element) -> None:
    if element in who.restrained:
        raise Illegal(f"A restraint locks {who.name}'s {element.title()} Chakra.")
