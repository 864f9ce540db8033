"""Charmcrafting: refining materials, then design, construction and infusion."""

from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import From, Name, Positive, Word, action
from dantian.errors import Illegal, Invalid
from dantian.games.unending import cycling, pills
from dantian.games.unending.effects import Effect, Effects
from dantian.games.unending.rolls import NO_EXTRAS, Extras, check_throw, skill_named, skill_throw
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Wonder
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.sheets.belongings import (
    Material,
    Project,
    check_stocked,
    entry,
    recounted,
    swapped,
)
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import CHARM_CRAFT, Times, moved
from dantian.games.unending.vessels import HEALING
from dantian.names import listed, same
from dantian.numbers import counted

Unfinished = Annotated[str, From("projects")]


class Refined(Struct, frozen=True):
    successes: int
    grades: dict[str, int]


class Designed(Struct, frozen=True):
    successes: int
    build_target: int


class Constructed(Struct, frozen=True):
    successes: int
    built: int
    build_target: int
    complete: bool


class Infused(Struct, frozen=True):
    anam: int
    infused: int
    build_target: int
    complete: bool


def refined_grades(grade: int, successes: int) -> tuple[int, int | None, str]:
    """The grade of the wanted aspect, that of the other if any of it is saved, and the reason."""
    if successes <= grade:
        return successes - 1, None, f"Not above grade {grade}: one aspect, at {successes} - 1."
    if successes < 2 * grade:
        why = f"Above grade {grade}: one at {grade} - 1, the other at {successes} - {grade} - 1."
        return grade - 1, successes - grade - 1, why
    return grade - 1, grade - 1, f"At least twice grade {grade}: both aspects, at {grade} - 1."


@action(by="artist", open=["keep"])
def refine(
    table: Table,
    artist: Artist,
    material: Annotated[str, From("materials")],
    *,
    keep: Word,
    extras: Extras = NO_EXTRAS,
) -> Refined:
    """Split a material of two aspects, with a Craft (Charm) roll.

    Args:
        artist: Who refines it.
        material: The material.
        keep: The aspect that they want most.

    Example:
        "Bo Shan" "Bog Iron" --keep steel
    """
    raw = entry(artist.materials, material, "material")
    if len(set(raw.aspects)) != 2:
        has = counted(len(set(raw.aspects)), "aspect")
        raise Illegal(f"Only a material of two aspects can be refined, and {raw.name} has {has}.")
    if keep not in raw.aspects:
        raise Illegal(f"{raw.name} is {listed(raw.aspects)}, with no {keep} to keep.")
    throw = check_throw(Profile(table, artist), CHARM_CRAFT, extras)
    begin(table, artist, f"refines {raw.name} ({'/'.join(raw.aspects)} {raw.grade})")
    throw.announce(table)
    successes = throw.reckon(table, table.roll(throw.pool, CHARM_CRAFT))
    other = next(aspect for aspect in raw.aspects if aspect != keep)
    materials, grades = recounted(artist.materials, raw, -1), {}
    kept, salvaged, why = refined_grades(raw.grade, successes)
    table.say(why)
    for aspect, grade in ((keep, kept), (other, salvaged)):
        if grade is None or grade < table.rules.least_grade:
            table.say(f"The {aspect} is lost.", house="" if grade is None else "least_grade")
            continue
        product = Material(name=f"{raw.name} ({aspect} {grade})", aspects=(aspect,), grade=grade)
        materials, grades[aspect] = recounted(materials, product, 1), grade
        table.say(f"Gained: {product.name}.")
    table.update(artist, materials=materials)
    return Refined(successes, grades)


@action(by="artist", open=["material", "craft", "unskilled", "purpose"])
def design(
    table: Table,
    artist: Artist,
    charm: Name,
    *,
    material: Annotated[tuple[str, ...], From("materials")] = (),
    craft: Annotated[Name, From("skills")] = CHARM_CRAFT,
    unskilled: bool = False,
    purpose: Name | None = None,
    effect: Effects = (),
    supplies: Positive | None = None,
    extras: Extras = NO_EXTRAS,
) -> Designed:
    """Design a charm: two Craft (Charm) rolls, drive and the materials set its build target.

    Args:
        artist: The crafter.
        charm: What it will be called.
        material: A material to use up.
        craft: The skill that will construct it.
        unskilled: They lack that skill, though its name is near one that they have.
        purpose: What it is for, in words.
        effect: What it will do, like "+2 dice on water", "+1 strength" or "+10 capacity".
        supplies: The mundane supplies that construction will take: 1 to 5, or more for large work.

    Example:
        "Bo Shan" "Heron Clasp" --material "Heron Quill" --effect "+2 dice on water" --supplies 2
    """
    check_unused(artist, charm)
    if same(charm, [HEALING, *artist.techniques]):
        raise Illegal(f'Anam cycled into "{charm}" goes elsewhere. Give the charm another name.')
    used = [entry(artist.materials, text, "material") for text in material]
    check_stocked(artist.name, used)
    if craft != CHARM_CRAFT:
        craft = skill_named(artist, craft, unskilled=unskilled)
    effects = (*_in_words(purpose), *effect)
    throw = skill_throw(Profile(table, artist), CHARM_CRAFT, extras).driven(Profile(table, artist))
    begin(table, artist, f"designs {charm}")
    throw.announce(table)
    net = table.roll(throw.pool, "First draft") + table.roll(throw.pool, "Second draft")
    worked = throw.reckon(table, net, "for the design")
    total = worked + sum(each.worth for each in used)
    target = max(total, 1)
    needed = supplies or table.rules.usual_supplies
    project = Project(name=charm, effects=effects, craft=craft, design=target, supplies=needed)
    materials = artist.materials
    for each in used:
        materials = recounted(materials, each, -1)
    table.update(artist, materials=materials, projects=(*artist.projects, project))
    scores = "".join(f" {'+-'[each.worth < 0]} {abs(each.worth)} {each.name}" for each in used)
    raised = f"{total}, raised to " * (total < target)
    table.say(f"{worked} for the design{scores} = {raised}build target {target}.")
    table.say(
        f"Construction will take {craft} and {counted(needed, 'unit')} of supplies.",
        house="" if supplies else "usual_supplies",
    )
    return Designed(net, target)


