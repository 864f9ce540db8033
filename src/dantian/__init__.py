"""A rules engine and game master's table for five small games.

>>> import dantian
>>> dantian.odds("2d20kh1").mean
13.825
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dantian.api.dice import DiceOdds, Rolled, odds, roll
    from dantian.api.table import Campaign, Turn
    from dantian.errors import Refused

__all__ = ["Campaign", "DiceOdds", "Refused", "Rolled", "Turn", "odds", "roll"]

_HOMES = {"Campaign": "api.table", "Turn": "api.table", "Refused": "errors"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that the command line starts quickly.
        if name not in __all__:
            raise AttributeError(f"module 'dantian' has no attribute {name!r}")
        home = import_module(f"dantian.{_HOMES.get(name, 'api.dice')}")
        globals()[name] = getattr(home, name)
        return globals()[name]
