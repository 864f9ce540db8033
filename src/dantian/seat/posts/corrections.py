"""What readers were told that no longer holds: when it was played, and why it is corrected."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from msgspec import Struct, structs

from dantian.engine import Line
from dantian.engine.blocks import unfolded
from dantian.names import ID
from dantian.play.chronicle import Chronicle
from dantian.play.versions import reads_alike
from dantian.seat.log.narrator import Narrator
from dantian.seat.posts.chapters import chapters_of
from dantian.seat.posts.choices import Choices, key_of, kind_of
from dantian.seat.posts.marks import Mark, marks_of
from dantian.seat.posts.reasons import Reasons
from dantian.store.entry import Entry, Report


class Correction(Struct, frozen=True):
    entry: int
    told: str
    reason: str
    matters: bool
    """A brief post told something that is now otherwise."""
    follows: bool = False
    """It only follows from another correction, and needs no reason of its own."""

    @property
    def text(self) -> str:
        return f"{self.told} Reason: {self.reason}" if self.reason else self.told

    def line(self) -> Line:
        return Line(self.text, item=True, role="outcome" if self.matters else "bookkeeping")


def corrections(
    chronicle: Chronicle,
    narrator: Narrator,
    moved: tuple[Sequence[Entry], Sequence[Entry]],
    since: Mark,
    choices: Choices,
    reasons: Reasons,
) -> list[Correction]:
    """`moved` has the entries that no longer stand, newest first, and those that now do."""
    found: dict[tuple[object, str], Correction] = {}
    successors, hear = {entry.origin: entry for entry in moved[1]}, narrator.redactor.reports

    def correct(entry: Entry, fate: str, *, matters: bool = True, follows: bool = False) -> None:
        kept = tuple(r for r in entry.reports if _was_shown(chronicle, entry, r, choices))
        entry = structs.replace(entry, reports=kept) if kept else entry
        heard = hear(structs.replace(entry, status="live"))
        if not heard:
            return
        title, *others = dict.fromkeys(report.title for report in heard)
        rest = ", with what followed it" if others else ""
        told = f'{_when(chronicle, entry)}: "{title}" {fate}{rest}.'
        reason = " ".join(dict.fromkeys(reasons.get(entry.origin, ())))
        matters = bool(kept) and (matters or bool(reason))
        # An action and its answers are one thing to readers.
        if (key := (entry.reports[0].deed or entry.id, title)) not in found or matters:
            reason = reason or (found[key].reason if key in found else "")
            found[key] = Correction(entry.origin, told, reason, matters, follows)

    for entry in reversed(moved[0]):
        new, was = successors.pop(entry.origin, None), structs.replace(entry, status="live")
        if new is None:
            correct(entry, "was amended" if entry.status == "amended" else "was undone")
        elif new.told != entry.told and not reads_alike(hear(new), hear(was)):
            fate = "came out differently as a result" if new.rerun else "was amended"
            fate = fate if new.id > entry.id else "stands as it was before"
            matters = _outcomes(hear(new)) != _outcomes(hear(was))
            correct(_differing(narrator, entry, new), fate, matters=matters, follows=new.rerun)
    for entry in successors.values():
        if entry.told <= since.last:
            correct(entry, "stands after all")
    return [*found.values()]


def _was_shown(chronicle: Chronicle, entry: Entry, report: Report, choices: Choices) -> bool:
    kind = kind_of(chronicle.game, report.action)
    paperwork = report.edit and report.action != "rules.set"
    return not paperwork and choices.fate(kind, key_of(entry, report)) != "drop"


def _when(chronicle: Chronicle, entry: Entry) -> str:
    """Its week, or whatever else the game counts. Without a calendar, the post that told it."""
    if chronicle.game.calendar:
        return f"{chronicle.game.calendar[1].capitalize()} {_date(chronicle, entry)}"
    marks = marks_of(chronicle)
    post = bisect_left(marks, entry.origin, key=lambda mark: mark.last) + 1
    titles = (chapter.headed()[0] for chapter in chapters_of(chronicle, post)[:1])
    return next(titles, "") or ("Earlier" if post > len(marks) else "In an earlier update")


def _date(chronicle: Chronicle, entry: Entry) -> object:
    """What the calendar next moved on from; or where it stands, if it has not moved since."""
    assert chronicle.game.calendar
    kind, field = chronicle.game.calendar
    reached = False
    for later in chronicle.history.after(entry.origin - 1):
        for report in later.reports if later.id == later.origin else ():
            reached |= later.id > entry.origin or report.deed == entry.reports[0].deed
            if not reached or (later.status == "undone" and later.id > entry.origin):
                continue
            for change in report.changes:
                if change.field == field and not ID.fullmatch(change.id):
                    return change.before
    return getattr(chronicle.world().get((kind.section, "")), field)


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
