"""The quest at a glance: the fight if there is one, and else the players' week."""

import math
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
    roll_call,
    scene_lines,
)
from dantian.errors import Refused
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.guide import Guide
from dantian.games.unending.combat.lineup import Lineup
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist, Calendar, card
from dantian.games.unending.sheets.fight import Bout, Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.names import capitalised, listed
from dantian.numbers import counted, estimated, figure, percent

_MOST_PANELS = 24


class Status(Struct, frozen=True):
    week: int
    fighters: tuple[str, ...]
    tempo: str | None
    tallies: tuple[int, int] | None


def board(table: Table, *, quick: bool = True) -> Iterator[Block]:
    week = f"Week {table.the(Calendar).week}"
    if (fight := _known_fight(table)).running:
        yield Heading(sides.sides_text(fight), (week.lower(), f"round {fight.round}"))
        yield from _Fighters(table, fight).blocks(quick=quick)
    else:
        yield Heading(week)
        players = [artist for artist in table.all(Artist) if artist.player][:_MOST_PANELS]
        if panels := tuple(_at_rest(table, artist) for artist in players):
            yield Panels(panels)
    yield from _aftermath(table, fight)


def _known_fight(table: Table) -> Fight:
    fight = table.the(Fight)
    return fight if knows(fight, "first") and fight.running else Fight()


def _aftermath(table: Table, running: Fight) -> Iterator[Line]:
    """How this week's latest fight ended, and the consequences that it or this one leaves open."""
    fight, out = table.the(Fight), running.out
    last = not running.running and knows(fight, "last") and fight.last
    if last and last.winners and last.week == table.the(Calendar).week:
        out = last.out
        gone = "; ".join(
            f"{name} {how.replace('beaten', 'was beaten')}" for name, how in out.items()
        )
        yield Line(
            f"{listed(last.winners)} won the last fight. {gone}{'.' if gone else ''}".strip()
        )
    for loser, victor in fight.beaten_by.items() if knows(fight, "beaten_by") else ():
        if loser in out:
            yield Line(f"{victor} may name a consequence for {loser}.")


def _profile(table: Table, artist: Artist) -> Profile | None:
    """None where the viewer cannot read the sheet."""
    with suppress(Refused):
        return Profile(table, artist)
    return None


def _duel(table: Table, fight: Fight) -> Bout | None:
    return _bout(table, (fight.first[0], fight.second[0])) if len(fight.fighters) == 2 else None


def _bout(table: Table, pair: sides.Pair) -> Bout | None:
    """Before two have met, only their sheets tell the tempo."""
    with suppress(Refused):
        return sides.bout_between(table, pair)
    return None


