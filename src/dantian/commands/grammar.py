"""Builds an action's command from its signature."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import click

from dantian.engine import Action
from dantian.engine.action import Parameter
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import Choice, Flag, Listed, Named, Number, Spelled
from dantian.errors import Field, Invalid, Way
from dantian.store.steps import Answer, Cancel, Play, Step

Complete = Callable[[click.Context, Parameter], list[str]]
"""Gives the legal values of an argument, from the command as far as it has been typed."""

_ARG = "arg_"
_NEGATIVE = re.compile(r"-[\d.(]")
_DASHED = re.compile("^[—–]-?(?=[a-z])")
_SHIELD = "\0"

RESUMING: dict[str, Callable[..., Step]] = {"answer": Answer, "cancel": Cancel}
"""The commands that resume or cancel a waiting action."""


class Command(click.Command):
    """A command whose words may be negative numbers, and whose help ends with examples."""

    def __init__(self, *args: Any, examples: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples
        self.sections: dict[str, Sequence[click.Parameter]] = {}
        self.words: list[tuple[str, str]] = []

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {o for p in self.params for o in (*p.opts, *p.secondary_opts)}
        # Phones and word processors turn two hyphens into a dash.
        mended = (_DASHED.sub("--", word) for word in args)
        args = [
            m if m.partition("=")[0] in options else w for w, m in zip(args, mended, strict=True)
        ]
        valued = {
            o for p in self.params if isinstance(p, click.Option) and not p.is_flag for o in p.opts
        }
        shielded = [
            _SHIELD + word if _NEGATIVE.match(word) and before not in valued else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        if not ctx.resilient_parsing and sum(word[:1] == "-" for word in shielded) > 1:
            self._check_once(ctx, shielded)
        rest = super().parse_args(ctx, shielded)
        ctx.params = {key: _unshielded(value) for key, value in ctx.params.items()}
        return rest

    def _check_once(self, ctx: click.Context, args: list[str]) -> None:
        """Click keeps the last of a repeated option, which would drop what was typed first."""
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for index, param in enumerate(given):
            single = isinstance(param, click.Option) and not param.multiple
            harmless = getattr(param, "is_flag", False) and not param.secondary_opts
            if single and not harmless and param in given[:index]:
                raise Invalid(f"{param.opts[-1]} is given twice, and takes one value.")

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        shared = [param for params in self.sections.values() for param in params]
        own = [
            param
            for param in self.params
            if isinstance(param, click.Option) and param not in shared
        ]
        tables = {"Arguments": self.words} | {
            title: [record for param in params if (record := param.get_help_record(ctx))]
            for title, params in {"Options": own, **self.sections}.items()
        }
        for title, rows in tables.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        path = " ".join(["dantian", *ctx.command_path.split()[1:]])
        with formatter.section("Example"):
            for example in self.examples or [""]:
                formatter.write(f"  {path} {example}".rstrip() + "\n")


def _unshielded(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_unshielded, value))
    return value.removeprefix(_SHIELD) if isinstance(value, str) else value


def _seed(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,18}", text):
        raise ValueError("A seed is a whole number of at most 18 digits.")
    return int(text)


def call_options() -> list[click.Parameter]:
    """The options that every action takes and that a script's line may use too."""
    return [
        click.Option(
            ["--dice"], metavar="10,7,?", help="Faces rolled elsewhere; ? is rolled here."
        ),
        click.Option(["--totals"], metavar="8,3", help="The same, as one number for each roll."),
        click.Option(["--seed"], type=_seed, metavar="N", help="Repeatable dice."),
        click.Option(["--choose"], multiple=True, metavar="VALUE", help="Answer the next choice."),
        click.Option(
            ["--rule", "rules"],
            multiple=True,
            metavar="KEY=VALUE",
            help="A house rule for this call.",
        ),
        click.Option(["--note"], default="", help="What the roll is for."),
        click.Option(["--secret"], is_flag=True, help="Keep it from the players."),
    ]


def arguments_in(values: Mapping[str, Any]) -> dict[str, Any]:
    """An action's own arguments, out of a parsed command."""
    return {
        key.removeprefix(_ARG): list(value) if isinstance(value, tuple) else value
        for key, value in values.items()
        if key.startswith(_ARG) and value not in (None, ())
    }


def options_in(values: Mapping[str, Any]) -> dict[str, Any]:
    """The options of every action, out of a parsed command."""
    common = ("dice", "totals", "seed", "choose", "rules", "note", "secret")
    return {key: values[key] for key in common if key in values}


def step_from(id: str, values: Mapping[str, Any]) -> Step:
    """The step that a parsed command stands for."""
    if id in RESUMING:
        return RESUMING[id](**arguments_in(values), **options_in(values))
    return Play(id, arguments_in(values), **options_in(values))


def spelling(field: Field) -> str:
    """How an argument is spelled on the command line."""
    word = field.name.rstrip("_").replace("_", "-")
    return word.upper() if field.positional else f"--{word}"


def way_out(way: Way) -> str:
    """A way out of a refusal, as it is typed."""
    option = f"{spelling(Field(way.option))} {way.value}".strip() if way.option else ""
    if way.action:
        command = " ".join(filter(None, ["dantian", *way.action.split("."), option]))
        return f"To {way.to}, run `{command}`."
    return f"To {way.to}, {'leave out' if way.without else 'add'} {option}."


