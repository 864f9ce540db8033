"""The world as one viewer knows it: the one place that keeps secrets for every game.

Odds, what-ifs, boards, offers and error messages for a player are all worked out in a veiled
world. Unknown sheets are absent from it, with every reference to them; a sheet with an alias goes
by that; and unknown fields are `VEILED`, which refuses any use. So nothing computed there depends
on a secret, unless a rule asks for `table.unveiled()`.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from functools import partial
from typing import Any, Final, Literal
from zlib import crc32

from msgspec import structs

from dantian.engine.audience import Viewer
from dantian.engine.effects.effect import Effect
from dantian.engine.prose import things_on
from dantian.engine.schema.references import REFERENCES, Gone, Walker
from dantian.engine.schema.shapes import Shape, Spelled, Text, fields_of
from dantian.engine.sheets import (
    GMS_OWN,
    Character,
    Key,
    Record,
    Scene,
    Sheet,
    field_audience,
    key_of,
)
from dantian.engine.table import Table
from dantian.engine.tripwire import tripwire
from dantian.engine.unseen import as_seen
from dantian.engine.world import World
from dantian.errors import Forbidden
from dantian.mentions import relabelling, spellings

VEILED: Final[Any] = tripwire(
    lambda: Forbidden("That depends on something that only the GM knows."), pickled_as="VEILED"
)
_BLANK = {**GMS_OWN, "standing": {}}
_PROSE = Walker(
    lambda shape: (
        (isinstance(shape, Text) and not (shape.ref or shape.spelling))
        or (isinstance(shape, Spelled) and issubclass(shape.notation, Effect))
    )
)

Depth = Literal["aliases", "sheets", "fields"]
"""How much is hidden: true names alone, unknown sheets too, or unknown fields as well."""


class VeiledWorld(World):
    def __init__(self, real: World, viewer: Viewer, depth: Depth = "fields") -> None:
        super().__init__(real.game)
        self.viewer = viewer
        self.veiled = depth != "aliases"
        self.real = real
        self._depth = depth
        self._aliases = aliases_for(real, viewer)
        self._faces = {
            (sheet.section, face): sheet
            for sheet in real.two_faced()
            if not self._is_own(key_of(sheet)) and not sheet.hidden
            if not self.veiled or viewer.hears(sheet.seen_by(Table(real)))
            for face in sheet.masks
            if face in sheet.faces or not self.veiled or _in_sight(real, sheet)
        }
        """Each mask that players know, with its wearer. To them it is a sheet of its own."""
        strangers = {sheet.name: sheet.masks[-1] for sheet in real.two_faced() if sheet.unmet}
        self._disguises = self._aliases | strangers
        """What stands in prose for each name that the viewer does not know."""
        rows = real.rows.values()
        self._unmet = {(r.section, r.name) for r in rows if r.unmet and not r.two_faced}
        self._labels: dict[Key, str | None] = {}
        self._sections: dict[str, dict[str, str]] = {}
        self._unveiled: World | None = None if self.veiled else self

    def unveiled(self) -> World:
        self._unveiled = self._unveiled or VeiledWorld(self.real, self.viewer, "aliases")
        return self._unveiled

    def changed_from(self, earlier: World) -> list[Key]:
        # Veiled fields cannot be compared, and nothing that happens here is saved.
        return []

    def _is_own(self, key: Key) -> bool:
        return bool(self.viewer.id) and self.real.id_of(key) == self.viewer.id

    def label(self, key: Key) -> str | None:
        """What the viewer calls a sheet of the real world, unmasked, if they know of it."""
        if key not in self._labels:
            sheet, label = self.real.get(key), None
            assert sheet is None or isinstance(sheet, Sheet)
            if sheet and self._is_own(key):
                label = sheet.name
            elif sheet and (not self.veiled or self._knows_of(sheet)):
                label = called(self.real, sheet, self._aliases)
            self._labels[key] = label
        return self._labels[key]

    def _knows_of(self, sheet: Sheet) -> bool:
        if self.real.only_known:
            return True
        if sheet.unmet or not self.viewer.hears(sheet.seen_by(Table(self.real))):
            return False
        return not self._unmet or isinstance(sheet, Character) or not self._needs_unmet(sheet)

    def _needs_unmet(self, sheet: Sheet) -> bool:
        """Whether it is nothing without a sheet that is unmet, as a path is without its end."""

        def met(shape: Text, name: str) -> str:
            assert shape.ref
            if any((s, name) in self._unmet for s in self.game.sections(shape.ref.sections)):
                raise Gone
            return name

        try:
            REFERENCES.respelled(fields_of(type(sheet)), sheet, met)
        except Gone:
            return True
        return False

    def real_key(self, key: Key) -> Key | None:
        section, name = key
        if key in self._faces:
            return key_of(self._faces[key])
        if section not in self.game.sheets or self.label(key) == name:
            return key
        true = self._section(section).get(name)
        return None if true is None else (section, true)

    def id_of(self, key: Key) -> str | None:
        if key in self._faces:
            return face_id(key[1])
        return (real := self.real_key(key)) and self.real.id_of(real)

    def key_with(self, id: str) -> Key | None:
        if face := next((key for key in self._faces if face_id(key[1]) == id), None):
            return face
        key = self.real.key_with(id)
        if key is None or not key[1]:
            return key
        return (key[0], label) if (label := self.label(key)) else None

    def true_id(self, id: str) -> str:
        """The sheet that an id of this world stands for in play."""
        key = self.key_with(id)
        sheet = self.real.get(real) if key and (real := self.real_key(key)) else None
        if not isinstance(sheet, Character) or not (sheet.mask or sheet.faces) or not key:
            return id
        if (key[1] if key in self._faces else None) != sheet.mask and not self._is_own(
            key_of(sheet)
        ):
            raise Forbidden(f"{key[1]} is not here just now.")
        return self.real.id_of(key_of(sheet)) or id

    def two_faced(self) -> list[Character]:
        return []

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
        return [*self._section(section), *sorted(n for s, n in self._faces if s == section)]

    def _load(self, key: Key) -> Record | None:
        if (real := self.real_key(key)) is None or (record := self.real.get(real)) is None:
            return None
        if self.real.only_known:
            return record
        if self.veiled and isinstance(record, Sheet | Scene) and record.unseen:
            record = as_seen(record)
        changed: dict[str, Any] = {"name": key[1]} if key[1] else {}
        if isinstance(record, Character) and (record.mask or key in self._faces):
            # Nothing on the two sheets may show that they are one.
            record = structs.replace(record, revealed=False)
            changed |= {"mask": None, "faces": ()}
        unknown = {field: unknown_value(key, field) for field in self._unknown_fields(record)}
        if self._disguises or self.real.may_refer(real):
            record = self._as_called(record, unknown)
        return _with(record, changed | unknown)

    def _unknown_fields(self, record: Record) -> list[str]:
        table, hears = Table[Any](self.real), self.viewer.hears
        fields = record.__struct_fields__ if self._depth == "fields" else ()
        return [field for field in fields if not hears(field_audience(table, record, field))]

    def _as_called(self, record: Record, unknown: Container[str]) -> Record:
        """With other sheets as the viewer calls them, in all but its `unknown` fields."""
        changed: dict[str, Any] = {}
        known = partial(self._known, isinstance(record, Sheet))
        for field, shape in REFERENCES.fields(fields_of(type(record))).items():
            try:
                if field not in unknown:
                    changed[field] = REFERENCES.respelled(shape, getattr(record, field), known)
            except Gone:
                changed[field] = VEILED
        if self._disguises:
            changed |= self._disguised(structs.replace(record, **changed), changed)
        return _with(record, changed)

    def _disguised(self, record: Record, changed: dict[str, Any]) -> dict[str, Any]:
        """A true name can stand in a description, or in an effect."""

        def relabelled(_: Shape, value: Any) -> Any:
            text = value if isinstance(value, str) else value.spelling
            if not (found := spellings(text, self._disguises)):
                return value
            names = (name for _, name in self.real.every_key([Sheet.section]))
            whole = {name: name for name in (*names, *things_on([record])) if name in text}
            text = relabelling(whole | {w: self._disguises[n] for w, n in found.items()})(text)
            return text if isinstance(value, str) else value.parse(text)

        fields = _PROSE.fields(fields_of(type(record))).items()
        return {
            field: _PROSE.respelled(shape, getattr(record, field), relabelled)
            for field, shape in fields
            if changed.get(field) is not VEILED
        }

    def _known(self, on_a_sheet: bool, shape: Text, name: str) -> str:
        assert shape.ref
        for key in ((section, name) for section in self.game.sections(shape.ref.sections)):
            if isinstance(sheet := self.real.get(key), Sheet):
                # A relationship is with the one whom players knew, whatever they wear today.
                of_old = on_a_sheet and shape.ref.loose
                if of_old and sheet.name_known:
                    return name
                if of_old and sheet.unmet and name in self._disguises:
                    return self._disguises[name]
                mask = sheet.mask if isinstance(sheet, Character) and not of_old else None
                if mask and (key[0], mask) in self._faces:
                    return mask
                if (label := self.label(key)) is None:
                    raise Gone
                return label
        return name


def _with(record: Record, values: Mapping[str, Any]) -> Record:
    """The very same record if they change nothing, so that what is cached of it still serves."""
    for field, value in values.items():
        if value is VEILED or (old := getattr(record, field)) is VEILED or value != old:
            return structs.replace(record, **values)
    return record


def unknown_value(key: Key, field: str) -> Any:
    """What stands in for a field that the viewer does not know."""
    # No rule turns on the GM's own fields, and the engine reads them of everyone.
    return _BLANK.get(field, VEILED) if key[1] or field == "unseen" else VEILED


def _in_sight(world: World, sheet: Character) -> bool:
    """Whether a fight or the like holds them, so that a new mask is seen at once."""
    id = f'"{world.id_of(key_of(sheet))}"'
    return any(
        id in row.body
        for row in world.rows.values()
        if row.section in world.game.kinds and not row.name
    )


def face_id(face: str) -> str:
    """A mask's id comes from its name alone, and so says nothing of who wears it."""
    return f"id:m{crc32(face.encode()):08x}"


def aliases_for(world: World, viewer: Viewer) -> dict[str, str]:
    """Each true name that the viewer does not know, with its alias."""
    others = (s for s in world.aliased() if not viewer.id or world.id_of(key_of(s)) != viewer.id)
    return {sheet.name: sheet.alias or "" for sheet in others if not sheet.name_known}


def called(world: World, sheet: Sheet, aliases: Mapping[str, str]) -> str:
    """What players call a sheet. One that is named for its maker, as "Prince Set's wall" is, goes
    by the maker's alias."""
    if sheet.alias or not any(name in sheet.name for name in aliases):
        return sheet.alias or sheet.name
    makers = REFERENCES.found(fields_of(type(sheet)), sheet)
    return relabelling({name: aliases[name] for name in makers if name in aliases})(sheet.name)


def knows(record: Record, field: str) -> bool:
    """Whether the viewer of a board or a query knows this field. The GM knows them all."""
    return getattr(record, field) is not VEILED


def as_known(world: World, viewer: Viewer | None) -> World:
    return world if viewer is None else VeiledWorld(world, viewer)
