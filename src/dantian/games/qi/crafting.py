"""Alchemy and Qismithing: making and harvesting items, read by degree."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Final

from msgspec import structs

from dantian.engine import Among, action, holding, knows
from dantian.errors import Illegal, Way
from dantian.games.qi.degrees import Difficulty, Outcome, attempt
from dantian.games.qi.effects import MODIFIER
from dantian.games.qi.limits import require_in_play, require_unblocked
from dantian.games.qi.refining import note_holder
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Aura, Cultivator, Item
from dantian.games.qi.sheets.item import Craft
from dantian.games.qi.terms import SIZES, achieved
from dantian.games.qi.treasures import gain, lose, require_carried
from dantian.names import listed, same


class Work(Difficulty, frozen=True, kw_only=True):
    """How the GM frames the work.

    Args:
        dr: The difficulty rating, if not the item's own. With neither, the GM is asked.
        complication: What goes wrong on a setback, in place of a lesser item.
    """

    complication: str = ""


ROUTINE: Final = Work()


class Made(Outcome, frozen=True):
    item: str | None = None
    count: int = 0


@action(
    book="Degrees of Success and Failure", by="cultivator", open=["invoke"], private="cultivator"
)
def craft(table: Table, cultivator: Cultivator, item: Item, *, work: Work = ROUTINE) -> Made:
    """Brew an elixir or a pill, or forge a spirit tool or a treasure, from its materials.

    Args:
        cultivator: Who makes it.
        item: What they make.

    Example:
        "Lan Yue" "Dew Elixir"
    """
    require_in_play(table, cultivator)
    if item.kind in ("material", "passive"):
        raise Illegal(f"Only elixirs, pills, tools and treasures are made, not a {item.kind}.")
    needs = Counter(item.needs)
    for name, count in needs.items():
        require_carried(cultivator, name, count)
    table.title(f"{cultivator} crafts {_called(item)}")
    outcome = _work(
        table, cultivator, item, _skills(table, cultivator, item)[0], work, item.craft_dr
    )
    spoiled = table.rules.spoiled_by in ("any failure", outcome.degree)
    if needs and not achieved(outcome.degree):
        table.say(
            f"The materials are {'spoiled' if spoiled else 'unharmed'}.", house=Rules.spoiled_by
        )
    if achieved(outcome.degree) or spoiled:
        for name, count in needs.items():
            lose(table, cultivator, name, count)
    return _yield(table, cultivator, item, outcome, work)


def _findable(table: Table, given: Mapping[str, Any]) -> list[str]:
    auras = table.all(Aura)
    treasures = (name for aura in auras if knows(aura, "treasures") for name in aura.treasures)
    return [*(name for aura in auras for name in aura.materials), *treasures]


def _places(table: Table, given: Mapping[str, Any]) -> list[Aura]:
    """Where the item grows. Anything else might be among any Aura's treasures."""
    auras, item = table.all(Aura), given.get("item")
    return [aura for aura in auras if item and item.name in aura.materials] or auras


@action(book="Auras", by="cultivator", open=["at", "skill", "invoke"], private="cultivator")
def harvest(
    table: Table,
    cultivator: Cultivator,
    item: Annotated[Item, Among(_findable)],
    *,
    at: Annotated[Aura, Among(_places)],
    skill: Craft | None = None,
    work: Work = ROUTINE,
) -> Made:
    """Gather one of an Aura's materials, which grow back, or take one of its treasures.

    Args:
        cultivator: Who gathers.
        item: What they seek.
        at: The Aura.
        skill: The skill, where either will do. Without it, their better one.

    Example:
        "Lan Yue" "Heron Grass" --at "Mirror Marsh"
    """
    require_in_play(table, cultivator)
    renewed = item.name in at.materials
    if not renewed and item.name not in at.treasures:
        raise Illegal(f"{at.name} has no {item.name}. Its materials: {listed(at.materials)}.")
    skills = _skills(table, cultivator, item)
    if skill and skill not in skills:
        raise Illegal(f"{item.name} takes {skills[0]}, not {skill}.")
    if holding(cultivator.gathered, item.name):
        wait = Way(f"let the {table.rules.regrowth} pass", action="qi.next")
        raise Illegal(f"{cultivator.name} has gathered all the {item.name} there is for now.", wait)
    table.title(f"{cultivator} harvests {_called(item)} at {at.name}", at)
    note_holder(table, at, cultivator)
    outcome = _work(table, cultivator, item, skill or skills[0], work, item.harvest_dr)
    if achieved(outcome.degree) and not renewed:
        table.drop(at, Aura.treasures, item.name)
    elif achieved(outcome.degree) and table.rules.regrowth != "try":
        table.put(cultivator, Cultivator.gathered, item.name)
    return _yield(table, cultivator, item, outcome, work, unique=not renewed)


