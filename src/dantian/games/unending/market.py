"""Selling charms through the broker."""

from fractions import Fraction

from msgspec import Struct, structs

from dantian.engine import Positive, action
from dantian.errors import Illegal
from dantian.games.unending.goods import Owned, swap_charm
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.sheets.belongings import Listing, entry
from dantian.games.unending.terms import moved
from dantian.numbers import rounded

_SELLERS_SHARE = Fraction(4, 5)


class Sold(Struct, frozen=True):
    price: int
    proceeds: int


@action(by="artist", open=["price"])
def sell(table: Table, artist: Artist, charm: Owned, *, price: Positive) -> None:
    """Leave a charm with the broker, who marks it down each week until it sells.

    Args:
        artist: The seller.
        charm: A finished charm. It does nothing for them while it is on sale.
        price: The first price.

    Example:
        "Bo Shan" "Copper Bell" --price 120
    """
    held = entry(artist.charms, charm, "finished charm")
    if held.listing:
        raise Illegal(f"{held.name} is already on sale. Take it back with `wear` to list it anew.")
    begin(table, artist, f"puts {held.name} up for sale")
    table.say(f"Listed at {price}. The broker keeps 20% of what it fetches.")
    swap_charm(table, artist, held, structs.replace(held, listing=Listing(first_price=price)))


@action()
def sold(table: Table, artist: Artist, charm: Owned) -> Sold:
    """A buyer takes a listed charm at its present price.

    Args:
        artist: The seller.
        charm: The charm.

    Example:
        "Bo Shan" "Reed Whistle"
    """
    held = entry(artist.charms, charm, "finished charm")
    if not held.listing:
        raise Illegal(f"{held.name} is not on sale. List it with `sell` first.")
    begin(table, artist, f"sells {held.name}")
    price = held.listing.price(table.rules)
    proceeds = rounded(price * _SELLERS_SHARE, table.rules.money_rounding)
    table.update(artist, money=artist.money + proceeds)
    table.say(
        f"Sold for {price}, less 20% for the broker = {proceeds}. "
        f"Money {moved(artist.money, artist.money + proceeds)}.",
        house="money_rounding" * (proceeds != price * _SELLERS_SHARE),
    )
    swap_charm(table, artist, held, None)
    return Sold(price, proceeds)
