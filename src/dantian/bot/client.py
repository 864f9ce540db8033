"""The connection to Discord, and the course that every command and press takes."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import discord
from discord import app_commands
from discord.ext import tasks
from msgspec import structs

from dantian.bot import controls, places
from dantian.bot.courier import LOOK_EVERY, Courier, log
from dantian.bot.host import Host
from dantian.bot.reply import OUTAGE, Reply, trouble
from dantian.engine import ANYONE, Block
from dantian.errors import Forbidden, Illegal, Refused, StorageFault
from dantian.seat import Answer, Play, Seat, Step
from dantian.seat.chat.room import Chat
from dantian.seat.overview import WaitingView

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)


def _in_private(step: Step, seat: Seat) -> Step:
    """What is typed in a private place stays there. An answer goes wherever its action went."""
    if not isinstance(step, Play) or seat.who.role == "reader":
        return step
    action = seat.action(step.action)
    if action.query or not seat.who.may_use(action):
        return step
    if not (seat.is_gm or action.by == ANYONE):
        raise Illegal(
            "The other players would see that, so it was not played. Type it in the game's channel."
            " Here you can /roll or /note for the GM alone."
        )
    return structs.replace(step, secret=True)


class Admitted(NamedTuple):
    role: str
    at_table: bool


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

    async def admit(self, interaction: discord.Interaction) -> Admitted:
        """Let in the GM, and whoever can see the game's channel."""
        member = interaction.user.id
        room, role = await self.host.chat(lambda chat: (chat.room, chat.seat(member).who.role))
        if not room.channel:
            raise Forbidden("This game has no GM yet. Whoever runs the bot must /seat claim it.")
        if interaction.channel_id == room.channel:
            return Admitted(role, at_table=True)
        if role == "reader" and interaction.guild_id != room.server:
            raise Forbidden("Ask in the server where this game is played.")
        table = await places.find(self, room.channel)
        if role != "gm" and not (table and await places.can_see(interaction.user, table)):
            raise Forbidden("Only those who can see the game's channel can read or play it.")
        # A command comes with only a part of its channel, which may leave out who can see it.
        id = interaction.channel_id if interaction.guild_id == room.server else None
        here = await places.find(self, id) if id else None
        return Admitted(role, at_table=bool(here and table and places.same_audience(here, table)))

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
                role, reply.at_table = await self.admit(interaction)
                seatless = role == "reader"
            try:
                await work(reply)
            finally:
                arrived = await self.courier.deliver()
        except Refused as error:
            if seatless and isinstance(error, Forbidden):
                return await reply.say(f"{error.cause} The GM can give you a character to play.")
            return await reply.refuse(error)
        except StorageFault as error:
            log.warning("%s", error)  # It names a path on the GM's computer.
            saved = "It is saved, and will be shown later." if reply.result else ""
            return await reply.say(f"The campaign file cannot be used just now. {saved}")
        if reply.result and not reply.said:
            if arrived and reply.at_table:
                await reply.dismiss()
            else:
                await reply.show(reply.result, full=False)
        if reply.remark:
            await reply.say(reply.remark)
        if reply.result and not arrived:
            await reply.say("It is saved. The channel will be told as soon as Discord allows.")
        return None

    async def play(self, reply: Reply, step: Callable[[Seat], Step]) -> None:
        """Take a step from the sender's seat. Sent again, the same interaction rolls nothing."""
        channel = await self.host.chat(lambda chat: chat.room.channel)
        here = reply.interaction.channel_id
        thread = here if reply.at_table and here != channel else None

        def played(chat: Chat) -> tuple[bool, list[Block]]:
            seat = chat.seat(reply.member)
            asked = step(seat)
            taken = asked if reply.at_table else _in_private(asked, seat)
            view = self.host.thinking(seat).request(taken, ticket=str(reply.interaction.id))
            if view.entry and thread:
                chat.played_in(thread, view.source.id)
            if view.entry and isinstance(taken, Play) and taken.secret and not seat.is_gm:
                reply.remark = "Only you and the GM see this."
            elif view.entry and taken != asked:
                reply.remark = "This was not typed in the game's channel, so it is a secret."
            elif view.entry and not reply.at_table and isinstance(taken, Answer):
                public = "That question was asked in the open, so the game's channel is told."
                reply.remark = public if seat.as_posted(view) else ""
            return bool(view.entry), view.blocks()

        # Where it was played must be known before its news goes out.
        async with self.courier.paused() if thread else nullcontext():
            logged, blocks = await self.host.chat(played)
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
