"""The passing of weeks."""

from msgspec import Struct, structs

from dantian.engine import action
from dantian.games.unending.periods import end_period
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist, Calendar, Wonder
from dantian.games.unending.sheets.belongings import Charm
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import carry_on, mend
from dantian.games.unending.terms import Times, moved


class NewWeek(Struct, frozen=True):
    week: int


@action(book="Natural Wonders")
def week(table: Table, *, count: Times = 1) -> NewWeek:
    """Begin a new week: wonders and uses refill, the unhurt heal, and listings are marked down.

    Args:
        count: How many weeks pass.

    Example:
        --count 2
    """
    calendar = table.the(Calendar)
    now = table.update(calendar, week=calendar.week + count).week
    table.title(f"Week {now} begins")
    for wonder in table.all(Wonder):
        if wonder.drawn:
            table.update(wonder, drawn=0)
            refilled = f"{wonder.name} refills: {moved(wonder.left, wonder.rating)}."
            table.book(refilled, to=wonder.seen_by(table))
    for _ in range(count):
        for artist in table.all(Artist):
            if artist.stress.physical.filled or artist.hurt_this_week:
                _rest(table, artist)
        end_period(table, "week")
    for artist in table.all(Artist):
        with table.aside(artist.privy):
            charms = tuple(_marked_down(table, charm, count) for charm in artist.charms)
        table.update(artist, drawn={}, charms=charms)
    carry_on(table)
    return NewWeek(now)


def _rest(table: Table, artist: Artist) -> None:
    with table.aside(artist.privy):
        if not artist.hurt_this_week:
            constitution = Profile(table, artist).attribute("constitution")
            table.work(f"{artist} heals for a quiet week at Constitution {constitution}.")
            mend(table, artist, constitution)
        elif artist.stress.physical.filled:
            table.work(f"{artist} does not heal in a week that brought new physical stress.")
    table.update(artist, hurt_this_week=False)


def _marked_down(table: Table, charm: Charm, weeks: int) -> Charm:
    if not (before := charm.listing):
        return charm
    after = structs.replace(before, weeks=before.weeks + weeks)
    old, new = before.price(table.rules), after.price(table.rules)
    if old == new:
        table.book(f"{charm.name} stays on sale at {new}.", house=Rules.lowest_price)
    else:
        table.say(f"{charm.name} is marked down from {old} to {new}.", house=Rules.markdown)
    return structs.replace(charm, listing=after)
