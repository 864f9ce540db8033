"""The exact distribution of an expression."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from dantian.dice.budget import TooWide
from dantian.dice.draws import Pool
from dantian.dice.handful import Handful
from dantian.dice.handful_odds import handful_pmf, plain_chances
from dantian.dice.language.tree import (
    FUNCTIONS,
    OPERATORS,
    Applied,
    Chain,
    Constant,
    Group,
    Node,
    Thrown,
)
from dantian.dice.pmf import Pmf

Chances = Mapping[Any, Any]
"""Each value's chance, as a float or as a fraction."""

_BUDGET = 1_500_000
_FRACTION_COST = 5
_DRAW_COST = 5_000


class Solver:
    """Whole numbers under + and - stay dense arrays. The rest goes pair by pair, on a budget."""

    def __init__(self, *, exact: bool) -> None:
        self._exact = exact
        self._left = _BUDGET
        self._certain = Fraction(1) if exact else 1.0

    def chances(self, node: Node) -> Chances:
        if isinstance(node, Constant):
            return {node.number: self._certain}
        hand = node.fixed if isinstance(node, Thrown) else None
        if isinstance(hand, Handful) and (plain := plain_chances(hand, exact=self._exact)):
            self._spend(_DRAW_COST + len(plain) // 2)
            return plain
        return self._sparse(self._law(node))

    def _spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise TooWide

    def _sparse(self, law: Pmf | Chances) -> Chances:
        if not isinstance(law, Pmf):
            return law
        self._spend(len(law.weights) * _FRACTION_COST * self._exact)
        return law.fractions() if self._exact else law.chances()

    def _law(self, node: Node) -> Pmf | Chances:
        match node:
            case Constant(int() as number):
                return Pmf.of({number: 1}, exact=self._exact)
            case Constant():
                return {node.number: self._certain}
            case Thrown():
                return self._thrown(node)
            case Chain():
                law = self._law(node.first)
                for sign, operand in node.rest:
                    law = self._operate(law, sign, self._law(operand))
                return law
            case Applied(name, (only,)):
                return self._mapped(self.chances(only), FUNCTIONS[name][0])
            case Applied():
                laws = map(self.chances, node.arguments)
                return reduce(lambda a, b: self._paired(a, b, FUNCTIONS[node.name][0]), laws)
            case Group():
                return self._group(node)

    def _operate(self, left: Pmf | Chances, sign: str, right: Pmf | Chances) -> Pmf | Chances:
        if sign in "+-" and isinstance(left, Pmf) and isinstance(right, Pmf):
            sizes, bits = (
                (len(left.weights), len(right.weights)),
                (left.scale * right.scale).bit_length(),
            )
            self._spend(sum(sizes) * bits // 300 if self._exact else sizes[0] * sizes[1] // 4_000)
            return left + (right if sign == "+" else -right)
        return self._paired(self._sparse(left), self._sparse(right), OPERATORS[sign][0])

    def _thrown(self, node: Thrown) -> Pmf | Chances:
        law = self._drawn(node.fixed) if node.fixed else self._of_rolled_size(node)
        return law if node.multiplier is None else self._mapped(self._sparse(law), node.multiplied)

    def _drawn(self, draw: Handful | Pool) -> Pmf:
        self._spend(_DRAW_COST)
        exact = self._exact
        pmf = draw.pmf(exact=exact) if isinstance(draw, Pool) else handful_pmf(draw, exact=exact)
        self._spend(len(pmf.weights) // 2)
        return pmf

    def _of_rolled_size(self, node: Thrown) -> Pmf:
        sizes = self._paired(self.chances(node.count), self.chances(node.sides), lambda *both: both)
        if _DRAW_COST * len(sizes) > self._left:
            raise TooWide
        cases = []
        for (count, sides), chance in sizes.items():
            pmf = self._drawn(node.make(int(count), int(sides)))
            self._spend(len(pmf.weights) * 20)
            cases.append(pmf.weighted(chance))
        return Pmf.union(cases)

    def _group(self, group: Group) -> Pmf | Chances:
        if not group.keeps:
            laws = [self._law(item) for item in group.items]
            if counting := group.counting:
                laws = [self._mapped(self._sparse(law), counting.score) for law in laws]
            return reduce(lambda a, b: self._operate(a, "+", b), laws)
        first = group.keeps[0]

        def gathered(held: tuple[Any, ...], value: Any) -> tuple[Any, ...]:
            # What the first keep would let go can go at once, which merges states.
            return tuple(sorted([*held, value]) if first.drop else first.apply([*held, value]))

        states: Chances = {(): self._certain}
        for item in group.items:
            self._spend(len(states) * 4)
            states = self._paired(states, self.chances(item), gathered)
        return self._mapped(states, lambda held: group.total(list(held)))

    def _mapped(self, law: Chances, function: Callable[[Any], Hashable]) -> Chances:
        return self._paired(law, {None: 1}, lambda value, _: function(value))

    def _paired(
        self, left: Chances, right: Chances, combine: Callable[[Any, Any], Hashable]
    ) -> Chances:
        slow = (
            self._exact
            or combine is Fraction
            or any(isinstance(next(iter(law)), Fraction) for law in (left, right))
        )
        self._spend(len(left) * len(right) * (_FRACTION_COST if slow else 1))
        combined: defaultdict[Hashable, Any] = defaultdict(int)
        for a, first in left.items():
            for b, second in right.items():
                combined[combine(a, b)] += first * second
        return combined
