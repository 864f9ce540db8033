"""Sealed dice: a stream fixed by a secret that the GM commits to, and a phrase from the players."""

from collections.abc import Sequence

from msgspec import Struct

from dantian.campaign.entry import Stretch
from dantian.campaign.live import Source
from dantian.campaign.store import Store
from dantian.errors import Illegal


class Seal(Struct, frozen=True):
    id: int
    secret: str
    phrase: str | None
    drawn: int
    revealed: bool
    entry: int
    """The log entry that announced it."""


class _Stream(Source):
    def __init__(self, seal: Seal) -> None:
        super().__init__(origin="sealed", drawn=seal.drawn)
        self.seal = seal
        self.rolled: list[tuple[int, int, int]] = []

    def roll(self, count: int, sides: int) -> Sequence[int]:
        from dantian.dice.sealed import sealed_face

        if self.seal.phrase is None:
            raise Illegal(
                "The dice are sealed, and wait for the players' phrase. "
                'Give it with `dantian seal --phrase "..."`.'
            )
        faces = []
        for _ in range(count):
            self.drawn += 1
            faces.append(sealed_face(self.seal.secret, self.seal.phrase, self.drawn, sides))
            self.rolled.append((self.drawn, sides, faces[-1]))
        return faces


class Seals:
    """The seals of a campaign. They lie outside what undo restores."""

    def __init__(self, store: Store) -> None:
        self._db = store.db

    def latest(self) -> Seal | None:
        row = self._db.execute("SELECT * FROM seals ORDER BY id DESC").fetchone()
        return row and Seal(*row)

    def active(self) -> Seal | None:
        seal = self.latest()
        return None if seal is None or seal.revealed else seal

    def source(self) -> Source:
        """Where the campaign's next dice come from."""
        return _Stream(seal) if (seal := self.active()) else Source()

    def spend(self, source: Source) -> Stretch | None:
        """Record the dice that a source has given, so that they are never given again."""
        if not isinstance(source, _Stream) or not source.rolled:
            return None
        seal = source.seal
        rows = [(seal.id, counter, seal.phrase, *die) for counter, *die in source.rolled]
        self._db.executemany("INSERT INTO sealed_dice VALUES (?, ?, ?, ?, ?)", rows)
        self._db.execute("UPDATE seals SET drawn = ? WHERE id = ?", (source.drawn, seal.id))
        return Stretch(seal.id, seal.drawn + 1, source.drawn)

    def make(self, secret: str, entry: int) -> None:
        self._db.execute("INSERT INTO seals VALUES (NULL, ?, NULL, 0, 0, ?)", (secret, entry))

    def rephrase(self, seal: Seal, phrase: str) -> None:
        self._db.execute("UPDATE seals SET phrase = ? WHERE id = ?", (phrase, seal.id))

    def retire(self, seal: Seal) -> None:
        self._db.execute("UPDATE seals SET revealed = 1 WHERE id = ?", (seal.id,))

    def dice(self, seal: Seal) -> list[tuple[int, str, int, int]]:
        """Each die's counter, phrase, sides and face."""
        query = (
            "SELECT counter, phrase, sides, face FROM sealed_dice WHERE seal = ? ORDER BY counter"
        )
        return self._db.execute(query, (seal.id,)).fetchall()
