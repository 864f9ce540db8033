"""Commands that play actions: every game's, the shared ones, scripts and answers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec import structs

from dantian.campaign.campaign import Campaign, Request
from dantian.campaign.catalogue import ANSWER, CANCEL, COMMON, NO_GAME
from dantian.campaign.document import read_text
from dantian.campaign.entry import Entry
from dantian.campaign.seat import Seat
from dantian.campaign.views.entries import entry_blocks, entry_json
from dantian.cli import WAITING
from dantian.cli.chapters import Chapters
from dantian.cli.context import Context, interactive, output_options, remark
from dantian.cli.odds import ODDS_FORMATS, show_odds, simulation_options
from dantian.commands import grammar
from dantian.engine import Action, Game
from dantian.engine.audience import Viewer
from dantian.engine.report import Call
from dantian.engine.shapes import Named, Shape
from dantian.engine.world import World
from dantian.errors import Invalid, Refused, StorageFault


def _what_if() -> click.Option:
    return click.Option(["--what-if"], is_flag=True, help="Show the result and save nothing.")


def _mode_options() -> list[click.Parameter]:
    odds = click.Option(["--odds"], is_flag=True, help="The chance of every result.")
    return [_what_if(), odds, *simulation_options(), *output_options(ODDS_FORMATS)]


def _wants_odds(context: Context) -> bool:
    wanted = bool(context.values.get("odds")) or context.values.get("simulate") is not None
    if not wanted and context.format in ("csv", "svg"):
        raise Invalid(f"--format {context.format} is for odds. Add --odds.")
    return wanted


@contextmanager
def campaign_for(context: Context, game: Game, action: Action[..., Any]) -> Iterator[Campaign]:
    """The campaign, or an empty one in memory for a calculator that has none of its game."""
    if action.standalone and context.path() is None:
        with Campaign.create(None, World(game)) as campaign:
            yield campaign
        return
    with context.campaign() as campaign:
        if game.id in ("", campaign.game.id) or not action.standalone:
            yield campaign
        else:
            with Campaign.create(None, World(game)) as empty:
                yield empty


def _play_action(game: Game, id: str, action: Action[..., Any], /, **values: Any) -> int:
    context, call = Context(values), grammar.call_from(id, values)
    with campaign_for(context, game, action) as campaign:
        if not _wants_odds(context):
            return play(context, campaign, [call])
        from dantian.cli.workers import workers
        from dantian.studies.forecast import forecast

        world = campaign.world()
    with workers(values["workers"]) as pool:
        seat = Seat(context.viewer(world) if values["as_"] or game.id else None)
        with context.offering_gm():
            odds = forecast(world, call, seat=seat, trials=values["simulate"], workers=pool)
    show_odds(context, [odds])
    return 0


def play(
    context: Context, campaign: Campaign, calls: Sequence[Call], script: Call | None = None
) -> int:
    """Play and print. On a terminal, ask each question; elsewhere leave it waiting."""
    world, what_if = campaign.world(), bool(context.values.get("what_if"))
    viewer = context.viewer(world)
    # The GM who asks for a post still hears refusals whole, and tries what-ifs on the truth.
    seat = Seat(viewer if context.values["as_"] or campaign.only_looks(calls) else None)
    with context.offering_gm():
        entry = campaign.act(Request(calls, script, seat, what_if)).entry
    while True:
        show_entry(context, entry, viewer, saved=not campaign.scratch)
        if not entry.waits:
            return 0
        if what_if or viewer or context.format != "text" or not interactive():
            remark(_how_to_go_on(entry, campaign))
            return WAITING
        if (answered := _ask(campaign, entry)) is None:
            remark(_how_to_go_on(entry, campaign))
            return WAITING
        entry = answered


def show_entry(
    context: Context, entry: Entry, viewer: Viewer | None, *, saved: bool = True
) -> None:
    entry = entry if saved else structs.replace(entry, id=0)
    blocks = list(entry_blocks(entry, viewer))
    if not blocks:
        remark(f"Done. There is nothing in it that {viewer} would learn.")
    context.show(blocks, lambda: entry_json(entry, viewer))


def _ask(campaign: Campaign, entry: Entry) -> Entry | None:
    while True:
        try:
            value = click.prompt(
                "Answer (blank to leave it waiting)", default="", show_default=False
            )
        except click.Abort:
            return None
        if not value:
            return None
        try:
            call = Call(ANSWER, {"value": value, "id": entry.reports[-1].waiting})
            return campaign.act(Request([call])).entry
        except Refused as error:
            remark(str(error))


def _how_to_go_on(entry: Entry, campaign: Campaign) -> str:
    if entry.what_if or campaign.scratch:
        return "Nothing was saved. Give the answer in advance with --choose VALUE."
    id = entry.reports[-1].waiting
    saved = "The dice are saved. " if entry.reports[-1].rolls else ""
    return f"{saved}Go on with `dantian answer VALUE{f' --id {id}' * (id != '1')}`."


def action_command(game: Game, id: str, action: Action[..., Any]) -> click.Command:
    return grammar.action_command(action, partial(_play_action, game, id, action), _mode_options())


class _Actions(Chapters):
    """A game's actions, or those of one of its groups. Each command is built when it is named."""

    def __init__(self, game: Game, id: str) -> None:
        name = id.split(".")[-1]
        about = f"{game.title}." if id == game.id else f"The {name} actions."
        super().__init__(name, help=f"{about}\n\n{game.credit}", short_help=about)
        self._game, self._lead = game, f"{id}."
        ids = {action: id for id, action in game.actions.items() if id.startswith(self._lead)}
        chapters = {
            title: [*dict.fromkeys(self._word(ids[a]) for a in actions if a in ids)]
            for title, actions in game.chapters.items()
        }
        self.chapters = {title: names for title, names in chapters.items() if names}
        first = next(iter(ids))
        self.example = " ".join([game.id, first.name, *first.examples[:1]])

    def _word(self, id: str) -> str:
        return id.removeprefix(self._lead).split(".")[0]

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in self.chapters.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        ctx.meta["names"] = _names_to_complete
        id = self._lead + cmd_name
        if id in self._game.actions:
            return action_command(self._game, id, self._game.actions[id])
        return _Actions(self._game, id) if cmd_name in self.list_commands(ctx) else None


