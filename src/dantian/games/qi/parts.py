"""The entries on a cultivator's sheet."""

from collections.abc import Iterable
from typing import Annotated, Protocol, Self, TypeVar, get_args

from msgspec import Meta, Struct, structs

from dantian.engine import Count, Name, Positive, Ref
from dantian.games.qi.words import (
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
from dantian.names import fold, listed, match
from dantian.numbers import counted, signed


class Path(Struct, frozen=True, kw_only=True):
    name: Name
    qi: Annotated[tuple[QiType, ...], Meta(min_length=1, max_length=MOST_TYPES)]
    """Its one to three qi types."""

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(self.qi)})"


def bearing(value: int, scopes: tuple[str, ...]) -> str:
    """A modifier and what it bears on: "+2 to sword and guard"."""
    return f"{signed(value)} to {'all totals' if ALL in scopes else listed(scopes)}"


class Effect(Struct, frozen=True, kw_only=True):
    """A passing modifier, laid by an art's trait, a technique, an elixir or the GM."""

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

    def __str__(self) -> str:
        parts = (
            bearing(self.modifier, self.on) if self.modifier else "",
            "can suppress traits" if self.suppresses else "",
            counted(self.rounds, "round") if self.rounds else "",
            "once" if self.once else "",
        )
        return ", ".join(filter(None, parts)) or "until ended"


class Ability(Struct, frozen=True, kw_only=True):
    """What an art and a bloodline ability have in common."""

    name: Name
    kind: ArtKind
    qi: tuple[QiType, ...] = ()
    """The qi types that it uses, all of which the core must hold."""
    traits: str = ""
    """How it shows itself, told each time that it is activated."""
    rounds: Positive | None = None
    """How long it lasts, if not by its power."""
    aids: tuple[Scope, ...] = ()
    """The totals that its power is added to while it runs, if not those of its kind."""
    source: str = ""
    """What it does not stack with. By default it is a source of its own."""
    lays: Effect | None = None
    """The timed modifier that its trait lays on others."""
    needs_hit: bool = False
    """The trait takes hold only through an attack that gets past the defence."""

    @property
    def martial(self) -> bool:
        return self.kind in get_args(Martial)

    @property
    def endures(self) -> bool:
        return self.kind != "striker"

    @property
    def aided(self) -> tuple[str, ...]:
        return self.aids or {"offensive": (ATTACK,), "defensive": (DEFENCE,)}.get(self.kind, ())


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
    side_effect: Effect | None = None
    """What cycling with it does to the mind or body."""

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
    on: tuple[Scope, ...] = ()
    """The skills or arts that it weakens."""
    blocks: tuple[Scope, ...] = ()
    """What it forbids: cycling, refining, or a skill, art or technique by name."""

    @property
    def penalty(self) -> int:
        return -SIZES[self.severity]

    def __str__(self) -> str:
        penalises = [bearing(self.penalty, self.on)] if self.on else []
        blocks = [f"blocks {listed(self.blocks)}"] if self.blocks else []
        return ", ".join([self.severity, *penalises, *blocks])


class _Entry(Protocol):
    @property
    def name(self) -> str: ...


Entry = TypeVar("Entry", bound=_Entry)


def named(entries: Iterable[Entry], text: str, what: str) -> Entry:
    """The entry that someone's typing means."""
    by_name = {entry.name: entry for entry in entries}
    return by_name[match(text, by_name, what)]


def without(entries: Iterable[Entry], name: str) -> tuple[Entry, ...]:
    return tuple(entry for entry in entries if fold(entry.name) != fold(name))


def put(entries: tuple[Entry, ...], new: Entry) -> tuple[Entry, ...]:
    """The entries with `new` in place of its namesake, or else at the end."""
    return tuple({fold(entry.name): entry for entry in (*entries, new)}.values())
