"""Selling charms through the broker."""

from fractions import Fraction

from msgspec import Struct, structs

from dantian.engine import Positive, action
from dantian.errors import Illegal
from dantian.games.unending.goods import Owned
from dantian.games.unending.overload import changing
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.belongings import Listing
from dantian.games.unending.stress import check_able
from dantian.names import listed

_BOOK = "Selling Charms with Ma Heng"
_SELLERS_SHARE = Fraction(4, 5)


class Sold(Struct, frozen=True):
    price: int
    proceeds: int


@action(
    title="{artist} puts {charm} up for sale",
    book=_BOOK,
    by="artist",
    private="artist",
    open=["price"],
)
def sell(table: Table, artist: Artist, charm: Owned, *, price: Positive) -> None:
    """Leave a charm with the broker, who marks it down each week until it sells.

    Args:
        artist: The seller.
        charm: A finished charm. It does nothing for them while it is on sale.
        price: The first price.

    Example:
        "Bo Shan" "Copper Bell" --price 120
    """
    check_able(table, artist)
    if charm.listing:
        raise Illegal(f"{charm.name} is already on sale. Wear it again to list it anew.")
    if inside := artist.inside(charm):
        raise Illegal(f"{charm.name} still holds {listed(inside)}. Empty it first.")
    table.say(f"Listed at {price}. The broker keeps 20% of what it fetches.")
    with changing(table, artist):
        table.put(artist, Artist.charms, structs.replace(charm, listing=Listing(first_price=price)))


@action(title="{artist} sells {charm}", book=_BOOK, private="artist")
def sold(table: Table, artist: Artist, charm: Owned) -> Sold:
    """A buyer takes a listed charm at its present price.

    Args:
        artist: The seller.
        charm: The charm.

    Example:
        "Bo Shan" "Reed Whistle"
    """
    if not charm.listing:
        raise Illegal(f"{charm.name} is not on sale.")
    price = charm.listing.price(table.rules)
    proceeds = table.round(price * _SELLERS_SHARE, Rules.money_rounding)
    table.say(f"Sold for {price}, which leaves {proceeds} after the broker's 20%.")
    table.gain(artist, Artist.money, proceeds)
    table.drop(artist, Artist.charms, charm)
    return Sold(price, proceeds)
