"""Comparing plans, which any seat may do, and the GM's sweeps."""

from collections.abc import Iterator

from starlette.responses import Response

from dantian.chance.odds_text import odds_blocks
from dantian.commands.script import read_play
from dantian.engine.schema.plain import by_name
from dantian.errors import Invalid
from dantian.web.context import Context
from dantian.web.routing import route

_MOST_WATCHED = 8


def _numbers(value: object, path: str) -> Iterator[str]:
    if type(value) in (int, float):
        yield path
    for key, held in (by_name(value) or {}).items():
        yield from _numbers(held, f"{path}.{key}")


def page(context: Context) -> Response:
    seat = context.seat
    players = [seat.sheet(each.id) for each in seat.roster() if each.player][:_MOST_WATCHED]
    fields = [path for sheet in players for path in _numbers(sheet.values, sheet.name)]
    return context.page("plans.html", fields=fields, ballot=seat.voting.ballot())


def _goal(context: Context) -> str | None:
    if context["until"] and not context["target"]:
        raise Invalid("Say what it is to reach.", field="target")
    if context["target"] and not context["until"]:
        raise Invalid("Say which value is to reach that.", field="until")
    return (
        f"{context['until']}{context['sign'] or '>='}{context['target']}"
        if context["until"]
        else None
    )


def compare(context: Context) -> Response:
    scripts = {f"Plan {letter}": context[letter] for letter in "ABC" if context[letter]}
    if not scripts:
        raise Invalid("Write at least one plan.", field="A")
    until, watch = _goal(context), context.lines("watch")
    return context.show(odds_blocks(*context.seat.studies.plans(scripts, until=until, watch=watch)))


def sweep(context: Context) -> Response:
    play = read_play(context["command"], context.seat.game, whole=False)
    swept = context.seat.studies.sweep(play, context.lines("vary"), trials=context.number("trials"))
    return context.show(swept.blocks())


ROUTES = [
    route("/plans", page),
    route("/plan", compare, "POST"),
    route("/sweep", sweep, "POST", gm=True),
]
