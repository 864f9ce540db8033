"""Missions for the Caretakers, and the requisitions that equip them."""

from msgspec import Struct, structs

from dantian.engine import Count, Name, Positive, action
from dantian.errors import Illegal
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.sheets.belongings import Category, Mission, Requisition
from dantian.games.unending.sheets.card import mission_text
from dantian.games.unending.terms import moved
from dantian.numbers import counted


class Requisitioned(Struct, frozen=True):
    left: int
    oversight: bool


@action()
def mission(table: Table, artist: Artist, name: Name, *, points: Count) -> None:
    """Send an artist on a mission, with points to spend on requisitions.

    Args:
        artist: Who goes.
        name: The mission.
        points: The requisition points that it grants.

    Example:
        "Lan Yue" "The Drowned Granary" --points 10
    """
    if artist.mission:
        raise Illegal(f"{artist.name} is still on {artist.mission.name}. End it with `debrief`.")
    begin(table, artist, f"takes a mission: {name}")
    table.update(artist, mission=Mission(name=name, points=points))
    table.say(f"{counted(points, 'requisition point')} to spend.")


def _current(artist: Artist) -> Mission:
    if not artist.mission:
        raise Illegal(f"{artist.name} is on no mission. The GM grants one with `mission`.")
    return artist.mission


@action(by="artist", open=["item"])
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
    if points > before.left:
        raise Illegal(f"{before.name} has {counted(before.left, 'point')} left, not {points}.")
    begin(table, artist, f"requisitions {item or category}")
    spent = Requisition(category=category, points=points, item=item)
    after = structs.replace(before, requisitions=(*before.requisitions, spent))
    watched = points if category == "cultivation" else 0
    table.update(artist, mission=after, oversight=artist.oversight + watched)
    table.say(
        f"{category.title()} {points}. Points {moved(before.left, after.left, after.points)}."
    )
    if watched:
        in_all = moved(artist.oversight, artist.oversight + watched)
        table.say(f"Flagged for oversight. Cultivation points in all: {in_all}.")
    return Requisitioned(after.left, bool(watched))


@action()
def debrief(table: Table, artist: Artist) -> None:
    """End a mission. Points that were not spent lapse.

    Args:
        artist: Who returns.

    Example:
        "Bo Shan"
    """
    ended = _current(artist)
    begin(table, artist, "returns from a mission")
    table.update(artist, mission=None)
    table.say(f"{mission_text(ended)}.")
