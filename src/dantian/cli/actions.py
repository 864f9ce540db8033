"""Commands that play actions: every game's, the shared ones, scripts and answers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from dantian.cli import WAITING, worded
from dantian.cli.chapters import Chapters
from dantian.cli.context import Context, interactive, output_options, remark
from dantian.cli.odds import ODDS_FORMATS, refined, refined_odds, show_odds, simulation_options
from dantian.commands import grammar
from dantian.engine import Action, Game, Line
from dantian.engine.action import Parameter
from dantian.errors import Invalid, Refused, StorageFault
from dantian.seat import COMMON, NO_GAME, Answer, Campaign, Play, Script, Seat, Step
from dantian.seat.log.entries import EntryView
from dantian.sheets.document import read_text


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
        with Campaign.blank(None, game) as campaign:
            yield campaign
        return
    with context.campaign() as campaign:
        if game.id in ("", campaign.game.id) or not action.standalone:
            yield campaign
        else:
            with Campaign.blank(None, game) as empty:
                yield empty


def _play_action(game: Game, id: str, action: Action[..., Any], /, **values: Any) -> int:
    context = Context(values)
    request = Play(id, grammar.arguments_in(values), **grammar.options_in(values))
    with campaign_for(context, game, action) as campaign:
        if not _wants_odds(context):
            return play(context, campaign, request)
        studies = context.seat(campaign).studies
    from dantian.cli.workers import workers

    with workers(values["workers"]) as pool, context.offering_gm():
        how = {"trials": values["simulate"], "workers": pool}
        found = refined_odds(lambda steps: [studies.in_steps(steps).odds(request, **how)])
    show_odds(context, found)
    return 0


def _requested(seat: Seat, request: Step | Script, what_if: bool) -> EntryView:
    if not (isinstance(request, Play) and seat.action(request.action).query):
        return seat.request(request, what_if=what_if)

    def so_far(view: EntryView) -> str:
        lines = (block.text for block in view.blocks() if isinstance(block, Line))
        return next(lines, "Nothing yet.")

    studies = seat.studies
    return refined(
        lambda steps: seat.told(studies.in_steps(steps).query(request), what_if=what_if), so_far
    )


def play(context: Context, campaign: Campaign, request: Step | Script) -> int:
    """Play and print. On a terminal, ask each question; elsewhere leave it waiting."""
    seat, what_if = context.seat(campaign), bool(context.values.get("what_if"))
    with context.offering_gm():
        view: EntryView | None = _requested(seat, request, what_if)
    while view:
        if campaign.path is None:
            view.entry, view.at, view.status = 0, "", ""
        if seat.who.viewer and not view.blocks():
            remark(f"Done. There is nothing in it that {seat.who.viewer} would learn.")
        context.show(view)
        if not (id := view.asks):
            return 0
        asking = not (what_if or seat.who.viewer) and context.format == "text" and interactive()
        if (view := _ask(seat, id) if asking else None) is None:
            remark(_how_to_go_on(campaign, id, saved=not what_if))
    return WAITING


def _ask(seat: Seat, id: str) -> EntryView | None:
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
            return seat.request(Answer(value, id))
        except Refused as error:
            remark(worded(error))


def _how_to_go_on(campaign: Campaign, id: str, *, saved: bool) -> str:
    if not saved or campaign.path is None:
        return "Nothing was saved. Give the answer in advance with --choose VALUE."
    which = f" --id {id}" if len(campaign.seat().waiting()) > 1 else ""
    return f"It waits, with any dice that it has rolled. Go on with `dantian answer VALUE{which}`."


def action_command(game: Game, id: str, action: Action[..., Any]) -> click.Command:
    callback, complete = partial(_play_action, game, id, action), partial(_legal_values, game, id)
    return grammar.action_command(action, callback, _mode_options(), complete=complete)


def _legal_values(game: Game, id: str, ctx: click.Context, parameter: Parameter) -> list[str]:
    try:
        with ctx.scope():
            path = Context(ctx.params).path()
        with Campaign.open(path) if path else Campaign.blank(None, game) as campaign:
            given = grammar.arguments_in(ctx.params)
            return [v.label for v in campaign.seat().legal_values(id, given, parameter.name) or ()]
    except (Refused, StorageFault):
        return []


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
        id = self._lead + cmd_name
        if id in self._game.actions:
            return action_command(self._game, id, self._game.actions[id])
        return _Actions(self._game, id) if cmd_name in self.list_commands(ctx) else None


def game_group(game: Game) -> click.Group:
    return _Actions(game, game.id)


def _resume(id: str, /, **values: Any) -> int:
    context = Context(values)
    with context.campaign() as campaign:
        return play(context, campaign, grammar.step_from(id, values))


def _run(script: Path, **values: Any) -> int:
    context, request = Context(values), Script(read_text(script), **grammar.options_in(values))
    with context.campaign() as campaign:
        if not _wants_odds(context):
            return play(context, campaign, request)
        from dantian.cli.studies import show_plans
        from dantian.commands.script import steps_of

        if request.typed or request.choose:
            raise Invalid(
                "A script's odds take no --dice or --totals, and --choose only on a line."
            )
        steps = steps_of(request.lines, campaign.game, request.rules)
        show_plans(context, context.seat(campaign), {script.stem: steps}, seed=request.seed)
    return 0


def common_command(id: str) -> click.Command:
    return action_command(NO_GAME, id, COMMON[id])


COMMANDS = [
    grammar.answer_command(partial(_resume, "answer"), [_what_if(), *output_options()]),
    grammar.cancel_command(partial(_resume, "cancel"), output_options()),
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
