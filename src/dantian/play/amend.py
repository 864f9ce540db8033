"""Correcting an entry on its own dice, and rerunning what came after it on theirs."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import structs

from dantian.engine.audience import either
from dantian.engine.prose import names_in
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid, Refused, Stale
from dantian.play.chronicle import Chronicle
from dantian.play.dice_feed import BadDice, Source
from dantian.play.live import retired
from dantian.play.permission import Who
from dantian.play.redaction import differs_for
from dantian.play.reporting import dropped_dice
from dantian.play.turn import Turn
from dantian.store.entry import Entry
from dantian.store.history import History
from dantian.store.ids import IdMaker, scratch_ids
from dantian.store.ledger import Ledger, ledger_of
from dantian.store.steps import Play, Step


@dataclass
class Amendment:
    old: list[Entry]
    """The entries that were replaced, oldest first."""
    own: set[int]
    """Of those, the numbers of the corrected action and its answers."""
    new: list[Entry] = field(default_factory=list)


def entry_to_amend(history: History, number: int | None) -> Entry:
    """The entry with this number as it now stands, or the last. An answer stands for the action
    that asked."""
    if number is None and not history.head:
        raise Illegal("There is nothing to amend.")
    entry = history.standing(history.entry(history.head if number is None else number))
    if entry.status != "live":
        raise Illegal(f"Entry {entry.id} is not part of the campaign as it stands.")
    while len(entry.steps) == 1 and not isinstance(step := entry.steps[0], Play):
        if (asker := history.asker(step.id or entry.reports[0].resumes, entry.id)) is None:
            break
        entry = asker
    return entry


def untyped(entry: Entry) -> list[Step]:
    """An entry's steps without their dice, which a rerun takes from the ledger."""
    return [step.without_dice() for step in entry.steps]


class _TriedOnly(Exception):
    """Unwinds what a what-if wrote."""


def amend(
    chronicle: Chronicle, entry: Entry, steps: Sequence[Step], who: Who, *, what_if: bool = False
) -> Amendment:
    """Replace an entry's steps. If a later entry no longer fits, nothing is changed."""
    history, failure = chronicle.history, None
    with suppress(_TriedOnly), chronicle.writing():
        if history.entry(entry.id).status != "live":
            raise Stale(f"Entry {entry.id} has just been undone or amended.")
        rerun = _Rerun(Source() if what_if else chronicle.source(), chronicle.ids())
        try:
            with chronicle.store.tentatively():
                amendment = _amend(chronicle, entry, steps, rerun)
        except BaseException as error:
            if what_if or not any(turn.drawn for turn in rerun.tried):
                raise
            chronicle.void(rerun.tried, rerun.source, Entry(), failure := error, who)
        if what_if:
            amendment.new = [structs.replace(e, id=0, what_if=True) for e in amendment.new]
            raise _TriedOnly
    if failure:
        raise failure
    return amendment


def _amend(chronicle: Chronicle, entry: Entry, steps: Sequence[Step], rerun: _Rerun) -> Amendment:
    history, head = chronicle.history, chronicle.history.head
    old = history.move(history.parent(entry.id), "amended")[0][::-1]
    world = World(chronicle.game, chronicle.records.rows())
    own = _own_entries(old)
    plan, ledger = _with_dice_placed(old, own, steps), ledger_of(old)
    if typed := [(e, step) for e in own for step in plan[e.id] if step.typed]:
        # Typed dice are the missing ones if they fit as such, and otherwise the whole roll again.
        try:
            last = old.index(own[-1]) + 1
            _Rerun(Source(), scratch_ids()).play(world, old[:last], own, plan, dict(ledger))
        except BadDice:
            _retire(ledger, typed, own)
        except Refused:
            pass
    retold = _in_todays_words(world, old, _Rerun(Source(), chronicle.ids()))
    amendment = Amendment([*retold.values()], {each.id for each in own})
    for was, turn in rerun.play(world, old, own, plan, ledger):
        new = structs.replace(
            was, reports=tuple(turn.reports), amends=was.id, rerun=was is not entry
        )
        alike = _recorded(new) == _recorded(retold[was.id]) and not turn.drawn
        differs = was.differs if alike else either(was.differs, differs_for(retold[was.id], new))
        new = structs.replace(new, status="live", told=was.told if alike else 0, differs=differs)
        amendment.new.append(chronicle.keep(turn, rerun.source, new))
        world = turn.world
    rerun.ids.save(chronicle.store)
    history.undo_leads_to(head)
    chronicle.announce((old[::-1], amendment.new), world)
    return amendment


