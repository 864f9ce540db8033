"""Finding a record by name, and a value in it by a dotted path such as `skills.Cycling.level`."""

import re
import tomllib
from typing import Any

from dantian.engine.game import Waiting
from dantian.engine.house import HouseRules
from dantian.engine.plain import plain
from dantian.engine.shapes import (
    Either,
    Expanded,
    Fields,
    Keyed,
    Lookup,
    Many,
    Maybe,
    Shape,
    Text,
    bare,
    fields_of,
    spelled_key,
    trusting,
)
from dantian.engine.sheets import Key, Record
from dantian.engine.world import World
from dantian.errors import Ambiguous, Invalid, Refused
from dantian.names import fold, listed, match, same
from dantian.numbers import parse_number

_STEP = re.compile(r'\s*"([^"]*)"\s*|([^.]+)')
_ASSIGNMENT = re.compile(r'((?:"[^"]*"|[^="])+?)\s*([+-]?=)(.*)', re.DOTALL)


def locate(world: World, text: str) -> Key:
    """The record that a name means. "items:Snare" tells apart two sheets of one name."""
    game, found = world.game, dict[str, list[Key]]()
    prefix, colon, rest = text.partition(":")
    if colon and (section := same(prefix, game.sheets)):
        return section, world.lookup([section], rest)
    for key in world.every_key():
        if key[0] != Waiting.section:
            found.setdefault(key[1] or key[0], []).append(key)
    sheets = [name for name, keys in found.items() if any(key[1] for key in keys)]
    # A state answers only to its whole name, so that "c" still means Cinder and not the clock.
    keys = found[same(text, found) or match(text, sheets, "sheet")]
    keys = [key for key in keys if key[1]] or keys
    if len(keys) > 1:
        ways = listed((f'"{section}:{name}"' for section, name in keys), "or")
        raise Ambiguous(f'"{text}" could be {ways}.')
    return keys[0]


def record_at(world: World, text: str) -> Record:
    record = world.get(locate(world, text))
    assert record is not None
    return record


def locate_field(world: World, text: str) -> tuple[Key, str]:
    """Split "Zi Chen.stress.physical" into a record and a path. Names may hold dots too."""
    cuts = [dot.start() for dot in re.finditer(r"\.", text)]
    if not cuts:
        raise Invalid(f'Write a value as NAME.FIELD, such as "Zi Chen.anam"; not "{text}".')
    names = [name for _, name in world.every_key()]
    cut = next((cut for cut in reversed(cuts) if same(text[:cut], names)), cuts[0])
    return locate(world, text[:cut]), text[cut + 1 :]


def steps(path: str) -> list[str]:
    found = [quoted or word.strip() for quoted, word in _STEP.findall(path)]
    if not found:
        raise Invalid("Name the field to change.")
    return found


def assignment(text: str) -> tuple[str, str, str]:
    """Split "anam+=5" into the path, the operator and the value."""
    if not (parts := _ASSIGNMENT.fullmatch(text)):
        raise Invalid(f'Write "{text[:40]}" as FIELD=VALUE.')
    return parts[1], parts[2], parts[3].strip()


def typed_value(shape: Shape, text: str) -> object:
    """A typed value: TOML where a list or table is wanted, and otherwise the text itself."""
    if isinstance(bare(shape), Text):
        return text
    if text[:1] in ("[", "{"):
        try:
            return tomllib.loads(f"value = {text}")["value"]
        except (ValueError, RecursionError):
            raise Invalid(f'Write a list as ["a", "b"] and a table as {{ a = 1 }}.') from None  # noqa: F541
    if isinstance(bare(shape), Many):
        return [piece for piece in text.split(",") if piece.strip()]
    return text


