"""The dice language as an action, so that a free roll is logged like any other."""

from typing import Annotated, Any

from msgspec import Meta

from dantian.dice import Pool
from dantian.engine import ANYONE, Table, action


@action(by=ANYONE, standalone=True)
def roll(table: Table[Any], expression: Annotated[tuple[str, ...], Meta(min_length=1)]) -> Any:
    """Roll an expression of the dice language."""
    count, target = expression[0].split("d10s")
    return {"total": table.roll(Pool(int(count), int(target)), "Roll")}
