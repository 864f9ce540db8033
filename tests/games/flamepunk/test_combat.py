import pytest


def attack(gm, trait, faces, options="--choose none"):
    spend = faces.count(",") + 1
    return gm.result(f"flamepunk attack Ash Guard {trait} --spend {spend} --dice {faces} {options}")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Ash Imp Jab", "distal"),
        ("Ash Ash Jab", "themself"),
        ("Ash Guard Club", 'no trait "Club"'),
        ("Guard Ash Club", "not Guard's turn"),
        ("Ash Guard Jab --block Loft", "No pathway"),
        ("Ash Guard Jab --block Stair --effect trip", "one improvised effect"),
        ("Ash Guard Jab --cinematic", "--effect"),
    ],
)
def test_refusals(gm, words, reason):
    assert reason in gm.refused(f"flamepunk attack {words} --spend 1")


def test_no_attack_untrained_or_next_door(gm):
    gm("set Imp at Stair")
    assert "proximal" in gm.refused("flamepunk attack Ash Imp Jab --spend 1")
    gm("remove Ash attacks")
    assert "none yet" in gm.refused("flamepunk attack Ash Jab Guard --spend 1")


def test_training_sets_the_hit_target(gm):
    assert attack(gm, "Sure", "4,4")["damage"] == 4
    assert gm.show("Guard")["will"] == 6


def test_the_defender_chooses_one_defence_after_the_roll(gm):
    asked = gm.pending("flamepunk attack Ash Guard Jab --spend 4 --dice 5,5,6,6")
    assert (asked["who"], asked["options"]) == ("Guard", ["Shield", "Wall", "none"])
    assert gm.result("answer Shield --choose Shield")["damage"] == 2
    assert (gm.show("Guard")["pool"], gm.show("Guard")["will"]) == (4, 8)


def test_only_what_the_pool_can_pay_for_is_offered(gm):
    gm("set Guard pool 2")
    assert gm.pending("flamepunk attack Ash Guard Jab --spend 1")["options"] == ["Shield", "none"]


def test_a_standing_answer(gm):
    gm("set Guard standing.defence Wall")
    assert attack(gm, "Jab", "5", "")["defence"] == "Wall"


def test_a_defender_may_name_the_dice(gm):
    gm("set Guard picks_dice true")
    asked = gm.pending("flamepunk attack Ash Guard Jab --spend 4 --dice 1,2,5,6 --choose Shield")
    assert (asked["who"], asked["options"]) == ("Guard", ["1", "2", "5", "6"])
    assert gm.result("answer 1 --choose 6")["damage"] == 1


@pytest.mark.parametrize(
    ("rule", "damage", "pool"),
    [("defence_cost=1", 4, 5), ("defence_cost=2", 4, 4), ("defence_removes=2", 1, 5)],
)
def test_a_plain_defence_costs_one_and_removes_one(gm, rule, damage, pool):
    gm("set Guard focus=7 pool=7")
    line = f"flamepunk attack Guard Ash Club --spend 3 --dice 5,5,5 --choose Duck --rule {rule}"
    assert (gm.result(line)["damage"], gm.show("Ash")["pool"]) == (damage, pool)


def test_a_defence_needs_a_trait(gm):
    line = "flamepunk attack Ash Shade Jab --spend 1 --dice 5"
    assert gm.result(f"{line} --what-if")["defence"] == "none"
    assert gm.pending(f"{line} --rule untrained_defence=true")["options"] == ["Dodge", "none"]


@pytest.mark.parametrize(("rule", "damage"), [("dice", 1), ("damage", 3)])
def test_resistance_is_free_and_stacks(gm, rule, damage):
    gm("set Guard resistance 1")
    struck = attack(gm, "Jab", "5,5,5,5", f"--choose Shield --rule resistance={rule}")
    assert (struck["damage"], gm.show("Guard")["pool"]) == (damage, 4)


