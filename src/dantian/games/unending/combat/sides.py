"""Who is in the fight: entering it, facing each other, going out of it, and its end."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Annotated, Any, Final, TypeVar

from msgspec import structs

from dantian.engine import EVERYONE, Among, knows
from dantian.errors import Illegal, Invalid, Way
from dantian.games.unending.periods import end_period
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist, Calendar
from dantian.games.unending.sheets.fight import Bout, Ending, Exit, Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.names import listed

T = TypeVar("T")
Pair = tuple[str, str]

MOST_PAIRS: Final = 36
"""In a larger fight, a pair is kept track of only once they meet."""


def _fighting(table: Table, given: Mapping[str, Any]) -> list[Artist]:
    fight = table.the(Fight)
    return artists_named(table, fight.fighters) if knows(fight, "first") else []


Fighting = Annotated[Artist, Among(_fighting)]


def artists_named(table: Table, names: Sequence[str]) -> list[Artist]:
    return [table.get(Artist, name) for name in names]


def current(table: Table) -> Fight:
    if not (fight := table.the(Fight)).running:
        raise Illegal("No fight is running.", Way("start one", action="unending.fight"))
    return fight


def running(table: Table) -> Fight:
    """The current fight, with the report kept to those who know of it."""
    fight = current(table)
    table.confide(fight.audience(table, "first"))
    return fight


def check_fighting(fight: Fight, *artists: Artist) -> None:
    for artist in artists:
        if artist.name not in fight.fighters:
            raise Illegal(f"{artist.name} is not in the fight: {sides_text(fight)}.")


def sides_text(fight: Fight) -> str:
    return f"{listed(fight.first)} against {listed(fight.second)}"


def verdict(winners: Sequence[str]) -> str:
    return f"{listed(winners)} win{'s' if len(winners) == 1 else ''}" if winners else "no one wins"


def two_sides(
    artists: Sequence[Artist], against: Sequence[Artist]
) -> tuple[Sequence[Artist], Sequence[Artist]]:
    if artists and against:
        return artists, against
    if len(artists) != 2:
        raise Invalid("A fight needs two sides.", Way("name the foes", "against"), field="against")
    return artists[:1], artists[1:]


def enter(table: Table, first: Sequence[Artist], second: Sequence[Artist]) -> Fight:
    """Add fighters to the two sides."""
    fight = table.the(Fight)
    if not fight.running:
        fight = table.save(Fight().after(fight))
    present = set(fight.fighters)
    for artist in (*first, *second):
        if artist.name in present:
            raise Illegal(f"{artist.name} can be in a fight only once, on one side.")
        present.add(artist.name)
        if track := Profile(table, artist).full_track:
            raise Illegal(f"{artist.name}'s {track} track is full. They must recover to fight.")
        # One who leaves and comes back is still in the fight that injured them.
        if artist.name not in fight.out and any(trait.dormant for trait in artist.traits):
            awake = tuple(structs.replace(trait, dormant=False) for trait in artist.traits)
            table.update(artist, traits=awake)
    fight = table.update(
        fight,
        first=(*fight.first, *(artist.name for artist in first)),
        second=(*fight.second, *(artist.name for artist in second)),
        out={name: how for name, how in fight.out.items() if name not in present},
    )
    _unmask(table, fight)
    table.confide(seen := fight.audience(table, "first"))
    if seen == EVERYONE:
        owed = {loser: victor for loser, victor in fight.beaten_by.items() if loser not in present}
        fight = table.update(fight, beaten_by=owed)
    return fight


def _unmask(table: Table, fight: Fight) -> None:
    """No one stays hidden from a player whom they fight."""
    artists = artists_named(table, fight.fighters)
    if any(artist.player for artist in artists):
        for artist in artists:
            if artist.hidden:
                table.update(artist, hidden=False)
                table.say(f"{artist} comes into view.")


def pair_off(first: Sequence[T], second: Sequence[T]) -> list[tuple[T, T]]:
    """Everyone on the larger side clashes once, and the smaller side takes them in turn."""
    turns = range(max(len(first), len(second)))
    return [(first[turn % len(first)], second[turn % len(second)]) for turn in turns]


def open_to_clash(side: Sequence[str], clashed: Sequence[str]) -> list[str]:
    """No one clashes again in a round while someone on their side has yet to."""
    return [name for name in side if name not in clashed] or list(side)


def next_to_clash(side: Sequence[str], clashed: Sequence[str], turn: int) -> str:
    """The first who has yet to clash. Once all have, they take the foes who are left in turn."""
    return next((name for name in side if name not in clashed), side[turn % len(side)])


def side_that_aims(rounds: int, turn: int, rules: Rules) -> int | None:
    """Whose fighter may turn on another foe in this clash, after so many whole rounds."""
    return (rounds + turn) % 2 if rules.sides_pick_targets else None


def met(fight: Fight, pair: Pair) -> Bout | None:
    return next((bout.facing(pair[0]) for bout in fight.bouts if bout.is_between(*pair)), None)


def bout_between(table: Table, pair: Pair, invoked: Sequence[Sequence[str]] = ((), ())) -> Bout:
    """The pair's bout. At their first meeting an effect gives the tempo, or else Dexterity."""
    fight = table.the(Fight)
    bout = met(fight, pair)
    if bout and (fight.rounds or not any(invoked)):
        return bout
    first, second = speeds(table, pair, invoked)
    if bout and not any(lead for lead, _ in (first, second)):
        return bout
    behind = first < second or (first == second and table.rules.equal_dexterity == "second")
    old = bout or next((b.facing(pair[0]) for b in fight.unsettled if b.is_between(*pair)), None)
    return Bout(pair=pair, tempo=pair[behind], tallies=old.tallies if old else (0, 0))


