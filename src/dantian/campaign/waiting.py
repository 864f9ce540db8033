"""Actions that wait for a choice, and what they hold still meanwhile."""

from collections.abc import Iterable
from itertools import count

from msgspec import DecodeError, Struct, json

from dantian.engine.audience import EVERYONE, Audience, Viewer
from dantian.engine.blocks import Roll
from dantian.engine.choices import Question
from dantian.engine.game import Waiting
from dantian.engine.report import Call
from dantian.engine.sheets import Key
from dantian.engine.table import ANY_NAME
from dantian.engine.world import World
from dantian.errors import Ambiguous, Illegal, Invalid, Unknown
from dantian.names import listed


class Suspended(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that it takes to run an action again up to its question, on the same dice."""

    call: Call
    title: str
    question: Question
    to: Audience = EVERYONE
    rolls: tuple[Roll, ...] = ()
    answers: tuple[str, ...] = ()
    rules: str = ""
    """The house rules that it began with, as saved."""
    reads: tuple[Key, ...] = ()
    shown: int = 0
    """How many blocks of its report have been shown."""
    rest: tuple[Call, ...] = ()
    """The lines of its script that are still to run."""
    refused: bool = False
    """The call is a script's line that the rules refused, and the question is how to go on."""
    seed: int | None = None


class Held(Illegal):
    """An action would change what a waiting one has read."""


def suspended(waiting: Waiting) -> Suspended:
    try:
        return json.decode(str(waiting.saved), type=Suspended)
    except DecodeError:
        raise Invalid("This waiting choice is damaged. Delete it from the sheets.") from None


def all_waiting(world: World, viewer: Viewer | None = None) -> dict[str, Suspended]:
    """Each waiting action by its id."""
    records = (world.get((Waiting.section, name)) for name in world.names(Waiting.section))
    found = {record.name: suspended(record) for record in records if isinstance(record, Waiting)}
    return {id: held for id, held in found.items() if not viewer or viewer.hears(held.to)}


def which(waiting: dict[str, Suspended], id: str | None) -> str:
    if not waiting:
        raise Illegal("No choice is waiting.")
    choices = listed((f"{id} ({held.title})" for id, held in waiting.items()), "or")
    if id is None and len(waiting) > 1:
        raise Ambiguous(f"Several choices are waiting. Say which with --id: {choices}.")
    if id is not None and id not in waiting:
        raise Unknown(f"No choice {id} is waiting. Choose from {choices}.")
    return id or next(iter(waiting))


def suspend(world: World, held: Suspended) -> tuple[World, str]:
    taken = world.names(Waiting.section)
    id = next(str(number) for number in count(1) if str(number) not in taken)
    world = world.fork()
    world.put((Waiting.section, id), Waiting(name=id, saved=json.encode(held).decode()))
    return world, id


def release(world: World, id: str) -> World:
    world = world.fork()
    world.put((Waiting.section, id), None)
    return world


def check_not_held(before: World, after: World, changed: Iterable[Key]) -> None:
    """Refuse changes to anything that a waiting action has read."""
    waiting = all_waiting(before)
    for key in changed if waiting else ():
        comes_or_goes = before.get(key) is None or after.get(key) is None
        for id, held in waiting.items():
            if key in held.reads or (comes_or_goes and (key[0], ANY_NAME) in held.reads):
                raise Held(
                    f"That would change {key[1] or 'the ' + key[0]}, which waiting choice {id} "
                    f'has read: "{held.title}". Answer it first, or cancel it.'
                )
