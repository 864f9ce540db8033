"""Commands that compare plans, sweep for balance and weigh luck."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click
from msgspec import structs

from dantian.cli.context import Context, command
from dantian.cli.odds import (
    ODDS_FORMATS,
    refined,
    refined_odds,
    show_odds,
    simulation_options,
    trial_seed_option,
)
from dantian.errors import Invalid
from dantian.seat import Campaign, Play, Seat, Step
from dantian.sheets.document import read_text


def show_plans(
    context: Context, seat: Seat, scripts: Mapping[str, str | Sequence[Step]], **how: Any
) -> None:
    from dantian.cli.workers import workers

    with workers(context.values["workers"]) as pool, context.offering_gm():
        how |= {"trials": context.values["simulate"], "workers": pool}
        found = refined_odds(lambda steps: seat.studies.in_steps(steps).plans(scripts, **how))
    show_odds(context, found)


@command(
    "plan",
    click.Argument(["scripts"], nargs=-1, type=click.Path(path_type=Path)),
    click.Option(
        ["--do"],
        multiple=True,
        metavar="COMMAND",
        help="A line of one more plan, in place of a file.",
    ),
    click.Option(
        ["--until"],
        multiple=True,
        metavar="GOAL",
        help='Repeat until this holds, such as "NAME.FIELD>=N". Join goals with "and" and "or".',
    ),
    click.Option(["--ballot"], is_flag=True, help="Find the ballot's quickest plan to the goal."),
    click.Option(["--picks"], type=int, metavar="N", help="Picks a vote, if not the ballot's."),
    click.Option(
        ["--effort"],
        type=click.FloatRange(0.1, 100),
        metavar="N",
        help="Search the ballot N times as long.",
    ),
    click.Option(
        ["--watch"], multiple=True, metavar="NAME.FIELD", help="A value to report. Repeatable."
    ),
    click.Option(
        ["--cap"], type=int, default=100, metavar="N", help="The most repeats; 100 if not given."
    ),
    trial_seed_option(),
    *simulation_options(),
    examples=[
        "train.txt explore.txt",
        """--do "unending cycle Zi --at Forge" --do "unending week" --until "Zi.anam>=36\"""",
        '--ballot --until "anam>=36 and money>=20"',
    ],
    formats=ODDS_FORMATS,
)
def plan(
    context: Context,
    scripts: Sequence[Path],
    do: Sequence[str],
    ballot: bool,
    picks: int | None,
    effort: float | None,
    simulate: object,
    workers: object,
    **how: Any,
) -> None:
    """Compare scripts by how they may end, or by how many repeats each takes to reach a goal.

    Nothing is saved. Without --watch it reports whatever a plan changes. A line that the rules
    refuse is skipped, and one that begins "if GOAL:" or "unless GOAL:" has a condition.

    With --ballot it searches the remembered ballot, and a script is what follows each vote.
    """
    texts = {
        path.stem if len({p.stem for p in scripts}) == len(scripts) else str(path): read_text(path)
        for path in scripts
    }
    texts |= {"; ".join(do): "\n".join(do)} if do else {}
    if ballot or picks is not None or effort:
        after = "\n".join(texts.values()) if texts else None
        return _show_best(context, after=after, picks=picks, effort=effort or 1, **how)
    if not texts:
        raise Invalid("Give one or more scripts, the lines of one with --do, or --ballot.")
    with context.campaign() as campaign:
        return show_plans(context, context.seat(campaign), texts, **how)


def _show_best(context: Context, until: Sequence[str], **how: Any) -> None:
    from dantian.cli.workers import workers
    from dantian.seat.studies.best import Ranking

    with context.campaign() as campaign:
        studies = context.seat(campaign).studies
    with workers(context.values["workers"]) as pool, context.offering_gm():
        how |= {"trials": context.values["simulate"], "workers": pool}
        ranking = refined(lambda steps: studies.in_steps(steps).best(until, **how), Ranking.so_far)
    if context.format in ("csv", "svg"):
        show_odds(context, [plan.odds for plan in ranking.plans])
    else:
        context.print(ranking.blocks, ranking.json)


@command(
    "sweep",
    click.Argument(["words"], nargs=-1, required=True, metavar="GAME ACTION ..."),
    click.Option(
        ["--vary"],
        multiple=True,
        required=True,
        metavar="WHAT=VALUES",
        help="NAME.FIELD, rules.KEY or an option; then 1..5, 0.5..2:0.25 or a,b,c. Repeatable.",
    ),
    click.Option(
        ["--result"], multiple=True, metavar="FIELD", help="Report only this. Repeatable."
    ),
    click.Option(
        ["--watch"], multiple=True, metavar="NAME.FIELD", help="A value to report. Repeatable."
    ),
    trial_seed_option(),
    *simulation_options(),
    examples=[
        'unending duel "Zi Chen" "Teng Huan" --vary "Teng Huan.anam=8..24:4" --result winner'
    ],
    formats=ODDS_FORMATS,
)
def sweep(
    context: Context,
    words: Sequence[str],
    vary: Sequence[str],
    result: Sequence[str],
    watch: Sequence[str],
    seed: int | None,
    simulate: int | None,
    workers: int | None,
) -> None:
    """An action's odds while a sheet's field, one of its options or a house rule varies."""
    from dantian.chance.odds_data import odds_json
    from dantian.cli.workers import workers as pool_of
    from dantian.commands.script import read_command
    from dantian.games import load_game
    from dantian.render.spreadsheet import as_csv
    from dantian.render.svg import charts_svg
    from dantian.seat.studies.swept import Sweep

    opening = context.campaign() if context.path() else Campaign.blank(None, load_game(words[0]))
    with opening as campaign:
        studies = context.seat(campaign).studies
    step = read_command(words, campaign.game, whole=False)
    if not isinstance(step, Play):
        raise Invalid("Give an action, not an answer.")
    with pool_of(workers) as pool, context.offering_gm():
        play = structs.replace(step, seed=seed)
        how = {"fields": result, "watch": watch, "trials": simulate, "workers": pool}
        swept = refined(
            lambda steps: studies.in_steps(steps).sweep(play, vary, **how), Sweep.so_far
        )
    if context.format in ("csv", "svg"):
        context.write(
            as_csv(swept.rows()) if context.format == "csv" else charts_svg(swept.blocks())
        )
    else:
        points = [{"values": values} | odds_json(odds) for values, odds in swept.points]
        context.print(
            swept.blocks, lambda: {"vary": [d.target for d in swept.dials], "points": points}
        )


sweep.ignore_unknown_options = True


@command(
    "luck",
    click.Argument(["name"]),
    click.Option(["--since"], metavar="POST", help='Only after this post: its number, or "last".'),
    examples=['"Lan Yue"', '"Lan Yue" --since last --format bbcode'],
)
def luck(context: Context, name: str, since: str | None) -> None:
    """Say how a character's dice have run against their exact odds."""
    with context.campaign() as campaign:
        context.show(context.seat(campaign).luck(name, since=since))


COMMANDS = [plan, sweep, luck]
