"""Where anam comes from: wonders, Teachers, pills and the artist's own store."""

from collections import Counter
from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct

from dantian.engine import From, Positive, Word, action
from dantian.errors import Illegal, Invalid
from dantian.games.unending.anam import hold, payment, spend
from dantian.games.unending.ascension import is_teacher
from dantian.games.unending.house import Rules, Table
from dantian.games.unending.rolls import Extras, skill_throw
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.sheets.parts import Pill, entry, recounted
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.world import Wonder
from dantian.games.unending.stress import Healed, mend, suffer
from dantian.games.unending.terms import CYCLING, TRACKS, Times, Track, added, by_aspect, moved
from dantian.games.unending.vessels import ANY, HEALING, Vessel, vessel_named
from dantian.names import listed
from dantian.numbers import counted, rounded

Into = Annotated[str | None, From("techniques", "projects")]
Pills = Annotated[tuple[str, ...], From("pills")]

_ANAM_PER_GRADE = 5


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
    extras: Extras,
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
    throw = skill_throw(Profile(table, artist), CYCLING, extras, [aspect]).driven(artist)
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
            gained = _draw(table, artist, at, gained)
        _receive(table, artist, aspect, gained, vessel)
        if isinstance(at, Artist) and track:
            table.say(f"A Teacher's {aspect} anam fills a box of {track} stress.")
            suffer(table, artist, track, 1)
        successes, anam = successes + net, anam + gained
    return Cycled(
        successes, anam, _boxes_since(table, artist), vessel.completed if vessel else None
    )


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


def _draw(table: Table, artist: Artist, wonder: Wonder, wanted: int) -> int:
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


def _receive(table: Table, artist: Artist, aspect: str, amount: int, vessel: Vessel | None) -> None:
    if vessel and (amount := vessel.pour(aspect, amount)):
        table.say(f"{amount} is left over.", house="surplus_flows_on")
    hold(table, artist, aspect, amount)


def _boxes_since(table: Table, before: Artist) -> int:
    now = table.fresh(before).stress
    return sum(max(now.filled(track) - before.stress.filled(track), 0) for track in TRACKS)


@action(by="artist", open=["count", "into"])
def pill(
    table: Table,
    artist: Artist,
    pills: Annotated[Pills, Meta(min_length=1)],
    *,
    count: Positive = 1,
    into: Into = None,
) -> Absorbed:
    """Take pills or other medicines, up to Constitution of them in one action.

    Args:
        artist: Who takes them.
        pills: Which ones.
        count: How many of each.
        into: A technique, an unfinished charm, the next step or "healing". Otherwise it is held.

    Example:
        "Lan Yue" "Dew Pearl" --count 2
    """
    constitution = Profile(table, artist).attribute("constitution")
    doses = [entry(artist.pills, text, "pill") for text in pills]
    if len(doses) * count > constitution:
        raise Illegal(
            f"With Constitution {constitution}, {artist.name} can take "
            f"{counted(constitution, 'pill')} in one action, not {len(doses) * count}."
        )
    doses *= count
    vessel = vessel_named(table, artist, into) if into else None
    for dose, wanted in Counter(doses).items():
        if wanted > dose.count:
            raise Illegal(f"{artist.name} has {dose.count} of {dose.name}, not {wanted}.")
        if vessel and dose.aspect:
            vessel.check_takes(dose.aspect)
    taken = (f"{n} x {dose.name}" if n > 1 else dose.name for dose, n in Counter(doses).items())
    begin(table, artist, f"takes {listed(taken)}")
    anam = sum(_swallow(table, table.fresh(artist), dose, constitution, vessel) for dose in doses)
    return Absorbed(anam, _boxes_since(table, artist), vessel.completed if vessel else None)


def _swallow(
    table: Table, artist: Artist, dose: Pill, constitution: int, vessel: Vessel | None
) -> int:
    rules = table.rules
    table.update(artist, pills=recounted(artist.pills, dose, -1))
    opposed = _opposed(artist, dose, rules)
    share = Fraction(1, 2) if opposed else Fraction(1)
    anam = rounded(dose.grade * _ANAM_PER_GRADE * share, rules.halves) if dose.aspect else 0
    if dose.aspect:
        halved = f", halved for one attuned to {opposed}" if opposed else ""
        table.say(
            f"{dose.name}: grade {dose.grade} x {_ANAM_PER_GRADE}{halved} = {anam} {dose.aspect} "
            "anam.",
            house=["opposed", "halves" * (dose.grade % 2)] if opposed else (),
        )
        _receive(table, artist, dose.aspect, anam, vessel)
    if dose.heals:
        mend(table, artist, rounded(dose.heals * share, rules.halves))
    if dose.benefit:
        table.say(f"{dose.name}: {dose.benefit}")
    if (over := dose.grade - 2 * constitution) > 0:
        table.say(f"Grade {dose.grade} is {over} over twice Constitution.", house="grades_per_box")
        suffer(table, artist, "physical", rounded(Fraction(over, rules.grades_per_box), "up"))
    return anam


def _opposed(artist: Artist, dose: Pill, rules: Rules) -> str | None:
    pairs = [set(pair) for pair in rules.opposed.items()]
    return next((own for own in artist.attuned if {own, dose.aspect} in pairs), None)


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
    stocks = payment(artist, artist.held, table.rules)
    if anam and anam > artist.held:
        raise Illegal(f"That takes {anam} anam, and {artist.name} holds {artist.held}.")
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
