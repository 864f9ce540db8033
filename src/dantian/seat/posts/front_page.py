"""A sheet as a quest's first post shows it."""

from collections.abc import Iterator

from msgspec import structs

from dantian.engine import Block, Facts, Grid
from dantian.engine.blocks import Folded
from dantian.engine.sheets import Key
from dantian.seat.overview import SheetView
from dantian.sheets.layout import Sight, title_of_field


def page_of(sheet: SheetView) -> Iterator[Block]:
    return front_page(sheet.sight, (sheet.section, sheet.name))


def front_page(sight: Sight, key: Key) -> Iterator[Block]:
    """The sheet less its bookkeeping, with each of its tables folded under its field's name."""
    unposted = {*map(title_of_field, ("standing", *sight.record(key).bookkeeping))}
    fields = {shown: field for field, shown in sight.shown(key).items() if isinstance(shown, Grid)}
    for block in sight.blocks(key):
        if isinstance(block, Facts):
            facts = tuple(fact for fact in block.facts if fact.label not in unposted)
            yield structs.replace(block, facts=facts)
        elif not (isinstance(block, Grid) and block in fields):
            yield block
        elif (title := title_of_field(fields[block])) not in unposted:
            yield Folded(title, (block,))