def _step(holder: Any, shape: Shape, step: str) -> tuple[Any, Shape]:
    """The key or index that a step means in a table or list, and the shape held there."""
    shape = bare(shape)
    if isinstance(shape, Either):
        shape = next((s for s in shape.shapes if isinstance(s, Fields | Keyed | Many)), shape)
    if isinstance(shape, Fields) and isinstance(holder, dict):
        return (field := shape.field(step)), shape.shapes[field]
    if isinstance(shape, Keyed) and isinstance(holder, dict):
        return same(step, holder) or step, shape.value
    if isinstance(shape, Many) and isinstance(holder, list):
        names = [str(item.get("name", "") if isinstance(item, dict) else item) for item in holder]
        if step.isdecimal() and step not in names and 1 <= int(step[:9]) <= len(holder):
            return int(step) - 1, shape.item
        return names.index(match(step, names, "entry")), shape.item
    raise Invalid(f'This holds one value, with no part "{step}".')


def _reach(values: Any, shape: Shape, path: str) -> tuple[Any, Any, Shape]:
    *outer, last = steps(path)
    for step in outer:
        key, shape = _step(values, shape, step)
        if isinstance(values, dict) and values.get(key) is None:
            values[key] = [] if isinstance(bare(shape), Many) else {}
        values = values[key]
    return values, *_step(values, shape, last)


def _short_for(shape: Shape) -> str | None:
    """The one part of a table that a bare number is shorthand for, if there is one."""
    shape = shape.shape if isinstance(shape, Maybe) else shape
    short = getattr(shape.struct, "shorthand", None) if isinstance(shape, Fields) else None
    expand = shape.expand if isinstance(shape, Expanded) else short
    parts = expand(1) if expand else None
    return next(iter(parts)) if isinstance(parts, dict) and len(parts) == 1 else None


def assign(values: dict[str, Any], shape: Shape, text: str) -> None:
    """Carry out FIELD=VALUE, FIELD+=VALUE or FIELD-=VALUE on a record's plain values."""
    path, operator, typed = assignment(text)
    try:
        holder, key, inner = _reach(values, shape, path)
        new = typed_value(inner, typed)
        old = holder[key] if isinstance(holder, list) else holder.get(key)
        if operator != "=" and isinstance(old, dict) and (part := _short_for(inner)):
            holder, key, old = old, part, old.get(part)
        if operator == "=":
            holder[key] = new
        elif isinstance(bare(inner), Many) and operator == "+=":
            holder[key] = [*(old or ()), *(new if isinstance(new, list) else [new])]
        elif isinstance(old, list):
            del old[_step(old, inner, typed)[0]]
        elif isinstance(old, dict):
            raise Invalid(
                f"Say which part to change: {listed(old, 'or') if old else 'FIELD.PART'}."
            )
        else:
            change = parse_number(typed) * (1 if operator == "+=" else -1)
            holder[key] = plain(parse_number(str(old or 0)) + change, exact=True)
    except Refused as error:
        raise error.within(path.strip()) from None


def discard(values: dict[str, Any], shape: Shape, path: str) -> None:
    """Drop an entry of a list or table, or put a field back to its default."""
    holder, key, _ = _reach(values, shape, path)
    del holder[key if isinstance(holder, list) else match(key, holder, "entry", prefix=False)]


def edited(record: Record, assignments: tuple[str, ...], lookup: Lookup = trusting) -> Any:
    values, shape = plain(record, exact=True), fields_of(type(record))
    for text in assignments:
        assign(values, shape, text)
    return shape.read(values, lookup)


def house_rules(world: World, overrides: tuple[str, ...]) -> HouseRules:
    """The campaign's house rules, with those given for one call."""
    rules = world.get((HouseRules.section, ""))
    assert isinstance(rules, HouseRules)
    try:
        changed: HouseRules = edited(rules, overrides) if overrides else rules
    except Refused as error:
        raise error.within("--rule") from None
    return changed


def value_at(values: Any, path: str, *, known: bool = True) -> Any:
    """A value in a sheet's shown values. If `known`, a step that leads nowhere is refused."""
    for step in steps(path):
        if isinstance(values, list):
            values = {
                item["name"] if isinstance(item, dict) and "name" in item else str(number): item
                for number, item in enumerate(values, 1)
            }
        keys = list(values) if isinstance(values, dict) else []
        key = (
            step
            if step in keys
            else same(step, keys) or next((k for k in keys if fold(k) == spelled_key(step)), None)
        )
        if key is None and not known:
            return None
        values = values[key or match(step, keys, "field")]
    return values
