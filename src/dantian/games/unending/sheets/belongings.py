"""What an artist owns: pills, materials, charms and requisitions."""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Literal, Self, TypeVar

from msgspec import Meta, Struct, structs

from dantian.dice import MOST_DICE
from dantian.engine import Count, Name, Positive, Word, holding, with_entry, without_entry
from dantian.engine.homebrew import Thing
from dantian.engine.schema.marks import ONE_WORD_EACH
from dantian.errors import Illegal, Invalid
from dantian.games.unending.effects import Effects
from dantian.games.unending.rules import Rules
from dantian.games.unending.terms import BEATS, BEST_GRADE, CHARM_CRAFT, TRACKS, Track
from dantian.names import fold
from dantian.numbers import counted, rounded

_POOL = re.compile(
    r"(?:([\w-]+) )?(\d{1,9}) ?d10 ?s ?(10|[1-9])(?:,? (?!for )([^\W\d][\w-]*))?"
    r"(?:,? (?:for )?(\d{1,9}) anam)?(?: \(([^()]+)\))?"
)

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
    aspects: Annotated[tuple[Word, ...], ONE_WORD_EACH] = ()
    """For effects to name, as in "+2 dice on fire"."""
    track: Track | None = None
    """The stress that it deals, if not that of its type."""

    @staticmethod
    def shorthand(raw: object) -> dict[str, object]:
        """Read "18d10s7", or as much as "18d10s7 archer for 2 anam (fire, mental)"."""
        if not (parts := _POOL.fullmatch(fold(str(raw)))):
            such = '"18d10s7" or "18d10s7 archer for 2 anam"'
            raise Invalid(f'Write an attack like {such}; not "{raw!s:.40}".')
        words = re.findall(r"[^,\s][^,]*", parts[6] or "")
        keys = {"type": parts[1] or parts[4], "dice": parts[2], "cost": parts[5]}
        if not keys["type"] and (typed := next((word for word in words if word in BEATS), None)):
            keys["type"] = typed
            words.remove(typed)
        keys["track"] = next((word for word in words if word in TRACKS), None)
        keys["aspects"] = [word for word in words if word not in TRACKS]
        return {key: held for key, held in keys.items() if held} | {"grade": 10 - int(parts[3])}

    def __str__(self) -> str:
        cost = self.cost and f"for {self.cost} anam"
        words = ", ".join(filter(None, (*self.aspects, self.track)))
        parts = (f"{self.dice}d10s{10 - self.grade}", self.type, cost, words and f"({words})")
        return " ".join(str(part) for part in parts if part)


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
    aspects: Annotated[tuple[Word, ...], ONE_WORD_EACH] = ()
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
    contents: tuple[Name, ...] = ()
    """Which of its owner's pills, materials and things are kept in its storage."""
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

    @property
    def spent(self) -> int:
        """The charges that it lacks."""
        return (self.max_charges or 0) - (self.charges or 0)

    @property
    def storage(self) -> int:
        return sum(int(effect.amount) for effect in self.effects if effect.unit == "storage")

    def settled(self, rules: Rules) -> Self:
        rules.check_type(self.attack.type if self.attack else None)
        most = self.charges if self.max_charges is None else self.max_charges
        charm = structs.replace(
            self, charges=most if self.charges is None else self.charges, max_charges=most
        )
        if charm.spent < 0:
            raise Invalid(f"{self.name} has {self.charges} charges, and its max_charges is {most}.")
        if (self.refills or self.recharge) and not most:
            raise Invalid(f"{self.name} has no charges to refill. Give it its max charges.")
        return charm

    def __str__(self) -> str:
        charges = self.charges is not None and counted(self.charges, "charge")
        does = "; ".join(str(each) for each in (*self.effects, self.attack, charges) if each)
        return f"{self.name} ({does})" if does else self.name


class Project(Struct, frozen=True, kw_only=True):
    """A charm that is designed and not yet finished."""

    name: Name
    effects: Effects = ()
    """What it will do."""
    attack: Attack | None = None
    """The attack that it will have."""
    charges: Positive | None = None
    """The charges that it will hold."""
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

    def finished(self) -> Charm:
        return Charm(
            name=self.name,
            effects=self.effects,
            attack=self.attack,
            charges=self.charges,
            max_charges=self.charges,
            build_target=self.build_target,
        )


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


Lot = Pill | Material | Thing
"""Several of one thing."""
Stock = TypeVar("Stock", bound=Lot)


def check_stocked(owner: str, wanted: Iterable[Pill | Material]) -> None:
    """Refuse if a pill or material is wanted more often than it is held."""
    for stock, count in Counter(wanted).items():
        if count > stock.count:
            raise Illegal(f"{owner} has {stock.count} of {stock.name}, not {count}.")


def recounted(stocks: tuple[Stock, ...], stock: Stock, change: int) -> tuple[Stock, ...]:
    """The list with more or fewer of one pill or material."""
    held = holding(stocks, stock.name)
    if count := (held.count if held else 0) + change:
        return with_entry(stocks, structs.replace(held or stock, count=count))
    return without_entry(stocks, stock)
