"""Zhang Fan seeks silver at DR 7, with guard 7, staff 6, fist 4 and sword 2."""

import pytest

from dantian.seat import Campaign, Play
from tests.kit import ROOT

EXAMPLES = ROOT / "examples" / "qi"


@pytest.mark.parametrize(
    ("tests", "degree", "stage", "scar"),
    [
        ("guard guard guard --modifier omen=major", "critical success", "silver", None),
        ("guard guard guard", "total success", "silver", None),
        ("guard staff guard", "setback", "silver", "major"),
        ("guard staff fist", "conditional failure", "iron", "major"),
        ("sword guard guard", "critical failure", "iron", "major"),
        ("sword staff guard --rule deciding_test=middle", "setback", "silver", "major"),
        ("sword staff guard --rule deciding_test=best", "total success", "silver", None),
        (
            "staff --rule tribulation_tests=1 --rule tribulation_dr=0",
            "total success",
            "silver",
            None,
        ),
        ("fist fist fist --rule tribulation_dr_per_stage=1", "total success", "silver", None),
        ("guard staff guard --rule scars.silver=minor", "setback", "silver", "minor"),
    ],
)
def test_outcomes(gm, tests, degree, stage, scar):
    result = gm.result(f"qi tribulation Zhang {tests}")
    assert (result["degree"], result["stage"], result["scar"]) == (degree, stage, scar)
    assert result["advanced"] == (stage == "silver")
    zhang = gm.show("Zhang")
    assert (zhang["stage"], len(zhang["scars"])) == (stage, 1 if scar else 0)


def test_each_stage_has_its_dr_and_its_scar(gm):
    for stage, dr, scar in [
        ("foundation", 3, "minor"), ("copper", 5, "minor"), ("iron", 7, "major"),
        ("silver", 9, "major"), ("gold", 11, "overwhelming"),
    ]:  # fmt: skip
        gm(f"set Shen stage={stage}")
        report = gm("qi tribulation Shen fist fist fist --what-if")
        assert report["lines"][0].endswith(f"= {dr}.")
        assert report["result"]["scar"] == scar


def test_zhang_fans_warped_meridians_block_cycling_until_healed(gm):
    gm("qi tribulation Zhang sword sword sword --scar 'Warped Meridians' --blocks cycling")
    assert "Warped Meridians" in gm.refused("qi cycle Zhang")
    gm("qi reward Zhang --item Phoenix")
    gm("qi use Zhang Phoenix")
    assert gm.result("qi cycle Zhang")["restored"] == 2


def test_a_scar_weakens_the_worst_rating_and_heals_by_steps(gm):
    gm("qi tribulation Zhang guard fist guard")
    totals = []
    for _ in range(2):
        totals.append(gm.result("qi check Zhang fist --dr 0")["total"])
        healed = gm.result("qi remedy Zhang")["healed"]
    assert (totals, healed, gm.show("Zhang")["scars"]) == ([0, 2], True, [])


def test_scars_add_up_and_the_patient_picks_one(gm):
    for _ in range(2):
        gm("qi tribulation Zhang sword sword sword --penalises guard")
    assert gm.result("qi check Zhang guard --dr 0")["total"] == -1
    assert len(gm.pending("qi remedy Zhang")["options"]) == 2


def test_a_scar_can_block_refining_or_an_art(gm):
    gm("qi tribulation Han fist fist fist --blocks refining --blocks Mud")
    for line in ("refine Han earth water", "cultivate Han fire --at Crag", "art Han Mud"):
        assert "blocks" in gm.refused(f"qi {line}")


def test_a_conditional_failure_helps_the_next_attempt(gm):
    gm("qi tribulation Zhang guard fist guard")
    gm("qi next round")
    gm("qi tribulation Zhang staff")
    assert gm.result("qi tribulation Zhang staff staff")["degree"] == "total success"


def test_one_pill_lasts_the_whole_tribulation(gm):
    gm("qi reward Zhang --item Focus")
    gm("qi use Zhang Focus")
    gm("qi tribulation Zhang fist")
    assert gm.result("qi tribulation Zhang fist fist")["scar"] is None
    assert gm.show("Zhang")["ongoing"] == []


def test_conditions_come_first(gm):
    gm("set Zhang conditions=Fast,Pray")
    gm("qi meet Zhang fast")
    assert "first: Pray" in gm.refused("qi tribulation Zhang guard guard guard")
    gm("qi meet Zhang pray")
    assert gm.result("qi tribulation Zhang guard guard guard")["advanced"]


def test_refusals(gm):
    assert "not 4" in gm.refused("qi tribulation Zhang guard guard guard guard")
    assert "another" in gm.refused("qi tribulation Zhang guard guard --rule repeat_tests=false")
    assert "cooking" in gm.refused("qi tribulation Zhang guard guard guard --blocks cooking")


def test_from_foundation_to_jade(start):
    gm = start(EXAMPLES / "ascent.toml")
    assert gm.show("Tao")["stage"] == "foundation"
    steps = gm("run", EXAMPLES / "ascent.txt")["steps"]
    reached = [step["result"]["stage"] for step in steps if step["action"] == "qi.tribulation"]
    assert reached == ["copper", "copper", "iron", "silver", "gold", "jade"]
    tao = gm.show("Tao")
    assert (tao["capacity"], tao["bloodline"]["rating"], tao["scars"]) == (13, 5, [])
    assert tao["path"]["qi"] == ["wood", "lightning"]
    assert "last stage" in gm.refused("qi tribulation Tao guard guard guard")


def test_a_gm_imports_both_tables(gm):
    gm("import --update", EXAMPLES / "tables.toml")
    gm("set Shen stage=copper")
    assert gm.result("qi check Wei sword --dr profound")["against"] == 9
    assert gm.result("qi tribulation Shen fist fist fist")["scar"] == "major"


def test_one_test_at_a_time_with_the_gms_dr(gm):
    first = gm.result("qi tribulation Zhang fist --dr 4 --scar Limp")
    assert (first["degree"], first["tests_left"], first["stage"]) == ("total success", 2, "iron")
    assert "fist 4 against 4" in gm.text("qi status")
    assert gm.pending("qi tribulation Zhang --dr hard")["who"] == "Zhang Fan"
    assert gm.result("answer guard")["degree"] == "setback"
    last = gm.result("qi tribulation Zhang staff --dr 2")
    assert (last["degree"], last["stage"]) == ("setback", "silver")
    zhang = gm.show("Zhang")
    assert [(scar["name"], scar["on"]) for scar in zhang["scars"]] == [("Limp", ["guard"])]
    assert zhang["tribulation"] is None


def test_the_question_shows_the_total_that_will_be_used(start):
    gm = start("qi")
    gm("set Bo", 'retries=["iron tribulation"]')
    assert "total 10" in gm.run("qi tribulation Bo --modifier incense=major").out
    assert "10 against" in gm.text(
        "answer qismithing"
    )  # Copper 1, the skill 3, incense 4, retry 2.


def test_it_is_offered_to_the_gm_whatever_the_conditions_and_a_player_asks_leave(start):
    gm = start("qi")
    with Campaign.open(gm.path) as campaign:
        offers = campaign.seat().offers(by="Lan Yue").offers
        assert [o.args["conditions_met"] for o in offers if o.action == "qi.tribulation"] == [True]
        campaign.seat("Bo Tiexin").request(Play("qi.tribulation", {"cultivator": "Bo Tiexin"}))
    assert "does not allow" in gm.text("answer refuse")
    assert gm.show("Bo")["tribulation"] is None
