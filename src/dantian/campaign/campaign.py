"""An open campaign. Every change to the file goes through here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from msgspec import Struct, structs

from dantian.campaign import document
from dantian.campaign.catalogue import ANSWER, CANCEL, action_for
from dantian.campaign.entry import Entry
from dantian.campaign.history import History
from dantian.campaign.live import Source
from dantian.campaign.proofread import check_script
from dantian.campaign.seal import Seals
from dantian.campaign.seat import GM_SEAT, Seat, discreetly, permitted
from dantian.campaign.store import Store
from dantian.campaign.turn import Turn
from dantian.engine import Sheet, Table
from dantian.engine.game import Waiting
from dantian.engine.report import Call
from dantian.engine.sheets import Key, key_of
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Refused, Stale
from dantian.games import load_game


class Request(Struct, frozen=True):
    """One command or one script."""

    calls: Sequence[Call]
    script: Call | None = None
    """The dice and answers that were given for a whole script."""
    seat: Seat = GM_SEAT
    what_if: bool = False
    ticket: str | None = None
    """Sent again with the same ticket, a request gives its first result and rolls nothing."""
    seen: int | None = None
    """The revision that the asker was looking at."""
    looked_at: Sequence[Key] = ()
    """Records that must not have changed since then, besides those that the calls name."""


class Done(Struct, frozen=True):
    entry: Entry
    result: Any = None
    """The last action's result as its rule returned it."""


class Campaign:
    def __init__(self, store: Store, world: World | None = None) -> None:
        self.store = store
        self.history = History(store)
        self.seals = Seals(store)
        with store.reading():
            self.game = world.game if world else load_game(store["game"])

    @classmethod
    def open(cls, path: Path) -> Self:
        """Open a campaign file. A sheets file opens as a scratch campaign, in memory."""
        if path.suffix.lower() == ".toml":
            return cls.create(None, document.world_from(document.read_text(path)))
        return cls(Store.open(path))

    @classmethod
    def create(cls, path: Path | None, world: World) -> Self:
        return cls(Store.create(path, world), world)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.db.close()

    @property
    def scratch(self) -> bool:
        return self.store.path is None

    @property
    def revision(self) -> int:
        """A number that grows with every change to the file."""
        with self.store.reading():
            return int(self.store["revision"])

    def world(self) -> World:
        with self.store.reading():
            return World(self.game, self.store.records())

    def act(self, request: Request) -> Done:
        """Play a request as one entry, which is saved before anyone sees it."""
        if self.saves_nothing(request):
            return look(self.world(), request)
        with self.store.writing():
            if request.ticket and (earlier := self.history.with_ticket(request.ticket)):
                return Done(earlier)
            done, failure = self._act(request)
        if failure:
            raise failure
        return done

    def saves_nothing(self, request: Request) -> bool:
        return request.what_if or self.only_looks(request.calls)

    def only_looks(self, calls: Sequence[Call]) -> bool:
        """Whether these are all queries, which are never logged."""
        ids = [call.action for call in calls]
        return all(id not in (ANSWER, CANCEL) and action_for(self.game, id).query for id in ids)

    def _act(self, request: Request) -> tuple[Done, BaseException | None]:
        world, seat = self.world(), request.seat
        calls = tuple(permitted(seat, call, world) for call in request.calls)
        source = self.seals.source()
        with discreetly(seat, calls, world):
            self._check_fresh(request, calls, world)
            if request.script:
                check_script(calls, world, request.script)
            turn = Turn(world, source, request.script)
        try:
            with discreetly(seat, calls, world):
                turn.play(calls)
        except BaseException as failure:
            if not turn.drawn:
                raise
            entry = self.keep(turn, source, Entry(calls=calls, by=seat.name, status="aside"), world)
            if isinstance(failure, Refused):
                failure.message += f" Its dice are void, and stay in the log as entry {entry.id}."
            return Done(entry), failure
        entry = self.keep(turn, source, Entry(calls=calls, by=seat.name), world, request.ticket)
        return Done(entry, turn.result), None

    def keep(
        self, turn: Turn, source: Source, entry: Entry, before: World, ticket: str | None = None
    ) -> Entry:
        """Log a turn, with the dice that it drew."""
        self.store["dice_drawn"] += turn.drawn
        entry = structs.replace(
            entry,
            reports=tuple(turn.reports),
            answered=turn.answered,
            stretch=self.seals.spend(source),
        )
        changed = turn.world.changed_from(before) if entry.status == "live" else []
        return self.history.append(entry, self.store.facts(turn.world, changed), ticket)

    def _check_fresh(self, request: Request, calls: Sequence[Call], world: World) -> None:
        """Refuse an action whose sheets have changed since the asker last saw them."""
        if request.seen is None:
            return
        keys = set(request.looked_at)
        if request.script:
            keys.update(world.every_key())
        else:
            keys.update(key for call in calls for key in _concerned(call, world))
        if any(self.store.revision_of(key) > request.seen for key in keys):
            raise Stale("The table has changed since this page was drawn. Look, then try again.")

    def undo(self, seen: int | None = None) -> tuple[list[Entry], list[Entry]]:
        """Take back the last entry. Gives the entries that were left, and those restored."""
        with self.store.writing():
            self._check_unmoved(seen)
            return self.history.undo()

    def redo(self, seen: int | None = None) -> tuple[list[Entry], list[Entry]]:
        with self.store.writing():
            self._check_unmoved(seen)
            return self.history.redo()

    def _check_unmoved(self, seen: int | None) -> None:
        if seen is not None and self.store["revision"] != seen + 1:
            raise Stale("The log has moved on since this page was drawn. Look, then try again.")


def look(world: World, request: Request) -> Done:
    """Play a request and save nothing. A viewer plays it on what they know."""
    seat = request.seat
    calls = tuple(permitted(seat, call, world) for call in request.calls)
    resumes = any(call.action in (ANSWER, CANCEL) for call in calls)
    if resumes:
        seat.require_gm("try out an answer")
    with discreetly(seat, calls, world):
        known = world if resumes else as_known(world, seat.viewer)
        if request.script:
            check_script(calls, known, request.script)
        turn = Turn(known, Source(), request.script)
        turn.play(calls)
    entry = Entry(calls=calls, reports=tuple(turn.reports), what_if=request.what_if)
    return Done(entry, turn.result)


def _concerned(call: Call, world: World) -> Iterable[Key]:
    """The sheet of whoever acts; else those that the call names; else, for a rule, all of them."""
    if call.action in (ANSWER, CANCEL):
        return [(Waiting.section, str(call.args.get("id")))]
    action, table = action_for(world.game, call.action), Table[Any](world)
    if isinstance(actor := action.bind(call.args, table).get(str(action.by)), Sheet):
        return [key_of(actor)]
    return table.reads or (world.every_key() if call.action in world.game.actions else ())
