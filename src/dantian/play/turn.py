"""A turn: one step or one script, played in memory. It stops at the first question."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence

from msgspec import structs

from dantian.engine import GM
from dantian.engine.choices import Question
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.play import waiting
from dantian.play.action_runner import ActionRunner, Cue
from dantian.play.dice_feed import BadDice, DiceFeed, Source
from dantian.play.reporting import dropped_dice, void_dice
from dantian.store.entry import Report
from dantian.store.ids import IdMaker, scratch_ids
from dantian.store.ledger import Ledger
from dantian.store.steps import Answer, Cancel, Given, Play, Step
from dantian.store.suspended import Queued, Suspended, all_waiting

_GOING_ON = {
    "retry": "run the line again, after you have put things right",
    "skip": "leave the line out and run the rest",
    "stop": "leave out the rest",
}


class Turn(ActionRunner):
    def __init__(
        self,
        world: World,
        source: Source,
        ids: IdMaker | None = None,
        *,
        script: Given | None = None,
        ledger: Ledger | None = None,
        origin: int = 0,
        by_gm: bool = True,
    ) -> None:
        """`ledger` holds what earlier runs of these steps drew, and `origin` is the entry that
        they are, or will be, first logged as."""
        super().__init__(world, ids or scratch_ids(), by_gm, list(script.choose if script else ()))
        self.before = world
        self._seed = script.seed if script else None
        self._shared = DiceFeed.of(script or Given(), source)
        self._ledger = {} if ledger is None else ledger
        self._origin = origin
        self._queue: deque[Queued] = deque()
        self.halted_by: Refused | None = None
        self._logged: dict[str, Step] = {}

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps as they are logged."""
        return tuple(self._logged.values())

    @property
    def waits(self) -> bool:
        return bool(self.reports and self.reports[-1].question)

    def voided(self) -> list[Report]:
        """What is logged of a turn that failed after it had drawn dice."""
        return [void_dice(each.action, each.rolls, each.to) for each in self.reports if each.rolls]

    def play(self, steps: Iterable[Step]) -> None:
        self._logged = {f"{self._origin}.{step.line or n}": step for n, step in enumerate(steps)}
        self._queue.extend(self._paged(Queued(step, deed) for deed, step in self._logged.items()))
        while self._queue and not self.waits:
            queued, done = self._queue.popleft(), len(self.reports)
            try:
                self._step(queued)
            except Refused as error:
                if queued.step.line:
                    error.within(f"line {queued.step.line}")
                if not done or isinstance(error, BadDice) or self.world.veiled:
                    raise
                self._halt(queued, error)
        self._shared.finish(self.reports[-1].question)

    def _paged(self, lines: Iterable[Queued]) -> list[Queued]:
        """Lines, each with its page of the ledger."""
        return [structs.replace(q, kept=q.kept.then(self._ledger.pop(q.deed, None))) for q in lines]

    def _cue(self, step: Step, first: Sequence[Queued] = ()) -> Cue:
        feed = DiceFeed.of(step, self._shared.source) if step.brings_dice else self._shared
        return Cue(feed, step.brings_dice, (*first, *self._queue), self._seed)

    def _step(self, queued: Queued) -> None:
        step = queued.step
        if isinstance(step, Play):
            logged: Step = self.begin(step, queued.deed, queued.kept, self._cue(step))
        else:
            held = all_waiting(self.world.rows)
            id = waiting.which({id: each.title for id, each in held.items()}, step.id)
            self._go_on(step, held[id])
            logged = structs.replace(step, id=id)
        if queued.deed in self._logged:
            self._logged[queued.deed] = logged

    def _go_on(self, step: Answer | Cancel, held: Suspended) -> None:
        line, *rest = self._paged([Queued(held.step, held.deed, held.kept), *held.rest])
        held = structs.replace(held, kept=line.kept)
        if held.seed is not None and self._seed is None and self._shared.source.origin != "sealed":
            # A seeded turn stays repeatable across its questions.
            self._seed = held.seed + 1
            self._shared.source = Source.seeded(f"{self._seed} resumed")
        if isinstance(step, Cancel):
            self.cancel(held)
            self._drop([line] * held.refused + rest)
        elif held.refused:
            self._past_refusal(held.question.accept(step.value), held, line, rest)
        else:
            self.resume(held, step, self._cue(step, rest))
            self._queue.extendleft(reversed(rest))

    def _halt(self, queued: Queued, error: Refused) -> None:
        """A later line was refused: the earlier ones stand, and the GM is asked how to go on."""
        text = f"Refused at {error} The earlier lines stand. How should the script go on?"
        question = Question(
            who=None, text=text, kind="pick", options=tuple(_GOING_ON), hints=_GOING_ON
        )
        id, kept = self.question_id(question, queued.kept, GM)
        title = f"The script stops at line {queued.step.line}"
        held = Suspended(
            id=id,
            step=queued.step,
            deed=queued.deed,
            title=title,
            question=question,
            to=GM,
            kept=kept,
            rest=waiting.pinned(self._queue, self.world),
            refused=True,
            seed=self._seed,
        )
        self.halted_by = error
        self._shared.typed.clear()
        self.world = waiting.with_waiting(self.world, held)
        self.reports.append(
            Report(action="run", title=title, deed=held.deed, to=GM, question=question, waiting=id)
        )

    def _past_refusal(self, way: str, held: Suspended, line: Queued, rest: list[Queued]) -> None:
        before, self.world = self.world, waiting.with_waiting(self.world, without=held)
        self._queue.extendleft(reversed([] if way == "stop" else rest))
        if way != "retry":
            title = f"The script: {way}"
            self.reports.append(Report(action="answer", title=title, to=GM, resumes=held.id))
            self._drop([line, *(rest if way == "stop" else ())])
            return
        try:
            self._step(line)
        except BaseException:
            self.world = before
            raise

    def _drop(self, lines: Iterable[Queued]) -> None:
        """Own up to the dice that an earlier run drew for lines that will not now be played."""
        self.reports += [dropped_dice(line.deed, line.kept) for line in lines if line.kept.rolls]
