"""An artist: anyone who rolls, beasts included."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import Annotated, ClassVar, Self

from msgspec import Meta, structs

from dantian.engine import (
    Character,
    Count,
    Gauge,
    Name,
    Ref,
    Shorthand,
    Shown,
    Word,
)
from dantian.errors import Invalid
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.belongings import Attack, Charm, Material, Mission, Pill, Project
from dantian.games.unending.sheets.card import derived, printed, stocks
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import (
    Attributes,
    Derived,
    Goal,
    Override,
    Skill,
    Stress,
    Trait,
)
from dantian.games.unending.sheets.technique import Study
from dantian.games.unending.terms import BEST_TALENT, TRACKS, UNASPECTED, added, by_aspect
from dantian.names import match, same

MOST_DRIVE = 100


class Artist(Character, frozen=True, kw_only=True):
    section: ClassVar[str] = "artists"

    step: Annotated[Name, Ref("steps", loose=True)] | None = None
    """The step of the ladder that they have reached, such as Farmer."""
    attributes: Attributes = Attributes()
    drive: Annotated[Fraction, Meta(ge=0, le=MOST_DRIVE)] = Fraction(1)
    """Multiplies cycling and charm design. An ordinary person has 1."""
    overrides: dict[Derived, Override] = {}
    """Talents, boxes or thresholds that the quest has at another figure than the rules give."""
    skills: dict[Name, Skill] = {}
    traits: tuple[Trait, ...] = ()
    goals: tuple[Goal, ...] = ()
    """What they are banking successes toward."""
    relationships: dict[
        Annotated[Name, Ref("artists", loose=True)], Annotated[int, Meta(ge=-5, le=5)]
    ] = {}
    """Each person's rank, from -5 (Nemesis) to 5 (Kin)."""

    stress: Stress = Stress()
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
    tally: Count = 0
    """What fights have scored toward their next box, if the house rule lets tallies stay."""
    consequences: tuple[str, ...] = ()
    """What victors have done with them."""

    anam: Annotated[dict[Word, Count], Shorthand(lambda amount: {UNASPECTED: amount})] = {}
    """What they hold: one number, or an amount for each aspect."""
    attuned: tuple[Word, ...] = ()
    """Their own aspects. These halve opposed pills, and are what a Teacher gives."""
    techniques: dict[Annotated[str, Ref("techniques")], Study] = {}
    ascension: dict[Word, Count] = {}
    """Anam paid toward the next step."""
    drawn: dict[Annotated[str, Ref("wonders")], Count] = {}
    """Anam taken from each wonder this week. It counts only if wonders are not shared."""
    teacher: bool = False
    """Others can cycle from them, whatever their step."""
    willing: bool = True
    """Whether, as a Teacher, they let others cycle from them."""

    money: Count = 0
    supplies: Count = 0
    """Units of mundane crafting supplies."""
    pills: tuple[Pill, ...] = ()
    materials: tuple[Material, ...] = ()
    charms: tuple[Charm, ...] = ()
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

    def wearing(self, names: Collection[str]) -> Self:
        """With just these charms on."""
        charms = tuple(structs.replace(c, stowed=c.name not in names) for c in self.charms)
        return structs.replace(self, charms=charms)

    def testable_stocks(self, table: Table) -> Iterable[Gauge]:
        return stocks(Profile(table, self, tested=False))

    def settle(self, table: Table) -> Self:
        profile = Profile(table, self)
        self._check_skills()
        self._check_limits(profile)
        self._check_work()
        skill = self.fights_with and match(self.fights_with, self.skills, "skill", prefix=False)
        studies = {name: self._study(profile, name) for name in self.techniques}
        return structs.replace(
            self, anam=added(self.anam, {}), fights_with=skill, techniques=studies
        )

    def refit(self, table: Table) -> Self:
        """A track can be shortened under its filled boxes, as when a charm is taken off."""
        profile, stress = Profile(table, self), self.stress
        for track in TRACKS:
            stress = stress.at(track, min(stress.filled(track), profile.boxes(track)))
        return structs.replace(self, stress=stress)

    def _check_skills(self) -> None:
        for name, skill in self.skills.items():
            if skill.level > (cap := self.attributes.skill_cap(skill.attribute)):
                raise Invalid(
                    f"{name} {skill.level} is over its cap of {cap}, five times "
                    f"{skill.attribute.title()}. Lower the skill or raise the attribute."
                )
        for goal in self.goals:
            if goal.trains:
                match(goal.trains, self.skills, "skill", prefix=False)

    def _check_limits(self, profile: Profile) -> None:
        for track in TRACKS:
            if (filled := self.stress.filled(track)) > (boxes := profile.boxes(track)):
                raise Invalid(f"{filled} {track} boxes are filled, and the track has {boxes}.")
        for key, override in self.overrides.items():
            if key.endswith("talent") and override.value > BEST_TALENT:
                raise Invalid(f"A talent runs from 1 to {BEST_TALENT}, not {override.value}.")
        if self.mission and self.mission.left < 0:
            raise Invalid(f"The requisitions cost more than the {self.mission.points} points.")

    def _check_work(self) -> None:
        for project in self.projects:
            if same(project.name, (charm.name for charm in self.charms)):
                raise Invalid(f"{project.name} is both a charm and a project. Rename one.")
            if project.infused and not project.constructed:
                raise Invalid(f"{project.name} is infused before it is built. Raise `built`.")
            if project.infused >= project.build_target:
                raise Invalid(f"{project.name} is fully infused. List it under `charms`.")

    def _study(self, profile: Profile, name: str) -> Study:
        (technique, figures), study = profile.techniques[name], self.techniques[name]
        if study.phase > technique.phases:
            raise Invalid(f"{name} has {technique.phases} phases, not {study.phase}.")
        paid = added(study.paid, {})
        if paid and technique.integrated(study):
            raise Invalid(f"{name} has no phase left to pay for. Remove `paid`.")
        if paid == figures.aspects or any(n > figures.aspects.get(a, 0) for a, n in paid.items()):
            raise Invalid(
                f"The next phase of {name} costs {by_aspect(figures.aspects)}, and `paid` must "
                "be a part of that. Lower it, or raise the phase."
            )
        return technique.with_first_insight(structs.replace(study, paid=paid))

    def derived(self, table: Table) -> Mapping[str, object]:
        return derived(Profile(table, self))

    def card(self, table: Table) -> Mapping[str, Shown]:
        return printed(Profile(table, self))

    def leave(self, table: Table) -> None:
        fight = table.the(Fight).without(self.name)
        owed = {a: b for a, b in fight.beaten_by.items() if self.name not in (a, b)}
        table.save(structs.replace(fight, beaten_by=owed))


def begin(table: Table, artist: Artist, deed: str) -> None:
    """Head the report of something that only those who may read the artist's sheet hear of."""
    table.title(f"{artist.name} {deed}")
    table.confide(artist.privy)
