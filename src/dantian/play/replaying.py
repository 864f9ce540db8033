"""Playing entries again in memory, on their own dice, for as long as a correction still matters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec import structs

from dantian.engine.changes import Change, changed_ids, changes_between
from dantian.engine.world import WAITING, Rows, World
from dantian.errors import Illegal, Refused, Way
from dantian.mentions import as_written
from dantian.play.chronicle import RELEASE
from dantian.play.dice_feed import BadDice, Source
from dantian.play.reporting import dropped_dice
from dantian.play.resuming import merged
from dantian.play.turn import Turn
from dantian.play.versions import recorded
from dantian.store.entry import Entry
from dantian.store.facts import Delta
from dantian.store.ids import IdMaker
from dantian.store.ledger import Ledger
from dantian.store.past import Timeline
from dantian.store.steps import Step


def untyped(entry: Entry) -> list[Step]:
    """An entry's steps without their dice, which a replay takes from the ledger."""
    return [step.without_dice() for step in entry.steps]


@dataclass
class Version:
    """What becomes of one entry."""

    was: Entry
    now: Entry | None
    """None for an answer to a question that is no longer asked."""
    facts: list[Delta] | None = None
    """What it now changes in the records, if that is new."""
    turn: Turn | None = None

    @property
    def same_result(self) -> bool:
        def results(entry: Entry) -> list[object]:
            rolls = [(roll.notation, roll.value) for r in entry.reports for roll in r.rolls]
            return [rolls, [(r.result, bool(r.question)) for r in entry.reports if r.deed]]

        return self.now is not None and results(self.now) == results(self.was)


@dataclass
class Replayer:
    source: Source
    ids: IdMaker
    everything: bool = False
    """Entries that an earlier release played are played again too."""
    tried: list[Turn] = field(default_factory=list)
    kept: list[Entry] = field(default_factory=list)
    overwritten: list[tuple[Entry, Change]] = field(default_factory=list)

    def replayable(self, entries: Iterable[Entry], own: Sequence[Entry]) -> list[Entry]:
        ours = {entry.id for entry in own}
        return [e for e in entries if self.everything or e.release == RELEASE or e.id in ours]

    def play(
        self,
        present: World,
        timeline: Timeline,
        own: Sequence[Entry],
        plan: dict[int, list[Step]],
        ledger: Ledger,
    ) -> tuple[list[Version], World]:
        """The entries that change when `own` are played by the `plan`, and the world after all."""
        versions: list[Version] = []
        world = World(present.game, timeline.start)
        for was, before, after in timeline:
            if was.origin > own[-1].origin and world.rows == before:
                # The correction has run its course, and the rest stands as it is.
                world = present
                break
            start = world
            if self.replayable([was], own):
                version, world = self._replayed(was, world, own, plan, ledger)
            else:
                version, world = Version(was, was), self._carried(was, world, before, after)
            version.facts = timeline.facts(start.rows, world.rows)
            if version.turn and was.reports[0].edit and was.id not in plan:
                self._note_overwritten(was, (before, start), (after, world))
            if was.id in plan or self._differs(version, timeline.facts(before, after)):
                versions.append(version)
        deeds = {
            r.deed
            for version in versions
            if version.now is not version.was
            for r in version.was.reports
        }
        unplayed = [
            dropped_dice(deed, kept)
            for deed, kept in ledger.items()
            if kept.rolls and deed in deeds
        ]
        _hide_later_rolls(versions)
        if (first := versions[0].now) and unplayed:
            versions[0].now = structs.replace(first, reports=(*unplayed, *first.reports))
        return versions, world

    def _differs(self, version: Version, old_facts: list[Delta]) -> bool:
        if version.facts != old_facts or version.now is None:
            return True
        if version.was.release != RELEASE:
            # New wording for the same result is no correction.
            return not version.same_result
        return recorded(version.now) != recorded(version.was)

    def _replayed(
        self,
        was: Entry,
        world: World,
        own: Sequence[Entry],
        plan: dict[int, list[Step]],
        ledger: Ledger,
    ) -> tuple[Version, World]:
        script, pages, is_own = (
            was.script and was.script.without_dice(),
            dict(ledger),
            was.id in plan,
        )
        turn = Turn(
            world, self.source, self.ids,
            script=script, ledger=ledger, origin=was.origin, by_gm=not was.by,
        )  # fmt: skip
        self.tried.append(turn)
        try:
            turn.play(plan.get(was.id) or untyped(was))
        except Refused as error:
            if not is_own:
                raise _misfit(was, str(error)) from None
            if was.id == own[0].id or isinstance(error, BadDice) or turn.drawn:
                raise
            # This answers the corrected action, which may now ask something else, or nothing.
            ledger.update(pages)
            return Version(was, None), world
        if turn.halted_by and is_own and not was.waits:
            # A script that was played to its end is never left half played by a correction.
            raise turn.halted_by
        if turn.waits and not was.waits and not is_own:
            raise _misfit(was, "It would now stop for a choice, or at a refused line.")
        now = structs.replace(was, steps=turn.steps, reports=tuple(turn.reports), release=RELEASE)
        return Version(was, now, turn=turn), turn.world

    def _carried(self, was: Entry, world: World, before: Rows, after: Rows) -> World:
        """The world with what an entry once changed laid over it, and no rule run."""
        old, new = World(world.game, before), World(world.game, after)
        if any(world.rows.get(id) != before.get(id) for id in changed_ids(old, new)) or _rolled(
            was
        ):
            self.kept.append(was)
        try:
            rows = dict(merged(old, new, world)[0].rows)
        except Illegal as error:
            way = Way("play it again by today's rules", "replay")
            raise _misfit(was, f"An earlier release played it. {error.cause}", way) from None
        for id, row in {**before, **after}.items():
            if row.section == WAITING and before.get(id) != after.get(id):
                rows.pop(id, None)
                rows |= {id: after[id]} if id in after else {}
        return World(world.game, rows)

    def _note_overwritten(
        self, edit: Entry, before: tuple[Rows, World], after: tuple[Rows, World]
    ) -> None:
        was, left = ([*changes_between(World(new.game, old), new)] for old, new in (before, after))
        still = {(change.id, change.field) for change in left}
        self.overwritten += ((edit, c) for c in was if (c.id, c.field) not in still)


def _rolled(entry: Entry) -> bool:
    return any(report.rolls and report.action != "roll" for report in entry.reports)


def _hide_later_rolls(versions: Sequence[Version]) -> None:
    """At a question, the dice that come after its answer are unused, and yet are not dropped."""
    played = [(version, version.now) for version in versions if version.now and version.turn]
    answered = {report.resumes for _, now in played for report in now.reports if report.deed}
    for version, now in played:
        if (last := now.reports[-1]).dropped and last.waiting and last.waiting in answered:
            before = {roll.slot for roll in version.was.reports[-1].dropped}
            last = structs.replace(last, dropped=tuple(r for r in last.dropped if r.slot in before))
            version.now = structs.replace(now, reports=(*now.reports[:-1], last))


def _misfit(entry: Entry, why: str, *ways: Way) -> Illegal:
    title = as_written(entry.reports[0].title)
    cause = f'Entry {entry.id}, "{title}", would no longer fit. {why} Nothing was changed.'
    return Illegal(cause, *ways)
