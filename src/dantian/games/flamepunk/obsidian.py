"""What Flamespace is for: ghosts' data, elementals, spying through flames, and other deeds."""

from dantian.engine import EVERYONE, Count, Name, Word, action, knows
from dantian.errors import Illegal, Invalid
from dantian.games.flamepunk.house import Table
from dantian.games.flamepunk.rolls import Effort, Rolled, Term, attempt
from dantian.games.flamepunk.rounds import end_turn, take_turn
from dantian.games.flamepunk.sheets import Entity, Flame, Node, key_in
from dantian.games.flamepunk.travel import require_coterminous
from dantian.names import match


@action(by="who", open=["spend"])
def read(table: Table, who: Entity, ghost: Entity, *, effort: Effort) -> Rolled:
    """Draw out the data that a coterminous ghost holds, against its defence.

    Args:
        who: Whose turn it is.
        ghost: The ghost.

    Example:
        Tinder "Old Usher" --spend 3
    """
    take_turn(table, who, effort.spend)
    require_coterminous(table, who, ghost, "read")
    if ghost.kind != "ghost":
        raise Illegal(f"Only ghosts hold data, and {ghost.name} is not one.")
    _address(table, f"{who.name} reads {ghost.name}", ghost)
    reading = attempt(table, who, effort, "Read", f"read {ghost.name}", *_defences(table, ghost))
    if reading.hits:
        _learn(table, who, ghost, "data")
    end_turn(table)
    return Rolled.of(reading, table.rules)


@action(by="who", open=["spend", "orders"])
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
    node = take_turn(table, who, effort.spend)
    if elemental.kind != "elemental":
        raise Illegal(f"Only elementals can be controlled, and {elemental.name} is not one.")
    if elemental.zone and elemental.will:
        _require_zone(who, node, elemental.zone)
    else:
        require_coterminous(table, who, elemental, "control")
    _address(table, f"{who.name} reaches for control of {elemental.name}", elemental)
    task = f"control {elemental.name}"
    reading = attempt(table, who, effort, "Control", task, *_defences(table, elemental))
    if reading.hits:
        table.update(elemental, controller=who.name, orders=orders)
        table.say(f"{who.name} controls {elemental.name}.")
        if orders:
            table.say(f"Orders: {orders}", to=who.own(table))
    end_turn(table)
    return Rolled.of(reading, table.rules)


@action(by="who", open=["spend"])
def spy(
    table: Table,
    who: Entity,
    flame: Flame | None = None,
    *,
    size: Word | None = None,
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
    node, sizes = take_turn(table, who, effort.spend), table.rules.flames
    if flame and size:
        raise Invalid(f"{flame.name} has its own size. Give a flame or --size, not both.")
    if flame and flame.zone and flame.zone != node:
        raise Illegal(f"{flame.name} can be found only from {flame.zone}. Move there first.")
    table.title(f"{who.name} spies through a flame")
    size = flame.size if flame else size or table.pick(None, "What size is the flame?", [*sizes])
    size = match(size, sizes, "size of flame")
    name = flame.name if flame else f"the {size}"
    table.say(
        f"The viewpoint is {name}.", to=who.own(table) if flame and flame.hidden else EVERYONE
    )
    defence = Term(size, sizes[size], ("flames",))
    reading = attempt(table, who, effort, "Spy", f"spy through {name}", defence)
    if reading.hits and flame:
        _learn(table, who, flame, "shows")
    elif reading.hits:
        table.say(f"The GM tells {who.name} what the {size} shows.")
    end_turn(table)
    return Rolled.of(reading, table.rules)


@action(by="who", open=["spend", "at"])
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
    node = take_turn(table, who, effort.spend)
    if at:
        _require_zone(who, node, at.name)
    table.title(f"{who.name} tries: {task}")
    if at:
        table.say(f"It is done to the world, in the aura zone of {at.name}.")
    if defence is None:
        defence = table.number(None, "What is the defence?")
    reading = attempt(table, who, effort, "Action", task, Term("task", defence))
    end_turn(table)
    return Rolled.of(reading, table.rules)


def _require_zone(who: Entity, node: str, zone: str) -> None:
    if node != zone:
        raise Illegal(
            f"The world can be affected only in the aura zone of one's own node, and {who.name} "
            f"is in {node}. Move to {zone} first."
        )


def _address(table: Table, title: str, other: Entity) -> None:
    table.title(title)
    table.confide(other.witnesses(table))


def _defences(table: Table, entity: Entity) -> list[Term]:
    resistance = entity.resistance if table.rules.resistance == "dice" else 0
    return [Term(entity.kind, entity.defence), Term("resistance", resistance, ("resistance",))]


def _learn(table: Table, who: Entity, source: Entity | Flame, field: str) -> None:
    """Copy a secret to the learner's own sheet, where it stays when its source is out of range."""
    if knows(source, field) and (secret := getattr(source, field)):
        table.update(who, learned=who.learned | {key_in(who.learned, source.name): secret})
        table.say(f"{who.name} learns: {secret}", to=who.own(table))
    else:
        table.say(f"The GM tells {who.name} what {source.name} gives up.")
