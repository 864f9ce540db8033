"""Live updates. An event is only the file's revision; each page then asks for its own view."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from dantian.errors import Refused, StorageFault
from dantian.web.house import House
from dantian.web.visit import HEADERS, refusal, seat_of

_POLL = 0.2
_POLLS_BETWEEN_KEEPALIVES = 100


def _revision(house: House) -> int:
    with house.open() or nullcontext() as campaign:
        return campaign.revision if campaign else -1


@asynccontextmanager
async def watching(app: Starlette) -> AsyncIterator[None]:
    """Poll the file, since the command line writes to it too."""
    house: House = app.state.house

    async def watch() -> None:
        while True:
            with suppress(Refused, StorageFault):
                house.revision = await run_in_threadpool(_revision, house)
            await asyncio.sleep(_POLL)

    task = asyncio.create_task(watch())
    yield
    task.cancel()


async def _stream(request: Request) -> AsyncIterator[str]:
    house: House = request.app.state.house
    sent, idle = None, 0
    while not house.closing:
        if (revision := house.revision) != sent:
            try:
                await run_in_threadpool(seat_of, request)
            except (Refused, StorageFault):
                yield "event: closed\ndata:\n\n"
                return
            sent, idle = revision, 0
            yield f"data: {revision}\n\n"
        elif (idle := idle + 1) % _POLLS_BETWEEN_KEEPALIVES == 0:
            yield ":\n\n"
        await asyncio.sleep(_POLL / 2)


async def _events(request: Request) -> Response:
    try:
        await run_in_threadpool(seat_of, request)
    except (Refused, StorageFault) as error:
        return refusal(request, error)
    headers = HEADERS | {"X-Accel-Buffering": "no"}
    return StreamingResponse(_stream(request), media_type="text/event-stream", headers=headers)


ROUTE = Route("/events", _events)
