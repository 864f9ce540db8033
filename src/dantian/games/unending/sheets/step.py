"""The ladder of steps."""

from collections.abc import Mapping
from itertools import takewhile
from typing import ClassVar, Final, Self

from msgspec import Struct, structs

from dantian.engine import (
    EVERYONE,
    FULL,
    Audience,
    Count,
    Positive,
    Sheet,
    Word,
)
from dantian.errors import Invalid
from dantian.games.unending.effects import Effects, check_timeless
from dantian.games.unending.rules import Table
from dantian.games.unending.terms import added
from dantian.names import fold

TEACHER: Final = "teacher"


class StepCost(Struct, frozen=True, kw_only=True):
    """What a step takes of one artist. Whatever is left out is as the step has it."""

    anam: dict[Word, Positive] | None = None
    """By aspect; "any" takes every aspect."""
    conditions: tuple[str, ...] | None = None
    """What else it takes."""


class Step(Sheet, frozen=True, kw_only=True):
    """A rung of the ladder of ascension, with what it takes to reach it."""

    section: ClassVar[str] = "steps"

    rank: Positive = FULL
    """Its place on the ladder. Left out, it is one above the steps listed before it."""
    anam: dict[Word, Positive] = {}
    """What it takes of anyone with no `step_costs` of their own, by aspect; "any" takes all."""
    conditions: tuple[str, ...] = ()
    """What else it takes. The GM judges these at each attempt."""
    failure_stress: Count | None = None
    """Mental boxes for a failed attempt, if not the house rule's."""
    grants: Effects = ()
    """What everyone on this step or above has, such as "+1 constitution" or "+10 capacity"."""

    def costing(self, own: StepCost) -> Self:
        anam = self.anam if own.anam is None else own.anam
        conditions = self.conditions if own.conditions is None else own.conditions
        return structs.replace(self, anam=anam, conditions=conditions)

    def owed(self, paid: Mapping[str, int]) -> dict[str, int]:
        return added(self.anam, {aspect: -amount for aspect, amount in paid.items()})

    def settle(self, table: Table) -> Self:
        check_timeless(self.name, self.grants)
        ranks = {step.rank: step.name for step in table.all(Step) if step.name != self.name}
        if self.rank == FULL:
            earlier = takewhile(lambda step: step.name != self.name, table.all(Step))
            rank = max((step.rank for step in earlier), default=0) + 1
            return structs.replace(self, rank=rank)
        if self.rank in ranks:
            raise Invalid(f"{ranks[self.rank]} has rank {self.rank} too. Give each step its own.")
        return self

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


def rank_of(table: Table, name: str | None) -> int:
    """A step that is not on the ladder is below it."""
    return next((step.rank for step in table.all(Step) if fold(step.name) == fold(name or "")), 0)
