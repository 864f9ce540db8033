"""The encounter and those in it."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Annotated, ClassVar, Final, Literal, Self

from msgspec import Meta, Struct, structs

from dantian import engine
from dantian.engine import EVERYONE, GM, Audience, Count, Name, Positive, Ref, Shown
from dantian.errors import Illegal, Invalid
from dantian.games.elemental.forms import ELEMENTS, Element, Form, Substance
from dantian.games.elemental.house import Dice, Table
from dantian.games.elemental.shapes import Shape, measure
from dantian.names import listed, same
from dantian.numbers import signed

Rating = (
    Annotated[int, Meta(ge=1, le=4)] | Literal["balanced", "subordinate", "inferior", "impotent"]
)
"""A number is the bonus of the dominant element."""
Supply = Annotated[Fraction, Meta(ge=0)] | Literal["plentiful", "makeshift"]
"""A number is cubic metres."""
Medium = Literal["air", "water", "fire", "solid", "creature"]
Ruling = Literal["allow", "forbid"]
Someone = Annotated[str, Ref("casters", "creatures")]

_PENALTIES: Final = {"balanced": 0, "subordinate": -2, "inferior": -4, "impotent": -6}
_SKILL_DICE: Final = 4
_RANK_DICE: Final = {"basic": 0, "advanced": 1, "master": 2}


def duration(seconds: int) -> str:
    """As in "2 min 10 s"."""
    parts = {"h": seconds // 3600, "min": seconds // 60 % 60, "s": seconds % 60}
    return " ".join(f"{count} {unit}" for unit, count in parts.items() if count) or "0 s"


def supply_text(supply: Supply | None) -> str:
    return supply if isinstance(supply, str) else f"{measure(supply)} m³" if supply else "none"


def _supplies_text(supplies: Mapping[Element, Supply]) -> str:
    return ", ".join(f"{element} {supply_text(supply)}" for element, supply in supplies.items())


class Encounter(engine.State, frozen=True, kw_only=True):
    section: ClassVar[str] = "encounter"
    name: str = ""
    dominance: dict[Element, Rating] = {}
    sources: dict[Element, Supply] = {}
    wind: bool = False
    rulings: dict[Medium, Ruling] = {}
    """Whether matter can appear inside each of these, where the GM overrules the text."""
    seconds: Count = 0
    """The time since it began."""
    over: bool = False

    def settle(self, table: Table) -> Self:
        dominant = [name for name, rating in self.dominance.items() if isinstance(rating, int)]
        if len(dominant) > 1:
            raise Illegal(f"At most one element is dominant, not {listed(dominant)}.")
        return self

    def rating(self, element: Element) -> tuple[str, int]:
        """The element's standing here, and the dice that it adds."""
        rating = self.dominance.get(element, "balanced")
        return ("dominant", rating) if isinstance(rating, int) else (rating, _PENALTIES[rating])

    def rating_text(self, element: Element) -> str:
        word, dice = self.rating(element)
        return f"{word} {signed(dice)}" if dice else word

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            "dominance": ", ".join(f"{each} {self.rating_text(each)}" for each in ELEMENTS),
            "sources": _supplies_text(self.sources),
            "seconds": duration(self.seconds),
        }

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


class Being(engine.Character, frozen=True, kw_only=True):
    """Anyone that a spell can be aimed at."""

    size: Annotated[int, Meta(ge=-20, le=100)] = 0
    defence: Dice | None = None
    dodge: Dice | None = None
    """Against being sealed in. Without it, the defence serves."""
    perception: Dice | None = None
    known: bool = False
    """The players have this one's measure, and see its numbers."""

    @property
    def open_to(self) -> Audience:
        """Who knows this one's dice."""
        return EVERYONE if self.player or self.known else (self.name,)

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE if field in ("size", "known") else self.open_to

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
    characteristic: Annotated[int, Meta(ge=-2, le=3)] = 0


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
    dismisses: dict[Element, Dice | Skill] = {}
    carries: dict[Element, Supply] = {}
    """Sources that the caster has brought."""

    def card(self, table: Table) -> Mapping[str, Shown]:
        def spells(skills: Mapping[Element, Skill | int]) -> str:
            return ", ".join(f"{element} {skill_dice(skill)}d" for element, skill in skills.items())

        return {
            "creates": spells(self.creates),
            "dismisses": spells(self.dismisses),
            "carries": _supplies_text(self.carries),
            **super().card(table),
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
    combined: Element | None = None
    dispersed: bool = False
    shape: Shape | None = None
    """Without one it covers a zone."""
    dismissed: Annotated[Fraction, Meta(ge=0)] = Fraction(0)
    """The cubic metres that have been taken out of it."""
    by: Annotated[str, Ref("casters")] | None = None
    encloses: tuple[Someone, ...] = ()
    seconds_left: Positive | None = None
    """Without it, the matter lasts while the encounter does."""
    extended: Count = 0
    """The minutes that other magic has added."""
    permanent: bool = False
    witnessed: bool = False
    """The players saw it cast, so they know what it is."""
    recognised_by: tuple[Someone, ...] = ()

    @property
    def substance(self) -> Substance:
        return Substance(self.element, self.forms, self.combined, self.dispersed)

    @property
    def volume(self) -> Fraction | None:
        return self.shape.volume - self.dismissed if self.shape else None

    @property
    def time_left(self) -> str:
        if self.permanent:
            return "permanent"
        if self.seconds_left:
            return duration(self.seconds_left)
        return "the encounter" + f" + {duration(self.extended * 60)}" * bool(self.extended)

    def fading(self, table: Table) -> Self:
        """As it stands once the encounter is over."""
        most = (table.rules.fading_minutes + self.extended) * 60
        left = None if self.permanent else min(self.seconds_left or most, most)
        return structs.replace(self, seconds_left=left)

    def obvious_to(self, viewer: Being) -> bool:
        """Whoever can create an element knows its created matter on sight."""
        return isinstance(viewer, Caster) and any(
            element in viewer.creates for element in self.substance.elements
        )

    def settle(self, table: Table) -> Self:
        self.substance.check()
        if self.volume is not None and self.volume <= 0:
            raise Invalid("All of it has been dismissed. Remove it, or lower dismissed.")
        if self.permanent or (table.the(Encounter).over and not self.seconds_left):
            return self.fading(table)
        return self

    def derived(self, table: Table) -> Mapping[str, object]:
        return {"volume": self.volume, "nature": self.substance.nature, "time_left": self.time_left}

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            "element": str(self.substance),
            "volume": supply_text(self.volume) if self.volume else None,
            "time_left": self.time_left,
            "shape": self.shape.words if self.shape else "a zone",
            "dismissed": supply_text(self.dismissed) if self.dismissed else None,
            **dict.fromkeys(["forms", "dispersed", "seconds_left", "extended", "permanent"]),
        }

    def seen_by(self, table: Table) -> Audience:
        # To be on this list is to be known as created, so others must not learn of the sheet.
        if self.hidden or self.witnessed:
            return super().seen_by(table)
        adepts = (caster.name for caster in table.all(Caster) if self.obvious_to(caster))
        return tuple(dict.fromkeys([*adepts, *self.recognised_by]))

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
    place: Name | None = None

    def audience(self, table: Table, field: str) -> Audience:
        return GM if field == "cause" else EVERYONE
