"""Commands for play by post: the update, and dice that players can check."""

from collections.abc import Sequence
from pathlib import Path

import click

from dantian.cli.context import POSTS, Context, command, interactive, remark
from dantian.engine import Grid, Line
from dantian.errors import Illegal, Invalid
from dantian.names import listed
from dantian.numbers import counted
from dantian.render.brief import brief
from dantian.render.chapter import filled, places_in, remarks_on
from dantian.render.dialects import DIALECTS
from dantian.render.posts import length
from dantian.render.words import printable
from dantian.seat import Campaign, Seal, Seat
from dantian.seat.posts.chapters import Chapter
from dantian.seat.posts.choices import PARTS, Fate
from dantian.seat.posts.posting import Parts
from dantian.seat.posts.update import PostView
from dantian.seat.seals import proof as proofs
from dantian.sheets.document import read_text

_YES = click.Option(["--yes"], is_flag=True, help="Go on, though a secret name is in it.")
_COLUMNS = ("Entry", "Kind", "What", "It is")
_FATES = {"show": "shown", "fold": "folded", "drop": "dropped"}


def _choice(name: str, help: str) -> click.Option:
    return click.Option([f"--{name}"], multiple=True, metavar="ENTRY|KIND", help=help)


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
    click.Option(["--title"], default="", help="The chapter's title on the readers' site."),
    click.Option(
        ["--list", "listing"], is_flag=True, help="List its entries by number, and post nothing."
    ),
    _choice("drop", "Leave out an entry, or a whole kind from now on."),
    _choice("fold", "Put an entry, or a whole kind, in a spoiler."),
    _choice("show", "Put back what was dropped or folded."),
    click.Option(
        ["--because"],
        type=(click.IntRange(1), str),
        multiple=True,
        metavar="ENTRY REASON",
        help="Why an entry was corrected.",
    ),
    click.Option(
        ["--webhook"],
        is_flag=False,
        flag_value="",
        metavar="[ADDRESS]",
        help="Send it to a Discord channel. The address is DANTIAN_WEBHOOK's if not given.",
    ),
    _YES,
    examples=[
        "--format bbcode",
        "--into chapter.txt --out post.txt",
        "--draft --drop 12.3 --fold duel",
        "--again --full",
    ],
)
def post(
    context: Context,
    draft: bool,
    again: bool,
    no_sheets: bool,
    into: Path | None,
    title: str,
    listing: bool,
    drop: Sequence[str],
    fold: Sequence[str],
    show: Sequence[str],
    because: Sequence[tuple[int, str]],
    webhook: str | None,
    yes: bool,
) -> None:
    """Gather everything since the last post into one update, and mark it as posted.

    It is the players' version in every format. With --gm or --as it is not marked as posted.
    What you drop or fold is remembered, even from a draft.
    """
    for_readers = not (context.values["gm"] or context.values["as_"])
    chapter = _chapter(context, into, " ".join(title.split()))
    with context.campaign() as campaign:
        seat = context.seat(campaign, posting=True)
        fates: dict[Fate, Sequence[str]] = {"drop": drop, "fold": fold, "show": show}
        if wanted := [(what, fate) for fate, each in fates.items() for what in each]:
            seat.posting.choose(wanted)
        for entry, reason in because:
            seat.posting.give_reason(entry, reason, again=again)
        update = seat.posting.post(again=again, sheets=not no_sheets)
        if listing:
            rows = _contents(update)
            return context.print(lambda: [Grid(_COLUMNS, rows)], lambda: {"contents": rows})
        parts = (
            seat.posting.parts(update, places_in(chapter.text), chapter.format) if into else None
        )
        if for_readers:
            content = (chapter.text, parts) if parts else update.blocks()
            seat.posting.check_secrets(content, chapter.title, sure=yes)
        if webhook is not None:
            from dantian.cli.webhook import send_update

            send_update(context, campaign.chat, update, webhook)
        elif parts:
            _write_chapter(context, chapter, parts)
        elif context.format == "text" and not context.values["full"]:
            context.print(lambda: brief(update.blocks()), update.json)
        else:
            context.show(update)
        _remark_on(context, campaign, seat, update, draft=draft and not again)
        # Marked last, so that a post that could not be printed is not lost.
        if for_readers and not draft and again:
            seat.posting.revise(chapter)
        elif for_readers and not draft:
            seat.posting.mark_posted(update.mark, chapter)
    return None


