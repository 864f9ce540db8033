"""Reads what people type into typed values, guided by annotations.

One reader serves sheets, options, forms and house rules. It forgives case and quoted numbers,
and refuses everything else with the place and the nearest right spelling.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Protocol, Union, get_args, get_origin

from msgspec import Meta, Struct, ValidationError, convert, structs

from dantian.engine.schema.marks import From, Notation, Ref, Shorthand, Spelling
from dantian.errors import Ambiguous, Invalid, Refused, Several, Unknown
from dantian.mentions import MARKS
from dantian.names import ID, fold, match, tidy
from dantian.numbers import figure, parse_number

MOST_CHARACTERS = 10_000
_LARGEST = 10**9
_RESERVED = ("", "*", "*party", "*readers")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Lookup(Protocol):
    def __call__(self, sections: Sequence[str], text: str) -> str:
        """The true spelling of a sheet's name."""


def trusting(sections: Sequence[str], text: str) -> str:
    """The lookup for values that were checked when they were saved."""
    return text


class Saved:
    """The lookup for a saved record, whose references are ids."""

    def __init__(self, name_of: Callable[[str], str]) -> None:
        self._name_of = name_of

    def __call__(self, sections: Sequence[str], text: str) -> str:
        return self._name_of(text)


def _checked_before(lookup: Lookup) -> bool:
    return lookup is trusting or isinstance(lookup, Saved)


class Shape(Struct, frozen=True):
    def read(self, raw: object, lookup: Lookup) -> Any:
        """The typed value, or `Invalid`."""
        raise NotImplementedError


def _expected(what: str, raw: object) -> Invalid:
    kinds: dict[type, str] = {dict: "a table", list: "a list"}
    found = kinds.get(type(raw)) or f'"{str(raw)[:40]}"'
    return Invalid(f"Expected {what}, not {found}.")


def each_fault(error: Refused, *places: str) -> list[Refused]:
    """The mistakes that an error stands for, each with its whole place."""
    if isinstance(error, Several):
        for fault in error.faults:
            fault.place[:0] = [*places, *error.place]
        return error.faults
    error.place[:0] = places
    return [error]


def refuse_all(faults: Sequence[Refused]) -> None:
    """Raise every mistake at once, if there are any."""
    if faults:
        raise Several(faults) if faults[1:] else faults[0]


def spelled_key(key: str) -> str:
    return fold(key).replace("-", "_").replace(" ", "_")


class Text(Shape, frozen=True):
    spelling: Spelling | None = None
    ref: Ref | None = None

    def read(self, raw: object, lookup: Lookup) -> str:
        if isinstance(raw, bool) or not isinstance(raw, str | int | float):
            raise _expected("text", raw)
        text = str(raw).replace("\r\n", "\n").strip()
        if len(text) > MOST_CHARACTERS:
            raise Invalid(f"Text is limited to {MOST_CHARACTERS:,} characters.")
        if not text.isascii() and text.encode(errors="replace").decode() != text:
            raise Invalid("This text has bytes that are not UTF-8.")
        text = text if text.isascii() else MARKS.sub("", text)
        if self.spelling:
            text = self.spelling.spell(text)
            if text in _RESERVED or (not self.ref and ID.fullmatch(text)):
                raise Invalid(f'"{text}" cannot be a name.')
        if not self.ref:
            return text
        if not self.ref.loose or ID.fullmatch(text):
            return lookup(self.ref.sections, text)
        # Any words will do here, so a new "Wall" must not be taken for "City Wall".
        try:
            name = lookup(self.ref.sections, text)
        except (Unknown, Ambiguous):
            return text
        return name if fold(name) in (fold(text), fold(text.partition(":")[2])) else text


class Number(Shape, frozen=True):
    whole: bool
    bounds: Meta

    def read(self, raw: object, lookup: Lookup) -> int | Fraction:
        if isinstance(raw, bool) or not isinstance(raw, str | int | float | Fraction):
            raise _expected("a number", raw)
        value = raw if isinstance(raw, int | Fraction) else parse_number(str(raw))
        if self.whole and value.denominator != 1:
            raise _expected("a whole number", raw)
        low = -_LARGEST if self.bounds.ge is None else self.bounds.ge
        high = _LARGEST if self.bounds.le is None else self.bounds.le
        if value < low:
            raise Invalid(f"{raw} is too low: the least is {figure(low)}.")
        if value > high:
            raise Invalid(f"{raw} is too high: the most is {figure(high)}.")
        if self.bounds.gt is not None and value <= self.bounds.gt:
            raise Invalid(f"{raw} is too low: it must be above {figure(self.bounds.gt)}.")
        return int(value) if self.whole else Fraction(value)


class Flag(Shape, frozen=True):
    def read(self, raw: object, lookup: Lookup) -> bool:
        if (flag := _FLAGS.get(fold(str(raw)))) is None:
            raise _expected("true or false", raw)
        return flag


