"""Reading the log: pages, spreadsheets, and what an undo or an amendment changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from msgspec import structs

from dantian.engine import Block, Fact, Facts, Heading, Line
from dantian.engine.changes import Change
from dantian.names import listed
from dantian.numbers import counted
from dantian.play.chronicle import Chronicle
from dantian.play.versions import reads_alike
from dantian.seat.log.entries import ChangeView, EntryView
from dantian.seat.log.narrator import Narrator, joined
from dantian.seat.log.search import found
from dantian.seat.view import Beside, View
from dantian.sheets.layout import change_text
from dantian.store.entry import Entry
from dantian.store.history import Moved

if TYPE_CHECKING:
    from dantian.play.amend import Amendment

_LONGEST = 80
"""A fight's own records, past this many letters, are of no use to read."""


class LogView(View, kw_only=True):
    """Entries, oldest first."""

    entries: list[EntryView]

    rows = Beside[Callable[[], Iterator[Sequence[object]]]]()
    """Gives a spreadsheet with one row for each roll, or for each action that rolled nothing."""


class MovedView(View, kw_only=True):
    """What an undo or a redo did."""

    undone: list[int]
    restored: list[int]
    changes: list[ChangeView]


class AmendedView(EntryView, kw_only=True):
    """The corrected action, the later entries as they were rerun, and what now differs."""

    rerun: list[EntryView]
    differences: list[ChangeView]


def newest_first(chronicle: Chronicle, narrator: Narrator, last: int | None) -> Iterator[Entry]:
    """The GM reads the log as it was written. Others read each entry in its first place."""
    history = chronicle.history
    if narrator.viewer is None:
        return history.newest_first(last and last + 1)
    origins = chronicle.news.newest_first(narrator.viewer, last or history.last)
    versions = (entry for origin in origins for entry in reversed(history.versions(origin)))
    return filter(narrator.knows_of, versions)


def log_view(
    chronicle: Chronicle,
    narrator: Narrator,
    count: int | None,
    first: int,
    last: int | None,
    search: str | None = None,
) -> LogView:
    """The newest `count` entries of a stretch, or all of them; with `search`, those it finds."""
    with chronicle.store.reading():
        within: Iterator[Entry]
        if search is None:
            newest = newest_first(chronicle, narrator, last)
            within = takewhile(lambda e: (e.origin if narrator.viewer else e.id) >= first, newest)
        else:
            within = found(chronicle, narrator, search, first, last or chronicle.history.last)
        entries = list(islice(within, count))[::-1]
        views = [narrator.view(entry, numbered=True) for entry in entries]

    def blocks() -> Iterator[Block]:
        if not views:
            yield Line("Nothing has been logged." if search is None else "No entry has all that.")
        yield from (block for view in views for block in view.blocks())

    view = LogView(entries=views).shown_by(blocks)
    view.rows = lambda: _rows(narrator, entries)
    return view


def _rows(narrator: Narrator, entries: Sequence[Entry]) -> Iterator[Sequence[object]]:
    yield (
        "entry", "at", "status", "marks", "action", "title", "note", "lines", "changes",
        "label", "notation", "faces", "value", "dice",
    )  # fmt: skip
    for entry in entries:
        for report in narrator.reports(entry):
            marks = ", ".join(narrator.marks(entry) + (() if report.to else ("secret",)))
            lines = "\n".join(block.text for block in report.blocks if isinstance(block, Line))
            changes = "\n".join(f"{change.who}: {change_text(change)}" for change in report.changes)
            head = (
                narrator.number(entry),
                entry.at,
                entry.status,
                marks,
                report.action,
                report.title,
            )
            told = report.note, lines, changes
            for roll in report.rolls:
                value = roll.value if isinstance(roll.value, int | float) else roll.reading
                faces, origins = " ".join(map(str, roll.faces)), " ".join(roll.origins)
                yield *head, *told, roll.label, roll.notation, faces, value, origins
                told = "", "", ""
            if not report.rolls:
                yield *head, *told, "", "", "", "", ""


