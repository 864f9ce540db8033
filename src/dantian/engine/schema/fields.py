"""A value in a record, by a dotted path such as `skills.Cycling.level`."""

import re
from typing import Any

from msgspec import Struct

from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import (
    Either,
    Expanded,
    Fields,
    Keyed,
    Lookup,
    Many,
    Maybe,
    Shape,
    bare,
    fields_of,
    is_text,
    spelled_key,
    trusting,
)
from dantian.errors import Invalid, Refused
from dantian.names import fold, listed, match, same
from dantian.numbers import parse_number

_STEP = re.compile(r'\s*"([^"]*)"\s*|([^.]+)')
_NUMBER = re.compile(r"[+-]?[\d./]+")
_ASSIGNMENT = re.compile(r'((?:"[^"]*"|[^="])+?)\s*([+-]?=)(.*)', re.DOTALL)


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


def toml_value(text: str) -> object:
    import tomllib

    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        raise Invalid('Write a list as ["a", "b"] and a table as { a = 1 }.') from None


def parted(text: str, marks: str) -> list[str]:
    """Split at any of these marks, outside brackets and quotes."""
    found, depth, quoted = [""], 0, False
    for letter in text:
        quoted ^= letter == '"'
        depth = max(depth + (letter in "([{") - (letter in ")]}"), 0)
        if letter in marks and not depth and not quoted:
            found.append("")
        else:
            found[-1] += letter
    return [piece.strip() for piece in found if piece.strip()]


def typed_value(shape: Shape, text: str) -> object:
    """A typed value: TOML where a list or table is wanted, and otherwise the text itself."""
    if is_text(bare(shape)):
        return text
    if text[:1] in ("[", "{"):
        return toml_value(text)
    if isinstance(bare(shape), Many):
        return parted(text, ",")
    return text


def _in_full(shape: Shape, value: Any) -> Any:
    """A value without its shorthand, so that a later assignment can reach into it."""
    shape = shape.shape if isinstance(shape, Maybe) else shape
    if isinstance(shape, Many) and isinstance(value, list):
        return [_in_full(shape.item, each) for each in value]
    short = getattr(shape.struct, "shorthand", None) if isinstance(shape, Fields) else None
    expand = shape.expand if isinstance(shape, Expanded) else short
    parts = expand(value) if expand and isinstance(value, str) and value else None
    return parts if isinstance(parts, dict) else value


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


def _short_for(shape: Shape, operator: str) -> str | None:
    """The one part of a table that a bare number is shorthand for, if there is one.

    Setting that part of a struct leaves its other parts, such as a counter's maximum, alone.
    """
    shape = shape.shape if isinstance(shape, Maybe) else shape
    if operator == "=" and not isinstance(bare(shape), Fields):
        return None
    short = getattr(shape.struct, "shorthand", None) if isinstance(shape, Fields) else None
    expand = shape.expand if isinstance(shape, Expanded) else short
    try:
        parts = expand(1) if expand else None
    except Refused:
        return None
    return next(iter(parts)) if isinstance(parts, dict) and len(parts) == 1 else None


def _renamed(values: dict[str, Any], shape: Shape, path: str, name: str) -> bool:
    """Carry out TABLE.ENTRY.name=NAME, where the entry's name is its key, as a skill's is."""
    *outer, last = steps(path)
    if fold(last) != "name" or not outer[1:]:
        return False
    for step in outer[:-1]:
        key, shape = _step(values, shape, step)
        values = values[key] if isinstance(values, list) else values.get(key) or {}
    if not isinstance(table := bare(shape), Keyed):
        return False
    if not isinstance(entry := bare(table.value), Fields) or "name" in entry.shapes:
        return False
    was = match(outer[-1], values, "entry", prefix=False)
    if same(name, values.keys() - {was}):
        raise Invalid(f'There already is an entry "{name}".')
    entries = [(name if key == was else key, held) for key, held in values.items()]
    values.clear()
    values.update(entries)
    return True


def assign(values: dict[str, Any], shape: Shape, text: str) -> None:
    """Carry out FIELD=VALUE, FIELD+=VALUE or FIELD-=VALUE on a record's plain values."""
    path, operator, typed = assignment(text)
    try:
        if operator == "=" and _renamed(values, shape, path, typed):
            return None
        holder, key, inner = _reach(values, shape, path)
        new = typed_value(inner, typed)
        old = holder[key] if isinstance(holder, list) else holder.get(key)
        bare_number = not isinstance(new, dict) and _NUMBER.fullmatch(typed)
        if bare_number and isinstance(old, dict) and (part := _short_for(inner, operator)):
            if operator == "=":  # As "2/6" gives a counter's value and its maximum.
                return old.update(_in_full(inner, typed))
            holder, key, old = old, part, old.get(part)
        if operator == "=":
            holder[key] = _in_full(inner, new)
        elif isinstance(bare(inner), Many) and operator == "+=":
            holder[key] = [*(old or ()), *_in_full(inner, new if isinstance(new, list) else [new])]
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


def edited(record: Struct, assignments: tuple[str, ...], lookup: Lookup = trusting) -> Any:
    values, shape = plain(record, exact=True), fields_of(type(record))
    for text in assignments:
        assign(values, shape, text)
    return shape.read(values, lookup)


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
