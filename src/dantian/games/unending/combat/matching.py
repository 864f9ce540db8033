"""A foe made to measure: the least change to one number that gives the hero a wanted chance."""

import json
import math
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from statistics import NormalDist
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, structs

from dantian.dice import TooWide
from dantian.engine import GM, Line, action, holding
from dantian.engine.lists import with_entry
from dantian.errors import Invalid
from dantian.games.unending.combat.advice import guide_for, scratch
from dantian.games.unending.effects import COMBAT, Effect
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Override, Trait
from dantian.games.unending.terms import UNASPECTED
from dantian.names import listed

_TRAIT = "Made to measure"
_NEAR_ENOUGH, _WORTH_SHOWING = 0.015, 0.06
_FOREGONE = 0.001
_MOST_TRIES, _MOST_CHANGES = 6, 3
_BOTH = "two at once"


class Change(Struct, frozen=True):
    change: str
    chance: float
    """The hero's, once it is made."""
    error: float
    command: str


class Matched(Struct, frozen=True):
    now: float
    changes: tuple[Change, ...]


class _Edit(NamedTuple):
    foe: Artist
    told: str
    assignments: tuple[str, ...]
    """As `set` takes them."""


class _Dial(NamedTuple):
    """A number on the foe's sheet. More of it makes them stronger."""

    name: str
    now: int
    limits: tuple[int, int]
    """Past these they would be another foe altogether."""
    at: Callable[[int], _Edit]


class _Chance(NamedTuple):
    chance: float
    error: float


@action(name="match", book="Combat", query=True, open=["chance"])
def match_foe(
    table: Table, hero: Artist, foe: Artist, *, chance: Annotated[int, Meta(ge=1, le=99)] = 50
) -> Matched:
    """Find the smallest changes to a foe's sheet that give a hero this chance in a duel.

    Args:
        hero: Whose chance it is.
        foe: Whose sheet may change.
        chance: The hero's chance of winning, in percent.

    Example:
        "Lan Yue" "Gu Wen" --chance 60
    """
    table.confide(GM)
    table.title(f"Matching {foe.name} to {hero.name}")
    guide, wanted = guide_for(scratch(table), (hero, foe)), chance / 100
    try:
        now = _chance(table, hero, foe, corrected=False)
        if min(now.chance, 1 - now.chance) > _FOREGONE:
            now = _chance(table, hero, foe)
    except TooWide as wide:
        raise Invalid(f"These two cannot be matched, because {wide}.") from None
    table.say(f"{hero.name} now beats {foe.name} {_told(now)}, and {chance}% is wanted.")
    if abs(now.chance - wanted) <= _NEAR_ENOUGH:
        table.say("That is near enough, so nothing need change.")
        return Matched(now.chance, ())
    dials = list(_dials(table, hero, foe))
    found: dict[str, tuple[_Edit, _Chance] | None] = {}

    def good() -> int:
        return sum(
            abs(each[1].chance - wanted) <= _WORTH_SHOWING for each in found.values() if each
        )

    for dial in dials:
        if good() < _MOST_CHANGES:
            found[dial.name] = _turned(table, hero, dial, now, wanted)
    if good() < 2:
        found[_BOTH] = _with_dice(table, hero, dials[1], now, wanted)
    near = {name: each for name, each in found.items() if each}
    misses = {name: abs(seen.chance - wanted) for name, (_, seen) in near.items()}
    enough = max(_WORTH_SHOWING, min(misses.values(), default=0))
    changes = []
    for name in sorted((name for name in near if misses[name] <= enough), key=misses.__getitem__):
        edit, seen = near[name]
        command = shlex.join(["set", foe.name, *edit.assignments])
        changes.append(Change(edit.told, seen.chance, seen.error, command))
        table.say(f"With {edit.told} for {foe.name}, {hero.name} wins {_told(seen)}.")
        table.show(Line(command, runs=True))
    if idle := [name for name in found if misses.get(name, 1) > enough and name != _BOTH]:
        table.say(f"No modest change of {listed(idle, 'or')} alone comes near.")
    if guide.gaps:
        table.say(f"These are only a guide, because {listed(guide.gaps)}.")
    table.say(f"Assumes: {listed(['best play', *guide.used, *filter(None, [guide.unused])])}.")
    if guide.spent:
        table.say(f"This is not a fresh start: {guide.spent}.")
    return Matched(now.chance, tuple(changes))


def _told(seen: _Chance) -> str:
    within = f" (within {math.ceil(100 * seen.error)})" if seen.error else ""
    if not 0.01 <= seen.chance <= 0.99:
        return "nearly always" if seen.chance > 0.5 else "hardly ever"
    return f"{seen.chance:.0%} of the time{within}"


def _chance(table: Table, hero: Artist, foe: Artist, *, corrected: bool = True) -> _Chance:
    from dantian.games.unending.combat.odds.outlook import estimate

    (trial := scratch(table)).save(foe)
    seen = estimate(guide_for(trial, (hero, foe)).start, corrected=corrected)
    return _Chance(seen.chance, seen.error)


