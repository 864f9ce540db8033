"""The count of rounds."""

from typing import ClassVar

from dantian.engine import EVERYONE, Audience, Positive, State
from dantian.games.flamepunk.rules import Table


class Round(State, frozen=True):
    """The round that all of Flamespace is in."""

    section: ClassVar[str] = "round"
    number: Positive = 1
    """It counts from the start of the fight."""

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
