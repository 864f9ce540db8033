"""Missions for the Caretakers, and the requisitions that equip them."""

from msgspec import Struct, structs

from dantian.engine import Count, Name, Positive, action
from dantian.errors import Illegal
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.belongings import Category, Mission, Requisition
from dantian.games.unending.sheets.card import mission_text
from dantian.games.unending.stress import check_able
from dantian.games.unending.terms import progress
from dantian.numbers import counted

_BOOK = "Caretaker Requisitions"


class Requisitioned(Struct, frozen=True):
    left: int
    oversight: bool


@action(title="{artist} takes a mission: {name}", book=_BOOK, private="artist", party="artist")
def mission(table: Table, artist: Artist, name: Name, *, points: Count) -> None:
    """Send an artist on a mission, with points to spend on requisitions.

    Args:
        artist: Who goes, or "party" for each of them.
        name: The mission.
        points: The requisition points that it grants.

    Example:
        "Lan Yue" "The Drowned Granary" --points 10
    """
    if artist.mission:
        raise Illegal(f"{artist.name} is still on {artist.mission.name}, until the debrief.")
    table.update(artist, mission=Mission(name=name, points=points))
    table.say(f"{counted(points, 'requisition point')} to spend.")


def _current(artist: Artist) -> Mission:
    if not artist.mission:
        raise Illegal(f"{artist.name} is on no mission.")
    return artist.mission


@action(book=_BOOK, by="artist", private="artist", open=["item"])
def requisition(
    table: Table, artist: Artist, category: Category, points: Positive, *, item: str = ""
) -> Requisitioned:
    """Spend a mission's points. Spending on Cultivation is flagged for oversight.

    Args:
        artist: Who is on the mission.
        category: What the points go to.
        points: How many.
        item: What they become.

    Example:
        "Bo Shan" survival 2 --item "marsh rations"
    """
    before = _current(artist)
    check_able(table, artist)
    if points > before.left:
        raise Illegal(f"{before.name} has {counted(before.left, 'point')} left, not {points}.")
    table.title(f"{artist} requisitions {item or category}")
    spent = Requisition(category=category, points=points, item=item)
    after = structs.replace(before, requisitions=(*before.requisitions, spent))
    watched = points if category == "cultivation" else 0
    table.update(artist, mission=after)
    told = f"Requisition points: {progress(after.left, after.points, -points, category)}"
    table.say(told + (", flagged for oversight" if watched else ""))
    table.gain(artist, Artist.oversight, watched)
    return Requisitioned(after.left, bool(watched))


@action(title="{artist} returns from a mission", book=_BOOK, private="artist", party="artist")
def debrief(table: Table, artist: Artist) -> None:
    """End a mission. Points that were not spent lapse.

    Args:
        artist: Who returns, or "party".

    Example:
        "Bo Shan"
    """
    ended = _current(artist)
    table.update(artist, mission=None)
    table.say(f"{mission_text(ended)}.")
