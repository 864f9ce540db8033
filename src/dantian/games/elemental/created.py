"""Matter once it exists: how it is recognised, how it is kept, and what it leaves behind."""

from itertools import count

from msgspec import Struct

from dantian.dice import successes_text
from dantian.engine import EVERYONE, GM, Name, Positive, Sheet, action, knows
from dantian.errors import Illegal, Invalid
from dantian.games.elemental.house import Table
from dantian.games.elemental.pools import roll_listed
from dantian.games.elemental.setting import Encounter
from dantian.games.elemental.sheets import Caster, Creature, Effect, Matter, aware_of
from dantian.names import fold, listed


def free_name(table: Table, kind: type[Sheet], name: str) -> str:
    """The name, numbered if it is taken."""
    taken = {fold(sheet.name) for sheet in table.all(kind)}
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in names if fold(each) not in taken)


def vanish(table: Table, matter: Matter, how: str) -> None:
    with table.aside(matter.known_to(table)):
        table.say(f"{matter.name} {how}.")
        if knows(matter, "encloses") and (held := matter.encloses):
            table.say(f"That frees {listed(held)}.", to=aware_of(table, held))
    table.remove(matter)


def leave_effect(table: Table, what: str, cause: str | None) -> None:
    name, place = free_name(table, Effect, what), table.the(Encounter).name
    table.add(Effect(name=name, cause=cause, place=place or None, hidden=table.to != EVERYONE))
    table.say(f"Real and lasting: {name}.")


@action()
def effect(table: Table, what: Name, *, of: Matter | None = None) -> None:
    """Record what created matter did to real things, which stays when the matter has gone.

    Args:
        what: The change, such as mud, a burn or a real fire.
        of: The created matter that did it, if that is still there.

    Example:
        "A cracked lintel" --of "False door"
    """
    table.title("A lasting effect")
    leave_effect(table, what, of.name if of else None)


class Extended(Struct, frozen=True):
    seconds_left: int | None
    permanent: bool


@action()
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
        raise Invalid("Give either --minutes or --permanent.")
    if matter.permanent:
        raise Illegal(f"{matter.name} is already permanent.")
    table.title(f"Other magic sustains {matter.name}")
    table.confide(matter.seen_by(table))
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


@action()
def recognise(
    table: Table, viewer: Caster | Creature, matter: Matter, *, difficulty: Positive | None = None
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
    table.title(f"{viewer.name} looks at {matter.name}")
    table.confide(aware_of(table, [viewer.name]))
    table.confide(matter.seen_by(table) if matter.hidden or matter.witnessed else viewer.alone)
    adept = viewer.name in matter.obvious_to(table)
    if adept or viewer.name in matter.recognised_by:
        why = "can create it too" if adept else "has seen through it before"
        table.say(f"{viewer.name} {why}, and knows the {matter.substance} for created on sight.")
        return Recognised(True)
    needed = difficulty or table.rules.recognition_successes
    successes = roll_listed(table, viewer, "perception", viewer.perception)
    recognised = successes >= needed
    verdict = "can tell that it was created" if recognised else "takes it for real"
    table.say(
        f"{successes_text(successes)} against {needed} needed: {viewer.name} {verdict}.",
        house=[] if difficulty else ["recognition_successes"],
    )
    if recognised:
        table.update(matter, recognised_by=(*matter.recognised_by, viewer.name))
    elif not matter.witnessed:
        table.confide(GM)
    return Recognised(recognised, successes)