def _in_words(purpose: str | None) -> Effects:
    if purpose and Effect.parse(purpose).kind:
        raise Invalid("--purpose takes words. The GM gives a charm its numbers, with --effect.")
    return (Effect.parse(purpose),) if purpose else ()


def check_unused(artist: Artist, name: str) -> None:
    taken = [charm.name for charm in artist.charms] + [each.name for each in artist.projects]
    if same(name, taken):
        raise Illegal(f'{artist.name} already has a charm called "{name}". Give each its own name.')


@action(by="artist")
def construct(
    table: Table, artist: Artist, charm: Unfinished, *, times: Times = 1, extras: Extras = NO_EXTRAS
) -> Constructed:
    """Work on a designed charm. Meeting its target again and again raises the target.

    Args:
        artist: The crafter.
        charm: The unfinished charm.
        times: How many actions to spend.

    Example:
        "Bo Shan" "Ferryman's Lantern"
    """
    before = entry(artist.projects, charm, "unfinished charm")
    if before.infused:
        raise Illegal(f"The infusion of {before.name} has begun, so its construction is over.")
    if before.supplies > artist.supplies:
        raise Illegal(
            f"{before.name} takes {counted(before.supplies, 'unit')} of supplies, and "
            f"{artist.name} has {artist.supplies}. Use `acquire` to get more."
        )
    throw = check_throw(Profile(table, artist), before.craft, extras)
    begin(table, artist, f"constructs {before.name}")
    if before.supplies:
        table.say(f"Supplies {moved(artist.supplies, artist.supplies - before.supplies)}.")
    throw.announce(table)
    rolls = (throw.reckon(table, table.roll(throw.pool, before.craft)) for _ in range(times))
    successes = max(sum(rolls), 0)
    after = structs.replace(before, supplies=0, built=before.built + successes)
    projects = swapped(artist.projects, before, after)
    table.update(artist, supplies=artist.supplies - before.supplies, projects=projects)
    table.say(f"Built {moved(before.built, after.built, after.design)}.")
    if after.percent > before.percent:
        table.say(
            f"The target is met {after.built // after.design} times: {after.design} x "
            f"{after.percent}% makes the build target {after.build_target}."
        )
    elif after.constructed and not before.constructed:
        table.say("It is ready to be infused, or to be worked further.")
    return Constructed(successes, after.built, after.build_target, after.constructed)


@action(by="artist", open=["at", "aspect", "pill", "count", "anam"])
def infuse(
    table: Table,
    artist: Artist,
    charm: Unfinished,
    *,
    at: Wonder | Artist | None = None,
    aspect: Word | None = None,
    times: Times = 1,
    pill: pills.Pills = (),
    count: Positive = 1,
    anam: Positive | None = None,
    extras: Extras = NO_EXTRAS,
) -> Infused:
    """Pay a built charm's target in anam of any aspect: cycled, from pills, or else held.

    Args:
        artist: The crafter.
        charm: The unfinished charm.
        at: A wonder or Teacher to cycle from.
        aspect: Which aspect to draw there. It matters only for what is left over.
        times: How many actions of cycling to spend.
        pill: A pill to take instead.
        count: How many of each pill.
        anam: The most held anam to put in instead.

    Example:
        "Bo Shan" "Whetstone Ring" --at "Heron Falls"
    """
    project = entry(artist.projects, charm, "unfinished charm")
    if sum(map(bool, (at, pill, anam))) > 1:
        raise Invalid("An action has one source. Give one of --at, --pill and --anam.")
    if not at and (aspect or times > 1 or extras != NO_EXTRAS):
        raise Invalid("Only cycling is rolled. Give --at, or leave out the options of the roll.")
    begin(table, artist, f"infuses {project.name}" + (f" at {at.name}" if at else ""))
    into = project.name
    if at:
        cycling.cycle(table, artist, at=at, aspect=aspect, into=into, times=times, extras=extras)
    elif pill:
        pills.pill(table, artist, pill, count=count, into=into)
    else:
        cycling.channel(table, artist, into, anam=anam)
    left = next((each for each in table.fresh(artist).projects if each.name == into), None)
    infused = left.infused if left else project.build_target
    return Infused(infused - project.infused, infused, project.build_target, left is None)
