"""What should we vote for? The ballot's quickest plan to a goal, and the runners-up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from statistics import fmean, pstdev
from typing import Any, Literal, NamedTuple

from msgspec import structs

from dantian.chance.odds_data import odds_json
from dantian.chance.odds_text import assumptions_of, field_blocks, notes_blocks
from dantian.chance.sample import Sample
from dantian.chance.simulate import HERE, Workers, check_trials
from dantian.chance.spread import Odds, Tally, margin_of_mean, places_for
from dantian.chance.summary import time_to_goal
from dantian.engine import Block, Grid, Heading, Line
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid, Refused, Way
from dantian.names import fold, listed
from dantian.numbers import counted, percent
from dantian.play.catalogue import action_for
from dantian.play.permission import THE_GM, Who
from dantian.play.vote import labels_of, times_text
from dantian.seat.studies.lines import PlanLine, Position, Stage
from dantian.seat.studies.plans import USUAL_CAP, End, Plan, Script, check_cap, reported
from dantian.seat.studies.search import (
    Candidate,
    Journal,
    Picks,
    Schedule,
    Search,
    picks_at,
    spans_of,
)
from dantian.seat.studies.watch import Rank, known_fields
from dantian.store.ballot import Ballot, ballot_in
from dantian.store.steps import Play

_SEARCH, _RIVALS, _PROOF = 10_000, 3_000, 8_000
"""The budget of each stage, in lines played."""
_RUNNERS_UP = 3
_LEAST_TRIALS, _MOST_TRIALS = 12, 1_000
_MOST_PICKS = 30
_GLIMPSES = 12
_BATCH = 5
_ROUGH_TRIALS, _ROUGH_HORIZON = 30, 30
"""For the best plan so far, while the search goes on."""

Ending = Literal["finished", "spent", "paused"]
_ENDINGS: dict[Ending, str] = {
    "finished": "until no small change was quicker",
    "spent": "until its budget ran out",
    "paused": "and has more to try",
}
Trial = tuple[End, set[str]]
"""How it ended, and the policies that it assumed."""


class Stretch(NamedTuple):
    first: int
    last: int | None
    """None if it goes on until the goal is met."""
    picks: list[str]


@dataclass(frozen=True)
class Ranked:
    stretches: list[Stretch]
    odds: Odds
    mean: float
    """How many votes it takes. A trial that falls short counts as one past the horizon."""
    error: float
    behind: float
    """How many more it takes than the best plan, on the same dice."""
    behind_error: float


@dataclass(frozen=True)
class Ranking:
    plans: list[Ranked]
    picks: int
    after: list[str]
    """The commands that are played after each vote's picks."""
    left_out: dict[str, str]
    """The options that were not weighed, and why."""
    tried: int
    ending: Ending
    horizon: int

    @property
    def finished(self) -> bool:
        return self.ending == "finished"

    @property
    def summary(self) -> str:
        """The answer in one sentence."""
        first = self.plans[0]
        picks = [f'"{pick}"' for pick in first.stretches[0].picks]
        opening = listed(picks or ["no picks"])
        return f"With the best plan found, which opens with {opening}, {time_to_goal(first.odds)}."

    def so_far(self) -> str:
        return f"{counted(self.tried, 'plan')} tried: {self.summary}"

    def _method(self) -> str:
        odds, end = self.plans[0].odds, _ENDINGS[self.ending]
        played = "The finalists were each" if self.plans[1:] else "The best was"
        return (
            f"A search tried {counted(self.tried, 'plan')}, {end}; a quicker one may exist. "
            f"{played} played {odds.trials:,} times on new dice, for up to "
            f"{counted(self.horizon, odds.unit)}. Each ± holds 95 times in 100."
        )

    def blocks(self) -> Iterator[Block]:
        compared = [plan.odds for plan in self.plans]
        unit = compared[0].unit
        yield Heading("The quickest plan", (counted(self.picks, "pick"),))
        yield Line(self.summary)
        yield from [Line(f"After each vote: {'; '.join(self.after)}.")] if self.after else []
        yield from map(Line, [self._method(), *assumptions_of(compared[0])])
        for why in dict.fromkeys(self.left_out.values()):
            labels = (f'"{label}"' for label, cause in self.left_out.items() if cause == why)
            yield Line(f"Left out: {listed(labels)}. {why}")
        if self.plans[1:]:
            header = ("", f"{unit.capitalize()}s", "Behind", "Reached", "Opens with")
            yield Grid(header, tuple(map(_row, self.plans)))
        for plan in self.plans:
            rows = tuple(
                (_when(each), "; ".join(each.picks) or "Nothing") for each in plan.stretches
            )
            yield Grid((unit.capitalize(), "Picks"), rows, plan.odds.title)
        yield from notes_blocks(compared[:1])
        yield from field_blocks(compared)

    def json(self) -> dict[str, Any]:
        return {
            "method": "simulated",
            "search": {"tried": self.tried, "finished": self.finished, "horizon": self.horizon},
            "picks": self.picks,
            "after": self.after,
            "left_out": self.left_out,
            "plans": [
                odds_json(plan.odds)
                | {"schedule": [stretch._asdict() for stretch in plan.stretches]}
                | {key: getattr(plan, key) for key in ("mean", "behind", "behind_error")}
                | {"mean_error": plan.error}
                for plan in self.plans
            ],
        }


