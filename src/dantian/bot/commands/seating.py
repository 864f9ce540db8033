"""/seat: who plays whom, and where."""

from contextlib import suppress
from hmac import compare_digest

import discord
from discord import Interaction, app_commands

from dantian.bot.client import Bot
from dantian.bot.commands import suggest
from dantian.bot.reply import OUTAGE, Reply, messages
from dantian.engine import Line
from dantian.errors import Forbidden, Illegal
from dantian.render.dialects import DIALECTS
from dantian.seat.chat.room import Chat


def add(bot: Bot) -> None:
    seat = app_commands.Group(
        name="seat",
        description="For the GM: give or take a character, or move the game.",
        guild_only=True,
    )
    bot.tree.add_command(seat)

    async def sit_here(reply: Reply) -> None:
        server, channel = reply.interaction.guild_id, reply.interaction.channel_id
        assert server
        assert channel
        # A channel that the bot cannot write in is refused before it is chosen.
        await reply.send_here([f"The game is played here. <@{reply.member}> is the GM."])
        await bot.host.chat(lambda chat: chat.claim(reply.member, server, channel))

    async def list_seats(reply: Reply) -> None:
        seating = await bot.host.chat(lambda chat: chat.seating(reply.member))
        rows = [
            f"{DIALECTS['discord'].text(name[:100])}: {f'<@{member}>' if member else 'the GM'}"
            for name, member in seating.items()
        ]
        if not any(seating.values()):
            rows.append("To give a member their character, use /seat give.")
        for start in range(0, len(rows), 4):
            await reply.send("\n".join(rows[start : start + 4]))

    async def unseated(name: str, member: int | None) -> None:
        if member:
            with suppress(*OUTAGE):
                inbox = await bot.create_dm(discord.Object(member))
                await inbox.send(messages([Line(f"You no longer play {name}.")])[0])

    @seat.command()
    async def claim(interaction: Interaction, code: str) -> None:
        """Become the GM, and play in this channel.

        Args:
            code: What `dantian discord` printed when it started
        """

        async def work(reply: Reply) -> None:
            typed = code.strip().lower().encode(errors="replace")
            if not (bot.code and compare_digest(typed, bot.code.encode())):
                raise Forbidden("That is not the code. Each works once; a restart prints another.")
            await sit_here(reply)
            bot.code = None
            await list_seats(reply)

        await bot.serve(interaction, work, from_anywhere=True)

    @seat.command()
    async def here(interaction: Interaction) -> None:
        """For the GM: move the game to this channel."""

        async def work(reply: Reply) -> None:
            await bot.host.seat(reply.member, lambda own: own.who.require_gm("move the game"))
            await sit_here(reply)
            await list_seats(reply)

        await bot.serve(interaction, work)

    @seat.command()
    @app_commands.autocomplete(character=suggest.by(bot, suggest.players))
    async def give(interaction: Interaction, character: str, member: discord.User) -> None:
        """For the GM: let a member play a character.

        Args:
            character: A player's character. Whoever held it loses it
            member: They leave any other seat
        """

        def given(chat: Chat) -> tuple[str, int | None]:
            if member.bot:
                raise Illegal("A bot cannot take a seat.")
            return chat.give(interaction.user.id, character, member.id)

        async def work(reply: Reply) -> None:
            name, before = await bot.host.chat(given)
            await list_seats(reply)
            await unseated(name, before)
            welcome = f"You play {name}. Act with /do and /roll. What only you know comes here."
            try:
                await member.send(messages([Line(welcome)])[0])
            except OUTAGE:
                await reply.say(
                    "They take no direct messages from this bot. Until they do, what is for their"
                    " eyes only waits for their next command."
                )

        await bot.serve(interaction, work)

    @seat.command()
    @app_commands.autocomplete(character=suggest.by(bot, suggest.players))
    async def take(interaction: Interaction, character: str) -> None:
        """For the GM: take a character back. Its member becomes a reader.

        Args:
            character: Whose seat
        """

        async def work(reply: Reply) -> None:
            name, before = await bot.host.chat(lambda chat: chat.take(reply.member, character))
            await list_seats(reply)
            await unseated(name, before)

        await bot.serve(interaction, work)

    @seat.command(name="list")
    async def list_(interaction: Interaction) -> None:
        """For the GM: who plays each character."""
        await bot.serve(interaction, list_seats)
