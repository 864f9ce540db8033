import pytest


def defence(gm, who="Wei"):
    return gm.result(f"qi attack Han staff {who} --defend guard --what-if")["against"]


def rounds(gm, who, field="running"):
    held = gm.show(who)[field]
    return {each["name"]: each.get("rounds", each.get("lasts")) for each in held}


def test_ancient_trees_bark_gives_5_for_3_rounds(gm):
    report = gm("qi art Wei Ancient")
    assert report["result"] == {"power": 5, "rounds": 3, "cost": 1}
    assert "Ancient Tree's Bark shows wood qi: bark skin" in report["lines"]
    gm("qi next round 2")
    assert (defence(gm), gm.show("Wei")["qi"]) == (8, 2)
    gm("qi next round")
    assert defence(gm) == 3


def test_heavens_lance_attacks_at_5_and_dazzles_all_but_its_user(gm):
    assert gm.result("qi attack Jai Heavens Wei --defend guard --onlooker Han")["total"] == 5
    assert [rounds(gm, who, "ongoing") for who in ("Wei", "Han", "Jai")] == [
        {"Glare": "3 rounds"}, {"Glare": "3 rounds"}, {},
    ]  # fmt: skip
    assert (gm.show("Jai")["qi"], rounds(gm, "Jai")) == (8, {})
    gm("qi next round 2")
    assert gm.result("qi check Han staff --dr 1")["total"] == 3
    gm("qi next round")
    assert gm.result("qi check Han staff --dr 1")["total"] == 5


def test_a_trait_laid_twice_is_renewed_and_does_not_stack(gm):
    gm("qi art Jai Heavens --at Han")
    gm("qi next round")
    gm("qi art Jai Heavens --at Han")
    assert rounds(gm, "Han", "ongoing") == {"Glare": "3 rounds"}


def test_a_striker_needs_no_target(gm):
    assert gm.result("qi art Jai Heavens")["power"] == 5


def test_upkeep_buys_another_span_until_the_round_after_it_runs_out(gm):
    gm("qi art Wei Ancient")
    gm("qi next round 3")
    assert gm.result("qi maintain Wei Ancient")["rounds"] == 3
    assert (defence(gm), gm.show("Wei")["qi"]) == (8, 1)
    gm("qi next round 4")
    assert "no art" in gm.refused("qi maintain Wei Ancient")


def test_a_table_can_demand_upkeep_in_advance(gm):
    gm("rules set late_upkeep false")
    gm("qi art Wei Ancient")
    assert gm.result("qi maintain Wei Ancient")["rounds"] == 6
    gm("qi next round 6")
    assert rounds(gm, "Wei") == {}


def test_a_kept_art_runs_while_qi_lasts(gm):
    gm("qi art Wei Ancient --keep")
    gm("qi next round 8")
    assert (defence(gm), gm.show("Wei")["qi"]) == (8, 0)
    gm("qi next round")
    assert defence(gm) == 3
    assert "has 0" in gm.refused("qi maintain Wei Ancient")


def test_an_offensive_art_with_its_own_costs_helps_only_attacks(gm):
    assert gm.result("qi art Wei Thorn") == {"power": 3, "rounds": 5, "cost": 2}
    assert gm.result("qi attack Wei sword Han --defend guard")["total"] == 7
    assert gm.result("qi check Wei sword --dr 1")["total"] == 4
    gm("qi maintain Wei Thorn")
    assert gm.show("Wei")["qi"] == 1


def test_an_art_as_the_rating_is_paid_for_once_and_counted_once(gm):
    assert gm.result("qi attack Han staff Wei --defend Ancient")["against"] == 5
    assert gm.result("qi check Wei Ancient --dr 1")["total"] == 5
    assert gm.show("Wei")["qi"] == 2


@pytest.mark.parametrize(
    ("rule", "expected"), [("rounding=down", 2), ("duration=1", 5), ("duration=0", 1)]
)
def test_duration_is_a_house_rule(gm, rule, expected):
    assert gm.result(f"qi art Wei Ancient --rule {rule}")["rounds"] == expected


def test_a_bloodline_is_free_and_rated_by_stage(gm):
    assert gm.result("qi art Shen Spark") == {"power": 0, "rounds": 1, "cost": 0}
    gm("set Shen stage=jade")
    assert gm.result("qi art Shen Spark") == {"power": 10, "rounds": 5, "cost": 0}


def test_a_scar_on_an_art_lowers_its_power(gm):
    gm("""set Wei 'scars=[{name="Rot", severity="minor", on=["bloodline"]}]'""")
    assert gm.result("qi art Wei Bone")["power"] == 2
    assert gm.result("qi art Wei Bone --rule modified_power=false")["power"] == 4


def test_a_controller_holds_only_after_a_hit_and_until_released(gm):
    snare = "qi attack Wei Root Han --defend evasion --their-modifier leap=major"
    gm(snare, "--rule", "hit=total success")
    assert rounds(gm, "Han", "ongoing") == {}
    assert gm.result(snare)["degree"] == "setback"
    gm("qi next round 2")
    gm("qi maintain Wei Root")
    assert rounds(gm, "Han", "ongoing") == {"Snared": "2 rounds"}
    gm("qi release Wei Root")
    assert rounds(gm, "Han", "ongoing") == {}


def test_the_defender_is_asked_and_may_raise_an_art(gm):
    asked = gm.pending("qi attack Han staff Wei")
    assert (asked["who"], asked["options"][:2]) == ("Wei Shu", ["guard", "evasion"])
    assert gm.result("answer", "guard with Ancient")["against"] == 8
    assert gm.show("Wei")["qi"] == 2