def _contents(update: PostView) -> tuple[tuple[str, ...], ...]:
    entries = ((i.number, i.kind, i.title[:60], _FATES[i.fate]) for i in update.items)
    parts = (("", k, PARTS[k], _FATES[update.choices.fate(k)]) for k in update.parts)
    return *entries, *parts


def _remark_on(
    context: Context, campaign: Campaign, seat: Seat, update: PostView, *, draft: bool
) -> None:
    if update.missed:
        remark(f"The last post left out things that {seat.who.viewer} knows. --again has them.")
    if context.values["as_"]:
        return
    if any(waiting.question.who == "GM" for waiting in campaign.seat().waiting()):
        remark("A question still waits for you, so this stops short. `dantian show` has it.")
    for each in update.corrected:
        if not (each.reason or each.follows):
            way = f'{"" if draft else "--again "}--because {each.entry} "REASON"'
            remark(f"A correction has no reason. `dantian post {way}` gives it one.")


def _chapter(context: Context, path: Path | None, title: str) -> Chapter:
    if path is None:
        return Chapter(title=title)
    usual = "markdown" if path.suffix.lower() in (".md", ".markdown") else "bbcode"
    format = "json" if context.values["json"] else context.values["format"] or usual
    if format not in POSTS:
        raise Invalid(f"A chapter is in {listed(POSTS, 'or')}.", field="format")
    try:
        # With any byte-order mark, and its own line ends.
        return Chapter(path.read_bytes().decode(), format, title)
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def _write_chapter(context: Context, chapter: Chapter, parts: Parts) -> None:
    text = filled(chapter.text, chapter.format, *parts, full=context.values["full"])
    context.write_exactly(text)
    if (title := chapter.headed()[0]) != chapter.title:
        remark(f'Its title on the readers\' site is "{printable(title)}". --title gives another.')
    for told in remarks_on(chapter.text):
        remark(printable(told))
    if length(text) > (limit := context.values["limit"] or DIALECTS[chapter.format].limit):
        remark(f"It is {length(text):,} characters, over the {limit:,} of one post, and is whole.")


@command(
    "publish",
    click.Argument(["folder"], type=click.Path(path_type=Path)),
    click.Option(
        ["--odds-from"],
        type=click.Path(path_type=Path),
        metavar="FOLDER",
        help="The built browser edition. With it, readers can ask for odds on the site.",
    ),
    _YES,
    examples=["site"],
    formats=("text", "json"),
)
def publish(context: Context, folder: Path, odds_from: Path | None, yes: bool) -> None:
    """Write a site for readers into a folder, which any free host can serve.

    It has the front page, each chapter with all its dice, the cast, a log to search, charts of
    progress and the proofs of sealed dice. It holds only what has been posted.
    """
    from dantian.render.site import site_files
    from dantian.render.site.engine import engine_files
    from dantian.render.site.folder import write_site

    if context.values["gm"] or context.values["as_"]:
        raise Invalid("A site is always the readers' version.")
    if odds_from and not (odds_from / "files.js").is_file():
        cause = f"{odds_from} is not the browser edition, which `tasks.py app` builds in dist/app."
        raise Invalid(cause, field="odds_from")
    with context.campaign() as campaign:
        site = campaign.reader().posting.site()
        known = campaign.reader().posting.known() if odds_from else ""
        campaign.seat().posting.check_secrets(site, known, sure=yes)
        unposted = campaign.seat().looking_as().posting.post(sheets=False)
    files: dict[str, str | bytes] = {**site_files(site, odds=bool(odds_from))}
    if odds_from:
        files |= engine_files(lambda name: (odds_from / name).read_bytes(), known)
    write_site(folder, files)
    if unposted.items or unposted.parts:
        remark("What you have played since the last post is not on the site. Post it first.")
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
