"""Free rolls, and their odds."""

from dataclasses import replace

from starlette.responses import Response

from dantian.chance.odds_text import odds_blocks
from dantian.errors import Invalid
from dantian.seat import Play, Script
from dantian.seat.studies import Studies
from dantian.web.context import Context
from dantian.web.pages.actions import played
from dantian.web.refining import Drawn, refined, report
from dantian.web.routing import route

_MOST_AT_ONCE = 6


def _rolls(context: Context) -> list[Play]:
    texts = [text.strip() for text in context["expression"].split(";") if text.strip()]
    if not 1 <= len(texts) <= _MOST_AT_ONCE:
        cause = f"Give 1 to {_MOST_AT_ONCE} expressions, with semicolons between them."
        raise Invalid(cause, field="expression")
    return [Play("roll", {"expression": [text]}) for text in texts]


def odds(context: Context) -> Response:
    rolls = {play.args["expression"][0]: play for play in _rolls(context)}

    def answer(studies: Studies) -> Drawn:
        each = zip(rolls, studies.odds_of_each([*rolls.values()]), strict=True)
        found = [replace(odds, title=text) for text, odds in each]
        return report(list(odds_blocks(*found))[1:])

    return refined(context, answer)


def roll(context: Context) -> Response:
    rolls, typed, secret = _rolls(context), context["dice"] or None, bool(context["secret"])
    if len(rolls) == 1:
        return played(context, Play("roll", rolls[0].args, secret=secret, dice=typed))
    return played(context, Script(tuple(rolls), secret=secret, dice=typed), fresh=False)


ROUTES = [
    route("/dice", lambda context: context.page("dice.html")),
    route("/dice", roll, "POST"),
    route("/dice/odds", odds, "POST"),
]
