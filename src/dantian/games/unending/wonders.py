"""What a natural wonder gives in a week, and what asking for more does to it."""

from msgspec import Struct

from dantian.engine import Count, action
from dantian.errors import Illegal
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Wonder
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.terms import added, moved


class Damaged(Struct, frozen=True):
    rating: int


def draw(table: Table, artist: Artist, wonder: Wonder, wanted: int) -> int:
    """Take what the wonder's week allows."""
    artist, wonder, shared = table.fresh(artist), table.fresh(wonder), table.rules.shared_wonders
    left = wonder.left if shared else max(wonder.rating - artist.drawn.get(wonder.name, 0), 0)
    if not left:
        table.update(wonder, strains=wonder.strains + 1)
        strains = moved(wonder.strains, wonder.strains + 1)
        table.say(
            f"{wonder.name} is empty this week and gives nothing. Strains {strains}.",
            house="shared_wonders",
        )
        return 0
    drawn = min(wanted, left)
    if shared:
        table.update(wonder, drawn=wonder.drawn + drawn)
    else:
        table.update(artist, drawn=added(artist.drawn, {wonder.name: drawn}))
    told = f"{wonder.name}: {moved(left, left - drawn, wonder.rating)} this week."
    if drawn < wanted:
        table.say(f"{told} It gives only {drawn}.", house="shared_wonders")
    else:
        table.say(told)
    return drawn


@action()
def damage(table: Table, wonder: Wonder, loss: Count) -> Damaged:
    """Turn the strains on an overdrawn wonder into lasting damage.

    Args:
        wonder: The wonder.
        loss: How much of its rating it loses. With 0 the strains are forgiven.

    Example:
        "Cold Kiln" 2
    """
    if loss > wonder.rating:
        raise Illegal(f"{wonder.name} has a rating of {wonder.rating}, so it cannot lose {loss}.")
    table.title(f"{wonder.name} {'is damaged' if loss else 'recovers'}")
    table.confide(wonder.seen_by(table))
    rating = table.update(wonder, rating=wonder.rating - loss, strains=0).rating
    table.say(f"Rating {moved(wonder.rating, rating)}. Strains {moved(wonder.strains, 0)}.")
    return Damaged(rating)
