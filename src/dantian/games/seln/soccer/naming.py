"""Orders are words. They are logged with ids for the names in them, and so outlast a rename."""

import re
from typing import Final

from dantian.engine.schema.marks import Citing
from dantian.engine.world import World
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Cultivator, Match, Team
from dantian.mentions import finder
from dantian.names import ID, same


def _ids(world: World) -> dict[str, str]:
    """The teams and players of the match."""
    squads = Table(world).the(Match).squads
    keys = [(Team.section, squad.team) for squad in squads]
    keys += [(Cultivator.section, player.name) for squad in squads for player in squad.players]
    return {key[1]: id for key in keys if (id := world.id_of(key))}


def _pinned(world: World, text: str) -> str:
    ids = _ids(world)
    names = re.compile(f"{ID.pattern}|{finder(ids).pattern}", re.IGNORECASE)
    return names.sub(lambda name: ids.get(same(name[0], ids) or "", name[0]), text)


NAMING: Final = Citing(_pinned, apart=True)


def in_words(table: Table, texts: tuple[str, ...]) -> list[str]:
    """Logged orders, with the names of today."""
    names = {id: name for name, id in _ids(table.world).items()} if texts else {}
    return [ID.sub(lambda id: names.get(id[0], id[0]), text) for text in texts]
