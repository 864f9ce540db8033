"""Commands for play by post: the update, and dice that players can check."""

from pathlib import Path

import click

from dantian.cli.context import Context, command, interactive, remark
from dantian.errors import Illegal
from dantian.render.words import printable
from dantian.seat import Seal
from dantian.seat import proof as proofs
from dantian.sheets.document import read_text


@command(
    "post",
    click.Option(["--draft", "--what-if", "draft"], is_flag=True, help="Do not mark it as posted."),
    click.Option(
        ["--again"], is_flag=True, help="Print the last update again, with anything newer."
    ),
    click.Option(["--no-sheets"], is_flag=True, help="Leave out the players' up-to-date sheets."),
    examples=["--format bbcode", "--again --format discord"],
)
def post(context: Context, draft: bool, again: bool, no_sheets: bool) -> None:
    """Gather everything since the last post into one update, and mark it as posted.

    It is the players' version in every format. With --gm or --as it is not marked as posted.
    """
    with context.campaign() as campaign:
        posting = context.seat(campaign, posting=True).posting
        context.show(update := posting.post(again=again, sheets=not no_sheets))
        # Marked last, so that a post that could not be printed is not lost.
        if not (draft or again or context.values["gm"] or context.values["as_"]):
            posting.mark_posted(update.mark)


@command(
    "seal",
    click.Option(["--phrase"], help="What the players chose after the commitment was posted."),
    examples=["--format bbcode", '--phrase "Plan: Cycle at the forge (post 412)"'],
)
def seal(context: Context, phrase: str | None) -> None:
    """Seal the dice and print the commitment to post; then enter the players' phrase."""
    with context.campaign() as campaign:
        context.show(campaign.seat().request(Seal(phrase)))


@command(
    "reveal",
    click.Option(["--yes"], is_flag=True, help="Go on even if secret rolls' dice become known."),
    examples=["--out proof.json"],
    formats=("json",),
)
def reveal(context: Context, yes: bool) -> None:
    """End the seal and print its proof. Run again, it prints the same proof."""
    with context.campaign() as campaign:
        posting = campaign.seat().posting
        try:
            proof = posting.reveal(sure=yes)
        except Illegal as error:
            if error.field != "yes" or not interactive(output=False):
                raise
            remark(printable(error.cause))
            click.confirm("Reveal them?", abort=True, err=True)
            proof = posting.reveal(sure=True)
        context.write(str(proof))


@command(
    "proof",
    click.Argument(["seal"], type=int, required=False),
    examples=["--out proof.json", "2 --out second-arc.json"],
    formats=("json",),
)
def proof(context: Context, seal: int | None) -> None:
    """Print again the proof of the last seal that was opened, or of an earlier one by number."""
    with context.campaign() as campaign:
        context.write(str(campaign.seat().posting.proof(seal)))


@command(
    "verify",
    click.Argument(["file"], type=click.Path(path_type=Path)),
    click.Option(["--commitment"], metavar="SHA256", help="The commitment as it was posted."),
    examples=["proof.json"],
    formats=("text", "json"),
)
def verify(context: Context, file: Path, commitment: str | None) -> None:
    """Check a proof of sealed dice. It needs no campaign."""
    context.show(proofs.verify(proofs.read_proof(read_text(file, proofs.MOST_BYTES)), commitment))


COMMANDS = [post, seal, reveal, proof, verify]
