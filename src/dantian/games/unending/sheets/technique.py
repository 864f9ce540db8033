"""A technique, and how far one artist has taken it."""

import re
from typing import Annotated, Any, ClassVar, Literal, Self

from msgspec import Meta, Struct, structs

from dantian.engine import (
    EVERYONE,
    Audience,
    Count,
    Grid,
    Positive,
    Sheet,
    Shown,
    Word,
    effects_text,
)
from dantian.engine.schema.shapes import fields_of, trusting
from dantian.errors import Invalid, Way
from dantian.games.unending.effects import Effects, check_timeless
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets.wording import TECHNIQUE
from dantian.games.unending.terms import Attribute, Grade, Track, added, by_aspect
from dantian.names import tidy

AS_WRITTEN = (
    "The Sun's Regard (Appearance 2) Archer Technique 1 (Fire 20, Heavens 5) Cost: 1 Anam Phases: 3"
)
_UPKEEP = (
    r"(?:Upkeep|Ongoing): ?(?P<upkeep>\d+)(?: Anam)?"
    r"(?:(?: per | an? | ?/ ?)(?P<upkeep_per>round|week))?"
)
_WRITTEN = re.compile(
    r"(?P<name>.+?) (?:\((?P<requires>[^()]*\d)\) ?)?(?P<type>[\w-]+) Technique (?P<grade>\d+) ?"
    r"\((?P<aspects>[^()]+)\) ?Cost: ?(?P<cost>\d+|passive)(?: Anam)?,? "
    rf"(?:{_UPKEEP},? )?"
    r"Phases?: ?(?:(?P<phase>\d{1,9}) ?(?:/|of) ?)?(?P<phases>\d+)"
    r"(?: Description: ?(?P<description>.*))?",
    re.IGNORECASE,
)

Aspects = dict[Word, Positive]


class Upgrade(Struct, frozen=True, kw_only=True):
    """What one phase brings, in place of the usual growth."""

    aspects: Aspects = {}
    """Added to those that the technique has."""
    cost: Count | None = None
    """The technique's cost in anam from this phase on."""
    passive: Effects = ()
    """Effects that hold from this phase on, without the technique being used."""


class Study(Struct, frozen=True, kw_only=True):
    """One artist's hold on a technique. `grade`, `aspects` and `cost` are their own figures."""

    phase: Count = 0
    """The phase reached. At 0 it is begun, and cannot be used yet."""
    paid: dict[Word, Count] = {}
    """Anam paid toward the next phase, by aspect."""
    insights: tuple[str, ...] = ()
    """The insights gained since it was integrated."""
    grade: Grade | None = None
    """Their own grade, if not the technique's."""
    aspects: Aspects | None = None
    """Their own aspects, if not those of the phase reached."""
    cost: Count | None = None
    """Their own cost, if not the technique's."""
    sustained: bool = False
    """They are keeping up a technique that has upkeep."""

    @classmethod
    def shorthand(cls, phase: object) -> dict[str, object]:
        return {"phase": phase}


class Figures(Struct, frozen=True):
    """A technique as it stands for one artist. The aspects are also the next phase's price."""

    grade: int
    aspects: dict[str, int]
    cost: int
    passive: Effects

    @property
    def dice(self) -> int:
        return sum(self.aspects.values())


