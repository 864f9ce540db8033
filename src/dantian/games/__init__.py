"""The games: six built in, and any that another package offers by entry point."""

from importlib import import_module
from typing import cast

from dantian.engine import Game
from dantian.names import fold, match

BUILT_IN = ("unending", "seln", "qi", "elemental", "flamepunk", "plain")
ENTRY_POINTS = "dantian.games"


def game_ids() -> list[str]:
    from importlib.metadata import entry_points

    return list(dict.fromkeys([*BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names)]))


def load_game(name: str) -> Game:
    """Import one game. Installed packages are searched only when the name is not built in."""
    name = fold(name) if fold(name) in BUILT_IN else match(name, game_ids(), "game", prefix=False)
    if name in BUILT_IN:
        return cast(Game, import_module(f"{__name__}.{name}").GAME)
    from importlib.metadata import entry_points

    return cast(Game, entry_points(group=ENTRY_POINTS)[name].load())
