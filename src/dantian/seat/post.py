"""The update for a thread: everything since the last one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct, structs

from dantian.engine import Block, Grid, Heading, Line
from dantian.engine.sheets import key_of
from dantian.errors import Illegal
from dantian.play.chronicle import Chronicle
from dantian.play.hearing import reads_alike
from dantian.seat.entries import ChangeView, EntryView, Teller
from dantian.seat.log import changes_block
from dantian.seat.overview import title_of
from dantian.seat.sealed import sealed_uses
from dantian.seat.view import Beside, View
from dantian.sheets.layout import Sight
from dantian.store.entry import Entry


class Mark(Struct, frozen=True):
    """Where a post ended: the last entry then logged, and the head."""

    last: int
    head: int


class SealedView(Struct):
    """A stretch of sealed dice, and what became of it."""

    seal: int
    first: int
    last: int
    use: str


class PostView(View, kw_only=True):
    title: str
    corrections: list[str]
    entries: list[EntryView]
    changes: list[ChangeView]
    sealed: list[SealedView]
    sheets: list[dict[str, Any]]

    @property
    def empty(self) -> bool:
        return not (self.entries or self.corrections or self.changes or self.sealed)

    mark = Beside[Mark]()
    """Marks just what is in this post as posted, whatever has happened since."""


def gather(chronicle: Chronicle, teller: Teller, *, again: bool, sheets: bool) -> PostView:
    """What is new since the last post or, `again`, since the one before it."""
    store, history, key = chronicle.store, chronicle.history, "before_post" if again else "post"
    if again and not store["post_last"]:
        raise Illegal("Nothing has been posted yet.")
    since = Mark(store[f"{key}_last"], store[f"{key}_head"])
    left, entered = history.difference(since.head, history.head)
    entries = _news(teller, list(history.first_told_after(since.last)), left, since)
    changes = [change for change in teller.changes(left, entered) if not change.told]
    sight = Sight(teller.ear.world, teller.viewer)
    ours = [key_of(sheet) for sheet in sight.world.players()] if sheets else []
    post = PostView(
        title=title_of(teller.ear.world),
        corrections=list(_corrections(teller, left, entered, since)),
        entries=[teller.view(entry, numbered=True) for entry in entries],
        changes=[*map(ChangeView.of, changes)],
        sealed=list(_stretches(chronicle, since)),
        sheets=[*map(sight.values, ours)],
    )

    def blocks() -> Iterator[Block]:
        yield Heading(post.title, ("update",))
        if post.empty:
            yield Line("Nothing has happened since the last post.")
        if post.corrections:
            yield Heading("Corrections")
            yield from map(Line, post.corrections)
        yield from (block for entry in post.entries for block in entry.blocks())
        if changes:
            yield from (Heading("What changed"), changes_block(changes))
        if post.sealed:
            spans = (
                (s, f"{s.first} to {s.last}" if s.first < s.last else s.first) for s in post.sealed
            )
            rows = tuple((str(s.seal), str(span), s.use) for s, span in spans)
            yield from (Heading("Sealed dice"), Grid(("Seal", "Dice", "Use"), rows))
        yield from (block for key in ours for block in sight.blocks(key))

    post.mark = Mark(history.last, history.head)
    return post.shown_by(blocks)


def mark_posted(chronicle: Chronicle, mark: Mark) -> None:
    store = chronicle.store
    with chronicle.writing():
        if mark != Mark(store["post_last"], store["post_head"]) and mark.last >= store["post_last"]:
            for part, value in (("last", mark.last), ("head", mark.head)):
                store[f"before_post_{part}"], store[f"post_{part}"] = store[f"post_{part}"], value


def _news(teller: Teller, new: Sequence[Entry], left: Sequence[Entry], since: Mark) -> list[Entry]:
    """Each roll is told once: not again in a rerun, and an action with its answers as one."""
    posted, hear = {entry.origin: entry for entry in left}, teller.ear.reports
    resumed = {e.reports[0].resumes: e for e in new if e.status == "live" and e.reports[0].deed}
    told = []
    for entry in filter(teller.knows_of, new):
        was = posted.get(entry.origin) if entry.status == "live" else None
        if was and reads_alike(hear(entry), hear(structs.replace(was, status="live"))):
            continue
        answer = resumed.get(entry.reports[-1].waiting) if entry.waits else None
        goes_on = entry.status == "live" and answer is not None and answer.id > entry.id
        if goes_on and len(entry.reports) == 1:
            continue
        entry = teller.whole(entry, since=since.last) if entry.status == "live" else entry
        told.append(structs.replace(entry, reports=entry.reports[:-1]) if goes_on else entry)
    return [entry for entry in told if hear(entry)]


def _corrections(
    teller: Teller, left: Sequence[Entry], entered: Sequence[Entry], since: Mark
) -> Iterator[str]:
    """What readers were told before that no longer holds, or holds again."""
    successors, hear = {entry.origin: entry for entry in entered}, teller.ear.reports
    for entry in reversed(left):
        title, new = teller.title(entry), successors.pop(entry.origin, None)
        if title and new is None:
            yield f'"{title}" was {"undone" if entry.status == "undone" else "amended"}.'
        elif (
            title
            and new
            and not reads_alike(hear(new), hear(structs.replace(entry, status="live")))
        ):
            yield f'"{title}" {"was amended" if new.id > since.last else "stands as it first was"}.'
    for entry in successors.values():
        if entry.told <= since.last and (title := teller.title(entry)):
            yield f'"{title}" stands after all.'


def _stretches(chronicle: Chronicle, since: Mark) -> Iterator[SealedView]:
    uses = sealed_uses(chronicle, since.last)
    for (seal, use, title), run in groupby(uses, lambda die: (die.seal, die.use, die.title)):
        counters = [die.counter for die in run]
        yield SealedView(seal, counters[0], counters[-1], f"{use}, {title}" if title else use)