class Choice(Shape, frozen=True):
    words: tuple[Any, ...]

    def read(self, raw: object, lookup: Lookup) -> Any:
        words = {str(word): word for word in self.words}
        return words[match(Text().read(raw, lookup), words, "choice", prefix=False)]


class Spelled(Shape, frozen=True):
    notation: type[Notation]

    def read(self, raw: object, lookup: Lookup) -> Notation:
        if isinstance(raw, self.notation):
            return raw
        return self.notation.parse(Text().read(raw, lookup))


class Many(Shape, frozen=True):
    item: Shape
    bounds: Meta

    def read(self, raw: object, lookup: Lookup) -> tuple[Any, ...]:
        items = raw if isinstance(raw, list | tuple) else [raw]
        if len(items) < (self.bounds.min_length or 0):
            raise Invalid(f"Give at least {self.bounds.min_length}, not {len(items)}.")
        if self.bounds.max_length is not None and len(items) > self.bounds.max_length:
            raise Invalid(f"Give at most {self.bounds.max_length}, not {len(items)}.")
        values, names, faults = [], set(), list[Refused]()
        for number, item in enumerate(items, 1):
            try:
                values.append(value := self.item.read(item, lookup))
                named = isinstance(self.item, Fields) and "name" in self.item.required
                if named and isinstance(name := _name(value), str):
                    if not _checked_before(lookup) and fold(name) in names:
                        raise Invalid("This name is used twice. Give each its own.")
                    names.add(fold(name))
            except Refused as error:
                places = [entry_place(item, number)] if isinstance(item, Mapping) else []
                faults += each_fault(error, *places)
        refuse_all(faults)
        return tuple(values)


def _name(value: object) -> object:
    return getattr(value, "name", None)


def entry_place(entry: Mapping[str, object], number: int) -> str:
    """How an error points at one table of a list."""
    name = next((value for key, value in entry.items() if fold(key) == "name"), None)
    return f'"{name[:80]}"' if isinstance(name, str) else f"entry {number}"


class Keyed(Shape, frozen=True):
    key: Shape
    value: Shape

    def read(self, raw: object, lookup: Lookup) -> dict[Any, Any]:
        if not isinstance(raw, Mapping):
            raise _expected("a table such as { key = value }", raw)
        values, seen, faults = {}, set(), list[Refused]()
        for text, value in raw.items():
            try:
                key = self.key.read(text, lookup)
                if fold(str(key)) in seen:
                    raise Invalid("This key is given twice.")
                seen.add(fold(str(key)))
                values[key] = self.value.read(value, lookup)
            except Refused as error:
                faults += each_fault(error, str(text)[:80])
        refuse_all(faults)
        return values


class Fields(Shape, frozen=True, dict=True):
    """A struct. One with a `shorthand` classmethod can also be written as a bare value."""

    struct: type[Struct]

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        return {
            field.name: Text(Spelling(tidy))
            if field.name == "name" and field.type is str and field.required
            else shape_of(field.type)
            for field in structs.fields(self.struct)
            if field.name not in self._unlisted
        }

    @cached_property
    def _unlisted(self) -> dict[str, Any]:
        """The types of the fields that are saved, and never shown or typed."""
        names = getattr(self.struct, "unlisted", ())
        return {f.name: f.type for f in structs.fields(self.struct) if f.name in names}

    @cached_property
    def required(self) -> list[str]:
        return [field.name for field in structs.fields(self.struct) if field.required]

    def field(self, key: str) -> str:
        if key in self.shapes:
            return key
        return match(spelled_key(key), self.shapes, "key", prefix=False)

    def read(self, raw: object, lookup: Lookup) -> Any:
        if not isinstance(raw, Mapping) and hasattr(self.struct, "shorthand"):
            raw = self.struct.shorthand(raw)
        if not isinstance(raw, Mapping):
            raise _expected("a table such as { key = value }", raw)
        values, faults, meant = {}, list[Refused](), set[str | None]()
        for key, value in raw.items():
            try:
                if key in self._unlisted:
                    values[key] = convert(value, self._unlisted[key])
                    continue
                field = self.field(key)
            except ValidationError:
                raise Invalid(f'The key "{key}" cannot be given.') from None
            except Unknown as error:
                faults.append(error)
                meant.add(error.nearest)
                continue
            try:
                if field in values:
                    raise Invalid("This key is given twice.")
                values[field] = self.shapes[field].read(value, lookup)
            except Refused as error:
                faults += each_fault(error, field)
                meant.add(field)
        for field in self.required:
            if field not in values and field not in meant:
                faults.append(Invalid(f'The key "{field}" is missing.'))
        refuse_all(faults)
        return self.struct(**values)


