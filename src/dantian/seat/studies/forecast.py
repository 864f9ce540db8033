"""The odds of one action in a campaign."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from msgspec import structs

from dantian.chance.exact import Walk
from dantian.chance.simulate import HERE, Sample, Workers, exact_or_simulated
from dantian.chance.spread import Odds, Outcome, Spread, outcome_of, worded
from dantian.engine import Action, Table
from dantian.engine.audience import Viewer
from dantian.engine.binding import Bound, bind
from dantian.engine.choices import Pause, Question
from dantian.engine.schema.plain import plain
from dantian.engine.tape import Tape
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Forbidden, Invalid, Way
from dantian.play.catalogue import action_for
from dantian.play.hearing import Ear
from dantian.play.permission import THE_GM, Who, permitted
from dantian.play.rehearsal import check_answers
from dantian.play.run import rules_for
from dantian.sheets.rolling import expression_of
from dantian.store.steps import Play, Step


@dataclass(frozen=True)
class _Trial:
    """One run of an action. It can be sent to another process."""

    real: World
    call: Play
    viewer: Viewer | None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Trial, (self.real, self.call, self.viewer)

    @cached_property
    def action(self) -> Action[..., Any]:
        return action_for(self.real.game, self.call.action)

    @cached_property
    def start(self) -> Table[Any]:
        return Table(as_known(self.real, self.viewer), None, rules_for(self.real, self.call))

    @cached_property
    def bound(self) -> Bound:
        return bind(self.action, self.call.args, self.start)

    def run(self, tape: Tape) -> tuple[Table[Any], Any]:
        table = Table(self.start.world, tape, self.start.rules)
        tape.advance = list(self.call.choose)
        try:
            result = self.bound.run(table)
        except Pause as pause:
            raise unanswerable(pause.question, self.viewer) from None
        audiences = (table.to, *table.concealed.values())
        if self.viewer and not all(self.viewer.hears(to) for to in audiences):
            raise Forbidden("Those odds would tell something that only the GM knows.")
        return table, result

    def __call__(self, tape: Tape) -> Outcome:
        return outcome_of(self.run(tape)[1])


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
    ear, seed = Ear(world, who.viewer, lambda id: None), call.seed
    asked = structs.replace(unrolled(call), seed=None, choose=())
    call = structs.replace(unrolled(permitted(who, asked, ear, saving=False)), choose=call.choose)
    trial = _Trial(world, call, who.viewer)
    if call.action == "roll":
        from dantian.chance.expression import expression_odds

        text = expression_of(trial.start, trial.bound.values["expression"])
        return expression_odds(text, trials=trials, seed=seed, workers=workers)
    if call.choose:
        check_answers(call, trial.start.world, strictly=True)
    # One run first: it raises any refusal, and titles the odds.
    table, _ = trial.run(Sample(""))
    odds = exact_or_simulated(
        lambda: _solved(trial) or _walked(trial),
        trial,
        trials,
        seed,
        workers,
        otherwise,
    )
    return replace(odds, title=table.heading or trial.action.name)


def _solved(trial: _Trial) -> Odds | None:
    table = Table(trial.start.world, None, trial.start.rules)
    if trial.call.choose or not trial.action.solve:
        return None
    if (solved := trial.action.solve(table, **trial.bound.arguments)) is None:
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
        policies=(solved.policy,) if solved.policy else (),
        why=solved.why,
        error=solved.error,
        start=solved.start,
    )


def _walked(trial: _Trial) -> Odds:
    walk = Walk()
    return walk.odds(walk.each(trial))
