import pytest

from dantian.seat import Campaign
from tests.kit import ROOT


def test_the_board_shows_path_qi_and_running_effects(gm):
    gm("qi art Wei Ancient")
    gm("qi art Jai Heavens --at Wei")
    gm("qi next round")
    for command in ("show", "qi status"):
        board = gm.text(command)
        for text in (
            "Round 2",
            "Path of Fallen Leaves (wood, death)",
            "Path of Brilliant Dawn (light, fire)",
            "2 of 7",
            "+5 on defence, 2 rounds",
            "-2, 2 rounds",
        ):
            assert text in board


def test_totals_lists_each_rating_as_it_would_be_used(gm):
    gm("qi art Wei Ancient")
    rows = gm("qi totals Wei")["tables"][0]["rows"]
    assert ["guard", "defence", "2 iron + 1 guard + 5 Ancient Tree's Bark = 8"] in rows


def test_players_read_the_gms_cultivator_only_once_known(gm):
    for command in ("show --as Wei", "qi status --as Wei", "qi status --format bbcode"):
        assert "Brilliant Dawn" not in gm.text(command)
    assert "Jai Song" in gm.text("qi status --as Wei")
    gm("set Jai revealed=true")
    assert "Brilliant Dawn" in gm.text("qi status --as Wei")


def test_players_learn_a_foes_total_but_not_its_terms(gm):
    seen = gm.text("qi attack Jai Heavens Wei --defend guard --as Wei")
    assert "5 against 3" in seen
    assert "silver" not in seen
    assert "of 9" not in seen
    assert gm.result("qi art Jai Heavens --as Wei") == {}


def test_a_player_cannot_probe_a_foe_with_what_if(gm):
    assert "only the GM" in gm.refused("qi attack Wei sword Jai --defend guard --what-if --as Wei")
    assert gm.result("qi check Wei sword --dr 4 --what-if --as Wei")["margin"] == 0


def test_hidden_things_stay_out_of_the_players_log_and_board(gm):
    gm("qi reward Jai --insight 5 --item Thunder")
    gm("set Jai hidden=true")
    gm("qi art Jai Heavens")
    gm("qi harvest Wei Lotus --at Crag --dr 5")
    gm("qi next round")
    seen = gm.text("log --as Wei") + gm.text("show --as Wei")
    assert "Lotus" in seen
    assert [secret for secret in ("Jai", "Thunder", "Insight 5") if secret in seen] == []


def test_the_bridge_scene_keeps_the_bandits_sheet_from_players(start):
    gm = start(ROOT / "examples" / "qi" / "bridge.toml")
    seen = gm.text("run --as Su", ROOT / "examples" / "qi" / "bridge.txt")
    assert "9 against 4, margin +5: critical success" in seen
    assert "Falling Axe" not in seen
    assert gm.show("Crane")["holder"] == "Su Ming"


def test_a_scripts_queries_are_not_posted(gm, written):
    gm("run", written("qi status\nqi totals Jai\nqi next round"))
    seen = gm.text("log --as Wei")
    assert "Round 2" in seen
    assert "silver" not in seen


def test_a_players_routine_moves_are_offered_whole(gm):
    gm("qi art Wei Ancient")
    offered = {offer.label for offer in Campaign.open(gm.path).seat("Wei").offers().offers}
    assert offered >= {
        "Attack: sword, Jai Song", "Attack: Root Snare, Jai Song", "Art: Thorn Edge", "Cycle",
        "Release: Ancient Tree's Bark", "Train: alchemy", "Check: alchemy",
        "Harvest: Lotus, at Crag", "Cultivate: fire, at Crag",
    }  # fmt: skip
    assert not [label for label in offered if "Thunder" in label or "Wei" in label]


@pytest.mark.parametrize("who", ["Lan Yue", "Bo Tiexin", "Little Cao", "Warden Shi"])
def test_a_front_page_is_pasted_back_whole(start, written, who):
    gm = start("qi")
    gm(f"set '{who}' revealed=true")
    page = gm.text("show --format bbcode", who)
    gm("remove", who)
    gm("import", written(page, "page.txt"))
    assert gm.text("show --format bbcode", who) == page
