"""Is this fair? One action's odds while a sheet's field, an option or a house rule varies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

from msgspec import structs

from dantian.chance.odds_text import label, method_of
from dantian.chance.simulate import HERE, Sample, Workers
from dantian.chance.spread import Odds, Spread
from dantian.engine import Block, Chart, Heading, Line, Series, Table
from dantian.engine.schema.fields import steps, value_at
from dantian.engine.schema.shapes import spelled_key
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Invalid, Refused, Way
from dantian.names import match
from dantian.numbers import figure, parse_number
from dantian.play.catalogue import action_for
from dantian.play.permission import THE_GM, Who
from dantian.seat.studies.forecast import forecast
from dantian.sheets import edits
from dantian.sheets.layout import Sight
from dantian.store.mint import scratch_mint
from dantian.store.steps import Play

MOST_POINTS = 200
_RANGE = re.compile(r"(.+?)\.\.(.+?)(?::(.+))?")
_MOST_SERIES = 6


@dataclass(frozen=True)
class Dial:
    """What varies: "NAME.FIELD", "rules.KEY" or one of the action's options, and its values."""

    target: str
    values: tuple[str, ...]

    @staticmethod
    def parse(text: str) -> "Dial":
        target, equals, values = (part.strip() for part in text.partition("="))
        if not (target and equals and values):
            raise Invalid(f'Write "{text}" as WHAT=1..5, WHAT=0.5..2:0.25 or WHAT=a,b,c.')
        return Dial(target, tuple(v for part in values.split(",") for v in _values(part.strip())))

    def turned(self, world: World, call: Play, value: str, who: Who) -> tuple[World, Play]:
        if "." in self.target:
            known = as_known(world, who.viewer)
            key, path = known.locate_field(self.target)
            if who.viewer:
                # Only what the seat can read may be varied, or a refusal would tell the rest.
                value_at(Sight(world, who.viewer).values(key), steps(path)[0])
            table: Table[Any] = Table(world, Sample(""))
            record = world.get(world.key_with(known.id_of(key) or "") or key)
            assert record
            edits.set_(table, record, (f"{path}={value}",))
            mint = scratch_mint()
            return table.world.saved(lambda _: mint.sheet(public=True)), call
        options = {
            spelled_key(p.word): p for p in action_for(world.game, call.action).parameters.values()
        }
        option = options[match(spelled_key(self.target.lstrip("-")), options, "option")]
        return world, structs.replace(call, args=call.args | {option.name: value})


def _values(text: str) -> Iterator[str]:
    if not (parts := _RANGE.fullmatch(text)):
        yield text
        return
    low, high, step = (parse_number(part or "1") for part in parts.groups())
    if step <= 0 or not 0 <= (high - low) / step < MOST_POINTS:
        raise Invalid(f"A range runs upward, in at most {MOST_POINTS} steps; not {text}.")
    yield from (figure(low + step * n) for n in range((high - low) // step + 1))


@dataclass(frozen=True)
class Sweep:
    title: str
    dials: Sequence[Dial]
    points: Sequence[tuple[tuple[str, ...], Odds]]
    fields: Sequence[str]

    def _measures(self, field: str) -> dict[str, list[float | None]]:
        """A number's mean at each point, or else the chance of each word."""
        spreads = [odds.spreads.get(field, Spread({"none": 1.0})) for _, odds in self.points]
        if all(spread.numeric for spread in spreads):
            return {"mean": [float(spread.mean) for spread in spreads]}
        values = dict.fromkeys(value for spread in spreads for value, _ in spread.ordered)
        return {label(v): [float(s.chances.get(v, 0)) for s in spreads] for v in values}

    def blocks(self) -> Iterator[Block]:
        varied = " and ".join(dial.target for dial in self.dials)
        yield Heading(self.title, (f"as {varied} varies",))
        yield from map(Line, dict.fromkeys(method_of(odds) for _, odds in self.points))
        labels = tuple(", ".join(values) for values, _ in self.points)
        for field in self.fields:
            measures = self._measures(field)
            series = [Series(name, tuple(values)) for name, values in measures.items()]
            series.sort(key=lambda each: -sum(value or 0 for value in each.values))
            caption = f"{field.replace('_', ' ').capitalize()}, by {varied}"
            yield Chart(
                caption, labels, tuple(series[:_MOST_SERIES]), unit="mean" * ("mean" in measures)
            )

    def rows(self) -> Iterator[Sequence[object]]:
        columns = {f"{f} {name}": v for f in self.fields for name, v in self._measures(f).items()}
        yield *(dial.target for dial in self.dials), "method", *columns
        for index, (values, odds) in enumerate(self.points):
            yield *map(_cell, values), odds.method, *(column[index] for column in columns.values())


def _cell(text: str) -> object:
    try:
        number = parse_number(text)
    except Invalid:
        return text
    return int(number) if number.denominator == 1 else float(number)


def _point(trials: int | None, who: Who, setting: tuple[World, Play]) -> Odds:
    return forecast(*setting, trials=trials, who=who)


def sweep(
    world: World,
    call: Play,
    vary: Sequence[str],
    *,
    fields: Sequence[str] = (),
    trials: int | None = None,
    workers: Workers = HERE,
    who: Who = THE_GM,
) -> Sweep:
    """The action's odds at every combination of the varied values. Points share one seed."""
    dials = [*map(Dial.parse, vary)]
    settings: list[tuple[tuple[str, ...], tuple[World, Play]]] = []
    if not dials:
        raise Invalid("Nothing is set to vary.", Way("say what does", "vary"))
    for values in product(*(dial.values for dial in dials)):
        if len(settings) == MOST_POINTS:
            raise Invalid(f"A sweep takes at most {MOST_POINTS} points.")
        setting = world, call
        for dial, value in zip(dials, values, strict=True):
            try:
                setting = dial.turned(*setting, value, who)
            except Refused as error:
                raise error.within(f"{dial.target}={value}") from None
        settings.append((values, setting))
    found = list(workers.map(partial(_point, trials, who), (setting for _, setting in settings)))
    known = list(dict.fromkeys(field for odds in found for field in odds.spreads))
    points = [
        (values, replace(odds, title=", ".join(values)))
        for (values, _), odds in zip(settings, found, strict=True)
    ]
    varying = [
        f
        for f in known
        if len({v for odds in found if f in odds.spreads for v in odds[f].chances}) > 1
    ]
    chosen = [match(field, known, "result") for field in fields] or varying or known
    return Sweep(found[0].title, dials, points, chosen)
