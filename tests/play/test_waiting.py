"""An action that waits is saved as far as it has got, and stops no one."""

from typing import ClassVar

import pytest

from dantian.dice import Sum
from dantian.engine import Character, Count, Game, HouseRules, State, Table, action
from dantian.errors import Illegal, Invalid
from dantian.seat import Amend, Answer, Campaign, Cancel, Play, Undo


class Trader(Character, frozen=True, kw_only=True):
    section: ClassVar[str] = "traders"
    gold: Count = 10
    charm: Count = 1
    stall: str = "gate"


class Auction(State, frozen=True):
    section: ClassVar[str] = "auction"
    lots: Count = 0


@action(by="trader")
def haggle(table: Table, trader: Trader) -> dict:
    """Pay a fee of 2, roll, and then bribe with up to all that is left."""
    table.title(f"{trader.name} haggles", trader)
    table.spend(trader, Trader.gold, 2)
    rolled = table.roll(Sum(trader.charm, 6), f"{trader.name}'s patter")
    bribe = table.number(trader, "How much of a bribe?", 0, table.fresh(trader).gold)
    table.spend(trader, Trader.gold, bribe)
    return {"total": rolled + bribe + table.roll(Sum(1, 100), "Luck")}


@action(holds=Auction)
def sell(table: Table) -> dict:
    table.gain(table.the(Auction), Auction.lots, 1)
    buyer = table.pick(None, "Who buys?", table.names(Trader))
    table.pick(None, "Wrapped?", ["yes", "no"])
    table.update(table.get(Trader, buyer), stall="hall")
    return {"buyer": buyer}


GAME = Game("fair", "Fair", "", __name__, [Trader, Auction], HouseRules, {"Trade": [haggle, sell]})


@pytest.fixture
def fair():
    with Campaign.blank(None, GAME) as campaign:
        for name in ("Ada", "Bo"):
            edit(campaign, "add", kind="trader", name=name, fields=["player=true"])
        yield campaign


def edit(fair, id, **args):
    return fair.seat().request(Play(id, args))


def haggling(fair, name="Ada", **how):
    return fair.seat().request(Play("fair.haggle", {"trader": name}, **({"dice": "4"} | how)))


def answer(fair, value, id=None, **how):
    return fair.seat().request(Answer(str(value), id, **how))


def gold(fair, name="Ada"):
    return fair.seat().sheet(name).values["gold"]


def test_the_board_is_true_at_the_question(fair):
    haggling(fair)
    assert gold(fair) == 10 - 2
    done = answer(fair, 3, dice="50")
    assert (done.result, gold(fair)) == ({"total": 4 + 3 + 50}, 10 - 2 - 3)
    assert [(change.before, change.after) for change in done.changes] == [(10, 5)]


def test_cancelling_takes_back_its_own_changes_and_no_others(fair):
    haggling(fair)
    edit(fair, "set", name="Ada", fields=["gold+=5", "stall=well"])
    fair.seat().request(Cancel())
    assert (gold(fair), fair.seat().sheet("Ada").values["stall"]) == (15, "well")


def test_it_goes_on_from_what_changed_meanwhile_if_its_past_still_holds(fair):
    haggling(fair)
    edit(fair, "set", name="Ada", fields=["gold+=20"])
    assert answer(fair, 25, dice="1").result == {"total": 4 + 25 + 1}
    assert gold(fair) == 10 - 2 + 20 - 25


def test_else_it_goes_on_as_it_began_and_both_changes_count(fair):
    haggling(fair)
    edit(fair, "set", name="Ada", fields=["charm=3", "gold+=20"])
    done = answer(fair, 3, dice="1")
    assert [roll.faces for roll in done.rolls] == [[4], [1]]
    assert (gold(fair), fair.seat().sheet("Ada").values["charm"]) == (10 - 2 + 20 - 3, 3)


@pytest.mark.parametrize("meanwhile", [["gold=1"], ["gold=1", "charm=3"]])
def test_nothing_is_spent_twice_and_no_die_goes_void(fair, meanwhile):
    haggling(fair)
    edit(fair, "set", name="Ada", fields=meanwhile)
    with pytest.raises((Illegal, Invalid)):
        answer(fair, 8)
    assert [entry.status for entry in fair.seat().log().entries] == ["live"] * 4
    answer(fair, 1)
    assert gold(fair) == 0


def test_two_actions_of_one_player_wait_side_by_side(fair):
    first, second = haggling(fair).asks, haggling(fair).asks
    answer(fair, 1, first)
    answer(fair, 2, second)
    assert gold(fair) == 10 - 2 - 2 - 1 - 2


def test_only_the_same_scene_is_held(fair):
    edit(fair, "fair.sell")
    with pytest.raises(Illegal, match="auction waits"):
        edit(fair, "fair.sell")
    assert haggling(fair).asks


