"""The numbers on a foe's sheet that can be turned to make them stronger or weaker."""

import json
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import structs

from dantian.engine import holding
from dantian.engine.lists import with_entry
from dantian.games.unending.effects import COMBAT, Effect
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Derived, Override, Trait
from dantian.games.unending.terms import UNASPECTED

_TRAIT = "Made to measure"


class Edit(NamedTuple):
    foe: Artist
    told: str
    assignments: tuple[str, ...]
    """As `set` takes them."""


class Dial(NamedTuple):
    """More of it makes the foe stronger."""

    name: str
    now: int
    limits: tuple[int, int]
    """Past these they would be another foe altogether."""
    at: Callable[[int], Edit]


def dials_of(table: Table, hero: Artist, foe: Artist) -> Iterator[Dial]:
    profile, old = Profile(table, foe), holding(foe.traits, _TRAIT)
    given = sum(int(each.amount) for each in old.effects if each.unit == "dice") if old else 0
    attacks = (*profile.attacks.values(), *Profile(table, hero).attacks.values())
    pool = max((attack.dice for attack in attacks), default=12)
    # An override stands for the value before any effect, so that is what it starts from.
    bare = structs.replace(foe, traits=(), charms=(), ongoing=())
    threshold = Profile(table, bare).damage_threshold

    def dice(count: int) -> Edit:
        effect = Effect("dice", count, (COMBAT,))
        traits = with_entry(foe.traits, Trait(name=_TRAIT, effects=(effect,)))
        effects = json.dumps([effect.spelling])
        added = f'traits+={{ name = "{_TRAIT}", effects = {effects} }}'
        assignment = f'traits."{_TRAIT}".effects={effects}' if old else added
        told = f"{effect.spelling} in place of {given:+}" if given else effect.spelling
        return Edit(structs.replace(foe, traits=traits), told, (assignment,))

    def anam(held: int) -> Edit:
        aspect = max(foe.anam, key=foe.anam.__getitem__, default=UNASPECTED)
        own = foe.anam.get(aspect, 0) + held - foe.held
        changed = structs.replace(foe, anam=foe.anam | {aspect: own})
        told = f"{held} anam in place of {foe.held}"
        assignment = f"anam.{json.dumps(aspect, ensure_ascii=False)}={own}"
        if held <= max(profile.anam_threshold, foe.held):
            return Edit(changed, told, (assignment,))
        changed, room = _overridden(changed, "anam_threshold", held)
        return Edit(changed, f"{told} (and room to hold it)", (room, assignment))

    def tough(value: int) -> Edit:
        changed, assignment = _overridden(foe, "damage_threshold", value)
        before, after = profile.damage_threshold, Profile(table, changed).damage_threshold
        return Edit(changed, f"damage threshold {after} in place of {before}", (assignment,))

    def hard(value: int) -> Edit:
        told = f"hardness {value} in place of {foe.hardness}"
        return Edit(structs.replace(foe, hardness=value), told, (f"hardness={value}",))

    yield Dial("dice", given, (given - pool, given + 2 * pool), dice)
    yield Dial("damage threshold", threshold, (-(-threshold // 4), 3 * threshold), tough)
    if any(attack.cost for attack in profile.attacks.values()):
        others = foe.held - max(foe.anam.values(), default=0)
        yield Dial("anam", foe.held, (others, 3 * max(foe.held, hero.held // 2)), anam)
    yield Dial("hardness", foe.hardness, (0, foe.hardness + max(pool // 6, 2)), hard)


def _overridden(foe: Artist, key: Derived, value: int) -> tuple[Artist, str]:
    override = Override(value=value, why="set by the GM")
    assignment = f'overrides.{key}={{ value = {value}, why = "{override.why}" }}'
    return structs.replace(foe, overrides=foe.overrides | {key: override}), assignment
