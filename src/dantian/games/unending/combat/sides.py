"""Who is in the fight: entering it, going out of it, and its end."""

from collections.abc import Sequence

from msgspec import structs

from dantian.errors import Illegal, Invalid
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.fight import Bout, Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.names import listed

Pair = tuple[str, str]


def current(table: Table) -> Fight:
    carry_on(table)
    if not (fight := table.the(Fight)).running:
        raise Illegal("No fight is running. Start one with `fight`.")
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


def two_sides(
    artists: Sequence[Artist], against: Sequence[Artist]
) -> tuple[Sequence[Artist], Sequence[Artist]]:
    if artists and against:
        return artists, against
    if len(artists) != 2:
        raise Invalid("Name two fighters, or one side and then each foe with --against.")
    return artists[:1], artists[1:]


def enter(table: Table, first: Sequence[Artist], second: Sequence[Artist]) -> Fight:
    """Add fighters to the two sides."""
    fight = table.the(Fight)
    if not fight.running:
        fight = table.save(Fight(beaten_by=fight.beaten_by))
    present = set(fight.fighters)
    for artist in (*first, *second):
        if artist.name in present:
            raise Illegal(f"{artist.name} can be in a fight only once, on one side.")
        present.add(artist.name)
        if track := Profile(table, artist).full_track:
            raise Illegal(f"{artist.name}'s {track} track is full. They must recover to fight.")
        if any(trait.dormant for trait in artist.traits):
            awake = tuple(structs.replace(trait, dormant=False) for trait in artist.traits)
            table.update(artist, traits=awake)
    fight = table.update(
        fight,
        first=(*fight.first, *(artist.name for artist in first)),
        second=(*fight.second, *(artist.name for artist in second)),
    )
    _unmask(table, fight)
    table.confide(fight.audience(table, "first"))
    return fight


def _unmask(table: Table, fight: Fight) -> None:
    """No one stays hidden from a player whom they fight."""
    artists = [table.get(Artist, name) for name in fight.fighters]
    if any(artist.player for artist in artists):
        for artist in artists:
            if artist.hidden:
                table.update(artist, hidden=False)
                table.say(f"{artist.name} comes into view.")


def bout_between(table: Table, pair: Pair) -> Bout:
    """The pair's bout. At their first meeting the higher Dexterity holds the tempo."""
    for bout in table.the(Fight).bouts:
        if pair[0] in bout.pair and pair[1] in bout.pair:
            return bout.facing(pair[0])
    first, second = dexterities(table, pair)
    behind = first < second or (first == second and table.rules.equal_dexterity == "second")
    return Bout(pair=pair, tempo=pair[behind])


def dexterities(table: Table, pair: Pair) -> list[int]:
    return [Profile(table, table.get(Artist, name)).attribute("dexterity") for name in pair]


def put_out(table: Table, name: str, victor: str | None) -> None:
    """Take a fighter out, and end the fight if they were the last of their side."""
    before = table.the(Fight)
    fight = table.save(before.without(name))
    if victor:
        table.update(fight, beaten_by=fight.beaten_by | {name: victor})
    if not fight.running:
        end(table, before.foes(name) if victor else ())


def end(table: Table, winners: Sequence[str]) -> None:
    table.save(Fight(beaten_by=table.the(Fight).beaten_by))
    verdict = f"{listed(winners)} win{'s' * (len(winners) == 1)}" if winners else "no one wins"
    table.say(f"The fight is over: {verdict}.")


def carry_on(table: Table) -> None:
    """Keep the fight sound after anything but a blow: whoever has a full track is out."""
    with table.aside(table.the(Fight).audience(table, "first")):
        for name in table.the(Fight).fighters:
            fight = table.the(Fight)
            if fight.running and Profile(table, table.get(Artist, name)).full_track:
                table.say(f"{name} can fight no longer.")
                put_out(table, name, fight.foes(name)[0])
        if (fight := table.the(Fight)).fighters and not fight.running:
            end(table, ())
