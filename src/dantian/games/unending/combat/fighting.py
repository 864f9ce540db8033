"""Starting a fight, coming and going, and what follows it."""

from typing import Annotated

from msgspec import Meta, Struct, structs

from dantian.engine import GM, Name, action
from dantian.errors import Illegal
from dantian.games.unending.combat import sides
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.terms import Times
from dantian.names import fold, listed

Artists = Annotated[tuple[Artist, ...], Meta(min_length=1)]


class Begun(Struct, frozen=True):
    tempo: str | None
    """In a fight of two. In a larger one each pair has its own."""


class Left(Struct, frozen=True):
    over: bool


class Copied(Struct, frozen=True):
    names: tuple[str, ...]


@action()
def fight(table: Table, artists: Artists, *, against: tuple[Artist, ...] = ()) -> Begun:
    """Start a fight. The higher Dexterity holds the tempo.

    Args:
        artists: The two fighters; or, with --against, all of the first side.
        against: A fighter of the second side.

    Example:
        "Lan Yue" "Gu Wen"
        "Lan Yue" "Bo Shan" --against "Mire Boar"
    """
    sides.carry_on(table)
    if (old := table.the(Fight)).running:
        raise Illegal(f"A fight is running: {sides.sides_text(old)}. End it with `stop`.")
    new = sides.enter(table, *sides.two_sides(artists, against))
    table.title(sides.sides_text(new))
    if len(new.fighters) > 2:
        table.say("Each pair has its own tempo and tallies, from its first clash.")
        return Begun(None)
    bout = sides.bout_between(table, (new.first[0], new.second[0]))
    table.update(new, bouts=(bout,))
    first, second = sides.dexterities(table, bout.pair)
    table.say(f"{bout.tempo} holds the tempo.", house="equal_dexterity" * (first == second))
    known = all(table.get(Artist, name).privy for name in bout.pair)
    table.say(f"Dexterity {first} against {second}.", to=table.to if known else GM)
    return Begun(bout.tempo)


@action()
def join(table: Table, artists: Artists, *, with_: Artist) -> None:
    """Bring more fighters into the fight.

    Args:
        artists: Who joins.
        with_: A fighter whose side they take.

    Example:
        "Bo Shan" --with "Lan Yue"
    """
    running = sides.current(table)
    sides.check_fighting(running, with_)
    table.title(f"{listed(a.name for a in artists)} join{'s' * (len(artists) == 1)} the fight")
    joined = sides.enter(table, *((artists, ()) if with_.name in running.first else ((), artists)))
    table.say(f"{sides.sides_text(joined)}.")


@action()
def leave(table: Table, artist: Artist) -> Left:
    """Take a fighter out of the fight unbeaten, as when they get away.

    Args:
        artist: Who leaves.

    Example:
        "Mire Boar"
    """
    sides.check_fighting(sides.running(table), artist)
    table.title(f"{artist.name} leaves the fight")
    sides.put_out(table, artist.name, None)
    return _going_on(table)


@action(by="artist", open=["to"])
def yield_(table: Table, artist: Artist, *, to: Artist | None = None) -> Left:
    """Give up the fight. The victor may name a consequence.

    Args:
        artist: Who yields.
        to: The foe whom they yield to, if not the first.

    Example:
        "Lan Yue"
    """
    running = sides.running(table)
    sides.check_fighting(running, artist)
    foes = running.foes(artist.name)
    if to and to.name not in foes:
        raise Illegal(f"{artist.name} can yield to {listed(foes, 'or')}, not to {to.name}.")
    victor = to.name if to else foes[0]
    table.title(f"{artist.name} yields to {victor}")
    sides.put_out(table, artist.name, victor)
    return _going_on(table)


def _going_on(table: Table) -> Left:
    if (left := table.the(Fight)).running:
        table.say(f"The fight goes on: {sides.sides_text(left)}.")
    return Left(not left.running)


@action()
def stop(table: Table, *, winner: Artist | None = None) -> None:
    """Stop the fight. Tallies lapse; stress and injuries stay.

    Args:
        winner: A fighter whose side is declared the victor.

    Example:
        --winner "Gu Wen"
    """
    running = sides.running(table)
    table.title("The fight is stopped")
    if not winner:
        return sides.end(table, ())
    sides.check_fighting(running, winner)
    beaten = running.foes(winner.name)
    table.update(running, beaten_by=running.beaten_by | dict.fromkeys(beaten, winner.name))
    return sides.end(table, running.foes(beaten[0]))


@action(by="victor")
def consequence(table: Table, victor: Artist, loser: Artist, text: Name) -> None:
    """Record what a victor does with someone whom they have beaten.

    Args:
        victor: Who won.
        loser: Who lost or yielded to them.
        text: The consequence.

    Example:
        "Gu Wen" "Lan Yue" "sweeps his courtyard for a month"
    """
    last = table.the(Fight)
    if last.beaten_by.get(loser.name) != victor.name:
        raise Illegal(f"{victor.name} has no victory over {loser.name} to name a consequence for.")
    table.title(f"{victor.name} names a consequence for {loser.name}")
    for artist in (victor, loser):
        table.confide(artist.seen_by(table))
    table.update(last, beaten_by={a: b for a, b in last.beaten_by.items() if a != loser.name})
    table.update(loser, consequences=(*loser.consequences, f"{victor.name}: {text}"))
    table.say(text)


@action()
def copies(table: Table, artist: Artist, count: Times) -> Copied:
    """Make numbered copies of a sheet, such as three wolves. They are the GM's, and not hidden.

    Args:
        artist: The sheet to copy.
        count: How many.

    Example:
        "Mire Boar" 3
    """
    taken = set(map(fold, table.world.names(Artist.section)))
    numbered = (f"{artist.name} {number}" for number in range(1, len(taken) + count + 1))
    names = tuple(name for name in numbered if fold(name) not in taken)[:count]
    table.title(f"Copies of {artist.name}")
    for name in names:
        table.add(structs.replace(artist, name=name, player=False, hidden=False))
    table.say(f"{listed(names)}.")
    return Copied(names)
