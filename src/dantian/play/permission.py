"""What each seat may do, and how much of a refusal it may hear."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal

from msgspec import Struct, structs

from dantian.engine import ANYONE, Action, Table
from dantian.engine.audience import Viewer
from dantian.engine.binding import bind
from dantian.engine.choices import Question
from dantian.engine.prose import reworded
from dantian.engine.tape import AUTO
from dantian.engine.veil import VeiledWorld
from dantian.engine.world import World
from dantian.errors import Forbidden, Illegal, Refused, Stale
from dantian.names import ID, fold
from dantian.play import waiting
from dantian.play.catalogue import action_for
from dantian.play.dice_feed import BadDice
from dantian.play.redaction import Redactor
from dantian.play.rehearsal import rehearse
from dantian.store.steps import Answer, Play, Step
from dantian.store.suspended import Suspended, all_waiting

Role = Literal["gm", "player", "reader"]


class Who(Struct, frozen=True):
    """The GM by default. A GM with a viewer acts as ever, and looks through that viewer's eyes."""

    role: Role = "gm"
    viewer: Viewer | None = None

    @property
    def id(self) -> str:
        """The character that a player acts for."""
        return self.viewer.id if self.viewer and self.role == "player" else ""

    def require_gm(self, what: str) -> None:
        if self.role != "gm":
            raise Forbidden(f"Only the GM can {what}.")

    def may_use(self, action: Action[..., Any]) -> bool:
        return self.role == "gm" or action.by is not None

    def may_set(self, action: Action[..., Any], name: str) -> bool:
        mine = action.parameters[name].positional or name in (*action.open, action.by)
        return self.role == "gm" or mine


THE_GM = Who()


def known_waiting(redactor: Redactor) -> Iterator[tuple[Suspended, str, Question]]:
    """Each waiting choice that a viewer knows of, with its title and question as they know them.

    A question is read by whoever must answer it. Others learn only that play waits, and for whom.
    """
    viewer = redactor.viewer
    for held in all_waiting(redactor.world.rows).values():
        hears, asked = viewer is None or viewer.hears(held.to), redactor.is_asked(held.asked, None)
        if viewer is None:
            yield held, held.title, held.question
        elif hears or (asked and viewer.id):
            question = held.question if asked else redactor.unheard(held.asked)
            yield (
                held,
                *redactor.follow((held.title if hears else "A question", question), held.names),
            )


def permitted(who: Who, step: Step, redactor: Redactor, *, saving: bool = True) -> Step:
    """The step as a seat may take it, with its names read against what that seat knows."""
    if who.role == "gm" or who.viewer is None:
        return step
    if who.role == "reader" and saving:
        raise Forbidden("A reader can look and ask, and cannot act.")
    if isinstance(step, Answer) and step == Answer(step.value, step.id):
        return _own_answer(who, step, redactor)
    if not isinstance(step, Play) or step != Play(
        step.action, step.args, note=step.note, secret=step.secret, line=step.line
    ):
        who.require_gm("type or seed dice, answer in advance, cancel, or set a house rule")
    assert isinstance(step, Play)
    action = action_for(redactor.world.game, step.action)
    if step.secret and not (who.id and action.by == ANYONE):
        who.require_gm("keep a secret, other than a player's own roll or note")
    if saving and not who.may_use(action):
        who.require_gm(f"use {action.name}")
    known: Table[Any] = Table(veiled := VeiledWorld(redactor.world, who.viewer))
    args = bind(action, step.args, known).logged(known)
    if saving:
        args = reworded(args, partial(ID.sub, lambda id: veiled.true_id(id[0])))
    for name in args if saving else ():
        if not who.may_set(action, name):
            who.require_gm(f'set "{action.parameters[name].field}"')
    if saving and action.by != ANYONE and args.get(str(action.by)) != who.id:
        raise Forbidden(f"You can act only for {who.viewer}.", field=str(action.by))
    confider = who.id if step.secret else ""
    return structs.replace(step, args=args, by_player=bool(who.id), confider=confider)


def _own_answer(who: Who, answer: Answer, redactor: Redactor) -> Answer:
    own = {each[0].id: each for each in known_waiting(redactor) if each[0].asked == who.id}
    id = waiting.which({id: title for id, (_, title, _) in own.items()}, answer.id)
    held, _, question = own[id]
    if fold(answer.value) == AUTO:
        return Answer(answer.value, id)
    value = question.accept(answer.value)
    # They pick among the names that they know.
    true = held.question.options[question.options.index(value)] if question.kind == "pick" else ""
    return Answer(true or answer.value, id)


@contextmanager
def discreetly(who: Who, steps: Sequence[Step], redactor: Redactor) -> Iterator[None]:
    """Let a refusal through only as far as the viewer could have worked it out."""
    try:
        yield
    except Refused as error:
        if who.viewer is None or isinstance(error, Forbidden | Stale):
            raise
        raise _as_heard(error, who.viewer, steps, redactor.like(who.viewer)) from None


def _as_heard(error: Refused, viewer: Viewer, steps: Sequence[Step], redactor: Redactor) -> Refused:
    if isinstance(error, BadDice):
        return BadDice("The typed dice do not fit the roll. The GM's view says how.")
    if isinstance(error, waiting.Held):
        return waiting.Held("That cannot be done just now.")
    known: World = VeiledWorld(redactor.world, viewer)
    try:
        for step in steps:
            if not isinstance(step, Play):
                _check_answer(step, redactor)
                break
            known = rehearse(step, known, 0).table.world
    except Forbidden:
        pass
    except Refused as own:
        return own.within(f"line {step.line}") if step.line else own
    if error.field == "value":
        return Illegal("That answer does not fit as things now stand. Give another.", field="value")
    return Illegal(
        f"That is refused, for a reason that {viewer} does not know. The GM can see why."
    )


def _check_answer(step: Step, redactor: Redactor) -> None:
    assert not isinstance(step, Play)
    known = {held.id: (title, question) for held, title, question in known_waiting(redactor)}
    _, question = known[waiting.which({id: told[0] for id, told in known.items()}, step.id)]
    if question.text and isinstance(step, Answer) and fold(step.value) != AUTO:
        question.accept(step.value)
