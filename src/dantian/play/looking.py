"""What-ifs and queries, which are played in memory and never touch the file."""

from collections.abc import Iterable

from dantian.engine.steps import Steps
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.play.catalogue import action_for
from dantian.play.chronicle import Done, Order
from dantian.play.dice_feed import Source
from dantian.play.permission import discreetly, permitted
from dantian.play.redaction import Redactor
from dantian.play.script_check import check_script
from dantian.play.turn import Turn
from dantian.store.entry import Entry
from dantian.store.steps import Play, Step


def only_looks(world: World, steps: Iterable[Step]) -> bool:
    """Whether these are all queries, which are never logged."""
    return all(isinstance(s, Play) and action_for(world.game, s.action).query for s in steps)


def look(world: World, order: Order, asked_in: Steps | None = None) -> Done:
    """Play an order and save nothing. A viewer plays it on what they know."""
    who, redactor = order.who, Redactor(world, order.who.viewer, lambda id: None)
    resumes = not all(isinstance(step, Play) for step in order.steps)
    if resumes:
        who.require_gm("try out an answer")
    steps = tuple(permitted(who, step, redactor, saving=False) for step in order.steps)
    with discreetly(who, steps, redactor):
        known = world if resumes else as_known(world, who.viewer)
        if order.script:
            check_script(steps, known, order.script)
        turn = Turn(known.asked_in(asked_in), Source(), script=order.script)
        turn.play(steps)
    return Done(Entry(steps=steps, script=order.script, reports=tuple(turn.reports)), turn.result)
