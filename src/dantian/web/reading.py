"""The pages that only show: the table, the sheets, the log and the house rules."""

import json
from itertools import groupby

from starlette.responses import Response

from dantian.campaign.views import log, overview
from dantian.campaign.views.entries import entry_json
from dantian.campaign.views.sheet import gauges_of, glance, sheet_blocks
from dantian.engine import Sheet
from dantian.engine.audience import Viewer
from dantian.engine.sheets import Record
from dantian.games import game_ids, load_game
from dantian.names import match
from dantian.render.spreadsheet import as_csv
from dantian.web import views
from dantian.web.visit import Visit, download, route

_RECENT, _PAGE, _CAST = 6, 25, 24


def table(visit: Visit) -> Response:
    if visit.opened is None:
        return visit.page("start.html", games=[*map(load_game, game_ids())])
    world, viewer = visit.world, visit.viewer
    with visit.campaign.store.reading():
        recent = log.latest(visit.campaign.history, viewer, _RECENT)
    records = overview.known_records(world, viewer)
    cast = [record for section in world.game.characters for record in records[section]]
    cast.sort(key=lambda record: not getattr(record, "player", False))
    return visit.page(
        "table.html",
        board=overview.board(world, viewer),
        waiting=list(overview.known_waiting(world, viewer)),
        cast=[(r, views.sheet_url(visit, r), gauges_of(world, r, viewer)) for r in cast[:_CAST]],
        more=len(cast) - _CAST,
        chapters=views.chapters(visit),
        entries=views.told(visit, recent),
    )


def sheets(visit: Visit) -> Response:
    world, viewer = visit.world, visit.viewer
    sections = {
        section: [(r, views.sheet_url(visit, r), glance(world, r, viewer)) for r in records]
        for section, records in overview.known_records(world, viewer).items()
    }
    return visit.page("sheets.html", sections=sections)


def asked_record(visit: Visit, viewer: Viewer | None = None) -> Record:
    section = match(visit["section"], [*visit.world.game.kinds], "kind of sheet", prefix=False)
    name = f"{section}:{visit['name']}" if section in visit.world.game.sheets else section
    return overview.known_record(visit.world, name, viewer or visit.viewer)


def sheet(visit: Visit) -> Response:
    record = asked_record(visit)
    heading, *blocks = sheet_blocks(visit.world, record, visit.viewer)
    actions = groupby(views.concerning(visit, record), lambda found: found[0])
    return visit.page(
        "sheet.html",
        heading=heading,
        blocks=blocks,
        where={
            "section": record.section,
            "name": record.name if isinstance(record, Sheet) else None,
        },
        actions={title: [(action, link) for _, action, link in found] for title, found in actions},
    )


def log_page(visit: Visit) -> Response:
    with visit.campaign.store.reading():
        entries = log.latest(visit.campaign.history, visit.viewer, _PAGE + 1, visit.number("to"))
    older = entries.pop(0).id if len(entries) > _PAGE else None
    return visit.page("log.html", entries=views.told(visit, entries), older=older)


def log_file(visit: Visit) -> Response:
    with visit.campaign.store.reading():
        entries = log.stretch(visit.campaign.history, visit.viewer, 1, None)
    if visit.request.url.path.endswith("csv"):
        return download(as_csv(log.log_rows(entries, visit.viewer)), "log.csv", "text/csv")
    lines = "".join(json.dumps(entry_json(entry, visit.viewer)) + "\n" for entry in entries)
    return download(lines, "log.jsonl", "application/jsonl")


def rules(visit: Visit) -> Response:
    return visit.page("rules.html", rules=overview.rules_in_words(visit.world))


ROUTES = [
    route("/", table),
    route("/sheets", sheets),
    route("/sheet", sheet),
    route("/log", log_page),
    route("/log.csv", log_file),
    route("/log.jsonl", log_file),
    route("/rules", rules),
]
FRONT_DOOR = route("/", lambda visit: visit.go())
