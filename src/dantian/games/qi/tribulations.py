"""Advancing a stage, and the scar that it can leave."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Annotated, Final

from msgspec import Struct, structs

from dantian.engine import From, Name, Policy, Term, action, ask_leave, holding
from dantian.errors import Illegal, Invalid, Way
from dantian.games.qi.degrees import (
    RETRY,
    Circumstances,
    begin_try,
    degree_of,
    end_try,
    judge,
    read_dr,
)
from dantian.games.qi.limits import require_living, require_unblocked
from dantian.games.qi.modifiers import call_on, scopes_named
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Cultivator
from dantian.games.qi.sheets.abilities import Scar, Test, Tribulation
from dantian.games.qi.sheets.cultivator import RatingName
from dantian.games.qi.terms import (
    STAGE_ALONE,
    STAGES,
    TRIBULATION,
    Degree,
    Scope,
    Severity,
    Stage,
    achieved,
    reaches,
)
from dantian.games.qi.totals import Modifier, rating_named, tell, total_of, use_up
from dantian.names import listed, match
from dantian.numbers import counted


class Ordeal(Circumstances, frozen=True, kw_only=True):
    """How the GM frames a tribulation.

    Args:
        dr: The difficulty of the tests that are faced now, if not the usual one for the stage.
        scar: The name of the scar, should there be one.
        penalises: A skill or art that the scar weakens. By default, that of the worst test.
        blocks: What the scar blocks: cycling, refining, or a technique or art by name.
    """

    dr: str | None = None
    scar: Name | None = None
    penalises: tuple[Scope, ...] = ()
    blocks: tuple[Scope, ...] = ()


USUAL: Final = Ordeal()


class Endured(Struct, frozen=True):
    degree: Degree
    """That of the whole tribulation, or of the last test while some are left."""
    advanced: bool
    stage: Stage
    scar: Severity | None
    tests_left: int = 0


@action(book="Tribulation", by="cultivator", private="cultivator")
def tribulation(
    table: Table,
    cultivator: Cultivator,
    ratings: tuple[RatingName, ...] = (),
    *,
    conditions_met: bool = False,
    ordeal: Ordeal = USUAL,
) -> Endured:
    """Face the tests that lead to the next stage, all at once or one at a time.

    After the last, a setback advances with a scar, and a failure leaves a scar and no advance.
    A player who begins one needs the GM's leave.

    Args:
        cultivator: Who seeks to advance.
        ratings: The skill, art or technique for each test that is faced now. An art costs no qi
            here. Without any, the cultivator picks one for the next test.
        conditions_met: Whatever conditions are left on the sheet have been met.

    Example:
        "Bo Tiexin" guard staff qismithing --scar "Cracked Root" --blocks cycling
        "Bo Tiexin" guard --dr 4
    """
    if conditions_met:
        cultivator = table.update(cultivator, conditions=())
    rules, sought = table.rules, _stage_sought(cultivator)
    task = f"{sought} {TRIBULATION}"
    table.title(f"{cultivator} faces the {task}")
    if table.by_player and not cultivator.tribulation:
        ask_leave(table, f"May {cultivator} begin the {task}?")
    trial = _framed(table, cultivator, task, ordeal)
    dr = read_dr(table, ordeal.dr) if ordeal.dr else _usual_dr(table, sought)
    extra = [*ordeal.modifier, *([RETRY] if trial.retry else [])]
    names = _named(table, cultivator, trial, ratings) or [
        _asked(table, cultivator, trial, dr, extra, ordeal.invoke)
    ]
    scopes = [TRIBULATION, *(alias for name in names for alias in cultivator.aliases(name))]
    invoked = call_on(table, cultivator, ordeal.invoke, scopes)
    for name in names:
        label = f"Test {len(trial.tests) + 1}"
        total = total_of(table, cultivator, name, TRIBULATION, extra, invoked=invoked)
        again = any(test.rating == name for test in trial.tests)
        tell(table, label, total, house=again and Rules.repeat_tests)
        outcome = judge(table, total.value, dr, f"{label}, {name}: ")
        test = Test(rating=name, total=total.value, dr=dr)
        trial = structs.replace(trial, tests=(*trial.tests, test))
    if (left := rules.tribulation_tests - len(trial.tests)) > 0:
        table.update(cultivator, tribulation=trial)
        table.say(f"{counted(left, 'test')} to come.", house=Rules.tribulation_tests)
        return Endured(outcome.degree, False, cultivator.stage, None, left)
    return _conclude(table, table.update(cultivator, tribulation=None), trial, sought, task)


def _stage_sought(cultivator: Cultivator) -> Stage:
    require_living(cultivator)
    if cultivator.stage == STAGES[-1]:
        raise Illegal(f"{cultivator.name} is at jade, the last stage of the mortal realm.")
    if cultivator.conditions:
        raise Illegal(
            f"{cultivator.name} has conditions to meet first: {listed(cultivator.conditions)}.",
            Way("mark one as met", action="qi.meet"),
            Way("count them all as met", "conditions_met"),
            field="conditions_met",
        )
    return STAGES[cultivator.rank + 1]


def _framed(table: Table, who: Cultivator, task: str, ordeal: Ordeal) -> Tribulation:
    """The tribulation so far, with whatever the GM now says of its scar."""
    trial = who.tribulation or Tribulation(retry=bool(begin_try(table, who, task, ordeal)))
    return structs.replace(
        trial,
        scar=ordeal.scar or trial.scar,
        penalises=scopes_named(table, who, ordeal.penalises) or trial.penalises,
        blocks=scopes_named(table, who, ordeal.blocks) or trial.blocks,
    )


def _usual_dr(table: Table, sought: Stage) -> int:
    rules = table.rules
    stage = rules.tribulation_dr_per_stage * STAGES.index(sought)
    base = Term("base", rules.tribulation_dr, Rules.tribulation_dr)
    return table.sum("DR", [base, Term(f"for {sought}", stage, Rules.tribulation_dr_per_stage)])


def _named(table: Table, who: Cultivator, trial: Tribulation, given: tuple[str, ...]) -> list[str]:
    if len(given) > (left := max(table.rules.tribulation_tests - len(trial.tests), 1)):
        cause = f"The tribulation has {counted(left, 'test')} to come, not {len(given)}."
        raise Invalid(cause, field="ratings")
    names = [rating_named(table, who, rating) for rating in given]
    spent = _spent(table, trial)
    for place, name in enumerate(names):
        require_unblocked(who, name)
        if not table.rules.repeat_tests and name in (*spent, *names[:place]):
            raise Illegal(f"{name} has served already, and each test takes another rating.")
    return names


def _spent(table: Table, trial: Tribulation) -> list[str]:
    return [] if table.rules.repeat_tests else [test.rating for test in trial.tests]


def _asked(
    table: Table,
    who: Cultivator,
    trial: Tribulation,
    dr: int,
    extra: Sequence[Modifier],
    invoke: Sequence[str],
) -> str:
    """Each option shows the very total that it would make."""

    def total(name: str) -> int:
        draft, invoked = Table(table.world, rules=table.rules), []
        with suppress(Illegal):
            invoked = call_on(draft, who, invoke, [TRIBULATION, *who.aliases(name)])
        return total_of(draft, who, name, TRIBULATION, extra, invoked=invoked).value

    spent = _spent(table, trial)
    totals = {n: total(n) for n in who.ratings(table) if n not in spent and not who.blocked(n)}
    hints = {name: f"total {totals[name]}" for name in sorted(totals, key=lambda n: -totals[n])}
    question = f"With what do you face test {len(trial.tests) + 1}, at DR {dr}?"
    best = Policy("the highest total", lambda: next(iter(hints)))
    return table.pick(who, question, hints, topic=TRIBULATION, policy=best)


def _conclude(
    table: Table, who: Cultivator, trial: Tribulation, sought: Stage, task: str
) -> Endured:
    ranked = sorted(trial.tests, key=lambda test: test.margin)
    place = {"worst": 0, "middle": (len(ranked) - 1) // 2, "best": -1}[table.rules.deciding_test]
    degree = degree_of(table, ranked[place].margin)
    house = Rules.tribulation_tests, Rules.deciding_test
    table.say(f"The tribulation is a {degree}.", house=house)
    # What is good for one total lasts the whole tribulation.
    for test in trial.tests:
        use_up(table, who, total_of(table, who, test.rating, TRIBULATION).effects)
    end_try(table, who, task, degree)
    if achieved(degree):
        _advance(table, who, sought)
    else:
        table.say(f"{who} stays at {who.stage}.")
    scar = None if reaches(degree, "total success") else _scar(table, who, sought, trial, ranked[0])
    return Endured(degree, achieved(degree), table.fresh(who).stage, scar)


def _advance(table: Table, before: Cultivator, stage: Stage) -> None:
    after = table.update(before, stage=stage)
    table.say(f"{before} advances: {before.stage} -> {stage}.")
    grown = f"Capacity {before.capacity(table)} -> {after.capacity(table)} qi."
    table.book(grown, house=Rules.capacity_per_stage)
    if bloodline := after.bloodline_art(table):
        table.book(f"The bloodline deepens: {bloodline}.")


def _scar(
    table: Table, who: Cultivator, sought: Stage, trial: Tribulation, worst: Test
) -> Severity:
    name = trial.scar or f"{sought.capitalize()} tribulation scar"
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    weakened = TRIBULATION if worst.rating == STAGE_ALONE else worst.rating
    scar = Scar(
        name=next(each for each in names if not holding(who.scars, each)),
        severity=getattr(table.rules.scars, sought),
        on=trial.penalises if trial.penalises or trial.blocks else (weakened,),
        blocks=trial.blocks,
    )
    table.put(who, Cultivator.scars, scar)
    table.say(f"{scar.name} remains: {scar}.", house=Rules.scars)
    return scar.severity


@action(book="Tribulation", private="cultivator")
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
    table.title(f"{cultivator} meets a condition: {met}")
    left = table.drop(cultivator, Cultivator.conditions, met).conditions
    table.say(f"Still to meet: {listed(left)}." if left else "The tribulation can begin.")
