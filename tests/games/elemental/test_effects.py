import shutil

import pytest

from tests.kit import GM, ROOT

THROW = "Ana earth --at Pony --delivery thrown --matter 1"


@pytest.mark.parametrize(
    ("effect", "notation"),
    [
        ("+2 dice", "10d6>=4"),
        ("+2 earth", "10d6>=4"),
        ("+2 dice on create", "10d6>=4"),
        ("+2 dice on attack against beasts", "10d6>=4"),
        ("+2 dice against spirits", "8d6>=4"),
        ("+2 dice on fire, dismiss, defence", "8d6>=4"),
        ("+2 dice at night", "8d6>=4"),
        ("3s succeed on spells", "8d6>=3"),
    ],
)
@pytest.mark.parametrize("how", ["effect Ana Gift '{}'", "set Ana 'traits=Gift: {}'"])
def test_an_effect_counts_where_it_should(gm, how, effect, notation):
    gm("set Pony tags=beast")
    gm(how.format(effect))
    assert gm(f"elemental cast {THROW} --totals 0")["rolls"][0]["notation"] == notation


def test_a_plan_counts_both_sides_effects_as_the_odds_do(gm):
    gm("set Ana creates.earth=1 'traits=Gift: +2 successes on earth'")
    gm("scene fog --effect '+1 die on defence'")
    # Her one die must succeed, and then both of the pony's must fail.
    chance = pytest.approx(1 / 2 * 1 / 4)
    assert gm.result(f"elemental plan {THROW}")["lands"] == {"Pony": chance}
    assert gm.odds(f"elemental cast {THROW}")["hit"]["distribution"]["Pony"] == chance


def test_a_limited_effect_is_invoked_and_comes_back_with_the_next_encounter(gm):
    gm("set Ana 'traits=Ankh: +3 dice on earth once per encounter'")
    assert gm.result("elemental plan Ana earth")["dice"] == 8
    assert gm.result("elemental plan Ana earth --invoke Ankh")["dice"] == 11
    assert "no bearing" in gm.refused("elemental cast Ana air --invoke Ankh")
    gm("elemental cast Ana earth --invoke Ankh --totals 0")
    assert "used up" in gm.refused("elemental cast Ana earth --invoke Ankh")
    gm("elemental end")
    assert gm.result("elemental plan Ana earth --invoke Ankh")["dice"] == 11


def test_a_defender_is_asked_before_a_use_is_spent(gm):
    gm("set Pony 'traits=Shy: +2 dice on defence once per encounter'")
    assert gm.pending(f"elemental cast {THROW} --totals 4")["options"] == ["Shy", "none"]
    assert gm("answer Shy")["rolls"][-1]["notation"] == "3d6>=4"
    assert gm(f"elemental cast {THROW} --totals 4,0")["rolls"][-1]["notation"] == "1d6>=4"


def test_durations_run_down_with_the_clock(gm):
    gm("effect party Blessed '+1 die for 7 actions'")
    gm("elemental next minute")
    assert gm.result("elemental plan Ana earth")["dice"] == 9
    gm("elemental next action")
    assert gm.result("elemental plan Ana earth")["dice"] == 8


def test_a_misspelt_roll_is_refused(gm):
    assert "perception" in gm.refused("effect Ana Keen '+1 die on percepton'")


def test_a_spell_that_waited_in_an_old_campaign_goes_on(tmp_path):
    gm = GM(shutil.copy(ROOT / "tests/store/format-1/elemental.dantian", tmp_path / "old"))
    cast = gm.result("answer 1 --totals 0")
    assert (cast["successes"], cast["attack"], cast["hit"]) == (5, 3, ["Bek"])


def test_a_use_is_neither_wasted_nor_offered_where_it_cannot_count(gm):
    gm("set Ana 'traits=Owl: +2 dice at night once per encounter'")
    assert "no bearing" in gm.refused("elemental cast Ana earth --invoke Owl")
    assert gm.result("elemental attack Guard Ana --totals 2,1")["hit"]
    gm("scene night")
    assert gm.pending("elemental attack Guard Ana --totals 2")
