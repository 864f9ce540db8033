"""An action is one typed function. Its command, help, form and endpoint are read off it here."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Concatenate, Final, Generic, ParamSpec, TypeVar, get_args, get_type_hints

from msgspec import Struct, structs

from dantian.engine.marks import From
from dantian.engine.plain import defaults, plain
from dantian.engine.shapes import Many, Named, Shape, bare, shape_of, spelled_key
from dantian.engine.table import Table
from dantian.errors import Invalid, Refused
from dantian.names import match

P = ParamSpec("P")
Result = TypeVar("Result", covariant=True)

ANYONE: Final = "*"
_SECTION = re.compile(r"^(Args|Example):\n", re.MULTILINE)
_ARGUMENT = re.compile(r"^ {4}(\w+): (.*(?:\n {5,}.*)*)", re.MULTILINE)


class Options(Struct, frozen=True, kw_only=True):
    """Options that several actions share. Each field becomes an option of the action."""


class Solved(Struct, frozen=True):
    """Exact odds from a game's own solver: for each field of the result, each value's chance."""

    odds: Mapping[str, Mapping[Any, float]]
    policy: str = ""
    tail: float = 0.0


@dataclass(frozen=True)
class Parameter:
    name: str
    shape: Shape
    positional: bool
    required: bool
    default: object
    help: str
    among: tuple[str, ...]
    """The fields of the action's first sheet whose names a form offers."""

    @property
    def word(self) -> str:
        return self.name.rstrip("_").replace("_", "-")

    @property
    def spelling(self) -> str:
        return self.word.upper() if self.positional else f"--{self.word}"

    @property
    def many(self) -> bool:
        return isinstance(bare(self.shape), Many)

    @property
    def item(self) -> Shape:
        """The shape of one value."""
        shape = bare(self.shape)
        return bare(shape.item) if isinstance(shape, Many) else shape


@dataclass(eq=False)
class Action(Generic[P, Result]):
    function: Callable[Concatenate[Table[Any], P], Result]
    name: str
    by: str | None
    open: tuple[str, ...]
    query: bool
    standalone: bool
    solve: Callable[..., Solved | None] | None = None

    def __call__(self, table: Table[Any], /, *args: P.args, **kwargs: P.kwargs) -> Result:
        return self.function(table, *args, **kwargs)

    def solver(self, solve: Callable[..., Solved | None]) -> Callable[..., Solved | None]:
        """Give the action a faster way to exact odds, with the same arguments.

        It returns None to leave the work to the core, or raises `TooWide` with the reason why the
        odds must be simulated.
        """
        self.solve = solve
        return solve

    @cached_property
    def _doc(self) -> dict[str, str]:
        return _sections(self.function)

    @property
    def description(self) -> str:
        return self._doc[""].strip()

    @property
    def summary(self) -> str:
        return " ".join(self.description.split("\n\n")[0].split())

    @property
    def examples(self) -> list[str]:
        return [line.strip() for line in self._doc.get("Example", "").splitlines() if line.strip()]

    @cached_property
    def _hints(self) -> dict[str, Any]:
        hints = get_type_hints(self.function, include_extras=True)
        _, *names = inspect.signature(self.function).parameters
        return {name: hints[name] for name in names}

    @cached_property
    def _bundles(self) -> dict[str, type[Options]]:
        return {
            name: hint
            for name, hint in self._hints.items()
            if isinstance(hint, type) and issubclass(hint, Options)
        }

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self._parameters()}

    def _parameters(self) -> Iterator[Parameter]:
        declared = inspect.signature(self.function).parameters
        helps = _helps(self.function)
        for name, hint in self._hints.items():
            if bundle := self._bundles.get(name):
                shared = {k: v for base in bundle.__mro__[::-1] for k, v in _helps(base).items()}
                for field in structs.fields(bundle):
                    default = defaults(bundle).get(field.name, inspect.Parameter.empty)
                    yield _parameter(field.name, field.type, False, default, shared | helps)
            else:
                positional = declared[name].kind is not inspect.Parameter.KEYWORD_ONLY
                yield _parameter(name, hint, positional, declared[name].default, helps)

    def read(self, raw: Mapping[str, object], lookup: Any) -> dict[str, Any]:
        """Check the arguments as they were typed. Sheets come back as their true names."""
        values = {}
        keys = {spelled_key(p.word): p for p in self.parameters.values()}
        for key, value in raw.items():
            parameter = keys[match(spelled_key(key).rstrip("_"), keys, "option", prefix=False)]
            try:
                values[parameter.name] = parameter.shape.read(value, lookup)
            except Refused as error:
                named = isinstance(parameter.item, Named)
                raise error if named else error.within(parameter.spelling) from None
        for parameter in self.parameters.values():
            if parameter.required and parameter.name not in values:
                raise Invalid(f"{self.name} needs {parameter.spelling}. {parameter.help}".strip())
        return values

    def canonical(self, raw: Mapping[str, object], table: Table[Any]) -> dict[str, Any]:
        """The arguments as they are saved, so that a new sheet cannot change what they mean."""
        values = self.read(raw, table.world.lookup)
        return {name: plain(v, exact=True) for name, v in values.items() if v is not None}

    def bind(self, raw: Mapping[str, object], table: Table[Any]) -> dict[str, Any]:
        """The keyword arguments of the function."""
        values = self.read(raw, table.world.lookup)
        for name, value in values.items():
            if isinstance(shape := self.parameters[name].item, Named) and value is not None:
                values[name] = _fetch(table, shape, value)
        for name, bundle in self._bundles.items():
            given = {key: values.pop(key) for key in bundle.__struct_fields__ if key in values}
            values[name] = bundle(**given)
        return values

    def run(self, table: Table[Any], arguments: Mapping[str, Any]) -> Any:
        function: Callable[..., Any] = self.function
        return function(table, **arguments)


