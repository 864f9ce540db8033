"""What most commands share: finding the campaign, choosing the viewer, and printing."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from dantian.cli import out_file
from dantian.commands.grammar import Command
from dantian.engine import Block
from dantian.errors import Forbidden, Invalid, Refused, Unknown, Way
from dantian.names import listed
from dantian.render.text import Terminal
from dantian.seat import Campaign, Seat, View
from dantian.seat.overview import SheetView

POSTS = ("bbcode", "phpbb", "markdown", "discord")
FORMATS = ("text", "json", *POSTS)
_ASCII = str.maketrans("■□█░│─┌┬┐├┼┤└┴┘≤≥×−–▏▎▍▌▋▊▉", "#.#/|-+++++++++<>x--   ####")


def campaign_option() -> click.Option:
    return click.Option(["-c", "--campaign"], metavar="FILE", help="The campaign file.")


def output_options(formats: Sequence[str] = FORMATS) -> list[click.Parameter]:
    choice = click.Choice(formats, case_sensitive=False)
    return [
        click.Option(["--as", "as_"], metavar="NAME", help="Show only what this character knows."),
        click.Option(["--gm"], is_flag=True, help="Put the GM's secrets in a post too."),
        click.Option(["--format"], type=choice, help="How to write the output."),
        click.Option(["--json"], is_flag=True, help="Short for --format json."),
        click.Option(
            ["--limit"],
            type=click.IntRange(500),
            metavar="N",
            help="The most characters in a post.",
        ),
        click.Option(["--full"], is_flag=True, help="Put every working and die in a post."),
        click.Option(["--out"], metavar="FILE", help="Write the output to a file, as UTF-8."),
        click.Option(["--overwrite"], is_flag=True, help="Let --out replace a file of your own."),
        campaign_option(),
    ]


def command(
    name: str,
    *params: click.Parameter,
    examples: Sequence[str] = (),
    formats: Sequence[str] = FORMATS,
) -> Callable[[Callable[..., Any]], Command]:
    """A command that is not an action. Its function takes a `Context`, then its own options."""

    def build(function: Callable[..., Any]) -> Command:
        def callback(**values: Any) -> Any:
            own = {str(param.name): values[str(param.name)] for param in params}
            return function(Context(values), **own)

        shared = output_options(formats)
        built = Command(
            name,
            params=[*params, *shared],
            callback=callback,
            help=function.__doc__,
            examples=examples,
        )
        built.sections["Output"] = shared
        return built

    return build


def campaigns_in(folder: Path) -> list[Path]:
    # macOS leaves a "._NAME" beside each file on a shared drive.
    return sorted(path for path in folder.glob("*.dantian") if not path.name.startswith("._"))


@dataclass(frozen=True)
class Context:
    values: Mapping[str, Any]

    @property
    def format(self) -> str:
        return "json" if self.values["json"] else str(self.values["format"] or "text")

    def path(self) -> Path | None:
        root = click.get_current_context().find_root().params.get("campaign")
        if named := self.values.get("campaign") or root or os.environ.get("DANTIAN_CAMPAIGN"):
            return Path(named)
        found = campaigns_in(Path())
        if len(found) > 1:
            raise Invalid(f"This folder holds {listed(map(str, found))}. Say which with -c FILE.")
        return found[0] if found else None

    @contextmanager
    def campaign(self) -> Iterator[Campaign]:
        if (path := self.path()) is None:
            raise Invalid(
                "There is no campaign here. Name one with -c FILE, or start one with `dantian new`."
            )
        with Campaign.open(path) as campaign:
            if campaign.path is None:
                remark(f"{path} is a scratch campaign: nothing is saved.")
            yield campaign

    def seat(self, campaign: Campaign, *, posting: bool = False) -> Seat:
        """Whose view is printed. A post is the players' unless the GM asks for their own."""
        if self.values["as_"] and self.values["gm"]:
            raise Invalid("Give --as or --gm, not both.")
        if self.values["as_"]:
            return campaign.seat().looking_as(self.values["as_"])
        posting = (posting or self.format in POSTS) and not self.values["gm"]
        return campaign.seat().looking_as() if posting else campaign.seat()

    @contextmanager
    def offering_gm(self) -> Iterator[None]:
        """When a post cannot be made from what the players know, say how to get the GM's."""
        try:
            yield
        except Refused as error:
            if (
                isinstance(error, Forbidden | Unknown)
                and self.format in POSTS
                and not (self.values["gm"] or self.values["as_"])
            ):
                error.ways.append(Way("get your own version and not the players'", "gm"))
            raise

    def show(self, view: View, *, unfold: bool = False) -> None:
        if isinstance(view, SheetView) and self.format in POSTS:
            from dantian.seat.posts.front_page import page_of

            return self.print(lambda: page_of(view), view.json)
        return self.print(view.blocks, view.json, unfold=unfold)

    def print(
        self,
        blocks: Callable[[], Iterable[Block]],
        document: Callable[[], object],
        *,
        unfold: bool = False,
    ) -> None:
        unfold = unfold or self.values["full"]
        if self.format in POSTS:
            from dantian.render.posts import as_posts

            posts = as_posts(blocks(), self.format, self.values["limit"], full=unfold)
            rules = [f"---- post {n} of {len(posts)} ----\n\n" for n, _ in enumerate(posts, 1)]
            return self.write("\n\n".join(map(str.__add__, rules, posts) if posts[1:] else posts))
        to_file, wide = bool(self.values["out"]), unicode_output() or bool(self.values["out"])
        if self.format == "json":
            text = json.dumps(document(), ensure_ascii=not wide)
        else:
            text = (Terminal(unfold=unfold) if to_file else terminal(unfold)).render(blocks())
        if to_file:
            return self.write(text)
        return click.echo(text if wide else text.translate(_ASCII)) if text else None

    def write(self, text: str) -> None:
        """Print what is meant for a file or a paste. Off a terminal it is always UTF-8."""
        self.write_exactly(text if text.endswith("\n") or not text else text + "\n")

    def write_exactly(self, text: str) -> None:
        if not self.values["out"]:
            click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)
            return
        self.save(text.encode())

    def save(self, data: bytes) -> None:
        """Write the file that --out names."""
        out_file.write(Path(self.values["out"]), data)
        remark(f"Written to {self.values['out']}.")

    def __post_init__(self) -> None:
        """Refuse a bad --out now, before the command changes anything."""
        if not (out := self.values.get("out")):
            return
        path, campaign = Path(out), self.path()
        if path.suffix.lower() == ".dantian" or (campaign and path.resolve() == campaign.resolve()):
            raise Invalid(f"{out} is a campaign, and is never overwritten. Pick another name.")
        if path.is_dir() or not path.parent.is_dir():
            raise Invalid(f"{out} cannot be written: name a file in a folder that exists.")
        if not self.values["overwrite"]:
            out_file.check(path, _paths_in(self.values.values()))


def _paths_in(values: Iterable[object]) -> Iterator[Path]:
    for value in values:
        if isinstance(value, Path):
            yield value
        elif isinstance(value, tuple):
            yield from _paths_in(value)


def terminal(unfold: bool = False) -> Terminal:
    if not sys.stdout.isatty():
        return Terminal(unfold=unfold)
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Terminal(max(shutil.get_terminal_size().columns, 20), colour, unfold)


def unicode_output() -> bool:
    return (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"


def remark(text: str) -> None:
    """Print a note on standard error, so that it stays out of the output."""
    click.echo(text, err=True)


def interactive(*, output: bool = True) -> bool:
    """Whether someone is there to answer and, if `output` matters, has seen what was printed."""
    return sys.stdin.isatty() and (sys.stdout.isatty() or not output)
