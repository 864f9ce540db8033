"""Puts the table on a port."""

import ipaddress
import socket
from pathlib import Path
from types import FrameType

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from dantian.campaign.campaign import Campaign
from dantian.errors import Invalid
from dantian.web import acting, api, desk, events, links, posting, reading, writing
from dantian.web.house import House


def application(house: House) -> Starlette:
    pages = [route for part in (reading, acting, writing, posting, desk) for route in part.ROUTES]
    app = Starlette(
        routes=[
            Mount("/static", StaticFiles(packages=[(__package__, "static")])),
            Mount("/api", routes=[*api.ROUTES, events.ROUTE]),
            Mount("/t/{token}", routes=[*pages, events.ROUTE]),
            reading.FRONT_DOOR,
        ],
        lifespan=events.watching,
    )
    app.state.house = house
    return app


class Server(uvicorn.Server):
    def __init__(self, path: Path | None, host: str, port: int, url: str | None) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            raise Invalid(
                f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port."
            ) from None
        address, port = self._socket.getsockname()[:2]
        self.private = ipaddress.ip_address(address).is_loopback
        if ipaddress.ip_address(address).is_unspecified:
            host = socket.gethostname()
        shown = f"[{host}]" if ":" in host else host
        url = (url or f"http://{shown}:{port}").rstrip("/")
        self.house = House(path, url) if path and path.exists() else House(None, url, path)
        # Tokens are in the path, so no access log is kept.
        settings = uvicorn.Config(
            application(self.house), log_level="warning", access_log=False, server_header=False
        )
        super().__init__(settings)

    def links(self, *, renew: bool) -> dict[str, str]:
        if self.house.path is None:
            return {links.GM_LINK: self.house.link(self.house.first_token)}
        with Campaign.open(self.house.path) as campaign:
            for seat in links.links(campaign) if renew else ():
                links.relink(campaign, seat)
            return {seat: self.house.link(token) for seat, token in links.links(campaign).items()}

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        try:
            super().run([self._socket])
        except KeyboardInterrupt:
            return

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Live pages hold their connections open, and shutting down waits for them.
        self.house.closing = True
        super().handle_exit(sig, frame)
