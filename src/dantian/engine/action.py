"""An action is one typed function. Its command, help, form and endpoint are read off it here."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from string import Formatter
from typing import Any, Concatenate, Final, Generic, ParamSpec, TypeVar, get_args, get_type_hints

from msgspec import Struct, structs

from dantian.engine.schema.docs import argument_docs, sections
from dantian.engine.schema.marks import Among, Citing, From, Worded
from dantian.engine.schema.plain import defaults
from dantian.engine.schema.shapes import Lookup, Many, Shape, bare, shape_of, spelled_key
from dantian.engine.sheets import Sheet, State
from dantian.errors import Field, Invalid, Refused, Way
from dantian.names import listed, match

P = ParamSpec("P")
Result = TypeVar("Result", covariant=True)
Mark = TypeVar("Mark")

ANYONE: Final = "*"


class Options(Struct, frozen=True, kw_only=True):
    """Options that several actions share. Each field becomes an option of the action."""


class Solved(Struct, frozen=True):
    """Odds from a game's own solver: for each field of the result, each value's chance."""

    odds: Mapping[str, Mapping[Any, float]]
    policy: str = ""
    """What they assume, with a line for each thing."""
    """What they assume. Put "; " between several, and each is told in a sentence of its own."""
    tail: float = 0.0
    error: float = 0.0
    """If they are approximate: how far any chance may be from the truth."""
    trials: int = 0
    """If the solver simulated them: how many times."""
    why: str = ""
    """Why they are not exact, to follow "because"."""
    start: str = ""
    """What is already spent in the state that they start from, as in a rematch."""
    notes: tuple[str, ...] = ()
    """Sentences that whoever reads the answer should not miss."""


class Parameter(Struct, frozen=True):
    name: str
    shape: Shape
    positional: bool
    required: bool
    default: object
    help: str
    source: From | None
    among: Among | None
    citing: Citing | None
    worded: Worded | None

    @property
    def word(self) -> str:
        return self.name.rstrip("_").replace("_", "-")

    @property
    def field(self) -> Field:
        return Field(self.name, self.positional)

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
    """See `action` for the fields."""

    function: Callable[Concatenate[Any, P], Result]
    name: str
    title: str = ""
    book: str = ""
    by: str | None = None
    open: tuple[str, ...] = ()
    private: str = ""
    offer: tuple[str, ...] = ()
    party: str = ""
    holds: type[State] | None = None
    query: bool = False
    standalone: bool = False
    edit: bool = False
    chore: bool = False
    solve: Callable[..., Solved | None] | None = None
    simulate: Callable[..., Solved | None] | None = None

    def __call__(self, table: Any, /, *args: P.args, **kwargs: P.kwargs) -> Result:
        return self.run(table, dict(zip(self._hints, args, strict=False)) | kwargs)

    def run(self, table: Any, arguments: Mapping[str, Any]) -> Result:
        if self.title:
            given = {name: arguments.get(name) for name in self._titled}
            sheets = [s for held in given.values() for s in each_of(held) if isinstance(s, Sheet)]
            labels = {name: listed(map(_label, each_of(held))) for name, held in given.items()}
            table.title(self.title.format_map(labels), *sheets)
        for character in each_of(arguments[self.private]) if self.private else ():
            table.confide(character.privy)
        function: Callable[..., Result] = self.function
        return function(table, **arguments)

    def solver(self, solve: Callable[..., Solved | None]) -> Callable[..., Solved | None]:
        """Give the action a faster way to its odds, with the same arguments.

        It returns None to leave the work to the core, or raises `TooWide` with the reason why the
        odds must be simulated.
        """
        self.solve = solve
        return solve

    def simulator(self, simulate: Callable[..., Solved | None]) -> Callable[..., Solved | None]:
        """Give the action a faster way to run trials. It takes the table, the number of trials,
        the seed and then the action's arguments, and returns None to leave the work to the core."""
        self.simulate = simulate
        return simulate

    @cached_property
    def _titled(self) -> list[str]:
        return [name for _, name, _, _ in Formatter().parse(self.title) if name]

    @property
    def description(self) -> str:
        return sections(self.function)[""].strip()

    @property
    def summary(self) -> str:
        return " ".join(self.description.split("\n\n")[0].split())

    @property
    def examples(self) -> list[str]:
        lines = sections(self.function).get("Example", "").splitlines()
        return [line.strip() for line in lines if line.strip()]

    @cached_property
    def _hints(self) -> dict[str, Any]:
        hints = get_type_hints(self.function, include_extras=True)
        _, *names = inspect.signature(self.function).parameters
        return {name: hints[name] for name in names}

    @cached_property
    def bundles(self) -> dict[str, type[Options]]:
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
        helps = argument_docs(self.function)
        for name, hint in self._hints.items():
            if bundle := self.bundles.get(name):
                bases = map(argument_docs, bundle.__mro__[::-1])
                shared = {key: text for docs in bases for key, text in docs.items()}
                for field in structs.fields(bundle):
                    default = defaults(bundle).get(field.name, inspect.Parameter.empty)
                    yield _parameter(field.name, field.type, False, default, shared | helps)
            else:
                positional = declared[name].kind is not inspect.Parameter.KEYWORD_ONLY
                yield _parameter(name, hint, positional, declared[name].default, helps)

    def parameter(self, key: str) -> Parameter:
        if key in self.parameters:
            return self.parameters[key]
        keys = {spelled_key(p.word): p for p in self.parameters.values()}
        return keys[match(spelled_key(key).rstrip("_"), keys, "option", prefix=False)]

    def read(
        self, raw: Mapping[str, object], lookup: Lookup, *, whole: bool = True
    ) -> dict[str, Any]:
        """Check the arguments as they were typed. Unless `whole`, some may be left for later."""
        values = {}
        for key, value in raw.items():
            parameter = self.parameter(key)
            try:
                if parameter.name in values:
                    raise Invalid("This is given twice.")
                values[parameter.name] = parameter.shape.read(value, lookup)
            except Refused as error:
                raise error.within(parameter.field) from None
        for name, parameter in self.parameters.items() if whole else ():
            if parameter.required and name not in values:
                cause = f"{self.name} needs its {parameter.field}. {parameter.help}".strip()
                ways = [] if parameter.positional else [Way("go on", name)]
                raise Invalid(cause, *ways, field=name)
        return values


