"""Skill checks, and the goals that their successes are banked toward."""

from itertools import repeat
from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import From, Name, Positive, action, holding
from dantian.errors import Illegal, Invalid, Way
from dantian.games.unending.effects import Modifier
from dantian.games.unending.invoking import call_on, rolls
from dantian.games.unending.rolls import (
    NO_EXTRAS,
    Extras,
    Throw,
    check_throw,
    pool_throw,
    skill_named,
)
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Goal
from dantian.games.unending.skills import gain_levels, is_capped, practise
from dantian.games.unending.stress import check_able, helpless
from dantian.games.unending.terms import Times, progress
from dantian.names import match, same
from dantian.numbers import counted


class Checked(Struct, frozen=True):
    successes: int
    skilled: bool
    reached: bool | None
    """Whether the goal, the next level or the number needed was reached, or the opponent beaten."""
    margin: int | None = None
    """Their successes less the opponent's."""


@action(book="Skills", by="artist", open=["unskilled", "toward", "practice", "trait"])
def check(
    table: Table,
    artist: Artist,
    skill: Annotated[Name, From("skills")],
    *,
    unskilled: bool = False,
    times: Times = 1,
    need: Positive | None = None,
    toward: Annotated[Goal | None, From("goals")] = None,
    practice: bool = False,
    against: Artist | None = None,
    with_: Annotated[Name | None, From("skills", of="against")] = None,
    their_trait: Annotated[tuple[str, ...], From("traits", "charms", of="against")] = (),
    their_modifier: tuple[Modifier, ...] = (),
    extras: Extras = NO_EXTRAS,
) -> Checked:
    """Roll a skill, alone or against someone else's.

    Args:
        artist: Who rolls.
        skill: The skill. Without it an artist rolls one die, and only a 10 scores.
        unskilled: Roll a skill that they lack, though its name is near one that they have.
        times: Roll this many times, and add the successes up.
        need: The successes that the task takes.
        toward: A goal on their sheet to bank the successes toward.
        practice: Bank the successes toward the skill's next level.
        against: An opponent, who rolls too. The one with more successes wins.
        with_: The opponent's skill, if not the same one. A foe with only a pool rolls that.
        their_trait: A trait or charm that the opponent invokes.
        their_modifier: A labelled extra for the opponent.

    Example:
        "Lan Yue" Survival --modifier "old map=+2"
        "Lan Yue" Survival --against "Mire Boar" --with Tusks
    """
    if table.supposing and helpless(table, artist):
        table.assume(f"that {artist.name} has come round")
    else:
        check_able(table, artist)
    if sum(map(bool, (need, toward, practice, against))) > 1:
        raise Invalid("A check has one measure: a number needed, a goal, practice or an opponent.")
    if not against and (with_ or their_trait or their_modifier):
        raise Invalid("No one opposes this check.", Way("name them", "against"), field="against")
    skill = skill_named(artist, skill, unskilled=unskilled)
    skilled = skill in artist.skills and artist.skills[skill].level > 0
    if practice and skill not in artist.skills:
        cause = f"{artist.name} has no skill {skill} to practise."
        raise Illegal(cause, Way("begin it", action="unending.train"), field="practice")
    throw = check_throw(Profile(table, artist, against), skill, extras)
    call_on(table, artist, extras.trait, [throw], times)
    if against:
        theirs = Extras(trait=their_trait, modifier=their_modifier)
        with_ = skill_named(against, with_, unskilled=unskilled, field="with_") if with_ else None
        answer = _answer(Profile(table, against, artist), with_ or skill, theirs)
        call_on(table, against, their_trait, [answer], times)
        table.title(f"{artist} rolls {skill} against {against}", artist, against)
        successes = _rolled(table, artist, throw, artist.name, times)
        resisted = _rolled(table, against, answer, against.name, times)
        won = _opposed(table, (artist, against), successes, resisted)
        return Checked(successes, skilled, won, successes - resisted)
    table.title(f"{artist} rolls {skill}", artist)
    successes, reached = _rolled(table, artist, throw, skill, times), None
    told = counted(successes, "success", "successes")
    if need:
        reached = successes >= need
        enough = f"{'enough' if reached else 'not enough'} for the {need} needed."
        as_rolled = times == 1 and not (throw.factors or throw.bonus)
        table.say(f"That is {enough}" if as_rolled else f"In all: {told}, {enough}")
    elif times > 1 or (not artist.privy and (throw.factors or throw.bonus)):
        table.say(f"In all: {told}.")
    if toward:
        table.conceal("reached", to=artist.privy)
        with table.aside(artist.privy):
            reached = _bank(table, artist, toward, max(successes, 0))
    if practice:
        table.conceal("reached", to=artist.privy)
        with table.aside(artist.privy):
            level = practise(table, artist, skill, max(successes, 0)).level
        reached = level > artist.skills[skill].level
    return Checked(successes, skilled, reached)


