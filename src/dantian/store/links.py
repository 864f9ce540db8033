"""The tokens that stand for seats: the GM's, the readers', and each player's by their id."""

from collections.abc import Collection
from typing import Final

from dantian.store.file import Store

GM_SEAT: Final = ""
READERS_SEAT: Final = "readers"


def new_token() -> str:
    import secrets

    return secrets.token_urlsafe(24)


class Links:
    def __init__(self, store: Store) -> None:
        self._db = store.db

    def tokens(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT seat, token FROM links"))

    def give(self, seat: str, token: str | None = None) -> str:
        """Give a seat a new token, which revokes its old one."""
        token = token or new_token()
        self._db.execute("INSERT OR REPLACE INTO links VALUES (?, ?)", (token, seat))
        return token

    def seat_for(self, token: str) -> str | None:
        from hmac import compare_digest

        given = token.encode(errors="replace")
        return next(
            (s for s, t in self.tokens().items() if compare_digest(t.encode(), given)), None
        )

    def keep_only(self, players: Collection[str]) -> None:
        """A link dies for good when its character leaves or stops being a player's."""
        dead = self.tokens().keys() - {GM_SEAT, READERS_SEAT, *players}
        self._db.executemany("DELETE FROM links WHERE seat = ?", [(seat,) for seat in dead])
