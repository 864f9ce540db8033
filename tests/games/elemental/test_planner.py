import math

import pytest

from dantian.seat import Campaign, Play


def at_least(needed, dice, chance=0.5):
    return sum(
        math.comb(dice, n) * chance**n * (1 - chance) ** (dice - n) for n in range(needed, dice + 1)
    )


@pytest.mark.parametrize(
    ("spell", "needed"),
    [
        ("", 1),
        ("--block 2x3x3", 2),
        ("--block 2x3x3 --form stone", 3),
        ("--block 2x3x3 --form stone --rule form_cost=2", 4),
        ("--block 2x2x2 --dispersed", 1),
        ("--matter 4", 5),
        ("--around Guard", 2),
        ("--around Guard --block 2x3x3", 2),
        ("--around Guard --block 4x4x3", 3),
        ("--around Guard --block 3x4.25", 3),
        ("--around Pony", 2),
        ("--around Hippo", 4),
        ("--beside Watch", 1),
        ("--around Watch", 3),
        ("--at Guard --at Archer", 3),
        ("--at Guard --at Guard", 2),
        ("--around Guard --around Pony", 4),
        ("--around Guard --around Hippo", 5),
        ("--at Guard --link Archer --link Pony", 4),
        ("--at Guard --delivery fired", 3),
        ("--at Watch --spare Bo", 4),
        ("--zone", 11),
        # Seven successes give 32, and 48 dispersed; six give 42, short of a zone's 44.
        ("--zone --dispersed", 1 + 7),
        ("--around Guard --link Hippo", 1 + 3 + 1),
        ("--around Hippo --link Guard", 1 + 3 + 1),
        ("--at Guard --link Hippo --rule links_by_size=false", 3),
        ("--beside Hippo", 4),
        ("--beside Hippo --rule beside_by_size=true", 1 + 3),
    ],
)
def test_the_successes_that_a_spell_needs_and_their_chance(gm, spell, needed):
    plan = gm.result(f"elemental plan Ana earth {spell}")
    assert (plan["dice"], plan["needed"]) == (8, needed)
    assert plan["chance"] == pytest.approx(at_least(needed, 8))


@pytest.mark.parametrize(
    ("rating", "dice"),
    [(1, 9), (4, 12), ("balanced", 8), ("subordinate", 6), ("inferior", 4), ("impotent", 2)],
)
def test_each_rating_changes_the_pool(gm, rating, dice):
    gm(f"elemental rate earth {rating}")
    gm("elemental source earth plentiful --brought-by Ana")
    assert gm.result("elemental plan Ana earth")["dice"] == dice


@pytest.mark.parametrize(
    ("rank", "characteristic", "dice"), [("basic", -2, 2), ("advanced", 0, 5), ("master", 3, 9)]
)
def test_a_pool_from_rank_and_characteristic(gm, rank, characteristic, dice):
    gm("set Bo", f'creates.air={{ rank = "{rank}", characteristic = {characteristic} }}')
    assert gm.result("elemental plan Bo air")["dice"] == dice


def test_modifiers_are_itemised(gm):
    told = gm.text("elemental plan Ana earth --modifier wounded=-3 --modifier amulet=1")
    assert "8 skill - 3 wounded + 1 amulet = 6 dice" in told


def test_the_die_is_a_house_rule(gm):
    plan = gm.result("elemental plan Ana earth --matter 2 --rule die_sides=10 --rule success_on=8")
    assert plan["chance"] == pytest.approx(at_least(3, 8, 0.3))
    assert "never shows 7" in gm.refused("rules set success_on 7")


def test_combined_elements_roll_the_smaller_pool_after_dominance(gm):
    steam = "elemental plan Ana water --with fire --form steam"
    assert gm.result(steam)["dice"] == 6
    assert gm.result(f"{steam} --rule combined_pool=larger")["dice"] == 14
    gm("set Ana creates.fire=7")
    gm("elemental rate fire inferior")
    assert gm.result(steam)["dice"] == 3


def test_the_chance_to_hit_agrees_with_arithmetic_and_with_the_odds_of_casting(gm):
    # Two successes pay for the spell. A third beats no defence, and a fourth beats Pony's one die.
    chance = (at_least(3, 8) + at_least(4, 8)) / 2
    attack = "Ana earth --at Pony --delivery thrown --as Ana"
    assert gm.result(f"elemental plan {attack}")["lands"] == {"Pony": pytest.approx(chance)}
    odds = gm.odds(f"elemental cast {attack}")
    assert odds["hit"]["distribution"]["Pony"] == pytest.approx(chance)


def test_the_planner_warns_that_earth_will_not_stand(gm):
    assert "form stone" in gm.text("elemental plan Ana earth --around Guard")


def test_the_planner_shows_what_a_better_roll_buys(gm):
    assert "0.5 x 9.5 x 2" in gm.text("elemental plan Ana earth --wall 0.5x2")


@pytest.mark.parametrize(
    "spell",
    [
        "--form stone --wall 0.5x2 --matter 2",
        "--form stone --wall 0.5x9.5x2",
        "--form stone --around Watch",
        "--at Pony --delivery fired --matter 3",
        "--matter 4",
    ],
)
def test_a_plan_and_the_odds_of_casting_give_one_figure(gm, spell):
    plan = gm.result(f"elemental plan Ana earth {spell}")
    created = gm.odds(f"elemental cast Ana earth {spell}")["created"]["distribution"]["true"]
    assert created == pytest.approx(plan["chance"]) == at_least(plan["needed"], 8)


def test_a_player_can_cast_what_they_planned(gm):
    gm("set Guard alias=Stranger")
    spell = {"caster": "Ana", "element": "earth", "at": ["Stranger"], "ball": "1/3", "matter": 1}
    with Campaign.open(gm.path) as campaign:
        seat = campaign.seat("Ana")
        call = seat.request(Play("elemental.plan", spell)).json()["result"]["cast"]
        assert seat.request(Play(**call)).json()["title"] == "Ana creates earth thrown at Stranger"


def test_only_the_options_that_apply_are_offered(gm):
    with Campaign.open(gm.path) as campaign:
        seat = campaign.seat("Bo")

        def legal(field, **args):
            given = {"caster": "Bo", "element": "air", **args}
            return [value.label for value in seat.legal_values("elemental.cast", given, field)]

        assert legal("element") == ["air"]
        assert legal("delivery", at=["Watch"]) == ["thrown", "fired", "enveloping"]
        assert legal("sealed", beside=["Guard"]) == legal("delivery", around=["Guard"]) == []
        assert {"cold", "cohesion"} <= set(legal("form"))
        assert not {"stone", "hot"} & set(legal("form"))
        labels = [offer.label for offer in seat.offers().offers]
    assert {"Cast: air, at Guard", "Attack: Guard"} <= set(labels)


def test_attacks_leave_room_for_the_other_uses_of_matter(gm):
    gm("copies Guard 12")
    with Campaign.open(gm.path) as campaign:
        labels = {offer.label for offer in campaign.seat("Ana").offers().offers}
    assert {f"Cast: earth, {how} Guard" for how in ("at", "around", "beside")} <= labels