def _rolled(table: Table, artist: Artist, throw: Throw, label: str, times: int) -> int:
    throw.announce(table, artist.privy)
    made = rolls(table, artist, throw, repeat(label, times))
    return sum(each.reckon(table, net, to=artist.privy) for each, net in made)


def _answer(opponent: Profile, skill: str, extras: Extras) -> Throw:
    artist = opponent.artist
    if opponent.foe and opponent.foe.name == artist.name:
        raise Illegal("An opposed check takes two. Name someone else.", field="against")
    check_able(opponent.table, artist)
    if artist.attack and not same(skill, artist.skills):
        return pool_throw(opponent, skill, artist.attack, [skill], extras)
    return check_throw(opponent, skill, extras)


def _opposed(table: Table, pair: tuple[Artist, Artist], ours: int, theirs: int) -> bool:
    """Whether the first wins."""
    if ours == theirs:
        winner = {"the actor": pair[0], "the opponent": pair[1]}.get(table.rules.opposed_tie)
        goes = f", which goes to {winner.name}" if winner else ""
        table.say(f"A tie at {ours}{goes}.", house=Rules.opposed_tie)
        return winner is pair[0]
    scores = f"{max(ours, theirs)} to {min(ours, theirs)}"
    table.say(f"{pair[ours < theirs].name} wins by {abs(ours - theirs)}, {scores}.")
    return ours > theirs


def _bank(table: Table, artist: Artist, goal: Goal, successes: int) -> bool:
    banked = goal.banked + successes
    reached = banked >= goal.target
    table.say(
        f"{goal.name}: {progress(banked, goal.target, successes)}{', reached' if reached else ''}"
    )
    if not reached:
        table.put(artist, Artist.goals, structs.replace(goal, banked=banked))
        return False
    artist = table.drop(artist, Artist.goals, goal)
    if (name := same(goal.trains or "", artist.skills)) and not is_capped(table, artist, name):
        gain_levels(table, artist, name, 1)
    return True


@action(title="{artist} takes up a goal", book="House rule", private="artist", party="artist")
def goal(
    table: Table,
    artist: Artist,
    name: Name,
    target: Positive,
    *,
    trains: Annotated[str | None, From("skills")] = None,
) -> None:
    """Set a goal that checks can bank their successes toward.

    Args:
        artist: Whose goal it is, or "party".
        name: What to call it.
        target: The successes that it takes.
        trains: A skill that gains a level when it is reached.

    Example:
        "Lan Yue" "Learn the marsh paths" 20 --trains Survival
    """
    if holding(artist.goals, name):
        raise Illegal(f'{artist.name} already has the goal "{name}".', field="name")
    skill = match(trains, artist.skills, "skill") if trains else None
    table.put(artist, Artist.goals, Goal(name=name, target=target, trains=skill))
    table.say(f"{name}: 0/{target}" + (f", for a level of {skill}" if skill else ""))
