"""The seals of a campaign, and each die that they gave. They lie outside what undo restores."""

from collections.abc import Iterable
from typing import NamedTuple

from dantian.store.file import Store


class Sealing(NamedTuple):
    id: int
    secret: str
    phrase: str | None
    drawn: int
    revealed: bool
    entry: int
    """The log entry that announced it."""


class SealedDie(NamedTuple):
    counter: int
    phrase: str
    sides: int
    face: int


class Seals:
    def __init__(self, store: Store) -> None:
        self._db = store.db

    def all(self) -> list[Sealing]:
        return [Sealing(*row) for row in self._db.execute("SELECT * FROM seals ORDER BY id")]

    def active(self) -> Sealing | None:
        row = self._db.execute("SELECT * FROM seals WHERE NOT revealed").fetchone()
        return row and Sealing(*row)

    def spend(self, seal: Sealing, dice: Iterable[SealedDie]) -> None:
        """Record the dice that a seal has given, so that they are never given again."""
        if rows := [(seal.id, *die) for die in dice]:
            self._db.executemany("INSERT INTO sealed_dice VALUES (?, ?, ?, ?, ?)", rows)
            self._db.execute("UPDATE seals SET drawn = ? WHERE id = ?", (rows[-1][1], seal.id))

    def make(self, secret: str, entry: int) -> None:
        self._db.execute("INSERT INTO seals VALUES (NULL, ?, NULL, 0, 0, ?)", (secret, entry))

    def rephrase(self, seal: Sealing, phrase: str | None) -> None:
        self._db.execute("UPDATE seals SET phrase = ? WHERE id = ?", (phrase, seal.id))

    def retire(self, seal: Sealing) -> None:
        self._db.execute("UPDATE seals SET revealed = 1 WHERE id = ?", (seal.id,))

    def dice(self, seal: Sealing) -> list[SealedDie]:
        query = "SELECT counter, phrase, sides, face FROM sealed_dice WHERE seal = ? ORDER BY 1"
        return [SealedDie(*row) for row in self._db.execute(query, (seal.id,))]
