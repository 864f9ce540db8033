"""Bringing a campaign that an earlier release saved up to the present format."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from dantian.engine import Game
from dantian.store.file import Store
from dantian.store.migrations import format1, format2
from dantian.store.migrations.format1_values import Actions
from dantian.store.schema import FORMAT


def migrate(store: Store, game: Game, actions: Actions, then: Callable[[], None]) -> None:
    """In one transaction with `then`, after a copy of the file has been made beside it."""
    with store.writing(counted=False):
        if (old := store.format) == FORMAT:
            return  # Another program got there first.
        assert store.path
        _copy_aside(store.path, old)
        if old == 1:
            format1.migrate(store, game, actions)
        else:
            format2.migrate(store, game)
        then()


def _copy_aside(path: Path, format: int) -> None:
    stem = f"{path.name}.format-{format}"
    names = (f"{stem}-{n}.bak" if n > 1 else f"{stem}.bak" for n in count(1))
    copy = next(copy for copy in map(path.with_name, names) if not copy.exists())
    # A connection of its own, since the one that migrates holds the write lock.
    reader = Store(path)
    try:
        reader.backup(copy, exact=True)
    finally:
        reader.db.close()