class Technique(Sheet, frozen=True, kw_only=True):
    section: ClassVar[str] = "techniques"
    wording: ClassVar = TECHNIQUE

    requires: dict[Attribute, Positive] = {}
    """The least attribute that it takes to learn."""
    type: Word
    """Archer, defender, warrior, monk, scholar or sage. Any other is neutral, unless the house
    rule types says what it beats. A cycling technique is no move in combat."""
    neutral: bool = False
    """Its type is meant, though it looks like a slip for another."""
    grade: Grade
    """Its dice score at 10 minus this."""
    aspects: Aspects
    """The dice of its first phase by aspect, and the anam that learning it takes."""
    cost: Count | Literal["passive"]
    """The anam that each use takes. A passive technique is never used, and is no move in combat."""
    upkeep: Count = 0
    """With this it is sustained, and is no move: its passive effects hold while this is paid."""
    upkeep_per: Literal["round", "week"] = "round"
    """How often the upkeep is due."""
    phases: Annotated[int, Meta(ge=1, le=100)]
    """How often it can be paid for. The last phase integrates it."""
    track: Track | None = None
    """The stress that it deals, if not that of its type."""
    passive: Effects = ()
    """Effects that hold once it is learned, without its being used."""
    upgrades: dict[Annotated[int, Meta(ge=2)], Upgrade] = {}
    """What a phase brings, by its number, in place of the usual growth."""
    integration: Effects = ()
    """The bonus effects of its last phase."""
    first_insight: str = ""
    """The insight that its last phase brings."""
    insights: Positive | None = None
    """How many it takes to evolve, the first included."""
    description: str = ""
    """What it does in the story."""

    @classmethod
    def _posted(cls, text: str) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """The keys of a technique as the quest posts it, and those of its holder's study."""
        if not (parts := _WRITTEN.fullmatch(tidy(text.replace("*", "")))):
            return None
        keys: dict[str, Any] = {key: text for key, text in parts.groupdict().items() if text}
        keys |= {key: _rated(parts[key]) for key in ("requires", "aspects") if parts[key]}
        if (phase := keys.pop("phase", None)) is None:
            return keys, {}
        # Past the first phase, the aspects that are posted are those of the phase reached.
        return keys, {"phase": int(phase)} | (
            {"aspects": keys["aspects"]} if int(phase) > 1 else {}
        )

    @classmethod
    def written(cls, text: str) -> tuple["Technique", Study]:
        if not (keys := cls._posted(text)):
            raise Invalid(f"Write a technique as the quest does: {AS_WRITTEN}")
        technique, study = (
            fields_of(cls).read(keys[0], trusting),
            fields_of(Study).read(keys[1], trusting),
        )
        if study.phase > technique.phases:
            raise Invalid(f"{technique.name} has {technique.phases} phases, not {study.phase}.")
        return technique, study

    def as_posted(self, figures: Figures, phase: int | None = None) -> str:
        """In the quest's own format."""
        needs = f" ({by_aspect(dict(self.requires.items())).title()})" if self.requires else ""
        cost = "Passive" if self.cost == "passive" else f"{figures.cost} Anam"
        upkeep = f" Upkeep: {self.upkeep} Anam per {self.upkeep_per}" if self.upkeep else ""
        phases = self.phases if phase is None else f"{phase}/{self.phases}"
        return (
            f"{self.name}{needs} {self.type.title()} Technique {figures.grade} "
            f"({by_aspect(figures.aspects).title()}) Cost: {cost}{upkeep} Phases: {phases}"
        )

    def figures(self, study: Study, rules: Rules) -> Figures:
        aspects, cost = self.aspects, 0 if self.cost == "passive" else self.cost
        for phase in range(2, study.phase + 1):
            upgrade = self.upgrade(phase, rules)
            aspects = added(aspects, upgrade.aspects)
            cost = cost if upgrade.cost is None else upgrade.cost
        return Figures(
            study.grade or self.grade,
            study.aspects or aspects,
            cost if study.cost is None else study.cost,
            self.effects(study),
        )

    def effects(self, study: Study) -> Effects:
        """Those that hold for one artist now. Integration's need no upkeep."""
        held: Effects = ()
        if study.phase and (study.sustained or not self.upkeep):
            reached = (self.upgrades[n] for n in sorted(self.upgrades) if n <= study.phase)
            held = (*self.passive, *(effect for upgrade in reached for effect in upgrade.passive))
        return held + self.integration * self.integrated(study)

    @property
    def is_move(self) -> bool:
        """Whether it is rolled in combat."""
        return self.cost != "passive" and self.type != "cycling" and not self.upkeep

    def upgrade(self, phase: int, rules: Rules) -> Upgrade:
        if phase in self.upgrades:
            return self.upgrades[phase]
        times, over = rules.phase_growth.as_integer_ratio()
        return Upgrade(aspects={a: max(n * times // over, 1) for a, n in self.aspects.items()})

    def integrated(self, study: Study) -> bool:
        return study.phase >= self.phases

    def insights_to_evolve(self, rules: Rules) -> int:
        return self.insights or rules.usual_insights

    def with_first_insight(self, study: Study) -> Study:
        """Integration brings the first insight."""
        if study.insights or not self.integrated(study):
            return study
        return structs.replace(study, insights=(self.first_insight or "Won by integration",))

    def settle(self, table: Table) -> Self:
        if not self.aspects:
            raise Invalid("A technique needs aspects, such as aspects = { fire = 20 }.")
        if not self.neutral:
            table.rules.check_type(self.type, Way("keep it as a neutral type", "neutral"))
        later = (effect for upgrade in self.upgrades.values() for effect in upgrade.passive)
        check_timeless(self.name, (*self.passive, *self.integration, *later))
        if (last := max(self.upgrades, default=0)) > self.phases:
            raise Invalid(f"There is an upgrade for phase {last}, and only {self.phases} phases.")
        return self

    def derived(self, table: Table) -> dict[str, object]:
        return {"dice": sum(self.aspects.values())}

    def card(self, table: Table) -> dict[str, Shown]:
        rows = tuple(
            (
                str(phase),
                by_aspect(upgrade.aspects),
                "" if upgrade.cost is None else str(upgrade.cost),
                effects_text(upgrade.passive),
            )
            for phase, upgrade in sorted(self.upgrades.items())
        )
        return {
            "type": self.type,
            "dice": f"{sum(self.aspects.values())}d10s{10 - self.grade}",
            "cost": "passive" if self.cost == "passive" else f"{self.cost} anam",
            "upkeep": f"{self.upkeep} anam per {self.upkeep_per}" if self.upkeep else None,
            "upkeep_per": None,
            "upgrades": Grid(("Upgrade", "Aspects", "Cost", "Passive"), rows) if rows else None,
        }

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


def _rated(text: str) -> dict[str, str]:
    """Split "Fire 20, Heavens 5" into its names and numbers."""
    pairs = [part.strip().rpartition(" ") for part in re.split("[,/]", text)]
    rated = {name: number for name, _, number in pairs if name}
    if len(rated) < len(pairs):
        raise Invalid(f'Give each name once, with its number, like "Fire 20"; not "{text[:60]}".')
    return rated
