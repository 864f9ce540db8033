"""The Discord bot. It parses, calls a seat and renders; it holds no rule and keeps no secret."""

from os import PathLike
from pathlib import Path

from dantian.bot.client import Bot
from dantian.bot.commands import add_commands

__all__ = ["Bot", "make_bot"]


def make_bot(path: str | PathLike[str]) -> Bot:
    """The bot for a campaign file, not yet started. Its `code` claims the GM's seat."""
    bot = Bot(Path(path))
    add_commands(bot)
    return bot
