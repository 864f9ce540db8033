"""What a sweep varies, and the world or the action with it set to each value."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec import structs

from dantian.chance.sample import Sample
from dantian.engine import Sheet, Table
from dantian.engine.schema.fields import assign, steps
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import fields_of, spelled_key
from dantian.engine.sheets import GMS_OWN
from dantian.engine.world import World
from dantian.errors import Forbidden, Invalid
from dantian.names import match, same
from dantian.numbers import figure, parse_number
from dantian.play.catalogue import action_for
from dantian.seat.studies.watch import (
    known_fields,
    locate_field,
)
from dantian.sheets import edits
from dantian.store.ids import scratch_ids
from dantian.store.steps import Play

MOST_POINTS = 200
_RANGE = re.compile(r"(.+?)\.\.(.+?)(?::(.+))?")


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
