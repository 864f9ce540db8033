"""Those in the encounter, the matter that they have created, and what it leaves behind."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Annotated, ClassVar, Final, Literal, Self

from msgspec import Meta, Struct, structs

from dantian import engine
from dantian.engine import EVERYONE, GM, Audience, Name, Ref, Shown
from dantian.errors import Invalid
from dantian.games.elemental.forms import ELEMENTS, Element, Form, Substance
from dantian.games.elemental.house import Dice, Rules, Table
from dantian.games.elemental.setting import (
    Encounter,
    Supply,
    Time,
    duration,
    supplies_text,
    supply_text,
)
from dantian.games.elemental.shapes import Shape
from dantian.names import same

Someone = Annotated[str, Ref("casters", "creatures")]

_SKILL_DICE: Final = 4
_RANK_DICE: Final = {"basic": 0, "advanced": 1, "master": 2}


class Being(engine.Character, frozen=True, kw_only=True):
    """Anyone that a spell can be aimed at."""

    size: Annotated[int, Meta(ge=-20, le=100)] = 0
    """0 is a person. A larger target takes more matter to cover."""
    defence: Dice | None = None
    """The dice rolled against an attack."""
    dodge: Dice | None = None
    """The dice rolled against being sealed in. Without them, the defence serves."""
    perception: Dice | None = None
    """The dice rolled to tell created matter from real."""

    @property
    def alone(self) -> Audience:
        """Who hears what only this one knows."""
        return (self.name,) if self.player else GM

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE if field == "size" else self.privy

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {"size": str(self.size)}

    def leave(self, table: Table) -> None:
        def without(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(name for name in names if name != self.name)

        for group in table.all(Group):
            table.update(group, members=without(group.members))
        for matter in table.all(Matter):
            table.update(
                matter,
                by=None if matter.by == self.name else matter.by,
                encloses=without(matter.encloses),
                recognised_by=without(matter.recognised_by),
            )


class Creature(Being, frozen=True, kw_only=True):
    section: ClassVar[str] = "creatures"


class Skill(Struct, frozen=True, kw_only=True):
    rank: Literal["basic", "advanced", "master"] = "basic"
    """The skill gives 4 dice; advanced adds 1, and master 2."""
    characteristic: Annotated[int, Meta(ge=-2, le=3)] = 0
    """The dice that the caster's characteristic adds, from -2 to 3."""


def skill_terms(skill: Skill | int) -> list[tuple[str, int]]:
    """What a spell's dice are made of, before the encounter has its say."""
    if isinstance(skill, int):
        return [("skill", skill)]
    bonuses = {skill.rank: _RANK_DICE[skill.rank], "characteristic": skill.characteristic}
    return [("skill", _SKILL_DICE), *((label, dice) for label, dice in bonuses.items() if dice)]


def skill_dice(skill: Skill | int) -> int:
    return sum(dice for _, dice in skill_terms(skill))


class Caster(Being, frozen=True, kw_only=True):
    section: ClassVar[str] = "casters"
    creates: dict[Element, Dice | Skill] = {}
    """The Create spells known: for each element, its dice or how they are made up."""
    dismisses: dict[Element, Dice | Skill] = {}
    """The same for dismissing, where that is a spell of its own."""
    carries: dict[Element, Supply] = {}
    """Sources that the caster has brought: cubic metres, plentiful or makeshift."""

    def card(self, table: Table) -> Mapping[str, Shown]:
        def spells(skills: Mapping[Element, Skill | int]) -> str:
            return ", ".join(f"{element} {skill_dice(skill)}d" for element, skill in skills.items())

        return {
            "creates": spells(self.creates),
            "dismisses": spells(self.dismisses),
            "carries": supplies_text(self.carries),
            **super().card(table),
        }


def _adepts(table: Table) -> dict[Element, list[str]]:
    casters = table.all(Caster)
    return {
        each: [caster.name for caster in casters if each in caster.creates] for each in ELEMENTS
    }


def being(table: Table, name: str) -> Being:
    return table.maybe(Caster, name) or table.get(Creature, name)


def aware_of(table: Table, names: Iterable[str]) -> Audience:
    """Who may hear these named: no player, if one of them is hidden."""
    return GM if any(being(table, name).hidden for name in names) else EVERYONE


class Group(engine.Sheet, frozen=True, kw_only=True):
    """Several who stand together, so that a spell can name them at once."""

    section: ClassVar[str] = "groups"
    members: tuple[Someone, ...] = ()

    def settle(self, table: Table) -> Self:
        if same(self.name, (*table.world.names("casters"), *table.world.names("creatures"))):
            raise Invalid("A character has this name. Give the group its own.")
        return structs.replace(self, members=tuple(dict.fromkeys(self.members)))

    def seen_by(self, table: Table) -> Audience:
        return GM if self.hidden else aware_of(table, self.members)

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


