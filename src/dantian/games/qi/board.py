"""The scene at a glance."""

from collections.abc import Iterator, Sequence

from dantian.engine import (
    ANYONE,
    Acted,
    Block,
    Fact,
    Grid,
    Line,
    Panel,
    Panels,
    action,
    knows,
    roll_call,
    scene_lines,
)
from dantian.engine.homebrew import Ongoing
from dantian.games.qi.degrees import RETRY
from dantian.games.qi.limits import in_play
from dantian.games.qi.rules import Table
from dantian.games.qi.sheets import Clock, Cultivator
from dantian.games.qi.sheets.abilities import Running
from dantian.games.qi.terms import ALL, ATTACK, DEFENCE, DEFENCES, WEAPONS
from dantian.games.qi.totals import total_of
from dantian.names import listed
from dantian.numbers import counted, signed


def board(table: Table, chosen: Sequence[Cultivator] = ()) -> Iterator[Block]:
    yield Line(f"Round {table.the(Clock).round}")
    able = (who for who in table.all(Cultivator) if who.player and in_play(table, who))
    yield from roll_call(table.the(Acted).moves, (who.name for who in able if not who.beaten))
    cultivators = chosen or sorted(table.all(Cultivator), key=lambda each: not each.player)
    if cultivators:
        yield Panels(tuple(_panel(table, each) for each in cultivators))


def _panel(table: Table, who: Cultivator) -> Panel:
    fate = () if who.fate is None else ("spirit",) if who.fate == "spirit" else ("dead",)
    tags = (*fate, *(["beaten"] if who.beaten else []), *(["hidden"] if who.hidden else []))
    facts = [Fact("Hits", who.hits_taken)] if who.hits else []
    if not knows(who, "stage"):
        return Panel(who.name, tags=tags, facts=tuple(facts), tone="second")
    qi, hits = who.testable_stocks(table)
    bonus = signed(RETRY.value)
    facts += [
        *([Fact("Path", str(who.path))] if who.path else []),
        *(Fact(run.name, _running(table, who, run)) for run in who.running),
        *(Fact(art.name, "dormant") for art in who.arts if who.lacks(art.qi)),
        *(Fact(each.name, _what(each)) for each in who.ongoing),
        *(Fact(scar.name, str(scar)) for scar in who.scars),
        *(Fact(name, str(counter)) for name, counter in who.counters.items()),
        *(Fact(task, f"{bonus} from the next {table.rules.retry_after}") for task in who.failed),
        *(Fact(task, f"{bonus} to the next try") for task in who.retries),
        *(Fact("Before the tribulation", condition) for condition in who.conditions),
        *(Fact(task, "barred") for task in who.barred),
    ]
    for number, test in enumerate(who.tribulation.tests if who.tribulation else (), 1):
        facts.append(Fact(f"Test {number} of {table.rules.tribulation_tests}", str(test)))
    return Panel(
        who.name,
        subtitle=who.stage,
        tags=tags,
        gauges=() if "dead" in fate else (qi, hits) if who.toughness else (qi,),
        facts=tuple(facts),
        tone="first" if who.player else "second",
    )


def _running(table: Table, who: Cultivator, run: Running) -> str:
    aided = who.art(table, run.name).aided(table.rules)
    parts = (
        f"+{run.power} on {listed(aided)}" if aided else f"power {run.power}",
        f"holds {listed(run.targets)}" if run.targets else "",
        counted(run.rounds, "round"),
        "kept up" if run.keep else "",
    )
    return ", ".join(filter(None, parts)) if run.rounds else "run out; can be maintained this round"


def _what(held: Ongoing) -> str:
    return ", ".join(filter(None, ("; ".join(held.effects), held.lasts))) or "until ended"


@action(title="The scene", book="Basic Mechanic", by=ANYONE, query=True)
def status(table: Table, cultivators: tuple[Cultivator, ...] = ()) -> None:
    """Show the round, and each cultivator's path, qi and running effects.

    Args:
        cultivators: Whom to show, if not everyone.

    Example:
        "Lan Yue" "Warden Shi"
    """
    table.show(*scene_lines(table), *board(table, cultivators))


@action(title="{cultivator}'s totals", book="Basic Mechanic", by="cultivator", query=True)
def totals(table: Table, cultivator: Cultivator) -> None:
    """List every total that a cultivator can make now, term by term.

    Weapons and mystic arts are given as attacks, and guard and evasion as defences.

    Args:
        cultivator: Whose.

    Example:
        "Lan Yue"
    """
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
