"""What keeps a cultivator from acting: death, and scars that block."""

from dantian.errors import Illegal
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.house import Table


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
    return Illegal(f"{cultivator.name} is dead. To bring them back, remove the sheet's fate.")


def require_unblocked(cultivator: Cultivator, rating: str) -> None:
    if scar := cultivator.blocked(rating):
        raise Illegal(f"The scar {scar.name} blocks {rating} until a remedy heals it.")
