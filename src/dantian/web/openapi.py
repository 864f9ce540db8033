"""The OpenAPI document, read off the actions' signatures. Each seat gets what it may use."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from msgspec import Struct, json

from dantian.campaign.seat import Seat
from dantian.engine import Action, Game
from dantian.engine import shapes as s
from dantian.web import payloads

Schema = dict[str, Any]

_GM_ONLY = ("dice", "totals", "seed", "choose", "rules", "secret")
_OBJECT: Schema = {"type": "object"}
_LIST: Schema = {"type": "array", "items": _OBJECT}
_REPORT = {
    "action": {"type": "string"},
    "result": _OBJECT,
    "pending": _OBJECT,
    "rolls": _LIST,
    "changes": _LIST,
}
_ODDS = {"method": {"enum": ["exact", "simulated"]}, "tail": {"type": "number"}, "odds": _OBJECT}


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
        case s.Text() | s.Named():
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


def _content(description: str, properties: Mapping[str, Any]) -> Schema:
    schema = {"type": "object", "properties": properties}
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _operation(
    summary: str, gives: Mapping[str, Any], body: Schema | None = None, **more: Any
) -> Schema:
    responses = {
        "200": _content("Done.", gives),
        "4XX": _content("Refused; nothing changed.", {"error": {"type": "string"}}),
    }
    if gives is _REPORT:
        responses["202"] = _content("It waits for a choice. Its dice are saved.", gives)
    operation = {"summary": summary, "responses": responses, **more}
    if body is None:
        return {"get": operation}
    return {
        "post": operation | {"requestBody": {"content": {"application/json": {"schema": body}}}}
    }


def openapi(game: Game, actions: Mapping[str, Action[..., Any]], seat: Seat) -> Schema:
    def body(kind: type[Struct], **replaced: Schema) -> Schema:
        schema: Schema = json.schema_components([kind])[1][kind.__name__]
        given = schema["properties"] | replaced
        return schema | {
            "properties": {k: v for k, v in given.items() if not seat.player or k not in _GM_ONLY}
        }

    def parameter(name: str, where: str, kind: str) -> Schema:
        return {"name": name, "in": where, "required": where == "path", "schema": {"type": kind}}

    pages = [parameter("last", "query", "integer"), parameter("to", "query", "integer")]
    paths = {
        "/campaign": _operation("Every sheet that you know, and the revision.", {}),
        "/sheets/{name}": _operation(
            "One sheet.", {}, parameters=[parameter("name", "path", "string")]
        ),
        "/log": _operation("The latest entries.", {"entries": _LIST}, parameters=pages),
        "/rules": _operation("The house rules.", {}),
        "/events": {
            "get": {
                "summary": "The revision, as server-sent events.",
                "responses": {"200": {"description": "A stream."}},
            }
        },
        "/answer": _operation("Answer a waiting choice.", _REPORT, body(payloads.Answer)),
    }
    if not seat.player:
        paths["/cancel"] = _operation("Drop a waiting choice.", _REPORT, body(payloads.Cancel))
        paths["/run"] = _operation("Play a script.", _REPORT, body(payloads.Script))
        for word in ("undo", "redo"):
            paths[f"/{word}"] = _operation(
                f"{word.capitalize()}.", {"changes": _LIST}, body(payloads.Move)
            )
    chapters = {action: title for title, chapter in game.chapters.items() for action in chapter}
    for id, action in actions.items():
        allowed = [p for name, p in action.parameters.items() if seat.may_set(action, name)]
        args = _table(
            {p.name: schema_of(p.shape) | {"description": p.help} for p in allowed},
            [p.name for p in allowed if p.required],
        )
        tags = [chapters.get(action, "Any game")]
        paths[f"/actions/{id}"] = _operation(
            action.summary, _REPORT, body(payloads.Play, args=args), tags=tags, operationId=id
        )
        paths[f"/actions/{id}/odds"] = _operation(
            f"The odds of {action.name}.", _ODDS, body(payloads.Question, args=args), tags=tags
        )
    return {
        "openapi": "3.1.0",
        "info": {"title": f"dantian: {game.title}", "version": version("dantian")},
        "servers": [{"url": "/api"}],
        "paths": paths,
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{"token": []}],
    }
