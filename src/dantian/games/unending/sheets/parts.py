"""The entries of an artist's sheet."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Literal, Protocol, TypeVar

from msgspec import Meta, Struct, structs

from dantian.engine import Count, Name, Positive, Word
from dantian.errors import Illegal
from dantian.games.unending.effects import Effects
from dantian.games.unending.house import Rules
from dantian.games.unending.terms import CHARM_CRAFT, Attribute, Talent, Track
from dantian.names import match
from dantian.numbers import rounded

Score = Annotated[int, Meta(ge=1, le=1000)]
Category = Literal["infiltration", "combat", "survival", "cultivation", "contact"]
Derived = Literal[
    "physical_talent", "mental_talent", "social_talent", "spiritual_talent",
    "physical_boxes", "mental_boxes", "social_boxes",
    "anam_threshold", "damage_threshold",
]  # fmt: skip


class Part(Struct, frozen=True, kw_only=True):
    pass


class Attributes(Part, frozen=True, kw_only=True):
    strength: Score = 1
    constitution: Score = 1
    dexterity: Score = 1
    intelligence: Score = 1
    resolve: Score = 1
    wits: Score = 1
    appearance: Score = 1
    charisma: Score = 1
    empathy: Score = 1

    def skill_cap(self, attribute: Attribute) -> int:
        return 5 * int(getattr(self, attribute))


class Skill(Part, frozen=True, kw_only=True):
    level: Count
    """The dice that it rolls."""
    attribute: Attribute
    """The attribute that it falls under. Its level is at most five times that."""
    talent: Talent | None = None
    """The talent that it rolls with, if not that of its attribute's group."""
    effects: Effects = ()
    """What it lends to other rolls, such as "+2 dice on archer"."""


class Trait(Part, frozen=True, kw_only=True):
    name: Name
    effects: Effects = ()
    """Such as "+2 dice on Survival". One that names no roll counts only when it is invoked."""
    injury: Track | None = None
    """For an injury, the kind of stress that left it."""
    dormant: bool = False
    """An injury from the latest fight. It counts from the next one."""


class Boxes(Part, frozen=True, kw_only=True):
    filled: Count = 0

    @classmethod
    def shorthand(cls, filled: object) -> dict[str, object]:
        return {"filled": filled}


class Stress(Part, frozen=True, kw_only=True):
    physical: Boxes = Boxes()
    mental: Boxes = Boxes()
    social: Boxes = Boxes()

    def filled(self, track: Track) -> int:
        boxes: Boxes = getattr(self, track)
        return boxes.filled

    def at(self, track: Track, filled: int) -> "Stress":
        return structs.replace(self, **{track: Boxes(filled=filled)})


class Override(Part, frozen=True, kw_only=True):
    """A derived value that the quest has at another figure, with the reason."""

    value: Positive
    why: Name


class Goal(Part, frozen=True, kw_only=True):
    name: Name
    target: Positive
    """The successes that it takes."""
    banked: Count = 0
    """The successes so far."""
    trains: Name | None = None
    """A skill that gains a level when the goal is reached."""


class Pill(Part, frozen=True, kw_only=True):
    name: Name
    aspect: Word | None = None
    """A medicine without one gives no anam."""
    grade: Positive
    """It gives five times this in anam."""
    count: Positive = 1
    heals: Count = 0
    """Points of physical healing."""
    benefit: str = ""
    """Anything else that it does, in words."""


class Material(Part, frozen=True, kw_only=True):
    name: Name
    aspects: tuple[Word, ...] = ()
    grade: Count
    score: int | None = None
    """What it adds to a design, if not its grade. It can be negative."""
    count: Positive = 1

    @property
    def worth(self) -> int:
        """What it adds to a build target."""
        return self.grade if self.score is None else self.score


class Listing(Part, frozen=True, kw_only=True):
    first_price: Positive
    """The seller's price, before any markdown."""
    weeks: Count = 0
    """How long it has gone unsold."""

    def price(self, rules: Rules) -> int:
        marked_down = self.first_price * (1 - self.weeks * rules.markdown)
        lowest = rounded(self.first_price * rules.lowest_price, "up")
        return max(rounded(marked_down, rules.money_rounding), lowest)


class Charm(Part, frozen=True, kw_only=True):
    name: Name
    effects: Effects = ()
    """Such as "+2 dice on water", "+1 strength" or "+10 capacity"; or words."""
    build_target: Count = 0
    """The final build target, as a measure of its power."""
    stowed: bool = False
    """Put away, so that its effects stop."""
    listing: Listing | None = None
    """Its place on the broker's stall, if it is on sale."""

    @property
    def worn(self) -> bool:
        return not self.stowed and self.listing is None


class Project(Part, frozen=True, kw_only=True):
    """A charm that is designed and not yet finished."""

    name: Name
    effects: Effects = ()
    craft: Name = CHARM_CRAFT
    """The skill that constructs it."""
    design: Positive
    """The build target as it was designed."""
    supplies: Count = 0
    """Still to be spent, when construction begins."""
    built: Count = 0
    """Construction successes so far."""
    infused: Count = 0
    """Anam put into it so far."""

    @property
    def constructed(self) -> bool:
        return self.built >= self.design

    @property
    def percent(self) -> int:
        """What meeting the target again and again has made of it."""
        times = self.built // self.design
        return 100 if times < 2 else 150 if times == 2 else 175 + 5 * (times - 3)

    @property
    def build_target(self) -> int:
        return rounded(self.design * Fraction(self.percent, 100), "down")


class Requisition(Part, frozen=True, kw_only=True):
    category: Category
    points: Positive
    item: str = ""
    """What the points became."""


class Mission(Part, frozen=True, kw_only=True):
    name: Name
    points: Count
    """All the requisition points that it grants, spent or not."""
    requisitions: tuple[Requisition, ...] = ()

    @property
    def left(self) -> int:
        return self.points - sum(each.points for each in self.requisitions)


class Named(Protocol):
    @property
    def name(self) -> str: ...


Entry = TypeVar("Entry", bound=Named)
Stock = TypeVar("Stock", bound=Pill | Material)


def entry(entries: tuple[Entry, ...], text: str, what: str) -> Entry:
    """The entry of a list that someone's typing means."""
    named = {each.name: each for each in entries}
    return named[match(text, named, what)]


def swapped(entries: tuple[Entry, ...], old: Entry, new: Entry | None) -> tuple[Entry, ...]:
    """The list with one entry replaced, or dropped."""
    changed = (new if each.name == old.name else each for each in entries)
    return tuple(each for each in changed if each is not None)


def check_stocked(owner: str, wanted: Iterable[Pill | Material]) -> None:
    """Refuse if a pill or material is wanted more often than it is held."""
    for stock, count in Counter(wanted).items():
        if count > stock.count:
            raise Illegal(f"{owner} has {stock.count} of {stock.name}, not {count}.")


def recounted(stocks: tuple[Stock, ...], stock: Stock, change: int) -> tuple[Stock, ...]:
    """The list with more or fewer of one pill or material."""
    held = next((each for each in stocks if each.name == stock.name), None)
    if held is None:
        return (*stocks, structs.replace(stock, count=change))
    count = held.count + change
    return swapped(stocks, held, structs.replace(held, count=count) if count else None)
