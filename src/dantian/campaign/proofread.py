"""Catching a script's typos before anything is rolled."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import structs

from dantian.campaign.catalogue import ANSWER, CANCEL
from dantian.campaign.live import Source, Supply
from dantian.campaign.rehearsal import rehearse
from dantian.campaign.turn import Turn
from dantian.engine.report import Call
from dantian.engine.world import World
from dantian.errors import Invalid, Refused, Unknown

_TRIES = 24


def check_script(calls: Sequence[Call], world: World, script: Call | None = None) -> None:
    """Refuse a script with a line that is bad input however the earlier lines' dice fall."""
    if script and (script.dice or script.totals or script.seed is not None):
        # On given dice a line may name something that chance would seldom have made.
        with suppress(Refused):
            (turn := Turn(world, Source.seeded(0), script)).play(calls)
            if not turn.reports[-1].question:
                return
    faults = []
    for number in range(_TRIES):
        if (fault := _first_fault(calls, world, number)) is None:
            return
        faults.append(fault)
    raise max(faults, key=lambda fault: fault[0])[1]


def _first_fault(calls: Sequence[Call], world: World, number: int) -> tuple[int, Refused] | None:
    derailed = False
    for call in calls:
        try:
            Supply.of(call, Source())
            if call.action in (ANSWER, CANCEL):
                derailed = True
                continue
            world, waits = _tried(call, world, number * len(calls) + call.line)
            derailed |= waits
        except Refused as error:
            # After a line that did not run, a name may be missing for that reason alone.
            slip = isinstance(error, Unknown) and error.nearest is not None
            if isinstance(error, Invalid) and (slip or not derailed):
                return call.line, error.within(f"line {call.line}")
            derailed = True
    return None


def _tried(call: Call, world: World, number: int) -> tuple[World, bool]:
    """The world after a line, on its own dice if it has any, and whether it could not finish."""
    if call.brings_dice:
        (turn := Turn(world, Source.seeded(number))).play([structs.replace(call, line=0)])
        if not turn.reports[-1].question:
            return turn.world, False
    played = rehearse(call, world, number)
    return played.world, played.question is not None
