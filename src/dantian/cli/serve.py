"""The command that opens the web table."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from dantian.cli.context import Context, campaigns_in, command, interactive, remark
from dantian.errors import Invalid
from dantian.render.words import one_line


def _chosen(context: Context) -> Path | None:
    """In a folder of several campaigns, the GM chooses on the start page."""
    try:
        return context.path()
    except Invalid:
        return None


@command(
    "serve",
    click.Option(
        ["--port"], type=click.IntRange(0, 65535), default=8765, help="8765 if not given."
    ),
    click.Option(
        ["--host"], default="127.0.0.1", help="The address to listen on; loopback if not given."
    ),
    click.Option(["--url"], help="The public address to put in links, behind an HTTPS proxy."),
    click.Option(["--no-browser"], is_flag=True, help="Do not open the GM's link."),
    click.Option(
        ["--new-links"], is_flag=True, help="Revoke every campaign's links, the GM's too."
    ),
    examples=["", "--port 8000 --url https://table.example.org"],
    formats=("text",),
)
def serve(
    context: Context, port: int, host: str, url: str | None, no_browser: bool, new_links: bool
) -> None:
    """Open the campaign in a browser. Prints the GM's link, each player's and the readers'."""
    from dantian.web.server import Server

    with ExitStack() as stack:
        path = _chosen(context)
        if path and path.suffix.lower() == ".toml":
            path = Path(stack.enter_context(TemporaryDirectory())) / "scratch.dantian"
            with context.campaign() as scratch:
                scratch.backup(path)
        server = Server(path, (host, port), url, partial(campaigns_in, Path()))
        links = server.links(renew=new_links)
        for seat, link in links:
            click.echo(f"{one_line(seat)}: {link}")
        if not server.private and not url:
            remark("Links travel unencrypted off this machine. The docs say how to add HTTPS.")
        remark("Whoever has a link has that seat. Ctrl-C closes the table.")
        if not no_browser and interactive():
            click.launch(links[0][1])
        server.run()


COMMANDS = [serve]
