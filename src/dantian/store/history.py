"""The log: a tree of entries, with a head. Moving the head replays facts and runs no rule."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from msgspec import json, structs

from dantian.errors import Illegal, Unknown, Way
from dantian.store.entry import Entry, Status
from dantian.store.facts import Delta
from dantian.store.file import Store
from dantian.store.records import Records
from dantian.store.search import index

Moved = tuple[list[Entry], list[Entry]]
"""The entries that were left, newest first, and those that were then entered."""


class History:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._records = Records(store)
        self._db = store.db

    @property
    def head(self) -> int:
        return int(self._store["head"])

    @property
    def last(self) -> int:
        return int(self._store.one("SELECT max(id) FROM log") or 0)

    def append(self, entry: Entry, facts: Sequence[Delta] = (), ticket: str | None = None) -> Entry:
        """Log an entry under the head and apply its facts. One that is aside leaves the head."""
        id, at = self.last + 1, entry.at or datetime.now(UTC).isoformat(timespec="seconds")
        entry = structs.replace(
            entry, id=id, at=at, origin=entry.origin or id, told=entry.told or id
        )
        self.write(_without_hints(entry), self.head, self.head, facts, ticket)
        if entry.status == "live":
            self._records.apply(facts)
            self._store["head"] = id
            self._db.execute("DELETE FROM redo")
        return entry

    def write(
        self, entry: Entry, parent: int, back: int, facts: Sequence[Delta], ticket: str | None
    ) -> None:
        body = structs.replace(entry, id=0, origin=0, told=0, status="live")
        asks = entry.reports[-1].waiting if entry.waits else None
        columns = entry.id, parent, back, entry.origin, entry.told, entry.status, ticket, asks
        # A match has hundreds of answers, each mostly in the words of the entry that began it.
        began = entry.reports[0].deed.partition(".")[0] if entry.reports[0].resumes else ""
        base = int(began) if began.isdecimal() and 0 < int(began) < entry.id else None
        text, words = json.encode(body), self._text(base)
        stored = _packed(text, words) if base else text.decode()
        row = *columns, base, stored, _packed(json.encode(facts), words + text)
        self._db.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        index(self._store, entry.id, self.after)

    def _text(self, number: int | None) -> bytes:
        if number is None:
            return b""
        query = "SELECT base, body FROM log WHERE id = ?"
        return self._unstored(*self._db.execute(query, (number,)).fetchone())

    def _unstored(self, base: int | None, body: Any) -> bytes:
        return _unpacked(body, self._text(base)) if base else str(body).encode()

    def entry(self, number: int) -> Entry:
        for entry in self._select("id = ?", min(number, 2**62)):
            return entry
        raise Unknown(f"There is no entry {number}.", None, Way("list them", action="log"))

    def with_ticket(self, ticket: str) -> Entry | None:
        return next(self._select("ticket = ?", ticket), None)

    def after(self, number: int, until: int | None = None) -> Iterator[Entry]:
        return self._select("id > ? AND id <= ? ORDER BY id", number, until or self.last)

    def first_told_after(self, number: int) -> Iterator[Entry]:
        """The later entries, less those that an amendment replaced or that only repeat one of the
        entries up to this number."""
        where = "id > ?1 AND told > ?1 AND status != 'amended' ORDER BY origin, id"
        return self._select(where, number)

    def drawn_after(self, number: int) -> Iterator[Entry]:
        """The later entries that may have drawn dice. One that repeats another drew none."""
        return self._select("id > ? AND told = id ORDER BY id", number)

    def newest_first(self, before: int | None = None) -> Iterator[Entry]:
        return self._select("id < ? ORDER BY id DESC", before or self.last + 1)

    def versions(self, origin: int) -> list[Entry]:
        """An entry as it stands, and any versions of it that were undone."""
        return list(self._select("origin = ? AND status != 'amended' ORDER BY id", origin))

    def standing(self, entry: Entry) -> Entry:
        """The entry, or whichever has replaced it through amendments."""
        return next(self._select("origin = ? AND status = 'live'", entry.origin), entry)

    def asker(self, question: str, before: int | None = None) -> Entry | None:
        """The entry that stopped at this question."""
        where = "asks = ? AND id < ? ORDER BY status = 'live' DESC, id DESC LIMIT 1"
        return next(self._select(where, question, before or self.last + 1), None)

    def _select(self, where: str, *values: object) -> Iterator[Entry]:
        query = f"SELECT id, origin, told, status, base, body FROM log WHERE {where}"
        for id, origin, told, status, base, body in self._db.execute(query, values):
            entry = json.decode(self._unstored(base, body) if base else body, type=Entry)
            yield structs.replace(entry, id=id, origin=origin, told=told, status=status)

    def parent(self, number: int) -> int:
        return int(self._store.one("SELECT parent FROM log WHERE id = ?", number))

    def path(self, start: int, end: int) -> tuple[list[int], list[int]]:
        """The entries that are left, newest first, and then entered, between two heads."""
        left, entered = [], []
        while start != end:
            if start > end:
                left.append(start)
                start = self.parent(start)
            else:
                entered.append(end)
                end = self.parent(end)
        return left, entered[::-1]

    def difference(self, start: int, end: int) -> Moved:
        """The entries on the path between two heads, less the pairs that are told alike."""
        query = "SELECT told FROM log WHERE id = ?"
        left, entered = (
            {self._store.one(query, id): id for id in side} for side in self.path(start, end)
        )

        def unpaired(side: dict[int, int], other: Iterable[int]) -> list[Entry]:
            return [self.entry(id) for told, id in side.items() if told not in other]

        return unpaired(left, entered), unpaired(entered, left)

    def move(self, head: int, leaving: Status) -> Moved:
        """Move the head anywhere in the tree."""
        left, entered = self.path(self.head, head)
        for number in left:
            self._records.apply(self.facts(number), backwards=True)
            self._mark(number, leaving)
        for number in entered:
            self._records.apply(self.facts(number))
            self._mark(number, "live")
        self._store["head"] = head
        return [*map(self.entry, left)], [*map(self.entry, entered)]

    def facts(self, number: int) -> list[Delta]:
        query = "SELECT base, facts FROM log WHERE id = ?"
        base, facts = self._db.execute(query, (number,)).fetchone()
        return json.decode(
            _unpacked(facts, self._text(base) + self._text(number)), type=list[Delta]
        )

    def _mark(self, number: int, status: Status) -> None:
        self._db.execute("UPDATE log SET status = ? WHERE id = ?", (status, number))

    def undo_leads_to(self, head: int) -> None:
        """Make one undo of the present head go back to an earlier head, as after an amendment."""
        self._db.execute("UPDATE log SET back = ? WHERE id = ?", (head, self.head))

    def undo(self) -> Moved:
        if not self.head:
            raise Illegal("There is nothing to undo.")
        self._db.execute("INSERT INTO redo (entry) VALUES (?)", (self.head,))
        return self.move(self._store.one("SELECT back FROM log WHERE id = ?", self.head), "undone")

    def redo(self) -> Moved:
        top = self._db.execute("SELECT depth, entry FROM redo ORDER BY depth DESC").fetchone()
        if top is None:
            raise Illegal("There is nothing to redo.")
        self._db.execute("DELETE FROM redo WHERE depth = ?", top[:1])
        return self.move(top[1], "amended")


def _packed(data: bytes, dictionary: bytes) -> bytes:
    packer = zlib.compressobj(zdict=dictionary)
    return packer.compress(data) + packer.flush()


def _unpacked(data: bytes, dictionary: bytes) -> bytes:
    return zlib.decompressobj(zdict=dictionary).decompress(data)


def _without_hints(entry: Entry) -> Entry:
    """A question's hints can be long, and the waiting action holds them while they matter."""
    if not entry.reports or (question := entry.reports[-1].question) is None:
        return entry
    last = structs.replace(entry.reports[-1], question=structs.replace(question, hints={}))
    return structs.replace(entry, reports=(*entry.reports[:-1], last))
