"""Cycling, pills, techniques and ascension."""

import pytest

APE = "unending cycle Zi --at House"
SUN = (
    "The Sun’s Regard (Appearance 2) Archer Technique 1 (Fire 20, Heavens 5) Cost: 1 Anam Phases: 3"
)


def filled(gm, name="Zi"):
    return [track["filled"] for track in gm.show(name)["stress"].values()]


def test_cycling_at_the_house_of_the_ape(gm):
    played = gm(f"{APE} --dice 10,10,9,8,7,6,7,3")
    assert played["rolls"][0]["notation"] == "6d10s6"
    assert (played["result"]["successes"], played["result"]["anam"]) == (7, 5)
    assert gm.show("Zi")["anam_by_aspect"] == {"unaspected": 20, "beast": 5}


def test_other_bonuses_come_after_drive(gm):
    assert gm.result(f"{APE} --totals 10 --modifier 'incense=+3 successes'")["anam"] == 10


@pytest.mark.parametrize(("held", "boxes"), [(36, 0), (37, 1), (53, 1), (54, 2), (72, 3), (90, 4)])
def test_holding_too_much(gm, held, boxes):
    gm("set Zi drive=1")
    gm(f"{APE} --totals {held - 20}")
    assert filled(gm) == [boxes, boxes, 0]


def test_a_limit_costs_each_time_that_it_is_crossed(gm):
    gm("set Zi drive=1 anam=40")
    assert gm.result(f"{APE} --totals 1")["boxes"] == 0
    assert gm.result(f"{APE} --totals 1 --rule overload_on=gain")["boxes"] == 2
    gm("set Zi anam=36")
    assert gm.result(f"{APE} --totals 1")["boxes"] == 2


@pytest.mark.parametrize(
    ("rule", "left"), [("largest", {"fire": 3, "water": 2}), ("smallest", {"water": 5})]
)
def test_costs_take_unaspected_anam_first(gm, rule, left):
    gm("set Zi stress.physical=1", "anam={ fire = 3, water = 5, unaspected = 2 }")
    gm(f"unending heal Zi --anam 5 --rule spend_first={rule}")
    assert gm.show("Zi")["anam_by_aspect"] == left


def test_a_wonders_week_is_shared_and_an_empty_one_is_strained(gm):
    assert gm.result("unending cycle Kong --at Forge --totals 8")["anam"] == 8
    assert gm.result("unending cycle Zi --at Forge --times 2 --totals 7,7")["anam"] == 2
    assert gm.show("Forge")["strains"] == 1
    assert gm.result("unending damage Forge 6") == {"rating": 4}
    gm("unending week")
    assert gm.result("unending cycle Zi --at Forge --totals 7")["anam"] == 4
    assert "rating of 4" in gm.refused("unending damage Forge 5")


def test_each_artist_can_have_the_rating_to_themselves(gm):
    gm("rules set shared_wonders false")
    gm("unending cycle Kong --at Forge --totals 8")
    assert gm.result("unending cycle Zi --at Forge --totals 7")["anam"] == 5
    assert gm.result("unending cycle Kong --at Forge --totals 8")["anam"] == 2


def test_the_aspect_must_be_clear_and_on_offer(gm):
    assert "wood or earth" in gm.refused("unending cycle Zi --at Grove")
    assert "no water" in gm.refused("unending cycle Zi --at Grove --aspect water")
    assert "no beast" in gm.refused(f"{APE} --into Monsoon")


@pytest.mark.parametrize(
    ("aspect", "boxes"), [("fire", [2, 0, 0]), ("joy", [0, 2, 0]), ("royalty", [0, 0, 2])]
)
def test_a_teacher_fills_a_box_each_action(gm, aspect, boxes):
    gm("set Teng teacher=true")
    gm(f"unending cycle Zi --at Teng --aspect {aspect} --times 2 --totals 1,1")
    assert filled(gm) == boxes


def test_the_gm_names_the_track_of_an_unlisted_aspect(gm):
    gm("set Teng teacher=true attuned=mist")
    assert gm.pending("unending cycle Zi --at Teng")["options"] == ["physical", "mental", "social"]
    gm("cancel")
    gm("unending cycle Zi --at Teng --totals 1 --rule teacher_tracks.mist=social")
    assert filled(gm) == [0, 0, 1]


