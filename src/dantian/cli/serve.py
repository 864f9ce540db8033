"""The command that opens the web table."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from dantian.cli.context import Context, command, interactive, remark
from dantian.render.words import one_line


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
    click.Option(["--new-links"], is_flag=True, help="Revoke every link, the GM's too."),
    examples=["", "--port 8000 --url https://table.example.org"],
    formats=("text",),
)
def serve(
    context: Context, port: int, host: str, url: str | None, no_browser: bool, new_links: bool
) -> None:
    """Open the campaign in a browser. Prints the GM's link, then one for each player."""
    from dantian.web.server import Server

    with ExitStack() as stack:
        path = context.path()
        if path and path.suffix.lower() == ".toml":
            path = Path(stack.enter_context(TemporaryDirectory())) / "scratch.dantian"
            with context.campaign() as scratch:
                scratch.backup(path)
        server = Server(path, host, port, url)
        links = server.links(renew=new_links)
        for seat, link in links.items():
            click.echo(f"{one_line(seat) or 'GM'}: {link}")
        if not server.private and not url:
            remark("Links travel unencrypted off this machine. The docs say how to add HTTPS.")
        remark("Whoever has a link has that seat. Ctrl-C closes the table.")
        if not no_browser and interactive():
            click.launch(next(iter(links.values())))
        server.run()


COMMANDS = [serve]
