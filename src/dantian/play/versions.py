"""Whether two versions of an entry can be told apart, and by whom."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from msgspec import structs

from dantian.engine.audience import EVERYONE, Audience, Viewer
from dantian.play.redaction import as_told
from dantian.store.entry import Entry, Report


def recorded(entry: Entry) -> list[object]:
    """Its reports, to compare. Of a question only the words count, since hints are not logged."""
    return [structs.replace(r, question=r.question and r.question.text) for r in entry.reports]


def reads_alike(first: Iterable[Report | None], second: Iterable[Report | None]) -> bool:
    """Whether two tellings of an entry say the same."""

    def said(reports: Iterable[Report | None]) -> list[Any]:
        return [
            (r.title, r.note, r.blocks, r.result, r.dropped, r.question and r.question.text)
            for r in reports
            if r
        ]

    return said(first) == said(second)


def differs_for(old: Entry, new: Entry) -> Audience:
    """Those who can tell two versions of an entry apart."""

    def told(entry: Entry, mark: str) -> list[Any]:
        reports = (as_told(report, Viewer((), frozenset([mark]), mark)) for report in entry.reports)
        asked = [r if r.asked == mark else structs.replace(r, question=None) for r in reports if r]
        return [structs.replace(r, waiting="", resumes="") for r in asked]

    if told(old, "stranger") != told(new, "stranger"):
        return EVERYONE
    items = (i for e in (old, new) for r in e.reports for i in (r, *r.blocks, *r.changes))
    marks = {mark for item in items for mark in item.to} | {*old.hearers, *new.hearers}
    return tuple(mark for mark in sorted(marks - {*EVERYONE}) if told(old, mark) != told(new, mark))
