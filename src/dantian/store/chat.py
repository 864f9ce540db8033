"""What a chat bot remembers: its channel, who holds each seat, and what it has to deliver."""

from collections.abc import Collection, Sequence

from msgspec import Struct, json

from dantian.store.file import Store
from dantian.store.links import GM_SEAT, READERS_SEAT

_OWED = "message IS NULL AND json_extract(body, '$.seat') = ?"


class Asked(Struct, frozen=True):
    """A question that has been put to a member."""

    question: str
    member: int
    channel: int = 0
    message: int = 0
    """The message with its controls. It is 0 for a private reply, which cannot be edited later."""


class Backlog(Struct):
    """The range of log entries that a seat's undelivered letters cover."""

    since: tuple[int, int]
    until: tuple[int, int]
    arrived: list[str] = []
    """The texts of the stretch that were delivered."""
    afresh: bool = False
    """Whether it is being told a second time, because what had arrived no longer holds."""


class Room(Struct):
    server: int = 0
    channel: int = 0
    members: dict[str, int] = {}
    """Who holds each seat: the GM's, and each player's by their character's id."""
    last: int = 0
    head: int = 0
    """With `last`: where the log stood when its news was last put into letters."""
    backlogs: dict[str, Backlog] = {}
    threads: dict[int, int] = {}
    """Of recent entries that were played beside the channel, as in a thread: where."""
    asked: list[Asked] = []
    over: list[Asked] = []
    """Questions that are settled or have moved, whose buttons are still to be removed."""


class Letter(Struct, frozen=True):
    """One message for a seat. The readers' go to the channel."""

    seat: str
    text: str
    nonce: str
    """A unique id, so that a letter that is sent twice is shown once."""
    entries: Sequence[int] = ()
    """The entries whose workings it offers, as far as they came after the entry `since`."""
    since: int = 0
    thread: int = 0
    """Where the readers' goes, if not to the channel."""


class Rooms:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db

    def room(self) -> Room:
        return json.decode(self._store["room"] or "{}", type=Room)

    def save(self, room: Room) -> None:
        self._store["room"] = json.encode(room).decode()

    def keep_only(self, players: Collection[str]) -> None:
        """A member loses a seat for good when its character leaves or stops being a player's."""
        room = self.room()
        if dead := room.members.keys() - {GM_SEAT, *players}:
            room.members = {s: member for s, member in room.members.items() if s not in dead}
            self.save(room)

    def post(self, letter: Letter) -> None:
        row = letter.nonce, json.encode(letter).decode()
        self._db.execute("INSERT INTO letters (nonce, body) VALUES (?, ?)", row)

    def undelivered(self) -> list[Letter]:
        """Oldest first. A letter for a seat that no one holds waits until someone does."""
        held = {READERS_SEAT, *self.room().members}
        letters = self._select("message IS NULL ORDER BY rowid")
        return [letter for letter in letters if letter.seat in held]

    def owed_to(self, seat: str) -> list[Letter]:
        return self._select(_OWED, seat)

    def withdraw(self, seat: str) -> list[Letter]:
        letters = self.owed_to(seat)
        self._db.execute(f"DELETE FROM letters WHERE {_OWED}", (seat,))
        return letters

    def delivered(self, letter: Letter, message: int) -> None:
        if letter.entries:
            query = (
                "UPDATE letters SET message = ?, body = json_set(body, '$.text', '')"
                " WHERE nonce = ?"
            )
            self._db.execute(query, (message, letter.nonce))
        else:
            self._db.execute("DELETE FROM letters WHERE nonce = ?", (letter.nonce,))

    def delivered_as(self, message: int) -> Letter | None:
        return next(iter(self._select("message = ?", message)), None)

    def arrived(self) -> list[str]:
        """The digests of the messages that arrived of an update that was cut short."""
        return json.decode(self._store["arrived"] or "[]", type=list[str])

    def note_arrived(self, digests: Sequence[str]) -> None:
        self._store["arrived"] = json.encode(digests).decode()

    def _select(self, where: str, *values: object) -> list[Letter]:
        rows = self._db.execute(f"SELECT body FROM letters WHERE {where}", values)
        return [json.decode(body, type=Letter) for (body,) in rows]
