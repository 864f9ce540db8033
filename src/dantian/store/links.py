"""The tokens that stand for seats: the GM's, the readers', and each player's by their id."""

from __future__ import annotations

from collections.abc import Collection
from typing import Final

from msgspec import Struct

from dantian.store.file import Store

GM_SEAT: Final = ""
READERS_SEAT: Final = "readers"


def new_token() -> str:
    import secrets

    return secrets.token_urlsafe(24)


class LinkSet(Struct, frozen=True):
    """One file's links, to be compared with another's."""

    id: str
    """Shared with the file's backups and copies. "" if no table has handed the links out yet."""
    tokens: frozenset[str]
    seniority: tuple[bool, int]
    """Whether the links were given under this file's name, and its revision."""

    def holds(self, token: str) -> bool:
        return any(_same(token, each) for each in self.tokens)

    def is_version_of(self, other: LinkSet) -> bool:
        return bool(self.tokens & other.tokens) or self.id == other.id != ""


def _same(token: str, other: str) -> bool:
    from hmac import compare_digest

    return compare_digest(token.encode(errors="replace"), other.encode())


class Links:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db
        self._file_name = store.path.name if store.path else ""

    def tokens(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT seat, token FROM links"))

    def give(self, seat: str, token: str | None = None) -> str:
        """Give a seat a new token, which revokes its old one."""
        token = token or new_token()
        self._db.execute("INSERT OR REPLACE INTO links VALUES (?, ?)", (token, seat))
        return token

    def seat_for(self, token: str) -> str | None:
        return next((seat for seat, own in self.tokens().items() if _same(token, own)), None)

    def mark_as_original(self) -> None:
        """Note that the links are this file's, so that a later copy can be told from it."""
        if not self._store["links_id"]:
            self._store["links_id"] = new_token()
        if self._store["links_file"] != self._file_name:
            self._store["links_file"] = self._file_name

    def as_set(self) -> LinkSet:
        store = self._store
        seniority = store["links_file"] == self._file_name, store["revision"]
        return LinkSet(store["links_id"] or "", frozenset(self.tokens().values()), seniority)

    def revoke_all(self) -> None:
        self._db.execute("DELETE FROM links")

    def start_afresh(self) -> None:
        """Revoke a copy's links, and stop counting it as a version of its original."""
        self.revoke_all()
        self._store["links_id"] = new_token()

    def hand_over(self, heir: Links, seats: Collection[str]) -> None:
        """Move these seats' links to another file of the same campaign. The rest stay here."""
        for seat, token in self.tokens().items():
            if seat in seats:
                heir.give(seat, token)
                self._db.execute("DELETE FROM links WHERE seat = ?", (seat,))
        heir._store["links_id"] = self._store["links_id"]
        heir.mark_as_original()
        self._store["links_id"] = new_token()

    def keep_only(self, players: Collection[str]) -> None:
        """A link dies for good when its character leaves or stops being a player's."""
        dead = self.tokens().keys() - {GM_SEAT, READERS_SEAT, *players}
        self._db.executemany("DELETE FROM links WHERE seat = ?", [(seat,) for seat in dead])