def test_a_standing_answer_takes_the_better_defence(gm):
    gm("set Jai standing.defence=auto")
    assert gm.result("qi attack Han staff Jai")["against"] == 4


def test_traits_are_suppressed_only_with_leave(gm):
    lance = "qi attack Jai Heavens Wei --defend guard --suppress"
    assert "cannot be suppressed" in gm.refused(lance)
    gm("add item Veil kind=passive suppresses=true")
    gm("qi reward Jai --item Veil")
    assert "shows" not in gm.text(lance)
    assert rounds(gm, "Wei", "ongoing") == {}


def test_a_new_scene_ends_arts_and_timed_effects(gm):
    gm("qi art Wei Ancient --keep")
    gm("qi art Jai Heavens --at Wei")
    gm("qi next round")
    assert gm.result("qi next scene") == {"round": 1}
    assert rounds(gm, "Wei") == rounds(gm, "Wei", "ongoing") == {}


def test_play_goes_on_after_the_gm_removes_a_target_or_an_art(gm):
    gm("qi attack Wei Root Jai --defend guard")
    gm("remove Jai")
    assert gm.result("qi maintain Wei Root")["rounds"] == 4
    gm("remove Wei arts.Root")
    assert rounds(gm, "Wei") == {}


def test_refusals(gm):
    gm("set Han path.qi=water")
    gm("set Wei qi=1")
    for line, word in {
        "art Wei Thorn": "takes 2 qi",
        "art Han Mud": "earth qi",
        "art Wei Ancient --at Han": "only on its user",
        "art Wei Root --at Han": "qi attack",
        "art Jai Heavens --at Jai": "spares its user",
        "art Jai Heavens --keep": "strikes once",
        "art Jai Heavens --at Han --suppress": "falls on no one",
        "attack Wei Thorn Han --defend guard": "martial art",
        "attack Wei alchemy Han --defend guard": "contest",
        "attack Wei sword Han --defend guard --onlooker Jai": "Only an art",
        "attack Wei Root Han --defend guard --onlooker Jai": "nothing on onlookers",
        "next scene 2": "one at a time",
    }.items():
        assert word in gm.refused(f"qi {line}")


def test_an_art_used_as_the_defence_adds_its_power_only_by_house_rule(gm):
    attack = "qi attack Jai sword Wei --defend Ancient --what-if"
    assert gm.result(attack)["against"] == 2 + 3
    assert gm.result(f"{attack} --rule art_aids_itself=true")["against"] == 2 + 3 + 5
    told = gm.text(attack)
    assert "Wei Shu activates Ancient Tree's Bark." in told
    assert "does not add its power too" in told


MIRE = '[{ name = "Mire", kind = "controller", lays = { name = "Stuck", modifier = -2 } }]'


def test_an_art_that_is_activated_again_still_holds_its_first_target(gm):
    gm("set Jai arts", MIRE)
    gm("qi art Jai Mire --at Wei")
    gm("qi art Jai Mire --at Han")
    gm("qi release Jai Mire")
    assert (gm.show("Wei")["ongoing"], gm.show("Han")["ongoing"]) == ([], [])


def test_players_hear_that_a_foes_hold_on_them_is_renewed(gm):
    gm("set Jai arts", MIRE)
    gm("qi art Jai Mire --at Wei --keep")
    seen = gm.text("qi next round 2 --as Wei")
    assert "On Wei Shu: Stuck (-2; for 2 rounds)." in seen
    assert "Jai" not in seen


def test_arts_of_one_kind_do_not_stack(gm):
    gm("qi learn Wei Husk --kind defensive")
    gm("qi art Wei Husk")
    gm("qi art Wei Ancient")
    assert defence(gm) == 2 + 1 + 5
    gm("rules set arts_stack true")
    assert defence(gm) == 2 + 1 + 5 + 3


def test_a_learnt_movement_art_helps_evasion(gm):
    gm("qi learn Wei Skip --kind movement")
    gm("qi art Wei Skip")
    assert (gm.result("qi check Wei evasion --dr 1")["total"], defence(gm)) == (2 + 3, 3)


def test_learnt_controller_arts_hinder_as_one_source(gm):
    for name in ("Vines", "Briars"):
        gm(f"qi learn Wei {name} --kind controller")
        gm(f"qi art Wei {name} --at Han")
    assert gm.result("qi check Han staff --dr 1")["total"] == 5 - 2


def test_the_gm_says_what_a_new_art_lays(gm):
    gm("qi learn Wei Vines --kind controller --lays 'Bound: -major on staff'")
    gm("qi art Wei Vines --at Han")
    assert gm.result("qi check Han staff --dr 1")["total"] == 5 - 4
    assert "martial" in gm.refused("qi learn Wei Skip --kind movement --lays 'Bound: -2'")


def test_releasing_frees_no_one_whom_another_still_holds(gm):
    for who in ("Jai", "Han"):
        gm(f"set {who} arts", MIRE)
        gm(f"qi art {who} Mire --at Wei")
    gm("qi release Jai Mire")
    assert list(rounds(gm, "Wei", "ongoing")) == ["Stuck"]


def test_a_renamed_art_keeps_running_and_keeps_its_scar(gm):
    gm("""set Wei 'scars=[{name="Rot", severity="minor", on=["Thorn Edge"]}]'""")
    gm("qi art Wei Thorn")
    gm("qi art Wei Bone")
    gm("set Wei arts.Thorn.name=Briar bloodline.name=Marrow")
    assert rounds(gm, "Wei") == {"Briar": 5, "Marrow": 2}
    assert gm.result("qi check Wei Briar --dr 1")["total"] == 2 + 1 - 2
