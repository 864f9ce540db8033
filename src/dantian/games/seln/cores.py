"""Identify Cores, where a false reading has to look just like a true one."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, structs

from dantian.engine import EVERYONE, GM, Name, Term, action
from dantian.errors import Illegal
from dantian.games.seln.belongings import holders_near, reveal, single_out
from dantian.games.seln.challenge import Attempt, Challenge, Difficulty, applying
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.rulings import OWN_EDGE, PLAIN, Ruling
from dantian.games.seln.sheets import Clock, Cultivator, Item, Reading
from dantian.names import listed, same

_LEAST_DISGUISE = 5
_STOCK_CORES = (
    *("Reach", "Cursed", "Concealed", "Metal Cutter", "Returning", "Featherlight"),
    *("Thirsting", "Brittle", "Warding", "Silent", "Venomous", "Unbreaking"),
)


class Identified(Attempt, frozen=True):
    count: int | None = None
    cores: tuple[str, ...] = ()
    signature: str | None = None


@action(book="Identify Cores", by="who", open=OWN_EDGE)
def identify_cores(
    table: Table,
    who: Cultivator,
    item: Item,
    *,
    legendary: bool = False,
    marked: bool = False,
    recently_used: bool = False,
    blooded: bool = False,
    common: bool = False,
    counterfeited: bool = False,
    disguised: Annotated[int, Meta(ge=5)] | None = None,
    false_reading: Name | None = None,
    ruling: Ruling = PLAIN,
) -> Identified:
    """Read the Cores of an item, for one's whole side. Players see neither dice nor outcome.

    Args:
        who: Who inspects it.
        item: The item. Of several copies it is their own, or else an ally's.
        legendary: It is renowned in legend: -10.
        marked: It bears well-known markings: -5.
        recently_used: It was used lately: -5.
        blooded: It drew blood in the last day: -10.
        common: It is unremarkable: +5.
        counterfeited: Many counterfeits are about: +10.
        disguised: What its Disguised Core adds, if its sheet does not say.
        false_reading: The Core that a Disaster seems to find.

    Example:
        Ilse "Grandmother's Needle" --marked
    """
    table.title(f"{who} inspects {item.name}", who)
    table.confide(who.allies(table))
    challenge = Challenge(table, who, ruling, "identify cores", at=item)
    today = table.the(Clock).day
    if item.inspected == today and item.name not in who.inspecting:
        raise Illegal(f"Someone else has inspected {item.name} today. Only one may in a day.")
    disguise = disguised or item.disguised or 0
    if not disguise and same("Disguised", item.cores):
        disguise = _LEAST_DISGUISE
    terms = [Term(f"(Circle {item.circle})", 10 * item.circle)]
    terms += applying(
        (legendary, -10, "legendary"),
        (marked, -5, "marked"),
        (recently_used, -5, "recently used"),
        (blooded, -10, "blooded"),
        (common, 5, "common"),
        (counterfeited, 10, "counterfeited"),
        (disguise, disguise, "Disguised"),
    )
    witnesses = EVERYONE if table.rules.open_readings else GM
    table.conceal("total", "outcome", to=witnesses)
    with table.aside(witnesses):
        went = challenge.against(
            Difficulty(terms, GM), Term("for earlier attempts", -item.attempts)
        )
    if holders := holders_near(table, item, who):
        item = single_out(table, holders[0], item)
    table.update(item, attempts=item.attempts + 1, inspected=today)
    table.put(who, Cultivator.inspecting, item.name)
    reveal(table, item, who)
    if went.outcome == "failure":
        table.say("Nothing can be made out, not even how many Cores there are.")
        return Identified(*went.parts)
    before = item.readings.get(who.camp)
    if went.outcome == "disaster":
        worded = (false_reading,) if false_reading else ()
        reading = _misread(item, before, [*worded, *item.false_reading, *_decoys(table, who, went)])
    elif went.outcome == "success":
        reading = _one_more(item, before or Reading(0))
    else:
        reading = Reading(len(item.cores), item.cores, item.last_wielder)
    table.update(item, readings=item.readings | {who.camp: reading})
    table.say(f"{item.name} has {reading}.", house=Rules.open_readings)
    if false := [core for core in reading.cores if core not in item.cores]:
        table.say(f"False: {listed(false)}. In truth: {listed(item.cores)}.", to=GM)
    signature = reading.signature or None
    return Identified(*went.parts, reading.count, reading.cores, signature)


def _decoys(table: Table, who: Cultivator, went: Attempt) -> Iterator[str]:
    """Other Cores' names: those that the side has read, since an unread one is still a secret."""
    readings = [item.readings[who.camp] for item in table.all(Item) if who.camp in item.readings]
    read = tuple(dict.fromkeys(core for reading in readings for core in reading.cores))
    for names in (read, _STOCK_CORES):
        # The hidden result varies the choice, so that a Disaster draws no more dice than a Success.
        start = went.total % max(len(names), 1)
        yield from (*names[start:], *names[:start])


def _misread(item: Item, before: Reading | None, lies: list[str]) -> Reading:
    # The count stays true where it can, so that no later reading contradicts it.
    before = before or Reading(max(len(item.cores), 1))
    fresh = [lie for lie in lies if not same(lie, (*item.cores, *before.cores))]
    return structs.replace(before, cores=(*before.cores, *fresh[:1])[: before.count])


def _one_more(item: Item, before: Reading) -> Reading:
    """The next true Core. A false one is given up only when the count leaves it no room."""
    believed = [*before.cores, *[core for core in item.cores if core not in before.cores][:1]]
    for false in [core for core in believed if core not in item.cores]:
        if len(believed) > len(item.cores):
            believed.remove(false)
    return Reading(len(item.cores), tuple(believed), before.signature)
