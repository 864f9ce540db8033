"""Skill checks, and the goals that their successes are banked toward."""

from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import From, Name, Positive, action
from dantian.errors import Illegal, Invalid
from dantian.games.unending.rolls import NO_EXTRAS, Extras, check_throw, skill_named
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.sheets.belongings import entry, swapped
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Goal, Skill
from dantian.games.unending.terms import Attribute, Times, moved
from dantian.names import match, same
from dantian.numbers import counted


class Checked(Struct, frozen=True):
    successes: int
    skilled: bool
    reached: bool | None
    """Whether the goal or the number needed was reached, if there was one."""


class Trained(Struct, frozen=True):
    level: int


@action(by="artist", open=["unskilled", "toward"])
def check(
    table: Table,
    artist: Artist,
    skill: Annotated[Name, From("skills")],
    *,
    unskilled: bool = False,
    times: Times = 1,
    need: Positive | None = None,
    toward: Annotated[str | None, From("goals")] = None,
    extras: Extras = NO_EXTRAS,
) -> Checked:
    """Roll a skill.

    Args:
        artist: Who rolls.
        skill: The skill. Without it an artist rolls one die, and only a 10 scores.
        unskilled: Roll a skill that they lack, though its name is near one that they have.
        times: Roll this many times, and add the successes up.
        need: The successes that the task takes.
        toward: A goal on their sheet to bank the successes toward.

    Example:
        "Lan Yue" Survival --modifier "old map=+2"
    """
    if need and toward:
        raise Invalid("Give --need or --toward, not both: a goal has its own target.")
    skill = skill_named(artist, skill, unskilled=unskilled)
    goal = entry(artist.goals, toward, "goal") if toward else None
    throw = check_throw(Profile(table, artist), skill, extras)
    table.title(f"{artist.name} rolls {skill}")
    table.confide(artist.seen_by(table))
    throw.announce(table, artist.privy)
    successes = sum(
        throw.reckon(table, table.roll(throw.pool, skill), to=artist.privy) for _ in range(times)
    )
    if times > 1 or (throw.modifiers and not artist.privy):
        table.say(f"In all: {counted(successes, 'success', 'successes')}.")
    reached = None
    if need:
        reached = successes >= need
        table.say(f"{'Enough' if reached else 'Not enough'} for the {need} needed.")
    elif goal:
        table.conceal("reached", to=artist.privy)
        with table.aside(artist.privy):
            reached = _bank(table, artist, goal, max(successes, 0))
    return Checked(successes, skill in artist.skills and artist.skills[skill].level > 0, reached)


def _bank(table: Table, artist: Artist, goal: Goal, successes: int) -> bool:
    banked = goal.banked + successes
    table.say(f"{goal.name}: {moved(goal.banked, banked, goal.target)}.")
    reached = banked >= goal.target
    kept = None if reached else structs.replace(goal, banked=banked)
    artist = table.update(artist, goals=swapped(artist.goals, goal, kept))
    if reached:
        table.say("The goal is reached.")
    if reached and (name := same(goal.trains or "", artist.skills)):
        skill = artist.skills[name]
        if skill.level < artist.attributes.skill_cap(skill.attribute):
            _set_level(table, artist, name, skill, skill.level + 1)
        else:
            table.say(f"{name} stays at its cap of {skill.level}.")
    return reached


@action()
def goal(
    table: Table,
    artist: Artist,
    name: Name,
    target: Positive,
    *,
    trains: Annotated[str | None, From("skills")] = None,
) -> None:
    """Set a goal that `check --toward` banks successes for.

    Args:
        artist: Whose goal it is.
        name: What to call it.
        target: The successes that it takes.
        trains: A skill that gains a level when it is reached.

    Example:
        "Lan Yue" "Learn the marsh paths" 20 --trains Survival
    """
    if same(name, (held.name for held in artist.goals)):
        raise Illegal(f'{artist.name} already has the goal "{name}". Change it with `set`.')
    skill = match(trains, artist.skills, "skill") if trains else None
    begin(table, artist, "takes up a goal")
    table.update(artist, goals=(*artist.goals, Goal(name=name, target=target, trains=skill)))
    table.say(f"{name}: 0 of {target} successes" + (f", for a level of {skill}." if skill else "."))


@action()
def train(
    table: Table,
    artist: Artist,
    skill: Annotated[Name, From("skills")],
    *,
    levels: Positive = 1,
    attribute: Attribute | None = None,
) -> Trained:
    """Raise a skill, or begin a new one.

    Args:
        artist: Who has trained.
        skill: The skill.
        levels: How far it rises.
        attribute: The attribute that a new skill falls under.

    Example:
        "Lan Yue" Calligraphy --attribute dexterity
    """
    name = same(skill, artist.skills) or skill
    if attribute and name not in artist.skills:
        held = Skill(level=0, attribute=attribute)
    elif name not in artist.skills:
        raise Invalid(f'{artist.name} has no skill "{skill}". For a new one, give its --attribute.')
    elif attribute not in (None, (held := artist.skills[name]).attribute):
        raise Illegal(f"{name} falls under {held.attribute.title()}. Change that with `set`.")
    level, cap = held.level + levels, artist.attributes.skill_cap(held.attribute)
    if level > cap:
        raise Illegal(
            f"{name} {level} would be over its cap of {cap}, five times {held.attribute.title()}."
        )
    begin(table, artist, f"trains {name}")
    _set_level(table, artist, name, held, level)
    return Trained(level)


def _set_level(table: Table, artist: Artist, name: str, skill: Skill, level: int) -> None:
    table.update(artist, skills=artist.skills | {name: structs.replace(skill, level=level)})
    table.say(f"{name} {moved(skill.level, level, artist.attributes.skill_cap(skill.attribute))}.")
