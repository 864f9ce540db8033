"""The same actions as JSON. A token goes in `Authorization: Bearer`."""

from functools import partial
from typing import TypeVar

from msgspec import DecodeError, Struct, json
from starlette.responses import JSONResponse, Response

from dantian.campaign.campaign import Request
from dantian.campaign.catalogue import ANSWER, CANCEL
from dantian.campaign.views import log, overview
from dantian.campaign.views.entries import entry_json
from dantian.campaign.views.sheet import known_values
from dantian.chance.odds_text import odds_json
from dantian.commands.script import read_script
from dantian.engine.report import Call
from dantian.errors import Invalid
from dantian.studies.forecast import forecast
from dantian.web.openapi import openapi
from dantian.web.payloads import Answer, Cancel, Move, Play, Question, Saving, Script
from dantian.web.views import usable
from dantian.web.visit import Visit, route

Payload = TypeVar("Payload", bound=Struct)


def _payload(visit: Visit, kind: type[Payload]) -> Payload:
    try:
        return json.decode(visit.body or b"{}", type=kind)
    except (DecodeError, RecursionError, UnicodeError) as error:
        raise Invalid(f"The body cannot be read: {error}.") from None


def _played(visit: Visit, calls: list[Call], how: Saving, script: Call | None = None) -> Response:
    request = Request(calls, script, visit.seat, how.what_if, visit.ticket(how.ticket), how.seen)
    entry = visit.act(request)
    return JSONResponse(entry_json(entry, visit.viewer), 202 if entry.waits else 200)


def act(visit: Visit) -> Response:
    given = _payload(visit, Play)
    typed = given.typed()
    call = Call(
        visit.request.path_params["id"],
        given.args,
        *typed,
        given.seed,
        given.choose,
        given.rules,
        given.note,
        given.secret,
    )
    if call.action in (ANSWER, CANCEL):
        raise Invalid(f"Post to /api/{call.action}.")
    return _played(visit, [call], given)


def odds(visit: Visit) -> Response:
    given, id = _payload(visit, Question), visit.request.path_params["id"]
    call = Call(id, given.args, seed=given.seed, choose=given.choose, rules=given.rules)
    found = visit.think(
        partial(forecast, visit.world, call, seat=visit.seat, trials=given.simulate)
    )
    return JSONResponse(odds_json(found))


def answer(visit: Visit) -> Response:
    given = _payload(visit, Answer)
    call = Call(ANSWER, {"value": str(given.value), "id": given.id}, *given.typed(), given.seed)
    return _played(visit, [call], given)


def cancel(visit: Visit) -> Response:
    given = _payload(visit, Cancel)
    return _played(visit, [Call(CANCEL, {"id": given.id})], given)


def run(visit: Visit) -> Response:
    given = _payload(visit, Script)
    calls = read_script(given.script, visit.world.game)
    return _played(visit, calls, given, Call("run", seed=given.seed))


def move(visit: Visit) -> Response:
    step = visit.campaign.undo if visit.request.url.path.endswith("undo") else visit.campaign.redo
    return JSONResponse(log.move_json(*step(_payload(visit, Move).seen), None))


def campaign(visit: Visit) -> Response:
    return JSONResponse(
        overview.overview_json(visit.world, visit.viewer) | {"revision": visit.revision}
    )


def sheet(visit: Visit) -> Response:
    record = overview.known_record(visit.world, visit.request.path_params["name"], visit.viewer)
    return JSONResponse(known_values(visit.world, record, visit.viewer))


def entries(visit: Visit) -> Response:
    count = min(max(visit.number("last") or 20, 1), 1000)
    with visit.campaign.store.reading():
        found = log.latest(visit.campaign.history, visit.viewer, count, visit.number("to"))
    return JSONResponse({"entries": [entry_json(entry, visit.viewer) for entry in found]})


ROUTES = [
    route("/openapi.json", lambda v: JSONResponse(openapi(v.world.game, usable(v), v.seat))),
    route("/campaign", campaign),
    route("/sheets/{name:path}", sheet),
    route("/log", entries),
    route("/rules", lambda visit: JSONResponse(overview.rules_json(visit.world))),
    route("/actions/{id}", act, "POST"),
    route("/actions/{id}/odds", odds, "POST"),
    route("/answer", answer, "POST"),
    route("/cancel", cancel, "POST", gm=True),
    route("/run", run, "POST", gm=True),
    route("/undo", move, "POST", gm=True),
    route("/redo", move, "POST", gm=True),
]
