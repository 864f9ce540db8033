"""Questions about a campaign that change nothing: odds, plans and sweeps."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from dantian.chance.simulate import HERE, Workers
from dantian.chance.spread import Odds
from dantian.engine.steps import Steps
from dantian.engine.world import World
from dantian.play.chronicle import Done, Order
from dantian.play.looking import look
from dantian.play.permission import Who
from dantian.seat.studies.forecast import forecast
from dantian.store.steps import Play, Step

if TYPE_CHECKING:
    from dantian.seat.studies.best import Ranking
    from dantian.seat.studies.swept import Sweep


def _step(question: partial[Any], steps: Steps) -> tuple[Any, Steps]:
    workers = question.keywords.get("workers", HERE).for_a_step(steps)
    return question(workers=workers), steps


def _forecasts(
    world: World, plays: Sequence[Play], who: Who, workers: Workers = HERE
) -> list[Odds]:
    if workers.steps:
        workers.steps.expect(len(plays))
    return [forecast(world, play, who=who, workers=workers) for play in plays]


def _query(world: World, play: Play, who: Who, workers: Workers = HERE) -> Done:
    return look(world, Order((play,), None, who), workers.steps)


@dataclass(frozen=True)
class Studies:
    """A seat's questions, each worked out from only what that seat knows."""

    _world: World
    _who: Who
    _compute: Callable[[partial[Any]], Any]

    def as_of(self, earlier: Studies) -> Studies:
        """These questions, about the campaign as it stood for those."""
        return replace(self, _world=earlier._world)

    def in_steps(self, steps: Steps | None) -> Studies:
        """The same questions, answered in a moment. Ask again until the steps are done."""
        if steps is None:
            return self

        def compute(question: partial[Any]) -> Any:
            # Another process gives back a copy.
            answer, after = self._compute(partial(_step, question, steps))
            vars(steps).update(vars(after))
            return answer

        return replace(self, _compute=compute)

    def odds(
        self,
        play: Play,
        *,
        trials: int | None = None,
        workers: Workers = HERE,
        otherwise: int | None = None,
    ) -> Odds:
        """The chance of every result: exact if it can be, else from `otherwise` trials."""
        how: dict[str, Any] = {"trials": trials, "workers": workers, "otherwise": otherwise}
        odds: Odds = self._compute(partial(forecast, self._world, play, who=self._who, **how))
        return odds

    def odds_of_each(self, plays: Sequence[Play]) -> list[Odds]:
        """Several as one question, since each question takes a whole step."""
        found: list[Odds] = self._compute(partial(_forecasts, self._world, plays, self._who))
        return found

    def query(self, play: Play) -> Done:
        """An action that only looks. `Seat.told` shows what it found."""
        done: Done = self._compute(partial(_query, self._world, play, self._who))
        return done

    def plans(self, scripts: Mapping[str, str | Sequence[Step]], **how: Any) -> list[Odds]:
        """How each named script may end. See `plans.compare` for the options."""
        from dantian.seat.studies.plans import compare

        found: list[Odds] = self._compute(
            partial(compare, self._world, scripts, who=self._who, **how)
        )
        return found

    def best(self, until: str | Sequence[str], **how: Any) -> Ranking:
        """The ballot's quickest plans to a goal. See `best.best` for the options."""
        from dantian.seat.studies.best import best

        found: Ranking = self._compute(partial(best, self._world, until, who=self._who, **how))
        return found

    def sweep(self, play: Play, vary: Sequence[str], **how: Any) -> Sweep:
        """An action's odds while values vary. See `sweep.sweep` for the options."""
        from dantian.seat.studies.sweep import sweep

        swept: Sweep = self._compute(partial(sweep, self._world, play, vary, who=self._who, **how))
        return swept
