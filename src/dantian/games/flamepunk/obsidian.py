"""What Flamespace is for: ghosts' data, elementals, spying through flames, and other deeds."""

from typing import Annotated

from dantian.engine import EVERYONE, Among, Count, Name, Term, Word, action, knows
from dantian.errors import Illegal, Invalid, Way
from dantian.games.flamepunk.hands import Reading
from dantian.games.flamepunk.rolls import Effort, Rolled, Task, attempt, commit
from dantian.games.flamepunk.rounds import end_turn, take_turn
from dantian.games.flamepunk.rules import Rules, Table
from dantian.games.flamepunk.sheets import Entity, Flame, Node, Retry
from dantian.games.flamepunk.travel import Nearby, require_coterminous
from dantian.names import match

_BOOK = "Ghosts and Elementals"


@action(book=_BOOK, by="who", open=["spend", "invoke"])
def read(table: Table, who: Entity, ghost: Nearby, *, effort: Effort) -> Rolled:
    """Draw out the data that a coterminous ghost holds, against its defence and any reflex.

    Args:
        who: Whose turn it is.
        ghost: The ghost.

    Example:
        Tinder "Old Usher" --spend 3
    """
    take_turn(table, who)
    require_coterminous(table, who, ghost, "read")
    if ghost.kind != "ghost":
        raise Illegal(f"Only ghosts hold data, and {ghost.name} is not one.")
    table.title(f"{who} reads {ghost}")
    reading = _against(table, who, ghost, effort, "read")
    if reading.hits:
        _learn(table, who, ghost, "data")
    end_turn(table, who, ghost)
    return Rolled.of(reading, table.rules)


@action(book=_BOOK, by="who", open=["spend", "invoke", "orders"])
def control(
    table: Table, who: Entity, elemental: Entity, *, orders: str = "", effort: Effort
) -> Rolled:
    """Take control of an elemental, in this node or out in its aura zone, against its defence.

    Control holds at any distance while the controller stays in Flamespace. The GM plays the
    elemental, by its orders.

    Args:
        who: Whose turn it is.
        elemental: The elemental.
        orders: What it is to do.

    Example:
        Tinder "Lamp Sprite" --spend 4 --orders "Douse the street"
    """
    node = take_turn(table, who)
    if elemental.kind != "elemental":
        raise Illegal(f"Only elementals can be controlled, and {elemental.name} is not one.")
    if elemental.zone and elemental.will:
        _require_zone(who, node, elemental.zone)
    else:
        require_coterminous(table, who, elemental, "control")
    table.title(f"{who} reaches for control of {elemental}")
    reading = _against(table, who, elemental, effort, "control")
    if reading.hits:
        table.update(elemental, controller=who.name, orders=orders)
        table.say(f"{who} controls {elemental}.")
        if orders:
            table.say(f"Orders: {orders}", to=who.own(table))
    end_turn(table, who, elemental)
    return Rolled.of(reading, table.rules)


@action(book=_BOOK, by="who", open=["spend", "invoke"], offer=["flame"])
def spy(
    table: Table,
    who: Entity,
    flame: Flame | None = None,
    *,
    size: Annotated[Word, Among(lambda table, _: table.rules.flames)] | None = None,
    effort: Effort,
) -> Rolled:
    """Look out at the world through a flame. The smaller it is, the higher its defence.

    Args:
        who: Whose turn it is.
        flame: A flame that has a sheet.
        size: For any other flame: bonfire, hearth, torch, candle or match.

    Example:
        Tinder "Assayer's Candle" --spend 5
        Tinder --size torch --spend 4
    """
    node, sizes = take_turn(table, who), table.rules.flames
    if flame and size:
        cause = f"{flame.name} has its own size. Give a flame or a size, not both."
        raise Invalid(cause, Way("use that flame", "size", without=True))
    if flame and flame.zone and flame.zone != node:
        cause = f"{flame.name} can be found only from {flame.zone}."
        raise Illegal(cause, Way("go there", action="flamepunk.move"))
    table.title(f"{who} spies through a flame")
    given = flame.size if flame else size and match(size, sizes, "size of flame")
    called = commit(table, who, effort, ["spy"])
    size = match(given or table.pick(None, "What size is the flame?", [*sizes]), sizes, "size")
    name = flame.name if flame else f"the {size}"
    table.say(f"The viewpoint is {name}.", to=flame.seen_by(table) if flame else EVERYONE)
    retry = Retry("spy through", (name,)) if flame else Retry(f"spy through {name}")
    task = Task(("spy",), retry, [Term(size, sizes[size], Rules.flames)])
    reading = attempt(table, who, task, effort, called, "Spy")
    if reading.hits and flame:
        _learn(table, who, flame, "shows")
    elif reading.hits:
        table.say(f"The GM tells {who} what the {size} shows.")
    end_turn(table, who)
    return Rolled.of(reading, table.rules)


@action(book="Nodes", by="who", open=["spend", "invoke", "at"])
def act(
    table: Table,
    who: Entity,
    task: Name,
    *,
    defence: Count | None = None,
    at: Node | None = None,
    effort: Effort,
) -> Rolled:
    """Try anything else, in Flamespace or on the world, against a defence that the GM sets.

    Args:
        who: Whose turn it is.
        task: What is tried. The same words again are a retry.
        defence: The GM is asked, if it is left out.
        at: To affect the world: the node whose aura zone the deed is done in.

    Example:
        Tinder "Gutter the street lamps" --at "Lamp Market" --spend 3 --defence 1
    """
    node = take_turn(table, who)
    if at:
        _require_zone(who, node, at.name)
    table.title(f"{who} tries: {task}")
    if at:
        table.say(f"It is done to the world, in the aura zone of {at.name}.")
    called = commit(table, who, effort, ["act", task])
    if defence is None:
        defence = table.number(None, "What is the defence?")
    deed = Task(("act", task), Retry(task), [Term("task", defence)])
    reading = attempt(table, who, deed, effort, called, "Action")
    end_turn(table, who)
    return Rolled.of(reading, table.rules)


def _require_zone(who: Entity, node: str, zone: str) -> None:
    if node != zone:
        cause = "The world can be affected only in the aura zone of one's own node"
        way = Way(f"reach {zone}", action="flamepunk.move")
        raise Illegal(f"{cause}, and {who.name} is in {node}.", way)


def _against(table: Table, who: Entity, foe: Entity, effort: Effort, deed: str) -> Reading:
    table.confide(foe.witnesses(table))
    called = commit(table, who, effort, [deed], foe)
    task = Task((deed,), Retry(deed, (foe.name,)), [Term(foe.kind, foe.defence)], foe)
    return attempt(table, who, task, effort, called, deed.title())


def _learn(table: Table, who: Entity, source: Entity | Flame, field: str) -> None:
    """Copy a secret to the learner's own sheet, where it stays when its source is out of range."""
    known_as = "something unseen" if source.hidden else source.name
    if knows(source, field) and (secret := getattr(source, field)):
        table.update(
            who, learned=who.learned | {known_as if source.hidden else source.known_as: secret}
        )
        table.say(f"{who} learns: {secret}", to=who.own(table))
    else:
        table.say(f"The GM tells {who} what {known_as} gives up.")
