"""Cycling anam: from a wonder, a Teacher or a material, or out of the artist's own store."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any

from msgspec import Struct

from dantian.engine import Among, From, Positive, Word, action, knows
from dantian.errors import Illegal, Invalid, Way
from dantian.games.unending.anam import check_holds, payment, spend
from dantian.games.unending.invoking import call_on, roll
from dantian.games.unending.overload import hold
from dantian.games.unending.rolls import NO_EXTRAS, Extras, Throw, skill_throw
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist, Wonder
from dantian.games.unending.sheets.belongings import Material, check_stocked, recounted
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.step import TEACHER, rank_of
from dantian.games.unending.stress import Healed, check_able, helpless, suffer
from dantian.games.unending.terms import CYCLING, TRACKS, UNASPECTED, Times, Track, by_aspect
from dantian.games.unending.vessels import ANY, HEALING, Vessel, vessel_named, vessels_of
from dantian.games.unending.wonders import draw
from dantian.names import fold, listed

Well = Wonder | Artist | Material | None
"""What anam is drawn from. None is the open air."""


def _offered(artist: Artist, well: Well) -> tuple[str, ...]:
    """The aspects on offer. A Teacher with none of their own gives any."""
    if well is None:
        return (UNASPECTED, *artist.attuned)
    return well.attuned if isinstance(well, Artist) else well.aspects


def _aspects(table: Table, given: Mapping[str, Any]) -> tuple[str, ...]:
    well = given.get("at") or given.get("material")
    return _offered(given["artist"], well) if "artist" in given else ()


def _is_teacher(table: Table, artist: Artist) -> bool:
    ranked = 0 < rank_of(table, TEACHER) <= rank_of(table, artist.step)
    return artist.teacher or fold(artist.step or "") == TEACHER or ranked


def _places(table: Table, given: Mapping[str, Any]) -> list[Wonder | Artist]:
    """The wonders, and those who are known to be Teachers."""
    known = (artist for artist in table.all(Artist) if knows(artist, "teacher"))
    return [*table.all(Wonder), *(artist for artist in known if _is_teacher(table, artist))]


Place = Annotated[Wonder | Artist | None, Among(_places)]
Aspect = Annotated[Word | None, Among(_aspects)]
Into = Annotated[str | None, Among(vessels_of)]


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


@action(
    book="Cycling",
    by="artist",
    private="artist",
    open=["at", "material", "aspect", "into", "trait"],
    offer=["at", "into", "material"],
)
def cycle(
    table: Table,
    artist: Artist,
    *,
    at: Place = None,
    material: Annotated[Material | None, From("materials")] = None,
    aspect: Aspect = None,
    into: Into = None,
    times: Times = 1,
    track: Track | None = None,
    extras: Extras = NO_EXTRAS,
) -> Cycled:
    """Draw anam from a natural wonder, or from a willing Teacher.

    Args:
        artist: Who cycles.
        at: The wonder or the Teacher. Only an effect lets an artist do without one.
        material: A material to cycle from and use up, if an effect lets them.
        aspect: Which aspect to draw, where there are several.
        into: A technique, an unfinished charm, the next step or "healing". Otherwise it is held.
        times: How many actions to spend. A collapse ends them.
        track: The stress that a Teacher's anam causes, if the house rules do not list the aspect.

    Example:
        "Lan Yue" --at "Heron Falls" --into "Still Pond Mirror"
    """
    check_able(table, artist)
    vessel = vessel_named(table, artist, into) if into else None
    if at and material:
        raise Invalid("An action has one source: a place or a material.", field="material")
    well: Well = at or material
    _check_well(profile := Profile(table, artist, invoked=extras.trait), well, times)
    aspect = _aspect(artist, well, aspect, vessel)
    where = (
        f"{'at' if isinstance(well, Wonder) else 'from'} {well.name}" if well else "with no wonder"
    )
    table.title(f"{artist} cycles {where}", *filter(None, [at]))
    track = _teacher_track(table, artist, aspect, track) if isinstance(at, Artist) else None
    throw = _throw(table, artist, well, aspect, extras)
    call_on(table, artist, extras.trait, [throw], times)
    throw.announce(table)
    conditional = times > 1 and any(
        e.comparisons or e.by_the_roll for _, e in profile.every_effect()
    )
    successes = anam = 0
    for repeat in range(times):
        # What one action gains can turn an effect on or off for the next, or bring a new one.
        may_differ = repeat and (conditional or (vessel and vessel.completed))
        if may_differ and (now := _throw(table, artist, well, aspect, extras)) != throw:
            (throw := now).announce(table)
        net = roll(table, artist, throw, CYCLING)
        wanted = throw.reckon(table, net, f"{aspect} anam")
        gained = _drawn(table, artist, well, max(wanted, 0))
        receive(table, artist, aspect, gained, vessel)
        successes, anam = successes + net, anam + gained
        if (track and suffer(table, artist, track, 1)) or helpless(table, artist):
            break
    return Cycled(successes, anam, boxes_since(table, artist), vessel.completed if vessel else None)


def _check_well(profile: Profile, well: Well, times: int) -> None:
    name = profile.artist.name
    if well is None and not profile.has("no wonder"):
        cause = f"{name} needs a wonder or a Teacher to cycle from."
        raise Invalid(cause, Way("name one", "at"), field="at")
    if isinstance(well, Material):
        if not profile.has("from materials"):
            raise Illegal(f'{name} lacks the effect "cycle from materials".')
        check_stocked(name, [well] * times)
    if isinstance(well, Artist):
        if well.name == name:
            raise Illegal(f"{name} cannot cycle from themselves. Held anam is channelled.")
        if not _is_teacher(profile.table, well):
            raise Illegal(f"{well.name} is below the step of Teacher, and cannot be cycled from.")
        if not well.willing or helpless(profile.table, well):
            raise Illegal(f"{well.name} is not willing, and a Teacher's anam must be given.")


def _aspect(artist: Artist, well: Well, asked: str | None, vessel: Vessel | None) -> str:
    offered, name = _offered(artist, well), well.name if well else "The open air"
    if isinstance(well, Material):
        offered = offered or (UNASPECTED,)
    if asked and offered and asked not in offered:
        raise Illegal(f"{name} gives {listed(offered)} anam, and no {asked}.", field="aspect")
    choices = [asked] if asked else list(offered)
    if vessel and choices:
        choices = [aspect for aspect in choices if vessel.takes(aspect)] or choices[:1]
        vessel.check_takes(choices[0])
    indifferent = list(vessel.needs()) == [ANY] if vessel else well is None
    if len(choices) != 1 and not (choices and indifferent):
        cause = f"{name} gives {listed(choices, 'or') if choices else 'any aspect of'} anam."
        raise Invalid(cause, Way("say which", "aspect"), field="aspect")
    return choices[0]


def _teacher_track(table: Table, artist: Artist, aspect: str, given: Track | None) -> Track:
    question = f"What stress does a Teacher's {aspect} anam cause?"
    answer = (
        given or table.rules.teacher_tracks.get(aspect) or table.pick(None, question, [*TRACKS])
    )
    track = next(track for track in TRACKS if track == answer)
    if Profile(table, artist).is_full(track):
        raise Illegal(f"That anam costs a box of {track} stress, and {artist.name} has none left.")
    table.work(f"A Teacher's {aspect} anam fills a box of {track} stress for each action.")
    return track


def _throw(table: Table, artist: Artist, well: Well, aspect: str, extras: Extras) -> Throw:
    profile = Profile(table, table.fresh(artist))
    called = profile.invoking(extras.trait)
    throw = skill_throw(profile, CYCLING, extras, [aspect])
    found = called.standing if well is None else []
    if penalties := [(e.amount, label) for label, e in found if e.unit == "no wonder"]:
        penalty, label = min(penalties)
        throw = throw.times(Fraction(100 - penalty, 100), label)
    return throw.driven(called)


def _drawn(table: Table, artist: Artist, well: Well, wanted: int) -> int:
    if isinstance(well, Wonder):
        return draw(table, artist, well, wanted)
    if isinstance(well, Material):
        table.update(artist, materials=recounted(table.fresh(artist).materials, well, -1))
        most = well.grade * table.rules.material_anam
        told = f"{well.name} is used up" + (f", and held only {most}" if most < wanted else "")
        table.say(f"{told}.", house=most < wanted and Rules.material_anam)
        return min(wanted, most)
    return wanted


def receive(table: Table, artist: Artist, aspect: str, amount: int, vessel: Vessel | None) -> None:
    """Anam goes into the vessel, if there is one, and the rest is held."""
    left = vessel.pour(aspect, amount) if vessel else amount
    if not amount:
        table.say("No anam is gained.")
    if vessel and left:
        table.work(f"{left} is left over.", house=Rules.surplus_flows_on)
    hold(table, artist, aspect, left, (amount - left) * table.rules.passing_overloads)


def boxes_since(table: Table, before: Artist) -> int:
    now = table.fresh(before).stress
    return sum(max(now.filled(track) - before.stress.filled(track), 0) for track in TRACKS)


@action(book="Cycling", by="artist", private="artist", open=["anam"])
def channel(
    table: Table,
    artist: Artist,
    into: Annotated[str, Among(vessels_of)],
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
    check_able(table, artist)
    vessel = vessel_named(table, artist, into)
    check_holds(artist, anam or 0)
    stocks = payment(artist, artist.held, table.rules)
    if not any(map(vessel.takes, stocks)):
        raise Illegal(
            f"{vessel.name} needs {by_aspect(vessel.needs())} anam, and {artist.name} holds "
            f"{by_aspect(artist.anam) or 'none'}."
        )
    table.title(f"{artist} channels anam into {vessel.name}")
    allowed, taken = anam or artist.held, {}
    for aspect, stock in stocks.items():
        if not vessel.completed or table.rules.surplus_flows_on:
            offered = min(stock, allowed)
            taken[aspect] = offered - vessel.pour(aspect, offered)
            allowed -= taken[aspect]
    table.book(spend(table, artist, taken))
    return Absorbed(sum(taken.values()), 0, vessel.completed)


@action(title="{artist} heals with anam", book="Stress", by="artist", open=["anam"])
def heal(table: Table, artist: Artist, *, anam: Positive | None = None) -> Healed:
    """Spend held anam on physical stress, at 2 points of healing for each.

    Args:
        artist: Who heals.
        anam: The most to spend. Otherwise all that it takes.

    Example:
        "Bo Shan" --anam 4
    """
    channel(table, artist, HEALING, anam=anam)
    filled = table.fresh(artist).stress.physical.filled
    return Healed(artist.stress.physical.filled - filled, filled)
