"""The GM's hand in the browser: starting a campaign, and making and editing sheets."""

import re
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from dantian.campaign import document
from dantian.campaign.campaign import Campaign, Request
from dantian.campaign.views.overview import title_of
from dantian.engine import HouseRules, Sheet
from dantian.engine.house import house_marks
from dantian.engine.report import Call
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import fields_of
from dantian.engine.sheets import Record, key_of
from dantian.engine.world import World
from dantian.errors import Illegal
from dantian.games import load_game
from dantian.names import fold, match
from dantian.web import forms, links
from dantian.web.acting import played
from dantian.web.reading import asked_record
from dantian.web.visit import Visit, route

_LAST = ("standing", "formerly", "notes", "hidden")


def start(visit: Visit) -> Response:
    if visit.opened:
        raise Illegal("This table already has its campaign.")
    if visit["game"]:
        game = load_game(visit["game"])
        world = World(game) if visit["blank"] else document.world_from(game.starter())
    elif visit.upload.startswith(b"SQLite"):
        with TemporaryDirectory() as folder:
            (copy := Path(folder) / "upload").write_bytes(visit.upload)
            with Campaign.open(copy) as backup:
                return _house(visit, backup)
    else:
        world = document.world_from(document.decode(visit.upload, "The file"))
    with Campaign.create(None, world) as campaign:
        return _house(visit, campaign)


def _house(visit: Visit, campaign: Campaign) -> Response:
    """Save a campaign as the table's own, under the link that the GM already has."""
    stem = re.sub(r"\W+", "-", fold(title_of(campaign.world())))[:40].strip("-") or "campaign"
    paths = (Path(f"{stem}{f'-{n}' * (n > 1)}.dantian") for n in count(1))
    path = visit.house.wanted or next(path for path in paths if not path.exists())
    links.relink(campaign, links.GM_LINK, visit.house.first_token)
    campaign.store.backup(path)
    visit.house.path = path
    return visit.go()


def _edited(visit: Visit) -> tuple[type[Record], Record | None]:
    game = visit.world.game
    section = match(visit["section"], game.kinds, "kind of sheet", prefix=False)
    new = section in game.sheets and not visit["name"]
    return game.kinds[section], None if new else asked_record(visit)


def editor(visit: Visit) -> Response:
    kind, record = _edited(visit)
    values = plain(record, exact=True) if record else {}
    controls = forms.Builder(visit.world).fields(fields_of(kind), forms.PREFIX, values)
    whys = (
        {k: mark.why for k, mark in house_marks(kind).items()}
        if issubclass(kind, HouseRules)
        else {}
    )
    for control in controls:
        control.help = whys.get(control.label, control.help)
    controls.sort(key=lambda c: (c.label != "name", c.label in _LAST, c.kind in ("group", "rows")))
    name = record.name if isinstance(record, Sheet) else None
    noun = visit.world.game.noun(kind.section)
    return visit.page(
        "edit.html", controls=controls, section=kind.section, name=name, noun=noun, new=not record
    )


def save(visit: Visit) -> Response:
    kind, record = _edited(visit)
    values = forms.read(fields_of(kind), forms.submitted(visit.form))
    was = {"was": record.name} if isinstance(record, Sheet) else {}
    call = Call("write", {"section": kind.section, "values": values} | was)
    ticket, read = visit.ticket(visit["ticket"]), [key_of(record)] if record else []
    visit.campaign.act(Request([call], ticket=ticket, seen=visit.number("seen"), looked_at=read))
    if issubclass(kind, HouseRules):
        return visit.go("rules")
    return visit.go(
        "sheet", section=kind.section, name=values["name"] if issubclass(kind, Sheet) else None
    )


def remove(visit: Visit) -> Response:
    return played(
        visit, [Call("remove", {"name": f"{visit['section']}:{visit['name']}"})], to="sheets"
    )


def import_(visit: Visit) -> Response:
    text = document.decode(visit.upload, "The file")
    return played(visit, [Call("import", {"sheets": text, "update": bool(visit["update"])})])


ROUTES = [
    route("/start", start, "POST", gm=True),
    route("/edit", editor, gm=True),
    route("/edit", save, "POST", gm=True),
    route("/remove", remove, "POST", gm=True),
    route("/import", import_, "POST", gm=True),
]
