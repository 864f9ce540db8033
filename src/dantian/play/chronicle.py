"""An open campaign file. Every change to it goes through here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final, Self

from msgspec import Struct, json, structs

from dantian.engine import Sheet, Table
from dantian.engine.audience import EVERYONE, Audience, Viewer, either
from dantian.engine.binding import bind
from dantian.engine.changes import Change
from dantian.engine.sheets import key_of
from dantian.engine.world import World
from dantian.errors import Refused, Stale
from dantian.games import load_game
from dantian.play.catalogue import COMMON, action_for, rules_of
from dantian.play.dice_feed import Source, Stream
from dantian.play.permission import THE_GM, Who, discreetly, permitted
from dantian.play.redaction import Posted, Redactor, secret_names
from dantian.play.script_check import check_script
from dantian.play.turn import Turn
from dantian.play.versions import differs_for
from dantian.play.vote import undo_as_one
from dantian.store.chat import Rooms
from dantian.store.entry import Entry, Stretch
from dantian.store.file import Store
from dantian.store.history import History, Moved
from dantian.store.ids import IdMaker
from dantian.store.links import Links
from dantian.store.news import News
from dantian.store.records import Records
from dantian.store.schema import FORMAT
from dantian.store.seals import Seals
from dantian.store.steps import Given, Play, Step

RELEASE: Final = "0.3.0"
"""Stamped on each entry, so that a later release never replays it unasked."""


class Order(Struct, frozen=True):
    """One step or one script, as a seat asks for it."""

    steps: Sequence[Step]
    script: Given | None = None
    who: Who = THE_GM
    ticket: str | None = None
    """Sent again with the same ticket, an order gives its first result and rolls nothing."""
    seen: int | None = None
    """The seat's revision that the asker was looking at."""


class Done(Struct, frozen=True):
    entry: Entry
    result: Any = None
    """The last action's result as its rule returned it."""


