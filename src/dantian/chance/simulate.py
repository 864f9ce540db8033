"""Odds by trial. Each trial has its own seed, so the answer is the same on any number of cores."""

from __future__ import annotations

import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from dantian.chance.sample import Sample
from dantian.chance.spread import Odds, Outcome, Tally
from dantian.chance.steps import Steps
from dantian.dice import TooWide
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
    """Where long work runs, and who is told how far it has got."""

    executor: Executor | None = None
    progress: Callable[[int, int], None] | None = None
    steps: Steps | None = None
    """With these, work stops after a moment, and goes on when the question is next asked."""

    def map(self, work: Callable[[T], U], jobs: Iterable[T]) -> Iterator[U]:
        jobs = list(jobs)
        if self.executor is None:
            results: Iterable[U] = map(work, jobs)
        else:
            # `submit` alone, since it is the one method that Dask's client shares.
            results = (f.result() for f in [self.executor.submit(work, job) for job in jobs])
        for done, result in enumerate(results, 1):
            if self.progress:
                self.progress(done, len(jobs))
            yield result

    @property
    def hurried(self) -> bool:
        """Whether this is a first step, which has little time to look for an exact answer."""
        return self.steps is not None and self.steps.taken == 1

    def budget(self, usual: int) -> int:
        """The work that an exact answer may take just now."""
        return usual // _HURRY if self.hurried else usual

    def so_far(self, work: Callable[[T], U], jobs: Iterable[T]) -> list[U]:
        """The results of all the jobs or, in steps, of as many of the first as are done."""
        if self.steps is None:
            return list(self.map(work, jobs))
        jobs, end = list(jobs), time.monotonic() + self.steps.seconds
        found: list[U] = self.steps.recall() or []
        for job in jobs[len(found) :]:
            found.append(work(job))
            if time.monotonic() > end:
                break
        self.steps.keep(found, finished=len(found) == len(jobs))
        return found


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
    pace: float = 0.0
    """Seconds a trial, lately."""
    stopgap: bool = False
    """It stands in while an exact answer is looked for."""
    review: int = _FIRST_REVIEW
    """After so many trials it asks again how many the answer needs."""

    @staticmethod
    def begun(
        trial: Callable[[Tape], T], trials: int | None, seed: int | None, why: str = ""
    ) -> _Simulation[T]:
        """It is to run `trials` trials, or as many as the work budget allows if that is None."""
        check_trials(trials)
        seed = random.SystemRandom().getrandbits(64) if seed is None else seed
        # The first trials run here: they raise any refusal, and measure the work.
        pilot, start = min(trials or _PILOT, _PILOT), time.monotonic()
        outcomes, policies, work = _batch(trial, seed, range(pilot))
        affordable = round(_WORK * pilot / max(work, 1))
        affordable = round(affordable, -2 if affordable > 100 else -1)
        wanted = trials or int(min(max(affordable, _LEAST_TRIALS), USUAL_TRIALS))
        pace = (time.monotonic() - start) / pilot
        return _Simulation(seed, wanted, bool(trials), why, pilot, outcomes, policies, pace)

    def go_on(self, trial: Callable[[Tape], T], workers: Workers, needs: Needs[T] | None) -> None:
        seconds = workers.steps.seconds if workers.steps else math.inf
        last = self.done + max(int(min(seconds / max(self.pace, 1e-6), MOST_TRIALS)), 1)
        while self.done < min(last, self.wanted):
            if not needs or self.fixed:
                self._run(trial, min(last, self.wanted), workers)
                continue
            self._run(trial, min(last, self.wanted, self.review), workers)
            if self.done == self.review:
                # Trials that cost little are run anyway, for the sake of the lesser chances.
                enough = max(needs(self.tally()), self.wanted // 8)
                if enough <= self.done:
                    self.wanted = self.done
                self.review = min(10 * math.ceil(enough / 10), 2 * self.done)

    def _run(self, trial: Callable[[Tape], T], last: int, workers: Workers) -> None:
        count, start = last - self.done, time.monotonic()
        # Each batch costs a journey to another process, so a little work is done here.
        parts = min(math.ceil(count * self.pace / _BATCH_SECONDS / 2) * 2, _BATCHES)
        if count * self.pace < _BATCH_SECONDS:
            parts, workers = 1, HERE
        size = min(math.ceil(count / parts), 5_000)
        batches = [range(first, min(first + size, last)) for first in range(self.done, last, size)]
        for outcomes, policies, _ in workers.map(partial(_batch, trial, self.seed), batches):
            self.outcomes += outcomes
            self.policies |= policies
        self.done, self.pace = last, (time.monotonic() - start) / count

    def tally(self) -> Tally[T]:
        policies = tuple(sorted(self.policies))
        return Tally(dict(self.outcomes), self.done, policies=policies, why=self.why)


def _answered(
    begin: Callable[[], U | _Simulation[T]],
    trial: Callable[[Tape], T],
    workers: Workers,
    needs: Needs[T] | None = None,
) -> U | Tally[T]:
    found: U | _Simulation[T] = (workers.steps and workers.steps.recall()) or begin()
    if isinstance(found, _Simulation):
        found.go_on(trial, workers, needs)
    if workers.steps and isinstance(found, _Simulation) and found.stopgap:
        workers.steps.keep(None, finished=False)
    elif workers.steps:
        finished = not isinstance(found, _Simulation) or found.done == found.wanted
        workers.steps.keep(found, finished=finished)
    return found.tally() if isinstance(found, _Simulation) else found


def simulate(
    trial: Callable[[Tape], Outcome], trials: int | None, seed: int | None, workers: Workers
) -> Odds:
    tally: Tally[Outcome] = _answered(
        lambda: _Simulation.begun(trial, trials, seed), trial, workers
    )
    return tally.odds(tuple)


def exact_or_simulated(
    exact: Callable[[], U],
    trial: Callable[[Tape], T],
    trials: int | None,
    seed: int | None,
    workers: Workers,
    otherwise: int | None = None,
    needs: Needs[T] | None = None,
) -> U | Tally[T]:
    """The odds from `trials` trials if that is given, and else exact ones.

    Past the work budget they are simulated after all: with `otherwise` trials, or what the budget
    allows, or what the answer `needs` if that is less.
    """

    def begin() -> U | _Simulation[T]:
        if trials is not None:
            return _Simulation.begun(trial, trials, seed)
        try:
            return exact()
        except TooWide as wide:
            why = str(wide) or "exact odds would take too long"
        simulation = _Simulation.begun(trial, otherwise, seed, why)
        simulation.stopgap = workers.hurried
        return simulation

    return _answered(begin, trial, workers, needs)
