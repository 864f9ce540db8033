"""The ledger of dice: each action's rolls, kept so that a rerun does not roll them again.

A roll's key is its action's deed and its slot, the order in which it was first drawn. No wording
is part of that.
"""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct, structs

from dantian.engine.audience import EVERYONE, Audience
from dantian.engine.blocks import Roll
from dantian.engine.choices import Question
from dantian.engine.prose import reworded
from dantian.mentions import as_written
from dantian.store.entry import Born, Entry, Report


class Kept(Struct, frozen=True):
    """One action's page of the ledger. Picks and ids are kept like faces."""

    rolls: tuple[Roll, ...] = ()
    picks: dict[str, list[str]] = {}
    born: tuple[Born, ...] = ()
    questions: tuple[tuple[str, Question], ...] = ()
    """The questions that an earlier run asked, whose ids the logged answers hold."""
    to: Audience = EVERYONE
    """Who heard the report that showed the rolls."""

    @staticmethod
    def of(report: Report) -> Kept:
        asked = report.question and reworded(report.question, as_written)
        questions = ((report.waiting, asked),) if asked else ()
        shown = (*report.rolls, *report.dropped)
        rolls = tuple(structs.replace(roll, label=as_written(roll.label)) for roll in shown)
        return Kept(rolls, report.picks, report.born, questions, report.to)

    def then(self, later: Kept | None) -> Kept:
        if later is None:
            return self
        rolls = {roll.slot: roll for roll in (*self.rolls, *later.rolls)}
        picks = {
            k: self.picks.get(k, []) + later.picks.get(k, []) for k in self.picks | later.picks
        }
        questions = tuple(dict(self.questions + later.questions).items())
        to = later.to if later.rolls else self.to
        return Kept(tuple(rolls.values()), picks, self.born + later.born, questions, to)


NOTHING = Kept()

Ledger = dict[str, Kept]


def ledger_of(entries: Iterable[Entry]) -> Ledger:
    ledger: Ledger = {}
    for report in (report for entry in entries for report in entry.reports if report.deed):
        ledger[report.deed] = ledger.get(report.deed, NOTHING).then(Kept.of(report))
    return ledger