def _dials(table: Table, hero: Artist, foe: Artist) -> Iterator[_Dial]:
    profile, old = Profile(table, foe), holding(foe.traits, _TRAIT)
    given = sum(int(each.amount) for each in old.effects if each.unit == "dice") if old else 0
    attacks = (*profile.attacks.values(), *Profile(table, hero).attacks.values())
    pool = max((attack.dice for attack in attacks), default=12)
    # An override stands for the value before any effect, so that is what it starts from.
    bare = structs.replace(foe, traits=(), charms=(), ongoing=())
    threshold = Profile(table, bare).damage_threshold

    def dice(count: int) -> _Edit:
        effect = Effect("dice", count, (COMBAT,))
        traits = with_entry(foe.traits, Trait(name=_TRAIT, effects=(effect,)))
        effects = json.dumps([effect.spelling])
        added = f'traits+={{ name = "{_TRAIT}", effects = {effects} }}'
        assignment = f'traits."{_TRAIT}".effects={effects}' if old else added
        return _Edit(structs.replace(foe, traits=traits), effect.spelling, (assignment,))

    def anam(held: int) -> _Edit:
        aspect = max(foe.anam, key=foe.anam.__getitem__, default=UNASPECTED)
        own = foe.anam.get(aspect, 0) + held - foe.held
        changed = structs.replace(foe, anam=foe.anam | {aspect: own})
        told = f"{held} anam in place of {foe.held}"
        return _Edit(changed, told, (f"anam.{json.dumps(aspect, ensure_ascii=False)}={own}",))

    def tough(value: int) -> _Edit:
        override = Override(value=value, why=_TRAIT.lower())
        changed = structs.replace(foe, overrides=foe.overrides | {"damage_threshold": override})
        before, after = profile.damage_threshold, Profile(table, changed).damage_threshold
        assignment = f'overrides.damage_threshold={{ value = {value}, why = "{override.why}" }}'
        return _Edit(changed, f"damage threshold {after} in place of {before}", (assignment,))

    def hard(value: int) -> _Edit:
        told = f"hardness {value} in place of {foe.hardness}"
        return _Edit(structs.replace(foe, hardness=value), told, (f"hardness={value}",))

    yield _Dial("dice", given, (given - pool, given + 2 * pool), dice)
    if any(attack.cost for attack in profile.attacks.values()):
        others = foe.held - max(foe.anam.values(), default=0)
        yield _Dial("anam", foe.held, (others, 6 * max(foe.held, hero.held // 2)), anam)
    yield _Dial("damage threshold", threshold, (-(-threshold // 4), 3 * threshold), tough)
    yield _Dial("hardness", foe.hardness, (0, foe.hardness + max(pool // 6, 2)), hard)


def _turned(
    table: Table, hero: Artist, dial: _Dial, now: _Chance, wanted: float
) -> tuple[_Edit, _Chance] | None:
    """The setting that comes nearest. The search is rough, so what it finds is checked, and then
    moved to allow for how far off the search was."""
    far = dial.limits[now.chance > wanted]

    def rough(value: int) -> float:
        return _chance(table, hero, dial.at(value).foe, corrected=False).chance

    with suppress(TooWide):
        tried = {dial.now: now.chance} | ({far: rough(far)} if far != dial.now else {})
        if not min(tried.values()) - _NEAR_ENOUGH < wanted < max(tried.values()) + _NEAR_ENOUGH:
            return None
        if (first := _closed_in(tried, wanted, rough)) == dial.now:
            return None
        seen = _chance(table, hero, dial.at(first).foe)
        if abs(seen.chance - wanted) <= 2 * _NEAR_ENOUGH:
            return dial.at(first), seen
        if (second := _closed_in(tried, wanted + tried[first] - seen.chance, rough)) == dial.now:
            return None
        if not seen.error:
            return dial.at(second), _chance(table, hero, dial.at(second).foe)
        moved = tried[second] - tried[first]
        return dial.at(second), _Chance(seen.chance + moved, seen.error + abs(moved) / 2)
    return None


def _with_dice(
    table: Table, hero: Artist, dial: _Dial, now: _Chance, wanted: float
) -> tuple[_Edit, _Chance] | None:
    """Where one number alone will hardly do: go a quarter of its way, and let dice do the rest."""
    if (value := dial.now + round((dial.limits[now.chance > wanted] - dial.now) / 4)) == dial.now:
        return None
    first = dial.at(value)
    with suppress(TooWide):
        then = _chance(table, hero, first.foe, corrected=False)
        if found := _turned(table, hero, next(_dials(table, hero, first.foe)), then, wanted):
            (foe, told, assignments), seen = found
            return _Edit(foe, f"{told} and {first.told}", (*assignments, *first.assignments)), seen
    return None


def _closed_in(tried: dict[int, float], aim: float, chance_at: Callable[[int], float]) -> int:
    """The value whose chance is nearest. Those that it tries are added to `tried`."""
    for _ in range(_MOST_TRIES):
        across = [(a, b) for a, b in pairwise(sorted(tried)) if tried[a] > aim >= tried[b]]
        if not across or min(abs(each - aim) for each in tried.values()) <= _NEAR_ENOUGH:
            break
        low, high = across[0]
        if high - low == 1:
            break
        value = low + round((high - low) * _share(tried[low], tried[high], aim))
        value = min(max(value, low + 1), high - 1)
        tried[value] = chance_at(value)
    return min(tried, key=lambda value: abs(tried[value] - aim))


def _share(start: float, end: float, aim: float) -> float:
    """How far along to look. In standard deviations, a chance moves about evenly."""
    chances = (min(max(each, 0.001), 0.999) for each in (start, end, aim))
    first, last, wanted = map(NormalDist().inv_cdf, chances)
    return (wanted - first) / (last - first) if last != first else 0.5
