"""A match while it is being played: the saved records, unpacked so that the steps can move them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from dantian.engine import Cited, knows
from dantian.engine.sheets import Scene
from dantian.games.seln.effects import DEFENSE
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Cultivator, Match, Player, Squad
from dantian.games.seln.terms import ZONES, Control, Element, Outcome, Position

MIDFIELD = 2
HOME_GOAL, AWAY_GOAL = 0, len(ZONES) - 1


@dataclass(eq=False)
class Athlete:
    sheet: Cultivator
    side: Side
    position: Position
    zone: int
    """Counted from the home goal."""
    charge: dict[Element, int]
    out: Literal["exhausted", "sent off"] | None
    pinned: bool
    heading: int | None = None
    """The zone that they have declared this round, until they get there or are stopped."""
    watched: bool = False
    helpless: bool = False
    """They have been bound or felled since the kick-off, and can take no Actions."""
    orders: dict[str, str] = field(default_factory=dict)
    ordered: bool = False
    """Their round was ordered in advance, so they are asked nothing."""

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def stamina(self) -> int:
        """Their Charge in all elements."""
        return sum(self.charge.values())


@dataclass(eq=False)
class Side:
    name: str
    goal: int
    control: Control
    score: int
    favor: int
    boon: Literal["no costs", "bonus ki"] | None
    roster: list[Athlete] = field(default_factory=list)
    foes: Side = field(init=False)
    braced: int | None = None
    """Its guard as the Strikers began, while they play at once."""

    @property
    def playing(self) -> list[Athlete]:
        return [athlete for athlete in self.roster if not athlete.out]

    @property
    def own_field(self) -> int:
        return (self.goal + MIDFIELD) // 2

    @property
    def half(self) -> tuple[int, int]:
        return self.goal, self.own_field

    @property
    def guard(self) -> int:
        """The Penalty on a shot at this team."""
        if self.braced is not None:
            return self.braced
        return sum(athlete.charge["fire"] for athlete in self.playing)

    def in_position(self, position: Position) -> list[Athlete]:
        return [athlete for athlete in self.playing if athlete.position == position]

    def start_of(self, position: Position) -> int:
        return self.own_field if position == "breaker" else MIDFIELD


class Pitch:
    """It belongs to one run of one action, and is saved before each question and at the end."""

    def __init__(self, table: Table) -> None:
        self.table, self.rules, self._match = table, table.rules, table.the(Match)
        home, away = self._match.squads
        self.home, self.away = self._side(home, HOME_GOAL), self._side(away, AWAY_GOAL)
        self.home.foes, self.away.foes = self.away, self.home
        self.sides = self.home, self.away
        self.roster = [*self.home.roster, *self.away.roster]
        self.zone_names = self._match.zone_names
        self.round = self._match.rounds
        self.referee = ZONES.index(self._match.referee) if self._match.referee else None
        self.claim = self._match.claim
        self.destroyed = {ZONES.index(zone) for zone in self._match.destroyed}
        self.winner = self._match.winner
        self.at_once = self.rules.teams_act == "at once"
        self._scene, self._standards = table.the(Scene), dict[tuple[Athlete, Element], int]()
        self.step = ""
        self.scored = False
        self.highlights: list[str] = []
        self.turning_points: list[tuple[str, str, str]] = []
        self.overruled: dict[str, Outcome] = {}

    def _side(self, squad: Squad, goal: int) -> Side:
        side = Side(squad.team, goal, squad.control, squad.score, squad.favor, squad.boon)
        for p in squad.players:
            sheet, zone = self.table.get(Cultivator, p.name), ZONES.index(p.zone)
            athlete = Athlete(sheet, side, p.position, zone, dict(sheet.charge), p.out, p.pinned)
            athlete.helpless = knows(sheet, "health") and bool(sheet.why_helpless(self.table))
            side.roster.append(athlete)
        return side

    def sheet(self, athlete: Athlete) -> Cultivator:
        """Their sheet, brought up to date with the Charge that they have paid."""
        athlete.sheet = self.table.fresh(athlete.sheet)
        if athlete.sheet.charge != athlete.charge:
            athlete.sheet = self.table.update(athlete.sheet, charge=dict(athlete.charge))
        return athlete.sheet

    def save(self, deciding: Athlete | None = None) -> None:
        for athlete in self.roster:
            self.sheet(athlete)
        home, away = map(_packed, self.sides, self._match.squads)
        self.table.save(
            Match(
                home=home,
                away=away,
                rounds=self.round - bool(self.step),
                step=self.step,
                deciding=deciding.name if deciding else None,
                referee=None if self.referee is None else ZONES[self.referee],
                claim=self.claim,
                destroyed=tuple(ZONES[zone] for zone in sorted(self.destroyed)),
                winner=self.winner,
            )
        )

    @property
    def playing(self) -> list[Athlete]:
        return [athlete for athlete in self.roster if not athlete.out]

    @property
    def standing(self) -> list[int]:
        return [zone for zone in range(len(ZONES)) if zone not in self.destroyed]

    def named(self, zones: Iterable[int]) -> dict[str, int]:
        return {self.zone_names[zone]: zone for zone in zones}

    def fare(self, athlete: Athlete, zone: int) -> int:
        """The Charge that a move costs: 1 for each zone."""
        if athlete.side.boon == "no costs":
            return 0
        low, high = sorted((athlete.zone, zone))
        ruins = sum(low < ruin < high for ruin in self.destroyed)
        return high - low - (0 if self.rules.ruins_cost_charge else ruins)

    def place(self, athlete: Athlete, zone: int) -> None:
        """Put a player in a zone or, if that is destroyed, in the next one that stands."""
        side = athlete.side if self.rules.displaced_toward == "their own" else athlete.side.foes
        while zone in self.destroyed:
            zone += 1 if side.goal > zone else -1
        athlete.zone = zone

    def standard(self, athlete: Athlete, element: Element, deed: str) -> int:
        """A Standard Value with every effect. Most never change, and are worked out once."""
        if (known := self._standards.get((athlete, element))) is not None:
            return known
        sheet = self.sheet(athlete)
        value = sheet.standard(
            self.table, element, sheet.counting(self.table, element, "soccer", deed)
        )
        if self.unaffected(athlete):
            self._standards[athlete, element] = value
        return value

    def unaffected(self, athlete: Athlete) -> bool:
        """No effect can bear on them, as with most players."""
        return not (athlete.sheet.synced or athlete.sheet.ongoing or self._scene.conditions)

    def keeper(self, side: Side) -> Athlete | None:
        """Whom a shot at this team is made against."""
        return max(side.playing, key=lambda a: self.standard(a, "fire", DEFENSE), default=None)

    def begin(self, step: str) -> None:
        self.step = step
        self.table.work(f"— Round {self.round}: {step} —")

    def highlight(self, text: str, brief: str, house: Cited = ()) -> None:
        """Tell of a goal or a lost player, and keep it for the summary."""
        self.table.say(text, house=house)
        self.highlights.append(brief)


def _packed(side: Side, saved: Squad) -> Squad:
    players = tuple(
        Player(
            name=a.name,
            position=a.position,
            zone=ZONES[a.zone],
            out=a.out,
            pinned=a.pinned,
            heading=None if a.heading is None else ZONES[a.heading],
            watched=a.watched,
        )
        for a in side.roster
    )
    return Squad(
        team=side.name,
        players=players,
        control=saved.control,
        score=side.score,
        favor=side.favor,
        boon=side.boon,
    )
