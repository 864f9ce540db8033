"""Effects at the table: traits with conditions, charms with charges, pills, upkeep and loadouts."""

import pickle

import pytest

from dantian.games.unending.effects import Effect

CHECK = "unending check Zi Survival"
APE = "unending cycle Zi --at House"


def notation(gm, line=CHECK):
    return gm(line, "--seed", 1, "--what-if")["rolls"][0]["notation"]


def trait(gm, *effects):
    gm("unending trait gain Zi Gift", *effects)


def filled(gm):
    return [track["filled"] for track in gm.show("Zi")["stress"].values()]


def test_a_condition_of_the_scene_or_of_the_sheet(gm):
    trait(gm, "+2 dice at night", "-1 talent while anam below 50%")
    assert notation(gm) == "6d10s7"
    gm("scene night")
    gm("set Zi anam=17")
    assert notation(gm) == "8d10s8"


def test_a_condition_on_anam_can_raise_the_threshold_that_it_tests(gm):
    trait(gm, "+10 capacity while anam above 50%")
    assert gm.show("Zi")["anam_threshold"] == 46


def test_a_tag_counts_in_an_opposed_check(gm):
    trait(gm, "+5 dice against spirits")
    gm("unending npc Ghost 8d10s6 --tag spirit")
    played = gm(f"{CHECK} --against Ghost --totals 2,5")
    assert [roll["notation"] for roll in played["rolls"]] == ["11d10s7", "8d10s6"]
    assert (played["result"]["margin"], played["result"]["reached"]) == (-3, False)
    assert notation(gm) == "6d10s7"


@pytest.mark.parametrize(("goes_to", "won"), [("no one", False), ("the actor", True)])
def test_a_tied_opposed_check(gm, goes_to, won):
    line = f"{CHECK} --against Tortoise --with Bite --totals 3,3"
    assert gm.result(line, f"--rule=opposed_tie={goes_to}")["reached"] is won


@pytest.mark.parametrize(
    ("effect", "dice", "successes"),
    [
        ("9s explode on Survival", "9,7,2,3,4,5,8", 3),
        ("reroll 1s on wits", "1,1,7,2,2,2,1,8", 1),
        ("1s stop subtracting on mental", "1,1,7,2,2,2", 1),
        ("+50% successes on all", "7,7,7,7,2,2", 6),
    ],
)
def test_effects_on_the_dice_themselves(gm, effect, dice, successes):
    trait(gm, effect)
    assert gm.result(f"{CHECK} --dice {dice}")["successes"] == successes


def test_odds_include_effects(gm):
    trait(gm, "reroll 1s on Pottery")
    gm("rules set added_dice_explode false")
    # One die: a 10, at 11 in 100, and then another.
    assert gm.odds("unending check Zi Pottery")["successes"]["distribution"]["2"] == pytest.approx(
        0.11**2
    )


def test_drive_boxes_and_thresholds(gm):
    trait(gm, "+0.3 drive", "+1 social box", "+10% anam threshold", "+2 damage threshold")
    sheet = gm.show("Zi")
    assert (sheet["anam_threshold"], sheet["damage_threshold"]) == (39, 18)
    assert sheet["stress"]["social"]["boxes"] == 4
    assert gm.result(f"{APE} --totals 10")["anam"] == 10


def test_each_roll_takes_a_use_and_none_is_wasted(gm):
    trait(gm, "+3 dice on Survival twice per week")
    assert "count for nothing" in gm.refused(f"{APE} --trait Gift")
    assert "used up" in gm.refused(f"{CHECK} --trait Gift --times 3")
    assert notation(gm, f"{CHECK} --trait Gift") == "9d10s7"
    gm(f"{CHECK} --trait Gift --times 2")
    gm("unending trait change Zi Gift --rename Boon")
    assert "used up" in gm.refused(f"{CHECK} --trait Boon")
    gm("unending week")
    gm(f"{CHECK} --trait Boon")


def test_a_charms_uses_go_with_it(gm):
    gm("unending acquire Zi charm Die --effect '+3 dice once per week'")
    gm(f"{CHECK} --trait Die")
    gm("unending give Zi Die --to Kong")
    assert "used up" in gm.refused("unending check Kong Cycling --trait Die")


