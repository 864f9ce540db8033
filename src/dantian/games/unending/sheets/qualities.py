"""What an artist is: attributes, skills, traits, stress and goals."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from dantian.engine import Count, Name, Positive, effects_text
from dantian.games.unending.effects import Effects
from dantian.games.unending.rules import Rules
from dantian.games.unending.terms import Attribute, Talent, Track

Score = Annotated[int, Meta(ge=1, le=1000)]
Derived = Literal[
    "physical_talent", "mental_talent", "social_talent", "spiritual_talent",
    "physical_boxes", "mental_boxes", "social_boxes",
    "anam_threshold", "damage_threshold",
]  # fmt: skip


class Attributes(Struct, frozen=True, kw_only=True):
    strength: Score = 1
    constitution: Score = 1
    dexterity: Score = 1
    intelligence: Score = 1
    resolve: Score = 1
    wits: Score = 1
    appearance: Score = 1
    charisma: Score = 1
    empathy: Score = 1


class Skill(Struct, frozen=True, kw_only=True):
    level: Count
    """The dice that it rolls."""
    attribute: Attribute
    """The attribute that it falls under. Its level is at most five times that."""
    talent: Talent | None = None
    """The talent that it rolls with, if not that of its attribute's group."""
    effects: Effects = ()
    """What it lends to other rolls, such as "+2 dice on archer"."""
    progress: Count = 0
    """How far it has come toward the next level: the 4 of "13 (4/14)"."""
    next_level: Positive | None = None
    """The progress that the next level takes: the 14. The rules give no number, so it is yours."""

    def needed(self, rules: Rules) -> int | None:
        """The progress that the next level takes, if the sheet or a house rule says."""
        return self.next_level or rules.level_cost * (self.level + 1) or None

    def progress_text(self, rules: Rules) -> str:
        if needed := self.needed(rules):
            return f"{self.progress}/{needed}"
        return str(self.progress or "")

    def toward_next(self, rules: Rules) -> str:
        return f"{self.progress_text(rules) or 0} toward level {self.level + 1}"


class Trait(Struct, frozen=True, kw_only=True):
    name: Name
    effects: Effects = ()
    """Such as "+2 dice on Survival". One that names no roll counts only when it is invoked."""
    description: str = ""
    """What it means in the story, for the front page."""
    injury: Track | None = None
    """For an injury, the kind of stress that left it."""
    dormant: bool = False
    """An injury from the latest fight. It counts from the next one."""

    def __str__(self) -> str:
        return f"{self.name} ({effects_text(self.effects)})" if self.effects else self.name


class Boxes(Struct, frozen=True, kw_only=True):
    filled: Count = 0
    """How many are filled."""
    shortened: bool = False
    """The track has shrunk under them, as when a charm came off. They stay filled."""

    @classmethod
    def shorthand(cls, filled: object) -> dict[str, object]:
        return {"filled": filled}


class Stress(Struct, frozen=True, kw_only=True):
    physical: Boxes = Boxes()
    mental: Boxes = Boxes()
    social: Boxes = Boxes()

    def of(self, track: Track) -> Boxes:
        boxes: Boxes = getattr(self, track)
        return boxes

    def filled(self, track: Track) -> int:
        return self.of(track).filled

    def at(self, track: Track, filled: int, length: int | None = None) -> "Stress":
        shortened = self.of(track).shortened if length is None else filled > length
        return structs.replace(self, **{track: Boxes(filled=filled, shortened=shortened)})


class Override(Struct, frozen=True, kw_only=True):
    """A derived value that the quest has at another figure, with the reason."""

    value: Positive
    why: Name


class Goal(Struct, frozen=True, kw_only=True):
    name: Name
    target: Positive
    """The successes that it takes."""
    banked: Count = 0
    """The successes so far."""
    trains: Name | None = None
    """A skill that gains a level when the goal is reached."""
