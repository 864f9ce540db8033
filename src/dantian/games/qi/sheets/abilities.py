"""What cultivation writes on a sheet: a path, arts, techniques, tribulations and scars."""

import re
from dataclasses import replace
from typing import Annotated, Self, get_args

from msgspec import Meta, Struct, structs

from dantian.engine import Count, Name, Positive, Ref, effects_text
from dantian.engine.homebrew import Ongoing
from dantian.engine.schema.marks import ONE_WORD_EACH
from dantian.errors import Invalid
from dantian.games.qi.effects import Effect, spelled_out
from dantian.games.qi.rules import Rules
from dantian.games.qi.terms import (
    ALL,
    ATTACK,
    DEFENCE,
    MOST_TYPES,
    SIZES,
    ArtKind,
    ArtRating,
    Martial,
    QiType,
    Scope,
    Severity,
    Size,
    TechniqueKind,
    numeral,
)
from dantian.names import listed
from dantian.numbers import counted


def _bracketed(raw: object) -> tuple[str, str]:
    """Split "Tide Breathing (II)"."""
    parts = re.fullmatch(r"(.+)\(([^()]+)\)", str(raw).strip())
    return (parts[1], parts[2]) if parts else (str(raw), "")


class Path(Struct, frozen=True, kw_only=True):
    name: Name
    qi: Annotated[tuple[QiType, ...], Meta(min_length=1, max_length=MOST_TYPES), ONE_WORD_EACH]
    """Its one to three qi types."""

    @staticmethod
    def shorthand(raw: object) -> dict[str, object]:
        name, qi = _bracketed(raw)
        if not qi:
            raise Invalid('Write a path with its qi, like "Path of Embers (fire, wind)".')
        return {"name": name, "qi": qi.split(",")}

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(self.qi)})"


class Trait(Struct, frozen=True, kw_only=True):
    """What an art or a technique lays on someone for a while."""

    name: Name
    modifier: Size | None = None
    """Minor (2), major (4) or overwhelming (6), with a minus for a penalty."""
    on: tuple[Scope, ...] = (ALL,)
    """The totals that it bears on: skills, arts, attack, defence, tribulation or all."""
    source: str = ""
    """What it does not stack with. By default it is a source of its own."""
    rounds: Positive | None = None
    """The rounds that it lasts. An art's trait without them goes by the art's power."""
    once: bool = False
    """The first total that it bears on uses it up."""
    suppresses: bool = False
    """Its bearer may hold back the traits of their arts."""
    effects: tuple[Effect, ...] = ()
    """What else it does, such as "-2 on archery at night"."""

    @staticmethod
    def shorthand(raw: object) -> dict[str, object]:
        return Ongoing.shorthand(raw)

    def laid(self, rounds: int | None = None) -> Ongoing:
        """As it lies on someone. `rounds` serves if it has no duration of its own."""
        keys = spelled_out(self.modifier, self.on, suppresses=self.suppresses)
        effects = [each.of_source(self.source) for each in (*keys, *self.effects)]
        timed = effects and all(each.lasts for each in effects)
        rounds = self.rounds or (None if timed else rounds)
        return Ongoing(
            name=self.name,
            effects=tuple((each.single_use() if self.once else each).spelling for each in effects),
            lasts=counted(rounds, "round") if rounds else "",
        )

    def __str__(self) -> str:
        laid = self.laid()
        lasts = Effect.span(laid.lasts) if laid.lasts else None
        effects = (replace(e, lasts=e.lasts or lasts) for e in map(Effect.parse, laid.effects))
        return f"{self.name}: {effects_text(effects)}".removesuffix(": ")


class Ability(Struct, frozen=True, kw_only=True):
    """What an art and a bloodline ability have in common."""

    name: Name
    kind: ArtKind
    """Offensive, defensive, movement or sensory (martial); controller, conjurer or striker."""
    qi: Annotated[tuple[QiType, ...], ONE_WORD_EACH] = ()
    """The qi types that it uses, all of which the core must hold."""
    traits: str = ""
    """How it shows itself, told each time that it is activated."""
    rounds: Positive | None = None
    """How long it lasts, if not by its power."""
    aids: tuple[Scope, ...] = ()
    """The totals that its power is added to while it runs, if not those of its kind."""
    source: str = ""
    """What it does not stack with. By default, other arts of its kind."""
    lays: Trait | None = None
    """The timed modifier that its trait lays on others."""
    needs_hit: bool = False
    """The trait takes hold only through an attack that gets past the defence."""

    @property
    def martial(self) -> bool:
        return self.kind in get_args(Martial)

    @property
    def endures(self) -> bool:
        return self.kind != "striker"

    def aided(self, rules: Rules) -> tuple[str, ...]:
        usual = {"offensive": (ATTACK,), "defensive": (DEFENCE,), "movement": rules.movement_aids}
        return self.aids or usual.get(self.kind, ())

    def like(self, rules: Rules) -> str:
        """The source that it counts as."""
        return self.source or ("" if rules.arts_stack else f"{self.kind} arts")

    def trait(self, rules: Rules) -> Trait | None:
        if self.lays or self.kind != "controller" or not rules.controller_lays:
            return self.lays
        return Trait(name=self.name, modifier=rules.controller_lays, source=self.like(rules))


