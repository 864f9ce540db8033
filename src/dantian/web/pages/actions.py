"""Playing from the browser: an action's form, its odds, answers, amendments, undo and redo."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from msgspec import structs
from starlette.responses import PlainTextResponse, Response

from dantian.chance.odds_text import odds_blocks
from dantian.chance.spread import Odds
from dantian.chance.summary import summary_of
from dantian.commands.grammar import spelled_whole
from dantian.engine import Action, Block, Line
from dantian.errors import Forbidden, Invalid, Refused
from dantian.names import match
from dantian.seat import WHOLE_SHEETS, Amend, Answer, Cancel, Play, Redo, Script, Step, Undo
from dantian.seat.offers.moves import Listing, group_of, is_contest
from dantian.web import feed
from dantian.web.chances import at_a_glance
from dantian.web.context import Context
from dantian.web.forms import filled
from dantian.web.forms.moves import PLAY, arguments, form_of, in_link
from dantian.web.html import verb
from dantian.web.pointing import MenuItem
from dantian.web.refining import Drawn, refined, refined_query
from dantian.web.routing import route

_PREVIEW_TRIALS = 2_000


def usable(context: Context) -> dict[str, Action[..., Any]]:
    """The actions that have a form. Any seat may ask about the game's own, or plan with them."""
    every = context.seat.rules_in_play | context.seat.actions
    return {id: action for id, action in every.items() if id not in WHOLE_SHEETS}


def _id(context: Context) -> str:
    return match(context["id"], usable(context), "action for you", prefix=False)


def _given(context: Context) -> dict[str, Any]:
    typed = {key: context[key] or None for key in ("dice", "totals")}
    return typed | {"seed": context.number("seed"), "choose": tuple(context.lines("choose"))}


def _play(context: Context) -> Play:
    id, sent = _id(context), context.form or context.request.query_params
    args = arguments(context.seat.action(id), filled.submitted(sent.multi_items()))
    told = tuple(context.lines("rule")), context["note"], bool(context["secret"])
    return Play(id, args, *told, **_given(context))


def _sequels(context: Context, query: Action[..., Any]) -> dict[str, Action[..., Any]]:
    """The actions that a query looks ahead to: those that take all of its many arguments."""
    asked = query.parameters.keys()
    return {
        id: action
        for id, action in context.seat.actions.items()
        if query.query and not action.query and len(asked) > 2 and asked <= action.parameters.keys()
    }


def _form(
    context: Context, play: Play, amending: int | None = None, about: Listing | None = None
) -> Response:
    made = form_of(context.seat, play.action, play.args, now=not amending)
    return context.fragment(
        "move.html",
        form=made,
        play=play,
        amending=amending,
        about=about,
        sequels=_sequels(context, made.action),
    )


def opened(context: Context, id: str, args: Mapping[str, Any], about: Listing | None) -> Response:
    return _form(context, Play(id, dict(args)), about=about)


def form(context: Context) -> Response:
    """Posted again as it is filled in, so that its lists narrow."""
    play = structs.replace(_play(context), line=context.number("line") or 0)
    return _form(context, play, context.number("amend"))


def earlier(context: Context) -> Response:
    """The form of a logged action, to amend it or to play it again."""
    amending = context.request.url.path.endswith("amend")
    if amending:
        context.seat.who.require_gm("amend an entry")
    number, play = context.seat.asked_for(context.number("entry"), context.number("line") or 0)
    if play.action not in usable(context):
        raise Invalid("That entry has no form.")
    if amending:
        return _form(context, play, number)
    return _form(context, Play(play.action, play.args, play.rules, secret=play.secret))


def played(context: Context, request: Step | Script, *, fresh: bool = True) -> Response:
    """Play for a form. Unless it must be `fresh`, it holds whatever has changed meanwhile."""
    view = context.seat.request(
        request,
        what_if=bool(context["what_if"]),
        ticket=context["ticket"] or None,
        seen=context.number("seen") if fresh else None,
    )
    if not view.source.id:
        return context.show(view.blocks())
    return context.saved("saved.html", told=feed.told(context.seat, view))


def _whole(context: Context) -> Play:
    """The form's move, once each box that it needs is filled."""
    play = _play(context)
    for name, parameter in context.seat.action(play.action).parameters.items():
        if parameter.required and name not in play.args:
            raise Invalid("This is still blank.").within(parameter.field)
    return play


