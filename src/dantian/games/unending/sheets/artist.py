"""An artist: anyone who rolls, beasts included."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, structs

from dantian.engine import (
    Character,
    Count,
    Figure,
    Gauge,
    Name,
    Ref,
    Shorthand,
    Shown,
    Word,
    holding,
)
from dantian.engine.effects_in_play.holding import following, spread_rename
from dantian.engine.schema.marks import ONE_WORD_EACH
from dantian.errors import Illegal, Invalid
from dantian.games.unending.effects import check_timeless
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.belongings import (
    Attack,
    Charm,
    Lot,
    Material,
    Mission,
    Pill,
    Project,
)
from dantian.games.unending.sheets.card import derived, printed, stocks
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.figures import followed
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
from dantian.games.unending.sheets.wording import ARTIST, keys_of
from dantian.games.unending.terms import (
    BEST_TALENT,
    NEGATE,
    NOTHING,
    TRACKS,
    UNASPECTED,
    added,
    by_aspect,
)
from dantian.names import match, same

MOST_DRIVE = 100


class Artist(Character, frozen=True, kw_only=True):
    section: ClassVar[str] = "artists"
    bookkeeping: ClassVar = ("drawn",)
    wording: ClassVar = ARTIST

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

    def as_pattern(self, table: Table) -> Self:
        """A copy of a wounded wolf is a whole one."""
        unhurt = tuple(trait for trait in self.traits if not trait.injury)
        return structs.replace(
            self, stress=Stress(), healing=0, hurt_this_week=False, consequences=(), traits=unhurt
        )

    def question_topics(self, table: Table) -> Mapping[str, Iterable[str] | None]:
        wards = (name for name, e in Profile(table, self).every_effect() if e.unit == NEGATE)
        return {"technique": None, "spend": ["yes", "no"], NEGATE: [*wards, NOTHING]}

    def testable_stocks(self, table: Table) -> Iterable[Gauge]:
        return stocks(Profile(table, self, tested=False))

    def settle(self, table: Table) -> Self:
        profile = Profile(table, self)
        table.rules.check_type(self.attack.type if self.attack else None)
        self._check_skills(profile)
        self._check_limits(profile)
        self._check_work()
        skill = self.fights_with and match(self.fights_with, self.skills, "skill", prefix=False)
        studies = {name: self._study(profile, name) for name in self.techniques}
        charms = tuple(charm.settled(table.rules) for charm in self.charms)
        return structs.replace(
            self, anam=added(self.anam, {}), fights_with=skill, techniques=studies, charms=charms
        ).refit(table)

    def revised(self, table: Table, old: Self) -> Self:
        """A skill that has gone was renamed, if one just like it has come with the same edit."""
        new, come = self, [name for name in self.skills if name not in old.skills]
        for was in (name for name in old.skills if name not in self.skills):
            alike = [name for name in come if self.skills[name] == old.skills[was]]
            if len(come) == 1 and self.skills[come[0]].attribute == old.skills[was].attribute:
                alike = come
            if alike:
                come.remove(now := alike[0])
                new = new._with_skill_renamed(table, was, now)
        return new

    def _with_skill_renamed(self, table: Table, was: str, now: str) -> Self:
        # Other sheets follow too, unless they may mean another artist's skill.
        if not any(was in other.skills for other in table.all(Artist)):
            spread_rename(table, was, now)
        goals = (structs.replace(g, trains=now) if g.trains == was else g for g in self.goals)
        return structs.replace(
            following(table, self, was, now),
            fights_with=now if self.fights_with == was else self.fights_with,
            goals=tuple(goals),
        )

    def refit(self, table: Table) -> Self:
        """A track can be shortened under its filled boxes, as when a charm is taken off."""
        profile, stress = Profile(table, self), self.stress
        for track in TRACKS:
            if (boxes := stress.of(track)).filled or boxes.shortened:
                stress = stress.at(track, boxes.filled, profile.boxes(track))
        return structs.replace(self, stress=stress)

    def _check_skills(self, profile: Profile) -> None:
        for name, skill in self.skills.items():
            check_timeless(name, skill.effects)
            # Levels that a charm allowed are kept when it comes off.
            cap = profile.skill_cap(skill.attribute)
            if skill.level > cap and not profile.rules.charms_raise_cap:
                raise Invalid(
                    f"{name} {skill.level} is over its cap of {cap}, five times "
                    f"{skill.attribute.title()}. Lower the skill or raise the attribute."
                )
        for goal in self.goals:
            if goal.trains:
                match(goal.trains, self.skills, "skill", prefix=False)

    def _check_limits(self, profile: Profile) -> None:
        for track in TRACKS:
            filled, shortened = self.stress.filled(track), self.stress.of(track).shortened
            if filled and not shortened and filled > (boxes := profile.boxes(track)):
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
        if study.sustained and not technique.upkeep:
            study = structs.replace(study, sustained=False)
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

    def followed(self, table: Table) -> Mapping[str, Iterable[Figure]]:
        return followed(Profile(table, self))

    def card(self, table: Table) -> Mapping[str, Shown]:
        return printed(Profile(table, self))

    @classmethod
    def read_card(cls, label: str, text: str, within: str = "") -> Mapping[str, Any] | None:
        return keys_of(label, text, within)

    def leave(self, table: Table) -> None:
        table.save(table.the(Fight).forgetting(self.name))