def action(
    *,
    name: str = "",
    by: str | None = None,
    open: Iterable[str] = (),
    query: bool = False,
    standalone: bool = False,
) -> Callable[[Callable[Concatenate[Table[Any], P], Result]], Action[P, Result]]:
    """Make a rule playable.

    Parameters before `*` are the command's words and those after it are its options. The
    docstring is the help, with `Args:` and `Example:` sections.

    Args:
        name: The command, if not the function's name. A space makes a group: "soccer play".
        by: The parameter that holds who acts, whose player may then use the action; or `ANYONE`.
            Without it the action is the GM's.
        open: The options that a player may set. The others are the GM's.
        query: It only looks, so it is not logged, and a player runs it on what they know.
        standalone: It takes bare numbers, and runs without a campaign.
    """

    def register(function: Callable[Concatenate[Table[Any], P], Result]) -> Action[P, Result]:
        word = name or function.__name__.strip("_").replace("_", "-")
        return Action(function, word, by, tuple(open), query, standalone)

    return register


def _fetch(table: Table[Any], shape: Named, value: str | tuple[str, ...]) -> Any:
    if isinstance(value, tuple):
        return tuple(_fetch(table, shape, name) for name in value)
    return next(sheet for kind in shape.kinds if (sheet := table.maybe(kind, value)))


def _sections(documented: object) -> dict[str, str]:
    parts = ["", *_SECTION.split(inspect.cleandoc(documented.__doc__ or ""))]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _helps(documented: object) -> dict[str, str]:
    found = _ARGUMENT.findall(_sections(documented).get("Args", ""))
    return {name: " ".join(text.split()) for name, text in found}


def _parameter(
    name: str, hint: Any, positional: bool, default: object, helps: Mapping[str, str]
) -> Parameter:
    required = default is inspect.Parameter.empty
    usual = None if required else default
    among = tuple(_among(hint))
    return Parameter(name, shape_of(hint), positional, required, usual, helps.get(name, ""), among)


def _among(hint: Any) -> Iterator[str]:
    for part in get_args(hint):
        yield from part.fields if isinstance(part, From) else _among(part)
