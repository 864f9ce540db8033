"""The odds of one action in a campaign."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import itemgetter
from typing import Any

from msgspec import structs

from dantian.chance.exact import BUDGET, Walk
from dantian.chance.sample import Sample
from dantian.chance.simulate import HERE, Workers, check_trials, exact_or_simulated
from dantian.chance.spread import Odds, Outcome, Spread, Tally, outcome_of, worded
from dantian.dice import TooWide
from dantian.engine import Action, Character, Solved, Table
from dantian.engine.audience import Viewer
from dantian.engine.binding import Bound, bind
from dantian.engine.choices import Pause, Question
from dantian.engine.schema.plain import plain
from dantian.engine.tape import Probe, Reached, Tape
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Forbidden, Invalid, Way
from dantian.play.catalogue import action_for
from dantian.play.permission import THE_GM, Who, permitted
from dantian.play.redaction import Redactor
from dantian.play.rehearsal import check_answers
from dantian.play.run import rules_for
from dantian.seat.studies.watch import Eye, Moves, Watch, moves, sheets_in, watched
from dantian.sheets.rolling import expression_of
from dantian.store.steps import Play, Step

_SHORT_WALK = 10_000
_FIRST_TRIALS = 400

Ending = tuple[Outcome, Moves]


@dataclass(frozen=True)
class _Trial:
    """One run of an action. It can be sent to another process."""

    known: World
    call: Play
    viewer: Viewer | None
    watches: Sequence[Watch] | None
    """The values of sheets to report beside its result: these, or if empty whatever changes."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Trial, (self.known, self.call, self.viewer, self.watches)

    @cached_property
    def action(self) -> Action[..., Any]:
        return action_for(self.known.game, self.call.action)

    @cached_property
    def start(self) -> Table[Any]:
        return Table(self.known, None, rules_for(self.known, self.call))

    @cached_property
    def bound(self) -> Bound:
        return bind(self.action, self.call.args, self.start)

    @cached_property
    def _eye(self) -> Eye:
        return Eye()

    def run(self, tape: Tape) -> tuple[Table[Any], Any]:
        table = Table(self.start.world, tape, self.start.rules)
        table.supposing = True
        tape.advance = list(self.call.choose)
        try:
            result = self.bound.run(table)
        except Pause as pause:
            raise unanswerable(pause.question, self.viewer) from None
        check_heard(table, self.viewer)
        return table, result

    def title(self) -> str:
        """From one run, which also raises any refusal."""
        if self.viewer or not self.action.simulate:
            return self.run(Sample(""))[0].heading or self.action.name
        # It is long, and has no secrets to keep from the GM, so its start will do.
        table = Table(self.start.world, Probe(self.call.choose), self.start.rules)
        table.supposing = True
        with suppress(Reached):
            self.bound.run(table)
        return table.heading or self.action.name

    def __call__(self, tape: Tape) -> Ending:
        table, result = self.run(tape)
        if self.watches:
            return outcome_of(result) + watched(self.watches, table.world), ()
        if self.watches is None:
            return outcome_of(result), ()
        return outcome_of(result), moves(
            self.known, table.world, sheets_in(self.bound.arguments), self._eye
        )


def check_heard(table: Table[Any], viewer: Viewer | None) -> None:
    if viewer and not all(viewer.hears(to) for to in (table.to, *table.concealed.values())):
        raise Forbidden("Those odds would tell something that only the GM knows.")


def unanswerable(question: Question, viewer: Viewer | None) -> Exception:
    if viewer:
        return Forbidden("Those odds depend on an answer that has not been given yet.")
    return Invalid(f"The odds depend on this: {question.text}", Way("answer it", "choose"))


def unrolled(step: Step) -> Play:
    if step.typed:
        option = "totals" if step.dice is None else "dice"
        raise Invalid("Odds are for dice not yet rolled.", Way("get them", option, without=True))
    if not isinstance(step, Play):
        raise Invalid(
            "There are no odds for an answer or a cancellation.", Way("try it", "what_if")
        )
    return step