def _row(plan: Ranked) -> tuple[str, ...]:
    reached = float(plan.odds["reached"].probability(True))
    behind = _with_error(plan.behind, plan.behind_error)
    return (
        plan.odds.title,
        f"{'' if reached == 1 else 'over '}{_with_error(plan.mean, plan.error)}" if reached else "",
        behind
        if plan.behind > plan.behind_error
        else ("a tie" if plan.odds.title != "Best" else ""),
        percent(reached, plan.odds.places),
        "; ".join(plan.stretches[0].picks) or "Nothing",
    )


def _with_error(mean: float, error: float) -> str:
    places = max(places_for(error), 1)
    return f"{mean:.{places}f} ± {error:.{places}f}"


def _when(stretch: Stretch) -> str:
    if stretch.last is None:
        return f"{stretch.first} on"
    return (
        f"{stretch.first} to {stretch.last}" if stretch.last > stretch.first else str(stretch.first)
    )


def _turn_of(world: World, offered: Sequence[PlanLine]) -> tuple[str, list[Play]]:
    """The game's longest stretch of time that passes by a command with no arguments, if any."""
    picked = {line.play.action for line in offered}
    for period in reversed(world.game.effect.periods):
        action = world.game.actions.get(id := f"{world.game.id}.{period}")
        if action and not any(parameter.required for parameter in action.parameters.values()):
            return ("vote", []) if id in picked else (period, [Play(id)])
    return "vote", []


def _choices(
    stage: Stage, ballot: Ballot, picks: int
) -> tuple[dict[int, Candidate], dict[str, str]]:
    """The options that can be weighed, and why each of the others cannot."""
    world, gm = stage.world, stage.who.viewer is None
    if not gm:
        posted = tuple(structs.replace(o, label=o.posted) for o in ballot.options)
        ballot = structs.replace(ballot, options=posted, names={})
    choices, left_out = {}, {}
    for place, (option, label) in enumerate(
        zip(ballot.options, labels_of(ballot, world), strict=True)
    ):
        if ballot.is_heading(place):
            continue
        # As with its prospects: a reward or a secret line is the GM's surprise.
        steps = [
            step
            for step in (() if option.blanks else option.steps)
            if gm or (action_for(world.game, step.action).by and not (step.secret or option.blind))
        ]
        lines = [replace(stage.line(step, place + 1), discreet=not gm) for step in steps]
        why = "It takes more picks than there are." if option.picks > picks else ""
        why = "Voters fill it in." if option.blanks else why
        if why := why or _of_no_use(stage, lines):
            left_out[label] = (
                why if gm or option.blanks else "Nothing that you know of comes of it."
            )
        else:
            most = option.repeats or (picks if option.picks else 1)
            choices[place] = Candidate(label, lines, option.picks, most, fold(option.task))
    return choices, left_out


def _of_no_use(stage: Stage, lines: Sequence[PlanLine]) -> str:
    for number in range(_GLIMPSES):
        at, tape = Position(stage.world), Sample(str(number))
        try:
            for line in lines:
                at = stage.play(line, at, tape)
        except Refused as error:
            return error.cause
        # What is refused today may be allowed after other picks.
        if at.skipped or any(
            known_fields(new) != known_fields(stage.world.get(key))
            for key, new in at.world.changes.items()
        ):
            return ""
    return "It changes no sheet."


