"""Charmcrafting: refining materials, then design, construction and infusion."""

from collections.abc import Mapping
from itertools import repeat
from typing import Annotated, Any

from msgspec import Struct, structs

from dantian.engine import Among, From, Name, Positive, Term, Word, action, holding
from dantian.errors import Illegal, Invalid, Way
from dantian.games.unending import cycling, pills
from dantian.games.unending.effects import Effect, Effects
from dantian.games.unending.invoking import call_on, roll, rolls
from dantian.games.unending.rolls import NO_EXTRAS, Extras, check_throw, skill_named, skill_throw
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.belongings import (
    Attack,
    Material,
    Pill,
    Project,
    check_stocked,
    recounted,
)
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import check_able
from dantian.games.unending.terms import CHARM_CRAFT, Times, progress
from dantian.games.unending.vessels import HEALING
from dantian.names import listed, same
from dantian.numbers import counted

Unfinished = Annotated[Project, From("projects")]
Raw = Annotated[Material, From("materials")]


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


def _aspects(table: Table, given: Mapping[str, Any]) -> tuple[str, ...]:
    return given["material"].aspects if "material" in given else ()


@action(
    book="Refining Charmcrafting Materials", by="artist", private="artist", open=["keep", "trait"]
)
def refine(
    table: Table,
    artist: Artist,
    material: Raw,
    *,
    keep: Annotated[Word, Among(_aspects)],
    extras: Extras = NO_EXTRAS,
) -> Refined:
    """Split a material of two or more aspects, with a Craft (Charm) roll.

    Args:
        artist: Who refines it.
        material: The material.
        keep: The aspect that they want most.

    Example:
        "Bo Shan" "Bog Iron" --keep steel
    """
    check_able(table, artist)
    aspects = tuple(dict.fromkeys(material.aspects))
    if len(aspects) < 2:
        raise Illegal(f"It takes two aspects to refine, and {material.name} has {len(aspects)}.")
    if keep not in aspects:
        raise Illegal(
            f"{material.name} is {listed(aspects)}, with no {keep} to keep.", field="keep"
        )
    throw = check_throw(Profile(table, artist), CHARM_CRAFT, extras)
    call_on(table, artist, extras.trait, [throw])
    table.title(f"{artist} refines {material.name} ({'/'.join(aspects)} {material.grade})")
    throw.announce(table)
    successes = throw.reckon(table, roll(table, artist, throw, CHARM_CRAFT))
    kept, salvaged, why = refined_grades(material.grade, successes)
    others = tuple(aspect for aspect in aspects if aspect != keep)
    rest = [others] if table.rules.refined_rest == "together" else [(other,) for other in others]
    table.work(why, house=len(others) > 1 and Rules.refined_rest)
    materials, grades = recounted(artist.materials, material, -1), {}
    for part, grade in (((keep,), kept), *((each, salvaged) for each in rest)):
        kind = "/".join(part)
        if grade is None or grade < table.rules.least_grade:
            table.say(f"The {kind} is lost.", house=grade is not None and Rules.least_grade)
            continue
        product = Material(name=f"{material.name} ({kind} {grade})", aspects=part, grade=grade)
        materials, grades[kind] = recounted(materials, product, 1), grade
        table.say(f"Gained: {product.name}.")
    table.update(artist, materials=materials)
    return Refined(successes, grades)


