"""A sheet as a quest's first post shows it."""

from collections.abc import Iterator

from dantian.engine import Block, Grid
from dantian.engine.blocks import Folded
from dantian.engine.sheets import Key
from dantian.seat.overview import SheetView
from dantian.seat.posts.figures import title_of_field
from dantian.sheets.layout import Sight


def page_of(sheet: SheetView) -> Iterator[Block]:
    return front_page(sheet.sight, (sheet.section, sheet.name))


def front_page(sight: Sight, key: Key) -> Iterator[Block]:
    """The whole sheet, with each of its tables folded under its field's name."""
    fields = {shown: field for field, shown in sight.shown(key).items() if isinstance(shown, Grid)}
    for block in sight.blocks(key):
        field = fields.get(block) if isinstance(block, Grid) else None
        yield Folded(title_of_field(field), (block,)) if field else block
