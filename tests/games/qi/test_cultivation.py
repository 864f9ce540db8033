import pytest


def test_a_core_starts_full_at_3_plus_twice_the_stage(gm):
    assert [gm.show(who)["qi"] for who in ("Shen", "Han", "Jai")] == [3, 7, 9]
    gm("rules set capacity 4")
    gm("rules set capacity_per_stage 3")
    assert gm.show("Jai")["capacity"] == 13


def test_cycling_restores_1_plus_the_rating_up_to_capacity(gm):
    assert [gm.result("qi cycle Wei")["restored"] for _ in range(3)] == [3, 1, 0]
    assert gm.result("qi cycle Zhang --rule cycling=3")["restored"] == 4


def test_cycling_without_a_technique(gm):
    gm("set Han qi=0")
    assert gm.result("qi cycle Han")["restored"] == 1
    assert "no cycling technique" in gm.refused("qi cycle Han --rule untrained_cycling=false")


def test_a_second_technique_with_a_side_effect(gm):
    gm("qi learn Wei Trance --kind cycling")
    gm("""set Wei 'techniques.Trance.side_effect={name="Calm", modifier=2, once=true}'""")
    assert gm.result("qi cycle Wei Trance")["restored"] == 2
    assert [gm.result("qi check Wei sword --dr 1")["total"] for _ in range(2)] == [6, 4]


@pytest.mark.parametrize(
    ("name", "new"), [("fist", 1), ("alchemy", 4), ("Thorn Edge", 2), ("Mulch Breath", 3)]
)
def test_a_rating_costs_its_new_value(gm, name, new):
    gm("qi train Wei", name)
    wei = gm.show("Wei")
    assert (wei["ratings"][name], wei["insight"]) == (new, 6 - new)


def test_the_price_is_a_house_rule(gm):
    assert gm.result("qi train Wei guard --rule insight_cost=3") == {"rating": 2, "cost": 6}


def test_a_new_art_starts_at_rating_1(gm):
    assert gm.result("qi learn Wei Wither --kind striker --qi death") == {"rating": 1, "cost": 1}
    assert gm.result("qi art Wei Wither")["power"] == 3


def test_rewards_cost_nothing(gm):
    gm("qi reward Han --insight 2 --rating staff --rating staff")
    gm("qi learn Han Sifting --kind refining --free")
    han = gm.show("Han")
    assert (han["insight"], han["skills"]["staff"], han["ratings"]["Sifting"]) == (2, 5, 1)


def test_a_core_dissipates(gm):
    assert gm.pending("qi die Jai")["options"] == ["dissipated", "spirit", "treasure"]
    gm("answer dissipated")
    assert gm.show("Crag")["holder"] is None
    for line in ("check Jai sword --dr 1", "attack Wei sword Jai", "cycle Jai", "die Jai"):
        assert "dead" in gm.refused(f"qi {line}")


def test_a_core_becomes_a_spirit(gm):
    gm("qi die Jai --core spirit")
    assert gm.result("qi art Jai Heavens")["power"] == 5
    assert "dead" in gm.refused("qi art Jai Heavens --rule spirits_act=false")
    assert "dead" in gm.refused("qi tribulation Jai sword sword sword")
    assert gm.result("qi die Jai --core dissipated") == {"core": "dissipated"}


def test_a_core_becomes_a_treasure(gm):
    gm("qi die Jai --core treasure")
    gm("qi give Jai Core Wei")
    assert gm.show("Wei")["items"] == {"Core of Jai Song": 1}
    assert gm.show("Core")["qi"] == ["light", "fire"]


def test_refusals(gm):
    for line, word in {
        "train Han staff": "takes 4 insight",
        "train Wei Bone": "bloodline",
        "reward Zhang --rating guard": "highest",
        "reward Wei": "Name the reward",
        "learn Wei Sword --kind striker": "taken",
        "learn Wei Blaze --kind striker --qi fire": "no fire",
        "learn Wei Hum --kind cycling --qi wood": "Only an art",
        "die Jai --core spirit --to Wei": "becomes a treasure",
        "die Jai --to Jai": "dead",
    }.items():
        assert word in gm.refused(f"qi {line}")


def test_impossible_sheets_are_refused(gm):
    for edit, word in {
        "qi=8": "holds 7",
        "stage=bronze": "bronze",
        "skills.cooking=1": "cooking",
        "skills.sword=6": "most is 5",
        "path.qi=fire,water,earth,wind": "at most 3",
        "path.qi=air,wind": "twice",
        "cycling.kind=refining": "techniques",
        "bloodline.name=Guard": "its own name",
        "arts.Root.kind=movement": "martial",
        "arts.Root.lays.on=evasoin": "evasion",
        "arts.Root.lays.modifier=5": '"5"',
        "'items=Thunder Gods Horn'": "hidden",
    }.items():
        assert word in gm.refused(f"set Wei {edit}")


def test_lowering_capacity_spills_only_what_no_longer_fits(gm):
    gm("rules set capacity 1")
    assert [gm.show(name)["qi"] for name in ("Jai", "Han", "Wei")] == [1 + 6, 1 + 4, 3]


def test_lowering_a_stage_spills_the_qi_that_no_longer_fits(gm):
    gm("set Jai stage=copper")
    assert gm.show("Jai")["qi"] == 3 + 2


def test_several_are_rewarded_at_once(gm):
    gm("qi die Zhang --core dissipated")
    gm("qi reward party --insight 2")
    seen = gm.text("qi reward Han Jai --insight 1 --as Han")
    assert [gm.show(who)["insight"] for who in ("Wei", "Han", "Jai", "Zhang")] == [8, 3, 1, 0]
    assert "Han Fei gains 1" in seen
    assert "Jai" not in seen


def test_in_a_fight_cycling_takes_the_round(gm):
    gm("qi attack Han staff Zhang --defend guard")
    gm("qi cycle Zhang")
    assert "already cycled" in gm.refused("qi cycle Zhang")
    gm("qi next round")
    gm("qi cycle Zhang")
    gm("qi next scene")
    assert [gm.result("qi cycle Zhang")["restored"] for _ in range(2)] == [2, 1]
