import pytest


def test_sensing_reaches_one_pathway(gm):
    sensed = gm.result("flamepunk sense Ash")
    assert (sensed["coterminous"], sensed["proximal"]) == (["Guard", "Shade"], [])
    gm("set Ash at Stair")
    sensed = gm.result("flamepunk sense Ash")
    assert (sensed["coterminous"], sensed["proximal"]) == ([], ["Guard", "Shade", "Imp"])
    assert "Guard (blazer, a tin soldier)" in gm.text("flamepunk sense Ash")


@pytest.mark.parametrize(("faces", "at"), [("5,5,6", "Loft"), ("1,5,6", "Stair")])
def test_a_move_is_rolled_against_the_pathway(gm, faces, at):
    gm("set Ash at Stair")
    assert gm.result(f"flamepunk move Ash Loft --spend 3 --dice {faces}")["moved"] == (at == "Loft")
    assert (gm.show("Ash")["at"], gm.show("Ash")["pool"]) == (at, 3)


def test_a_move_needs_a_pathway(gm):
    assert "lead to Stair" in gm.refused("flamepunk move Ash Loft --spend 1")
    assert "already in" in gm.refused("flamepunk move Ash Porch --spend 1")
    gm("set Porch-Stair hidden true")
    assert "No pathway" in gm.refused("flamepunk move Ash Stair --spend 1")


def test_a_secret_pathway_counts_once_it_is_found(gm):
    gm("set Ash at Stair")
    gm("add pathway Hatch between=Loft,Stair hidden=true")
    line = "flamepunk move Ash Loft --spend 1 --dice 5"
    assert not gm.result(f"{line} --what-if")["moved"]
    assert "Hatch" not in gm.text("show --as Ash")
    gm("set Hatch hidden false")
    assert gm.result(line)["moved"]


def move(gm, faces):
    gm("set Ash pool 6")
    return gm.result(f"flamepunk move Ash Stair --spend {faces.count(',') + 1} --dice {faces}")


@pytest.mark.parametrize(("faces", "more"), [("1,2", 1), ("1,3,3,4", 2), ("1,1,1,2", 3)])
def test_a_failure_hardens_the_retry_until_it_succeeds(gm, faces, more):
    move(gm, faces)
    assert move(gm, "5,5,5,5")["hits"] == 4 - more
    assert gm.show("Ash")["retries"] == []


@pytest.mark.parametrize(("stack", "more"), [("false", 2), ("true", 2 + 1)])
def test_a_second_failure_never_makes_it_easier(gm, stack, more):
    gm(f"rules set retries_stack {stack}")
    move(gm, "1,3,3,4")
    move(gm, "1,5,6")
    move(gm, "6")
    assert [retry["defence"] for retry in gm.show("Ash")["retries"]] == [more]


def test_the_same_words_are_a_retry_however_they_are_typed(gm):
    gm("flamepunk act Ash 'Pick a lock' --spend 1 --defence 0 --dice 1")
    assert (
        gm.result("flamepunk act Ash 'pick a LOCK' --spend 2 --defence 0 --dice 6,6")["hits"] == 1
    )


def test_returning_costs_one_die_and_no_roll(gm):
    assert gm("flamepunk return Ash")["rolls"] == []
    ash = gm.show("Ash")
    assert (ash["status"], ash["pool"], ash["at"]) == ("in body", 5, None)
    assert gm.result("flamepunk status")["next"] == ["Guard"]
    assert "not in Flamespace" in gm.refused("flamepunk move Ash Stair --spend 1")
    assert gm.result("flamepunk enter Ash") == {"at": "Porch"}
    assert gm.show("Ash")["pool"] == 5


def test_the_pathstone_must_cover_the_body(gm):
    gm("set Ash at Stair")
    assert "does not cover" in gm.refused("flamepunk return Ash")
    assert "already in" in gm.refused("flamepunk enter Ash")
    assert "Only a blazer" in gm.refused("flamepunk return Imp")
    gm("add entity Birch")
    assert "no aura zone" in gm.refused("flamepunk enter Birch")
    gm("set Birch body=Loft,Roof")
    assert "Loft and Roof" in gm.refused("flamepunk enter Birch --at Porch")
    assert gm.pending("flamepunk enter Birch")["options"] == ["Loft", "Roof"]
    assert gm.result("answer Roof") == {"at": "Roof"}


def test_entering_can_be_given_a_cost(gm):
    gm("add entity Birch body=Porch")
    assert "costs 5" in gm.refused("flamepunk enter Birch --rule entry_cost=5")
    gm("flamepunk enter Birch --rule entry_cost=1")
    assert gm.show("Birch")["pool"] == 3