def test_charges_are_spent_only_when_asked_and_come_back_for_anam(gm):
    gm("unending acquire Zi charm Fan --effect '+2 dice for 2 weeks' --charges 2")
    assert notation(gm) == "6d10s7"
    for _ in range(2):
        assert gm(f"{CHECK} --trait Fan")["rolls"][0]["notation"] == "8d10s7"
    assert "no charges" in gm.refused("unending invoke Zi Fan")
    assert notation(gm) == "8d10s7"
    gm("unending week --count 2")
    assert notation(gm) == "6d10s7"
    assert "does not recharge" in gm.refused("unending recharge Zi Fan")
    gm("set Zi charms.Fan.recharge=3 charms.Fan.refills=week")
    gm("unending recharge Zi Fan --charges 1")
    assert (gm.show("Zi")["anam"], gm.show("Zi")["charms"][0]["charges"]) == (17, 1)
    gm("unending week")
    assert gm.show("Zi")["charms"][0]["charges"] == 2


def test_a_ward_is_asked_about(gm):
    gm("unending acquire Zi charm Cicada --effect 'negate 1 box' --charges 1")
    assert gm.pending("unending stress Zi social")["options"] == ["Cicada", "nothing"]
    gm("answer nothing")
    assert "Cicada" in gm.refused("set Zi standing.negate=Cicda")
    gm("set Zi standing.negate=Cicada")
    gm("unending stress Zi physical --boxes 2")
    gm("unending stress Zi mental")
    assert filled(gm) == [1, 1, 1]


def test_a_trait_with_a_duration_wears_off(gm):
    trait(gm, "-2 dice on all for 2 weeks")
    gm("unending week")
    assert notation(gm) == "4d10s7"
    gm("unending week")
    assert gm.show("Zi")["traits"] == []


@pytest.mark.parametrize(("aspect", "dice"), [("steel", "10d10s7"), ("fire", "8d10s7")])
def test_a_pills_effect_does_not_stack_and_is_halved_if_opposed(gm, aspect, dice):
    effect = "'+4 dice for this week'"
    gm(f"unending acquire Zi pill Hawk --count 2 --grade 1 --aspect {aspect} --effect {effect}")
    gm("unending pill Zi Hawk --count 2")
    assert notation(gm) == dice
    gm("unending week")
    assert notation(gm) == "6d10s7"


def test_cycling_with_no_wonder_or_from_a_material(gm):
    assert "needs a wonder" in gm.refused("unending cycle Kong")
    assert "lacks the effect" in gm.refused("unending cycle Kong --material Root")
    gm("unending trait gain Kong Gift 'cycle anywhere at -70%' 'cycle from materials'")
    assert gm.result("unending cycle Kong --totals 10")["anam"] == 3
    assert gm.result("unending cycle Kong --at House --totals 10")["anam"] == 10
    line = "unending cycle Kong --material Root --aspect wood --totals 40 --rule material_anam=2"
    assert gm.result(line)["anam"] == 12
    assert len(gm.show("Kong")["materials"]) == 2


def test_upkeep_is_paid_each_week_until_it_cannot_be(gm):
    text = "Mist Traveller Technique 1 (Air 8) Cost: 2 Upkeep: 8 per week Phases: 1/3"
    gm("unending technique", text, "--passive", "+1 die", "--for", "Zi")
    assert notation(gm) == "6d10s7"
    gm("unending sustain Zi Mist")
    gm("unending week")
    assert (gm.show("Zi")["anam"], notation(gm)) == (20 - 2 - 8 - 8, "7d10s7")
    gm("unending week")
    assert (gm.show("Zi")["anam"], notation(gm)) == (2, "6d10s7")


def test_a_passive_technique_as_the_quest_posts_it(gm):
    text = "Slow Wick Cycling Technique 2 (Fire 14) Cost: Passive Phases: 2/6"
    gm("unending technique", text, "--passive", "+2 dice on Cycling", "--for", "Zi")
    assert notation(gm, APE) == "8d10s6"
    assert text in gm.text("show Zi")


