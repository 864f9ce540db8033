"""A group of commands whose help is laid out under headings."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from dantian.names import match


class Chapters(click.Group):
    chapters: Mapping[str, Sequence[str]] = {}
    example = ""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        try:
            return super().resolve_command(ctx, args)
        except click.UsageError:
            if not args[0].startswith("-"):
                match(args[0], self.list_commands(ctx), "command", prefix=False)
            raise

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in self.chapters.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(title):
                formatter.write_dl(
                    [(n, c.get_short_help_str(200)) for n, c in commands.items() if c]
                )

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write(f"  dantian {self.example}\n")
