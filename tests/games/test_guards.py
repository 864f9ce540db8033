"""One-line guards that the games' other tests would not miss, each held by a test of its own."""

import pytest

from tests.games.flamepunk.conftest import SHEETS as FLAMESPACE
from tests.games.unending.conftest import SHEETS as QUEST


def told(gm, player):
    """All that a player's log holds, workings and results included."""
    return gm.text("log --full --as", player) + gm.text("log --json --as", player)


@pytest.mark.parametrize(
    ("edit", "attack"),
    [
        ("set Guard deduct=1", "Ash Guard Jab --spend 2 --dice 5,5"),
        (
            "set Guard 'attacks=[{ name = \"Club\", add = 1 }]'",
            "Guard Ash Club --spend 2 --dice 5,5",
        ),
    ],
)
def test_flamepunk_keeps_a_foes_traits_out_of_the_working_of_damage(start, edit, attack):
    gm = start(FLAMESPACE)
    gm(edit)
    gm("set Guard defences=[]")
    gm("set Ash defences=[]")
    if attack.startswith("Guard"):
        gm("set Ash pool=1")
    assert "Damage: level" in gm.text(f"flamepunk attack {attack}")
    assert "damage." in told(gm, "Ash")
    assert "Damage: level" not in told(gm, "Ash")


def test_flamepunk_keeps_a_foes_will_and_the_gms_prompt_from_players(start):
    gm = start(FLAMESPACE)
    gm("set Imp at Porch")
    assert "will" in gm.result("flamepunk damage Imp 1")
    assert not gm("log --as Ash")["entries"][-1]["result"]
    gm("flamepunk heal Imp")
    assert "yours to name" in gm.text("flamepunk damage Imp 99")
    assert "out of action" in (heard := told(gm, "Ash"))
    assert ("yours to name" in heard, "regains" in heard) == (False, False)


@pytest.mark.parametrize(
    ("pills", "allowed"),
    [("Salve", True), ("Tonic", False), ("Snuff", False), ("Salve Tonic", False)],
)
def test_unending_gives_the_collapsed_only_medicine_that_just_heals(start, pills, allowed):
    gm = start(QUEST)
    salve, snuff = '{ name = "Salve", grade = 1, heals = 2 }', '{ name = "Snuff", grade = 1 }'
    tonic = '{ name = "Tonic", grade = 1, heals = 2, aspect = "water" }'
    gm("set Zi", f"pills=[{salve}, {tonic}, {snuff}]")
    gm("unending stress Zi physical --boxes 99")
    ran = gm.run(f"unending pill Zi {pills}")
    assert (ran.status == 0, "nothing but recover" in ran.err) == (allowed, not allowed)


def test_unending_keeps_a_foes_goal_and_gifts_from_players(start):
    gm = start(QUEST)
    gm("set Tortoise", 'goals=[{ name = "Burrow", target = 2 }]')
    assert gm.result("unending check Tortoise Bite --toward Burrow --totals 4")["reached"]
    result = gm("log --as Zi")["entries"][-1]["result"]
    assert (result["successes"], result.get("reached")) == (4, None)
    gm("set Tortoise", 'pills=[{ name = "Mud Pearl", grade = 1 }]')
    gm("unending give Tortoise Mud --to Teng")
    assert "Mud Pearl" not in told(gm, "Zi")


def test_qi_keeps_a_foes_ratings_gifts_and_costs_from_players(start):
    gm = start("qi")
    assert "in every skill" in gm.text("qi npc Bandit copper 2")
    gm("set Bandit", 'items=["Dew Elixir"]')
    gm("qi give Bandit Dew Warden")
    assert "Bandit enters" in (heard := told(gm, "Lan Yue"))
    assert ("in every skill" in heard, "passes from" in heard) == (False, False)
    assert "cost" in gm.result("qi art Warden Cinder --choose auto")
    assert not gm("log --as Lan")["entries"][-1]["result"]


def test_elemental_keeps_the_dismissal_of_unseen_matter_to_its_caster(start):
    gm = start("elemental")
    gm("elemental cast Senmut earth --form stone --block 1x1x1 --unseen --called Plug --totals 4")
    gm("set Plug", 'recognised_by=["Bek"]')
    gm("elemental dismiss Senmut earth --of Plug --totals 4")
    assert "dismisses" not in told(gm, "Bek")
