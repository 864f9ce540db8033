"""The GM's commands."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Literal

from discord import Interaction, app_commands

from dantian.bot.client import Bot
from dantian.bot.commands import suggest
from dantian.bot.commands.spoilers import check_secrets
from dantian.bot.reply import OUTAGE, Reply, messages, trouble
from dantian.errors import Illegal, Refused
from dantian.seat import Play, Redo, Seat, Undo
from dantian.seat.chat.room import Chat, cut_short
from dantian.seat.posts.marks import Mark


async def _send_update(bot: Bot, reply: Reply, texts: Sequence[str]) -> None:
    channel = reply.here()
    to = str(channel.id)
    for sent in range(await bot.host.chat(lambda chat: chat.arrived(texts, to)), len(texts)):
        try:
            await channel.send(texts[sent])
        except OUTAGE as error:
            raise Refused(f"{trouble(error)}. {cut_short(sent, len(texts))}") from None
        await bot.host.chat(partial(Chat.note_arrived, texts=texts[: sent + 1], to=to))


def add(bot: Bot) -> None:
    posting = asyncio.Lock()

    async def move(reply: Reply, way: Undo | Redo) -> None:
        await reply.show(await bot.host.seat(reply.member, lambda s: s.request(way).blocks()))

    @bot.tree.command()
    async def undo(interaction: Interaction) -> None:
        """For the GM: take back the last entry of the log."""
        await bot.serve(interaction, partial(move, way=Undo()))

    @bot.tree.command()
    async def redo(interaction: Interaction) -> None:
        """For the GM: restore what was last taken back."""
        await bot.serve(interaction, partial(move, way=Redo()))

    @bot.tree.command()
    @app_commands.autocomplete(name=suggest.by(bot, suggest.unknown))
    async def meet(interaction: Interaction, name: str) -> None:
        """For the GM: let the players know of someone or something.

        Args:
            name: Who or what they now know of
        """
        play = Play("meet", {"names": [name]})
        await bot.serve(interaction, lambda reply: bot.play(reply, lambda _: play))

    @bot.tree.command()
    @app_commands.autocomplete(who=suggest.by(bot, suggest.strangers))
    async def mask(
        interaction: Interaction,
        who: str,
        face: str = "",
        end: Literal["off", "reveal"] | None = None,
    ) -> None:
        """For the GM: give a character a second face, which the players take for someone else.

        Args:
            who: Who wears it
            face: What the players see from now on
            end: Take it off unseen, or reveal that the two are one
        """

        def step(seat: Seat) -> Play:
            seat.who.require_gm("use mask")
            if bool(face) == bool(end):
                raise Illegal("Set either face, to put a mask on, or end.")
            return Play("mask", {"who": who, **({end: True} if end else {"face": face})})

        await bot.serve(interaction, lambda reply: bot.play(reply, step))

    @bot.tree.command()
    async def post(interaction: Interaction, sheets: bool = False, yes: bool = False) -> None:
        """For the GM: post in this channel everything since the last post, as one update.

        Args:
            sheets: Add the players' sheets
            yes: Post it even with the secret names that you were asked about
        """

        def gathered(seat: Seat) -> tuple[list[str], Mark]:
            seat.who.require_gm("post an update")
            update = seat.looking_as().posting.post(sheets=sheets)
            if update.empty:
                raise Illegal("Nothing has happened since the last post.")
            check_secrets(seat, update.blocks(), "/post", sure=yes)
            return messages(update.blocks()), update.mark

        async def work(reply: Reply) -> None:
            async with posting:
                texts, mark = await bot.host.seat(reply.member, gathered)
                await _send_update(bot, reply, texts)
                await bot.host.seat(reply.member, lambda seat: seat.posting.mark_posted(mark))
            await reply.say("Posted. The next update starts from here.")

        await bot.serve(interaction, work)
