"""Where one action is played in memory: begun, resumed or cancelled, and then reported."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from msgspec import structs

from dantian.engine import GM, Line, Sheet, Table
from dantian.engine.audience import EVERYONE, READERS, Audience, either
from dantian.engine.blocks import unfolded
from dantian.engine.changes import changed_ids, linked_change
from dantian.engine.choices import Question
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import Text, trusting
from dantian.engine.table import ANY_NAME
from dantian.engine.tape import AUTO
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid, Refused, Way
from dantian.mentions import as_written
from dantian.names import fold, listed
from dantian.play import waiting
from dantian.play.catalogue import action_for
from dantian.play.dice_feed import DiceFeed
from dantian.play.redaction import linker_for
from dantian.play.rehearsal import check_answers
from dantian.play.reporting import Reporter, void_dice
from dantian.play.resuming import Replay, merged, merged_anyhow, taken_back
from dantian.play.run import Performance, rules_for
from dantian.store.entry import Born, Report
from dantian.store.ids import IdMaker, scratch_ids
from dantian.store.ledger import Kept
from dantian.store.steps import Answer, Play
from dantian.store.suspended import Queued, Suspended


class Cue(NamedTuple):
    """What an action is handed by the turn that it is part of."""

    feed: DiceFeed
    own_dice: bool
    """The feed is this step's alone, so it must be used up."""
    rest: tuple[Queued, ...]
    seed: int | None


class _Outcome(NamedTuple):
    world: World
    """As the action sees it. Others may have changed things while it waited."""
    born: list[Born]


