"""Commands that make, read and copy a campaign."""

import json
import sys
from pathlib import Path
from typing import get_args

import click
from msgspec import to_builtins

from dantian.cli.actions import common_command, play
from dantian.cli.context import Context, command, remark
from dantian.engine import Fact, Facts, Line
from dantian.errors import Invalid, Refused
from dantian.games import load_game
from dantian.render.words import printable
from dantian.seat import Campaign
from dantian.seat.transfer import ExportForm, exported, importing
from dantian.sheets import document
from dantian.sheets.account import account

_PATH = click.Path(path_type=Path)
_PLAIN = ("text", "json")
_EXPORTS: tuple[ExportForm, ...] = get_args(ExportForm)


def _kind() -> click.Option:
    help = "The kind of sheet in a roster or a post, such as wonder, where its keys do not tell."
    return click.Option(["--kind"], metavar="KIND", help=help)


@command(
    "new",
    click.Argument(["file"], type=_PATH),
    click.Option(
        ["--from", "sheets"],
        type=_PATH,
        metavar="FILE",
        help="Start from sheets, a roster or a pasted sheet.",
    ),
    click.Option(["--game"], metavar="GAME", help="The game, if no sheets name it."),
    click.Option(["--starter"], is_flag=True, help="With --game: begin with its starter sheets."),
    _kind(),
    click.Option(["--what-if"], is_flag=True, help="Show how the file is read, and make nothing."),
    examples=[
        "quest.dantian --from sheets.toml",
        "quest.dantian --game unending --starter",
        "quest.dantian --game unending --from roster.xlsx",
    ],
    formats=_PLAIN,
)
def new(
    context: Context,
    file: Path,
    sheets: Path | None,
    game: str | None,
    starter: bool,
    kind: str | None,
    what_if: bool,
) -> None:
    """Make a campaign file. It never overwrites one."""
    if file.suffix.lower() == ".toml":
        raise Invalid(
            f"A .toml file holds sheets. Call the campaign {file.with_suffix('.dantian')}."
        )
    if sheets:
        data = document.read_bytes(sheets)
        try:
            campaign = Campaign.create(None, data, game=game, name=sheets.name, kind=kind)
        except Refused as error:
            raise error.within(str(sheets)) from None
    elif game and starter:
        campaign = Campaign.create(None, load_game(game).starter())
    elif game:
        campaign = Campaign.blank(None, load_game(game))
    else:
        raise Invalid("Say what to start from: --from FILE, or --game GAME.")
    with campaign:
        if not what_if:
            campaign.backup(file)
        made = {"file": str(file), "game": campaign.game.id, "title": campaign.seat().title}
        readings = [each for each in campaign.readings if what_if or not each.understood]
        if what_if:
            after = [Line("Nothing was made."), *campaign.seat().overview().blocks()]
        else:
            after = [Line(f"Made {file}: {made['title']}. `dantian show` gives an overview.")]
        arrived = campaign.seat().export() if campaign.readings else {}
        cast = [each for kind in campaign.game.characters for each in arrived.get(kind, ())]
        if cast and not any(sheet.get("player") for sheet in cast):
            after.append(Line("No one is a player's yet. For a hero: set NAME player=true"))
    context.print(
        lambda: [*account(readings), *after],
        lambda: made | ({"readings": to_builtins(readings)} if readings else {}),
    )


@command("example", click.Argument(["game"]), examples=["qi --out sheets.toml"], formats=_PLAIN)
def example(context: Context, game: str) -> None:
    """Print a game's starter sheets."""
    text = load_game(game).starter()
    context.write(json.dumps(document.parse(text)) if context.format == "json" else text)


@command(
    "show",
    click.Argument(["name"], required=False),
    click.Option(
        ["--as-pasted"],
        is_flag=True,
        help="Give the page that the sheet was imported from, with today's values and no secrets.",
    ),
    click.Option(["--yes"], is_flag=True, help="Give that page though it may name a secret."),
    examples=["", '"Zi Chen" --format bbcode'],
)
def show(context: Context, name: str | None, as_pasted: bool, yes: bool) -> None:
    """Show the campaign at a glance, or one sheet with its derived values."""
    with context.campaign() as campaign:
        if as_pasted:
            return _show_as_pasted(context, campaign, name, sure=yes)
        seat = context.seat(campaign)
        return context.show(seat.overview() if name is None else seat.sheet(name))


def _show_as_pasted(context: Context, campaign: Campaign, name: str | None, *, sure: bool) -> None:
    if name is None:
        raise Invalid('Say whose page, as in: show "Zi Chen" --as-pasted', field="name")
    page = campaign.seat().posting.checked_page(name, sure=sure)
    if context.format == "json":
        return context.write(json.dumps(page._asdict()))
    context.write_exactly(page.text)
    for told in page.remarks:
        remark(printable(told))
    return None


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


@command("wording")
def wording(context: Context) -> None:
    """List the words on any sheet that look like an effect and make no rule."""
    with context.campaign() as campaign:
        context.show(campaign.seat().wording.ruleless())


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
    _kind(),
    click.Option(["--player"], metavar="NAME", multiple=True, help="Make this one a player's."),
    click.Option(["--what-if"], is_flag=True, help="Show how the file is read, and save nothing."),
    examples=["roster.xlsx --what-if", "front-page.txt --player Yue", "sheets.toml --update"],
)
def import_(
    context: Context,
    sheets: Path,
    update: bool,
    kind: str | None,
    player: tuple[str, ...],
    what_if: bool,
) -> int:
    """Add the sheets of a TOML file, a CSV or xlsx roster, or a sheet pasted from a forum."""
    with context.campaign() as campaign:
        request = importing(
            document.read_bytes(sheets), str(sheets), update=update, kind=kind, player=player
        )
        return play(context, campaign, request)


@command(
    "export", examples=["--out sheets.toml", "--out roster.xlsx"], formats=(*_PLAIN, *_EXPORTS)
)
def export(context: Context) -> None:
    """Write the whole present state as sheets or a roster, which `new --from` reads back."""
    out = Path(context.values["out"] or "")
    asked = context.format if context.values["format"] else out.suffix.lower()[1:]
    with context.campaign() as campaign:
        seat = context.seat(campaign)
        if context.format == "json":
            return context.write(json.dumps(seat.export()))
        form: ExportForm = _EXPORTS[_EXPORTS.index(asked)] if asked in _EXPORTS else "toml"
        file = exported(seat, form)
    if form != "xlsx":
        return context.write(file.data.decode())
    if out.name:
        return context.save(file.data)
    if sys.stdout.isatty():
        raise Invalid("A workbook cannot be shown here. Name a file for it with --out.")
    return click.echo(file.data, nl=False)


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


COMMANDS = [
    new,
    example,
    show,
    offers,
    wording,
    _Rules("rules", help=rules.help),
    import_,
    export,
    backup,
]
