"""Every decision of a match is a pick among the legal options, whoever makes it."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from dantian.dice import Sum
from dantian.engine import GM, Policy
from dantian.games.seln.soccer import coach
from dantian.games.seln.soccer.pitch import Athlete, Pitch, Side
from dantian.games.seln.terms import ELEMENTS, Element, spoken

T = TypeVar("T")

COACH = "the built-in coach"
# A player under orders does these only when told to. The first option is to do nothing.
_ONLY_IF_ORDERED = ("move", "interfere")


def decide(
    pitch: Pitch,
    who: Athlete,
    topic: str,
    question: str,
    options: Mapping[str, T],
    advice: Callable[[], T],
    hint: Callable[[T], str] | None = None,
) -> T:
    """By an order if there is one, else by the coach, by chance or by asking."""
    table, side = pitch.table, who.side
    if order := who.orders.get(topic):
        if order in options:
            return options[order]
        if topic != "pay":
            told = f"{who.name}'s order ({spoken(topic, order)}) cannot be carried out."
            table.say(told, to=tuple(each.name for each in side.roster))
    offered = list(options.values())
    if len(offered) == 1:
        return offered[0]
    if who.ordered and topic in _ONLY_IF_ORDERED:
        return offered[0]
    if side.control == "random" and not who.ordered:
        table.assume("random legal play")
        with table.working():
            face = table.roll(Sum(1, len(offered)), f"{who.name} picks ({topic})", to=GM)
        return offered[face - 1]
    policy = Policy(COACH, lambda: list(options)[offered.index(advice())])
    if side.control == "coach" or who.ordered:
        return options[table.decide(who.sheet, options, policy)]
    pitch.save(deciding=who)
    labels = {label: hint(value) for label, value in options.items()} if hint else list(options)
    return options[table.pick(who.sheet, question, labels, topic=topic.split()[0], policy=policy)]


def captain(side: Side) -> Athlete:
    """Who is asked on behalf of a team: a player's character, if it has one."""
    return max(side.playing, key=lambda athlete: athlete.sheet.player)


def by_name(athletes: list[Athlete]) -> dict[str, Athlete]:
    return {athlete.name: athlete for athlete in athletes}


def or_no_one(athletes: list[Athlete]) -> dict[str, Athlete | None]:
    return {**by_name(athletes), "no one": None}


def pay(pitch: Pitch, who: Athlete, amount: int, why: str) -> None:
    """Pay Charge of any elements. The caller has made sure that there is enough."""
    before = dict(who.charge)
    for left in range(amount, 0, -1):
        held: dict[str, Element] = {e: e for e in ELEMENTS if who.charge[e]}
        if left == who.stamina:
            element = next(iter(held.values()))
        else:
            element = decide(
                pitch,
                who,
                "pay",
                f"{why}: which Charge pays? {left} to go.",
                held,
                lambda: coach.payment(who),
                lambda e: f"{who.charge[e]} left",
            )
        who.charge[element] -= 1
    if amount and pitch.table.narrating:
        paid = (
            f"{e.title()} {was} -> {now}"
            for e, was in before.items()
            if (now := who.charge[e]) != was
        )
        pitch.table.book(f"{who.name} pays {amount} Charge: {', '.join(paid)}.")
