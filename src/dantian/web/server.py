"""Puts the table on a port."""

import ipaddress
import socket
from collections.abc import Callable
from pathlib import Path
from types import FrameType

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from dantian.errors import Invalid, Way
from dantian.web import api, events, site_map
from dantian.web.host import Host
from dantian.web.readers import Readers
from dantian.web.routing import route

_SECONDS_TO_CLOSE = 2


def application(host: Host) -> Starlette:
    app = Starlette(
        routes=[
            Mount("/static", StaticFiles(packages=[(__package__, "static")])),
            Mount("/api", routes=[*api.ROUTES, events.API_ROUTE]),
            Mount("/t/{token}", routes=[*site_map.ROUTES, *events.PAGE_ROUTES]),
            route("/", lambda context: context.go()),
        ],
        lifespan=events.watching,
    )
    app.state.host, app.state.watch, app.state.readers = host, events.Watch(host), Readers()
    return app


class Server(uvicorn.Server):
    def __init__(
        self,
        path: Path | None,
        address: tuple[str, int],
        url: str | None = None,
        campaigns: Callable[[], list[Path]] = list,
    ) -> None:
        name, port = address
        try:
            family = socket.AF_INET6 if ":" in name else socket.AF_INET
            self._socket = socket.create_server(address, family=family)
        except OSError as error:
            cause = f"Cannot listen on {name}:{port}: {error.strerror}."
            raise Invalid(cause, Way("use another port", "port")) from None
        bound, port = self._socket.getsockname()[:2]
        self.private = ipaddress.ip_address(bound).is_loopback
        if ipaddress.ip_address(bound).is_unspecified:
            name = socket.gethostname()
        url = (url or f"http://{f'[{name}]' if ':' in name else name}:{port}").rstrip("/")
        self.host = Host(path, url, campaigns)
        settings = uvicorn.Config(
            application(self.host),
            log_level="warning",
            access_log=False,  # Tokens are in the path.
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_CLOSE,
        )
        super().__init__(settings)

    def links(self, *, renew: bool) -> list[tuple[str, str]]:
        """Each seat's name and link, the GM's first."""
        if renew:
            self.host.folder.revoke_all()
        if self.host.named is None or not self.host.named.exists():
            return [("GM", self.host.link(self.host.start_token))]
        with self.host.folder.open(self.host.named) as opened:
            return [(link.name, self.host.link(link.token)) for link in opened.links()]

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        try:
            super().run([self._socket])
        except KeyboardInterrupt:
            return

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Live pages hold their connections open, and shutting down waits for them.
        self.host.closing.set()
        super().handle_exit(sig, frame)
