"""One request: who makes it, whether it is let in, and how a refusal is answered."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import Message

from dantian.campaign import document
from dantian.campaign.campaign import Campaign, look
from dantian.campaign.campaign import Request as Asked
from dantian.campaign.entry import Entry
from dantian.campaign.seat import Seat
from dantian.campaign.views.overview import title_of
from dantian.engine.audience import Viewer
from dantian.engine.schema.shapes import shape_of, trusting
from dantian.engine.world import World
from dantian.errors import Forbidden, Illegal, Invalid, Refused, Stale, StorageFault
from dantian.web.heavy import Busy
from dantian.web.house import House
from dantian.web.html import render

T = TypeVar("T")

MOST_BYTES = 200_000
_MOST_FOR_GM = document.MOST_BYTES + MOST_BYTES
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class NoSeat(Refused):
    def __init__(self) -> None:
        super().__init__("This link is not valid, or has been revoked. Ask the GM for yours.")


class TooLarge(Refused):
    pass


_STATUS = {NoSeat: 401, Forbidden: 403, Stale: 409, TooLarge: 413, Busy: 429, StorageFault: 503}


@dataclass
class Visit:
    request: Request
    house: House
    seat: Seat
    opened: Campaign | None
    body: bytes
    form: FormData

    @property
    def campaign(self) -> Campaign:
        if self.opened is None:
            raise Illegal("There is no campaign yet. Start one from the GM's link.")
        return self.opened

    @cached_property
    def _moment(self) -> tuple[int, World]:
        with self.campaign.store.reading():
            return self.campaign.revision, self.campaign.world()

    @property
    def world(self) -> World:
        return self._moment[1]

    @property
    def revision(self) -> int:
        return self._moment[0]

    @property
    def viewer(self) -> Viewer | None:
        return self.seat.viewer

    def __getitem__(self, key: str) -> str:
        """A field of the form or the query; "" if it is absent."""
        value = self.form.get(key, self.request.query_params.get(key, ""))
        return value.strip() if isinstance(value, str) else ""

    def lines(self, key: str) -> list[str]:
        return [line.strip() for line in self[key].splitlines() if line.strip()]

    def number(self, key: str) -> int | None:
        try:
            return int(shape_of(int).read(self[key], trusting)) if self[key] else None
        except Refused as error:
            raise error.within(key) from None

    @cached_property
    def upload(self) -> bytes:
        file = self.form.get("file")
        if not isinstance(file, UploadFile) or not (data := file.file.read()):
            raise Invalid("Choose a file to upload.")
        return data

    def ticket(self, given: str | None) -> str | None:
        # Kept apart by seat, so that no one can fetch another's result by its ticket.
        return f"{self.seat.name}:{given[:100]}" if given else None

    def think(self, question: Callable[[], T]) -> T:
        return self.house.thinker.ask(self.seat.name, question)

    def act(self, request: Asked) -> Entry:
        """Play a request. One that saves nothing may be a heavy question, and is treated as one."""
        if self.campaign.saves_nothing(request):
            return self.think(partial(look, self.world, request)).entry
        return self.campaign.act(request).entry

    def url(self, path: str = "", **query: object) -> str:
        given = {key: value for key, value in query.items() if value is not None}
        return f"/t/{token_of(self.request)}/{path}" + (f"?{urlencode(given)}" if given else "")

    def page(self, template: str, **values: Any) -> Response:
        if self.opened:
            values |= {
                "campaign": title_of(self.world),
                "game": self.world.game,
                "seen": self.revision,
            }
        return HTMLResponse(render(template, url=self.url, seat=self.seat, **values))

    def reply(self, template: str, **values: Any) -> Response:
        """What a form gets back: a fragment for the page's script, or else a page around it."""
        return self.page(
            template if _scripted(self.request) else "reply.html", fragment=template, **values
        )

    def go(self, path: str = "", **query: object) -> Response:
        if _scripted(self.request):
            return Response(status_code=204, headers={"Location": self.url(path, **query)})
        return RedirectResponse(self.url(path, **query), 303)


def _scripted(request: Request) -> bool:
    return "x-fragment" in request.headers


def token_of(request: Request) -> str:
    bearer = request.headers.get("authorization", "").partition(" ")[2]
    return str(request.path_params.get("token", bearer))


def seat_of(request: Request) -> Seat:
    house: House = request.app.state.house
    try:
        with house.open() or nullcontext() as campaign:
            seat = house.seat(campaign, token_of(request))
    except Refused as error:
        raise StorageFault(error) from None
    if seat is None:
        raise NoSeat
    return seat


def _check_same_site(headers: Mapping[str, str], house: House) -> None:
    if "sec-fetch-site" in headers:
        ours = headers["sec-fetch-site"] in ("same-origin", "none")
    else:
        hosts = (headers.get("host"), urlsplit(house.url).netloc)
        ours = "origin" not in headers or headers["origin"].partition("://")[2] in hosts
    if not ours:
        raise Forbidden("Another site cannot act at this table.")


async def _body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise TooLarge(f"That is over the limit of {limit:,} bytes.")
    return bytes(body)


async def _form(request: Request, body: bytes) -> FormData:
    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    try:
        return await Request(request.scope, receive).form(
            max_fields=20_000, max_part_size=len(body)
        )
    except HTTPException as error:
        raise Refused(f"The form cannot be read: {error.detail}") from None


def refusal(request: Request, error: Refused | StorageFault) -> Response:
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 400)
    # A storage fault names a path on the GM's machine, and the seat may not be known yet.
    told = (
        "The campaign file cannot be used just now. Nothing was changed."
        if status == 503
        else str(error)
    )
    if "token" not in request.path_params and request.url.path != "/":
        return JSONResponse({"error": told}, status, HEADERS)
    home = None if status == 401 else f"/t/{token_of(request)}/"
    template = "refusal.html" if _scripted(request) else "refused.html"
    return HTMLResponse(render(template, message=told, home=home), status, HEADERS)


def route(
    path: str, handle: Callable[[Visit], Response], method: str = "GET", *, gm: bool = False
) -> Route:
    """Every page and endpoint is made here, so that none can forget the token or the limits."""

    def visited(request: Request, seat: Seat, body: bytes, form: FormData) -> Response:
        house: House = request.app.state.house
        with house.open() or nullcontext() as campaign:
            return handle(Visit(request, house, seat, campaign, body, form))

    async def endpoint(request: Request) -> Response:
        body, form = b"", FormData()
        try:
            seat = await run_in_threadpool(seat_of, request)
            if gm:
                seat.require_gm("do that")
            if method == "POST":
                _check_same_site(request.headers, request.app.state.house)
                body = await _body(request, MOST_BYTES if seat.player else _MOST_FOR_GM)
                form = await _form(request, body) if "token" in request.path_params else form
            response = await run_in_threadpool(visited, request, seat, body, form)
        except (Refused, StorageFault) as error:
            return refusal(request, error)
        except ClientDisconnect:
            return Response(status_code=400)
        finally:
            await form.close()
        response.headers.update(HEADERS)
        return response

    return Route(path, endpoint, methods=[method])


def download(text: str | bytes, name: str, media: str) -> Response:
    return Response(
        text, media_type=media, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )
