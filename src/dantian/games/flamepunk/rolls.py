"""An action's roll: spend dice, let the defence remove some, and read the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Final, Literal, Self

from msgspec import Meta, Struct, structs

from dantian.dice import MOST_DICE, Faces
from dantian.engine import (
    ANYONE,
    Among,
    Bearing,
    Count,
    Modifier,
    Options,
    Policy,
    Positive,
    Source,
    Term,
    action,
    call_on,
    invocable,
    knows,
    terms,
    total,
    use_up,
)
from dantian.games.flamepunk.effects import (
    DAMAGE,
    DEFENCE,
    DICE,
    DIFFICULTY,
    HITS,
    MULTIPLY,
    OPPOSED,
    UNOPPOSED,
)
from dantian.games.flamepunk.hands import Reading, defended, read, weakest, without
from dantian.games.flamepunk.rounds import actor, engage, in_hand
from dantian.games.flamepunk.rules import Rules, Table
from dantian.games.flamepunk.sheets import UNDEFENDED, Entity, Reflex, Retry
from dantian.games.flamepunk.terms import (
    FAILURES,
    SIX,
    USUAL_HITS,
    Hand,
    HitTarget,
    dice,
    faces,
    wording,
)
from dantian.games.flamepunk.traits import as_foe, effects_on
from dantian.numbers import counted

REMOVALS: Final = {
    "lowest-level": "the dice that go leave the lowest level",
    "highest-faces": "the highest dice go",
}
"""How odds name each way of removing dice."""


def roll_names(table: Table) -> list[str]:
    known = (entity for entity in table.all(Entity) if knows(entity, "attacks"))
    return [*OPPOSED, *UNOPPOSED, *(trait.name for entity in known for trait in entity.attacks)]


def _invocable(table: Table, given: Mapping[str, Any]) -> list[Source]:
    return invocable(table, who, who.traits) if (who := actor(given)) else []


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
        invoke: A trait or an ongoing effect to call on, which spends one of its uses.
    """

    spend: Annotated[Positive, Among(in_hand)]
    invoke: tuple[Annotated[str, Among(_invocable)], ...] = ()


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


class Task(Struct, frozen=True):
    """What a roll is for."""

    rolls: tuple[str, ...]
    """The words that an effect can be on."""
    retry: Retry
    """What makes a later roll the same task."""
    defence: Sequence[Term] = ()
    against: Entity | None = None
    hits: HitTarget = USUAL_HITS


@dataclass(frozen=True)
class Footing:
    """All that bears on one roll, before its dice and before any reflex."""

    hits: HitTarget
    defence: list[Term]
    own: Sequence[Bearing] = ()
    """The roller's effects."""
    opposing: Sequence[Bearing] = ()
    """The defender's."""

    def dice(self, spend: int) -> int:
        return max(spend + total(terms(self.own, DICE.key)), 0)

    def removed(self, reflex: Reflex) -> int:
        return max(reflex.removes + total(self.defence), 0)


def footing(
    table: Table, who: Entity, task: Task, given: Circumstances, called: Iterable[Source] = ()
) -> Footing:
    foe = task.against
    # Conditions test the pool as it was when the action was declared.
    who = structs.replace(table.fresh(who), pool=who.pool)
    own = effects_on(table, who, task.rolls, foe, called)
    opposing = effects_on(table, foe, task.rolls, who) if foe else []
    resistance = foe.resistance if foe and table.rules.resistance == "dice" else 0
    defence = [
        *task.defence,
        Term("resistance", resistance, Rules.resistance),
        *terms(opposing, DEFENCE.key),
        *terms(own, DIFFICULTY.key),
        Term("retry", _earlier(who, task.retry), Rules.retry_defence),
        *given.terms,
    ]
    lowest = min((term.value for term in terms(own, HITS.key)), default=None)
    hits = given.hits or (tuple(range(lowest, SIX + 1)) if lowest else task.hits)
    return Footing(hits, defence, own, opposing)


def commit(
    table: Table, who: Entity, effort: Effort, rolls: Sequence[str], foe: Entity | None = None
) -> list[Source]:
    """Pay for a roll, and give what it invoked. This is the last to refuse, so questions follow."""
    engage(table, who, effort.spend, foe)
    idle = () if rolls[0] == "attack" else (DAMAGE, MULTIPLY)
    return call_on(table, who, who.traits, effort.invoke, rolls, against=as_foe(foe), idle=idle)


def roll(table: Table, who: Entity | None, stance: Footing, spend: int, label: str) -> Hand:
    if more := terms(stance.own, DICE.key):
        table.sum("Dice", [Term("spent", spend), *more], least=0)
    for source in terms(stance.own, HITS.key):
        table.say(f"{source.label}: {source.value}s and up hit.")
    count = stance.dice(spend)
    hits = set(stance.hits)
    lowest = min(hits, default=0)
    target = lowest if hits == set(range(lowest, SIX + 1)) else 0
    if who:
        use_up(table, who, stance.own)
    return table.roll(Faces(count, SIX, target), label) if count else ()


def react(
    table: Table, defender: Entity, to: str, hints: Mapping[str, str], policy: Policy[str]
) -> Reflex:
    """Ask for one reflexive defence, and pay for it."""
    reflexes = {reflex.name: reflex for reflex in defender.answers(table.rules)}
    if len(reflexes) == 1:
        return UNDEFENDED
    options = {name: hints.get(name, "") for name in reflexes}
    answer = table.pick(defender, f"Defend against {to}?", options, topic="defence", policy=policy)
    if (reflex := reflexes[answer]) is UNDEFENDED:
        table.work(f"{defender} does not defend.")
    else:
        table.gain(defender, Entity.pool, -reflex.cost, why=reflex.name, house=reflex.house)
    return reflex


