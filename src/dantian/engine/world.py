"""The state of a campaign at one moment."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Self

from msgspec import json

from dantian.engine.plain import plain
from dantian.engine.shapes import fields_of, trusting
from dantian.engine.sheets import Key, Record, State
from dantian.names import listed, match

if TYPE_CHECKING:
    from dantian.engine.game import Game

Stored = Mapping[str, Mapping[str, str]]
"""Saved records as JSON, by section and name."""


def encode(record: Record) -> str:
    """The record as it is saved. Every field is written, so a new default changes no campaign."""
    return json.encode(plain(record, exact=True)).decode()


class World:
    """Saved records, decoded only when read, under a layer of unsaved changes."""

    def __init__(self, game: Game, stored: Stored | None = None) -> None:
        self.game = game
        self.changes: dict[Key, Record | None] = {}
        self.surveys: dict[object, tuple[object, set[Key]]] = {}
        self._stored = stored or {}
        self._decoded: dict[Key, Record | None] = {}

    def fork(self) -> Self:
        """A world that can be changed without touching this one."""
        other = object.__new__(type(self))
        other.__dict__ = self.__dict__ | {"changes": dict(self.changes)}
        return other

    def put(self, key: Key, record: Record | None) -> None:
        self.changes[key] = record
        self.surveys = {}

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"surveys": {}}

    def get(self, key: Key) -> Record | None:
        if key in self.changes:
            return self.changes[key]
        if key not in self._decoded:
            self._decoded[key] = self._load(key)
        return self._decoded[key]

    def names(self, section: str) -> list[str]:
        names = dict.fromkeys(self._saved_names(section))
        for (changed, name), record in self.changes.items():
            if changed == section and record is None:
                names.pop(name, None)
            elif changed == section:
                names[name] = None
        return list(names)

    def every_key(self) -> Iterator[Key]:
        """Every record: the states, then the sheets in the order they were added."""
        for section, kind in self.game.kinds.items():
            for name in [""] if issubclass(kind, State) else self.names(section):
                yield section, name

    def lookup(self, sections: Sequence[str], text: str, *, prefix: bool = True) -> str:
        names = dict.fromkeys(name for section in sections for name in self.names(section))
        what = listed(map(self.game.noun, sections), "or") if sections else "character"
        return match(text, names, what, prefix=prefix)

    def changed_from(self, earlier: World) -> list[Key]:
        """The records that differ from those of a world that this one was forked from."""
        return [
            key
            for key, record in self.changes.items()
            if record is not (old := earlier.get(key)) and record != old
        ]

    def unveiled(self) -> World:
        return self

    def _saved_names(self, section: str) -> list[str]:
        return list(self._stored.get(section, ()))

    def _load(self, key: Key) -> Record | None:
        section, name = key
        kind = self.game.kinds[section]
        if (text := self._stored.get(section, {}).get(name)) is None:
            return kind() if issubclass(kind, State) else None
        record: Record = fields_of(kind).read(json.decode(text), trusting)
        return record
