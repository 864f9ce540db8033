"""Advancing a stage, and the scar that it can leave."""

from itertools import count
from typing import Annotated, Final

from msgspec import Struct

from dantian.engine import From, Name, action
from dantian.errors import Illegal, Invalid
from dantian.games.qi.cultivator import Cultivator, RatingName
from dantian.games.qi.degrees import Circumstances, Outcome, judge, record_try, retry_bonus
from dantian.games.qi.effects import scopes_named
from dantian.games.qi.house import Table
from dantian.games.qi.limits import require_living, require_unblocked
from dantian.games.qi.parts import Scar
from dantian.games.qi.telling import privately
from dantian.games.qi.totals import Total, rating_named, tell_total, total_of, use_up
from dantian.games.qi.words import (
    STAGES,
    TRIBULATION,
    Degree,
    Scope,
    Severity,
    Stage,
    achieved,
    reaches,
)
from dantian.names import listed, match, same


class Ordeal(Circumstances, frozen=True, kw_only=True):
    """The scar that a tribulation would leave.

    Args:
        scar: The name of the scar, should there be one.
        penalises: A skill or art that the scar weakens. By default, that of the worst test.
        blocks: What the scar blocks: cycling, refining, or a technique or art by name.
    """

    scar: Name | None = None
    penalises: tuple[Scope, ...] = ()
    blocks: tuple[Scope, ...] = ()


USUAL: Final = Ordeal()


class Endured(Struct, frozen=True):
    degree: Degree
    advanced: bool
    stage: Stage
    scar: Severity | None


@action()
def tribulation(
    table: Table, cultivator: Cultivator, ratings: tuple[RatingName, ...], *, ordeal: Ordeal = USUAL
) -> Endured:
    """Face the tests that lead to the next stage.

    A setback advances with a scar. A failure leaves a scar and no advance.

    Args:
        cultivator: Who seeks to advance.
        ratings: The skill, art or technique for each test. An art costs no qi here.

    Example:
        "Bo Tiexin" guard staff qismithing --scar "Cracked Root" --blocks cycling
    """
    sought = _stage_sought(cultivator)
    task = f"{sought} tribulation"
    totals = _totals(table, cultivator, ratings, ordeal, task)
    scar = _scar(table, cultivator, sought, ordeal, min(totals, key=lambda total: total.value))
    privately(table, f"{cultivator.name} faces the {task}", cultivator)
    degree = _deciding(table, _face(table, totals, sought)).degree
    use_up(table, *totals)
    record_try(table, cultivator, task, degree)
    if achieved(degree):
        _advance(table, cultivator, sought)
    else:
        table.say(f"{cultivator.name} stays at {cultivator.stage}.")
    scarred = not reaches(degree, "total success")
    if scarred:
        table.update(cultivator, scars=(*cultivator.scars, scar))
        table.say(f"{scar.name} remains: {scar}.", house="scars")
    stage = table.fresh(cultivator).stage
    return Endured(degree, achieved(degree), stage, scar.severity if scarred else None)


def _stage_sought(cultivator: Cultivator) -> Stage:
    require_living(cultivator)
    if cultivator.stage == STAGES[-1]:
        raise Illegal(f"{cultivator.name} is at jade, the last stage of the mortal realm.")
    if cultivator.conditions:
        raise Illegal(
            f"{cultivator.name} has conditions to meet first: {listed(cultivator.conditions)}. "
            "Mark each with meet."
        )
    return STAGES[cultivator.rank + 1]


def _totals(
    table: Table, cultivator: Cultivator, ratings: tuple[str, ...], ordeal: Ordeal, task: str
) -> list[Total]:
    if len(ratings) != (tests := table.rules.tribulation_tests):
        raise Invalid(f"A tribulation has {tests} tests. Name {tests} ratings, not {len(ratings)}.")
    names = [rating_named(table, cultivator, rating) for rating in ratings]
    for name in names:
        require_unblocked(cultivator, name)
    extra = (*ordeal.modifier, *retry_bonus(cultivator, task))
    return [total_of(table, cultivator, name, TRIBULATION, extra) for name in names]


def _face(table: Table, totals: list[Total], sought: Stage) -> list[Outcome]:
    rules, rank = table.rules, STAGES.index(sought)
    dr = rules.tribulation_dr + rules.tribulation_dr_per_stage * rank
    table.say(
        f"Each test is at DR {rules.tribulation_dr} + {rules.tribulation_dr_per_stage} x "
        f"{sought} {rank} = {dr}.",
        house=("tribulation_tests", "tribulation_dr", "tribulation_dr_per_stage"),
    )
    outcomes = []
    for number, total in enumerate(totals, 1):
        tell_total(table, f"Test {number}", total)
        outcomes.append(judge(table, total.value, dr))
    return outcomes


def _deciding(table: Table, outcomes: list[Outcome]) -> Outcome:
    ranked = sorted(outcomes, key=lambda outcome: outcome.margin)
    place = {"worst": 0, "middle": (len(ranked) - 1) // 2, "best": -1}[table.rules.deciding_test]
    table.say(f"The tribulation is a {ranked[place].degree}.", house="deciding_test")
    return ranked[place]


def _advance(table: Table, before: Cultivator, stage: Stage) -> None:
    after = table.update(before, stage=stage)
    table.say(f"{before.name} advances: {before.stage} -> {stage}.")
    grown = f"Capacity {before.capacity(table)} -> {after.capacity(table)} qi."
    table.say(grown, house="capacity_per_stage")
    if bloodline := after.bloodline_art(table):
        table.say(f"The bloodline deepens: {bloodline}.")


def _scar(table: Table, who: Cultivator, sought: Stage, ordeal: Ordeal, worst: Total) -> Scar:
    on, blocks = (scopes_named(table, who, each) for each in (ordeal.penalises, ordeal.blocks))
    name = ordeal.scar or f"{sought.capitalize()} tribulation scar"
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    return Scar(
        name=next(each for each in names if not same(each, [scar.name for scar in who.scars])),
        severity=getattr(table.rules.scars, sought),
        on=on if on or blocks else (worst.name,),
        blocks=blocks,
    )


@action()
def meet(
    table: Table, cultivator: Cultivator, condition: Annotated[str, From("conditions")]
) -> None:
    """Mark one of the conditions for a tribulation as met.

    Args:
        cultivator: Who has met it.
        condition: The condition, as the sheet lists it.

    Example:
        "Lan Yue" "Sit out a storm"
    """
    met = match(condition, cultivator.conditions, "condition")
    privately(table, f"{cultivator.name} meets a condition: {met}", cultivator)
    left = tuple(each for each in cultivator.conditions if each != met)
    table.update(cultivator, conditions=left)
    table.say(f"Still to meet: {listed(left)}." if left else "The tribulation can begin.")
