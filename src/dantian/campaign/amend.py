"""Correcting an entry on its own dice, and rerunning what came after it on theirs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from msgspec import structs

from dantian.campaign.campaign import Campaign
from dantian.campaign.catalogue import ANSWER
from dantian.campaign.entry import Entry
from dantian.campaign.history import History
from dantian.campaign.live import BadDice, Source
from dantian.campaign.turn import Turn
from dantian.campaign.views.entries import change_json, entry_blocks, entry_json, heard_reports
from dantian.campaign.views.log import changes_block, net_changes
from dantian.engine import Block, Heading, Line
from dantian.engine.audience import Viewer
from dantian.engine.report import Call, Report
from dantian.errors import Illegal, Refused, Stale
from dantian.numbers import counted


@dataclass
class Amendment:
    old: list[Entry]
    """The entries that were replaced, oldest first."""
    new: list[Entry] = field(default_factory=list)

    @property
    def waits(self) -> bool:
        return self._final().waits

    def _final(self) -> Entry:
        """The corrected action as it ended, after any answers that it was given."""
        final = self.new[0]
        for entry in self.new[1:]:
            if final.waits and entry.answered == final.reports[-1].waiting:
                final = entry
        return final

    def blocks(self, viewer: Viewer | None) -> Iterator[Block]:
        old = {entry.id: entry for entry in self.old}
        final = self._final()
        alike = [
            e for e in self.new[1:] if e is not final and reads_alike(e, old[e.amends], viewer)
        ]
        for entry in self.new:
            if entry not in alike and (entry is final or entry is not self.new[0]):
                yield from entry_blocks(entry, viewer)
        yield Heading("What the amendment changed")
        changes = net_changes(self.old[::-1], self.new, viewer)
        yield changes_block(changes) if changes else Line("No sheet differs.")
        if heard := [entry for entry in alike if heard_reports(entry, viewer)]:
            yield Line(f"{counted(len(heard), 'later entry', 'later entries')} came out the same.")

    def json(self, viewer: Viewer | None) -> dict[str, Any]:
        changes = net_changes(self.old[::-1], self.new, viewer)
        return entry_json(self._final(), viewer) | {
            "amends": self.old[0].id,
            "rerun": [entry_json(e, viewer) for e in self.new[1:] if heard_reports(e, viewer)],
            "differences": [change_json(change) for change in changes],
        }


def reads_alike(first: Entry, second: Entry, viewer: Viewer | None) -> bool:
    def told(entry: Entry) -> list[Any]:
        return [(r.title, r.blocks, r.result, r.question) for r in heard_reports(entry, viewer)]

    return told(first) == told(second)


def entry_to_amend(history: History, number: int | None, *, or_successor: bool = True) -> Entry:
    """The entry with this number, or the last. An answer stands for the action that asked."""
    if number is None and not history.head:
        raise Illegal("There is nothing to amend.")
    entry = history.entry(history.head if number is None else number)
    entry = history.standing(entry) if or_successor else entry
    if entry.status != "live":
        raise Illegal(f"Entry {entry.id} is not part of the campaign as it stands.")
    earlier = entry.id
    while entry.calls[0].action == ANSWER and (earlier := history.parent(earlier)):
        asker = history.entry(earlier)
        if asker.waits and asker.reports[-1].waiting == entry.answered:
            entry = asker
    return entry


class _TriedOnly(Exception):
    """Unwinds the transaction of a what-if."""


def amend(
    campaign: Campaign, entry: Entry, calls: Sequence[Call], *, what_if: bool = False
) -> Amendment:
    """Replace an entry's calls. If a later entry no longer fits, nothing is changed."""
    history = campaign.history
    with suppress(_TriedOnly), campaign.store.writing():
        if history.entry(entry.id).status != "live":
            raise Stale(f"Entry {entry.id} has just been undone or amended.")
        head = history.head
        amendment = Amendment(history.move(history.parent(entry.id), "amended")[0][::-1])
        amendment.new.append(_replay(campaign, entry, calls, what_if, rerun=False))
        asking = entry.reports[-1].waiting
        for later in amendment.old[1:]:
            own = bool(asking) and later.answered == asking
            try:
                amendment.new.append(_replay(campaign, later, untyped(later), what_if, rerun=True))
            except Refused as error:
                # The corrected action may ask something else now, or nothing at all.
                if not own or len(later.reports) > 1:
                    raise _misfit(later, str(error)) from None
            else:
                if amendment.new[-1].waits and not later.waits and not own:
                    raise _misfit(later, "It would now stop for a choice, or at a refused line.")
            asking = later.reports[-1].waiting if own else asking
        history.undo_leads_to(head)
        if what_if:
            amendment.new = [structs.replace(e, id=0, what_if=True) for e in amendment.new]
            raise _TriedOnly
    return amendment


def _misfit(entry: Entry, why: str) -> Illegal:
    title = entry.reports[0].title
    return Illegal(f'Entry {entry.id}, "{title}", would no longer fit. {why} Nothing was changed.')


def untyped(entry: Entry) -> list[Call]:
    """An entry's calls without their dice, which a rerun takes from its reports."""
    return [call.without_dice() for call in entry.calls]


def _replay(
    campaign: Campaign, old: Entry, calls: Sequence[Call], what_if: bool, *, rerun: bool
) -> Entry:
    world = campaign.world()
    # Answers that were given for a whole script are known only from its reports.
    given = {r.call.line: r.answers for r in old.reports if r.call.line}
    calls = [structs.replace(c, choose=c.choose or given.get(c.line, ())) for c in calls]

    def attempt(retyped: set[int]) -> tuple[Turn, Source]:
        source = Source() if what_if else campaign.seals.source()
        kept = [Report(call=r.call, title="") if r.call.line in retyped else r for r in old.reports]
        turn = Turn(world, source, old=kept)
        turn.play(calls)
        for index, (report, was) in enumerate(zip(turn.reports, old.reports, strict=False)):
            if was.call.line in retyped:
                turn.reports[index] = structs.replace(report, dropped=tuple(was.rolls))
        return turn, source

    # Typed dice are the missing ones if they fit as such, and otherwise the whole roll over again.
    try:
        turn, source = attempt(set())
    except BadDice:
        turn, source = attempt({c.line for c in calls if (c.dice, c.totals) != (None, None)})
    entry = Entry(calls=tuple(calls), by=old.by, amends=old.id, rerun=rerun)
    return campaign.keep(turn, source, entry, world)
