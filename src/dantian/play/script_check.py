"""Catching a script's typos before anything is rolled."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import structs

from dantian.engine.world import World
from dantian.errors import Invalid, Refused, Unknown
from dantian.play.catalogue import rules_of
from dantian.play.dice_feed import DiceFeed, Source
from dantian.play.rehearsal import rehearse
from dantian.play.turn import Turn
from dantian.store.ids import IdMaker, scratch_ids
from dantian.store.steps import Given, Play, Step

_TRIES = 24


def check_script(steps: Sequence[Step], world: World, script: Given | None = None) -> None:
    """Refuse a script with a line that is bad input however the earlier lines' dice fall."""
    if script and script.brings_dice:
        # On given dice a line may name something that chance would seldom have made.
        with suppress(Refused):
            (turn := Turn(world, Source.seeded(0), script=script)).play(steps)
            if not turn.waits:
                return
    faults = []
    for number in range(_TRIES):
        line, error, by_chance = _first_fault(steps, world, number)
        if error is None:
            return
        faults.append((line, error))
        if not by_chance:
            break
    raise max(faults, key=lambda fault: fault[0])[1]


def _first_fault(
    steps: Sequence[Step], world: World, number: int
) -> tuple[int, Refused | None, bool]:
    """The first line that is bad input, why, and whether other dice might have mended it."""
    derailed = by_chance = False
    ids = scratch_ids()
    for step in steps:
        try:
            DiceFeed.of(step, Source())
            if not isinstance(step, Play):
                derailed = True
                continue
            after, waits = _tried(step, world, ids, number * len(steps) + step.line)
            by_chance |= step.action in rules_of(world.game)
            world = after if after.veiled else after.saved(lambda _: ids.sheet(public=True))
            derailed |= waits
        except Refused as error:
            # After a line that did not run, a name may be missing for that reason alone.
            slip = isinstance(error, Unknown) and error.nearest is not None
            if isinstance(error, Invalid) and (slip or not derailed):
                # In a long script, trying again costs more than the slim chance that it would mend.
                again = by_chance and (len(steps) < 10 * _TRIES or number < 1)
                return step.line, error.within(f"line {step.line}"), again
            derailed = True
    return 0, None, False


def _tried(play: Play, world: World, ids: IdMaker, number: int) -> tuple[World, bool]:
    """The world after a line, on its own dice if it has any, and whether it could not finish."""
    if play.brings_dice:
        (turn := Turn(world, Source.seeded(number), ids)).play([structs.replace(play, line=0)])
        if not turn.waits:
            return turn.world, False
    done = rehearse(play, world, number)
    return done.table.world, done.question is not None
