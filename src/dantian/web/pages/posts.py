"""Copy as post, the update for a thread, and sealed dice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import get_args

from markupsafe import Markup
from msgspec import DecodeError, json
from starlette.responses import Response

from dantian.engine import Block
from dantian.errors import Illegal, Invalid, Refused
from dantian.names import match
from dantian.render.chapter import filled, places_in, remarks_on
from dantian.render.dialects import DIALECTS
from dantian.render.posts import as_posts, length
from dantian.seat import Seal, Seat
from dantian.seat.posts.chapters import Chapter
from dantian.seat.posts.choices import PARTS, SHEETS, Fate
from dantian.seat.posts.front_page import page_of
from dantian.seat.posts.marks import Mark
from dantian.seat.posts.spoilers import Spoiler
from dantian.seat.posts.update import PostView
from dantian.web.context import Context, download, scripted
from dantian.web.routing import route

_QUERY = ("entry", "id", "ballot", "gm", "again", "full", "format", "pasted")
_FATES: dict[str, Fate] = {fate: fate for fate in get_args(Fate)}


@dataclass
class _Text:
    """What there is to copy, and what the GM should know first."""

    format: str
    posts: Sequence[str] = ()
    remarks: list[str] = field(default_factory=list)
    spoilers: Sequence[Spoiler] = ()
    refusal: Refused | None = None
    lacks_sheets: bool = False
    """The update alone would have the sheets, and the chapter has no place for them."""

    def preview(self, post: str) -> Markup:
        """Drawn from the very text that is copied."""
        from dantian.render.markup import as_page

        return Markup(as_page(post, self.format))


def _format(context: Context) -> str:
    return match(context["format"] or "bbcode", DIALECTS, "format")


def _written(context: Context, write: Callable[[_Text], object]) -> _Text:
    """`write` fills in the posts, and gives all that went into them."""
    text = _Text(_format(context))
    try:
        content = write(text)
    except (Illegal, Invalid) as error:
        text.refusal = error
        return text
    if context.seat.is_gm and not context["gm"]:
        if context.form.get("yes"):
            context.seat.posting.check_secrets(content, sure=True)
        text.spoilers = context.seat.posting.spoilers(content)
    return text


def _one_thing(context: Context, seat: Seat, text: _Text) -> list[Block]:
    own = context.seat
    if number := context.number("entry"):
        blocks = seat.entry(number).blocks() if seat is own else own.as_posted(own.entry(number))
    elif context["id"]:
        blocks = list(page_of(seat.sheet(context["id"])))
    elif ballot := seat.voting.ballot(prospects=seat.is_gm):
        blocks = ballot.blocks()
    else:
        raise Illegal("There is no ballot yet.")
    text.posts = as_posts(blocks, text.format, full=bool(context["full"]))
    return blocks


def _as_pasted(context: Context) -> _Text:
    posting = context.seat.posting
    if context.form.get("yes"):
        posting.checked_page(context["id"], sure=True)
    page, spoilers = posting.as_pasted(context["id"])
    return _Text(page.markup or "bbcode", [page.text], [*page.remarks], spoilers)


def _update(context: Context, seat: Seat, update: PostView, text: _Text) -> object:
    chapter, full = context["chapter"], bool(context["full"])
    if not chapter:
        text.posts = as_posts(blocks := update.blocks(), text.format, full=full)
        return blocks, context["title"]
    parts = seat.posting.parts(update, places := places_in(chapter), text.format)
    wanted = SHEETS in update.parts and update.choices.fate(SHEETS) != "drop"
    text.lacks_sheets = wanted and "sheets" not in places
    text.posts, text.remarks = (
        [filled(chapter, text.format, *parts, full=full)],
        remarks_on(chapter),
    )
    if (size := length(text.posts[0])) > (limit := DIALECTS[text.format].limit):
        text.remarks.append(f"It is {size:,} characters, and some sites take only {limit:,}.")
    return chapter, parts, context["title"]


def _remember(context: Context) -> None:
    """Keep what the GM has pointed at or typed beside the entries."""
    posting = context.seat.posting
    if "choose" in context.form:
        fate, _, what = context["choose"].partition(" ")
        posting.choose([(what, _FATES[match(fate, _FATES, "choice")])])
    for key in context.form:
        name, _, entry = key.partition(".")
        if name == "because" and entry.isdecimal() and context[key] != context[f"was.{entry}"]:
            posting.give_reason(int(entry), context[key], again=bool(context["again"]))


def page(context: Context) -> Response:
    """One entry, one sheet, the ballot, or else the update; which can be set in a chapter."""
    own = context.seat
    seat = own.looking_as() if own.is_gm and not context["gm"] else own
    query = {key: context[key] for key in _QUERY} | {"format": _format(context)}
    if context["pasted"]:
        return context.page("post.html", text=_as_pasted(context), query=query, update=None)
    if context["entry"] or context["id"] or context["ballot"]:
        text = _written(context, lambda text: _one_thing(context, seat, text))
        return context.page("post.html", text=text, formats=DIALECTS, query=query, update=None)
    own.who.require_gm("write the update")
    _remember(context)
    update = seat.posting.post(again=bool(context["again"]) and own.posting.has_posted())
    seal = next(reversed(own.posting.seals()), None)
    kinds = (*(item.kind for item in update.items), *update.choices.kinds)
    return context.page(
        "update_parts.html" if scripted(context.request) else "update.html",
        text=_written(context, lambda text: _update(context, seat, update, text)),
        formats=DIALECTS,
        query=query,
        chapter=_chapter(context),
        update=update,
        mark=json.encode(update.mark).decode(),
        has_posted=own.posting.has_posted(),
        parts={kind: PARTS[kind] for kind in PARTS if kind in (*update.parts, *kinds)},
        kinds=[kind for kind in dict.fromkeys(kinds) if kind not in PARTS],
        seal=seal,
        secret_rolls=own.posting.still_secret() if seal else [],
    )


def _chapter(context: Context) -> Chapter:
    return Chapter(context["chapter"], _format(context), " ".join(context["title"].split()))


def posted(context: Context) -> Response:
    """The mark comes with the text that was on the page, so nothing later is taken as posted."""
    try:
        mark = json.decode(context["mark"], type=Mark)
    except DecodeError:
        raise Invalid("That is no update. Open the Post page again.") from None
    places_in((chapter := _chapter(context)).text)
    context.seat.posting.mark_posted(mark, chapter)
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
