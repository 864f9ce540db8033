"""The one sentence that answers a question of odds, for a reader to quote."""

import math
from collections.abc import Iterable, Sequence

from dantian.chance.bars import label, owned_words, value_words
from dantian.chance.spread import Odds, Spread
from dantian.names import capitalised, listed
from dantian.numbers import figure, percent

_NEARLY_ALWAYS = 0.95
_MOST_TOLD = 4
_ASKED = ("winner", "success", "outcome", "total")
"""A result with one of these fields was asked about for that."""
_DEEDS = {"hit": "hits", "created": "creates it"}
"""Besides success, the fields that say whether an action came off, each with its verb."""
_NO_WINNER = {"none": "no one wins", "draw": "it is a draw"}


def summary_of(*compared: Odds) -> str:
    """Empty if nothing is left to chance."""
    if compared[0].goal:
        return _quickest(compared) if compared[1:] else f"{capitalised(time_to_goal(compared[0]))}."
    if not (field := asked_of(compared)):
        return ""
    first, name = compared[0], owned_words(field, compared[0].spreads)
    if compared[1:]:
        return _side_by_side(field, name, compared)
    spread, whose = first[field], first.whose or first.title
    if field == "winner":
        return _winners(spread, first)
    if is_flag(spread):
        chance = chance_words(spread.probability(True), first)
        return f"{capitalised(chance_of(field, name, whose))} is {chance}."
    opening = capitalised(name) if "'s " in name else f"For {whose}, {name}"
    if spread.numeric:
        low, high = _usual(spread)
        usually = f", and from {low} to {high} at least nine times in ten" if low != high else ""
        return f"{opening} will be {mean_words(spread, first)} on average{usually}."
    return f"{opening} will be {_likeliest(spread, first)}."


def so_far(*compared: Odds) -> str:
    """The same, for an answer that is still being refined."""
    trials = min((odds.trials for odds in compared if odds.trials), default=0)
    return f"{trials:,} trials: {summary_of(*compared) or 'all alike so far.'}"


def asked_of(compared: Sequence[Odds], among: Iterable[str] | None = None) -> str:
    """The field that the question was most likely about."""
    first = compared[0]
    fields = first.spreads if among is None else among
    shared = [f for f in fields if f != "refused" and all(f in odds.spreads for odds in compared)]
    varying = [f for f in shared if len({v for odds in compared for v in odds[f].chances}) > 1]
    ranked = [
        *(f for f in _ASKED[:2] if f in shared),
        *(f for f in _DEEDS if f in varying and is_flag(first[f])),
        *(f for f in _ASKED if f in varying),
        *sorted(varying, key=lambda field: field in first.risks),
    ]
    return next(iter(ranked), "")


def is_flag(spread: Spread) -> bool:
    return set(spread.chances) <= {"true", "false"}


def chance_of(field: str, name: str, whose: str = "") -> str:
    """A yes or no as the subject of a sentence."""
    if field in _DEEDS:
        return f"the chance that {whose or 'it'} {_DEEDS[field]}"
    what = name if field == "success" else f'"{name}"'
    return f"the chance of {what}" + (f" for {whose}" if whose and "'s " not in name else "")


def mean_words(spread: Spread, odds: Odds) -> str:
    places = min(odds.places_of(spread), 1 if abs(spread.mean) >= 1 else 2)
    return figure(round(float(spread.mean), places))


def chance_words(chance: float, odds: Odds) -> str:
    """Whole points, but nothing that can happen is rounded to never or always."""
    if _in_whole_points(chance, odds):
        return f"{float(chance):.0%}"
    if odds.method == "exact":
        return percent(float(chance))
    # What never came up may still come up three times in as many trials.
    unseen = min(math.ceil(300 / odds.trials), 99) if odds.trials else 1
    return f"over {100 - unseen}%" if chance > 0.5 else f"under {unseen}%"


def _in_whole_points(chance: float, odds: Odds) -> bool:
    """Whether its bar reads from 1% to 99%."""
    return 1 <= round(100 * float(chance), odds.places) <= 99


def _usual(spread: Spread) -> tuple[str, str]:
    return label(spread.quantile(0.05)), label(spread.quantile(0.95))


