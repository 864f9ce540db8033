"""Live updates. An event is only the seat's revision, which no secret moves."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from anyio import to_thread
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from dantian.errors import Refused, StorageFault
from dantian.seat import Campaign
from dantian.web.context import token_of
from dantian.web.host import Host, NoSeat
from dantian.web.routing import HEADERS, refused

_POLL = 0.2
_PULSE = 2


class Watch:
    """Follows the files, since the command line writes to them too. However many pages share a
    link, their revision is read once for each change."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self._moment: object = None
        self._known: dict[str, int] = {}
        self._reading = asyncio.Lock()

    def _read(self, token: str) -> int:
        with self.host.seated(token) as (_, seat):
            return seat.revision

    async def revision(self, token: str) -> int:
        if token not in self._known:
            async with self._reading:
                if token not in (known := self._known):
                    known[token] = await to_thread.run_sync(self._read, token)
                return known[token]
        return self._known[token]

    def _revisions(self) -> dict[Path, int]:
        revisions = {}
        for path in self.host.in_use():
            with suppress(Refused, StorageFault), Campaign.open(path) as campaign:
                revisions[path] = campaign.seat().revision
        return revisions

    async def follow(self) -> None:
        while True:
            if (moment := await to_thread.run_sync(self._revisions)) != self._moment:
                self._moment, self._known = moment, {}
            await asyncio.sleep(_POLL)


@asynccontextmanager
async def watching(app: Starlette) -> AsyncIterator[None]:
    task = asyncio.create_task(app.state.watch.follow())
    yield
    task.cancel()


async def _stream(watch: Watch, token: str, pulse: str) -> AsyncIterator[str]:
    sent, beat = None, time.monotonic()
    while not watch.host.closing.is_set():
        try:
            with suppress(StorageFault):
                if (revision := await watch.revision(token)) != sent:
                    yield f"data: {(sent := revision)}\n\n"
        except NoSeat:
            yield "event: closed\ndata:\n\n"
            return
        if time.monotonic() - beat > _PULSE:
            beat = time.monotonic()
            yield pulse
        await asyncio.sleep(_POLL / 2)


async def _revision(request: Request) -> Response:
    try:
        revision = await request.app.state.watch.revision(token_of(request))
    except (Refused, StorageFault) as error:
        return refused(request, error)
    return PlainTextResponse(str(revision), headers=HEADERS)


async def _events(request: Request, pulse: str) -> Response:
    if (first := await _revision(request)).status_code != 200:
        return first
    stream = _stream(request.app.state.watch, token_of(request), pulse)
    headers = HEADERS | {"X-Accel-Buffering": "no"}
    return StreamingResponse(stream, media_type="text/event-stream", headers=headers)


API_ROUTE = Route("/events", partial(_events, pulse=":\n\n"))
# A page that misses the pulse knows that a proxy is holding the stream back, and polls.
PAGE_ROUTES = [
    Route("/events", partial(_events, pulse="event: pulse\ndata:\n\n")),
    Route("/revision", _revision),
]
