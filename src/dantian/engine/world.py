"""The state of a campaign at one moment.

A sheet's identity is its id, and saved records refer to each other by id. Within one moment names
and ids stand for each other, so a rule works with names alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, Final, Self

from msgspec import Raw, Struct, json, structs

from dantian.engine.audience import PARTY, READERS, Viewer
from dantian.engine.game import Game
from dantian.engine.schema.plain import defaults, plain
from dantian.engine.schema.references import REFERENCES
from dantian.engine.schema.shapes import Saved, Text, fields_of
from dantian.engine.sheets import Character, Key, Record, Sheet, State
from dantian.engine.steps import Steps
from dantian.errors import Ambiguous, Illegal, Invalid, Unknown
from dantian.names import ID, listed, match, same


class Row(Struct, frozen=True, array_like=True):
    """A record as it is saved. The body has every field but the name, so that a new default
    changes no campaign."""

    section: str
    name: str
    body: str

    # Reading the saved text spares decoding a cast of a thousand to find a few.

    @property
    def player(self) -> bool:
        return '"player":true' in self.body

    @property
    def hidden(self) -> bool:
        return '"hidden":true' in self.body

    @property
    def aliased(self) -> bool:
        return '"alias":"' in self.body

    @property
    def unmet(self) -> bool:
        return '"unmet":true' in self.body

    @property
    def name_known(self) -> bool:
        return '"name_known":true' in self.body

    @property
    def masked(self) -> bool:
        return '"mask":"' in self.body

    @property
    def two_faced(self) -> bool:
        return self.masked or '"faces":["' in self.body

    @property
    def has_unseen(self) -> bool:
        return '"unseen":["' in self.body

    @property
    def secretive(self) -> bool:
        """Its name is not one that a player could know to use."""
        return self.hidden or self.aliased or self.unmet or self.masked


WAITING: Final = "waiting"
"""The section of the rows that hold actions which have stopped at a question."""

Rows = Mapping[str, Row]
"""Records by id, in the order that they were added. A state's id is its section."""


