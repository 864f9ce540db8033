"""What becomes of a core at death."""

from typing import cast

from msgspec import Struct

from dantian.engine import Name, action
from dantian.errors import Invalid
from dantian.games.qi.arts import end_art
from dantian.games.qi.limits import require_in_play, require_living
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Cultivator, Item
from dantian.games.qi.sheets.cultivator import Fate
from dantian.games.qi.treasures import gain
from dantian.names import listed

_FATES: dict[Fate, str] = {
    "dissipated": "The core dissipates.",
    "spirit": "The core lingers as a spirit.",
    "treasure": "The core crystallises into a treasure.",
}


class Died(Struct, frozen=True):
    core: Fate


@action(title="{cultivator} dies", book="Core")
def die(
    table: Table,
    cultivator: Cultivator,
    *,
    core: Fate | None = None,
    treasure: Name | None = None,
    to: Cultivator | None = None,
) -> Died:
    """Record a death, and what becomes of the core. A spirit can be ended the same way.

    Args:
        cultivator: Who dies.
        core: The core's fate. Without it the GM is asked.
        treasure: The name of the treasure that it becomes.
        to: Who picks that treasure up.

    Example:
        "Warden Shi" --core treasure --to "Bo Tiexin"
    """
    if cultivator.fate != "spirit" or core == "spirit":
        require_living(cultivator)
    if treasure or to:
        if core not in (None, "treasure"):
            raise Invalid(
                "There is something to name or pick up only if the core becomes a treasure.",
                field="core",
            )
        core = "treasure"
    fate = core or cast(Fate, table.pick(None, "What becomes of the core?", list(_FATES)))
    table.say(_FATES[fate], house=fate == "spirit" and Rules.spirits_act)
    for run in cultivator.running:
        end_art(table, cultivator, run)
    for aura in cultivator.give_up_auras(table):
        table.say(f"{aura.name} lies unclaimed.", to=aura.seen_by(table))
    table.update(cultivator, fate=fate, ongoing=(), tribulation=None, hits=(), beaten=False)
    if fate == "treasure":
        _crystallise(table, cultivator, treasure or f"Core of {cultivator.known_as}", to)
    return Died(fate)


def _crystallise(table: Table, dead: Cultivator, name: str, finder: Cultivator | None) -> None:
    core = table.add(Item(name=name, kind="treasure", qi=dead.core, hidden=dead.hidden))
    table.say(f"{name} holds {listed(core.qi)} qi.")
    if finder:
        require_in_play(table, table.fresh(finder))
        with table.aside(finder.seen_by(table)):
            gain(table, finder, core)
    else:
        table.update(dead, items=dead.items | {name: 1})