def _called(item: Item) -> str:
    """A hidden item is named only once it is gained."""
    return "something unknown" if item.hidden else item.name


def _skills(table: Table, cultivator: Cultivator, item: Item) -> list[Craft]:
    """The skills that can work an item, with the cultivator's better one first."""
    if item.skill or item.kind != "material":
        return [item.skill or ("alchemy" if item.swallowed else "qismithing")]
    either: list[Craft] = ["alchemy", "qismithing"]
    return sorted(either, key=lambda skill: -cultivator.ratings(table)[skill])


def _work(
    table: Table, cultivator: Cultivator, item: Item, skill: Craft, work: Work, dr: str | None
) -> Outcome:
    require_unblocked(cultivator, skill)
    return attempt(table, cultivator, skill, structs.replace(work, dr=work.dr or dr), item.name)


def _yield(
    table: Table, who: Cultivator, item: Item, outcome: Outcome, work: Work, *, unique: bool = False
) -> Made:
    """Hand over what the degree has earned: a finer item, the item, a lesser one or nothing."""
    if not achieved(outcome.degree):
        return Made(**structs.asdict(outcome))
    made, count, steps = item, 1, table.rules.grade_steps
    if outcome.degree == "critical success" and steps:
        made = _graded(table, item, steps)
        if made is item and not (unique or item.lasting):
            count += steps
            table.work("It cannot be finer, so there is more of it.", house=Rules.grade_steps)
    elif outcome.degree == "setback":
        made = item if work.complication else _graded(table, item, -steps)
        if made is item:
            table.say(f"There is a complication: {work.complication or 'the GM says what.'}")
    gain(table, who, made, count)
    return Made(**structs.asdict(outcome), item=made.name, count=count)


def _graded(table: Table, item: Item, steps: int) -> Item:
    """A finer or lesser kind of an item, or the item itself if none of its numbers can move."""

    def size(bonus: int) -> int:
        moved = bonus + steps * SIZES["minor"]
        return bonus if bonus < 0 else min(max(moved, SIZES["minor"]), SIZES["overwhelming"])

    effects = (
        replace(e, amount=size(int(e.amount))) if e.unit == MODIFIER else e for e in item.effects
    )
    graded = structs.replace(
        item,
        modifier=item.modifier and size(item.modifier),
        effects=tuple(effects),
        restores=item.restores and max(item.restores + steps, 1),
        remedy=item.remedy and max(item.remedy + steps, 1),
    )
    if graded == item:
        return item
    grade = "Superior" if steps > 0 else "Lesser"
    name = f"{grade} {item.name}"
    table.work(f"It comes out {grade.lower()}.", house=Rules.grade_steps)
    if existing := same(name, table.names(Item)):
        return table.get(Item, existing)
    # Grades of one item do not stack, and only the GM can set a DR to make one on purpose.
    source = item.source or item.name
    graded = structs.replace(
        graded,
        name=name,
        source=source,
        craft_dr=None,
        alias=item.alias and f"{grade} {item.alias}",
    )
    # It stays hidden until a player holds one.
    return table.add(structs.replace(graded, hidden=True))
