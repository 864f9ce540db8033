"""A quest's vote: writing the ballot, and playing the plan that won."""

from contextlib import suppress

from starlette.responses import Response

from dantian.chance.odds_text import odds_blocks
from dantian.errors import Illegal
from dantian.web.context import Context
from dantian.web.pages.actions import played
from dantian.web.routing import route


def page(context: Context) -> Response:
    """The last ballot is the start of the next, unless a draft is asked for."""
    voting = context.seat.voting
    text = last = "" if context["fresh"] else voting.typed()
    with suppress(Illegal):  # No player has a move to draft.
        text = last or voting.draft()
    return context.page("vote.html", text=text, last=bool(last), ballot=voting.ballot())


def ballot(context: Context) -> Response:
    trying = bool(context["what_if"])
    view = context.seat.voting.open(context["text"], context.number("picks"), what_if=trying)
    return context.fragment("ballot.html", ballot=view) if trying else context.go("post", ballot=1)


def found(context: Context) -> Response:
    """The plans in a paste, to choose the winner from."""
    return context.fragment("pasted.html", plans=context.seat.voting.plans(context["paste"]))


def compare(context: Context) -> Response:
    plans = {plan.title: plan.steps for plan in context.seat.voting.plans(context["paste"])}
    return context.show(odds_blocks(*context.seat.studies.plans(plans)))


def play(context: Context) -> Response:
    trying = bool(context["what_if"])
    script = context.seat.voting.vote(context["paste"], context["plan"] or None, what_if=trying)
    return played(context, script)


ROUTES = [
    route("/vote", page, gm=True),
    route("/ballot", ballot, "POST", gm=True),
    route("/vote", play, "POST", gm=True),
    route("/vote/plans", found, "POST", gm=True),
    route("/vote/odds", compare, "POST", gm=True),
]
