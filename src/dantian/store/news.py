"""Who has heard of what. A seat counts only what it has heard, so no gap gives a secret away."""

from collections.abc import Iterator

from dantian.engine.audience import EVERYONE, Audience, Viewer
from dantian.store.file import Store


class News:
    def __init__(self, store: Store) -> None:
        self._store = store

    def forget(self, origin: int) -> None:
        self._store.db.execute("DELETE FROM heard WHERE origin = ?", (origin,))

    def heard(self, origin: int, by: Audience) -> None:
        rows = [(origin, who) for who in by]
        self._store.db.executemany("INSERT OR IGNORE INTO heard VALUES (?, ?)", rows)

    def tell(self, to: Audience) -> None:
        """Raise the revision of everyone in an audience."""
        for who in to:
            self._store[f"news {who}"] += 1

    def revision(self, viewer: Viewer | None) -> int:
        """A number that grows with every change that the viewer can see."""
        if viewer is None:
            return int(self._store["revision"])
        return sum(self._store[f"news {who}"] for who in _marks(viewer))

    def touch(self, viewer: Viewer) -> None:
        """A player's own sheet has just changed in a way that they can see."""
        self._store[f"touched {viewer.id}"] = self.revision(viewer)

    def touched(self, viewer: Viewer) -> int:
        return int(self._store[f"touched {viewer.id}"])

    def count(self, viewer: Viewer, until: int, after: int = 0) -> int:
        """How many entries the viewer has heard of in a stretch of the log."""
        where, marks = _heard_by(viewer)
        query = f"SELECT count(DISTINCT origin) {where} AND origin > ? AND origin <= ?"
        return int(self._store.one(query, *marks, after, until))

    def origin(self, viewer: Viewer, number: int) -> int | None:
        """The original id of the entry that has this number in the viewer's log."""
        where, marks = _heard_by(viewer)
        query = f"SELECT DISTINCT origin {where} ORDER BY origin LIMIT 1 OFFSET ?"
        origin: int | None = self._store.one(query, *marks, min(number, 2**62) - 1)
        return origin if number > 0 else None

    def newest_first(self, viewer: Viewer, until: int) -> Iterator[int]:
        where, marks = _heard_by(viewer)
        query = f"SELECT DISTINCT origin {where} AND origin <= ? ORDER BY origin DESC"
        return (origin for (origin,) in self._store.db.execute(query, (*marks, until)))


def _marks(viewer: Viewer) -> list[str]:
    return [*EVERYONE, *viewer.marks]


def _heard_by(viewer: Viewer) -> tuple[str, list[str]]:
    marks = _marks(viewer)
    return f"FROM heard WHERE who IN ({', '.join('?' * len(marks))})", marks
