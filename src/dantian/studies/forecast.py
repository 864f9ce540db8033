"""The odds of one action in a campaign."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from dantian.campaign.catalogue import ANSWER, CANCEL, action_for
from dantian.campaign.paths import house_rules
from dantian.campaign.seat import GM_SEAT, Seat, permitted
from dantian.chance.exact import Walk
from dantian.chance.simulate import HERE, Sample, Workers, exact_or_simulated
from dantian.chance.spread import Odds, Outcome, Spread, outcome_of, worded
from dantian.engine import Action, Table
from dantian.engine.audience import Viewer
from dantian.engine.choices import Pause, Question
from dantian.engine.plain import plain
from dantian.engine.report import Call
from dantian.engine.tape import Tape
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Forbidden, Invalid


@dataclass(frozen=True)
class _Trial:
    """One run of an action. It can be sent to another process."""

    real: World
    call: Call
    viewer: Viewer | None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Trial, (self.real, self.call, self.viewer)

    @cached_property
    def action(self) -> Action[..., Any]:
        return action_for(self.real.game, self.call.action)

    @cached_property
    def start(self) -> Table[Any]:
        return Table(
            as_known(self.real, self.viewer), None, house_rules(self.real, self.call.rules)
        )

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return self.action.bind(self.call.args, self.start)

    def run(self, tape: Tape) -> tuple[Table[Any], Any]:
        table = Table(self.start.world, tape, self.start.rules)
        tape.advance = list(self.call.choose)
        try:
            result = self.action.run(table, self.arguments)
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
    return Invalid(f"The odds depend on this: {question.text} Answer it with --choose.")


def check_unrolled(call: Call) -> None:
    if call.dice is not None or call.totals is not None:
        raise Invalid("Odds are for dice not yet rolled. Leave out --dice and --totals.")
    if call.action in (ANSWER, CANCEL):
        raise Invalid(f"There are no odds for {call.action}. Try it with --what-if.")


def forecast(
    world: World,
    call: Call,
    *,
    seat: Seat = GM_SEAT,
    trials: int | None = None,
    workers: Workers = HERE,
    otherwise: int | None = None,
) -> Odds:
    """An action's odds as a seat may know them. The trials are as for `exact_or_simulated`."""
    check_unrolled(call)
    if call.action == "roll":
        from dantian.chance.expression import expression_odds

        words = action_for(world.game, "roll").canonical(call.args, Table(world))["expression"]
        return expression_odds(" ".join(words), trials=trials, seed=call.seed, workers=workers)
    trial = _Trial(world, permitted(seat, call, world), seat.viewer)
    # One run first: it raises any refusal, and titles the odds.
    table, _ = trial.run(Sample(""))
    odds = exact_or_simulated(
        lambda: _solved(trial) or _walked(trial),
        trial,
        trials,
        call.seed,
        workers,
        otherwise,
    )
    return replace(odds, title=table.heading or trial.action.name)


def _solved(trial: _Trial) -> Odds | None:
    table = Table(trial.start.world, None, trial.start.rules)
    if trial.call.choose or not trial.action.solve:
        return None
    if (solved := trial.action.solve(table, **trial.arguments)) is None:
        return None
    spreads = {
        field: Spread(
            {worded(plain(value)): chance for value, chance in held.items() if chance > 0}
        )
        for field, held in solved.odds.items()
    }
    return Odds(spreads, tail=solved.tail, policies=(solved.policy,) if solved.policy else ())


def _walked(trial: _Trial) -> Odds:
    walk = Walk()
    return walk.odds(walk.each(trial))
