"""Commands that make, read and copy a campaign."""

import json
from pathlib import Path

import click

from dantian.cli.actions import common_command, play
from dantian.cli.context import Context, command
from dantian.engine import Fact, Facts, Line
from dantian.errors import Invalid, Refused
from dantian.games import load_game
from dantian.seat import Campaign, Play
from dantian.sheets import document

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
            campaign = Campaign.create(None, text, game=game)
        except Refused as error:
            raise error.within(str(sheets)) from None
    elif game and starter:
        campaign = Campaign.create(None, load_game(game).starter())
    elif game:
        campaign = Campaign.blank(None, load_game(game))
    else:
        raise Invalid("Say what to start from: --from SHEETS.toml, or --game GAME.")
    with campaign:
        campaign.backup(file)
        made = {"file": str(file), "game": campaign.game.id, "title": campaign.seat().title}
    told = f"Made {file}: {made['title']}. `dantian show` gives an overview."
    context.print(lambda: [Line(told)], lambda: made)


@command("example", click.Argument(["game"]), examples=["qi --out sheets.toml"], formats=_PLAIN)
def example(context: Context, game: str) -> None:
    """Print a game's starter sheets."""
    text = load_game(game).starter()
    context.write(json.dumps(document.parse(text)) if context.format == "json" else text)


@command(
    "show", click.Argument(["name"], required=False), examples=["", '"Zi Chen" --format bbcode']
)
def show(context: Context, name: str | None) -> None:
    """Show the campaign at a glance, or one sheet with its derived values."""
    with context.campaign() as campaign:
        seat = context.seat(campaign)
        context.show(seat.overview() if name is None else seat.sheet(name))


@command("offers", click.Argument(["name"], required=False), examples=["", '"Zi Chen"'])
def offers(context: Context, name: str | None) -> None:
    """List the moves that are legal now: the players', or those that concern one sheet."""
    with context.campaign() as campaign:
        seat = context.seat(campaign)
        view = (campaign.seat(context.values["as_"]) if context.values["as_"] else seat).offers(
            name
        )
    moves: dict[str, list[str]] = {}
    for offer in view.offers:
        verb, _, rest = offer.label.partition(": ")
        moves.setdefault(verb, []).append(rest)
    facts = tuple(Fact(verb, "; ".join(each)) for verb, each in moves.items())
    context.print(lambda: [Facts(facts)], view.json)


@command(
    "rules", click.Argument(["game"], required=False), examples=["unending", "set rounding down"]
)
def rules(context: Context, game: str | None) -> None:
    """List the house rules: value, default and why. `rules set KEY VALUE` changes one."""
    wanted = load_game(game) if game else None
    if wanted is None or context.path():
        with context.campaign() as campaign:
            if wanted is None or campaign.game.id == wanted.id:
                return context.show(campaign.seat().rules())
    with Campaign.blank(None, wanted) as campaign:
        return context.show(campaign.seat().rules())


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
            setter = common_command("rules.set")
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
        request = Play("import", {"sheets": document.read_text(sheets), "update": update})
        return play(context, campaign, request)


@command("export", examples=["--out sheets.toml"], formats=_PLAIN)
def export(context: Context) -> None:
    """Print the whole present state as sheets, which `new --from` reads back."""
    with context.campaign() as campaign:
        sheets = context.seat(campaign).export()
    context.write(json.dumps(sheets) if context.format == "json" else document.as_toml(sheets))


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
        if file is None and (path := campaign.path):
            file = path.parent / "backups" / f"{path.stem}-{campaign.seat().revision}.dantian"
            file.parent.mkdir(exist_ok=True)
        if file is None:
            raise Invalid("Name the file to copy this scratch campaign to.")
        campaign.backup(file)
    context.print(lambda: [Line(f"Copied to {file}.")], lambda: {"file": str(file)})


COMMANDS = [new, example, show, offers, _Rules("rules", help=rules.help), import_, export, backup]
