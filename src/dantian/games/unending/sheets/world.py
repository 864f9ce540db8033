"""Wonders, the ladder of steps, and the calendar."""

from typing import Annotated, ClassVar, Self

from msgspec import Meta, structs

from dantian.engine import (
    EVERYONE,
    FULL,
    Audience,
    Count,
    Gauge,
    Positive,
    Sheet,
    Shown,
    State,
    Word,
)
from dantian.errors import Invalid
from dantian.games.unending.house import Table


class Wonder(Sheet, frozen=True, kw_only=True):
    section: ClassVar[str] = "wonders"

    aspects: Annotated[tuple[Word, ...], Meta(min_length=1)]
    rating: Count
    """The most anam that it gives in a week."""
    drawn: Count = 0
    """Anam taken from it this week."""
    strains: Count = 0
    """How often it was drawn on when empty. `damage` turns these into lost rating."""

    @property
    def left(self) -> int:
        return max(self.rating - self.drawn, 0)

    def derived(self, table: Table) -> dict[str, object]:
        return {"left": self.left}

    def card(self, table: Table) -> dict[str, Shown]:
        return {
            "left": Gauge("Left this week", self.left, self.rating),
            "rating": None,
            "drawn": None,
        }

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


class Step(Sheet, frozen=True, kw_only=True):
    """A rung of the ladder of ascension, with what it takes to reach it."""

    section: ClassVar[str] = "steps"

    rank: Positive = FULL
    """Its place on the ladder. Left out, it is one above the steps listed before it."""
    anam: dict[Word, Positive] = {}
    """What it takes, by aspect; "any" takes every aspect."""
    conditions: tuple[str, ...] = ()
    """What else it takes. The GM judges these at each attempt."""
    failure_stress: Count | None = None
    """Mental boxes for a failed attempt, if not the house rule's."""

    def settle(self, table: Table) -> Self:
        ranks = {step.rank: step.name for step in table.all(Step) if step.name != self.name}
        if self.rank == FULL:
            earlier = table.all(Step)[: table.all(Step).index(self)]
            rank = max((step.rank for step in earlier), default=0) + 1
            return structs.replace(self, rank=rank)
        if self.rank in ranks:
            raise Invalid(f"{ranks[self.rank]} has rank {self.rank} too. Give each step its own.")
        return self

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


class Calendar(State, frozen=True, kw_only=True):
    section: ClassVar[str] = "calendar"

    week: Count = 1

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
