"""Paying with the anam that an artist holds."""

from msgspec import structs

from dantian.errors import Illegal
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import UNASPECTED, added, by_aspect, moved


def check_holds(artist: Artist, anam: int) -> None:
    if anam > artist.held:
        raise Illegal(f"That takes {anam} anam, and {artist.name} holds {artist.held}.")


def payment(artist: Artist, cost: int, rules: Rules) -> dict[str, int]:
    """The stocks that a cost of no particular aspect comes out of."""
    check_holds(artist, cost)
    way = -1 if rules.spend_first == "largest" else 1
    taken = {}
    for aspect in sorted(artist.anam, key=lambda a: (a != UNASPECTED, way * artist.anam[a])):
        if share := min(cost, artist.anam[aspect]):
            taken[aspect], cost = share, cost - share
    return taken


def changed_by(table: Table, artist: Artist, amount: int) -> Artist:
    """With more or less anam of no particular aspect."""
    paid = payment(artist, max(-amount, 0), table.rules)
    change = {aspect: -share for aspect, share in paid.items()} or {UNASPECTED: amount}
    return structs.replace(artist, anam=added(artist.anam, change))


def spend(table: Table, artist: Artist, taken: dict[str, int]) -> str:
    """Take anam out of the body, and give the change in words."""
    before = table.fresh(artist)
    after = table.update(before, anam=added(before.anam, {a: -n for a, n in taken.items()}))
    if not table.narrating:
        return ""
    return f"Anam {moved(before.held, after.held, Profile(table, after).anam_threshold)}."


def pay(table: Table, artist: Artist, cost: int, why: str = "") -> None:
    """Pay a cost of no particular aspect, or refuse, and write it down."""
    artist = table.fresh(artist)
    taken = payment(artist, cost, table.rules)
    if taken and (told := spend(table, artist, taken)):
        chosen = len(artist.anam) > 1 and set(taken) != {UNASPECTED}
        paid = f"{artist.name} pays {by_aspect(taken) if chosen else cost}"
        told = f"{paid} for {why}. {told}" if why else f"{paid}. {told}"
        table.book(told, to=artist.privy, house=chosen and Rules.spend_first)
