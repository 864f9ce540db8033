"""Teams, and a match as it is saved."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Struct, structs

from dantian import engine
from dantian.engine import EVERYONE, Audience, Count, Ref, Shown
from dantian.errors import Invalid
from dantian.games.seln.rules import Table
from dantian.games.seln.terms import FORMATION, ZONES, CharacterName, Control, Position, Zone


class Team(engine.Sheet, frozen=True, kw_only=True):
    section: ClassVar[str] = "teams"
    breaker: CharacterName
    """Who pummels, and pays upkeep in Earth."""
    interceptors: tuple[CharacterName, CharacterName]
    """The two who stop moves, and pay upkeep in Air."""
    strikers: tuple[CharacterName, CharacterName]
    """The two who score or reinforce, and pay upkeep in Fire."""

    @property
    def roster(self) -> tuple[str, ...]:
        return self.breaker, *self.interceptors, *self.strikers

    def settle(self, table: Table) -> Self:
        if len(set(self.roster)) < len(FORMATION):
            raise Invalid("A team fields five different players.")
        return self

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE

    def leave(self, table: Table) -> None:
        if self.name in table.the(Match).teams:
            table.save(Match())


class Player(Struct, frozen=True, kw_only=True):
    name: CharacterName
    """Their sheet."""
    position: Position
    """What they play now."""
    zone: Zone
    """Where they stand."""
    out: Literal["exhausted", "sent off"] | None = None
    """Why they have left the field."""
    pinned: bool = False
    """They are faking an injury, and may not move in the coming round."""
    heading: Zone | None = None
    """In mid-round: the zone that they are making for."""
    watched: bool = False
    """In mid-round: the referee's eye has cost them their action."""


class Squad(Struct, frozen=True, kw_only=True):
    """A team in a match."""

    team: Annotated[str, Ref("teams")]
    """Its sheet."""
    players: tuple[Player, ...]
    """All five, on the field or off it."""
    control: Control = "manual"
    """Who makes its decisions: the table, the built-in coach or chance."""
    score: Count = 0
    """Its points."""
    favor: int = 0
    """The referee helps the team with more."""
    boon: Literal["no costs", "bonus ki"] | None = None
    """The referee's gift for the coming round."""


class Claim(Struct, frozen=True, kw_only=True):
    """Where the referee is called to in the coming round, and whose zones are barred."""

    called_to: Zone | None = None
    """Where the referee goes, with no roll."""
    barred_by: tuple[CharacterName, ...] = ()
    """Those whose zones the referee will not enter."""


class Match(engine.State, frozen=True, kw_only=True):
    section: ClassVar[str] = "match"
    home: Squad | None = None
    """The first team."""
    away: Squad | None = None
    """The second team, which declares its moves first."""
    rounds: Count = 0
    """How many have been played."""
    step: str = ""
    """How far the next round has got, while it waits for a decision."""
    deciding: CharacterName | None = None
    """Whose decision that is."""
    referee: Zone | None = None
    """The zone that the referee is in."""
    claim: Claim | None = None
    """How interference has bound the referee for the coming round."""
    destroyed: tuple[Zone, ...] = ()
    """The zones that no one may stand in any more."""
    winner: Literal["home", "away", "draw"] | None = None
    """How it ended."""

    @property
    def squads(self) -> tuple[Squad, ...]:
        return (self.home, self.away) if self.home and self.away else ()

    @property
    def running(self) -> bool:
        return bool(self.squads) and not self.winner

    @property
    def teams(self) -> list[str]:
        return [squad.team for squad in self.squads]

    @property
    def zone_names(self) -> tuple[str, ...]:
        home, away = self.teams
        return f"{home} goal", f"{home} field", "midfield", f"{away} field", f"{away} goal"

    @property
    def victor(self) -> str:
        if self.winner in ("home", "away"):
            return self.teams[self.winner == "away"]
        return self.winner or "undecided"

    def team_of(self, name: str) -> list[str]:
        """Everyone on this character's team, or no one if they are on neither."""
        teams = ([player.name for player in squad.players] for squad in self.squads)
        return next((team for team in teams if name in team), [])

    def on_pitch(self, name: str) -> bool:
        return self.running and bool(self.team_of(name))

    def withdraw(self, table: Table, name: str) -> None:
        """Before a player's sheet is removed. A finished match is forgotten; a live one objects."""
        if self.winner and self.team_of(name):
            table.save(Match())

    def settle(self, table: Table) -> Self:
        if bool(self.home) != bool(self.away):
            raise Invalid("A match has both a home and an away team.")
        players = [player for squad in self.squads for player in squad.players]
        if any(len(squad.players) != len(FORMATION) for squad in self.squads):
            raise Invalid("Each team lists five players. Mark one who has left with `out`.")
        if len({player.name for player in players}) < len(players):
            raise Invalid("No one can play twice in one match.")
        if ZONES[0] in self.destroyed or ZONES[-1] in self.destroyed:
            raise Invalid("A goal is never destroyed.")
        for player in players:
            if player.zone in self.destroyed and not player.out:
                raise Invalid(f"{player.name} cannot stand in {player.zone}, which is destroyed.")
        return structs.replace(self, referee=None) if self.referee in self.destroyed else self

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            end: f"{squad.team}: score {squad.score}, Favor {squad.favor}, {squad.control}"
            for end, squad in zip(("home", "away"), self.squads, strict=False)
        }

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
