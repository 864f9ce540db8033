"""Alchemy and Qismithing: making and harvesting items, read by degree."""

from collections import Counter
from typing import Final

from msgspec import structs

from dantian.engine import action
from dantian.errors import Illegal
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.degrees import Difficulty, Outcome, attempt
from dantian.games.qi.house import Table
from dantian.games.qi.limits import require_in_play, require_unblocked
from dantian.games.qi.lore import Aura, Craft, Item
from dantian.games.qi.paths import note_holder
from dantian.games.qi.telling import privately
from dantian.games.qi.treasures import gain, lose, require_carried
from dantian.games.qi.words import SIZES, achieved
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


@action(by="cultivator")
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
    privately(table, f"{cultivator.name} crafts {item.name}", cultivator)
    outcome = _work(
        table, cultivator, item, _skills(table, cultivator, item)[0], work, item.craft_dr
    )
    spoiled = table.rules.spoiled_by in ("any failure", outcome.degree)
    if needs and not achieved(outcome.degree):
        table.say(f"The materials are {'spoiled' if spoiled else 'unharmed'}.", house="spoiled_by")
    if achieved(outcome.degree) or spoiled:
        for name, count in needs.items():
            lose(table, cultivator, name, count)
    return _yield(table, cultivator, item, outcome, work)


@action(by="cultivator", open=["at", "skill"])
def harvest(
    table: Table,
    cultivator: Cultivator,
    item: Item,
    *,
    at: Aura,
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
    privately(table, f"{cultivator.name} harvests {item.name} at {at.name}", cultivator, at)
    note_holder(table, at, cultivator)
    outcome = _work(table, cultivator, item, skill or skills[0], work, item.harvest_dr)
    if achieved(outcome.degree) and not renewed:
        place = at.treasures.index(item.name)
        table.update(at, treasures=at.treasures[:place] + at.treasures[place + 1 :])
    return _yield(table, cultivator, item, outcome, work, unique=not renewed)


def _skills(table: Table, cultivator: Cultivator, item: Item) -> list[Craft]:
    """The skills that can work an item, with the cultivator's better one first."""
    if item.skill or item.kind != "material":
        return [item.skill or ("alchemy" if item.swallowed else "qismithing")]
    either: list[Craft] = ["alchemy", "qismithing"]
    return sorted(either, key=lambda skill: -cultivator.skills.get(skill, 0))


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
            table.say("It cannot be finer, so there is more of it.", house="grade_steps")
    elif outcome.degree == "setback":
        made = item if work.complication else _graded(table, item, -steps)
        if made is item:
            table.say(f"There is a complication: {work.complication or 'the GM says what.'}")
    gain(table, who, made, count)
    return Made(**structs.asdict(outcome), item=made.name, count=count)


def _graded(table: Table, item: Item, steps: int) -> Item:
    """A finer or lesser kind of an item, or the item itself if none of its numbers can move."""
    modifier = item.modifier
    if modifier and modifier > 0:
        modifier = min(
            max(modifier + steps * SIZES["minor"], SIZES["minor"]), SIZES["overwhelming"]
        )
    graded = structs.replace(
        item,
        modifier=modifier,
        restores=item.restores and max(item.restores + steps, 1),
        remedy=item.remedy and max(item.remedy + steps, 1),
    )
    if graded == item:
        return item
    grade = "Superior" if steps > 0 else "Lesser"
    name = f"{grade} {item.name}"
    table.say(f"It comes out as {name}.", house="grade_steps")
    if existing := same(name, (each.name for each in table.all(Item))):
        return table.get(Item, existing)
    # Grades of one item do not stack, and only the GM can set a DR to make one on purpose.
    source = item.source or item.name
    graded = structs.replace(graded, name=name, source=source, craft_dr=None)
    # It stays hidden until a player holds one.
    return table.add(structs.replace(graded, hidden=True))
