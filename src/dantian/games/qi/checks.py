"""Checks against a difficulty, and contests between two cultivators."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Final

from dantian.engine import Among, From, Name, Policy, action, holding
from dantian.errors import Illegal
from dantian.games.qi.arts import draw_on
from dantian.games.qi.degrees import (
    UNRATED,
    Circumstances,
    Difficulty,
    Outcome,
    attempt,
    begin_try,
    end_try,
    forget,
    judge,
)
from dantian.games.qi.limits import require_in_play
from dantian.games.qi.modifiers import call_on
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Cultivator, Item
from dantian.games.qi.sheets.cultivator import RatingName
from dantian.games.qi.terms import ALL, STAGE_ALONE, STAGES, TRIBULATION, covers
from dantian.games.qi.totals import Modifier, make, rating_named, total_of
from dantian.names import match, same


class Opposition(Circumstances, frozen=True, kw_only=True):
    """What the GM adds to each side.

    Args:
        their_modifier: The same, for the other side.
        their_invoke: An item or effect with limited uses that the other side calls on.
        task: What is attempted, so that a conditional failure helps a later try.
    """

    their_modifier: tuple[Modifier, ...] = ()
    their_invoke: tuple[str, ...] = ()
    task: Name | None = None


EVEN: Final = Opposition()


@action(book="Basic Mechanic", by="cultivator", open=["task", "invoke"], offer=["rating"])
def check(
    table: Table,
    cultivator: Cultivator,
    rating: RatingName = STAGE_ALONE,
    *,
    difficulty: Difficulty = UNRATED,
    task: Name | None = None,
) -> Outcome:
    """Set a total against a difficulty rating.

    Args:
        cultivator: Who tries.
        rating: A skill, a technique or an art. An art that is not running is activated. Without
            one, the stage stands alone.
        task: What is attempted, so that a conditional failure helps a later try.

    Example:
        "Lan Yue" alchemy --dr moderate --modifier "steady flame=minor"
        "Bo Tiexin" persuade --dr 4 --task "Talk past the gate"
        "Little Cao" --dr easy --task "Climb the well"
    """
    require_in_play(table, cultivator)
    rating = rating_named(table, cultivator, rating)
    aim = f": {task}" if task else ""
    means = "by stage alone" if rating == STAGE_ALONE else rating
    table.title(f"{cultivator} tries {means}{aim}", cultivator)
    draw_on(table, cultivator, rating)
    return attempt(table, cultivator, rating, difficulty, task)


def _others(table: Table, given: Mapping[str, Any]) -> list[Cultivator]:
    """Those still standing, the other side first: foes for a player, and players for a foe."""
    who = given.get("cultivator") or given.get("attacker")
    standing = [each for each in table.all(Cultivator) if not each.beaten]
    return sorted(standing, key=lambda each: who is not None and each.player == who.player)


def _theirs(table: Table, given: Mapping[str, Any]) -> list[str]:
    return given["opponent"].best_first(table) if "opponent" in given else []


def _strengths(table: Table, given: Mapping[str, Any]) -> list[str]:
    """What is trained. The stage stands for the rest, and one skill for a quick foe's sixteen."""
    if (who := given.get("cultivator")) is None:
        return []
    trained = [*(skill for skill, rating in who.skills.items() if rating), *who.all_arts(table)]
    return [*trained, "persuade" if who.other_skills else STAGE_ALONE]


Rival = Annotated[Cultivator, Among(_others)]


def require_rivals(table: Table, first: Cultivator, second: Cultivator, task: str | None) -> None:
    require_in_play(table, first, second)
    if first.name == second.name:
        raise Illegal(f"{first.name} needs someone else to oppose.")
    # Losing to a friend on purpose must not earn a bonus at the furnace or in a tribulation.
    items = [item.name for item in table.all(Item) if not item.hidden] if task else []
    if task and same(task, [*items, *(f"{stage} {TRIBULATION}" for stage in STAGES)]):
        raise Illegal(
            f'"{task}" is not tried against an opponent. Name another task.', field="task"
        )


@action(book="Basic Mechanic", by="cultivator", open=["task", "invoke"])
def contest(
    table: Table,
    cultivator: Cultivator,
    rating: Annotated[str, Among(_strengths)],
    opponent: Rival,
    *,
    against: Annotated[str, Among(_theirs)] | None = None,
    sides: Opposition = EVEN,
) -> Outcome:
    """Set a total against an opponent's. The degree is that of the one named first.

    Args:
        cultivator: Who tries.
        rating: Their skill, technique or art, or "stage" for none.
        opponent: Who opposes them.
        against: The opponent's rating. Without it the opponent is asked.

    Example:
        "Lan Yue" persuade "Warden Shi" --against socialize
    """
    require_rivals(table, cultivator, opponent, sides.task)
    rating = rating_named(table, cultivator, rating)
    against = against and rating_named(table, opponent, against)
    table.title(f"{cultivator} tries {rating} against {opponent}", cultivator, opponent)
    extra = (*sides.modifier, *begin_try(table, cultivator, sides.task, sides))
    draw_on(table, cultivator, rating)
    ours = stake(table, cultivator, rating, ALL, opponent, extra, sides.invoke)
    against = against or _ask(table, opponent, rating)
    draw_on(table, opponent, against)
    theirs = stake(
        table, opponent, against, ALL, cultivator, sides.their_modifier, sides.their_invoke
    )
    outcome = judge(table, ours, theirs)
    end_try(table, cultivator, sides.task, outcome.degree)
    return outcome


def stake(
    table: Table,
    who: Cultivator,
    rating: str,
    purpose: str,
    rival: Cultivator,
    extra: Iterable[Modifier],
    invoking: Iterable[str],
) -> int:
    """Make one side's total."""
    scopes = who.scopes(rating, purpose)
    invoked = call_on(table, table.fresh(who), invoking, scopes, against=rival)
    total = total_of(table, who, rating, purpose, extra, against=rival, invoked=invoked)
    art = who.all_arts(table).get(rating)
    twice = art and covers(art.aided(table.rules), scopes) and Rules.art_aids_itself
    return make(table, who.name if purpose == ALL else purpose.capitalize(), total, twice)


def _ask(table: Table, opponent: Cultivator, rating: str) -> str:
    usable = [name for name in opponent.ratings(table) if not opponent.blocked(name)]
    alike = Policy("the same skill", lambda: rating if rating in usable else usable[0])
    question = f"What do you set against {rating}?"
    return table.pick(opponent, question, usable, topic="contest", policy=alike)


@action(book="Degrees of Success and Failure", private="cultivator", offer=["lift"])
def bar(
    table: Table,
    cultivator: Cultivator,
    task: Annotated[Name, From("barred", "failed", "retries")],
    *,
    lift: bool = False,
) -> None:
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
        table.title(f'{cultivator} may try "{task}" again')
        table.drop(cultivator, Cultivator.barred, task)
        return
    if holding(cultivator.barred, task):
        raise Illegal(f'{cultivator.name} is already barred from "{task}".')
    table.title(f'{cultivator} is barred from "{task}"')
    table.put(cultivator, Cultivator.barred, task)
    forget(table, cultivator, task)
