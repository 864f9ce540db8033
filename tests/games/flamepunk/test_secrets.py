import re

import pytest

from tests.kit import GM

# Each is put to a campaign as Ash, who is in the Porch: the Loft and the Roof are distal.
ASKED = [
    "show",
    "show Ash",
    "show Guard",
    "show Stair",
    "show Imp",
    "show Loft",
    "show Im",
    "show Stub",
    "export",
    "log",
    "flamepunk status",
    "flamepunk sense Ash",
    "flamepunk sense Imp",
    "flamepunk advise Ash Guard Jab",
    "flamepunk advise Ash Imp",
    "flamepunk attack Ash Imp Jab --spend 1",
    "flamepunk attack Ash Guard Jab --spend 2 --odds",
    "flamepunk move Ash Loft --spend 1",
    "flamepunk move Ash Stair --spend 2 --odds",
    "flamepunk move Ash Stair --spend 1 --dice 6 --what-if",
    "flamepunk spy Ash Stub --spend 1",
    "flamepunk set-aside Ash --what-if",
    "flamepunk set-aside Ash 9",
]

ELSEWHERE = """
[[entities]]
name = "Wraith"
at = "Roof"
dormant = true
[[entities]]
name = "Birch"
player = true
at = "Roof"
dormant = true
"""


def heard(gm, lines):
    def one(line):
        ran = gm.run(f"{line} --as Ash")
        return line, ran.status, re.sub(r'"at": "\d{4}-[^"]*"', "", ran.out), ran.err

    return [one(f"{line} {format}") for line in lines for format in ("", "--json")]


def test_two_campaigns_that_differ_only_in_distal_things_look_the_same(start, sheets):
    other = sheets + ELSEWHERE
    for old, new in [("Imp", "Drake"), ("Loft", "Cellar"), ("Stub", "Taper"), ("= 2 }", "= 3 }")]:
        other = other.replace(old, new, 1 if old.startswith("=") else -1)
    first, second = start(sheets), start(other.replace("pyros = 4", "pyros = 30"))
    assert heard(first, ASKED) == heard(second, ASKED)

    for gm in (first, second):
        gm("flamepunk attack Ash Guard Jab --spend 6 --dice 1,2,3,4,5,6 --choose Shield")
        gm("flamepunk set-aside Guard")
    assert heard(first, ASKED) == heard(second, ASKED)

    first("flamepunk set-aside Imp --note Lurking")
    second("flamepunk move Drake Roof --spend 4 --dice 6,6,6,6")
    assert first.show("Ash")["pool"] == 3
    first("set Imp will 1")
    second("set Drake pool=4 at=Roof")
    for gm in (first, second):
        gm("flamepunk set-aside Guard")
    first("remove Imp")
    second("flamepunk attack Drake Wraith Nip --spend 4 --dice 6,6,6,6")
    assert heard(first, ASKED) == heard(second, ASKED)


def test_an_unsensed_turn_is_only_a_wait_for_the_gm(gm):
    gm("flamepunk set-aside Ash 3")
    gm("flamepunk set-aside Guard 1")
    assert gm.result("flamepunk status --as Ash")["next"] == ["Guard"]
    gm("flamepunk set-aside Guard")
    assert gm.result("flamepunk status --as Ash")["next"] == []
    assert "Waiting for the GM" in gm.text("flamepunk status --as Ash")
    assert "Waiting for the GM" in gm.refused("flamepunk set-aside Ash --as Ash")


def test_a_round_that_ends_out_of_sight_is_still_told(gm):
    for name in ("Ash", "Guard"):
        gm(f"flamepunk set-aside {name}")
    text = gm.text("flamepunk set-aside Imp --as Ash")
    assert "Round 2 begins" in text
    assert "pool 0 -> 6" in text
    assert "Imp" not in text


@pytest.mark.parametrize("player", ["true", "false"])
def test_next_door_shows_nature_and_avatar_and_no_more(gm, player):
    gm(f"set Guard at=Stair revealed=true player={player}")
    known = gm.show("Guard", "--as", "Ash")
    assert set(known) == {"name", "player", "revealed", "kind", "avatar", "at", "zone"}
    assert "videra" not in gm.show("Stair", "--as", "Ash")


def test_face_to_face_shows_the_pool_but_not_will_or_traits(gm):
    known = gm.show("Guard", "--as", "Ash")
    assert known["pool"] == 5
    assert not {"will", "max_will", "defences", "attacks", "body"} & set(known)
    line = "flamepunk attack Ash Guard Jab --spend 1 --dice 5 --as Ash"
    assert "Shield" not in gm.run(line).out
    assert "Will" not in gm.text("answer none --as Ash")


def test_each_onlooker_learns_only_their_end_of_a_move(gm):
    gm("set Imp focus=9 pool=9")
    gm("flamepunk move Imp Stair --spend 3 --dice 6,6,6")
    gm("set Imp pool 9")
    gm("flamepunk move Imp Loft --spend 3 --dice 6,6,6")
    log = gm.text("log --as Ash")
    assert "Imp (elemental) appears in Stair" in log
    assert "Imp is gone from Stair" in log
    assert "Loft" not in log
    assert "3d6" not in log


