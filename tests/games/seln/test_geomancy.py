import pytest


@pytest.fixture
def found(gm):
    gm("seln identify-ley Ada Vein --totals 15")
    gm("seln identify-ley Ada Seam --totals 15")
    return gm


def test_a_disaster_hinders_allies_and_not_foes(gm):
    gm("seln identify-ley Ada Vein --totals 10")
    assert gm.result("seln identify-ley Bo Vein --totals 16")["total"] == 14
    assert gm.result("seln identify-ley Foe Vein --totals 16")["total"] == 16


def test_a_failure_teaches_nothing(gm):
    gm("seln identify-ley Ada Vein --totals 14")
    assert "not identified" in gm.refused("seln draw Ada Vein")
    assert "not identified" in gm.refused("seln follow Ada Vein")


def test_a_success_is_shared_by_the_side_alone(found):
    assert found.show("Vein", "--as", "Bo")["zone"] == "Ridge"
    assert "zone" not in found.show("Vein", "--as", "Foe")
    assert "not identified" in found.refused("seln draw Foe Vein")


def test_a_flourish_gives_a_free_draw_beside_the_turns_own(gm):
    gm("set Ada charge.fire=0")
    assert gm.result("seln identify-ley Bo Vein --totals 20")["free_draw"] == "Ada"
    gm("seln draw Ada Vein")
    assert gm.show("Ada")["charge"]["fire"] == 2


def test_a_free_draw_from_a_line_known_to_be_fouled_can_be_declined(gm):
    asked = gm.pending("seln identify-ley Ada Seam --totals 20")
    assert asked["options"] == ["no one", "Ada", "Bo"]
    assert gm.result("answer 'no one'")["free_draw"] is None


def test_drawing_is_once_a_turn_and_a_full_character_takes_nothing(found):
    assert found.result("seln draw Ada Vein")["gained"] == 1
    assert "once this turn" in found.refused("seln draw Ada Vein")
    found("seln next turn")
    assert found.result("seln draw Ada Vein")["gained"] == 0
    assert found.show("Vein")["reserve"] == 9


def test_drawing_needs_the_place_and_never_the_bane(found):
    assert "Bane" in found.refused("seln draw Bo Vein")
    assert "Bane" in found.refused("seln surge Bo Vein")
    assert "only fire" in found.refused("seln draw Ada Vein --element air")
    found("seln move Ada Spring")
    assert "strong point" in found.refused("seln draw Ada Vein")
    found("set Vein surfaces=Spring elements=fire,earth")
    assert found.pending("seln draw Ada Vein")["options"] == ["fire", "earth"]


def test_a_surge_forces_the_circle_and_the_excess_burns(found):
    found("set Ada circle=3")
    result = found.result("seln surge Ada Vein --dice 2,4")
    assert (result["gained"], result["damage"], found.show("Vein")["reserve"]) == (1, 6, 7)


def test_those_who_identified_a_line_learn_that_it_is_dry(found):
    found("set Vein reserve=1 identified_by+=foes")
    assert "Vein runs dry" in found.text("seln draw Ada Vein --as Foe")
    found("seln next turn")
    assert "run dry" in found.refused("seln draw Ada Vein --as Ada")


@pytest.mark.parametrize(("total", "noticed"), [(17, False), (18, True)])
def test_a_fouling_must_be_exceeded_to_be_noticed(gm, total, noticed):
    assert gm.result(f"seln identify-ley Ada Seam --totals {total}")["fouling_noticed"] is noticed
    assert gm.show("Seam", "--as", "Bo").get("known_fouled", False) is noticed


def test_a_fouled_line_drains_and_what_cannot_be_paid_burns(found):
    result = found.result("seln surge Ada Seam --dice 3")
    assert (result["drained"], result["damage"]) == (1, 3)
    assert found.show("Seam", "--as", "Bo")["known_fouled"] is True
    assert found.result("seln draw Ada Seam --dice 1")["damage"] == 1


@pytest.mark.parametrize(("rule", "gained"), [("", 2), ("--rule evil_draw=1", 1)])
def test_the_evil_gain_from_a_fouled_line(found, rule, gained):
    found("set Ada evil=true")
    assert found.result(f"seln draw Ada Seam {rule}")["gained"] == gained


@pytest.mark.parametrize(
    "ending", ["move Ada Lake --open-water", "move Ada Sky --airborne", "follow Ada Vein --stop"]
)
def test_following_a_line(found, ending):
    def benefits():
        total = found.result("seln challenge Ada air --exposure --difficulty 9 --totals 10")[
            "total"
        ]
        return found.show("Ada")["speed_now"], total

    found("seln follow Ada Vein")
    found("seln move Ada Hills")
    assert benefits() == (6, 12)
    found(f"seln {ending}")
    assert benefits() == (3, 10)


def test_by_house_rule_a_line_that_is_known_gives_no_second_free_draw(found):
    found("rules set repeats_pay false")
    assert found.result("seln identify-ley Ada Vein --totals 30")["free_draw"] is None


@pytest.mark.parametrize(
    ("lasts", "totals"),
    [("for ever", [8, 8]), ("for the day", [8, 10]), ("for the Scene", [10, 10])],
)
def test_how_long_an_occlusion_lasts(gm, lasts, totals):
    gm("rules set occlusion_lasts", lasts)
    gm("seln identify-ley Ada Vein --totals 4")
    for unit, total in zip(("scene", "day"), totals, strict=True):
        gm(f"seln next {unit}")
        tried = gm.result("seln identify-ley Ada Vein --totals 10 --outcome failure")
        assert tried["total"] == total
