"""A hero with pills, a ward and traits that turn on stress: their odds, and a foe to match."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from dantian.engine import Table
from dantian.engine.steps import Steps
from dantian.games.unending.combat.advice import guide_for
from dantian.games.unending.combat.guide import Guide
from dantian.games.unending.combat.lineup import Lineup, Plan
from dantian.games.unending.combat.odds.foresight import Foresight
from dantian.games.unending.combat.odds.outlook import outlook, outlook_by
from dantian.games.unending.combat.odds.playouts import correction
from dantian.games.unending.combat.odds.resolution import LADDER
from dantian.games.unending.combat.odds.solution import EXACT, Resolution, Solution
from dantian.games.unending.combat.odds.variants import Variants
from dantian.games.unending.sheets import Artist
from dantian.seat import Campaign, Play
from dantian.sheets.document import world_from


def fighter(name, anam, move):
    stated = {"damage_threshold": 5, "physical_boxes": 3, "anam_threshold": 12}
    return f"""
        [[artists]]
        name = "{name}"
        anam = {anam}
        attributes = {{ constitution = 4 }}
        techniques = {{ {move} = 1 }}
        attack = "8d10s7"
    """ + "".join(f'overrides.{k} = {{ value = {n}, why = "short" }}\n' for k, n in stated.items())


def technique(name, dice):
    return f"""
        [[techniques]]
        name = "{name}"
        type = "archer"
        grade = 3
        aspects = {{ wood = {dice} }}
        cost = 3
        phases = 1
    """


SHEETS = 'game = "unending"' + fighter("Ai", 6, "Dart") + fighter("Bao", 12, "Bolt")
SHEETS += technique("Dart", 14) + technique("Bolt", 14)
PEARLS = 'pills+={ name = "Pearl", aspect = "fire", grade = 1, count = 2 }'
SALVES = 'pills+={ name = "Salve", grade = 1, heals = 3, count = 2 }'


@pytest.fixture
def gm(start):
    return start(SHEETS)


def wins(gm, options="", method="exact"):
    odds = gm(f"unending duel Ai Bao --odds {options}")
    assert odds["method"] == method
    return odds["odds"]["winner"]["distribution"]["Ai"]


def trait(gm, effect):
    gm("unending trait gain Ai Knack", effect)


@pytest.mark.parametrize(
    ("pills", "same_as"),
    [
        (PEARLS, "anam=16"),  # Two pills of 5 anam.
        (SALVES, "overrides.physical_boxes.value=4"),  # 6 points clear one box of 5.
    ],
)
def test_pills_are_worth_what_they_give(gm, pills, same_as):
    plain = wins(gm)
    gm("set Ai", pills)
    with_pills = wins(gm)
    assert wins(gm, "--spare pills") == pytest.approx(plain)
    gm("undo")
    gm("set Ai", same_as)
    assert plain + 0.05 < with_pills == pytest.approx(wins(gm), abs=1e-9)


@pytest.mark.parametrize(
    "pill",
    [
        'name = "Boulder", aspect = "fire", grade = 3',  # 15 anam would overload a threshold of 12.
        'name = "Dab", grade = 1, heals = 4',  # It clears no box.
        'name = "Poison", grade = 1, effects = ["-3 dice on combat for this fight"]',
    ],
)
def test_a_pill_that_would_not_help_is_left_and_named(gm, pill):
    plain = wins(gm)
    gm("set Ai", f"pills+={{ {pill} }}")
    assert wins(gm) == pytest.approx(plain)
    assert "no use of" in gm("unending duel Ai Bao --odds")["policy"]


def test_an_effect_that_turns_on_stress_counts_just_when_it_holds(gm):
    gm("set Ai stress.physical=1")
    plain, values = wins(gm), {}
    for least in (1, 2, 3):
        trait(gm, f"+4 dice on combat while stress at least {least}")
        values[least] = wins(gm)
        gm("undo")
    trait(gm, "+4 dice on combat")
    assert values[1] == pytest.approx(wins(gm))
    assert values[1] - 0.02 > values[2] > plain + 0.02
    assert values[3] == pytest.approx(plain)  # The third box is the last.


@pytest.mark.parametrize("effect", ["+9 dice once per fight", "negate 1 box once per week"])
def test_limited_uses_can_be_left_out(gm, effect):
    plain = wins(gm)
    trait(gm, effect)
    assert wins(gm) - 0.02 > plain == pytest.approx(wins(gm, "--spare uses"))
    gm("set Ai standing.spend=no")
    assert wins(gm) == pytest.approx(plain)


@pytest.fixture
def hero(gm):
    gm("set Ai", PEARLS, SALVES)
    trait(gm, "+6 dice while stress at least 1 once per fight")
    gm("unending trait gain Ai Hide", "-1 damage taken while anam above 50%")
    gm("unending trait gain Ai Breath", "negate 1 box once per week")
    gm("set Bao techniques.Bolt.aspects.wood=23 anam=21")
    return gm


def test_a_hero_s_odds_agree_with_the_real_rules_played_out(hero):
    exact = wins(hero)
    played = wins(hero, "--simulate 200 --seed 1 --workers 1", "simulated")
    assert (0.2 < exact < 0.8, played) == (True, pytest.approx(exact, abs=0.1))


def test_a_group_with_a_hero_agrees_with_the_real_rules_played_out(start):
    gm = start(SHEETS + fighter("Cai", 9, "Bolt"))
    gm("set Ai", PEARLS, SALVES)
    trait(gm, "+4 dice on combat while stress at least 1")
    line = "unending duel Ai --against Bao --against Cai --workers 1 --seed 1"
    at_once, played = (
        gm(f"{line} {more}")["odds"]["winner"]["distribution"]["Ai"]
        for more in ("--simulate 2000", "--simulate 120 --rounds 999")
    )
    assert (0.2 < at_once < 0.9, played) == (True, pytest.approx(at_once, abs=0.13))


def test_play_takes_pills_only_when_told_to(gm):
    gm("set Ai", PEARLS)
    line = "unending duel Ai Bao --what-if --rounds 4 --totals 0,0,0,0,0,0,0,0"
    kept = gm.text(line)
    assert ("takes Pearl" in kept, "would take pills as needed" in kept) == (False, True)
    # 6 anam pays for two rounds. A pill then pays for the third, and leaves 2 for the next.
    assert "3, 4   Ai takes Pearl" in gm.text(f"{line} --spend")
    gm("set Ai standing.spend=yes")
    assert "takes Pearl" in gm.text(line)
    assert "takes Pearl" not in gm.text(f"{line} --spare pills")


def duel_of(gm, tactic=()):
    table = Table(world_from(gm.text("export")))
    fight = guide_for(table, tuple(table.all(Artist))).fight
    return Guide(Lineup.of(table, fight, Plan(tactic=tactic)), fight).start


@pytest.mark.parametrize(
    "tactic",
    [(), ("Ai: Dart only if we have the tempo", "Bao: greedy"), ("Bao: never Bolt at 1 box",)],
)
@pytest.mark.parametrize("resolution", [Resolution(2, (5, 7)), Resolution(2)])
def test_playouts_correct_a_coarse_solution(hero, tactic, resolution):
    start = duel_of(hero, tactic)
    exact = outlook_by(start, Solution.of(start, EXACT), LADDER[0]).chance
    coarse, rung = Solution.of(start, resolution), LADDER[-1]._replace(playouts=4_000)
    rough, better = (outlook_by(start, coarse, rung, corrected=each) for each in (False, True))
    assert abs(better.chance - exact) < min(max(abs(rough.chance - exact) / 2, 0.003), better.error)


def test_playouts_find_nothing_to_correct_in_an_exact_solution(hero):
    start = duel_of(hero)
    found = correction(Foresight(Solution.of(start, EXACT)), start, 200)
    assert (found.by, found.margin) == pytest.approx((0, 0), abs=1e-9)


@pytest.mark.parametrize("change", ["techniques.Bolt.aspects.wood=25", "anam=27", "hardness=1"])
def test_a_foe_who_differs_a_little_is_played_out_by_the_first_one_s_values(
    hero, monkeypatch, change
):
    monkeypatch.setattr("dantian.games.unending.combat.odds.variants._CHEAP", 0)
    first = duel_of(hero)
    hero("set Bao", change)
    exact = wins(hero)
    monkeypatch.setattr("dantian.games.unending.combat.odds.resolution.LADDER", LADDER[3:])
    variants = Variants(first, 10)
    seen = variants.outlook(duel_of(hero))
    assert abs(seen.chance - exact) < seen.error < abs(variants.first.chance - exact)


def test_pasted_plans_are_compared_by_their_names(gm):
    gm("set Ai", PEARLS)
    plans = "[X] Plan Thrift\n-[X] Never take Pearl\n[x] Plan: Long Game\n-[X] Take Pearl at 2 anam"
    at_once = ("--tactic", plans)
    line_by_line = [word for line in plans.splitlines() for word in ("--tactic", line)]
    for words in (at_once, line_by_line):
        ranking = gm.result("unending compare Ai Bao", *words)["ranking"]
        found = {entry["tactic"]: entry["wins"] for entry in ranking}
        assert found.keys() == {"best play", "Plan Thrift", "Plan: Long Game"}
        assert found["Plan Thrift"] == pytest.approx(wins(gm, "--spare pills"))
    assert '"Plan: Long Game" does best of the 2' in gm.text("unending compare Ai Bao", *at_once)


def test_a_foe_is_matched_to_the_hero_s_own_plan(gm):
    gm("set Ai", PEARLS)
    options = '--spare pills --tactic "yield at 2 boxes"'
    change = gm.result(f"unending match Ai Bao {options}")["changes"][0]
    gm(change["command"])
    assert wins(gm, options) == pytest.approx(change["chance"])
    assert wins(gm) > change["chance"] + 0.1


def test_match_says_when_greedy_picks_would_do_far_worse(start):
    # Greed spends all six anam on one throw of 15 dice, where two of 14 were to be had.
    gm = start(SHEETS + technique("Blast", 15).replace("cost = 3", "cost = 6"))
    assert "That takes best play" not in gm.text("unending match Ai Bao --chance 60")
    gm("set Ai techniques.Blast=1 anam=12")
    assert "That takes best play" in gm.text("unending match Ai Bao --chance 60")


def test_odds_say_who_has_an_extra_and_who_steps_up_first(start):
    gm = start(SHEETS + fighter("Cai", 9, "Bolt"))
    assert "hill=+2 dice for Bao." in gm.text("unending duel Bao Ai --modifier hill=+2 --odds")
    group = gm.text("unending duel Cai Ai --against Bao --simulate 50")
    assert ("Cai steps up first" in group, "This is with" in group) == (True, False)


def test_threads_get_the_answer_that_one_does(hero):
    start = duel_of(hero)
    alone = outlook_by(start, Solution.of(start, EXACT), LADDER[0]).chance
    with ThreadPoolExecutor(4) as threads:
        seen = list(threads.map(outlook.__wrapped__, [start] * 4))
    assert [each.chance for each in seen] == pytest.approx([alone] * 4, abs=1e-12)


def test_a_group_s_tactics_can_be_compared(start):
    gm = start(SHEETS + fighter("Cai", 9, "Bolt"))
    ranking = gm.result("unending compare Ai Cai --against Bao --tactic greedy")["ranking"]
    assert [(each["method"], 0 < each["error"] < 0.01) for each in ranking] == [
        ("simulated", True)
    ] * 2


def test_a_rough_first_answer_can_weigh_a_charm_that_hits_another_track(gm):
    gm(
        "set Ai",
        'charms+={ name = "Bell", charges = 1, attack = { type = "monk", dice = 9, grade = 3 } }',
    )
    play = Play("unending.duel", {"artists": ["Ai", "Bao"], "rounds": 3}, seed=1)
    with Campaign.open(gm.path) as campaign:
        assert campaign.seat().studies.in_steps(Steps()).odds(play).trials >= 10


def test_match_offers_no_more_than_it_takes(gm):
    changes = gm.result("unending match Ai Bao --chance 1")["changes"]
    (dice,) = filter(None, (re.fullmatch(r"\+(\d+) dice on combat", c["change"]) for c in changes))
    gm("unending trait gain Bao Knack", f"+{int(dice[1]) - 2} dice on combat")
    assert wins(gm) > 0.01


def test_readers_are_not_told_of_a_change_that_match_offers(gm):
    gm("set Ai player=true")
    gm("set Bao revealed=true")
    for change in gm.result("unending match Ai Bao --chance 10")["changes"]:
        gm(change["command"])
    gm("unending duel Ai Bao --seed 1")
    seen = [
        gm.text(line) for line in ("log --all --full --as Ai", "show Bao --as Ai", "post --full")
    ]
    assert [text for text in seen if "made to measure" in text.lower()] == []


def test_match_names_a_foe_who_shares_a_name_with_a_technique(start):
    gm = start(SHEETS + technique("Bao", 3))
    gm(gm.result("unending match Ai Bao")["changes"][0]["command"])
    assert wins(gm) == pytest.approx(0.5, abs=0.06)


def test_a_command_that_match_prints_can_be_copied(gm):
    printed = [line for line in gm.text("unending match Ai Bao").splitlines() if "dantian" in line]
    gm(printed[0].split("dantian ")[1])
    assert wins(gm) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("chance", [15, 60])
def test_each_change_that_match_offers_gives_the_chance_that_it_says(gm, chance):
    changes = gm.result(f"unending match Ai Bao --chance {chance}")["changes"]
    assert len(changes) >= 2
    for change in changes:
        gm(change["command"])
        assert wins(gm) == pytest.approx(change["chance"], abs=change["error"] + 1e-9)
        assert change["chance"] == pytest.approx(chance / 100, abs=0.06)
        gm("undo")


def test_a_foe_can_be_matched_again(gm):
    for chance in (10, 70):
        changes = gm.result(f"unending match Ai Bao --chance {chance}")["changes"]
        dice = next(change for change in changes if "dice" in change["change"])
        gm(dice["command"])
        assert wins(gm) == pytest.approx(dice["chance"])
    assert "nothing need change" in gm.text(f"unending match Ai Bao --chance {100 * wins(gm):.0f}")