class World:
    """Saved records, decoded only when read, under a layer of unsaved changes."""

    veiled = False
    only_known = False
    """Whether it holds no secret at all, as the world on the readers' site does."""
    steps: Steps | None = None
    """Those of a question that is being asked a step at a time."""

    def __init__(self, game: Game, rows: Rows | None = None) -> None:
        self.game = game
        self.rows = rows or {}
        self.changes: dict[Key, Record | None] = {}
        self.renamed: dict[Key, Key] = {}
        """The saved key of each sheet that has been given a new name."""
        self.surveys: dict[object, tuple[object, set[Key]]] = {}
        self._decoded: dict[Key, Record | None] = {}
        self._ids: dict[str, dict[str, str]] = {}
        self._roster: dict[object, Any] = {}
        """What follows from the names alone. Forks share it until a sheet comes or goes."""
        for id, row in self.rows.items():
            self._ids.setdefault(row.section, {})[row.name] = id

    def fork(self) -> Self:
        """A world that can be changed without touching this one."""
        other = object.__new__(type(self))
        other.__dict__ = self.__dict__ | {"changes": dict(self.changes)}
        return other

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"surveys": {}, "steps": None}

    def asked_in(self, steps: Steps | None) -> Self:
        (other := self.fork()).steps = steps
        return other

    def unveiled(self) -> World:
        return self

    # Records

    def get(self, key: Key) -> Record | None:
        if key in self.changes:
            return self.changes[key]
        if key not in self._decoded:
            self._decoded[key] = self._load(key)
        return self._decoded[key]

    def put(self, key: Key, record: Record | None) -> None:
        if record is None or self.changes.get(key, self._decoded.get(key)) is None:
            self._roster = {}
        self.changes[key] = record
        self.surveys = {}

    def names(self, section: str) -> list[str]:
        names = dict.fromkeys(self._saved_names(section))
        for (changed, name), record in self.changes.items():
            if changed == section and record is None:
                names.pop(name, None)
            elif changed == section:
                names[name] = None
        return list(names)

    def every_key(self, sections: Sequence[str] = (Record.section,)) -> tuple[Key, ...]:
        """The records of some sections: the states, then the sheets in the order they came."""
        if (asked := tuple(sections)) not in self._roster:
            self._roster[asked] = tuple(
                (section, name)
                for section in self.game.sections(sections)
                for name in (self.names(section) if section in self.game.sheets else [""])
            )
        keys: tuple[Key, ...] = self._roster[asked]
        return keys

    def records(self, *sections: str) -> list[Any]:
        return [record for key in self.every_key(sections) if (record := self.get(key))]

    def changed_from(self, earlier: World) -> list[Key]:
        """The records that differ from those of a world that this one was forked from."""
        return [
            key
            for key, record in self.changes.items()
            if record is not (old := earlier.get(key)) and record != old
        ]

    def rename(self, key: Key, name: str) -> None:
        """Give a sheet a new name. It keeps its id, so whatever refers to it follows."""
        (section, old), sheet = key, self.get(key)
        assert isinstance(sheet, Sheet)

        def follow(shape: Text, text: str) -> str:
            assert shape.ref
            return (
                name if text == old and section in self.game.sections(shape.ref.sections) else text
            )

        self.put(key, None)
        self.put((section, name), structs.replace(sheet, name=name))
        self.renamed = self.renamed | {(section, name): self.renamed.get(key, key)}
        for each in self.every_key():
            if isinstance(holder := self.get(each), Character) and (page := holder.pasted_page):
                self.put(each, structs.replace(holder, pasted_page=page.following(old, name)))
            if REFERENCES.holds(shape := fields_of(self.game.kinds[each[0]])):
                record = self.get(each)
                if (followed := REFERENCES.respelled(shape, record, follow)) != record:
                    self.put(each, followed)

    # Names and ids

    def id_of(self, key: Key) -> str | None:
        """None for a sheet that has not been saved yet."""
        if key[0] not in self.game.sheets:
            return key[0]
        section, name = self.renamed.get(key, key)
        return self._ids.get(section, {}).get(name)

    def id_named(self, sections: Sequence[str], name: str) -> str | None:
        ids = (self.id_of((section, name)) for section in self.game.sections(sections))
        return next(filter(None, ids), None)

    def key_with(self, id: str) -> Key | None:
        if (row := self.rows.get(id)) is None:
            return (id, "") if id in self.game.kinds and id not in self.game.sheets else None
        saved = row.section, row.name
        key = next((new for new, old in self.renamed.items() if old == saved), saved)
        return None if key in self.changes and self.changes[key] is None else key

    def locate(self, sections: Sequence[str], text: str, *, prefix: bool = True) -> Key:
        """The record that an id, or someone's typing, means. "items:Snare" names its section."""
        if (asked := (*sections, text, prefix)) not in self._roster:
            self._roster[asked] = self._located(sections, text, prefix)
        key: Key = self._roster[asked]
        return key

    def _located(self, sections: Sequence[str], text: str, prefix: bool) -> Key:
        game, what = self.game, listed(map(self.game.noun, sections), "or")
        wanted = game.sections(sections)
        if ID.fullmatch(text):
            if (key := self.key_with(text)) is None or key[0] not in wanted:
                raise Unknown(f"That {what} is no longer here.")
            return key
        exact = [(s, text) for s in wanted if s in game.sheets and self.get((s, text))]
        before, colon, rest = text.partition(":")
        if not exact and colon and (section := same(before, game.sheets)) in wanted:
            return self.locate([section], rest.strip(), prefix=prefix)
        found: dict[str, list[Key]] = {}
        for key in exact or self.every_key(wanted):
            found.setdefault(key[1] or key[0], []).append(key)
        sheets = [name for name, keys in found.items() if any(key[1] for key in keys)]
        # A state answers only to its whole name, so that "c" still means Cinder and not the clock.
        keys = found[same(text, found) or match(text, sheets, what, prefix=prefix)]
        keys = [key for key in keys if key[1]] or keys
        if len(keys) > 1 and any("*" in section for section in sections):
            ways = listed((f'"{section}:{name}"' for section, name in keys), "or")
            raise Ambiguous(f'"{text}" could be {ways}.')
        return keys[0]

    def lookup(self, sections: Sequence[str], text: str, *, prefix: bool = True) -> str:
        return self.locate(sections, text, prefix=prefix)[1]

    def locate_field(self, text: str) -> tuple[Key, str]:
        """Split "Zi Chen.stress.physical" into a record and a path. Names may hold dots too."""
        cuts = [place for place, letter in enumerate(text) if letter == "."]
        if not cuts:
            raise Invalid(f'Write a value as NAME.FIELD, such as "Zi Chen.anam"; not "{text}".')
        names = [name for _, name in self.every_key()]
        cut = next((cut for cut in reversed(cuts) if same(text[:cut], names)), cuts[0])
        return self.locate([Record.section], text[:cut].strip()), text[cut + 1 :]

    def may_refer(self, key: Key) -> bool:
        """False for a saved record that is known to name no other sheet."""
        row = self.rows.get(self.id_of(key) or "")
        return key in self.changes or row is None or _refers(self.game.kinds[key[0]], row)

    def aliased(self) -> list[Sheet]:
        """The sheets that go by an alias."""
        saved = (self.key_with(id) for id, row in self.rows.items() if row.aliased)
        keys = dict.fromkeys([*filter(None, saved), *self.changes])
        return [s for key in keys if isinstance(s := self.get(key), Sheet) and s.alias]

    def two_faced(self) -> list[Character]:
        """The characters who wear a mask, or have been seen in one."""
        saved = (self.key_with(id) for id, row in self.rows.items() if row.two_faced)
        sheets = map(self.get, dict.fromkeys([*filter(None, saved), *self.changes]))
        return [s for s in sheets if isinstance(s, Character) and (s.mask or s.faces)]

    # Who is at the table

    def waiting(self) -> dict[str, str]:
        """The title of each action that waits for an answer, by the id that answers it."""
        rows = (row for row in self.rows.values() if row.section == WAITING)
        return {row.name: json.decode(row.body)["title"] for row in rows}

    def players(self) -> list[Character]:
        return [sheet for sheet in self._maybe_players() if sheet.player]

    def _maybe_players(self) -> Iterable[Any]:
        for key in self.every_key([Character.section]):
            row = self.rows.get(self.id_of(key) or "")
            if key in self.changes or row is None or row.player:
                yield self.get(key)

    def readers(self) -> Viewer:
        return Viewer(tuple(sheet.name for sheet in self.players()), frozenset((READERS, PARTY)))

    def viewer_of(self, text: str) -> Viewer:
        """The character with this id or name."""
        key = self.locate([Character.section], text)
        sheet, id = self.get(key), self.id_of(key)
        assert isinstance(sheet, Character)
        assert id
        marks = [id, PARTY] if sheet.in_party(self.players()) else [id]
        return Viewer((sheet.name,), frozenset(marks), id)

    # Saving

    def saved(self, new_id: Callable[[Sheet], str]) -> World:
        """This world with its changes in its rows. `new_id` gives each new sheet its id."""
        kept = {key: record for key, record in self.changes.items() if record is not None}
        ids = {
            key: self.id_of(key) or new_id(record)  # type: ignore[arg-type]
            for key, record in kept.items()
        }
        gone = {self.id_of(key) for key in self.changes.keys() - kept.keys()} - {
            None,
            *ids.values(),
        }
        for id, row in self.rows.items() if gone else ():
            # What still refers to a removed sheet keeps its name, as text.
            key = self.key_with(id)
            if key and row.section in self.game.kinds and any(f'"{g}"' in row.body for g in gone):
                kept.setdefault(key, self.get(key))  # type: ignore[arg-type]
                ids[key] = id

        def to_id(shape: Text, name: str) -> str:
            assert shape.ref
            keys = ((section, name) for section in self.game.sections(shape.ref.sections))
            known = (ids.get(key) or self.id_of(key) for key in keys if self.get(key))
            return next(known, None) or name

        rows = {id: row for id, row in self.rows.items() if id not in gone}
        for key, record in kept.items():
            held = REFERENCES.respelled(fields_of(type(record)), record, to_id)
            rows[ids[key]] = row_of(key, plain(held, exact=True))
        return self.with_rows(rows)

    def with_rows(self, rows: Rows) -> World:
        """The world of other rows. One that could not be loaded again is refused."""
        world = World(self.game, rows)
        changed = [row for id, row in rows.items() if row is not self.rows.get(id)]
        if all(rows.get(id, row).name == row.name for id, row in self.rows.items()):
            same_rows = {(r.section, r.name) for id, r in rows.items() if r is self.rows.get(id)}
            world._decoded = {key: self._decoded[key] for key in same_rows & self._decoded.keys()}
        for row in changed:
            try:
                if row.section in self.game.kinds:
                    world.get((row.section, row.name))
            except Invalid as error:
                raise Illegal(f"That would leave {row.name or row.section} with {error}") from None
        return world

    def _saved_names(self, section: str) -> list[str]:
        return list(self._ids.get(section, ()))

    def _load(self, key: Key) -> Record | None:
        section, name = key
        kind = self.game.kinds[section]
        if (id := self._ids.get(section, {}).get(name)) is None:
            return kind() if issubclass(kind, State) else None
        row = self.rows[id]
        named = (id for id in ID.findall(row.body) if id in self.rows)
        return record_of(kind, row, tuple((id, self.rows[id].name) for id in named))


