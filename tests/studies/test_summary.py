"""The opening sentence of a duel's odds."""

import pytest

from dantian.chance.spread import Odds, Spread
from dantian.chance.summary import summary_of


def told(chances):
    return summary_of(Odds({"winner": Spread(chances)}, title="Mei against Ox", error=0.004))


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (0.9904, "99% for Mei, against 1% for Ox"),
        (0.992, "over 99% for Mei, against under 1% for Ox"),
    ],
)
def test_it_rounds_as_the_bars_do(chance, words):
    assert told({"Mei": chance, "Ox": 1 - chance}) == f"The chance of winning is {words}."


def test_it_names_a_side_that_never_wins():
    assert told({"Mei": 1.0}) == "Mei against Ox: the chance of winning is over 99% for Mei."
