"""Whom a spell is aimed at, the matter that it takes to cover them, and their defence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Final, Literal, NamedTuple, get_args

from dantian.engine import Among, Cited, Options, Shorthand
from dantian.errors import Illegal, Invalid, Way
from dantian.games.elemental.amounts import VALUE_WITH_ONE, Amount, fewest
from dantian.games.elemental.pools import roll_plain
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.sheets import Being, Caster, Creature, Group, being
from dantian.games.elemental.terms import PlainRoll
from dantian.names import fold, listed

Delivery = Literal["thrown", "fired", "enveloping", "touch", "bodytouch"]
Manner = Delivery | Literal["passive", "beside", "around", "sealed"]
Target = Caster | Creature | Group

GROUP: Final = 2
"""The matter successes that cover a group of ordinary size."""

_PHRASES: Final[dict[Manner, str]] = {
    "thrown": "thrown at",
    "fired": "fired at",
    "enveloping": "to envelop",
    "touch": "by Touch on",
    "bodytouch": "by BodyTouch on",
    "passive": "over",
    "beside": "along one side of",
    "around": "around",
    "sealed": "to seal in",
}


def _delivery(word: object) -> object:
    return "enveloping" if fold(str(word)).startswith("envelop") else word


def _foes_first(table: Table, given: Mapping[str, Any]) -> list[Being | Group]:
    caster = given["caster"]
    everyone: list[Being | Group] = [*table.all(Creature), *table.all(Group), *table.all(Caster)]
    return sorted(everyone, key=lambda each: getattr(each, "player", False) == caster.player)


def _others(table: Table, given: Mapping[str, Any]) -> list[Being | Group]:
    return [each for each in _foes_first(table, given) if each.name != given["caster"].name]


Aimed = tuple[Annotated[Target, Among(_foes_first)], ...]


class Cover(NamedTuple):
    """The matter successes that it takes to cover some targets, and why."""

    matter: int
    why: str
    house: Cited = ()


@dataclass(frozen=True)
class Targets:
    manner: Manner = "passive"
    members: tuple[Being, ...] = ()
    """One target, or everyone in the group or zone."""
    linked: tuple[Being, ...] = ()
    spared: tuple[Being, ...] = ()
    zone: bool = False
    willing: bool = False

    def __str__(self) -> str:
        names = listed(target.name for target in self.affected)
        if self.zone:
            names = f"a zone with {names} in it" if self.affected else "a zone"
        return f"{_PHRASES[self.manner]} {names}" if self.zone or self.members else ""

    @property
    def named(self) -> tuple[Being, ...]:
        return *self.members, *self.linked

    @property
    def affected(self) -> tuple[Being, ...]:
        return tuple(each for each in self.named if each not in self.spared)

    @property
    def group(self) -> bool:
        return self.zone or len(self.members) > 1

    @property
    def encloses(self) -> bool:
        return self.manner in ("around", "sealed")

    @property
    def touches(self) -> bool:
        return self.manner in ("touch", "bodytouch")

    @property
    def attacks(self) -> bool:
        return self.manner in get_args(Delivery)

    @property
    def opposed(self) -> bool:
        """Whether the targets defend, so that the spell needs attack successes."""
        return (self.attacks or self.manner == "sealed") and not self.willing

    @property
    def defence(self) -> PlainRoll:
        return "dodge" if self.manner == "sealed" else "defence"

    def cover(self, rules: Rules, *, dispersed: bool = False) -> Cover:
        first, links = self._first(rules, dispersed), len(self.linked)
        largest = max((each.size for each in self.linked), default=0)
        if rules.links_by_size and largest > first.matter:
            first = Cover(largest, f"a target of Size {largest}", Rules.links_by_size)
        why = f"{first.why} and {links} linked" if links else first.why
        return Cover(first.matter + links, why, first.house)

    def _first(self, rules: Rules, dispersed: bool) -> Cover:
        size = max((member.size for member in self.members), default=0)
        if self.zone:
            return Cover(fewest(lambda n: Amount(rules, n, dispersed).covers_a_zone), "a zone")
        if self.manner == "beside":
            house = size > 0 and Rules.beside_by_size
            return Cover(max(size, 0) if rules.beside_by_size else 0, "one side", house)
        if self.manner == "passive":
            return Cover(0, "")
        if not self.group:
            return Cover(max(size, 1), f"one target of Size {size}")
        if size > 0:
            return Cover(max(size, GROUP) + 1, f"a group with Size {size} in it")
        return Cover(GROUP, "a group")

    def least_enclosure(self, rules: Rules) -> tuple[Fraction, Fraction]:
        """The room inside and the height that hold them: a person's, scaled as the value is."""

        def scale(matter: int) -> Fraction:
            return Amount(rules, max(matter, 1), dispersed=False).value / VALUE_WITH_ONE

        size = max(each.size for each in self.affected)
        tall = scale(size) if size >= 0 else Fraction(1, 1 - size)
        return rules.least_room * scale(self.cover(rules).matter), rules.least_height * tall


