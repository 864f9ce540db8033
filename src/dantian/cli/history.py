"""Commands on the log."""

import json
from collections.abc import Sequence

import click
from msgspec import structs

from dantian.cli import WAITING
from dantian.cli.context import FORMATS, Context, command
from dantian.seat import Amend, Redo, Undo


@command(
    "log",
    click.Option(
        ["-n", "--last"],
        type=click.IntRange(1),
        metavar="N",
        help="How many entries; 20 if not given.",
    ),
    click.Option(
        ["--from", "first"], type=click.IntRange(1, 2**62), metavar="ENTRY", help="Start here."
    ),
    click.Option(
        ["--to", "final"], type=click.IntRange(1, 2**62), metavar="ENTRY", help="End here."
    ),
    click.Option(
        ["--all", "whole"], is_flag=True, help="Every entry, as CSV and JSON Lines give anyway."
    ),
    click.Option(["--search"], metavar="WORDS", help="Only entries with these words or names."),
    click.Option(["--unfold"], is_flag=True, help="Show quiet stretches in full."),
    examples=[
        "-n 5",
        '--search "heron lan"',
        "--from 12 --to 20 --format bbcode",
        "--format csv --out log.csv",
    ],
    formats=(*FORMATS, "csv", "jsonl"),
)
def log(
    context: Context,
    last: int | None,
    first: int | None,
    final: int | None,
    whole: bool,
    search: str | None,
    unfold: bool,
) -> None:
    """Show the log, oldest first. Undone and amended entries stay in it, marked."""
    every = last is None and (first or whole or context.format in ("csv", "jsonl"))
    with context.campaign() as campaign:
        view = context.seat(campaign).log(
            None if every else last or 20, first=first or 1, last=final, search=search
        )
        if context.format == "csv":
            from dantian.render.spreadsheet import as_csv

            context.write(as_csv(view.rows()))
        elif context.format == "jsonl":
            context.write("".join(json.dumps(entry.json()) + "\n" for entry in view.entries))
        else:
            context.show(view, unfold=unfold)


def _move(context: Context, request: Undo | Redo) -> None:
    with context.campaign() as campaign:
        context.show(context.seat(campaign).request(request))


_BECAUSE = click.Option(
    ["--because"], default="", metavar="REASON", help="Why, for the correction in the next post."
)


@command("undo", _BECAUSE)
def undo(context: Context, because: str) -> None:
    """Take back the last entry. Its dice stay in the log, marked."""
    _move(context, Undo(because))


@command("redo")
def redo(context: Context) -> None:
    """Restore what was last undone, with the same dice."""
    _move(context, Redo())


@command(
    "amend",
    click.Argument(["words"], nargs=-1, metavar="[ENTRY] [CORRECTIONS]..."),
    click.Option(["--line"], type=int, metavar="N", help="Which line, if the entry is a script."),
    click.Option(["--without"], multiple=True, metavar="OPTION", help="Take an option away."),
    _BECAUSE,
    click.Option(["--what-if"], is_flag=True, help="Show the result and save nothing."),
    click.Option(
        ["--replay"], is_flag=True, help="Let entries from an earlier release get other results."
    ),
    examples=["--aspect fire", "12 --line 3 --without hurry"],
)
def amend(
    context: Context,
    words: Sequence[str],
    line: int | None,
    without: Sequence[str],
    because: str,
    what_if: bool,
    replay: bool,
) -> int:
    """Correct the last action, or an earlier entry, on the dice it had.

    Give the action's own options as they should have been; each replaces the old one. Only
    missing dice are drawn, and dropped ones are shown; --dice gives the missing faces, or all of
    them anew. Later entries that depend on it are played again on their dice.
    One undo takes the whole amendment back.
    """
    from dantian.commands.correction import read_amendment

    number = int(words[0]) if words and words[0].isdecimal() else None
    with context.campaign() as campaign:
        seat = context.seat(campaign)
        entry, old = campaign.seat().asked_for(number, line or 0)
        args, options = read_amendment(seat.action(old.action), words[number is not None :])
        request = Amend(entry, args, tuple(without), line=line or 0, replay=replay, **options)
        request = structs.replace(request, because=because)
        context.show(view := seat.request(request, what_if=what_if))
    return WAITING if view.asks else 0


amend.ignore_unknown_options = True

COMMANDS = [log, undo, redo, amend]
