"""The world as one viewer knows it: the one place that keeps secrets for every game.

Odds, what-ifs, boards, offers and error messages for a player are all worked out in a veiled
world. Unknown sheets are absent from it, with every reference to them; a sheet with an alias goes
by that; and unknown fields are `VEILED`, which refuses any use. So nothing computed there depends
on a secret, unless a rule asks for `table.unveiled()`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Final, Literal

from msgspec import structs

from dantian.engine.audience import Viewer
from dantian.engine.prose import reworded
from dantian.engine.schema.references import REFERENCES, Gone
from dantian.engine.schema.shapes import Text, fields_of
from dantian.engine.sheets import GMS_OWN, Character, Key, Record, Sheet, field_audience
from dantian.engine.table import Table
from dantian.engine.tripwire import tripwire
from dantian.engine.world import World
from dantian.errors import Forbidden

VEILED: Final[Any] = tripwire(
    lambda: Forbidden("That depends on something that only the GM knows."), pickled_as="VEILED"
)
_BLANK = {**GMS_OWN, "standing": {}}

Depth = Literal["aliases", "sheets", "fields"]
"""How much is hidden: true names alone, unknown sheets too, or unknown fields as well."""


class VeiledWorld(World):
    def __init__(self, real: World, viewer: Viewer, depth: Depth = "fields") -> None:
        super().__init__(real.game)
        self.viewer = viewer
        self.veiled = depth != "aliases"
        self.real = real
        self._depth = depth
        self._disguise = real.disguise(viewer)
        self._labels: dict[Key, str | None] = {}
        self._sections: dict[str, dict[str, str]] = {}
        self._unveiled: World | None = None if self.veiled else self

    def unveiled(self) -> World:
        self._unveiled = self._unveiled or VeiledWorld(self.real, self.viewer, "aliases")
        return self._unveiled

    def changed_from(self, earlier: World) -> list[Key]:
        # Veiled fields cannot be compared, and nothing that happens here is saved.
        return []

    def label(self, key: Key) -> str | None:
        """What the viewer calls a sheet of the real world, if they know of it."""
        if key not in self._labels:
            sheet = self.real.get(key)
            assert sheet is None or isinstance(sheet, Sheet)
            own = bool(self.viewer.id) and self.real.id_of(key) == self.viewer.id
            if sheet and (not self.veiled or self.viewer.hears(sheet.seen_by(Table(self.real)))):
                self._labels[key] = sheet.name if own else called(sheet, self._disguise)
            else:
                self._labels[key] = None
        return self._labels[key]

    def real_key(self, key: Key) -> Key | None:
        section, name = key
        if section not in self.game.sheets or self.label(key) == name:
            return key
        true = self._section(section).get(name)
        return None if true is None else (section, true)

    def id_of(self, key: Key) -> str | None:
        return (real := self.real_key(key)) and self.real.id_of(real)

    def key_with(self, id: str) -> Key | None:
        key = self.real.key_with(id)
        if key is None or not key[1]:
            return key
        return (key[0], label) if (label := self.label(key)) else None

    def aliased(self) -> list[Sheet]:
        return []

    def _maybe_players(self) -> Iterable[Any]:
        return self.records(Character.section)

    def _section(self, section: str) -> dict[str, str]:
        if section not in self._sections:
            labels = ((self.label((section, name)), name) for name in self.real.names(section))
            self._sections[section] = {label: name for label, name in labels if label}
        return self._sections[section]

    def _saved_names(self, section: str) -> list[str]:
        return list(self._section(section))

    def _load(self, key: Key) -> Record | None:
        if (real := self.real_key(key)) is None or (record := self.real.get(real)) is None:
            return None
        changed: dict[str, Any] = {}
        for field, shape in REFERENCES.fields(fields_of(type(record))).items():
            try:
                changed[field] = REFERENCES.respelled(shape, getattr(record, field), self._known)
            except Gone:
                changed[field] = VEILED
        if self._disguise:
            # A true name can stand in any text, such as a description.
            changed = structs.asdict(reworded(structs.replace(record, **changed), self._disguise))
        changed |= {"name": key[1]} if key[1] else {}
        table: Table[Any] = Table(self.real)
        for field in record.__struct_fields__ if self._depth == "fields" else ():
            if not self.viewer.hears(field_audience(table, record, field)):
                # No rule turns on the GM's own fields, and the engine reads them of everyone.
                changed[field] = _BLANK.get(field, VEILED) if key[1] else VEILED
        return structs.replace(record, **changed)

    def _known(self, shape: Text, name: str) -> str:
        assert shape.ref
        for section in self.game.sections(shape.ref.sections):
            if self.real.get((section, name)):
                if (label := self.label((section, name))) is None:
                    raise Gone
                return label
        return name


def called(sheet: Sheet, disguise: Callable[[str], str] | None) -> str:
    """What players call a sheet. Its name may hold another's, as "Prince Set's wall" does."""
    return sheet.alias or (disguise(sheet.name) if disguise else sheet.name)


def knows(record: Record, field: str) -> bool:
    """Whether the viewer of a board or a query knows this field. The GM knows them all."""
    return getattr(record, field) is not VEILED


def as_known(world: World, viewer: Viewer | None) -> World:
    return world if viewer is None else VeiledWorld(world, viewer)
