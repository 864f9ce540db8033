"""Work on the campaign, kept off the loop that talks to Discord."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from dantian.errors import Invalid, Way
from dantian.seat import Campaign, Seat
from dantian.seat.chat.room import Chat
from dantian.seat.workers import Workers

T = TypeVar("T")

_THREADS = 32


class Host:
    def __init__(self, path: Path) -> None:
        with Campaign.open(path) as campaign:
            if campaign.path is None:
                cause = f"{path} is a sheets file, and the bot needs a campaign to save in."
                raise Invalid(cause, Way("make one", action="new"))
        self._path, self._closing = path, threading.Event()
        self._threads = ThreadPoolExecutor(_THREADS)
        self._workers = Workers(self._closing)

    async def campaign(self, work: Callable[[Campaign], T]) -> T:
        def opened() -> T:
            with Campaign.open(self._path) as campaign:
                return work(campaign)

        return await self.aside(opened)

    async def aside(self, work: Callable[[], T]) -> T:
        """Do something slow without stalling the bot."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    async def identity(self) -> str:
        return await self.campaign(Campaign.identity)

    async def chat(self, work: Callable[[Chat], T]) -> T:
        return await self.campaign(lambda campaign: work(campaign.chat))

    async def seat(self, member: int, work: Callable[[Seat], T]) -> T:
        return await self.chat(lambda chat: work(chat.seat(member)))

    def thinking(self, seat: Seat) -> Seat:
        """The seat, with its questions worked out in a process that is stopped if it takes long."""
        return seat.computing_with(partial(self._workers.ask, seat.who.id or seat.who.role))

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown(wait=False)
