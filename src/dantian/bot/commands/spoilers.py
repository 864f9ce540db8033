"""Secret names are put to the GM before the channel can read them."""

from collections.abc import Sequence

from dantian.engine import Block
from dantian.errors import Illegal
from dantian.seat import Seat


def check_secrets(gm: Seat, blocks: Sequence[Block], command: str, *, sure: bool) -> None:
    try:
        gm.posting.check_secrets(blocks, sure=sure)
    except Illegal as error:
        way = f"Nothing was sent. To let readers see it, use {command} with yes set to True."
        raise Illegal(error.cause + way) from None