class _Fighters:
    def __init__(self, table: Table, fight: Fight) -> None:
        self.table, self.fight, self.lineup = table, fight, Lineup.of(table, fight)
        self.duel = _duel(table, fight)

    def blocks(self, *, quick: bool) -> Iterator[Block]:
        fight, chances = self.fight, self._chances(quick)
        tones: dict[Tone, tuple[str, ...]] = {"first": fight.first, "second": fight.second}
        standing = (
            self._panel(name, tone, chances.get(name))
            for tone, side in tones.items()
            for name in side[:_MOST_PANELS]
        )
        out = (Panel(name, tags=(how,)) for name, how in list(fight.out.items())[:_MOST_PANELS])
        yield Panels((*standing, *out))
        if len(fight.fighters) > 2:
            yield Grid(("Fighter", "Foe", "Tally dealt", "Tally taken", "Tempo"), (*self._pairs(),))
            yield from roll_call(fight.clashed, fight.fighters, "Clashed this round")

    @property
    def _due(self) -> list[str]:
        """Whose turn it is: the tempo holder's, or in a group anyone's who has not clashed."""
        if self.duel:
            return [self.duel.tempo]
        return self.fight.awaited or list(self.fight.fighters)

    def _chances(self, quick: bool) -> dict[str, str]:
        """A viewer who cannot read both sheets gets none."""
        with suppress(Refused, TooWide):
            if self.duel and not (guide := Guide(self.lineup, self.fight)).gaps:
                from dantian.games.unending.combat.odds.outlook import outlook, quick_outlook

                seen = (quick_outlook if quick else outlook)(guide.start)
                within = counted(math.ceil(100 * seen.error), "point")
                chances = (
                    f"{estimated(each, 0)} (within {within})" if seen.error else percent(each)
                    for each in (seen.chance, 1 - seen.chance)
                )
                return dict(zip(self.fight.fighters, chances, strict=True))
        return {}

    def _pairs(self) -> Iterator[tuple[str, ...]]:
        fight = self.fight
        pairs = [(first, second) for first in fight.first for second in fight.second]
        if len(pairs) > sides.MOST_PAIRS:
            due = sides.pair_off(fight.first, fight.second)
            pairs = [pair for pair in pairs if pair in due or sides.met(fight, pair)][
                : sides.MOST_PAIRS
            ]
        for pair in pairs:
            bout = _bout(self.table, pair)
            dealt, taken = bout.tallies if bout else (0, 0)
            tallies = self._tally(pair[1], dealt), self._tally(pair[0], taken)
            yield *pair, *tallies, bout.tempo if bout else "?"

    def _tally(self, against: str, tally: int) -> str:
        profile = _profile(self.table, self.lineup.artist(against))
        return f"{tally}/{profile.damage_threshold}" if profile else str(tally)

    def _panel(self, name: str, tone: Tone, chance: str | None) -> Panel:
        artist, duel = self.lineup.artist(name), self.duel
        profile = _profile(self.table, artist)
        gauges: list[Gauge] = []
        facts = [Fact("Wins at best play", chance)] if chance else []
        against = duel.facing(name).tallies[1] if duel else None
        if not profile:
            if against is not None:
                facts.append(Fact("Tally against", str(against)))
            taken = self.fight.boxes_taken.get(name, 0)
            facts.append(Fact("Has taken", counted(taken, "box", "boxes")))
        else:
            gauges += [card.anam_gauge(profile), *card.stress_gauges(profile)]
            if against is None:
                facts.append(Fact("Damage threshold", str(profile.damage_threshold)))
            else:
                gauges.insert(0, Gauge("Tally against", against, profile.damage_threshold))
            if profile.hardness:
                facts.append(Fact("Hardness", str(profile.hardness)))
            facts += [*self._moves(name), *_homebrew(artist)]
        tags = ("tempo",) if duel and duel.tempo == name else ()
        step = (profile and artist.step) or ""
        return Panel(name, step, tags, tuple(gauges), tuple(facts), tone, name in self._due)

    def _moves(self, name: str) -> Iterator[Fact]:
        # A pool past the limit on dice is refused when it is rolled, not when it is looked at.
        with suppress(Refused):
            foe = self.fight.foes(name)[0] if self.duel else None
            form = self.lineup.form(name, foe)
            for move in form.options(self.lineup.artist(name).held, self.table.rules):
                word = self.lineup.word_for(name, move)
                if not move.invokes:
                    yield Fact(capitalised(word), str(move))


def _homebrew(artist: Artist) -> Iterator[Fact]:
    """The numbers and effects that come and go."""
    yield from (Fact(name, str(counter)) for name, counter in artist.counters.items())
    yield from (
        Fact(c.name, counted(c.charges, "charge")) for c in artist.worn if c.charges is not None
    )
    sustained = [name for name, study in artist.techniques.items() if study.sustained]
    if sustained:
        yield Fact("Sustaining", listed(sustained))
    yield from (Fact("Under", str(each)) for each in artist.ongoing)


def _at_rest(table: Table, artist: Artist) -> Panel:
    if not (profile := _profile(table, artist)):
        return Panel(artist.name)
    facts = [
        Fact("Drive", figure(profile.drive)),
        Fact("Money", str(artist.money)),
        *(
            Fact(name, card.progress_text(profile, name))
            for name, study in artist.techniques.items()
            if study.paid or study.insights or not study.phase
        ),
        *(
            Fact(f"{name} {skill.level}", skill.progress_text(table.rules))
            for name, skill in artist.skills.items()
            if skill.progress
        ),
        *(Fact(project.name, card.stage_text(project)) for project in artist.projects),
        *(Fact(goal.name, f"{goal.banked}/{goal.target}") for goal in artist.goals),
        *_homebrew(artist),
    ]
    injuries = tuple(trait.name for trait in artist.traits if trait.injury)
    gauges = (card.anam_gauge(profile), *card.stress_gauges(profile))
    return Panel(artist.name, artist.step or "", injuries, gauges, tuple(facts))


@action(book="House rule", by=ANYONE, query=True)
def status(table: Table) -> Status:
    """Show the fight, with the chance of winning if it is a duel, or else the week.

    Example:
        --note "before the vote"
    """
    table.title("Status")
    if table.narrating:
        table.show(*scene_lines(table), *board(table, quick=False))
    fight = _known_fight(table)
    tempo, tallies = (duel.tempo, duel.tallies) if (duel := _duel(table, fight)) else (None, None)
    return Status(table.the(Calendar).week, fight.fighters, tempo, tallies)
