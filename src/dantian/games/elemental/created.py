"""Matter once it exists: how it is recognised, how it is kept, and what it leaves behind."""

from msgspec import Struct

from dantian.dice import successes_text
from dantian.engine import EVERYONE, GM, Name, Positive, action
from dantian.errors import Illegal, Invalid, Way
from dantian.games.elemental.pools import EVEN, Edge, roll_plain
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.sheets import Caster, Creature, Encounter, Lasting, Matter, being
from dantian.names import listed


def vanish(table: Table, matter: Matter, how: str) -> None:
    freed = [name for name in matter.encloses if not being(table, name).hidden]
    frees = f", which frees {listed(freed)}" if freed else ""
    table.say(f"{matter.name} {how}{frees}.", to=matter.seen_by(table))
    table.remove(matter)


def leave_effect(table: Table, what: str, cause: str | None) -> None:
    name, place = table.unused_name(Lasting, what), table.the(Encounter).name
    table.add(Lasting(name=name, cause=cause, place=place or None, hidden=table.to != EVERYONE))
    table.say(f"Real and lasting: {name}.")


@action(title="A lasting effect", book="Created Matter")
def effect(table: Table, what: Name, *, of: Matter | None = None) -> None:
    """Record what created matter did to real things, which stays when the matter has gone.

    Args:
        what: The change, such as mud, a burn or a real fire.
        of: The created matter that did it, if that is still there.

    Example:
        "A cracked lintel" --of "False door"
    """
    leave_effect(table, what, of.name if of else None)


class Extended(Struct, frozen=True):
    seconds_left: int | None
    permanent: bool


@action(title="Other magic sustains {matter}", book="Creating Matter")
def extend(
    table: Table, matter: Matter, *, minutes: Positive | None = None, permanent: bool = False
) -> Extended:
    """Record other magic that makes created matter last longer, or for good.

    Args:
        matter: The created matter.
        minutes: The time that is added.
        permanent: It never vanishes.

    Example:
        "False door" --minutes 60
    """
    if bool(minutes) == permanent:
        ways = Way("add time", "minutes"), Way("keep it for good", "permanent")
        raise Invalid("It lasts either longer or for good.", *ways, field="minutes")
    if matter.permanent:
        raise Illegal(f"{matter.name} is already permanent.")
    if minutes:
        left = matter.seconds_left and matter.seconds_left + minutes * 60
        after = table.update(matter, seconds_left=left, extended=matter.extended + minutes)
    else:
        after = table.update(matter, seconds_left=None, permanent=True)
    table.say(f"Time left: {matter.time_left(table.rules)} -> {after.time_left(table.rules)}.")
    return Extended(after.seconds_left, after.permanent)


class Recognised(Struct, frozen=True):
    recognised: bool
    successes: int | None = None


@action(book="Created Matter")
def recognise(
    table: Table,
    viewer: Caster | Creature,
    matter: Matter,
    *,
    difficulty: Positive | None = None,
    edge: Edge = EVEN,
) -> Recognised:
    """See whether someone can tell that matter was created.

    Whoever knows the element's Create spell can tell on sight. Anyone else makes a perception
    roll, and players do not hear of one that fails.

    Args:
        viewer: Who looks.
        matter: The created matter.
        difficulty: The successes that the perception roll needs.

    Example:
        Bek "False door"
    """
    table.title(f"{viewer.name} looks at {matter.name}", viewer)
    table.confide(matter.seen_by(table) if matter.hidden or matter.witnessed else viewer.alone)
    adept = viewer.name in matter.obvious_to(table)
    if adept or viewer.name in matter.recognised_by:
        why = "can create it too" if adept else "has seen through it before"
        table.say(f"{viewer.name} {why}, and knows the {matter.substance} for created on sight.")
        return Recognised(True)
    needed = difficulty or table.rules.recognition_successes
    successes = roll_plain(table, viewer, "perception", edge=edge)
    recognised = successes >= needed
    verdict = "can tell that it was created" if recognised else "takes it for real"
    table.say(
        f"{successes_text(successes)} against {needed} needed: {viewer.name} {verdict}.",
        house=not difficulty and Rules.recognition_successes,
    )
    if recognised:
        table.put(matter, Matter.recognised_by, viewer.name)
    elif not matter.witnessed:
        table.confide(GM)
    return Recognised(recognised, successes)
