"""Starting a fight, coming and going, and what follows it."""

from typing import Annotated

from msgspec import Meta, Struct, structs

from dantian.engine import GM, Among, Name, Positive, action
from dantian.errors import Illegal, Invalid, Way
from dantian.games.unending.anam import pay
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.sides import Fighting
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import check_able
from dantian.games.unending.terms import Times, moved
from dantian.games.unending.vessels import POINTS_PER_ANAM
from dantian.names import fold, listed

Artists = Annotated[tuple[Artist, ...], Meta(min_length=1)]


class Begun(Struct, frozen=True):
    tempo: str | None
    """In a fight of two. In a larger one each pair has its own."""


class Left(Struct, frozen=True):
    over: bool


class Steadied(Struct, frozen=True):
    points: int


class Copied(Struct, frozen=True):
    names: tuple[str, ...]


@action(book="Combat", holds=Fight)
def fight(table: Table, artists: Artists, *, against: tuple[Artist, ...] = ()) -> Begun:
    """Start a fight. The higher Dexterity holds the tempo.

    Args:
        artists: The two fighters, or else all of the first side.
        against: A fighter of the second side.

    Example:
        "Lan Yue" "Gu Wen"
        "Lan Yue" "Bo Shan" --against "Mire Boar"
    """
    if (old := table.the(Fight)).running:
        raise Illegal(
            f"A fight is running: {sides.sides_text(old)}.", Way("end it", action="unending.stop")
        )
    new = sides.enter(table, *sides.two_sides(artists, against))
    table.title(sides.sides_text(new))
    if len(new.fighters) > 2:
        sides.size_up(table)
        table.say("The fight begins. Each pair has its own tempo and tallies.")
        return Begun(None)
    bout = sides.bout_between(table, (new.first[0], new.second[0]))
    sides.record(table, bout)
    first, second = sides.speeds(table, bout.pair)
    told = f"Dexterity {first[1]} against {second[1]}."
    holder = Profile(table, table.get(Artist, bout.tempo))
    if first[0] != second[0]:
        cause = next(label for label, effect in holder.bearing() if effect.unit == "tempo")
        told = f"{cause} gives {bout.tempo} the first tempo."
    known = all(table.get(Artist, name).privy for name in bout.pair)
    house = first == second and Rules.equal_dexterity
    table.work(told, to=table.to if known else GM, house=house)
    table.say(f"{bout.tempo} holds the tempo.")
    return Begun(bout.tempo)


@action(book="House rule", holds=Fight)
def join(table: Table, artists: Artists, *, with_: Fighting) -> None:
    """Bring more fighters into the fight.

    Args:
        artists: Who joins.
        with_: A fighter whose side they take.

    Example:
        "Bo Shan" --with "Lan Yue"
    """
    running = sides.current(table)
    sides.check_fighting(running, with_)
    table.title(
        f"{listed(a.name for a in artists)} join{'s' if len(artists) == 1 else ''} the fight"
    )
    joined = sides.enter(table, *((artists, ()) if with_.name in running.first else ((), artists)))
    sides.size_up(table)
    table.say(f"{sides.sides_text(joined)}.")


@action(book="House rule", holds=Fight)
def leave(table: Table, artist: Fighting) -> Left:
    """Take a fighter out of the fight unbeaten, as when they get away.

    Args:
        artist: Who leaves.

    Example:
        "Mire Boar"
    """
    sides.check_fighting(sides.running(table), artist)
    table.title(f"{artist} leaves the fight")
    sides.put_out(table, artist.name, None, "left")
    return _going_on(table)


@action(book="Combat", by="artist", open=["to"], holds=Fight)
def yield_(table: Table, artist: Fighting, *, to: Fighting | None = None) -> Left:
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
    table.title(f"{artist} yields to {victor}")
    sides.put_out(table, artist.name, victor, "yielded")
    return _going_on(table)


def _going_on(table: Table) -> Left:
    if (left := table.the(Fight)).running:
        table.say(f"The fight goes on: {sides.sides_text(left)}.")
    return Left(not left.running)


@action(book="Combat", holds=Fight)
def stop(table: Table, *, winner: Fighting | None = None) -> None:
    """Stop the fight. Stress and injuries stay.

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
    for name in beaten:
        sides.put_out(table, name, winner.name)
    return None


@action(book="Stress", by="artist", open=["anam"], holds=Fight)
def steady(
    table: Table, artist: Artist, *, anam: Positive | None = None, points: Positive | None = None
) -> Steadied:
    """Heal the tallies against someone, the highest first, at 2 points for each anam.

    Args:
        artist: Who heals.
        anam: The most to spend. Otherwise all that it takes.
        points: Points that the GM grants, in place of anam.

    Example:
        "Lan Yue" --anam 3
    """
    fight = table.the(Fight)
    bouts = [*fight.bouts, *fight.unsettled]
    against = {b: b.facing(artist.name).tallies[1] for b in bouts if artist.name in b.pair}
    if not (owed := sum(against.values())):
        raise Illegal(f"There is no tally against {artist.name}.")
    if points and anam:
        raise Invalid("Give the anam to spend or the points granted, not both.", field="points")
    table.title(f"{artist} steadies", artist)
    table.confide(fight.audience(table, "bouts"))
    if not points:
        check_able(table, artist)
        cost = min(anam or max(artist.held, 1), -(-owed // POINTS_PER_ANAM))
        pay(table, artist, cost)
        points = cost * POINTS_PER_ANAM
    healed = {}
    for bout, tally in sorted(against.items(), key=lambda item: -item[1]):
        if share := min(points, tally):
            own, points = bout.facing(artist.name), points - share
            healed[bout] = structs.replace(own, tallies=(own.tallies[0], tally - share))
            foe = table.get(Artist, own.pair[1])
            told = f"{foe.name}'s tally against {artist.name}: {moved(tally, tally - share)}."
            table.say(told, to=foe.seen_by(table))
    now, later = (tuple(healed.get(b, b) for b in held) for held in (fight.bouts, fight.unsettled))
    table.update(fight, bouts=now, unsettled=tuple(bout for bout in later if any(bout.tallies)))
    return Steadied(sum(against[bout] - healed[bout].tallies[1] for bout in healed))


def _beaten(table: Table, given: object) -> list[Artist]:
    return sides.artists_named(table, list(table.the(Fight).beaten_by))


@action(book="Combat", by="victor")
def consequence(
    table: Table, victor: Artist, loser: Annotated[Artist, Among(_beaten)], text: Name
) -> None:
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
    table.title(f"{victor} names a consequence for {loser}")
    for artist in (victor, loser):
        table.confide(artist.seen_by(table))
    table.update(last, beaten_by={a: b for a, b in last.beaten_by.items() if a != loser.name})
    table.update(loser, consequences=(*loser.consequences, f"{victor.name}: {text}"))
    table.say(text)


@action(book="House rule")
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
    table.title(f"Copies of {artist}")
    if artist.mask or artist.unmet:
        table.confide(GM)
    pattern = structs.replace(artist.as_pattern(table), player=False, hidden=False, spent=())
    pattern = structs.replace(pattern, mask=None, faces=())
    for name in names:
        alias = artist.alias and artist.alias + name.removeprefix(artist.name)
        table.add(structs.replace(pattern, name=name, alias=alias, formerly=()))
    table.book(f"{listed(names)}.")
    return Copied(names)
