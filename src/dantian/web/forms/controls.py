"""The control that suits each shape of value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlencode

from dantian.engine import FULL, Game
from dantian.engine.effects_in_play.holding import is_effect
from dantian.engine.homebrew import Ongoing
from dantian.engine.schema.docs import field_docs
from dantian.engine.schema.plain import defaults, listed_value, plain
from dantian.engine.schema.shapes import (
    Choice,
    Either,
    Expanded,
    Fields,
    Flag,
    Keyed,
    Many,
    Maybe,
    Number,
    Shape,
    Spelled,
    Text,
    bare,
)
from dantian.names import fold
from dantian.seat.offers.moves import Listing, Value
from dantian.seat.offers.probing import sections_of

PREFIX = "f"
SHORT = "_"
"""In a value that is either a number or a table, the name of the number's box."""
_LONG_TEXT = ("notes", "description", "text")

Kind = Literal[
    "hidden", "text", "number", "area", "lines", "toggle", "one", "several", "group", "rows"
]


@dataclass
class Control:
    kind: Kind
    name: str
    key: str
    """The field or argument, which labels it and which a refusal names."""
    value: Any = None
    help: str = ""
    required: bool = False
    placeholder: str = ""
    options: Sequence[Value] = ()
    picked: list[str] = field(default_factory=list)
    other: bool = False
    """Besides its options, it takes typing."""
    children: Sequence[Control] = ()
    template: Control | None = None
    """A blank row of a list, with `slot` in its name where the row's number goes."""
    slot: str = ""
    most: int | None = None
    picker: str = ""
    """The path that reads it back as it is typed, and builds it from lists."""
    in_view: bool = False
    """However long its list, that starts unfolded."""
    sections: Sequence[str] = ()
    """The kinds of sheet that it lists."""

    def pick(self, options: Sequence[Value], *, other: bool = False) -> None:
        """Become a pick-list. A value that is not on it is kept only if it takes typing."""
        given = [each for each in listed_value(self.value) if each not in (None, "")]
        spelled = {fold(str(s)): str(o.value) for o in options for s in (o.label, o.value)}
        self.options, self.other = options, other
        self.picked = [spelled[word] for each in given if (word := fold(str(each))) in spelled]
        self.value = ", ".join(str(e) for e in given if other and fold(str(e)) not in spelled)


def edited_as(shape: Shape) -> Shape:
    """An optional table is edited as a list of at most one, and a list of tables by key as one.
    A list that has another spelling is edited as a list."""
    while isinstance(shape, Expanded):
        shape = shape.shape
    inner = bare(shape)
    if isinstance(inner, Either) and isinstance(inner.shapes[0], Many):
        return inner.shapes[0]
    if isinstance(inner, Many) and isinstance(bare(inner.item), Keyed):
        return bare(inner.item)
    return shape if isinstance(shape, Maybe) and isinstance(inner, Fields) else inner


def fixed_keys(shape: Keyed) -> Sequence[str]:
    """The keys of a table that has a box for each, and no rows to add."""
    simple = isinstance(shape.key, Choice) and not isinstance(edited_as(shape.value), Fields | Many)
    return words_of(shape.key) if simple else ()


def words_of(shape: Shape) -> list[str]:
    parts = shape.shapes if isinstance(shape := bare(shape), Either) else [shape]
    return [str(word) for part in parts if isinstance(part, Choice) for word in part.words]


def table_in(shape: Either) -> Fields | None:
    return next((part for part in shape.shapes if isinstance(part, Fields)), None)


def is_word(shape: Shape) -> bool:
    """Whether several are typed with commas, as no one of them can hold one."""
    shape = bare(shape)
    word = isinstance(shape, Text) and shape.spelling and shape.spelling.spell is fold
    return bool(word) or isinstance(shape, Number)


def takes_typing(shape: Shape) -> bool:
    if isinstance(shape := bare(shape), Text):
        return not shape.ref or shape.ref.loose
    return isinstance(shape, Either | Number)


