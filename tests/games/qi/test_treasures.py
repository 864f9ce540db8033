"""Wei Shu's alchemy total is 5, and Han Fei's qismithing total 4."""

import pytest


@pytest.mark.parametrize(
    ("options", "items", "modifier"),
    [
        ("--dr 1", {"Superior Focus Pill": 1}, 6),
        ("--dr 1 --rule grade_steps=0", {"Focus Pill": 1}, 4),
        ("--dr 5", {"Focus Pill": 1}, 4),
        ("", {"Lesser Focus Pill": 1}, 2),
        ("--complication 'It stinks'", {"Focus Pill": 1}, 4),
        ("--dr 8", {"Lotus": 1}, None),
        ("--dr 8 --rule 'spoiled_by=any failure'", {}, None),
        ("--dr 10", {}, None),
    ],
)
def test_crafting_by_degree(gm, options, items, modifier):
    gm("qi reward Wei --item Lotus")
    made = gm.result(f"qi craft Wei Focus {options}")["item"]
    assert gm.show("Wei")["items"] == items
    assert (made and gm.show(made, "--as", "Wei")["modifier"]) == modifier


def test_a_retry_at_crafting_needs_no_task_name(gm):
    gm("qi reward Wei --item Lotus")
    assert [gm.result("qi craft Wei Focus --dr 8")["total"] for _ in range(2)] == [5, 5]
    gm("set Focus name=Clarity")
    gm("qi next round")
    assert gm.result("qi craft Wei Clarity --dr 8")["total"] == 7


def test_tools_take_qismithing(gm):
    assert gm.result("qi craft Han Furnace --dr 4")["degree"] == "total success"


def test_materials_grow_back_and_take_the_better_skill(gm):
    assert gm.result("qi harvest Wei Lotus --at Crag --dr 1")["count"] == 2
    assert gm.result("qi harvest Han Lotus --at Crag --dr 4")["total"] == 4
    assert "gathered all" in gm.refused("qi harvest Han Lotus --at Crag --dr 4")
    gm("qi next round")
    assert gm.result("qi harvest Han Lotus --at Crag --dr 5 --skill alchemy")["count"] == 0


def test_a_treasure_is_taken_once(gm):
    gm("qi harvest Han Thunder --at Crag --dr 12")
    assert gm.result("qi harvest Han Thunder --at Crag --dr 0")["count"] == 1
    assert "has no" in gm.refused("qi harvest Han Thunder --at Crag --dr 0")


def test_a_pill_serves_the_first_total_that_it_bears_on(gm):
    gm("qi reward Wei --item Focus")
    assert gm.result("qi check Wei sword --dr 1")["total"] == 4
    gm("qi use Wei Focus")
    skills = ("alchemy", "sword", "sword")
    assert [gm.result(f"qi check Wei {skill} --dr 1")["total"] for skill in skills] == [5, 8, 4]


def test_an_elixir_restores_qi_and_lasts_its_rounds(gm):
    gm("add item Wine kind=elixir restores=2 modifier=-minor rounds=2")
    gm("qi reward Wei --item Wine")
    gm("qi use Wei Wine")
    wei = gm.show("Wei")
    assert (wei["qi"], wei["items"], wei["ongoing"][0]["lasts"]) == (5, {}, "2 rounds")


def test_a_treasure_alters_a_bloodline_while_carried_and_a_pill_for_good(gm):
    gm("add item Skull kind=treasure bloodline.augment=2")
    gm("add item Marrow kind=pill bloodline.augment=1 bloodline.kind=defensive")
    gm("qi reward Wei --item Skull --item Marrow")
    assert gm.result("qi art Wei Bone")["power"] == 6
    gm("qi give Wei Skull Han")
    gm("qi use Wei Marrow")
    bloodline = gm.show("Wei")["bloodline"]
    assert (bloodline["rating"], bloodline["kind"]) == (3, "defensive")


def test_refusals(gm):
    gm("add item Grit kind=passive")
    gm("add item Marrow kind=pill bloodline.augment=1")
    gm("qi reward Han --item Furnace --item Grit --item Phoenix --item Marrow")
    for line, word in {
        "craft Wei Focus": "1 Lotus",
        "craft Wei Lotus": "not a material",
        "harvest Wei Thunder --at Crag --skill alchemy": "qismithing",
        "use Wei Focus": "no carried item",
        "use Han Furnace": "while it is carried",
        "use Han Phoenix": "no scar",
        "use Han Marrow": "no bloodline",
        "give Han Grit Wei": "passive",
        "give Han Furnace Han": "already",
        "give Han Furnace Wei --count 2": "has 1",
    }.items():
        assert word in gm.refused(f"qi {line}")


def test_a_treasure_that_is_not_found_is_not_named(gm):
    seen = gm.text("qi harvest Han Thunder --at Crag --dr 7 --as Han")
    assert "conditional failure" in seen
    assert "Thunder" not in seen + gm.text("show --as Han") + gm.text("log --as Han --json")
