"""What an artist owns: pills, materials, charms and requisitions."""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Literal, Protocol, TypeVar

from msgspec import Meta, Struct, structs

from dantian.dice import MOST_DICE
from dantian.engine import Count, Name, Positive, Word
from dantian.engine.homebrew import Thing
from dantian.errors import Illegal, Invalid
from dantian.games.unending.effects import Effects
from dantian.games.unending.rules import Rules
from dantian.games.unending.terms import BEST_GRADE, CHARM_CRAFT, Track
from dantian.names import match
from dantian.numbers import rounded

_POOL = re.compile(r"(?:([a-z]+) )?(\d{1,9}) ?d10 ?s ?([1-9]|10)(?: ([a-z]+))?", re.IGNORECASE)

Category = Literal["infiltration", "combat", "survival", "cultivation", "contact"]


class Attack(Struct, frozen=True, kw_only=True):
    """A pool that is rolled in combat, as a technique's is."""

    type: Word | None = None
    """Such as archer. Without one it beats nothing, and nothing beats it."""
    dice: Annotated[int, Meta(ge=1, le=MOST_DICE)]
    grade: Annotated[int, Meta(ge=0, le=BEST_GRADE)]
    """Its dice score at 10 minus this."""
    cost: Count = 0
    """The anam that each use takes."""
    aspects: tuple[Word, ...] = ()
    """For effects to name, as in "+2 dice on fire"."""
    track: Track | None = None
    """The stress that it deals, if not that of its type."""

    @staticmethod
    def shorthand(raw: object) -> dict[str, object]:
        """Read "18d10s7", with its type before or after it."""
        if not (parts := _POOL.fullmatch(str(raw).strip())):
            raise Invalid(f'Write an attack like "18d10s7" or "18d10s7 archer"; not "{raw!s:.40}".')
        type = parts[1] or parts[4]
        return {"dice": parts[2], "grade": 10 - int(parts[3])} | ({"type": type} if type else {})

    def __str__(self) -> str:
        cost = f"for {self.cost} anam" * bool(self.cost)
        return " ".join(filter(None, (f"{self.dice}d10s{10 - self.grade}", self.type, cost)))


class Pill(Struct, frozen=True, kw_only=True):
    name: Name
    aspect: Word | None = None
    """A medicine without one gives no anam."""
    grade: Positive
    """It gives five times this in anam."""
    count: Positive = 1
    heals: Count = 0
    """Points of physical healing."""
    effects: Effects = ()
    """What it lays on whoever takes it, such as "+4 dice on archer for this fight"."""
    benefit: str = ""
    """Anything else that it does, in words."""


class Material(Struct, frozen=True, kw_only=True):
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


class Listing(Struct, frozen=True, kw_only=True):
    first_price: Positive
    """The seller's price, before any markdown."""
    weeks: Count = 0
    """How long it has gone unsold."""

    def price(self, rules: Rules) -> int:
        marked_down = self.first_price * (1 - self.weeks * rules.markdown)
        lowest = rounded(self.first_price * rules.lowest_price, "up")
        return max(rounded(marked_down, rules.money_rounding), lowest)


class Charm(Struct, frozen=True, kw_only=True):
    name: Name
    effects: Effects = ()
    """Such as "+2 dice on water", "+1 strength" or "+10 capacity"; or words."""
    attack: Attack | None = None
    """It is used in combat as a technique is."""
    charges: Count | None = None
    """The uses left. Its attack spends one, or if it has none, invoking its effects does."""
    max_charges: Count | None = None
    """What it holds when it is full. Left out, it is the charges that it came with."""
    refills: Literal["fight", "week"] | None = None
    """When its charges come back by themselves."""
    recharge: Positive | None = None
    """The anam that its wearer pays to put one charge back."""
    contents: tuple[Thing, ...] = ()
    """What is kept in its storage."""
    description: str = ""
    """What it looks like, for the front page."""
    build_target: Count = 0
    """The final build target, as a measure of its power."""
    stowed: bool = False
    """Put away, so that its effects stop."""
    listing: Listing | None = None
    """Its place on the broker's stall, if it is on sale."""

    @property
    def worn(self) -> bool:
        return not self.stowed and self.listing is None

    @property
    def spends_charges(self) -> bool:
        """Whether its effects count only when they are invoked, for a charge."""
        return self.charges is not None and self.attack is None


class Project(Struct, frozen=True, kw_only=True):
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


class Requisition(Struct, frozen=True, kw_only=True):
    category: Category
    points: Positive
    item: str = ""
    """What the points became."""


class Mission(Struct, frozen=True, kw_only=True):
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