class Chronicle:
    def __init__(self, store: Store, world: World | None = None) -> None:
        self.store = store
        self.records, self.history = Records(store), History(store)
        self.seals, self.links, self.news = Seals(store), Links(store), News(store)
        with store.reading():
            self.game = world.game if world else load_game(store["game"])
            outdated = store.format < FORMAT
        self._kind_of_world = type(world) if world else World
        self._world: tuple[int, World] | None = None
        if outdated:
            from dantian.store.migrations import migrate

            migrate(store, self.game, COMMON | self.game.actions, self._settle_posts)

    @classmethod
    def open(cls, path: Path) -> Self:
        store = Store.open(path)
        try:
            return cls(store)
        except BaseException:
            store.db.close()
            raise

    @classmethod
    def create(cls, path: Path | None, world: World) -> Self:
        """Save a world that came from sheets. With no path, it is kept in memory."""
        with Store.creating(path) as store:
            store["game"] = world.game.id
            records = Records(store)
            records.apply(records.facts({}, world.rows))
            IdMaker.past(world.rows).save(store)
        return cls(store, world)

    def world(self) -> World:
        with self.store.reading():
            if self._world is None or self._world[0] != self.store["revision"]:
                world = self._kind_of_world(self.game, self.records.rows())
                self._world = self.store["revision"], world
            return self._world[1]

    def redactor(self, viewer: Viewer | None, world: World | None = None) -> Redactor:
        world = world or self.world()
        return Redactor(world, viewer, self.records.gone, self._posted, self.history.entry)

    def _posted(self) -> list[Posted]:
        with self.store.reading():
            return json.decode(self.store["posted names"] or "[]", type=list[Posted])

    def keep_names(self, last: int, world: World) -> None:
        """From now on, the entries up to this one keep the names that readers know today."""
        gone = self.records.gone_in_secret().items()
        secrets = {id: shown for id, shown in gone if id not in world.rows} | secret_names(world)
        posts = self._posted()
        earlier = posts[:-1] if posts and posts[-1].secrets == secrets else posts
        self.store["posted names"] = json.encode([*earlier, Posted(last, secrets)]).decode()

    def _settle_posts(self) -> None:
        """What an earlier release posted keeps the names that it would be read under today."""
        marks = json.decode(self.store["posts"] or "[]")
        if last := marks[-1]["last"] if marks else self.store["post_last"]:
            self.keep_names(last, World(self.game, self.records.rows()))

    @contextmanager
    def writing(self) -> Iterator[World]:
        """Hold the write lock, and give the world as it then stands."""
        with self.store.writing(counted=False):
            world = self.world()
            self._world = None
            self.store["revision"] += 1
            try:
                yield world
            finally:
                self._world = None

    def source(self) -> Source:
        """Where the campaign's next dice come from."""
        return Stream(seal) if (seal := self.seals.active()) else Source()

    def ids(self) -> IdMaker:
        return IdMaker(self.store.__getitem__)

    def act(self, order: Order) -> Done:
        """Play an order as one entry, which is saved before anyone sees it."""
        with self.store.writing(counted=False):
            if order.ticket and (earlier := self.history.with_ticket(order.ticket)):
                return Done(earlier)
            with self.writing() as world:
                done, failure = self._act(order, world)
        if failure:
            raise failure
        return done

    def _act(self, order: Order, world: World) -> tuple[Done, BaseException | None]:
        who, redactor = order.who, self.redactor(order.who.viewer, world)
        steps = tuple(permitted(who, step, redactor) for step in order.steps)
        source, ids = self.source(), self.ids()
        with discreetly(who, steps, redactor):
            self._check_fresh(order, steps, world)
            if order.script:
                check_script(steps, world, order.script)
            origin, by_gm = self.history.last + 1, who.role == "gm"
            turn = Turn(world, source, ids, script=order.script, origin=origin, by_gm=by_gm)
        entry = Entry(script=order.script, by=who.id)
        try:
            with discreetly(who, steps, redactor):
                turn.play(steps)
        except BaseException as failure:
            if not turn.drawn:
                raise
            return Done(self.void([turn], source, entry, failure, who)), failure
        entry = self.keep(turn, source, entry, order.ticket)
        ids.save(self.store)
        self.announce(([], [entry]), turn.world)
        return Done(entry, turn.result), None

    def keep(self, turn: Turn, source: Source, entry: Entry, ticket: str | None = None) -> Entry:
        """Log a turn that was played on the saved world, with the dice that it drew."""
        stretch = self.spend(source, turn.sealed)
        entry = structs.replace(
            entry, steps=turn.steps, reports=tuple(turn.reports), stretch=stretch, release=RELEASE
        )
        return self.history.append(
            entry, self.records.facts(turn.before.rows, turn.world.rows), ticket
        )

    def void(
        self, turns: Sequence[Turn], source: Source, entry: Entry, failure: BaseException, who: Who
    ) -> Entry:
        """Log the dice of turns that failed. They change nothing, and are never drawn again."""
        drew = [turn for turn in turns if turn.drawn]
        entry = structs.replace(
            entry,
            status="aside",
            steps=tuple(step for turn in drew for step in turn.steps),
            reports=tuple(report for turn in drew for report in turn.voided()),
            stretch=self.spend(source, sum(turn.sealed for turn in drew)),
        )
        entry = self.log_aside(entry)
        if isinstance(failure, Refused):
            where = f" as entry {entry.id}" if who.viewer is None else ""
            failure.cause += f" Its dice are void, and stay in the log{where}."
        return entry

    def log_aside(self, entry: Entry) -> Entry:
        entry = self.history.append(entry)
        self.news.heard(entry.origin, entry.hearers)
        self.news.tell(entry.hearers)
        return entry

    def spend(self, source: Source, count: int) -> Stretch | None:
        if not isinstance(source, Stream) or not count:
            return None
        dice, source.rolled = source.rolled[:count], source.rolled[count:]
        self.seals.spend(source.seal, dice)
        return Stretch(source.seal.id, dice[0].counter, dice[-1].counter)

    def announce(self, moved: Moved, world: World) -> None:
        """Tell each seat of what it can see of a move of the head, and of nothing else."""
        left, entered = ({entry.origin: entry for entry in side} for side in moved)
        news: list[Audience] = []
        touched: dict[str, Audience] = {}
        for origin, entry in (left | entered).items():
            paired = origin in left and origin in entered
            if paired:
                # An entry that is now a secret must leave no gap in a player's numbers.
                self.news.forget(origin)
            if origin in entered:
                self.news.heard(origin, entry.hearers)
            if paired and left[origin].told == entry.told:
                continue
            news.append(to := differs_for(left[origin], entry) if paired else entry.hearers)
            for change in (change for report in entry.reports for change in report.changes):
                news += [EVERYONE] if _alters_looks(change, world) else []
                touched[change.id] = either(touched.get(change.id, ()), change.to if to else ())
        self.news.tell(either(*news))
        cast = world.game.characters
        seats = [id for id, row in world.rows.items() if row.section in cast and row.player]
        for viewer in (world.viewer_of(id) for id in seats if id in touched):
            if viewer.hears(touched[viewer.id]):
                self.news.touch(viewer)
        self.links.keep_only(seats)
        Rooms(self.store).keep_only(seats)

    def _check_fresh(self, order: Order, steps: Sequence[Step], world: World) -> None:
        """Refuse an action whose sheets have changed since the asker last saw them."""
        plays = [step for step in steps if isinstance(step, Play)]
        if order.seen is None:
            return
        if order.who.viewer and order.who.id:
            acts = any(play.action in rules_of(world.game) for play in plays)
            stale = acts and self.news.touched(order.who.viewer) > order.seen
        else:
            ids = world.rows if order.script else [i for p in plays for i in _concerned(p, world)]
            stale = any(self.records.revision_of(id) > order.seen for id in ids)
        if stale:
            raise Stale("The table has changed since this page was drawn. Look, then try again.")

    def move(self, *, forwards: bool, seen: int | None = None) -> Moved:
        """Take back the last entry, or restore the last that was taken back."""
        with self.writing():
            if seen is not None and self.store["revision"] != seen + 1:
                raise Stale("The log has moved on since this page was drawn. Look, then try again.")
            if not forwards:
                undo_as_one(self.history)
            moved = self.history.redo() if forwards else self.history.undo()
            self.announce(moved, World(self.game, self.records.rows()))
            return moved


def _alters_looks(change: Change, world: World) -> bool:
    """Whether a change that players may not hear of still alters what they can see."""
    row = world.rows.get(change.id)
    shown = row is not None and not row.hidden
    return change.field in ("hidden", "unmet") or (change.field == "alias" and shown)


def _concerned(play: Play, world: World) -> Iterable[str]:
    """The sheet of whoever acts; else those that it names; else, for a rule, all of them."""
    action, table = action_for(world.game, play.action), Table[Any](world)
    if play.action == "edit":
        return ()  # It says what it started from, and changes only what differs from that.
    actor = bind(action, play.args, table).values.get(str(action.by))
    keys = [key_of(actor)] if isinstance(actor, Sheet) else table.reads
    ids = [id for key in keys if (id := world.id_of(key))]
    return ids or (world.rows if play.action in rules_of(world.game) else ())