class Matter(engine.Sheet, frozen=True, kw_only=True):
    """Created matter that has not yet vanished."""

    section: ClassVar[str] = "matter"
    element: Element
    forms: tuple[Form, ...] = ()
    """The changes made to the element, such as stone or ice."""
    combined: Element | None = None
    """A second element, which lends its properties."""
    dispersed: bool = False
    """It is dust, thin air, mist or heat, and harmless."""
    shape: Shape | None = None
    """Its shape, with measures in metres. Without one it covers a zone."""
    dismissed: Annotated[Fraction, Meta(ge=0)] = Fraction(0)
    """The cubic metres that have been taken out of it."""
    by: Annotated[str, Ref("casters")] | None = None
    """Who cast it."""
    encloses: tuple[Someone, ...] = ()
    """Those whom it holds."""
    seconds_left: Time | None = None
    """The time until it vanishes. Without it, the matter lasts while the encounter does."""
    extended: Time = 0
    """The minutes that other magic has added."""
    permanent: bool = False
    """Other magic keeps it for good."""
    witnessed: bool = False
    """The players saw it cast, so they know what it is."""
    recognised_by: tuple[Someone, ...] = ()
    """Those who have seen by a perception roll that it was created."""

    @property
    def substance(self) -> Substance:
        return Substance(self.element, self.forms, self.combined, self.dispersed)

    @property
    def volume(self) -> Fraction | None:
        return self.shape.volume - self.dismissed if self.shape else None

    def _afterlife(self, rules: Rules) -> int:
        """The seconds by which it can outlast the encounter."""
        return (rules.fading_minutes + self.extended) * 60

    def time_left(self, rules: Rules) -> str:
        if self.permanent:
            return "permanent"
        if self.seconds_left:
            return duration(self.seconds_left)
        return f"the encounter + {duration(self._afterlife(rules))}"

    def fading(self, rules: Rules) -> Self:
        """As it stands once the encounter is over."""
        most = self._afterlife(rules)
        left = None if self.permanent else min(self.seconds_left or most, most)
        return structs.replace(self, seconds_left=left)

    def obvious_to(self, table: Table) -> list[str]:
        """Whoever can create an element knows its created matter on sight."""
        adepts = table.survey(_adepts)
        return [name for element in self.substance.elements for name in adepts[element]]

    def settle(self, table: Table) -> Self:
        self.substance.check()
        if self.volume is not None and self.volume <= 0:
            raise Invalid("All of it has been dismissed. Remove it, or lower dismissed.")
        if self.seconds_left == 0:
            raise Invalid("With no seconds left it has vanished. Remove it.")
        if self.permanent or (table.the(Encounter).over and not self.seconds_left):
            return self.fading(table.rules)
        return self

    def derived(self, table: Table) -> Mapping[str, object]:
        return {
            "volume": self.volume,
            "nature": self.substance.nature,
            "time_left": self.time_left(table.rules),
        }

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            "element": str(self.substance),
            "volume": supply_text(self.volume) if self.volume else None,
            "time_left": self.time_left(table.rules),
            "shape": self.shape.words if self.shape else "a zone",
            "dismissed": supply_text(self.dismissed) if self.dismissed else None,
            **dict.fromkeys(["forms", "dispersed", "seconds_left", "extended", "permanent"]),
        }

    def seen_by(self, table: Table) -> Audience:
        # To be on this list is to be known as created, so others must not learn of the sheet.
        if self.hidden or self.witnessed:
            return super().seen_by(table)
        return tuple(dict.fromkeys([*self.obvious_to(table), *self.recognised_by]))

    def known_to(self, table: Table) -> Audience:
        """Who may be told of it. A player's own view holds only matter that they know of."""
        return EVERYONE if table.veiled else self.seen_by(table)

    def audience(self, table: Table, field: str) -> Audience:
        if field == "by" and self.by:
            return aware_of(table, [self.by]) if self.witnessed else (self.by,)
        if field == "encloses":
            return aware_of(table, self.encloses)
        return GM if field == "recognised_by" else EVERYONE


class Effect(engine.Sheet, frozen=True, kw_only=True):
    """What created matter did to real things. It stays when the matter has gone."""

    section: ClassVar[str] = "effects"
    cause: Name | None = None
    """The created matter that did it. Players do not see this."""
    place: Name | None = None
    """The encounter in which it happened."""

    def audience(self, table: Table, field: str) -> Audience:
        return GM if field == "cause" else EVERYONE