@pytest.mark.parametrize(
    ("faces", "learned"), [("5,6", {"Shade": "The key is under the mat."}), ("1,6", {})]
)
def test_reading_a_ghost(gm, faces, learned):
    gm(f"flamepunk read Ash Shade --spend 2 --dice {faces}")
    assert gm.show("Ash")["learned"] == learned


def test_only_the_right_kind_in_the_same_node(gm):
    assert "Only ghosts" in gm.refused("flamepunk read Ash Guard --spend 1")
    assert "Only elementals" in gm.refused("flamepunk control Ash Shade --spend 1")
    assert "distal" in gm.refused("flamepunk control Ash Imp --spend 1")
    gm("set Shade at Stair")
    assert "proximal" in gm.refused("flamepunk read Ash Shade --spend 1")


@pytest.mark.parametrize("end", ["flamepunk return Ash", "set Ash will 0", "remove Ash"])
def test_control_lasts_while_the_controller_is_in_flamespace(gm, end):
    gm("set Imp at=Porch resistance=1")
    gm("flamepunk control Ash Imp --spend 3 --dice 5,5,6 --orders Fetch")
    gm("set Imp at Roof")
    assert (gm.show("Imp")["controller"], gm.show("Imp")["orders"]) == ("Ash", "Fetch")
    gm("set Ash pool 6")
    gm(end)
    assert gm.show("Imp")["controller"] is None


def test_an_elemental_in_the_world_is_reached_through_its_aura_zone(gm):
    gm("add entity Spark kind=elemental zone=Stair defence=1 resistance=1")
    assert "aura zone" in gm.refused("flamepunk control Ash Spark --spend 3")
    gm("set Ash at Stair")
    assert gm.result("flamepunk control Ash Spark --spend 3 --dice 5,5,6")["hits"] == 1
    assert gm.show("Spark")["controller"] == "Ash"


@pytest.mark.parametrize(
    ("size", "defence"), [("bonfire", 0), ("hearth", 1), ("torch", 2), ("candle", 3), ("match", 5)]
)
def test_a_smaller_flame_is_harder(gm, size, defence):
    spied = gm.result(f"flamepunk spy Ash --size {size} --spend 6 --dice 6,6,6,6,6,6")
    assert spied["hits"] == 6 - defence


def test_a_flame_with_a_sheet(gm):
    assert "only from Loft" in gm.refused("flamepunk spy Ash Stub --spend 1")
    assert "not both" in gm.refused("flamepunk spy Ash Grate --size match --spend 1")
    gm("flamepunk spy Ash Grate --spend 1 --dice 5 --rule flames.hearth=0")
    assert gm.show("Ash")["learned"] == {"Grate": "An empty chair."}


def test_the_gm_is_asked_for_what_only_the_gm_may_set(gm):
    assert gm.pending("flamepunk spy Ash --spend 1")["who"] == "GM"
    gm("cancel")
    assert gm.pending("flamepunk act Ash 'Pick a lock' --spend 2")["who"] == "GM"
    assert gm.result("answer 1 --dice 6,6")["level"] == 1


def test_the_world_is_affected_only_in_the_nodes_own_aura_zone(gm):
    line = "flamepunk act Ash 'Light a lamp' --spend 1 --defence 0 --dice 5 --at"
    assert "aura zone" in gm.refused(f"{line} Stair")
    assert gm.result(f"{line} Porch")["success"]


def test_a_rename_does_not_wipe_a_failure(gm):
    gm("flamepunk read Ash Shade --spend 2 --dice 1,2")
    gm("set Shade name=Wisp")
    gm("set Ash pool 6")
    assert gm.result("flamepunk read Ash Wisp --spend 3 --dice 5,5,5")["hits"] == 3 - 1 - 1


def test_what_is_learned_is_filed_under_the_name_that_was_known(gm):
    gm("set Shade alias=Whisper")
    gm("flamepunk read Ash Shade --spend 2 --dice 5,5")
    assert "Shade" not in gm.text("show Ash --as Ash")


@pytest.mark.parametrize(("deed", "foe"), [("read", "Shade"), ("control", "Imp")])
def test_a_reflex_answers_reading_and_controlling(gm, deed, foe):
    gm(f"set {foe} at=Porch defences=Shroud")
    line = f"flamepunk {deed} Ash {foe} --spend 3 --dice 1,5,6"
    assert gm.result(f"{line} --what-if --rule any_reflex=false")["success"]
    assert "advised" in gm.pending(line)["hints"]["Shroud"]
    assert not gm.result("answer auto")["success"]
    assert gm.show(foe)["pool"] == 3
