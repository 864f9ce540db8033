"""Orders that meet a rename, and players who are put out of action in mid-match."""

import pytest

from tests.games.seln.sheets import TEAMS


@pytest.fixture
def gm(start):
    gm = start(TEAMS)
    gm("seln soccer start Home Away --coach Away")
    return gm


def test_an_order_is_amended_in_the_names_of_today(gm):
    entry = gm('seln soccer order As "move Away field, reinforce Ab"')["entry"]
    gm("set teams:Away name=Ravens")
    gm("set At name=Ivy")
    gm(f'amend {entry} As "move ravens goal, reinforce Ivy"')
    assert [order["pick"] for order in gm.show("As")["orders"]] == ["away goal", "Ivy"]


def test_a_waiting_round_keeps_its_orders_and_rulings_through_renames(gm):
    orders = '--order "Zb: move Away goal" --outcome "ai intercepts Zb=failure"'
    asked = gm.pending(f"seln soccer round {orders} --seed 1")
    assert asked["who"] == "Ai"
    gm("set teams:Away name=Ravens")
    gm("set Ai name=Ivy")
    told = gm.run("answer Zb --totals 20").out
    assert "Ivy intercepts Zb: 20 against 10 (Zb's Air): Failure" in told
    assert "Zb is held" not in told


def test_only_their_team_hears_of_an_order_that_fails(gm):
    gm("set Zi player=true")
    gm("set Ab player=true")
    gm('seln soccer round --order "Zi: intercept Ab" --order "Ab: stay" --seed 1')
    told = "Zi's order (intercept Ab) cannot be carried out."
    assert told in gm.text("log --as Zi")
    assert told not in gm.text("log --as Ab")


@pytest.mark.parametrize("can_move", [True, False])
def test_the_helpless_take_no_actions_in_a_match(gm, can_move):
    for name in ("Zb", "Zi", "Zj", "Zs", "Zt"):
        gm(f"seln damage {name} 7")
    orders = '--order "As: move foe field" --order "Zb: move midfield"'
    rule = f"--rule bound_can_move={can_move}"
    done = gm(f"seln soccer round {orders} {rule} --seed 1")
    theirs = [roll["label"] for roll in done["rolls"] if roll["label"].startswith("Z")]
    assert all(label.endswith("acts innocent") for label in theirs)
    told = gm.text("log -n 1")
    assert "Zs reinforces" not in told
    assert ("Zb makes for midfield" in told) == can_move


def test_the_watched_are_told_in_one_line(gm):
    rule = "--rule referee_difficulty=30"
    told = gm.text(f'seln soccer round --order "Ab: stay" {rule} --seed 1')
    assert told.count("with no action this round") == 1


def test_a_quick_foe_cannot_take_a_name_that_is_an_alias(gm):
    gm("set Zb alias=Stranger")
    assert "Stranger" in gm.refused("seln npc stranger 2d8")


def test_the_referees_free_move_never_overrides_an_order_to_stay(start):
    gm = start("seln")
    gm("seln soccer start Kingfishers Millstones --coach Millstones")
    gm("set match home.favor=99")
    orders = [f"--order={name}: stay" for name in ("Ilse", "Oren", "Pip", "Lark", "Wren")]
    told = [gm.text(f"seln soccer round --seed {seed} --what-if", *orders) for seed in range(10)]
    assert any("Kingfishers pass up a free move" in each for each in told)
    assert not any("waved through" in each for each in told)
