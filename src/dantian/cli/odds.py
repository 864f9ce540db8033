"""Printing odds, in any format."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

import click

from dantian.cli.context import FORMATS, Context

if TYPE_CHECKING:
    from dantian.chance.spread import Odds
    from dantian.engine.steps import Steps

T = TypeVar("T")

ODDS_FORMATS = (*FORMATS, "csv", "svg")


def trial_seed_option() -> click.Option:
    return click.Option(["--seed"], type=int, metavar="N", help="Repeatable trials.")


def simulation_options() -> list[click.Parameter]:
    return [
        click.Option(["--simulate"], type=int, metavar="N", help="The odds, from N trials."),
        click.Option(
            ["--workers"],
            type=click.IntRange(1, 61),
            metavar="N",
            help="Processes; all cores if not given.",
        ),
    ]


def refined(ask: Callable[[Steps | None], T], so_far: Callable[[T], str]) -> T:
    """At a terminal, tell the answer so far while it is refined. Ctrl-C settles for that.

    Elsewhere it is asked once, with no steps.
    """
    from dantian.engine.steps import Steps
    from dantian.render.words import printable

    if not sys.stderr.isatty():
        return ask(None)
    steps, width = Steps(), shutil.get_terminal_size().columns - 1
    found = ask(steps)
    if steps.done:
        return found
    with suppress(KeyboardInterrupt):
        click.echo("Refining. Ctrl-C settles for the answer so far.", err=True)
        while not steps.done:
            told = printable(so_far(found))
            click.echo(textwrap.fill(told, width, subsequent_indent="  "), err=True)
            found = ask(steps)
    return found


def refined_odds(ask: Callable[[Steps | None], list[Odds]]) -> list[Odds]:
    from dantian.chance.summary import so_far

    return refined(ask, lambda found: so_far(*found))


def show_odds(context: Context, compared: Sequence[Odds], *, fractions: bool = False) -> None:
    from dantian.chance.odds_data import odds_json, odds_rows
    from dantian.chance.odds_text import fraction_blocks, odds_blocks

    if context.format == "csv":
        from dantian.render.spreadsheet import as_csv

        context.write(as_csv(odds_rows(*compared)))
    elif context.format == "svg":
        from dantian.render.svg import charts_svg

        context.write(charts_svg(odds_blocks(*compared)))
    else:
        blocks = [b for odds in compared for b in fraction_blocks(odds)] if fractions else None

        def document() -> object:
            each = [odds_json(odds) for odds in compared]
            return each[0] if len(each) == 1 else {"compared": each}

        context.print(lambda: blocks or odds_blocks(*compared), document)
