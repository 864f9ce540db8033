"""Is this fair? One action's odds while a sheet's field, an option or a house rule varies."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

from dantian.chance.simulate import HERE, Workers
from dantian.chance.spread import Odds, Tally
from dantian.engine.steps import Steps
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Invalid, Refused, Way
from dantian.names import match
from dantian.play.permission import THE_GM, Who
from dantian.seat.studies.dials import MOST_POINTS, Dial
from dantian.seat.studies.forecast import Ending, actor_in, allowed, prospect
from dantian.seat.studies.lines import Stage
from dantian.seat.studies.swept import Sweep
from dantian.seat.studies.watch import (
    Move,
    Watch,
    moved,
    worth_watching,
)
from dantian.store.steps import Play

_MOST_CHANGES = 4


Setting = tuple[World, Play]
Found = tuple[str, Odds | Tally[Ending]]
Ask = Callable[..., Found]


def _point(ask: Ask, setting: Setting) -> Found:
    return ask(*setting)


def _step_of_point(ask: Ask, seconds: float, job: tuple[Setting, Steps]) -> tuple[Found, Steps]:
    setting, own = job
    own.begin(seconds)
    return ask(*setting, workers=Workers(steps=own)), own


def _points(ask: Ask, settings: Sequence[Setting], workers: Workers) -> list[Found]:
    """In steps, each point is a question with steps of its own. The first step roughs out as
    many as it can, and later ones go to the points that have no answer yet."""
    if not (whole := workers.steps):
        return list(workers.map(partial(_point, ask), settings))
    known: dict[int, tuple[Found, Steps]] = whole.recall() or {}
    fresh = Steps if workers.hurried else Steps.unhurried
    due = {n: fresh() for n in range(len(known), len(settings))}
    due |= {n: own for n, (_, own) in known.items() if not own.done}
    seconds = whole.seconds / (len(settings) if workers.hurried else 1)
    jobs = ((settings[n], own) for n, own in due.items())
    known |= zip(due, workers.in_time(partial(_step_of_point, ask, seconds), jobs), strict=False)
    finished = sum(own.done for _, own in known.values()) == len(settings)
    whole.keep(known, finished=finished)
    return [found for found, _ in known.values()]


def sweep(
    world: World,
    call: Play,
    vary: Sequence[str],
    *,
    fields: Sequence[str] = (),
    watch: Sequence[str] = (),
    trials: int | None = None,
    workers: Workers = HERE,
    who: Who = THE_GM,
) -> Sweep:
    """The action's odds at every combination of the varied values. Points share one seed.

    It reports the result's `fields` and the sheets' values to `watch`; or else whatever varies.
    """
    dials, known = [*map(Dial.parse, vary)], as_known(world, who.viewer)
    settings: dict[tuple[str, ...], Setting] = {}
    if not dials:
        raise Invalid("Nothing is set to vary.", Way("say what does", "vary"))
    for values in product(*(dial.values for dial in dials)):
        if len(settings) == MOST_POINTS:
            raise Invalid(f"A sweep takes at most {MOST_POINTS} points.")
        varied, play = known, call
        for dial, value in zip(dials, values, strict=True):
            try:
                varied, play = dial.turned(varied, play, value)
            except Refused as error:
                raise error.within(f"{dial.target}={value}") from None
        settings[values] = varied, allowed(world, play, who)
    watches = []
    if watch:
        stage = Stage(varied, who)
        watches = [*map(stage.reader([[stage.line(play, 1)]]).watch, watch)]
    ask = partial(prospect, viewer=who.viewer, watches=watches, trials=trials)
    found = _points(ask, [*settings.values()], workers)
    tallies = [each for _, each in found if isinstance(each, Tally)]
    changes = worth_watching(ending[1] for tally in tallies for ending in tally.weights)
    points = [
        (values, replace(_odds(each, changes, settings[values][0]), title=", ".join(values)))
        for values, (_, each) in zip(settings, found, strict=False)
    ]
    chosen = _chosen([odds for _, odds in points], fields, watches, changes)
    whose = actor_in(*next(iter(settings.values())))
    return Sweep(found[0][0], dials, points, chosen, whose, len(settings))


def _odds(found: Odds | Tally[Ending], changes: Sequence[Move], start: World) -> Odds:
    if isinstance(found, Odds):
        return found
    # What is varied starts from another value at each point.
    own = {move.field: move for _, ending in found.weights for move in ending}
    starts = [own.get(move.field) or _unmoved(move, start) for move in changes]
    return found.odds(lambda ending: ending[0] + moved(ending[1], starts))


def _unmoved(move: Move, start: World) -> Move:
    with suppress(Refused):
        was = Watch.parse(start, move.field).read(start)
        return move._replace(was=was) if type(was) in (int, float) else move
    return move


def _chosen(
    points: Sequence[Odds], fields: Sequence[str], watches: Sequence[Watch], changes: Sequence[Move]
) -> list[str]:
    every = list(dict.fromkeys(field for odds in points for field in odds.spreads))
    if fields or watches:
        asked = [f for f in every for w in map(str, watches) if f == w or f.startswith(f"{w}.")]
        return [*(match(field, every, "result") for field in fields), *asked]
    varying = [
        f
        for f in every
        if len({v for odds in points if f in odds.spreads for v in odds[f].chances}) > 1
    ]
    lesser = [move.field for move in changes if move.field in varying][_MOST_CHANGES:]
    return [field for field in varying if field not in lesser] or every
