"""The top of the command tree. Each command's module loads only when it is used."""

from importlib import import_module

import click

from dantian.cli.chapters import Chapters
from dantian.errors import Unknown
from dantian.games import game_ids, load_game

_ACTION = "an action that all games share"
_COMMANDS = {
    "Dice": {"roll": _ACTION, "odds": "dice"},
    "Campaign": {
        "new": "files",
        "example": "files",
        "show": "files",
        "rules": "files",
        "import": "files",
        "wording": "files",
        "export": "files",
        "backup": "files",
        "add": _ACTION,
        "copies": _ACTION,
        "set": _ACTION,
        "remove": _ACTION,
        "serve": "serve",
        "discord": "discord",
    },
    "Play": {
        "run": "actions",
        "answer": "actions",
        "cancel": "actions",
        "play": _ACTION,
        "note": _ACTION,
        "scene": _ACTION,
        "effect": _ACTION,
        "meet": _ACTION,
        "mask": _ACTION,
        "offers": "files",
    },
    "History": {"log": "history", "undo": "history", "redo": "history", "amend": "history"},
    "Posts": {
        "ballot": "votes",
        "vote": "votes",
        "post": "posts",
        "publish": "posts",
        "seal": "posts",
        "reveal": "posts",
        "proof": "posts",
        "verify": "posts",
    },
    "Plans and balance": {"plan": "studies", "sweep": "studies", "luck": "studies"},
}
_MODULES = {name: module for group in _COMMANDS.values() for name, module in group.items()}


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
        if _MODULES.get(cmd_name) == _ACTION:
            from dantian.cli.actions import common_command

            return common_command(cmd_name)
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
