"""Pearl Divers: a tiny invented game that shows how to add one."""

from fractions import Fraction
from typing import Annotated, ClassVar, Self

from msgspec import Struct, structs

from dantian import engine
from dantian.dice import Sum
from dantian.engine import EVERYONE, FULL, GM, Audience, Count, Policy, Positive, Term, Unit, action
from dantian.errors import Illegal, Way
from dantian.numbers import Rounding


class Rules(engine.HouseRules, frozen=True):
    bite: Annotated[Count, "a bite costs {} breath"] = 1
    """The text gives no number."""
    rounding: Annotated[Rounding, "a half pearl rounds {}"] = "down"
    """The text does not say what half of three pearls is."""


Table = engine.Table[Rules]


class Effect(engine.Effect):
    units = (Unit("dice", ("+N dice",), one="+N die"),)
    periods = ("day",)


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


@action(title="{diver} dives at {at}", book="Diving", by="diver", open=["at"])
def dive(table: Table, diver: Diver, *, at: Reef) -> Dived:
    """Dive for pearls, with a d6 for each breath left.

    Args:
        diver: Who dives.
        at: The reef.

    Example:
        Mira --at "Old Wreck"
    """
    if not diver.breath:
        raise Illegal(f"{diver.name} has no breath left.", Way("get it back", action="pearls.rest"))
    effects = engine.terms(engine.bearing(table, diver, ["dive"], against=at), "dice")
    dice = table.sum("Dice", [Term("breath", diver.breath), *effects], least=1)
    if table.roll(Sum(dice, 6), "Dive") < at.depth:
        table.say(f"Short of the depth of {at.depth}.")
        return Dived(0)
    careful = Policy("take one", lambda: "one")
    greedy = table.pick(diver, "How many pearls?", ["one", "two"], policy=careful) == "two"
    table.say(f"{diver.name} comes up with {'two pearls' if greedy else 'a pearl'}.")
    table.spend(diver, Diver.breath, 1)
    if greedy and at.shark:
        table.say("A shark bites!", house=Rules.bite)
        table.gain(diver, Diver.breath, -table.rules.bite)
    return Dived(table.gain(diver, Diver.pearls, 1 + greedy))


@action(title="The day ends", book="Resting")
def rest(table: Table) -> None:
    """End the day. Everyone gets their breath back, and gives half their pearls to the boat.

    Example:
        --note "A calm night"
    """
    for diver in table.all(Diver):
        table.gain(diver, Diver.breath, diver.lungs, most=diver.lungs)
        share = table.round(Fraction(diver.pearls, 2), Rules.rounding)
        table.spend(diver, Diver.pearls, share, why="the boat's half")
    engine.elapse(table, "day")


GAME = engine.Game(
    id="pearls",
    title="Pearl Divers",
    credit="An example that ships with dantian.",
    package=__name__,
    records=[Diver, Reef],
    rules=Rules,
    chapters={"Diving": [dive, rest]},
    effect=Effect,
    rolls=lambda table: ["dive"],
)
