"""Wards, who clashes in a group's round, and fights that run dry."""

from collections import Counter

import pytest

from dantian.seat import Campaign, Play


@pytest.fixture
def gm(start):
    return start("unending")


def ward(gm, effect, charges=1):
    gm(f"unending acquire Lan charm Ward --charges {charges} --effect", effect)


def test_a_ward_stops_the_box_and_the_injury_stays(gm):
    ward(gm, "negate 1 box")
    gm("unending fight Lan Gu")
    result = gm.result("unending clash Still Still --totals 0,18 --choose Ward")
    assert (result["stress"], result["injury"]) == (None, True)
    lan = gm.show("Lan Yue")
    assert lan["stress"]["physical"]["filled"] == 0
    assert [trait["injury"] for trait in lan["traits"]] == [None, "physical"]


@pytest.mark.parametrize(
    "effect",
    [
        "negate 1 physical box",
        "negates one box of physical stress",
        "Negates a physical stress box",
    ],
)
def test_a_ward_for_one_track_serves_on_no_other(gm, effect):
    ward(gm, effect)
    assert gm.result("unending stress Lan mental")["filled"] == 1
    assert gm.result("unending stress Lan physical --choose Ward")["filled"] == 0


def test_the_odds_count_a_ward_only_on_its_track(gm):
    def chance(effect):
        ward(gm, effect)
        found = gm("unending duel Lan Gu --odds")
        gm("undo")
        assert found["method"] == "exact"
        return found["odds"]["winner"]["distribution"]["Lan Yue"]

    # Gu Wen deals only physical stress.
    bare, full = chance("+1 storage"), chance("negate 1 box")
    assert chance("negate 1 mental box") == pytest.approx(bare)
    assert chance("negate 1 physical box") == pytest.approx(full)
    assert full > bare


def clashes(entry):
    return Counter(roll["label"] for roll in entry["rolls"])


@pytest.mark.parametrize("boars", [2, 3, 4])
def test_each_on_the_larger_side_clashes_once_in_every_round(gm, boars):
    gm(f"copies 'Mire Boar' {boars}")
    foes = [f"Mire Boar {number}" for number in range(2, boars + 2)]
    gm("unending fight Lan 'Bo Shan'", *(f"--against={foe}" for foe in foes))
    for _ in range(2):
        counts = clashes(gm("unending round --totals", ",".join("0" * 2 * boars)))
        assert [counts[foe] for foe in foes] == [1] * boars
        assert {"Lan Yue", "Bo Shan"} <= counts.keys()


def test_a_round_is_finished_after_an_attack_and_not_played_again(gm):
    gm("unending fight Lan 'Bo Shan' --against Gu --against Mire")
    gm("unending attack Lan Reed --at Mire --totals 0,0")
    board = gm.text("unending status")
    assert "Lan Yue and Mire Boar" in board.partition("Clashed this round")[2]
    assert "already acted" in gm.text("unending attack Lan Reed --at Mire --seed 1 --what-if")
    assert clashes(gm("unending round --totals 0,0")) == {"Bo Shan": 1, "Gu Wen": 1}
    assert gm.result("unending round --seed 1")["clashes"] == 2


def test_a_duel_that_gets_nowhere_pauses_for_the_gm(gm):
    for name in ("'Lan Yue'", "Gu"):
        gm(f"set {name} anam=0 hardness=50")
    assert gm.result("unending duel Lan Gu --seed 3") == {"winner": None, "rounds": 30}
    assert gm.result("unending status")["fighters"] == ["Lan Yue", "Gu Wen"]
    assert gm.result("unending duel --rounds 35 --seed 3")["rounds"] == 35


def test_the_starters_rivals_fight_to_an_end(gm):
    assert gm.result("unending duel Lan Gu --seed 3")["winner"]


def test_a_players_second_attack_in_a_round_is_put_to_the_gm(gm):
    gm("unending fight Lan 'Bo Shan' --against Gu --against Mire")
    gm("unending attack Lan Reed --at Mire --totals 0,0")
    again = {"artist": "Lan Yue", "technique": "Reed", "at": "Mire Boar"}
    with Campaign.open(gm.path) as campaign:
        campaign.seat("Lan Yue").request(Play("unending.attack", again))
    assert gm("answer refuse")["rolls"] == []
    assert gm.show("Lan Yue")["anam"] == 20 - 3
