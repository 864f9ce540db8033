"""Cycling anam: from a wonder, from a Teacher, or out of the artist's own store."""

from typing import Annotated

from msgspec import Struct

from dantian.engine import From, Positive, Word, action
from dantian.errors import Illegal, Invalid
from dantian.games.unending.anam import check_holds, hold, payment, spend
from dantian.games.unending.ascension import is_teacher
from dantian.games.unending.rolls import NO_EXTRAS, Extras, skill_throw
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Wonder
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import Healed, suffer
from dantian.games.unending.terms import CYCLING, TRACKS, Times, Track, by_aspect
from dantian.games.unending.vessels import ANY, HEALING, Vessel, vessel_named
from dantian.games.unending.wonders import draw
from dantian.names import listed

Into = Annotated[str | None, From("techniques", "projects")]


class Cycled(Struct, frozen=True):
    successes: int
    anam: int
    boxes: int
    """Stress boxes filled, on all tracks together."""
    complete: bool | None
    """Whether what it was cycled into was paid up: a phase, a charm, a step or a cure."""


class Absorbed(Struct, frozen=True):
    anam: int
    boxes: int
    complete: bool | None


@action(by="artist", open=["at", "aspect", "into"])
def cycle(
    table: Table,
    artist: Artist,
    *,
    at: Wonder | Artist,
    aspect: Word | None = None,
    into: Into = None,
    times: Times = 1,
    track: Track | None = None,
    extras: Extras = NO_EXTRAS,
) -> Cycled:
    """Draw anam from a natural wonder, or from a willing Teacher.

    Args:
        artist: Who cycles.
        at: The wonder or the Teacher.
        aspect: Which aspect to draw, where there are several.
        into: A technique, an unfinished charm, the next step or "healing". Otherwise it is held.
        times: How many actions to spend.
        track: The stress that a Teacher's anam causes, if the house rules do not list the aspect.

    Example:
        "Lan Yue" --at "Heron Falls" --into "Still Pond Mirror"
    """
    vessel = vessel_named(table, artist, into) if into else None
    if isinstance(at, Artist):
        _check_teacher(table, artist, at)
    aspect = _aspect(at, aspect, vessel)
    throw = skill_throw(Profile(table, artist), CYCLING, extras, [aspect]).driven(
        Profile(table, artist)
    )
    begin(table, artist, f"cycles {'at' if isinstance(at, Wonder) else 'from'} {at.name}")
    table.confide(at.seen_by(table))
    if isinstance(at, Artist):
        track = track or _teacher_track(table, aspect)
    throw.announce(table)
    successes = anam = 0
    for _ in range(times):
        net = table.roll(throw.pool, CYCLING)
        gained = max(throw.reckon(table, net, f"{aspect} anam"), 0)
        if isinstance(at, Wonder):
            gained = draw(table, artist, at, gained)
        receive(table, artist, aspect, gained, vessel)
        if isinstance(at, Artist) and track:
            table.say(f"A Teacher's {aspect} anam fills a box of {track} stress.")
            suffer(table, artist, track, 1)
        successes, anam = successes + net, anam + gained
    return Cycled(successes, anam, boxes_since(table, artist), vessel.completed if vessel else None)


def _check_teacher(table: Table, artist: Artist, teacher: Artist) -> None:
    if teacher.name == artist.name:
        raise Illegal(f"{artist.name} cannot cycle from themselves. Use `channel` for held anam.")
    if not is_teacher(table, teacher):
        raise Illegal(
            f"{teacher.name} is below the step of Teacher, so no one can cycle from them."
        )
    if not teacher.willing:
        raise Illegal(f"{teacher.name} is not willing, and a Teacher's anam must be given.")


def _aspect(source: Wonder | Artist, asked: str | None, vessel: Vessel | None) -> str:
    offered = source.aspects if isinstance(source, Wonder) else source.attuned
    if asked and offered and asked not in offered:
        raise Illegal(f"{source.name} gives {listed(offered)} anam, and no {asked}.")
    choices = [asked] if asked else list(offered)
    if vessel and choices:
        choices = [aspect for aspect in choices if vessel.takes(aspect)] or choices[:1]
        vessel.check_takes(choices[0])
        if list(vessel.needs()) == [ANY]:
            return choices[0]
    if len(choices) != 1:
        among = f": {listed(choices, 'or')}" if choices else ""
        raise Invalid(f"Say which aspect to draw from {source.name} with --aspect{among}.")
    return choices[0]


def _teacher_track(table: Table, aspect: str) -> Track:
    if aspect in table.rules.teacher_tracks:
        return table.rules.teacher_tracks[aspect]
    answer = table.pick(None, f"What stress does a Teacher's {aspect} anam cause?", list(TRACKS))
    return next(track for track in TRACKS if track == answer)


def receive(table: Table, artist: Artist, aspect: str, amount: int, vessel: Vessel | None) -> None:
    """Anam goes into the vessel, if there is one, and the rest is held."""
    if vessel and (amount := vessel.pour(aspect, amount)):
        table.say(f"{amount} is left over.", house="surplus_flows_on")
    hold(table, artist, aspect, amount)


def boxes_since(table: Table, before: Artist) -> int:
    now = table.fresh(before).stress
    return sum(max(now.filled(track) - before.stress.filled(track), 0) for track in TRACKS)


@action(by="artist", open=["anam"])
def channel(
    table: Table,
    artist: Artist,
    into: Annotated[str, From("techniques", "projects")],
    *,
    anam: Positive | None = None,
) -> Absorbed:
    """Move held anam into something, with no roll.

    Args:
        artist: Whose anam it is.
        into: A technique, an unfinished charm, the next step or "healing".
        anam: The most to move. Otherwise all that fits.

    Example:
        "Lan Yue" "Still Pond Mirror" --anam 5
    """
    vessel = vessel_named(table, artist, into)
    check_holds(artist, anam or 0)
    stocks = payment(artist, artist.held, table.rules)
    if not any(map(vessel.takes, stocks)):
        raise Illegal(
            f"{vessel.name} needs {by_aspect(vessel.needs())} anam, and {artist.name} holds "
            f"{by_aspect(artist.anam) or 'none'}."
        )
    begin(table, artist, f"channels anam into {vessel.name}")
    allowed, taken = anam or artist.held, {}
    for aspect, stock in stocks.items():
        if not vessel.completed or table.rules.surplus_flows_on:
            offered = min(stock, allowed)
            taken[aspect] = offered - vessel.pour(aspect, offered)
            allowed -= taken[aspect]
    table.say(spend(table, artist, taken))
    return Absorbed(sum(taken.values()), 0, vessel.completed)


@action(by="artist", open=["anam"])
def heal(table: Table, artist: Artist, *, anam: Positive | None = None) -> Healed:
    """Spend held anam on physical stress, at 2 points of healing for each.

    Args:
        artist: Who heals.
        anam: The most to spend. Otherwise all that it takes.

    Example:
        "Bo Shan" --anam 4
    """
    begin(table, artist, "heals with anam")
    channel(table, artist, HEALING, anam=anam)
    filled = table.fresh(artist).stress.physical.filled
    return Healed(artist.stress.physical.filled - filled, filled)
