"""The distribution of a handful, by the quickest method that fits its modifiers."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, count, product, takewhile
from operator import truediv
from typing import Any

from dantian.dice.budget import TooWide
from dantian.dice.counting import fair_power
from dantian.dice.draws import orderings
from dantian.dice.handful import Handful
from dantian.dice.keeping import keep_highest, keep_ranks
from dantian.dice.kept_ways import fair_highest_ways
from dantian.dice.modifiers import Clamp, Explode, Keep, Modifier, Reroll
from dantian.dice.pmf import Pmf, depth_for
from dantian.dice.series import fair_sum

_MOST_EXPLOSIONS = 2
_MOST_READS = 60_000
_FEW_DICE = 200
_FEW_TERMS = 6_000


def plain_chances(hand: Handful, *, exact: bool) -> dict[int, Any] | None:
    """The chance of each total of plain dice, or of their highest or lowest few; else None.

    Working those out takes less time than setting up arrays does.
    """
    low, dice, sides = hand.faces[0], hand.count, hand.sides
    keeps = [modifier for modifier in hand.modifiers if isinstance(modifier, Keep)]
    if hand.counting or len(keeps) < len(hand.modifiers):
        return None
    ranks = _ranks(keeps, dice)
    keep = len(ranks)
    if keep == dice and not exact:
        first, chances = fair_sum(sides, dice)
        return dict(enumerate(chances, low * dice + first))
    at_an_end = ranks.start == 0 or ranks.stop == dice
    if not keep or not at_an_end or dice > _FEW_DICE or sides * (keep + 5) ** 2 > _FEW_TERMS:
        return None
    rolls = sides**dice
    ways = fair_power(sides, dice) if keep == dice else fair_highest_ways(sides, dice, keep)
    if ranks.stop < dice:
        ways.reverse()
    share = Fraction if exact else truediv
    totals = enumerate(ways, low * keep)
    return {total: chance for total, count in totals if (chance := share(count, rolls))}


def handful_pmf(hand: Handful, *, exact: bool) -> Pmf:
    modifiers = hand.modifiers
    if sum(isinstance(modifier, Explode) for modifier in modifiers) > _MOST_EXPLOSIONS:
        raise TooWide
    odds = _Odds(hand, Pmf.uniform(*hand.faces, exact=exact))
    before = tuple(takewhile(lambda m: not isinstance(m, Keep), modifiers))
    keeps = [
        m
        for m in takewhile(lambda m: isinstance(m, Keep), modifiers[len(before) :])
        if isinstance(m, Keep)
    ]
    after = modifiers[len(before) + len(keeps) :]
    if not keeps or not hand.count:
        return odds.score(odds.fair, before).times(hand.count)
    if not any(isinstance(modifier, Keep) for modifier in after):
        if not any(map(_splits, before)):
            die = odds.fair
            for modifier in before:
                die = odds.changed(die, modifier)
            return odds.kept(die, hand.count, _ranks(keeps, hand.count), after)
        match before:
            case (Explode(test, "repeat") as explode,) if test(hand.faces[1]):
                return odds.exploded_then_kept(explode, keeps, after)
    return _by_every_wave(hand, exact=exact)


def _splits(modifier: Modifier) -> bool:
    return isinstance(modifier, Explode) and not modifier.compounds


def _ranks(keeps: Sequence[Keep], dice: int) -> range:
    ranks = range(dice)
    for keep in keeps:
        ranks = ranks[keep.window(len(ranks))]
    return ranks


@dataclass(frozen=True)
class _Odds:
    hand: Handful
    fair: Pmf

    def _depth(self, explode: Explode) -> int:
        again = explode.test.within(*self.hand.faces) / self.hand.sides
        return depth_for(again, math.ceil(self.hand.reach.dice), exact=self.fair.exact)

    def changed(self, die: Pmf, modifier: Modifier) -> Pmf:
        """One die's distribution after a modifier that adds no dice."""
        assert not isinstance(modifier, Keep)
        if isinstance(modifier, Clamp):
            return (
                die.at_least(modifier.bound)
                if modifier.floor
                else -(-die).at_least(-modifier.bound)
            )
        (met, unmet), (again, stop) = die.split(modifier.test), self.fair.split(modifier.test)
        if isinstance(modifier, Reroll):
            return Pmf.union([unmet, met.mass() + (self.fair if modifier.once else stop.whole())])
        again, stop = (part.shifted(-(modifier.kind == "pierce")) for part in (again, stop))
        return Pmf.union([unmet, met + Pmf.run(again, stop, self._depth(modifier))])

    def score(self, die: Pmf, modifiers: Sequence[Modifier]) -> Pmf:
        """What one die, with all the dice that it earns, adds to the result."""
        if not modifiers:
            return die.scored(self.hand.counting.score) if self.hand.counting else die
        modifier, *rest = modifiers
        if not isinstance(modifier, Explode) or not _splits(modifier):
            return self.score(self.changed(die, modifier), rest)
        met, unmet = (self.score(part, rest) for part in die.split(modifier.test))
        if modifier.kind == "once":
            return Pmf.union([unmet, met + self.score(self.fair, rest)])
        less = -(modifier.kind == "penetrate")
        again, stop = (self.score(p.shifted(less), rest) for p in self.fair.split(modifier.test))
        return Pmf.union([unmet, met + Pmf.run(again, stop, self._depth(modifier))])

    def kept(self, die: Pmf, dice: int, ranks: range, after: Sequence[Modifier]) -> Pmf:
        if not ranks or len(ranks) == dice:
            return self.score(die, after).times(len(ranks))
        if not after and not self.hand.counting:
            if ranks.stop == dice:
                return keep_highest(die, dice, len(ranks))
            if ranks.start == 0:
                return -keep_highest(-die, dice, len(ranks))
        return keep_ranks(
            die, dice, ranks, lambda value: self.score(Pmf.of({value: 1}, exact=die.exact), after)
        )

    def exploded_then_kept(
        self, explode: Explode, keeps: Sequence[Keep], after: Sequence[Modifier]
    ) -> Pmf:
        """Explode, then keep. Each die ends on one low face, and all exploded faces rank higher."""
        dice, sides, exact = self.hand.count, self.hand.sides, self.fair.exact
        again, stop = (part.whole() for part in self.fair.split(explode.test))
        chance = Fraction(explode.test.within(*self.hand.faces), sides)
        parts, left = [], Fraction(1)
        for extra in count():
            if left < (1e-13 if exact else 1e-18):
                break
            if (extra + 1) * sides * dice > _MOST_READS * 2:
                raise TooWide
            ranks = _ranks(keeps, dice + extra)
            low = range(min(ranks.start, dice), min(ranks.stop, dice))
            high = range(max(ranks.start - dice, 0), max(ranks.stop - dice, 0))
            share = math.comb(dice + extra - 1, extra) * chance**extra * (1 - chance) ** dice
            both = self.kept(stop, dice, low, after) + self.kept(again, extra, high, after)
            parts.append(both.weighted(share))
            left -= share
        return Pmf.union(parts)


