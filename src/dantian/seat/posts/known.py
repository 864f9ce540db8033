"""What readers know, as a file from which their own browsers work out odds."""

from itertools import count

from msgspec import Struct, json

from dantian.engine.known import KnownWorld
from dantian.engine.world import Row, World, row_of
from dantian.games import load_game
from dantian.seat.overview import known_fields
from dantian.sheets.layout import Sight


class _Known(Struct):
    game: str
    rows: dict[str, Row]


def known_text(world: World) -> str:
    """The readers' export, in which a field that is left out is unknown and not at its default.
    Sheets are numbered afresh, since an id may show that a sheet was once a secret."""
    sight, numbers = Sight(world, world.readers()), count(1)
    rows = {
        f"id:{next(numbers)}" if key[1] else key[0]: row_of(key, known_fields(sight, key))
        for key in sight.world.every_key()
    }
    return json.encode(_Known(world.game.id, rows)).decode()


def known_world(text: str) -> KnownWorld:
    known = json.decode(text, type=_Known)
    return KnownWorld(load_game(known.game), known.rows)
