import pytest

from tests.kit import ROOT


def test_a_newly_dominant_element_displaces_the_last(gm):
    gm("elemental begin Plain --dominance earth=2 --dominance fire=inferior")
    gm("elemental rate air 1")
    assert gm.show("encounter")["dominance"] == {"fire": "inferior", "air": 1}


def test_matter_lasts_through_the_encounter_and_thirty_minutes_more(walled):
    walled("elemental effect Mud --of Wall")
    assert walled.result("elemental next hour 2")["vanished"] == []
    walled("elemental end")
    assert "already over" in walled.refused("elemental end")
    assert walled.result("elemental next minute 29")["vanished"] == []
    assert "1 min" in walled.text("elemental status")
    assert walled.result("elemental next action 6")["vanished"] == ["Wall"]
    assert walled.show("Mud")["cause"] == "Wall"


def test_the_times_are_house_rules(walled):
    walled("elemental end --rule fading_minutes=1")
    assert walled.result("elemental next action --rule action_seconds=5")["seconds"] == 5
    assert walled.show("Wall")["seconds_left"] == 55


def test_a_new_encounter_does_not_save_the_matter_of_the_last(walled):
    walled("elemental begin Road")
    walled("elemental next minute 20")
    walled("elemental end")
    assert walled.show("Wall")["seconds_left"] == 10 * 60


def test_ending_the_encounter_by_hand_starts_the_fading_too(walled):
    walled("set encounter over=true")
    assert walled.show("Wall")["seconds_left"] == 30 * 60


def test_matter_made_after_the_end_fades(gm):
    gm("elemental end")
    gm("elemental cast Ana earth --totals 1 --called Heap")
    assert gm.show("Heap")["seconds_left"] == 30 * 60


def test_other_magic_extends_matter_before_or_after_the_end(walled):
    assert "either" in walled.refused("elemental extend Wall")
    walled("elemental extend Wall --minutes 10")
    walled("elemental end")
    assert walled.result("elemental extend Wall --minutes 5")["seconds_left"] == 45 * 60
    walled("elemental extend Wall --permanent")
    assert walled.result("elemental next hour 100")["vanished"] == []
    assert "already permanent" in walled.refused("elemental extend Wall --minutes 1")


def test_removing_someone_takes_them_out_of_groups_and_cages(gm):
    gm("elemental cast Witch earth --form stone --around Watch --matter 2 --totals 4")
    gm("remove Guard")
    gm("remove Witch")
    pen = gm.show("Stone pen")
    assert (pen["encloses"], pen["by"], gm.show("Watch")["members"]) == (
        ["Archer"],
        None,
        ["Archer"],
    )


def test_the_board_gives_each_caster_their_dice_here_and_draws_the_matter(walled):
    walled("elemental rate air 3")
    walled("elemental source water 0")
    told = " ".join(walled.text("show").split())
    assert "Ana 8d 10d 6d, no source 14d" in told
    assert "Wall: a block 1 m wide, 3 m long, 4 m high; 12 m³." in told


def test_the_example_scene_leaves_only_real_things(start):
    gm = start(ROOT / "examples" / "elemental" / "ferry.toml")
    gm("run", ROOT / "examples" / "elemental" / "ambush.txt")
    after = gm("show")
    assert (after["matter"], len(after["effects"])) == ([], 2)


def test_a_lasting_effect_follows_its_causes_name(walled):
    walled("elemental effect Mud --of Wall")
    walled("set Wall name=Dam")
    assert walled.show("Mud")["cause"] == "Dam"


def test_the_whole_party_can_bring_a_source(gm):
    gm("elemental source fire makeshift --brought-by party")
    assert [gm.show(name)["carries"] for name in ("Ana", "Bo")] == [{"fire": "makeshift"}] * 2


@pytest.mark.parametrize("name", ["Bo", "Wall"])
def test_a_printed_sheet_pastes_back(walled, written, name):
    walled("set Bo", 'creates.fire={ rank = "master", characteristic = -1 }', "carries.fire=2.5")
    walled("set Bo 'traits=Keen: +1 die on fire; 3s succeed'")
    before, page = walled.show(name), written(walled.text(f"show {name}"), "page.txt")
    walled(f"remove {name}")
    walled("import", page)
    assert walled.show(name) == before


def test_the_board_says_why_nothing_can_be_cast(start):
    gm = start('game = "elemental"\n[[casters]]\nname = "Nef"\ncreates = { earth = 4 }')
    assert "Nothing can be created" in gm.text("elemental status")
    gm("elemental source earth plentiful")
    assert "Nothing can be created" not in gm.text("elemental status")
