"""Odds by trial. Each trial has its own seed, so the answer is the same on any number of cores."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from dantian.chance.spread import Odds, Outcome, Tally
from dantian.dice import Draw, TooWide
from dantian.dice.sources import seeded_dice
from dantian.engine.audience import EVERYONE, Audience
from dantian.engine.choices import Pause, Policy, Question
from dantian.engine.tape import Tape
from dantian.errors import Invalid

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
U = TypeVar("U")

MOST_TRIALS = 10_000_000
USUAL_TRIALS = 10_000
_LEAST_TRIALS = 40
_PILOT = 10
_WORK = 4_000_000
_DRAW_WORK = 20
_BATCHES = 64


class Sample(Tape):
    """A tape of seeded dice, on which policies answer."""

    def __init__(self, seed: str) -> None:
        super().__init__()
        self._source = seeded_dice(seed)
        self.work = 0

    def draw(self, draw: Draw[Any], label: str, to: Audience = EVERYONE) -> tuple[Any, None]:
        self.work += _DRAW_WORK
        return draw.read(self._dice), None

    def _dice(self, count: int, sides: int) -> Any:
        self.work += count
        return self._source(count, sides)


class Rehearsal(Sample):
    """A tape for finding out what an action might do, on dice that count for nothing."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self._random = random.Random(seed)

    def unanswered(self, question: Question, policy: Policy[Any] | None) -> Any:
        if question.kind == "pick":
            return self._random.choice(question.options)
        if policy:
            return policy.choose()
        if question.kind == "division":
            return question.accept(f"{question.options[0]}={question.high}")
        if question.kind == "number":
            return question.low
        raise Pause(question)


@dataclass(frozen=True)
class Workers:
    """Where long work runs, and who is told how far it has got."""

    executor: Executor | None = None
    progress: Callable[[int, int], None] | None = None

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


def _sampled(
    trial: Callable[[Tape], T], trials: int | None, seed: int | None, workers: Workers
) -> Tally[T]:
    """Run `trials` trials, or as many as the work budget allows if that is None."""
    check_trials(trials)
    seed = random.SystemRandom().getrandbits(64) if seed is None else seed
    # The first trials run here: they raise any refusal, and measure the work.
    pilot = min(trials or _PILOT, _PILOT)
    outcomes, policies, work = _batch(trial, seed, range(pilot))
    if trials is None:
        affordable = round(_WORK * pilot / max(work, 1))
        affordable = round(affordable, -2 if affordable > 100 else -1)
        trials = int(min(max(affordable, _LEAST_TRIALS), USUAL_TRIALS))
    size = min(max((trials - pilot) // _BATCHES, 5), 5_000)
    batches = [range(start, min(start + size, trials)) for start in range(pilot, trials, size)]
    for more, assumed, _ in workers.map(partial(_batch, trial, seed), batches):
        outcomes += more
        policies |= assumed
    return Tally(outcomes, trials, policies=tuple(sorted(policies)))


def simulate(
    trial: Callable[[Tape], Outcome], trials: int | None, seed: int | None, workers: Workers
) -> Odds:
    return _sampled(trial, trials, seed, workers).odds(tuple)


def exact_or_simulated(
    exact: Callable[[], U],
    trial: Callable[[Tape], T],
    trials: int | None,
    seed: int | None,
    workers: Workers,
    otherwise: int | None = None,
) -> U | Tally[T]:
    """The odds from `trials` trials if that is given, and else exact ones.

    Past the work budget they are simulated after all, with `otherwise` trials or what it allows.
    """
    if trials is not None:
        return _sampled(trial, trials, seed, workers)
    try:
        return exact()
    except TooWide as wide:
        why = str(wide) or "exact odds would take too long"
    return replace(_sampled(trial, otherwise, seed, workers), why=why)
