import pytest

from dantian.seat import Campaign

JAB = "flamepunk attack Ash Jab Guard --dice 5 --spend 1"


def state(gm):
    status = gm.result("flamepunk status")
    return status["round"], status["next"]


@pytest.fixture
def last_dice(gm):
    for name in ("Ash", "Guard", "Imp"):
        gm(f"set {name} pool 1")
    gm.pending(JAB)
    return gm


def test_the_dice_are_spent_while_the_defender_thinks_and_come_back_if_it_is_dropped(gm):
    gm.pending(JAB)
    assert gm.show("Ash")["pool"] == 5
    assert "5 of 6" in gm.text("flamepunk status --as Ash")
    gm("cancel")
    assert (gm.show("Ash")["pool"], state(gm)) == (6, (1, ["Ash"]))


def test_other_nodes_play_on_and_the_two_who_fight_do_not(gm):
    gm("add entity Birch at=Porch")
    gm.pending(JAB)
    assert state(gm) == (1, ["Imp"])
    for line in ("set-aside Ash", "set-aside Guard", "next round", "damage Guard 1"):
        assert "waits" in gm.refused(f"flamepunk {line}")
    gm("flamepunk set-aside Imp")
    gm("answer Shield")
    assert (gm.show("Imp")["aside"], gm.show("Guard")["pool"], state(gm)) == (4, 4, (1, ["Ash"]))


def test_a_round_ends_once_and_not_before_the_answer(last_dice):
    last_dice("flamepunk set-aside Imp")
    assert state(last_dice) == (1, [])
    last_dice("answer none")
    last_dice("flamepunk set-aside Guard")
    assert (state(last_dice)[0], last_dice.show("Ash")["pool"]) == (2, 3)


@pytest.mark.parametrize("first", ["Guard", "GM"])
def test_of_two_waiting_rolls_the_last_ends_the_round(last_dice, first):
    gm = last_dice
    gm.pending("flamepunk act Imp lurk --spend 1")
    ids = {each["who"]: each["id"] for each in gm("show")["waiting"]}
    for rounds, who in enumerate(sorted(ids, key=lambda who: who != first), 1):
        gm(f"answer {'Shield' if who == 'Guard' else 0} --id {ids[who]}")
        assert state(gm)[0] == rounds
    assert [gm.show(name)["pool"] for name in ("Ash", "Guard", "Imp")] == [3, 3, 2]


def test_someone_who_joins_meanwhile_keeps_the_round_open(last_dice):
    last_dice("flamepunk set-aside Imp")
    last_dice("flamepunk wake Shade")
    last_dice("answer Shield")
    assert state(last_dice) == (1, ["Shade"])


def test_every_routine_move_is_a_whole_offer(gm):
    with Campaign.open(gm.path) as campaign:
        labels = {offer.label for offer in campaign.seat("Ash").offers().offers}
    assert labels >= {
        "Attack: Jab, Guard, spend 6",
        "Attack: Sure, Guard, spend 1",
        "Move: Stair, spend 2",
        "Read: Shade, spend 3",
        "Spy: Grate, spend 4",
        "Set aside: 2",
        "Return",
    }
    assert not [label for label in labels if "spend 7" in label or "Imp" in label]
