"""How every action begins: who hears of it, and whether the character can take it."""

from dantian.errors import Illegal
from dantian.games.seln.cultivator import Cultivator
from dantian.games.seln.house import Table
from dantian.games.seln.rulings import PLAIN, Edge
from dantian.games.seln.sides import members


def announce(table: Table, who: Cultivator, deed: str, *, among_allies: bool = False) -> None:
    """Head the report. No one hears of a hidden character, nor foes of what is among allies."""
    table.title(f"{who.name} {deed}")
    table.confide(who.seen_by(table))
    if among_allies:
        table.confide(members(table, who.camp))


def require_able(table: Table, who: Cultivator, edge: Edge = PLAIN) -> None:
    """Refuse an Action by someone who can take none, or with Bonus Ki that they lack."""
    if why := who.why_helpless(table):
        raise Illegal(f"{who.name} {why}, and so can take no Actions until someone helps.")
    require_bonus_ki(who, edge)


def require_bonus_ki(who: Cultivator, edge: Edge) -> None:
    if edge.bonus_ki and edge.bonus_ki > who.bonus_ki:
        raise Illegal(
            f"{who.name} has {who.bonus_ki} Bonus Ki, not {edge.bonus_ki}. "
            "The storyteller can add some with `seln give --bonus-ki`."
        )
