"""The log: a tree of entries, with a head. Moving the head replays facts and runs no rule."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from msgspec import json, structs

from dantian.campaign.entry import Entry, Fact, Status
from dantian.campaign.store import Store, as_text
from dantian.errors import Illegal, Unknown


class History:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._db = store.db

    @property
    def head(self) -> int:
        return int(self._store["head"])

    @property
    def last(self) -> int:
        return int(self._store.one("SELECT max(id) FROM log") or 0)

    def append(self, entry: Entry, facts: Sequence[Fact] = (), ticket: str | None = None) -> Entry:
        """Log an entry under the head and apply its facts. One that is aside leaves the head."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        entry = structs.replace(entry, id=self.last + 1, at=now)
        row = entry.id, self.head, self.head, entry.status, ticket, as_text(entry), as_text(facts)
        self._db.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        if entry.status == "live":
            self._store.apply(facts)
            self._store["head"] = entry.id
            self._db.execute("DELETE FROM redo")
        return entry

    def entry(self, number: int) -> Entry:
        for entry in self._select("WHERE id = ?", min(number, 2**62)):
            return entry
        raise Unknown(f"There is no entry {number}. `dantian log` lists them.")

    def with_ticket(self, ticket: str) -> Entry | None:
        return next(self._select("WHERE ticket = ?", ticket), None)

    def after(self, number: int, until: int | None = None) -> Iterator[Entry]:
        return self._select("WHERE id > ? AND id <= ? ORDER BY id", number, until or self.last)

    def newest_first(self, before: int | None = None) -> Iterator[Entry]:
        return self._select("WHERE id < ? ORDER BY id DESC", before or self.last + 1)

    def _select(self, where: str, *values: object) -> Iterator[Entry]:
        for status, body in self._db.execute(f"SELECT status, body FROM log {where}", values):
            yield structs.replace(json.decode(body, type=Entry), status=status)

    def standing(self, entry: Entry) -> Entry:
        """The entry, or whichever has replaced it through amendments."""
        while entry.status == "amended":
            later = (
                e for e in self.after(entry.id) if e.amends == entry.id and e.status != "undone"
            )
            if (successor := next(later, None)) is None:
                break
            entry = successor
        return entry

    def parent(self, number: int) -> int:
        return int(self._store.one("SELECT parent FROM log WHERE id = ?", number))

    def facts(self, number: int) -> list[Fact]:
        return json.decode(
            self._store.one("SELECT facts FROM log WHERE id = ?", number), type=list[Fact]
        )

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

    def move(self, head: int, leaving: Status) -> tuple[list[Entry], list[Entry]]:
        """Move the head anywhere in the tree, and give the entries left and entered."""
        left, entered = self.path(self.head, head)
        for number in left:
            self._store.apply(self.facts(number)[::-1], backwards=True)
            self._mark(number, leaving)
        for number in entered:
            self._store.apply(self.facts(number))
            self._mark(number, "live")
        self._store["head"] = head
        return [*map(self.entry, left)], [*map(self.entry, entered)]

    def _mark(self, number: int, status: Status) -> None:
        self._db.execute("UPDATE log SET status = ? WHERE id = ?", (status, number))

    def undo_leads_to(self, head: int) -> None:
        """Make one undo of the present head go back to an earlier head, as after an amendment."""
        self._db.execute("UPDATE log SET back = ? WHERE id = ?", (head, self.head))

    def undo(self) -> tuple[list[Entry], list[Entry]]:
        if not self.head:
            raise Illegal("There is nothing to undo.")
        self._db.execute("INSERT INTO redo (entry) VALUES (?)", (self.head,))
        return self.move(self._store.one("SELECT back FROM log WHERE id = ?", self.head), "undone")

    def redo(self) -> tuple[list[Entry], list[Entry]]:
        top = self._db.execute("SELECT depth, entry FROM redo ORDER BY depth DESC").fetchone()
        if top is None:
            raise Illegal("There is nothing to redo.")
        self._db.execute("DELETE FROM redo WHERE depth = ?", top[:1])
        return self.move(top[1], "amended")
