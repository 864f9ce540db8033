"""What follows from an artist's effects and attributes, whatever their stocks.

A plan passes through thousands of sheets that differ only in anam, stress and the like. They all
share one `Build`, so its sums and figures are worked out once.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

from dantian.engine import Bearing

Figure = TypeVar("Figure", bound=Callable[..., int])

_MOST_KEPT = 512


@dataclass
class Build:
    sums: dict[str, Any]
    """Of each unit, from the effects that test no stock."""
    tested: set[str] | None
    """The units that a test of a stock can change, or None if it can change any."""
    candidates: dict[Hashable, list[Bearing]] = field(default_factory=dict)
    """For each roll, the effects that count if their tests of a stock are met."""
    figures: dict[Hashable, int] = field(default_factory=dict)


_KEPT: dict[Hashable, tuple[Build, Sequence[object]]] = {}
"""Each is kept with its parts, so that no other object can get one of their ids."""


def build_of(
    invoked: tuple[str, ...],
    parts: Sequence[object],
    likeness: Callable[[], Hashable],
    work_out: Callable[[], Build],
) -> Build:
    """The build of these very `parts`, or else of others with the same `likeness`, which is slower
    to find; or else a new one."""
    if kept := _KEPT.get(by_identity := (invoked, *map(id, parts))):
        return kept[0]
    if len(_KEPT) >= _MOST_KEPT:
        _KEPT.clear()
    if not (kept := _KEPT.get(by_likeness := (invoked, likeness()))):
        kept = _KEPT[by_likeness] = work_out(), parts
    _KEPT[by_identity] = kept[0], parts
    return kept[0]


def remembered(work_out: Figure) -> Figure:
    """A figure of a `Profile` that its build keeps, unless a stock was tested on the way to it."""

    @wraps(work_out)
    def figure(profile: Any, *of: str) -> int:
        figures: dict[Hashable, int] = profile.build.figures
        if (value := figures.get(key := (work_out, profile.tested, *of))) is None:
            value = work_out(profile, *of)
            if not profile.has_tested:
                figures[key] = value
        return value

    return cast(Figure, figure)
