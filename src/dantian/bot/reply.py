"""The answer to one command or press, which only its sender sees."""

import asyncio
import io
import re
from collections.abc import Sequence
from typing import Any

import aiohttp
import discord

from dantian.commands.grammar import spelling
from dantian.engine import Block, Line
from dantian.errors import Field, Illegal, Refused, Way
from dantian.render.dialects import DIALECTS
from dantian.render.posts import as_posts, length
from dantian.render.text import Terminal
from dantian.seat.chat.room import UNTRUSTED

OUTAGE = (discord.HTTPException, aiohttp.ClientError, OSError)
"""Discord said no, or could not be reached."""

_MOST_MESSAGES = 5
_AT_THE_KEYBOARD = {"amend", "export", "import", "new", "reveal", "run", "seal"}
_COMMANDS = {"undo": "/undo", "redo": "/redo", "log": "/log", "post": "/post", "show": "/sheet"}
_POINTED_AT = re.compile(r"\n  (.*)\n  ( *\^)\Z")


def messages(blocks: Sequence[Block], *, full: bool = False, reserve: int = 0) -> list[str]:
    return as_posts(blocks, "discord", DIALECTS["discord"].limit - reserve, full=full)


def clipped(text: str, most: int) -> str:
    """One line within a limit of Discord's, which counts in UTF-16."""
    units = " ".join(text.split()).encode("utf-16-le")
    if len(units) <= 2 * most:
        return units.decode("utf-16-le")
    return units[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"


def trouble(error: BaseException) -> str:
    """What went wrong, without the address, which may hold a token."""
    if isinstance(error, discord.HTTPException):
        return f"Discord answered {error.status}, {error.text or 'with no reason'}"
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return UNTRUSTED
    return "Discord could not be reached"


def _way(way: Way) -> str:
    option = f"{spelling(Field(way.option))} {way.value}".strip() if way.option else ""
    if not way.action:
        return f"To {way.to}, {'leave out' if way.without else 'add'} {option}."
    words = way.action.split(".")
    if words[0] in _AT_THE_KEYBOARD:
        return f"To {way.to}, the GM can run dantian {' '.join(words)} {option}".rstrip() + "."
    command = _COMMANDS.get(way.action)
    return f"To {way.to}, use {command or '/do ' + ' '.join(words)} {option}".rstrip() + "."


class Reply:
    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction, self.member = interaction, interaction.user.id
        self.said, self._turn = False, asyncio.Lock()
        self._draft: discord.Message | None = None
        self.at_table = False
        """Whether it was typed where the game is played, and not in a private place."""
        self.result: Sequence[Block] = ()
        """What was played, for a sender who cannot read it in the channel."""
        self.remark = ""
        """Said last: who will see the result, where the sender might not expect it."""

    async def send(self, content: str, **parts: Any) -> discord.Message:
        async with self._turn:
            if (draft := self._draft) is not None:
                self._draft = None
                if not parts:
                    return await draft.edit(content=content)
                await draft.delete()
            message: discord.WebhookMessage = await self.interaction.followup.send(
                content, ephemeral=True, wait=True, **parts
            )
            self.said = True
        return message

    async def draft(self, text: str) -> None:
        """Say something for now. Whatever is sent next takes its place."""
        self._draft = await self.send(messages([Line(text)])[0])

    async def dismiss(self) -> None:
        """Take away "thinking…" or a draft, unless a message has taken its place."""
        async with self._turn:
            if (draft := self._draft) is not None:
                self._draft = None
                await draft.delete()
            elif (
                not self.said
                and self.interaction.type is discord.InteractionType.application_command
            ):
                await self.interaction.delete_original_response()

    def here(self) -> discord.PartialMessageable:
        """The channel that the command was typed in."""
        interaction = self.interaction
        if not (interaction.guild_id and interaction.channel_id):
            raise Illegal("No one else reads this. Use the command in a channel.")
        return interaction.client.get_partial_messageable(interaction.channel_id)

    async def send_here(self, texts: Sequence[str]) -> None:
        """Write for all in that channel to read."""
        try:
            for text in texts:
                await self.here().send(text)
        except OUTAGE as error:
            raise Refused(f"The bot could not write in this channel: {trouble(error)}.") from None

    async def say(self, text: str) -> None:
        await self.show([Line(text)])

    async def show(self, blocks: Sequence[Block], *, full: bool = True) -> None:
        """Some messages or, if that would be many, the first of them and a file of it all."""
        first, *rest = messages(blocks, full=full) or ["There is nothing to show."]
        if len(rest) >= _MOST_MESSAGES:
            text = Terminal(unfold=True).render(blocks)
            await self.send(first, file=discord.File(io.BytesIO(text.encode()), "in-full.txt"))
            return
        for text in (first, *rest):
            await self.send(text)

    async def refuse(self, error: Refused) -> None:
        text = error.worded(spelling, _way)
        if not (pointed := _POINTED_AT.search(text)):
            return await self.say(text)
        # A caret points at its place only in a code block, which a backtick could end.
        code = "\n".join(["", "```", pointed[1].replace("`", "'"), pointed[2], "```"])
        await self.send(messages([Line(text[: pointed.start()])], reserve=length(code))[0] + code)
        return None
