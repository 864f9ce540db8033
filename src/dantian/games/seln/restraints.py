"""Restraints: putting them on, and the four ways of getting them off."""

from typing import cast

from msgspec import Struct, structs

from dantian.dice import Sum
from dantian.engine import Term, action, total
from dantian.errors import Illegal, Way
from dantian.games.seln.belongings import gain_item, lose_item, require_spare, reveal, spare_copy
from dantian.games.seln.challenge import (
    Attempt,
    Challenge,
    Difficulty,
    judge,
    require_able,
    try_once,
)
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.rulings import OWN_EDGE, PLAIN, Ruling
from dantian.games.seln.sheets import Bond, Cultivator, Item, Restraint
from dantian.games.seln.terms import ELEMENTS, Element
from dantian.names import fold, listed

_BY_CHALLENGE = Way("take it off with a Challenge", action="seln.remove-restraint")


class Unbound(Attempt, frozen=True):
    removed: bool
    recovered: bool
    stuck: bool


class Worn(Struct, frozen=True):
    left: int
    broken: bool


@action(book="Restraints")
def restrain(
    table: Table,
    who: Cultivator,
    item: Item,
    *,
    element: Element | None = None,
    by: Cultivator | None = None,
) -> None:
    """Put a restraint on someone: it locks an element's Chakra and is a standing Penalty there.

    Args:
        who: Who is bound.
        item: The restraint.
        element: The element, if the item's sheet does not fix it.
        by: Who uses up a restraint of their own on this.

    Example:
        "Toll Captain" "Jade Shackle" --by Oren
    """
    table.title(f"{who} is bound by {item.name}", who)
    fixed = restraint_of(item, element).element
    if by:
        require_able(table, by)
        require_spare(by, item)
        lose_item(table, by, item)
    chosen = element or fixed or table.pick(by, "Which element is restrained?", ELEMENTS)
    bind(table, who, item, cast(Element, chosen))


def restraint_of(item: Item, element: Element | None) -> Restraint:
    """Refuse an item that is no restraint, or none for this element."""
    if not item.restraint:
        raise Illegal(f"{item.name} is no restraint.", Way("make it one", action="set"))
    if element and (fixed := item.restraint.element) and element != fixed:
        raise Illegal(f"{item.name} restrains only {fixed.title()}.", field="element")
    return item.restraint


def bind(table: Table, who: Cultivator, item: Item, element: Element | None = None) -> None:
    """With no element named anywhere, it takes the first that is still free."""
    who, rules, own = table.fresh(who), table.rules, item.restraint or Restraint()
    free = next((e for e in ELEMENTS if e not in who.restrained), ELEMENTS[0])
    usual = rules.restraint_difficulty * item.circle
    bond = Bond(
        item=item.name,
        element=own.element or element or free,
        penalty=rules.penalty if own.penalty is None else own.penalty,
        difficulty=usual if own.difficulty is None else own.difficulty,
    )
    table.say(
        f"{item.name} locks {who}'s {bond.element.title()} Chakra: Penalty {bond.penalty} "
        f"there, and Difficulty {bond.difficulty} to remove.",
        house=[
            own.penalty is None and Rules.penalty,
            own.difficulty is None and Rules.restraint_difficulty,
        ],
    )
    if any(old.worn for old in who.restraints):
        table.book("The wear on the other restraints is reset.")
    who = table.update(
        who, restraints=(*(structs.replace(b, worn=0) for b in who.restraints), bond)
    )
    reveal(table, item, who)
    if why := who.why_helpless(table):
        table.say(f"{who} {why}, and can take no Actions.")


@action(book="Restraints", by="who", open=[*OWN_EDGE, "at", "element"], offer=["at"])
def remove_restraint(
    table: Table,
    who: Cultivator,
    *,
    at: Cultivator | None = None,
    element: Element | None = None,
    after_combat: bool = False,
    ruling: Ruling = PLAIN,
) -> Unbound:
    """Challenge Fire, as an Action, to take a restraint off oneself or another.

    Args:
        who: Who tries.
        at: Who wears it, if someone else.
        element: Which restraint, if there are several.
        after_combat: The one try that harder restraints allow: at least the Standard Value, and a
            miss leaves it stuck. Once the Scene has ended, every try is this one.

    Example:
        Ilse --at Oren
    """
    wearer = at or who
    table.title(f"{who} works at a restraint{f' on {at.name}' if at else ''}", who, wearer)
    challenge = Challenge(table, who, ruling, "remove restraint")
    if after_combat and not table.rules.harder_restraints:
        raise Illegal("That try belongs to the house rule for harder restraints, which is off.")
    bond = _loose_bond(wearer, element)
    try_once(table, who, "free", wearer)
    after_combat = after_combat or (bond.outlasted and table.rules.harder_restraints)
    rolled = challenge.roll()
    counted = who.counting(table, "fire", *challenge.deeds)
    if after_combat and (standard := who.standard(table, "fire", counted)) > total(rolled):
        table.sum("Result", rolled)
        rolled = [Term("by Standard Value", standard, Rules.harder_restraints)]
    went = judge(table, rolled, Difficulty([Term("", bond.difficulty)]), ruling)
    recovered, stuck = went.outcome == "flourish", after_combat and not went.succeeded
    if went.succeeded:
        _swap(table, wearer, bond, None)
        table.say(f"{bond.item} comes off {'intact' if recovered else 'in pieces'}.")
    else:
        _swap(table, wearer, bond, structs.replace(bond, stuck=stuck))
        table.say(f"{bond.item} {'is stuck until help is found' if stuck else 'holds'}.")
    if recovered:
        gain_item(table, who, spare_copy(table, table.get(Item, bond.item)))
    return Unbound(*went.parts, went.succeeded, recovered, stuck)