class _Unrolled(Exception):
    def __init__(self, dice: int) -> None:
        self.dice = dice


def _by_every_wave(hand: Handful, *, exact: bool) -> Pmf:
    """Brute force: try every sequence of rolls. It suits any modifiers, but only a few dice."""
    # Only a compounding die cares which of a wave's faces it gets.
    ordered = any(isinstance(m, Explode) and m.compounds for m in hand.modifiers)
    totals: Counter[int] = Counter()
    pending: list[tuple[tuple[Any, ...], int, int]] = [((), 1, 0)]
    found: dict[int, Counter[int]] = {}
    reads = 0
    while pending:
        waves, ways, rolled = pending.pop()
        given = list(waves[::-1])

        def dice(number: int, sides: int, given: list[Any] = given) -> Sequence[int]:
            if not given:
                raise _Unrolled(number)
            return list(given.pop())

        try:
            found.setdefault(rolled, Counter())[int(hand.read(dice))] += ways
        except _Unrolled as wave:
            if ways / hand.sides**rolled < 1e-18:
                continue
            in_order = ordered and bool(waves)
            reads += (
                hand.sides**wave.dice
                if in_order
                else math.comb(wave.dice + hand.sides - 1, wave.dice)
            )
            if reads > _MOST_READS or rolled + wave.dice > 200:
                raise TooWide from None
            for faces, orders in _waves(wave.dice, hand.sides, in_order):
                pending.append(((*waves, faces), ways * orders, rolled + wave.dice))
    most = max(found)
    for rolled, counted in found.items():
        totals.update(
            {total: ways * hand.sides ** (most - rolled) for total, ways in counted.items()}
        )
    return Pmf.of(totals, exact=exact, scale=hand.sides**most)


def _waves(dice: int, sides: int, in_order: bool) -> list[tuple[tuple[int, ...], int]]:
    faces = range(1, sides + 1)
    if in_order:
        return [(wave, 1) for wave in product(faces, repeat=dice)]
    return [(wave, orderings(wave)) for wave in combinations_with_replacement(faces, dice)]