def _in_todays_words(world: World, old: Sequence[Entry], rerun: _Rerun) -> dict[int, Entry]:
    """Entries as this release tells them, so that new wording is not taken for a correction."""
    retold, plan = {entry.id: entry for entry in old}, {entry.id: untyped(entry) for entry in old}
    with suppress(Refused):
        for was, turn in rerun.play(world, old, (), plan, ledger_of(old)):
            if [r.result for r in turn.reports] == [r.result for r in was.reports]:
                retold[was.id] = structs.replace(was, reports=tuple(turn.reports))
    return retold


def _recorded(entry: Entry) -> object:
    return [structs.replace(r, question=r.question and r.question.text) for r in entry.reports]


def _own_entries(old: Sequence[Entry]) -> list[Entry]:
    """The first entry, and those that only answer its questions."""
    own = [old[0]]
    for entry in old[1:]:
        step, asked = entry.steps[0], own[-1].reports[-1].waiting
        if asked and len(entry.steps) == 1 and not isinstance(step, Play):
            own += [entry] if (step.id or entry.reports[0].resumes) == asked else []
    return own


def _with_dice_placed(
    old: Sequence[Entry], own: Sequence[Entry], steps: Sequence[Step]
) -> dict[int, list[Step]]:
    """Each entry's steps. Dice for an action that rolled only after an answer go to that answer."""
    plan = {entry.id: untyped(entry) for entry in old} | {old[0].id: list(steps)}
    rolled = next((entry for entry in own if any(r.rolls for r in entry.reports)), own[0])
    if rolled is not own[0] and len(steps) == 1 and steps[0].brings_dice and not steps[0].choose:
        dice = {name: getattr(steps[0], name) for name in ("dice", "totals", "seed")}
        plan[own[0].id] = [steps[0].without_dice()]
        plan[rolled.id] = [structs.replace(plan[rolled.id][0], **dice)]
    return plan


def _retire(ledger: Ledger, typed: Sequence[tuple[Entry, Step]], own: Sequence[Entry]) -> None:
    """Give up the rolls that these steps made, up to their first question."""
    for entry, step in typed:
        reports = (report for each in own[own.index(entry) :] for report in each.reports)
        mine = (
            r for r in reports if r.deed and (r.line == step.line or not isinstance(step, Play))
        )
        if report := next(mine, None):
            ledger[report.deed] = retired(ledger[report.deed], {r.slot for r in report.rolls})


@dataclass
class _Rerun:
    source: Source
    ids: IdMaker
    tried: list[Turn] = field(default_factory=list)

    def play(
        self,
        world: World,
        old: Sequence[Entry],
        own: Sequence[Entry],
        plan: dict[int, list[Step]],
        ledger: Ledger,
    ) -> list[tuple[Entry, Turn]]:
        """Play the entries again in memory, and give each that still has a place with its turn."""
        played = []
        for was in old:
            script, pages = was.script and was.script.without_dice(), dict(ledger)
            turn = Turn(
                world, self.source, self.ids,
                script=script, ledger=ledger, origin=was.origin, by_gm=not was.by,
            )  # fmt: skip
            self.tried.append(turn)
            try:
                turn.play(plan[was.id])
            except Refused as error:
                if was not in own:
                    raise _misfit(was, str(error)) from None
                if was is own[0] or isinstance(error, BadDice) or turn.drawn:
                    raise
                # This answers the corrected action, which may now ask something else, or nothing.
                ledger.update(pages)
                continue
            if isinstance(turn.halted_by, Invalid) and was in own and not was.waits:
                raise turn.halted_by
            if turn.waits and not was.waits and was not in own:
                raise _misfit(was, "It would now stop for a choice, or at a refused line.")
            played.append((was, turn))
            world = turn.world
        unplayed = [dropped_dice(deed, kept) for deed, kept in ledger.items() if kept.rolls]
        _hide_later_rolls(played)
        played[0][1].reports[:0] = unplayed
        return played


def _hide_later_rolls(played: Sequence[tuple[Entry, Turn]]) -> None:
    """At a question, the dice that come after its answer are unused, and yet are not dropped."""
    answered = {report.resumes for _, turn in played for report in turn.reports if report.deed}
    for was, turn in played:
        if (last := turn.reports[-1]).dropped and last.waiting and last.waiting in answered:
            before = {roll.slot for roll in was.reports[-1].dropped}
            last = structs.replace(last, dropped=tuple(r for r in last.dropped if r.slot in before))
            names = names_in(structs.replace(last, names={}), last.names)
            turn.reports[-1] = structs.replace(last, names=names)


def _misfit(entry: Entry, why: str) -> Illegal:
    title = entry.reports[0].title
    return Illegal(f'Entry {entry.id}, "{title}", would no longer fit. {why} Nothing was changed.')
