import pytest

from dantian.errors import Illegal


@pytest.fixture
def laid(gm):
    gm("seln deploy Ada Snare --zone Bridge --totals 15,20 --choose 20")
    return gm


def traps(gm):
    return gm("show")["traps"]


def test_deploying_uses_the_trap_up_and_assigns_the_two_results(gm):
    assert "no trap" in gm.refused("seln deploy Ada Ring")
    assert gm.pending("seln deploy Ada Snare --totals 15,20")["options"] == ["15", "20"]
    assert gm.result("answer 15") == {"stealth": 15, "defense": 20}
    assert "does not hold" in gm.refused("seln deploy Ada Snare")


@pytest.mark.parametrize(
    ("totals", "triggered", "damage"),
    [("15,3", True, 4), ("19,3", True, 4), ("20", True, 0), ("25", False, 0)],
)
def test_walking_into_a_trap(laid, totals, triggered, damage):
    result = laid.result(f"seln move Foe bridge --totals {totals}")
    assert (result["triggered"] == ["Snare"], result["damage"]) == (triggered, damage)
    assert laid.show("Foe")["aura"] == 5 - damage
    assert len(traps(laid)) == (not triggered)


def test_a_side_steps_around_its_own_trap(laid):
    assert laid("seln move Bo Bridge")["rolls"] == []
    careless = "seln move Ada Bridge --totals 20 --rule known_traps_are_avoided=false"
    assert laid.result(careless)["dodged"] == ["Snare"]


def test_a_conditional_trap_waits_for_the_storyteller(laid):
    laid("set 'Snare at Bridge' effect.condition=running")
    assert "must be in the trap's zone" in laid.refused("seln spring Snare Foe")
    assert laid.result("seln move Foe Bridge")["triggered"] == []
    assert laid.result("seln spring Snare Foe --totals 4,6") == {"triggered": True, "damage": 7}


@pytest.mark.parametrize(
    ("line", "dice", "aura"), [("note waits", "--dice 2", 2), ("seln move Foe Road", "", 5)]
)
def test_a_delayed_trap_catches_a_victim_who_stays(gm, line, dice, aura):
    gm("seln deploy Ada Snare --zone Bridge --delay 2 --totals 20,20")
    gm("seln move Foe Bridge --totals 4")
    assert gm("seln next turn")["rolls"] == []
    gm(line)
    gm(f"seln next turn {dice}")
    assert (gm.show("Foe")["aura"], traps(gm)) == (aura, [])


@pytest.mark.parametrize(
    ("totals", "damage", "remains", "recovered"),
    [
        ("10,1", 2, False, False),
        ("14", 0, True, False),
        ("15", 0, False, False),
        ("20", 0, False, True),
    ],
)
def test_disarming(laid, totals, damage, remains, recovered):
    assert "not detected" in laid.refused("seln disarm Foe Snare")
    laid("seln move Foe Bridge --totals 25")
    assert laid.result(f"seln disarm Foe Snare --totals {totals}")["damage"] == damage
    assert (bool(traps(laid)), "Snare" in laid.show("Foe")["items"]) == (remains, recovered)
    if remains:
        assert "cannot be safely disarmed" in laid.refused("seln disarm Foe Snare")
    if recovered:
        assert laid.result("seln deploy Foe Snare --totals 9,9")["stealth"] == 9


def test_a_restraint_can_be_a_traps_effect(laid):
    laid("set 'Snare at Bridge' effect.restraint=Cuff")
    laid("seln move Foe Bridge --totals 4,1")
    assert [bond["item"] for bond in laid.show("Foe")["restraints"]] == ["Cuff"]


def bind(gm, who, *elements):
    for element in elements:
        gm(f"seln restrain {who} Cuff --element {element}")


def test_a_restraint_bites_on_every_roll_and_locks_the_chakra(gm):
    gm("seln sync Ada Ring air")
    bind(gm, "Ada", "air")
    assert gm.result("seln challenge Ada air --difficulty 9 --totals 10")["total"] == 8
    assert gm.result("seln challenge Ada fire --difficulty 9 --totals 10")["total"] == 10
    assert "locks" in gm.refused("seln unsync Ada Ring")
    assert "locks" in gm.refused("seln sync Ada Spark air")


def test_four_restraints_stop_all_actions_and_one_stops_the_weak(gm):
    bind(gm, "Ada", "air", "water", "earth", "fire")
    assert "all four" in gm.refused("seln remove-restraint Ada --element air")
    assert "say which" in gm.refused("seln remove-restraint Bo --at Ada")
    gm("set Foe might=weak")
    gm("seln restrain Foe Cuff --element air")
    assert "weak" in gm.refused("seln wear-down Foe")