class Either(Shape, frozen=True):
    shapes: tuple[Shape, ...]

    def read(self, raw: object, lookup: Lookup) -> Any:
        tabular = [s for s in self.shapes if isinstance(s, Fields | Keyed)]
        others = [s for s in self.shapes if s not in tabular]
        errors = []
        for shape in (tabular if isinstance(raw, Mapping) else others) or self.shapes:
            try:
                return shape.read(raw, lookup)
            except Invalid as error:
                errors.append(error)
        raise errors[0] if len(errors) == 1 else Invalid(" ".join(map(str, errors)))


class Maybe(Shape, frozen=True):
    shape: Shape

    def read(self, raw: object, lookup: Lookup) -> Any:
        return None if raw is None else self.shape.read(raw, lookup)


class Expanded(Shape, frozen=True):
    shape: Shape
    expand: Callable[[Any], object]

    def read(self, raw: object, lookup: Lookup) -> Any:
        return self.shape.read(raw if isinstance(raw, Mapping) else self.expand(raw), lookup)


class Anything(Shape, frozen=True):
    def read(self, raw: object, lookup: Lookup) -> object:
        return raw


class Named(Shape, frozen=True):
    """A sheet as an action's argument. It reads as text; binding fetches the sheet."""

    sections: tuple[str, ...]

    def read(self, raw: object, lookup: Lookup) -> str:
        return Text().read(raw, lookup)


class Listed(Shape, frozen=True):
    """An entry of a sheet's list as an action's argument. Binding fetches the entry."""

    source: From

    def read(self, raw: object, lookup: Lookup) -> str:
        return Text().read(raw, lookup)


def bare(shape: Shape) -> Shape:
    """The shape without the wrappers that make it optional or short."""
    while isinstance(shape, Maybe | Expanded):
        shape = shape.shape
    return shape


def is_text(shape: Shape) -> bool:
    """Whether any words at all will do."""
    shape = shape.shape if isinstance(shape, Maybe) else shape
    if isinstance(shape, Either):
        simple = all(isinstance(each, Text | Number) for each in shape.shapes)
        return simple and any(map(is_text, shape.shapes))
    return isinstance(shape, Text)


@cache
def fields_of(struct: type[Struct]) -> Fields:
    return Fields(struct)


def shape_of(annotation: Any) -> Shape:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        shape = shape_of(args[0])
        for mark in args[1:]:
            shape = _marked(shape, mark)
        return shape
    if origin in (Union, UnionType):
        shapes = tuple(shape_of(arg) for arg in args if arg is not NoneType)
        shape = shapes[0] if len(shapes) == 1 else _either(shapes)
        return Maybe(shape) if NoneType in args else shape
    if origin is Literal:
        return Choice(args)
    if origin is tuple and args[-1] is Ellipsis:
        return Many(shape_of(args[0]), Meta())
    if origin is tuple and len(set(args)) == 1:
        return Many(shape_of(args[0]), Meta(min_length=len(args), max_length=len(args)))
    if origin in (dict, Mapping):
        return Keyed(
            Text(Spelling(tidy)) if args[0] is str else shape_of(args[0]), shape_of(args[1])
        )
    if annotation in (int, Fraction):
        return Number(annotation is int, Meta())
    if annotation in (str, bool, object):
        return {str: Text(), bool: Flag(), object: Anything()}[annotation]
    if isinstance(annotation, type) and issubclass(annotation, Notation):
        return Spelled(annotation)
    if isinstance(annotation, type) and hasattr(annotation, "section"):
        return Named((annotation.section,))
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        return fields_of(annotation)
    raise TypeError(f"A sheet or an action cannot hold {annotation!r}.")


def _either(shapes: tuple[Shape, ...]) -> Shape:
    if all(isinstance(shape, Named) for shape in shapes):
        return Named(tuple(s for each in shapes if isinstance(each, Named) for s in each.sections))
    if all(isinstance(shape, Choice) for shape in shapes):
        return Choice(
            tuple(w for shape in shapes if isinstance(shape, Choice) for w in shape.words)
        )
    return Either(shapes)


def _takes_text(shape: Shape) -> bool:
    return isinstance(shape, Either) and not all(isinstance(s, Fields) for s in shape.shapes)


def _marked(shape: Shape, mark: object) -> Shape:
    match shape, mark:
        case Maybe(), _:
            return Maybe(_marked(shape.shape, mark))
        case Number() | Many(), Meta() as bounds:
            return structs.replace(shape, bounds=bounds)
        case Text(), Spelling() as spelling:
            return structs.replace(shape, spelling=spelling)
        case Text(), Ref() as ref:
            return structs.replace(shape, ref=ref)
        case Fields() | Either(), From() as source if not _takes_text(shape):
            return Listed(source)
        case _, Shorthand() as short:
            return Expanded(shape, short.expand)
        case _, Meta() | Ref() | Spelling():
            raise TypeError(f"{mark!r} does not apply to {shape!r}.")
    return shape
