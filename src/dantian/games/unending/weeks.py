"""The passing of weeks."""

from msgspec import Struct, structs

from dantian.engine import action
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Calendar, Wonder
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.belongings import Charm
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import mend
from dantian.games.unending.terms import Times, moved
from dantian.numbers import counted


class NewWeek(Struct, frozen=True):
    week: int


@action()
def week(table: Table, *, count: Times = 1) -> NewWeek:
    """Begin a new week: wonders refill, the unhurt heal, and listed charms are marked down.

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
            table.say(refilled, to=wonder.seen_by(table))
    for artist in table.all(Artist):
        with table.aside(artist.privy):
            _rest(table, artist, count)
            charms = tuple(_marked_down(table, charm, count) for charm in artist.charms)
        table.update(artist, hurt_this_week=False, drawn={}, charms=charms)
    return NewWeek(now)


def _rest(table: Table, artist: Artist, weeks: int) -> None:
    if not artist.stress.physical.filled:
        return
    if artist.hurt_this_week:
        table.say(f"{artist.name} does not heal in a week that brought new physical stress.")
    if quiet := weeks - artist.hurt_this_week:
        constitution = Profile(table, artist).attribute("constitution")
        rested = counted(quiet, "quiet week")
        table.say(f"{artist.name} heals for {rested} at Constitution {constitution}.")
        for _ in range(quiet):
            if not mend(table, artist, constitution).filled:
                break


def _marked_down(table: Table, charm: Charm, weeks: int) -> Charm:
    if not (before := charm.listing):
        return charm
    after = structs.replace(before, weeks=before.weeks + weeks)
    old, new = before.price(table.rules), after.price(table.rules)
    if old == new:
        table.say(f"{charm.name} stays on sale at {new}.", house="lowest_price")
    else:
        table.say(f"{charm.name} is marked down: {moved(old, new)}.", house="markdown")
    return structs.replace(charm, listing=after)
