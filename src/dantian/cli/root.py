"""The top of the command tree. Each command's module loads only when it is used."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import click

from dantian.errors import Unknown
from dantian.games import game_ids, load_game
from dantian.names import match

_COMMANDS = {
    "Dice": {"roll": "actions", "odds": "dice"},
    "Campaign": {
        "new": "files",
        "example": "files",
        "show": "files",
        "rules": "files",
        "import": "files",
        "export": "files",
        "backup": "files",
        "add": "actions",
        "set": "actions",
        "remove": "actions",
        "serve": "serve",
    },
    "Play": {"run": "actions", "answer": "actions", "cancel": "actions", "note": "actions"},
    "History": {"log": "history", "undo": "history", "redo": "history", "amend": "history"},
    "Posts": {"post": "posts", "seal": "posts", "reveal": "posts", "verify": "posts"},
    "What should I do?": {"plan": "studies", "sweep": "studies"},
}
_MODULES = {name: module for group in _COMMANDS.values() for name, module in group.items()}


class Chapters(click.Group):
    """A group whose help lists its commands under headings."""

    chapters: Mapping[str, Sequence[str]] = {}
    example = ""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        named = not ctx.resilient_parsing and not args[0].startswith("-")
        if named and self.get_command(ctx, args[0].lower()) is None:
            match(args[0], self.list_commands(ctx), "command", prefix=False)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in self.chapters.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(title):
                formatter.write_dl(
                    [(n, c.get_short_help_str(200)) for n, c in commands.items() if c]
                )

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write(f"  dantian {self.example}\n")


class _Root(Chapters):
    example = "new quest.dantian --game unending --starter"

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.chapters = {"Games": game_ids()} | {
            title: [*names] for title, names in _COMMANDS.items()
        }
        super().format_commands(ctx, formatter)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*game_ids(), *_MODULES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _MODULES:
            commands = import_module(f"dantian.cli.{_MODULES[cmd_name]}").COMMANDS
            return next(command for command in commands if command.name == cmd_name)  # type: ignore[no-any-return]
        from dantian.cli.actions import game_group

        try:
            return game_group(load_game(cmd_name))
        except Unknown:
            return None


@click.group(
    "dantian",
    cls=_Root,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)
@click.option("-c", "--campaign", metavar="FILE", help="The campaign file.")
@click.version_option(package_name="dantian", message="dantian %(version)s")
def root(campaign: str | None) -> None:
    """A rules engine and game master's table for five small games."""
