"""What is written on an artist's sheet. `Profile` works out what follows from it."""

from collections.abc import Collection
from fractions import Fraction
from typing import Annotated, Any, Self

from msgspec import Meta, structs

from dantian.engine import (
    Character,
    Count,
    Name,
    Ref,
    Shorthand,
    Word,
    holding,
)
from dantian.engine.schema.marks import ONE_WORD_EACH
from dantian.errors import Illegal
from dantian.games.unending.sheets.belongings import (
    Attack,
    Charm,
    Lot,
    Material,
    Mission,
    Pill,
    Project,
)
from dantian.games.unending.sheets.qualities import (
    Attributes,
    Derived,
    Goal,
    Override,
    Skill,
    Stress,
    Trait,
)
from dantian.games.unending.sheets.step import StepCost
from dantian.games.unending.sheets.technique import Study
from dantian.games.unending.terms import (
    UNASPECTED,
)

MOST_DRIVE = 100


class ArtistFields(Character, frozen=True, kw_only=True):
    step: Annotated[Name, Ref("steps", loose=True)] | None = None
    """The step of the ladder that they have reached, such as Farmer."""
    attributes: Attributes = Attributes()
    """The nine attributes. Each is 1 if left out."""
    drive: Annotated[Fraction, Meta(ge=0, le=MOST_DRIVE)] = Fraction(1)
    """Multiplies cycling and charm design. An ordinary person has 1."""
    overrides: dict[Derived, Override] = {}
    """Talents, boxes or thresholds that the quest has at another figure than the rules give."""
    skills: dict[Name, Skill] = {}
    """Each by its name."""
    traits: tuple[Trait, ...] = ()
    """Injuries among them."""
    goals: tuple[Goal, ...] = ()
    """What they are banking successes toward."""
    relationships: dict[
        Annotated[Name, Ref("artists", loose=True)], Annotated[int, Meta(ge=-5, le=5)]
    ] = {}
    """Each person's rank, from -5 (Nemesis) to 5 (Kin)."""

    stress: Stress = Stress()
    """The filled boxes of each track, as { physical = 1 }."""
    healing: Count = 0
    """Points toward clearing the next physical box."""
    hurt_this_week: bool = False
    """They have taken physical stress this week, so it will not heal them."""
    hardness: Count = 0
    """A round lost by no more than this deals them nothing."""
    fights_with: Name | None = None
    """The skill that they roll when they can pay for no technique."""
    attack: Attack | None = None
    """A pool such as "25d10s7" that they roll in place of that skill, for a foe with no skills."""
    consequences: tuple[str, ...] = ()
    """What victors have done with them."""

    anam: Annotated[dict[Word, Count], Shorthand(lambda amount: {UNASPECTED: amount})] = {}
    """What they hold: one number, or an amount for each aspect."""
    attuned: Annotated[tuple[Word, ...], ONE_WORD_EACH] = ()
    """Their own aspects. These halve opposed pills, and are what a Teacher gives."""
    techniques: dict[Annotated[str, Ref("techniques")], Study] = {}
    """Each with the phase reached, where 0 is begun, or with a table of their own."""
    ascension: dict[Word, Count] = {}
    """Anam paid toward the next step."""
    step_costs: dict[Annotated[str, Ref("steps")], StepCost] = {}
    """What a step takes of them alone, as { Soldier = { anam = { water = 40 } } }."""
    drawn: dict[Annotated[str, Ref("wonders")], Count] = {}
    """Anam taken from each wonder this week. It counts only if wonders are not shared."""
    teacher: bool = False
    """Others can cycle from them, whatever their step."""
    willing: bool = True
    """Whether, as a Teacher, they let others cycle from them."""

    money: Count = 0
    """What the broker pays in."""
    supplies: Count = 0
    """Units of mundane crafting supplies."""
    pills: tuple[Pill, ...] = ()
    """Pills, elixirs and other medicines."""
    materials: tuple[Material, ...] = ()
    """What charms are made of."""
    charms: tuple[Charm, ...] = ()
    """Finished charms, whether worn, stowed or on sale."""
    projects: tuple[Project, ...] = ()
    """Charms that are designed and not yet finished."""
    mission: Mission | None = None
    """The mission that they are on, with its requisition points."""
    oversight: Count = 0
    """All the points that they have ever spent on Cultivation requisitions."""

    @property
    def held(self) -> int:
        return sum(self.anam.values())

    @property
    def worn(self) -> list[Charm]:
        return [charm for charm in self.charms if charm.worn]

    @property
    def lots(self) -> list[Lot]:
        return [*self.pills, *self.materials, *self.inventory]

    def inside(self, charm: Charm) -> tuple[str, ...]:
        """What is in a charm's storage, less whatever has been used up."""
        return tuple(name for name in charm.contents if holding(self.lots, name))

    def wearing(self, names: Collection[str]) -> Self:
        """With just these charms on. Others that are on sale stay so."""
        charms = (
            structs.replace(charm, stowed=False, listing=None)
            if charm.name in names
            else structs.replace(charm, stowed=charm.stowed or not charm.listing)
            for charm in self.charms
        )
        return structs.replace(self, charms=tuple(charms))

    def studying(self, name: str, **changes: Any) -> Self:
        study = structs.replace(self.techniques.get(name, Study()), **changes)
        return structs.replace(self, techniques=self.techniques | {name: study})

    def check_unused(self, name: str) -> None:
        if holding((*self.charms, *self.projects), name):
            raise Illegal(
                f'{self.name} already has a charm called "{name}". Give each its own name.'
            )
