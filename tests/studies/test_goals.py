"""Reading a goal, and reading it back."""

import pytest

from dantian.errors import Refused
from dantian.seat import Campaign

SHEETS = """
game = "unending"

[[artists]]
name = "Su Yin"
player = true
anam = 12
money = 7
tags = ["sworn"]
overrides.anam_threshold = { value = 30, why = "a round number" }
skills.Cycling = { level = 4, attribute = "resolve" }
techniques = { "Ash Thorn" = 1 }
counters = { "sect points" = 3 }

[[artists]]
name = "Guard 2"
techniques = { "Ash Thorn" = 2 }

[[techniques]]
name = "Ash Thorn"
type = "archer"
grade = 2
aspects = { fire = 6 }
cost = 1
phases = 4
"""
PHASE = "techniques Ash Thorn phase is at least 3"
GOALS = {
    "Ash Thorn reaches phase 3": f"Su Yin: {PHASE}",
    "reach phase 3 of Ash Thorn": f"Su Yin: {PHASE}",
    "Su reaches phase 3 in Ash Thorn": f"Su Yin: {PHASE}",
    "Guard 2's Ash Thorn is at phase 3": f"Guard 2: {PHASE}",
    "anam reaches 10": "Su Yin: anam is at least 10",
    "at 5 anam": "Su Yin: anam is at most 5",
    "anam is above half": "Su Yin: anam is above 15",
    "physical stress at 2": "Su Yin: stress physical filled is at least 2",
    "she has fifty sect points": "Su Yin: sect points is at least 50",
    "money = 9": "Su Yin: money is exactly 9",
    "tags != sworn": 'Su Yin: tags is not "sworn"',
    "week >= 4 or ready to ascend": "Calendar: week is at least 4, or Su Yin: ready to ascend",
    "not (money < 9 or ready to ascend)": (
        "Su Yin: money is at least 9, and not (Su Yin: ready to ascend)"
    ),
}


@pytest.fixture
def goals(start):
    with Campaign.open(start(SHEETS).path) as campaign:
        yield campaign.seat().phrasebooks.goals()


def test_goals_are_read_and_their_reading_reads_the_same(goals):
    assert {text: goals.understand(text).rules[0] for text in GOALS} == GOALS
    assert [goals.understand(text).rules[0] for text in GOALS.values()] == list(GOALS.values())


@pytest.mark.parametrize("stray", ["turnip", "not", "17"])
def test_a_stray_word_changes_a_goal_or_is_refused(goals, stray):
    for text, wanted in GOALS.items():
        words = text.split()
        for at in range(len(words) + 1):
            damaged = " ".join([*words[:at], stray, *words[at:]])
            try:
                assert goals.understand(damaged).rules[0] != wanted, damaged
            except Refused:
                continue


def test_every_number_on_the_list_makes_a_goal(goals):
    values = goals.menu({}).tests[0].blanks[0].options
    assert "Su Yin: money" in values
    assert goals.understand("Su Yin: money is exactly 7").remark == "It is met already."
    for words in values:
        assert goals.understand(f"{words} is above 1").rules == [f"{words} is above 1"]
