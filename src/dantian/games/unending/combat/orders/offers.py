"""What is offered in place of orders that could not be read."""

import re
from collections.abc import Callable

from dantian.games.unending.combat.orders.remarks import may_limit
from dantian.games.unending.combat.tactic import Tactic
from dantian.reading.spans import Span, mended

_QUALIFIES = re.compile(r"(?i)\b(at|in|on|by|for|near)( (an?|the|his|her|our))? $")


def nearest_orders(passage: str, read: Callable[[str], Tactic]) -> str:
    """The passage respelled, or without words that add nothing; or "" if that is not enough.

    An order that has lost its condition is not near: "yield if ..." is not "yield".
    """
    if respelled := mended(passage, read, spare=lambda *_: False):
        return respelled
    near = mended(passage, read, spare=_is_spare)
    orders = read(near).orders if near else ()
    # To give up at once is too grave to offer on part of what was said.
    gives_up = any(order.verb == "yield" and not (order.never or order.when) for order in orders)
    return "" if gives_up else near


def _is_spare(source: str, span: Span) -> bool:
    return not (may_limit(span.text) or _QUALIFIES.search(source[: span.start]))
