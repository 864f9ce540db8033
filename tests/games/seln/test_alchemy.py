import pytest


@pytest.mark.parametrize(
    ("words", "increase"),
    [
        ("air", 2),
        ("air --hurry", 4),
        ("water", 4),
        ("water --rule bane_rig_stacks=true", 6),
        ("air --creative", -1),
        ("air --fun", -1),
        ("air --serious-hurry", 7),
        ("air --tainted", 5),
        ("air --worn", 7),
        ("air --hurry --serious-hurry --rule hurries_stack=true", 9),
    ],
)
def test_jury_rig_difficulty(gm, words, increase):
    result = gm.result(f"seln jury-rig Ada {words} --difficulty 10 --totals 20")
    assert (result["difficulty"], result["element"]) == (10 + increase, words.split()[0])


def test_jury_rig_is_once_a_scene_for_each_character(gm):
    assert "not both" in gm.refused("seln jury-rig Ada air --difficulty 9 --hurry --serious-hurry")
    gm("seln jury-rig Ada air --difficulty 9")
    gm("seln jury-rig Bo air --difficulty 9")
    gm("seln next turn")
    assert "once this Scene" in gm.refused("seln jury-rig Ada earth --difficulty 9")
    gm("seln next day")
    assert gm.result("seln jury-rig Ada earth --difficulty 9")["difficulty"] == 11


def test_a_hearth_makes_up_a_short_standard_value(gm):
    gm("add recipe Flower standard=10")
    gm("set Bo ki.fire=2d6+3 hearth.fire=3 bonus_ki=2")
    assert "has 9. To work at the Hearth" in gm.refused("seln synthesize Bo Flower")
    made = gm("seln synthesize Bo Flower --hearth")
    assert (made["result"]["standard"], made["rolls"]) == (12, [])
    assert gm.show("Bo")["items"] == gm.show("Bo")["crafted"] == ["Flower"]
    assert "no Hearth" in gm.refused("seln synthesize Foe Flower --hearth")


def test_synthesis_spends_exactly_matching_cores_and_reagents(gm):
    gm("set Lamp reagents=Wick")
    assert "lacks Wick" in gm.refused("seln synthesize Ada Lamp")
    gm("seln give Ada --reagent wick")
    gm("seln synthesize Ada Lamp")
    assert (gm.show("Ada")["cores"], gm.show("Ada")["reagents"]) == ({"AirFire": 1}, {})
    gm("set Ada cores.Fire=5 cores.Air=5")
    assert "lacks AirFire." in gm.refused("seln synthesize Ada Lamp")


def test_a_new_copy_does_not_share_the_old_ones_damage(gm):
    gm("set items:Sabre damage=damaged")
    gm("seln sync Ada Ring air")
    assert gm.result("seln synthesize Ada Sabre --hearth")["item"] == "Sabre 2"
    assert gm.show("Sabre 2")["damage"] is None


@pytest.mark.parametrize(("core", "circle"), [("WaterEarth", 2), ("LightAir", 3), ("Air", 4)])
def test_harvest_by_circle(gm, core, circle):
    gm(f"set Bo circle={circle - 1}")
    assert f"from Circle {circle}" in gm.refused(f"seln harvest Bo {core}")
    gm(f"seln harvest Bo {core} --rule harvest_by_circle=false")
    gm(f"set Bo circle={circle}")
    gm(f"seln harvest Bo '{core} x2'")
    assert gm.show("Bo")["cores"] == {core: 3}


@pytest.mark.parametrize(
    ("total", "choice", "kept", "reagents"),
    [
        (6, "", False, {}),
        (10, "", True, {}),
        (11, "--choose Oak", False, {"Oak": 1}),
        (16, "--choose Iron", False, {"Iron": 1}),
    ],
)
def test_deconstruct_outcomes(gm, total, choice, kept, reagents):
    gm(f"seln deconstruct Ada Sabre --totals {total} {choice}")
    sheet = gm.show("Ada")
    assert ("Sabre" in sheet["items"], sheet["reagents"]) == (kept, reagents)


def test_a_success_offers_no_metal(gm):
    assert gm.pending("seln deconstruct Ada Sabre --totals 15")["options"] == ["Oak", "Hide"]


@pytest.mark.parametrize(
    ("edit", "option", "difficulty"),
    [
        ("circle=2", "", 16),
        ("circle=2", "--rule tier_per_circle=2", 32),
        ("tier=3", "", 24),
        ("metal=true", "", 11),
        ("elements=water", "", 10),
        ("circle=1", "--hurry", 13),
        ("circle=1", "--silent", 13),
        ("circle=1", "--in-combat --metal --bane", 23),
    ],
)
def test_deconstruct_difficulty(gm, edit, option, difficulty):
    gm(f"set Ring {edit}")
    assert gm.result(f"seln deconstruct Ada Ring {option} --totals 4")["difficulty"] == difficulty


def test_the_storyteller_names_the_reagent_of_an_item_without_a_recipe(gm):
    assert gm.pending("seln deconstruct Ada Ring --totals 8")["who"] == "GM"
    assert gm.result("answer Moonstone")["reagent"] == "Moonstone"
    assert "no sheet" in gm.refused("show Ring")


