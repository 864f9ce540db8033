"""The quest at a glance: the fight if there is one, and else the players' week."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from dantian.dice import TooWide
from dantian.engine import (
    ANYONE,
    Block,
    Fact,
    Gauge,
    Grid,
    Heading,
    Line,
    Panel,
    Panels,
    Tone,
    action,
    knows,
)
from dantian.errors import Refused
from dantian.games.unending.combat.position import QUICK_WORK, winning_chances
from dantian.games.unending.combat.ring import Ring
from dantian.games.unending.combat.sides import bout_between, sides_text
from dantian.games.unending.combat.tactics import describe
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Calendar, card
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.fight import Bout, Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.numbers import counted, figure, percent

_MOST_PANELS = 24


class Status(Struct, frozen=True):
    week: int
    fighters: tuple[str, ...]
    tempo: str | None
    tallies: tuple[int, int] | None


def _known_fight(table: Table) -> Fight:
    fight = table.the(Fight)
    return fight if knows(fight, "first") and fight.running else Fight()


def _duel(table: Table, fight: Fight) -> Bout | None:
    """The bout of a fight of two. Before they have met, only their sheets tell the tempo."""
    with suppress(Refused):
        if len(fight.fighters) == 2:
            return bout_between(table, (fight.first[0], fight.second[0]))
    return None


def board(table: Table) -> Iterator[Block]:
    week = f"Week {table.the(Calendar).week}"
    if (fight := _known_fight(table)).running:
        unit = "round" if len(fight.fighters) == 2 else "clash"
        yield Heading(sides_text(fight), (week.lower(), f"{unit} {fight.rounds + 1}"))
        yield from _fight(table, fight)
    else:
        yield Heading(week)
        players = [artist for artist in table.all(Artist) if artist.player][:_MOST_PANELS]
        if panels := tuple(_at_rest(table, artist) for artist in players):
            yield Panels(panels)
    if knows(last := table.the(Fight), "beaten_by"):
        for loser, victor in list(last.beaten_by.items())[:_MOST_PANELS]:
            yield Line(f"{victor} may name a consequence for {loser}.")


def _fight(table: Table, fight: Fight) -> Iterator[Block]:
    ring, duel = Ring(table), _duel(table, fight)
    chances: dict[str, float] = {}
    if duel:
        # A viewer who cannot read both sheets gets no chances, and nor does a long duel.
        with suppress(Refused, TooWide):
            chances = winning_chances(ring.position(duel), QUICK_WORK)
    tones: dict[Tone, tuple[str, ...]] = {"first": fight.first, "second": fight.second}
    yield Panels(
        tuple(
            _fighting(ring, fight, name, tone, chances.get(name))
            for tone, side in tones.items()
            for name in side[:_MOST_PANELS]
        )
    )
    if fight.bouts and not duel:
        rows = ((*b.pair, "{} to {}".format(*b.tallies), b.tempo) for b in fight.bouts)
        yield Grid(("Fighter", "Foe", "Tallies", "Tempo"), tuple(rows))


def _profile(table: Table, artist: Artist) -> Profile | None:
    """None where the viewer cannot read the sheet."""
    with suppress(Refused):
        return Profile(table, artist)
    return None


def _fighting(ring: Ring, fight: Fight, name: str, tone: Tone, chance: float | None) -> Panel:
    artist, duel = ring.artist(name), _duel(ring.table, fight)
    profile = _profile(ring.table, artist)
    gauges: list[Gauge] = []
    facts = [] if chance is None else [Fact("Wins at best play", percent(chance))]
    against = duel.facing(name).tallies[1] if duel else None
    if not profile:
        if against is not None:
            facts.append(Fact("Tally against", str(against)))
        facts.append(Fact("Has taken", counted(fight.boxes_taken.get(name, 0), "box", "boxes")))
    else:
        gauges += [card.anam_gauge(profile), *card.stress_gauges(profile)]
        if against is not None:
            gauges.insert(0, Gauge("Tally against", against, profile.damage_threshold))
        if profile.hardness:
            facts.append(Fact("Hardness", str(profile.hardness)))
        # A pool past the limit on dice is refused when it is rolled, not when it is looked at.
        with suppress(Refused):
            moves = ring.fighter(name).options(artist.held, ring.table.rules)
            hands = artist.fights_with or "Bare hands"
            facts += [Fact(move.name if move.type else hands, describe(move)) for move in moves]
    tags = ("tempo",) if duel and duel.tempo == name else ()
    return Panel(name, (profile and artist.step) or "", tags, tuple(gauges), tuple(facts), tone)


def _at_rest(table: Table, artist: Artist) -> Panel:
    if not (profile := _profile(table, artist)):
        return Panel(artist.name)
    facts = [
        Fact("Drive", figure(artist.drive)),
        *([Fact("Money", str(artist.money))] if artist.money else []),
        *(
            Fact(name, card.progress_text(profile, name))
            for name, study in artist.techniques.items()
            if study.paid or study.insights or not study.phase
        ),
        *(Fact(project.name, card.stage_text(project)) for project in artist.projects),
        *(Fact(goal.name, f"{goal.banked}/{goal.target}") for goal in artist.goals),
    ]
    injuries = tuple(trait.name for trait in artist.traits if trait.injury)
    gauges = (card.anam_gauge(profile), *card.stress_gauges(profile))
    return Panel(artist.name, artist.step or "", injuries, gauges, tuple(facts))


@action(by=ANYONE, query=True)
def status(table: Table) -> Status:
    """Show the fight, with the chance of winning where it is quick to solve, or else the week.

    Example:
        --note "before the vote"
    """
    table.title("Status")
    if table.narrating:
        table.show(*board(table))
    fight = _known_fight(table)
    tempo, tallies = (duel.tempo, duel.tallies) if (duel := _duel(table, fight)) else (None, None)
    return Status(table.the(Calendar).week, fight.fighters, tempo, tallies)
