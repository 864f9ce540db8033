"""A table in a chat room: which member holds each seat, and what each has still to be told."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct, structs

from dantian.engine import EVERYONE, Block, Heading, Line
from dantian.engine.audience import Viewer
from dantian.engine.blocks import Roll, unfolded
from dantian.errors import Forbidden, Illegal, Stale, Way
from dantian.play.chronicle import Chronicle
from dantian.play.permission import Who
from dantian.seat.entries import EntryView, QuestionView, question_blocks
from dantian.seat.overview import WaitingView
from dantian.seat.post import Mark, PostView, gather
from dantian.seat.seat import Seat
from dantian.seat.teller import Teller
from dantian.store.chat import Letter, Room, Rooms
from dantian.store.links import GM_SEAT, READERS_SEAT

__all__ = ["READERS_SEAT", "Asking", "Chat", "Letter", "Mail", "Room", "whom"]

Write = Callable[[Sequence[Block]], Sequence[str]]
"""Turns blocks into the texts of messages."""


class Asking(Struct):
    """A question that has not yet been put to the member who must answer it."""

    seat: str
    """Where to put it. It is worded as that seat knows it."""
    member: int
    waiting: WaitingView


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

    def _teller(self, seat: str) -> Teller:
        return Teller(self._chronicle, self._chronicle.ear(self._viewer(seat)))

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
                room.server, room.channel, room.asked = server, channel, set()
            _sit(room, GM_SEAT, member)

    def give(self, by: int, character: str, member: int) -> str:
        """Seat a member, who leaves any other seat, in place of whoever was there. Gives the
        character's name."""
        with self._changing() as room:
            viewer = self._player(by, character)
            if member == room.members[GM_SEAT]:
                raise Illegal("The GM already acts for every character that no member holds.")
            _sit(room, viewer.id, member)
            return str(viewer)

    def take(self, by: int, character: str) -> None:
        with self._changing() as room:
            viewer = self._player(by, character)
            if room.members.pop(viewer.id, None) is None:
                raise Illegal(f"No member holds {viewer}.")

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
            ways = [Way("answer for them", action="answer")] * seat.is_gm
            raise Forbidden(f"That question is for {whom(question)}.", *ways)
        raise Stale("That question is no longer waiting.")

    def asked(self, asking: Asking) -> None:
        with self._changing() as room:
            room.asked.add((asking.waiting.question.id, asking.member))

    def _unasked(self, room: Room, present: Collection[int]) -> Iterator[Asking]:
        public = {w.question.id: w for w in self._seat(READERS_SEAT).waiting()}
        owed = self._owed(room)
        room.asked &= {(id, room.members[seat]) for id, (seat, _) in owed.items()}
        for id, (seat, waiting) in owed.items():
            member, known = room.members[seat], public.get(id)
            if (id, member) in room.asked:
                continue
            # Of the GM's question the channel learns only that there is one, which calls them over.
            if known and (known.question.question or member not in present):
                yield Asking(READERS_SEAT, member, known)
            else:
                yield Asking(seat, member, waiting)

    # News

    @property
    def revision(self) -> int:
        """While this stays the same there is no news. It is cheap to ask."""
        with self._chronicle.store.reading():
            return self._chronicle.news.revision(None)

    def mail(self, write: Write, present: Collection[int] = ()) -> Mail:
        """Put what is new into letters, and give all that is still to be delivered.

        `present` are the members who are waiting for a reply.
        """
        history = self._chronicle.history
        with self._changing() as room:
            if not room.channel:
                return Mail(room, [], [])
            if (since := Mark(room.last, room.head)) != Mark(history.last, history.head):
                for seat, blocks, entries in self._news(room, since, present):
                    *first, last = write(blocks)
                    for text in first:
                        self._rooms.post(Letter(seat, text, secrets.token_hex(8)))
                    self._rooms.post(Letter(seat, last, secrets.token_hex(8), entries, since.last))
                room.last, room.head = history.last, history.head
            return Mail(room, self._rooms.undelivered(), list(self._unasked(room, present)))

    def _news(
        self, room: Room, since: Mark, present: Collection[int]
    ) -> Iterator[tuple[str, list[Block], list[int]]]:
        """What all the players know, for the channel; then whatever more each seat knows."""

        def post(seat: str) -> PostView:
            teller = self._teller(seat)
            return gather(self._chronicle, teller, again=False, sheets=False, since=since)

        public = post(READERS_SEAT)
        known = {view.source.id: _told(view) for view in public.entries}
        for seat in (READERS_SEAT, *room.members):
            if seat == READERS_SEAT:
                corrections, told = public.corrections, known
            else:
                own, gm = post(seat), seat == GM_SEAT
                corrections = [c for c in own.corrections if not gm and c not in public.corrections]
                # The GM has already seen what they did at another table.
                news = (v for v in own.entries if not gm or v.by or room.members[seat] in present)
                told = {v.source.id: _beyond(_told(v), known.get(v.source.id), gm) for v in news}
            if blocks := [*map(Line, corrections), *(b for each in told.values() for b in each)]:
                yield seat, blocks, [id for id, each in told.items() if _has_workings(each)]

    def delivered(self, letter: Letter, message: int) -> None:
        with self._chronicle.store.writing(counted=False):
            self._rooms.delivered(letter, message)

    def workings(self, member: int, message: int) -> list[Block]:
        """What a message told, in full, as it now stands and as this member knows it."""
        history, blocks = self._chronicle.history, list[Block]()
        with self._chronicle.store.reading():
            letter, teller = self._rooms.delivered_as(message), self._teller(self._held_by(member))
            numbers, since = (letter.entries, letter.since) if letter else ((), 0)
            for number in numbers:
                if teller.knows_of(entry := history.standing(history.entry(number))):
                    whole = teller.whole(entry, since=since)
                    blocks += teller.blocks(whole, numbered=True, prompts=False)
        return blocks or [Line("There are no workings to show.")]


def whom(question: QuestionView) -> str:
    return "the GM" if question.who == "GM" else question.who


def _sit(room: Room, seat: str, member: int) -> None:
    room.members = {s: held for s, held in room.members.items() if held != member} | {seat: member}


def _told(view: EntryView) -> list[Block]:
    """An entry up to its open question, which is put by itself."""
    blocks = view.blocks()
    if not (view.question and view.pending) or view.pending.answered:
        return blocks
    blocks = blocks[: -len(list(question_blocks(view.question)))]
    return [] if all(isinstance(block, Heading) for block in blocks) else blocks


def _beyond(own: list[Block], public: list[Block] | None, gm: bool) -> list[Block]:
    """The outcomes that the channel was not told, under their headings. A name in place of an
    alias is no news to the GM."""
    if public is None:
        return own
    heard, kept, heading = [*map(_gist, unfolded(public))], list[Block](), list[Block]()
    secret = False
    for block in unfolded(own):
        if isinstance(block, Heading):
            heading, secret = [block], "secret" in block.marks
            continue
        news = block.role == "outcome" and _gist(block) not in heard
        if news and (not gm or secret or block.to != EVERYONE):
            kept += *heading, block
            heading = []
    return kept


def _gist(block: Block) -> object:
    """What a block says, whoever hears it."""
    if isinstance(block, Line):
        return block.text
    if isinstance(block, Roll):
        return block.label, block.waves
    return structs.replace(block, to=EVERYONE)


def _has_workings(blocks: Sequence[Block]) -> bool:
    return any(isinstance(block, Roll) or block.role == "working" for block in unfolded(blocks))
