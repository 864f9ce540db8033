"""The sheet, skill checks, traits, relationships, stress and healing."""

import pytest


def notation(gm, line):
    return gm(line, "--seed", 1, "--what-if")["rolls"][0]["notation"]


def test_derived_values(gm):
    sheet = gm.show("Zi Chen")
    assert sheet["talents"] == {"physical": 4, "mental": 3, "social": 3, "spiritual": 4}
    assert (sheet["anam_threshold"], sheet["damage_threshold"]) == (36, 16)
    assert [track["boxes"] for track in sheet["stress"].values()] == [4, 4, 3]


def test_talents_stop_at_eight(gm):
    gm("set Zi attributes.strength=20 attributes.dexterity=20")
    assert gm.show("Zi")["talents"]["physical"] == 8
    assert notation(gm, "unending check Zi Cycling --modifier 'muse=+3 talent'") == "6d10s2"


def test_the_damage_threshold_rounds_once(gm):
    gm("set Zi attributes.charisma=5")
    assert gm.show("Zi")["damage_threshold"] == 18  # 4 x 14/3
    gm("rules set threshold_rounds first")
    assert gm.show("Zi")["damage_threshold"] == 16


def test_halves_can_round_up_and_a_shortened_track_stays_sound(gm):
    gm("rules set halves up")
    gm("set Zi stress.physical=5")
    gm("rules set halves down")
    gm("set Zi money=1")
    assert gm.show("Zi")["stress"]["physical"] == {"filled": 5, "boxes": 4}


def test_an_override_is_used_and_labelled(gm):
    gm("set Zi", 'overrides.physical_talent={ value = 6, why = "ox blood" }')
    assert gm.show("Zi")["anam_threshold"] == 54
    assert "physical talent 6 (ox blood)" in gm.text("show Zi")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ("skills.Survival.level=21", "cap of 20"),
        ("stress.social=4", "the track has 3"),
        ("relationships.Teng=6", "the most is 5"),
        ("fights_with=Survivl", "Survival"),
        ('''"techniques.Monsoon's Skin=7"''', "6 phases"),
        ('''"techniques.Monsoon's Skin.paid.fire=1"''', "water 30, steel 10"),
        ("""'overrides.social_talent={ value = 9, why = "x" }'""", "1 to 8"),
        ("""'projects=[{ name = "P", design = 9, infused = 1 }]'""", "before it is built"),
        ("""'charms=[{ name = "C", effects = ["+2 strenght"] }]'""", "strength"),
    ],
)
def test_an_impossible_sheet_is_refused(gm, edit, cause):
    assert cause in gm.refused(f"set Zi {edit}")


def test_a_real_post(gm):
    assert gm.result("unending check Zi Survival --dice 10,10,10,9,8,6,2,9,3")["successes"] == 6


@pytest.mark.parametrize(
    ("dice", "rule", "successes"),
    [
        ("10,2,2,2,2,2,10,7", "added_dice_explode=true", 3),
        ("10,2,2,2,2,2,10", "added_dice_explode=false", 2),
        ("10,2,2,2,2,2,1", "added_dice_subtract=true", 0),
        ("10,2,2,2,2,2,1", "added_dice_subtract=false", 1),
        ("1,1,7,2,2,2", "floor_at_zero=true", 0),
        ("1,1,7,2,2,2", "floor_at_zero=false", -1),
        ("7,7,7,7,7,7", "drive_on_checks=true", 4),
    ],
)
def test_house_rules_of_the_pool(gm, dice, rule, successes):
    result = gm.result(f"unending check Zi Survival --dice {dice} --rule {rule}")
    assert result["successes"] == successes


def test_without_the_skill_only_a_ten_scores(gm):
    assert "Unskilled" in gm.text("unending check Zi Pottery --dice 9")
    assert gm.result("unending check Zi Pottery --dice 9")["successes"] == 0
    assert gm.result("unending check Zi Pottery --dice 10,10,1")["successes"] == 1


@pytest.mark.parametrize("slip", ["Survivl", "surv"])
def test_a_slip_never_rolls_the_unskilled_die(gm, slip):
    assert '"Survival"' in gm.refused(f"unending check Zi {slip}")
    assert notation(gm, f"unending check Zi {slip} --unskilled") == "1d10s10"


