"""Commands for a quest's vote: the ballot, and the plan that won."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from dantian.cli.actions import play
from dantian.cli.context import POSTS, Context, command, interactive, remark
from dantian.cli.odds import ODDS_FORMATS, simulation_options
from dantian.commands.grammar import call_options, options_in
from dantian.errors import Field, Illegal, Invalid, Way
from dantian.names import listed
from dantian.render.words import one_line
from dantian.seat import Campaign, Script
from dantian.sheets.document import decode, read_text


@command(
    "ballot",
    click.Argument(["file"], type=click.Path(path_type=Path), required=False),
    click.Option(
        ["--picks"], type=click.IntRange(1, 1000), metavar="N", help="The most a plan may pick."
    ),
    click.Option(["--no-odds"], is_flag=True, help="Leave out each option's prospects."),
    click.Option(["--draft", "--what-if", "draft"], is_flag=True, help="Do not remember it."),
    click.Option(["--again"], is_flag=True, help="Print the ballot that is remembered."),
    examples=["--out ballot.txt", "ballot.txt --picks 3 --format bbcode"],
)
def ballot(
    context: Context, file: Path | None, picks: int | None, no_odds: bool, draft: bool, again: bool
) -> None:
    """Print the next vote ready to paste, and remember its options.

    In FILE each option is a line such as "[ ] Scout the marsh", with its commands under it.
    A ___ in both is a blank for the voter to fill.
    With no file, it drafts one from what the players' characters can do, for you to edit.
    """
    if again and (file or picks):
        raise Invalid("The ballot that is remembered has its own options and picks.")
    with context.campaign() as campaign:
        voting = context.seat(campaign).voting
        if again:
            if (view := voting.ballot(prospects=not no_odds)) is None:
                raise Illegal("There is no ballot yet.", Way("draft one", "again", without=True))
            return context.show(view)
        text = read_text(file) if file else voting.draft()
        to_edit = not file and context.format == "text"
        if to_edit and not (picks or draft) and voting.ballot():
            remark("This is only a draft. The ballot that is remembered still stands.")
            return context.write(text)
        view = voting.open(text, picks, prospects=not no_odds, what_if=draft)
        if to_edit:
            return context.write(text)
        context.show(view)
        checked = campaign.seat().voting.open(text, picks, prospects=False, what_if=True)
    for option in (option for option in checked.options if option.refusal):
        remark(one_line(f'"{option.label}" would be refused just now. {option.refusal}'))
    return None


@command(
    "vote",
    click.Argument(["file"], type=click.Path(path_type=Path, allow_dash=True)),
    click.Option(["--plan"], metavar="NAME", help="Play this entry, whatever its count."),
    click.Option(["--preview"], is_flag=True, help="List what would be played, and roll nothing."),
    click.Option(
        ["--change"],
        multiple=True,
        metavar="LINE=WORDS",
        help='Other words for a line of the preview; or skip, narrate or "command: ...". '
        "Repeatable.",
    ),
    click.Option(
        ["--overrule"], is_flag=True, help="Play it even if it breaks the ballot's limits."
    ),
    click.Option(["--phrase"], is_flag=True, help="Make the plan the seal's new phrase."),
    click.Option(["--what-if"], is_flag=True, help="Show the result and save nothing."),
    click.Option(["--odds"], is_flag=True, help="Compare the plans in the paste, and play none."),
    click.Option(
        ["--watch"], multiple=True, metavar="NAME.FIELD", help="A value to compare. Repeatable."
    ),
    *simulation_options(),
    *call_options(),
    examples=[
        "tally.txt --preview",
        'tally.txt --change "2=Scout the marsh x2" --change 3=skip',
        'tally.txt --plan "Wet Feet" --phrase',
        "tally.txt --odds",
    ],
    formats=ODDS_FORMATS,
)
def vote(context: Context, file: Path, plan: str | None, phrase: bool, **values: Any) -> int:
    """Play the winner of the tally that was pasted into FILE, as one turn with one undo.

    A tie, a write-in or an unclear line is asked about before any die is rolled. With - for FILE,
    the paste is read from the keyboard or a pipe.
    """
    text = decode(sys.stdin.buffer.read(), "The paste") if str(file) == "-" else read_text(file)
    given, what_if = Script((), **options_in(values)), values["what_if"]
    changes, overrule = _changes(values["change"]), values["overrule"]
    comparing = values["odds"] or values["simulate"] is not None
    if not comparing and (values["watch"] or context.format in ("csv", "svg")):
        raise Invalid("That is for comparing plans.", Way("compare them", "odds"))
    if comparing and (plan or phrase or changes or given != Script((), seed=given.seed)):
        raise Invalid("Comparing plans plays none of them, so it takes no plan, phrase or dice.")
    with context.campaign() as campaign:
        if comparing:
            return _compare(context, campaign, text, seed=given.seed, watch=values["watch"])
        voting = context.seat(campaign).voting
        if values["preview"]:
            context.show(voting.preview(text, plan, changes=changes))
            return 0
        if context.format == "text" and not what_if and str(file) != "-" and interactive():
            context.show(voting.preview(text, plan, changes=changes))
            if not click.confirm("Play it?", default=True):
                remark("Nothing was played. To change a line, add --change.")
                return 0
        turn = voting.vote(
            text,
            plan,
            changes=changes,
            overrule=overrule,
            given=given,
            phrase=phrase,
            what_if=what_if,
        )
        if (status := play(context, campaign, turn)) and context.format in POSTS:
            remark("Readers are not shown a question for the GM. `dantian show` has it.")
        return status


def _changes(given: Sequence[str]) -> dict[int, str]:
    changes = {}
    for number, _, words in (text.partition("=") for text in given):
        if not (number.strip().isdecimal() and words.strip()) or int(number) in changes:
            cause = 'Give each line once, by its number in the preview, as in "2=skip".'
            raise Invalid(cause).within(Field("change"))
        changes[int(number)] = words
    return changes


def _compare(context: Context, campaign: Campaign, text: str, **how: Any) -> int:
    from dantian.cli.studies import show_plans

    seat = context.seat(campaign)
    plans = seat.voting.plans(text)
    for plan in (plan for plan in plans if plan.unclear):
        lines = listed(f'"{line}"' for line in plan.unclear)
        remark(one_line(f"{plan.title} is weighed without what is not on the ballot: {lines}."))
    # What is secret would tell on itself in odds that are meant for readers.
    told = {p.title: [s for s in p.steps if not (s.secret and seat.who.viewer)] for p in plans}
    if not (scripts := {title: steps for title, steps in told.items() if steps}):
        raise Invalid("No plan in the paste has anything to roll.")
    show_plans(context, seat, scripts, **how)
    return 0


COMMANDS = [ballot, vote]
