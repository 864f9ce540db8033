"""The OpenAPI document, read off the actions' signatures and the views' types. Each seat gets
what it may use."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from msgspec import Struct, json

from dantian.chance.odds_data import OddsView
from dantian.engine.schema import shapes as s
from dantian.seat import Seat
from dantian.seat.log.entries import EntryView
from dantian.seat.log.views import LogView, MovedView
from dantian.seat.offers.moves import OffersView, ValuesView
from dantian.seat.overview import OverviewView, RuleView
from dantian.web import payloads
from dantian.web.refusals import Refusal

Schema = dict[str, Any]

_GM_ONLY = ("dice", "totals", "seed", "choose", "rules", "secret")
_SHEET, _RULES = dict[str, Any], dict[str, RuleView]
_REPLIES = (
    EntryView, LogView, MovedView, OddsView, OffersView, OverviewView, Refusal, ValuesView, _RULES,
    _SHEET,
)  # fmt: skip
_REFERENCES, _SCHEMAS = json.schema_components(_REPLIES, ref_template="#/components/schemas/{name}")


def schema_of(shape: s.Shape) -> Schema:
    match shape := s.bare(shape):
        case s.Number():
            bounds = {
                "minimum": shape.bounds.ge,
                "maximum": shape.bounds.le,
                "exclusiveMinimum": shape.bounds.gt,
            }
            kind = "integer" if shape.whole else "number"
            return {"type": kind} | {
                key: bound for key, bound in bounds.items() if bound is not None
            }
        case s.Flag():
            return {"type": "boolean"}
        case s.Choice():
            return {"enum": list(shape.words)}
        case s.Spelled():
            return {"type": "string", "examples": [shape.notation.example]}
        case s.Text() | s.Named() | s.Listed():
            return {"type": "string"}
        case s.Many():
            return {"type": "array", "items": schema_of(shape.item)}
        case s.Keyed():
            return {"type": "object", "additionalProperties": schema_of(shape.value)}
        case s.Fields():
            return _table(
                {k: schema_of(inner) for k, inner in shape.shapes.items()}, shape.required
            )
        case s.Either():
            return {"anyOf": [*map(schema_of, shape.shapes)]}
    return {}


def _table(properties: Mapping[str, Schema], required: list[str]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def _content(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}


def _reply(description: str, kind: Any) -> Schema:
    return {"description": description} | _content(_REFERENCES[_REPLIES.index(kind)])


def _operation(summary: str, gives: Any, body: Schema | None = None, **more: Any) -> Schema:
    responses = {"200": _reply("Done.", gives), "4XX": _reply("Refused.", Refusal)}
    if gives is EntryView:
        responses["202"] = _reply("It waits for a choice. Its dice are saved.", gives)
    operation = {"summary": summary, "responses": responses, **more}
    return {"post": operation | {"requestBody": _content(body)}} if body else {"get": operation}


def _body(seat: Seat, kind: type[Struct], **replaced: Schema) -> Schema:
    schema: Schema = json.schema_components([kind])[1][kind.__name__]
    given = schema["properties"] | replaced
    return schema | {
        "properties": {k: v for k, v in given.items() if seat.is_gm or k not in _GM_ONLY}
    }


def _parameters(where: str, **kinds: str) -> list[Schema]:
    return [
        {"name": name, "in": where, "required": where == "path", "schema": {"type": kind}}
        for name, kind in kinds.items()
    ]


def _shared_paths(seat: Seat) -> Schema:
    name, about = _parameters("path", name="string"), _parameters("query", about="string")
    pages = _parameters("query", last="integer", to="integer")
    stream = {"200": {"description": "A stream."}}
    paths = {
        "/campaign": _operation("Every sheet that you know, and your revision.", OverviewView),
        "/sheets/{name}": _operation("One sheet, by its name or id.", _SHEET, parameters=name),
        "/log": _operation("The latest entries.", LogView, parameters=pages),
        "/rules": _operation("The house rules.", _RULES),
        "/offers": _operation("The moves that are legal now.", OffersView, parameters=about),
        "/events": {
            "get": {"summary": "Your revision, as server-sent events.", "responses": stream}
        },
    }
    posts: dict[str, tuple[str, type, type[Struct]]] = {}
    if seat.who.role != "reader":
        posts["/answer"] = "Answer a waiting choice.", EntryView, payloads.AnswerBody
    if seat.is_gm:
        posts["/cancel"] = "Drop a waiting choice.", EntryView, payloads.CancelBody
        posts["/run"] = "Play a script.", EntryView, payloads.ScriptBody
        posts["/undo"] = "Take back the last entry.", MovedView, payloads.MoveBody
        posts["/redo"] = "Restore what was taken back.", MovedView, payloads.MoveBody
    return paths | {
        path: _operation(summary, gives, _body(seat, kind))
        for path, (summary, gives, kind) in posts.items()
    }


def openapi(seat: Seat, address: str) -> Schema:
    game, paths = seat.game, _shared_paths(seat)
    chapters = {action: title for title, chapter in game.chapters.items() for action in chapter}
    for id, action in seat.actions.items():
        allowed = [p for name, p in action.parameters.items() if seat.who.may_set(action, name)]
        args = _table(
            {p.name: schema_of(p.shape) | {"description": p.help} for p in allowed},
            [p.name for p in allowed if p.required],
        )
        tags, path = [chapters.get(action, "Any game")], f"/actions/{id}"
        play, odds = (_body(seat, b, args=args) for b in (payloads.PlayBody, payloads.OddsBody))
        paths[path] = _operation(action.summary, EntryView, play, tags=tags, operationId=id)
        paths[f"{path}/odds"] = _operation(f"The odds of {action.name}.", OddsView, odds, tags=tags)
        paths[f"{path}/values"] = _operation(
            "What one argument can be.", ValuesView, _body(seat, payloads.ValuesBody), tags=tags
        )
    return {
        "openapi": "3.1.0",
        "info": {"title": f"dantian: {game.title}", "version": version("dantian")},
        "servers": [{"url": address}],
        "paths": paths,
        "components": {
            "schemas": _SCHEMAS,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{"token": []}],
    }