@pytest.mark.parametrize(
    ("order", "damage"),
    [
        ("add-multiply-deduct", (4 + 1) * 2 - 3),
        ("multiply-add-deduct", 4 * 2 + 1 - 3),
        ("add-deduct-multiply", (4 + 1 - 3) * 2),
    ],
)
def test_damage_traits(gm, order, damage):
    gm("set Guard deduct 3")
    assert (
        attack(gm, "Spear", "5,5", f"--choose none --rule damage_order={order}")["damage"] == damage
    )


def test_a_miss_adds_nothing_and_a_deduction_never_heals(gm):
    gm("set Guard will 5")
    assert attack(gm, "Spear", "1")["damage"] == 0
    gm("set Guard deduct 3")
    assert attack(gm, "Jab", "5")["damage"] == 0
    assert gm.show("Guard")["will"] == 5


@pytest.mark.parametrize(("rule", "damage"), [("false", 4), ("true", 1)])
def test_an_attack_after_a_miss(gm, rule, damage):
    gm(f"rules set retry_attacks {rule}")
    attack(gm, "Jab", "1")
    assert attack(gm, "Jab", "5,5")["damage"] == damage


def test_a_blazer_at_no_will_is_banished(gm):
    assert attack(gm, "Spear", "5,5")["out"]
    guard = gm.show("Guard")
    assert (guard["will"], guard["status"], guard["at"]) == (0, "banished", None)
    assert "banished" in gm.refused("flamepunk enter Guard")
    assert "banished" in gm.refused("flamepunk attack Ash Guard Jab --spend 1")
    assert "blazer" in gm.refused("flamepunk fate Guard Gone")
    gm("set Guard will 3")
    assert gm.result("flamepunk enter Guard") == {"at": "Porch"}


def test_the_gm_names_the_fate_of_other_kinds(gm):
    assert "still has 4 Will" in gm.refused("flamepunk fate Shade Scattered")
    gm("flamepunk attack Ash Shade Jab --spend 2 --dice 5,5")
    gm("flamepunk fate Shade Scattered")
    gm("flamepunk next round")
    shade = gm.show("Shade")
    assert (shade["status"], shade["fate"], shade["pool"]) == ("out", "Scattered", 0)


@pytest.mark.parametrize(
    ("faces", "answer", "pool"),
    [("6,6,5", "none", 3), ("6,6,6", "Shield", 3), ("5,5", "none", 5), ("6,6,6,6,6,6", "none", 0)],
)
def test_slowdown_takes_a_die_for_each_six_left(gm, faces, answer, pool):
    attack(gm, "Drag", faces, f"--choose {answer}")
    assert (gm.show("Guard")["pool"], gm.show("Guard")["will"]) == (pool, 10)


@pytest.mark.parametrize(
    "edit", ["rules set slowdown_damage true", "set Ash attacks.Drag.damage true"]
)
def test_slowdown_can_deal_damage(gm, edit):
    gm(edit)
    struck = attack(gm, "Drag", "6,6")
    assert (struck["damage"], struck["slowed"]) == (4, 2)


@pytest.mark.parametrize(
    ("options", "uses", "raised"),
    [
        ("--cinematic", 0, 1),
        ("--no-cinematic", 0, 2),
        ("--choose cinematic", 1, 2),
        ("--choose advantage", 2, 4),
        ("--raise 3", 2, 3),
        ("--cinematic --rule cinematic_raise=0", 0, 0),
        ("--no-cinematic --rule advantage_raise=3", 0, 3),
        ("--cinematic --rule repeat_raise=2", 2, 5),
    ],
)
def test_an_improvised_effect_raises_the_defence(gm, options, uses, raised):
    gm(f"set Ash tricks.trip {uses}")
    struck = attack(gm, "Jab", "5,5,5,5,5,5", f"--effect Trip {options} --choose none")
    assert struck["hits"] == 6 - raised
    assert gm.show("Ash")["tricks"] == {"trip": uses + 1}
    assert gm.show("Guard")["conditions"] == ["Trip"]


