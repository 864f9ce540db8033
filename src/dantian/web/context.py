"""What a page or an endpoint is handed: the seat, what was sent, and the ways to reply."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from dantian.engine import Block
from dantian.names import ID
from dantian.seat import Campaign, Seat
from dantian.web import feed
from dantian.web.host import Host
from dantian.web.html import render
from dantian.web.sent import Sent


def scripted(request: Request) -> bool:
    """Whether the page's script is asking, and so wants a fragment."""
    return "x-fragment" in request.headers


def token_of(request: Request) -> str:
    bearer = request.headers.get("authorization", "").partition(" ")[2]
    return str(request.path_params.get("token", bearer))


@dataclass
class Context(Sent):
    host: Host
    campaign: Campaign
    seat: Seat

    def __post_init__(self) -> None:
        # Read first, so that a page is never older than the revision that it claims.
        self.revision = self.seat.revision

    def named(self, text: str) -> str:
        """What a pick-list sent, with a sheet's name in place of its id."""
        return (ID.fullmatch(text) and self.seat.label(text)) or text

    def url(self, path: str = "", /, **query: object) -> str:
        given = {key: value for key, value in query.items() if value not in (None, "")}
        asked = f"?{urlencode(given, doseq=True)}" if given else ""
        return self.host.address(path + asked, token_of(self.request))

    def _rendered(self, template: str, **values: Any) -> Response:
        shared = {
            "url": self.url,
            "static": self.host.static,
            "served": self.host.served,
            "identity": self.campaign.identity,
            "seat": self.seat,
            "game": self.seat.game,
            "seen": self.revision,
        }
        return HTMLResponse(render(template, **shared | values))

    def page(self, template: str, **values: Any) -> Response:
        """Every page shows the questions that are waiting."""
        return self._rendered(template, questions=feed.questions(self.seat), **values)

    def fragment(self, template: str, **values: Any) -> Response:
        """A piece for the page's script to put in place, or else a page around it."""
        if scripted(self.request):
            return self._rendered(template, **values)
        return self.page("alone.html", fragment=template, **values)

    def saved(self, template: str, **values: Any) -> Response:
        """A fragment that tells of a change, on which the script closes the form."""
        response = self.fragment(template, **values)
        response.headers["X-Saved"] = "1"
        return response

    def show(self, blocks: Iterable[Block]) -> Response:
        return self.fragment("report.html", blocks=list(blocks))

    def go(self, path: str = "", /, **query: object) -> Response:
        return self.redirect(self.url(path, **query))

    def redirect(self, address: str) -> Response:
        if scripted(self.request):
            return Response(status_code=204, headers={"Location": address})
        return RedirectResponse(address, 303)


def download(text: str | bytes, name: str, media: str) -> Response:
    return Response(
        text, media_type=media, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )
