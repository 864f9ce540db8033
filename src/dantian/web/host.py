"""What one running table holds: its campaigns, its addresses, and who is let in."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from dantian.errors import Refused, StorageFault
from dantian.seat import Campaign, Seat
from dantian.seat.folder import Folder
from dantian.seat.workers import Answering, Workers


class NoSeat(Refused):
    def __init__(self) -> None:
        super().__init__("This link is not valid, or has been revoked. Ask the GM for yours.")


class Host:
    """Every link leads to one campaign, so no page can act on another than the one it shows."""

    def __init__(
        self,
        named: Path | None,
        url: str,
        campaigns: Callable[[], list[Path]] = list,
        *,
        workers: Answering | None = None,
        edition: Callable[[str], bytes] | None = None,
    ) -> None:
        self.named = named
        """The campaign that the GM asked for. If there is no such file, the first new one is it."""
        self.url = url
        self.edition = edition
        """If the table runs inside a browser, this reads the files that it came in."""
        self.served = edition is None
        """Whether other browsers can reach the table."""
        self._listed = campaigns
        self.folder = Folder(self._paths)
        self.start_token = secrets.token_urlsafe(24)
        """Leads to the start page, and to no campaign."""
        self.closing = threading.Event()
        self.workers = workers or Workers(self.closing, preloaded=["dantian.web.server"])
        self._found: dict[str, Path] = {}

    def _paths(self) -> list[Path]:
        if self.named is None or not self.named.exists():
            return self._listed()
        return [self.named, *(p for p in self._listed() if p.resolve() != self.named.resolve())]

    # Addresses

    def address(self, path: str = "", token: str | None = None) -> str:
        """Where a browser finds one of the table's paths, or with a token one of a seat's pages.

        >>> host = Host(None, "https://example.org/games")
        >>> host.address("static/icon.svg"), host.address("log", "abc")
        ('/games/static/icon.svg', '/games/t/abc/log')
        """
        root = urlsplit(self.url).path
        return f"{root}/{path}" if token is None else f"{root}/t/{token}/{path}"

    def static(self, name: str) -> str:
        return self.address(f"static/{name}")

    def link(self, token: str) -> str:
        return urljoin(self.url, self.address(token=token))

    # Seats

    def give_start_token(self, campaign: Campaign) -> None:
        """Make the link that was printed for the GM this campaign's own, so that it lasts."""
        campaign.relink(campaign.links()[0].seat, self.start_token)
        self.start_token = secrets.token_urlsafe(24)

    def path_of(self, token: str) -> Path | None:
        """The campaign that a link led to when it was last followed."""
        return self._found.get(token)

    def in_use(self) -> set[Path]:
        """The campaigns whose links have been followed."""
        return set(self._found.copy().values())

    @contextmanager
    def seated(self, token: str) -> Iterator[tuple[Campaign, Seat]]:
        """The campaign and seat that a token stands for. The start page's are blank."""
        if secrets.compare_digest(token.encode(errors="replace"), self.start_token.encode()):
            with Campaign.blank() as blank:
                yield blank, blank.seat()
            return
        for path in self._places_for(token):
            try:
                campaign = Campaign.open(path)
            except Refused as error:
                raise StorageFault(error) from None
            with campaign:
                if seat := campaign.seat_with(token):
                    self._found[token] = path
                    yield campaign, seat
                    return
        self._found.pop(token, None)
        raise NoSeat

    def _places_for(self, token: str) -> Iterator[Path]:
        """Where the token was last time, and failing that wherever it is now."""
        last = self._found.get(token)
        if last and last.exists():
            yield last
        if path := self.folder.holder(token):
            yield path
        elif last and not last.exists():
            yield last  # Opening it says that the file is missing, which is not a revoked link.
