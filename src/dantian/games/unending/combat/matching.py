"""A foe made to measure: the least changes that give the hero a wanted chance."""

import math
import shlex
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from dantian.dice import TooWide
from dantian.engine import GM, Line, action
from dantian.errors import Invalid
from dantian.games.unending.combat.advice import guide_for, scratch
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.names import listed
from dantian.numbers import counted

if TYPE_CHECKING:
    from dantian.games.unending.combat.odds.outlook import Outlook


class Change(Struct, frozen=True):
    change: str
    chance: float
    """The hero's, once it is made."""
    error: float
    command: str


class Matched(Struct, frozen=True):
    now: float
    changes: tuple[Change, ...]


@action(name="match", book="Combat", query=True, open=["chance"])
def match_foe(
    table: Table, hero: Artist, foe: Artist, *, chance: Annotated[int, Meta(ge=1, le=99)] = 50
) -> Matched:
    """Find the smallest changes to a foe's sheet that give a hero this chance in a duel.

    Args:
        hero: Whose chance it is.
        foe: Whose sheet may change.
        chance: The hero's chance of winning, in percent.

    Example:
        "Lan Yue" "Gu Wen" --chance 60
    """
    from dantian.games.unending.combat.match_search import NEAR_ENOUGH, WORTH_SHOWING, Search

    table.confide(GM)
    table.title(f"Matching {foe.name} to {hero.name}")
    guide = guide_for(scratch(table), (hero, foe))
    try:
        search = Search(table, hero, foe, chance / 100)
    except TooWide as wide:
        raise Invalid(f"These two cannot be matched, because {wide}.") from None
    standing = f"{hero.name} now {_told(f'beats {foe.name}', search.now)}"
    changes = []
    if search.miss(search.now) <= NEAR_ENOUGH:
        table.say(f"{standing}, which is near enough to {chance}% that nothing need change.")
    elif found := search.changes():
        these = "any one of these changes" if found[1:] else "this change"
        close = all(search.miss(each.seen) <= WORTH_SHOWING for each in found)
        how = f"to about {chance}%" if close else f"as near to {chance}% as one step can"
        table.say(f"{standing}, and {these} to {foe.name} brings that {how}.")
        for _, edit, seen in found:
            command = shlex.join(["set", foe.name, *edit.assignments])
            changes.append(Change(edit.told, seen.chance, seen.error, command))
            table.say(f"With {edit.told}, {hero.name} {_told('wins', seen)}.")
            table.show(Line(command, runs=True))
        if search.idle:
            table.say(f"No modest change of {listed(search.idle, 'or')} alone comes near.")
    else:
        table.say(f"{standing}, and no modest change to {foe.name} brings that to {chance}%.")
        table.say(f"It tried {listed(dial.name for dial in search.dials)}.")
    if guide.gaps:
        table.say(f"These are only a guide, because {listed(guide.gaps)}.")
    table.say(f"Assumes: {'; '.join(['best play', *guide.used, *filter(None, [guide.unused])])}.")
    if guide.spent:
        table.say(f"This is not a fresh start: {guide.spent}.")
    return Matched(search.now.chance, tuple(changes))


def _told(deed: str, seen: "Outlook") -> str:
    if not 0.01 <= seen.chance <= 0.99:
        return f"{'nearly always' if seen.chance > 0.5 else 'hardly ever'} {deed}"
    within = f" (within {counted(math.ceil(100 * seen.error), 'point')})" if seen.error else ""
    return f"{deed} {seen.chance:.0%} of the time{within}"
