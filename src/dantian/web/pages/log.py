"""The whole history."""

import json

from starlette.responses import Response

from dantian.render.spreadsheet import as_csv
from dantian.web import feed
from dantian.web.context import Context, download
from dantian.web.routing import route

_PAGE = 25


def page(context: Context) -> Response:
    search = context["q"]
    entries = context.seat.log(_PAGE + 1, last=context.number("to"), search=search or None).entries
    older = entries.pop(0).entry if len(entries) > _PAGE else None
    return context.page(
        "log.html", entries=feed.newest_first(context.seat, entries), older=older, search=search
    )


def entry(context: Context) -> Response:
    heading, *blocks = context.seat.entry(context.number("entry") or 0).blocks()
    return context.fragment("entry.html", heading=heading, blocks=blocks)


def as_spreadsheet(context: Context) -> Response:
    return download(as_csv(context.seat.log(None).rows()), "log.csv", "text/csv")


def as_lines(context: Context) -> Response:
    lines = "".join(json.dumps(entry.json()) + "\n" for entry in context.seat.log(None).entries)
    return download(lines, "log.jsonl", "application/jsonl")


ROUTES = [
    route("/log", page),
    route("/entry", entry),
    route("/log.csv", as_spreadsheet),
    route("/log.jsonl", as_lines),
]
