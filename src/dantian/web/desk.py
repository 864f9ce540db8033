"""The dice page, and the GM's desk: scripts, plans, sweeps, links and copies."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from dantian.campaign import document
from dantian.chance.expression import expression_odds
from dantian.chance.odds_text import odds_blocks
from dantian.chance.spread import Odds
from dantian.commands.script import read_command, read_script, split
from dantian.engine.report import Call
from dantian.errors import Invalid
from dantian.names import match
from dantian.studies import plans
from dantian.studies.sweep import sweep
from dantian.web import links
from dantian.web.acting import played
from dantian.web.visit import Visit, download, route

_MOST_COMPARED = 6


def _compared(texts: Sequence[str]) -> list[Odds]:
    return [expression_odds(text) for text in texts]


def _expressions(visit: Visit) -> list[str]:
    texts = list(dict.fromkeys(filter(None, map(str.strip, visit["expression"].split(";")))))
    if not 1 <= len(texts) <= _MOST_COMPARED:
        raise Invalid(f"Give 1 to {_MOST_COMPARED} expressions, with semicolons between them.")
    return texts


def dice_odds(visit: Visit) -> Response:
    compared = visit.think(partial(_compared, _expressions(visit)))
    return visit.reply("output.html", blocks=list(odds_blocks(*compared))[1:])


def roll(visit: Visit) -> Response:
    typed, secret = visit["dice"] or None, bool(visit["secret"])
    calls = [
        Call("roll", {"expression": [text]}, typed, secret=secret) for text in _expressions(visit)
    ]
    return played(visit, calls)


def desk(visit: Visit) -> Response:
    seats = {seat: visit.house.link(token) for seat, token in links.links(visit.campaign).items()}
    return visit.page("desk.html", seats=seats)


def revoke(visit: Visit) -> Response:
    seats = [seat for seat in links.links(visit.campaign) if seat != links.GM_LINK]
    links.relink(visit.campaign, match(visit["seat"], seats, "player", prefix=False))
    return visit.go("desk")


def run(visit: Visit) -> Response:
    return played(visit, read_script(visit["script"], visit.world.game), Call("run"))


def plan(visit: Visit) -> Response:
    texts = {f"Plan {letter}": visit[letter] for letter in "ABC" if visit[letter]}
    if not texts:
        raise Invalid("Write at least one plan.")
    scripts = {name: read_script(text, visit.world.game) for name, text in texts.items()}
    until, watch = visit["until"] or None, visit.lines("watch")
    compared = visit.think(partial(plans.compare, visit.world, scripts, until=until, watch=watch))
    return visit.reply("output.html", blocks=list(odds_blocks(*compared)))


def balance(visit: Visit) -> Response:
    call = read_command(split(visit["command"]), visit.world.game, whole=False)
    swept = visit.think(
        partial(sweep, visit.world, call, visit.lines("vary"), trials=visit.number("trials"))
    )
    return visit.reply("output.html", blocks=list(swept.blocks()))


def export(visit: Visit) -> Response:
    return download(
        document.as_toml(document.export(visit.world)), "sheets.toml", "application/toml"
    )


def backup(visit: Visit) -> Response:
    with TemporaryDirectory() as folder:
        visit.campaign.store.backup(copy := Path(folder) / "copy")
        return download(copy.read_bytes(), "backup.dantian", "application/vnd.sqlite3")


ROUTES = [
    route("/dice", lambda visit: visit.page("dice.html")),
    route("/dice", roll, "POST"),
    route("/dice/odds", dice_odds, "POST"),
    route("/desk", desk, gm=True),
    route("/revoke", revoke, "POST", gm=True),
    route("/run", run, "POST", gm=True),
    route("/plan", plan, "POST", gm=True),
    route("/sweep", balance, "POST", gm=True),
    route("/sheets.toml", export, gm=True),
    route("/backup.dantian", backup, gm=True),
]
