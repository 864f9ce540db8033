"""The connection to Discord, and the course that every command and press takes."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import discord
from discord import app_commands
from discord.ext import tasks

from dantian.bot import controls
from dantian.bot.courier import LOOK_EVERY, Courier, log
from dantian.bot.host import Host
from dantian.bot.reply import OUTAGE, Reply, trouble
from dantian.engine import Block
from dantian.errors import Forbidden, Refused, StorageFault
from dantian.seat import Answer, Seat, Step
from dantian.seat.chat.room import Chat
from dantian.seat.overview import WaitingView

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)


class Bot(discord.Client):
    def __init__(self, path: Path) -> None:
        self.host = Host(path)
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self.code: str | None = secrets.token_hex(8)
        """Claims the GM's seat, once. Each start of the bot has a new one."""
        self.tree = app_commands.CommandTree(self)
        self.courier = Courier(self, self.host)

    async def setup_hook(self) -> None:
        await self.tree.sync()
        self._watch.start()

    async def close(self) -> None:
        self._watch.cancel()
        await super().close()
        self.host.close()

    @tasks.loop(seconds=LOOK_EVERY)
    async def _watch(self) -> None:
        # Whatever stopped one look, such as a file that is being copied, must not stop the next.
        try:
            await self.courier.look()
        except (Refused, StorageFault) as error:
            log.warning("%s", error)
        except Exception:
            log.exception("The campaign's news could not be gathered.")

    def admit(self, chat: Chat, interaction: discord.Interaction) -> Seat:
        """The sender's seat. Readers are the members of the server in which the game is played."""
        seat = chat.seat(interaction.user.id)
        if seat.who.role == "reader" and chat.room.server not in (0, interaction.guild_id):
            raise Forbidden("Ask in the server where this game is played.")
        return seat

    async def serve(
        self,
        interaction: discord.Interaction,
        work: Callable[[Reply], Awaitable[object]],
        *,
        from_anywhere: bool = False,
    ) -> None:
        """Acknowledge, work, then deliver. Until its result is known, any command may be a secret,
        so the reply is private; what is public reaches the channel as everything else does."""
        try:
            await interaction.response.defer(ephemeral=True)
        except OUTAGE:
            return  # Either this is a repeat, or its sender has been told that it failed.
        reply = Reply(interaction)
        try:
            with self.courier.replying(reply):
                await self._work(reply, work, from_anywhere)
        except OUTAGE as error:
            log.warning("A reply was lost: %s.", trouble(error))
        except Exception:
            with suppress(*OUTAGE):
                await reply.say("Something went wrong. The GM's terminal says what.")
            raise

    async def _work(
        self, reply: Reply, work: Callable[[Reply], Awaitable[object]], from_anywhere: bool
    ) -> None:
        interaction, seatless = reply.interaction, False
        try:
            if not from_anywhere:
                who = await self.host.chat(lambda chat: self.admit(chat, interaction).who)
                seatless = who.role == "reader"
            try:
                await work(reply)
            finally:
                arrived = await self.courier.deliver()
            room = await self.host.chat(lambda chat: chat.room)
        except Refused as error:
            if seatless and isinstance(error, Forbidden):
                return await reply.say(f"{error.cause} The GM can give you a character to play.")
            return await reply.refuse(error)
        except StorageFault as error:
            log.warning("%s", error)  # It names a path on the GM's computer.
            saved = "It is saved, and will be shown later." if reply.result else ""
            return await reply.say(f"The campaign file cannot be used just now. {saved}")
        if reply.result and not reply.said:
            if not arrived or interaction.channel_id != room.channel:
                await reply.show(reply.result, full=False)
            elif interaction.type is discord.InteractionType.application_command:
                await interaction.delete_original_response()
        if reply.result and not arrived:
            await reply.say("It is saved. The channel will be told as soon as Discord allows.")
        return None

    async def play(self, reply: Reply, step: Callable[[Seat], Step]) -> None:
        """Take a step from the sender's seat. Sent again, the same interaction rolls nothing."""

        def played(seat: Seat) -> tuple[bool, list[Block]]:
            view = self.host.thinking(seat).request(step(seat), ticket=str(reply.interaction.id))
            return bool(view.entry), view.blocks()

        logged, blocks = await self.host.seat(reply.member, played)
        if logged:
            reply.result = blocks
        else:
            await reply.show(blocks)

    # Presses

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data or {}
        match str(data.get("custom_id", "")).split():
            case [controls.WORKINGS]:
                await self.serve(interaction, self._show_workings)
            case [controls.OPEN, id, *_]:
                await self.serve(interaction, partial(self._show_question, id=id))
            case [controls.TYPE, id, *_] if interaction.type is discord.InteractionType.component:
                await self._open_modal(interaction, id)
            case [controls.PICK | controls.TYPE | controls.LEAVE, id, *_]:
                await self.serve(interaction, partial(self._answer, id=id, data=data))

    async def _show_workings(self, reply: Reply) -> None:
        message = reply.interaction.message
        assert message
        await reply.show(await self.host.chat(lambda c: c.workings(reply.member, message.id)))

    async def _pressed(self, interaction: discord.Interaction, id: str) -> WaitingView:
        """The question whose control was pressed."""
        controls.check_campaign(interaction.data or {}, await self.host.identity())
        return await self.host.chat(lambda chat: chat.question(interaction.user.id, id))

    async def _show_question(self, reply: Reply, id: str) -> None:
        waiting = await self._pressed(reply.interaction, id)
        for parts in controls.put(waiting, await self.host.identity()):
            await reply.send(**parts)

    async def _open_modal(self, interaction: discord.Interaction, id: str) -> None:
        """A modal has to be the first response, so this alone is not deferred."""
        try:
            waiting = await self._pressed(interaction, id)
        except (Refused, StorageFault):
            # Asked again in the usual way, it is refused in the usual words.
            await self.serve(interaction, partial(self._show_question, id=id))
        else:
            await interaction.response.send_modal(
                controls.modal(waiting, await self.host.identity())
            )

    async def _answer(self, reply: Reply, id: str, data: Any) -> None:
        waiting = await self._pressed(reply.interaction, id)
        await self.play(reply, lambda _: Answer(controls.answer_in(data, waiting.question), id))
        with suppress(*OUTAGE):
            await reply.interaction.edit_original_response(view=None)