@dataclass
class ActionRunner:
    world: World
    ids: IdMaker
    by_gm: bool
    advance: list[str]
    """A script's own answers, which go to whichever line asks next."""
    reports: list[Report] = field(default_factory=list)
    result: Any = None
    drawn: int = 0
    """Fresh dice. Once there are any, the turn must be logged, whatever happens next."""
    sealed: int = 0

    def begin(self, play: Play, deed: str, kept: Kept, cue: Cue) -> Play:
        """Play an action, and give it as it is logged."""
        Text().read(play.note, trusting)
        world = self.world
        waiting.check_not_held(world, action_for(world.game, play.action))
        if play.choose and not kept.rolls:
            check_answers(play, world)
        done = Performance(play, world, rules_for(world, play), [*play.choose, *self.advance], kept)
        outcome = self._perform(done, cue)
        done.play = structs.replace(play, args=done.run.bound.logged(Table(world)))
        self._finish(done, deed, outcome, outcome.world, cue)
        return done.play

    def resume(self, held: Suspended, answer: Answer, cue: Cue) -> None:
        replay = Replay.of(held, self.world, lambda done: _saved(done, scratch_ids()).world)
        past, asked = replay.done, replay.reaches(held)
        answers = list(past.tape.answers)
        if asked and past.run.question:
            _check_value(past.run.question, answer.value)
            answers += [answer.value, *answer.choose, *self.advance]
        done = replace(past, answers=answers, kept=held.kept)
        if replay.own is not self.world:
            self._check_fits(replace(done), replay.own)
        outcome = self._perform(done, cue)
        if asked and done.run.question and done.tape.answers == past.tape.answers:
            raise Invalid(f"That answer does not fit. Give {held.question.wanted}.", field="value")
        after, clashed = merged_anyhow(replay.own, outcome.world, self.world)
        if not asked:
            done.run.table.book("Things have changed, so that was not asked.", to=GM)
        if replay.own is not self.world:
            done.run.table.book("This was played as things stood when it was asked.", to=GM)
        if clashed:
            told = f"This overrode a change to {listed(clashed)} that was made while it waited."
            done.run.table.say(told, to=GM)
        self._finish(done, held.deed, outcome, after, cue, (held, past))

    def cancel(self, held: Suspended) -> None:
        before = self.world
        after = waiting.with_waiting(taken_back(held, before), without=held)
        lines = (
            [Line("Its dice stay in the log, and count for nothing.")] if held.kept.rolls else []
        )
        lines += [Line("The rest of its script was not run.", to=GM)] if held.rest else []
        secret = isinstance(held.step, Play) and held.step.secret
        changes = Reporter(before, after).changes(secret=secret)
        self.world = waiting.keeping_track(before, after, held.deed)
        link = linker_for(before, held.names)
        self.reports.append(
            Report(
                action="cancel",
                title=link(f"Cancelled: {held.title}"),
                blocks=tuple(lines),
                changes=tuple(linked_change(change, link) for change in changes),
                edit=bool(changes),
                to=held.to,
                resumes=held.id,
            )
        )

    def question_id(self, question: Question, kept: Kept, hearers: Audience) -> tuple[str, Kept]:
        """A question that a rerun asks again keeps its id. Gives what is left in the ledger too."""
        for index, (id, earlier) in enumerate(kept.questions):
            if earlier.repeats(question):
                return id, structs.replace(kept, questions=kept.questions[index + 1 :])
        players = {self.world.viewer_of(sheet.name).id for sheet in self.world.players()}
        known = either(*((who,) for who in hearers if who in (*players, *EVERYONE, READERS)))
        return self.ids.question(known), kept

    def _check_fits(self, trial: Performance, own: World) -> None:
        """Refuse before the dice an answer that spends what has been spent meanwhile."""
        mine = own
        with suppress(Refused):
            mine = _saved(trial.go(), scratch_ids()).world
        try:
            merged(own, mine, self.world)
        except Illegal as error:
            cause = f"Things have changed since this was asked. {error} Give another answer."
            raise Illegal(cause, Way("drop the action", action="cancel"), field="value") from None

    def _perform(self, done: Performance, cue: Cue) -> _Outcome:
        source, start = cue.feed.source, cue.feed.source.drawn
        try:
            done.go(cue.feed)
            if cue.own_dice:
                cue.feed.finish(done.run.question)
            outcome = _saved(done, self.ids)
        except BaseException:
            if source.drawn > start:
                to = Reporter(self.world, self.world).audience(done.run.table.to)
                self.reports.append(void_dice(done.play.action, done.tape.rolls, to))
            raise
        finally:
            self.drawn += source.drawn - start
            self.sealed += (source.drawn - start) * (source.origin == "sealed")
        unused = min(len(self.advance), len(done.tape.advance))
        self.advance = [done.tape.advance.pop() for _ in range(unused)][::-1]
        return outcome

    def _finish(
        self,
        done: Performance,
        deed: str,
        outcome: _Outcome,
        after: World,
        cue: Cue,
        resumed: tuple[Suspended, Performance] | None = None,
    ) -> None:
        """Report a run, and move on to the world after it."""
        held, past = resumed or (None, None)
        told = sum(1 for _ in unfolded(past.run.table.blocks)) if past else 0
        picked = past.tape.picks if past else {}
        picks = {key: made[len(picked.get(key, ())) :] for key, made in done.tape.picks.items()}
        report, names = Reporter(before := self.world, after).report(done, told, by_gm=self.by_gm)
        report = structs.replace(
            report,
            deed=deed,
            resumes=held.id if held else "",
            picks={key: made for key, made in picks.items() if made},
            born=tuple(each for each in outcome.born if each.id not in before.rows),
        )
        self.result, self.world = done.run.result, after
        if not after.veiled:
            asking = [self._suspended(done, report, names, outcome, cue)] if report.question else []
            report = structs.replace(report, waiting=asking[0].id if asking else "")
            after = waiting.with_waiting(after, *asking, without=held) if asking or held else after
            self.world = waiting.keeping_track(before, after, deed)
        self.reports.append(report)

    def _suspended(
        self, done: Performance, report: Report, names: dict[str, str], ran: _Outcome, cue: Cue
    ) -> Suspended:
        question = done.run.question
        assert question
        tape, start, mine = done.tape, done.world, ran.world
        id, kept = self.question_id(question, done.kept, report.hearers)
        rolls = Reporter(start, mine).blocks((*tape.rolls, *tape.dropped))
        born = tuple(dict.fromkeys((*kept.born, *ran.born)))
        reads = (k[0] if k[1] == ANY_NAME else start.id_of(k) for k in sorted(done.run.table.reads))
        return Suspended(
            id=id,
            step=structs.replace(done.play.without_dice(), choose=()),
            deed=report.deed,
            title=as_written(report.title),
            question=question,
            asked=report.asked,
            to=report.to,
            names=names,
            kept=Kept(rolls, tape.picks_to_keep(), born, kept.questions, report.to),
            answers=tuple(tape.answers),
            rules=plain(done.rules, exact=True),
            reads=tuple(filter(None, reads)),
            start={id: start.rows.get(id) for id in changed_ids(start, mine)},
            left={id: mine.rows.get(id) for id in changed_ids(mine, self.world)},
            rest=waiting.pinned(cue.rest, self.world),
            seed=cue.seed if done.play.seed is None else done.play.seed,
        )


def _saved(done: Performance, ids: IdMaker) -> _Outcome:
    """The world after a run. A sheet that an earlier run made keeps its id: by its name, or in an
    amendment, which may change the name, by its turn."""
    table, spare, born = done.run.table, list(done.kept.born), list[Born]()
    if table.veiled or done.run.action.query:
        return _Outcome(done.world if done.run.action.query else table.world, born)
    made = [key for key in table.world.changes if table.world.id_of(key) is None]

    def new_id(sheet: Sheet) -> str:
        free = [
            each
            for each in spare
            if each.section == sheet.section and each.id not in done.world.rows
        ]
        fits: Sequence[Born] = [each for each in free if each.name == sheet.name] or [
            each for each in free if not done.resumed and each[:2] not in made
        ]
        if fits:
            spare.remove(fits[0])
        born.append(
            Born(sheet.section, sheet.name, fits[0].id if fits else ids.for_sheet(sheet, table))
        )
        return born[-1].id

    return _Outcome(table.world.saved(new_id), born)


def _check_value(question: Question, value: str) -> None:
    try:
        if fold(value) != AUTO:
            question.accept(value)
    except Invalid as error:
        error.field = "value"
        raise
