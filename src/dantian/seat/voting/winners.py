"""Which entries of a tally won, by the counts that the forum printed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from dantian.numbers import counted

_ONE = "The ballot sets no number of picks, so only the top line wins."


class Runner(NamedTuple):
    """An entry, as far as winning goes."""

    title: str
    votes: int
    tasks: frozenset[str]
    """What it would decide. "" stands for all that is under no task."""
    picks: int | None = None
    """What it costs, if it is one line under no task, and so can share the picks with others."""
    stray: bool = False
    """The ballot has no such task, so leading it is not enough."""


@dataclass
class Result:
    """Entries are given by their places in the tally."""

    won: list[int] = field(default_factory=list)
    ties: list[tuple[list[int], int]] = field(default_factory=list)
    """Those that are level, and how many of them can be played."""
    lost: dict[int, str] = field(default_factory=dict)


def winners(runners: Sequence[Runner], limit: int | None, chosen: Sequence[int] = ()) -> Result:
    """The highest count decides each task. Those that the GM has `chosen` come before all others.

    Single lines share the ballot's picks, highest first, among those with at least half as many
    votes as the first of them. With no limit on picks there is one.
    """
    result, decided = Result(), dict[str, str]()
    room, most = limit or 1, max((r.votes for r in runners if r.picks is not None), default=0)
    sharing, top = False, max((runner.votes for runner in runners), default=0)
    rest = sorted(set(range(len(runners))) - set(chosen), key=lambda n: (-runners[n].votes, n))
    levels = [[n] for n in reversed(dict.fromkeys(chosen))]
    levels += [[*level] for _, level in groupby(rest, lambda n: runners[n].votes)]
    for level in levels:
        running = []
        for n in level:
            runner = runners[n]
            shares = sharing and runner.picks is not None
            rival = next((decided[task] for task in sorted(runner.tasks) if task in decided), None)
            leader = top if runner.stray and not rival else most if shares else 0
            if n not in chosen and (runner.votes <= 0 or 2 * runner.votes < leader):
                result.lost[n] = "It has too few votes."
            elif shares and (runner.picks or 0) > room:
                result.lost[n] = f"The ballot allows {counted(limit, 'pick')}." if limit else _ONE
            elif rival and not shares:
                result.lost[n] = f"It lost to {rival}."
            else:
                running.append(n)
        for group in _rivals(runners, running):
            costs = [runners[n].picks for n in group]
            if singles := None not in costs:
                result.won += [n for n in group if not runners[n].picks]
                paying = [n for n in group if runners[n].picks]
                cost, sharing = sum(filter(None, costs)), True
                wanted = len(paying) if cost <= room else room // max(filter(None, costs))
                room = max(room - cost, 0)
            if not singles:
                paying, wanted = group, 1
            if len(paying) <= max(wanted, 1):
                result.won += paying
            else:
                result.ties.append((paying, max(wanted, 1)))
            title = runners[group[0]].title if len(group) == 1 else "those with more votes"
            decided = {task: title for n in group for task in runners[n].tasks} | decided
    result.won.sort()
    return result


def _rivals(runners: Sequence[Runner], level: Sequence[int]) -> Iterator[list[int]]:
    """Entries with one count, in groups that would decide the same things."""
    left = list(level)
    while left:
        tasks = runners[left[0]].tasks
        while (more := tasks.union(*(t for n in left if (t := runners[n].tasks) & tasks))) != tasks:
            tasks = more
        yield [n for n in left if runners[n].tasks & tasks]
        left = [n for n in left if not runners[n].tasks & tasks]
