"""Odds as an answer: one distribution for each value of a result, and how they were found."""

from __future__ import annotations

import dataclasses
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from dantian.engine.schema.plain import plain

Outcome = tuple[tuple[str, Any], ...]
"""A result laid flat: each number, word and flag with its dotted name."""

Method = Literal["exact", "approximate", "simulated"]

T = TypeVar("T")

NOT_REACHED = "not reached"
QUANTILES = {"5%": 0.05, "25%": 0.25, "50%": 0.5, "75%": 0.75, "95%": 0.95}
_Z95 = 1.959963984540054
_T95 = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 5: 2.571}


def outcome_of(result: object) -> Outcome:
    return tuple(_flat("", plain(result) or {}))


def _flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and value and not any(isinstance(v, str) for v in value):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, held in value.items():
            yield from _flat(f"{name}.{key}" if name else key, held)
    elif isinstance(value, list):
        yield name, ", ".join(str(worded(held)) for held in value) or "none"
    else:
        yield name, worded(value)


def worded(value: Any) -> Any:
    """Turn True, False and None into words, so that they are not counted as 1 and 0."""
    return str(value).lower() if value is None or isinstance(value, bool) else value


@dataclass(frozen=True)
class Spread:
    """The chance of each value. `trials` is 0 when they are exact."""

    chances: Mapping[Any, Any]
    trials: int = 0

    @cached_property
    def numeric(self) -> bool:
        return not any(isinstance(value, str) for value in self.chances)

    @cached_property
    def ordered(self) -> list[tuple[Any, Any]]:
        """Numbers from the lowest, then words from the likeliest."""
        items = self.chances.items()
        words = sorted((i for i in items if isinstance(i[0], str)), key=lambda i: (-i[1], i[0]))
        return sorted(i for i in items if not isinstance(i[0], str)) + words

    @cached_property
    def mean(self) -> Any:
        return _total(value * chance for value, chance in self.ordered)

    @cached_property
    def deviation(self) -> float:
        mean = float(self.mean)
        return math.sqrt(math.fsum((v - mean) ** 2 * float(p) for v, p in self.ordered))

    def among_numbers(self) -> Spread:
        """The spread of the numeric values alone."""
        held = {value: p for value, p in self.chances.items() if not isinstance(value, str)}
        total = sum(held.values())
        return Spread({value: p / total for value, p in held.items()}, round(self.trials * total))

    def probability(self, value: Any) -> Any:
        return self.chances.get(worded(value), 0)

    def at_least(self, value: Any) -> Any:
        return min(_total(p for v, p in self.chances.items() if v >= value), 1)

    def at_most(self, value: Any) -> Any:
        return min(_total(p for v, p in self.chances.items() if v <= value), 1)

    def quantile(self, share: float) -> Any:
        """The least value that this share of results does not exceed."""
        sums = accumulate(chance for _, chance in self.ordered)
        reached = (v for (v, _), s in zip(self.ordered, sums, strict=True) if s >= share - 1e-12)
        return next(reached, self.ordered[-1][0])

    def interval(self, value: Any) -> tuple[float, float]:
        """The Wilson 95% interval of a simulated chance."""
        chance, pull = self.probability(value), _Z95**2 / self.trials
        half = math.sqrt(pull * chance * (1 - chance) + pull**2 / 4)
        return max((chance + pull / 2 - half) / (1 + pull), 0), min(
            (chance + pull / 2 + half) / (1 + pull), 1
        )

    def mean_interval(self) -> tuple[float, float]:
        return self.mean - self.margin, self.mean + self.margin

    @property
    def margin(self) -> float:
        """How far a simulated mean may be from the truth, 95 times in 100."""
        return margin_of_mean(self.deviation, self.trials) if self.trials else 0.0


def places_for(margin: float) -> int:
    """The decimal places, up to two, that are worth printing of a number with this margin.

    >>> [places_for(margin) for margin in (0, 0.04, 0.1, 0.4, 0.7, 12)]
    [2, 2, 1, 1, 0, 0]
    """
    return 2 if margin < 0.05 else 1 if margin < 0.5 else 0


def margin_of_mean(deviation: float, trials: int) -> float:
    """Half the 95% interval of the mean of some trials, given their own standard deviation.

    Few trials understate their spread, so this takes Student's t, by Fisher's expansion.
    """
    free, z = max(trials - 1, 1), _Z95
    terms = z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
    last = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    t = _T95.get(free) or sum(term / free**power for power, term in enumerate((*terms, last)))
    return t * deviation / math.sqrt(free)


