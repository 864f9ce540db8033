"""The records as they stood at an earlier head, worked out in memory."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy

from dantian.engine.world import Row, Rows
from dantian.store.entry import Entry
from dantian.store.facts import Delta, Placed
from dantian.store.history import History


class Timeline:
    """The last entries in the order of play, each with the records before and after it."""

    def __init__(self, history: History, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._facts = {entry.id: history.own_facts(entry.id) for entry in entries}
        placed = history.records.placed()
        self._places = {id: place for id, (place, _) in placed.items()}
        rows = {id: row for id, (_, row) in placed.items()}
        for entry in reversed(entries):
            self._move(rows, entry, backwards=True)
        self.start = self._in_order(rows)

    def _move(self, rows: dict[str, Row], entry: Entry, *, backwards: bool) -> None:
        for fact in self._facts[entry.id]:
            if placed := _applied(rows, fact, backwards=backwards):
                self._places.setdefault(fact.id, placed[0])

    def _in_order(self, rows: Rows) -> Rows:
        return dict(sorted(rows.items(), key=lambda item: self._places[item[0]]))

    def __iter__(self) -> Iterator[tuple[Entry, Rows, Rows]]:
        before = self.start
        for entry in self.entries:
            self._move(after := dict(before), entry, backwards=False)
            yield entry, before, after
            before = after

    def until(self, last: Entry) -> "Timeline":
        short = copy(self)
        short.entries = [entry for entry in self.entries if entry.origin <= last.origin]
        return short

    def facts(self, before: Rows, after: Rows) -> list[Delta]:
        """What takes some rows to others."""
        facts = []
        for id in sorted(id for id in {*before, *after} if before.get(id) != after.get(id)):
            place = self._places.setdefault(id, max(self._places.values(), default=0) + 1)
            sides = (before.get(id), after.get(id))
            facts.append(Delta.of(id, *((place, row) if row else None for row in sides)))
        return facts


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
            _applied(rows, fact, backwards=backwards)


def _applied(rows: dict[str, Row], fact: Delta, *, backwards: bool) -> Placed | None:
    old = rows.get(fact.id)
    if placed := fact.applied(old.body if old else None, backwards=backwards):
        rows[fact.id] = placed[1]
    else:
        rows.pop(fact.id, None)
    return placed
