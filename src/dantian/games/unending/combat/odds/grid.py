"""Reading a value between the points at which it is kept."""

import math
from bisect import bisect_left
from collections.abc import Sequence


def between(points: Sequence[int], at: int, count: int) -> dict[int, float]:
    """The weight of each point in the value `at`, by the polynomial through the nearest few.

    A straight line between two would do, but it acts as chance: over a long fight it blurs who
    runs dry first. A curve through three or more keeps the spread as well as the mean.

    >>> between([0, 2, 4, 6], 3, 3), between([0, 2, 4, 6], 4, 3)
    ({0: -0.125, 2: 0.75, 4: 0.375}, {4: 1.0})
    """
    above = bisect_left(points, at)
    if points[above] == at:
        return {at: 1.0}
    first = max(min(above + count // 2, len(points)) - count, 0)
    near = points[first : first + count]
    return {p: math.prod((at - q) / (p - q) for q in near if q != p) for p in near}
