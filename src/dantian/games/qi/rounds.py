"""Time: rounds pass, and effects and arts run out."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from dantian.engine import action
from dantian.errors import Illegal, Invalid
from dantian.games.qi.arts import end_art, prolong
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.house import Table
from dantian.games.qi.lore import Clock
from dantian.games.qi.parts import Effect, Running


class Passed(Struct, frozen=True):
    round: int


@action()
def next_(
    table: Table,
    unit: Literal["round", "scene"] = "round",
    count: Annotated[int, Meta(ge=1, le=100)] = 1,
) -> Passed:
    """Let rounds pass, or end the scene and with it every art and timed effect.

    Args:
        unit: What passes.
        count: How many rounds.

    Example:
        round
        scene
    """
    clock = table.the(Clock)
    busy = [each for each in table.all(Cultivator) if each.running or each.effects]
    if unit == "scene":
        if count > 1:
            raise Invalid("Scenes end one at a time. Leave out the count.")
        table.title("A new scene")
        for cultivator in busy:
            _end_scene(table, cultivator)
        return Passed(table.update(clock, round=1).round)
    table.title(f"Round {clock.round + count}")
    for passed in range(1, count + 1):
        if count > 1:
            table.say(f"Round {clock.round + passed} begins.")
        _pass_round(table, busy)
    for cultivator in busy:
        _tell_what_remains(table, table.fresh(cultivator))
    return Passed(table.update(clock, round=clock.round + count).round)


def _pass_round(table: Table, busy: list[Cultivator]) -> None:
    # Everything ticks before anything is maintained, so that a renewed trait loses no round.
    for cultivator in busy:
        _tick(table, table.fresh(cultivator))
    for cultivator in busy:
        for run in table.fresh(cultivator).running:
            if not run.rounds:
                _run_out(table, cultivator, run)


def _tick(table: Table, who: Cultivator) -> None:
    for effect in who.effects:
        if effect.rounds == 1:
            table.say(f"{effect.name} wears off {who.name}.", to=who.privy)
    effects = tuple(
        structs.replace(effect, rounds=effect.rounds and effect.rounds - 1)
        for effect in who.effects
        if effect.rounds != 1
    )
    running = tuple(structs.replace(r, rounds=r.rounds - 1) for r in who.running if r.rounds)
    table.update(who, effects=effects, running=running)


def _run_out(table: Table, who: Cultivator, run: Running) -> None:
    if run.keep:
        try:
            prolong(table, who, run)
            return
        except Illegal as reason:
            table.say(str(reason), to=who.privy)
    table.say(f"{who.name}'s {run.name} runs out.", to=who.privy, house="late_upkeep")
    if not table.rules.late_upkeep:
        end_art(table, who, run)


def _tell_what_remains(table: Table, who: Cultivator) -> None:
    timed: list[Running | Effect] = [*who.running, *who.effects]
    if left := [f"{each.name} {each.rounds}" for each in timed if each.rounds]:
        table.say(f"Rounds left for {who.name}: {', '.join(left)}.", to=who.privy)


def _end_scene(table: Table, cultivator: Cultivator) -> None:
    for run in cultivator.running:
        table.say(f"{cultivator.name}'s {run.name} ends.", to=cultivator.privy)
        end_art(table, cultivator, run)
    effects = table.fresh(cultivator).effects
    for effect in effects:
        if effect.rounds:
            table.say(f"{effect.name} wears off {cultivator.name}.", to=cultivator.privy)
    table.update(cultivator, effects=tuple(effect for effect in effects if not effect.rounds))
