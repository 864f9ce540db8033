"""A rules engine and game master's table for five small games.

>>> import dantian
>>> round(dantian.odds("2d20kh1").mean, 9)
13.825
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dantian.api.campaign import Campaign
    from dantian.api.chances import DiceOdds, odds
    from dantian.api.rolls import Rolled, roll
    from dantian.api.seat import Seat, Turn
    from dantian.errors import Refused

__all__ = ["Campaign", "DiceOdds", "Refused", "Rolled", "Seat", "Turn", "odds", "roll"]

_HOMES = {
    "Campaign": "api.campaign",
    "Seat": "api.seat",
    "Turn": "api.seat",
    "DiceOdds": "api.chances",
    "odds": "api.chances",
    "Rolled": "api.rolls",
    "roll": "api.rolls",
    "Refused": "errors",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that the command line starts quickly.
        if name not in _HOMES:
            raise AttributeError(f"module 'dantian' has no attribute {name!r}")
        home = import_module(f"dantian.{_HOMES[name]}")
        globals()[name] = getattr(home, name)
        return globals()[name]
