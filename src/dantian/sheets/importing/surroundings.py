"""As much of a campaign as the checks of one sheet can turn on."""

from typing import Any

from dantian.engine.prose import texts_in
from dantian.engine.schema.plain import plain
from dantian.engine.sheets import Key, Record
from dantian.engine.world import World
from dantian.names import fold
from dantian.sheets.knowledge import held_by

_FEW = 40
"""A kind of sheet with no more than so many is there whole, as a ladder of steps has to be."""


class Surroundings:
    """Trying one sheet of a thousand must not cost as much as loading them all."""

    def __init__(self, world: World) -> None:
        self._world, self._few = world, World(world.game)
        self._many: dict[str, list[Key]] = {}
        for section in world.game.kinds:
            keys = [*world.every_key([section])]
            for key in keys:
                if len(keys) > _FEW:
                    self._many.setdefault(fold(key[1]), []).append(key)
                else:
                    self._few.put(key, world.get(key))

    def of(self, values: dict[str, Any], old: Record | None) -> World:
        """With the sheets that some values name, and those that they hold in turn."""
        if not self._many:
            return self._world.fork()
        texts = texts_in([values, plain(old)])
        world = self._few.fork()
        self._add(world, [key for text in texts for key in self._many.get(fold(text), ())])
        return world

    def _add(self, world: World, keys: list[Key]) -> None:
        while keys:
            if (key := keys.pop()) not in world.changes and (record := self._world.get(key)):
                world.put(key, record)
                keys += held_by(self._world, record)
