"""What readers vote on: the options of a drafted ballot, and a voted battle plan."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, Final

from dantian.engine import Proposal
from dantian.engine.game import BattlePlan, Orders
from dantian.errors import Illegal
from dantian.games.unending.ascension import ascend
from dantian.games.unending.checks import check
from dantian.games.unending.combat.duel import duel
from dantian.games.unending.combat.orders.given import read_tactic
from dantian.games.unending.combat.sides import staged
from dantian.games.unending.crafting import construct
from dantian.games.unending.cycling import cycle
from dantian.games.unending.pills import pill
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist, Wonder
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import recover
from dantian.games.unending.terms import TRACKS
from dantian.games.unending.vessels import ANY, HEALING, Vessel, vessel_named, vessels_of
from dantian.names import same

_RECOVERIES = {
    "physical": "Rest and heal",
    "mental": "Refresh the mind",
    "social": "Repair the damage to your name",
}


def proposals(table: Table, artist: Artist) -> Iterator[Proposal]:
    """Whatever would bring something on their sheet nearer. The rules weed out the rest."""
    profile, who = Profile(table, artist), {"artist": artist.name}
    wonders = sorted(table.all(Wonder), key=lambda wonder: -wonder.rating)
    if step := profile.next_step:
        yield Proposal(f"Attempt the step of {step.name}", ascend, who)
    for vessel in _vessels(table, artist):
        yield from _fillings(artist, vessel, wonders)
    if wonders and 4 * artist.held <= 3 * profile.anam_threshold:
        where = who | _drawing(artist, wonders[0], ANY)
        yield Proposal(f"Cycle at {wonders[0].name} to refill anam", cycle, where)
    for project in (project for project in artist.projects if not project.constructed):
        yield Proposal(f"Work on {project.name}", construct, who | {"charm": project.name})
    for goal in artist.goals:
        if goal.banked < goal.target and (skill := same(goal.trains or "", artist.skills)):
            yield Proposal(goal.name, check, who | {"skill": skill, "toward": goal.name})
    for name, held in artist.skills.items():
        if held.needed(table.rules) and held.level < profile.skill_cap(held.attribute):
            yield Proposal(f"Practise {name}", check, who | {"skill": name, "practice": True})
    for track in filter(artist.stress.filled, TRACKS):
        yield Proposal(_RECOVERIES[track], recover, who | {"track": track})


def _vessels(table: Table, artist: Artist) -> Iterator[Vessel]:
    for name in vessels_of(table, {"artist": artist}):
        with suppress(Illegal):
            yield vessel_named(table, artist, name)


def _fillings(artist: Artist, vessel: Vessel, wonders: list[Wonder]) -> Iterator[Proposal]:
    """For each aspect that it lacks, the richest wonder and the strongest pill."""
    given = {"artist": artist.name, "into": vessel.name}
    aim = "to heal" if vessel.name == HEALING else f"for {vessel.name}"
    pills = sorted(artist.pills, key=lambda dose: -dose.grade)
    for need in vessel.needs():
        if wonder := next((w for w in wonders if need in (ANY, *w.aspects)), None):
            what = "" if need == ANY else f" {need}"
            label = f"Cycle{what} at {wonder.name} {aim}"
            yield Proposal(label, cycle, given | _drawing(artist, wonder, need))
        if dose := next((dose for dose in pills if dose.aspect == need), None):
            yield Proposal(f"Take {dose.name} {aim}", pill, given | {"pills": [dose.name]})


def _drawing(artist: Artist, wonder: Wonder, need: str) -> dict[str, str]:
    if not wonder.aspects[1:]:
        return {"at": wonder.name}
    wanted = (need, *artist.attuned, *wonder.aspects)
    return {"at": wonder.name, "aspect": next(a for a in wanted if a in wonder.aspects)}


def _orders(table: Table, given: Mapping[str, Any], lines: str) -> Orders:
    """Voters give orders to the first fighter who is a player's, on whichever side."""
    fight, _ = staged(table, given.get("artists", ()), given.get("against", ()))
    players = (name for name in fight.fighters if table.get(Artist, name).player)
    name = next(players, fight.first[0])
    read = read_tactic(table, fight, name, [lines], "best", fight.round)
    return Orders(f"{name}: {read.tactic}", f"{name}'s orders: {read.account}.")


BATTLE_PLAN: Final = BattlePlan("tactic", _orders, duel)
