"""Refining, charmcrafting, the market and missions."""

import pytest

DESIGN = "unending design Kong Float --material Shark --material Eel --craft 'Craft (Armor)'"


@pytest.fixture
def designed(gm):
    gm(f"{DESIGN} --supplies 2 --effect '+1 strength' --totals 14,12")
    return gm


@pytest.fixture
def listed(gm):
    gm("unending acquire Kong charm Bell")
    gm("unending sell Kong Bell --price 95")
    return gm


@pytest.mark.parametrize(
    ("successes", "grades"),
    [
        (0, {}),
        (1, {}),
        (2, {"wood": 1}),
        (6, {"wood": 5}),
        (7, {"wood": 5}),
        (9, {"wood": 5, "earth": 2}),
        (11, {"wood": 5, "earth": 4}),
        (12, {"wood": 5, "earth": 5}),
        (30, {"wood": 5, "earth": 5}),
    ],
)
def test_refining_wood_and_earth_6(gm, successes, grades):
    result = gm.result(f"unending refine Kong Root --keep wood --totals {successes}")
    assert result["grades"] == grades
    assert {m["aspects"][0]: m["grade"] for m in gm.show("Kong")["materials"][2:]} == grades


def test_what_cannot_be_refined_and_what_is_lost(gm):
    assert "two aspects" in gm.refused("unending refine Kong Shark --keep water")
    assert "no fire" in gm.refused("unending refine Kong Root --keep fire")
    line = "unending refine Kong Root --keep earth --totals 9 --rule least_grade=3"
    assert gm.result(line)["grades"] == {"earth": 5}


def test_the_lords_floatation(designed):
    assert [m["name"] for m in designed.show("Kong")["materials"]] == ["Root"]
    played = designed("unending construct Kong Float --totals 63")
    assert (played["rolls"][0]["notation"], played["result"]["build_target"]) == ("15d10s7", 63)
    assert designed.result("unending construct Kong Float --totals 63")["build_target"] == 94
    assert not designed.result("unending infuse Kong Float --at Grove --totals 93")["complete"]
    assert "construction is over" in designed.refused("unending construct Kong Float")
    assert designed.result("unending infuse Kong Float --at House --totals 3")["complete"]
    sheet = designed.show("Kong")
    assert (sheet["supplies"], sheet["anam"], sheet["projects"]) == (3, 2, [])
    assert sheet["charms"][0]["effects"] == ["+1 strength"]


def test_design_applies_drive_once_then_bonuses_then_scores(gm):
    gm("set Kong drive=1.5 materials.Eel.score=-4")
    line = f"{DESIGN} --modifier 'tools=+2 successes' --totals 3,3 --rule usual_supplies=4"
    assert gm.result(line)["build_target"] == 9 + 2 + 23 - 4
    assert gm.show("Kong")["projects"][0]["supplies"] == 4


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("Other --material Root --material Root", "has 1 of Root"),
        ("Other --material Shark", "no material"),
        ("Other --craft 'Craft (Armour)'", "Craft (Armor)"),
        ("Other --purpose '+9 dice'", "takes words"),
        ("Other --supplies 0", "too low"),
        ("float", "already has a charm"),
    ],
)
def test_a_design_is_refused(designed, options, cause):
    assert cause in designed.refused(f"unending design Kong {options}")


@pytest.mark.parametrize(
    ("built", "target"), [(62, 63), (125, 63), (126, 94), (189, 110), (252, 113), (315, 116)]
)
def test_meeting_the_target_again_and_again(designed, built, target):
    result = designed.result(f"unending construct Kong Float --times 2 --totals 2,{built - 2}")
    assert (result["build_target"], result["complete"]) == (target, built >= 63)


def test_the_stages_come_in_order_and_need_supplies(designed):
    assert "not built yet" in designed.refused("unending infuse Kong Float --at House")
    designed("set Kong supplies=1 money=10")
    assert "takes 2 supplies" in designed.refused("unending construct Kong Float")
    assert "Kong Zhi has 10" in designed.refused("unending acquire Kong supplies --price 11")
    designed("unending acquire Kong supplies --price 4")
    designed("unending construct Kong Float --totals 1")
    assert [designed.show("Kong")[key] for key in ("supplies", "money")] == [0, 6]


