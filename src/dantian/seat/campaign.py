"""An open campaign, and the seats at it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from msgspec import Struct

from dantian.engine import Game
from dantian.errors import Invalid, Refused
from dantian.play.catalogue import NO_GAME
from dantian.play.chronicle import Chronicle
from dantian.play.permission import Who
from dantian.seat.seat import Seat
from dantian.sheets import document
from dantian.sheets.account import AccountLine
from dantian.store.links import GM_SEAT, READERS_SEAT

if TYPE_CHECKING:
    from dantian.seat.chat.room import Chat


class Link(Struct):
    """A token that stands for a seat."""

    seat: str
    """"" for the GM, "readers", or a player's character's id."""
    name: str
    token: str


class Campaign:
    def __init__(self, chronicle: Chronicle) -> None:
        self._chronicle = chronicle
        self.game = chronicle.game
        self.path = chronicle.store.path
        """None for a scratch campaign, which is kept in memory."""
        self.readings: list[AccountLine] = []
        """For one that has just been made: how each column or line was read."""

    @classmethod
    def open(cls, path: Path) -> Self:
        """Open a campaign file. A sheets file opens as a scratch campaign."""
        if path.suffix.lower() == ".toml":
            return cls.create(None, document.read_bytes(path), name=str(path))
        return cls(Chronicle.open(path))

    @classmethod
    def create(
        cls,
        path: Path | None,
        sheets: str | bytes | dict[str, Any],
        *,
        game: str | None = None,
        name: str = "",
        kind: str | None = None,
        corrections: object = None,
    ) -> Self:
        """Make a campaign from a sheets file, a roster or a pasted sheet.

        `name` is the file's. Sheets that do not name their game need `game`, and those that do
        must agree with it.
        """
        from dantian.sheets.importing.sources import founding

        world, readings = founding(sheets, name, game, kind, corrections)
        campaign = cls(Chronicle.create(path, world))
        campaign.readings = readings
        return campaign

    @classmethod
    def blank(cls, path: Path | None = None, game: Game = NO_GAME) -> Self:
        return cls(Chronicle.create(path, document.blank(game)))

    @classmethod
    def as_readers_know_it(cls, path: Path, known: str) -> Self:
        """A campaign that only answers questions, from the text of `Posting.known`."""
        from dantian.seat.posts.known import known_world

        return cls(Chronicle.create(path, known_world(known)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._chronicle.store.db.close()

    def backup(self, path: Path) -> None:
        """Copy the campaign with its history, and without its links. It may be in use meanwhile."""
        self._chronicle.store.backup(path)

    def identity(self) -> str:
        """What tells this campaign from every other, even one of the same title."""
        return self._chronicle.store.identity()

    # Seats

    def seat(self, who: str | None = None) -> Seat:
        """The GM's seat; or, given a character's name or id, that character's player's."""
        viewer = None if who is None else self._chronicle.world().viewer_of(who)
        return Seat(self._chronicle, Who("player", viewer) if viewer else Who())

    def reader(self) -> Seat:
        """The seat of someone who follows the game: it knows what all the players know."""
        return Seat(self._chronicle, Who("reader", self._chronicle.world().readers()))

    def seat_with(self, token: str) -> Seat | None:
        """The seat that a link's token stands for, unless it has been revoked."""
        with self._chronicle.store.reading():
            seat = self._chronicle.links.seat_for(token)
            if seat in (None, GM_SEAT, READERS_SEAT):
                return None if seat is None else self.reader() if seat else self.seat()
            try:
                return self.seat(seat)
            except Refused:
                return None

    @property
    def chat(self) -> Chat:
        """The seats that the members of a chat room hold, and their news."""
        from dantian.seat.chat.room import Chat

        return Chat(self._chronicle)

    def links(self) -> list[Link]:
        """The GM's link, each player's and the readers'. A seat that has none is given one."""
        chronicle = self._chronicle
        with chronicle.store.writing(counted=False):
            chronicle.links.mark_as_original()
            world, tokens = chronicle.world(), chronicle.links.tokens()
            players = {world.viewer_of(sheet.name).id: sheet.name for sheet in world.players()}
            seats = {GM_SEAT: "GM", **players, READERS_SEAT: "Readers"}
            return [
                Link(s, name, tokens.get(s) or chronicle.links.give(s)) for s, name in seats.items()
            ]

    def relink(self, seat: str, token: str | None = None) -> str:
        """Give a seat a new token, which revokes its old one."""
        if seat not in (link.seat for link in self.links()):
            raise Invalid("There is no such seat.", field="seat")
        with self._chronicle.writing():
            return self._chronicle.links.give(seat, token)