def test_only_the_strongest_weaken_and_burn_out(gm):
    bind(gm, "Foe", "air")
    assert "Only the strongest" in gm.refused("seln burn-out Foe")
    gm("set Foe might=strongest")
    gm("seln burn-out Foe --weaken --rule weakening=1")
    (bond,) = gm.show("Foe")["restraints"]
    assert (bond["penalty"], bond["difficulty"]) == (1, 11)
    gm("seln burn-out Foe")
    assert "wears no restraint" in gm.refused("seln release Foe")


@pytest.mark.parametrize(
    ("total", "bound", "items"), [(7, 1, []), (11, 1, []), (12, 0, []), (17, 0, ["Cuff"])]
)
def test_removing_a_restraint(gm, total, bound, items):
    gm("seln restrain Bo Cuff --element air --by Ada")
    assert gm.result(f"seln remove-restraint Bo --totals {total}")["difficulty"] == 12
    assert (len(gm.show("Bo")["restraints"]), gm.show("Bo")["items"]) == (bound, items)
    assert "Cuff" not in gm.show("Ada")["items"]


def test_a_restraints_own_numbers_beat_the_house_rule(gm):
    gm("seln restrain Bo Cuff --element air --rule restraint_difficulty=10")
    gm("set Cuff restraint.element=fire restraint.difficulty=7 restraint.penalty=4")
    gm("seln restrain Bo Cuff")
    bonds = [(b["element"], b["penalty"], b["difficulty"]) for b in gm.show("Bo")["restraints"]]
    assert bonds == [("air", 2, 20), ("fire", 4, 7)]


def test_wearing_down_and_the_reset_by_a_new_restraint(gm):
    bind(gm, "Bo", "air")
    assert "ally" in gm.refused("seln wear-down Foe --at Bo")
    assert gm.result("seln wear-down Bo --dice 1,2")["left"] == 2
    assert gm.result("seln wear-down Ada --at Bo")["left"] == 1
    bind(gm, "Bo", "fire")
    assert [gm.result("seln wear-down Bo --element air")["left"] for _ in range(3)] == [2, 1, 0]
    assert [bond["element"] for bond in gm.show("Bo")["restraints"]] == ["fire"]


def test_only_a_side_that_can_act_sheds_its_restraints(gm):
    gm("set Foe might=weak")
    gm("set Bo might=weak")
    bind(gm, "Foe", "air")
    bind(gm, "Bo", "air")
    gm("seln next scene")
    assert (len(gm.show("Bo")["restraints"]), len(gm.show("Foe")["restraints"])) == (0, 1)


def test_harder_restraints(gm):
    bind(gm, "Bo", "air", "earth")
    line = "seln remove-restraint Ada --at Bo --after-combat --totals 4 --element"
    assert "harder restraints" in gm.refused(line, "air")
    gm("rules set harder_restraints true")
    gm("seln next scene")
    assert gm.result(line, "air")["total"] == 20
    gm("set Ada ki.fire=2d6")
    assert gm.result(line, "earth")["stuck"] is True
    assert "stuck" in gm.refused("seln remove-restraint Bo")
    assert "stuck" in gm.refused("seln wear-down Bo")
    gm("seln release Bo")
    assert gm.show("Bo")["restraints"] == []


def test_a_restraint_that_outlasts_the_scene_allows_only_the_one_try(gm):
    gm("rules set harder_restraints true")
    gm("set Bo ki.fire=2d6")
    bind(gm, "Bo", "air")
    assert "one try left" in gm.text("seln next scene")
    assert "one try" in gm.refused("seln wear-down Bo")
    result = gm.result("seln remove-restraint Bo --totals 2")
    assert (result["total"], result["stuck"]) == (6, True)


@pytest.mark.parametrize(("lowers", "standard"), [("true", 18), ("false", 20)])
def test_a_restraint_lowers_the_standard_value(gm, lowers, standard):
    gm(f"rules set restraints_lower_standard {lowers}")
    bind(gm, "Foe", "fire")
    assert gm.result("seln challenge Ada --against Foe --totals 9")["difficulty"] == standard
    assert gm.result("seln challenge Foe --difficulty 9 --totals 9")["total"] == 7


def test_a_fire_restraint_hinders_synthesis(gm):
    bind(gm, "Ada", "fire")
    assert "has 18" in gm.refused("seln synthesize Ada Lamp")