def _trial(search: Search, plan: Plan, schedule: Schedule, number: int) -> Trial:
    at, votes, policies = Position(plan.stage.world), 0, set[str]()
    while not (reached := search.goal.met(at.world)) and votes < plan.cap:
        passed, assumed = search.played(at, picks_at(schedule, votes), f"new {number}:{votes}")
        at, votes, policies = passed[-1], votes + 1, policies | assumed
    return plan.end(at, votes, reached), policies


def _trials(
    search: Search, plan: Plan, schedules: Sequence[Schedule], numbers: range
) -> dict[Schedule, list[Trial]]:
    return {s: [_trial(search, plan, s, number) for number in numbers] for s in schedules}


def _error(values: Sequence[float]) -> float:
    return margin_of_mean(pstdev(values), len(values))


def best(
    world: World,
    until: str | Sequence[str],
    *,
    picks: int | None = None,
    after: str | None = None,
    watch: Sequence[str] = (),
    cap: int = USUAL_CAP,
    effort: float = 1.0,
    trials: int | None = None,
    seed: int | None = None,
    workers: Workers = HERE,
    who: Who = THE_GM,
) -> Ranking:
    """The plans that reach a goal soonest, if the remembered ballot is offered again and again.

    Args:
        world: The campaign.
        until: The goal. Several must all hold.
        picks: How many a plan may make, if not the ballot's own limit.
        after: A script to play after each vote's picks. If None, time passes as the game has it.
        watch: The values to report, if not whatever changes.
        cap: The most votes to look ahead.
        effort: How many times the usual budget to spend.
        trials: How often the finalists are played, if not as often as the budget allows.
        seed: Other dice. One seed gives one answer.
        workers: Where the finalists are played.
        who: Who asks.
    """
    check_cap(cap)
    check_trials(trials)
    if (ballot := ballot_in(world.rows)) is None:
        raise Illegal("There is no ballot to plan from.", Way("write one", action="ballot"))
    if (picks := ballot.picks if picks is None else picks) is None:
        raise Invalid("The ballot sets no limit on picks.", Way("set one", "picks"), field="picks")
    if not 1 <= picks <= _MOST_PICKS:
        raise Invalid(f"A search takes 1 to {_MOST_PICKS} picks a vote.", field="picks")
    stage = Stage(as_known(world, who.viewer), who)
    choices, left_out = _choices(stage, ballot, picks)
    if not choices:
        raise Illegal("No option on the ballot is known to change a sheet, or to near a goal.")
    offered = [line for choice in choices.values() for line in choice.lines]
    unit, usual = _turn_of(world, offered)
    script = Script(usual, {})
    if after is not None:
        script = Script.read(after, stage.world) if after.strip() else Script([], {})
        unit = unit if {p.action for p in usual} & {p.action for p in script.plays} else "vote"
    closing = [stage.line(play, play.line) for play in script.plays]
    reader = stage.reader([[*offered, *closing]])
    first = len(ballot.options) + 1
    closing = [
        replace(line, number=n) for n, line in enumerate(script.guard(closing, reader), first)
    ]
    if (goal := reader.goal(until)) is None:
        raise Invalid("There is no goal to reach.", Way("set one", "until"), field="until")
    if goal.met(stage.world):
        raise Illegal(f"The goal is met already: {goal}.", field="until")
    names = {place + 1: choice.label for place, choice in choices.items()}
    names |= {line.number: stage.command(line.play) for line in closing}
    called = {number: f'"{name}"' for number, name in names.items()}
    watches = [*map(reader.watch, watch)]

    search = Search(stage, choices, picks, closing, goal, cap, seed or 0, round(_SEARCH * effort))
    found = _finalists(search, effort, workers)
    plan = Plan(stage, offered, names, goal, found.horizon, watches, called)
    ends = _proved(search, plan, found, trials or found.trials, workers)
    commands = [names[line.number] for line in closing]
    ranked = _ranked(search, plan, ends, unit)
    return Ranking(ranked, picks, commands, left_out, found.tried, found.ending, plan.cap)


class _Finalists(NamedTuple):
    schedules: list[Schedule]
    horizon: int
    trials: int
    """How often they can be played within the budget."""
    tried: int
    ending: Ending


