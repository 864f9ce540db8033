"""Comparing plans, which any seat may do, and the GM's sweeps."""

from starlette.responses import Response

from dantian.chance.odds_text import odds_blocks
from dantian.commands.script import read_play
from dantian.errors import Invalid
from dantian.web.context import Context
from dantian.web.routing import route


def page(context: Context) -> Response:
    return context.page("plans.html")


def compare(context: Context) -> Response:
    scripts = {f"Plan {letter}": context[letter] for letter in "ABC" if context[letter]}
    if not scripts:
        raise Invalid("Write at least one plan.", field="A")
    until, watch = context["until"] or None, context.lines("watch")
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
