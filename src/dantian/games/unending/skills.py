"""Raising a skill: by whole levels, or by progress toward the next."""

from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import GM, From, Name, Positive, action
from dantian.errors import Illegal, Invalid, Way
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Skill
from dantian.games.unending.terms import Attribute
from dantian.names import same


class Trained(Struct, frozen=True):
    level: int


@action(book="Skills", private="artist", party="artist")
def train(
    table: Table,
    artist: Artist,
    skill: Annotated[Name, From("skills")],
    *,
    levels: Positive | None = None,
    progress: Positive | None = None,
    next_level: Positive | None = None,
    attribute: Attribute | None = None,
) -> Trained:
    """Raise a skill, add to its progress toward the next level, or begin a new one.

    Args:
        artist: Who has trained, or "party".
        skill: The skill.
        levels: Whole levels gained. It is 1 if you give no other number.
        progress: Progress toward the next level.
        next_level: The progress that the next level takes. The rules give no number.
        attribute: The attribute that a new skill falls under.

    Example:
        "Lan Yue" Calligraphy --attribute dexterity
        "Lan Yue" Cycling --progress 4 --next-level 13
    """
    name = same(skill, artist.skills) or skill
    held = artist.skills.get(name) or (attribute and Skill(level=0, attribute=attribute))
    if not held:
        cause = f'{artist.name} has no skill "{skill}".'
        raise Invalid(cause, Way("begin it", "attribute"), field="attribute")
    under = held.attribute.title()
    if attribute not in (None, held.attribute):
        raise Illegal(f"{name} falls under {under}.", field="attribute")
    if not (levels or progress or next_level):
        levels = 1
    cap = Profile(table, artist).skill_cap(held.attribute)
    if levels and (level := held.level + levels) > cap:
        raise Illegal(f"{name} {level} would be over its cap of {cap}, five times {under}.")
    table.title(f"{artist} trains {name}")
    held = _write(table, artist, name, held)
    if levels:
        held = gain_levels(table, artist, name, levels)
    if next_level:
        _write(table, artist, name, structs.replace(held, next_level=next_level))
    if progress or next_level:
        held = practise(table, artist, name, progress or 0, quiet=False)
    return Trained(held.level)


def practise(table: Table, artist: Artist, name: str, gained: int, *, quiet: bool = True) -> Skill:
    """Add progress to a skill, and take each level that it pays for. If `quiet`, to gain nothing
    is no news."""
    rules, skill = table.rules, table.fresh(artist).skills[name]
    skill = _write(table, artist, name, structs.replace(skill, progress=skill.progress + gained))
    tell = table.book if quiet and not gained else table.say
    tell(
        f"{name}: progress {skill.toward_next(rules)}" + (f" (+{gained})" if gained else ""),
        house=rules.level_cost and not skill.next_level and Rules.level_cost,
    )
    while (needed := skill.needed(rules)) and skill.progress >= needed:
        if is_capped(table, artist, name):
            break
        over = skill.progress - needed
        kept = over if rules.progress_carries else 0
        _write(table, artist, name, structs.replace(skill, progress=kept))
        skill = gain_levels(table, artist, name, 1)
        if over:
            table.book(f"{over} is left over.", house=Rules.progress_carries)
    return skill


def is_capped(table: Table, artist: Artist, name: str) -> bool:
    """Whether a skill can rise no further. If so, the report says so."""
    artist = table.fresh(artist)
    skill = artist.skills[name]
    if capped := skill.level >= Profile(table, artist).skill_cap(skill.attribute):
        table.say(f"{name} stays at its cap of {skill.level}.", house=Rules.charms_raise_cap)
    return capped


def gain_levels(table: Table, artist: Artist, name: str, levels: int) -> Skill:
    before = table.fresh(artist).skills[name]
    after = structs.replace(before, level=before.level + levels, next_level=None)
    table.say(f"{artist}: {name} {after.level} (+{levels})")
    if before.next_level and not after.needed(table.rules):
        table.say(f"Say what {name} {after.level + 1} takes, when you next train it.", to=GM)
    return _write(table, artist, name, after)


def _write(table: Table, artist: Artist, name: str, skill: Skill) -> Skill:
    table.update(artist, skills=table.fresh(artist).skills | {name: skill})
    return skill