def test_a_teacher_is_willing_and_high_enough_on_the_ladder(gm):
    line = "unending cycle Zi --at Teng --aspect fire --totals 10"
    for step in ("Farmer", "Teacher", "Lord"):
        gm(f"add step {step}")
    gm("set Teng step=Farmer")
    assert "below the step of Teacher" in gm.refused(line)
    gm("set Teng step=Lord")
    assert gm.result(line)["anam"] == 7
    gm("set Teng willing=false")
    assert "not willing" in gm.refused(line)


def test_the_scouring_jewel(gm):
    assert gm.result("unending pill Zi Scouring")["anam"] == 10
    assert gm.show("Zi")["pills"][0]["count"] == 5


def test_an_opposed_pill_gives_half(gm):
    assert gm.result("unending pill Zi Ember --count 2 --what-if")["anam"] == 14
    assert gm.result("unending pill Zi Ember --rule opposed.fire=ice")["anam"] == 15


def test_how_many_pills(gm):
    assert "Constitution 5" in gm.refused("unending pill Zi Scouring Ember --count 3")
    assert "has 2 of Ember Pearl" in gm.refused("unending pill Zi Ember --count 3")


@pytest.mark.parametrize(
    ("grade", "per_box", "boxes"), [(10, 2, 0), (11, 2, 1), (12, 2, 1), (13, 2, 2), (13, 1, 3)]
)
def test_a_pill_that_is_too_strong_works_and_hurts(gm, grade, per_box, boxes):
    gm(f"unending acquire Zi pill Sea --grade {grade} --aspect water")
    gm("set Zi", 'overrides.anam_threshold={ value = 99, why = "room" }')
    result = gm.result(f"unending pill Zi Sea --rule grades_per_box={per_box}")
    assert (result["anam"], filled(gm)) == (5 * grade, [boxes, 0, 0])


def test_a_medicine_heals(gm):
    gm("set Zi stress.physical=1", 'pills+={ name = "Balm", grade = 1, heals = 16 }')
    assert gm.result("unending pill Zi Balm")["anam"] == 0
    assert filled(gm) == [0, 0, 0]


def test_a_technique_is_pasted_as_the_quest_writes_it(gm):
    assert gm.result("unending technique", f"{SUN} Description: It burns.")["dice"] == 25
    sheet = gm.show("The Sun's Regard")
    assert (sheet["requires"], sheet["aspects"]) == ({"appearance": 2}, {"fire": 20, "heavens": 5})
    figures = [sheet[key] for key in ("type", "grade", "cost", "phases", "description")]
    assert figures == ["archer", 1, 1, 3, "It burns."]
    assert "as the quest does" in gm.refused("unending technique Fireball 3")
    assert "the most is 9" in gm.refused("unending technique", SUN.replace("que 1", "que 10"))


def test_learning_needs_the_attribute(gm):
    gm("unending technique", SUN)
    assert "Appearance 2" in gm.refused("unending learn Kong 'The Sun'")
    assert "Appearance 2" in gm.refused("unending cycle Kong --at Grove --into 'The Sun'")
    gm("unending learn Zi 'The Sun'")
    assert gm.show("Zi")["techniques"]["The Sun's Regard"]["phase"] == 0


def test_monsoons_skin_is_learned_in_sittings_and_then_grows(gm):
    def skin():
        return gm.show("Kong")["techniques"]["Monsoon's Skin"]

    gm("unending cycle Kong --at Footstep --into Monsoon --times 2 --totals 20,13")
    assert (skin()["phase"], skin()["paid"], gm.show("Kong")["anam"]) == (0, {"water": 30}, 3)
    assert gm.result("unending cycle Kong --at Forge --into Monsoon --totals 10")["complete"]
    assert (skin()["phase"], skin()["dice"], skin()["cost"]) == (1, 40, 10)
    gm("set Kong", "anam={ water = 31, steel = 10, unaspected = 1 }")
    assert gm.result("unending channel Kong Monsoon")["anam"] == 40
    assert (skin()["phase"], skin()["aspects"]) == (2, {"water": 36, "steel": 12})


def test_held_anam_must_match_the_aspects(gm):
    assert "holds unaspected 20" in gm.refused("unending channel Zi Monsoon")


def test_house_rules_of_learning(gm):
    line = "unending cycle Kong --at Grove --into Sandalwood --totals 25"
    assert "no technique" in gm.refused(f"{line} --rule open_archive=false")
    gm(f"{line} --rule surplus_flows_on=true")
    study = gm.show("Kong")["techniques"]["Sandalwood Cloak"]
    assert (study["phase"], study["paid"], study["dice"]) == (2, {"wood": 5}, 12)
    gm("rules set phase_growth 0")
    assert gm.show("Kong")["techniques"]["Sandalwood Cloak"]["dice"] == 11


