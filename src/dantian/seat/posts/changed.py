"""What changed on the sheets that readers can see."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from dantian.engine import Block, Fact, Facts, Line
from dantian.engine.changes import Change
from dantian.play.chronicle import Chronicle
from dantian.play.redaction import Redactor
from dantian.seat.log.views import changes_block
from dantian.seat.posts.figures import Figures, figures_of, in_the_open, movements, sight_of
from dantian.sheets.layout import Sight
from dantian.store.entry import Entry
from dantian.store.past import rows_at


class Seen(NamedTuple):
    fields: set[str]
    """Those that readers could see, whether or not they held anything."""
    figures: Figures


Sheets = dict[str, Seen]
"""What readers saw of each open sheet at one moment, by its id."""

_OPENING = ("", "player", "revealed", "hidden")


def sheets_at(
    chronicle: Chronicle, redactor: Redactor, heads: Iterable[int], ids: Collection[str]
) -> dict[int, Sheets]:
    """One walk back through the log, which reads some sheets at each of these heads."""
    rows, at, moments = chronicle.world().rows, chronicle.history.head, dict[int, Sheets]()
    for head in sorted(set(heads), reverse=True):
        if not ids:
            moments[head] = {}
            continue
        rows, at = rows_at(chronicle.history, rows, at, head), head
        moments[head] = sheets_in(
            sight_of(rows, redactor), (i for i in ids if in_the_open(rows.get(i)))
        )
    return moments


def sheets_in(sight: Sight, ids: Iterable[str]) -> Sheets:
    keys = {id: sight.world.key_with(id) for id in ids}
    return {
        id: Seen({*sight.values(key)}, figures_of(sight, key)) for id, key in keys.items() if key
    }


def debuts(entries: Iterable[Entry], ids: Collection[str]) -> dict[str, int]:
    """For each sheet that came into the open in these entries, the head at which the GM had
    finished setting it up. What it gains is counted from there."""
    found, settling = dict[str, int](), set[str]()
    for entry in entries:
        if not all(report.edit for report in entry.reports):
            settling.clear()
        changes = (change for report in entry.reports for change in report.changes)
        settling |= {c.id for c in changes if c.id in ids and c.field in _OPENING}
        found |= dict.fromkeys(settling, entry.origin)
    return found


def opening_figures(moments: Mapping[int, Sheets], head: int, starts: Mapping[str, int]) -> Sheets:
    """The sheets at a head, and the newcomers as they were at their debuts."""
    newcomers = {id: moments[start][id] for id, start in starts.items() if id in moments[start]}
    return newcomers | moments[head]


def what_changed(changes: Sequence[Change], old: Sheets, new: Sheets) -> Iterator[Block]:
    """The open sheets in their own words. The rest is bookkeeping."""
    names, told = {change.id: change.who for change in changes}, set[str]()
    for id in (id for id in names if id in old and id in new):
        # A field that only a secret action changed is not pointed out.
        fields = {change.field.partition(".")[0] for change in changes if change.id == id}
        # What only went out of sight is not lost, and what came into sight is not new.
        fields &= old[id].fields & new[id].fields
        was, now = (
            {s: f for s, f in at[id].figures.items() if s.field in fields} for at in (old, new)
        )
        if lines := [Line(text, item=True) for text in movements(was, now)]:
            told.add(id)
            yield Facts((Fact(names[id], ""),))
            yield from lines
    if others := [change for change in changes if change.id not in told]:
        yield structs.replace(changes_block(others), role="bookkeeping")