def _in_words(change: Change) -> str:
    """A change within a named entry is told under that name, and not by its whole path."""
    if change.before is None and isinstance(change.after, int | float):
        change = structs.replace(change, before=0)
    _, *inner = change.field.split(".")
    if len(inner) < 2:
        return change_text(structs.replace(change, field=change.field.replace(".", " ")))
    return change_text(structs.replace(change, field=f"{inner[0]}: {' '.join(inner[1:])}"))


def changes_block(changes: Sequence[Change]) -> Facts:
    by_sheet: dict[str, list[str]] = {}
    for change in [change for change in changes if not change.told] or changes:
        told = _in_words(change)
        if change.told and len(told) > _LONGEST:
            told = f"{change.field.replace('.', ' ')} changed"
        by_sheet.setdefault(change.who, []).append(told)
    return Facts(tuple(Fact(who, "; ".join(told)) for who, told in by_sheet.items()))


def moved_view(narrator: Narrator, moved: Moved) -> MovedView:
    left, entered = ([entry for entry in side if narrator.title(entry)] for side in moved)
    changes = narrator.changes(*moved)

    def blocks() -> Iterator[Block]:
        for verb, entries in (("Taken back", left), ("Restored", entered)):
            for entry in entries:
                marks = () if narrator.viewer else (f"entry {entry.id}",)
                yield Heading(f"{verb}: {narrator.title(entry)}", marks)
        yield from [changes_block(changes)] if changes else []

    return MovedView(
        undone=[*map(narrator.number, left)],
        restored=[*map(narrator.number, entered)],
        changes=[*map(ChangeView.of, changes)],
    ).shown_by(blocks)


def _left_standing(narrator: Narrator, amendment: Amendment) -> Iterator[Line]:
    for entry, change in amendment.overwritten:
        what = f"{change.who}'s {change.field.replace('.', ' ').replace('_', ' ')}"
        yield Line(f"Entry {entry.id} sets {what} outright, so the correction to that ends there.")
    if kept := amendment.kept:
        some = listed(f'"{narrator.title(entry)}"' for entry in kept[:3])
        yield Line(
            f"An earlier release played {counted(len(kept), 'later entry', 'later entries')}, such "
            f"as {some}. Their results stand, unless you amend again and ask to replay them."
        )


def amended_view(narrator: Narrator, amendment: Amendment) -> AmendedView:
    old = {entry.id: entry for entry in amendment.old}
    own = [entry for entry in amendment.new if entry.amends in amendment.own]
    later = [e for e in amendment.new if e.amends not in amendment.own and narrator.title(e)]
    reports = [own[0].reports[0]]
    for report in (report for entry in own for report in entry.reports):
        if report.resumes and report.deed == reports[-1].deed:
            reports[-1] = joined([reports[-1], report])
        elif report is not own[0].reports[0]:
            reports.append(report)
    final = structs.replace(
        own[-1], reports=tuple(reports), script=own[0].script, amends=own[0].amends, rerun=False
    )
    gm = narrator.viewer is None
    changes = amendment.changes if gm else narrator.changes(amendment.old[::-1], amendment.new)
    hear = narrator.redactor.reports
    alike = [entry for entry in later if reads_alike(hear(entry), hear(old[entry.amends]))]

    def blocks() -> Iterator[Block]:
        yield from narrator.blocks(final)
        for entry in (entry for entry in later if entry not in alike):
            told = narrator.blocks(entry, replacing=[old[entry.amends]])
            yield from (b for b in told if b.role != "bookkeeping" or isinstance(b, Heading))
        yield Heading("What the amendment changed")
        yield changes_block(changes) if changes else Line("No sheet differs.")
        if gm:
            yield from _left_standing(narrator, amendment)

    told = narrator.view(final)
    view = AmendedView(
        **structs.asdict(told),
        rerun=[narrator.view(entry) for entry in (*own[1:], *later)],
        differences=[*map(ChangeView.of, changes)],
    )
    view.question, view.source = told.question, final
    return view.shown_by(blocks)