@dataclass(frozen=True)
class Builder:
    game: Game
    roster: Sequence[Listing]
    bearer: str = ""
    """The id of the sheet that is being edited."""

    def options(self, shape: Shape) -> list[Value]:
        sections = self.game.sections(sections_of(shape))
        sheets = [Value(s.name, s.id) for s in self.roster if s.section in sections]
        return sheets + [Value(word, word) for word in words_of(shape)]

    def control(self, shape: Shape, name: str, key: str, value: Any, usual: Any = None) -> Control:
        made = Control("text", name, key, value, placeholder=_placeholder(usual))
        optional = isinstance(shape, Maybe)
        match shape := edited_as(shape):
            case Flag() if optional:
                made.kind, made.value = "one", {True: "yes", False: "no"}.get(value, value)
                made.pick([Value("yes", "yes"), Value("no", "no")])
            case Flag():
                made.kind, made.value = "toggle", bool(usual if value is None else value)
            case Either() if table := table_in(shape):
                made.kind, made.children = "group", self._number_or(table, name, value)
            case Either() if not sections_of(shape):
                made.options = self.options(shape)
            case _ if sections_of(shape) or isinstance(shape, Choice):
                made.kind, made.sections = "one", self.game.sections(sections_of(shape))
                made.pick(self.options(shape), other=takes_typing(shape))
            case Number() if shape.whole:
                made.kind = "number"
            case Spelled():
                made.placeholder = made.placeholder or f"such as {_sample(shape)}"
            case Text() if key in _LONG_TEXT or "\n" in str(value):
                made.kind = "area"
            case Fields():
                made.kind, made.children = "group", self.fields(shape, name, value or {})
            case Keyed():
                self._keyed(made, shape, plain(usual) if value is None else value)
            case Many() if not isinstance(edited_as(shape.item), Fields | Many):
                made.value = listed_value(plain(usual) if value is None else value)
                self._several(made, bare(shape.item))
            case Many() | Maybe():
                self._rows(made, shape, listed_value(plain(usual) if value is None else value))
        return made

    def fields(self, shape: Fields, name: str, values: Mapping[str, Any]) -> list[Control]:
        controls, usual = [], defaults(shape.struct)
        for key, inner in shape.shapes.items():
            made = self.control(inner, f"{name}.{key}", key, values.get(key), usual.get(key))
            made.required = key in shape.required
            if shape.struct is Ongoing and key == "effects":
                made.picker = self._effects
            made.help = field_docs(shape.struct).get(key, "")
            controls.append(made)
        return controls

    def _number_or(self, table: Fields, name: str, value: Any) -> list[Control]:
        long = isinstance(value, dict)
        short = Control("text", f"{name}.{SHORT}", "a number, or else", None if long else value)
        return [short, *self.fields(table, name, value if long else {})]

    def _several(self, made: Control, item: Shape) -> None:
        repeats = len(set(map(str, made.value))) < len(made.value)
        if (sections_of(item) or isinstance(item, Choice)) and not repeats:
            made.kind, made.sections = "several", self.game.sections(sections_of(item))
            made.pick(self.options(item), other=takes_typing(item))
        elif is_word(item):
            made.value, made.placeholder = ", ".join(map(str, made.value)), "with commas between"
        else:
            example = f", such as {_sample(item)}" if isinstance(item, Spelled) else ""
            made.kind, made.value = "lines", "\n".join(map(str, made.value))
            made.placeholder = f"one to a line{example}"
            made.picker = self._effects if is_effect(item) else ""

    @property
    def _effects(self) -> str:
        return f"effects?{urlencode({'id': self.bearer})}"

    def _keyed(self, made: Control, shape: Keyed, value: Any) -> None:
        held = {key: each for part in listed_value(value) for key, each in _items(part)}
        if keys := fixed_keys(shape):
            made.kind = "group"
            made.children = [
                self.control(shape.value, f"{made.name}.{key}", key, held.get(key)) for key in keys
            ]
        else:
            self._rows(made, shape, list(held.items()))

    def row(self, shape: Many | Keyed | Maybe, name: str, key: str, held: Any) -> Control:
        """One entry of a list, or one pair of a table."""
        if not isinstance(shape, Keyed):
            item = shape.item if isinstance(shape, Many) else shape.shape
            return self.control(item, name, key, held)
        label, inner = held or (None, None)
        named = self.control(shape.key, f"{name}.key", "name", label)
        value = self.control(shape.value, f"{name}.value", "value", inner)
        parts = value.children if value.kind == "group" else [value]
        return Control("group", name, key, children=[named, *parts])

    def _rows(self, made: Control, shape: Many | Keyed | Maybe, items: list[Any]) -> None:
        made.kind, made.slot = "rows", f"@{made.name.count('.')}@"
        made.most = 1 if isinstance(shape, Maybe) else None
        if isinstance(shape, Many):
            made.most = shape.bounds.max_length
            items = items + [None] * ((shape.bounds.min_length or 0) - len(items))
        made.children = [
            self.row(shape, f"{made.name}.{n}", made.key, held) for n, held in enumerate(items)
        ]
        made.template = self.row(shape, f"{made.name}.{made.slot}", made.key, None)


def _sample(shape: Spelled) -> str:
    return shape.notation.sample or shape.notation.example


def _items(value: Any) -> Any:
    return value.items() if isinstance(value, dict) else [("", value)]


def _placeholder(usual: object) -> str:
    if usual == FULL:
        return "full"
    return "" if usual in (None, (), {}) else str(plain(usual, exact=True))