def act(context: Context) -> Response:
    play = _whole(context)
    if context.seat.action(play.action).query:
        return refined_query(context, play)
    if (number := context.number("amend")) is None:
        return played(context, play)
    context.seat.who.require_gm("amend an entry")
    line = context.number("line") or 0
    if context.seat.asked_for(number, line)[1].action != play.action:
        raise Invalid(f"Entry {number} is another action.")
    told = play.rules, play.note, play.secret
    amend = Amend(number, play.args, (), *told, whole=True, line=line, **_given(context))
    amend = structs.replace(amend, because=context["because"], replay=bool(context["replay"]))
    blocks = context.seat.request(amend, what_if=bool(context["what_if"])).blocks()
    return (context.fragment if context["what_if"] else context.saved)("report.html", blocks=blocks)


def odds(context: Context) -> Response:
    play = structs.replace(_whole(context), dice=None, totals=None)
    action = context.seat.action(play.action)
    if action.query:
        return refined_query(context, play)
    if action.edit:
        return context.show(context.seat.request(play, what_if=True).blocks())
    contest = _contest(context, play)
    try:
        return refined(
            context,
            lambda s: _drawn(play, s.odds(play, otherwise=_PREVIEW_TRIALS), contest=contest),
        )
    except Forbidden as error:
        if advice := _advice(context, play, error):
            return context.show([Line(error.cause), *advice])
        if (dice := _odds_of_the_dice(context, play)) is None:
            raise
        template, values = _drawn(play, dice, f"{error.cause} These are for the dice alone.")
        return context.fragment(template, **values)


def _contest(context: Context, play: Play) -> MenuItem | None:
    """For a move that only starts a fight, the form whose odds say who would win it."""
    begins = context.seat.action(play.action)
    if is_contest(begins) or group_of(begins) not in play.args:
        return None
    for id, action in context.seat.actions.items():
        same_sides = begins.parameters.keys() <= action.parameters.keys()
        if is_contest(action) and action.holds is begins.holds and same_sides:
            return MenuItem(verb(action.name), context.url(f"act/{id}", **in_link(play.args)))
    return None


def _drawn(play: Play, odds: Odds, caveat: str = "", contest: MenuItem | None = None) -> Drawn:
    caveat = " ".join([*odds.notes, caveat]).strip()
    values = {"odds": odds, "summary": summary_of(odds), "caveat": caveat, "contest": contest}
    blocks = list(odds_blocks(odds))[2 if values["summary"] else 1 :]
    glance = at_a_glance(odds, only="outcome" if play.action == PLAY else "")
    return "odds.html", values | {"glance": glance, "blocks": blocks}


def _advice(context: Context, play: Play, error: Refused) -> list[Block]:
    """What the query says that a refusal points to, if it does."""
    for way in error.ways:
        if (query := usable(context).get(way.action)) and query.query:
            args = {name: value for name, value in play.args.items() if name in query.parameters}
            with suppress(Refused):
                return context.seat.request(Play(way.action, args)).blocks()[1:]
    return []


def _odds_of_the_dice(context: Context, play: Play) -> Odds | None:
    """Where the outcome hangs on a secret, a player can still know what they will roll."""
    with suppress(Refused):
        if roll := context.seat.first_roll(play):
            label, dice = roll
            odds = context.seat.studies.odds(Play("roll", {"expression": [dice]}))
            return replace(
                odds, whose=context.seat.name, spreads={f"{label} {dice}".strip(): odds["total"]}
            )
    return None


def line(context: Context) -> Response:
    """The form as a line of a script."""

    def word(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(word, value)]
        if isinstance(value, dict):
            return ",".join(f"{key}={held}" for key, held in value.items())
        return value if isinstance(value, bool) else " ".join(context.named(value).split())

    play = _play(context)
    args = {name: word(value) for name, value in play.args.items()}
    action = context.seat.action(play.action)
    return PlainTextResponse(spelled_whole(structs.replace(play, args=args), action))


def answer(context: Context) -> Response:
    shares = [
        f"{key.removeprefix('share.')}={value or 0}"
        for key, value in context.form.items()
        if key.startswith("share.")
    ]
    value = context["value"] or ",".join(shares)
    return played(context, Answer(value, context["question"], **_given(context)))


def cancel(context: Context) -> Response:
    return played(context, Cancel(context["question"]))


def move(context: Context) -> Response:
    request = Undo() if context.request.url.path.endswith("undo") else Redo()
    moved = context.seat.request(request, seen=context.number("seen"))
    return context.saved("report.html", blocks=moved.blocks())


ROUTES = [
    route("/act/{id}", form),
    route("/act/{id}", act, "POST"),
    route("/act/{id}/form", form, "POST"),
    route("/act/{id}/odds", odds, "POST"),
    route("/act/{id}/line", line, "POST"),
    route("/again", earlier),
    route("/amend", earlier),
    route("/answer", answer, "POST"),
    route("/cancel", cancel, "POST", gm=True),
    route("/undo", move, "POST", gm=True),
    route("/redo", move, "POST", gm=True),
]
