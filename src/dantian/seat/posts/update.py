"""The update for a thread: everything since the last one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct, structs

from dantian.engine import Block, Grid, Heading, Line
from dantian.engine.changes import Change
from dantian.engine.sheets import key_of
from dantian.errors import Illegal
from dantian.names import listed
from dantian.play.chronicle import Chronicle
from dantian.play.versions import reads_alike
from dantian.seat.log.entries import ChangeView, EntryView
from dantian.seat.log.narrator import Narrator
from dantian.seat.overview import title_of
from dantian.seat.posts.changed import debuts, opening_figures, sheets_at, sheets_in, what_changed
from dantian.seat.posts.choices import CHANGES, CORRECTIONS, SEALED, SHEETS, Choices, Fate
from dantian.seat.posts.corrections import Correction, corrections
from dantian.seat.posts.figures import in_the_open
from dantian.seat.posts.front_page import front_page
from dantian.seat.posts.items import Item, folded, items_of, passages
from dantian.seat.posts.marks import Mark, marks_of
from dantian.seat.posts.reasons import reasons_after
from dantian.seat.seals.sealed import sealed_uses
from dantian.seat.view import Beside, View
from dantian.sheets.layout import Sight
from dantian.store.entry import Entry

_EVERYTHING = Choices()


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
    update = Beside[list[Block]]()
    """Its blocks without the campaign's title and the sheets, to stand in a chapter."""
    items = Beside[list[Item]]()
    """Each action that it could tell of, dropped ones too, for the GM to choose from."""
    parts = Beside[list[str]]()
    """The kinds of its other parts, such as "changes"."""
    choices = Beside[Choices]()
    corrected = Beside[list[Correction]]()
    sight = Beside[Sight | None](None)
    """What its sheets are drawn from, unless they were left out."""
    missed = Beside[bool](False)
    """In a player's view: the last post's stretch held things for them that it could not print."""


def gather(
    chronicle: Chronicle,
    narrator: Narrator,
    *,
    again: bool,
    sheets: bool,
    since: Mark | None = None,
    choices: Choices = _EVERYTHING,
) -> PostView:
    """What is new since the last post or, `again`, since the one before it; or `since` a mark."""
    history, marks = chronicle.history, [Mark(0, 0), *marks_of(chronicle)]
    if again and len(marks) < 2:
        raise Illegal("Nothing has been posted yet.")
    follows = len(marks) - (2 if again else 1)
    since = since or marks[follows]
    moved = left, entered = history.difference(since.head, history.head)
    entries = news(narrator, list(history.first_told_after(since.last)), left, since)
    posted = _as_posted(entries, left)
    items = items_of(narrator, entries, choices, posted)
    shown = {item.entry for item in items if item.fate != "drop"}
    changes = [change for change in narrator.changes(left, entered) if not change.told]
    sight = Sight(narrator.redactor.world, narrator.viewer)
    ours = [key_of(sheet) for sheet in sight.world.players()] if sheets else []
    reasons = reasons_after(chronicle, range(follows, len(marks)))
    corrected = corrections(chronicle, narrator, moved, since, choices, reasons)
    post = PostView(
        title=title_of(narrator.redactor.world),
        corrections=[each.text for each in corrected],
        entries=[
            narrator.view(entry, numbered=True, replacing=posted.get(entry.id, ()))
            for entry in entries
            if entry.id in shown
        ],
        changes=[*map(ChangeView.of, changes)],
        sealed=list(_stretches(chronicle, narrator, since)),
        sheets=[*map(sight.values, ours)],
    )
    post.missed = not again and _had_more(chronicle, narrator, *[Mark(0, 0), *marks][-2:])
    post.mark, post.choices = Mark(history.last, history.head), choices
    post.items = [item for item in items if item.is_told]
    post.corrected = [each for each in corrected if each.matters]
    parts = {
        CORRECTIONS: section("Corrections", (each.line() for each in corrected)),
        CHANGES: section(
            "What changed", _changed(chronicle, narrator, sight, since, entered, changes)
        ),
        SEALED: section("Sealed dice", _sealed_account(post.sealed), headed=False),
    }
    post.parts = [kind for kind, blocks in parts.items() if _tells(blocks)]
    post.parts += [SHEETS] if ours else []
    post.update = as_chosen(parts[CORRECTIONS], choices.fate(CORRECTIONS))
    post.update += (block for passage in passages(items) for block in passage.blocks())
    post.update += (b for k in (CHANGES, SEALED) for b in as_chosen(parts[k], choices.fate(k)))
    pages = [list(front_page(sight, key)) for key in ours]
    post.sight = sight if ours else None
    opening: list[Block] = [Heading(post.title, ("update",))]
    opening += [Line("Nothing has happened since the last post.")] if post.empty else []
    closing = [block for page in pages for block in as_chosen(page, choices.fate(SHEETS))]
    return post.shown_by(lambda: [*opening, *post.update, *closing])


