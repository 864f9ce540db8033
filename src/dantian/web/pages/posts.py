"""Copy as post, the update for a thread, and sealed dice."""

from starlette.responses import Response

from dantian.engine import Block
from dantian.errors import Illegal
from dantian.names import match
from dantian.render.brief import brief
from dantian.render.chapter import filled
from dantian.render.dialects import DIALECTS
from dantian.render.posts import as_posts
from dantian.seat import Seal, Seat
from dantian.seat.posts.front_page import page_of
from dantian.seat.posts.update import Mark
from dantian.web.context import Context, download
from dantian.web.routing import route

_QUERY = ("entry", "id", "ballot", "gm", "again", "full", "format")


def _ballot(seat: Seat) -> list[Block]:
    ballot = seat.voting.ballot(prospects=seat.is_gm)
    return ballot.blocks() if ballot else []


def page(context: Context) -> Response:
    """One entry, one sheet, the ballot, or else the update; which can be set in a chapter."""
    own, update = context.seat, None
    seat = own.looking_as() if own.is_gm and not context["gm"] else own
    if number := context.number("entry"):
        blocks = seat.entry(number).blocks() if seat is own else own.as_posted(own.entry(number))
    elif context["id"]:
        blocks = list(page_of(seat.sheet(context["id"])))
    elif context["ballot"]:
        if not (blocks := _ballot(seat)):
            raise Illegal("There is no ballot yet.")
    else:
        own.who.require_gm("write the update")
        update = seat.posting.post(again=bool(context["again"]))
        blocks = update.blocks()
    format, full = match(context["format"] or "bbcode", DIALECTS, "format"), bool(context["full"])
    if update and (chapter := context["chapter"]):
        posts = [
            filled(chapter, format, update.update, update.front_page, _ballot(seat), full=full)
        ]
    else:
        posts = as_posts(blocks, format, full=full)
    seal = next(reversed(own.posting.seals()), None) if update else None
    return context.page(
        "post.html",
        posts=posts,
        blocks=blocks if full else brief(blocks),
        formats=DIALECTS,
        query={key: context[key] for key in _QUERY} | {"format": format},
        chapter=context["chapter"],
        update=update,
        seal=seal,
        secret_rolls=own.posting.still_secret() if seal else [],
    )


def posted(context: Context) -> Response:
    """The mark comes with the text that was on the page, so nothing later is taken as posted."""
    mark = Mark(context.number("last") or 0, context.number("head") or 0)
    context.seat.posting.mark_posted(mark)
    return context.go("post", format=context["format"])


def seal(context: Context) -> Response:
    context.seat.request(Seal(context["phrase"] if "phrase" in context.form else None))
    return context.go("post")


def reveal(context: Context) -> Response:
    context.seat.posting.reveal(sure=bool(context["yes"]))
    return context.go("post")


def proof(context: Context) -> Response:
    return download(str(context.seat.posting.proof()), "proof.json", "application/json")


ROUTES = [
    route("/post", page),
    route("/post", page, "POST", gm=True),
    route("/posted", posted, "POST", gm=True),
    route("/seal", seal, "POST", gm=True),
    route("/reveal", reveal, "POST", gm=True),
    route("/proof.json", proof, gm=True),
]