@lru_cache(maxsize=512)
def record_of(kind: type[Record], row: Row, names: tuple[tuple[str, str], ...]) -> Record:
    """A server reads the same few sheets for every request, and records never change."""
    usual, saved = _saved_defaults(kind), json.decode(row.body, type=dict[str, Raw])
    values = {key: json.decode(held) for key, held in saved.items() if held != usual.get(key)}
    values |= {"name": row.name} if row.name else {}
    name_of = dict(names)
    record: Record = fields_of(kind).read(values, Saved(lambda text: name_of.get(text, text)))
    return record


@lru_cache(maxsize=512)
def _refers(kind: type[Record], row: Row) -> bool:
    # A sheet that has gone, or is still to come, is referred to by its name.
    return bool(ID.search(row.body) or REFERENCES.found(fields_of(kind), record_of(kind, row, ())))


@cache
def _saved_defaults(kind: type[Record]) -> dict[str, Raw]:
    """Most of a record is at its defaults, which need no reading."""
    return {key: Raw(json.encode(plain(held, exact=True))) for key, held in defaults(kind).items()}


def row_of(key: Key, values: Mapping[str, Any]) -> Row:
    body = {field: held for field, held in values.items() if field != "name" or not key[1]}
    return Row(*key, json.encode(body).decode())