def test_a_listed_phase_and_an_artists_own_figures(gm):
    upgrade = '{ aspects = { air = 4 }, cost = 3, passive = ["+1 die on Survival"] }'
    gm("set Humming", f"upgrades.2={upgrade}")
    gm("set Zi drive=1", "techniques.Hummingbird's Spear.aspects={ wood = 18 }")
    assert not gm.result("unending cycle Zi --at Grove --into Humming --totals 17")["complete"]
    gm("unending cycle Zi --at Grove --into Humming --totals 1")
    study = gm.show("Zi")["techniques"]["Hummingbird's Spear"]
    assert (study["aspects"], study["cost"]) == ({"wood": 18, "air": 4}, 3)
    assert gm("unending check Zi Survival --totals 1")["rolls"][0]["notation"] == "7d10s7"


def test_integration_two_more_insights_and_evolution(gm):
    toad = "The Toad Devours Defender Technique 3 (Water 20, Life 5, Beast 5) Cost: 4 Phases: 8"
    gm("set Humming 'integration=+4 capacity' 'first_insight=Be still'")
    assert "only once it is integrated" in gm.refused("unending insight Zi Humming Early")
    gm("unending cycle Zi --at Grove --into Humming --totals 21")
    sheet = gm.show("Zi")
    assert sheet["techniques"]["Hummingbird's Spear"]["insights"] == ["Be still"]
    assert sheet["anam_threshold"] == 40
    assert "integrated" in gm.refused("unending cycle Zi --at Grove --into Humming")
    assert gm.result("unending insight Zi Humming Thirst") == {"insights": 2, "can_evolve": False}
    assert "2 of the 3" in gm.refused("unending evolve Zi Humming --into", toad)
    gm("unending evolve Zi Humming --rule usual_insights=2 --rule evolved_phase=0 --into", toad)
    assert gm.show("Zi")["techniques"]["The Toad Devours"]["phase"] == 0
    gm("undo")
    assert gm.result("unending insight Zi Humming Height")["can_evolve"]
    assert gm.result("unending evolve Zi Humming --into", toad)["dice"] == 30
    sheet = gm.show("Zi")
    assert {name: study["phase"] for name, study in sheet["techniques"].items()} == {
        "Monsoon's Skin": 1,
        "The Toad Devours": 1,
    }
    assert sheet["anam_threshold"] == 40


@pytest.fixture
def ladder(gm):
    gm("add step Farmer")
    gm("add step Soldier 'anam={ steel = 10, any = 5 }' 'conditions=Win a duel'")
    return gm


def test_a_step_takes_anam_and_then_the_gms_word(ladder):
    assert "steel 10, any 5" in ladder.refused("unending ascend Zi")
    assert ladder.result("unending pill Zi Scouring --count 2 --into Soldier")["complete"]
    assert ladder.show("Zi")["anam"] == 25
    assert ladder.pending("unending ascend Zi")["who"] == "GM"
    assert ladder.result("answer success") == {"ascended": True, "step": "Soldier"}
    assert "no higher step" in ladder.refused("unending ascend Zi")


def test_a_failed_ascension_costs_mental_stress(ladder):
    ladder("set Zi 'ascension={ steel = 10, any = 5 }'")
    assert ladder.result("unending ascend Zi --outcome failure")["step"] == "Farmer"
    assert filled(ladder) == [0, 1, 0]
    rules = "--rule failed_ascension=2 --rule failure_keeps_anam=false"
    ladder(f"unending ascend Zi --outcome failure {rules}")
    assert (filled(ladder), ladder.show("Zi")["ascension"]) == ([0, 3, 0], {})


@pytest.mark.parametrize(
    ("cycled", "told"),
    [(17, "more than the threshold"), (34, "at least 1.5 x the threshold")],
)
def test_an_overload_names_the_limit_that_was_passed(gm, cycled, told):
    gm("set Zi drive=1")
    assert told in gm.text(f"unending cycle Zi --at House --totals {cycled}")


def test_a_medicine_that_only_heals_can_be_acquired(gm):
    gm("set Zi stress.physical=1")
    gm("unending acquire Zi pill Salve --grade 1 --heals 16")
    assert gm.result("unending pill Zi Salve")["anam"] == 0
    assert gm.show("Zi")["stress"]["physical"]["filled"] == 0
