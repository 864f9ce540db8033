"""Odds by trial. Each trial has its own seed, so the answer is the same on any number of cores."""

from __future__ import annotations

import math
import os
import random
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from dantian.chance.sample import Sample
from dantian.chance.spread import Odds, Outcome, Tally
from dantian.dice import TooWide
from dantian.engine.steps import Steps
from dantian.engine.tape import Tape
from dantian.errors import Invalid

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
U = TypeVar("U")
Needs = Callable[[Tally[T]], int]
"""How many trials an answer needs, going by those so far."""

MOST_TRIALS = 10_000_000
USUAL_TRIALS = 10_000
_LEAST_TRIALS = 40
_PILOT = 10
_WORK = 4_000_000
_BATCHES = 64
_HURRY = 60
_BATCH_SECONDS = 0.1
_FIRST_REVIEW = 100


@dataclass(frozen=True)
class Workers:
    """Where long work runs, and for how long at a time."""

    executor: Executor | None = None
    steps: Steps | None = None
    """With these, work stops after a moment, and goes on when the question is next asked."""

    def map(self, work: Callable[[T], U], jobs: Iterable[T]) -> Iterator[U]:
        if self.executor is None:
            return map(work, jobs)
        # `submit` alone, since it is the one method that Dask's client shares.
        return (future.result() for future in [self.executor.submit(work, job) for job in jobs])

    def for_a_step(self, steps: Steps) -> Workers:
        """Begin the next step. The first does not wait for other processes to start."""
        steps.begin()
        return Workers(self.executor if steps.taken > 1 else None, steps)

    def deadline(self, share: float = 1.0) -> float:
        """When work that starts now, with this share of a step, should stop."""
        return time.monotonic() + share * self.steps.seconds if self.steps else math.inf

    @property
    def hurried(self) -> bool:
        """Whether this is a first step, which has little time to look for an exact answer."""
        return self.steps is not None and self.steps.hurried

    def budget(self, usual: int) -> int:
        """The work that an exact answer may take just now."""
        return usual // _HURRY if self.hurried else usual

    def in_turn(self, parts: Iterable[T]) -> Iterator[T]:
        """All the parts of a question or, in steps, those that are begun, the next, and as many
        more as there is time for."""
        steps, end = self.steps, self.deadline()
        begun = len(steps.parts) if steps else 0
        for place, part in enumerate(parts):
            if steps and place > begun and time.monotonic() > end:
                steps.leave()
                return
            yield part

    def in_time(self, work: Callable[[T], U], jobs: Iterable[T], share: float = 1.0) -> list[U]:
        """The results of all the jobs or, in steps, of the first and as many more as there is
        time for."""
        if self.steps is None:
            return list(self.map(work, jobs))
        end, found, running = self.deadline(share), [], deque[Any]()
        for job in jobs:
            if self.executor is None:
                found.append(work(job))
            else:
                running.append(self.executor.submit(work, job))
                if len(running) > (os.cpu_count() or 1):
                    found.append(running.popleft().result())
            if time.monotonic() > end:
                break
        return found + [future.result() for future in running]


HERE = Workers()


def _batch(
    trial: Callable[[Tape], T], seed: int, numbers: range
) -> tuple[Counter[T], set[str], int]:
    outcomes: Counter[T] = Counter()
    policies: set[str] = set()
    work = 0
    for number in numbers:
        tape = Sample(f"{seed}:{number}")
        outcomes[trial(tape)] += 1
        policies |= tape.policies
        work += tape.work
    return outcomes, policies, work


def check_trials(trials: int | None) -> None:
    if trials is not None and not 1 <= trials <= MOST_TRIALS:
        raise Invalid(f"A simulation takes 1 to {MOST_TRIALS:,} trials.")


