import shutil

import pytest

from dantian.games.flamepunk.upgrade import upgrade
from tests.kit import GM, ROOT

JAB = "flamepunk attack Ash Jab Guard --choose none --spend"


@pytest.mark.parametrize(
    ("who", "effect", "faces", "damage"),
    [
        ("Ash", "+1 die on attack", "5,5,5", 3 * 3),
        ("Ash", "-1 die on Jab", "5", 1),
        ("Ash", "+1 die on move", "5,5", 4),
        ("Ash", "4s hit", "4,4", 4),
        ("Ash", "+1 difficulty", "5,5", 1),
        ("Ash", "+2 damage against blazers", "5,5", 4 + 2),
        ("Ash", "+2 damage against ghosts", "5,5", 4),
        ("Ash", "-9 damage", "5,5", 0),
        ("Ash", "x2 damage while pool above 5", "5,5", 4 * 2),
        ("Ash", "x2 damage while will below half", "5,5", 4),
        ("Guard", "+1 defence on attack", "5,5", 1),
        ("Guard", "-3 damage taken", "5,5", 4 - 3),
        ("Guard", "+1 damage taken", "5,5", 4 + 1),
    ],
)
@pytest.mark.parametrize("how", ["effect {} Gift '{}'", "set {} 'traits=Gift: {}'"])
def test_each_unit_counts(gm, how, who, effect, faces, damage):
    gm(how.format(who, effect))
    assert gm.result(f"{JAB} 2 --dice {faces}")["damage"] == damage


def test_the_scene_counts_for_everyone_until_it_runs_out(gm):
    gm("scene smoke --effect '+1 difficulty on move' --effect '-1 recharge' --for '1 round'")
    move = "flamepunk move Ash Stair --spend 6 --dice 1,2,3,4,4,5"
    assert "1 smoke" in gm.text(move)
    gm("flamepunk next round")
    assert (gm.show("Ash")["pool"], gm.show("scene")["conditions"]) == (3 - 1, [])


def test_advice_and_both_kinds_of_odds_include_effects(gm):
    gm("effect Ash Keen '+1 die' '+1 damage'")
    # Of the 36 rolls of two dice, 16 reach level 1, 2 level 2 and 2 level 4.
    mean = pytest.approx((16 * 2 + 2 * 3 + 2 * 5) / 36)
    assert gm.result("flamepunk advise Ash Jab Shade")["prospects"][0]["damage"] == mean
    assert gm.odds("flamepunk attack Ash Jab Shade --spend 1")["damage"]["mean"] == mean
    assert gm.odds(f"{JAB} 1")["damage"]["mean"] == mean


def test_a_limited_trait_counts_when_invoked_and_comes_back(gm):
    gm("set Ash focus=9 pool=9 'traits=Rage: +3 damage on Jab once per fight'")
    assert "no bearing" in gm.refused("flamepunk move Ash Stair --spend 1 --invoke Rage")
    assert gm.result(f"{JAB} 1 --dice 5")["damage"] == 1
    assert gm.result(f"{JAB} 1 --dice 5 --invoke Rage --invoke rage")["damage"] == 4
    gm("flamepunk next round")
    assert "used up" in gm.refused(f"{JAB} 1 --invoke Rage")
    gm("flamepunk next fight")
    assert gm.result(f"{JAB} 1 --dice 5 --invoke Rage")["damage"] == 4


def test_a_trait_with_a_duration_starts_when_invoked(gm):
    gm("set Ash focus=9 pool=9 'traits=Blaze: +1 damage for this round'")
    dealt = [gm.result(f"{JAB} 1 --dice 5 {more}")["damage"] for more in ("", "--invoke Blaze", "")]
    gm("flamepunk next round")
    assert [*dealt, gm.result(f"{JAB} 1 --dice 5")["damage"]] == [1, 2, 2, 1]


@pytest.mark.parametrize(
    ("effect", "ends"), [("Dazzled: -1 die for this round", "round"), ("-1 die", "fight")]
)
def test_an_improvised_effect_does_what_it_says(gm, effect, ends):
    gm(f"{JAB} 3 --dice 1,2,5 --raise 0 --effect '{effect}'")
    assert gm("flamepunk move Guard Stair --spend 2 --dice 1")["rolls"][0]["notation"] == "1d6"
    gm(f"flamepunk next {ends}")
    assert gm.show("Guard")["ongoing"] == []


def test_a_roll_that_is_left_no_dice_fails(gm):
    gm("set Ash 'traits=Numb: -2 dice'")
    assert gm.result("flamepunk move Ash Stair --spend 1")["grade"] == "failure"


@pytest.mark.parametrize(
    ("effect", "told"),
    [
        ("+1 die on atack", "attack"),
        ("+1 damage on move", "only an attack"),
        ("+1 defence on move", "difficulty"),
        ("+1 defence once per fight", "this round"),
    ],
)
def test_an_effect_that_could_never_count_is_refused(gm, effect, told):
    assert told in gm.refused(f"effect Ash Gift '{effect}'")


def test_an_old_campaigns_words_stay_words(tmp_path):
    def effect(words):
        call = {"action": "flamepunk.attack", "args": {"effect": words}}
        return upgrade(1, "call", call)["args"]["effect"]

    assert [effect("Trip"), effect("-1 die")] == ["Trip", '"-1 die"']
    gm = GM(shutil.copy(ROOT / "tests/store/format-1/flamepunk.dantian", tmp_path / "old"))
    gm("answer none")
    gm("flamepunk next fight")
    gm("""flamepunk attack Tinder Ember Bailiff --spend 1 --dice 5 --raise 0 --choose none""",
       "--effect", '"-1 die"')  # fmt: skip
    assert (gm.show("Bailiff")["conditions"], gm.show("Bailiff")["ongoing"]) == (["-1 die"], [])


def test_an_old_campaigns_failures_keep_their_subjects():
    old = {"retries": {"move from Old Gate to Vault": 2, "Pick a lock": 1}}
    assert upgrade(1, "entities", old)["retries"] == [
        {"task": "move from", "about": ["Old Gate", "Vault"], "defence": 2},
        {"task": "Pick a lock", "about": [], "defence": 1},
    ]


@pytest.mark.parametrize(
    ("effect", "deed"),
    [
        ("+2 damage", "move Ash Stair"),
        ("+2 dice against ghosts", "attack Ash Jab Guard"),
        ("+2 dice in smoke", "attack Ash Jab Guard"),
        ("+2 dice while will below 50%", "attack Ash Jab Guard"),
    ],
)
def test_a_use_is_not_wasted_on_a_roll_that_it_cannot_help(gm, effect, deed):
    gm("set", "Ash", f"traits=Knack: {effect} once per fight")
    assert "no bearing" in gm.refused(f"flamepunk {deed} --spend 2 --invoke Knack")


def test_punctuation_makes_no_new_task(gm):
    gm("flamepunk act Ash 'pick the lock' --spend 1 --defence 0 --dice 1")
    assert not gm.result("flamepunk act Ash 'Pick the lock!' --spend 1 --defence 0 --dice 6")[
        "hits"
    ]
