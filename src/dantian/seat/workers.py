"""Odds are worked out in a process of their own, so that a heavy question stalls no one."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from dantian.errors import Invalid, Refused
from dantian.games import BUILT_IN

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")

SECONDS = 30
_AT_ONCE_PER_SEAT = 2
_PATIENCE = 2
_GLANCE = 0.2
_PRELOADED = [
    "dantian.seat",
    "dantian.chance.expression",
    *(f"dantian.seat.studies.{name}" for name in ("plans", "best", "sweep")),
    *(f"dantian.games.{id}" for id in BUILT_IN),
]


class Busy(Refused):
    """A seat already has as many questions running as it may."""


class Answering(Protocol):
    """Whatever works out a seat's questions: `Workers`, or a browser's second Web Worker."""

    def ask(self, seat: str, question: Callable[[], T], *, last_in_line: bool = False) -> T: ...


def answer(question: bytes) -> bytes:
    """Work out a pickled question. Gives its result and its refusal, of which one is None."""
    try:
        return pickle.dumps((pickle.loads(question)(), None))
    except Refused as error:
        return pickle.dumps((None, error))


def _answer(question: Callable[[], object], pipe: Connection, last_in_line: bool) -> None:
    if last_in_line and hasattr(os, "nice"):
        os.nice(19)
    try:
        pipe.send((question(), None))
    except Refused as error:
        pipe.send((None, error))
    except KeyboardInterrupt:
        return


class Workers:
    def __init__(
        self, closing: threading.Event, seconds: float = SECONDS, preloaded: Sequence[str] = ()
    ) -> None:
        """Each question's process starts with the `preloaded` modules, and those of the games."""
        self._closing, self._seconds = closing, seconds
        self._turns = defaultdict[str, threading.Semaphore](
            lambda: threading.Semaphore(_AT_ONCE_PER_SEAT)
        )
        quick = "forkserver" in multiprocessing.get_all_start_methods()
        self._context: Any = multiprocessing.get_context("forkserver" if quick else "spawn")
        if quick:
            self._context.set_forkserver_preload([*_PRELOADED, *preloaded])

    def ask(self, seat: str, question: Callable[[], T], *, last_in_line: bool = False) -> T:
        """A question that is `last_in_line` gets only the time that no one else wants."""
        if not self._turns[seat].acquire(timeout=_PATIENCE):
            raise Busy("Earlier questions are still being worked out. Try again in a moment.")
        try:
            answer, error = self._run(question, last_in_line)
        finally:
            self._turns[seat].release()
        if error:
            raise error
        return cast(T, answer)

    def _run(self, question: Callable[[], object], last_in_line: bool) -> Any:
        ours, theirs = self._context.Pipe(duplex=False)
        work = question, theirs, last_in_line
        process = self._context.Process(target=_answer, args=work, daemon=True)
        with ours, theirs:
            try:
                process.start()
            except (EOFError, BrokenPipeError):
                # Ctrl-C reaches the server of processes too.
                raise Busy("The table is closing.") from None
            theirs.close()
            deadline = time.monotonic() + self._seconds
            try:
                while not ours.poll(_GLANCE):
                    if time.monotonic() > deadline or self._closing.is_set():
                        limit = f"{self._seconds:g} seconds"
                        raise Invalid(
                            f"That takes more than the table's {limit}. A terminal has no limit."
                        )
                return ours.recv()
            finally:
                process.kill()
                process.join()
