"""The SQLite file. The format is described in docs/file-format.md."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from msgspec import DecodeError, json

from dantian.campaign.entry import Fact
from dantian.engine.sheets import Key
from dantian.engine.world import Stored, World, encode
from dantian.errors import Invalid, StorageFault

APPLICATION_ID = int.from_bytes(b"DANT")
FORMAT = 1
_PATIENCE = 60

_SCHEMA = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL);
CREATE TABLE records (
    position INTEGER PRIMARY KEY, section TEXT NOT NULL, name TEXT NOT NULL,
    body TEXT NOT NULL, revision INTEGER NOT NULL, UNIQUE (section, name)
);
CREATE TABLE log (
    id INTEGER PRIMARY KEY, parent INTEGER NOT NULL, back INTEGER NOT NULL, status TEXT NOT NULL,
    ticket TEXT UNIQUE, body TEXT NOT NULL, facts TEXT NOT NULL
);
CREATE TABLE redo (depth INTEGER PRIMARY KEY, entry INTEGER NOT NULL);
CREATE TABLE seals (
    id INTEGER PRIMARY KEY, secret TEXT NOT NULL, phrase TEXT, drawn INTEGER NOT NULL,
    revealed INTEGER NOT NULL, entry INTEGER NOT NULL
);
CREATE TABLE sealed_dice (
    seal INTEGER NOT NULL, counter INTEGER NOT NULL, phrase TEXT NOT NULL,
    sides INTEGER NOT NULL, face INTEGER NOT NULL, PRIMARY KEY (seal, counter)
);
CREATE TABLE links (token TEXT PRIMARY KEY, seat TEXT NOT NULL UNIQUE)
"""

_FAULTS = {
    "SQLITE_FULL": "cannot be saved: the disk is full. Free some space and try again",
    "SQLITE_READONLY": "is read-only. Make it and its folder writable, or play on a copy",
    "SQLITE_CANTOPEN": "cannot be opened. Check that it and its folder can be read and written",
    "SQLITE_CORRUPT": "is damaged or cut short. Restore it from a backup",
    "SQLITE_BUSY": "is locked by another program. Try again when that has finished",
    "SQLITE_IOERR": "cannot be read or written: the disk is full or failing",
}


class Store:
    def __init__(self, path: Path | None) -> None:
        """Connect to an existing file, or to memory if there is no path."""
        self.path = path
        target = f"{path.resolve().as_uri()}?mode=rw" if path else ":memory:"
        with self._faults():
            self.db = sqlite3.connect(target, uri=True, timeout=_PATIENCE, isolation_level=None)

    @classmethod
    def open(cls, path: Path) -> Store:
        if not path.is_file():
            raise Invalid(f"There is no campaign file {path}. Make one with `dantian new`.")
        store = cls(path)
        try:
            with store.reading():
                store._check(path)
        except BaseException:
            store.db.close()
            raise
        return store

    def _check(self, path: Path) -> None:
        if self.one("PRAGMA application_id") != APPLICATION_ID:
            raise Invalid(f"{path} is not a dantian campaign. It was left as it is.")
        if (version := self.one("PRAGMA user_version")) > FORMAT:
            raise Invalid(
                f"{path} was saved by a newer dantian, in format {version}; "
                f"this one reads format {FORMAT}. Upgrade dantian to open it."
            )
        # SQLite reads a missing part of the last page as zeros, and would write on top of it.
        if path.stat().st_size < self.one("PRAGMA page_count") * self.one("PRAGMA page_size"):
            raise self._fault("SQLITE_CORRUPT")

    @classmethod
    def create(cls, path: Path | None, world: World) -> Store:
        with _claimed(path):
            store = cls(path)
            with store.writing(counted=False):
                store.db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                store.db.execute(f"PRAGMA user_version = {FORMAT}")
                for statement in _SCHEMA.split(";"):
                    store.db.execute(statement)
                store["game"] = world.game.id
                store.apply(store.facts(world, world.every_key()))
        return store

    def backup(self, path: Path) -> None:
        with _claimed(path), self._faults(path), closing(sqlite3.connect(path)) as copy:
            self.db.backup(copy)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See one consistent moment."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self, *, counted: bool = True) -> Iterator[None]:
        """Hold the write lock from the first read, so that what was read is still the head."""
        with self._transaction("BEGIN IMMEDIATE"):
            if counted:
                self["revision"] += 1
            yield

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self.db.in_transaction:
            yield
            return
        with self._faults():
            self.db.execute(begin)
            try:
                yield
                self.db.commit()
            finally:
                self.db.rollback()

    @contextmanager
    def _faults(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except DecodeError as error:
            raise self._fault("SQLITE_CORRUPT") from error
        except sqlite3.Error as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if code == "SQLITE_NOTADB":
                raise Invalid(
                    f"{self.path} is not a dantian campaign. It was left as it is."
                ) from None
            raise self._fault(code, path, error) from error

    def _fault(self, code: str, path: Path | None = None, error: object = "") -> StorageFault:
        cause = _FAULTS.get(code, f"cannot be used: {error}")
        return StorageFault(f"{path or self.path} {cause}. Nothing was changed.")

    def one(self, query: str, *values: object) -> Any:
        row = self.db.execute(query, values).fetchone()
        return row and row[0]

    def __getitem__(self, key: str) -> Any:
        """A value of the meta table. Counters start at 0."""
        return self.one("SELECT value FROM meta WHERE key = ?", key) or 0

    def __setitem__(self, key: str, value: object) -> None:
        self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def records(self) -> Stored:
        stored: dict[str, dict[str, str]] = {}
        for section, name, body in self.db.execute(
            "SELECT section, name, body FROM records ORDER BY position"
        ):
            stored.setdefault(section, {})[name] = body
        return stored

    def revision_of(self, key: Key) -> int:
        query = "SELECT revision FROM records WHERE section = ? AND name = ?"
        return int(self.one(query, *key) or 0)

    def facts(self, world: World, keys: Iterable[Key]) -> list[Fact]:
        """What must be written for these records to be as they are in `world`."""
        facts, last = [], self.one("SELECT max(position) FROM records") or 0
        for key in keys:
            query = "SELECT position, body FROM records WHERE section = ? AND name = ?"
            position, before = self.db.execute(query, key).fetchone() or (last := last + 1, None)
            record = world.get(key)
            facts.append(Fact(*key, position, before, encode(record) if record else None))
        return facts

    def apply(self, facts: Iterable[Fact], *, backwards: bool = False) -> None:
        revision = self["revision"]
        for fact in facts:
            self.db.execute("DELETE FROM records WHERE position = ?", (fact.position,))
            if (body := fact.before if backwards else fact.after) is not None:
                row = fact.position, fact.section, fact.name, body, revision
                self.db.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?)", row)


def as_text(value: object) -> str:
    return json.encode(value).decode()


@contextmanager
def _claimed(path: Path | None) -> Iterator[None]:
    """Make an empty file that only its owner can read, and take it away again on failure."""
    if path is None:
        yield
        return
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        raise Invalid(
            f"{path} already exists, and is never overwritten. Pick another name."
        ) from None
    except FileNotFoundError:
        raise Invalid(f"There is no folder {path.parent}.") from None
    try:
        yield
    except BaseException:
        path.unlink()
        raise
