"""What follows from an artist's sheet: attributes with charms on, talents, boxes and thresholds."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

from msgspec import structs

from dantian.engine import Bearing, Effect, Sheet, Source, entry_named, holding, uses_left
from dantian.engine.effects_in_play.counting import candidates, counting, ongoing
from dantian.engine.sheets import Scene
from dantian.games.unending.effects import COMBAT
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist_fields import ArtistFields
from dantian.games.unending.sheets.belongings import Attack
from dantian.games.unending.sheets.builds import Build, build_of, remembered
from dantian.games.unending.sheets.qualities import Derived
from dantian.games.unending.sheets.step import Step, StepCost, rank_of
from dantian.games.unending.sheets.technique import Figures, Technique
from dantian.games.unending.terms import (
    BEST_TALENT,
    TALENTS,
    TRACKS,
    UNASPECTED,
    Attribute,
    Talent,
    Track,
)
from dantian.numbers import rounded


def lasting_part(source: Source) -> tuple[str, list[Effect]]:
    """What invoking a source lays on its bearer for a time, and under what name."""
    lasting = [e for e in source.effects if e.lasts and (e.uses or source.limited)]
    return source.laid_as, lasting


def _summed(effects: Iterable[Bearing]) -> dict[str, Any]:
    sums: dict[str, Any] = {}
    for _, effect in effects:
        sums[effect.unit] = sums.get(effect.unit, 0) + effect.amount
    return sums


@dataclass
class Profile:
    """An artist as they stand now, in this scene. It changes nothing."""

    table: Table
    artist: ArtistFields
    foe: Sheet | None = None
    """Whose tags an effect's "against" looks at."""
    invoked: tuple[str, ...] = ()
    """The traits, charms and techniques that are called on, as they were typed."""
    tested: bool = True
    """False leaves out the effects that test a stock, so as to measure that stock."""

    def __post_init__(self) -> None:
        self.rules = self.table.rules
        self._learned = self.table.each(Technique, self.artist.techniques)

    @cached_property
    def techniques(self) -> dict[str, tuple[Technique, Figures]]:
        studies = self.artist.techniques
        return {t.name: (t, t.figures(studies[t.name], self.rules)) for t in self._learned}

    def at(self, anam: int) -> Profile:
        """As they would stand if they held this much anam."""
        return replace(self, artist=structs.replace(self.artist, anam={UNASPECTED: anam}))

    def frozen(self) -> Profile:
        """With its boxes and anam threshold worked out now, before the scene changes."""
        _ = self.anam_threshold, *map(self.boxes, TRACKS)
        return self

    def invoking(self, names: Iterable[str]) -> Profile:
        return replace(self, invoked=(*self.invoked, *names)) if names else self

    # Effects

    @cached_property
    def sources(self) -> list[Source]:
        """Everything of theirs that can have effects."""
        artist, studies = self.artist, self.artist.techniques
        return [
            *(Source(c.name, c.effects, limited=c.spends_charges) for c in artist.worn),
            *(Source(name, s.effects) for name, s in artist.skills.items() if s.effects),
            *(
                Source(t.name, passive)
                for t in self._learned
                if (passive := t.effects(studies[t.name]))
            ),
            *(Source(trait.name, trait.effects, waits=True) for trait in artist.traits),
            *self.granted,
            *self._laid_with_uses(),
        ]

    @cached_property
    def granted(self) -> list[Source]:
        """What their step, and each below it, grants them."""
        steps = [step for step in self.table.all(Step) if step.grants] if self.artist.step else []
        rank = rank_of(self.table, self.artist.step) if steps else 0
        return [Source(step.name, step.grants) for step in steps if step.rank <= rank]

    def _laid_with_uses(self) -> Iterator[Source]:
        for source in ongoing(self.table, self.artist) if self.artist.ongoing else ():
            if limited := tuple(replace(each, lasts=None) for each in source.effects if each.uses):
                yield Source(source.name, limited)

    def source(self, text: str) -> Source:
        return entry_named(self.sources, text, "trait, worn charm or passive technique")

    def uses_left(self, source: Source) -> int | None:
        """Its charges, or its uses in this period, whichever are fewer. None is no limit."""
        charm = holding(self.artist.worn, source.name) if source.limited else None
        limits = (charm.charges if charm else None, uses_left(self.artist, source))
        return min((limit for limit in limits if limit is not None), default=None)

    def every_effect(self) -> Iterator[Bearing]:
        """All that they bear or could call on, whether or not it counts just now."""
        for source in self.sources:
            yield from (Bearing(source.name, effect) for effect in source.effects)
        for source in ongoing(self.table, self.artist):
            yield from (Bearing(source.name, each) for each in source.effects if not each.uses)

    def bearing(self, rolls: Collection[str] = ()) -> list[Bearing]:
        """The effects that count on a roll that goes by these words."""
        known, asked = self.build.candidates, (self.table.the(Scene).conditions, *rolls)
        if asked not in known:
            known[asked] = self._candidates(rolls)
        measure = self._anam_gauge if self.tested else lambda _: (0, 0)
        found = counting(self.table, self.artist, rolls, known[asked], self.foe, measure)
        return found if self.tested else [each for each in found if not each.effect.comparisons]

    def _candidates(self, rolls: Collection[str]) -> list[Bearing]:
        called = {self.source(text).name for text in self.invoked}
        asleep = {t.name for t in self.artist.traits if t.dormant and COMBAT in rolls}
        sources = [
            self._called(source, rolls) if source.name in called else source
            for source in self.sources
            if source.name in called or source.name not in asleep
        ]
        return candidates(self.table, self.artist, rolls, sources, self.foe)

    def _anam_gauge(self, stock: str) -> tuple[int, int] | None:
        """Anam is tested far more often than any other stock, and this spares working them out."""
        if stock != "anam":
            return None
        untested = Profile(self.table, self.artist, self.foe, self.invoked, tested=False)
        untested.build = self.build
        return self.artist.held, untested.anam_threshold

    def _called(self, source: Source, rolls: Collection[str]) -> Source:
        """Invoked, less what is on other rolls, and less what already lies on them."""
        name, lasting = lasting_part(source)
        laid = lasting if holding(self.artist.ongoing, name) else []
        fresh = (e for e in source.effects if e not in laid and (not e.on or e.is_on(rolls)))
        return source._replace(effects=tuple(fresh), invoked=True)

    @cached_property
    def standing(self) -> list[Bearing]:
        """The effects that count on no roll in particular."""
        return self.bearing()

    @cached_property
    def _bonuses(self) -> dict[str, Any]:
        return _summed(self.standing)

    @property
    def has_tested(self) -> bool:
        """Whether any figure so far has had to look at their stocks."""
        return "_bonuses" in vars(self)

    @cached_property
    def build(self) -> Build:
        artist, scene = self.artist, self.table.the(Scene).conditions
        steps = self.table.all(Step) if artist.step else ()
        owned = *artist.traits, *artist.charms, artist.skills, artist.techniques, artist.ongoing
        body = artist.attributes, artist.overrides, artist.step
        parts = *owned, *body, scene, self.foe, self.rules, *self._learned, *steps

        def likeness() -> Hashable:
            asleep = tuple(trait.name for trait in artist.traits if trait.dormant)
            effects = tuple(self.sources), asleep, artist.ongoing, scene
            stated = artist.attributes, *artist.overrides.items()
            return effects, stated, id(self.foe), id(self.rules)

        return build_of(self.invoked, parts, likeness, self._built)

    def _built(self) -> Build:
        tested = [effect for _, effect in self.every_effect() if effect.comparisons]
        units = None if any(e.ignores for e in tested) else {e.unit for e in tested}
        steady = (each for each in self._candidates(()) if not each.effect.comparisons)
        return Build(_summed(counting(self.table, self.artist, (), steady, self.foe, None)), units)

    def _sums(self, unit: str) -> dict[str, Any]:
        tested = self.build.tested
        varies = tested is None or (self.tested and unit in tested)
        return self._bonuses if varies else self.build.sums

    def bonus(self, unit: str) -> int:
        """The sum of a unit that bears on no roll in particular, such as "hardness"."""
        return int(self._sums(unit).get(unit, 0))

    def has(self, unit: str) -> bool:
        return unit in self._sums(unit)

    # What the rules derive

    @remembered
    def attribute(self, name: Attribute) -> int:
        return max(int(getattr(self.artist.attributes, name)) + self.bonus(name), 1)

    def skill_cap(self, attribute: Attribute) -> int:
        """A step changes the artist for good, so what it grants always lifts the cap."""
        grants = (e for step in self.granted for e in step.effects if e.unit == attribute)
        lasting = (int(e.amount) for e in grants if not (e.uses or e.comparisons or e.when))
        bare = int(getattr(self.artist.attributes, attribute)) + max(sum(lasting), 0)
        return 5 * (max(self.attribute(attribute), bare) if self.rules.charms_raise_cap else bare)

    @property
    def drive(self) -> Fraction:
        return max(self.artist.drive + Fraction(self._sums("drive").get("drive", 0)), Fraction(0))

    @remembered
    def talent(self, name: Talent) -> int:
        average = rounded(self._average(TALENTS[name]), self.rules.halves)
        return min(max(self._stated(f"{name}_talent", average), 1), BEST_TALENT)

    @remembered
    def boxes(self, track: Track) -> int:
        half = rounded(Fraction(self.attribute(TRACKS[track]), 2), self.rules.halves)
        return max(self._stated(f"{track}_boxes", 2 + half) + self.bonus(f"{track} boxes"), 1)

    def boxes_left(self, track: Track) -> int:
        return max(self.boxes(track) - self.artist.stress.filled(track), 0)

    def is_full(self, track: Track) -> bool:
        return bool(self.artist.stress.filled(track)) and not self.boxes_left(track)

    @property
    def full_track(self) -> Track | None:
        return next(filter(self.is_full, TRACKS), None)

    @property
    @remembered
    def anam_threshold(self) -> int:
        body = self.attribute("resolve") + self.attribute("constitution")
        usual = body * self.talent("physical")
        return self._raised(self._stated("anam_threshold", usual), "capacity")

    @property
    @remembered
    def damage_threshold(self) -> int:
        average = self._average(("constitution", "wits", "charisma"))
        if self.rules.threshold_rounds == "first":
            average = Fraction(rounded(average, self.rules.halves))
        usual = rounded(4 * average, self.rules.halves)
        return self._raised(self._stated("damage_threshold", usual), "threshold")

    @property
    def hardness(self) -> int:
        return max(self.artist.hardness + self.bonus("hardness"), 0)

    @property
    def points_per_box(self) -> int:
        return rounded(self.damage_threshold * self.rules.box_healing, "up")

    @property
    def next_step(self) -> Step | None:
        """The step above, at what it costs them, unless it is hidden and so not yet discovered."""
        rank = rank_of(self.table, self.artist.step)
        above = [step for step in self.table.all(Step) if step.rank > rank]
        step = min(above, key=lambda step: step.rank, default=None)
        if step is None or (step.hidden and self.artist.privy):
            return None
        return step.costing(self.artist.step_costs.get(step.name, StepCost()))

    @cached_property
    def attacks(self) -> dict[str, Attack]:
        """What they can fight with: learned techniques that are moves, and charged, worn charms."""
        learned = {
            name: Attack(
                type=t.type, dice=f.dice, grade=f.grade, cost=f.cost, track=t.track,
                aspects=tuple(f.aspects),
            )
            for name, (t, f) in self.techniques.items()
            if t.is_move and self.artist.techniques[name].phase
        }  # fmt: skip
        return {c.name: c.attack for c in self.artist.worn if c.attack and c.charges != 0} | learned

    def _average(self, names: tuple[Attribute, ...]) -> Fraction:
        return Fraction(sum(map(self.attribute, names)), len(names))

    def _stated(self, key: str, usual: int) -> int:
        override = self.artist.overrides.get(cast(Derived, key))
        return override.value if override else usual

    def _raised(self, threshold: int, unit: str) -> int:
        """Points are added first, and percentages apply to the sum."""
        raised = threshold + self.bonus(unit)
        if percent := self.bonus(f"{unit} percent"):
            raised = rounded(Fraction(raised * (100 + percent), 100), self.rules.halves)
        return max(raised, 1)
