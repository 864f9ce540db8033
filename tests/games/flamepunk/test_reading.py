from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dantian.games.flamepunk.hands import weakest


def strength(left, target):
    hits = sum(face in target for face in left)
    magnitude = max(Counter(left).values(), default=0)
    return hits * magnitude, left.count(6), 0 if hits else -magnitude * len(left)


def least(hand, target, defence):
    kept = combinations(hand, max(len(hand) - defence, 0))
    return min(strength(left, target) for left in kept)


@pytest.mark.parametrize(
    ("faces", "hits", "magnitude", "level", "failure_level", "grade"),
    [
        ("3,3,5,6", 2, 2, 4, 0, "normal"),
        ("1,1,1,1,1,6", 1, 5, 5, 0, "normal"),
        ("5,5,6", 3, 2, 6, 0, "solid"),
        ("1,1,1,1,5,6", 2, 4, 8, 0, "solid"),
        ("1,1,1,1,1,5,6", 2, 5, 10, 0, "solid"),
        ("5,5,5,6", 4, 3, 12, 0, "exceptional"),
        ("1,2,3,4", 0, 1, 0, 4, "significant"),
        ("1,1,2", 0, 2, 0, 6, "botched"),
        ("1,3,3,4", 0, 2, 0, 8, "botched"),
        ("2,2,2,4", 0, 3, 0, 12, "catastrophic"),
    ],
)
def test_a_roll_is_read(bare, faces, hits, magnitude, level, failure_level, grade):
    assert bare.result(f"flamepunk check {faces.count(',') + 1} --dice {faces}") == {
        "success": hits > 0,
        "hits": hits,
        "magnitude": magnitude,
        "level": level,
        "failure_level": failure_level,
        "grade": grade,
    }


@pytest.mark.parametrize(
    ("options", "level"),
    [
        ("", 6),
        ("--defence 1", 2),
        ("--defence 1 --rule removal=highest-faces", 4),
        ("--defence 1 --pick-dice --choose 1", 6),
        ("--defence 2 --rule removal=ask --choose 6 --choose 1", 4),
        ("--defence 2 --pick-dice --choose auto --choose auto", 1),
        ("--defence 3 --extra-defence luck=-2", 2),
        ("--extra-defence luck=-2", 6),
        ("--hits 1,5,6", 8),
        ("--after significant", 2),
        ("--after botched", 1),
        ("--after catastrophic", 0),
        ("--after catastrophic --rule retry_defence=0,0,1", 2),
    ],
)
def test_a_defence_removes_dice_before_the_count(bare, options, level):
    assert bare.result(f"flamepunk check 4 --dice 1,5,5,6 {options}")["level"] == level


def test_no_dice_left_is_a_failure_of_level_0(bare):
    result = bare.result("flamepunk check 2 --defence 5 --dice 6,6")
    assert (result["success"], result["failure_level"], result["grade"]) == (False, 0, "failure")


def test_the_grades_are_a_house_rule(bare):
    assert bare.result("flamepunk check 2 --dice 5,5 --rule grades=2,4")["grade"] == "exceptional"


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("0", "too low"),
        ("2 --totals 7", "--dice"),
        ("2 --hits 7", "too high"),
        ("2 --extra-defence smoke", "one label and one value"),
        ("2 --extra-defence smoke=0.5", "whole"),
    ],
)
def test_bad_input(bare, options, word):
    assert word in bare.refused(f"flamepunk check {options}")


@pytest.mark.parametrize("target", [(5, 6), (4, 5, 6), (1, 2)])
def test_the_automatic_defence_is_the_best_for_every_hand_of_six(target):
    for hand, defence in product(combinations_with_replacement(range(1, 7), 6), range(7)):
        assert strength(weakest(hand, target, defence), target) == least(hand, target, defence)


@given(
    st.lists(st.integers(1, 6), max_size=10).map(sorted).map(tuple),
    st.sets(st.integers(1, 6), min_size=1).map(tuple),
    st.integers(0, 11),
)
def test_the_automatic_defence_is_the_best_for_any_hand(hand, target, defence):
    left = weakest(hand, target, defence)
    assert len(left) == max(len(hand) - defence, 0)
    assert Counter(left) <= Counter(hand)
    assert strength(left, target) == least(hand, target, defence)


def test_odds_agree_with_every_roll_of_four_dice(bare):
    levels = [least(roll, (5, 6), 1)[0] for roll in product(range(1, 7), repeat=4)]
    odds = bare.odds("flamepunk check 4 --defence 1")
    assert odds["level"]["mean"] == pytest.approx(Fraction(sum(levels), 6**4))
