"""The world around the cultivators: items, Auras, recipes for complex qi, and the clock."""

from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, ClassVar, Final, Literal, Self

from msgspec import Meta, Struct

from dantian.engine import EVERYONE, GM, Audience, Count, Positive, Ref, Sheet, Shown, State, Word
from dantian.errors import Illegal, Invalid
from dantian.games.qi.house import Table
from dantian.games.qi.parts import Alteration, bearing
from dantian.games.qi.words import ALL, PRINCIPAL, QiType, Scope, Size, refuse_slips
from dantian.names import fold, listed
from dantian.numbers import counted

ItemName = Annotated[str, Ref("items")]
Craft = Literal["alchemy", "qismithing"]


class Clock(State, frozen=True):
    section: ClassVar[str] = "clock"
    round: Positive = 1

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


class Item(Sheet, frozen=True, kw_only=True):
    """A kind of thing that can be carried, or a passive ability."""

    section: ClassVar[str] = "items"
    kind: Literal["treasure", "tool", "passive", "elixir", "pill", "material"] = "material"
    """Treasures, tools and passives work while carried; elixirs and pills when used."""
    qi: tuple[QiType, ...] = ()
    """The qi types that it holds."""
    modifier: Size | None = None
    """Minor (2), major (4) or overwhelming (6), with a minus for a penalty."""
    on: tuple[Scope, ...] = (ALL,)
    """The totals that it bears on: skills, arts, attack, defence, tribulation or all."""
    source: str = ""
    """What it does not stack with. By default it is a source of its own."""
    rounds: Positive | None = None
    """How long an elixir or a pill works. Without it, the modifier serves one total."""
    suppresses: bool = False
    """It lets its bearer hold back the traits of their arts."""
    restores: Count = 0
    """The qi that using it restores."""
    remedy: Count = 0
    """The steps by which it lowers a scar."""
    bloodline: Alteration | None = None
    """How it changes a bloodline ability: while carried, or for good if swallowed."""
    turns: dict[QiType, QiType] = {}
    """A qi type that its bearer can refine, and the complex qi that this becomes."""
    needs: tuple[ItemName, ...] = ()
    """The materials that crafting it uses up."""
    skill: Craft | None = None
    """The skill that makes or gathers it, if not the usual one for its kind."""
    craft_dr: Word | None = None
    """The DR to make it: a number or a name. Without one the GM is asked."""
    harvest_dr: Word | None = None
    """The DR to gather it: a number or a name. Without one the GM is asked."""

    @property
    def swallowed(self) -> bool:
        return self.kind in ("elixir", "pill")

    @property
    def lasting(self) -> bool:
        """Whether it works by being carried."""
        return self.kind in ("treasure", "tool", "passive")

    def settle(self, table: Table) -> Self:
        refuse_slips(self.on)
        if self.turns:
            _refuse_reversal(table)
        if not self.hidden:
            refuse_hidden(table, self.needs)
        return self

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            "kind": self.kind,
            "modifier": bearing(self.modifier, self.on) if self.modifier else None,
            "on": None,
            "restores": f"{self.restores} qi" if self.restores else None,
            "remedy": counted(self.remedy, "step") if self.remedy else None,
            "turns": ", ".join(f"{old} to {new}" for old, new in self.turns.items()),
        }


def refuse_hidden(table: Table, names: Iterable[str]) -> None:
    """A list that players can read must not give away an item that they do not know."""
    for name in names:
        if table.get(Item, name).hidden:
            raise Invalid(f'Players can read this, but "{name}" is hidden. Set its hidden=false.')


class Aura(Sheet, frozen=True, kw_only=True):
    section: ClassVar[str] = "auras"
    qi: Annotated[tuple[QiType, ...], Meta(min_length=1)]
    """The qi types that can be cultivated here."""
    materials: tuple[ItemName, ...] = ()
    """What can be harvested here. These grow back."""
    treasures: tuple[ItemName, ...] = ()
    """Each can be taken once. Players do not know what lies here."""
    holder: Annotated[str, Ref("cultivators")] | None = None
    """Who has claimed it."""

    def settle(self, table: Table) -> Self:
        if not self.hidden:
            refuse_hidden(table, self.materials)
        return self

    def audience(self, table: Table, field: str) -> Audience:
        if field == "holder" and self.holder:
            holder = table.read(("cultivators", self.holder))
            return holder.seen_by(table) if holder else GM
        return GM if field == "treasures" else EVERYONE


class Recipe(Sheet, frozen=True, kw_only=True):
    """How two types merge into the complex qi that this is named for."""

    section: ClassVar[str] = "recipes"
    qi: tuple[QiType, QiType]
    """The two types that merge into the complex qi that this is named for."""
    treasure: ItemName | None = None
    """A treasure that the cultivator must carry to do it."""

    def settle(self, table: Table) -> Self:
        if len(set(self.qi)) == 1:
            raise Invalid("A recipe merges two different types. For one, give a treasure `turns`.")
        _refuse_reversal(table)
        if self.treasure and not self.hidden:
            refuse_hidden(table, [self.treasure])
        return self

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


class Refinement(Struct, frozen=True):
    """One way to a complex qi."""

    qi: frozenset[str]
    into: str
    treasure: str | None = None


_WOOD: Final = Refinement(frozenset({"earth", "water"}), "wood")


def refinements(table: Table) -> Iterator[Refinement]:
    recipes = table.all(Recipe)
    # The GM's own recipe for wood takes the place of the game's.
    if all(fold(recipe.name) != _WOOD.into for recipe in recipes):
        yield _WOOD
    for recipe in recipes:
        yield Refinement(frozenset(recipe.qi), fold(recipe.name), recipe.treasure)
    for item in table.all(Item):
        for old, new in item.turns.items():
            yield Refinement(frozenset({old}), new, item.name)


def _refuse_reversal(table: Table) -> None:
    lineage = TopologicalSorter[str]()
    for way in refinements(table):
        if way.into in (*PRINCIPAL, "air"):
            raise Illegal(f"Refining makes complex qi, never the reverse; {way.into} is principal.")
        lineage.add(way.into, *way.qi)
    try:
        lineage.prepare()
    except CycleError as error:
        circle = listed(sorted(set(error.args[1])))
        raise Illegal(f"Refining never runs in reverse, but {circle} would go round.") from None
