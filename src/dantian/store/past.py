"""The records as they stood at an earlier head, worked out in memory."""

from collections.abc import Iterable

from dantian.engine.world import Row, Rows
from dantian.store.facts import unpacked
from dantian.store.file import Store
from dantian.store.history import History


def rows_at(store: Store, rows: Rows, start: int, end: int) -> Rows:
    """The rows at the head `end`, given those at the head `start`."""
    left, entered = History(store).path(start, end)
    moved = dict(rows)
    _apply(store, moved, left, backwards=True)
    _apply(store, moved, entered, backwards=False)
    return moved


def _apply(store: Store, rows: dict[str, Row], entries: Iterable[int], *, backwards: bool) -> None:
    for number in entries:
        for fact in unpacked(store.one("SELECT facts FROM log WHERE id = ?", number)):
            old = rows.get(fact.id)
            if placed := fact.applied(old.body if old else None, backwards=backwards):
                rows[fact.id] = placed[1]
            else:
                rows.pop(fact.id, None)
