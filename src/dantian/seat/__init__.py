"""The one door to a campaign. A front end opens a `Campaign`, takes a `Seat`, hands it typed
requests and renders the typed views that come back. It imports nothing that lies behind them."""

from dantian.play.catalogue import COMMON, NO_GAME, WHOLE_SHEETS
from dantian.seat.campaign import Campaign
from dantian.seat.requests import (
    Amend,
    Answer,
    Cancel,
    Given,
    Play,
    Redo,
    Request,
    Script,
    Seal,
    Step,
    Undo,
)
from dantian.seat.seat import Seat
from dantian.seat.view import View

__all__ = [
    "COMMON", "NO_GAME", "WHOLE_SHEETS", "Amend", "Answer", "Campaign", "Cancel", "Given", "Play",
    "Redo", "Request", "Script", "Seal", "Seat", "Step", "Undo", "View",
]  # fmt: skip
