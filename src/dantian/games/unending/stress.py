"""Stress: how boxes fill, and how they clear."""

from msgspec import Struct

from dantian.engine import Positive, action
from dantian.errors import Illegal, Invalid, Way
from dantian.games.unending.invoking import negated
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.artist_fields import ArtistFields
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import Track, progress
from dantian.numbers import counted

_COLLAPSES = {
    "physical": "falls unconscious",
    "mental": "sinks into a stupor",
    "social": "flees in shame",
}
_HELPLESS: dict[Track, str] = {"physical": "unconscious", "mental": "in a stupor"}


class Stressed(Struct, frozen=True):
    filled: int
    collapsed: bool


class Healed(Struct, frozen=True):
    cleared: int
    filled: int


def helpless(table: Table, artist: ArtistFields) -> str:
    """Why they can do nothing but recover, or "" if they can act."""
    artist = table.fresh(artist)
    if not any(map(artist.stress.filled, _HELPLESS)):
        return ""
    profile = Profile(table, artist)
    return next((why for track, why in _HELPLESS.items() if profile.is_full(track)), "")


def check_able(table: Table, artist: ArtistFields) -> None:
    if why := helpless(table, artist):
        raise Illegal(f"{artist.name} is {why}, and can do nothing but recover.")


def carry_on(table: Table) -> None:
    """Whoever now has a full track is out of any fight, just as after the GM's edit."""
    table.world.game.after_edit(table)


def collapse(table: Table, artist: ArtistFields, track: Track) -> None:
    table.say(f"The track is full: {artist} {_COLLAPSES[track]}.")


def mark(table: Table, artist: ArtistFields, track: Track, boxes: int) -> bool:
    """Fill boxes, as far as the track goes, and say whether it is now full."""
    artist = table.fresh(artist)
    profile, hurt = Profile(table, artist), artist.hurt_this_week or track == "physical"
    left = profile.boxes_left(track)
    filled = artist.stress.filled(track) + min(boxes, left)
    table.update(artist, stress=artist.stress.at(track, filled), hurt_this_week=hurt)
    if not left:
        table.say(f"{artist}'s {track} track is already full.", to=artist.privy)
        return True
    told = progress(filled, profile.boxes(track), min(boxes, left))
    table.say(f"{artist}: {track} stress {told}", to=artist.privy)
    if boxes >= left:
        collapse(table, artist, track)
    return boxes >= left


def suffer(table: Table, artist: Artist, track: Track, boxes: int) -> bool:
    """Stress that is no foe's blow. It can still put a fighter out of a fight."""
    if full := boxes > 0 and mark(table, artist, track, boxes):
        carry_on(table)
    return full


def points_to_heal(table: Table, artist: Artist) -> int:
    """The points that would clear every physical box."""
    boxes = artist.stress.physical.filled
    return max(boxes * Profile(table, artist).points_per_box - artist.healing, min(boxes, 1))


def mend(table: Table, artist: Artist, points: int) -> Healed:
    """Put points of healing toward physical boxes."""
    artist = table.fresh(artist)
    per_box, filled = Profile(table, artist).points_per_box, artist.stress.physical.filled
    cleared = min((artist.healing + points) // per_box, filled)
    over = artist.healing + points - cleared * per_box if cleared < filled else 0
    kept = over if table.rules.keep_healing else 0
    table.work(
        f"Healing: {artist.healing} + {points} points, at {per_box} a box.",
        house=[Rules.box_healing, over and Rules.keep_healing],
    )
    return _clear(table, artist, "physical", cleared, kept)


def _clear(table: Table, artist: Artist, track: Track, boxes: int, healing: int) -> Healed:
    filled = artist.stress.filled(track) - boxes
    profile = Profile(
        table, table.update(artist, stress=artist.stress.at(track, filled), healing=healing)
    )
    told = f"{artist.name}: {track} stress {progress(filled, profile.boxes(track), -boxes)}"
    if track == "physical" and healing:
        told += f", with {healing} of the {profile.points_per_box} points that heal a box"
    table.say(told)
    return Healed(boxes, filled)


def check_hurt(artist: Artist, track: Track, field: str = "") -> None:
    if not artist.stress.filled(track):
        raise Illegal(f"{artist.name} has no {track} stress to heal.", field=field)


@action(title="{artist} takes {track} stress", book="Stress", private="artist", party="artist")
def stress(table: Table, artist: Artist, track: Track, *, boxes: Positive = 1) -> Stressed:
    """Fill stress boxes for something in the story, such as overtraining or a rumour.

    Args:
        artist: Who suffers it, or "party". If they have something that negates boxes, they are
            asked whether to use it.
        track: The kind of stress.
        boxes: How many boxes.

    Example:
        "Lan Yue" social
    """
    collapsed = suffer(table, artist, track, boxes - negated(table, artist, track, boxes))
    return Stressed(table.fresh(artist).stress.filled(track), collapsed)


@action(title="{artist} recovers", book="Stress", by="artist", private="artist", offer=["track"])
def recover(
    table: Table,
    artist: Artist,
    track: Track = "physical",
    *,
    points: Positive | None = None,
    boxes: Positive | None = None,
) -> Healed:
    """Spend an action on healing, rest or repairing a reputation. The GM says what it is worth.

    Args:
        artist: Who recovers.
        track: The kind of stress.
        points: Points of physical healing.
        boxes: Whole boxes to clear.

    Example:
        "Bo Shan" physical --points 6
    """
    check_hurt(artist, track)
    if points and (boxes or track != "physical"):
        cause = "Only physical stress heals by points, and then not by boxes as well."
        raise Invalid(cause, Way("clear whole boxes", "boxes"), field="points")
    filled = artist.stress.filled(track)
    if track == "physical" and not boxes:
        points = points or table.number(None, "How many points does it heal?")
        table.say(f"{artist} gains {counted(points, 'point')} of healing.")
        return mend(table, artist, points)
    cleared = min(boxes or table.number(None, "How many boxes does it clear?", 0, filled), filled)
    whole = track == "physical" and cleared == filled
    return _clear(table, artist, track, cleared, 0 if whole else artist.healing)
