import pytest


def prospects(gm, words):
    return gm.result(f"flamepunk advise {words}")["prospects"]


def test_one_and_two_dice_by_hand(gm):
    one, two, *rest = prospects(gm, "Ash Shade Jab")
    assert [row["spend"] for row in rest] == [3, 4, 5, 6]
    assert (one["damage"], one["banish"]) == (pytest.approx(2 / 6), 0)
    # Of 36 rolls, 16 have one hit, 2 have two unlike hits, and 2 have a pair: all 4 of its Will.
    assert two["damage"] == pytest.approx((16 * 1 + 2 * 2 + 2 * 4) / 36)
    assert (two["hit"], two["banish"]) == (pytest.approx(20 / 36), pytest.approx(2 / 36))


def test_what_a_defence_is_worth(gm):
    gm("set Guard pool 2")
    (shield,) = prospects(gm, "Ash Guard Jab")[1]["defences"]
    assert shield["saves"] == pytest.approx(28 / 36)
    # A second die adds 28/36 - 12/36 to Guard's own attack, less than any hit would cost.
    assert (shield["price"], shield["used"]) == (pytest.approx(16 / 36), pytest.approx(20 / 36))


@pytest.mark.parametrize("trait", ["Spear", "Drag"])
def test_advice_agrees_with_the_odds_of_the_attack_itself(gm, trait):
    gm("set Guard resistance=1 deduct=1 will=4")
    row = prospects(gm, f"Ash Guard {trait}")[4]
    line = f"flamepunk attack Ash Guard {trait} --spend 5"
    answer = gm(f"{line} --odds")
    odds, undefended = answer["odds"], gm.odds(f"{line} --choose none")
    assert answer["method"] == "exact"
    assert "worth its dice" in answer["policy"]
    assert row["damage"] == pytest.approx(odds["damage"]["mean"])
    assert row["slowed"] == pytest.approx(odds["slowed"]["mean"])
    assert row["banish"] == pytest.approx(odds["out"]["distribution"].get("true", 0))
    assert row["undefended_damage"] == pytest.approx(undefended["damage"]["mean"])
    assert row["undefended_banish"] == pytest.approx(
        undefended["out"]["distribution"].get("true", 0)
    )


# Guard's attack averages 3.6 with five dice, 2.4 with four and 0.8 with two.
@pytest.mark.parametrize(
    ("will", "trait", "faces", "advised"),
    [
        (10, "Jab", "1,2,3,4", "none"),
        (10, "Jab", "1,2,3,5", "none"),
        (1, "Jab", "1,2,3,5", "Shield"),
        (10, "Jab", "1,2,5,6", "Shield"),
        (10, "Jab", "5,5,6,6", "Wall"),
        (1, "Jab", "5,5,5,5,5", "none"),
        (10, "Drag", "1,2,6", "none"),
        (10, "Drag", "1,6,6", "Shield"),
    ],
)
def test_the_hint_and_the_policy_agree(gm, will, trait, faces, advised):
    gm(f"set Guard will {will}")
    line = f"flamepunk attack Ash Guard {trait} --spend {faces.count(',') + 1} --dice {faces}"
    hints = gm.pending(line)["hints"]
    assert [name for name, hint in hints.items() if "advised" in hint] == [advised]
    assert gm.result("answer auto")["defence"] == advised


def test_a_scratch_is_not_worth_a_strong_attackers_die(gm):
    gm("set Guard attacks.Club.multiply 3")
    line = "flamepunk attack Ash Guard Jab --spend 1 --dice 5 --choose auto"
    assert gm.result(line)["defence"] == "none"


def test_a_player_is_advised_on_what_they_know(gm):
    two = prospects(gm, "Ash Guard Jab --as Ash")[1]
    assert (two["damage"], two["banish"], two["defences"]) == (pytest.approx(28 / 36), None, [])
    guessed = prospects(gm, "Ash Guard Jab --as Ash --will 1 --defence 1")[1]
    assert guessed["banish"] == pytest.approx(4 / 36)
    gm("set Guard revealed true")
    assert prospects(gm, "Ash Guard Jab --as Ash") == prospects(gm, "Ash Guard Jab")
    line = "flamepunk attack Ash Guard Spear --spend 3"
    assert gm.odds(f"{line} --as Ash") == gm.odds(line)


def test_refusals(gm):
    assert "themself" in gm.refused("flamepunk advise Ash Ash")
    assert "no untrained attack" in gm.refused("flamepunk advise Shade Ash")
    gm("set Guard will 0")
    assert "already banished" in gm.refused("flamepunk advise Ash Guard")


@pytest.mark.parametrize(
    "options",
    [
        "Spear --spend 4",
        "Drag --spend 3 --extra-defence smoke=1",
        "Jab --spend 4 --block Stair --cinematic --rule effect_damage=false",
        "Sure --spend 3 --hits 3,6 --rule removal=highest-faces",
    ],
)
def test_the_quick_odds_are_those_of_playing_out_every_roll(gm, options):
    attack = f"flamepunk attack Ash Guard {options}"
    # An answer in advance has the rule itself rerun for each hand.
    quick, played = gm.odds(attack), gm.odds(f"{attack} --choose auto")
    assert quick.keys() == played.keys()
    for field, odds in played.items():
        assert quick[field]["distribution"] == pytest.approx(odds["distribution"])


def test_odds_follow_a_standing_answer(gm):
    gm("set Guard standing.defence none")
    odds = gm.odds("flamepunk attack Ash Guard Jab --spend 2")
    assert odds["success"]["distribution"]["true"] == pytest.approx(1 - (4 / 6) ** 2)


def test_a_player_who_cannot_have_the_odds_is_sent_to_advise(gm):
    assert "advise" in gm.refused("flamepunk attack Ash Guard Jab --spend 2 --odds --as Ash")