def action_command(
    action: Action[..., Any],
    callback: Callable[..., Any] | None = None,
    extra: Sequence[click.Parameter] = (),
    *,
    lenient: bool = False,
    complete: Complete = lambda ctx, parameter: [],
) -> Command:
    """`lenient` makes everything optional, for a command that corrects an earlier one."""
    own = [_parameter(parameter, lenient, complete) for parameter in action.parameters.values()]
    shared = [*call_options(), *extra]
    command = Command(
        action.name.split()[-1],
        params=[*own, *shared],
        callback=callback,
        help=action.description + (f'\n\nIn the book: "{action.book}".' if action.book else ""),
        short_help=action.summary,
        examples=action.examples,
    )
    command.sections["Options of every action"] = shared
    command.words = [
        (spelling(p.field), _help(p)) for p in action.parameters.values() if p.positional
    ]
    return command


def answer_command(
    callback: Callable[..., Any] | None = None, extra: Sequence[click.Parameter] = ()
) -> Command:
    return Command(
        "answer",
        params=[
            click.Argument([f"{_ARG}value"], metavar="VALUE"),
            _id(),
            *call_options()[:4],
            *extra,
        ],
        callback=callback,
        help="Resume an action that waits for a choice.\n\n`auto` leaves it to the game's policy.",
        examples=["Parry", "attack=2,matter=1 --id 2"],
    )


def cancel_command(
    callback: Callable[..., Any] | None = None, extra: Sequence[click.Parameter] = ()
) -> Command:
    return Command(
        "cancel",
        params=[_id(), *extra],
        callback=callback,
        help="Drop an action that waits for a choice. Its dice stay in the log.",
        examples=["--id 2"],
    )


def _id() -> click.Option:
    return click.Option(["--id", f"{_ARG}id"], metavar="ID", help="Which, if several are waiting.")


def _parameter(parameter: Parameter, lenient: bool, values: Complete) -> click.Parameter:
    name, required = _ARG + parameter.name, parameter.required and not lenient

    def complete(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
        return [word for word in values(ctx, parameter) if word.lower().startswith(start.lower())]

    if parameter.positional:
        shown = spelling(parameter.field) + ("..." if parameter.many else "")
        return click.Argument(
            [name],
            nargs=-1 if parameter.many else 1,
            required=required,
            metavar=shown if required else f"[{shown}]",
            shell_complete=complete,
        )
    if isinstance(parameter.item, Flag):
        both = f"/--no-{parameter.word}" if lenient or parameter.default is not False else ""
        return click.Option(
            [spelling(parameter.field) + both, name],
            is_flag=True,
            default=None,
            help=parameter.help,
        )
    return click.Option(
        [spelling(parameter.field), name],
        multiple=parameter.many,
        required=required,
        metavar=_metavar(parameter),
        help=_help(parameter),
        shell_complete=complete,
    )


def _metavar(parameter: Parameter) -> str:
    match parameter.item:
        case Named() | Listed():
            return "NAME"
        case Number():
            return "N"
        case Spelled() as spelled:
            return spelled.notation.example
    return "WORD" if isinstance(parameter.item, Choice) else "TEXT"


def _help(parameter: Parameter) -> str:
    parts = [parameter.help]
    if isinstance(parameter.item, Choice):
        parts.append(f"One of: {', '.join(map(str, parameter.item.words))}.")
    if parameter.many and not parameter.positional:
        parts.append("Repeatable.")
    if parameter.default not in (None, (), "", 0):
        parts.append(f"Default: {plain(parameter.default)}.")
    return " ".join(parts).strip()


def spelled(call: Play, action: Action[..., Any]) -> str:
    """An action as a line of a script."""
    return joined([*call.action.split("."), *_words(call, action)])


def spelled_whole(call: Play, action: Action[..., Any]) -> str:
    """The same, with its dice, answers, note, house rules and secrecy."""
    given = [("dice", call.dice), ("totals", call.totals), ("seed", call.seed), ("note", call.note)]
    given += [*(("choose", each) for each in call.choose), *(("rule", r) for r in call.rules)]
    words = [w for key, value in given if value not in (None, "") for w in (f"--{key}", str(value))]
    return (
        f"{spelled(call, action)} {joined([*words, '--secret'] if call.secret else words)}".strip()
    )


def joined(words: Iterable[str]) -> str:
    """Words as a line. Double quotes hold in every shell, and leave O'Hara readable."""

    def quoted(word: str) -> str:
        if re.fullmatch(r"[\w@%+=:,./-]+", word):
            return word
        return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", word))

    return " ".join(map(quoted, words))


def _words(call: Play, action: Action[..., Any]) -> Iterator[str]:
    for name, value in call.args.items():
        parameter = action.parameter(name)
        for item in value if isinstance(value, list) else [value]:
            if parameter.positional:
                yield str(item)
            elif isinstance(item, bool):
                yield f"--{'' if item else 'no-'}{name.rstrip('_').replace('_', '-')}"
            else:
                yield from (spelling(parameter.field), str(item))
