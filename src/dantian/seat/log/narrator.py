"""Telling log entries to one viewer, as blocks and as views."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from msgspec import UNSET, structs

from dantian.engine import EVERYONE, Audience, Block, Grid, Heading, Line
from dantian.engine.audience import both, either, only
from dantian.engine.blocks import Folded, Role, after, unfolded
from dantian.engine.changes import Change
from dantian.engine.choices import Question
from dantian.play.catalogue import rules_of
from dantian.play.chronicle import Chronicle
from dantian.play.permission import known_waiting
from dantian.play.redaction import Redactor
from dantian.play.versions import reads_alike
from dantian.seat.log.entries import (
    ActionView,
    ChangeView,
    EntryView,
    QuestionView,
    RollView,
    TableView,
    question_blocks,
)
from dantian.seat.log.retelling import against, dropped, is_news, is_told, owned_up
from dantian.sheets.layout import change_text
from dantian.store.entry import Entry, Report
from dantian.store.steps import Play

_RETOLD = 12
_UNHEADED = {("note", "Note"), ("seal", "A new phrase")}
"""Reports whose lines say it all."""


def net_changes(steps: Sequence[Change]) -> list[Change]:
    """What differs after a run of changes."""
    net: dict[tuple[str, str], Change] = {}
    names = {change.id: change.who for change in steps}
    for change in steps:
        first = net.get(key := (change.id or change.who, change.field), change)
        who = names[change.id] if change.id else change.who
        net[key] = structs.replace(change, who=who, before=first.before)
    gone = {id for (id, field), change in net.items() if not field and not change.after}
    kept = (change for (id, field), change in net.items() if not (field and id in gone))
    return [change for change in kept if change.before != change.after]


def joined(parts: Sequence[Report]) -> Report:
    """One action's reports from before and after its questions, as one."""
    new = (after(part.blocks, part.retold if index else 0) for index, part in enumerate(parts))
    blocks = [block for part in new for block in part]
    changes = net_changes([change for part in parts for change in part.changes])
    return structs.replace(
        parts[-1],
        blocks=tuple(blocks),
        changes=tuple(changes),
        resumes=parts[0].resumes,
        retold=0,
    )


