from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from dantian.dice import Faces, Hits, Pool, Sum
from dantian.dice.sources import seeded_dice, system_dice
from dantian.errors import Invalid
from tests.dice.brute import assert_close, brute_force

POOLS = [Pool(2, 7, *flags) for flags in product([True, False], repeat=4)]
DRAWS = [
    Sum(0, 6),
    Sum(3, 8),
    Hits(4, 6, 4),
    Hits(2, 6, 7),
    Faces(4, 6),
    Pool(0, 7),
    Pool(2, 1),
    Pool(2, 10),
    *POOLS,
    Pool(1, 7, explode=9),
    Pool(1, 10, explode=9),
    Pool(2, 7, added_explode=False, explode=8),
    Pool(2, 7, reroll_ones=True),
    Pool(1, 10, added_subtract=False, explode=9, reroll_ones=True),
]


@pytest.mark.parametrize("draw", DRAWS, ids=repr)
def test_reading_and_distribution_agree(draw):
    assert_close(draw.distribution(), brute_force(draw.read, Fraction(1, 10**7)))
    assert sum(draw.distribution().values()) == pytest.approx(1, abs=1e-14)


@pytest.mark.parametrize(
    ("draw", "total"),
    [
        (Sum(2, 6), 13),
        (Sum(2, 6), 1),
        (Hits(3, 6, 4), 4),
        (Pool(3, 7), -1),
        (Pool(0, 7), 1),
        (Faces(2, 6), 7),
    ],
)
def test_an_impossible_total_is_refused(draw, total):
    with pytest.raises(Invalid):
        draw.from_total(total)


@pytest.mark.parametrize("source", [system_dice, seeded_dice(1)])
@pytest.mark.parametrize("sides", [1, 6, 100, 255, 256])
def test_sources_give_every_face_about_equally(source, sides):
    counts = Counter(source(sides * 1000, sides))
    assert sorted(counts) == list(range(1, sides + 1))
    # Seven standard deviations. A byte taken modulo 100 would give 780 and 1,170.
    assert all(abs(count - 1000) < 220 for count in counts.values())
    if sides == 100:
        assert abs(sum(counts[face] for face in range(1, 51)) - 50_000) < 1200
