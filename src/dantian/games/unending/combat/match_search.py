"""The search for the least changes to a foe that give a hero a wanted chance.

It goes by *glances*, which are quick, but are off by much the same amount each time. What it finds
is then solved properly, and that tells how far off the glances are.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

from dantian.dice import TooWide
from dantian.games.unending.combat.advice import guide_for, scratch
from dantian.games.unending.combat.dials import Dial, Edit, dials_of
from dantian.games.unending.combat.fighter import Position
from dantian.games.unending.combat.odds.outlook import Outlook, outlook_within
from dantian.games.unending.combat.odds.variants import Variants
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist

_NEAR_ENOUGH = 0.015
_WORTH_SHOWING = 0.06
_FOREGONE = 0.01
_CLEARLY_FEWER = 0.75
_MOST_GLANCES, _MOST_CHECKS, _MOST_CHANGES = 9, 3, 3
_WORK, _GLANCE, _ROUGHLY, _PROPERLY = 12.5, 0.2, 0.8, 2.4
"""In the solver's units: the work in all, and the most for each way of looking at one duel."""
_NORMAL = NormalDist()


class Found(NamedTuple):
    size: float
    """How far toward its limit the dial is turned."""
    edit: Edit
    seen: Outlook


def _deviations(chance: float) -> float:
    """On this scale a chance moves about evenly with a dial."""
    return _NORMAL.inv_cdf(min(max(chance, 1e-4), 1 - 1e-4))


@dataclass
class Progress:
    """All that a search has found so far. It can be sent to another process."""

    now: Outlook
    glanced: float
    """At the duel as it is, in deviations."""
    left: float
    """The work that is still allowed."""
    allowed: float = 0.0
    """What that was when the first dial was turned."""
    bias: float | None = None
    """What a glance leaves out, in deviations, once that is known."""
    alone: dict[str, Found | None] = field(default_factory=dict)
    """By the dials that have been turned. None if it cannot reach the chance."""
    with_dice: dict[str, Found | None] = field(default_factory=dict)

    @property
    def tried(self) -> list[Found]:
        return [each for each in (*self.alone.values(), *self.with_dice.values()) if each]

    @property
    def idle(self) -> list[str]:
        return [name for name, found in self.alone.items() if not found]


class Search:
    def __init__(
        self, table: Table, hero: Artist, foe: Artist, wanted: float, so_far: Progress | None
    ) -> None:
        self._table, self._hero, self._wanted = table, hero, wanted
        self.dials = list(dials_of(table, hero, foe))
        start = self._start(foe)
        self._spends = start != start.thrifty()
        self.so_far = so_far or self._begun(start)
        self._stronger = self.so_far.now.chance > wanted

    def _begun(self, start: Position) -> Progress:
        glance = outlook_within(start.thrifty(), _GLANCE, corrected=False)
        self.so_far = so_far = Progress(glance, _deviations(glance.chance), _WORK - glance.work)
        so_far.now = self._noted(Variants(start, _ROUGHLY).first, so_far.glanced)
        if so_far.now.error and self.miss(so_far.now) < so_far.now.error + _NEAR_ENOUGH:
            so_far.now = self._noted(Variants(start, _PROPERLY).first, so_far.glanced)
        so_far.allowed = so_far.left
        return so_far

    def miss(self, seen: Outlook) -> float:
        return abs(seen.chance - self._wanted)

    @property
    def will_do(self) -> bool:
        """Whether the duel is near enough as it is."""
        return self.miss(self.so_far.now) <= _NEAR_ENOUGH

    def near(self) -> list[Found]:
        return [each for each in self.so_far.tried if self.miss(each.seen) <= _WORTH_SHOWING]

    def changes(self) -> list[Found]:
        """As they were found, so that none moves while more come. If none is near, the nearest."""
        nearest = sorted(self.so_far.tried, key=lambda each: self.miss(each.seen))[:1]
        better = [each for each in nearest if self.miss(each.seen) < self.miss(self.so_far.now)]
        return self.near() or better

    def _due(self) -> Dial | None:
        """Each dial alone; then each that will not do alone, together with dice."""
        so_far, near = self.so_far, len(self.near())
        if self.will_do or near == _MOST_CHANGES:
            return None
        # A second change is worth running over for.
        usual = (so_far.allowed - so_far.left) / max(len(so_far.tried), 1)
        if so_far.tried and so_far.left < usual * (1 if near > 1 else 0.6):
            return None
        unturned = [dial for dial in self.dials if dial.name not in so_far.alone]
        short = [dial for dial in self.dials[1:] if dial.name in so_far.idle]
        return next(iter(unturned + [d for d in short if d.name not in so_far.with_dice]), None)

    @property
    def done(self) -> bool:
        return self._due() is None

    def go_on(self) -> None:
        """Try one more way, if any is left."""
        so_far, dial = self.so_far, self._due()
        if dial and dial.name in so_far.alone:
            so_far.with_dice[dial.name] = self._with_dice(dial, so_far.alone[self.dials[0].name])
        elif dial:
            so_far.alone[dial.name] = self._turned(dial, so_far.glanced)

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
                return found._replace(edit=both)
        return None

    def _toward_limit(self, dial: Dial, share: float) -> int:
        return dial.now + round((dial.limits[self._stronger] - dial.now) * share)

    def _turned(self, dial: Dial, glanced: float) -> Found | None:
        """The setting that comes nearest, if the wanted chance is within its limit."""
        if (far := dial.limits[self._stronger]) == dial.now:
            return None
        checked: dict[int, Outlook] = {}
        variants: Variants | None = None
        with suppress(TooWide):
            if not (glances := self._bracketed(dial, glanced)):
                return None
            if self.so_far.bias is None and self._spends:
                # A proper solution is best spent near the answer, and the bias can be large.
                value = self._closed_in(dial, glances)
                rough = Variants(self._start(dial.at(value).foe), _ROUGHLY)
                self._noted(rough.first, glances[value])
            while (value := self._closed_in(dial, glances)) not in checked:
                start = self._start(dial.at(value).foe)
                if variants:
                    seen = variants.outlook(start)
                else:
                    seen = (variants := Variants(start, _PROPERLY)).first
                checked[value] = self._noted(seen, glances[value])
                near = self.miss(seen) <= max(_NEAR_ENOUGH, seen.error / 2)
                if near or len(checked) == _MOST_CHECKS:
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
        return glances if short <= _WORTH_SHOWING else None

    def _closed_in(self, dial: Dial, glances: dict[int, float]) -> int:
        """The other value that looks nearest. Those that it tries are added to `glances`."""
        aim = _deviations(self._wanted) - self._bias

        def miss(value: int) -> float:
            return abs(_NORMAL.cdf(glances[value] + self._bias) - self._wanted)

        while min(map(miss, glances)) > _NEAR_ENOUGH and len(glances) < _MOST_GLANCES:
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

    @property
    def _bias(self) -> float:
        return self.so_far.bias or 0.0

    def _start(self, foe: Artist) -> Position:
        (trial := scratch(self._table)).save(foe)
        return guide_for(trial, (self._hero, foe)).start

    def _glance(self, foe: Artist) -> float:
        seen = outlook_within(self._start(foe).thrifty(), _GLANCE, corrected=False)
        self.so_far.left -= seen.work
        return _deviations(seen.chance)

    def _noted(self, seen: Outlook, glanced: float) -> Outlook:
        self.so_far.left -= seen.work
        if _FOREGONE < seen.chance < 1 - _FOREGONE:
            self.so_far.bias = _deviations(seen.chance) - glanced
        return seen