def test_a_fight_next_door_is_not_seen_but_a_banishment_is_felt(gm):
    gm("set Imp at Stair")
    gm("flamepunk attack Ash Guard Spear --spend 2 --dice 6,6 --choose none")
    log = gm.text("log --as Imp")
    assert "Guard is gone from Porch" in log
    assert "Spear" not in log
    assert "of 10" not in gm.text("log --as Ash")


def test_a_ghosts_data_goes_to_its_reader_alone(gm):
    gm("add entity Birch player=true at=Porch")
    gm("set Shade revealed true")
    assert "mat" not in gm.text("show Shade --as Ash")
    gm("flamepunk read Ash Shade --spend 2 --dice 6,6")
    for line in ("log", "show Ash"):
        assert "under the mat" in gm.text(f"{line} --as Ash")
        assert "under the mat" not in gm.text(f"{line} --as Birch")


def test_someone_hidden_is_unsensed_until_they_attack(gm):
    gm("set Guard hidden true")
    gm("flamepunk set-aside Ash")
    assert gm.result("flamepunk sense Ash")["coterminous"] == ["Shade"]
    assert "Guard" not in gm.text("show --as Ash")
    gm("flamepunk attack Guard Ash Club --spend 1 --dice 5")
    assert "Guard attacks Ash" in gm.text("log --as Ash")
    assert gm.show("Guard", "--as", "Ash")["pool"] == 4


def test_the_gms_queries_in_a_script_stay_out_of_the_players_log(gm, tmp_path):
    script = tmp_path / "turn.txt"
    script.write_text("flamepunk status\nflamepunk advise Ash Guard Jab\nflamepunk set-aside Ash")
    gm("run", script)
    assert not re.search("Imp|Shield", gm.text("log --as Ash"))


def test_a_post_holds_what_every_player_senses(gm):
    gm("add entity Birch player=true at=Roof")
    assert not re.search("Imp|Guard", gm.text("show --format markdown"))
    gm("rules set shared_senses true")
    for line in ("show", "flamepunk status"):
        post = gm.text(f"{line} --format markdown")
        assert "Imp" in post
        assert "Guard" in post
        assert "10/10" not in post


def test_a_defender_is_told_nothing_of_the_attackers_damage_traits(start, sheets):
    plain, cruel = start(sheets), start(sheets)
    cruel("set Guard attacks.Club.add=2 attacks.Club.multiply=3 'traits=Cruel: +1 damage'")
    for gm in (plain, cruel):
        gm("flamepunk set-aside Ash 2")
        gm.pending("flamepunk attack Guard Club Ash --spend 2 --dice 1,5")
    asked = ["log -n 1", "flamepunk status", "show"]
    assert heard(plain, asked) == heard(cruel, asked)
    assert plain.result("answer auto")["defence"] == cruel.result("answer auto")["defence"]
    assert "Cruel" in cruel.text("log")
    assert not re.search("Cruel|x 3", cruel.text("log --as Ash"))


def test_a_blazer_remembers_where_the_body_is_but_senses_nothing_there(gm):
    gm("set Ash at Roof")
    assert gm.show("Ash", "--as", "Ash")["body"] == ["Porch"]
    assert "Porch" not in gm.text("flamepunk status --as Ash")


def test_each_of_a_scattered_party_hears_of_their_own_harm_and_healing(gm):
    gm("add entity Birch player=true at=Roof")
    gm("flamepunk damage party 3")
    gm("flamepunk heal party 1")
    log = gm.text("log --as Ash")
    assert "Ash takes 3 damage" in log
    assert "Ash regains 1 Will" in log
    assert "Birch" not in log


def test_the_gms_own_fields_of_a_node_are_known_only_within_it(gm):
    gm("set Stair about.loot=rubies counters.alarm=2 inventory+=Lever")
    asked = ["show", "show Stair", "export", "log"]
    told = "".join(gm.text(f"{line} --as Ash") for line in asked)
    assert not re.search("(?i)rubies|alarm|lever", told)
    gm("set Ash at Stair")
    assert "rubies" in gm.text("show Stair --as Ash")


def test_what_goes_out_of_the_readers_sight_is_not_told_as_lost(tmp_path):
    gm = GM.start(
        tmp_path,
        """
        game = "flamepunk"
        nodes = [{ name = "Gate" }, { name = "Vault" }]
        entities = [
            { name = "Cinder", player = true, at = "Gate" },
            { name = "Ash", player = true, at = "Gate" },
        ]
        """,
    )
    assert "add pathway" in gm.refused("flamepunk move Cinder Vault --spend 3")
    assert "attacks+=Jab" in gm.refused("flamepunk attack Cinder Jab Ash --spend 3")
    gm("add pathway Road between=Gate,Vault")
    gm("set Cinder attacks+=Jab")
    gm("flamepunk move Cinder Vault --spend 3 --dice 6,5,1")
    post = gm.text("post")
    assert "Now at: Vault" in post
    assert "Jab" not in post