def _finalists(search: Search, effort: float, workers: Workers) -> _Finalists:
    """In steps, the best so far, until the search is over."""
    known: _Finalists | Journal = (workers.steps and workers.steps.recall()) or []
    if isinstance(known, _Finalists):
        found = known
    else:
        found = _searched(replace(search, journal=known, deadline=workers.deadline()), effort)
    if workers.steps:
        over = found.ending != "paused"
        workers.steps.keep(found if over else known, finished=over)
    return found


def _searched(search: Search, effort: float) -> _Finalists:
    schedules = [search.run()]
    if search.arrives and not search.paused:
        search.budget = max(search.budget, 0) + round(_RIVALS * effort)
        schedules += search.rivals(_RUNNERS_UP)
    if search.paused:
        # It may not yet have looked as far ahead as the goal.
        horizon = search.horizon if search.arrives else min(search.cap, _ROUGH_HORIZON)
        return _Finalists(schedules[:1], horizon, _ROUGH_TRIALS, len(search.tried), "paused")
    work = sum(search.cost(schedule[-1]) for schedule in schedules) * (search.usual + 1)
    trials = int(_PROOF * effort / work) // 10 * 10 if search.arrives else 0
    trials = min(max(trials, _LEAST_TRIALS), _MOST_TRIALS)
    ending: Ending = "finished" if search.finished else "spent"
    return _Finalists(schedules, search.horizon, trials, len(search.tried), ending)


def _proved(
    search: Search, plan: Plan, found: _Finalists, trials: int, workers: Workers
) -> dict[Schedule, list[Trial]]:
    """Play the finalists on dice that had no part in choosing them."""
    work, steps = partial(_trials, search, plan, found.schedules), workers.steps
    if found.ending == "paused":
        pairs = (range(n, n + 2) for n in range(0, found.trials, 2))
        batches = Workers(steps=steps).in_time(work, pairs, share=1 / 3)
    else:
        batches = (steps and steps.recall()) or []
        every = [range(n, min(n + _BATCH, trials)) for n in range(0, trials, _BATCH)]
        batches += workers.in_time(work, every[len(batches) :])
        if steps:
            steps.keep(batches, finished=len(batches) == len(every))
    return {s: [trial for batch in batches for trial in batch[s]] for s in found.schedules}


def _ranked(
    search: Search, plan: Plan, played: Mapping[Schedule, Sequence[Trial]], unit: str
) -> list[Ranked]:
    schedules, ends, tallies = [*played], {}, {}
    for schedule, trials in played.items():
        policies = tuple(sorted({name for _, assumed in trials for name in assumed}))
        ends[schedule] = [end for end, _ in trials]
        tallies[schedule] = Tally(Counter(ends[schedule]), len(trials), policies=policies)
    times = {s: [end.repeats + (not end.reached) for end in ends[s]] for s in schedules}
    order = sorted(schedules, key=lambda schedule: (sum(times[schedule]), _harm(ends[schedule])))
    order[1:] = [schedule for schedule in order[1:] if any(end.reached for end in ends[schedule])]
    titles = ["Best", *(f"Runner-up {n}" for n in range(1, len(order)))]
    if not any(end.reached for end in ends[order[0]]):
        titles[0] = "Nearest"
    compared = reported(dict.fromkeys(titles, plan), [tallies[s] for s in order], unit)
    ranked = []
    for schedule, odds in zip(order, compared, strict=True):
        gaps = [own - other for own, other in zip(times[schedule], times[order[0]], strict=True)]
        used = schedule[: max(end.repeats for end in ends[schedule])]
        stretches = [Stretch(a, b, _labels(search, picks)) for a, b, picks in spans_of(used)]
        own = times[schedule]
        if max(own) == stretches[-1].first:
            stretches[-1] = stretches[-1]._replace(last=max(own))
        ranked.append(Ranked(stretches, odds, fmean(own), _error(own), fmean(gaps), _error(gaps)))
    return ranked


def _harm(ends: Sequence[End]) -> float:
    """Of plans that are as quick, the one that risks less is the better."""
    return sum(abs(m.now - (m.was or 0)) for end in ends for m in end.moves if m.rank is Rank.RISK)


def _labels(search: Search, picks: Picks) -> list[str]:
    return [times_text(search.choices[p].label, len([*run])) for p, run in groupby(picks)]