def test_a_rename_is_followed_by_the_question_and_its_answers(fair):
    edit(fair, "fair.sell")
    edit(fair, "set", name="Bo", fields=["name=Cy"])
    assert fair.seat().waiting()[0].question.options == ("Ada", "Cy")
    answer(fair, "Cy")
    edit(fair, "set", name="Cy", fields=["name=Di"])
    assert answer(fair, "yes").result == {"buyer": "Di"}
    assert fair.seat().sheet("Di").values["stall"] == "hall"


def test_a_sheet_that_is_removed_meanwhile_stays_removed(fair):
    haggling(fair)
    edit(fair, "remove", name="Ada")
    edit(fair, "add", kind="trader", name="Ada")
    answer(fair, 3)
    assert [sheet.values["gold"] for sheet in fair.seat().sheets("traders")] == [10, 10]


def test_no_questions_id_is_given_twice(fair):
    first = haggling(fair).asks
    fair.seat().request(Undo())
    assert haggling(fair).asks != first
    with pytest.raises(Invalid, match="No choice"):
        answer(fair, 0, first)


def test_an_answered_entry_no_longer_says_that_it_waits(fair):
    asker = haggling(fair).entry
    assert "Waiting" in str(fair.seat().entry(asker).blocks())
    answer(fair, 0)
    assert "Waiting" not in str(fair.seat().log().blocks())
    fair.seat().request(Undo())
    assert "Waiting" in str(fair.seat().entry(asker).blocks())


def test_an_entry_between_a_question_and_its_answer_can_be_amended(fair):
    haggling(fair)
    gift = edit(fair, "set", name="Ada", fields=["gold+=5"]).entry
    luck = answer(fair, 3).rolls[1].faces
    amended = fair.seat().request(Amend(gift, {"fields": ["gold+=7"]}))
    assert (amended.rerun[0].rolls[0].faces, gold(fair)) == (luck, 10 - 2 + 7 - 3)


def test_a_secret_question_leaves_no_trace(fair):
    before = fair.seat("Bo").revision
    edit(fair, "add", kind="trader", name="Spy", fields=["hidden=true"])
    haggling(fair, "Spy")
    assert (fair.seat("Bo").revision, fair.seat("Bo").waiting()) == (before, [])
    own = fair.seat("Bo").request(Play("fair.haggle", {"trader": "Bo"}))
    assert (own.entry, own.pending.id) == (3, "1")


def test_each_answer_stores_only_what_is_new(start):
    def stored(gm):
        with Campaign.open(gm.path) as campaign:
            query = "SELECT sum(length(body) + length(facts)) FROM log"
            return campaign._chronicle.store.one(query)

    match, stepwise, whole = (
        "seln soccer start Kingfishers Millstones --seed 1",
        start("seln"),
        start("seln"),
    )
    for gm in (stepwise, whole):
        gm(match)
    answers = 0
    for _ in range(3):
        ran = stepwise.run("seln soccer round --seed 1")
        while ran.status == 3:
            ran, answers = stepwise.run("answer auto"), answers + 1
        whole("seln soccer round --seed 1", *["--choose", "auto"] * 99)
    assert answers > 20
    assert stored(stepwise) < stored(whole) + answers * 1200


def test_what_was_told_before_the_question_still_holds(start):
    gm = start("qi")
    asked = gm.pending("qi attack Warden 'Cinder Volley' Lan")["question"]
    gm("qi effect Warden Rage=+overwhelming --on attack")
    assert f"total of {gm.result('answer evasion')['total']}" in asked


def test_a_refund_stays_within_the_maximum(start):
    gm = start("qi")
    full = gm.show("Warden")["qi"]
    gm.pending("qi attack Warden 'Cinder Volley' Lan")
    gm(f"set Warden qi={full} notes=Rested")
    gm("cancel")
    assert (gm.show("Warden")["qi"], gm.show("Warden")["notes"]) == (full, "Rested")


def test_an_action_that_has_only_asked_goes_on_from_the_present(start):
    gm = start("unending")
    first, second = (gm.pending("unending ascend Lan")["id"] for _ in range(2))
    gm(f"answer success --id {first}")
    assert gm.run(f"answer failure --id {second}").status != 0


def test_a_waiting_scripts_lines_keep_to_the_sheets_that_they_named(start, written):
    gm = start("seln")
    for name in ("Door", "Door bar"):
        gm("add object", name, "defense=5")
    gm.pending("run", written("seln challenge Ilse fire\nremove Door"))
    gm("remove Door")
    assert "no longer here" in gm.pending("answer 10")["question"]


def test_no_id_is_left_where_a_sheet_was_removed_meanwhile(start):
    gm = start("seln")
    gm.pending("seln deploy Oren Bramble --dice 8,8,4,4")
    gm("remove Bramble")
    gm("answer 19")
    assert "id:" not in gm.text("export")
