"""Commands for play by post: the update, and dice that players can check."""

from pathlib import Path

import click

from dantian.cli.context import POSTS, Context, command, interactive, remark
from dantian.engine import Line
from dantian.errors import Illegal, Invalid
from dantian.names import listed
from dantian.numbers import counted
from dantian.render.brief import brief
from dantian.render.chapter import filled, places_in
from dantian.render.dialects import DIALECTS
from dantian.render.posts import length
from dantian.render.words import printable
from dantian.seat import Seal, Seat
from dantian.seat.posts.update import PostView
from dantian.seat.seals import proof as proofs
from dantian.sheets.document import read_text

_YES = click.Option(["--yes"], is_flag=True, help="Go on, though a secret name is in it.")


@command(
    "post",
    click.Option(["--draft", "--what-if", "draft"], is_flag=True, help="Do not mark it as posted."),
    click.Option(
        ["--again"], is_flag=True, help="Print the last update again, with anything newer."
    ),
    click.Option(["--no-sheets"], is_flag=True, help="Leave out the players' up-to-date sheets."),
    click.Option(
        ["--into"],
        type=click.Path(path_type=Path),
        metavar="CHAPTER",
        help="Print your own chapter with the update in place of {{update}}, or at its end.",
    ),
    click.Option(
        ["--webhook"],
        is_flag=False,
        flag_value="",
        metavar="[ADDRESS]",
        help="Send it to a Discord channel. The address is DANTIAN_WEBHOOK's if not given.",
    ),
    _YES,
    examples=["--format bbcode", "--into chapter.txt --out post.txt", "--again --full"],
)
def post(
    context: Context,
    draft: bool,
    again: bool,
    no_sheets: bool,
    into: Path | None,
    webhook: str | None,
    yes: bool,
) -> None:
    """Gather everything since the last post into one update, and mark it as posted.

    It is the players' version in every format. With --gm or --as it is not marked as posted.
    """
    with context.campaign() as campaign:
        seat = context.seat(campaign, posting=True)
        update = seat.posting.post(again=again, sheets=not no_sheets)
        if not (context.values["gm"] or context.values["as_"] or into):
            seat.posting.check_secrets([*update.blocks()], sure=yes)
        if webhook is not None:
            from dantian.cli.webhook import send_update

            send_update(context, campaign.chat, update, webhook)
        elif into:
            _write_chapter(context, seat, update, into, sure=yes)
        elif context.format == "text" and not context.values["full"]:
            context.print(lambda: brief(update.blocks()), update.json)
        else:
            context.show(update)
        if update.missed:
            remark(f"The last post left out things that {seat.who.viewer} knows. --again has them.")
        if not context.values["as_"] and any(
            w.question.who == "GM" for w in campaign.seat().waiting()
        ):
            remark("A question still waits for you, so this stops short. `dantian show` has it.")
        # Marked last, so that a post that could not be printed is not lost.
        if not (draft or again or context.values["gm"] or context.values["as_"]):
            seat.posting.mark_posted(update.mark)


def _write_chapter(
    context: Context, seat: Seat, update: PostView, path: Path, *, sure: bool
) -> None:
    usual = "markdown" if path.suffix.lower() in (".md", ".markdown") else "bbcode"
    format = "json" if context.values["json"] else context.values["format"] or usual
    if format not in POSTS:
        raise Invalid(f"A chapter is in {listed(POSTS, 'or')}.", field="format")
    try:
        chapter = path.read_bytes().decode()  # With any byte-order mark, and its own line ends.
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    ballot = seat.voting.ballot(prospects=True) if "ballot" in places_in(chapter) else None
    parts = update.update, update.front_page, [*ballot.blocks()] if ballot else ()
    if not (context.values["gm"] or context.values["as_"]):
        seat.posting.check_secrets(chapter, parts, sure=sure)
    context.write_exactly(text := filled(chapter, format, *parts, full=context.values["full"]))
    if length(text) > (limit := context.values["limit"] or DIALECTS[format].limit):
        remark(f"It is {length(text):,} characters, over the {limit:,} of one post, and is whole.")


@command(
    "publish",
    click.Argument(["folder"], type=click.Path(path_type=Path)),
    _YES,
    examples=["site"],
    formats=("text", "json"),
)
def publish(context: Context, folder: Path, yes: bool) -> None:
    """Write a site for readers into a folder, which any free host can serve.

    It has the front page, each update with all its dice, a log to search, charts of progress and
    the proofs of sealed dice. It holds only what all the players know.
    """
    from dantian.render.site import site_files
    from dantian.render.site.folder import write_site

    if context.values["gm"] or context.values["as_"]:
        raise Invalid("A site is always the readers' version.")
    with context.campaign() as campaign:
        files = site_files(site := campaign.reader().posting.site())
        campaign.seat().posting.check_secrets(site, sure=yes)
    write_site(folder, files)
    told = f"Published {counted(len(site.updates), 'update')}. Open {folder / 'index.html'}."
    context.print(lambda: [Line(told)], lambda: {"folder": str(folder), "files": list(files)})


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


COMMANDS = [post, publish, seal, reveal, proof, verify]
