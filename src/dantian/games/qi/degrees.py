"""Difficulty, the five degrees of success, and second tries."""

from typing import Final

from msgspec import Struct

from dantian.engine import GM, Options
from dantian.errors import Illegal, Invalid
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.house import Table
from dantian.games.qi.totals import Modifier, Total, tell_total, total_of, use_up
from dantian.games.qi.words import DEGREES, SIZES, Degree, achieved
from dantian.names import fold, match, same
from dantian.numbers import parse_number, signed

RETRY: Final = Modifier("retry", SIZES["minor"])


class Circumstances(Options, frozen=True, kw_only=True):
    """What the GM adds to a total.

    Args:
        modifier: A source and its size: minor, major or overwhelming, with a minus for a penalty.
    """

    modifier: tuple[Modifier, ...] = ()


class Difficulty(Circumstances, frozen=True, kw_only=True):
    """A passive obstacle.

    Args:
        dr: The difficulty rating: a number, or a name such as moderate. Else the GM is asked.
    """

    dr: str | None = None


UNRATED: Final = Difficulty()


class Outcome(Struct, frozen=True):
    total: int
    against: int
    margin: int
    degree: Degree


def read_dr(table: Table, text: str | None) -> tuple[int, str]:
    """A DR, and the name that it was given by, if any."""
    names = table.rules.difficulties
    if text is None:
        scale = ", ".join(f"{name} {dr}" for name, dr in names.items())
        text = table.text(None, f"What is the DR? A number, or one of: {scale}.")
    if fold(text) in names or text[:1].isalpha():
        name = match(text, names, "difficulty")
        return names[name], name
    dr = parse_number(text)
    if dr < 0 or dr.denominator != 1:
        raise Invalid(f"A DR is a whole number from 0 up, not {text}.")
    return int(dr), ""


def judge(table: Table, total: int, against: int) -> Outcome:
    """Read the margin, and say what would lift it to the next degree."""
    margin, floors = total - against, table.rules.margins.floors()
    degree = DEGREES[sum(margin >= floor for floor in floors.values())]
    table.say(f"{total} against {against}, margin {signed(margin)}: {degree}.", house="margins")
    if higher := next((each for each, floor in floors.items() if margin < floor), None):
        table.say(f"{_lift(floors[higher] - margin)} would make it a {higher}.")
    return Outcome(total, against, margin, degree)


def _lift(short: int) -> str:
    enough = next((word for word, size in SIZES.items() if size >= short), None)
    return f"{short} more (one {enough} bonus)" if enough else f"{short} more"


def attempt(
    table: Table, cultivator: Cultivator, rating: str, difficulty: Difficulty, task: str | None
) -> Outcome:
    """Try something against a DR."""
    extra = (*difficulty.modifier, *retry_bonus(cultivator, task))
    dr, name = read_dr(table, difficulty.dr)
    if name:
        table.say(f"DR {dr}, {name}", house="difficulties")
    total = total_of(table, cultivator, rating, extra=extra)
    tell_total(table, "Total", total)
    return conclude(table, total, dr, task)


def conclude(table: Table, total: Total, against: int, task: str | None) -> Outcome:
    outcome = judge(table, total.value, against)
    use_up(table, total)
    if task:
        record_try(table, total.who, task, outcome.degree)
    return outcome


def retry_bonus(cultivator: Cultivator, task: str | None) -> tuple[Modifier, ...]:
    """The bonus that an earlier try has earned. A barred task is refused."""
    if task and (barred := same(task, cultivator.barred)):
        raise Illegal(f'{cultivator.name} is barred from "{barred}". The GM can use bar --lift.')
    return (RETRY,) if task and same(task, cultivator.retries) else ()


def record_try(table: Table, cultivator: Cultivator, task: str, degree: Degree) -> None:
    earned = same(task, cultivator.retries)
    retries = tuple(each for each in cultivator.retries if each != earned)
    with table.aside(cultivator.privy):
        if degree == "conditional failure":
            table.update(cultivator, retries=(*retries, earned or task))
            table.say(f'A later try at "{task}" gains {signed(RETRY.value)}.')
        elif earned and (table.rules.retry_spent or achieved(degree)):
            table.update(cultivator, retries=retries)
            table.say("The retry bonus is used up.", house="retry_spent")
    if degree == "critical failure":
        table.say("This may do harm (qi effect) or forbid further tries (qi bar).", to=GM)
