"""The actions that the chapter assumes: plain Challenges, stocks, Chakra and gifts."""

from typing import Annotated

from msgspec import Struct

from dantian.engine import ANYONE, Count, From, Name, Positive, Ref, action
from dantian.errors import Illegal, Invalid
from dantian.games.seln import stocks
from dantian.games.seln.challenge import (
    Attempt,
    Difficulty,
    Ruling,
    announce,
    applying,
    judge,
    named_difficulty,
    opposition,
    require_able,
    require_bonus_ki,
    roll,
    throw,
)
from dantian.games.seln.cultivator import Cultivator, without
from dantian.games.seln.elements import Element, Ki, Term
from dantian.games.seln.engineering import Construct
from dantian.games.seln.gear import Item, gain_item, lose_item, require_held, require_spare
from dantian.games.seln.martial import Art
from dantian.games.seln.rules import Table
from dantian.names import match


class Standard(Struct, frozen=True):
    standard: int


@action(by="who", open=["bonus_ki", "against", "at"], standalone=True)
def challenge(
    table: Table,
    who: Ki | Annotated[str, Ref("characters")],
    element: Element = "fire",
    *,
    difficulty: int | None = None,
    against: Cultivator | None = None,
    at: Construct | None = None,
    exposure: bool = False,
    passive: bool = False,
    ruling: Ruling,
) -> Attempt:
    """Challenge an element: a character's, or bare Ki such as 3d8+5.

    Args:
        who: The character, or the Ki to roll.
        element: The character's element.
        difficulty: The number to meet. Without it the storyteller is asked.
        against: A person, whose Standard Value is then the Difficulty.
        at: An object acted upon. With its weak point found, roll twice and keep the better.
        exposure: It resists exhaustion or exposure, which following a ley line helps.
        passive: It is no Action, so even the helpless roll it.

    Example:
        3d8+5 --difficulty 17
        Ilse water --against "Toll Captain" --modifier "old favour=2"
    """
    if against and difficulty is not None:
        raise Invalid("Give --difficulty or --against, not both.")
    roller = table.get(Cultivator, who) if isinstance(who, str) else None
    if roller:
        announce(table, roller, f"Challenges {element.title()}")
        require_bonus_ki(roller, ruling) if passive else require_able(table, roller, ruling)
    table.title(f"Challenge {who}")
    if against:
        target = Difficulty([opposition(table, against, element)], against.private)
    else:
        target = Difficulty([Term(named_difficulty(table, difficulty))])
    if isinstance(who, Ki):
        terms = [Term(who.attribute), *ruling.terms(table.rules)]
        return judge(table, throw(table, who, ruling.bonus_ki, "Ki", terms), target, ruling)
    assert roller
    extras = applying((exposure and roller.following, roller.circle, "ley line"))
    twice = bool(at and at.name in roller.weak_points)
    return judge(
        table, roll(table, roller, element, "", ruling, extras, twice=twice), target, ruling
    )


@action(by=ANYONE, query=True, standalone=True)
def standard(table: Table, ki: Ki) -> Standard:
    """Work out a Standard Value: half of each die, and the flat bonus.

    Args:
        ki: The dice and the bonus.

    Example:
        3d8+5
    """
    table.title(f"Standard Value of {ki}")
    table.say(str(ki.standard))
    return Standard(ki.standard)


@action(by="who")
def spend(table: Table, who: Cultivator, element: Element, amount: Positive = 1) -> None:
    """Spend Charge, on an Art or anything else outside this chapter.

    Args:
        who: Whose Charge.
        element: Its element.
        amount: How much.

    Example:
        Ilse fire 2
    """
    announce(table, who, f"spends {element.title()} Charge")
    if amount > who.charge[element]:
        raise Illegal(
            f"{who.name} has {who.charge[element]} {element.title()} Charge, not {amount}. "
            "It refills with `seln next scene`."
        )
    stocks.shift_charge(table, who, element, -amount)


@action()
def damage(table: Table, who: Cultivator, amount: Positive) -> None:
    """Deal damage, which comes off Aura before Health.

    Args:
        who: Who is hurt.
        amount: How much.

    Example:
        Ilse 3
    """
    announce(table, who, "is hurt")
    stocks.hurt(table, who, amount)


@action()
def give(
    table: Table,
    who: Cultivator,
    item: Item | None = None,
    *,
    from_: Cultivator | None = None,
    reagent: tuple[Name, ...] = (),
    bonus_ki: Count = 0,
) -> None:
    """Give a character an item, reagents or Bonus Ki.

    Args:
        who: Who gains.
        item: The item.
        from_: Who loses the item, by gift or theft. Without it the item is a new copy.
        reagent: One of this reagent.
        bonus_ki: This many Bonus Ki.

    Example:
        Ilse "Captain's Glaive" --from "Toll Captain"
        Ilse --reagent "Lamp Oil" --bonus-ki 1
    """
    announce(table, who, "gains something")
    if not (item or reagent or bonus_ki) or (from_ and not item):
        raise Invalid("Name an item, a --reagent or some --bonus-ki. --from goes with an item.")
    if item and from_:
        require_held(from_, item)
        lose_item(table, from_, item)
        table.say(f"{from_.name} no longer holds {item.name}.", to=from_.private)
    if item:
        with table.aside(item.seen_by(table) if item.hidden else who.private):
            gain_item(table, who, item)
    for name in reagent:
        stocks.shift_reagent(table, who, name, 1)
    if bonus_ki:
        stocks.shift_bonus_ki(table, who, bonus_ki)
    table.confide(from_.private if from_ and from_.player else who.private)


@action()
def sync(table: Table, who: Cultivator, thing: Art | Item, element: Element) -> None:
    """Sync an Art or a held item to a Chakra, so that it is in use and its bonus counts.

    Args:
        who: Whose Chakra.
        thing: The Art or item.
        element: The Chakra's element.

    Example:
        Ilse "Brass Astrolabe" air
    """
    announce(table, who, f"syncs {thing.name}")
    table.confide(who.private)
    held = who.synced.get(element, ())
    if any(thing.name in names for names in who.synced.values()):
        raise Illegal(f"{thing.name} is already synced. Free it with `seln unsync`.")
    if isinstance(thing, Item):
        require_spare(who, thing)
    if element in who.restrained:
        raise Illegal(f"A restraint locks {who.name}'s {element.title()} Chakra. Remove it first.")
    if element in who.chakra and len(held) >= who.chakra[element]:
        raise Illegal(f"{who.name} has no {element.title()} Chakra free. Use `seln unsync`.")
    table.update(who, synced=who.synced | {element: (*held, thing.name)})
    table.say(f"It is in use, on a Chakra of {element.title()}.")


@action(by="who")
def unsync(table: Table, who: Cultivator, thing: Annotated[str, From("items")]) -> None:
    """Stop using an Art or an item.

    Args:
        who: Whose Chakra.
        thing: The Art or item.

    Example:
        Ilse "Smith's Gloves"
    """
    chakra = {name: element for element, names in who.synced.items() for name in names}
    name = match(thing, chakra, "synced Art or item")
    announce(table, who, f"unsyncs {name}")
    table.confide(who.private)
    if (element := chakra[name]) in who.restrained:
        raise Illegal(f"A restraint locks {who.name}'s {element.title()} Chakra. Remove it first.")
    table.update(who, synced=who.synced | {element: without(who.synced[element], name)})
    table.say("It is no longer in use.")
