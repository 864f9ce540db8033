"""Han Fei attacks with a total of 5."""

STRIKE = "qi attack Han staff Bandit"


def test_a_foe_in_one_line_has_one_rating_and_is_never_asked(gm):
    gm("qi npc Bandit copper 2")
    assert gm.result(STRIKE)["against"] == 1 + 2
    assert gm.result("qi contest Han staff Bandit")["against"] == 1 + 2
    assert gm.result("qi attack Bandit sabre Han --defend guard")["total"] == 1 + 2


def test_hits_are_tallied_by_degree_and_do_nothing_by_themselves(gm):
    gm("qi npc Bandit")
    for modifiers in ("", "", "", "a=-minor", "a=-overwhelming", "a=-6 b=-2"):
        gm(STRIKE, *(f"--modifier={each}" for each in modifiers.split()))
    bandit = gm.show("Bandit")
    assert (bandit["hits"], bandit["beaten"]) == ([*["critical"] * 3, "solid", "glancing"], False)
    assert "3 critical, 1 solid, 1 glancing" in gm.text("qi status --as Han")
    gm("qi next scene")
    assert gm.show("Bandit")["hits"] == []


def test_a_toughness_says_when_someone_is_beaten(gm):
    gm("qi npc Bandit --toughness 2")
    gm("effect Bandit Frail '-2 while hits at least 1'")
    assert [gm.result(STRIKE)["against"] for _ in range(2)] == [0, -2]
    assert "beaten" in gm.refused("qi attack Bandit fist Han --defend guard")
    gm("copies Bandit 1")
    assert (gm.show("Bandit 2")["hits"], gm.show("Bandit 2")["beaten"]) == ([], False)
    gm("qi heal Bandit --hits 1")
    assert gm.result("qi attack Bandit fist Han --defend guard")["total"] == -2


def test_a_controller_art_wounds_no_one(gm):
    gm("qi attack Wei Root Han --defend guard")
    assert gm.show("Han")["hits"] == []


def test_a_table_can_limit_what_defends(gm):
    line = "qi attack Han staff Wei --defend alchemy"
    assert "any rating" in gm.text(line)
    assert "not alchemy" in gm.refused(line, "--rule", "any_defence=false")


def test_setbacks_wear_down_and_never_beat_anyone(start):
    gm = start("qi")
    gm("qi npc Elder silver 0 --toughness 2")
    for _ in range(5):
        assert gm.result("qi attack Little hidden Elder")["degree"] == "setback"
    assert not gm.show("Elder")["beaten"]
    gm("qi hit Elder solid")
    assert gm.show("Elder")["beaten"]
