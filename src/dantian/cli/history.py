"""Commands on the log."""

import json
from collections.abc import Sequence

import click

from dantian.campaign.amend import amend as amend_entry
from dantian.campaign.amend import entry_to_amend, untyped
from dantian.campaign.seat import Seat, discreetly
from dantian.campaign.views import log as pages
from dantian.campaign.views.entries import entry_json
from dantian.cli import WAITING
from dantian.cli.context import FORMATS, Context, command, write
from dantian.commands.correction import corrected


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
    click.Option(["--unfold"], is_flag=True, help="Show quiet stretches in full."),
    examples=["-n 5", "--from 12 --to 20 --format bbcode", "--format csv > log.csv"],
    formats=(*FORMATS, "csv", "jsonl"),
)
def log(
    context: Context,
    last: int | None,
    first: int | None,
    final: int | None,
    whole: bool,
    unfold: bool,
) -> None:
    """Show the log, oldest first. Undone and amended entries stay in it, marked."""
    with context.campaign() as campaign, campaign.store.reading():
        viewer = context.viewer(campaign.world())
        if last is None and (first or whole or context.format in ("csv", "jsonl")):
            entries = pages.stretch(campaign.history, viewer, first or 1, final)
        else:
            entries = pages.latest(campaign.history, viewer, last or 20, final, first or 1)
    if context.format == "csv":
        from dantian.render.spreadsheet import as_csv

        write(as_csv(pages.log_rows(entries, viewer)))
    elif context.format == "jsonl":
        for entry in entries:
            write(json.dumps(entry_json(entry, viewer)))
    else:
        context.show(
            pages.log_blocks(entries, viewer),
            lambda: {"entries": [entry_json(entry, viewer) for entry in entries]},
            unfold=unfold,
        )


def _move(context: Context, *, forwards: bool) -> None:
    with context.campaign() as campaign:
        viewer = context.viewer(campaign.world())
        left, entered = campaign.redo() if forwards else campaign.undo()
    context.show(
        pages.move_blocks(left, entered, viewer), lambda: pages.move_json(left, entered, viewer)
    )


@command("undo")
def undo(context: Context) -> None:
    """Take back the last entry. Its dice stay in the log, marked."""
    _move(context, forwards=False)


@command("redo")
def redo(context: Context) -> None:
    """Restore what was last undone, with the same dice."""
    _move(context, forwards=True)


@command(
    "amend",
    click.Argument(["words"], nargs=-1, metavar="[ENTRY] [CORRECTIONS]..."),
    click.Option(["--line"], type=int, metavar="N", help="Which line, if the entry is a script."),
    click.Option(["--without"], multiple=True, metavar="OPTION", help="Take an option away."),
    click.Option(["--what-if"], is_flag=True, help="Show the result and save nothing."),
    examples=["--aspect fire", "12 --line 3 --without hurry"],
)
def amend(
    context: Context, words: Sequence[str], line: int | None, without: Sequence[str], what_if: bool
) -> int:
    """Correct the last action, or an earlier entry, on the dice it had.

    Give the action's own options as they should have been; each replaces the old one. Only
    missing dice are drawn, and dropped ones are shown; --dice gives the missing faces, or all of
    them anew. Later entries are rerun on their dice.
    One undo takes the whole amendment back.
    """
    number = int(words[0]) if words and words[0].isdecimal() else None
    with context.campaign() as campaign:
        viewer = context.viewer(campaign.world())
        with campaign.store.reading():
            entry = entry_to_amend(campaign.history, number)
        calls = corrected(untyped(entry), campaign.game, words[number is not None :], line, without)
        seat = Seat(viewer if context.values["as_"] else None)
        with discreetly(seat, (), campaign.world()):
            amended = amend_entry(campaign, entry, calls, what_if=what_if)
    context.show(amended.blocks(viewer), lambda: amended.json(viewer))
    return WAITING if amended.waits else 0


amend.ignore_unknown_options = True

COMMANDS = [log, undo, redo, amend]
