"""Treasures, spirit tools, elixirs, materials and passive abilities."""

from collections.abc import Iterable, Mapping
from typing import Annotated, ClassVar, Literal, Self

from dantian.engine import (
    EVERYONE,
    Audience,
    Count,
    Positive,
    Ref,
    Sheet,
    Shown,
    Word,
    effects_text,
)
from dantian.engine.schema.marks import ONE_WORD_EACH
from dantian.errors import Invalid
from dantian.games.qi.effects import Effect, spelled_out
from dantian.games.qi.rules import Table
from dantian.games.qi.sheets.abilities import Alteration
from dantian.games.qi.sheets.lineage import Refinement, refuse_reversal
from dantian.games.qi.sheets.wording import ITEM
from dantian.games.qi.terms import ALL, QiType, Scope, Size, refuse_slips
from dantian.numbers import counted

ItemName = Annotated[str, Ref("items")]
Craft = Literal["alchemy", "qismithing"]


class Item(Sheet, frozen=True, kw_only=True):
    """A kind of thing that can be carried, or a passive ability."""

    section: ClassVar[str] = "items"
    wording: ClassVar = ITEM
    kind: Literal["treasure", "tool", "passive", "elixir", "pill", "material"] = "material"
    """Treasures, tools and passives work while carried; elixirs and pills when used."""
    qi: Annotated[tuple[QiType, ...], ONE_WORD_EACH] = ()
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
    effects: tuple[Effect, ...] = ()
    """What else it does, such as "+2 on sword against spirits"."""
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

    @property
    def all_effects(self) -> tuple[Effect, ...]:
        keys = spelled_out(self.modifier, self.on, suppresses=self.suppresses)
        return tuple(each.of_source(self.source) for each in (*keys, *self.effects))

    def ways(self) -> list[Refinement]:
        return [Refinement(frozenset({old}), new, self.name) for old, new in self.turns.items()]

    def settle(self, table: Table) -> Self:
        refuse_slips(self.on)
        if self.lasting and (e := next((e for e in self.effects if e.fleeting), None)):
            raise Invalid(
                f'A {self.kind} works for as long as it is carried, so "{e}" could never run out. '
                'Give it uses, such as "once per scene".'
            )
        if self.kind == "material" and self.effects:
            raise Invalid("A material has no effects. Make it a treasure, a tool or a pill.")
        if self.turns:
            refuse_reversal(table)
        if not self.hidden:
            refuse_hidden(table, self.needs)
        return self

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            "kind": self.kind,
            "modifier": None,
            "on": None,
            "suppresses": None,
            "source": None,
            "effects": effects_text(self.all_effects),
            "restores": f"{self.restores} qi" if self.restores else None,
            "remedy": counted(self.remedy, "step") if self.remedy else None,
            "turns": ", ".join(f"{old} to {new}" for old, new in self.turns.items()),
        }


def refuse_hidden(table: Table, names: Iterable[str]) -> None:
    """A list that players can read must not give away an item that they do not know."""
    for name in names:
        if table.get(Item, name).hidden:
            raise Invalid(f'Players can read this, but "{name}" is hidden. Set its hidden=false.')
