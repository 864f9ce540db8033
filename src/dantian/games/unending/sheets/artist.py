"""An artist: anyone who rolls, beasts included."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

from msgspec import structs

from dantian.engine import (
    Figure,
    Gauge,
    Shown,
    Source,
)
from dantian.engine.effects_in_play.holding import following, spread_rename
from dantian.errors import Invalid
from dantian.games.unending.effects import check_timeless
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist_fields import ArtistFields
from dantian.games.unending.sheets.card import derived, printed, stocks
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.figures import followed
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import (
    Stress,
)
from dantian.games.unending.sheets.technique import Study
from dantian.games.unending.sheets.wording import ARTIST, keys_of
from dantian.games.unending.terms import (
    BEST_TALENT,
    NEGATE,
    NOTHING,
    TRACKS,
    WARDS,
    added,
    by_aspect,
)
from dantian.names import match, same


class Artist(ArtistFields, frozen=True, kw_only=True):
    section: ClassVar[str] = "artists"
    bookkeeping: ClassVar = ("drawn", "healing")
    wording: ClassVar = ARTIST

    def as_pattern(self, table: Table) -> Self:
        """A copy of a wounded wolf is a whole one."""
        unhurt = tuple(trait for trait in self.traits if not trait.injury)
        return structs.replace(
            self, stress=Stress(), healing=0, hurt_this_week=False, consequences=(), traits=unhurt
        )

    def question_topics(self, table: Table) -> Mapping[str, Iterable[str] | None]:
        wards = (name for name, e in Profile(table, self).every_effect() if e.unit in WARDS)
        return {"technique": None, "spend": ["yes", "no"], NEGATE: [*wards, NOTHING]}

    def effect_sources(self, table: Table) -> Iterable[Source]:
        return Profile(table, self, tested=False).sources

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
