"""The search for the least changes to a foe that give a hero a wanted chance.

It goes by *glances*, which are quick, but are off by much the same amount each time. What it finds
is then solved properly, and that tells how far off the glances are.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from statistics import NormalDist
from typing import Final, NamedTuple

from dantian.dice import TooWide
from dantian.games.unending.combat.advice import guide_for, scratch
from dantian.games.unending.combat.dials import Dial, Edit, dials_of
from dantian.games.unending.combat.fighter import Position
from dantian.games.unending.combat.odds.outlook import Outlook, outlook_within
from dantian.games.unending.combat.odds.variants import Variants
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist

NEAR_ENOUGH: Final = 0.015
WORTH_SHOWING: Final = 0.06
_FOREGONE = 0.01
_A_SHORT_WAY = 0.15
_CLEARLY_FEWER = 0.75
_MOST_GLANCES, _MOST_CHECKS, _MOST_CHANGES = 9, 3, 3
_WORK, _GLANCE, _ROUGHLY, _PROPERLY = 13.0, 0.2, 0.8, 2.4
"""In the solver's units: the work in all, and the most for each way of looking at one duel."""
_NORMAL = NormalDist()


class Found(NamedTuple):
    size: float
    """How far toward their limits its dials are turned."""
    edit: Edit
    seen: Outlook


def _deviations(chance: float) -> float:
    """On this scale a chance moves about evenly with a dial."""
    return _NORMAL.inv_cdf(min(max(chance, 1e-4), 1 - 1e-4))


