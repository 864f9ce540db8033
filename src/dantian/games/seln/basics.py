"""The plain Challenge and the Standard Value, which the chapter assumes."""

from msgspec import Struct

from dantian.engine import ANYONE, Term, Word, action
from dantian.errors import Illegal
from dantian.games.seln.challenge import Attempt, Challenge, applying, difficulty_of, judge, throw
from dantian.games.seln.rules import Table
from dantian.games.seln.rulings import OWN_EDGE, PLAIN, Ruling
from dantian.games.seln.sheets import Construct, Cultivator
from dantian.games.seln.terms import CharacterName, Element, Ki


class Standard(Struct, frozen=True):
    standard: int


@action(
    book="Challenges of Invention",
    by="who",
    open=[*OWN_EDGE, "against", "at"],
    offer=["element"],
    standalone=True,
)
def challenge(
    table: Table,
    who: Ki | CharacterName,
    element: Element = "fire",
    *,
    difficulty: int | None = None,
    against: Cultivator | None = None,
    at: Construct | None = None,
    for_: Word | None = None,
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
        for_: What it is for, such as Performance. Effects on that word then count.
        exposure: It resists exhaustion or exposure, which following a ley line helps.
        passive: It is no Action, so even the helpless roll it.

    Example:
        3d8+5 --difficulty 17
        Ilse water --against "Toll Captain" --modifier "old favour=2"
    """
    if isinstance(who, Ki):
        table.title(f"Challenge {who}")
        if ruling.invoke:
            raise Illegal("Bare Ki has nothing to invoke.", field="invoke")
        target = difficulty_of(table, difficulty, against, element, None)
        added = [Term("", who.attribute), *ruling.terms(table.rules)]
        return judge(table, throw(table, who, ruling.bonus_ki, "Ki", added), target, ruling)
    roller = table.get(Cultivator, who)
    table.title(f"{roller} Challenges {element.title()}", roller)
    deeds = [*filter(None, [for_]), *(["exposure", "exhaustion"] if exposure else [])]
    rolling = Challenge(
        table, roller, ruling, *deeds, element=element, at=at or against, passive=passive
    )
    enduring = {"exposure", "exhaustion"} & {*deeds}
    sheltered = applying((enduring and roller.following, roller.circle, "ley line"))
    return rolling.against(difficulty_of(table, difficulty, against, element, roller), *sheltered)


@action(title="Standard Value of {ki}", book="Synthesize", by=ANYONE, query=True, standalone=True)
def standard(table: Table, ki: Ki) -> Standard:
    """Work out a Standard Value: half of each die, and the flat bonus.

    Args:
        ki: The dice and the bonus.

    Example:
        3d8+5
    """
    table.say(str(ki.standard))
    return Standard(ki.standard)
