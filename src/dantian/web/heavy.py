"""Odds are worked out in a process of their own, so that a heavy question stalls no one."""

import multiprocessing
import threading
from collections import defaultdict
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from dantian.errors import Invalid, Refused
from dantian.games import BUILT_IN

T = TypeVar("T")

SECONDS = 30
_AT_ONCE_PER_SEAT = 2
_PRELOADED = [
    "dantian.web.server",
    "dantian.chance.expression",
    *(f"dantian.games.{id}" for id in BUILT_IN),
]


class Busy(Refused):
    """A seat already has as many questions running as it may."""


def _answer(question: Callable[[], object], pipe: Connection) -> None:
    try:
        pipe.send((question(), None))
    except Refused as error:
        pipe.send((None, error))
    except KeyboardInterrupt:
        return


class Thinker:
    def __init__(self, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._turns = defaultdict[str, threading.Semaphore](
            lambda: threading.Semaphore(_AT_ONCE_PER_SEAT)
        )
        quick = "forkserver" in multiprocessing.get_all_start_methods()
        self._context: Any = multiprocessing.get_context("forkserver" if quick else "spawn")
        if quick:
            self._context.set_forkserver_preload(_PRELOADED)

    def ask(self, seat: str, question: Callable[[], T]) -> T:
        if not self._turns[seat].acquire(timeout=2):
            raise Busy("Your last questions are still being worked out. Try again in a moment.")
        try:
            answer, error = self._run(question)
        finally:
            self._turns[seat].release()
        if error:
            raise error
        return cast(T, answer)

    def _run(self, question: Callable[[], object]) -> Any:
        ours, theirs = self._context.Pipe(duplex=False)
        process = self._context.Process(target=_answer, args=(question, theirs), daemon=True)
        with ours, theirs:
            process.start()
            theirs.close()
            try:
                if not ours.poll(self._seconds):
                    raise Invalid(
                        f"That takes more than the table's {self._seconds:g} seconds. "
                        "Ask for less, or ask at the command line."
                    )
                return ours.recv()
            finally:
                process.kill()
                process.join()