class Search:
    def __init__(self, table: Table, hero: Artist, foe: Artist, wanted: float) -> None:
        self._table, self._hero, self._wanted = table, hero, wanted
        self._left, self._found = _WORK, list[Found]()
        self._bias, self._gauged = 0.0, False
        """What a glance leaves out, in deviations, and whether that has been measured."""
        self.dials = list(dials_of(table, hero, foe))
        self.idle: list[str] = []
        """The dials that cannot reach the chance by themselves."""
        start = self._start(foe)
        self._glanced, self._spends = self._glance(foe), start != start.thrifty()
        near = abs(_NORMAL.cdf(self._glanced) - wanted) < 1.5 * _A_SHORT_WAY
        variants = Variants(start, _PROPERLY if near else _ROUGHLY)
        self.now = self._noted(variants.first, self._glanced)
        self._present = variants if near and self.miss(self.now) < _A_SHORT_WAY else None
        """The duel as it is, if each change can be played out by it."""
        self._stronger = self.now.chance > wanted

    def miss(self, seen: Outlook) -> float:
        return abs(seen.chance - self._wanted)

    def changes(self) -> list[Found]:
        """From the smallest. If none is near, the nearest."""
        tried, before = [], self._left
        for each in filter(None, self._turned_in_turn()):
            tried.append(each)
            if self.miss(each.seen) <= WORTH_SHOWING:
                self._found.append(each)
            # A second change is worth running over for.
            another = (before - self._left) / len(tried) * (1 if self._found[1:] else 0.6)
            if len(self._found) == _MOST_CHANGES or self._left < another:
                break
        nearest = sorted(tried, key=lambda each: self.miss(each.seen))[:1]
        better = [each for each in nearest if self.miss(each.seen) < self.miss(self.now)]
        return sorted(self._found, key=lambda each: each.size) or better

    def _turned_in_turn(self) -> Iterator[Found | None]:
        """Each dial alone; then each that will not do alone, together with dice."""
        alone = {}
        for dial in self.dials:
            alone[dial.name] = found = self._turned(dial, self._glanced, self._present)
            if not found:
                self.idle.append(dial.name)
            yield found
        dice, *others = self.dials
        for dial in others:
            if dial.name in self.idle:
                yield self._with_dice(dial, alone[dice.name])

    def _with_dice(self, dial: Dial, alone: Found | None) -> Found | None:
        """Half of its way, and dice for the rest if clearly fewer will do than `alone`."""
        if (value := self._toward_limit(dial, 0.5)) == dial.now:
            return None
        first = dial.at(value)
        dice = next(dials_of(self._table, self._hero, first.foe))
        share = _CLEARLY_FEWER * alone.size if alone else 1
        most = self._toward_limit(dice, share)
        with suppress(TooWide):
            if found := self._turned(dice._replace(limits=(most, most)), self._glance(first.foe)):
                foe, told, assignments = found.edit
                both = Edit(foe, f"{told} and {first.told}", assignments + first.assignments)
                return Found(found.size * share + 0.5, both, found.seen)
        return None

    def _toward_limit(self, dial: Dial, share: float) -> int:
        return dial.now + round((dial.limits[self._stronger] - dial.now) * share)

    def _turned(self, dial: Dial, glanced: float, variants: Variants | None = None) -> Found | None:
        """The setting that comes nearest, if the wanted chance is within its limit."""
        if (far := dial.limits[self._stronger]) == dial.now:
            return None
        checked: dict[int, Outlook] = {}
        with suppress(TooWide):
            if not (glances := self._bracketed(dial, glanced)):
                return None
            if not self._gauged and self._spends:
                # A proper solution is best spent near the answer, and the bias can be large.
                value = self._closed_in(dial, glances)
                self._noted(
                    Variants(self._start(dial.at(value).foe), _ROUGHLY).first, glances[value]
                )
            while (value := self._closed_in(dial, glances)) not in checked:
                start = self._start(dial.at(value).foe)
                if variants:
                    seen = variants.outlook(start)
                else:
                    seen = (variants := Variants(start, _PROPERLY)).first
                checked[value] = self._noted(seen, glances[value])
                if (
                    self.miss(seen) <= max(NEAR_ENOUGH, seen.error / 2)
                    or len(checked) == _MOST_CHECKS
                ):
                    break
        if not checked:
            return None
        value = min(checked, key=lambda each: self.miss(checked[each]))
        return Found((value - dial.now) / (far - dial.now), dial.at(value), checked[value])

    def _bracketed(self, dial: Dial, glanced: float) -> dict[int, float] | None:
        """Glances on both sides of the wanted chance, or None if its limit falls well short."""
        glances, short = {dial.now: glanced}, 1.0
        for value in dict.fromkeys(self._toward_limit(dial, share) for share in (0.2, 1)):
            if value not in glances and short > 0:
                glances[value] = self._glance(dial.at(value).foe)
                over = _NORMAL.cdf(glances[value] + self._bias) - self._wanted
                short = over if self._stronger else -over
        return glances if short <= WORTH_SHOWING else None

    def _closed_in(self, dial: Dial, glances: dict[int, float]) -> int:
        """The other value that looks nearest. Those that it tries are added to `glances`."""
        aim = _deviations(self._wanted) - self._bias

        def miss(value: int) -> float:
            return abs(_NORMAL.cdf(glances[value] + self._bias) - self._wanted)

        while min(map(miss, glances)) > NEAR_ENOUGH and len(glances) < _MOST_GLANCES:
            spans = (s for s in pairwise(sorted(glances)) if glances[s[0]] > aim >= glances[s[1]])
            value = dial.limits[self._stronger]
            if span := next(spans, None):
                low, high = span
                share = (aim - glances[low]) / (glances[high] - glances[low])
                value = min(max(low + round((high - low) * share), low + 1), high - 1)
            if value in glances:
                break
            glances[value] = self._glance(dial.at(value).foe)
        return min(glances.keys() - {dial.now}, key=miss)

    def _start(self, foe: Artist) -> Position:
        (trial := scratch(self._table)).save(foe)
        return guide_for(trial, (self._hero, foe)).start

    def _glance(self, foe: Artist) -> float:
        seen = outlook_within(self._start(foe).thrifty(), _GLANCE, corrected=False)
        self._left -= seen.work
        return _deviations(seen.chance)

    def _noted(self, seen: Outlook, glanced: float) -> Outlook:
        self._left -= seen.work
        if _FOREGONE < seen.chance < 1 - _FOREGONE:
            self._bias, self._gauged = _deviations(seen.chance) - glanced, True
        return seen
