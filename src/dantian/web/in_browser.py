"""The table inside a browser, where there are no sockets, threads or processes.

The scripts in app/site run this in one Web Worker, and `seat.workers.answer` in a second. They
carry each request here, and store the folder's files before its reply is shown.
"""

import pickle
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast
from urllib.parse import unquote

from anyio import to_thread
from jinja2 import ModuleLoader
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Message

from dantian.errors import Refused, StorageFault
from dantian.seat import Campaign, Seat
from dantian.web import site_map
from dantian.web.host import Host
from dantian.web.html import TEMPLATES
from dantian.web.readers import Readers
from dantian.web.routing import refused, route

T = TypeVar("T")

_HEADER = 100
"""The bytes at the start of a SQLite file, in which it counts its commits."""


async def _without_a_thread(work: Callable[..., T], *args: object, **_: object) -> T:
    return work(*args)


def adapt(compiled_templates: str) -> None:
    """Fit this Python to a browser, once."""
    to_thread.run_sync = _without_a_thread  # type: ignore[assignment]
    TEMPLATES.loader = ModuleLoader(compiled_templates)


def _campaigns() -> list[Path]:
    return sorted(Path().glob("*.dantian"))


def _moment() -> list[bytes]:
    """Something that differs after any change to any campaign."""
    headers = []
    for path in _campaigns():
        with path.open("rb") as file:
            headers.append(file.read(_HEADER))
    return headers


class _Unanswered(BaseException):
    """Ends a handler, past any `except` of its own, so that its question can be sent away."""


class _Answers:
    """A handler cannot wait for the second worker. So it is ended at its question, and run again
    from the start once the answer is known."""

    def __init__(self) -> None:
        self.known: list[bytes] = []
        self._asked = 0
        self._moment: list[bytes] = []

    def rewind(self) -> None:
        self._asked = 0
        if (now := _moment()) != self._moment:
            self.known, self._moment = [], now

    def ask(self, seat: str, question: Callable[[], T], *, last_in_line: bool = False) -> T:
        if _moment() != self._moment:
            return question()  # The handler has saved something, so it must not run twice.
        if self._asked == len(self.known):
            raise _Unanswered(pickle.dumps(question))
        found, error = pickle.loads(self.known[self._asked])
        self._asked += 1
        if error:
            raise error
        return cast(T, found)


class _ReadersHost(Host):
    """On the readers' site there is one seat, at a campaign that holds only what they know."""

    def __init__(self, url: str, edition: Callable[[str], bytes], known: str) -> None:
        super().__init__(None, url, workers=_Answers(), edition=edition)
        self._known = known

    @contextmanager
    def seated(self, token: str) -> Iterator[tuple[Campaign, Seat]]:
        (path := Path("known")).unlink(missing_ok=True)
        with Campaign.as_readers_know_it(path, self._known) as campaign:
            yield campaign, campaign.reader()


class Table:
    """Serves the current folder's campaigns at `url`; or, to readers, only what is `known`.
    `fetch` gives one of the edition's own files, or None."""

    def __init__(self, url: str, fetch: Callable[[str], bytes | None], known: str = "") -> None:
        def edition(name: str) -> bytes:
            if (data := fetch(name)) is None:
                raise Refused("That needs a connection, to fetch the files that go with the site.")
            return data

        if known:
            self.host: Host = _ReadersHost(url, edition, known)
        else:
            self.host = Host(None, url, _campaigns, workers=_Answers(), edition=edition)
        live = [
            # No one else can change a campaign, so there is no stream. This ends the asking.
            Route("/events", Response(status_code=204)),
            route("/revision", lambda context: PlainTextResponse(str(context.revision))),
        ]
        self.app = Starlette(routes=[Mount("/t/{token}", routes=[*site_map.ROUTES, *live])])
        self.app.state.host, self.app.state.readers = self.host, Readers()

    def start_page(self) -> str:
        return f"t/{self.host.start_token}/"

    def page_of(self, name: str) -> tuple[str, str]:
        """The GM's first page in a campaign's file; or else why it cannot be opened."""
        try:
            with self.host.folder.open(Path(name)) as campaign:
                return f"t/{campaign.links()[0].token}/", ""
        except (Refused, StorageFault) as error:
            return "", str(error)

    def exchange(
        self, method: str, address: str, headers: Iterable[tuple[str, str]], body: bytes
    ) -> "Exchange":
        return Exchange(self, method, address, headers, body)


class Exchange:
    """One request. `attempt` gives its reply, or a question to `learn` the answer to first."""

    def __init__(
        self, table: Table, method: str, address: str, sent: Iterable[tuple[str, str]], body: bytes
    ) -> None:
        path, _, query = address.partition("?")
        self._table, self._body, self._answers = table, bytes(body), _Answers()
        self._token = [*path.split("/"), ""][1]
        self._scope = {
            "type": "http",
            "asgi": {"spec_version": "2.4"},
            "method": method,
            "path": f"/{unquote(path)}",
            "query_string": query.encode(),
            "headers": [(name.encode(), value.encode("latin-1")) for name, value in sent],
        }

    async def attempt(self) -> dict[str, Any]:
        self._answers.rewind()
        self._table.host.workers = self._answers
        try:
            return await self._reply_of(self._table.app)
        except _Unanswered as asked:
            return {"question": asked.args[0]}
        except Exception as error:
            traceback.print_exc()
            return await self.refuse(f"dantian has a fault here, and could not go on: {error!r}.")

    def learn(self, answer: bytes) -> None:
        self._answers.known.append(bytes(answer))

    async def refuse(self, cause: str) -> dict[str, Any]:
        scope = self._scope | {"app": self._table.app, "path_params": {"token": self._token}}
        return await self._reply_of(refused(Request(scope), Refused(cause)))

    async def _reply_of(self, app: ASGIApp) -> dict[str, Any]:
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": self._body}

        async def send(message: Message) -> None:
            sent.append(message)

        await app(dict(self._scope), receive, send)
        start, *parts = sent
        headers = {name.decode(): value.decode("latin-1") for name, value in start["headers"]}
        if policy := headers.get("content-security-policy"):
            framed = policy.replace("frame-ancestors 'none'", "frame-ancestors 'self'")
            headers["content-security-policy"] = framed
        path = self._table.host.path_of(self._token)
        return {
            "status": start["status"],
            "headers": headers,
            "body": b"".join(part.get("body", b"") for part in parts),
            "campaign": path.name if path else "",
        }
