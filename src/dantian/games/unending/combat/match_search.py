"""The search for the least changes to a foe that give a hero a wanted chance.

It goes by *glances*, which are quick, but are off by much the same amount each time. What it finds
is then solved properly, and that tells how far off the glances are.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

from msgspec import structs

from dantian.dice import TooWide
from dantian.games.unending.combat.advice import guide_for, scratch
from dantian.games.unending.combat.dials import Dial, Edit, dials_of
from dantian.games.unending.combat.fighter import Position
from dantian.games.unending.combat.lineup import Plan
from dantian.games.unending.combat.odds.outlook import Outlook, glance_at
from dantian.games.unending.combat.odds.variants import Variants
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist

_NEAR_ENOUGH = 0.015
_WORTH_SHOWING = 0.06
_FOREGONE = 0.002
_CLOSE, _ALIKE = 0.04, 0.01
"""In deviations. In an even duel, the first is a point and a half."""
_CLEARLY_FEWER = 0.75
_MOST_GLANCES, _MOST_CHECKS, _MOST_CHANGES = 9, 3, 3
_WORK, _GLANCE, _ROUGHLY, _PROPERLY = 12.0, 0.2, 0.8, 2.4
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
    unsolved: list[str] = field(default_factory=list)
    """The dials that lead to a duel which cannot be solved."""

    @property
    def tried(self) -> list[Found]:
        return [each for each in (*self.alone.values(), *self.with_dice.values()) if each]

    @property
    def idle(self) -> list[str]:
        return [name for name, found in self.alone.items() if not found]


def _in_doubt(seen: Outlook) -> bool:
    return _FOREGONE < seen.chance < 1 - _FOREGONE


def _crossing(points: dict[int, float], aim: float) -> int | None:
    """The value at which a falling line through these points comes to the aim. It is a new one,
    if there is room for any."""
    for low, high in pairwise(sorted(points)):
        if points[low] > aim >= points[high]:
            share = (aim - points[low]) / (points[high] - points[low])
            return min(max(low + round((high - low) * share), low + 1), high - 1)
    return None


class Search:
    def __init__(
        self,
        table: Table,
        hero: Artist,
        foe: Artist,
        plan: Plan,
        wanted: float,
        so_far: Progress | None,
    ) -> None:
        self._table, self._hero, self._plan, self._wanted = table, hero, plan, wanted
        self.dials = list(dials_of(table, hero, foe))
        start = self._start(foe)
        self._spends = start != start.thrifty()
        self.so_far = so_far or self._begun(start)
        self._stronger = self.so_far.now.chance > wanted

    def _begun(self, start: Position) -> Progress:
        glance = glance_at(start.thrifty(), _GLANCE)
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
        if so_far.left < 0 or (so_far.tried and so_far.left < usual * (1 if near > 1 else 0.7)):
            return None
        due = [dial for dial in self.dials if dial.name not in so_far.alone]
        due += [
            d for d in self.dials[1:] if d.name in so_far.idle and d.name not in so_far.with_dice
        ]
        return next((dial for dial in due if dial.name not in so_far.unsolved), None)

    @property
    def done(self) -> bool:
        return self._due() is None

    def go_on(self) -> None:
        """Try one more way, if any is left."""
        so_far, dial = self.so_far, self._due()
        if dial is None:
            return
        try:
            if dial.name in so_far.alone:
                alone = so_far.alone.get(self.dials[0].name)
                so_far.with_dice[dial.name] = self._with_dice(dial, alone)
            else:
                so_far.alone[dial.name] = self._turned(dial, so_far.glanced, so_far.now)
        except TooWide:
            so_far.unsolved.append(dial.name)

    def _with_dice(self, dial: Dial, alone: Found | None) -> Found | None:
        """Half of its way, and dice for the rest if clearly fewer will do than `alone`."""
        if (value := self._toward_limit(dial, 0.5)) == dial.now:
            return None
        first = dial.at(value)
        dice = next(dials_of(self._table, self._hero, first.foe))
        share = _CLEARLY_FEWER * alone.size if alone else 1
        most = self._toward_limit(dice, share)
        if not (found := self._turned(dice._replace(limits=(most, most)), self._glance(first.foe))):
            return None
        foe, told, assignments = found.edit
        both = Edit(foe, f"{told} and {first.told}", assignments + first.assignments)
        return found._replace(edit=both)

    def _toward_limit(self, dial: Dial, share: float) -> int:
        return dial.now + round((dial.limits[self._stronger] - dial.now) * share)

    def _turned(self, dial: Dial, glanced: float, now: Outlook | None = None) -> Found | None:
        """The setting that comes nearest, if the wanted chance is within its limit."""
        if (far := dial.limits[self._stronger]) == dial.now:
            return None
        if not (glances := self._bracketed(dial, glanced)):
            return None
        if self.so_far.bias is None and self._spends:
            # A proper solution is best spent near the answer, and the bias can be large.
            value = self._closed_in(dial, glances)
            self._noted(Variants(self._start(dial.at(value).foe), _ROUGHLY).first, glances[value])
        value = self._closed_in(dial, glances)
        variants = Variants(self._start(dial.at(value).foe), _PROPERLY)
        checked = {value: (seen := self._noted(variants.first, glances[value]))}
        while self.miss(seen) > max(_NEAR_ENOUGH, seen.error / 2) and len(checked) < _MOST_CHECKS:
            known = checked | ({dial.now: now} if now else {})
            between = self._between(known)
            value = self._closed_in(dial, glances) if between is None else between
            if value in checked or value == dial.now or self.so_far.left < -_ROUGHLY:
                break
            checked[value] = seen = variants.outlook(self._start(dial.at(value).foe))
            self._noted(seen, glances.get(value))
        value = min(checked, key=lambda each: self.miss(checked[each]))
        return Found((value - dial.now) / (far - dial.now), dial.at(value), checked[value])

    def _between(self, known: dict[int, Outlook]) -> int | None:
        """Solved duels on both sides of the wanted chance tell more than glances do."""
        open_ = {v: _deviations(seen.chance) for v, seen in known.items() if _in_doubt(seen)}
        return _crossing(open_, _deviations(self._wanted))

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
        while len(glances) < _MOST_GLANCES and self.so_far.left > 0:
            if min(abs(each - aim) for each in glances.values()) <= _CLOSE:
                break
            if (value := self._next_glance(dial, glances, aim)) in glances:
                break
            glances[value] = self._glance(dial.at(value).foe)
        others = sorted(glances.keys() - {dial.now}, key=lambda value: abs(value - dial.now))
        least = min(abs(glances[value] - aim) for value in others)
        return next(value for value in others if abs(glances[value] - aim) <= least + _ALIKE)

    def _next_glance(self, dial: Dial, glances: dict[int, float], aim: float) -> int:
        if (value := _crossing(glances, aim)) is not None:
            return value
        if (far := dial.limits[self._stronger]) not in glances:
            return far
        # It falls short even at its limit, so look for the least that does as much.
        for near, further in pairwise(sorted(glances, key=lambda value: abs(value - dial.now))):
            if abs(glances[further] - glances[far]) <= _ALIKE:
                return (near + further) // 2
        return far

    @property
    def _bias(self) -> float:
        return self.so_far.bias or 0.0

    def if_greedy(self, found: Found) -> Outlook | None:
        """The chance after a change for a hero who picks whatever rolls most, if work is left."""
        if self.so_far.left < 0:
            return None
        plan = structs.replace(self._plan, first="greedy")
        return Variants(self._start(found.edit.foe, plan), _ROUGHLY).first

    def _start(self, foe: Artist, plan: Plan | None = None) -> Position:
        (trial := scratch(self._table)).save(foe)
        return guide_for(trial, (self._hero, foe), plan or self._plan).start

    def _glance(self, foe: Artist) -> float:
        seen = glance_at(self._start(foe).thrifty(), _GLANCE)
        self.so_far.left -= seen.work
        return _deviations(seen.chance)

    def _noted(self, seen: Outlook, glanced: float | None) -> Outlook:
        self.so_far.left -= seen.work
        if glanced is not None and _in_doubt(seen):
            self.so_far.bias = _deviations(seen.chance) - glanced
        return seen
