"""Commands for play by post: the update, and dice that players can check."""

from pathlib import Path

import click

from dantian.campaign.document import read_text
from dantian.campaign.seat import players
from dantian.cli.actions import show_entry
from dantian.cli.context import Context, command, interactive, remark, write
from dantian.engine import Block, Heading, Line
from dantian.errors import Illegal
from dantian.forum import post as posts
from dantian.forum import proof as proofs
from dantian.forum import sealing
from dantian.names import listed
from dantian.render.words import printable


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
        world, own = campaign.world(), context.values["gm"] or context.values["as_"]
        update = posts.gather(
            campaign, context.viewer(world) if own else players(world), again=again
        )
        context.show(update.blocks(sheets=not no_sheets), update.json)
        # Marked last, so that a post that could not be printed is not lost.
        if not (draft or again or own):
            posts.mark_posted(campaign, update.mark)


@command(
    "seal",
    click.Option(["--phrase"], help="What the players chose after the commitment was posted."),
    examples=["--format bbcode", '--phrase "Plan: Cycle at the forge (post 412)"'],
)
def seal(context: Context, phrase: str | None) -> None:
    """Seal the dice and print the commitment to post; then enter the players' phrase."""
    with context.campaign() as campaign:
        entry = sealing.seal(campaign) if phrase is None else sealing.set_phrase(campaign, phrase)
    show_entry(context, entry, None)


@command(
    "reveal",
    click.Option(["--yes"], is_flag=True, help="Go on even if secret rolls' dice become known."),
    examples=["> proof.json"],
    formats=("json",),
)
def reveal(context: Context, yes: bool) -> None:
    """End the seal and print its proof. Run again, it prints the same proof."""
    with context.campaign() as campaign:
        if (secret := sealing.still_secret(campaign)) and not yes:
            told = "The proof shows the dice of these secret rolls, though not their purpose:"
            told = "\n  ".join([told, *secret])
            if not interactive(output=False):
                raise Illegal(f"{told}\nAdd --yes to go on.")
            remark(printable(told))
            click.confirm("Reveal them?", abort=True, err=True)
        write(str(sealing.reveal(campaign)))


@command(
    "verify",
    click.Argument(["file"], type=click.Path(path_type=Path)),
    click.Option(["--commitment"], metavar="SHA256", help="The commitment as it was posted."),
    examples=["proof.json"],
    formats=("text", "json"),
)
def verify(context: Context, file: Path, commitment: str | None) -> None:
    """Check a proof of sealed dice. It needs no campaign."""
    proof = proofs.read_proof(read_text(file))
    proofs.verify(proof, commitment)
    uses = listed(f"{count} {use}" for use, count in proof.uses.items())
    blocks: list[Block] = [
        Heading("The proof holds"),
        Line(f"{len(proof.dice)} dice came from the stream, in order, with none skipped: {uses}."),
        Line("Compare the commitment, the phrases and the public dice with those in the thread."),
        Line(f"Commitment: {proof.commitment}"),
        *(Line(f"Phrase: {phrase}") for phrase in proof.phrases),
        *map(Line, proof.public_rolls()),
    ]
    found = {"valid": True, "commitment": proof.commitment, "phrases": proof.phrases}
    context.show(blocks, lambda: found | {"dice": len(proof.dice), "uses": proof.uses})


COMMANDS = [post, seal, reveal, verify]