def test_pills_and_held_anam_infuse_with_no_roll(designed):
    designed("set Kong projects.Float.built=63 anam=25")
    designed("unending give Zi Scouring --to Kong --count 4")
    played = designed("unending infuse Kong Float --pill Scouring --count 4")
    assert (played["rolls"], played["result"]["infused"]) == ([], 40)
    assert "one source" in designed.refused("unending infuse Kong Float --anam 1 --at House")
    assert designed.result("unending infuse Kong Float")["complete"]
    assert designed.show("Kong")["anam"] == 2


@pytest.mark.parametrize(("weeks", "price", "proceeds"), [(1, 85, 68), (3, 66, 52), (20, 10, 8)])
def test_markdowns_and_the_brokers_fifth(listed, weeks, price, proceeds):
    listed(f"unending week --count {weeks}")
    assert listed.result("unending sold Kong Bell") == {"price": price, "proceeds": proceeds}
    assert [listed.show("Kong")[key] for key in ("money", "charms")] == [proceeds, []]


@pytest.mark.parametrize(
    ("rule", "sold"),
    [("markdown=0.2", [76, 60]), ("lowest_price=1", [95, 76]), ("money_rounding=up", [86, 69])],
)
def test_house_rules_of_the_market(listed, rule, sold):
    listed("unending week")
    assert list(listed.result(f"unending sold Kong Bell --rule {rule}").values()) == sold


def test_a_listing_can_be_taken_back(listed):
    assert "already on sale" in listed.refused("unending sell Kong Bell --price 5")
    listed("unending wear Kong Bell")
    assert "not on sale" in listed.refused("unending sold Kong Bell")


def test_like_goods_stack_and_unlike_ones_keep_their_names_apart(gm):
    gm("unending acquire Zi pill 'ember pearl' --count 2")
    assert gm.show("Zi")["pills"][1]["count"] == 4
    line = "unending acquire Zi pill 'Ember Pearl' --grade 9 --aspect fire"
    assert "another kind" in gm.refused(line)
    assert "has 4" in gm.refused("unending give Zi Ember --to Kong --count 5")


def test_requisitions(gm):
    assert "no mission" in gm.refused("unending requisition Kong combat 1")
    gm("unending mission Kong Granary --points 10")
    for left, category in zip(
        (9, 8, 7, 6), ("infiltration", "combat", "survival", "contact"), strict=True
    ):
        assert gm.result(f"unending requisition Kong {category} 1") == {
            "left": left,
            "oversight": False,
        }
    assert "6 points left" in gm.refused("unending requisition Kong combat 7")
    assert gm.result("unending requisition Kong cultivation 6") == {"left": 0, "oversight": True}
    assert "still on Granary" in gm.refused("unending mission Kong Weir --points 1")
    gm("unending debrief Kong")
    assert [gm.show("Kong")[key] for key in ("mission", "oversight")] == [None, 6]


@pytest.mark.parametrize(
    ("successes", "told"),
    [(6, "Not above grade 6"), (9, "the other at 9 - 6 - 1"), (12, "At least twice grade 6")],
)
def test_refining_says_which_outcome_applies(gm, successes, told):
    assert told in gm.text(f"unending refine Kong Root --keep wood --totals {successes}")


def test_drive_on_every_check_includes_the_crafts(designed):
    designed("set Kong drive=2")
    designed("rules set drive_on_checks true")
    assert designed.result("unending construct Kong Float --totals 5")["built"] == 10
    refined = designed("unending refine Kong Root --keep wood --totals 6")
    assert refined["result"]["grades"] == {"wood": 5, "earth": 5}
    assert refined["house_rules"] == ["drive multiplies every check"]


@pytest.mark.parametrize("name", ["Monsoon's Skin", "Healing"])
def test_a_charm_is_not_named_after_something_else_that_takes_anam(gm, name):
    assert "another name" in gm.refused("unending design Kong", name)


def test_a_finished_charm_can_shorten_a_track(gm):
    gm("set Kong stress.physical=3 anam=5")
    gm("unending design Kong Leech --effect '-2 constitution' --totals 1,0")
    gm("unending construct Kong Leech --totals 1")
    assert "falls unconscious" in gm.text("unending infuse Kong Leech")
    assert gm.show("Kong")["stress"]["physical"] == {"filled": 3, "boxes": 3}


def test_acquiring_refuses_a_detail_that_it_would_ignore(gm):
    line = "unending acquire Kong material Bone --grade 2 --effect '+1 wits'"
    assert "effect would be ignored" in gm.refused(line)