def game_group(game: Game) -> click.Group:
    return _Actions(game, game.id)


def _names_to_complete(ctx: click.Context, shape: Shape) -> list[str]:
    try:
        with ctx.scope():
            path = Context(ctx.params).path()
        if path is None or not isinstance(shape, Named):
            return []
        with Campaign.open(path) as campaign:
            return [name for section in shape.sections for name in campaign.world().names(section)]
    except (Refused, StorageFault):
        return []


def _resume(id: str, /, **values: Any) -> int:
    context = Context(values)
    with context.campaign() as campaign:
        return play(context, campaign, [grammar.call_from(id, values)])


def _run(script: Path, **values: Any) -> int:
    from dantian.commands.script import for_whole_script, read_script

    context, given = Context(values), grammar.call_from("run", values)
    with context.campaign() as campaign:
        calls = for_whole_script(read_script(read_text(script), campaign.game), given)
        if not _wants_odds(context):
            return play(context, campaign, calls, given)
        world = campaign.world()
    from dantian.cli.studies import show_plans

    show_plans(context, world, {script.stem: calls}, seed=given.seed)
    return 0


COMMANDS = [
    *(action_command(NO_GAME, id, COMMON[id]) for id in ("roll", "note", "add", "set", "remove")),
    grammar.answer_command(partial(_resume, ANSWER), [_what_if(), *output_options()]),
    grammar.cancel_command(partial(_resume, CANCEL), output_options()),
    grammar.Command(
        "run",
        params=[
            click.Argument(["script"], type=click.Path(path_type=Path)),
            *grammar.call_options(),
            *_mode_options(),
        ],
        callback=_run,
        help="Play a file of commands, one a line, as one turn with one report and one undo.",
        examples=["week.txt --format bbcode"],
    ),
]
