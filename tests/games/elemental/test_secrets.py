import pytest

from dantian.errors import Forbidden
from dantian.seat import Campaign, Play


@pytest.fixture
def trap(gm):
    gm("elemental cast Witch earth --form stone --block 1x1x2 --unseen --called Plug --totals 2")
    return gm


def known(gm, name):
    return [matter["name"] for matter in gm(f"show --as {name}")["matter"]]


def test_unseen_matter_is_known_only_to_those_who_can_create_it(trap):
    assert (known(trap, "Ana"), known(trap, "Bo")) == (["Plug"], [])
    assert "by" not in trap.show("Plug", "--as", "Ana")
    assert "Plug" not in trap.text("log --as Bo") + trap.text("elemental status --as Bo")
    assert "Plug" not in trap.text("elemental status --format markdown")
    looked = trap("elemental recognise Ana Plug")
    assert (looked["result"]["recognised"], looked["rolls"]) == (True, [])


def test_others_need_a_perception_roll_and_do_not_hear_of_a_failure(trap):
    look = "elemental recognise Bo Plug --totals 1"
    assert not trap.result(f"{look} --difficulty 2")["recognised"]
    assert not trap.result(f"{look} --rule recognition_successes=2")["recognised"]
    assert "Plug" not in trap.text("log --as Bo")
    assert trap(look)["rolls"][0]["notation"] == "3d6>=4"
    assert known(trap, "Bo") == ["Plug"]


def test_unseen_matter_fades_without_a_word_to_those_it_fooled(trap):
    assert "Plug" not in str(trap("elemental end --as Bo")) + trap.text("log --as Bo")
    assert trap.result("elemental next hour --as Bo")["vanished"] == []


def test_a_player_can_try_dismissing_what_they_recognise(trap):
    assert trap.result("elemental dismiss Ana earth --of Plug --totals 1 --what-if --as Ana")[
        "gone"
    ]


def test_a_secret_casting_is_unseen(gm):
    gm("elemental cast Witch earth --totals 1 --secret")
    assert known(gm, "Bo") == []


def test_players_see_successes_but_not_the_dice_of_the_gms_characters(gm):
    cast = "elemental cast Witch earth --at Guard --delivery thrown --matter 1 --totals 5,2"
    told = gm.text(f"{cast} --as Bo")
    assert "Attack 3 against defence 2: Guard is hit." in told
    assert "d6" not in told
    assert known(gm, "Bo") == ["Earth ball"]


def test_the_planner_keeps_an_unknown_defence_from_a_player(gm):
    plan = gm.result("elemental plan Ana earth --at Guard --link Pony --as Ana")
    assert (plan["needed"], list(plan["lands"])) == (3, ["Pony"])


def test_a_hidden_creature_is_not_given_away_by_its_group_or_its_cage(gm):
    gm("elemental cast Ana earth --form stone --around Archer --matter 1 --totals 3")
    gm("set Archer hidden=true")
    assert "Archer" not in gm.text("show --as Ana") + gm.text("elemental status --format markdown")
    assert "Archer" not in gm.text("elemental dismiss Ana earth --of Stone --totals 2 --as Ana")


@pytest.mark.parametrize(
    "option", [{"modifier": "luck=5"}, {"ruling": "allow"}, {"lasts": 99}, {"willing": True}]
)
def test_a_player_casts_but_does_not_rule(gm, option):
    def cast(**more):
        play = Play("elemental.cast", {"caster": "Ana", "element": "earth", "matter": 0, **more})
        with Campaign.open(gm.path) as campaign:
            return campaign.seat("Ana").request(play)

    assert cast().json()["title"] == "Ana creates earth"
    with pytest.raises(Forbidden, match="Only the GM"):
        cast(**option)


def test_what_a_secret_action_leaves_is_hidden(gm):
    gm("elemental effect Mud --secret")
    gm("elemental cast Witch earth --totals 1 --unseen --leaves Rubble")
    gm("elemental effect Soot")
    assert "Real and lasting: Soot." in gm.text("elemental status --as Bo")
    assert "Mud (hidden); Rubble (hidden); Soot." in gm.text("elemental status")


def test_the_gms_board_says_who_is_not_fooled(trap):
    assert "passes for real, except to Ana" in trap.text("elemental status")
    assert "passes for real" not in trap.text("elemental status --as Ana")


def test_a_post_keeps_the_spells_and_defences_of_the_gms_characters(gm):
    post = "--format bbcode"
    assert "Create Earth" not in gm.text(f"elemental dismiss Witch earth --totals 1 {post}")
    assert "Chance to hit" not in gm.text(f"elemental plan Ana earth --at Guard {post}")
    assert "9d" not in gm.text(f"elemental status {post}")


def test_a_hidden_member_changes_nothing_about_a_group(gm):
    def seen():
        lines = ["show Watch", "elemental cast Ana earth --around Watch --totals 3 --what-if"]
        return [gm.text(f"{line} --as Ana") for line in lines]

    before = seen()
    gm("set Hippo hidden=true")
    gm("set Watch members+=Hippo")
    assert seen() == before
    assert "Hippo" not in gm.text("elemental cast Ana earth --around Watch --totals 3")


def test_creatures_stand_on_the_board_with_what_is_known_of_them(gm):
    gm("set Archer hidden=true")
    whole, seen = gm.text("elemental status"), gm.text("elemental status --as Ana")
    assert all(each in whole for each in ("Archer (hidden)", "defence 4d", "Size 3, defence 2d"))
    assert all(each in seen for each in ("Guard", "Witch", "Size 3", "Size 1, defence 1d"))
    assert not any(each in seen for each in ("Archer", "defence 4d", "defence 2d"))