def _total(terms: Iterable[Any]) -> Any:
    terms = list(terms)
    if not terms or not isinstance(terms[0], Fraction):
        return math.fsum(terms)
    # Adding them one by one would reduce a huge fraction each time.
    scale = math.lcm(*{term.denominator for term in terms})
    return Fraction(sum(term.numerator * (scale // term.denominator) for term in terms), scale)


class Skip(NamedTuple):
    """A line of a plan that is sometimes not played."""

    line: int
    text: str
    cause: str
    chance: float
    """The chance that it is skipped for this cause at least once."""
    times: float
    """How often, on average."""


@dataclass(frozen=True)
class Odds:
    """The spread of each value of a result."""

    spreads: Mapping[str, Spread]
    title: str = ""
    trials: int = 0
    tail: float = 0.0
    """The probability that exact odds leave out."""
    policies: tuple[str, ...] = ()
    why: str = ""
    """Why they are not exact, when that was not asked for."""
    reading: str = ""
    """How a dice expression was understood."""
    error: float = 0.0
    """How far an approximate chance may be from the truth."""
    start: str = ""
    """What is already spent in the state that they start from."""
    goal: str = ""
    """A plan's goal, as it was understood."""
    aim: str = ""
    """That goal as a clause of a sentence."""
    unit: str = "repeat"
    """The unit in which the time to that goal is counted."""
    horizon: int = 0
    """The most of them that were played."""
    heading: str = ""
    """What readers see in place of the title, when these odds stand alone."""
    caution: str = ""
    """What must be known not to be misled by the answer, which it follows at once."""
    notes: tuple[str, ...] = ()
    skips: tuple[Skip, ...] = ()
    called: Mapping[int, str] = dataclasses.field(default_factory=dict)
    """What readers know each line of a plan as, by its number."""
    risks: frozenset[str] = frozenset()
    """The fields that are a plan's cost, and not its purpose."""
    unsaid: frozenset[str] = frozenset()
    """The fields that would tell a reader nothing."""
    minor: frozenset[str] = frozenset()
    """The fields that get a line of a table, and no chart."""
    whose: str = ""
    """The character whose chances they are."""

    @property
    def method(self) -> Method:
        return "simulated" if self.trials else "approximate" if self.error else "exact"

    @property
    def margin(self) -> float:
        """How far any chance may be from the truth."""
        return 0.98 / math.sqrt(self.trials) if self.trials else self.error

    @property
    def places(self) -> int:
        """The decimal places that a chance is good to, as a percentage."""
        return places_for(100 * self.margin)

    def places_of(self, spread: Spread) -> int:
        """The same for a mean. It keeps its tenths until it could be a whole one out, and -1
        stands for tens."""
        if spread.margin >= 1:
            return -math.floor(math.log10(spread.margin))
        places = max(places_for(spread.margin), 1)
        return min(places, 1) if self.error else places

    def __getitem__(self, field: str) -> Spread:
        return self.spreads[field]


@dataclass(frozen=True)
class Tally(Generic[T]):
    """Whole results, each with its chance or with how many of the trials gave it."""

    weights: Mapping[T, float]
    trials: int = 0
    tail: float = 0.0
    policies: tuple[str, ...] = ()
    why: str = ""

    def chances(self) -> Iterator[tuple[T, float]]:
        return ((result, weight / (self.trials or 1)) for result, weight in self.weights.items())

    def odds(self, outcome: Callable[[T], Outcome]) -> Odds:
        weights = defaultdict[Outcome, float](float)
        for result, weight in self.weights.items():
            weights[outcome(result)] += weight
        spreads = _spreads_of(weights, self.trials)
        return Odds(spreads, "", self.trials, self.tail, self.policies, self.why)


def _spreads_of(weights: Mapping[Outcome, float], trials: int = 0) -> dict[str, Spread]:
    """Split whole outcomes into fields. A field that an outcome lacks counts as "none"."""
    fields = dict.fromkeys(field for outcome in weights for field, _ in outcome)
    terms: dict[str, defaultdict[Any, list[float]]] = {f: defaultdict(list) for f in fields}
    for outcome, weight in weights.items():
        values = dict(outcome)
        for field in fields:
            terms[field][values.get(field, "none")].append(weight)
    return {
        field: Spread({v: math.fsum(parts) / (trials or 1) for v, parts in held.items()}, trials)
        for field, held in terms.items()
        # An empty list in some outcomes and numbers in others: the numbers tell it all.
        if not any(other.startswith(f"{field}.") for other in fields)
    }
