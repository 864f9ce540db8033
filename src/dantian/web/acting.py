"""Playing from the browser: an action's form, its odds, answers, amendments, undo and redo."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from msgspec import structs
from starlette.responses import Response

from dantian.campaign.amend import amend, entry_to_amend, untyped
from dantian.campaign.campaign import Request
from dantian.campaign.catalogue import ANSWER, CANCEL, WHOLE_SHEETS
from dantian.campaign.entry import Entry
from dantian.campaign.views.entries import entry_blocks
from dantian.campaign.views.sheet import names_in
from dantian.chance.odds_text import odds_blocks
from dantian.engine import Action, Table
from dantian.engine.report import Call
from dantian.engine.schema.shapes import Flag, Named, trusting
from dantian.engine.veil import as_known
from dantian.errors import Forbidden, Invalid
from dantian.names import match
from dantian.studies.forecast import forecast
from dantian.web import forms, views
from dantian.web.visit import Visit, route

PREVIEW_TRIALS = 400


def _action(visit: Visit) -> tuple[str, Action[..., Any]]:
    actions = {id: action for id, action in views.usable(visit).items() if id not in WHOLE_SHEETS}
    id = match(visit.request.path_params["id"], actions, "action for you", prefix=False)
    return id, actions[id]


def _earlier(visit: Visit, entry: Entry) -> Call:
    """The call of an entry that a form starts from."""
    if visit.seat.player and entry.by != visit.seat.name:
        raise Forbidden("That entry is not yours.")
    line = visit.number("line") or 0
    if (call := next((call for call in entry.calls if call.line == line), None)) is None:
        raise Invalid(f"Entry {entry.id} has no such action.")
    return call


def _controls(
    visit: Visit, action: Action[..., Any], values: Mapping[str, Any]
) -> Iterator[forms.Control]:
    known = as_known(visit.world, visit.viewer)
    first = next((p.item for p in action.parameters.values() if isinstance(p.item, Named)), None)
    for name, parameter in action.parameters.items():
        if not visit.seat.may_set(action, name):
            continue
        value = values.get(name)
        if parameter.many and value is None and parameter.positional:
            value = [None]
        made = forms.Builder(known).control(
            parameter.shape, f"f.{name}", parameter.word, value, parameter.default
        )
        made.help, made.required = parameter.help, parameter.required
        if visit.seat.player and name == action.by:
            made.options, made.value = [visit.seat.name], visit.seat.name
        if parameter.among:
            sections = first.sections if first else known.game.characters
            among = {
                n: names_in(known, (s, n), parameter.among)
                for s in sections
                for n in known.names(s)
            }
            for control in (made, made.template, *made.children):
                if control:
                    control.among = among
        yield made


def form(visit: Visit) -> Response:
    id, action = _action(visit)
    call, amending = Call(id, forms.submitted(visit.request.query_params)), visit.number("amend")
    if number := amending or visit.number("like"):
        with visit.campaign.store.reading():
            call = _earlier(visit, visit.campaign.history.entry(number))
        args = action.canonical(call.args, Table(as_known(visit.world, visit.viewer)))
        call = structs.replace(call, args=args)
    controls = list(_controls(visit, action, call.args))
    return visit.page(
        "act.html",
        id=id,
        action=action,
        controls=controls,
        call=call,
        amending=amending,
        line=call.line,
    )


def _call(visit: Visit, id: str, action: Action[..., Any]) -> Call:
    given, args = forms.submitted(visit.form), {}
    for name, parameter in action.parameters.items():
        value = forms.read(parameter.shape, given.get(name))
        if isinstance(parameter.item, Flag) and value is not None:
            ticked = parameter.item.read(value, trusting)
            value = None if ticked == parameter.default else ticked
        if value not in (None, [], {}):
            args[name] = value
    return _with_options(visit, id, args)


def _with_options(visit: Visit, id: str, args: dict[str, Any]) -> Call:
    return Call(
        id,
        args,
        dice=visit["dice"] or None,
        totals=visit["totals"] or None,
        seed=visit.number("seed"),
        choose=tuple(visit.lines("choose")),
        rules=tuple(visit.lines("rules")),
        note=visit["note"],
        secret=bool(visit["secret"]),
    )


def played(visit: Visit, calls: list[Call], script: Call | None = None, to: str = "") -> Response:
    """Play for a form. What is saved leads to the table; anything else is shown in place."""
    ticket, what_if = visit.ticket(visit["ticket"]), bool(visit["what_if"])
    request = Request(calls, script, visit.seat, what_if, ticket, visit.number("seen"))
    entry = visit.act(request)
    if entry.id and not visit["stay"]:
        return visit.go(to)
    return visit.reply("output.html", blocks=list(entry_blocks(entry, visit.viewer)))


def act(visit: Visit) -> Response:
    call = _call(visit, *_action(visit))
    if (number := visit.number("amend")) is None:
        return played(visit, [call])
    visit.seat.require_gm("amend an entry")
    with visit.campaign.store.reading():
        entry = entry_to_amend(visit.campaign.history, number, or_successor=False)
    old = _earlier(visit, entry)
    if old.action != call.action:
        raise Invalid(f"Entry {entry.id} is another action.")
    calls = [
        structs.replace(call, line=old.line) if c.line == old.line else c for c in untyped(entry)
    ]
    amended = amend(visit.campaign, entry, calls, what_if=bool(visit["what_if"]))
    return visit.reply("output.html", blocks=list(amended.blocks(None)))


def odds(visit: Visit) -> Response:
    id, action = _action(visit)
    call = structs.replace(_call(visit, id, action), dice=None, totals=None)
    if action.query:
        entry = visit.act(Request([call], seat=visit.seat))
        return visit.reply("output.html", blocks=list(entry_blocks(entry, visit.viewer)))
    found = visit.think(
        partial(forecast, visit.world, call, seat=visit.seat, otherwise=PREVIEW_TRIALS)
    )
    return visit.reply("output.html", blocks=list(odds_blocks(found))[1:])


def answer(visit: Visit) -> Response:
    shares = [
        f"{key[6:]}={value or 0}" for key, value in visit.form.items() if key.startswith("share.")
    ]
    args = {"id": visit["id"], "value": visit["value"] or ",".join(shares)}
    return played(visit, [_with_options(visit, ANSWER, args)])


def cancel(visit: Visit) -> Response:
    return played(visit, [Call(CANCEL, {"id": visit["id"]})])


def move(visit: Visit) -> Response:
    step = visit.campaign.undo if visit.request.url.path.endswith("undo") else visit.campaign.redo
    step(visit.number("seen"))
    return visit.go("log" if visit["back"] == "log" else "")


ROUTES = [
    route("/act/{id}", form),
    route("/act/{id}", act, "POST"),
    route("/act/{id}/odds", odds, "POST"),
    route("/answer", answer, "POST"),
    route("/cancel", cancel, "POST", gm=True),
    route("/undo", move, "POST", gm=True),
    route("/redo", move, "POST", gm=True),
]