class Art(Ability, frozen=True, kw_only=True):
    rating: ArtRating = 0
    """0 to 5, or I to V. Stage + rating is its power."""
    cost: Count = 1
    """The qi to activate it."""
    upkeep: Count = 1
    """The qi to maintain it for another span of rounds."""

    def __str__(self) -> str:
        return f"{self.name} ({numeral(self.rating)})"


class Alteration(Struct, frozen=True, kw_only=True):
    """What an item does to a bloodline ability."""

    augment: int = 0
    """Added to the ability's rating."""
    kind: ArtKind | None = None
    """The kind of art that the ability becomes."""
    traits: str = ""
    """How the ability shows itself from then on."""


class Bloodline(Ability, frozen=True, kw_only=True):
    augment: int = 0
    """What items have added to its rating."""

    def altered(self, by: Alteration) -> Self:
        return structs.replace(
            self,
            augment=self.augment + by.augment,
            kind=by.kind or self.kind,
            traits=by.traits or self.traits,
        )

    def as_art(self, stage: int) -> Art:
        shared = {field: getattr(self, field) for field in Ability.__struct_fields__}
        return Art(**shared, rating=max(stage + self.augment, 0), cost=0, upkeep=0)


class Technique(Struct, frozen=True, kw_only=True):
    name: Name
    kind: TechniqueKind = "cycling"
    """Cycling restores qi. Refining draws on Auras and merges qi types."""
    rating: ArtRating = 0
    """0 to 5, or I to V."""
    side_effect: Trait | None = None
    """What cycling with it does to the mind or body."""

    @staticmethod
    def shorthand(raw: object) -> dict[str, object]:
        name, rating = _bracketed(raw)
        return {"name": name, "rating": rating or 0}

    def __str__(self) -> str:
        return f"{self.name} ({numeral(self.rating)})"


class Running(Struct, frozen=True, kw_only=True):
    """An art that has been activated."""

    name: Name
    power: Count
    """Stage + rating, as it stood when the art was paid for."""
    rounds: Count
    """At 0 it has run out and does nothing, but can be maintained until the round ends."""
    targets: tuple[Annotated[str, Ref("cultivators")], ...] = ()
    """Those on whom its trait is renewed when it is maintained."""
    keep: bool = False
    """It is maintained without asking, while qi lasts."""


class Scar(Struct, frozen=True, kw_only=True):
    name: Name
    severity: Severity
    """Minor (-2), major (-4) or overwhelming (-6)."""
    on: tuple[Scope, ...] = ()
    """The skills or arts that it weakens."""
    blocks: tuple[Scope, ...] = ()
    """What it forbids: cycling, refining, or a skill, art or technique by name."""

    @property
    def penalty(self) -> int:
        return -SIZES[self.severity]

    def __str__(self) -> str:
        penalises = [f"{self.penalty} on {listed(self.on)}"] if self.on else []
        blocks = [f"blocks {listed(self.blocks)}"] if self.blocks else []
        return ", ".join([self.severity, *penalises, *blocks])


class Test(Struct, frozen=True, kw_only=True):
    """One test of a tribulation, as it went."""

    rating: Name
    """The skill, art or technique that it was faced with."""
    total: int
    """What the cultivator's total came to."""
    dr: int
    """The difficulty that it had."""

    @property
    def margin(self) -> int:
        return self.total - self.dr

    def __str__(self) -> str:
        return f"{self.rating} {self.total} against {self.dr}"


class Tribulation(Struct, frozen=True, kw_only=True):
    """A tribulation that has begun."""

    tests: tuple[Test, ...] = ()
    """The tests that have been faced."""
    retry: bool = False
    """It began with the bonus for a later try."""
    scar: Name | None = None
    """The name of the scar, should there be one."""
    penalises: tuple[Scope, ...] = ()
    """What that scar would weaken."""
    blocks: tuple[Scope, ...] = ()
    """What that scar would forbid."""

    def __str__(self) -> str:
        return "; ".join(map(str, self.tests))
