"""The one sentence that answers a question of odds, for a reader to quote."""

import math
from collections.abc import Sequence
from math import isclose

from dantian.chance.bars import field_words, label, value_words
from dantian.chance.spread import Odds, Spread
from dantian.names import listed
from dantian.numbers import figure, percent

_NEARLY_ALWAYS = 0.95
_ASKED = ("winner", "success", "outcome", "total")
"""A result with one of these fields was asked about for that."""


def summary_of(*compared: Odds) -> str:
    """Empty if nothing is left to chance."""
    if compared[0].goal:
        return _quickest(compared) if compared[1:] else _time_to_goal(compared[0])
    if not (field := _asked(compared)):
        return ""
    first, name = compared[0], field_words(field, compared[0].spreads)
    if field == "winner" and not compared[1:]:
        return _winners(first[field])
    if compared[1:]:
        return _side_by_side(name, {odds.title: odds[field] for odds in compared})
    spread, whose = first[field], first.whose or first.title
    if field == "success":
        return f"The chance of success for {whose} is {_chance(spread, 'true', first)}."
    opening = f"For {whose}, {_lowered(name)}" if ":" not in name else _owned(name)
    if spread.numeric:
        low, high = (label(spread.quantile(share)) for share in (0.05, 0.95))
        usually = f", and from {low} to {high} at least nine times in ten" if low != high else ""
        return f"{opening} will be {_mean(spread)} on average{usually}."
    value = _telling(spread)
    if level := _as_likely(spread, value):
        each = listed(map(value_words, [value, *level]), "or")
        return f"{opening} will be {each}, each {_chance(spread, value, first)} of the time."
    return f"{opening} will be {value_words(value)} {_chance(spread, value, first)} of the time."


def _asked(compared: Sequence[Odds]) -> str:
    shared = [f for f in compared[0].spreads if all(f in odds.spreads for odds in compared)]
    varying = (f for f in shared if len({v for odds in compared for v in odds[f].chances}) > 1)
    fields = [*(f for f in _ASKED[:2] if f in shared), *(f for f in varying if f != "refused")]
    return next((f for f in _ASKED if f in fields), next(iter(fields), ""))


def _lowered(name: str) -> str:
    return name[:1].lower() + name[1:]


def _owned(name: str) -> str:
    return name.replace(": ", "'s ", 1)


def _as_likely(spread: Spread, value: object) -> list[object]:
    """The other values with the same chance. A yes needs no word of its no."""
    if value == "true":
        return []
    chances = spread.chances
    return [v for v in chances if v != value and isclose(chances[v], chances[value])]


def _telling(spread: Spread) -> object:
    """Yes, for a yes or no; and otherwise the likeliest value."""
    if "true" in spread.chances:
        return "true"
    return max(spread.chances, key=lambda value: spread.chances[value])


def _mean(spread: Spread) -> str:
    return figure(round(float(spread.mean), 1 if abs(spread.mean) >= 1 else 2))


def _rounded(chance: float, *, sure: bool = False) -> str:
    """Whole points, but nothing that can happen is rounded to never or always."""
    if 0.01 <= chance <= 0.99:
        return f"{chance:.0%}"
    if sure:
        return percent(chance)
    return "over 99%" if chance > 0.5 else "under 1%"


def _chance(spread: Spread, value: object, odds: Odds) -> str:
    return _rounded(float(spread.probability(value)), sure=odds.method == "exact")


def _winners(spread: Spread) -> str:
    sides = [f"{_rounded(float(p))} for {side}" for side, p in spread.ordered if side != "none"]
    if not sides:
        return "No one wins."
    undecided = float(spread.probability(None))
    rest = f", and no one wins {_rounded(undecided)} of the time" if undecided >= 0.01 else ""
    return f"The chance of winning is {', against '.join(sides)}{rest}."


def _side_by_side(name: str, spreads: dict[str, Spread]) -> str:
    if all(spread.numeric for spread in spreads.values()):
        means = [f"{_mean(spread)} for {title}" for title, spread in spreads.items()]
        return f"{_owned(name)} will average {listed(means)}."
    value = _telling(next(iter(spreads.values())))
    each = [f"{_rounded(float(s.probability(value)))} for {title}" for title, s in spreads.items()]
    return f"The chance that {_lowered(name)} will be {value_words(value)} is {listed(each)}."


def _time_to_goal(odds: Odds) -> str:
    reached = float(odds["reached"].probability(True))
    if not reached:
        how = "No trial of this plan reaches" if odds.trials else "This plan does not reach"
        return f'{how} "{odds.goal}".'
    times = odds["repeats"].among_numbers()
    margin = f", give or take {_margin(times):.2f}" if times.trials else ""
    takes = f"{times.mean:.2f} {odds.unit}s on average{margin}"
    if reached > 1 - 1e-9:
        return f'Reaching "{odds.goal}" takes {takes}.'
    return f'"{odds.goal}" is reached {_rounded(reached)} of the time, and then takes {takes}.'


def _quickest(compared: Sequence[Odds]) -> str:
    """Which of several plans reaches its goal soonest, among those that nearly always do."""
    reached = {odds.title: float(odds["reached"].probability(True)) for odds in compared}
    if (most := max(reached.values())) < _NEARLY_ALWAYS:
        likeliest = listed([title for title, chance in reached.items() if chance == most])
        return f"Likeliest to get there: {likeliest}, {percent(most)}." if most else ""
    times = {
        o.title: o["repeats"].among_numbers()
        for o in compared
        if reached[o.title] >= _NEARLY_ALWAYS
    }
    first, *others = sorted(times, key=lambda title: times[title].mean)
    level = [
        title
        for title in others
        if times[title].mean - times[first].mean
        <= math.hypot(_margin(times[title]), _margin(times[first])) + 1e-9
    ]
    told = f"Quickest: {first}, in {times[first].mean:.2f} {compared[0].unit}s on average."
    return told + (f" Too close to call: {listed(level)}." if level else "")


def _margin(spread: Spread) -> float:
    return spread.mean_interval()[1] - spread.mean if spread.trials else 0.0
