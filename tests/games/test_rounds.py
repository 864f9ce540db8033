"""Rounds in which each player posts their own move."""

import re

import pytest

from dantian.errors import Refused
from dantian.seat import Campaign, Play

MOVES = {
    "qi": (
        ("Lan Yue", "Bo Tiexin and Little Cao"),
        Play("qi.attack", {"attacker": "Lan Yue", "rating": "sword", "target": "Warden Shi"}),
        "qi next round",
    ),
    "seln": (
        ("Ilse", "Oren"),
        Play("seln.identify-cores", {"who": "Ilse", "item": "Grandmother's Needle"}),
        "seln next turn",
    ),
    "elemental": (
        ("Tiye", "Bek"),
        Play("elemental.cast", {"caster": "Tiye", "element": "earth", "matter": 0}),
        "elemental next action",
    ),
}


def as_player(gm, who, play):
    with Campaign.open(gm.path) as campaign:
        return campaign.seat(who).request(play).json()


def roll_call(gm, *more):
    board = gm.text("show", *more)
    return tuple(re.search(rf"{label}:? +(.+)", board)[1] for label in ("Acted", "Awaited"))


@pytest.mark.parametrize("game", MOVES)
def test_the_board_counts_moves_and_a_second_is_the_gms_to_allow(start, game):
    gm, ((who, others), move, next_round) = start(game), MOVES[game]
    if game == "elemental":
        gm("rules set success_on 1")
    assert roll_call(gm)[0] == "no one"
    assert "pending" not in as_player(gm, who, move)
    assert roll_call(gm) == roll_call(gm, "--as", who) == (who, others)

    before = gm.text("export")
    assert "pending" in as_player(gm, who, move)
    assert not gm("answer refuse")["rolls"]
    assert gm.text("export") == before

    as_player(gm, who, move)
    gm("answer allow")
    assert roll_call(gm)[0] == f"{who} (2 times)"
    gm(next_round)
    assert roll_call(gm)[0] == "no one"
    gm("undo")
    gm("set", who, "name=Reed")
    assert roll_call(gm)[0] == "Reed (2 times)"


def test_a_second_move_that_the_rules_refuse_never_reaches_the_gm(start):
    gm = start("qi")
    as_player(gm, "Lan Yue", move := MOVES["qi"][1])
    with pytest.raises(Refused, match="An attack is made with"):
        as_player(gm, "Lan Yue", Play(move.action, move.args | {"rating": "alchemy"}))


def test_a_gm_who_types_a_second_move_is_told_and_readers_are_not(start):
    gm = start("qi")
    assert "already acted" not in gm.text("qi attack Lan sword Warden --secret")
    assert "already acted" not in gm.text("qi attack Lan sword Warden")
    assert "already acted" in gm.text("qi attack Lan sword Warden")
    assert "already acted" not in gm.text("post --full")


def test_a_round_ends_on_open_questions_only_at_the_gms_word(start):
    gm = start("qi")
    gm.pending("qi attack Warden sabre Lan")
    assert "Warden Shi attacks Lan Yue" in gm.refused("qi next round")
    assert "still open" in gm.text("qi next round --anyway")


def test_cancelling_one_of_two_attacks_leaves_the_fight_on(start):
    gm = start("qi")
    first, second = (gm.pending(f"qi attack {who} fist Lan")["id"] for who in ("Warden", "Bo"))
    gm("cancel --id", first)
    assert (gm.show("Lan")["fighting"], gm.show("Warden")["fighting"]) == (True, False)
    gm("cancel --id", second)
    assert not gm.show("Lan")["fighting"]
    assert roll_call(gm)[0] == "no one"
