import pytest


def due(gm):
    return gm.result("flamepunk status")["next"]


def number(gm):
    return gm.result("flamepunk status")["round"]


def test_most_dice_act_next_and_players_win_ties(gm):
    assert gm.result("flamepunk status")["order"] == ["Ash", "Guard", "Imp"]
    assert "Ash acts next" in gm.refused("flamepunk set-aside Guard 1")
    gm("flamepunk set-aside Ash 1")
    assert due(gm) == ["Ash"]
    gm("flamepunk set-aside Ash 1")
    assert due(gm) == ["Guard"]


def test_a_tie_is_settled_by_acting(gm):
    gm("add entity Birch player=true at=Porch")
    assert due(gm) == ["Ash", "Birch"]
    gm("flamepunk set-aside Birch")
    gm("flamepunk set-aside Ash")
    gm("flamepunk set-aside Guard 1")
    assert due(gm) == ["Guard", "Imp"]
    gm("flamepunk set-aside Imp 1")
    assert due(gm) == ["Guard"]


def test_no_one_spends_more_than_the_pool(gm):
    assert "only 6 dice" in gm.refused("flamepunk set-aside Ash 7")
    assert "only 6 dice" in gm.refused("flamepunk move Ash Stair --spend 7")
    gm("flamepunk set-aside Ash")
    assert "no dice left" in gm.refused("flamepunk set-aside Ash")


def test_dice_set_aside_cannot_defend(gm):
    gm("flamepunk set-aside Ash")
    assert gm.result("flamepunk attack Guard Ash Club --spend 1 --dice 5")["defence"] == "none"


def test_the_round_ends_with_the_last_die_and_recharges_half_focus(gm):
    gm("flamepunk set-aside Ash 1")
    gm("flamepunk act Ash wait --spend 5 --defence 0")
    gm("flamepunk act Guard wait --spend 5 --defence 0")
    assert number(gm) == 1
    gm("flamepunk set-aside Imp 4")
    assert number(gm) == 2
    pools = [(e["pool"], e["aside"]) for e in map(gm.show, ("Ash", "Guard", "Imp"))]
    assert pools == [(1 + 3, 0), (3, 0), (4, 0)]


def test_a_defence_can_spend_the_rounds_last_die(gm):
    for edit in ("Ash pool 1", "Guard pool 1", "Imp pool 0"):
        gm(f"set {edit}")
    gm("flamepunk attack Ash Guard Jab --spend 1 --dice 5 --choose Shield")
    assert number(gm) == 2


def test_the_dormant_pass_until_woken(gm):
    assert "dormant" in gm.refused("flamepunk set-aside Shade")
    assert "already awake" in gm.refused("flamepunk wake Imp")
    gm("flamepunk set-aside Ash")
    gm("flamepunk dormant Guard")
    assert due(gm) == ["Imp"]
    gm("flamepunk wake Guard")
    assert due(gm) == ["Guard"]
    gm("flamepunk set-aside Guard")
    gm("flamepunk dormant Imp")
    assert (number(gm), due(gm)) == (2, ["Ash"])


def test_no_rounds_pass_while_no_one_is_awake(gm):
    for name in ("Ash", "Guard", "Imp"):
        gm(f"flamepunk dormant {name}")
    assert (number(gm), due(gm)) == (1, [])


EXITS = ["remove {}", "set {} will 0", "remove {} at", "set {} dormant true", "set {} pool 0"]


@pytest.mark.parametrize("edit", EXITS)
@pytest.mark.parametrize("gone", ["Ash", "Guard", "Imp"])
def test_dropping_out_leaves_the_others_one_turn_each(gm, edit, gone):
    others = [name for name in ("Ash", "Guard", "Imp") if name != gone]
    if gone != "Ash":
        gm(f"flamepunk set-aside {others.pop(0)}")
    gm(edit.format(gone))
    for name in others:
        assert (number(gm), due(gm)) == (1, [name])
        gm(f"flamepunk set-aside {name}")
    assert number(gm) == 2


@pytest.mark.parametrize("edit", EXITS)
def test_the_round_ends_once_when_its_last_actor_drops_out(gm, edit):
    gm("flamepunk act Ash wait --spend 6 --defence 0")
    gm("flamepunk set-aside Guard")
    gm(edit.format("Imp"))
    assert (number(gm), due(gm), gm.show("Ash")["pool"]) == (2, ["Guard"], 3)


def test_a_defeat_passes_the_turn_on(gm):
    gm("flamepunk attack Ash Guard Jab --spend 4 --dice 6,6,6,6 --choose none")
    assert (number(gm), due(gm)) == (1, ["Imp"])


def test_the_gm_ends_a_round_early(gm):
    gm("set Ash pool=1 aside=1")
    assert gm.result("flamepunk next round") == {"round": 2}
    assert gm.show("Ash")["pool"] == 1 + 1 + 3


def test_a_new_fight_forgets_all_but_wounds(gm):
    gm("flamepunk attack Ash Guard Jab --spend 1 --dice 5 --effect trip --raise 0 --choose none")
    gm("flamepunk next round")
    assert gm.result("flamepunk next fight") == {"round": 1}
    ash, guard = gm.show("Ash"), gm.show("Guard")
    assert (ash["pool"], ash["tricks"], guard["conditions"], guard["will"]) == (6, {}, [], 9)


def test_status_draws_the_map_and_the_order(gm):
    text = " ".join(gm.text("flamepunk status").split())
    assert "Round 1. Ash acts next." in text
    assert "difficult 2 ─ [Loft] Imp (elemental)" in text
    assert text.index("12 of 12") < text.index("10 of 10") < text.index("8 of 8")


@pytest.mark.parametrize(("spent", "pool"), [(0, 9), (2, 7), (5, 6), (8, 1 + 3)])
def test_a_pool_may_be_above_focus_but_never_by_recharging(gm, spent, pool):
    gm("set Ash pool 9")
    gm("flamepunk set-aside Ash 1")
    gm(f"set Ash pool {8 - spent}")
    gm("flamepunk next round")
    assert gm.show("Ash")["pool"] == pool