@action(book="Restraints", by="who", open=["at", "element"], offer=["at"])
def wear_down(
    table: Table, who: Cultivator, *, at: Cultivator | None = None, element: Element | None = None
) -> Worn:
    """Spend an Action to take 1 from a restraint's counter, which is rolled the first time.

    Args:
        who: The wearer or an ally.
        at: Who wears it, if someone else.
        element: Which restraint, if there are several.

    Example:
        Ilse --at Oren
    """
    wearer = at or who
    table.title(f"{who} wears down a restraint{f' on {at.name}' if at else ''}", who, wearer)
    require_able(table, who)
    if wearer.camp != who.camp:
        raise Illegal("Only the wearer or an ally can wear it down.", _BY_CHALLENGE)
    bond = _loose_bond(wearer, element)
    try_once(table, who, "free", wearer)
    if bond.outlasted and table.rules.harder_restraints:
        raise Illegal(
            f"{bond.item} outlasted the Scene, which leaves one try at it.", _BY_CHALLENGE
        )
    counter = bond.counter or table.roll(Sum(table.get(Item, bond.item).circle, 4), "Counter")
    left = max(counter - bond.worn - 1, 0)
    worn = structs.replace(bond, counter=counter, worn=bond.worn + 1)
    _swap(table, wearer, bond, worn if left else None)
    table.say(f"{bond.item}: {left + 1} -> {left} of {counter}.{'' if left else ' It breaks.'}")
    return Worn(left, not left)


@action(title="{who} strains against a restraint", book="Restraints")
def burn_out(
    table: Table, who: Cultivator, *, element: Element | None = None, weaken: bool = False
) -> None:
    """One of the strongest foes burns out a restraint by sheer pressure, or weakens it.

    Args:
        who: A character whose might is "strongest".
        element: Which restraint, if there are several.
        weaken: Only lower its Penalty and its Difficulty.

    Example:
        "Toll Captain" --weaken
    """
    if who.might != "strongest":
        raise Illegal(f'Only the strongest can do that, and {who.name}\'s might is "{who.might}".')
    bond = _bond(who, element)
    if not weaken:
        _swap(table, who, bond, None)
        table.say(f"{bond.item} burns out.")
        return
    penalty, difficulty = (
        max(n - table.rules.weakening, 0) for n in (bond.penalty, bond.difficulty)
    )
    _swap(table, who, bond, structs.replace(bond, penalty=penalty, difficulty=difficulty))
    table.say(
        f"{bond.item} weakens: Penalty {bond.penalty} -> {penalty}, "
        f"Difficulty {bond.difficulty} -> {difficulty}.",
        house=Rules.weakening,
    )


@action(title="{who} is released", book="More difficult restraints")
def release(table: Table, who: Cultivator, *, element: Element | None = None) -> None:
    """Take a restraint off with no roll, as when help is found for one that is stuck.

    Args:
        who: Who wears it.
        element: Which restraint, if there are several.

    Example:
        Oren
    """
    bond = _bond(who, element)
    _swap(table, who, bond, None)
    table.say(f"{bond.item} comes off.")


def shed_restraints(table: Table) -> None:
    """At the end of a Scene, each side with someone who can act frees its own."""
    everyone, rules = table.all(Cultivator), table.rules

    def band(who: Cultivator) -> tuple[str, str]:
        return who.camp, "" if rules.freed_from_afar else fold(who.zone or "")

    bound = [who for who in everyone if not all(bond.stuck for bond in who.restraints)]
    needy = set(map(band, bound))
    able = {band(w) for w in everyone if band(w) in needy and not w.why_helpless(table)}
    for who in bound:
        with table.aside(who.seen_by(table)):
            _shed(table, who, helped=band(who) in able)


def _shed(table: Table, who: Cultivator, *, helped: bool) -> None:
    loose = listed(bond.item for bond in who.restraints if not bond.stuck)
    by_allies = who.why_helpless(table) and Rules.freed_from_afar
    if table.rules.harder_restraints:
        bonds = tuple(structs.replace(bond, outlasted=True) for bond in who.restraints)
        table.update(who, restraints=bonds)
        table.say(f"{who} still wears {loose}, with one try left.", house=Rules.harder_restraints)
    elif helped:
        table.update(who, restraints=tuple(bond for bond in who.restraints if bond.stuck))
        table.say(f"{who} is freed of {loose}.", house=by_allies)
    else:
        table.say(f"{who} still wears {loose}, with no one to help.", house=by_allies)


def _bond(who: Cultivator, element: Element | None) -> Bond:
    if element is None and len(who.restrained) > 1:
        bound = listed(e for e in ELEMENTS if e in who.restrained)
        cause = f"{who.name} wears restraints on {bound}."
        raise Illegal(cause, Way("say which", "element"), field="element")
    bonds = [bond for bond in who.restraints if element in (None, bond.element)]
    if not bonds:
        raise Illegal(
            f"{who.name} wears no restraint{f' on {element.title()}' if element else ''}."
        )
    return min(bonds, key=lambda bond: bond.stuck)


def _loose_bond(who: Cultivator, element: Element | None) -> Bond:
    if (bond := _bond(who, element)).stuck:
        cause = f"{bond.item} is stuck until help is found."
        raise Illegal(cause, Way("record that help", action="seln.release"))
    return bond


def _swap(table: Table, who: Cultivator, old: Bond, new: Bond | None) -> None:
    bonds = table.fresh(who).restraints
    at = bonds.index(old)
    table.update(who, restraints=(*bonds[:at], *([new] if new else []), *bonds[at + 1 :]))
