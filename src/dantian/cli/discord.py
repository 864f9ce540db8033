"""The command that runs the Discord bot."""

import logging
import os
from importlib.util import find_spec

import click

from dantian.cli.context import Context, campaign_option, remark
from dantian.commands.grammar import Command
from dantian.errors import Invalid

TOKEN = "DANTIAN_DISCORD_TOKEN"
_PORTAL = "https://discord.com/developers/applications"


def discord(campaign: str | None) -> None:
    """Play the campaign in Discord. Prints the code that makes you its GM there.

    The bot's token is read from the environment variable DANTIAN_DISCORD_TOKEN.
    """
    if not find_spec("discord"):
        raise Invalid(
            "The bot needs the extra dantian[discord]. In the folder that you installed dantian"
            ' from, run: uv tool install ".[discord]" (or pip install, if you used that).'
        )
    if not (token := os.environ.get(TOKEN, "").strip(" \t\r\n\"'")):
        raise Invalid(
            f"The bot needs a token. Make an application at {_PORTAL}, copy the token from its"
            f" Bot page, and put it in the environment variable {TOKEN}."
        )
    from discord import LoginFailure, VoiceClient
    from discord.utils import oauth_url

    from dantian.bot import make_bot
    from dantian.bot.client import PERMISSIONS
    from dantian.bot.reply import OUTAGE, trouble

    VoiceClient.warn_nacl = VoiceClient.warn_dave = False  # It never speaks.
    context = Context({"campaign": campaign})
    with context.campaign() as opened:
        bot = make_bot(opened.path or str(context.path()))

    async def on_ready() -> None:
        invitation = oauth_url(str(bot.application_id), permissions=PERMISSIONS)
        click.echo(f"To add the bot to your server, open: {invitation}")
        if bot.code:
            click.echo(f"To become the GM, type in the game's channel: /seat claim {bot.code}")
        remark("The bot is running. Ctrl-C stops it.")

    # Not `bot.event`, which uses a function that Python 3.14 deprecates.
    bot.on_ready = on_ready  # type: ignore[attr-defined]
    logging.basicConfig(format="%(message)s")
    try:
        bot.run(token, log_handler=None)
    except LoginFailure:
        raise Invalid(
            f"Discord does not accept the token in {TOKEN}. Reset it on the application's Bot page"
            f" at {_PORTAL}, and use the new one."
        ) from None
    except OUTAGE as error:
        raise Invalid(f"{trouble(error)}. Try again when that is put right.") from None


COMMANDS = [Command("discord", params=[campaign_option()], callback=discord, help=discord.__doc__)]
