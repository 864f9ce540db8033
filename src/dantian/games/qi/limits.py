"""What keeps a cultivator from acting: death, defeat, and scars that block."""

from dantian.errors import Illegal, Way
from dantian.games.qi.rules import Table
from dantian.games.qi.sheets import Cultivator


def in_play(table: Table, cultivator: Cultivator) -> bool:
    return cultivator.fate is None or (cultivator.fate == "spirit" and table.rules.spirits_act)


def require_in_play(table: Table, *cultivators: Cultivator) -> None:
    for cultivator in cultivators:
        if not in_play(table, cultivator):
            raise _dead(cultivator)


def require_living(cultivator: Cultivator) -> None:
    if cultivator.fate:
        raise _dead(cultivator)


def _dead(cultivator: Cultivator) -> Illegal:
    return Illegal(f"{cultivator.name} is dead, for as long as the sheet has a fate.")


def require_unblocked(cultivator: Cultivator, rating: str) -> None:
    if scar := cultivator.blocked(rating):
        raise Illegal(f"The scar {scar.name} blocks {rating} until a remedy heals it.")


def require_unbeaten(cultivator: Cultivator) -> None:
    if cultivator.beaten:
        raise Illegal(f"{cultivator.name} is beaten.", Way("fight on", action="qi.heal"))
