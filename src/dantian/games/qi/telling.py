"""How reports begin, and the lines that many rules share."""

from dantian.engine import Sheet
from dantian.errors import Illegal
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.house import Table


def openly(table: Table, title: str, *involved: Sheet) -> None:
    """Head a report that everyone sees, unless it would give away a hidden sheet."""
    table.title(title)
    for sheet in involved:
        table.confide(sheet.seen_by(table))


def privately(table: Table, title: str, cultivator: Cultivator, *involved: Sheet) -> None:
    """Head a report that is only for those who may read the cultivator's sheet."""
    openly(table, title, *involved)
    table.confide(cultivator.privy)


def change_qi(table: Table, cultivator: Cultivator, by: int) -> int:
    """Spend or restore qi, up to the core's capacity, and give the change that was made."""
    before, capacity = table.fresh(cultivator).qi, cultivator.capacity(table)
    if before + by < 0:
        raise Illegal(f"That takes {-by} qi, and {cultivator.name} has {before}. Cycle for more.")
    after = table.update(cultivator, qi=min(before + by, capacity)).qi
    table.say(
        f"{cultivator.name}: qi {before} -> {after} of {capacity}.",
        to=cultivator.privy,
        house=("capacity", "capacity_per_stage") if before + by > capacity else (),
    )
    return after - before
