"""The Challenge: every roll of Ki in the game goes through here."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from dantian.dice import Sum
from dantian.engine import EVERYONE, GM, Audience
from dantian.games.seln.cultivator import Cultivator
from dantian.games.seln.elements import ATTRIBUTES, Element, Ki, Term
from dantian.games.seln.house import Rules, Table
from dantian.games.seln.rulings import PLAIN, Edge, Outcome, Ruling
from dantian.games.seln.stocks import shift_bonus_ki

_MARGINS = {"flourish": "flourish_margin", "disaster": "disaster_margin"}


class Difficulty(NamedTuple):
    terms: Sequence[Term]
    to: Audience = EVERYONE


class Attempt(Struct, frozen=True):
    total: int
    difficulty: int
    outcome: Outcome

    @property
    def succeeded(self) -> bool:
        return self.outcome in ("success", "flourish")

    @property
    def parts(self) -> tuple[int, int, Outcome]:
        """What the result of an action that extends this begins with."""
        return self.total, self.difficulty, self.outcome


class Rolled(NamedTuple):
    total: int
    terms: Sequence[Term]


def named_difficulty(table: Table, given: int | None, what: str = "Difficulty") -> int:
    return table.number(None, f"What is the {what}?") if given is None else given


def opposition(table: Table, foe: Cultivator, element: Element) -> Term:
    """The Difficulty of a Challenge against a person."""
    why = f"({foe.name}'s {element.title()}{', restrained' * (element in foe.restrained)})"
    if table.rules.opposition == "Standard Value":
        return Term(foe.standard(table, element), why, "opposition")
    with table.aside(foe.privy):
        rolled = roll(table, foe, element, f"{foe.name} opposes")
        tell(table, rolled)
    return Term(rolled.total, why, "opposition")


def applying(*terms: tuple[object, int, str]) -> list[Term]:
    """The terms whose condition holds."""
    return [Term(value, why) for holds, value, why in terms if holds]


def throw(
    table: Table, ki: Ki, bonus_ki: int, label: str, terms: Iterable[Term], *, twice: bool = False
) -> Rolled:
    """Roll some Ki and add the terms. With no Ki at all the result is 0."""
    dice = ki.dice + bonus_ki * table.rules.bonus_ki_dice
    if not dice:
        return Rolled(0, [Term(0, "with no Ki")])
    faces = table.roll(Sum(dice, ki.sides), label)
    if twice:
        faces = max(faces, table.roll(Sum(dice, ki.sides), f"{label} again"))
    first = Term(faces, "(the better roll)" * twice, "bonus_ki_dice" if bonus_ki else "")
    terms = [first, *(term for term in terms if term.value)]
    return Rolled(sum(term.value for term in terms), terms)


def roll(
    table: Table,
    who: Cultivator,
    element: Element,
    label: str = "",
    edge: Edge = PLAIN,
    extras: Iterable[Term] = (),
    *,
    gifted_ki: int = 0,
    twice: bool = False,
) -> Rolled:
    """A character's result in an element, with all that their sheet brings to it."""
    who = table.fresh(who)
    ki = who.ki[element]
    terms = [Term(ki.attribute, ATTRIBUTES[element]), *who.lasting(table, element, rolled=True)]
    terms += [*extras, *edge.terms(table.rules)]
    if who.next_penalty:
        terms.append(Term(-who.next_penalty, "carried Penalty"))
        table.update(who, next_penalty=0)
    if edge.bonus_ki:
        shift_bonus_ki(table, who, -edge.bonus_ki)
    return throw(table, ki, edge.bonus_ki + gifted_ki, label or element.title(), terms, twice=twice)


def outcome_of(rules: Rules, total: int, difficulty: int) -> Outcome:
    if total >= difficulty:
        return "flourish" if total - difficulty >= rules.flourish_margin else "success"
    return "disaster" if difficulty - total >= rules.disaster_margin else "failure"


def judge(table: Table, rolled: Rolled, difficulty: Difficulty, ruling: Ruling = PLAIN) -> Attempt:
    """Hold a result against a Difficulty, and tell how it went."""
    target = sum(term.value for term in difficulty.terms)
    outcome = ruling.outcome or outcome_of(table.rules, rolled.total, target)
    to = GM if ruling.hide_difficulty or not table.rules.open_difficulties else difficulty.to
    if to != EVERYONE:
        table.conceal("difficulty", to=to)
    if table.narrating:
        against = f" against {target}" if to == EVERYONE else ""
        if not against or len(difficulty.terms) > 1 or difficulty.terms[0].why:
            houses = [term.house for term in difficulty.terms]
            table.say(f"Difficulty {working(difficulty.terms)}", to=to, house=houses)
        margin = "" if ruling.outcome else _MARGINS.get(outcome, "")
        tell(table, rolled, f"{against}: {verdict(outcome, ruling.outcome)}", margin)
    return Attempt(rolled.total, target, outcome)


def attempt(
    table: Table,
    who: Cultivator,
    difficulty: Difficulty,
    ruling: Ruling,
    extras: Iterable[Term] = (),
    *,
    twice: bool = False,
) -> Attempt:
    """Challenge Fire, as nearly everything in this chapter does."""
    rolled = roll(table, who, "fire", "", ruling, extras, twice=twice)
    return judge(table, rolled, difficulty, ruling)


def verdict(outcome: Outcome, ruled: Outcome | None) -> str:
    return outcome.title() + (", by the storyteller's ruling" if ruled else "")


def tell(table: Table, rolled: Rolled, ending: str = "", house: str = "") -> None:
    houses = [*(term.house for term in rolled.terms), house]
    table.say(f"Result {working(rolled.terms)}{ending}", house=houses)


def working(terms: Sequence[Term]) -> str:
    """A sum with every term shown: "12 + 5 Drive - 2 mud = 15"."""
    first, *rest = terms
    parts = [f"{first.value} {first.why}"]
    parts += [f"{'-' if term.value < 0 else '+'} {abs(term.value)} {term.why}" for term in rest]
    total = [f"= {sum(term.value for term in terms)}"] if rest else []
    return " ".join(part.strip() for part in parts + total)
