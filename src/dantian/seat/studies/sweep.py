"""Is this fair? One action's odds while a sheet's field, an option or a house rule varies."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

from msgspec import structs

from dantian.chance.bars import field_words, label, value_words
from dantian.chance.odds_text import method_of
from dantian.chance.sample import Sample
from dantian.chance.simulate import HERE, Workers
from dantian.chance.spread import Odds, Spread, Tally
from dantian.engine import Block, Chart, Heading, Line, Series, Sheet, Table
from dantian.engine.schema.fields import assign, steps
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import fields_of, spelled_key
from dantian.engine.sheets import GMS_OWN
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Forbidden, Invalid, Refused, Way
from dantian.names import listed, match, same
from dantian.numbers import figure, parse_number
from dantian.play.catalogue import action_for
from dantian.play.permission import THE_GM, Who
from dantian.seat.studies.forecast import Ending, allowed, prospect
from dantian.seat.studies.lines import Stage
from dantian.seat.studies.watch import (
    Move,
    Watch,
    known_fields,
    locate_field,
    moved,
    worth_watching,
)
from dantian.sheets import edits
from dantian.store.ids import scratch_ids
from dantian.store.steps import Play

MOST_POINTS = 200
_RANGE = re.compile(r"(.+?)\.\.(.+?)(?::(.+))?")
_MOST_SERIES = 6
_MOST_CHANGES = 4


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

    def turned(self, known: World, call: Play, value: str) -> tuple[World, Play]:
        if "." in self.target:
            return _with_value(known, self.target, value), call
        options = {
            spelled_key(p.word): p for p in action_for(known.game, call.action).parameters.values()
        }
        option = options[match(spelled_key(self.target.lstrip("-")), options, "option")]
        return known, structs.replace(call, args=call.args | {option.name: value})


def _with_value(known: World, target: str, value: str) -> World:
    key, path = locate_field(known, target)
    table: Table[Any] = Table(known, Sample(""))
    record = known.get(key)
    assert record
    if isinstance(record, Sheet) and spelled_key(steps(path)[0]) not in record.__struct_fields__:
        counters = known_fields(record).get("counters", ())
        path = f'counters."{name}"' if (name := same(path, counters)) else path
    if not known.veiled:
        edits.set_(table, record, (f"{path}={value}",))
        ids = scratch_ids()
        return table.world.saved(lambda _: ids.sheet(public=True))
    # Only the one field is read back, and against what the seat knows, so no refusal tells more.
    shape, fields = fields_of(type(record)), known_fields(record)
    field = shape.field(steps(path)[0])
    if field not in fields or field in (*GMS_OWN, "name"):
        raise Forbidden("Only the GM can vary that.")
    values = {field: plain(fields[field], exact=True)}
    assign(values, shape, f"{path}={value}")
    new = shape.shapes[field].read(values[field], partial(known.lookup, prefix=False))
    varied = table.update(record, **{field: new})
    with suppress(Forbidden):
        table.save(varied.revised(table, record).settle(table))
    return table.world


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

    def _methods(self) -> Iterator[str]:
        """Each method that was used, told once, with its largest error."""
        worst: dict[str, Odds] = {}
        for _, odds in sorted(self.points, key=lambda p: (-p[1].error, p[1].trials, -p[1].tail)):
            worst.setdefault(odds.method, odds)
        same_start = len({odds.start for _, odds in self.points}) == 1
        for method, odds in worst.items():
            where = ["; ".join(values) for values, each in self.points if each.method == method]
            told = method_of(odds if same_start else replace(odds, start=""))
            yield told if len(worst) == 1 else f"At {listed(where)}: {told}"

    def blocks(self) -> Iterator[Block]:
        varied = " and ".join(dial.target for dial in self.dials)
        yield Heading(self.title, (f"as {varied} {'vary' if self.dials[1:] else 'varies'}",))
        yield from map(Line, self._methods())
        labels = tuple(", ".join(values) for values, _ in self.points)
        for field in self.fields:
            measures = self._measures(field)
            if set(measures) <= {"true", "false"}:
                measures = {"true": measures.get("true") or [0.0] * len(labels)}
            series = [Series(value_words(name), tuple(values)) for name, values in measures.items()]
            series.sort(key=lambda each: -sum(value or 0 for value in each.values))
            caption = f"{field_words(field, self.fields)}, by {varied}"
            yield Chart(
                caption,
                labels,
                tuple(series[:_MOST_SERIES]),
                unit="mean" if "mean" in measures else "",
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


def _point(
    trials: int | None, who: Who, watches: Sequence[Watch], setting: tuple[World, Play]
) -> tuple[str, Odds | Tally[Ending]]:
    return prospect(*setting, who.viewer, watches, trials)


def sweep(
    world: World,
    call: Play,
    vary: Sequence[str],
    *,
    fields: Sequence[str] = (),
    watch: Sequence[str] = (),
    trials: int | None = None,
    workers: Workers = HERE,
    who: Who = THE_GM,
) -> Sweep:
    """The action's odds at every combination of the varied values. Points share one seed.

    It reports the result's `fields` and the sheets' values to `watch`; or else whatever varies.
    """
    dials, known = [*map(Dial.parse, vary)], as_known(world, who.viewer)
    settings: dict[tuple[str, ...], tuple[World, Play]] = {}
    if not dials:
        raise Invalid("Nothing is set to vary.", Way("say what does", "vary"))
    for values in product(*(dial.values for dial in dials)):
        if len(settings) == MOST_POINTS:
            raise Invalid(f"A sweep takes at most {MOST_POINTS} points.")
        varied, play = known, call
        for dial, value in zip(dials, values, strict=True):
            try:
                varied, play = dial.turned(varied, play, value)
            except Refused as error:
                raise error.within(f"{dial.target}={value}") from None
        settings[values] = varied, allowed(world, play, who)
    watches = []
    if watch:
        stage = Stage(varied, who)
        watches = [*map(stage.reader([[stage.line(play, 1)]]).watch, watch)]
    found = workers.so_far(partial(_point, trials, who, watches), settings.values())
    tallies = [each for _, each in found if isinstance(each, Tally)]
    changes = worth_watching(ending[1] for tally in tallies for ending in tally.weights)
    points = [
        (values, replace(_odds(each, changes, settings[values][0]), title=", ".join(values)))
        for values, (_, each) in zip(settings, found, strict=False)
    ]
    chosen = _chosen([odds for _, odds in points], fields, watches, changes)
    return Sweep(found[0][0], dials, points, chosen)


def _odds(found: Odds | Tally[Ending], changes: Sequence[Move], start: World) -> Odds:
    if isinstance(found, Odds):
        return found
    # What is varied starts from another value at each point.
    own = {move.field: move for _, ending in found.weights for move in ending}
    starts = [own.get(move.field) or _unmoved(move, start) for move in changes]
    return found.odds(lambda ending: ending[0] + moved(ending[1], starts))


def _unmoved(move: Move, start: World) -> Move:
    with suppress(Refused):
        was = Watch.parse(start, move.field).read(start)
        return move._replace(was=was) if type(was) in (int, float) else move
    return move


def _chosen(
    points: Sequence[Odds], fields: Sequence[str], watches: Sequence[Watch], changes: Sequence[Move]
) -> list[str]:
    every = list(dict.fromkeys(field for odds in points for field in odds.spreads))
    if fields or watches:
        asked = [f for f in every for w in map(str, watches) if f == w or f.startswith(f"{w}.")]
        return [*(match(field, every, "result") for field in fields), *asked]
    varying = [
        f
        for f in every
        if len({v for odds in points if f in odds.spreads for v in odds[f].chances}) > 1
    ]
    lesser = [move.field for move in changes if move.field in varying][_MOST_CHANGES:]
    return [field for field in varying if field not in lesser] or every