def allowed(world: World, call: Play, who: Who) -> Play:
    """The call as a seat may ask its odds. Anyone may seed the trials and answer in advance."""
    asked = structs.replace(unrolled(call), seed=None, choose=())
    asked = unrolled(
        permitted(who, asked, Redactor(world, who.viewer, lambda id: None), saving=False)
    )
    return structs.replace(asked, seed=call.seed, choose=call.choose)


def forecast(
    world: World,
    call: Play,
    *,
    who: Who = THE_GM,
    trials: int | None = None,
    workers: Workers = HERE,
    otherwise: int | None = None,
) -> Odds:
    """An action's odds as a seat may know them. The trials are as for `exact_or_simulated`."""
    known, call = as_known(world, who.viewer), allowed(world, call, who)
    title, found = prospect(known, call, who.viewer, None, trials, workers, otherwise)
    odds = found if isinstance(found, Odds) else found.odds(itemgetter(0))
    return replace(odds, title=title, whose=actor_in(known, call))


def actor_in(known: World, call: Play) -> str:
    """The character whose chances an action's odds are, if there is one."""
    trial = _Trial(known, call, None, None)
    actor = trial.bound.arguments.get(trial.action.by or "")
    if isinstance(actor, str):
        # It may be a name, or bare dice.
        with suppress(Invalid):
            return known.lookup([Character.section], actor)
    return actor.name if isinstance(actor, Character) else ""


def prospect(
    known: World,
    call: Play,
    viewer: Viewer | None,
    watches: Sequence[Watch] | None,
    trials: int | None,
    workers: Workers = HERE,
    otherwise: int | None = None,
) -> tuple[str, Odds | Tally[Ending]]:
    """An action's title, and its odds from a solver or else every way that it ended."""
    trial = _Trial(known, call, viewer, watches)
    if call.action == "roll":
        from dantian.chance.expression import expression_odds

        text = expression_of(trial.start, trial.bound.values["expression"])
        odds = expression_odds(text, trials=trials, seed=call.seed, workers=workers)
        return odds.title, odds
    if call.choose:
        check_answers(call, trial.start.world, strictly=True)
    # A game that has its own simulator may cut corners for a first answer.
    steps, simulate = workers.steps, trial.action.simulate
    rough = replace(trial, known=known.asked_in(steps)) if simulate and workers.hurried else None
    title = (rough or trial).title()
    check_trials(trials)
    # Its simulator cannot stop part-way, so it is first asked for a few trials.
    count = _FIRST_TRIALS if rough and (trials or math.inf) > _FIRST_TRIALS else trials
    stopgap = rough if count != trials else None
    if (
        count
        and simulate
        and (own := _solved(stopgap or trial, partial(_run, simulate, count, call.seed)))
    ):
        if steps and stopgap:
            steps.keep(None, finished=False)
        return title, own

    def exact() -> Odds | Tally[Ending]:
        if watches is not None and trial.action.solve:
            # A solver knows nothing of the sheets, so a short walk is tried first.
            with suppress(TooWide):
                walk = Walk(_SHORT_WALK)
                return walk.tally(walk.each(trial))
        walk = Walk(workers.budget(BUDGET))
        return _solved(trial, trial.action.solve) or walk.tally(walk.each(trial))

    found = exact_or_simulated(exact, trial, trials, call.seed, workers, otherwise, rough=rough)
    return title, found


def _run(simulate: Any, trials: int, seed: int | None, table: Table[Any], /, **args: Any) -> Any:
    return simulate(table, trials, seed, **args)


def _solved(trial: _Trial, solve: Callable[..., Solved | None] | None) -> Odds | None:
    table = Table(trial.start.world, None, trial.start.rules)
    if trial.call.choose or trial.watches or not solve:
        return None
    if (solved := solve(table, **trial.bound.arguments)) is None:
        return None
    spreads = {
        field: Spread(
            {worded(plain(value)): chance for value, chance in held.items() if chance > 0},
            solved.trials,
        )
        for field, held in solved.odds.items()
    }
    return Odds(
        spreads,
        trials=solved.trials,
        tail=solved.tail,
        policies=tuple(solved.policy.splitlines()),
        why=solved.why,
        error=solved.error,
        start=solved.start,
        notes=solved.notes,
    )
