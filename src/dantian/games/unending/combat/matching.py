"""A foe made to measure: the least changes that give the hero a wanted chance."""

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from dantian.chance.odds_text import assumptions_of
from dantian.chance.spread import Odds
from dantian.dice import TooWide
from dantian.engine import GM, Line, action
from dantian.errors import Invalid
from dantian.games.unending.combat.advice import guide_for, scratch
from dantian.games.unending.combat.guide import BEST
from dantian.games.unending.combat.lineup import Plan
from dantian.games.unending.combat.orders.phrasebook import Tactics
from dantian.games.unending.combat.tactic import Spared
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.names import fold, listed
from dantian.numbers import counted

if TYPE_CHECKING:
    from dantian.games.unending.combat.match_search import Found, Search
    from dantian.games.unending.combat.odds.outlook import Outlook

_WORSE = 0.1


class Change(Struct, frozen=True):
    change: str
    chance: float
    """The hero's, once it is made."""
    error: float
    command: str


class Matched(Struct, frozen=True):
    now: float
    changes: tuple[Change, ...]


@action(name="match", book="Combat", query=True, open=["chance", "tactic", "spare"])
def match_foe(
    table: Table,
    hero: Artist,
    foe: Artist,
    *,
    chance: Annotated[int, Meta(ge=1, le=99)] = 50,
    tactic: Tactics = (),
    spare: tuple[Spared, ...] = (),
) -> Matched:
    """Find the smallest changes to a foe's sheet that give a hero this chance in a duel.

    Args:
        hero: Whose chance it is.
        foe: Whose sheet may change.
        chance: The hero's chance of winning, in percent.
        tactic: How the hero will fight, such as the plan that won the vote. Otherwise they play
            their best.
        spare: Leave out "pills", or charges and limited "uses", unless an order names them.

    Example:
        "Lan Yue" "Gu Wen" --chance 60
    """
    if hero.name == foe.name:
        raise Invalid(f"Name a foe other than {hero.name}.", field="foe")
    table.confide(GM)
    table.title(f"Matching {foe.name} to {hero.name}")
    plan = Plan(tactic=tactic, spare=spare)
    guide = guide_for(scratch(table), (hero, foe), plan)
    search = _searched(table, hero, foe, plan, chance / 100)
    found, changes = search.changes(), []
    table.say(_verdict(search, hero.name, foe.name, chance))
    for _, edit, seen in found:
        command = Line.secret_edit(_address(table, foe), edit.assignments)
        changes.append(Change(edit.told, seen.chance, seen.error, command.text))
        table.say(f"With {edit.told} for {foe.name}, {hero.name} {_told('wins', seen)}.")
        table.show(command)
    if found and search.done and hero.name not in guide.lineup.read:
        _warn_of_greed(table, search, found[0], hero.name)
    if idle := search.so_far.idle:
        table.say(f"No modest change of {listed(idle, 'or')} alone comes near.")
    if unsolved := search.so_far.unsolved:
        table.say(f"A change of {listed(unsolved, 'or')} leads to a duel that cannot be solved.")
    if guide.gaps:
        table.say(f"These are only a guide, because {listed(guide.gaps)}.")
    style = f"{BEST} where the orders leave a choice" if guide.lineup.orders else BEST
    policies = style, *guide.lineup.orders, *guide.used, *filter(None, [guide.unused])
    for told in assumptions_of(Odds({}, policies=policies, start=guide.spent)):
        table.say(told)
    return Matched(search.so_far.now.chance, tuple(changes))


def _searched(table: Table, hero: Artist, foe: Artist, plan: Plan, wanted: float) -> "Search":
    """To its end or, in steps, until it has one more change to show."""
    from dantian.games.unending.combat.match_search import Search

    steps = table.world.steps
    try:
        search = Search(table, hero, foe, plan, wanted, steps.recall() if steps else None)
    except TooWide as wide:
        raise Invalid(f"These two cannot be matched, because {wide}.") from None
    before = len(search.so_far.tried)
    while not (search.done or (steps and (steps.hurried or len(search.so_far.tried) > before))):
        search.go_on()
    if steps:
        steps.keep(search.so_far, finished=search.done)
    return search


def _warn_of_greed(table: Table, search: "Search", found: "Found", hero: str) -> None:
    """A fair fight at best play can be hopeless as readers would play it."""
    with suppress(TooWide):
        greedy = search.if_greedy(found)
        if greedy and greedy.chance + greedy.error < found.seen.chance - _WORSE:
            table.say(
                f"That takes best play. Against {found.edit.told}, and picking whatever rolls "
                f"most, {hero} {_told('wins', greedy)}. To match the readers' own plan, give it "
                "as the tactic."
            )


def _address(table: Table, foe: Artist) -> str:
    """A technique or a wonder can have the same name."""
    namesakes = [name for _, name in table.world.every_key() if fold(name) == fold(foe.name)]
    return f"{Artist.section}:{foe.name}" if namesakes[1:] else foe.name


def _verdict(search: "Search", hero: str, foe: str, chance: int) -> str:
    standing = f"{hero} now {_told(f'beats {foe}', search.so_far.now)}"
    if search.will_do:
        return f"{standing}, which is near enough to {chance}% that nothing need change."
    if not (found := search.changes()):
        if search.done:
            return f"{standing}, and no modest change to {foe} brings that to {chance}%."
        return f"{standing}. Changes that bring that to {chance}% are still being looked for."
    these = f"any one of these {len(found)} changes" if found[1:] else "this change"
    how = f"to about {chance}%" if search.near() else f"as near to {chance}% as any that was tried"
    return f"{standing}, and {these} to {foe} brings that {how}."


def _told(deed: str, seen: "Outlook") -> str:
    if not 0.01 <= seen.chance <= 0.99:
        return f"{'nearly always' if seen.chance > 0.5 else 'hardly ever'} {deed}"
    within = f" (within {counted(math.ceil(100 * seen.error), 'point')})" if seen.error else ""
    return f"{deed} {seen.chance:.0%} of the time{within}"
