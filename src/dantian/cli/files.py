"""Commands that make, read and copy a campaign."""

import json
from pathlib import Path

import click

from dantian.campaign import document
from dantian.campaign.campaign import Campaign
from dantian.campaign.catalogue import COMMON, NO_GAME
from dantian.campaign.views import overview
from dantian.campaign.views.sheet import known_values, sheet_blocks
from dantian.cli.actions import action_command, play
from dantian.cli.context import Context, command, write
from dantian.engine import Line
from dantian.engine.report import Call
from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.games import load_game

_PATH = click.Path(path_type=Path)
_PLAIN = ("text", "json")


@command(
    "new",
    click.Argument(["file"], type=_PATH),
    click.Option(
        ["--from", "sheets"], type=_PATH, metavar="SHEETS.toml", help="Start from sheets."
    ),
    click.Option(["--game"], metavar="GAME", help="Start an empty campaign of this game."),
    click.Option(["--starter"], is_flag=True, help="With --game: begin with its starter sheets."),
    examples=["quest.dantian --from sheets.toml", "quest.dantian --game unending --starter"],
    formats=_PLAIN,
)
def new(context: Context, file: Path, sheets: Path | None, game: str | None, starter: bool) -> None:
    """Make a campaign file. It never overwrites one."""
    if file.suffix.lower() == ".toml":
        raise Invalid(
            f"A .toml file holds sheets. Call the campaign {file.with_suffix('.dantian')}."
        )
    if sheets:
        text = document.read_text(sheets)
        try:
            world = document.world_from(text)
        except Refused as error:
            raise error.within(str(sheets)) from None
        if game and load_game(game).id != world.game.id:
            raise Invalid(f"{sheets} is for {world.game.title}, not for {game}.")
    elif game:
        world = (
            document.world_from(load_game(game).starter()) if starter else World(load_game(game))
        )
    else:
        raise Invalid("Say what to start from: --from SHEETS.toml, or --game GAME.")
    with Campaign.create(file, world):
        title = overview.title_of(world)
        made = {"file": str(file), "game": world.game.id, "title": title}
        context.show(
            [Line(f"Made {file}: {title}. `dantian show` gives an overview.")], lambda: made
        )


@command("example", click.Argument(["game"]), examples=["qi > sheets.toml"], formats=_PLAIN)
def example(context: Context, game: str) -> None:
    """Print a game's starter sheets."""
    text = load_game(game).starter()
    write(json.dumps(document.parse(text)) if context.format == "json" else text)


@command(
    "show", click.Argument(["name"], required=False), examples=["", '"Zi Chen" --format bbcode']
)
def show(context: Context, name: str | None) -> None:
    """Show the campaign at a glance, or one sheet with its derived values."""
    with context.campaign() as campaign:
        world = campaign.world()
    viewer = context.viewer(world)
    if name is None:
        context.show(
            overview.overview_blocks(world, viewer), lambda: overview.overview_json(world, viewer)
        )
    else:
        record = overview.known_record(world, name, viewer)
        context.show(
            sheet_blocks(world, record, viewer), lambda: known_values(world, record, viewer)
        )


@command(
    "rules", click.Argument(["game"], required=False), examples=["unending", "set rounding down"]
)
def rules(context: Context, game: str | None) -> None:
    """List the house rules: value, default and why. `rules set KEY VALUE` changes one."""
    world = World(load_game(game)) if game else None
    if world is None or context.path():
        with context.campaign() as campaign:
            if world is None or campaign.game.id == world.game.id:
                world = campaign.world()
    context.show(overview.rules_blocks(world), lambda: overview.rules_json(world))


class _Rules(click.Command):
    """`rules set` is an action, and `rules GAME` is a listing."""

    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: object,
    ) -> click.Context:
        if [word.lower() for word in args[:1]] == ["set"]:
            setter = action_command(NO_GAME, "rules.set", COMMON["rules.set"])
            return setter.make_context("rules set", args[1:], parent)
        return rules.make_context(info_name, args, parent)


@command(
    "import",
    click.Argument(["sheets"], type=_PATH),
    click.Option(["--update"], is_flag=True, help="Also change the sheets that already exist."),
    click.Option(["--what-if"], is_flag=True, help="List the differences and save nothing."),
    examples=["bestiary.toml", "sheets.toml --update"],
)
def import_(context: Context, sheets: Path, update: bool, what_if: bool) -> int:
    """Add the sheets of a file. With --update, its keys replace those of existing sheets."""
    with context.campaign() as campaign:
        call = Call("import", {"sheets": document.read_text(sheets), "update": update})
        return play(context, campaign, [call])


@command("export", examples=["> sheets.toml"], formats=_PLAIN)
def export(context: Context) -> None:
    """Print the whole present state as sheets, which `new --from` reads back."""
    with context.campaign() as campaign:
        world = campaign.world()
    if viewer := context.viewer(world):
        sheets = overview.known_export(world, viewer)
    else:
        sheets = document.export(world)
    write(json.dumps(sheets) if context.format == "json" else document.as_toml(sheets))


@command(
    "backup",
    click.Argument(["file"], type=_PATH, required=False),
    examples=["week-12.bak"],
    formats=_PLAIN,
)
def backup(context: Context, file: Path | None) -> None:
    """Copy the campaign with its history, safely even while it is in use.

    Without FILE, the copy goes into a `backups` folder beside the campaign.
    """
    with context.campaign() as campaign:
        if file is None and (path := campaign.store.path):
            file = path.parent / "backups" / f"{path.stem}-{campaign.revision}.dantian"
            file.parent.mkdir(exist_ok=True)
        if file is None:
            raise Invalid("Name the file to copy this scratch campaign to.")
        campaign.store.backup(file)
    context.show([Line(f"Copied to {file}.")], lambda: {"file": str(file)})


COMMANDS = [new, example, show, _Rules("rules", help=rules.help), import_, export, backup]
