"""The rolls that are no spell, and a foe in one line to make them."""

from typing import Annotated

from msgspec import Struct

from dantian.dice import successes_text
from dantian.engine import Name, Positive, Shorthand, Word, action
from dantian.engine.homebrew import Counter
from dantian.errors import Illegal
from dantian.games.elemental.pools import EVEN, Edge, roll_plain
from dantian.games.elemental.rules import Table
from dantian.games.elemental.sheets import Being, Caster, Creature
from dantian.games.elemental.targets import contest
from dantian.games.elemental.terms import Dice, Element, PlainRoll, Size, by_element


class Checked(Struct, frozen=True):
    successes: int
    passed: bool


@action(title="{who} rolls {roll}", book="House rule", by="who", open=["invoke"])
def check(
    table: Table, who: Caster | Creature, roll: PlainRoll, *, needs: Positive = 1, edge: Edge = EVEN
) -> Checked:
    """Make a plain roll, such as a Dodge from a falling rock.

    Args:
        who: Who rolls.
        roll: Which of their pools.
        needs: The successes that it takes.

    Example:
        Bek dodge --needs 2
    """
    successes = roll_plain(table, who, roll, edge=edge)
    verdict = "succeeds" if successes >= needs else "fails"
    table.say(f"{successes_text(successes)} against {needs} needed: {who.name} {verdict}.")
    return Checked(successes, successes >= needs)


class Attacked(Struct, frozen=True):
    attack: int
    hit: bool


@action(title="{who} attacks {target}", book="Targetting & Defending", by="who", open=["invoke"])
def attack(
    table: Table,
    who: Caster | Creature,
    target: Caster | Creature,
    *,
    dodge: bool = False,
    edge: Edge = EVEN,
) -> Attacked:
    """Attack without a spell. The target's defence successes counter the attack's.

    Args:
        who: Who attacks.
        target: Who defends.
        dodge: The target rolls their Dodge, and not their defence.

    Example:
        Lookout Bek
    """
    if who.name == target.name:
        raise Illegal(f"{who.name} cannot attack themself. Name someone else.")
    successes = roll_plain(table, who, "attack", [target], edge)
    return Attacked(
        successes, contest(table, who, target, successes, "dodge" if dodge else "defence")
    )


@action(book="House rule")
def npc(
    table: Table,
    name: Name,
    dice: Dice | None = None,
    *,
    size: Size = 0,
    hp: Positive | None = None,
    creates: tuple[Annotated[dict[Element, Dice], Shorthand(by_element)], ...] = (),
    tag: tuple[Word, ...] = (),
) -> None:
    """Add a foe, who rolls the same dice for everything but spells.

    The rules have no damage, so it gets a counter for you to keep: hp, or else wounds.

    Args:
        name: What it is called.
        dice: Its attack, defence, Dodge and perception.
        size: 0 is a person.
        hp: A counter that starts at this, and that you count down.
        creates: ELEMENT=DICE, for a foe who casts.
        tag: A word that an effect can be against.

    Example:
        Thug 3 --hp 6
        "Sand Witch" 4 --creates earth=7
    """
    counters = {"hp": Counter(value=hp, max=hp)} if hp else {"wounds": Counter()}
    spells = {element: pool for given in creates for element, pool in given.items()}
    blank: Being = Caster(name=name, creates={**spells}) if spells else Creature(name=name)
    foe = table.add(blank)
    table.update(foe, attack=dice, defence=dice, perception=dice)
    table.update(foe, size=size, counters=counters, tags=tag)
    table.title(f"{name} appears")
    table.say(f"{name}{f', of Size {size},' if size else ''} joins the encounter.")
