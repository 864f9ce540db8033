"""Forms, generated from the shapes of an action's parameters or a sheet's fields, and read back."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any

from msgspec import Struct, json

from dantian.campaign.paths import typed_value
from dantian.engine import FULL
from dantian.engine.schema.plain import defaults, plain
from dantian.engine.schema.shapes import (
    Choice,
    Either,
    Expanded,
    Fields,
    Flag,
    Keyed,
    Many,
    Maybe,
    Named,
    Number,
    Shape,
    Spelled,
    Text,
    bare,
)
from dantian.engine.world import World
from dantian.errors import Invalid

PREFIX = "f"
_LONG_TEXT = ("notes", "description", "text")


@dataclass
class Control:
    kind: str
    name: str
    label: str
    value: Any = None
    help: str = ""
    required: bool = False
    placeholder: str = ""
    options: Sequence[str] = ()
    children: Sequence[Control] = ()
    template: Control | None = None
    """A blank row of a list, with `slot` in its name where the row's number goes."""
    slot: str = ""
    most: int | None = None
    among: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Names to suggest, by the sheet that the form's first pick-list names."""


def _rows_of(shape: Shape) -> Shape:
    """An optional table is edited as a list of at most one."""
    while isinstance(shape, Expanded):
        shape = shape.shape
    return shape if isinstance(shape, Maybe) and isinstance(bare(shape), Fields) else bare(shape)


@dataclass(frozen=True)
class Builder:
    known: World
    """The world as the seat knows it, which is where pick-lists come from."""

    def control(
        self, shape: Shape, name: str, label: str, value: Any, usual: Any = None
    ) -> Control:
        made = Control("text", name, label, value, placeholder=_placeholder(usual))
        optional = isinstance(shape, Maybe)
        match shape := _rows_of(shape):
            case Flag() if optional:
                made.kind, made.options = "select", ["yes", "no"]
                made.value = {True: "yes", False: "no"}.get(value)
            case Flag():
                made.kind, made.value = "check", bool(usual if value is None else value)
            case Choice():
                made.kind, made.options = "select", [str(word) for word in shape.words]
            case Named() | Text() if sections_of(shape):
                made.kind = "select"
                made.options = self._suggestions(shape)
            case Number():
                made.kind = "number" if shape.whole else "decimal"
            case Spelled():
                made.placeholder = made.placeholder or f"such as {shape.notation.example}"
            case Text() if name.rpartition(".")[2] in _LONG_TEXT or "\n" in str(value):
                made.kind = "area"
            case Fields():
                made.kind, made.children = "group", self.fields(shape, name, value or {})
            case Many() | Keyed() | Maybe():
                self._rows(made, shape, plain(usual) if value is None else value)
            case Either():
                made.value = _inline(value) if isinstance(value, dict | list) else value
                made.among = {"": self._suggestions(shape)}
        return made

    def _suggestions(self, shape: Shape) -> list[str]:
        parts = shape.shapes if isinstance(shape, Either) else ()
        words = [str(word) for part in parts if isinstance(part, Choice) for word in part.words]
        return [
            name for section in sections_of(shape) for name in self.known.names(section)
        ] + words

    def fields(self, shape: Fields, name: str, values: Mapping[str, Any]) -> list[Control]:
        controls = []
        for key, inner in shape.shapes.items():
            usual = defaults(shape.struct).get(key)
            controls.append(self.control(inner, f"{name}.{key}", key, values.get(key), usual))
            controls[-1].required = key in shape.required
            if name == PREFIX:
                controls[-1].help = _field_docs(shape.struct).get(key, "")
        return controls

    def _rows(self, made: Control, shape: Many | Keyed | Maybe, value: Any) -> None:
        def row(number: object, held: Any) -> Control:
            name = f"{made.name}.{number}"
            if not isinstance(shape, Keyed):
                return self.control(
                    shape.item if isinstance(shape, Many) else shape.shape, name, made.label, held
                )
            key, inner = held or (None, None)
            pair = [
                self.control(shape.key, f"{name}.key", "name", key),
                self.control(shape.value, f"{name}.value", "value", inner),
            ]
            return Control("group", name, made.label, children=pair)

        if isinstance(shape, Keyed):
            items = list((value or {}).items())
        else:
            items = value if isinstance(value, list) else [] if value is None else [value]
        made.kind, made.slot = "rows", f"@{made.name.count('.')}@"
        made.most = 1 if isinstance(shape, Maybe) else None
        if isinstance(shape, Many):
            made.most = shape.bounds.max_length
            items = items + [None] * ((shape.bounds.min_length or 0) - len(items))
        made.children = [row(number, held) for number, held in enumerate(items)]
        made.template = row(made.slot, None)


