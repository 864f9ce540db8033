"""Questions that any seat may ask: how plans compare, the ballot's best, sweeps and luck."""

from collections.abc import Iterator

from starlette.responses import Response

from dantian.chance.odds_text import odds_blocks
from dantian.commands.script import read_play
from dantian.engine import Character
from dantian.engine.schema.plain import by_name
from dantian.errors import Invalid
from dantian.seat.overview import SheetView
from dantian.web.context import Context
from dantian.web.refining import refined, report
from dantian.web.routing import route

_MOST_SUGGESTED = 8


def _numbers(value: object, path: str) -> Iterator[tuple[str, object]]:
    if type(value) in (int, float):
        yield path, value
    for key, held in (by_name(value) or {}).items():
        yield from _numbers(held, f"{path}.{key}")


def _measures(sheet: SheetView) -> Iterator[tuple[str, object]]:
    """A sheet's numbers, the game's own first: the first serves as the example."""
    for key in sorted(sheet.values, key=lambda key: key in Character.__struct_fields__):
        yield from _numbers(sheet.values[key], f"{sheet.name}.{key}")


def page(context: Context) -> Response:
    seat = context.seat
    players = [each for each in seat.roster() if each.player][:_MOST_SUGGESTED]
    numbers = [pair for each in players for pair in _measures(seat.sheet(each.id))]
    return context.page("plans.html", numbers=numbers, players=players, ballot=seat.voting.ballot())


def compare(context: Context) -> Response:
    scripts = {f"Plan {letter}": context[letter] for letter in "ABC" if context[letter]}
    if not scripts:
        raise Invalid("Write at least one plan.", field="A")
    until, watch = context["until"] or None, context.lines("watch")
    return refined(
        context, lambda s: report([*odds_blocks(*s.plans(scripts, until=until, watch=watch))])
    )


def best(context: Context) -> Response:
    until, picks = context["until"], context.number("picks")
    return refined(context, lambda s: report([*s.best(until, picks=picks).blocks()]))


def sweep(context: Context) -> Response:
    play = read_play(context["command"], context.seat.game, whole=False)
    vary, trials = context.lines("vary"), context.number("trials")
    return refined(context, lambda s: report([*s.sweep(play, vary, trials=trials).blocks()]))


def luck(context: Context) -> Response:
    return context.show(context.seat.luck(context["name"], since=context["since"] or None).blocks())


def luck_at_a_tap(context: Context) -> Response:
    seat, name, since = context.seat, context["name"], context["since"]
    view = seat.luck(name, since=since or None)
    return context.fragment(
        "luck.html",
        title=f"{view.result.name}'s luck",
        blocks=view.blocks()[1:],
        name=name,
        since=since,
        posted=seat.posting.has_posted(),
    )


ROUTES = [
    route("/luck", luck_at_a_tap),
    route("/luck", luck, "POST"),
    route("/plans", page),
    route("/plan", compare, "POST"),
    route("/best", best, "POST"),
    route("/sweep", sweep, "POST"),
]
