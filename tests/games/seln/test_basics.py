import pytest

from dantian.errors import Forbidden, Refused
from dantian.seat import Campaign, Play


@pytest.mark.parametrize(
    ("total", "outcome"),
    [
        (12, "disaster"),
        (13, "failure"),
        (16, "failure"),
        (17, "success"),
        (21, "success"),
        (22, "flourish"),
    ],
)
def test_the_four_outcomes(bare, total, outcome):
    result = bare.result(f"seln challenge 3d8+5 --difficulty 17 --totals {total - 5}")
    assert result == {"total": total, "difficulty": 17, "outcome": outcome}


def test_odds_are_exact(bare):
    # 35 of the 512 rolls of 3d8 come to 7 or less.
    odds = bare.odds("seln challenge 3d8+5 --difficulty 17")
    assert odds["outcome"]["distribution"]["disaster"] == pytest.approx(35 / 512)


def test_margins_are_house_rules_and_the_storyteller_overrules(bare):
    def outcome(options):
        return bare.result(f"seln challenge 3d8 --difficulty 12 {options}")["outcome"]

    assert outcome("--totals 14 --rule flourish_margin=2") == "flourish"
    assert outcome("--totals 10 --rule disaster_margin=2") == "disaster"
    assert outcome("--totals 3 --outcome flourish") == "flourish"


@pytest.mark.parametrize(
    ("ki", "value"), [("3d8+5", 17), ("2d6+3", 9), ("0d8+3", 0), ("2d10-1", 9)]
)
def test_standard_value(bare, ki, value):
    assert bare.result(f"seln standard {ki}") == {"standard": value}


def test_a_new_character(gm):
    gm("add character New primary=air bane=earth")
    sheet = gm.show("New")
    assert sheet["ki"] == {"air": "2d10", "water": "2d8", "earth": "2d6", "fire": "2d8"}
    assert set(sheet["charge"].values()) == {1}
    assert (sheet["circle"], sheet["aura"], sheet["health"], sheet["side"]) == (2, 5, 2, "foes")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("set Ada bane=fire", "must all differ"),
        ("set Ada charge.fire=3", "above charge_max"),
        ("set Ada ki.fire=lots", "not Ki"),
        ("set Bo synced.air=Ring", "among the items"),
        ("set Foe chakra.earth=0", "More is synced"),
        ("set Jian cores+=keen", "its own name"),
        ("set Snare effect.restraint=Ring", "is no restraint"),
        ("seln challenge Ada --difficulty 5 --against Foe", "not both"),
        ("seln challenge Ada --difficulty 5 --bonus-ki 1", "has 0 Bonus Ki"),
        ("seln challenge Ada --difficulty 5 --modifier wind", "one label and one value"),
        ("seln spend Ada fire 2", "Ada has 1"),
        ("seln give Ada", "Name an item"),
        ("seln give Ada Club --from Bo", "does not hold"),
        ("seln sync Bo Ring air", "does not hold"),
        ("seln sync Foe Club air", "already synced"),
        ("seln move Ada ridge", "already at Ridge"),
    ],
)
def test_refusals(gm, line, why):
    assert why in gm.refused(line)


def test_with_no_ki_the_result_is_zero(gm):
    assert gm.result("seln challenge Ada earth --difficulty 1 --modifier luck=9")["total"] == 0


def test_modifiers_and_penalties(gm):
    line = "seln challenge Ada --difficulty 9 --modifier wind=4 --penalty mud --totals 20"
    line += " --penalty ice=3"
    assert gm.result(line)["total"] == 20 + 4 - 2 - 3
    assert gm.result(line, "--rule", "penalty=6")["total"] == 20 + 4 - 6 - 3


def test_a_bonus_ki_is_one_more_die_and_is_used_up(gm):
    gm("seln give Ada --bonus-ki 2")
    line = "seln challenge Ada --difficulty 9 --bonus-ki 1"
    assert gm(line)["rolls"][0]["notation"] == "5d10"
    assert gm(line, "--rule", "bonus_ki_dice=2")["rolls"][0]["notation"] == "6d10"
    assert gm.show("Ada")["bonus_ki"] == 0


def test_a_person_opposes_with_their_standard_value_or_a_roll(gm):
    assert gm.result("seln challenge Ada --against Foe --totals 9")["difficulty"] == 20
    rolled = gm.result("seln challenge Ada --against Foe --totals 31,9 --rule opposition=roll")
    assert rolled["difficulty"] == 31


def test_damage_comes_off_aura_first_and_no_health_stops_actions(gm):
    gm("seln damage Ada 6")
    assert (gm.show("Ada")["aura"], gm.show("Ada")["health"]) == (0, 1)
    gm("seln damage Ada 6")
    line = "seln challenge Ada --difficulty 5 --totals 5"
    assert "no Health" in gm.refused(line)
    assert gm.result(line, "--passive")["outcome"] == "success"
    assert gm.result(line, "--rule", "down_at_no_health=false")["outcome"] == "success"


def test_charge_refills_between_scenes_and_not_turns(gm):
    gm("seln spend Ada fire")
    gm("seln next turn")
    assert gm.show("Ada")["charge"]["fire"] == 0
    assert gm.result("seln next scene") == {"turn": 1, "scene": 2, "day": 1, "season": 1}
    assert gm.show("Ada")["charge"]["fire"] == 2
    assert gm.result("seln next season") == {"turn": 1, "scene": 3, "day": 91, "season": 2}


def test_only_synced_gear_counts_and_chakra_are_limited(gm):
    assert gm.show("Ada")["standard"]["fire"] == 20
    gm("set Ada chakra.air=1")
    gm("seln sync Ada Ring air")
    assert gm.show("Ada")["standard"]["fire"] == 22
    assert gm.result("seln challenge Ada --difficulty 5 --totals 10")["total"] == 12
    assert "no Air Chakra free" in gm.refused("seln sync Ada Spark air")
    gm("seln unsync Ada ring")
    assert gm.show("Ada")["standard"]["fire"] == 20


def test_a_stolen_weapon_is_no_longer_synced(gm):
    gm("seln give Ada Club --from Foe")
    assert (gm.show("Foe")["items"], gm.show("Foe")["synced"]) == (["Pit"], {"earth": []})
    assert "Club" in gm.show("Ada")["items"]


def test_a_player_rolls_but_the_storyteller_sets_the_difficulty(gm):
    def act(**args):
        with Campaign.open(gm.path) as campaign:
            return campaign.seat("Ada").request(Play("seln.challenge", args))

    for args in (
        {"who": "Ada", "difficulty": 1},
        {"who": "Ada", "outcome": "success"},
        {"who": "Bo"},
    ):
        with pytest.raises(Forbidden):
            act(**args)
    act(who="ada")
    assert gm("show")["waiting"][0]["who"] == "GM"
    assert gm.result("answer 12 --totals 12")["outcome"] == "success"


def test_a_player_syncs_what_is_theirs(start):
    gm = start("seln")
    gm("seln sync Ilse Falling air")
    with Campaign.open(gm.path) as campaign:

        def play(who, action, **args):
            campaign.seat(who).request(Play(f"seln.{action}", {"who": who, **args}))

        for thing in ("Smith's Gloves", "Falling Embers"):
            play("Ilse", "unsync", thing=thing)
            play("Ilse", "sync", thing=thing, element="earth" if "Gloves" in thing else "air")
        with pytest.raises(Refused, match="does not have that Art"):
            play("Oren", "sync", thing="Falling Embers", element="air")
    assert gm.show("Ilse")["synced"]["earth"] == ["Smith's Gloves"]
