"""The records as they stood at an earlier head, worked out in memory."""

from collections.abc import Iterable

from dantian.engine.world import Row, Rows
from dantian.store.history import History


def rows_at(history: History, rows: Rows, start: int, end: int) -> Rows:
    """The rows at the head `end`, given those at the head `start`."""
    left, entered = history.path(start, end)
    moved = dict(rows)
    _apply(history, moved, left, backwards=True)
    _apply(history, moved, entered, backwards=False)
    return moved


def _apply(
    history: History, rows: dict[str, Row], entries: Iterable[int], *, backwards: bool
) -> None:
    for number in entries:
        for fact in history.facts(number):
            old = rows.get(fact.id)
            if placed := fact.applied(old.body if old else None, backwards=backwards):
                rows[fact.id] = placed[1]
            else:
                rows.pop(fact.id, None)