def test_what_cannot_be_deconstructed(gm):
    assert "cultivated" in gm.refused("seln deconstruct Ada Jian")
    assert "does not hold" in gm.refused("seln deconstruct Ada Club")
    assert "is using" in gm.refused("seln deconstruct Foe Club")
    gm("set Ring immune=true")
    assert "immune" in gm.refused("seln deconstruct Ada Ring")


@pytest.mark.parametrize(
    ("option", "change"),
    [
        ("--legendary", -10),
        ("--marked", -5),
        ("--recently-used", -5),
        ("--blooded", -10),
        ("--common", 5),
        ("--counterfeited", 10),
        ("--disguised 7", 7),
    ],
)
def test_identify_cores_difficulty(gm, option, change):
    assert gm.result(f"seln identify-cores Ada Jian {option}")["difficulty"] == 20 + change


def test_a_disguised_core_adds_five_by_itself(gm):
    gm("set Jian cores+=Disguised")
    assert gm.result("seln identify-cores Ada Jian")["difficulty"] == 25


@pytest.mark.parametrize(
    ("total", "read"),
    [
        (15, (3, ["Cursed"], None)),
        (19, (None, [], None)),
        (20, (3, ["Keen"], None)),
        (25, (3, ["Keen", "Swift", "Bright"], "Old Mo")),
    ],
)
def test_identify_cores_outcomes(gm, total, read):
    result = gm.result(f"seln identify-cores Ada Jian --totals {total} --false-reading Cursed")
    assert (result["count"], result["cores"], result["signature"]) == read


def test_allies_share_and_add_to_a_reading(gm):
    gm("seln identify-cores Ada Jian --totals 20")
    assert "Only one may in a day" in gm.refused("seln identify-cores Foe Jian")
    gm("seln next day")
    assert gm.result("seln identify-cores Bo Jian --totals 21")["cores"] == ["Keen", "Swift"]
    gm("seln next day")
    assert gm.result("seln identify-cores Foe Jian --totals 22")["cores"] == ["Keen"]


def test_attempts_cloud_an_item_until_it_rests_a_season(gm):
    gm("rules set season_days 10")
    totals = []
    for wait in ("day", "day 9", "day 10", "season", "day"):
        totals.append(gm.result("seln identify-cores Ada Jian --totals 20")["total"])
        gm(f"seln next {wait}")
    assert totals == [20, 19, 18, 20, 20]


def test_true_readings_crowd_out_a_false_one(gm):
    gm("set Jian cores=Keen")
    (false,) = gm.result("seln identify-cores Ada Jian --totals 4")["cores"]
    assert false != "Keen"
    gm("seln next day")
    assert gm.result("seln identify-cores Ada Jian --totals 21")["cores"] == ["Keen"]


def test_no_ki_is_a_standard_value_of_nothing_even_at_a_hearth(gm):
    gm("set Ada ki.fire=0d8+5")
    assert "has 0." in gm.refused("seln synthesize Ada Lamp --hearth")


def test_the_reagent_can_be_named_beforehand(gm):
    assert "no reagent" in gm.refused("seln deconstruct Ada Sabre --reagent Gold")
    line = "seln deconstruct Ada Sabre --totals 11 --reagent"
    assert gm.result(line, "hide")["reagent"] == "Hide"
    gm("undo")
    assert gm.pending(line, "Iron")["options"] == ["Oak", "Hide"]


def test_an_unworded_false_reading_borrows_a_core_that_the_side_has_read(gm):
    gm("set Ring cores=Gleaming,Unread")
    gm("seln identify-cores Ada Ring --totals 10")
    assert gm.result("seln identify-cores Ada Jian --totals 5")["cores"] == ["Gleaming"]
    gm("seln next day")
    assert "Unread" not in gm.result("seln identify-cores Ada Jian --totals 5")["cores"]


def test_jury_rigging_against_a_person_meets_the_replaced_element(gm):
    # The Foe's Air is 2d8, a Standard Value of 8.
    assert gm.result("seln jury-rig Ada air --against Foe")["difficulty"] == 8 + 2


@pytest.mark.parametrize("reagents", ["Wick,Wick", "'Wick x2'"])
def test_a_recipe_takes_two_of_one_reagent(gm, reagents):
    gm(f"set Lamp reagents={reagents}")
    gm("seln give Ada --reagent Wick")
    assert "lacks Wick x2" in gm.refused("seln synthesize Ada Lamp")
    gm("seln give Ada --reagent 'wick x2'")
    gm("seln synthesize Ada Lamp")
    assert gm.show("Ada")["reagents"] == {"Wick": 1}


def test_an_item_keeps_its_recipe_through_renames(gm):
    gm("set items:Sabre name=Fang damage=damaged")
    gm("set recipes:Sabre name=Blade")
    gm("set Ada crafted=Blade reagents.Oak=1")
    assert gm.result("seln repair Ada Fang")["reagent"] == "Oak"
