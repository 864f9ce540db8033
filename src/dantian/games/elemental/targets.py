"""Whom a spell is aimed at, the matter that it takes to cover them, and their defence."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Final, Literal, get_args

from dantian.engine import Options, Shorthand
from dantian.errors import Illegal, Invalid
from dantian.games.elemental.amounts import ZONE
from dantian.games.elemental.house import Rules, Table
from dantian.games.elemental.pools import roll_listed
from dantian.games.elemental.sheets import Being, Caster, Creature, Group, being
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
    def affected(self) -> tuple[Being, ...]:
        return tuple(each for each in (*self.members, *self.linked) if each not in self.spared)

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

    def cover(self) -> tuple[int, str]:
        """The matter successes that it takes to cover them, and why."""
        size = max((member.size for member in self.members), default=0)
        if self.zone:
            needed, why = ZONE, "a zone"
        elif self.manner in ("passive", "beside"):
            needed, why = 0, "one side" if self.members else ""
        elif not self.group:
            needed, why = max(size, 1), f"one target of Size {size}"
        elif size > 0:
            needed, why = max(size, GROUP) + 1, f"a group with Size {size} in it"
        else:
            needed, why = GROUP, "a group"
        links = len(self.linked)
        return needed + links, f"{why} and {links} linked" if links else why

    def defence_of(self, target: Being) -> int | None:
        dodges = self.manner == "sealed" and target.dodge is not None
        return target.dodge if dodges else target.defence


class Aim(Options, frozen=True, kw_only=True):
    """Whom the spell is for. With none of these, the matter is passive.

    Args:
        at: Who is attacked. Several, or a group's name, make a group.
        delivery: How an attack reaches its target. Fired costs 1.
        link: A further target outside any group, for 1 more matter success.
        spare: A member of the group who is left out, for 1 success.
        around: Who is surrounded with passive matter.
        sealed: Put a roof on what surrounds them, which lets them Dodge.
        beside: Who is walled off along one side.
        zone: Cover a whole zone. For an attack, name those in it with --at.
        willing: The targets do not defend, as when friends are given shelter.
    """

    at: tuple[Target, ...] = ()
    delivery: Annotated[Delivery, Shorthand(_delivery)] | None = None
    link: tuple[Caster | Creature, ...] = ()
    spare: tuple[Caster | Creature, ...] = ()
    around: tuple[Target, ...] = ()
    sealed: bool = False
    beside: tuple[Target, ...] = ()
    zone: bool = False
    willing: bool = False

    def targets(self, table: Table) -> Targets:
        named = _beings(table, (*self.at, *self.around, *self.beside))
        spared, linked = _beings(table, self.spare), _beings(table, self.link)
        members = _beings(table, (*named, *spared))
        targets = Targets(self._manner(), members, linked, spared, self.zone, self.willing)
        if linked and not (self.at or self.around):
            raise Invalid("--link adds to a first target. Name that one with --at or --around.")
        if spared and not (self.at or self.around or self.zone):
            raise Invalid("--spare leaves someone out of a group. Name the group too.")
        if twice := [each.name for each in linked if each in members]:
            raise Invalid(f"{listed(twice)} cannot be linked and also named as a target.")
        if named and not targets.affected:
            raise Invalid("Every target is spared. Leave someone in.")
        if targets.touches and (targets.group or linked):
            raise Illegal("A Touch or BodyTouch spell reaches one target. Throw or fire it.")
        return targets

    def _manner(self) -> Manner:
        if sum(map(bool, (self.at, self.around, self.beside))) > 1:
            raise Invalid(
                "A spell attacks, surrounds or walls off. Give --at, --around or --beside."
            )
        if self.sealed and not self.around:
            raise Invalid("--sealed roofs an enclosure. Say who is in it with --around.")
        if self.zone and (self.around or self.beside):
            raise Invalid("--zone covers everything in it. Leave out --around and --beside.")
        if self.delivery and not self.at:
            raise Illegal(
                "Passive matter starts at the caster and is never ranged. "
                "Leave out --delivery, or attack someone with --at."
            )
        if self.at and not self.delivery:
            raise Illegal("Matter that attacks is thrown, fired or enveloping. Add --delivery.")
        if self.around:
            return "sealed" if self.sealed else "around"
        return self.delivery or ("beside" if self.beside else "passive")


PASSIVE: Final = Aim()


def _beings(table: Table, named: Iterable[Being | Group]) -> tuple[Being, ...]:
    found: dict[str, Being] = {}
    for each in named:
        if isinstance(each, Being):
            found[each.name] = each
        elif not each.members:
            raise Invalid(f"{each.name} has no members.")
        else:
            found |= {name: being(table, name) for name in each.members}
    return tuple(found.values())


def lands(rules: Rules, attack: int, defence: int) -> bool:
    return attack > defence or (rules.ties_hit and attack == defence)


def defend(table: Table, targets: Targets, attack: int) -> tuple[str, ...]:
    """Each target defends alone. Gives those whom the spell reaches."""
    if not targets.opposed:
        reaches = targets.attacks or targets.encloses
        return tuple(target.name for target in targets.affected if reaches)
    if targets.manner == "sealed":
        label, caught, free = "Dodge", "is caught", "dodges clear"
    else:
        label, caught, free = (
            "defence",
            "is hit",
            "avoids the touch" if targets.touches else "is missed",
        )
    reached = []
    for target in targets.affected:
        defence = roll_listed(table, target, label, targets.defence_of(target))
        if landed := lands(table.rules, attack, defence):
            reached.append(target.name)
        verdict = caught if landed else free
        table.say(
            f"Attack {attack} against {label} {defence}: {target.name} {verdict}.",
            house=["ties_hit"] * (attack == defence),
        )
    return tuple(reached)
