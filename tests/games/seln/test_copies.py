"""Copies of an item share a sheet only for as long as nothing sets them apart."""

import pytest


@pytest.fixture
def pair(gm):
    """Ada and Bo each hold a Sabre, which Ada knows how to make."""
    gm("seln give Bo Sabre")
    gm("set items:Sabre cores=Sharp")
    gm("set Ada crafted=Sabre reagents.Oak=2")
    return gm


def test_damage_befalls_one_copy(pair):
    pair("seln sync Bo Sabre air")
    pair("seln damage-item Ada Sabre --badly")
    assert pair.show("items:Sabre")["damage"] == "badly damaged"
    assert pair.show("Sabre 2")["damage"] is None
    bo = pair.show("Bo")
    assert (bo["items"], bo["synced"]) == (["Sabre 2"], {"air": ["Sabre 2"]})
    assert "does not hold" in pair.refused("seln damage-item Foe Ring")


def test_one_repair_mends_one_copy_and_the_other_keeps_its_recipe(pair):
    pair("set items:Sabre damage=damaged")
    pair("seln repair Ada Sabre")
    assert pair.show("Sabre 2")["damage"] == "damaged"
    pair("seln give Ada 'Sabre 2' --from Bo")
    assert pair.result("seln repair Ada 'Sabre 2'") == {"downtime": 1, "reagent": "Oak"}


def test_two_copies_in_one_pair_of_hands_are_parted_too(gm):
    gm("seln give Ada Ring")
    gm("seln damage-item Ada Ring")
    assert gm.show("Ada")["items"][-2:] == ["Ring", "Ring 2"]


def test_each_copy_is_inspected_and_clouded_by_itself(pair):
    pair("seln identify-cores Ada Sabre --totals 10")
    assert "known_to_party" not in pair.show("Sabre 2")
    assert pair.result("seln identify-cores Bo 'Sabre 2' --totals 10")["total"] == 10


def test_a_new_copy_has_no_readings(gm):
    gm("seln identify-cores Ada Sabre --totals 10")
    gm("seln give Bo Sabre")
    assert gm.show("Bo")["items"] == ["Sabre 2"]
    assert (gm.show("Sabre 2")["attempts"], gm.show("Sabre 2")["readings"]) == (0, {})


def test_a_pattern_forgets_its_last_copy(gm):
    gm("seln identify-cores Ada Sabre --totals 10")
    gm("seln deconstruct Ada Sabre --totals 4")
    assert gm.show("items:Sabre")["attempts"] == 0


def test_a_foes_copy_does_not_rename_a_players(gm):
    gm("seln give Foe Ring")
    before = gm.text("export --as Ada")
    gm("seln damage-item Foe Ring")
    assert gm.text("export --as Ada") == before
    assert "damaged" not in gm.text("log --as Ada")
    assert "Ring 2" in gm.show("Foe")["items"]


def test_a_players_inspection_does_not_show_that_a_foe_has_a_copy(gm):
    gm("seln give Foe Ring")
    gm("seln identify-cores Ada Ring --totals 10")
    assert "Ring 2" not in "".join(gm.text(c, "--as", "Ada") for c in ("show", "log --json"))


def test_sabotage_destroys_the_item_in_its_holders_hands(gm):
    assert gm.result("seln sabotage Ada club --defense 9 --totals 10,10")["destroyed"] is True
    foe = gm.show("Foe")
    assert (foe["items"], foe["synced"]) == (["Pit"], {"earth": []})


def test_copies_are_destroyed_one_at_a_time(pair):
    line = "seln destroy Ada Sabre --defense 9 --totals 10"
    assert "does not hold" in pair.refused(line, "--held-by", "Foe")
    pair(line)
    assert (pair.show("Bo")["items"], "Sabre" in pair.show("Ada")["items"]) == ([], True)
    pair(line, "--held-by", "Ada")
    assert "Sabre" not in pair.show("Ada")["items"]


def test_a_cultivated_weapon_is_not_mundane(gm):
    assert "not mundane" in gm.text("seln destroy Foe Jian --defense 9 --totals 30")
    assert "Jian" in gm.show("Ada")["items"]
