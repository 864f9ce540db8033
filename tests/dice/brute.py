"""Odds by trying every face of every die, one die at a time."""

from collections import Counter
from fractions import Fraction


class _More(Exception):
    pass


def brute_force(read, least=Fraction(0)):
    """The chance of each value of `read(dice)`, following runs down to a chance of `least`."""
    chances, pending = Counter(), [((), Fraction(1))]
    while pending:
        faces, chance = pending.pop()
        left = list(faces[::-1])

        def dice(count, sides, left=left):
            if len(left) < count:
                raise _More(sides)
            return [left.pop() for _ in range(count)]

        try:
            chances[read(dice)] += chance
        except _More as more:
            (sides,) = more.args
            if chance / sides >= least:
                pending += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
    return chances


def assert_close(found, brute):
    """Each chance lies between what brute force reached and that plus what it left out."""
    missed = float(1 - sum(brute.values()))
    for value in {*found, *brute}:
        assert -1e-12 <= float(found.get(value, 0)) - float(brute[value]) <= missed + 1e-12, value