def test_which_talent_a_skill_uses(gm):
    assert notation(gm, "unending check Zi Survival") == "6d10s7"
    assert notation(gm, "unending check Zi Cycling") == "6d10s6"
    assert notation(gm, "unending check Zi Cycling --rule cycling_talent=mental") == "6d10s7"
    gm("set Zi skills.Survival.talent=physical")
    assert notation(gm, "unending check Zi Survival") == "6d10s6"


def test_labelled_extras_multiply_first_and_then_add(gm):
    line = "unending check Zi Survival --modifier haste=x0.7 --modifier 'map=+2 successes'"
    assert "45 x 0.7 haste + 2 map = 34 successes" in gm.text(line, "--totals", 45)
    assert gm.result(line, "--totals", 45, "--rule", "rounding=down")["successes"] == 33


@pytest.mark.parametrize(
    "text", ["old map +2", "+2 old map", "old map: +2 dice", "+2 dice from old map", "old map (+2)"]
)
def test_an_extra_is_read_as_people_write_it(gm, text):
    assert "+2 dice (old map)" in gm.text("unending check Zi Survival --modifier", text)


@pytest.mark.parametrize("text", ["luck", "+1 talent", "Room 2", "map - 2", "+2 map, +1 rope"])
def test_an_extra_that_lacks_one_clear_label_and_value_is_refused(gm, text):
    assert "one label and one value" in gm.refused("unending check Zi Survival --modifier", text)


def test_a_pool_keeps_a_die(gm):
    line = "unending check Zi Survival --modifier fog=-9"
    assert notation(gm, line) == "1d10s7"
    assert notation(gm, f"{line} --rule least_dice=0") == "0d10s7"


def test_repeats_add_up_against_what_is_needed(gm):
    result = gm.result("unending check Zi Survival --times 3 --need 7 --totals 1,2,3")
    assert (result["successes"], result["reached"]) == (6, False)


def test_a_trait_counts_when_invoked_or_when_it_names_the_roll(gm):
    gm("unending trait gain Zi Woodwise '+2 dice' '+1 talent'")
    gm("unending trait gain Zi Calm 'no ones on Survival'")
    assert notation(gm, "unending check Zi Survival") == "6d10s7"
    assert notation(gm, "unending check Zi Survival --trait wood") == "8d10s6"
    assert gm.result("unending check Zi Survival --dice 1,1,7,2,2,2")["successes"] == 1
    assert gm.result("unending check Zi Cycling --dice 1,1,7,2,2,2")["successes"] == 0
    assert "already has" in gm.refused("unending trait gain Zi calm")


def test_a_trait_grows_shrinks_and_is_lost(gm):
    gm("unending trait gain Zi Fear '-2 dice'")
    gm("unending trait change Zi Fear --by 1 --rename Dread")
    assert notation(gm, "unending check Zi Survival --trait Dread") == "3d10s7"
    gm("unending trait change Zi Dread --by -3")
    assert gm.show("Zi")["traits"] == []


def test_banked_successes_train_a_skill(gm):
    gm("unending goal Zi Woodcraft 5 --trains Survival")
    assert gm.result("unending check Zi Survival --toward Wood --totals 4")["reached"] is False
    assert gm.result("unending check Zi Survival --toward Wood --totals 1")["reached"] is True
    sheet = gm.show("Zi")
    assert (sheet["skills"]["Survival"]["level"], sheet["goals"]) == (7, [])


def test_training_stops_at_the_cap(gm):
    assert gm.result("unending train Zi Survival --levels 14") == {"level": 20}
    assert "cap of 20" in gm.refused("unending train Zi Survival")
    assert "--attribute" in gm.refused("unending train Zi Pottery")
    assert gm.result("unending train Zi Pottery --attribute dexterity") == {"level": 1}


def test_drive_changes_exactly(gm):
    assert gm.result("unending drive Zi 0.1") == {"drive": 0.8}
    assert "Drive runs from 0" in gm.refused("unending drive Zi -0.9")


def test_every_rank_of_a_relationship(gm):
    assert gm.result("unending relationship Zi 'teng huan'") == {"rank": 0, "name": "Neutral"}
    assert gm.result("unending relationship Zi 'Teng Huan' -9") == {"rank": -5, "name": "Nemesis"}
    names = [gm.result("unending relationship Zi 'Teng Huan' 1")["name"] for _ in range(10)]
    assert ", ".join(names) == (
        "Enemy, Foe, Rival, Annoyance, Neutral, Acquaintance, Friend, Good Friend, Ally, Kin"
    )
    assert "Teng Huan" in gm.refused("unending relationship Zi 'Teng Haun' 1")


