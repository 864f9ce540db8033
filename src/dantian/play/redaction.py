"""The log as one viewer may read it today."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, TypeVar

from msgspec import structs

from dantian.engine.audience import EVERYONE, PARTY, READERS, Audience, Viewer
from dantian.engine.blocks import Block, Folded, Line, Roll
from dantian.engine.changes import Change
from dantian.engine.choices import Question
from dantian.engine.prose import reworded
from dantian.engine.sheets import Sheet
from dantian.engine.table import Table
from dantian.engine.veil import called
from dantian.engine.world import World
from dantian.names import finder
from dantian.store.entry import Entry, Report
from dantian.store.records import Gone

T = TypeVar("T")


def heard(blocks: Iterable[Block], viewer: Viewer | None) -> Iterator[Block]:
    for block in blocks:
        if viewer is None:
            yield block
        elif viewer.hears(block.to) and isinstance(block, Folded):
            yield _public(structs.replace(block, blocks=tuple(heard(block.blocks, viewer))))
        elif viewer.hears(block.to):
            yield _public(block)


def _public(item: Any) -> Any:
    # Who else knows a thing can be a secret too, and so can how many dice came before.
    if isinstance(item, Roll):
        return structs.replace(item, to=EVERYONE, slot=0)
    return item if item.to == EVERYONE else structs.replace(item, to=EVERYONE)


def as_told(report: Report, viewer: Viewer) -> Report | None:
    """A report without what the viewer was not told."""
    changes = tuple(_public(change) for change in report.changes if viewer.hears(change.to))
    mine = bool(viewer.id) and report.asked == viewer.id
    asking = structs.replace(
        Report(action="answer", title="A question", names=report.names),
        question=report.question,
        asked=report.asked,
        waiting=report.waiting,
    )
    if not viewer.hears(report.to):
        aloud = [b for b in report.blocks if isinstance(b, Line) and b.aloud and not report.secret]
        if overheard := tuple(heard(aloud, viewer)):
            told = asking if mine else Report(action="", title="", names=report.names)
            return structs.replace(
                told, action="meanwhile", title="Meanwhile", blocks=overheard, changes=changes
            )
        return asking if mine else None
    known = {field: viewer.hears(report.concealed.get(field, EVERYONE)) for field in report.result}
    return structs.replace(
        asking,
        action=report.action,
        title=report.title,
        note=report.note,
        rules=report.rules,
        blocks=tuple(heard(report.blocks, viewer)),
        result={
            field: value if known[field] else report.pretence[field]
            for field, value in report.result.items()
            if known[field] or field in report.pretence
        },
        changes=changes,
        edit=report.edit,
        resumes=report.resumes,
        dropped=tuple(_public(roll) for roll in report.dropped if viewer.hears(roll.to)),
    )


class Redactor:
    """Hears entries for one viewer, or for the GM. Whatever was said of a sheet follows it as it
    now is: under its present name or alias, and under none if it has since been hidden."""

    def __init__(
        self, world: World, viewer: Viewer | None, gone: Callable[[str], Gone | None]
    ) -> None:
        self.world, self.viewer = world, viewer
        self._gone = cache(gone)
        self._disguise = world.disguise(viewer) if viewer else None

    def like(self, viewer: Viewer | None) -> Redactor:
        """Another viewer's redactor, at the same moment."""
        return Redactor(self.world, viewer, self._gone)

    def label(self, id: str) -> str | None:
        """What the viewer calls a sheet, or None if it is hidden from them. "" is no sheet."""
        all_knowing = self.viewer is None or self.viewer.id == id
        key = self.world.key_with(id)
        if key and isinstance(sheet := self.world.get(key), Sheet):
            if self.viewer is None or all_knowing:
                return sheet.name
            known = not sheet.hidden or self.viewer.hears(sheet.seen_by(Table(self.world)))
            return called(sheet, self._disguise) if known else None
        gone = None if key else self._gone(id)
        return "" if gone is None else gone.name if all_knowing else gone.shown

    def is_asked(self, asked: str, who: str | None) -> bool:
        """Whether the viewer may read a question. A post puts each player's question to them."""
        if self.viewer is None or self.viewer.id:
            return self.viewer is None or asked == self.viewer.id
        row = self.world.rows.get(asked)
        return (row.name if row else who) in self.viewer.names

    def unheard(self, asked: str) -> Question:
        """Someone else's question: only that play waits and, if it is for a player, for whom."""
        row = self.world.rows.get(asked)
        return Question(who=self.label(asked) if row and row.player else None, text="", kind="text")

    def reports(self, entry: Entry) -> list[Report]:
        heard = [report for each in entry.reports if (report := self.report(each))]
        if self.viewer is None or entry.status != "undone":
            return heard
        # What was taken back may have been a spoiler, so only its dice are owned up to.
        rolls = (roll for report in heard for roll in (*report.rolls, *report.dropped))
        bare = tuple(structs.replace(roll, label="", role="outcome") for roll in rolls)
        return [Report(action="roll", title="Undone dice", blocks=bare)] if bare else []

    def report(self, report: Report) -> Report | None:
        if self.viewer is None:
            return self._with_audiences_named(report)
        if (told := as_told(report, self.viewer)) is None:
            return None
        if told.question and not self.is_asked(told.asked, told.question.who):
            told = structs.replace(told, question=self.unheard(told.asked), asked="")
        labels = self._labels(told.names)
        hidden = [name for name, label in labels.items() if label is None]
        changes = tuple(filter(None, (self._change(each, hidden) for each in told.changes)))
        of_hidden = bool(hidden) and finder(hidden).search(told.title) is not None
        if told.edit and not (changes or told.blocks):
            return None
        if of_hidden and not (changes or told.rolls or told.question):
            return None
        title = "The GM edits the campaign" if of_hidden and told.edit else told.title
        told = structs.replace(told, title=title, changes=changes)
        if all(name == label for name, label in labels.items()):
            return told
        fields = ["title", "blocks", "result", "question", "dropped"]
        fields += [] if report.by_player else ["note"]
        prose = {field: self.follow(getattr(told, field), told.names) for field in fields}
        changes = tuple(
            change
            if change.field == "name"
            else structs.replace(self.follow(change, told.names), who=change.who)
            for change in changes
        )
        return structs.replace(told, changes=changes, **prose)

    def _labels(self, names: dict[str, str]) -> dict[str, str | None]:
        labels = {name: self.label(id) for name, id in names.items()}
        return {name: name if label == "" else label for name, label in labels.items()}

    def follow(self, prose: T, names: dict[str, str]) -> T:
        """Some prose with each of these sheets called as the viewer now calls it."""
        labels, found = self._labels(names), finder(names)

        def known_as(name: Any) -> str:
            row = self.world.rows.get(names[name[0]]) or self._gone(names[name[0]])
            unseen = "someone" if row and row.section in self.world.game.characters else "something"
            return labels[name[0]] or (unseen if name.start() else unseen.capitalize())

        return reworded(prose, lambda text: found.sub(known_as, text))

    def _change(self, change: Change, hidden: list[str]) -> Change | None:
        if (who := self.label(change.id)) is None or set(change.field.split(".")) & set(hidden):
            return None
        if change.field == "name" and who and who != self._true_name(change.id):
            return None
        before, after = (_without(value, hidden) for value in (change.before, change.after))
        told = structs.replace(change, who=who or change.who, before=before, after=after)
        return told if before != after else None

    def _true_name(self, id: str) -> str:
        row = self.world.rows.get(id) or self._gone(id)
        return row.name if row else ""

    def audience(self, to: Audience) -> Audience:
        """A logged audience in words, for the GM, who cares only which players are in it."""
        if to == EVERYONE or PARTY in to or READERS in to:
            return EVERYONE
        return tuple(row.name for who in to if (row := self.world.rows.get(who)) and row.player)

    def _with_audiences_named(self, report: Report) -> Report:
        def named(block: Any) -> Any:
            if isinstance(block, Folded):
                block = structs.replace(block, blocks=tuple(map(named, block.blocks)))
            return (
                block
                if block.to == EVERYONE
                else structs.replace(block, to=self.audience(block.to))
            )

        blocks, dropped = (tuple(map(named, each)) for each in (report.blocks, report.dropped))
        changes = tuple(map(named, report.changes))
        to = self.audience(report.to)
        return structs.replace(report, blocks=blocks, dropped=dropped, changes=changes, to=to)


def _without(value: Any, hidden: list[str]) -> Any:
    if isinstance(value, list):
        return [_without(item, hidden) for item in value if item not in hidden]
    if isinstance(value, dict):
        return {key: _without(held, hidden) for key, held in value.items() if key not in hidden}
    return None if value in hidden else value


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
        return [structs.replace(r, names={}, waiting="", resumes="") for r in asked]

    if told(old, "stranger") != told(new, "stranger"):
        return EVERYONE
    items = (i for e in (old, new) for r in e.reports for i in (r, *r.blocks, *r.changes))
    marks = {mark for item in items for mark in item.to} | {*old.hearers, *new.hearers}
    return tuple(mark for mark in sorted(marks - {*EVERYONE}) if told(old, mark) != told(new, mark))
