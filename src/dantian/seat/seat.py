"""One place at the table: the GM's, a player's or a reader's. It is shown only what it may know."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, overload

from msgspec import json, structs

import dantian.seat.overview as overview
from dantian.engine import Action, Block, Character, Game, Sheet, Table
from dantian.engine.audience import Viewer
from dantian.engine.schema.plain import listed_fields, plain
from dantian.engine.sheets import Record
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Forbidden, Unknown
from dantian.play.catalogue import COMMON, action_for, rules_of
from dantian.play.chronicle import Chronicle, Done, Order
from dantian.play.looking import look, only_looks
from dantian.play.permission import Who, discreetly
from dantian.play.sealing import follow_votes, seal, set_phrase
from dantian.play.vote import awaits_vote
from dantian.seat.log.entries import EntryView
from dantian.seat.log.narrator import Narrator
from dantian.seat.overview import OverviewView, RulesView, SheetView, WaitingView
from dantian.seat.requests import (
    Amend,
    Answer,
    Cancel,
    Given,
    Play,
    Redo,
    Request,
    Script,
    Seal,
    Step,
    Undo,
)
from dantian.sheets import document, edits
from dantian.sheets.layout import Sight
from dantian.store.entry import Entry

if TYPE_CHECKING:
    from dantian.seat.log.views import AmendedView, LogView, MovedView
    from dantian.seat.offers.moves import Listing, OffersView, Value
    from dantian.seat.own_moves import OwnMoves
    from dantian.seat.phrasebooks import Phrasebooks
    from dantian.seat.posts.posting import Posting
    from dantian.seat.studies import Studies
    from dantian.seat.studies.luck import LuckView
    from dantian.seat.voting import Voting
    from dantian.seat.wording import Wording
    from dantian.sheets.importing.review import Review

T = TypeVar("T")
V = TypeVar("V", bound=EntryView)
S = TypeVar("S", bound=Sheet)

Compute = Callable[[Callable[[], T]], T]
"""Runs a question that saves nothing and may take long, perhaps in another process."""


def _here(question: Callable[[], T]) -> T:
    return question()


class Seat:
    def __init__(
        self, chronicle: Chronicle, who: Who, compute: Compute[Any] = _here, *, frank: bool = False
    ) -> None:
        self.game: Game = chronicle.game
        self.who = who
        self._chronicle, self._compute, self._frank = chronicle, compute, frank

    def looking_as(self, name: str | None = None) -> Seat:
        """The GM's seat, showing only what a character knows; or, with no name, what all the
        players know, as a post does. For a post the GM still hears refusals whole."""
        self.who.require_gm("look through another's eyes")
        world = self._chronicle.world()
        viewer = world.readers() if name is None else world.viewer_of(name)
        return Seat(self._chronicle, Who("gm", viewer), self._compute, frank=name is None)

    def computing_with(self, compute: Compute[Any]) -> Seat:
        return Seat(self._chronicle, self.who, compute, frank=self._frank)

    @property
    def is_gm(self) -> bool:
        return self.who.role == "gm"

    @property
    def name(self) -> str:
        """The character that a player acts for, or ""."""
        return str(self._now().viewer) if self.who.id else ""

    def _now(self) -> Who:
        """Who this is today: a seat outlives a rename, and ends with its character."""
        world, viewer = self._chronicle.world(), self.who.viewer
        if viewer is None:
            return self.who
        if viewer.id and viewer.id not in world.rows:
            raise Forbidden("This seat's character has left the campaign.")
        now = world.viewer_of(viewer.id) if viewer.id else world.readers()
        if self.who.id and not viewer.marks <= now.marks:
            raise Forbidden("This seat's character is no longer a player's.")
        return Who(self.who.role, now)

    @contextmanager
    def _moment(self) -> Iterator[tuple[World, Viewer | None]]:
        with self._chronicle.store.reading():
            yield self._chronicle.world(), self._now().viewer

    def _narrator(self) -> Narrator:
        with self._moment() as (world, viewer):
            return Narrator(self._chronicle, self._chronicle.redactor(viewer, world))

    # Requests

    @overload
    def request(self, request: Undo | Redo, *, seen: int | None = None) -> MovedView: ...
    @overload
    def request(self, request: Amend, *, what_if: bool = False) -> AmendedView: ...
    @overload
    def request(
        self,
        request: Step | Script | Seal,
        *,
        what_if: bool = False,
        ticket: str | None = None,
        seen: int | None = None,
    ) -> EntryView: ...
    def request(
        self,
        request: Request,
        *,
        what_if: bool = False,
        ticket: str | None = None,
        seen: int | None = None,
    ) -> EntryView | MovedView:
        """Do something, and show what came of it.

        A `what_if` saves nothing. Sent again with the same `ticket`, the same request gives its
        first result and rolls nothing. With `seen`, the revision that the asker was looking at, a
        request that has gone stale is refused.
        """
        if isinstance(request, Undo | Redo):
            from dantian.seat.log.views import moved_view

            self.who.require_gm("undo or redo")
            moved = self._chronicle.move(forwards=isinstance(request, Redo), seen=seen)
            follow_votes(self._chronicle, *moved)
            because = request.because if isinstance(request, Undo) else ""
            self._give_reason([*moved[0], *moved[1]], because, adding=False)
            return moved_view(self._narrator(), moved)
        if isinstance(request, Amend):
            return self._amend(request, what_if)
        if isinstance(request, Seal):
            self.who.require_gm("seal the dice")
            phrase = request.phrase
            sealed = (
                seal(self._chronicle) if phrase is None else set_phrase(self._chronicle, phrase)
            )
            return self._narrator().view(sealed)
        done = self._play(request, what_if, ticket, seen)
        if isinstance(request, Cancel) and not what_if:
            follow_votes(self._chronicle, (), [done.entry])
        return self.told(done, what_if=what_if)

    def told(self, done: Done, *, what_if: bool = False) -> EntryView:
        """What came of something, as this seat may know it."""
        entry = structs.replace(done.entry, what_if=what_if)
        narrator = self._narrator()
        view = narrator.view(narrator.whole(entry, folded=True))
        view.returned = None if self.who.viewer else done.result
        return self._with_question(view, entry)

    def _with_question(self, view: V, entry: Entry) -> V:
        known = entry.reports[-1].waiting if self.is_gm else view.pending and view.pending.id
        waits = entry.waits if self.is_gm else view.pending
        view.asks = (known or "unsaved") if waits else ""
        return view

    def _play(
        self, request: Step | Script, what_if: bool, ticket: str | None, seen: int | None
    ) -> Done:
        world, who = self._chronicle.world(), self._now()
        steps, script = self._steps(request, world)
        queries = only_looks(world, steps)
        who = Who() if self._frank and not queries else who
        if what_if or queries:
            done: Done = self._compute(partial(look, world, Order(steps, script, who)))
            return done
        if ticket:
            from hashlib import sha256

            # No one can fetch another's result, and another request is no repeat.
            ticket = sha256(json.encode([who.id, ticket, request])).hexdigest()[:32]
        return self._chronicle.act(Order(steps, script, who, ticket, seen))

    def _steps(self, request: Step | Script, world: World) -> tuple[list[Step], Given | None]:
        if isinstance(request, Play) and request.action == "write" and self.is_gm:
            return [_as_edit(request, world)], None
        if isinstance(request, Answer) and self.is_gm and awaits_vote(world):
            from dantian.seat.voting.playing import carried_on

            request = carried_on(request, world)
        if not isinstance(request, Script):
            return [request], None
        from dantian.commands.script import steps_of

        given = Given(
            dice=request.dice, totals=request.totals, seed=request.seed, choose=request.choose
        )
        if isinstance(request.lines, str) or given != Given():
            self.who.require_gm("run a script")
        return steps_of(
            request.lines, self.game, request.rules, request.note, request.secret
        ), given

    def _amend(self, request: Amend, what_if: bool) -> AmendedView:
        from dantian.play.amend import amend, entry_to_amend
        from dantian.seat.log.correction import corrected
        from dantian.seat.log.views import amended_view

        self.who.require_gm("amend an entry")
        with self._moment() as (world, viewer):
            entry = entry_to_amend(self._chronicle.history, request.entry)
            steps = corrected(entry, request, world)
        who = Who() if self._frank else self._now()
        with discreetly(who, (), self._chronicle.redactor(viewer, world)):
            amendment = amend(
                self._chronicle, entry, steps, who, what_if=what_if, replay=request.replay
            )
        own = [entry for entry in amendment.new if entry.amends in amendment.own]
        if request.because and not what_if:
            self._give_reason(own, request.because, adding=True)
        return self._with_question(amended_view(self._narrator(), amendment), own[-1])

    def _give_reason(self, entries: list[Entry], reason: str, *, adding: bool) -> None:
        from dantian.seat.posts.reasons import give_reason

        give_reason(self._chronicle, entries, reason, adding=adding)

    def as_posted(self, view: EntryView) -> list[Block]:
        """An entry that this seat was shown, as all the players know it."""
        with self._moment() as (world, _):
            narrator = Narrator(self._chronicle, self._chronicle.redactor(world.readers(), world))
            return list(narrator.blocks(view.source))

    def edit(self, id: str, before: Mapping[str, Any], after: Mapping[str, Any]) -> Play:
        """The request that saves a form: only the keys that differ between two whole sheets."""
        self.who.require_gm("edit a sheet")
        world = self._chronicle.world()
        record = world.get(world.locate([Record.section], id))
        assert record
        return Play("edit", edits.edit_between(world, record, before, after))

    def review(self, importing: Play) -> Review:
        """The sheets that an import would make, and what it cannot read. Nothing is saved."""
        from dantian.sheets.importing.review import review
        from dantian.sheets.importing.sources import Arrival

        self.who.require_gm("import sheets")
        given = (importing.args.get(key) for key in ("sheets", "form", "kind", "corrections"))
        with self._moment() as (world, _):
            return review(world, Arrival(world, *given))

    # What it may do

    @property
    def actions(self) -> dict[str, Action[..., Any]]:
        """Every action that this seat may use, by its id."""
        every = {} if self.who.role == "reader" else self.game.actions | COMMON
        return {id: action for id, action in every.items() if self.who.may_use(action)}

    @property
    def rules_in_play(self) -> dict[str, Action[..., Any]]:
        """The game's actions and the one for the GM's moves. Any seat may ask their odds."""
        return rules_of(self.game)

    def action(self, id: str) -> Action[..., Any]:
        return action_for(self.game, id)

    def offers(self, about: str | None = None, *, by: str | None = None) -> OffersView:
        """The whole moves that are legal now: those that concern the sheet `about`, and those that
        the character `by` would make. A reader is shown a character's moves, to ask their odds."""
        from dantian.seat.offers.moves import offers

        actions = self.actions
        if by and self.who.role == "reader":
            actions = {id: action for id, action in self.rules_in_play.items() if action.by}
        with self._moment() as (world, viewer):
            known = as_known(world, viewer)
            sheet, actor = (
                known.get(known.locate([Sheet.section], name)) if name else None
                for name in (about, by)
            )
            return offers(world, known, self._now(), actions, sheet, actor)

    def legal_values(
        self, id: str, args: Mapping[str, Any], field: str, *, now: bool = True
    ) -> list[Value] | None:
        """What one argument can be, given some of the others; None if that cannot be listed.
        Unless `now`, also what the rules would refuse as things stand."""
        from dantian.seat.offers.moves import legal_values

        with self._moment() as (world, viewer):
            known = as_known(world, viewer)
            return legal_values(known, self._now(), self.action(id), args, field, now=now)

    def first_roll(self, play: Play) -> tuple[str, str] | None:
        """The label and dice of the roll that a move begins with, if this seat can know them."""
        from dantian.seat.offers.probing import first_roll

        with self._moment() as moment:
            return first_roll(as_known(*moment), self.action(play.action), play.args)

    def roster(self) -> list[Listing]:
        """The id and name of every sheet that this seat knows of."""
        from dantian.seat.offers.moves import roster

        with self._moment() as moment:
            return roster(as_known(*moment))

    def kept_back(self) -> dict[str, list[str]]:
        """For the GM: by each sheet's id, the ways in which players do not know it as it is."""
        return overview.kept_back(self._chronicle.world()) if self.who.viewer is None else {}

    # What it knows

    @property
    def revision(self) -> int:
        """A number that grows with every change that this seat can see."""
        with self._moment() as (_, viewer):
            return self._chronicle.news.revision(viewer if not self.is_gm else None)

    @property
    def title(self) -> str:
        return overview.title_of(self._chronicle.world())

    def overview(self) -> OverviewView:
        return overview.overview(self._narrator().redactor)

    def board(self, *, scene: bool = True) -> list[Block]:
        return overview.board(self._narrator().redactor, scene=scene)

    def waiting(self) -> list[WaitingView]:
        return overview.waiting_views(self._narrator().redactor)

    def rules(self) -> RulesView:
        return overview.rules_view(self._chronicle.world())

    def _sight(self) -> Sight:
        with self._moment() as moment:
            return Sight(*moment)

    def sheet(self, name: str) -> SheetView:
        """A sheet by its name or id, or a state by its section."""
        sight = self._sight()
        return overview.sheet_view(sight, sight.world.locate([Record.section], name))

    def sheets(self, *sections: str) -> list[SheetView]:
        sight = self._sight()
        return [overview.sheet_view(sight, key) for key in sight.world.every_key(sections)]

    @property
    def wording(self) -> Wording:
        """How the GM's own words for effects are read."""
        from dantian.seat.wording import Wording

        self.who.require_gm("see how effects are read")
        return Wording(self._chronicle.world())

    def record(self, kind: type[S], name: str) -> S:
        """A sheet as a rule has it. Using a field that this seat does not know is refused."""
        with self._moment() as moment:
            return Table(as_known(*moment)).find(kind, name)

    def stated(self, id: str) -> dict[str, Any]:
        """A sheet's keys as a sheets file or an editor has them."""
        self.who.require_gm("edit a sheet")
        world = self._chronicle.world()
        record = world.get(world.locate([Record.section], id))
        assert record
        return dict(plain(listed_fields(record), exact=True))

    def export(self) -> dict[str, Any]:
        """The present state as the data of a sheets file."""
        sight = self._sight()
        return overview.known_export(sight) if sight.viewer else document.export(sight.world)

    # The log. A player or a reader numbers it by the entries that they know of.

    def _logged_as(self, number: int) -> int:
        with self._moment() as (_, viewer):
            if self.is_gm or viewer is None:
                return number
            if (origin := self._chronicle.news.origin(viewer, number)) is None:
                raise Unknown(f"There is no entry {number}.")
            return origin

    def log(
        self,
        count: int | None = 20,
        *,
        first: int = 1,
        last: int | None = None,
        search: str | None = None,
    ) -> LogView:
        """The newest `count` entries of a stretch, or with None all of them. With `search`, only
        those that have each of its words or names."""
        from dantian.seat.log.views import log_view

        with self._moment():
            start = self._logged_as(first) if first > 1 else 1
            end = last and self._logged_as(last)
            return log_view(self._chronicle, self._narrator(), count, start, end, search)

    def luck(self, name: str, *, since: int | str | None = None) -> LuckView:
        """How a character's dice have run: in all, or `since` a post's number or "last"."""
        from dantian.seat.studies.luck import luck_view

        with self._moment():
            sight = self._sight()
            sheet = overview.sheet_view(sight, sight.world.locate([Character.section], name))
            readers = None if self.who.viewer else self.looking_as()._narrator()
            return luck_view(self._chronicle, self._narrator(), sheet.id, since, readers)

    def _entry(self, number: int) -> Entry:
        with self._moment():
            entry = self._chronicle.history.entry(self._logged_as(number))
            entry = entry if self.who.viewer is None else self._chronicle.history.standing(entry)
            if not self._narrator().knows_of(entry):
                raise Unknown(f"There is no entry {number}.")
            return entry

    def entry(self, number: int) -> EntryView:
        """One entry, with its action told from the start."""
        narrator = self._narrator()
        return narrator.view(narrator.whole(self._entry(number)), numbered=True)

    def asked_for(self, number: int | None = None, line: int = 0) -> tuple[int, Play]:
        """An entry's action as it was asked for, to amend or to play again, with the entry's
        number. An answer stands for the action that asked. A player has only their own."""
        from dantian.play.amend import entry_to_amend
        from dantian.seat.log.correction import play_at

        with self._moment():
            history = self._chronicle.history
            if self.is_gm:
                entry = entry_to_amend(history, number)
                return entry.id, play_at(entry, line).as_asked()
            latest = [view.source for view in self.log(1).entries]
            entry = latest[0] if latest and not number else self._entry(number or 1)
            entry = entry_to_amend(history, entry.id) if entry.status == "live" else entry
            if not entry.by or entry.by != self.who.id:
                raise Forbidden("That entry is not yours.")
            return self._narrator().number(entry), play_at(entry, line).as_asked()

    def label(self, id: str) -> str | None:
        """What this seat calls the sheet with an id, even one that is gone."""
        with self._moment() as (world, viewer):
            if viewer is None:
                return self._narrator().redactor.label(id) or None
            return (key := as_known(world, viewer).key_with(id)) and key[1]

    # The rest

    @property
    def posting(self) -> Posting:
        """Posts and sealed dice."""
        from dantian.seat.posts.posting import Posting

        return Posting(
            self._chronicle, self.who, self._narrator, lambda: self.voting.ballot(prospects=True)
        )

    @property
    def phrasebooks(self) -> Phrasebooks:
        """Effects, orders and goals, to read back and to pick from lists."""
        from dantian.seat.phrasebooks import Phrasebooks

        with self._moment() as moment:
            return Phrasebooks(as_known(*moment), self._now())

    @property
    def own_moves(self) -> OwnMoves:
        """The moves and tables of the GM's own making."""
        from dantian.seat.own_moves import OwnMoves

        return OwnMoves(self._chronicle.world(), self._now(), self._compute)

    @property
    def voting(self) -> Voting:
        """The ballot, and the plan that won."""
        from dantian.seat.voting import Voting

        return Voting(self._chronicle, self._now())

    @property
    def studies(self) -> Studies:
        """Odds, plans and sweeps."""
        from dantian.seat.studies import Studies

        return Studies(self._chronicle.world(), self._now(), self._compute)


def _as_edit(write: Play, world: World) -> Play:
    """A whole sheet that is saved over another is logged as the keys that differ."""
    args = edits.write.read(write.args, world.lookup)
    _, old = edits.written_over(world, args["section"], args.get("was"))
    if old is None:
        return write
    changed = edits.edit_between(world, old, plain(old, exact=True), args["values"])
    return structs.replace(write, action="edit", args=changed)
