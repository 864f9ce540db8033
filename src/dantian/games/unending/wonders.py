"""What a natural wonder gives in a week, and what asking for more does to it."""

from msgspec import Struct

from dantian.engine import Count, action
from dantian.errors import Illegal
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist, Wonder
from dantian.games.unending.terms import added, moved


class Damaged(Struct, frozen=True):
    rating: int


def draw(table: Table, artist: Artist, wonder: Wonder, wanted: int) -> int:
    """Take what the wonder's week allows."""
    artist, wonder, shared = table.fresh(artist), table.fresh(wonder), table.rules.shared_wonders
    left = wonder.left if shared else max(wonder.rating - artist.drawn.get(wonder.name, 0), 0)
    if not left:
        table.say(
            f"{wonder.name} is empty this week and gives nothing.", house=Rules.shared_wonders
        )
        table.gain(wonder, Wonder.strains, 1)
        return 0
    if (drawn := min(wanted, left)) < wanted:
        table.say(f"{wonder.name} has only {drawn} left to give.", house=Rules.shared_wonders)
    if shared:
        table.update(wonder, drawn=wonder.drawn + drawn)
    else:
        table.update(artist, drawn=added(artist.drawn, {wonder.name: drawn}))
    table.book(f"{wonder.name}: {moved(left, left - drawn, wonder.rating)} this week.")
    return drawn


@action(book="Natural Wonders")
def damage(table: Table, wonder: Wonder, loss: Count) -> Damaged:
    """Turn the strains on an overdrawn wonder into lasting damage.

    Args:
        wonder: The wonder.
        loss: How much of its rating it loses. With 0 the strains are forgiven.

    Example:
        "Cold Kiln" 2
    """
    if loss > wonder.rating:
        cause = f"{wonder.name} has a rating of {wonder.rating}, so it cannot lose {loss}."
        raise Illegal(cause, field="loss")
    table.title(f"{wonder.name} {'is damaged' if loss else 'recovers'}", wonder)
    rating = table.update(wonder, rating=wonder.rating - loss).rating
    table.say(f"Rating: {rating} (-{loss})" if loss else f"Its rating stays at {rating}.")
    table.gain(wonder, Wonder.strains, -wonder.strains)
    return Damaged(rating)
