"""An action's roll: spend dice, let the defence remove some, and read the rest."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Final, Literal, Self

from msgspec import Meta, Struct

from dantian.dice import MOST_DICE, Faces
from dantian.engine import ANYONE, Count, Modifier, Options, Policy, Positive, action
from dantian.games.flamepunk.house import Rules, Table
from dantian.games.flamepunk.reading import (
    FAILURES,
    SIX,
    USUAL_HITS,
    Hand,
    HitTarget,
    Reading,
    defended,
    read,
    weakest,
    without,
)
from dantian.games.flamepunk.rounds import pay
from dantian.games.flamepunk.sheets import Entity, key_in
from dantian.games.flamepunk.traits import dice, faces
from dantian.numbers import counted

REMOVALS: Final = {
    "lowest-level": "the dice that go leave the lowest level",
    "highest-faces": "the highest dice go",
}
"""How odds name each way of removing dice."""


class Term(Struct, frozen=True):
    """One labelled part of a defence."""

    label: str
    value: int
    house: tuple[str, ...] = ()


def total(terms: Iterable[Term]) -> int:
    return max(sum(term.value for term in terms), 0)


class Circumstances(Options, frozen=True, kw_only=True):
    """What the GM may say of any roll.

    Args:
        hits: The faces that hit, such as 4,5,6, in place of the usual ones.
        extra_defence: More defence against the roll, with its reason. A minus makes it easier.
        pick_dice: Ask the defender which dice to remove.
    """

    hits: HitTarget | None = None
    extra_defence: tuple[Modifier, ...] = ()
    pick_dice: bool = False

    @property
    def terms(self) -> list[Term]:
        return [Term(extra.label, extra.value) for extra in self.extra_defence]


ORDINARY: Final = Circumstances()


class Effort(Circumstances, frozen=True, kw_only=True):
    """A roll that is paid for.

    Args:
        spend: How many dice to take from the pool and roll.
    """

    spend: Positive


class Rolled(Struct, frozen=True, kw_only=True):
    success: bool
    hits: int
    magnitude: int
    level: int
    failure_level: int
    grade: str

    @classmethod
    def of(cls, reading: Reading, rules: Rules, **more: object) -> Self:
        return cls(
            success=bool(reading.hits),
            hits=reading.hits,
            magnitude=reading.magnitude,
            level=reading.level,
            failure_level=reading.failure_level,
            grade=reading.grade(rules),
            **more,
        )


def roll(table: Table, who: Entity, spend: int, label: str) -> Hand:
    pay(table, who, spend, f"spends {dice(spend)}")
    return table.roll(Faces(spend, SIX), label)


def resolve(
    table: Table,
    hand: Hand,
    target: HitTarget,
    terms: Iterable[Term],
    *,
    pick: bool,
    defender: Entity | None = None,
) -> Reading:
    """Apply a defence to rolled dice, and tell what is left. With no defender, the GM defends."""
    terms = [term for term in terms if term.value]
    defence, rules = total(terms), table.rules
    choice = 0 < defence < len(hand)
    if named := choice and (pick or rules.removal == "ask"):
        left = _named_dice(table, hand, target, defence, defender)
    else:
        left = defended(hand, target, defence, rules)
    automatic = choice and not named
    if automatic:
        table.assume(REMOVALS[rules.removal])
    reading = read(left, target)
    if table.narrating and terms:
        parts = ", ".join(f"{term.label} {term.value}" for term in terms)
        table.say(
            f"Defence {defence} ({parts}) removes {_shown(without(hand, left))}, "
            f"leaving {_shown(left)}.",
            house=[*(key for term in terms for key in term.house), "removal" * automatic],
        )
    if table.narrating:
        table.say(_told(reading, target, rules), house="grades" * (rules.grades != Rules().grades))
    return reading


def _named_dice(
    table: Table, hand: Hand, target: HitTarget, defence: int, defender: Entity | None
) -> Hand:
    for owed in range(defence, 0, -1):
        hints = {str(face): _hint(without(hand, [face]), target, owed - 1) for face in hand}
        best = str(without(hand, weakest(hand, target, owed))[-1])
        question = f"Which die goes from {_shown(hand)}? ({owed} to remove)"
        policy = Policy(REMOVALS["lowest-level"], partial(str, best))
        gone = table.pick(defender, question, hints, topic="die", policy=policy)
        hand = without(hand, [int(gone)])
    return hand


def _hint(left: Hand, target: HitTarget, owed: int) -> str:
    level = read(weakest(left, target, owed), target).level
    return f"level {level} at best" if owed else f"level {level}"


def _shown(hand: Hand) -> str:
    return " ".join(map(str, hand)) or "nothing"


def _told(reading: Reading, target: HitTarget, rules: Rules) -> str:
    if not reading.dice:
        return "No dice are left: a failure of level 0."
    if reading.hits:
        return (
            f"{counted(reading.hits, 'hit')} on {faces(target)} x magnitude {reading.magnitude} "
            f"= level {reading.level}: {reading.grade(rules)} success."
        )
    return (
        f"No hit on {faces(target)}. Magnitude {reading.magnitude} x {dice(reading.dice)} "
        f"= level {reading.failure_level}: {reading.grade(rules)} failure."
    )


def retry(who: Entity, task: str) -> Term:
    """What an earlier failure at the same task adds."""
    return Term("retry", who.retries.get(key_in(who.retries, task), 0), ("retry_defence",))


def remember(table: Table, who: Entity, task: str, reading: Reading) -> None:
    """A graded failure makes the task harder next time, and a success wipes the slate."""
    if not reading.dice:
        return
    rules, retries = table.rules, dict(who.retries)
    earlier = retries.pop(key_in(retries, task), 0)
    more = rules.retry_defence[reading.step(rules)] + earlier * rules.retries_stack
    if more and not reading.hits:
        retries[task] = more
        table.say(
            f"A retry will face {more} more defence.",
            house=["retry_defence", "retries_stack" * bool(earlier)],
        )
    table.update(who, retries=retries)


def attempt(
    table: Table, who: Entity, effort: Effort, label: str, task: str, *terms: Term
) -> Reading:
    """An action against a defence that does not react. `task` is what a retry would repeat."""
    hand = roll(table, who, effort.spend, label)
    defence = [*terms, retry(who, task), *effort.terms]
    reading = resolve(table, hand, effort.hits or USUAL_HITS, defence, pick=effort.pick_dice)
    remember(table, who, task, reading)
    return reading


@action(standalone=True, by=ANYONE)
def check(
    table: Table,
    count: Annotated[int, Meta(ge=1, le=MOST_DICE)],
    *,
    defence: Count = 0,
    after: Literal["significant", "botched", "catastrophic"] | None = None,
    given: Circumstances = ORDINARY,
) -> Rolled:
    """Roll and read some dice, outside anyone's pool and turn.

    Args:
        count: How many d6.
        defence: How many dice the defence removes.
        after: The grade of the failure that this retries.

    Example:
        4 --defence 1
    """
    table.title(f"A check with {dice(count)}")
    again = table.rules.retry_defence[FAILURES.index(after)] if after else 0
    terms = [Term("given", defence), Term("retry", again, ("retry_defence",)), *given.terms]
    hand = table.roll(Faces(count, SIX), "Check")
    reading = resolve(table, hand, given.hits or USUAL_HITS, terms, pick=given.pick_dice)
    return Rolled.of(reading, table.rules)
