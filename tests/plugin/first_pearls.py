"""Pearl Divers: a tiny invented game that shows how to add one."""

from typing import Annotated, ClassVar, Self

from msgspec import Struct, structs

from dantian import engine
from dantian.dice import Sum
from dantian.engine import EVERYONE, FULL, GM, Audience, Count, House, Policy, Positive, action
from dantian.errors import Illegal


class Rules(engine.HouseRules, frozen=True):
    bite: Annotated[Count, House("a bite costs {} breath", "The text gives no number.")] = 1


Table = engine.Table[Rules]


class Diver(engine.Character, frozen=True, kw_only=True):
    section: ClassVar[str] = "divers"
    lungs: Positive
    breath: Count = FULL
    pearls: Count = 0

    def settle(self, table: Table) -> Self:
        return structs.replace(self, breath=self.lungs) if self.breath == FULL else self


class Reef(engine.Sheet, frozen=True, kw_only=True):
    section: ClassVar[str] = "reefs"
    depth: Positive
    shark: bool = False

    def audience(self, table: Table, field: str) -> Audience:
        return GM if field == "shark" else EVERYONE


class Dived(Struct, frozen=True):
    pearls: int


@action(by="diver", open=["at"])
def dive(table: Table, diver: Diver, *, at: Reef) -> Dived:
    """Dive for pearls, with a d6 for each breath left.

    Args:
        diver: Who dives.
        at: The reef.

    Example:
        Mira --at "Old Wreck"
    """
    if not diver.breath:
        raise Illegal(f"{diver.name} has no breath left.")
    table.title(f"{diver.name} dives at {at.name}")
    if table.roll(Sum(diver.breath, 6), "Dive") < at.depth:
        table.say(f"Short of the depth of {at.depth}.")
        return Dived(0)
    careful = Policy("take one", lambda: "one")
    greedy = table.pick(diver, "How many pearls?", ["one", "two"], policy=careful) == "two"
    pearls, breath = 1 + greedy, diver.breath - 1
    if greedy and at.shark:
        table.say("A shark bites!", house="bite")
        breath = max(breath - table.rules.bite, 0)
    table.update(diver, pearls=diver.pearls + pearls, breath=breath)
    table.say(f"Pearls {diver.pearls} -> {diver.pearls + pearls}. Breath left: {breath}.")
    return Dived(pearls)


GAME = engine.Game(
    id="pearls",
    title="Pearl Divers",
    credit="An example that ships with dantian.",
    package=__name__,
    records=[Diver, Reef],
    rules=Rules,
    chapters={"Diving": [dive]},
)
