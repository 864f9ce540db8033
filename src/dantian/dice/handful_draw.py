"""A handful as a `Draw`: what the dice language rolls when no simpler draw fits."""

from collections.abc import Mapping

from dantian.dice.draws import possible, successes_text
from dantian.dice.handful import Handful, Kept


class HandfulDraw(Handful, frozen=True):
    def distribution(self) -> Mapping[int, float]:
        from dantian.dice.handful_odds import handful_pmf

        return handful_pmf(self, exact=False).chances()

    def from_total(self, total: int) -> int:
        return possible(total, self.reach.low, self.reach.high, self.notation)

    def describe(self, value: int) -> str:
        told = successes_text(value) if self.counting else str(int(value))
        if isinstance(value, Kept) and 0 < len(value.dice) <= 20:
            return f"{told}, keeping {' '.join(map(str, sorted(value.dice, reverse=True)))}"
        return told