def speeds(
    table: Table, pair: Pair, invoked: Sequence[Sequence[str]] = ((), ())
) -> list[tuple[bool, int]]:
    """Whether each holds the first tempo by some effect, and their Dexterity."""
    both = zip(artists_named(table, pair), invoked, strict=True)
    profiles = (Profile(table, artist).invoking(names) for artist, names in both)
    return [(profile.has("tempo"), profile.attribute("dexterity")) for profile in profiles]


def record(table: Table, bout: Bout) -> None:
    fight = table.the(Fight)
    others = (old for old in fight.bouts if not old.is_between(*bout.pair))
    unsettled = tuple(old for old in fight.unsettled if not old.is_between(*bout.pair))
    table.update(fight, bouts=(*others, bout), unsettled=unsettled)


def size_up(table: Table) -> None:
    """Settle each new pair's tempo, so that the players see it before they clash."""
    fight = table.the(Fight)
    if len(fight.first) * len(fight.second) <= MOST_PAIRS:
        for pair in product(fight.first, fight.second):
            record(table, bout_between(table, pair))


def end_round(table: Table) -> None:
    if not (fight := table.the(Fight)).running:
        return
    table.update(fight, whole_rounds=fight.whole_rounds + 1, clashed=())
    fighters = artists_named(table, fight.fighters)
    end_period(table, "round", fighters)
    if any(table.fresh(artist) != artist for artist in fighters):
        carry_on(table)


def put_out(table: Table, name: str, victor: str | None, how: Exit = "beaten") -> None:
    """Take a fighter out, and end the fight if they were the last of their side."""
    before = table.the(Fight)
    # Tallies against one who slips away wait, so that coming back does not wipe them.
    theirs = (b for b in before.bouts if name in b.pair and any(b.tallies))
    fight = table.update(
        table.save(before.without(name)),
        out=before.out | {name: how},
        beaten_by=before.beaten_by | ({name: victor} if victor else {}),
        unsettled=(*before.unsettled, *theirs),
    )
    if not fight.running:
        end(table, before.foes(name) if victor else ())


def end(table: Table, winners: Sequence[str]) -> None:
    fight = table.the(Fight)
    everyone = (*fight.fighters, *fight.out)
    tallied = [*fight.unsettled, *(bout for bout in fight.bouts if any(bout.tallies))]
    lapsing = [b for b in tallied if table.rules.tallies_lapse and b.pair[0] in everyone]
    after = structs.replace(fight, unsettled=tuple(b for b in tallied if b not in lapsing))
    if not any(artist.hidden for artist in artists_named(table, everyone)):
        ending = Ending(winners=tuple(winners), out=fight.out, week=table.the(Calendar).week)
        after = structs.replace(after, last=ending if winners else None)
    table.save(Fight().after(after))
    table.say(f"The fight is over: {verdict(winners)}.")
    if tallied:
        told = "The tallies lapse." if table.rules.tallies_lapse else "The tallies stand."
        table.book(told, house=Rules.tallies_lapse)
    end_period(table, "fight", artists_named(table, everyone))


def carry_on(table: Table) -> None:
    """Keep the fight sound after anything but a blow: whoever has a full track is out."""
    if not (fight := table.the(Fight)).fighters:
        return
    with table.aside(fight.audience(table, "first")):
        for name in fight.fighters:
            fight = table.the(Fight)
            standing = fight.running and name in fight.fighters
            if standing and Profile(table, table.get(Artist, name)).full_track:
                table.say(f"{name} can fight no longer.")
                put_out(table, name, fight.foes(name)[0])
        if (fight := table.the(Fight)).fighters and not fight.running:
            end(table, ())


def staged(
    table: Table, artists: Sequence[Artist], against: Sequence[Artist]
) -> tuple[Fight, Fight | None]:
    """The fight to play, with its sides as they were named, and any other that must wait."""
    if not artists and not against:
        return running(table), None
    first, second = two_sides(artists, against)
    old = table.the(Fight)
    named = [tuple(artist.name for artist in side) for side in (first, second)]
    if {frozenset(side) for side in named} == {frozenset(old.first), frozenset(old.second)}:
        return structs.replace(running(table), first=named[0], second=named[1]), None
    if busy := [artist.name for artist in (*first, *second) if artist.name in old.fighters]:
        raise Illegal(
            f"{busy[0]} is in another fight: {sides_text(old)}. Name no one to go on with it.",
            Way("end it", action="unending.stop"),
        )
    table.save(Fight().after(old))
    return enter(table, first, second), old if old.running else None
