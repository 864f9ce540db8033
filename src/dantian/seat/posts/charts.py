"""Charts of the numbers on the players' sheets."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from dantian.engine import Block, Chart, Heading, Series
from dantian.names import ID
from dantian.seat.log.narrator import Narrator
from dantian.seat.posts.changed import Sheets
from dantian.seat.posts.figures import NONE, Figure, Figures, Spot, called, subject
from dantian.store.entry import Entry

_MOST_POINTS = 100


class Point(NamedTuple):
    label: str
    date: int | None = None


Points = Mapping[int, Point]
"""By the head that each stands for."""


def dates_in(narrator: Narrator, entries: Sequence[Entry]) -> Points:
    """Where each week began, or each of whatever else the game's calendar counts."""
    if (calendar := narrator.redactor.world.game.calendar) is None:
        return {}
    field = calendar[1]
    ticks = [
        (entry.origin, change)
        for entry in entries
        if any(change.field == field for report in entry.reports for change in report.changes)
        for report in narrator.redactor.reports(entry)
        for change in report.changes
        if change.field == field and not ID.fullmatch(change.id)
    ]
    dates = [(0, change.before) for _, change in ticks[:1]] + [(at, c.after) for at, c in ticks]
    points = {at: Point(f"{field.capitalize()} {date}", date) for at, date in dates}
    heads = list(points)
    return {at: points[at] for at in heads[:: -(-len(heads) // _MOST_POINTS) or 1]}


def charts(
    players: Mapping[str, str],
    moments: Mapping[int, Sheets],
    debuts: Mapping[str, int],
    points: Points,
    last: int,
) -> Iterator[Block]:
    """A chart for each number that has moved, from its sheet's debut up to the head `last`."""
    for id, name in players.items():
        own = [
            (point, moments[at][id].figures) for at, point in points.items() if id in moments[at]
        ]
        if id not in moments[last]:
            continue
        before = [at for at in points if id not in moments[at]]
        if before and id in moments.get(debuts.get(id, 0), {}):
            own.insert(0, (points[max(before)], moments[debuts[id]][id].figures))
        if not own or own[-1][1] != moments[last][id].figures:
            own.append((Point("Last post"), moments[last][id].figures))
        shown, sheets = zip(*own, strict=True)
        spots = dict.fromkeys(spot for sheet in reversed(sheets) for spot in sheet)
        if drawn := [chart for spot in spots if (chart := _chart(spot, shown, sheets))]:
            yield Heading(name)
            yield from drawn


def _chart(spot: Spot, points: Sequence[Point], sheets: Sequence[Figures]) -> Chart | None:
    figures = [_reading(spot, sheet) for sheet in sheets]
    if (now := figures[-1]) is None or now.value is None:
        return None
    # Progress toward an earlier target is another number, and would draw a fall that never was.
    start = max((n + 1 for n, old in enumerate(figures) if now.since(old) is None), default=0)
    values = tuple(float(each.value) for each in figures[start:] if each and each.value is not None)
    if len(set(values)) < 2:
        return None
    caption = subject(spot, sheets[-1])
    caption = f"{caption}: {called(spot)}" if spot.row or spot.name else caption
    labels, spaced = zip(*_to_scale(points[start:], values), strict=True)
    return Chart(caption, labels, (Series(now.text, spaced),), unit=caption)


def _to_scale(
    points: Sequence[Point], values: Sequence[float]
) -> Iterator[tuple[str, float | None]]:
    """With a blank for each date that was skipped, so that a season is longer than a day."""
    spans = [
        max(b.date - a.date, 1) if a.date is not None and b.date is not None else 1
        for a, b in pairwise(points)
    ]
    step = -(-sum(spans) // _MOST_POINTS)
    for point, value, span in zip(points, values, [*spans, 1], strict=True):
        yield point.label, value
        yield from (("", None) for _ in range(span // step - 1))


def _reading(spot: Spot, sheet: Figures) -> Figure | None:
    """A part that a sheet leaves out, such as an aspect that has run dry, is 0."""
    return sheet.get(spot) or (NONE if spot.name and not spot.row else None)
