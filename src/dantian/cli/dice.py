"""The odds of dice expressions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import click

from dantian.cli.context import Context, command
from dantian.cli.odds import (
    ODDS_FORMATS,
    refined_odds,
    show_odds,
    simulation_options,
    trial_seed_option,
)

if TYPE_CHECKING:
    from dantian.chance.simulate import Workers
    from dantian.chance.spread import Odds
    from dantian.engine.steps import Steps


@command(
    "odds",
    click.Argument(["expressions"], nargs=-1, required=True),
    click.Option(["--exact"], is_flag=True, help="Give fractions."),
    trial_seed_option(),
    *simulation_options(),
    examples=["40d10s7", '2d20kh1 "1d20+5" --format svg', "4d6kh3 --exact"],
    formats=ODDS_FORMATS,
)
def odds(
    context: Context,
    expressions: Sequence[str],
    exact: bool,
    seed: int | None,
    simulate: int | None,
    workers: int | None,
) -> None:
    """The odds of an expression, or of several side by side. Quote each one that has spaces."""
    from dantian.chance.expression import expression_odds
    from dantian.cli.workers import workers as pool_of

    texts = dict.fromkeys(expressions)

    def ask(pool: Workers, steps: Steps | None) -> list[Odds]:
        if steps:
            pool = pool.for_a_step(steps)
            steps.expect(len(texts))
        return [
            expression_odds(text, fractions=exact, trials=simulate, seed=seed, workers=pool)
            for text in texts
        ]

    with pool_of(workers) as pool:
        compared = refined_odds(partial(ask, pool))
    show_odds(context, compared, fractions=exact)


COMMANDS = [odds]
