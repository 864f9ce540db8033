"""A die is drawn once, whatever is amended, skipped or refused afterwards."""

import json

import pytest

from tests.sheets import CYCLE


def faces(entry):
    return [roll["faces"] for roll in entry["rolls"]]


def sealed(gm):
    gm("seal")
    gm("seal --phrase Dawn")
    return gm


def test_an_amendment_keeps_the_dice_that_came_after_an_answer(start):
    gm = start("seln")
    gm.pending("seln challenge Ilse fire")
    first = faces(gm("answer 15"))
    assert faces(gm("amend --difficulty 16")) == first


def test_typed_dice_in_an_amendment_reach_the_roll_after_the_answer(start):
    gm = start("seln")
    gm.pending("seln challenge 2d6")
    gm("answer 7 --dice 1,2")
    amended = gm("amend --dice 5,6")
    assert (faces(amended), amended["dropped"][0]["faces"]) == ([[5, 6]], [1, 2])


def test_every_roll_that_was_rolled_anew_stays_in_sight(quest):
    rolled = faces(quest("roll 1d1000000"))
    for _ in range(4):
        rolled += faces(quest("amend --dice ?"))
    (entry,) = quest("log --as Mei")["entries"]
    assert sorted(faces(entry) + [roll["faces"] for roll in entry["dropped"]]) == sorted(rolled)


def test_faces_come_back_when_their_dice_do(quest):
    first = faces(quest("roll 3d1000"))
    twenty = faces(quest("amend 2d20"))
    assert faces(quest("amend 3d1000")) == first
    assert faces(quest("amend 2d20")) == twenty


def test_a_line_after_a_refused_one_is_not_rolled_again(quest, written):
    script = written("note Dawn\nunending pill Mei Dew\nroll 1d1000000")
    (face,) = faces(quest("run", script))
    assert "line 2" in quest.refused("amend --line 2 --count 9")
    assert faces(quest("log -n 1")["entries"][0]) == [face]


def test_a_refused_amendment_logs_the_sealed_die_that_it_drew(quest):
    sealed(quest)("roll 1d6")
    refused = quest.run("amend (1d20)d6 --dice ?,7")
    assert (refused.status, "void" in refused.err) == (2, True)
    assert quest("roll 1d6")["rolls"][0]["sealed"] == [[3, 3]]


def test_another_skill_takes_the_same_dice(quest):
    first = faces(quest("unending check Mei Stealth --dice 2,3,4"))
    assert faces(quest("amend Mei Cycling --dice 5")) == [[*first[0], 5]]


def test_faces_are_read_back_as_a_report_prints_them(quest):
    assert quest("roll 1d10! --dice", "10 + 8")["result"]["total"] == 18


def test_automatic_picks_are_kept_like_faces(quest):
    quest("set Mei money=1")
    quest("set Ruan anam=30")
    quest("unending duel Mei Ruan --first random --second greedy --seed 4")
    loser = quest.show("Ruan")
    assert quest("amend 1 Mei money=2")["rerun"] == []
    assert quest.show("Ruan") == loser


@pytest.fixture
def proof(quest):
    sealed(quest)("roll 3d20")
    quest("seal --phrase Dusk")
    quest("roll 4dF")
    quest("roll 2d6 --dice 3,?")
    quest("roll 1d8 --secret")
    return json.loads(quest.text("reveal --yes"))


def true_face(proof, die):
    from dantian.dice.sealed import sealed_face

    return sealed_face(
        proof["secret"], proof["phrases"][die["phrase"]], die["counter"], die["sides"]
    )


def test_a_proof_prints_each_roll_as_the_post_did(proof, quest, written):
    told = quest.text("verify", written(json.dumps(proof), "proof.json"))
    assert f"3d20: {' '.join(str(die['face']) for die in proof['dice'][:3])}" in told


@pytest.mark.parametrize("change", [{"sides": 1000}, {"phrase": 1}])
@pytest.mark.parametrize("index", [0, 1])
def test_a_die_is_bound_to_its_roll_and_its_phrase(proof, quest, written, change, index):
    die = proof["dice"][index]
    die |= change
    die["face"] = true_face(proof, die)
    assert "Changed" in quest.refused("verify", written(json.dumps(proof), "proof.json"))


def test_a_proof_can_be_had_again_after_a_new_seal(proof, quest):
    sealed(quest)("roll 1d6")
    assert json.loads(quest.text("proof")) == proof


def test_a_proof_may_be_larger_than_any_sheets_file(proof, quest, written):
    padded = json.dumps(proof) + " " * 11_000_000
    assert quest("verify", written(padded, "proof.json"))["valid"]


def test_a_line_that_ran_after_a_question_can_be_amended(start, written):
    gm = start("seln")
    gm.pending("run", written("seln challenge Ilse fire\nroll 1d20"))
    gm("answer 15")
    assert faces(gm("amend 1 --line 2 --dice 7"))[-1] == [7]
    assert gm("show")["waiting"] == []


def test_a_typo_in_an_amended_line_is_refused(quest, written):
    quest("run", written(f"note Dawn\n{CYCLE} --dice 2,2,2,2"))
    assert "Sprung" in quest.refused("amend --line 2 --at Sprung")


def test_dropped_dice_that_are_posted_count_as_public(start, monkeypatch):
    # Under this secret the trap's two rolls differ, so Oren is asked which is which.
    monkeypatch.setattr("secrets.token_hex", lambda size: "00" * size)
    gm = sealed(start("seln"))
    gm.pending("seln deploy Oren Bramble")
    gm("answer auto")
    gm("amend --dice ?,?,?,?")
    assert {die["use"] for die in json.loads(gm.text("reveal --yes"))["dice"][:8]} == {"public"}
