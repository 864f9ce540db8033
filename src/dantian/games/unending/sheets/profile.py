"""What follows from an artist's sheet: attributes with charms on, talents, boxes and thresholds."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from dantian.games.unending.effects import Modifier
from dantian.games.unending.house import Table
from dantian.games.unending.sheets.parts import Derived
from dantian.games.unending.sheets.technique import Figures, Technique
from dantian.games.unending.terms import BEST_TALENT, TALENTS, TRACKS, Attribute, Talent, Track
from dantian.numbers import rounded

if TYPE_CHECKING:
    from dantian.games.unending.sheets.artist import Artist


class Profile:
    def __init__(self, table: Table, artist: Artist) -> None:
        self.artist, self.rules = artist, table.rules
        self.techniques: dict[str, tuple[Technique, Figures]] = {}
        for name, study in artist.techniques.items():
            technique = table.get(Technique, name)
            self.techniques[name] = technique, technique.figures(study, table.rules)
        self.passives = list(self._passives())
        """The effects of everything but traits, which need no invoking."""

    def _passives(self) -> Iterator[Modifier]:
        sources = [
            *((charm.name, charm.effects) for charm in self.artist.charms if charm.worn),
            *((name, skill.effects) for name, skill in self.artist.skills.items()),
            *((name, figures.passive) for name, (_, figures) in self.techniques.items()),
        ]
        return (Modifier(name, effect) for name, effects in sources for effect in effects)

    def bonus(self, kind: str) -> int:
        effects = [passive.effect for passive in self.passives]
        effects += [effect for trait in self.artist.traits for effect in trait.effects]
        return sum(int(effect.amount) for effect in effects if effect.kind == kind)

    def attribute(self, name: Attribute) -> int:
        return max(int(getattr(self.artist.attributes, name)) + self.bonus(name), 1)

    def talent(self, name: Talent) -> int:
        average = rounded(self._average(TALENTS[name]), self.rules.halves)
        return min(max(self._stated(f"{name}_talent", average), 1), BEST_TALENT)

    def boxes(self, track: Track) -> int:
        half = rounded(Fraction(self.attribute(TRACKS[track]), 2), self.rules.halves)
        return self._stated(f"{track}_boxes", 2 + half)

    def boxes_left(self, track: Track) -> int:
        return max(self.boxes(track) - self.artist.stress.filled(track), 0)

    @property
    def full_track(self) -> Track | None:
        filled = self.artist.stress.filled
        return next((t for t in TRACKS if filled(t) and not self.boxes_left(t)), None)

    @property
    def anam_threshold(self) -> int:
        body = self.attribute("resolve") + self.attribute("constitution")
        threshold = self._stated("anam_threshold", body * self.talent("physical"))
        return max(threshold + self.bonus("capacity"), 1)

    @property
    def damage_threshold(self) -> int:
        average = self._average(("constitution", "wits", "charisma"))
        if self.rules.threshold_rounds == "first":
            average = Fraction(rounded(average, self.rules.halves))
        return self._stated("damage_threshold", rounded(4 * average, self.rules.halves))

    @property
    def hardness(self) -> int:
        return max(self.artist.hardness + self.bonus("hardness"), 0)

    @property
    def points_per_box(self) -> int:
        return rounded(self.damage_threshold * self.rules.box_healing, "up")

    def _average(self, names: tuple[Attribute, ...]) -> Fraction:
        return Fraction(sum(map(self.attribute, names)), len(names))

    def _stated(self, key: str, usual: int) -> int:
        override = self.artist.overrides.get(cast(Derived, key))
        return override.value if override else usual
