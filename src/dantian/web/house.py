"""What one running table holds."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from dantian.campaign.campaign import Campaign
from dantian.campaign.seat import GM_SEAT, Seat
from dantian.web import links
from dantian.web.heavy import Thinker


@dataclass
class House:
    path: Path | None
    """None until the GM has started a campaign."""
    url: str
    wanted: Path | None = None
    """Where a new campaign is to be saved, if the GM said."""
    first_token: str = field(default_factory=links.new_token)
    """The GM's link while there is no campaign to keep it in."""
    thinker: Thinker = field(default_factory=Thinker)
    revision: int = -1
    closing: bool = False

    def link(self, token: str) -> str:
        return f"{self.url}/t/{token}/"

    def open(self) -> Campaign | None:
        return Campaign.open(self.path) if self.path else None

    def seat(self, campaign: Campaign | None, token: str) -> Seat | None:
        if campaign:
            return links.seat_for(campaign, token)
        return (
            GM_SEAT if secrets.compare_digest(token.encode(), self.first_token.encode()) else None
        )
