"""The lines of a plan, played on dice that count for nothing. One that is refused is skipped."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from msgspec import structs

from dantian.chance.sample import Rehearsal, Sample
from dantian.commands.grammar import spelled
from dantian.engine import Table
from dantian.engine.binding import Bound, bind
from dantian.engine.prose import reworded
from dantian.engine.schema.plain import listed_fields
from dantian.engine.sheets import Character, Key, key_of
from dantian.engine.tape import Tape
from dantian.engine.world import World
from dantian.errors import Forbidden, Invalid, Refused
from dantian.names import ID
from dantian.play.catalogue import action_for
from dantian.play.permission import Who
from dantian.play.run import Run, run
from dantian.seat.studies.forecast import check_heard, unanswerable
from dantian.seat.studies.goal_reading import GoalReader
from dantian.seat.studies.goals import Goal
from dantian.seat.studies.watch import Eye, difference, known_fields, sheets_in
from dantian.store.steps import Play

UNSEEN = "those whose sheets you cannot read play no part"
_LINE_WORK = 400
_SCOUTS = (1,) * 24 + (10, 30, 100)
_DIGITS = re.compile(r"\d+")


def kind_of(cause: str) -> str:
    """Causes that differ only in their numbers are one cause."""
    return _DIGITS.sub("", cause)


class Skipped(NamedTuple):
    line: int
    cause: str
    times: int = 1

    @property
    def kind(self) -> tuple[int, str]:
        return self.line, kind_of(self.cause)


@dataclass(frozen=True)
class Position:
    world: World
    skipped: tuple[Skipped, ...] = ()

    def skipping(self, skip: Skipped) -> Position:
        kin = [old for old in self.skipped if old.kind == skip.kind]
        if not kin:
            return Position(self.world, (*self.skipped, skip))
        again = (old._replace(times=old.times + (old is kin[0])) for old in self.skipped)
        return Position(self.world, tuple(again))

    def identity(self, start: World) -> Hashable:
        changes = ((k, difference(new, start.get(k))) for k, new in self.world.changes.items())
        skips = tuple((skip.kind, skip.times) for skip in self.skipped)
        return skips, frozenset(change for change in changes if change[1] != "")


@dataclass(frozen=True)
class PlanLine:
    play: Play
    number: int
    """What its skips are counted under."""
    condition: Goal | None = None
    unless: bool = False
    discreet: bool = False
    """Its words are not for the one who asks, so no refusal may echo them."""
    unseen: tuple[Key, ...] = ()
    """Characters who are left out of it, as the one who asks cannot read their sheets."""


@dataclass(frozen=True)
class Stage:
    """The world as one seat knows it, on which lines are played."""

    world: World
    who: Who
    eye: Eye = field(default_factory=Eye)

    def line(self, play: Play, number: int) -> PlanLine:
        line = PlanLine(structs.replace(play, by_player=bool(self.who.id)), number)
        action = action_for(self.world.game, play.action)
        if self.world.veiled and action.by is None:
            # The passing of time touches everyone, and must not stop at a stranger's secrets.
            with suppress(Refused):
                try:
                    self._run(line, self.world, Rehearsal(""))
                except Forbidden:
                    strangers = (c for c in self.world.records(Character.section) if _veiled(c))
                    partial = replace(line, unseen=tuple(map(key_of, strangers)))
                    self._run(partial, self.world, Rehearsal(""))
                    return partial
        return line

    def _run(self, line: PlanLine, world: World, tape: Tape) -> Run:
        tape.advance = list(line.play.choose)
        if line.unseen:
            tape.policies.add(UNSEEN)
            whole, world = world, world.fork()
            for key in line.unseen:
                world.put(key, None)
        played = run(line.play, world, tape)
        for key in line.unseen:
            played.table.world.put(key, whole.get(key))
        check_heard(played.table, self.who.viewer)
        return played

    def play(self, line: PlanLine, at: Position, tape: Tape, goal: Goal | None = None) -> Position:
        """What is left to do once the `goal` is met is not missed, so it counts as no skip."""
        if isinstance(tape, Sample):
            tape.work += _LINE_WORK
        if line.condition and line.condition.met(at.world) == line.unless:
            cause = "Its condition rules it out."
        else:
            try:
                played = self._run(line, at.world, tape)
            except Forbidden:
                raise
            except Refused as error:
                hushed = line.discreet and isinstance(error, Invalid)
                cause = "It cannot be played just then." if hushed else error.cause
            else:
                if played.question:
                    raise unanswerable(played.question, self.who.viewer)
                return Position(played.table.world, at.skipped)
        return at if goal and goal.met(at.world) else at.skipping(Skipped(line.number, cause))

    def reader(self, plans: Sequence[Sequence[PlanLine]]) -> GoalReader:
        def worlds() -> Iterator[World]:
            yield self.world
            for number, repeats in enumerate(_SCOUTS):
                for lines in plans:
                    at, tape = Position(self.world), Sample(f"scout {number}")
                    for line in [*lines] * repeats:
                        at = self.play(line, at, tape)
                    yield at.world

        return GoalReader(worlds, self.hero(line.play for lines in plans for line in lines))

    def hero(self, plays: Iterable[Play] = ()) -> Key | None:
        """The seat's own character, or else the first player's to act or to be listed."""
        if self.who.viewer and self.who.viewer.id:
            return self.world.key_with(self.who.viewer.id)
        return self.actor(plays) or next(map(key_of, self.world.players()), None)

    def actor(self, plays: Iterable[Play]) -> Key | None:
        """The first player's character to act."""
        for play in plays:
            action = action_for(self.world.game, play.action)
            actor = (bound := self._bound(play)) and bound.arguments.get(action.by or "")
            if isinstance(actor, Character) and actor.player:
                return key_of(actor)
        return None

    def _bound(self, play: Play) -> Bound | None:
        """None if it names something that is yet to be made."""
        with suppress(Refused):
            return bind(action_for(self.world.game, play.action), play.args, Table(self.world))
        return None

    def named(self, lines: Iterable[PlanLine], goal: Goal | None) -> frozenset[Key]:
        """The sheets that some lines and their goal name."""
        keys = {test.watch.key for test in goal.tests} if goal else set()
        for bound in filter(None, (self._bound(line.play) for line in lines)):
            keys |= sheets_in(bound.arguments)
        return frozenset(keys)

    def command(self, play: Play) -> str:
        """A line with its names in full."""

        def name(text: str) -> str:
            return key[1] if ID.fullmatch(text) and (key := self.world.key_with(text)) else text

        args = bound.logged(Table(self.world)) if (bound := self._bound(play)) else play.args
        action = action_for(self.world.game, play.action)
        ordered = {key: args[key] for key in action.parameters if key in args}
        return spelled(Play(play.action, reworded(ordered, name)), action)

    def heading(self, line: PlanLine) -> str:
        """What a line's report would be headed, or else its command."""
        with suppress(Refused):
            played = self._run(line, self.world, Rehearsal(""))
            if played.table.heading and not played.action.edit:
                return played.table.heading
        return self.command(line.play)

    def period(self, lines: Iterable[PlanLine]) -> tuple[str, int] | None:
        """The stretch of time that passes in some lines, if just one does, and in which line.

        A game passes time with an action that is named for the period, or with "next UNIT".
        """
        passing = []
        for line in lines:
            action = action_for(self.world.game, line.play.action)
            if action.name == "next" or action.name in self.world.game.effect.periods:
                if line.condition or not (bound := self._bound(line.play)):
                    return None
                given = {name: each.default for name, each in action.parameters.items()}
                given.update(bound.values)
                if given.get("count", 1) != 1:
                    return None
                passing.append((str(given.get("unit", action.name)), line.number))
        return passing[0] if len(passing) == 1 else None

    def time_has_passed(self, world: World) -> bool:
        """Whether the game's calendar has moved since the start."""
        if (calendar := self.world.game.calendar) is None:
            return False
        key = calendar[0].section, ""
        return world.get(key) != self.world.get(key)

    def provisos(self, goal: Goal) -> Iterator[str]:
        """What the game says that reaching this goal leaves out."""
        for watch in (test.watch for test in goal.tests):
            if proviso := self.world.game.provisos.get(watch.field):
                with suppress(Forbidden):
                    yield proviso(Table(self.world), self.world.get(watch.key))

    def standstill(self, lines: Iterable[PlanLine]) -> str:
        """What to say of lines in which no time passed, unless they have the move for it."""
        game = self.world.game
        if game.calendar is None:
            return ""
        unit = game.calendar[1]
        moves = Play(f"{game.id}.{unit}", {}), Play(f"{game.id}.next", {"unit": unit})
        move = next((move for move in moves if move.action in game.actions), None)
        if move is None or any(line.play.action == move.action for line in lines):
            return ""
        called = " ".join([game.actions[move.action].name, *move.args.values()]).capitalize()
        return (
            f"No {unit} passes, so whatever refills each {unit} stays spent. "
            f'To count in {unit}s, add the move {called}: "{self.command(move)}".'
        )

    def obstacle(self, goal: Goal, world: World) -> str:
        """Why a flag is not set, if it ends in the name of an action that the rules refuse."""
        for test in goal.tests:
            id = f"{world.game.id}.{test.watch.field.rpartition('_')[2]}"
            action = world.game.actions.get(id)
            if action and action.by and test.wanted == "true" and not Goal(test).met(world):
                try:
                    run(Play(id, {action.by: test.watch.key[1]}), world, Rehearsal(""))
                except Refused as error:
                    return "" if isinstance(error, Invalid | Forbidden) else error.cause
        return ""


def _veiled(character: Character) -> bool:
    return len(known_fields(character)) < len(listed_fields(character))
