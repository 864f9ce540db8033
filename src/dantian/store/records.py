"""The present state: one row for each record."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import json

from dantian.engine.world import Row, Rows
from dantian.names import ID
from dantian.store.facts import Delta, Placed
from dantian.store.file import Store


class Gone(NamedTuple):
    """A sheet that is no longer there, which the log still speaks of."""

    section: str
    name: str
    shown: str | None
    """What players knew it as, or None if it was hidden or unmet."""


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._db = store.db

    def rows(self) -> Rows:
        found = self._db.execute("SELECT id, section, name, body FROM records ORDER BY position")
        return {id: Row(section, name, body) for id, section, name, body in found}

    def placed(self) -> dict[str, Placed]:
        found = self._db.execute("SELECT id, position, section, name, body FROM records")
        return {id: (place, Row(*row)) for id, place, *row in found}

    def gone(self, id: str) -> Gone | None:
        with self._store.reading():
            row = self._db.execute("SELECT * FROM gone WHERE id = ?", (id,)).fetchone()
        return row and Gone(*row[1:])

    def gone_in_secret(self) -> dict[str, str | None]:
        """What players knew of each sheet that left with its name still a secret."""
        return dict(self._db.execute("SELECT id, shown FROM gone WHERE shown IS NOT name"))

    def revision_of(self, id: str) -> int:
        return int(self._store.one("SELECT revision FROM records WHERE id = ?", id) or 0)

    def facts(self, before: Rows, after: Rows) -> list[Delta]:
        """The changes that turn the saved rows, `before`, into the new ones."""
        facts, last = [], self._store.one("SELECT max(position) FROM records") or 0
        for id in {**before, **after}:
            old, new = before.get(id), after.get(id)
            if old is not new and old != new:
                place = self._store.one("SELECT position FROM records WHERE id = ?", id)
                place = place or (last := last + 1)
                facts.append(Delta.of(id, *((place, r) if r else None for r in (old, new))))
        return facts

    def apply(self, facts: Iterable[Delta], *, backwards: bool = False) -> None:
        revision, rows = self._store["revision"], []
        for fact in facts:
            old = self._store.one("SELECT body FROM records WHERE id = ?", fact.id)
            self._db.execute("DELETE FROM records WHERE id = ?", (fact.id,))
            if placed := fact.applied(old, backwards=backwards):
                place, row = placed
                rows.append((place, fact.id, row.section, row.name, row.body, revision))
            elif head := fact.heads[backwards]:
                self.bury(fact.id, Row(*head[1:], old))
        self._db.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", rows)

    def bury(self, id: str, row: Row) -> None:
        if ID.fullmatch(id):
            values = json.decode(row.body)
            shown = None if row.hidden or row.unmet else values.get("alias") or row.name
            gone = id, row.section, row.name, shown
            self._db.execute("INSERT OR REPLACE INTO gone VALUES (?, ?, ?, ?)", gone)
