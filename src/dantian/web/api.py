"""The same seat as JSON. A token goes in `Authorization: Bearer`."""

import time
from functools import partial
from typing import TypeVar

from msgspec import DecodeError, Struct, json
from starlette.responses import JSONResponse, Response

from dantian.chance.odds_data import odds_json
from dantian.engine.steps import Steps
from dantian.errors import Invalid
from dantian.seat import Answer, Cancel, Play, Redo, Script, Step, Undo, View
from dantian.seat.offers.moves import ValuesView
from dantian.seat.workers import SECONDS
from dantian.web import payloads
from dantian.web.context import Context
from dantian.web.openapi import openapi
from dantian.web.routing import route

Body = TypeVar("Body", bound=Struct)

_MOST_ENTRIES = 1000


def _body(context: Context, kind: type[Body]) -> Body:
    try:
        return json.decode(context.body or b"{}", type=kind)
    except (DecodeError, RecursionError, UnicodeError) as error:
        raise Invalid(f"The body cannot be read: {error}.") from None


def _json(view: View, status: int = 200) -> Response:
    return JSONResponse(view.json(), status)


def _played(context: Context, request: Step | Script, how: payloads.SavingBody) -> Response:
    view = context.seat.request(request, what_if=how.what_if, ticket=how.ticket, seen=how.seen)
    return _json(view, 202 if view.asks else 200)


def act(context: Context) -> Response:
    body, id = _body(context, payloads.PlayBody), context["id"]
    if id in ("answer", "cancel") or body.action not in ("", id):
        raise Invalid(f"Post to /api/{f'actions/{body.action}' if body.action else id}.")
    told = body.rules, body.note, body.secret
    return _played(context, Play(id, body.args, *told, choose=body.choose, **body.given()), body)


def odds(context: Context) -> Response:
    body = _body(context, payloads.OddsBody)
    play = Play(context["id"], body.args, body.rules, seed=body.seed, choose=body.choose)
    # Trials that would outlast the table's limit are cut short. The answer says how many ran.
    steps, end = Steps.unhurried(), time.monotonic() + SECONDS
    step = partial(context.seat.studies.in_steps(steps).odds, play, trials=body.simulate)
    found = step()
    while not steps.done and time.monotonic() < end:
        found = step()
    return JSONResponse(odds_json(found))


def values(context: Context) -> Response:
    body = _body(context, payloads.ValuesBody)
    return _json(ValuesView(values=context.seat.legal_values(context["id"], body.args, body.field)))


def answer(context: Context) -> Response:
    body = _body(context, payloads.AnswerBody)
    return _played(context, Answer(str(body.value), body.id, **body.given()), body)


def cancel(context: Context) -> Response:
    body = _body(context, payloads.CancelBody)
    return _played(context, Cancel(body.id), body)


def run(context: Context) -> Response:
    body = _body(context, payloads.ScriptBody)
    return _played(context, Script(body.script, seed=body.seed), body)


def move(context: Context) -> Response:
    request = Undo() if context.request.url.path.endswith("undo") else Redo()
    return _json(context.seat.request(request, seen=_body(context, payloads.MoveBody).seen))


def campaign(context: Context) -> Response:
    view = context.seat.overview()
    view.revision = context.revision
    return _json(view)


def log(context: Context) -> Response:
    count = min(max(context.number("last") or 20, 1), _MOST_ENTRIES)
    return _json(context.seat.log(count, last=context.number("to")))


ROUTES = [
    route(
        "/openapi.json",
        lambda context: JSONResponse(openapi(context.seat, context.host.address("api"))),
    ),
    route("/campaign", campaign),
    route("/sheets/{name:path}", lambda context: _json(context.seat.sheet(context["name"]))),
    route("/log", log),
    route("/rules", lambda context: _json(context.seat.rules())),
    route("/offers", lambda context: _json(context.seat.offers(context["about"] or None))),
    route("/actions/{id}", act, "POST"),
    route("/actions/{id}/odds", odds, "POST"),
    route("/actions/{id}/values", values, "POST"),
    route("/answer", answer, "POST"),
    route("/cancel", cancel, "POST", gm=True),
    route("/run", run, "POST", gm=True),
    route("/undo", move, "POST", gm=True),
    route("/redo", move, "POST", gm=True),
]
