"""Difficulty, the five degrees of success, and second tries."""

from typing import Annotated, Final

from msgspec import Struct

from dantian.engine import GM, Among, Options, holding
from dantian.errors import Illegal, Invalid, Way
from dantian.games.qi.modifiers import Invocable, call_on
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Cultivator
from dantian.games.qi.terms import DEGREES, SIZES, Degree, achieved
from dantian.games.qi.totals import Modifier, make, total_of
from dantian.names import fold, match
from dantian.numbers import parse_number, signed

RETRY: Final = Modifier("retry", SIZES["minor"])


class Circumstances(Options, frozen=True, kw_only=True):
    """What the GM adds to a total.

    Args:
        modifier: A source and its size: minor, major or overwhelming, with a minus for a penalty.
        invoke: An item or effect with limited uses, to call on for this total.
        differently: Circumstances differ, so a retry gains its bonus without waiting.
    """

    modifier: tuple[Modifier, ...] = ()
    invoke: tuple[Invocable, ...] = ()
    differently: bool = False


class Difficulty(Circumstances, frozen=True, kw_only=True):
    """A passive obstacle.

    Args:
        dr: The difficulty rating: a number, or a name such as moderate. Else the GM is asked.
    """

    dr: Annotated[str, Among(lambda table, _: table.rules.difficulties)] | None = None


UNRATED: Final = Difficulty()


class Outcome(Struct, frozen=True):
    total: int
    against: int
    margin: int
    degree: Degree


def read_dr(table: Table, text: str | None) -> int:
    """A DR by its number or its name. Without either, the GM is asked."""
    names = table.rules.difficulties
    if text is None:
        scale = ", ".join(f"{name} {dr}" for name, dr in names.items())
        text = table.text(None, f"What is the DR? A number, or one of: {scale}.")
    if fold(text) in names or text[:1].isalpha():
        name = match(text, names, "difficulty")
        table.work(f"DR {names[name]}, {name}.", house=Rules.difficulties)
        return names[name]
    dr = parse_number(text)
    if dr < 0 or dr.denominator != 1:
        raise Invalid(f"A DR is a whole number from 0 up, not {text}.", field="dr")
    return int(dr)


def degree_of(table: Table, margin: int) -> Degree:
    return DEGREES[sum(margin >= floor for floor in table.rules.margins.floors().values())]


def judge(table: Table, total: int, against: int, label: str = "") -> Outcome:
    """Read the margin, and say what would lift it to the next degree."""
    margin, floors = total - against, table.rules.margins.floors()
    degree = degree_of(table, margin)
    told = f"{label}{total} against {against}, margin {signed(margin)}: {degree}."
    table.say(told, house=Rules.margins)
    if higher := next((each for each, floor in floors.items() if margin < floor), None):
        table.work(f"{_lift(floors[higher] - margin)} would make it a {higher}.")
    return Outcome(total, against, margin, degree)


def _lift(short: int) -> str:
    enough = next((word for word, size in SIZES.items() if size >= short), None)
    return f"{short} more (one {enough} bonus)" if enough else f"{short} more"


def attempt(
    table: Table, cultivator: Cultivator, rating: str, difficulty: Difficulty, task: str | None
) -> Outcome:
    """Try something against a DR."""
    extra = (*difficulty.modifier, *begin_try(table, cultivator, task, difficulty))
    invoked = call_on(table, cultivator, difficulty.invoke, cultivator.aliases(rating))
    dr = read_dr(table, difficulty.dr)
    total = total_of(table, cultivator, rating, extra=extra, invoked=invoked)
    outcome = judge(table, make(table, "Total", total), dr)
    end_try(table, cultivator, task, outcome.degree)
    return outcome


def begin_try(
    table: Table, who: Cultivator, task: str | None, circumstances: Circumstances
) -> tuple[Modifier, ...]:
    """Refuse a barred task, and take the bonus that an earlier try has earned."""
    if task and holding(who.barred, task):
        lift = Way("allow it", "lift", action="qi.bar")
        raise Illegal(f'{who.name} is barred from "{task}".', lift)
    ready = (*who.retries, *(who.failed if circumstances.differently else ()))
    if not task or not holding(ready, task):
        if circumstances.differently:
            cause = f"{who.name} has no conditional failure at this task to build on."
            raise Illegal(cause, Way("try anyway", "differently", without=True))
        if task and holding(who.failed, task):
            table.work("It is too soon for the retry bonus.", to=who.privy, house=Rules.retry_after)
        return ()
    if table.rules.retry_spent:
        forget(table, who, task)
        table.book("The retry bonus is used up.", to=who.privy, house=Rules.retry_spent)
    return (RETRY,)


def end_try(table: Table, who: Cultivator, task: str | None, degree: Degree) -> None:
    if task and achieved(degree):
        forget(table, who, task)
    elif task and degree == "conditional failure":
        at_once = table.rules.retry_after == "try"
        table.put(who, Cultivator.retries if at_once else Cultivator.failed, task)
        later = f"A later try gains {signed(RETRY.value)}."
        table.say(later, to=who.privy, house=Rules.retry_after)
    elif degree == "conditional failure":
        table.book("No task was named, so the bonus for a later try is not kept.", to=GM)
    elif task and degree == "critical failure":
        table.book("This may do harm, or bar further tries.", to=GM)


def forget(table: Table, who: Cultivator, task: str) -> None:
    """Strike out a task's retry bonus, whether or not it was ready."""
    table.drop(who, Cultivator.retries, task)
    table.drop(who, Cultivator.failed, task)
