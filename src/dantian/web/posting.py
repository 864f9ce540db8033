"""Copy as post, the update for a thread, and sealed dice."""

from starlette.responses import Response

from dantian.campaign.seat import players
from dantian.campaign.views.entries import entry_blocks, in_log
from dantian.campaign.views.sheet import sheet_blocks
from dantian.dice.sealed import commitment
from dantian.errors import Illegal
from dantian.forum import post, sealing
from dantian.names import match
from dantian.render.dialects import DIALECTS
from dantian.render.posts import as_posts
from dantian.web.reading import asked_record
from dantian.web.visit import Visit, download, route


def page(visit: Visit) -> Response:
    campaign, update = visit.campaign, None
    viewer = visit.viewer or (None if visit["gm"] else players(visit.world))
    if number := visit.number("entry"):
        with campaign.store.reading():
            entry = campaign.history.entry(number)
        blocks = list(entry_blocks(entry, viewer)) if in_log(entry, viewer) else []
    elif visit["section"]:
        record = asked_record(visit, viewer)
        blocks = list(sheet_blocks(visit.world, record, viewer))
    else:
        visit.seat.require_gm("write the update")
        update = post.gather(campaign, viewer, again=bool(visit["again"]))
        blocks = list(update.blocks())
    format = match(visit["format"] or "bbcode", DIALECTS, "format")
    with campaign.store.reading():
        seal = campaign.seals.latest() if update else None
    return visit.page(
        "post.html",
        posts=as_posts(blocks, format),
        blocks=blocks,
        format=format,
        query={key: visit[key] or None for key in ("entry", "section", "name", "gm", "again")},
        update=update,
        seal=seal
        and {
            "commitment": commitment(seal.secret),
            "phrase": seal.phrase,
            "drawn": seal.drawn,
            "revealed": seal.revealed,
        },
        secret_rolls=sealing.still_secret(campaign) if seal else [],
    )


def posted(visit: Visit) -> Response:
    post.mark_posted(
        visit.campaign, post.Mark(visit.number("last") or 0, visit.number("head") or 0)
    )
    return visit.go("post")


def seal(visit: Visit) -> Response:
    if "phrase" in visit.form:
        sealing.set_phrase(visit.campaign, visit["phrase"])
    else:
        sealing.seal(visit.campaign)
    return visit.go("post")


def reveal(visit: Visit) -> Response:
    if sealing.still_secret(visit.campaign) and not visit["sure"]:
        raise Illegal("The dice of some secret rolls would become known. Tick the box to go on.")
    sealing.reveal(visit.campaign)
    return visit.go("post")


def proof(visit: Visit) -> Response:
    return download(str(sealing.proof(visit.campaign)), "proof.json", "application/json")


ROUTES = [
    route("/post", page),
    route("/posted", posted, "POST", gm=True),
    route("/seal", seal, "POST", gm=True),
    route("/reveal", reveal, "POST", gm=True),
    route("/proof.json", proof, gm=True),
]