def _likeliest(spread: Spread, odds: Odds) -> str:
    (value, most), *others = sorted(spread.ordered, key=lambda each: -each[1])
    if level := [v for v, chance in others if math.isclose(chance, most)]:
        each = listed(map(value_words, [value, *level]), "or")
        return f"{each}, each {chance_words(most, odds)} of the time"
    told = [f"{value_words(value)} {chance_words(most, odds)} of the time"]
    if len(others) < _MOST_TOLD:
        told += [f"{value_words(v)} {chance_words(chance, odds)}" for v, chance in others]
    return listed(told)


def _winners(spread: Spread, odds: Odds) -> str:
    def told(chance: float) -> str:
        if odds.method == "exact" and 0 < chance < 1 and not _in_whole_points(chance, odds):
            return "over 99%" if chance > 0.5 else "under 1%"
        return chance_words(chance, odds)

    sides = [f"{told(p)} for {side}" for side, p in spread.ordered if side not in _NO_WINNER]
    rest = [
        f"{words} {told(chance)} of the time"
        for word, words in _NO_WINNER.items()
        if (chance := spread.probability(word)) >= 0.01
    ]
    clauses = [f"the chance of winning is {', against '.join(sides)}", *rest]
    answer = ", and ".join(clauses) if sides else "no one wins"
    # A side that never wins is named only in the title.
    if len(sides) < 2 and odds.title:
        return f"{odds.title}: {answer}."
    return f"{capitalised(answer)}."


def _side_by_side(field: str, name: str, compared: Sequence[Odds]) -> str:
    if all(odds[field].numeric for odds in compared):
        means = [f"{mean_words(odds[field], odds)} for {odds.title}" for odds in compared]
        return f"{capitalised(name)} will average {listed(means)}."
    if all(is_flag(odds[field]) for odds in compared):
        value, what = "true", chance_of(field, name)
    else:
        value = max((first := compared[0][field].chances), key=lambda each: first[each])
        what = f"the chance that {name} will be {value_words(value)}"
    each = [f"{chance_words(o[field].probability(value), o)} for {o.title}" for o in compared]
    return f"{capitalised(what)} is {listed(each)}."


def _reached(odds: Odds) -> float:
    return float(odds["reached"].probability(True))


def _counted(count: str, odds: Odds) -> str:
    return f"{count} {odds.unit}" if count == "1" else f"{count} {odds.unit}s"


def _after(odds: Odds) -> str:
    times = odds["repeats"].among_numbers()
    after = f"after {_counted(mean_words(times, odds), odds)}"
    return f"{after} on average" if len(times.chances) > 1 or odds.trials else after


def _chance_within(odds: Odds) -> str:
    return f"the chance that {odds.aim} within {_counted(str(odds.horizon), odds)} is"


def time_to_goal(odds: Odds) -> str:
    """As a clause."""
    if odds["repeats"].probability(0):
        return f"{odds.aim} already"
    if (reached := _reached(odds)) < 1 - 1e-9:
        then = f"; if so, it is {_after(odds)}" if reached else ""
        return f"{_chance_within(odds)} {chance_words(reached, odds)}{then}"
    low, high = _usual(odds["repeats"].among_numbers())
    usually = f", and nine times in ten after {low} to {high}" if low != high else ""
    return f"{odds.aim} {_after(odds)}{usually}"


def _quickest(compared: Sequence[Odds]) -> str:
    """Which of several plans reaches its goal soonest, among those that nearly always do."""
    if not (sure := [odds for odds in compared if _reached(odds) >= _NEARLY_ALWAYS]):
        likeliest = sorted(compared, key=_reached, reverse=True)
        each = [f"{chance_words(_reached(odds), odds)} with {odds.title}" for odds in likeliest]
        return f"{capitalised(_chance_within(compared[0]))} {listed(each)}."
    times = {odds.title: odds["repeats"].among_numbers() for odds in sure}
    first, *others = sorted(sure, key=lambda odds: times[odds.title].mean)
    best, level, slower = times[first.title], [], []
    for odds in others:
        own = times[odds.title]
        if own.mean - best.mean <= math.hypot(own.margin, best.margin) + 1e-9:
            level.append(odds.title)
        else:
            slower.append(f"{mean_words(own, odds)} with {odds.title}")
    against = f", against {listed(slower)}" if slower else ""
    lead = f"The quickest plan is {first.title}"
    if level:
        lead = f"It is too close to call between {listed([first.title, *level])}"
    return f"{lead}: {first.aim} {_after(first)}{against}."
