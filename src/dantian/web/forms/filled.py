"""What was filled in on a form, as a sheets file would hold it."""

from collections.abc import Iterable
from typing import Any

from dantian.engine.schema.shapes import (
    Either,
    Fields,
    Flag,
    Keyed,
    Many,
    Maybe,
    Shape,
    bare,
    trusting,
)
from dantian.errors import Invalid
from dantian.web.forms.controls import PREFIX, SHORT, edited_as, fixed_keys, is_word, table_in

MALFORMED = "The form is malformed. Load the page again."


def submitted(items: Iterable[tuple[str, object]], prefix: str = PREFIX) -> dict[str, Any]:
    """The form's dotted names as nested tables. Each leaf lists what its boxes held."""
    tree: dict[str, Any] = {}
    for name, value in items:
        first, *path = name.split(".")
        if first == prefix and path and isinstance(value, str):
            holder = tree
            for step in path[:-1]:
                if not isinstance(holder := holder.setdefault(step, {}), dict):
                    raise Invalid(MALFORMED)
            if not isinstance(texts := holder.setdefault(path[-1], []), list):
                raise Invalid(MALFORMED)
            texts += [value.strip()] if value.strip() else []
    return tree


def read(shape: Shape, given: Any) -> Any:
    """Whatever was left blank is None."""
    edited = edited_as(shape)
    value = _table(edited, given) if isinstance(given, dict) else _typed(edited, given)
    if isinstance(edited, Keyed) and isinstance(bare(shape), Many) and isinstance(value, dict):
        return [{key: held} for key, held in value.items()]
    return None if isinstance(shape, Maybe) and value in ([], {}) else value


def _typed(shape: Shape, texts: list[str] | None) -> Any:
    if texts is not None and isinstance(shape, Many):
        cut = "," if is_word(shape.item) else "\n"
        return [piece.strip() for text in texts for piece in text.split(cut) if piece.strip()]
    if not texts:
        return None
    return shape.read(texts[-1], trusting) if isinstance(shape, Flag) else texts[-1]


def _table(shape: Shape, given: dict[str, Any]) -> Any:
    match shape:
        case Fields():
            values = {key: read(inner, given.get(key)) for key, inner in shape.shapes.items()}
            return {key: value for key, value in values.items() if value is not None}
        case Either() if table := table_in(shape):
            short, long = _typed(shape, given.get(SHORT)), _table(table, given)
            if short and long:
                raise Invalid(f"Give a number or else its {' and '.join(table.shapes)}, not both.")
            return short or long or None
        case Keyed() if keys := fixed_keys(shape):
            values = {key: read(shape.value, given.get(key)) for key in keys}
            return {key: value for key, value in values.items() if value is not None}
        case Keyed():
            return _pairs([pair(shape, row) for row in given.values() if isinstance(row, dict)])
        case Many():
            items = (read(shape.item, row) for row in given.values() if row)
            return [item for item in items if item not in (None, {})]
        case Maybe():
            return next((read(shape.shape, row) for row in given.values() if row), None)
    raise Invalid(MALFORMED)


def pair(shape: Keyed, row: dict[str, Any]) -> tuple[Any, Any]:
    return read(shape.key, row.get("key")), read(shape.value, row.get("value"))


def _pairs(rows: list[tuple[Any, Any]]) -> Any:
    rows = [(key, value) for key, value in rows if key is not None or value]
    if len(rows) == 1 and rows[0][0] is None:
        return rows[0][1]  # The sheet says whether a value can stand alone, as anam can.
    keys = [str(key) for key, _ in rows if key is not None]
    if len(set(keys)) < len(rows):
        raise Invalid("Each row needs a name of its own.")
    return {str(key): "" if value is None else value for key, value in rows}
