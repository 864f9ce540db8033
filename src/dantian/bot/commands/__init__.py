"""The slash commands. They are the same for every game: /do reaches each game's actions."""

from dantian.bot.client import Bot
from dantian.bot.commands import helping, looking, playing, running, seating


def add_commands(bot: Bot) -> None:
    for chapter in (playing, looking, running, seating, helping):
        chapter.add(bot)
