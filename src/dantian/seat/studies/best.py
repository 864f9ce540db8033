"""What should we vote for? The ballot's quickest plan to a goal, and the runners-up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from msgspec import structs

from dantian.chance.odds_data import odds_json
from dantian.chance.odds_text import field_blocks, notes_blocks
from dantian.chance.sample import Sample
from dantian.chance.simulate import HERE, Workers, check_trials
from dantian.chance.spread import Odds, Tally, margin_of_mean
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
from dantian.seat.studies.search import Candidate, Picks, Schedule, Search, picks_at, spans_of
from dantian.seat.studies.watch import Rank, known_fields
from dantian.store.ballot import Ballot, ballot_in
from dantian.store.steps import Play

_SEARCH, _RIVALS, _PROOF = 10_000, 3_000, 8_000
"""The budget of each stage, in lines played."""
_RUNNERS_UP = 3
_LEAST_TRIALS, _MOST_TRIALS = 12, 1_000
_MOST_PICKS = 30
_GLIMPSES = 12
_BATCH = 10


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
    finished: bool
    horizon: int

    def _method(self) -> str:
        odds = self.plans[0].odds
        end = "until no small change was quicker" if self.finished else "until its budget ran out"
        return (
            f"A search tried {counted(self.tried, 'plan')}, {end}; a quicker one may exist. "
            f"These were then played {odds.trials:,} times each on new dice, for up to "
            f"{counted(self.horizon, odds.unit)}. Each ± holds 95 times in 100."
        ) + (f" Assumes: {listed(odds.policies)}." if odds.policies else "")

    def blocks(self) -> Iterator[Block]:
        compared = [plan.odds for plan in self.plans]
        unit = compared[0].unit
        yield Heading("The quickest plan", (counted(self.picks, "pick"),))
        yield Line(f"Goal: {compared[0].goal}.")
        yield from [Line(f"After each vote: {'; '.join(self.after)}.")] if self.after else []
        yield Line(self._method())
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
        yield from notes_blocks(compared)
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
    behind = f"{plan.behind:.2f} ± {plan.behind_error:.2f}"
    return (
        plan.odds.title,
        f"{'' if reached == 1 else 'over '}{plan.mean:.2f} ± {plan.error:.2f}" if reached else "",
        behind
        if plan.behind > plan.behind_error
        else ("a tie" if plan.odds.title != "Best" else ""),
        percent(reached),
        "; ".join(plan.stretches[0].picks) or "Nothing",
    )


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


def _ends(
    search: Search, plan: Plan, schedule: Schedule, trials: range
) -> list[tuple[End, set[str]]]:
    found = []
    for trial in trials:
        at, votes, policies = Position(plan.stage.world), 0, set[str]()
        while not (reached := search.goal.met(at.world)) and votes < plan.cap:
            passed, assumed = search.played(at, picks_at(schedule, votes), f"new {trial}:{votes}")
            at, votes, policies = passed[-1], votes + 1, policies | assumed
        found.append((plan.end(at, votes, reached), policies))
    return found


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

    search = Search(stage, choices, picks, closing, goal, cap, seed or 0, round(_SEARCH * effort))
    schedules = [search.run()]
    search.budget = max(search.budget, 0) + round(_RIVALS * effort)
    schedules += search.rivals(_RUNNERS_UP) if search.arrives else []
    trials = trials or _affordable(search, schedules, effort)
    plan = Plan(stage, offered, names, goal, search.horizon, [*map(reader.watch, watch)])
    ranked = _ranked(replace(search), plan, schedules, trials, workers, unit)
    commands = [names[line.number] for line in closing]
    return Ranking(ranked, picks, commands, left_out, len(search.tried), search.finished, plan.cap)


def _affordable(search: Search, schedules: Sequence[Schedule], effort: float) -> int:
    work = sum(search.cost(schedule[-1]) for schedule in schedules) * (search.usual + 1)
    trials = int(_PROOF * effort / work) // _BATCH * _BATCH if search.arrives else 0
    return min(max(trials, _LEAST_TRIALS), _MOST_TRIALS)


def _ranked(
    search: Search,
    plan: Plan,
    schedules: Sequence[Schedule],
    trials: int,
    workers: Workers,
    unit: str,
) -> list[Ranked]:
    """Play the finalists on dice that had no part in choosing them."""
    batches = [range(n, min(n + _BATCH, trials)) for n in range(0, trials, _BATCH)]
    ends, tallies = {}, {}
    for schedule in schedules:
        work = partial(_ends, search, plan, schedule)
        played = [each for batch in workers.map(work, batches) for each in batch]
        policies = tuple(sorted({name for _, assumed in played for name in assumed}))
        ends[schedule] = [end for end, _ in played]
        tallies[schedule] = Tally(Counter(ends[schedule]), trials, policies=policies)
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
