"""Repair: mending what one knows how to make, and scrapping what one does not."""

from typing import Annotated

from msgspec import Struct

from dantian.engine import From, action
from dantian.errors import Illegal, Way
from dantian.games.seln.belongings import Held, destroy_item, gain_reagent, require_held, single_out
from dantian.games.seln.challenge import require_able
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.sheets import Cultivator, Item
from dantian.names import listed, match


class Repaired(Struct, frozen=True):
    downtime: int
    reagent: str | None


@action(title="{who} repairs {item}", book="Repair", by="who", open=["reagent"])
def repair(
    table: Table,
    who: Cultivator,
    item: Held,
    *,
    reagent: Annotated[str, From("reagents")] | None = None,
    likeness: bool = False,
) -> Repaired:
    """Mend a damaged item, with no roll: a downtime action and a reagent, unless it is mundane.

    Args:
        who: Who holds it.
        item: The item.
        reagent: Which of its reagents to use up.
        likeness: They have crafted something close enough to it.

    Example:
        Oren "Reed Flute"
    """
    _require_damaged(table, who, item)
    if item.mundane:
        table.update(single_out(table, who, item), damage=None)
        table.say("It is whole again. Being mundane, it costs only time.")
        return Repaired(0, None)
    if not (likeness or item.design in who.crafted):
        raise Illegal(
            f"{who.name} has never crafted {item.name} or its likeness, so cannot repair it.",
            Way("learn from it", action="seln.scrap"),
        )
    usable = _usable_reagents(table, who, item)
    if reagent:
        used = match(reagent, usable, "usable reagent")
    else:
        used = table.pick(who, "Which reagent goes into the repair?", usable, topic="repair")
    table.update(single_out(table, who, item), damage=None)
    table.gain(who, Cultivator.downtime_spent, 1)
    table.say(f"It is whole again, for one downtime action and one {used}.")
    gain_reagent(table, who, used, -1)
    return Repaired(1, used)


def _usable_reagents(table: Table, who: Cultivator, item: Item) -> list[str]:
    if not (parts := item.made_of(table)):
        raise Illegal(f"A repair takes one of the reagents of {item.name}. List them on its sheet.")
    least = max(part.price for part in parts) if item.damage == "badly damaged" else 0
    wanted = [part.name for part in parts if part.price >= least]
    if not (held := [name for name in wanted if who.reagents_held(name)]):
        why = ", its dearest reagent, as it is badly damaged" if least else ""
        raise Illegal(f"{item.name} takes {listed(wanted, 'or')}{why}, and {who.name} has none.")
    return held


@action(title="{who} scraps {item} to learn its secrets", book="Repair", by="who")
def scrap(table: Table, who: Cultivator, item: Held) -> None:
    """Destroy a damaged item that one has never crafted, for a Bonus Ki toward crafting it.

    Args:
        who: Who holds it.
        item: The item.

    Example:
        Ilse "Cracked Crossbow"
    """
    _require_damaged(table, who, item)
    if (recipe := item.design) in who.crafted:
        cause = f"{who.name} has crafted {recipe}, so has nothing to learn."
        raise Illegal(cause, Way("mend it", action="seln.repair"))
    if item.cultivated:
        raise Illegal(f"{item.name} is a cultivated weapon, which mundane means cannot destroy.")
    destroy_item(table, who, item)
    table.put(who, Cultivator.studied, recipe)
    told = f"A Bonus Ki waits for the next synthesis of {recipe}."
    table.say(told, to=who.privy, house=Rules.scrap_aids_synthesis)


def _require_damaged(table: Table, who: Cultivator, item: Item) -> None:
    require_able(table, who)
    require_held(who, item)
    if not item.damage:
        raise Illegal(f"{item.name} is not damaged.", Way("mark it so", action="seln.damage-item"))
