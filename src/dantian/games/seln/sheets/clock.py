"""The campaign's time."""

from collections.abc import Mapping
from typing import ClassVar

from msgspec import Struct

from dantian import engine
from dantian.engine import EVERYONE, Audience, Positive
from dantian.games.seln.rules import Table


class Time(Struct, frozen=True):
    turn: int
    scene: int
    day: int
    season: int

    def __str__(self) -> str:
        return f"Season {self.season}, day {self.day}, Scene {self.scene}, turn {self.turn}"


class Clock(engine.State, frozen=True, kw_only=True):
    section: ClassVar[str] = "clock"
    turn: Positive = 1
    """The turn of this Scene."""
    scene: Positive = 1
    """Counted from the campaign's first."""
    day: Positive = 1
    """Counted from the campaign's first dawn. The season follows from it."""

    def time(self, table: Table) -> Time:
        return Time(self.turn, self.scene, self.day, (self.day - 1) // table.rules.season_days + 1)

    def derived(self, table: Table) -> Mapping[str, object]:
        return {"season": self.time(table).season}

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
