"""Every page and endpoint is made here, so that none can forget the token or the limits."""

from collections.abc import Callable, Mapping
from functools import partial
from urllib.parse import urlsplit

from anyio import to_thread
from msgspec import to_builtins
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import Message

from dantian.errors import Forbidden, Illegal, Refused, StorageFault
from dantian.web.context import Context, scripted, token_of
from dantian.web.host import Host
from dantian.web.html import render
from dantian.web.readers import Readers
from dantian.web.refusals import TooLarge, refusal_of, status_of

MOST_BYTES = 200_000
_MOST_FOR_GM = 10_200_000
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _role(host: Host, token: str, gm: bool) -> str:
    with host.seated(token) as (_, seat):
        if gm:
            seat.who.require_gm("do that")
        return seat.who.role


def _check_same_site(headers: Mapping[str, str], host: Host) -> None:
    if "sec-fetch-site" in headers:
        ours = headers["sec-fetch-site"] in ("same-origin", "none")
    else:
        hosts = (headers.get("host"), urlsplit(host.url).netloc)
        ours = "origin" not in headers or headers["origin"].partition("://")[2] in hosts
    if not ours:
        raise Forbidden("Another site cannot act at this table.")


def _limited(request: Request, limit: int) -> Request:
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        if (received := received + len(message.get("body", b""))) > limit:
            raise TooLarge(f"That is over the limit of {limit:,} bytes.")
        return message

    return Request(request.scope, receive)


async def _sent(request: Request) -> tuple[bytes, FormData]:
    """An endpoint's body, or a page's form. Uploads are kept on disk."""
    if "token" not in request.path_params:
        return await request.body(), FormData()
    try:
        return b"", await request.form(max_fields=20_000, max_part_size=_MOST_FOR_GM)
    except HTTPException as error:
        raise Refused(f"The form cannot be read: {error.detail}") from None


def refused(request: Request, error: Refused | StorageFault) -> Response:
    status, refusal = status_of(error), refusal_of(error)
    host: Host = request.app.state.host
    if "token" not in request.path_params and request.url.path not in ("/", host.address()):
        return JSONResponse(to_builtins(refusal), status, HEADERS)
    home = None if status == 401 else host.address(token=token_of(request))
    places = [str(place) for place in getattr(error, "place", ())]
    values = {"refusal": refusal, "fields": [refusal.field, *places[::-1]], "home": home}
    template = "refusal.html" if scripted(request) else "refused.html"
    return HTMLResponse(render(template, static=host.static, **values), status, HEADERS)


def route(
    path: str,
    handle: Callable[[Context], Response],
    method: str = "GET",
    *,
    gm: bool = False,
    starts: bool = False,
) -> Route:
    """A route that `starts` a campaign works before there is one, and takes a file of any size."""

    def handled(request: Request, body: bytes, form: FormData) -> Response:
        host: Host = request.app.state.host
        with host.seated(token := token_of(request)) as (campaign, seat):
            if campaign.path is None and not starts:
                raise Illegal("No campaign is open here. Start or choose one from the GM's link.")
            reader = seat.who.role == "reader"
            compute = partial(host.workers.ask, token, last_in_line=reader)
            context = Context(request, body, form, host, campaign, seat.computing_with(compute))
            if not reader or method != "GET":
                return handle(context)
            key = (
                campaign.path,
                campaign.seat().revision,
                token,
                str(request.url),
                scripted(request),
            )
            readers: Readers = request.app.state.readers
            return readers.page(key, partial(handle, context))

    async def endpoint(request: Request) -> Response:
        body, form, state, token = b"", FormData(), request.app.state, token_of(request)
        try:
            threads = state.readers.threads_for(token, method)
            role = await to_thread.run_sync(_role, state.host, token, gm, limiter=threads)
            if role == "reader":
                state.readers.tokens.add(token)
            if method == "POST":
                _check_same_site(request.headers, state.host)
                limit = _MOST_FOR_GM if role == "gm" else MOST_BYTES
                body, form = await _sent(request if starts and gm else _limited(request, limit))
            threads = state.readers.threads_for(token, method)
            response = await to_thread.run_sync(handled, request, body, form, limiter=threads)
        except (Refused, StorageFault) as error:
            return refused(request, error)
        except ClientDisconnect:
            return Response(status_code=400)
        finally:
            await form.close()
        response.headers.update(HEADERS)
        return response

    return Route(path, endpoint, methods=[method])
