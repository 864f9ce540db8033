"""The calendar."""

from typing import ClassVar

from dantian.engine import (
    EVERYONE,
    Audience,
    Count,
    State,
)
from dantian.games.unending.rules import Table


class Calendar(State, frozen=True, kw_only=True):
    section: ClassVar[str] = "calendar"

    week: Count = 1
    """The week that the quest has reached."""

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