@dataclass
class _Simulation(Generic[T]):
    seed: int
    wanted: int
    fixed: bool
    """Whether no fewer will do."""
    why: str = ""
    done: int = 0
    outcomes: Counter[T] = field(default_factory=Counter)
    policies: set[str] = field(default_factory=set)
    work: int = 0
    pace: float = 0.0
    """Seconds a trial, lately."""
    review: int = _PILOT
    """After so many trials it asks again how many are wanted."""
    stopgap: bool = False
    """It stands in while an exact answer is looked for."""
    rough: bool = False
    """Its trials cut corners, and are not to be kept."""
    least: int = 2
    """No step ends with fewer trials."""

    @staticmethod
    def of(trials: int | None, seed: int | None) -> _Simulation[T]:
        """It is to run `trials` trials, or as many as the work budget allows if that is None."""
        check_trials(trials)
        seed = random.SystemRandom().getrandbits(64) if seed is None else seed
        return _Simulation(seed, trials or USUAL_TRIALS, bool(trials))

    def go_on(self, trial: Callable[[Tape], T], workers: Workers, needs: Needs[T] | None) -> None:
        end = workers.deadline()
        while self.done < self.wanted:
            if self.done < _PILOT:
                # The first trials run here: they raise any refusal, and measure the work.
                self._run(trial, 1, HERE)
            else:
                left = (self.wanted if self.fixed else min(self.wanted, self.review)) - self.done
                in_time = (end - time.monotonic()) / max(self.pace, 1e-6)
                self._run(trial, int(min(left, max(in_time, 1))), workers)
            if self.done == self.review and not self.fixed:
                self._think_again(needs)
            if self.done >= self.least and time.monotonic() > end:
                return

    def _think_again(self, needs: Needs[T] | None) -> None:
        if self.done == _PILOT:
            affordable = round(_WORK * _PILOT / max(self.work, 1))
            affordable = round(affordable, -2 if affordable > 100 else -1)
            self.wanted = min(max(affordable, _LEAST_TRIALS), USUAL_TRIALS)
            self.review, self.fixed = _FIRST_REVIEW, needs is None
        elif needs:
            # Trials that cost little are run anyway, for the sake of the lesser chances.
            if (enough := max(needs(self.tally()), self.wanted // 8)) <= self.done:
                self.wanted = self.done
            self.review = min(10 * math.ceil(enough / 10), 2 * self.done)

    def _run(self, trial: Callable[[Tape], T], count: int, workers: Workers) -> None:
        start, last = time.monotonic(), self.done + count
        # Each batch costs a journey to another process, so a little work is done here.
        parts = min(2 * math.ceil(count * self.pace / _BATCH_SECONDS / 2), _BATCHES)
        if count * self.pace < _BATCH_SECONDS:
            parts, workers = 1, HERE
        size = min(math.ceil(count / parts), 5_000)
        batches = [range(first, min(first + size, last)) for first in range(self.done, last, size)]
        for outcomes, policies, work in workers.map(partial(_batch, trial, self.seed), batches):
            self.outcomes.update(outcomes)
            self.policies |= policies
            self.work += work
        self.done, self.pace = last, (time.monotonic() - start) / count

    def tally(self) -> Tally[T]:
        policies = tuple(sorted(self.policies))
        return Tally(dict(self.outcomes), self.done, policies=policies, why=self.why)


def _gone_on(
    simulation: _Simulation[T], trial: Callable[[Tape], T], workers: Workers, needs: Needs[T] | None
) -> Tally[T]:
    simulation.go_on(trial, workers, needs)
    if workers.steps:
        finished = simulation.done == simulation.wanted and not simulation.stopgap
        workers.steps.keep(simulation, finished=finished)
    return simulation.tally()


def simulate(
    trial: Callable[[Tape], Outcome], trials: int | None, seed: int | None, workers: Workers
) -> Odds:
    simulation = (workers.steps and workers.steps.recall()) or _Simulation.of(trials, seed)
    return _gone_on(simulation, trial, workers, None).odds(tuple)


def exact_or_simulated(
    exact: Callable[[], U],
    trial: Callable[[Tape], T],
    trials: int | None,
    seed: int | None,
    workers: Workers,
    otherwise: int | None = None,
    needs: Needs[T] | None = None,
    rough: Callable[[Tape], T] | None = None,
) -> U | Tally[T]:
    """The odds from `trials` trials if that is given, and else exact ones.

    Past the work budget they are simulated after all: with `otherwise` trials, or what the budget
    allows, or what the answer `needs` if that is less. A first step runs any `rough` trial in its
    place, and those are not kept.
    """
    steps = workers.steps
    found: U | _Simulation[T] | None = steps.recall() if steps else None
    if found is None and trials is not None:
        found = _Simulation.of(trials, seed)
    elif found is None or (isinstance(found, _Simulation) and found.stopgap):
        try:
            found = exact()
        except TooWide as wide:
            if not isinstance(found, _Simulation):
                found = _Simulation.of(otherwise, seed)
            elif found.rough:
                found = replace(_Simulation.of(otherwise, seed), least=found.least)
            found.why = str(wide) or "exact odds would take too long"
            found.stopgap = workers.hurried
            if rough and found.stopgap:
                found.rough, found.least, trial = True, _PILOT, rough
    if isinstance(found, _Simulation):
        return _gone_on(found, trial, workers, needs)
    if steps:
        steps.keep(found, finished=True)
    return found
