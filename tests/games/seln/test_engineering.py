import pytest


@pytest.mark.parametrize(("total", "picks"), [(5, 0), (9, 0), (10, 1), (14, 1), (15, 2), (21, 3)])
def test_analyze_earns_a_topic_and_one_more_for_each_five(gm, total, picks):
    assert gm.result(f"seln analyze Ada Wall --defense 10 --totals {total}")["picks"] == picks


def test_topics_are_spent_and_two_take_a_flourish(gm):
    gm("add object Wall defense=10 facts.history=Giants")
    gm("seln analyze Ada wall --totals 10")
    assert "takes a Flourish" in gm.refused("seln inquire Ada Wall history")
    assert gm.pending("seln inquire Ada Wall value")["who"] == "GM"
    gm("answer Cheap")
    assert "no topics left" in gm.refused("seln inquire Ada Wall wear")
    gm("seln analyze Ada Wall --totals 15")
    gm("seln inquire Ada Wall history")
    assert gm.show("Wall", "--as", "Bo")["known_to_party"] == {
        "value": "Cheap",
        "history": "Giants",
    }


@pytest.mark.parametrize(
    ("total", "bonus_ki", "destroyed"), [(5, 0, False), (9, 1, False), (10, 1, True), (15, 1, True)]
)
def test_destroy_outcomes(gm, total, bonus_ki, destroyed):
    assert (
        gm.result(f"seln destroy Ada Door --defense 10 --totals {total}")["destroyed"] is destroyed
    )
    assert (gm.show("Ada")["bonus_ki"], gm.show("Door")["destroyed"]) == (bonus_ki, destroyed)


def test_a_disasters_penalty_lands_on_the_next_challenge_only(gm):
    gm("seln destroy Ada Door --defense 10 --totals 5")
    line = "seln challenge Ada air --difficulty 9 --totals 20"
    assert [gm.result(line)["total"] for _ in range(2)] == [15, 20]


def test_a_flourish_rolls_twice_on_that_object_for_the_scene(gm):
    gm("seln destroy Ada Keep --defense 10 --no-mundane --totals 15")
    assert gm.result("seln challenge Ada air --at Keep --difficulty 9 --totals 8,30")["total"] == 30
    assert gm.result("seln analyze Ada Keep --totals 12,8")["total"] == 12
    assert len(gm("seln challenge Bo --at Keep --difficulty 9")["rolls"]) == 1
    gm("seln next scene")
    assert len(gm("seln analyze Ada Keep")["rolls"]) == 1


def test_when_a_mundane_object_falls_is_a_house_rule(gm):
    line = "seln destroy Ada Door --defense 10 --rule mundane_falls_to=flourish --totals"
    assert [gm.result(line, total)["destroyed"] for total in (10, 15)] == [False, True]
    assert "already destroyed" in gm.refused("seln destroy Ada Door")


@pytest.mark.parametrize(
    ("totals", "destroyed", "stealth"), [("10,23", True, 23), ("5,23", False, 18)]
)
def test_sabotage(gm, totals, destroyed, stealth):
    result = gm.result(f"seln sabotage Ada Mill --defense 10 --totals {totals}")
    assert (result["destroyed"], result["stealth"]) == (destroyed, stealth)
    assert gm.show("Mill")["cover_up"] == stealth


def test_a_mundane_repair_costs_only_time(gm):
    assert "not damaged" in gm.refused("seln repair Ada Ring")
    gm("set Ring mundane=true damage=damaged")
    assert gm.result("seln repair Ada Ring") == {"downtime": 0, "reagent": None}
    assert gm.show("Ring")["damage"] is None


def test_a_repair_takes_a_downtime_action_and_a_reagent(gm):
    gm("set items:Sabre damage=damaged")
    assert "never crafted" in gm.refused("seln repair Ada Sabre")
    assert "has none" in gm.refused("seln repair Ada Sabre --likeness")
    gm("set Ada crafted=Sabre reagents.Oak=2 reagents.Hide=1")
    assert "nothing to learn" in gm.refused("seln scrap Ada Sabre")
    assert gm.result("seln repair Ada Sabre --reagent oak") == {"downtime": 1, "reagent": "Oak"}
    gm("set items:Sabre 'damage=badly damaged'")
    assert "Iron, its dearest" in gm.refused("seln repair Ada Sabre")
    gm("seln give Ada --reagent Iron")
    gm("seln repair Ada Sabre")
    sheet = gm.show("Ada")
    assert (sheet["reagents"], sheet["downtime_spent"]) == ({"Oak": 1, "Hide": 1}, 2)


def test_scrapping_adds_half_a_die_to_the_next_synthesis_only(gm):
    gm("set items:Sabre damage=damaged")
    gm("seln scrap Ada Sabre")
    assert "has 20" in gm.refused("seln synthesize Ada Sabre --rule scrap_aids_synthesis=false")
    assert gm.result("seln synthesize Ada Sabre") == {
        "item": "Sabre",
        "standard": 25,
        "required": 25,
    }
    assert "has 20" in gm.refused("seln synthesize Ada Sabre")


def test_an_object_is_found_by_the_start_of_its_name(gm):
    gm("add object 'Toll Gate' defense=12")
    assert gm.result("seln analyze Ada toll --totals 12")["difficulty"] == 12
    assert "analyzes Toll\n" in gm.text("seln analyze Ada Toll --new --defense 5 --totals 4")


def test_a_second_analysis_keeps_the_unspent_topics(gm):
    gm("seln analyze Ada Wall --defense 10 --totals 20")
    gm("seln analyze Ada Wall --totals 10")
    assert gm.show("Ada")["picks"] == {"Wall": {"left": 4, "flourish": True}}


@pytest.mark.parametrize(("pays", "banked"), [("false", 1), ("true", 3)])
def test_one_object_is_no_well_of_bonus_ki(gm, pays, banked):
    for _ in range(3):
        gm(f"seln destroy Ada Door --defense 10 --totals 9 --rule repeats_pay={pays}")
    assert gm.show("Ada")["bonus_ki"] == banked


def test_what_twice_means_is_a_house_rule(gm):
    gm("seln destroy Ada Keep --defense 10 --no-mundane --totals 15")
    assert len(gm("seln analyze Ada Keep --rule twice_keeps_better=false")["rolls"]) == 1
    gm("remove Keep")
    assert gm.show("Ada")["weak_points"] == []


def test_an_analysis_that_waits_follows_its_objects_rename(gm):
    gm("add object Wall")
    gm.pending("seln analyze Ada Wall")
    gm("set Wall name=Rampart")
    gm("answer 10 --totals 10")
    assert list(gm.show("Ada")["picks"]) == ["Rampart"]


def test_a_near_miss_of_a_name_is_asked_about(start):
    gm = start("seln")
    for typed in ("Gate", "Toll", "Tol Gate"):
        assert 'mean "Toll Gate"' in gm.refused("seln destroy Ilse", typed, "--defense", "14")
    assert "Gate\n" in gm.text("seln destroy Ilse Gate --defense 14 --new --totals 4")
    assert [each["name"] for each in gm("show")["objects"]] == ["Toll Gate", "Gate"]


def test_each_try_earns_the_bonus_ki_that_the_chapter_grants(start):
    gm = start("seln")
    before = gm.show("Ilse")["bonus_ki"]
    for _ in range(2):
        gm("seln destroy Ilse Toll --outcome failure")
    assert gm.show("Ilse")["bonus_ki"] == before + 2
