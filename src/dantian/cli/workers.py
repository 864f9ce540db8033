"""Long work on all cores, with progress, stopping cleanly on Ctrl-C."""

import multiprocessing
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

import click

from dantian.chance.simulate import Workers


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        bar = "#" * (20 * done // total)
        told = f"[{bar:<20}] {100 * done // total}%" if done < total else " " * 28 + "\r"
        click.echo(f"\r{told}", err=True, nl=False)


@contextmanager
def workers(count: int | None) -> Iterator[Workers]:
    """No process starts until there is work for it."""
    if count == 1:
        yield Workers(progress=_progress)
        return
    with ProcessPoolExecutor(count, initializer=_leave_interrupts_to_parent) as pool:
        try:
            yield Workers(pool, _progress)
        except BaseException:
            for child in multiprocessing.active_children():
                child.terminate()
            raise