class Narrator:
    """Tells entries to one viewer."""

    def __init__(self, chronicle: Chronicle, redactor: Redactor) -> None:
        self.redactor, self.viewer = redactor, redactor.viewer
        self._chronicle = chronicle
        self._counted = 0, 0
        self._at_first: dict[int, list[Report | None]] = {}
        """The lines of each amended script, as the viewer read them before any amendment."""

    @cached_property
    def _open(self) -> dict[str, Question]:
        return {held.id: question for held, _, question in known_waiting(self.redactor)}

    def number(self, entry: Entry) -> int:
        if self.viewer is None or not entry.id:
            return entry.id
        last, count = self._counted if self._counted[0] <= entry.origin else (0, 0)
        with self._chronicle.store.reading():
            count += self._chronicle.news.count(self.viewer, entry.origin, last)
        self._counted = entry.origin, count
        return count

    def knows_of(self, entry: Entry) -> bool:
        """Players read an amended entry only as corrected, since the mistake may have been a
        secret. Nor do they read of an amendment that changed nothing for them."""
        if self.viewer is None:
            return True
        unseen = entry.status == "undone" and entry.amends and not self.viewer.hears(entry.differs)
        return entry.status != "amended" and not unseen and bool(self.redactor.reports(entry))

    def _askers(self, entry: Entry, since: int) -> list[Entry]:
        """The entries, after a given one, at which its first action stopped for a question."""
        askers, number, report = list[Entry](), entry.id or None, entry.reports[0]
        with self._chronicle.store.reading():
            while report.resumes and report.deed and not report.retold:
                asker = self._chronicle.history.asker(report.resumes, number)
                if asker is None or asker.id <= since:
                    break
                number, report = asker.id, asker.reports[-1]
                askers.append(asker)
        return askers[::-1]

    def whole(self, entry: Entry, *, folded: bool = False, since: int = 0) -> Entry:
        """The entry with its first action told from the start."""
        if not (askers := self._askers(entry, since)):
            return entry
        earlier = joined([asker.reports[-1] for asker in askers])
        asks_again = entry.reports[0].question is not None
        if folded and sum(1 for _ in unfolded(earlier.blocks)) > (0 if asks_again else _RETOLD):
            fold = Folded("What came before", earlier.blocks, role="working")
            earlier = structs.replace(earlier, blocks=(fold,))
        reports = joined([earlier, entry.reports[0]]), *entry.reports[1:]
        differs = either(entry.differs, *(asker.differs for asker in askers))
        return structs.replace(entry, reports=reports, differs=differs)

    def reports(self, entry: Entry) -> list[Report]:
        """Its reports as heard, with an edit's changes as lines and an open question in full."""
        reports = []
        for report in self.redactor.reports(entry):
            if report.edit:
                # Readers are owed a change of the rules, and no other paperwork.
                role: Role = "outcome" if report.action == "rules.set" else "bookkeeping"
                lines = [
                    Line(f"{c.who}: {change_text(c)}", to=c.to, role=role) for c in report.changes
                ] or [Line("Nothing differs.", role="bookkeeping")] * (self.viewer is None)
                report = structs.replace(report, blocks=(*lines, *report.blocks))
            if report.question and entry.id and self.is_open(entry, report):
                report = structs.replace(report, question=self._open[report.waiting])
            reports.append(report)
        return reports

    def is_open(self, entry: Entry, report: Report) -> bool:
        if not entry.id:
            return True
        if entry.status != "live" or report.waiting not in self._open:
            return False
        with self._chronicle.store.reading():
            asker = self._chronicle.history.asker(report.waiting)
        return asker is not None and asker.id == entry.id

    def actor(self, entry: Entry) -> str:
        """The player who asked for an entry, unless the viewer only overheard what followed."""
        heard = self.viewer is None or (
            self.viewer.hears(entry.reports[0].to) and entry.status != "undone"
        )
        return (entry.by and heard and self.redactor.label(entry.by)) or ""

    def _is_touched(self, entry: Entry, heard: Report | None) -> bool:
        """Whether a report reads otherwise than at first. Most of an amended script's do not."""
        if not (entry.amends and heard):
            return True
        if entry.origin not in self._at_first:
            with self._chronicle.store.reading():
                first = self._chronicle.history.entry(entry.origin).reports
            self._at_first[entry.origin] = [*map(self.redactor.report, first if first[1:] else ())]
        return not any(reads_alike([old], [heard]) for old in self._at_first[entry.origin])

    def marks(self, entry: Entry, heard: Report | None = None) -> tuple[str, ...]:
        gm = self.viewer is None
        # The answer to a corrected action is a part of the correction.
        action = [*self._askers(entry, 0), entry][0] if gm and entry.rerun else entry
        rerun = entry.rerun and (action.rerun or not action.amends)
        differs = self.viewer and self.viewer.hears(entry.differs)
        marks = {
            "what-if, not saved": entry.what_if,
            "undone": entry.status == "undone",
            "amended later": entry.status == "amended",
            "void": entry.void,
            f"amends entry {entry.amends}": gm and entry.amends and not rerun,
            f"entry {entry.amends} rerun after an amendment": gm and rerun,
            "amended": differs and self._is_touched(entry, heard),
            f"by {self.actor(entry)}": self.actor(entry),
        }
        return tuple(mark for mark, holds in marks.items() if holds)

    def blocks(
        self,
        entry: Entry,
        *,
        numbered: bool = False,
        prompts: bool = True,
        replacing: Sequence[Entry] = (),
    ) -> Iterator[Block]:
        """Only the GM's entries are numbered, since only the GM acts on a number.

        Whatever was already told by the entries that it is `replacing` is mere bookkeeping.
        """
        entry = against(entry, replacing) if replacing else entry
        number = (f"entry {entry.id}",) if numbered and entry.id and self.viewer is None else ()
        for report in self.reports(entry):
            audience = tuple(only(report.to)) if report.to else ("secret",)
            repeated = bool(replacing) and not is_news(report)
            # What follows its question tells how it went on, or that it was cancelled.
            passed = report.question and not (self.is_open(entry, report) or is_told(report))
            paperwork = report.edit and not (report.action == "cancel" and is_told(report))
            aside = repeated or passed or paperwork or (report.action, report.title) in _UNHEADED
            role: Role = "bookkeeping" if aside and report.action != "rules.set" else "outcome"
            yield Heading(report.title, number + self.marks(entry, report) + audience, role=role)
            role = "bookkeeping" if repeated else "outcome"
            if report.note:
                yield Line(report.note, role=role)
            if report.rules:
                rules = ", ".join(report.rules)
                yield Line(f"House rules for this action only: {rules}", role=role)
            own = [_within(block, report.to) for block in report.blocks]
            taken_back = self.viewer is not None and entry.status == "undone"
            yield from owned_up(own, "made and then undone") if taken_back else own
            yield from dropped(report)
            if report.question and self.is_open(entry, report):
                yield from islice(question_blocks(report.question), None if prompts else 1)
            elif report.question and report.question.text:
                asked = f"Asked of {report.question.who or 'the GM'}: {report.question.text}"
                yield Line(asked, role="bookkeeping")

    def view(self, entry: Entry, **showing: Any) -> EntryView:
        heard = self.reports(entry)
        steps = [self._action(entry, report) for report in heard]
        values: dict[str, Any]
        if len(steps) == 1 and not entry.script:
            values = structs.asdict(steps[0])
        else:
            last = steps[-1] if steps else ActionView(action=None, result={}, rolls=[], changes=[])
            values = {"action": "run" if steps or (entry.script and not self.viewer) else None}
            values |= {"pending": last.pending, "result": last.result, "steps": steps}
            values |= {
                k: [x for step in steps for x in getattr(step, k)] for k in ("rolls", "changes")
            }
        if entry.id and steps:
            values |= {"entry": self.number(entry), "at": entry.at, "status": entry.status}
        amends = entry.amends if self.viewer is None else 0
        by = self.actor(entry) if steps else ""
        view = EntryView(**values, what_if=entry.what_if, amends=amends, by=by)
        view.question, view.source = heard[-1].question if heard else None, entry
        play, mine = entry.steps[0] if len(entry.steps) == 1 else None, self._is_own(entry)
        if mine and isinstance(play, Play) and play.action in rules_of(self.redactor.world.game):
            view.repeatable = play.action
        return view.shown_by(lambda: self.blocks(entry, **showing))

    def _is_own(self, entry: Entry) -> bool:
        return self.viewer is None or (bool(entry.by) and entry.by == self.viewer.id)

    def _action(self, entry: Entry, report: Report) -> ActionView:
        lines = [block for block in unfolded(report.blocks) if isinstance(block, Line)]
        grids = (block for block in report.blocks if isinstance(block, Grid))
        question = None
        if report.question:
            answered = not self.is_open(entry, report)
            question = QuestionView.of(report.question, report.waiting, answered=answered)
        return ActionView(
            action=report.action,
            title=report.title,
            pending=question,
            result=UNSET if question else report.result,
            rolls=[*map(RollView.of, report.rolls)],
            changes=[*map(ChangeView.of, report.changes)],
            lines=[line.text for line in lines],
            house_rules=list(dict.fromkeys(rule for line in lines for rule in line.house)),
            note=report.note,
            secret=not report.to,
            dropped=[*map(RollView.of, report.dropped)],
            tables=[TableView(grid.caption, grid.header, grid.rows) for grid in grids],
        )

    def title(self, entry: Entry) -> str:
        """The first title that the viewer knew of an entry, and how many more it has."""
        told = self.redactor.reports(structs.replace(entry, status="live"))
        first, *rest = [report.title for report in told] or [""]
        return first + (f", and {len(rest)} more" if rest else "")

    def changes(self, left: Sequence[Entry], entered: Sequence[Entry]) -> list[Change]:
        """What differs after some entries are taken back, newest first, and others are played."""

        def of(entry: Entry) -> list[Change]:
            told = self.redactor.reports(structs.replace(entry, status="live"))
            return [change for report in told for change in report.changes]

        back = (change for entry in left for change in reversed(of(entry)))
        steps = [structs.replace(c, before=c.after, after=c.before) for c in back]
        return net_changes(steps + [change for entry in entered for change in of(entry)])


def _within(block: Block, to: Audience) -> Block:
    """The block, unmarked if all who hear the report hear it too."""
    aloud = isinstance(block, Line) and block.aloud
    return structs.replace(block, to=EVERYONE) if both(to, block.to) == to and not aloud else block
