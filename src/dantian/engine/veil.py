"""The world as one viewer knows it: the one place that keeps secrets for every game.

Odds, what-ifs, boards, pick-lists and error messages for a player are all worked out in a veiled
world. Unknown sheets are absent from it and unknown fields are `VEILED`, which refuses any use.
So nothing computed there can depend on a secret, whatever a rule does.
"""

from __future__ import annotations

from typing import Any, Final, NoReturn

from msgspec import structs

from dantian.engine.audience import EVERYONE, GM, Audience, Viewer, both
from dantian.engine.sheets import Key, Record, Sheet
from dantian.engine.table import Table
from dantian.engine.world import World
from dantian.errors import Forbidden

_USES = """bool int index float hash iter len contains getitem call str format reversed neg pos abs
    round floor ceil eq ne lt le gt ge add radd sub rsub mul rmul truediv rtruediv floordiv
    rfloordiv mod rmod pow rpow or ror and rand"""

_OF_EVERY_SHEET = ("name", "player", "revealed", "hidden", "notes", "standing", "formerly")


def _refuse(*_: object) -> NoReturn:
    raise Forbidden("That depends on something that only the GM knows.")


def _refuse_attribute(_: object, name: str) -> NoReturn:
    if name.startswith("__"):
        raise AttributeError(name)
    _refuse()


_Veiled = type(
    "_Veiled",
    (),
    {f"__{use}__": _refuse for use in _USES.split()}
    | {"__getattr__": _refuse_attribute, "__reduce__": lambda _: "VEILED"},
)
VEILED: Final[Any] = _Veiled()


def known_to(table: Table[Any], record: Record, field: str) -> Audience:
    """Who knows one field or derived value of a record."""
    if isinstance(record, Sheet) and field in _OF_EVERY_SHEET:
        own = {"hidden": GM, "notes": GM, "formerly": GM, "standing": (record.name,)}
        return both(record.seen_by(table), own.get(field, EVERYONE))
    return both(record.seen_by(table), record.audience(table, field))


class VeiledWorld(World):
    def __init__(self, real: World, viewer: Viewer) -> None:
        super().__init__(real.game)
        self.viewer = viewer
        self._real = real

    def unveiled(self) -> World:
        return self._real

    def changed_from(self, earlier: World) -> list[Key]:
        # Veiled fields cannot be compared, and nothing that happens here is saved.
        return []

    def _saved_names(self, section: str) -> list[str]:
        return [name for name in self._real.names(section) if self.get((section, name))]

    def _load(self, key: Key) -> Record | None:
        table: Table[Any] = Table(self._real)
        record = self._real.get(key)
        if record is None:
            return None
        if isinstance(record, Sheet) and not self.viewer.hears(record.seen_by(table)):
            return None
        unknown = {
            field: VEILED
            for field in record.__struct_fields__
            if not self.viewer.hears(known_to(table, record, field))
        }
        if isinstance(record, Sheet):
            # No rule turns on these, and the engine reads them of everyone.
            blank = {"hidden": False, "notes": "", "standing": {}, "formerly": ()}
            unknown |= {field: value for field, value in blank.items() if field in unknown}
        return structs.replace(record, **unknown)


def knows(record: Record, field: str) -> bool:
    """Whether the viewer of a board or a query knows this field. The GM knows them all."""
    return getattr(record, field) is not VEILED


def as_known(world: World, viewer: Viewer | None) -> World:
    return world if viewer is None else VeiledWorld(world, viewer)
