"""Long work on all cores, stopping cleanly on Ctrl-C."""

import multiprocessing
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

from dantian.chance.simulate import HERE, Workers


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def workers(count: int | None) -> Iterator[Workers]:
    """No process starts until there is work for it."""
    if count == 1:
        yield HERE
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, initializer=_leave_interrupts_to_parent) as pool:
        try:
            yield Workers(pool)
        finally:
            # Whoever has settled for an answer does not wait for the work that was under way.
            for child in set(multiprocessing.active_children()) - others:
                child.terminate()