class Attack(Options, frozen=True, kw_only=True):
    """Whom a spell attacks.

    Args:
        at: Who is attacked. Give it again for each of several, or name a group.
        delivery: How an attack reaches its target. Fired costs 1. If left out, matter is thrown
            and a dismissal envelops.
        link: A further target outside any group, for 1 more matter success.
        spare: A member of the group who is left out, for 1 success.
        zone: Cover a whole zone. For an attack, name those in it as well.
        willing: The targets do not defend, as when friends are given shelter.
    """

    usual: ClassVar[Delivery] = "enveloping"
    at: tuple[Annotated[Target, Among(_others)], ...] = ()
    delivery: Annotated[Delivery, Shorthand(_delivery)] | None = None
    link: tuple[Caster | Creature, ...] = ()
    spare: tuple[Caster | Creature, ...] = ()
    zone: bool = False
    willing: bool = False

    def aim(self) -> tuple[Manner, tuple[Target, ...]]:
        if self.delivery and not self.at:
            cause = "Passive matter starts at the caster and is never ranged."
            ways = Way("attack", "at"), Way("cast it so", "delivery", without=True)
            raise Illegal(cause, *ways, field="at")
        return (self.delivery or self.usual) if self.at else "passive", self.at

    def targets(self, table: Table) -> Targets:
        manner, aimed = self.aim()
        named, spared, linked = (_beings(table, each) for each in (aimed, self.spare, self.link))
        members = _beings(table, (*named, *spared))
        targets = Targets(manner, members, linked, spared, self.zone, self.willing)
        caught, name_one = targets.attacks or targets.encloses, Way("name a target", "at")
        if linked and not caught:
            raise Invalid("A link adds to a first target.", name_one, field="at")
        if spared and not (caught or self.zone):
            raise Invalid("Only one of a group can be spared.", name_one, field="at")
        if self.willing and not named:
            raise Invalid("There is no target to be willing.", name_one, field="at")
        if twice := [each.name for each in linked if each in members]:
            raise Invalid(f"{listed(twice)} cannot be linked and also a target.", field="link")
        if named and not targets.affected:
            raise Invalid("Every target is spared. Leave someone in.", field="spare")
        if targets.touches and (targets.group or linked):
            cause = "A Touch or BodyTouch spell reaches one target."
            raise Illegal(cause, Way("reach more", "delivery", "thrown"), field="delivery")
        return targets


class Aim(Attack, frozen=True, kw_only=True):
    """Whom created matter is for. With none of these, it is passive.

    Args:
        around: Who is surrounded with passive matter.
        sealed: Put a roof on what surrounds them, which lets them Dodge.
        beside: Who is walled off along one side.
    """

    usual: ClassVar[Delivery] = "thrown"
    around: Aimed = ()
    sealed: bool = False
    beside: Aimed = ()

    def aim(self) -> tuple[Manner, tuple[Target, ...]]:
        if sum(map(bool, (self.at, self.around, self.beside))) > 1:
            raise Invalid("A spell attacks, surrounds or walls off. Choose one of the three.")
        if self.sealed and not self.around:
            way = Way("say who is in it", "around")
            raise Invalid("Only an enclosure can be sealed.", way, field="around")
        if self.zone and (self.around or self.beside):
            way = Way("surround or wall off", "zone", without=True)
            raise Invalid("A zone covers everything in it.", way)
        attack = super().aim()
        if self.around:
            return "sealed" if self.sealed else "around", self.around
        return ("beside", self.beside) if self.beside else attack


NO_ATTACK: Final = Attack()
PASSIVE: Final = Aim()


def _beings(table: Table, named: Iterable[Being | Group]) -> tuple[Being, ...]:
    found: dict[str, Being] = {}
    for each in named:
        if isinstance(each, Being):
            found[each.name] = each
        elif not each.members:
            raise Invalid(f"{each.name} has no members.")
        else:
            found |= {name: being(table, name) for name in each.in_sight(table) or each.members}
    return tuple(found.values())


def lands(rules: Rules, attack: int, defence: int, *, sealing: bool = False) -> bool:
    """A seal is no attack, and closes by itself on whoever has no success to Dodge with."""
    return attack > defence or (sealing and not defence) or (rules.ties_hit and attack == defence)


def contest(
    table: Table,
    attacker: Being,
    target: Being,
    attack: int,
    roll: PlainRoll,
    verdicts: tuple[str, str] = ("is missed", "is hit"),
    *,
    sealing: bool = False,
) -> bool:
    """One target defends. Gives whether the attack lands."""
    defence = roll_plain(table, target, roll, [attacker])
    landed = lands(table.rules, attack, defence, sealing=sealing)
    against = f"Attack {attack} against {roll.replace('dodge', 'Dodge')} {defence}"
    told = f"{against}: {target.name} {verdicts[landed]}."
    table.say(told, house=attack == defence and (defence or not sealing) and Rules.ties_hit)
    return landed


def defend(table: Table, caster: Being, targets: Targets, attack: int) -> tuple[str, ...]:
    """Each target defends alone. Gives those whom the spell reaches."""
    if not targets.opposed:
        return tuple(each.name for each in targets.affected if targets.attacks or targets.encloses)
    missed = "avoids the touch" if targets.touches else "is missed"
    verdicts = ("dodges clear", "is caught") if targets.encloses else (missed, "is hit")
    reached = tuple(
        target.name
        for target in targets.affected
        if contest(
            table, caster, target, attack, targets.defence, verdicts, sealing=targets.encloses
        )
    )
    if targets.touches and not reached:
        table.say("Without contact, the spell fails.")
    return reached
