"""What one running table holds: the campaign that is open, and who is let in."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from dantian.errors import Refused, StorageFault
from dantian.seat import Campaign, Seat
from dantian.seat.workers import Workers


class NoSeat(Refused):
    def __init__(self) -> None:
        super().__init__("This link is not valid, or has been revoked. Ask the GM for yours.")


@dataclass
class Host:
    path: Path | None
    """None until the GM has started or chosen a campaign."""
    url: str
    wanted: Path | None = None
    """Where the first new campaign is to be saved, if the GM said."""
    campaigns: Callable[[], list[Path]] = list
    """Lists the campaigns that the GM can choose from."""
    own_token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    """Seats the GM until the table closes, whichever campaign is open, and with none."""
    closing: threading.Event = field(default_factory=threading.Event)

    @cached_property
    def workers(self) -> Workers:
        return Workers(self.closing, preloaded=["dantian.web.server"])

    def link(self, token: str) -> str:
        return f"{self.url}/t/{token}/"

    def switch(self, path: Path, gms_token: str) -> None:
        """Open another campaign. The link that the GM is using goes on working."""
        self.own_token, self.path, self.wanted = gms_token, path, None

    @contextmanager
    def seated(self, token: str) -> Iterator[tuple[Campaign, Seat]]:
        """The seat that a token stands for. Until there is a campaign, it is at a blank one."""
        with ExitStack() as stack:
            try:
                campaign = Campaign.open(self.path) if self.path else Campaign.blank()
            except Refused as error:
                raise StorageFault(error) from None
            stack.enter_context(campaign)
            own = secrets.compare_digest(token.encode(errors="replace"), self.own_token.encode())
            if (seat := campaign.seat() if own else campaign.seat_with(token)) is None:
                raise NoSeat
            yield campaign, seat