@action(
    title="{artist} designs {charm}",
    book="Charmcrafting",
    by="artist",
    private="artist",
    open=["material", "craft", "unskilled", "purpose", "trait"],
)
def design(
    table: Table,
    artist: Artist,
    charm: Name,
    *,
    material: tuple[Raw, ...] = (),
    craft: Annotated[Name, From("skills")] = CHARM_CRAFT,
    unskilled: bool = False,
    purpose: Name | None = None,
    effect: Effects = (),
    attack: Attack | None = None,
    charges: Positive | None = None,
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
        attack: The attack that it will have, such as "18d10s7 archer for 2 anam".
        charges: How often it can be used.
        supplies: The mundane supplies that construction will take: 1 to 5, or more for large work.

    Example:
        "Bo Shan" "Heron Clasp" --material "Heron Quill" --effect "+2 dice on water" --supplies 2
    """
    check_able(table, artist)
    artist.check_unused(charm)
    if same(charm, [HEALING, *artist.techniques]):
        raise Illegal(f'Anam cycled into "{charm}" goes elsewhere. Give the charm another name.')
    check_stocked(artist.name, material)
    table.rules.check_type(attack.type if attack else None)
    if craft != CHARM_CRAFT:
        craft = skill_named(artist, craft, unskilled=unskilled, field="craft")
    effects = (*_in_words(purpose), *effect)
    profile = Profile(table, artist)
    throw = skill_throw(profile, CHARM_CRAFT, extras).driven(profile.invoking(extras.trait))
    call_on(table, artist, extras.trait, [throw])
    throw.announce(table)
    net = sum(net for _, net in rolls(table, artist, throw, ["First draft", "Second draft"]))
    worked = Term("for the design", throw.reckon(table, net, "for the design"))
    scores = (Term(each.name, each.worth) for each in material)
    target = worked.value
    if material or target < 1:
        target = table.sum("Build target", [worked, *scores], least=1)
    for each in material:
        table.update(artist, materials=recounted(table.fresh(artist).materials, each, -1))
    needed = supplies or table.rules.usual_supplies
    project = Project(name=charm, craft=craft, design=target, supplies=needed)
    project = structs.replace(project, effects=effects, attack=attack, charges=charges)
    table.put(artist, Artist.projects, project)
    table.say(
        f"Build target {target}, with {craft} and {counted(needed, 'unit')} of supplies.",
        house=not supplies and Rules.usual_supplies,
    )
    return Designed(net, target)


def _in_words(purpose: str | None) -> Effects:
    if purpose and Effect.read(purpose):
        cause = "A purpose takes words. The GM gives a charm its numbers."
        raise Invalid(cause, Way("give it numbers", "effect"), field="purpose")
    return (Effect.in_words(purpose),) if purpose else ()


@action(
    title="{artist} constructs {charm}",
    book="Charmcrafting",
    by="artist",
    private="artist",
    open=["trait"],
)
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
    check_able(table, artist)
    if charm.infused:
        raise Illegal(f"The infusion of {charm.name} has begun, so its construction is over.")
    table.spend(artist, Artist.supplies, charm.supplies)
    throw = check_throw(Profile(table, artist), charm.craft, extras)
    call_on(table, artist, extras.trait, [throw], times)
    throw.announce(table)
    made = rolls(table, artist, throw, repeat(charm.craft, times))
    successes = max(sum(each.reckon(table, net) for each, net in made), 0)
    after = structs.replace(charm, supplies=0, built=charm.built + successes)
    table.put(artist, Artist.projects, after)
    ready = ", ready to be infused" if after.constructed and not charm.constructed else ""
    table.say(f"{charm.name}: built {progress(after.built, after.design, successes)}{ready}")
    if after.percent > charm.percent:
        table.say(
            f"The target is met {after.built // after.design} times: {after.design} x "
            f"{after.percent}% makes the build target {after.build_target}."
        )
    return Constructed(successes, after.built, after.build_target, after.constructed)


@action(
    book="Charmcrafting",
    by="artist",
    private="artist",
    open=["at", "aspect", "pill", "count", "anam", "trait"],
    offer=["at", "pill"],
)
def infuse(
    table: Table,
    artist: Artist,
    charm: Unfinished,
    *,
    at: cycling.Place = None,
    aspect: cycling.Aspect = None,
    times: Times = 1,
    pill: tuple[Annotated[Pill, From("pills")], ...] = (),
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
    if sum(map(bool, (at, pill, anam))) > 1:
        raise Invalid("An action has one source: a place, pills or held anam.")
    if not at and (aspect or times > 1 or extras != NO_EXTRAS):
        raise Invalid("Only cycling is rolled.", Way("cycle at a wonder", "at"), field="at")
    into = charm.name
    table.title(f"{artist.name} infuses {into}" + (f" at {at.name}" if at else ""))
    if at:
        cycling.cycle(table, artist, at=at, aspect=aspect, into=into, times=times, extras=extras)
    elif pill:
        pills.pill(table, artist, pill, count=count, into=into)
    else:
        cycling.channel(table, artist, into, anam=anam)
    left = holding(table.fresh(artist).projects, into)
    infused = left.infused if left else charm.build_target
    return Infused(infused - charm.infused, infused, charm.build_target, left is None)
