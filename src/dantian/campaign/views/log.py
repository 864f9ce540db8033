"""Reading the log: pages, spreadsheets, and what a run of entries changed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from msgspec import structs

from dantian.campaign.entry import Entry
from dantian.campaign.history import History
from dantian.campaign.views.entries import (
    change_json,
    entry_blocks,
    heard_reports,
    in_log,
    marks_of,
)
from dantian.campaign.views.sheet import change_text
from dantian.engine import Block, Fact, Facts, Heading, Line
from dantian.engine.audience import Viewer
from dantian.engine.report import Change


def stretch(history: History, viewer: Viewer | None, first: int, last: int | None) -> list[Entry]:
    return [entry for entry in history.after(first - 1, last) if in_log(entry, viewer)]


def latest(
    history: History, viewer: Viewer | None, count: int, last: int | None = None, first: int = 1
) -> list[Entry]:
    """The newest entries that a viewer knows of, oldest first."""
    newest = takewhile(lambda entry: entry.id >= first, history.newest_first(last and last + 1))
    return list(islice((entry for entry in newest if in_log(entry, viewer)), count))[::-1]


def log_blocks(entries: Sequence[Entry], viewer: Viewer | None) -> Iterator[Block]:
    if not entries:
        yield Line("Nothing has been logged.")
    for entry in entries:
        yield from entry_blocks(entry, viewer, numbered=True)


def log_rows(entries: Iterable[Entry], viewer: Viewer | None) -> Iterator[Sequence[object]]:
    """A spreadsheet with one row for each roll, or for each action that rolled nothing."""
    yield (
        "entry", "at", "status", "marks", "action", "title", "note", "lines", "changes",
        "label", "notation", "faces", "value", "dice",
    )  # fmt: skip
    for entry in entries:
        for report in heard_reports(entry, viewer):
            marks = ", ".join(marks_of(entry, viewer) + (() if report.to else ("secret",)))
            lines = "\n".join(block.text for block in report.blocks if isinstance(block, Line))
            changes = "\n".join(f"{change.who}: {change_text(change)}" for change in report.changes)
            head = entry.id, entry.at, entry.status, marks, report.call.action, report.title
            told = report.call.note, lines, changes
            for roll in report.rolls:
                value = roll.value if isinstance(roll.value, int | float) else roll.reading
                faces, origins = " ".join(map(str, roll.faces)), " ".join(roll.origins)
                yield *head, *told, roll.label, roll.notation, faces, value, origins
                told = "", "", ""
            if not report.rolls:
                yield *head, *told, "", "", "", "", ""


def net_changes(
    left: Iterable[Entry], entered: Iterable[Entry], viewer: Viewer | None
) -> list[Change]:
    """What differs after some entries are taken back, newest first, and others are played."""

    def changes(entry: Entry) -> list[Change]:
        return [change for report in heard_reports(entry, viewer) for change in report.changes]

    steps = [
        structs.replace(change, before=change.after, after=change.before)
        for entry in left
        for change in reversed(changes(entry))
    ] + [change for entry in entered for change in changes(entry)]
    net: dict[tuple[str, str], Change] = {}
    for change in steps:
        first = net.get((change.who, change.field), change)
        net[change.who, change.field] = structs.replace(change, before=first.before)
    return [change for change in net.values() if change.before != change.after]


def changes_block(changes: Sequence[Change]) -> Facts:
    by_sheet: dict[str, list[str]] = {}
    for change in [change for change in changes if not change.told] or changes:
        by_sheet.setdefault(change.who, []).append(change_text(change))
    return Facts(tuple(Fact(who, "; ".join(told)) for who, told in by_sheet.items()))


def entry_title(entry: Entry, viewer: Viewer | None) -> str:
    """The first title that a viewer knows of an entry, and how many more it has."""
    first, *rest = [report.title for report in heard_reports(entry, viewer)] or [""]
    return first + (f", and {len(rest)} more" if rest else "")


def move_blocks(
    left: Sequence[Entry], entered: Sequence[Entry], viewer: Viewer | None
) -> Iterator[Block]:
    """What an undo or a redo did."""
    for verb, entries in (("Taken back", left), ("Restored", entered)):
        for entry in entries:
            if title := entry_title(entry, viewer):
                yield Heading(f"{verb}: {title}", (f"entry {entry.id}",))
    if changes := net_changes(left, entered, viewer):
        yield changes_block(changes)


def move_json(
    left: Sequence[Entry], entered: Sequence[Entry], viewer: Viewer | None
) -> dict[str, Any]:
    return {
        "undone": [entry.id for entry in left if heard_reports(entry, viewer)],
        "restored": [entry.id for entry in entered if heard_reports(entry, viewer)],
        "changes": [change_json(change) for change in net_changes(left, entered, viewer)],
    }