def test_a_track_stops_at_full_and_reports_the_collapse(gm):
    assert "flees in shame" in gm.text("unending stress Zi social --boxes 9")
    assert gm.show("Zi")["stress"]["social"]["filled"] == 3


def test_anam_heals_two_points_each_and_part_progress_is_kept(gm):
    gm("unending stress Zi physical --boxes 2")
    assert gm.result("unending heal Zi --anam 5") == {"cleared": 0, "filled": 2}
    assert gm.result("unending heal Zi --anam 4") == {"cleared": 1, "filled": 1}
    assert gm.result("unending heal Zi") == {"cleared": 1, "filled": 0}
    assert gm.show("Zi")["anam"] == 20 - 16
    assert "no physical stress" in gm.refused("unending heal Zi")


def test_house_rules_of_healing(gm):
    gm("unending stress Zi physical --boxes 2")
    gm("unending heal Zi --anam 5 --rule keep_healing=false")
    assert gm.show("Zi")["healing"] == 0
    assert gm.result("unending heal Zi --anam 4 --rule box_healing=0.5")["cleared"] == 1


def test_only_a_week_without_new_physical_stress_heals(gm):
    gm("unending stress Zi physical")
    gm("unending stress Zi mental")
    gm("unending week")
    assert gm.show("Zi")["healing"] == 0
    gm("unending week --count 3")
    assert gm.show("Zi")["healing"] == 15
    assert gm.result("unending week") == {"week": 6}
    assert [track["filled"] for track in gm.show("Zi")["stress"].values()] == [0, 1, 0]


def test_the_gm_says_what_an_action_of_recovery_is_worth(gm):
    gm("set Zi stress.physical=1 stress.mental=2")
    assert gm.pending("unending recover Zi mental")["who"] == "GM"
    assert gm.result("answer 1") == {"cleared": 1, "filled": 1}
    assert gm.result("unending recover Zi --points 16") == {"cleared": 1, "filled": 0}
    assert "--boxes" in gm.refused("unending recover Zi mental --points 3")


def test_charms_apply_by_themselves_while_worn(gm):
    effects = ["+2 dice on Survival", "+1 constitution", "+10 capacity", "+3 storage", "Hums"]
    gm("unending acquire Zi charm Jade", *(word for e in effects for word in ("--effect", e)))
    gm("unending stress Zi physical --boxes 3")
    sheet = gm.show("Zi")
    assert (sheet["anam_threshold"], sheet["storage"]) == ((4 + 6) * 4 + 10, 3)
    assert sheet["stress"]["physical"] == {"filled": 3, "boxes": 5}
    assert notation(gm, "unending check Zi Survival") == "8d10s7"
    gm("unending wear Zi Jade --off")
    assert gm.show("Zi")["stress"]["physical"] == {"filled": 3, "boxes": 4}
    assert notation(gm, "unending check Zi Survival") == "6d10s7"


def test_a_relationship_finds_a_known_person_by_the_start_of_their_name(gm):
    gm("unending relationship Kong zi 1")
    gm("unending relationship Kong Teng 2 --new")
    assert gm.show("Kong")["relationships"] == {"Zi Chen": 1, "Teng": 2}


@pytest.mark.parametrize(("helps", "successes"), [("true", 1), ("false", 0)])
def test_talent_for_the_unskilled_is_a_house_rule(gm, helps, successes):
    line = "unending check Zi Pottery --modifier 'luck=+1 talent' --dice 9"
    played = gm(line, f"--rule=talent_helps_unskilled={helps}")
    assert played["result"]["successes"] == successes
    assert "helps the unskilled" in played["house_rules"][0]


def test_a_report_says_when_talent_can_go_no_higher(gm):
    line = "unending check Zi Survival --totals 1 --modifier"
    assert "The target stops at 2." in gm.text(line, "luck=+6 talent")
    assert "stops" not in gm.text(line, "luck=+5 talent")


def test_a_full_track_is_not_filled_again(gm):
    assert "flees in shame" in gm.text("unending stress Zi social --boxes 3")
    assert gm("unending stress Zi social")["lines"] == ["Zi Chen's social track is already full."]
