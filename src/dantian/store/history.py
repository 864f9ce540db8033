"""The log: a tree of entries, with a head. Moving the head replays facts and runs no rule."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from operator import attrgetter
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
        self.records = Records(store)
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
            self.records.apply(facts)
            self._store["head"] = id
            self._db.execute("DELETE FROM redo")
        return entry

    def append_version(
        self, entry: Entry, replaces: Sequence[int], own: Sequence[Delta], facts: Sequence[Delta]
    ) -> Entry:
        """Log a new version of an entry. `own` is what it changes in its place in the order of
        play, and `facts` what logging it changes now."""
        entry = self.append(structs.replace(entry, status="live"), facts)
        columns = json.encode(replaces).decode(), _packed(json.encode(own), b""), entry.id
        self._db.execute("UPDATE log SET replaces = ?, own_facts = ? WHERE id = ?", columns)
        for number in replaces:
            self._mark(number, "amended")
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
        text, words = json.encode(body), self.text(base)
        stored = _packed(text, words) if base else text.decode()
        row = *columns, base, stored, _packed(json.encode(facts), words + text)
        self._db.execute(
            "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)", row
        )
        index(self._store, entry.id, self.after)

    def text(self, number: int | None) -> bytes:
        if number is None:
            return b""
        query = "SELECT base, body FROM log WHERE id = ?"
        return self._unstored(*self._db.execute(query, (number,)).fetchone())

    def _unstored(self, base: int | None, body: Any) -> bytes:
        return _unpacked(body, self.text(base)) if base else str(body).encode()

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

    def standing_from(self, entry: Entry) -> Iterator[Entry]:
        """An entry and all that stand after it, in the order of play."""
        return self._select("origin >= ? AND status = 'live' ORDER BY origin", entry.origin)

    def latest(self) -> Entry:
        """The last in the order of play."""
        return next(self._select("status = 'live' ORDER BY origin DESC LIMIT 1"))

    def asker(self, question: str, before: int | None = None) -> Entry | None:
        """The entry that stopped at this question."""
        end = self._store.one("SELECT origin FROM log WHERE id = ?", before) or self.last + 1
        where = "asks = ? AND origin < ? ORDER BY status = 'live' DESC, id DESC LIMIT 1"
        return next(self._select(where, question, end), None)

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

    def _replaced_by(self, number: int) -> list[int]:
        replaces = self._store.one("SELECT replaces FROM log WHERE id = ?", number)
        return json.decode(replaces, type=list[int]) if replaces else []

    def _standing_differently(self, left: Sequence[int], entered: Sequence[int]) -> Moved:
        """The entries that stop standing along a path, and those that come to."""
        stands: Counter[int] = Counter()
        for numbers, way in ((left, -1), (entered, 1)):
            for number in numbers:
                stands[number] += way
                for replaced in self._replaced_by(number):
                    stands[replaced] -= way
        fallen, risen = (
            sorted((self.entry(n) for n in stands if stands[n] == way), key=attrgetter("origin"))
            for way in (-1, 1)
        )
        return fallen[::-1], risen

    def difference(self, start: int, end: int) -> Moved:
        """What stands at one head and not at another, less the pairs that are told alike."""
        left, entered = self._standing_differently(*self.path(start, end))
        paired = {entry.told for entry in left} & {entry.told for entry in entered}
        return [e for e in left if e.told not in paired], [
            e for e in entered if e.told not in paired
        ]

    def move(self, head: int, leaving: Status) -> Moved:
        """Move the head anywhere in the tree."""
        left, entered = self.path(self.head, head)
        for number in left:
            self.records.apply(self.facts(number), backwards=True)
            self._mark(number, leaving)
            for replaced in self._replaced_by(number):
                self._mark(replaced, "live")
        for number in entered:
            self.records.apply(self.facts(number))
            self._mark(number, "live")
            for replaced in self._replaced_by(number):
                self._mark(replaced, "amended")
        self._store["head"] = head
        return self._standing_differently(left, entered)

    def own_facts(self, number: int) -> list[Delta]:
        """What an entry changes in its place in the order of play."""
        own = self._store.one("SELECT own_facts FROM log WHERE id = ?", number)
        return json.decode(_unpacked(own, b""), type=list[Delta]) if own else self.facts(number)

    def facts(self, number: int) -> list[Delta]:
        query = "SELECT base, facts FROM log WHERE id = ?"
        base, facts = self._db.execute(query, (number,)).fetchone()
        return json.decode(_unpacked(facts, self.text(base) + self.text(number)), type=list[Delta])

    def _mark(self, number: int, status: Status) -> None:
        self._db.execute("UPDATE log SET status = ? WHERE id = ?", (status, number))

    def undoes_one(self, number: int) -> bool:
        """Whether undoing an entry goes back only to the one before it."""
        return bool(self._store.one("SELECT back = parent FROM log WHERE id = ?", number))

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
