"""The SQLite file. The format is described in docs/file-format.md."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from msgspec import DecodeError

from dantian.errors import Invalid, StorageFault, Way
from dantian.files import replacing
from dantian.store import schema
from dantian.store.schema import APPLICATION_ID, FORMAT

_PATIENCE = 60
_GLANCE = 0.2
_OWNER_ONLY = 0o600
_UNLINK = """
PRAGMA secure_delete = ON;
BEGIN; DELETE FROM links; DELETE FROM meta WHERE key IN ('identity', 'links_file'); COMMIT;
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
        target = f"{uri_of(path.resolve().as_uri())}?mode=rw" if path else ":memory:"
        with self._faults():
            self.db = sqlite3.connect(target, uri=True, timeout=_PATIENCE, isolation_level=None)

    @property
    def format(self) -> int:
        return int(self.one("PRAGMA user_version"))

    @classmethod
    def open(cls, path: Path) -> Store:
        if not path.is_file():
            raise Invalid(f"There is no campaign file {path}.", Way("make one", action="new"))
        store = cls(path)
        try:
            # The first read makes SQLite take back whatever a crash left half written.
            with store.reading():
                store._check(path)
        except BaseException:
            store.db.close()
            raise
        return store

    def _check(self, path: Path) -> None:
        if self.one("PRAGMA application_id") != APPLICATION_ID:
            raise Invalid(f"{path} is not a dantian campaign. It was left as it is.")
        if (version := self.format) > FORMAT:
            raise Invalid(
                f"{path} was saved by a newer dantian, in format {version}; "
                f"this one reads format {FORMAT}. Upgrade dantian to open it."
            )
        # SQLite reads a missing part of the last page as zeros, and would write on top of it.
        if path.stat().st_size < self.one("PRAGMA page_count") * self.one("PRAGMA page_size"):
            raise self._fault("SQLITE_CORRUPT")

    @classmethod
    @contextmanager
    def creating(cls, path: Path | None) -> Iterator[Store]:
        """Make a file and fill it, in one transaction. On failure there is no file."""
        with _claimed(path):
            store = cls(path)
            try:
                with store.writing(counted=False):
                    schema.create(store.db)
                    yield store
            except BaseException:
                store.db.close()
                raise

    def backup(self, path: Path, *, exact: bool = False) -> None:
        """Copy the file, whole or not at all.

        Unless it is `exact`, the copy has no links, which may be revoked by the time that it is
        used, and no identity.
        """
        _check_free(path)
        with replacing(path, _OWNER_ONLY) as part:
            with self._faults(path), closing(sqlite3.connect(part)) as copy:
                self.db.backup(copy)
                if not exact:
                    copy.executescript(_UNLINK)
            _check_free(path)

    def identity(self) -> str:
        """What tells this campaign from every other. It is made when it is first needed."""
        with self.reading():
            if known := self["identity"]:
                return str(known)
        with self.writing(counted=False):
            self.db.execute("INSERT OR IGNORE INTO meta VALUES ('identity', hex(randomblob(8)))")
            return str(self["identity"])

    def forget_identity(self) -> None:
        self.db.execute("DELETE FROM meta WHERE key = 'identity'")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See one consistent moment."""
        with self._transaction(lambda: self.db.execute("BEGIN")):
            yield

    @contextmanager
    def writing(self, *, counted: bool = True) -> Iterator[None]:
        """Hold the write lock from the first read, so that what was read is still the head."""
        with self._transaction(self._lock):
            if counted:
                self["revision"] += 1
            yield

    def _lock(self) -> None:
        """Wait in short spells, since SQLite does not hear Ctrl-C while it waits."""
        self.db.execute(f"PRAGMA busy_timeout = {_GLANCE * 1000:.0f}")
        try:
            for left in range(int(_PATIENCE / _GLANCE), -1, -1):
                try:
                    self.db.execute("BEGIN IMMEDIATE")
                    return
                except sqlite3.OperationalError as error:
                    if not left or not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                        raise
        finally:
            self.db.execute(f"PRAGMA busy_timeout = {_PATIENCE * 1000:.0f}")

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """Within a write: take back what this block wrote, and nothing more, if it raises."""
        self.db.execute("SAVEPOINT tentative")
        try:
            yield
        except BaseException:
            if self.db.in_transaction:
                self.db.execute("ROLLBACK TO tentative")
            raise

    @contextmanager
    def _transaction(self, begin: Callable[[], object]) -> Iterator[None]:
        if self.db.in_transaction:
            yield
            return
        with self._faults():
            begin()
            try:
                yield
                self.db.commit()
            finally:
                self.db.rollback()

    @contextmanager
    def _faults(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except (DecodeError, zlib.error) as error:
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


def uri_of(uri: str) -> str:
    """A file's URI as SQLite takes it, which has a Windows share's server in the path.

    >>> uri_of("file://nas/q.dantian"), uri_of("file:///C:/q.dantian")
    ('file:////nas/q.dantian', 'file:///C:/q.dantian')
    """
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _check_free(path: Path) -> None:
    if path.exists():
        raise Invalid(f"{path} already exists, and is never overwritten. Pick another name.")
    if not path.parent.is_dir():
        raise Invalid(f"There is no folder {path.parent}.")


@contextmanager
def _claimed(path: Path | None) -> Iterator[None]:
    """Make an empty file that only its owner can read, and take it away again on failure."""
    if path is None:
        yield
        return
    _check_free(path)
    path.touch(_OWNER_ONLY, exist_ok=False)
    try:
        yield
    except BaseException:
        path.unlink()
        raise
