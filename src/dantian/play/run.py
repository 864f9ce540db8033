"""One run of one action on one tape."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from dantian.engine import GM, Action, HouseRules, Table
from dantian.engine.audience import WHISPER
from dantian.engine.binding import Bound, bind
from dantian.engine.choices import Pause, Question
from dantian.engine.rounds import Disallowed
from dantian.engine.tape import Tape
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.play.catalogue import action_for
from dantian.play.dice_feed import DiceFeed, Source
from dantian.play.live import Live, Unmatched
from dantian.play.meeting import forget_what_is_gone, keep_secret, meet_those_shown
from dantian.play.rounds import counting_the_move
from dantian.store.ledger import NOTHING, Kept
from dantian.store.steps import Play


def rules_for(world: World, play: Play) -> HouseRules:
    """The campaign's house rules, with those given for one action."""
    return Table(world).the(HouseRules).overridden(play.rules)


class Run:
    """An action on a table. Whether it ends, asks or fails, the table shows how far it got."""

    bound: Bound

    def __init__(self, play: Play, world: World, tape: Tape, rules: HouseRules | None) -> None:
        self.play = play
        self.start = world
        self.action: Action[..., Any] = action_for(world.game, play.action)
        self.table = Table(world, tape, rules or (rules_for(world, play) if play.rules else None))
        self.table.by_player = play.by_player
        self.result: Any = None
        self.question: Question | None = None

    def go(self) -> Run:
        table = self.table
        if self.play.secret and (confider := table.world.key_with(self.play.confider)):
            table.confide((confider[1], WHISPER))
        elif self.play.secret:
            table.secret = True
            table.confide(GM)
        self.bound = bind(self.action, self.play.args, table)
        try:
            with suppress(Disallowed), counting_the_move(table, self.bound):
                self.result = self.bound.run(table)
        except Pause as pause:
            self.question = pause.question
        if self.play.secret:
            keep_secret(table, self.start)
        if table.narrating and not table.veiled:
            forget_what_is_gone(table)
            meet_those_shown(table, self.play, edit=self.only_writes)
        return self

    @property
    def only_writes(self) -> bool:
        """Whether it only writes on sheets, so that no one is seen to do anything."""
        return self.action.edit or self.play.action == "effect"


def run(play: Play, world: World, tape: Tape, rules: HouseRules | None = None) -> Run:
    return Run(play, world, tape, rules).go()


@dataclass
class Performance:
    """A run on the live tape, which keeps whatever the ledger has for it."""

    play: Play
    world: World
    rules: HouseRules
    answers: Sequence[str]
    kept: Kept = NOTHING
    resumed: bool = False

    def __post_init__(self) -> None:
        self.tape = Live(_for_nothing(), ())
        self.run = Run(self.play, self.world, self.tape, self.rules)

    def go(self, feed: DiceFeed | None = None) -> Performance:
        """Without a feed, any dice that are missing count for nothing.

        If a roll's label is not in the ledger, a rehearsal first finds which kept rolls are loose.
        """
        feed = feed or _for_nothing()
        try:
            return self._on(Live(feed, self.answers, self.kept))
        except Unmatched:
            self.kept = self.kept.then(Kept(tuple(self.tape.rolls), to=self.kept.to))
        with suppress(Refused):
            self._on(Live(_for_nothing(), self.answers, self.kept, ()))
        loose = {roll.slot for roll in self.tape.dropped}
        return self._on(Live(feed, self.answers, self.kept, loose))

    def _on(self, tape: Live) -> Performance:
        tape.resumed = self.resumed
        self.tape, self.run = tape, Run(self.play, self.world, tape, self.rules)
        self.run.go()
        return self


def _for_nothing() -> DiceFeed:
    return DiceFeed(Source.seeded("rehearsal"))
