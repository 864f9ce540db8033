"""All that readers may know of a quest, gathered for a site of its own."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from dantian.engine import Block, Chart, Fact, Facts, Heading, Series
from dantian.engine.sheets import key_of
from dantian.engine.world import Rows
from dantian.names import ID
from dantian.play.chronicle import Chronicle
from dantian.play.vote import VOTE
from dantian.seat.log.narrator import Narrator
from dantian.seat.overview import title_of
from dantian.seat.posts.figures import Figures, called, figures_of, in_the_open, movements, sight_of
from dantian.seat.posts.front_page import front_page
from dantian.seat.posts.update import Mark, marks_of, news
from dantian.seat.seals import sealed
from dantian.sheets.layout import Sight
from dantian.store.entry import Entry
from dantian.store.past import rows_at

_MOST_POINTS = 100

Sheets = dict[str, Figures]
"""The figures of each player's sheet at one moment, by its id."""


@dataclass(frozen=True)
class Update:
    title: str
    entries: Sequence[tuple[int, Sequence[Block]]]
    """Each with its number, as readers count."""
    changes: Sequence[Block]


@dataclass(frozen=True)
class SealRecord:
    commitment: str
    proof: str | None
    """Once the seal has been opened."""


@dataclass(frozen=True)
class Site:
    title: str
    credit: str
    front_page: Sequence[Block]
    updates: Sequence[Update]
    progress: Sequence[Block]
    seals: Sequence[SealRecord]


def gather_site(chronicle: Chronicle) -> Site:
    """Whoever asks, it is told to the readers."""
    world, history = chronicle.world(), chronicle.history
    narrator = Narrator(chronicle, chronicle.redactor(world.readers(), world))
    sight = Sight(world, narrator.viewer)
    keys = [key_of(sheet) for sheet in sight.world.players()]
    names = {sight.world.id_of(key) or "": key[1] for key in keys}
    entries = news(narrator, list(history.first_told_after(0)), (), Mark(0, 0))
    ends = [mark.last for mark in marks_of(chronicle)]
    groups = [[*run] for _, run in groupby(entries, lambda e: bisect_left(ends, e.origin))]
    heads = [0]
    for group in groups:
        heads.append(max((e.id for e in group if e.status == "live"), default=heads[-1]))
    points = _by_the_calendar(narrator, entries) or {
        head: f"Update {number}" if number else "Start" for number, head in enumerate(heads)
    }
    points = _thinned(points)
    moments = _moments(chronicle, {*heads, *points}, names)
    updates = [
        Update(
            _title(narrator, number, group),
            [(narrator.number(entry), list(narrator.blocks(entry))) for entry in group],
            list(_changes(names, moments[heads[number - 1]], moments[heads[number]])),
        )
        for number, group in enumerate(groups, 1)
    ]
    return Site(
        title_of(world),
        f"{world.game.title}: {world.game.credit}",
        [block for key in keys for block in front_page(sight, key)],
        updates,
        list(_charts(names, [*points.values()], [moments[head] for head in points])),
        [
            SealRecord(s.commitment, str(sealed.proof(chronicle, s.number)) if s.revealed else None)
            for s in sealed.seal_views(chronicle)
        ],
    )


def _title(narrator: Narrator, number: int, entries: Sequence[Entry]) -> str:
    voted = (entry for entry in entries if entry.reports[0].action == VOTE)
    plans = (r.title for e in voted for r in narrator.redactor.reports(e) if r.result.get("plan"))
    return ": ".join([f"Update {number}", *[*plans][:1]])


def _by_the_calendar(narrator: Narrator, entries: Sequence[Entry]) -> dict[int, str]:
    """Where each week began, or each of whatever longest stretch of time the game counts."""
    periods, live = (
        narrator.redactor.world.game.effect.periods,
        [e for e in entries if e.status == "live"],
    )
    ticks = [
        (entry.id, change)
        for entry in live
        if any(change.field in periods for report in entry.reports for change in report.changes)
        for report in narrator.redactor.reports(entry)
        for change in report.changes
        if not ID.fullmatch(change.id) and isinstance(change.after, int)
    ]
    # The shorter periods, such as rounds, start again with each fight.
    period = periods[-1] if periods else ""
    if not (ticks := [(id, change) for id, change in ticks if change.field == period]):
        return {}
    points = {0: f"{period.capitalize()} {ticks[0][1].before}"}
    points |= {id: f"{period.capitalize()} {change.after}" for id, change in ticks}
    return points | {live[-1].id: points.get(live[-1].id, "Now")}


def _thinned(points: dict[int, str]) -> dict[int, str]:
    heads = sorted(points)
    every = -(-len(heads) // _MOST_POINTS)
    return {head: points[head] for head in [*heads[:-1:every], heads[-1]]}


def _moments(chronicle: Chronicle, heads: set[int], names: dict[str, str]) -> dict[int, Sheets]:
    """One walk back through the log, which reads the players' sheets at each of these heads."""
    rows: Rows = chronicle.world().rows
    at, redactor, moments = (
        chronicle.history.head,
        chronicle.redactor(chronicle.world().readers()),
        {},
    )
    for head in sorted(heads, reverse=True):
        rows, at = rows_at(chronicle.history, rows, at, head), head
        sight = sight_of(rows, redactor)
        keys = {id: sight.world.key_with(id) for id in names if in_the_open(rows.get(id))}
        moments[head] = {id: figures_of(sight, key) for id, key in keys.items() if key}
    return moments


def _changes(names: dict[str, str], old: Sheets, new: Sheets) -> Iterator[Block]:
    moved = ((names[id], "; ".join(movements(old[id], new[id]))) for id in new if id in old)
    if facts := tuple(Fact(name, told) for name, told in moved if told):
        yield from (Heading("What changed"), Facts(facts))


def _charts(names: dict[str, str], labels: list[str], moments: Sequence[Sheets]) -> Iterator[Block]:
    """A chart for each number on a player's sheet that has moved."""
    for id, name in names.items():
        charts: list[Block] = []
        for spot, now in moments[-1].get(id, {}).items():
            figures = [moment.get(id, {}).get(spot) for moment in moments]
            values = tuple(None if not f or f.value is None else float(f.value) for f in figures)
            if len({*values} - {None}) > 1:
                caption = called(spot) if not spot.row else f"{spot.row}: {called(spot)}"
                caption = f"{spot.label}: {caption}" if spot.name and not spot.row else caption
                reading = now.text.removeprefix(spot.name).strip()
                charts.append(
                    Chart(caption, tuple(labels), (Series(reading, values),), unit=caption)
                )
        if charts:
            yield Heading(name)
            yield from charts
