"""A sweep's answer: in one sentence, as charts, and as the rows of a spreadsheet."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import isclose

from dantian.chance.bars import label, owned_words, short_words, value_words
from dantian.chance.odds_text import assumptions_of, method_of
from dantian.chance.spread import Odds, Spread
from dantian.chance.summary import asked_of, chance_of, chance_words, is_flag, mean_words
from dantian.engine import Block, Chart, Heading, Line, Series
from dantian.errors import Invalid
from dantian.names import capitalised, listed
from dantian.numbers import parse_number
from dantian.seat.studies.dials import Dial

_MOST_SERIES = 6


@dataclass(frozen=True)
class Sweep:
    title: str
    dials: Sequence[Dial]
    points: Sequence[tuple[tuple[str, ...], Odds]]
    fields: Sequence[str]
    whose: str = ""
    planned: int = 0
    """How many points there will be, once it is refined."""

    def _spreads(self, field: str) -> list[Spread]:
        return [odds.spreads.get(field, Spread({"none": 1.0})) for _, odds in self.points]

    def _measures(self, field: str) -> dict[str, list[float | None]]:
        """A number's mean at each point, or else the chance of each word."""
        spreads = self._spreads(field)
        if all(spread.numeric for spread in spreads):
            return {"mean": [float(spread.mean) for spread in spreads]}
        values = dict.fromkeys(value for spread in spreads for value, _ in spread.ordered)
        return {label(v): [float(s.chances.get(v, 0)) for s in spreads] for v in values}

    def _is_flat(self, field: str) -> bool:
        return all(
            isclose(value or 0, values[0] or 0, abs_tol=1e-9)
            for values in self._measures(field).values()
            for value in values
        )

    def _is_news(self, field: str) -> bool:
        """Whether it changes from point to point, and is not just what was varied."""
        settings = zip(*(values for values, _ in self.points), strict=True)
        means = self._measures(field).get("mean")
        return not self._is_flat(field) and all(means != [*map(_cell, each)] for each in settings)

    @property
    def _charted(self) -> list[str]:
        return [*filter(self._is_news, self.fields)] or list(self.fields)

    @property
    def summary(self) -> str:
        """The answer in one sentence: the least and the most that its chief result comes to."""
        if not (charted := self._charted):
            return "Nothing here is left to chance."
        every = [odds for _, odds in self.points]
        spreads = self._spreads(field := asked_of(every, charted) or charted[0])
        subject, measure, worded = self._subject(field, spreads)
        places = range(len(spreads))
        ends = sorted(pick(places, key=lambda n: measure(spreads[n])) for pick in (min, max))
        first, last = (worded(spreads[n], every[n]) for n in ends)
        start, end = (self.points[n][0] for n in ends)
        if len(self.points) == 1:
            return f"With {self._setting(start)}, {subject} is {first}."
        if first == last:
            return f"{capitalised(subject)} is {first} throughout."
        then = f"with {self._setting(end)}" if end[1:] else f"at {end[0]}"
        return f"With {self._setting(start)}, {subject} is {first}; {then}, it is {last}."

    def _subject(
        self, field: str, spreads: Sequence[Spread]
    ) -> tuple[str, Callable[[Spread], float], Callable[[Spread, Odds], str]]:
        """What the sentence is about, how to measure that, and how to word it."""
        name = owned_words(field, self.fields)
        whose = f" for {self.whose}" if self.whose and "'s " not in name else ""
        if all(spread.numeric for spread in spreads):
            owned = f"{self.whose}'s {name}" if whose else name
            return f"the average of {owned}", lambda spread: spread.mean, mean_words
        values = [value for spread in spreads for value, _ in spread.ordered]
        # Of two sides, the one that is named first.
        value = next((v for v in values if self.title.startswith(str(v))), values[0])
        if all(map(is_flag, spreads)):
            value, subject = "true", chance_of(field, name, self.whose)
        elif field == "winner":
            subject = f"the chance of winning for {value}"
        else:
            subject = f"the chance that {name} is {value_words(value)}{whose}"
        return (
            subject,
            lambda spread: spread.probability(value),
            lambda spread, odds: chance_words(spread.probability(value), odds),
        )

    def _setting(self, values: Sequence[str]) -> str:
        pairs = zip(self.dials, values, strict=True)
        return listed(f"{_dial_words(dial)} at {value}" for dial, value in pairs)

    def _unfinished(self) -> list[str]:
        done = len(self.points)
        return [f"Only {done} of {self.planned} points so far."] if done < self.planned else []

    def so_far(self) -> str:
        trials = min((odds.trials for _, odds in self.points if odds.trials), default=0)
        rough = [f"From {trials:,} trials or more:"] if trials else []
        return " ".join([*self._unfinished(), *rough, self.summary])

    def _methods(self) -> Iterator[str]:
        """Each method that was used, told once, with its largest error."""
        worst: dict[str, Odds] = {}
        for _, odds in sorted(self.points, key=lambda p: (-p[1].error, p[1].trials, -p[1].tail)):
            worst.setdefault(odds.method, odds)
        same_start = len({odds.start for _, odds in self.points}) == 1
        for method, odds in worst.items():
            where = ["; ".join(values) for values, each in self.points if each.method == method]
            shared = odds if same_start else replace(odds, start="")
            told = [method_of(odds), *assumptions_of(shared)]
            yield from told if len(worst) == 1 else [f"At {listed(where)}: {' '.join(told)}"]

    def blocks(self) -> Iterator[Block]:
        varied = " and ".join(map(_dial_words, self.dials))
        yield Heading(self.title, (f"as {varied} {'vary' if self.dials[1:] else 'varies'}",))
        yield from map(Line, [self.summary, *self._unfinished(), *self._methods()])
        yield from (self._chart(field, varied) for field in self._charted)
        if flat := [f for f in self.fields if f not in self._charted and self._is_flat(f)]:
            yield Line(f"The same throughout: {listed(owned_words(f, self.fields) for f in flat)}.")

    def _chart(self, field: str, varied: str) -> Chart:
        labels = tuple(", ".join(values) for values, _ in self.points)
        measures, every = self._measures(field), [odds for _, odds in self.points]
        if set(measures) <= {"true", "false"}:
            measures = {"true": measures.get("true") or [0.0] * len(labels)}
        series = [Series(value_words(name), tuple(values)) for name, values in measures.items()]
        series.sort(key=lambda each: -sum(value or 0 for value in each.values))
        unit, places = "", [odds.places for odds in every]
        if all(spread.numeric for spread in self._spreads(field)):
            unit, places = "mean", [*map(Odds.places_of, every, self._spreads(field))]
        caption = f"{short_words(field, self.fields)}, by {varied}"
        return Chart(caption, labels, tuple(series[:_MOST_SERIES]), unit=unit, places=min(places))

    def rows(self) -> Iterator[Sequence[object]]:
        columns = {f"{f} {name}": v for f in self.fields for name, v in self._measures(f).items()}
        yield *(dial.target for dial in self.dials), "method", *columns
        for index, (values, odds) in enumerate(self.points):
            yield *map(_cell, values), odds.method, *(column[index] for column in columns.values())


def _dial_words(dial: Dial) -> str:
    kind, _, key = dial.target.partition(".")
    if kind == "rules":
        return f"the rule {key.replace('_', ' ')}"
    return owned_words(dial.target) if key else dial.target.lstrip("-")


def _cell(text: str) -> object:
    try:
        number = parse_number(text)
    except Invalid:
        return text
    return int(number) if number.denominator == 1 else float(number)