@pytest.mark.parametrize(("rule", "damage"), [("true", 1), ("false", 0)])
def test_an_effect_and_damage(gm, rule, damage):
    options = f"--effect trip --cinematic --choose none --rule effect_damage={rule}"
    assert attack(gm, "Jab", "5,5", options)["damage"] == damage


BLOCK = "--block Stair --cinematic --choose none"
ESCAPE = "flamepunk move Guard Stair --spend 1 --dice 5"


def test_a_failed_block_stops_no_one(gm):
    attack(gm, "Jab", "1,5", BLOCK)
    assert gm.result(ESCAPE)["moved"]


def test_a_block_stops_that_foe_alone_round_after_round(gm):
    attack(gm, "Jab", "5,5", BLOCK)
    assert "Ash blocks" in gm.refused(ESCAPE)
    gm("flamepunk next round")
    assert "already keeps" in gm.refused(f"flamepunk attack Ash Guard Jab --spend 1 {BLOCK}")
    gm("flamepunk set-aside Ash")
    assert "Ash blocks" in gm.refused(ESCAPE)
    gm("set Imp at=Porch focus=9 pool=9")
    assert gm.result("flamepunk move Imp Stair --spend 1 --dice 5")["moved"]


@pytest.mark.parametrize(
    "end",
    [
        "flamepunk move Ash Stair --spend 1 --dice 5",
        "flamepunk return Ash",
        "set Ash at Stair",
        "set Ash will 0",
        "flamepunk next round --rule brief_blocks=true",
        "remove Guard",
    ],
)
def test_a_block_ends(gm, end):
    attack(gm, "Jab", "5,5", BLOCK)
    gm("set Ash pool 6")
    assert gm.show("Ash")["blocks"] == [{"foe": "Guard", "exit": "Stair", "at": "Porch"}]
    gm(end)
    assert gm.show("Ash")["blocks"] == []


def test_banishing_the_blocker_opens_the_way(gm):
    attack(gm, "Jab", "5,5", BLOCK)
    gm("flamepunk attack Guard Ash Club --spend 4 --dice 5,5,5,5 --choose none")
    gm("flamepunk set-aside Imp")
    assert gm.result(ESCAPE)["moved"]


def test_slowdown_without_a_six_takes_nothing(gm):
    told = gm.text("flamepunk attack Ash Guard Drag --spend 2 --dice 5,5 --choose none")
    assert "Slowdown takes no dice" in told
    assert gm.show("Guard")["pool"] == 5


@pytest.mark.parametrize(("faces", "moved"), [("5,5,5", False), ("5,5,5,5", True)])
def test_a_table_may_let_a_block_be_forced(gm, faces, moved):
    attack(gm, "Jab", "5,5", BLOCK)
    escape = f"move Guard Stair --spend {faces.count('5')} --dice {faces} --rule blocks_hold=false"
    assert gm.result(f"flamepunk {escape}")["moved"] == moved


@pytest.mark.parametrize(
    ("ends", "unit", "will"),
    [("healed", "fight", 0), ("fight", "round", 0), ("fight", "fight", 1), ("round", "round", 1)],
)
def test_when_a_banishment_ends_is_a_house_rule(gm, ends, unit, will):
    attack(gm, "Spear", "5,5")
    gm(f"flamepunk next {unit} --rule banishment_ends={ends}")
    assert gm.show("Guard")["will"] == will


def test_healing_stops_at_full_will_and_takes_the_party(gm):
    gm("add entity Birch player=true at=Porch")
    gm("flamepunk damage party 12")
    assert gm.result("flamepunk heal Ash 99") == {"will": 12}
    gm("flamepunk heal party 2")
    assert (gm.show("Birch")["will"], gm.result("flamepunk enter Birch")) == (2, {"at": "Porch"})
