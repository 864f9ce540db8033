"""The plain Challenge and the Standard Value, which the chapter assumes."""

from typing import Annotated

from msgspec import Struct

from dantian.engine import ANYONE, Ref, action
from dantian.errors import Invalid
from dantian.games.seln.acting import announce, require_able, require_bonus_ki
from dantian.games.seln.challenge import (
    Attempt,
    Difficulty,
    applying,
    judge,
    named_difficulty,
    opposition,
    roll,
    throw,
)
from dantian.games.seln.cultivator import Cultivator
from dantian.games.seln.elements import Element, Ki, Term
from dantian.games.seln.house import Table
from dantian.games.seln.objects import Construct
from dantian.games.seln.rulings import PLAIN, Ruling


class Standard(Struct, frozen=True):
    standard: int


@action(by="who", open=["bonus_ki", "against", "at"], standalone=True)
def challenge(
    table: Table,
    who: Ki | Annotated[str, Ref("characters")],
    element: Element = "fire",
    *,
    difficulty: int | None = None,
    against: Cultivator | None = None,
    at: Construct | None = None,
    exposure: bool = False,
    passive: bool = False,
    ruling: Ruling = PLAIN,
) -> Attempt:
    """Challenge an element: a character's, or bare Ki such as 3d8+5.

    Args:
        who: The character, or the Ki to roll.
        element: The character's element.
        difficulty: The number to meet. Without it the storyteller is asked.
        against: A person, whose Standard Value is then the Difficulty.
        at: An object acted upon. With its weak point found, roll twice and keep the better.
        exposure: It resists exhaustion or exposure, which following a ley line helps.
        passive: It is no Action, so even the helpless roll it.

    Example:
        3d8+5 --difficulty 17
        Ilse water --against "Toll Captain" --modifier "old favour=2"
    """
    if against and difficulty is not None:
        raise Invalid("Give --difficulty or --against, not both.")
    if isinstance(who, Ki):
        table.title(f"Challenge {who}")
        target = _difficulty(table, difficulty, against, element)
        terms = [Term(who.attribute), *ruling.terms(table.rules)]
        return judge(table, throw(table, who, ruling.bonus_ki, "Ki", terms), target, ruling)
    roller = table.get(Cultivator, who)
    announce(table, roller, f"Challenges {element.title()}")
    if passive:
        require_bonus_ki(roller, ruling)
    else:
        require_able(table, roller, ruling)
    target = _difficulty(table, difficulty, against, element)
    extras = applying((exposure and roller.following, roller.circle, "ley line"))
    twice = bool(at and at.name in roller.weak_points)
    rolled = roll(table, roller, element, "", ruling, extras, twice=twice)
    return judge(table, rolled, target, ruling)


def _difficulty(
    table: Table, named: int | None, against: Cultivator | None, element: Element
) -> Difficulty:
    if against:
        return Difficulty([opposition(table, against, element)], against.privy)
    return Difficulty([Term(named_difficulty(table, named))])


@action(by=ANYONE, query=True, standalone=True)
def standard(table: Table, ki: Ki) -> Standard:
    """Work out a Standard Value: half of each die, and the flat bonus.

    Args:
        ki: The dice and the bonus.

    Example:
        3d8+5
    """
    table.title(f"Standard Value of {ki}")
    table.say(str(ki.standard))
    return Standard(ki.standard)