def _changed(
    chronicle: Chronicle,
    narrator: Narrator,
    sight: Sight,
    since: Mark,
    entered: Sequence[Entry],
    changes: Sequence[Change],
) -> Iterator[Block]:
    rows = chronicle.world().rows
    ids = {change.id for change in changes if in_the_open(rows.get(change.id))}
    starts = debuts(entered, ids)
    at = sheets_at(chronicle, narrator.redactor, [since.head, *starts.values()], ids)
    return what_changed(changes, opening_figures(at, since.head, starts), sheets_in(sight, ids))


def _had_more(chronicle: Chronicle, narrator: Narrator, start: Mark, end: Mark) -> bool:
    if not (narrator.viewer and narrator.viewer.id and end.last):
        return False
    own, readers = (
        narrator.redactor.reports,
        narrator.redactor.like(narrator.redactor.world.readers()).reports,
    )
    posted = filter(narrator.knows_of, chronicle.history.after(start.last, end.last))
    return not all(reads_alike(own(entry), readers(entry)) for entry in posted)


def _tells(blocks: Iterable[Block]) -> bool:
    return any(block.role == "outcome" for block in blocks)


def section(title: str, blocks: Iterable[Block], *, headed: bool = True) -> list[Block]:
    """Some blocks under a title, which a brief post has only if it has any of them."""
    if not (blocks := list(blocks)):
        return []
    return [Heading(title, role="outcome" if headed and _tells(blocks) else "bookkeeping"), *blocks]


def as_chosen(blocks: Sequence[Block], fate: Fate) -> list[Block]:
    if fate == "drop" or not blocks:
        return []
    return folded(blocks) if fate == "fold" else list(blocks)


def _sealed_account(stretches: Sequence[SealedView]) -> Iterator[Block]:
    def span(first: int, last: int) -> str:
        return f"{first} to {last}" if first < last else str(first)

    for _, run in groupby(stretches, lambda stretch: stretch.seal):
        own = list(run)
        apart = [f"{span(s.first, s.last)} ({s.use})" for s in own if s.use in ("secret", "undone")]
        told = f"all public but {listed(apart)}" if apart else "all public"
        yield Line(f"Sealed dice: {span(own[0].first, own[-1].last)}, {told}.")
    if rows := tuple((str(s.seal), span(s.first, s.last), s.use) for s in stretches):
        yield Grid(("Seal", "Dice", "Use"), rows, role="working")


def _as_posted(entries: Sequence[Entry], left: Sequence[Entry]) -> dict[int, list[Entry]]:
    """For each entry that corrects what was posted, the posted entries of its actions."""
    by_deed: dict[str, list[Entry]] = {}
    for entry in left:
        for deed in {report.deed for report in entry.reports if report.deed}:
            by_deed.setdefault(deed, []).append(entry)
    return {
        entry.id: [*{e.id: e for r in entry.reports for e in by_deed.get(r.deed, ())}.values()]
        for entry in entries
        if entry.status == "live"
    }


def news(
    narrator: Narrator, new: Sequence[Entry], left: Sequence[Entry], since: Mark
) -> list[Entry]:
    """Each roll is told once: not again in a rerun, and an action with its answers as one."""
    posted, hear = {entry.origin: entry for entry in left}, narrator.redactor.reports
    resumed = {e.reports[0].resumes: e for e in new if e.status == "live" and e.reports[0].deed}
    told = []
    for entry in filter(narrator.knows_of, new):
        was = posted.get(entry.origin) if entry.status == "live" else None
        if was and reads_alike(hear(entry), hear(structs.replace(was, status="live"))):
            continue
        answer = resumed.get(entry.reports[-1].waiting) if entry.waits else None
        goes_on = entry.status == "live" and answer is not None and answer.origin > entry.origin
        if goes_on and len(entry.reports) == 1:
            continue
        entry = narrator.whole(entry, since=since.last) if entry.status == "live" else entry
        told.append(structs.replace(entry, reports=entry.reports[:-1]) if goes_on else entry)
    return [entry for entry in told if hear(entry)]


def _stretches(chronicle: Chronicle, narrator: Narrator, since: Mark) -> Iterator[SealedView]:
    uses = sealed_uses(chronicle, since.last, narrator)
    for (seal, use, title), run in groupby(uses, lambda die: (die.seal, die.use, die.title)):
        counters = [die.counter for die in run]
        yield SealedView(seal, counters[0], counters[-1], f"{use}, {title}" if title else use)
