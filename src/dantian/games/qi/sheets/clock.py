"""The count of rounds."""

from typing import ClassVar

from dantian.engine import EVERYONE, Audience, Positive, State
from dantian.games.qi.rules import Table


class Clock(State, frozen=True):
    section: ClassVar[str] = "clock"
    round: Positive = 1
    """The round of this scene."""

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
