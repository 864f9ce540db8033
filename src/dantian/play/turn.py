"""A turn: one step or one script, played in memory. It stops at the first question."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from msgspec import structs

from dantian.engine import GM, Line, Sheet, Table
from dantian.engine.audience import EVERYONE, READERS, Audience, either
from dantian.engine.blocks import unfolded
from dantian.engine.changes import changed_ids
from dantian.engine.choices import Question
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import Text, trusting
from dantian.engine.table import ANY_NAME
from dantian.engine.tape import AUTO
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid, Refused, Way
from dantian.names import fold, listed
from dantian.play import waiting
from dantian.play.catalogue import action_for
from dantian.play.rehearsal import check_answers
from dantian.play.reporting import Reporter
from dantian.play.resuming import Replay, merged, merged_anyhow, taken_back
from dantian.play.run import Performance, rules_for
from dantian.play.supply import BadDice, Source, Supply
from dantian.store.entry import Born, Report
from dantian.store.ledger import Kept, Ledger
from dantian.store.mint import Mint, scratch_mint
from dantian.store.steps import Answer, Cancel, Given, Play, Step
from dantian.store.suspended import Queued, Suspended, all_waiting

_GOING_ON = {
    "retry": "run the line again, after you have put things right",
    "skip": "leave the line out and run the rest",
    "stop": "leave out the rest",
}


class Turn:
    def __init__(
        self,
        world: World,
        source: Source,
        mint: Mint | None = None,
        *,
        script: Given | None = None,
        ledger: Ledger | None = None,
        origin: int = 0,
        by_gm: bool = True,
    ) -> None:
        """`ledger` holds what earlier runs of these steps drew, and `origin` is the entry that
        they are, or will be, first logged as."""
        self.before = self.world = world
        self.steps: list[Step] = []
        """The steps as they are logged."""
        self.reports: list[Report] = []
        self.result: Any = None
        self.drawn = 0
        """Fresh dice. Once there are any, the turn must be logged, whatever happens next."""
        self.sealed = 0
        self._mint = mint or scratch_mint()
        self._seed = script.seed if script else None
        self._shared = Supply.of(script or Given(), source)
        self._advance = list(script.choose if script else ())
        self._ledger = {} if ledger is None else ledger
        self._origin, self._by_gm = origin, by_gm
        self._queue: deque[Queued] = deque()
        self._own: dict[str, int] = {}

    @property
    def waits(self) -> bool:
        return bool(self.reports and self.reports[-1].question)

    def play(self, steps: Iterable[Step]) -> None:
        self.steps = list(steps)
        self._own = {f"{self._origin}.{s.line or n}": n for n, s in enumerate(self.steps)}
        self._enqueue(Queued(self.steps[index], deed) for deed, index in self._own.items())
        while self._queue and not self.waits:
            queued, done = self._queue.popleft(), len(self.reports)
            try:
                self._step(queued)
            except Refused as error:
                if queued.step.line:
                    error.within(f"line {queued.step.line}")
                if not done or isinstance(error, BadDice):
                    raise
                self._halt(queued, error)
        self._shared.finish(self.reports[-1].question)

    def _enqueue(self, lines: Iterable[Queued]) -> None:
        """Put lines first in the queue, each with its page of the ledger."""
        pages = [
            structs.replace(q, kept=q.kept.then(self._ledger.pop(q.deed, None))) for q in lines
        ]
        self._queue.extendleft(reversed(pages))

    def _step(self, queued: Queued) -> None:
        step = queued.step
        if isinstance(step, Play):
            return self._begin(step, queued)
        held = all_waiting(self.world.rows)
        id = waiting.which({id: each.title for id, each in held.items()}, step.id)
        self._log_as(queued.deed, structs.replace(step, id=id))
        kept = held[id].kept.then(self._ledger.pop(held[id].deed, None))
        asker = structs.replace(held[id], kept=kept)
        if isinstance(step, Cancel):
            return self._cancel(asker)
        if asker.seed is not None and self._seed is None and self._shared.source.origin != "sealed":
            # A seeded turn stays repeatable across its questions.
            self._seed = asker.seed + 1
            self._shared.source = Source.seeded(f"{self._seed} resumed")
        return self._go_on(step, asker) if asker.refused else self._resume(step, asker)

    def _log_as(self, deed: str, step: Step) -> None:
        if deed in self._own:
            self.steps[self._own[deed]] = step

    def _supply(self, step: Step) -> Supply:
        return Supply.of(step, self._shared.source) if step.brings_dice else self._shared

    # An action

    def _begin(self, play: Play, queued: Queued) -> None:
        Text().read(play.note, trusting)
        world, action = self.world, action_for(self.world.game, play.action)
        waiting.check_not_held(world, action)
        if play.choose and not queued.kept.rolls:
            check_answers(play, world)
        answers = [*play.choose, *self._advance]
        done = Performance(play, world, rules_for(world, play), answers, queued.kept)
        after, born = self._perform(done, self._supply(play), reborn=True)
        logged = structs.replace(play, args=done.run.bound.logged(Table(world)))
        self._log_as(queued.deed, logged)
        self._finish(done, logged, queued.deed, after, after, born)

    def _resume(self, answer: Answer, held: Suspended) -> None:
        replay = Replay.of(
            held, held.kept, self.world, lambda done: self._saved(done, scratch_mint())[0]
        )
        past, answers = replay.done, list(replay.done.tape.answers)
        if replay.reaches(held) and past.run.question:
            if fold(answer.value) != AUTO:
                _check_value(past.run.question, answer.value)
            answers += [answer.value, *answer.choose, *self._advance]
        done = Performance(held.play, past.world, past.rules, answers, held.kept, resumed=True)
        if replay.own is not self.world:
            self._check_fits(replace(done), replay.own)
        mine, born = self._perform(done, self._supply(answer), reborn=False)
        if replay.reaches(held) and done.run.question and done.tape.answers == past.tape.answers:
            raise Invalid(f"That answer does not fit. Give {held.question.wanted}.", field="value")
        after, clashed = merged_anyhow(replay.own, mine, self.world)
        remarks = [] if replay.reaches(held) else ["Things have changed, so that was not asked."]
        if clashed:
            remarks.append(f"This overrode a change to {listed(clashed)} made while it waited.")
        done.run.table.show(*(Line(remark, to=GM) for remark in remarks))
        self._enqueue(held.rest)
        self._finish(done, held.play, held.deed, mine, after, born, held, past)

    def _check_fits(self, trial: Performance, own: World) -> None:
        """Refuse before the dice an answer that spends what has been spent meanwhile."""
        mine = None
        with suppress(Refused):
            mine = self._saved(trial.go(), scratch_mint())[0]
        try:
            merged(own, mine or own, self.world)
        except Illegal as error:
            cause = f"Things have changed since this was asked. {error} Give another answer."
            raise Illegal(cause, Way("drop the action", action="cancel"), field="value") from None

    def _perform(
        self, done: Performance, supply: Supply, *, reborn: bool
    ) -> tuple[World, list[Born]]:
        start = supply.source.drawn
        try:
            done.go(supply)
            if supply is not self._shared:
                supply.finish(done.run.question)
            saved = self._saved(done, self._mint, reborn=reborn)
        except BaseException:
            if supply.source.drawn > start:
                self.reports.append(self._void(done))
            raise
        finally:
            self.drawn += (drawn := supply.source.drawn - start)
            self.sealed += drawn * (supply.source.origin == "sealed")
        # A script's own answers go to whichever line asks next.
        unused = min(len(self._advance), len(done.tape.advance))
        self._advance = [done.tape.advance.pop() for _ in range(unused)][::-1]
        return saved

    def _saved(
        self, done: Performance, mint: Mint, *, reborn: bool = False
    ) -> tuple[World, list[Born]]:
        """The world after a run, and the sheets that it made. A sheet that an earlier run made
        keeps its id; if `reborn`, even under another name."""
        table, spare, born = done.run.table, list(done.kept.born), list[Born]()
        if table.veiled or done.run.action.query:
            return done.world if done.run.action.query else table.world, born
        made = [key for key in table.world.changes if table.world.id_of(key) is None]

        def new_id(sheet: Sheet) -> str:
            free = [
                each
                for each in spare
                if each[0] == sheet.section and each[2] not in done.world.rows
            ]
            fits = [each for each in free if each[1] == sheet.name]
            fits += [each for each in free if reborn and each[:2] not in made]
            if fits:
                spare.remove(fits[0])
            id = fits[0][2] if fits else mint.for_sheet(sheet, table)
            born.append((sheet.section, sheet.name, id))
            return id

        return table.world.saved(new_id), born

    def _finish(
        self,
        done: Performance,
        play: Play,
        deed: str,
        mine: World,
        after: World,
        born: Sequence[Born],
        held: Suspended | None = None,
        past: Performance | None = None,
    ) -> None:
        """Report a run. `mine` is the world as it sees it, and `after` as everyone does."""
        before, reporter = self.world, Reporter(self.world, after)
        told = sum(1 for _ in unfolded(past.run.table.blocks)) if past else 0
        picked = past.tape.picks if past else {}
        report = structs.replace(
            reporter.report(done, told, by_gm=self._by_gm),
            deed=deed,
            resumes=held.id if held else "",
            picks={
                k: new
                for k, all in done.tape.picks.items()
                if (new := all[len(picked.get(k, ())) :])
            },
            born=tuple(each for each in born if each[2] not in before.rows),
        )
        self.result, self.world = done.run.result, after
        if not after.veiled:
            asking = [self._suspended(done, play, report, mine, born)] if report.question else []
            report = structs.replace(report, waiting=asking[0].id if asking else "")
            self.world = (
                waiting.with_waiting(after, *asking, without=held) if asking or held else after
            )
            self.world = waiting.keeping_track(before, self.world, deed)
        self.reports.append(report)

    def _suspended(
        self, done: Performance, play: Play, report: Report, mine: World, born: Sequence[Born]
    ) -> Suspended:
        assert report.question
        tape, start, after = done.tape, done.world, self.world
        id, questions = self._question_id(report.question, done.kept, report.hearers)
        rolls = Reporter(start, mine).blocks((*tape.rolls, *tape.dropped))
        births = tuple(dict.fromkeys((*done.kept.born, *born)))
        keys = sorted(done.run.table.reads)
        reads = (key[0] if key[1] == ANY_NAME else start.id_of(key) for key in keys)
        return Suspended(
            id=id,
            step=structs.replace(play.without_dice(), choose=()),
            deed=report.deed,
            title=report.title,
            question=report.question,
            asked=report.asked,
            to=report.to,
            names=report.names,
            kept=Kept(rolls, tape.picks_to_keep(), births, questions, report.to),
            answers=tuple(tape.answers),
            rules=plain(done.rules, exact=True),
            reads=tuple(filter(None, reads)),
            start={id: start.rows.get(id) for id in changed_ids(start, mine)},
            left={id: mine.rows.get(id) for id in changed_ids(mine, after)},
            rest=tuple(self._queue),
            seed=self._seed if play.seed is None else play.seed,
        )

    def _question_id(
        self, question: Question, kept: Kept, hearers: Audience
    ) -> tuple[str, tuple[tuple[str, Question], ...]]:
        """A question that a rerun asks again keeps its id. Gives those that are left, too."""
        for index, (id, earlier) in enumerate(kept.questions):
            if earlier.repeats(question):
                return id, kept.questions[index + 1 :]
        players = {self.world.viewer_of(sheet.name).id for sheet in self.world.players()}
        known = either(*((who,) for who in hearers if who in (*players, *EVERYONE, READERS)))
        return self._mint.question(known), kept.questions

    def _void(self, done: Performance) -> Report:
        to = Reporter(self.world, self.world).audience(done.run.table.to)
        return void_dice(
            Report(action=done.play.action, title="", blocks=(*done.tape.rolls,), to=to)
        )

    def voided(self) -> list[Report]:
        """What is logged of a turn that failed after it had drawn dice."""
        return [void_dice(report) for report in self.reports if report.rolls]

    # Giving up

    def _cancel(self, held: Suspended) -> None:
        before = self.world
        after = waiting.with_waiting(taken_back(held, before), without=held)
        lines = [Line("Its dice stay in the log, and count for nothing.")] * bool(held.kept.rolls)
        lines += [Line("The rest of its script was not run.", to=GM)] * bool(held.rest)
        report = Report(
            action="cancel",
            title=f"Cancelled: {held.title}",
            blocks=tuple(lines),
            changes=Reporter(before, after).changes(
                secret=isinstance(held.step, Play) and held.step.secret
            ),
            to=held.to,
            names=held.names,
            resumes=held.id,
        )
        self.world = waiting.keeping_track(before, after, held.deed)
        self.reports.append(report)
        self._drop([Queued(held.step, held.deed, held.kept)] * held.refused + list(held.rest))

    def _halt(self, queued: Queued, error: Refused) -> None:
        """A later line was refused: the earlier ones stand, and the GM is asked how to go on."""
        if self.world.veiled:
            raise error
        text = f"Refused at {error} The earlier lines stand. How should the script go on?"
        question = Question(
            who=None, text=text, kind="pick", options=tuple(_GOING_ON), hints=_GOING_ON
        )
        id, questions = self._question_id(question, queued.kept, GM)
        title = f"The script stops at line {queued.step.line}"
        held = Suspended(
            id=id,
            step=queued.step,
            deed=queued.deed,
            title=title,
            question=question,
            to=GM,
            kept=structs.replace(queued.kept, questions=questions),
            rest=tuple(self._queue),
            refused=True,
            seed=self._seed,
        )
        self._shared.typed.clear()
        self.world = waiting.with_waiting(self.world, held)
        self.reports.append(
            Report(action="run", title=title, deed=held.deed, to=GM, question=question, waiting=id)
        )

    def _go_on(self, answer: Answer, held: Suspended) -> None:
        way, line = held.question.accept(answer.value), Queued(held.step, held.deed, held.kept)
        before, self.world = self.world, waiting.with_waiting(self.world, without=held)
        self._enqueue(() if way == "stop" else held.rest)
        if way != "retry":
            title = f"The script: {way}"
            self.reports.append(Report(action="answer", title=title, to=GM, resumes=held.id))
            self._drop([line, *(held.rest if way == "stop" else ())])
            return
        try:
            self._step(line)
        except BaseException:
            self.world = before
            raise

    def _drop(self, lines: Iterable[Queued]) -> None:
        """Own up to the dice that an earlier run drew for lines that will not now be played."""
        for line in lines:
            if (kept := line.kept.then(self._ledger.pop(line.deed, None))).rolls:
                self.reports.append(dropped_dice(line.deed, kept))


def dropped_dice(deed: str, kept: Kept) -> Report:
    return Report(action="run", title="Dropped dice", deed=deed, to=kept.to, dropped=kept.rolls)


def _check_value(question: Question, value: str) -> None:
    try:
        question.accept(value)
    except Invalid as error:
        error.field = "value"
        raise


def void_dice(report: Report) -> Report:
    told = Line("The action stopped after dice were drawn, so they count for nothing.")
    # No one saw them, and the rule may not yet have said who may.
    rolls = tuple(structs.replace(roll, to=GM) for roll in report.rolls if roll.waves)
    return Report(action=report.action, title="Void dice", blocks=(told, *rolls), to=report.to)
