"""Finding the orders that can never apply, because others are always heeded first."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from math import prod

from dantian.games.unending.combat.moment import Moment, Rounds
from dantian.games.unending.combat.orders.cast import Cast
from dantian.games.unending.combat.tactic import Order, Tactic
from dantian.names import listed
from dantian.reading.condition import Compare, Condition

_MOST_CASES = 5000
"""An order that would take more cases than this to check is given the benefit of the doubt."""


def overruled(tactic: Tactic, cast: Cast) -> Iterator[str]:
    """A sentence for each such order, which names those that stand in its way."""
    forbidden = {order.what for order in tactic.orders if order.never}
    for at, order in enumerate(tactic.orders):
        earlier = [each for each in tactic.orders[:at] if each.verb == order.verb]
        contrary = [e for e in earlier if e.what == order.what and e.never != order.never]
        cheaper = [e for e in earlier if e.what not in forbidden and _is_cheaper(e, order, cast)]
        if rivals := _covering(order, contrary):
            yield f'"{order}" never applies, because of {rivals}'
        elif rivals := _covering(order, contrary + cheaper):
            yield f'"{order}" never applies while what comes first can be used: {rivals}'


def _is_cheaper(first: Order, second: Order, cast: Cast) -> bool:
    """Whether the first move can be paid for whenever the second can, which is then no fallback."""
    if first.verb != "use" or second.never or first.what == second.what:
        return False
    return 0 < cast.by_name[first.what].cost <= cast.by_name[second.what].cost


def _covering(order: Order, rivals: Sequence[Order]) -> str:
    """The rivals that meet an order, if one of them holds in every case in which it does."""
    values: dict[Hashable, set[int]] = {}
    for test in (test for each in (order, *rivals) for test in each.tests()):
        values.setdefault(_subject(test), set()).update(_telling_values(test))
    if not rivals or prod(map(len, values.values())) > _MOST_CASES:
        return ""
    met = set()
    for chosen in product(*values.values()):
        case = dict(zip(values, chosen, strict=True))
        if _holds(order, case):
            if (first := next((each for each in rivals if _holds(each, case)), None)) is None:
                return ""
            met.add(first)
    return listed(f'"{each}"' for each in rivals if each in met) if met else ""


def _subject(test: Condition) -> Hashable:
    if isinstance(test, Compare):
        return test.whose, test.stock
    return Rounds if isinstance(test, Rounds) else test


def _telling_values(test: Condition) -> set[int]:
    """Those on both sides of each of its limits."""
    if isinstance(test, Compare):
        return {max(int(test.number) + step, 0) for step in (-1, 0, 1)}
    if isinstance(test, Rounds):
        return {max(test.first - 1, 1), test.first, (test.last or test.first) + 1}
    return {False, True}


def _holds(order: Order, case: dict[Hashable, int]) -> bool:
    def judge(test: Condition) -> bool:
        value = case[_subject(test)]
        if isinstance(test, Compare):
            return test.met_by(value)
        return test.met_at(Moment(round=value)) if isinstance(test, Rounds) else bool(value)

    return order.when is None or order.when.holds(judge)
