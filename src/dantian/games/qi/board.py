"""The scene at a glance."""

from collections.abc import Iterator, Sequence

from dantian.engine import (
    ANYONE,
    Block,
    Fact,
    Gauge,
    Grid,
    Line,
    Panel,
    Panels,
    action,
    knows,
)
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.degrees import RETRY
from dantian.games.qi.house import Table
from dantian.games.qi.lore import Clock
from dantian.games.qi.totals import total_of
from dantian.games.qi.words import ALL, ATTACK, DEFENCE, DEFENCES, WEAPONS
from dantian.numbers import signed


def board(table: Table, chosen: Sequence[Cultivator] = ()) -> Iterator[Block]:
    yield Line(f"Round {table.the(Clock).round}")
    cultivators = chosen or sorted(table.all(Cultivator), key=lambda each: not each.player)
    if cultivators:
        yield Panels(tuple(_panel(table, each) for each in cultivators))


def _panel(table: Table, who: Cultivator) -> Panel:
    fate = () if who.fate is None else ("spirit",) if who.fate == "spirit" else ("dead",)
    tags = (*fate, "hidden") if who.hidden else fate
    if not knows(who, "stage"):
        return Panel(who.name, tags=tags, tone="second")
    facts = [
        Fact("Path", str(who.path or "none yet (pure)")),
        *(Fact(name, text) for name, text in who.running_now(table)),
        *(Fact(effect.name, str(effect)) for effect in who.effects),
        *(Fact(scar.name, str(scar)) for scar in who.scars),
        *(Fact(task, f"{signed(RETRY.value)} to the next try") for task in who.retries),
        *(Fact(task, "barred") for task in who.barred),
    ]
    return Panel(
        who.name,
        subtitle=who.stage,
        tags=tags,
        gauges=() if "dead" in fate else (Gauge("Qi", who.qi, who.capacity(table)),),
        facts=tuple(facts),
        tone="first" if who.player else "second",
    )


@action(by=ANYONE, query=True)
def status(table: Table, cultivators: tuple[Cultivator, ...] = ()) -> None:
    """Show the round, and each cultivator's path, qi and running effects.

    Args:
        cultivators: Whom to show, if not everyone.

    Example:
        "Lan Yue" "Warden Shi"
    """
    table.title("The scene")
    table.show(*board(table, cultivators))


@action(by="cultivator", query=True)
def totals(table: Table, cultivator: Cultivator) -> None:
    """List every total that a cultivator can make now, term by term.

    Weapons and mystic arts are given as attacks, and guard and evasion as defences.

    Args:
        cultivator: Whose.

    Example:
        "Lan Yue"
    """
    table.title(f"{cultivator.name}'s totals")
    mystic = [name for name, art in cultivator.all_arts(table).items() if not art.martial]
    purposes = dict.fromkeys([*WEAPONS, *mystic], ATTACK) | dict.fromkeys(DEFENCES, DEFENCE)
    rows = []
    for rating in cultivator.ratings(table):
        purpose = purposes.get(rating, ALL)
        scar = cultivator.blocked(rating)
        total = total_of(table, cultivator, rating, purpose)
        told = f"blocked by {scar.name}" if scar else str(total)
        rows.append((rating, "check" if purpose == ALL else purpose, told))
    table.show(Grid(("Rating", "As", "Total"), tuple(rows)))
