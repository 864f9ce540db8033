"""A table in a chat room: which member holds each seat, and what each has still to be told."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import sha256

from msgspec import Struct, json, structs

from dantian.engine import Block, Line
from dantian.engine.audience import Viewer
from dantian.errors import Forbidden, Illegal, Stale, Way
from dantian.numbers import counted
from dantian.play.chronicle import Chronicle
from dantian.play.permission import Who
from dantian.seat.chat.news import Tidings, tidings
from dantian.seat.log.entries import QuestionView
from dantian.seat.log.narrator import Narrator
from dantian.seat.overview import WaitingView
from dantian.seat.posts.marks import Mark, marks_of
from dantian.seat.seat import Seat
from dantian.store.chat import Asked, Backlog, Letter, Room, Rooms
from dantian.store.links import GM_SEAT, READERS_SEAT

__all__ = [
    "READERS_SEAT", "UNTRUSTED", "Asked", "Asking", "Chat", "Letter", "Mail", "Room", "cut_short",
    "whom",
]  # fmt: skip

UNTRUSTED = (
    "Discord's certificate could not be verified. Check this computer's date, and whether a proxy"
    " or an antivirus reads its connections. With Python from python.org on a Mac, run Install"
    " Certificates.command"
)

Write = Callable[[Sequence[Block]], Sequence[str]]
"""Turns blocks into the texts of messages."""

_AFRESH = Line("Some of that has since been changed. This is how it stands.")
_THREADS_KEPT = 100


class Asking(Struct):
    """A question that has not yet been put to the member who must answer it."""

    seat: str
    """Where to put it. It is worded as that seat knows it."""
    member: int
    waiting: WaitingView
    thread: int = 0


class Mail(Struct):
    room: Room
    letters: list[Letter]
    questions: list[Asking]


class Chat:
    """A member is a number that the chat service vouches for. One who holds no seat is a reader."""

    def __init__(self, chronicle: Chronicle) -> None:
        self._chronicle, self._rooms = chronicle, Rooms(chronicle.store)

    @property
    def room(self) -> Room:
        with self._chronicle.store.reading():
            return self._rooms.room()

    @contextmanager
    def _changing(self) -> Iterator[Room]:
        with self._chronicle.store.writing(counted=False):
            yield (room := self._rooms.room())
            if room != self._rooms.room():
                self._rooms.save(room)

    # Seats

    def _viewer(self, seat: str) -> Viewer | None:
        world = self._chronicle.world()
        if seat == GM_SEAT:
            return None
        return world.readers() if seat == READERS_SEAT else world.viewer_of(seat)

    def _seat(self, seat: str) -> Seat:
        viewer = self._viewer(seat)
        who = Who("player" if viewer.id else "reader", viewer) if viewer else Who()
        return Seat(self._chronicle, who)

    def _narrator(self, seat: str) -> Narrator:
        return Narrator(self._chronicle, self._chronicle.redactor(self._viewer(seat)))

    def _held_by(self, member: int) -> str:
        return next((s for s, held in self.room.members.items() if held == member), READERS_SEAT)

    def seat(self, member: int) -> Seat:
        with self._chronicle.store.reading():
            return self._seat(self._held_by(member))

    def claim(self, member: int, server: int, channel: int) -> None:
        """Make a member the GM, and play in this channel. What came before is not retold."""
        with self._changing() as room:
            if not room.channel:
                room.last, room.head = self._chronicle.history.last, self._chronicle.history.head
            if channel != room.channel:
                room.server, room.channel, room.threads = server, channel, {}
                _keep_asked(room, ())
            _sit(room, GM_SEAT, member)

    def give(self, by: int, character: str, member: int) -> tuple[str, int | None]:
        """Seat a member, who leaves any other seat. Gives the character's name, and whoever else
        held it."""
        with self._changing() as room:
            viewer = self._player(by, character)
            if member == room.members[GM_SEAT]:
                raise Illegal("The GM already acts for every character that no member holds.")
            before = room.members.get(viewer.id)
            _sit(room, viewer.id, member)
            return str(viewer), None if before == member else before

    def take(self, by: int, character: str) -> tuple[str, int]:
        """Gives the character's name, and the member who held it."""
        with self._changing() as room:
            viewer = self._player(by, character)
            if viewer.id not in room.members:
                raise Illegal(f"No member holds {viewer}.")
            return str(viewer), room.members.pop(viewer.id)

    def _player(self, by: int, character: str) -> Viewer:
        self.seat(by).who.require_gm("give or take a seat")
        world = self._chronicle.world()
        viewer = world.viewer_of(character)
        if str(viewer) not in world.readers().names:
            way = Way("make them one, with player=true", action="set")
            raise Illegal(f"{viewer} is not a player's character.", way)
        return viewer

    def seating(self, by: int) -> dict[str, int | None]:
        """Each player's character by name, with the member who holds it."""
        with self._chronicle.store.reading():
            (gm := self.seat(by)).who.require_gm("list the seats")
            members = self.room.members
            return {each.name: members.get(each.id) for each in gm.roster() if each.player}

    # Questions

    def _owed(self, room: Room) -> dict[str, tuple[str, WaitingView]]:
        """Each open question with its seat. The GM has those that no seated player has."""
        seats = sorted(room.members, key=lambda seat: seat != GM_SEAT)
        return {w.question.id: (s, w) for s in seats for w in self._seat(s).waiting() if w.yours}

    def questions(self, member: int) -> list[WaitingView]:
        """The questions that are this member's to answer."""
        with self._chronicle.store.reading():
            own = self._held_by(member)
            return [waiting for seat, waiting in self._owed(self.room).values() if seat == own]

    def question(self, member: int, id: str) -> WaitingView:
        """One of them; or else a refusal that says no more than the member knows."""
        for waiting in self.questions(member):
            if waiting.question.id == id:
                return waiting
        seat = self.seat(member)
        for question in (w.question for w in seat.waiting() if w.question.id == id):
            ways = [Way("answer for them", action="answer")] if seat.is_gm else []
            raise Forbidden(f"That question is for {whom(question)}.", *ways)
        raise Stale("That question is no longer waiting.")

    def asked(self, asked: Asked) -> None:
        with self._changing() as room:
            room.asked.append(asked)

    def closed(self, asked: Asked) -> None:
        """The controls of a question that is over have been taken away."""
        with self._changing() as room:
            room.over = [each for each in room.over if each != asked]

    def _unasked(self, room: Room, present: Collection[int]) -> Iterator[Asking]:
        public = {w.question.id: w for w in self._seat(READERS_SEAT).waiting()}
        owed = self._owed(room)
        _keep_asked(room, {(id, room.members[seat]) for id, (seat, _) in owed.items()})
        put = {each.question for each in room.asked}
        for id, (seat, waiting) in owed.items():
            member, known = room.members[seat], public.get(id)
            if id in put:
                continue
            # Of the GM's question the channel learns only that there is one, which calls them over.
            if known and (known.question.question or member not in present):
                asker = self._chronicle.history.asker(id)
                yield Asking(
                    READERS_SEAT, member, known, room.threads.get(asker.id, 0) if asker else 0
                )
            else:
                yield Asking(seat, member, waiting)

    # News

    @property
    def revision(self) -> int:
        """While this stays the same there is no news. It is cheap to ask."""
        with self._chronicle.store.reading():
            return self._chronicle.news.revision(None)

    def played_in(self, thread: int, entry: int) -> None:
        """Have an entry told, and its question put, in a thread and not in the channel."""
        with self._changing() as room:
            room.threads = dict([*room.threads.items(), (entry, thread)][-_THREADS_KEPT:])

    def mail(self, write: Write, present: Collection[int] = ()) -> Mail:
        """Put what is new into letters, and give all that is still to be delivered.

        `present` are the members who are waiting for a reply.
        """
        history = self._chronicle.history

        @cache
        def public(since: Mark) -> Tidings:
            return tidings(self._chronicle, self._narrator(READERS_SEAT), since)

        def new_to(seat: str, since: Mark) -> Tidings:
            if seat == READERS_SEAT:
                return public(since)
            # The GM has already seen what they did at another table.
            gms_own = seat != GM_SEAT or room.members[seat] in present
            own = tidings(self._chronicle, self._narrator(seat), since, gms_own=gms_own)
            return own.beyond(public(since), gm=seat == GM_SEAT)

        with self._changing() as room:
            if not room.channel:
                return Mail(room, [], [])
            written, now = (room.last, room.head), (history.last, history.head)
            for seat in (READERS_SEAT, *room.members):
                backlog = room.backlogs.pop(seat, None) or Backlog(written, written)
                if backlog.until != now:
                    new = new_to(seat, Mark(*backlog.since))
                    threads = room.threads if seat == READERS_SEAT else {}
                    self._write(seat, backlog, [*new.by_thread(threads)], write)
                # Nothing spoils for the GM, whose letters stand as they were written.
                if seat != GM_SEAT and self._rooms.owed_to(seat):
                    room.backlogs[seat], backlog.until = backlog, now
            room.last, room.head = now
            return Mail(room, self._rooms.undelivered(), list(self._unasked(room, present)))

    def _write(
        self, seat: str, backlog: Backlog, new: Sequence[tuple[int, Tidings]], write: Write
    ) -> None:
        """Write a seat's letters afresh, so that none tells what is now undone or hidden."""

        def letters() -> Iterator[Letter]:
            opening: list[Block] = [_AFRESH] if backlog.afresh else []
            for thread, stretch in new:
                blocks, opening = [*opening, *stretch.blocks()], []
                texts = write(blocks) if blocks else ()
                for place, text in enumerate(texts, 1):
                    entries = stretch.with_workings() if place == len(texts) else ()
                    yield Letter(seat, text, "", entries, backlog.since[0], thread)

        whole = [*letters()]
        if [letter.text for letter in whole[: len(backlog.arrived)]] != backlog.arrived:
            backlog.arrived, backlog.afresh = [], True
            whole = [*letters()]
        withdrawn = self._rooms.withdraw(seat) if seat != GM_SEAT else []
        nonces = {letter.text: letter.nonce for letter in withdrawn}
        for letter in whole[len(backlog.arrived) :]:
            nonce = nonces.pop(letter.text, None) or secrets.token_hex(8)
            self._rooms.post(structs.replace(letter, nonce=nonce))

    def delivered(self, letter: Letter, message: int) -> None:
        with self._changing() as room:
            self._rooms.delivered(letter, message)
            if not self._rooms.owed_to(letter.seat):
                room.backlogs.pop(letter.seat, None)
            elif backlog := room.backlogs.get(letter.seat):
                backlog.arrived.append(letter.text)

    def workings(self, member: int, message: int) -> list[Block]:
        """What a message told, in full, as it now stands and as this member knows it."""
        history, blocks = self._chronicle.history, list[Block]()
        with self._chronicle.store.reading():
            letter, narrator = (
                self._rooms.delivered_as(message),
                self._narrator(self._held_by(member)),
            )
            numbers, since = (letter.entries, letter.since) if letter else ((), 0)
            for number in numbers:
                if narrator.knows_of(entry := history.standing(history.entry(number))):
                    whole = narrator.whole(entry, since=since)
                    blocks += narrator.blocks(whole, numbered=True, prompts=False)
        return blocks or [Line("There are no workings to show.")]

    # Updates

    def _digests(self, texts: Sequence[str], to: str) -> Iterator[str]:
        """Each stands for an update up to one message. An address may be a password."""
        so_far = sha256(json.encode([to, marks_of(self._chronicle)]))
        for text in texts:
            so_far.update(json.encode(text))
            yield so_far.hexdigest()

    def arrived(self, texts: Sequence[str], to: str) -> int:
        """How many of an update's first messages got there in a try that was cut short."""
        with self._chronicle.store.reading():
            return len({*self._digests(texts, to)} & {*self._rooms.arrived()})

    def note_arrived(self, texts: Sequence[str], to: str) -> None:
        """These first messages of an update got there. With none, the next try sends it all."""
        with self._chronicle.store.writing(counted=False):
            self._rooms.note_arrived([*self._digests(texts, to)])


def whom(question: QuestionView) -> str:
    return "the GM" if question.who == "GM" else question.who


def cut_short(arrived: int, whole: int) -> str:
    return (
        f"{arrived} of {counted(whole, 'message')} arrived. The update is not marked as posted."
        " Post again to send the rest."
    )


def _keep_asked(room: Room, owed: Collection[tuple[str, int]]) -> None:
    over = [each for each in room.asked if (each.question, each.member) not in owed]
    room.asked = [each for each in room.asked if each not in over]
    room.over += [each for each in over if each.message]


def _sit(room: Room, seat: str, member: int) -> None:
    room.members = {s: held for s, held in room.members.items() if held != member} | {seat: member}