def action(
    *,
    name: str = "",
    title: str = "",
    book: str = "",
    by: str | None = None,
    open: Iterable[str] = (),
    private: str = "",
    offer: Iterable[str] = (),
    party: str = "",
    holds: type[State] | None = None,
    query: bool = False,
    standalone: bool = False,
    edit: bool = False,
    chore: bool = False,
) -> Callable[[Callable[Concatenate[Any, P], Result]], Action[P, Result]]:
    """Make a rule playable.

    Parameters before `*` are the command's words and those after it are its options. The
    docstring is the help, with `Args:` and `Example:` sections.

    Args:
        name: The command, if not the function's name. A space makes a group: "soccer play".
        title: Heads the report, as in "{artist} sells {charm}". Only those who know of the sheets
            in it hear the report.
        book: The heading of the rule text that this plays.
        by: The parameter that holds who acts, whose player may then use the action; or `ANYONE`.
            Without it the action is the GM's.
        open: The options that a player may set. The others are the GM's.
        private: The parameter that holds a character; only those who may read that sheet hear.
        offer: Optional parameters whose values each make an offer of their own, such as a place.
        party: The parameter that may be given as "party", to play this for each player in turn.
        holds: The fight or match that this carries on. While it waits for a choice, other actions
            that hold the same one are refused.
        query: It only looks, so it is not logged, and a player runs it on what they know.
        standalone: It takes bare numbers, and runs without a campaign.
        edit: It is the GM's hand, and not a rule: its report is the list of what it changed.
        chore: It is housekeeping, which a menu of moves lists once and not value by value.
    """

    def register(function: Callable[Concatenate[Any, P], Result]) -> Action[P, Result]:
        word = name or function.__name__.strip("_").replace("_", "-")
        return Action(
            function, word, title, book, by, tuple(open), private, tuple(offer), party, holds,
            query, standalone, edit, chore,
        )  # fmt: skip

    return register


def each_of(held: Any) -> tuple[Any, ...]:
    return held if isinstance(held, tuple) else () if held is None else (held,)


def _label(value: object) -> str:
    if isinstance(value, str | Sheet):
        return format(value)
    return str(getattr(value, "name", value))


def _parameter(
    name: str, hint: Any, positional: bool, default: object, helps: Mapping[str, str]
) -> Parameter:
    required = default is inspect.Parameter.empty
    usual = None if required else default
    marks = _mark(hint, From), _mark(hint, Among), _mark(hint, Citing), _mark(hint, Worded)
    return Parameter(name, shape_of(hint), positional, required, usual, helps.get(name, ""), *marks)


def _mark(hint: Any, kind: type[Mark]) -> Mark | None:
    found = (part if isinstance(part, kind) else _mark(part, kind) for part in get_args(hint))
    return next(filter(None, found), None)
