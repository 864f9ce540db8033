"""Carries the campaign's news to the channel, and each seat's own to whoever holds it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import discord

from dantian.bot import controls
from dantian.bot.host import Host
from dantian.bot.reply import OUTAGE, Reply, messages, trouble
from dantian.seat.chat.room import READERS_SEAT, Asked, Asking, Chat, Letter, Mail

LOOK_EVERY = 2
"""Seconds between looks at the campaign, for what was played somewhere else."""
_LOOKS_BETWEEN_TRIES = 15

Send = Callable[..., Awaitable[discord.Message]]

log = logging.getLogger("dantian")


@contextmanager
def _unless_final() -> Iterator[None]:
    """Pass over a refusal that no later try would change, as in an archived thread."""
    try:
        yield
    except discord.HTTPException as error:
        if error.status not in (400, 403, 404):
            raise


class Courier:
    def __init__(self, client: discord.Client, host: Host) -> None:
        self._client, self._host = client, host
        self._busy = asyncio.Lock()
        self._replies: list[Reply] = []
        self._failing: set[str] = set()
        self._revision, self._idle = -1, 0

    @contextmanager
    def replying(self, reply: Reply) -> Iterator[None]:
        """Meanwhile, what is private to this member goes into the reply and not to their inbox."""
        self._replies.append(reply)
        try:
            yield
        finally:
            self._replies.remove(reply)

    def paused(self) -> asyncio.Lock:
        """While this is held, nothing is put into letters."""
        return self._busy

    async def look(self) -> None:
        """Deliver if anything has changed, and now and then try again what has failed."""
        revision = await self._host.chat(lambda chat: chat.revision)
        self._idle += 1
        retry = bool(self._failing) and self._idle >= _LOOKS_BETWEEN_TRIES
        if retry or revision != self._revision:
            await self.deliver(retry=retry)
            self._revision, self._idle = revision, 0 if retry else self._idle

    async def deliver(self, *, retry: bool = False) -> bool:
        """Send all that is owed. Gives whether the channel is up to date."""
        async with self._busy:
            replies = {reply.member: reply for reply in self._replies}
            mail = await self._host.chat(lambda chat: chat.mail(messages, replies))
            owed: list[Letter | Asking] = [*mail.letters, *mail.questions]
            self._failing &= {each.seat for each in owed}
            for seat in dict.fromkeys(each.seat for each in owed):
                member = mail.room.members.get(seat, 0)
                # Discord bans a bot that keeps knocking at a closed inbox.
                if seat in self._failing and member and not (retry or member in replies):
                    continue
                try:
                    await self._deliver_to(seat, mail, replies.get(member))
                except OUTAGE as error:
                    if seat not in self._failing:
                        where = "A member" if member else "The channel"
                        log.warning("%s is owed a message: %s. It is kept.", where, trouble(error))
                    self._failing.add(seat)
                else:
                    self._failing.discard(seat)
            for asked in mail.room.over:
                with suppress(*OUTAGE):  # It is tried again with the next news.
                    await self._close(asked)
            return READERS_SEAT not in self._failing

    async def _deliver_to(self, seat: str, mail: Mail, reply: Reply | None) -> None:
        send: Send
        if seat == READERS_SEAT:
            send = self._client.get_partial_messageable(mail.room.channel).send
        elif reply:
            send = reply.send
        else:
            send = (await self._client.create_dm(discord.Object(mail.room.members[seat]))).send
        for letter in (letter for letter in mail.letters if letter.seat == seat):
            there = self._in_thread(letter.thread, send)
            await self._carry(letter, there if reply else partial(there, nonce=letter.nonce))
        for asking in (asking for asking in mail.questions if asking.seat == seat):
            await self._ask(asking, self._in_thread(asking.thread, send), lasting=reply is None)

    def _in_thread(self, thread: int, otherwise: Send) -> Send:
        """A thread that is gone or locked must not hold up the game."""

        async def send(*args: Any, **parts: Any) -> discord.Message:
            with _unless_final():
                return await self._client.get_partial_messageable(thread).send(*args, **parts)
            return await otherwise(*args, **parts)

        return send if thread else otherwise

    async def _carry(self, letter: Letter, send: Send) -> None:
        parts: dict[str, Any] = {"view": controls.workings()} if letter.entries else {}
        message = await send(letter.text, **parts)
        await self._host.chat(partial(Chat.delivered, letter=letter, message=message.id))

    async def _ask(self, asking: Asking, send: Send, *, lasting: bool) -> None:
        ping = asking.member if asking.seat == READERS_SEAT else None
        for parts in controls.put(asking.waiting, await self._host.identity(), ping):
            message = await send(**parts)
        where = (message.channel.id, message.id) if lasting else ()
        asked = Asked(asking.waiting.question.id, asking.member, *where)
        await self._host.chat(partial(Chat.asked, asked=asked))

    async def _close(self, asked: Asked) -> None:
        channel = self._client.get_partial_messageable(asked.channel)
        with _unless_final():
            await channel.get_partial_message(asked.message).edit(view=None)
        await self._host.chat(partial(Chat.closed, asked=asked))