@cache
def _field_docs(struct: type) -> dict[str, str]:
    """The docstring under each field, which Python keeps only in the source."""
    docs = {}
    for base in reversed(struct.__mro__[: struct.__mro__.index(Struct)]):
        (tree,) = ast.parse(textwrap.dedent(inspect.getsource(base))).body
        assert isinstance(tree, ast.ClassDef)
        for pair in pairwise(tree.body):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str() as doc)):
                    docs[name] = " ".join(doc.replace("`", "").split())
    return docs


def sections_of(shape: Shape) -> Sequence[str]:
    """The sections whose sheets a value can name."""
    match shape:
        case Named():
            return shape.sections
        case Text() if shape.ref:
            return shape.ref.sections
        case Either():
            return [section for part in shape.shapes for section in sections_of(part)]
    return ()


def _placeholder(usual: object) -> str:
    if usual == FULL:
        return "full"
    return "" if usual in (None, (), {}) else str(plain(usual, exact=True))


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (
            f"{_inline(key)} = {_inline(held)}" for key, held in value.items() if held is not None
        )
        return f"{{ {', '.join(pairs)} }}"
    return (
        f"[{', '.join(map(_inline, value))}]"
        if isinstance(value, list)
        else json.encode(value).decode()
    )


def submitted(form: Mapping[str, object]) -> dict[str, Any]:
    """The form's dotted names as nested tables."""
    tree: dict[str, Any] = {}
    for name, value in form.items():
        first, *path = name.split(".")
        if first == PREFIX and path and isinstance(value, str):
            holder = tree
            for step in path[:-1]:
                if not isinstance(holder := holder.setdefault(step, {}), dict):
                    raise Invalid("The form is malformed. Load the page again.")
            holder[path[-1]] = value
    return tree


def read(shape: Shape, given: Any) -> Any:
    """What was filled in, as a sheets file would hold it. Whatever was left blank is None."""
    value = _filled_in(_rows_of(shape), given)
    return None if isinstance(shape, Maybe) and value in ([], {}) else value


def _filled_in(shape: Shape, given: Any) -> Any:
    if not isinstance(given, dict):
        text = (given or "").strip()
        if isinstance(shape, Many | Keyed) and given is not None:
            return [] if isinstance(shape, Many) else {}
        return typed_value(shape, text) if text else None
    match shape:
        case Fields():
            values = {key: read(inner, given.get(key)) for key, inner in shape.shapes.items()}
            return {key: value for key, value in values.items() if value is not None}
        case Keyed():
            rows = [
                (read(shape.key, r.get("key")), read(shape.value, r.get("value")))
                for r in given.values()
                if isinstance(r, dict)
            ]
            keys = [str(key) for key, _ in rows if key is not None]
            if len(set(keys)) < len(keys) or any(key is None and value for key, value in rows):
                raise Invalid("Each row needs a name of its own.")
            return {
                str(key): "" if value is None else value for key, value in rows if key is not None
            }
        case Many():
            return [
                item for row in given.values() if (item := read(shape.item, row)) not in (None, {})
            ]
        case Maybe():
            return next((read(shape.shape, row) for row in given.values() if row), None)
    raise Invalid("The form is malformed. Load the page again.")
