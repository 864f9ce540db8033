"""Checks against a difficulty, and contests between two cultivators."""

from typing import Final

from dantian.engine import GM, Name, Policy, action
from dantian.errors import Illegal
from dantian.games.qi.arts import draw_on
from dantian.games.qi.cultivator import Cultivator, RatingName
from dantian.games.qi.degrees import (
    UNRATED,
    Circumstances,
    Difficulty,
    Outcome,
    attempt,
    conclude,
    retry_bonus,
)
from dantian.games.qi.house import Table
from dantian.games.qi.limits import require_in_play
from dantian.games.qi.telling import openly, privately
from dantian.games.qi.totals import Modifier, Total, rating_named, tell_total, total_of, use_up
from dantian.names import match, same


class Opposition(Circumstances, frozen=True, kw_only=True):
    """What the GM adds to each side.

    Args:
        their_modifier: The same, for the other side.
        task: What is attempted, so that a conditional failure helps the next try.
    """

    their_modifier: tuple[Modifier, ...] = ()
    task: Name | None = None


EVEN: Final = Opposition()


@action(by="cultivator", open=["task"])
def check(
    table: Table,
    cultivator: Cultivator,
    rating: RatingName,
    *,
    difficulty: Difficulty = UNRATED,
    task: Name | None = None,
) -> Outcome:
    """Set a total against a difficulty rating.

    Args:
        cultivator: Who tries.
        rating: A skill, a technique or an art. An art that is not running is activated.
        task: What is attempted, so that a conditional failure helps the next try.

    Example:
        "Lan Yue" alchemy --dr moderate --modifier "steady flame=minor"
        "Bo Tiexin" persuade --dr 4 --task "Talk past the gate"
    """
    require_in_play(table, cultivator)
    rating = rating_named(table, cultivator, rating)
    aim = f": {task}" if task else ""
    openly(table, f"{cultivator.name} tries {rating}{aim}", cultivator)
    draw_on(table, cultivator, rating)
    outcome = attempt(table, cultivator, rating, difficulty, task)
    if outcome.degree == "conditional failure" and not task:
        table.say("To keep the bonus for a later try, name the task: amend --task NAME.", to=GM)
    return outcome


def require_rivals(table: Table, first: Cultivator, second: Cultivator) -> None:
    require_in_play(table, first, second)
    if first.name == second.name:
        raise Illegal(f"{first.name} needs someone else to oppose.")


def oppose(table: Table, ours: Total, theirs: Total, task: str | None) -> Outcome:
    outcome = conclude(table, ours, theirs.value, task)
    use_up(table, theirs)
    return outcome


@action(by="cultivator", open=["task"])
def contest(
    table: Table,
    cultivator: Cultivator,
    rating: RatingName,
    opponent: Cultivator,
    *,
    against: str | None = None,
    sides: Opposition = EVEN,
) -> Outcome:
    """Set a total against an opponent's. The degree is that of the one named first.

    Args:
        cultivator: Who tries.
        rating: Their skill, technique or art.
        opponent: Who opposes them.
        against: The opponent's rating. Without it the opponent is asked.

    Example:
        "Lan Yue" persuade "Warden Shi" --against socialize
    """
    require_rivals(table, cultivator, opponent)
    rating = rating_named(table, cultivator, rating)
    extra = (*sides.modifier, *retry_bonus(cultivator, sides.task))
    openly(table, f"{cultivator.name} tries {rating} against {opponent.name}", cultivator, opponent)
    draw_on(table, cultivator, rating)
    ours = total_of(table, cultivator, rating, extra=extra)
    tell_total(table, cultivator.name, ours)
    against = rating_named(table, opponent, against) if against else _ask(table, opponent, rating)
    draw_on(table, opponent, against)
    theirs = total_of(table, opponent, against, extra=sides.their_modifier)
    tell_total(table, opponent.name, theirs)
    return oppose(table, ours, theirs, sides.task)


def _ask(table: Table, opponent: Cultivator, rating: str) -> str:
    usable = [name for name in opponent.ratings(table) if not opponent.blocked(name)]
    alike = Policy("the same skill", lambda: rating if rating in usable else usable[0])
    question = f"What do you set against {rating}?"
    return table.pick(opponent, question, usable, topic="contest", policy=alike)


@action()
def bar(table: Table, cultivator: Cultivator, task: Name, *, lift: bool = False) -> None:
    """Forbid further tries at a task, as a critical failure can.

    Args:
        cultivator: Who failed.
        task: The task. For crafting and harvesting it is the item's name.
        lift: Allow it again.

    Example:
        "Bo Tiexin" "Talk past the gate"
    """
    if lift:
        task = match(task, cultivator.barred, "barred task")
        privately(table, f'{cultivator.name} may try "{task}" again', cultivator)
        table.update(cultivator, barred=tuple(each for each in cultivator.barred if each != task))
        return
    if same(task, cultivator.barred):
        raise Illegal(f'{cultivator.name} is already barred from "{task}".')
    privately(table, f'{cultivator.name} is barred from "{task}"', cultivator)
    retries = tuple(each for each in cultivator.retries if not same(each, [task]))
    table.update(cultivator, barred=(*cultivator.barred, task), retries=retries)
