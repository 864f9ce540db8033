"""Wei Shu's alchemy total is iron 2 + 3 = 5 throughout."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dantian.games.qi.rules import Rules
from dantian.games.qi.totals import Modifier, Stack


def total(gm, options=""):
    return gm.result(f"qi check Wei alchemy --dr 6 {options}")["total"]


def test_each_margin_has_its_degree(gm):
    degrees = {
        1: "critical success", 2: "total success", 5: "total success", 6: "setback",
        7: "setback", 8: "conditional failure", 9: "conditional failure", 10: "critical failure",
    }  # fmt: skip
    assert {dr: gm.result(f"qi check Wei alchemy --dr {dr}")["degree"] for dr in degrees} == degrees


def test_named_difficulties(gm):
    scale = {"trivial": 2, "easy": 4, "moderate": 6, "Hard": 8, "formidable": 10, "heroic": 12}
    for name, dr in (scale | {"heavenly": 16}).items():
        assert gm.result(f"qi check Wei alchemy --dr {name}")["against"] == dr


def test_a_gm_can_replace_the_difficulty_table(gm):
    gm("rules set difficulties '{ mortal = 3, divine = 20 }'")
    assert gm.result("qi check Wei alchemy --dr divine")["against"] == 20
    assert "mortal or divine" in gm.refused("qi check Wei alchemy --dr hard")


def test_a_gm_can_move_the_margins_but_not_cross_them(gm):
    assert "higher margin" in gm.refused("rules set margins.setback 1")
    gm("rules set margins.critical_success 2")
    assert gm.result("qi check Wei alchemy --dr 3")["degree"] == "critical success"


def test_the_report_gives_each_term_and_the_way_up(gm):
    lines = gm("qi check Wei alchemy --dr 10 --modifier fire=major --modifier din=-2")["lines"]
    assert lines == [
        "Total: 2 iron + 3 alchemy + 4 fire - 2 din = 7.",
        "7 against 10, margin -3: conditional failure.",
        "1 more (one minor bonus) would make it a setback.",
        "No task was named, so the bonus for a later try is not kept.",
    ]


@pytest.mark.parametrize(
    ("modifiers", "rule", "expected"),
    [
        ("a=minor b=major c=overwhelming", "", 17),
        ("a=minor A=major", "", 9),
        ("a=-minor a=-overwhelming", "", -1),
        ("a=minor a=-major", "", 1),
        ("a=minor a=-major", "--rule largest=value", 7),
        ("a=4 a=-4 a=2", "", 5),
        ("a=4 a=-4", "--rule ties=bonus", 9),
        ("a=4 a=-4", "--rule ties=penalty", 1),
    ],
)
def test_stacking(gm, modifiers, rule, expected):
    assert total(gm, " ".join([rule, *(f"--modifier {m}" for m in modifiers.split())])) == expected


@given(st.lists(st.sampled_from([-6, -4, -2, 2, 4, 6]), min_size=1))
def test_one_source_gives_its_largest_or_cancels(values):
    counted = Stack.of([Modifier("x", value) for value in values], Rules()).counted
    largest = {value for value in values if abs(value) == max(map(abs, values))}
    assert (counted.value if counted else 0) == sum(largest)


def test_carried_and_typed_modifiers_share_sources(gm):
    gm("qi reward Wei --item Furnace")
    assert total(gm) == 7
    assert total(gm, "--modifier Equipment=major") == 9
    assert gm.result("qi check Wei sword --dr 6")["total"] == 4


def test_a_conditional_failure_helps_one_retry_of_that_task(gm):
    gm("qi check Wei alchemy --dr 8 --task Pill")
    gm("qi next round")
    assert total(gm, "--task Salve") == 5
    assert gm.result("qi check Wei alchemy --dr 20 --task pill")["total"] == 7
    assert total(gm, "--task Pill") == 5


def test_a_second_conditional_failure_earns_the_same_bonus_again(gm):
    gm("qi check Wei alchemy --dr 8 --task Pill")
    gm("qi next round")
    gm("qi check Wei alchemy --dr 10 --task Pill")
    gm("qi next round")
    assert total(gm, "--task Pill") == 7


def test_a_table_can_let_the_bonus_last_until_success(gm):
    gm("rules set retry_spent false")
    gm("qi check Wei alchemy --dr 8 --task Pill")
    gm("qi next round")
    gm("qi check Wei alchemy --dr 20 --task Pill")
    assert [total(gm, "--task Pill"), total(gm, "--task Pill")] == [7, 5]


def test_a_critical_failure_can_bar_or_harm(gm):
    gm("qi bar Wei Pill")
    assert "barred" in gm.refused("qi check Wei alchemy --dr 2 --task pill")
    assert "already" in gm.refused("qi bar Wei pill")
    gm("qi bar Wei Pill --lift")
    gm("qi effect Wei Burnt=-major --on alch")
    gm("qi next scene")
    assert total(gm, "--task Pill") == 1
    gm("qi dispel Wei Burnt")
    assert total(gm) == 5


def test_the_gm_is_asked_for_a_missing_dr(gm):
    assert gm.pending("qi check Wei alchemy")["who"] == "GM"
    assert gm.result("answer 5")["degree"] == "total success"


def test_a_contest_sets_total_against_total(gm):
    line = "qi contest Wei alchemy Jai --their-modifier wine=-minor"
    assert gm.pending(line)["who"] == "Jai Song"
    assert gm.result("answer sword") == {
        "total": 5, "against": 3, "margin": 2, "degree": "total success",
    }  # fmt: skip


def test_refusals(gm):
    for line, word in {
        "check Wei cooking --dr 6": "cooking",
        "check Wei alchemy --dr -1": "whole number",
        "check Wei alchemy --dr 2.5": "whole number",
        "check Wei alchemy --dr 6 --modifier fire=3": '"3"',
        "check Wei alchemy --dr 6 --modifier minor": "furnace minor",
        "contest Wei sword Wei --against sword": "someone else",
    }.items():
        assert word in gm.refused(f"qi {line}")


def test_the_gm_can_answer_with_a_named_difficulty(gm):
    assert "hard 8" in gm.pending("qi check Wei alchemy")["question"]
    assert "no difficulty" in gm.refused("answer steep")
    assert gm.result("answer hard")["against"] == 8


def test_two_scars_add_up_unless_they_are_ruled_one_source(gm):
    scars = (
        '[{ name = "Tremor", severity = "minor", on = ["alchemy"] },'
        ' { name = "Fog", severity = "major", on = ["alchemy"] }]'
    )
    gm("set Wei scars", scars)
    assert (total(gm), total(gm, "--rule scars_stack=false")) == (5 - 2 - 4, 5 - 4)
    assert "house rule: scars add up" in gm.text("qi check Wei alchemy --dr 6")


def test_a_retry_waits_for_time_or_for_different_circumstances(gm):
    assert "no conditional failure" in gm.refused("qi check Wei alchemy --dr 8 --differently")
    gm("rules set retry_after scene")
    gm("qi check Wei alchemy --dr 8 --task Pill")
    gm("qi next round")
    assert total(gm, "--task Pill --what-if") == 5
    assert total(gm, "--task Pill --differently --what-if") == 7
    gm("qi next scene")
    assert total(gm, "--task Pill") == 7


def test_losing_a_contest_earns_nothing_towards_crafting_or_a_tribulation(gm):
    for task in ("'Focus Pill'", "'Silver tribulation'"):
        assert "opponent" in gm.refused(f"qi contest Wei fist Han --against staff --task {task}")


def test_the_stage_can_stand_alone(gm):
    assert gm.result("qi check Wei --dr 2 --modifier rope=minor")["total"] == 2 + 2
    assert gm.result("qi contest Wei stage Jai --against stage")["margin"] == 2 - 3


def test_a_misspelt_standing_answer_is_refused(gm):
    assert "guard" in gm.refused("set Wei standing.defence=gaurd")
    assert "defence" in gm.refused("set Wei standing.defense=guard")
    assert "sword" in gm.refused("set Wei standing.contest=swrod")
    gm("set Wei standing.defence", "guard with Ancient")
    assert gm.result("qi attack Han staff Wei")["against"] == 8
