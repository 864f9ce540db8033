"""The update for a thread: everything since the last one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct, json, structs

from dantian.engine import Block, Fact, Facts, Grid, Heading, Line
from dantian.engine.blocks import unfolded
from dantian.engine.changes import Change
from dantian.engine.sheets import key_of
from dantian.errors import Illegal
from dantian.names import listed
from dantian.play.chronicle import Chronicle
from dantian.play.redaction import reads_alike
from dantian.seat.log.entries import ChangeView, EntryView
from dantian.seat.log.narrator import Narrator
from dantian.seat.log.views import changes_block
from dantian.seat.overview import title_of
from dantian.seat.posts.figures import Figures, figures_of, in_the_open, movements, sight_of
from dantian.seat.posts.front_page import front_page
from dantian.seat.seals.sealed import sealed_uses
from dantian.seat.view import Beside, View
from dantian.sheets.layout import Sight
from dantian.store.entry import Entry, Report
from dantian.store.past import rows_at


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
    update = Beside[list[Block]]()
    """Its blocks without the campaign's title and the sheets, to stand in a chapter."""
    front_page = Beside[list[Block]]()
    missed = Beside[bool](False)
    """In a player's view: the last post's stretch held things for them that it could not print."""


def gather(
    chronicle: Chronicle,
    narrator: Narrator,
    *,
    again: bool,
    sheets: bool,
    since: Mark | None = None,
) -> PostView:
    """What is new since the last post or, `again`, since the one before it; or `since` a mark."""
    history, marks = chronicle.history, [Mark(0, 0), *marks_of(chronicle)]
    if again and len(marks) < 2:
        raise Illegal("Nothing has been posted yet.")
    since = since or marks[-2 if again else -1]
    left, entered = history.difference(since.head, history.head)
    entries = news(narrator, list(history.first_told_after(since.last)), left, since)
    posted = _as_posted(entries, left)
    changes = [change for change in narrator.changes(left, entered) if not change.told]
    sight = Sight(narrator.redactor.world, narrator.viewer)
    ours = [key_of(sheet) for sheet in sight.world.players()] if sheets else []
    corrections = _corrections(narrator, left, entered, since)
    post = PostView(
        title=title_of(narrator.redactor.world),
        corrections=[line.text for line in corrections],
        entries=[narrator.view(e, numbered=True, replacing=posted.get(e.id, ())) for e in entries],
        changes=[*map(ChangeView.of, changes)],
        sealed=list(_stretches(chronicle, since)),
        sheets=[*map(sight.values, ours)],
    )

    post.missed = not again and _had_more(chronicle, narrator, *[Mark(0, 0), *marks][-2:])
    post.mark = Mark(history.last, history.head)
    post.update = [Line("Nothing has happened since the last post.")] if post.empty else []
    post.update += _headed("Corrections", corrections)
    post.update += (block for entry in post.entries for block in entry.blocks())
    post.update += _headed("What changed", _what_changed(chronicle, sight, since, changes))
    if post.sealed:
        post.update += Heading("Sealed dice", role="bookkeeping"), *_sealed_account(post.sealed)
    post.front_page = [block for key in ours for block in front_page(sight, key)]
    title = Heading(post.title, ("update",))
    return post.shown_by(lambda: [title, *post.update, *post.front_page])


def _had_more(chronicle: Chronicle, narrator: Narrator, start: Mark, end: Mark) -> bool:
    if not (narrator.viewer and narrator.viewer.id and end.last):
        return False
    own, readers = (
        narrator.redactor.reports,
        narrator.redactor.like(narrator.redactor.world.readers()).reports,
    )
    posted = filter(narrator.knows_of, chronicle.history.after(start.last, end.last))
    return not all(reads_alike(own(entry), readers(entry)) for entry in posted)


def _headed(title: str, blocks: Iterable[Block]) -> list[Block]:
    if not (blocks := list(blocks)):
        return []
    told = any(block.role == "outcome" for block in blocks)
    return [Heading(title, role="outcome" if told else "bookkeeping"), *blocks]


def marks_of(chronicle: Chronicle) -> list[Mark]:
    """Where each post ended. Of those made before all were kept, the last two are known."""
    store = chronicle.store
    if store["posts"]:
        return json.decode(store["posts"], type=list[Mark])
    marks = (Mark(store[f"{key}_last"], store[f"{key}_head"]) for key in ("before_post", "post"))
    return [mark for mark in marks if mark.last]


