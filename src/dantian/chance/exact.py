"""Exact odds, by rerunning a rule down every branch of its dice."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Any, TypeVar

from dantian.chance.spread import Tally
from dantian.dice import Draw, TooWide
from dantian.engine.audience import EVERYONE, Audience
from dantian.engine.tape import Tape

T = TypeVar("T")
State = TypeVar("State")

BUDGET = 150_000
"""Work is counted in draws and runs, never in seconds, so the method is the same on any machine."""

_NEGLIGIBLE = 1e-17
_SETTLED = 1e-13

Branches = list[tuple[Any, float]]


@lru_cache(maxsize=256)
def _branches(draw: Draw[Any]) -> Branches:
    likely = [item for item in draw.distribution().items() if item[1] > _NEGLIGIBLE]
    return sorted(likely, key=lambda item: -item[1])


class Walk(Tape):
    """A tape that takes a different branch on each run, likeliest first, within a budget."""

    def __init__(self, budget: int = BUDGET) -> None:
        super().__init__()
        self._left = budget
        self._forks: list[Branches] = []
        self._taken: list[int] = []
        self._depth = 0

    def draw(self, draw: Draw[Any], label: str, to: Audience = EVERYONE) -> tuple[Any, None]:
        self._spend(1)
        if self._depth == len(self._forks):
            self._forks.append(_branches(draw))
            self._taken.append(0)
        self._depth += 1
        return self._forks[self._depth - 1][self._taken[self._depth - 1]][0], None

    def glance(self, run: Callable[[Tape], T]) -> tuple[T, int]:
        """The outcome down the likeliest branch, and about how much work all of them would be."""
        outcome, _ = next(self.each(run))
        return outcome, math.prod(map(len, self._forks)) * (len(self._forks) + 1)

    def check_affords(self, work: float) -> None:
        if work > self._left:
            raise TooWide

    def enter_loop(self) -> None:
        raise TooWide("it repeats until it ends")

    def each(self, run: Callable[[Tape], T], chance: float = 1.0) -> Iterator[tuple[T, float]]:
        """Every outcome of `run`, with its chance multiplied by the chance of starting here."""
        self._forks, self._taken = [], []
        while True:
            self._depth = 0
            self._spend(1)
            outcome = run(self)
            if not any(self._taken) and math.prod(map(len, self._forks)) > 2 * self._left:
                raise TooWide
            yield outcome, chance * self._chance()
            if not self._advance(chance):
                return

    def tally(self, results: Iterable[tuple[T, float]]) -> Tally[T]:
        """The results that this walk reached, with what it left out as the tail."""
        weights = defaultdict[T, float](float)
        for result, chance in results:
            weights[result] += chance
        tail = max(1 - math.fsum(weights.values()), 0.0)
        return Tally(weights, tail=tail, policies=tuple(sorted(self.policies)))

    def _chance(self) -> float:
        return math.prod(fork[i][1] for fork, i in zip(self._forks, self._taken, strict=True))

    def _advance(self, chance: float) -> bool:
        while self._forks:
            self._taken[-1] += 1
            if self._taken[-1] < len(self._forks[-1]) and chance * self._chance() > _NEGLIGIBLE:
                return True
            del self._forks[-1], self._taken[-1]
        return False

    def _spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise TooWide


def advance(
    walk: Walk,
    states: list[tuple[State, float]],
    step: Callable[[State, Tape], State],
    identity: Callable[[State], Hashable],
    ahead: float = 0.0,
) -> list[tuple[State, float]]:
    """One step from each of several states, with equal results merged.

    It gives up as soon as they are too many for the work that lies `ahead` of each.
    """
    merged: dict[Hashable, tuple[State, float]] = {}
    if sum(chance for _, chance in states) < _SETTLED:
        return []
    for state, start in states:
        for after, chance in walk.each(partial(step, state), start):
            key = identity(after)
            merged[key] = after, chance + (merged[key][1] if key in merged else 0.0)
        walk.check_affords(len(merged) * ahead)
    return list(merged.values())
