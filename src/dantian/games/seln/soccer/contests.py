"""A Challenge on the pitch, and what a player spends on it."""

from dantian.engine import Sheet, Term, uses_left
from dantian.games.seln.challenge import Attempt, Challenge, Difficulty, judge, opposition
from dantian.games.seln.invocation import invocable
from dantian.games.seln.rulings import PLAIN, Edge, Ruling
from dantian.games.seln.soccer.deciding import decide
from dantian.games.seln.soccer.pitch import Athlete, Pitch
from dantian.games.seln.terms import ATTRIBUTES, Deed, Element
from dantian.names import fold

NOTHING = "nothing"
_MOST_AT_ONCE = 9


def contest(
    pitch: Pitch,
    who: Athlete,
    element: Element,
    deed: Deed,
    doing: str,
    foe: Athlete | None,
    *extras: Term,
) -> Attempt:
    """Against a foe, or else the referee. It is told in one line, since a round has so many."""
    table, label, at = pitch.table, f"{who.name} {doing}", pitch.sheet(foe) if foe else None
    sheet = pitch.sheet(who)
    spends = sheet.bonus_ki or f"spend on {deed}" in who.orders or not pitch.unaffected(who)
    edge = _spent(pitch, who, element, deed, label, at) if spends else PLAIN
    challenge = Challenge(table, sheet, edge, "soccer", deed, element=element, at=at, passive=True)
    with table.working():
        if at:
            difficulty = opposition(table, at, element, who.sheet, "soccer")
        else:
            difficulty = Term("(the referee)", pitch.rules.referee_difficulty)
        rolled = challenge.roll(label, *extras, gifted_ki=int(who.side.boon == "bonus ki"))
    ruling = Ruling(outcome=pitch.overruled.pop(fold(label), None)) if pitch.overruled else PLAIN
    # The house rules of a match are cited once, at the whistle.
    return judge(table, rolled, Difficulty([difficulty]), ruling, f"{label}:", cite=False)


def bonus_ki_label(count: int) -> str:
    return f"{count} Bonus Ki"


def spendable_ki(pitch: Pitch, who: Athlete) -> int:
    return min(who.sheet.bonus_ki, _MOST_AT_ONCE) if pitch.rules.own_bonus_ki else 0


def _spent(
    pitch: Pitch, who: Athlete, element: Element, deed: Deed, label: str, at: Sheet | None
) -> Edge:
    """Their own Bonus Ki or a limited effect. The coach spends neither."""
    sheet = who.sheet
    held = spendable_ki(pitch, who)
    options: dict[str, Edge] = {NOTHING: PLAIN}
    options |= {bonus_ki_label(count): Edge(bonus_ki=count) for count in range(1, held + 1)}
    for source in invocable(pitch.table, sheet, (element, ATTRIBUTES[element], "soccer", deed), at):
        if uses_left(sheet, source):
            options[source.name] = Edge(invoke=(source.name,))
    return decide(
        pitch, who, f"spend on {deed}", f"{label}. What is spent on it?", options, lambda: PLAIN
    )