def test_a_type_is_the_texts_or_the_gms_own(gm):
    line = "unending technique 'Bolt Mage Technique 1 (Air 8) Cost: 1 Phases: 2'"
    assert '"sage"' in gm.refused(line)
    assert '"monk"' in gm.refused("rules set types.mage mnok")
    gm("rules set types.mage monk")
    gm(line)


def test_a_loadout_within_the_house_rules_slots(gm):
    gm("rules set charm_slots 1")
    for name, dice in (("Ring", 1), ("Sash", 2)):
        gm(f"unending acquire Zi charm {name} --effect '+{dice} dice'")
    assert notation(gm) == "7d10s7"
    assert "more than 1 charm" in gm.refused("unending wear Zi Sash")
    gm("unending loadout Zi Sash")
    assert notation(gm) == "8d10s7"


def test_what_is_stored_goes_with_the_charm(gm):
    gm("unending acquire Zi charm Pouch --effect '+1 storage'")
    gm("unending store Zi Scouring Pouch")
    assert "is full" in gm.refused("unending store Zi Ember Pouch")
    assert "still holds" in gm.refused("unending sell Zi Pouch --price 5")
    gm("unending give Zi Pouch --to Kong")
    assert [(p["name"], p["count"]) for p in gm.show("Kong")["pills"]] == [("Scouring Jewel", 6)]
    assert len(gm.show("Zi")["pills"]) == 1


def test_stowing_a_charm_erases_no_stress(gm):
    gm("unending acquire Zi charm Belt --effect '+4 constitution'")
    gm("unending stress Zi physical --boxes 5")
    assert "falls unconscious" in gm.text("unending wear Zi Belt --off")
    assert "unconscious" in gm.refused("unending wear Zi Belt")
    assert gm.result("unending recover Zi --boxes 1")["filled"] == 4


@pytest.mark.parametrize(
    "losing", ["wear Zi Jar --off", "sell Zi Jar --price 9", "give Zi Jar --to Kong"]
)
def test_a_threshold_that_shrinks_overloads(gm, losing):
    gm("unending acquire Zi charm Jar --effect '+30 capacity'")
    gm("set Zi anam=54")
    gm(f"unending {losing}")
    assert filled(gm) == [2, 2, 0]


def test_an_effect_that_runs_out_overloads_too(gm):
    gm("effect Zi Vast '+30 capacity for 1 week'")
    gm("set Zi anam=37")
    gm("unending week")
    assert filled(gm) == [1, 1, 0]


@pytest.mark.parametrize("line", [CHECK, APE, "unending pill Zi Ember", "unending heal Zi"])
def test_the_unconscious_can_only_recover(gm, line):
    gm("unending stress Zi physical --boxes 4")
    assert "unconscious" in gm.refused(line)


def test_the_odds_of_a_check_suppose_that_they_have_come_round(gm):
    awake = gm.odds(CHECK)
    gm("unending stress Zi physical --boxes 4")
    assert gm.odds(CHECK) == awake
    assert "has come round" in gm.text(f"{CHECK} --odds")


def test_a_collapse_spares_the_remaining_repeats_and_pills(gm):
    gm("set Teng teacher=true")
    gm("set Zi stress.social=2")
    line = "unending cycle Zi --at Teng --aspect royalty --times 3 --seed 1"
    assert len(gm(line)["rolls"]) == 1
    assert "has none left" in gm.refused(line)
    gm("set Zi stress.mental=3 anam=36")
    assert gm.result("unending pill Zi Scouring --count 3")["anam"] == 10
    assert gm.show("Zi")["pills"][0]["count"] == 5


def test_the_rulings_on_passing_anam_and_on_a_skills_cap(gm):
    gm("set Zi drive=1")
    line = "unending cycle Zi --at Footstep --into Monsoon --totals 20 --what-if"
    assert gm.result(line)["boxes"] == 0
    assert gm.result(f"{line} --rule passing_overloads=true")["boxes"] == 2
    trait(gm, "+1 wits")
    assert "cap of 20" in gm.refused("unending train Zi Survival --levels 19")
    gm("rules set charms_raise_cap true")
    assert gm.result("unending train Zi Survival --levels 19")["level"] == 25


