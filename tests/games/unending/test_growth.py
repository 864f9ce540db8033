"""What a long campaign keeps: progress in a skill, and what steps grant and cost."""

import pytest


@pytest.fixture
def gm(start):
    return start("unending")


def skill(gm, name="Cycling"):
    held = gm.show("Lan Yue")["skills"][name]
    return held["level"], held["progress"], held["next_level"]


def test_progress_pays_for_a_level_and_the_next_price_is_the_gms(gm):
    assert "4/13" in gm.text("unending train Lan Cycling --progress 4 --next-level 13")
    assert skill(gm) == (12, 4, 13)
    assert "4/13" in gm.text("show 'Lan Yue'")
    assert "Practise Cycling" in gm.text("ballot")
    assert gm.result("unending check Lan Cycling --practice --totals 11")["reached"]
    assert skill(gm) == (13, 2, None)
    gm("unending train Lan Cycling --progress 50")
    assert skill(gm) == (13, 52, None)


def test_a_house_rule_prices_every_level_and_the_cap_holds(gm):
    gm("rules set level_cost 1")
    gm("unending train Lan Survival --progress 20")
    assert skill(gm, "Survival") == (9, 20 - 8 - 9, None)
    assert "cap of 15" in gm.text("unending train Lan Survival --progress 100")
    assert skill(gm, "Survival") == (15, 103 - sum(range(10, 16)), None)


@pytest.mark.parametrize(
    "line", ["Cycling 13 (4/14)", "Cycling: 13 [4/14 XP]", "Cycling (Resolve) 13, progress 4/14"]
)
def test_a_pasted_skill_keeps_its_progress(gm, written, line):
    gm("import", written(f"Name: Lan Yue\nSkills\n{line}\n"), "--update")
    assert skill(gm) == (13, 4, 14)


def test_a_printed_page_keeps_progress_grants_and_costs(gm, written):
    gm("unending train Lan Cycling --progress 4 --next-level 13")
    gm("set Farmer", 'grants=["+3 capacity"]')
    gm("set 'Lan Yue' step_costs.Soldier.anam.water=40")
    before, page = gm.show("Lan Yue"), gm.text("show 'Lan Yue' --format bbcode")
    gm("set 'Lan Yue' skills.Cycling.progress=0 step_costs.Soldier.anam.water=7")
    gm("import", written(page), "--update")
    assert gm.show("Lan Yue") == before


def test_a_step_grants_to_all_on_it_or_above(gm):
    gm("set Soldier", 'grants=["+2 resolve", "+1 mental box"]')
    before = gm.show("Lan Yue")
    assert "+2 resolve" in gm.text("unending ascend Lan --outcome success")
    after = gm.show("Lan Yue")
    assert (before["anam_threshold"], after["anam_threshold"]) == ((4 + 4) * 4, (6 + 4) * 4)
    assert after["stress"]["mental"]["boxes"] == before["stress"]["mental"]["boxes"] + 1
    assert gm.result("unending train Lan Cycling --levels 18") == {"level": 6 * 5}
    assert list(gm.show("Elder Sang")["granted"]) == ["Soldier"]
    assert not gm.show("Gu Wen").get("granted")


def test_a_steps_cost_can_be_one_artists_alone(gm):
    gm("set 'Lan Yue' step_costs.Soldier.anam.water=5 step_costs.Soldier.conditions=[]")
    assert "water 5" in gm.refused("unending ascend Lan")
    assert gm.result("unending ascend Gu --outcome success")["ascended"]
    gm("unending cycle Lan --at Heron --aspect water --into Soldier --totals 5")
    assert gm.result("unending ascend Lan") == {"ascended": True, "step": "Soldier"}
