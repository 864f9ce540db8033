"""Who is at the table: what they may do, and how much of a refusal they may hear."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec import Struct, structs

from dantian.campaign import waiting
from dantian.campaign.catalogue import ANSWER, CANCEL, action_for
from dantian.campaign.live import BadDice
from dantian.campaign.rehearsal import rehearse
from dantian.engine import ANYONE, Action, Character, Table
from dantian.engine.audience import Viewer
from dantian.engine.report import Call
from dantian.engine.veil import VeiledWorld
from dantian.engine.world import World
from dantian.errors import Forbidden, Illegal, Refused, Stale


class Seat(Struct, frozen=True):
    """The GM by default. With a viewer, the GM looking through that viewer's eyes; with
    `player` too, that character's player, who may act for them alone."""

    viewer: Viewer | None = None
    player: bool = False

    @property
    def name(self) -> str:
        return self.viewer.names[0] if self.viewer and self.player else ""

    def require_gm(self, what: str) -> None:
        if self.player:
            raise Forbidden(f"Only the GM can {what}.")

    def may_use(self, action: Action[..., Any]) -> bool:
        return not self.player or action.by is not None

    def may_set(self, action: Action[..., Any], name: str) -> bool:
        if not self.player:
            return True
        return action.parameters[name].positional or name in (*action.open, action.by)

    def may_answer(self, who: str | None) -> bool:
        return not self.player or who == self.name


GM_SEAT = Seat()


def viewer_of(world: World, characters: Iterable[Character]) -> Viewer:
    # An old name that someone else now bears is theirs, with all that is said to it.
    borne = {name for section in world.game.characters for name in world.names(section)}
    formerly = {c.name: tuple(old for old in c.formerly if old not in borne) for c in characters}
    return Viewer(tuple(formerly), formerly)


def characters_named(world: World, name: str | None = None) -> list[Character]:
    """The character with exactly this name, if there is one; or, without a name, all of them."""
    keys = ((s, n) for s in world.game.characters for n in ([name] if name else world.names(s)))
    return [sheet for sheet in map(world.get, keys) if isinstance(sheet, Character)]


def players(world: World) -> Viewer:
    """All the players at once, as they read a post."""
    return viewer_of(world, (sheet for sheet in characters_named(world) if sheet.player))


def viewer_named(world: World, name: str) -> Viewer:
    return viewer_of(world, characters_named(world, world.lookup(world.game.characters, name)))


def permitted(seat: Seat, call: Call, world: World) -> Call:
    """The call as a player may make it, with its names read against what they know."""
    if not seat.player or seat.viewer is None:
        return call
    if call != Call(call.action, call.args, note=call.note) or call.action == CANCEL:
        seat.require_gm("type or seed dice, answer in advance, cancel, or set a house rule")
    if call.action == ANSWER:
        held = waiting.all_waiting(world)
        own = {id: each for id, each in held.items() if seat.may_answer(each.question.who)}
        id = waiting.which(own, call.args.get("id"))
        return structs.replace(call, args=call.args | {"id": id})
    action = action_for(world.game, call.action)
    if not seat.may_use(action):
        seat.require_gm(f"use {action.name}")
    args = action.canonical(call.args, Table(VeiledWorld(world, seat.viewer)))
    for name in args:
        if not seat.may_set(action, name):
            seat.require_gm(f"set {action.parameters[name].spelling}")
    if action.by != ANYONE and args.get(str(action.by)) != seat.name:
        raise Forbidden(f"You can act only for {seat.name}.")
    return structs.replace(call, args=args)


@contextmanager
def discreetly(seat: Seat, calls: Sequence[Call], world: World) -> Iterator[None]:
    """Let a refusal through only as far as the viewer could have worked it out."""
    try:
        yield
    except Refused as error:
        if seat.viewer is None or isinstance(error, Forbidden | Stale):
            raise
        raise _as_heard(error, seat.viewer, calls, world) from None


def _as_heard(error: Refused, viewer: Viewer, calls: Sequence[Call], world: World) -> Refused:
    if isinstance(error, BadDice):
        return BadDice("The typed dice do not fit the roll. The GM's view says how.")
    if isinstance(error, waiting.Held):
        return waiting.Held("That must wait until a waiting choice has been answered.")
    known: World = VeiledWorld(world, viewer)
    try:
        for call in calls:
            if call.action in (ANSWER, CANCEL):
                _check_answer(call, viewer, world)
                break
            known = rehearse(call, known, 0).world
    except Forbidden:
        pass
    except Refused as own:
        return own.within(f"line {call.line}") if call.line else own
    return Illegal(
        f"That is refused, for a reason that {viewer} does not know. The GM can see why."
    )


def _check_answer(call: Call, viewer: Viewer, world: World) -> None:
    held = waiting.all_waiting(world)
    heard = {id: h for id, h in held.items() if viewer.hears(h.to) or asked(viewer, h.question.who)}
    question = heard[waiting.which(heard, call.args.get("id"))].question
    if asked(viewer, question.who):
        question.accept(str(call.args.get("value", "")))


def asked(viewer: Viewer | None, who: str | None) -> bool:
    """Whether a viewer may read a question. A post puts each player's question to them."""
    return viewer is None or who in viewer.names