@pytest.mark.parametrize(
    ("rest", "grades"),
    [("together", {"fire": 5, "air/light": 2}), ("apart", {"fire": 5, "air": 2, "light": 2})],
)
def test_refining_three_aspects(gm, rest, grades):
    gm("unending acquire Kong material Opal --grade 6 --aspect air --aspect fire --aspect light")
    line = f"unending refine Kong Opal --keep fire --totals 9 --rule refined_rest={rest}"
    assert gm.result(line)["grades"] == grades


def test_a_foe_in_one_line_takes_stress_and_is_copied_whole(gm):
    gm("unending npc Thug 25d10s7 --threshold 9 --boxes 3")
    gm("unending stress Thug physical")
    gm("copies Thug 1")
    sheets = gm.show("Thug"), gm.show("Thug 2")
    assert [sheet["stress"]["physical"]["filled"] for sheet in sheets] == [1, 0]
    assert (sheets[1]["damage_threshold"], sheets[1]["stress"]["mental"]["boxes"]) == (9, 3)


def test_a_reward_names_the_party(gm):
    gm("unending acquire party money --count 5")
    assert [gm.show(name)["money"] for name in ("Zi", "Kong", "Teng")] == [5, 5, 0]


def test_ready_to_ascend_once_the_anam_is_paid(gm):
    gm("add step Soldier 'anam={ any = 20 }'")
    assert gm.show("Zi")["ready_to_ascend"] is False
    assert "Toward Soldier: any 20/20 (+20)" in gm.text("unending channel Zi Soldier")
    assert gm.show("Zi")["ready_to_ascend"] is True


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        (["scene", "flood", "--effect", "+10 capacity"], "scene --end flood"),
        (["effect", "Zi", "Blessed", "+10 capacity"], "effect Zi Blessed --end"),
    ],
)
def test_ending_what_raised_the_threshold_is_an_overload(gm, begin, end):
    gm(*begin)
    gm("set Zi anam=40")  # Her own threshold is (4 + 5) x 4 = 36.
    gm(end)
    assert filled(gm) == [1, 1, 0]


def test_a_scene_that_overloads_a_foe_tells_no_player(gm):
    gm("set Teng anam=27")  # (5 + 4) x 3
    assert "Teng Huan holds" in gm.text("scene drought --effect '-1 capacity'")
    assert "Teng" not in gm.text("post --full --no-sheets")


def test_one_action_of_cycling_can_turn_an_effect_off_for_the_next(gm):
    trait(gm, "+1 die on Cycling while anam at most 20")
    rolls = gm(f"{APE} --times 2 --totals 3,3")["rolls"]
    assert [roll["notation"] for roll in rolls] == ["7d10s6", "6d10s6"]


def test_a_post_has_the_arithmetic_of_cycling_and_no_bookkeeping(gm):
    gm("scene fog --effect '-1 die' --for 'this week'")
    gm(APE, "--totals", 10)
    gm("unending stress Zi physical")
    gm("unending give Zi Ember --count 2 --to Kong")
    post = gm.text("post --no-sheets")
    assert "10 x 0.7 drive = 7 beast anam" in post
    assert "Gone: Ember Pearl x2" in post
    assert "New: Ember Pearl x2" in post
    assert "Hurt" not in post
    assert "Fog ends." in gm.text("unending week")


@pytest.mark.parametrize("typed", ["Teng Huan", "teng"])
def test_a_relationship_is_amended_after_a_rename(gm, typed):
    entry = gm("unending relationship Zi", typed, "1")["entry"]
    gm("set Teng name Rival")
    gm("amend", entry, "--note", "Tea")
    assert gm.show("Zi")["relationships"] == {"Rival": 1}


def test_an_effect_that_has_been_read_can_go_to_a_worker():
    effect = Effect("dice", 2)
    assert effect.worth == "+2 dice"
    assert pickle.loads(pickle.dumps(effect)) == effect


def test_a_scene_is_the_same_in_the_plural(start):
    gm = start('game = "unending"\n[[artists]]\nname = "Ai"')
    gm("set Ai", 'skills.Song={ level = 2, attribute = "wits" }')
    gm("unending trait gain Ai Merry", "+3 dice on Song during festivals")
    gm("scene festival")
    assert gm("unending check Ai Song")["rolls"][0]["notation"].startswith("5d10")
