"""A world that holds only what its readers know, so that it can be handed to them."""

from msgspec import json

from dantian.engine.schema.shapes import Saved, fields_of
from dantian.engine.sheets import Key, Record
from dantian.engine.veil import unknown_value
from dantian.engine.world import World


class KnownWorld(World):
    """A field that a row lacks is not known, and refuses any use as it does behind the veil."""

    only_known = True

    def _load(self, key: Key) -> Record | None:
        section, name = key
        if (id := self._ids.get(section, {}).get(name)) is None:
            return super()._load(key)
        kind = self.game.kinds[section]
        known = json.decode(self.rows[id].body) | ({"name": name} if name else {})
        values = {
            field: shape.read(known[field], Saved(str))
            if field in known
            else unknown_value(key, field)
            for field, shape in fields_of(kind).shapes.items()
        }
        return kind(**values)
