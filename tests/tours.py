"""Tours are scripts that between them use every action of a game, in tests/games/GAME/tours.

One plays on the sheets file of the same name beside it, or else on the game's starter sheets.
"""

from dataclasses import dataclass
from pathlib import Path

from dantian.commands.script import read_script
from dantian.games import load_game
from dantian.sheets.document import world_from


@dataclass(frozen=True)
class Tour:
    path: Path

    @property
    def game(self):
        return self.path.parent.parent.name

    def __str__(self):
        return f"{self.game}-{self.path.stem}"

    def sheets(self):
        own = self.path.with_suffix(".toml")
        return own.read_text(encoding="utf-8") if own.exists() else load_game(self.game).starter()

    def world(self):
        return world_from(self.sheets())

    def calls(self):
        return read_script(self.path.read_text(encoding="utf-8"), load_game(self.game))


TOURS = [Tour(path) for path in sorted(Path(__file__).parent.glob("games/*/tours/*.txt"))]