def resolve(
    table: Table,
    hand: Hand,
    stance: Footing,
    *,
    pick: bool,
    defender: Entity | None = None,
    reflex: Reflex = UNDEFENDED,
) -> Reading:
    """Apply a defence to rolled dice, and tell what is left. With no defender, the GM defends."""
    rules, defence = table.rules, stance.removed(reflex)
    if felt := [t for t in (Term(reflex.name, reflex.removes), *stance.defence) if t.value]:
        table.sum("Defence", felt, least=0, outcome=any(term.value for term in stance.defence))
    choice = 0 < defence < len(hand)
    if choice and (pick or (defender and defender.picks_dice) or rules.removal == "ask"):
        left, choice = _named_dice(table, hand, stance.hits, defence, defender), False
    else:
        left = defended(hand, stance.hits, defence, rules)
    if choice:
        table.assume(REMOVALS[rules.removal])
    reading = read(left, stance.hits)
    if table.narrating:
        by = "" if reflex is UNDEFENDED else f", with {reflex.name},"
        leaves = f"Defence {defence}{by} leaves {_shown(left)}. " if defence else ""
        house = [choice and Rules.removal, rules.grades != Rules().grades and Rules.grades]
        table.say(leaves + _told(reading, stance.hits, rules), house=house)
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
        return "With no dice, it is a failure of level 0."
    if reading.hits:
        return (
            f"{counted(reading.hits, 'hit')} on {faces(target)} x magnitude {reading.magnitude} "
            f"= level {reading.level}: {reading.grade(rules)} success."
        )
    return (
        f"No hit on {faces(target)}. Magnitude {reading.magnitude} x {dice(reading.dice)} "
        f"= level {reading.failure_level}: {reading.grade(rules)} failure."
    )


def _same(one: Retry, other: Retry) -> bool:
    return wording(str(one)) == wording(str(other))


def _earlier(who: Entity, task: Retry) -> int:
    failed = who.failures if knows(who, "retries") else ()
    return next((each.defence for each in failed if _same(each, task)), 0)


def remember(table: Table, who: Entity, task: Retry, reading: Reading) -> None:
    """A graded failure makes the task harder next time, and a success wipes the slate."""
    if not reading.dice:
        return
    rules, earlier = table.rules, _earlier(who, task)
    retries = [each for each in who.failures if not _same(each, task)]
    graded = rules.retry_defence[reading.step(rules)]
    more = graded + earlier if rules.retries_stack else max(graded, earlier)
    if more and not reading.hits:
        retries.append(structs.replace(task, defence=more))
        house = [Rules.retry_defence, earlier and Rules.retries_stack]
        table.book(f"A retry will face {more} more defence.", house=house)
    table.update(who, retries=tuple(retries))


def attempt(
    table: Table, who: Entity, task: Task, effort: Effort, called: Iterable[Source], label: str
) -> Reading:
    """Roll for anything but an attack."""
    stance = footing(table, who, task, effort, called)
    hand, foe, reflex = roll(table, who, stance, effort.spend, label), task.against, UNDEFENDED
    if foe and table.rules.any_reflex:
        reflex = _resist(table, foe, hand, stance, f"{who.name}'s {task.rolls[0]}")
    reading = resolve(table, hand, stance, pick=effort.pick_dice, defender=foe, reflex=reflex)
    remember(table, who, task.retry, reading)
    return reading


def _resist(table: Table, foe: Entity, hand: Hand, stance: Footing, deed: str) -> Reflex:
    def stops(reflex: Reflex) -> bool:
        left = defended(hand, stance.hits, stance.removed(reflex), table.rules)
        return not read(left, stance.hits).hits

    answers = foe.answers(table.rules)
    enough = [reflex for reflex in reversed(answers) if stops(reflex)]
    best = min(enough, key=lambda reflex: reflex.cost, default=UNDEFENDED)
    hints = {
        each.name: f"it {'fails' if each in enough else 'succeeds'}"
        + (f", costs {dice(each.cost)}" if each.cost else "")
        + (" (advised)" if each is best else "")
        for each in answers
    }
    policy = Policy("the cheapest defence that stops it is used", lambda: best.name)
    return react(table, foe, deed, hints, policy)


@action(book="Attack Rolls, Defences, Damage", standalone=True, by=ANYONE)
def check(
    table: Table,
    count: Annotated[int, Meta(ge=1, le=MOST_DICE)],
    *,
    defence: Count = 0,
    after: Literal["significant", "botched", "catastrophic"] | None = None,
    given: Circumstances = ORDINARY,
) -> Rolled:
    """Roll and read some dice, outside anyone's pool and turn. No effect bears on it.

    Args:
        count: How many d6.
        defence: How many dice the defence removes.
        after: The grade of the failure that this retries.

    Example:
        4 --defence 1
    """
    table.title(f"A check with {dice(count)}")
    again = table.rules.retry_defence[FAILURES.index(after)] if after else 0
    against = [
        Term("for the task", defence),
        Term("retry", again, Rules.retry_defence),
        *given.terms,
    ]
    stance = Footing(given.hits or USUAL_HITS, against)
    reading = resolve(
        table, roll(table, None, stance, count, "Check"), stance, pick=given.pick_dice
    )
    return Rolled.of(reading, table.rules)