@pytest.mark.parametrize(("afar", "left"), [("true", 0), ("false", 1)])
def test_a_captive_is_freed_by_an_ally_elsewhere(gm, afar, left):
    gm("set Bo might=weak zone=Cell")
    bind(gm, "Bo", "air")
    gm(f"seln next scene --rule freed_from_afar={afar}")
    assert len(gm.show("Bo")["restraints"]) == left


@pytest.mark.parametrize("damage", ["3", "0d6+3"])
def test_a_trap_can_deal_flat_damage(laid, damage):
    laid(f"set 'Snare at Bridge' effect.damage={damage}")
    assert laid.result("seln move Foe Bridge --totals 4")["damage"] == 3


def test_a_traps_damage_is_itemised(laid):
    assert "Damage: 2 + 1 = 3" in laid.text("seln move Foe Bridge --totals 4,2")


def test_a_lit_trap_is_not_sprung_again(gm):
    gm("seln deploy Ada Snare --zone Bridge --delay 2 --totals 20,20")
    gm("seln move Foe Bridge --totals 4")
    assert "already triggered" in gm.refused("seln spring Snare Foe")


def test_a_near_miss_of_a_known_zone_is_asked_about(gm):
    gm("seln deploy Ada Snare --zone 'Mill Race' --totals 20,20")
    for who, zone in (("Foe", "Millrace"), ("Bo", "Mill Rase"), ("Bo", "Raod")):
        assert "Did you mean" in gm.refused(f"seln move {who}", zone)
    assert gm.result("seln move Foe 'Mill Rase' --new")["triggered"] == []
    assert gm.result("seln move Foe 'Mill Race 2'")["zone"] == "Mill Race 2"


def test_no_spelling_slips_past_a_secret_trap_or_gives_it_away(gm, player):
    gm("seln deploy Foe Pit --zone 'Mill Race' --totals 40,40")
    assert "Did you mean" in gm.refused("seln move Bo Millrace")
    assert "Mill Race" not in str(player("Bo", "move", zone="Mill Rase"))
    assert "and not Mill Race" in gm.text("log -n 1")
    gm("undo")
    gm("set Ada ki.fire=1d4")
    assert player("Ada", "move", zone="Millrace")["result"]["triggered"] == ["Pit"]


def test_a_player_wears_a_restraint_down_once_a_turn(gm, player):
    bind(gm, "Bo", "air")
    gm("seln wear-down Bo --dice 4,4")
    gm("seln next turn")
    assert player("Bo", "wear-down")["result"]["left"] == 6
    for action in ("wear-down", "remove-restraint"):
        with pytest.raises(Illegal, match="this turn"):
            player("Bo", action)
    gm("seln next turn")
    assert player("Bo", "wear-down")["result"]["left"] == 5


def test_a_restraint_is_chosen_for_a_trap_and_comes_back_with_it(gm):
    line = "seln deploy Ada Snare --zone Bridge --totals 9,9"
    assert "no restraint" in gm.refused(line, "--element", "air")
    gm(line, "--restraint", "Cuff", "--element", "fire")
    assert "Cuff" not in gm.show("Ada")["items"]
    gm("seln move Foe Bridge --totals 4,1")
    assert [(b["item"], b["element"]) for b in gm.show("Foe")["restraints"]] == [("Cuff", "fire")]
    gm("undo")
    gm("seln move Bo Bridge")
    gm("seln disarm Bo Snare --totals 20")
    assert gm.show("Bo")["items"] == ["Snare", "Cuff"]


def test_how_long_a_failed_disarm_lasts(laid):
    laid("seln move Bo Bridge")
    laid("seln disarm Bo Snare --totals 14")
    laid("seln next day")
    assert "safely" in laid.refused("seln disarm Bo Snare")
    laid("seln next scene --rule 'unsafe_lasts=for the Scene'")
    assert laid.result("seln disarm Bo Snare --totals 15")["disarmed"] is True


def test_whether_the_fully_restrained_move(gm):
    bind(gm, "Ada", "air", "water", "earth", "fire")
    assert "all four" in gm.refused("seln move Ada Cave --rule bound_can_move=false")
    assert gm.result("seln move Ada Cave")["zone"] == "Cave"


def test_a_trap_that_waits_for_its_stealth_has_left_its_owners_hands(gm):
    gm.pending("seln deploy Ada Snare --totals 15,20")
    assert "does not hold" in gm.refused("seln deploy Ada Snare")
