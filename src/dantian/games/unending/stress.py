"""Stress: how boxes fill, and how they clear."""

from msgspec import Struct

from dantian.engine import Positive, action
from dantian.errors import Illegal, Invalid
from dantian.games.unending.combat.sides import carry_on
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import Track, moved
from dantian.numbers import counted

_COLLAPSES = {
    "physical": "falls unconscious",
    "mental": "sinks into a stupor",
    "social": "flees in shame",
}


class Stressed(Struct, frozen=True):
    filled: int
    collapsed: bool


class Healed(Struct, frozen=True):
    cleared: int
    filled: int


def mark(table: Table, artist: Artist, track: Track, boxes: int) -> bool:
    """Fill boxes, as far as the track goes, and say whether it is now full."""
    artist = table.fresh(artist)
    before, length = artist.stress.filled(track), Profile(table, artist).boxes(track)
    after = min(before + boxes, length)
    hurt = artist.hurt_this_week or track == "physical"
    table.update(artist, stress=artist.stress.at(track, after), hurt_this_week=hurt)
    if before == length:
        table.say(f"{artist.name}'s {track} track is already full.", to=artist.privy)
        return True
    table.say(f"{artist.name}: {track} stress {moved(before, after, length)}.", to=artist.privy)
    if after == length:
        table.say(f"The track is full: {artist.name} {_COLLAPSES[track]}.")
    return after == length


def suffer(table: Table, artist: Artist, track: Track, boxes: int) -> bool:
    """Stress that is no foe's blow. It can still put a fighter out of a fight."""
    if full := boxes > 0 and mark(table, artist, track, boxes):
        carry_on(table)
    return full


def refit(table: Table, artist: Artist) -> None:
    """After a change of effects, which can shorten a track and so put a fighter out."""
    table.save(table.fresh(artist).refit(table))
    carry_on(table)


def points_to_heal(table: Table, artist: Artist) -> int:
    """The points that would clear every physical box."""
    boxes = artist.stress.physical.filled
    return max(boxes * Profile(table, artist).points_per_box - artist.healing, min(boxes, 1))


def mend(table: Table, artist: Artist, points: int) -> Healed:
    """Put points of healing toward physical boxes."""
    artist = table.fresh(artist)
    profile, filled = Profile(table, artist), artist.stress.physical.filled
    cleared = min((artist.healing + points) // profile.points_per_box, filled)
    over = artist.healing + points - cleared * profile.points_per_box
    kept = over if cleared < filled and table.rules.keep_healing else 0
    table.update(artist, stress=artist.stress.at("physical", filled - cleared), healing=kept)
    table.say(
        f"Healing {artist.healing} + {points}, at {profile.points_per_box} a box: physical stress "
        + moved(filled, filled - cleared, profile.boxes("physical"))
        + (f", with {kept} toward the next." if kept else "."),
        house=["box_healing", "keep_healing" * (over > 0 and cleared < filled)],
    )
    return Healed(cleared, filled - cleared)


def check_hurt(artist: Artist, track: Track) -> None:
    if not artist.stress.filled(track):
        raise Illegal(f"{artist.name} has no {track} stress to heal.")


@action()
def stress(table: Table, artist: Artist, track: Track, *, boxes: Positive = 1) -> Stressed:
    """Fill stress boxes for something in the story, such as overtraining or a rumour.

    Args:
        artist: Who suffers it.
        track: The kind of stress.
        boxes: How many boxes.

    Example:
        "Lan Yue" social
    """
    begin(table, artist, f"takes {track} stress")
    collapsed = suffer(table, artist, track, boxes)
    return Stressed(table.fresh(artist).stress.filled(track), collapsed)


@action(by="artist")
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
        raise Invalid("Give --points for physical stress, or else --boxes.")
    begin(table, artist, f"recovers from {track} stress")
    filled = artist.stress.filled(track)
    if track == "physical" and not boxes:
        return mend(table, artist, points or table.number(None, "How many points does it heal?"))
    cleared = min(boxes or table.number(None, "How many boxes does it clear?", 0, filled), filled)
    healing = 0 if track == "physical" and cleared == filled else artist.healing
    table.update(artist, stress=artist.stress.at(track, filled - cleared), healing=healing)
    told = moved(filled, filled - cleared, Profile(table, artist).boxes(track))
    table.say(f"{counted(cleared, 'box', 'boxes')} cleared: {track} stress {told}.")
    return Healed(cleared, filled - cleared)