def mark_posted(chronicle: Chronicle, mark: Mark) -> None:
    with chronicle.writing() as world:
        *earlier, last = [Mark(0, 0), *marks_of(chronicle)]
        if mark != last and mark.last >= last.last:
            chronicle.store["posts"] = json.encode([*earlier, last, mark][1:]).decode()
            chronicle.keep_names(mark.last, world)


def _what_changed(
    chronicle: Chronicle, sight: Sight, since: Mark, changes: Sequence[Change]
) -> Iterator[Block]:
    """The open sheets in their own words. The rest is bookkeeping."""
    today, fields = chronicle.world().rows, dict[str, set[str]]()
    for change in changes:
        if in_the_open(today.get(change.id)):
            fields.setdefault(change.id, set()).add(change.field.partition(".")[0])
    rows = rows_at(chronicle.history, today, chronicle.history.head, since.head) if fields else {}
    fields = {id: told for id, told in fields.items() if in_the_open(rows.get(id))}
    earlier = sight_of(rows, chronicle.redactor(sight.viewer))

    def figures(sight: Sight, id: str) -> Figures:
        # A field that only a secret action changed is not pointed out.
        found = figures_of(sight, key) if (key := sight.world.key_with(id)) else {}
        return {s: each for s, each in found.items() if s.field in fields[id]}

    names = {change.id: change.who for change in changes}
    moved = {id: list(movements(figures(earlier, id), figures(sight, id))) for id in fields}
    for id, lines in moved.items():
        yield from [Facts((Fact(names[id], ""),))] if lines else []
        yield from (Line(line, item=True) for line in lines)
    if others := [change for change in changes if not moved.get(change.id)]:
        yield structs.replace(changes_block(others), role="bookkeeping")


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


def _corrections(
    narrator: Narrator, left: Sequence[Entry], entered: Sequence[Entry], since: Mark
) -> list[Line]:
    """What readers were told before that no longer holds, or holds again."""
    lines: dict[tuple[object, str], Line] = {}
    successors, hear = {entry.origin: entry for entry in entered}, narrator.redactor.reports

    def correct(entry: Entry, fate: str, *, told: bool = True) -> None:
        told &= not all(report.edit for report in entry.reports)
        line = Line(f'"{narrator.title(entry)}" {fate}.', role="outcome" if told else "bookkeeping")
        # An action and its answers are one thing to readers.
        if (key := (entry.reports[0].deed or entry.id, line.text)) not in lines or told:
            lines[key] = line

    for entry in reversed(left):
        new, was = successors.pop(entry.origin, None), structs.replace(entry, status="live")
        if not narrator.title(entry):
            continue
        if new is None:
            correct(entry, "was undone" if entry.status == "undone" else "was amended")
        elif new.told != entry.told and not reads_alike(hear(new), hear(was)):
            fate = "was amended" if new.id > entry.id else "stands as it was before"
            told = _outcomes(hear(new)) != _outcomes(hear(was))
            correct(_differing(narrator, entry, new), fate, told=told)
    for entry in successors.values():
        if entry.told <= since.last and narrator.title(entry):
            correct(entry, "stands after all")
    return [*lines.values()]


def _differing(narrator: Narrator, old: Entry, new: Entry) -> Entry:
    """Of a script, only the lines that now read differently."""
    now = {report.deed: narrator.redactor.report(report) for report in new.reports}
    lines = (
        r for r in old.reports if not reads_alike([narrator.redactor.report(r)], [now.get(r.deed)])
    )
    part = structs.replace(old, reports=tuple(lines))
    return part if narrator.title(part) else old


def _outcomes(reports: Iterable[Report]) -> list[object]:
    """What a brief post told of some reports, with every die behind it."""
    return [
        (r.title, r.note, r.rolls, [b for b in unfolded(r.blocks) if b.role == "outcome"])
        for r in reports
    ]


def _stretches(chronicle: Chronicle, since: Mark) -> Iterator[SealedView]:
    uses = sealed_uses(chronicle, since.last)
    for (seal, use, title), run in groupby(uses, lambda die: (die.seal, die.use, die.title)):
        counters = [die.counter for die in run]
        yield SealedView(seal, counters[0], counters[-1], f"{use}, {title}" if title else use)
