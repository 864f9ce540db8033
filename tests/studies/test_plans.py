"""Goals, skipped lines, what is watched, and the ballot's quickest plan."""

import itertools
import re

import pytest

import dantian
from dantian.chance.odds_text import field_blocks
from dantian.chance.spread import Odds, Spread
from dantian.seat import Campaign
from tests.sheets import ATTACK, CYCLE, QUEST

PILL, WEEK = "unending pill Mei Dew", "unending week"
EARN = "set Mei counters.wages+=2"
LADDER = """
[[steps]]
name = "Kindling"
anam = { water = 1 }

[[wonders]]
name = "Salt and Iron"
aspects = ["metal"]
rating = 7
"""
# With one die at target 6, a cycle gains nothing on 1 to 5, or on a 10 followed by a 1.
NOTHING = 0.5 + 0.1 * 0.1


@pytest.fixture
def mei(start):
    gm = start(QUEST + LADDER)
    gm("set Mei skills.Cycling.level=1 counters.wages=0 counters.fame=0 counters.tools=0")
    return gm


def plan(gm, *lines, how=""):
    return gm(f"plan --workers 1 {how}", *(word for line in lines for word in ("--do", line)))


@pytest.mark.parametrize(
    ("until", "repeats"),
    [
        ('"wages>=6" --until "wages>=2"', "3"),
        ('"wages>=2" --until "wages>=6"', "3"),
        ('"wages>=2 and Mei.counters.wages ≥ 6"', "3"),
        ('"wages>=8 OR calendar.week>=3"', "2"),
        ('"wages>=2 or wages>=4 and wages>=8"', "1"),
        ('"(wages>=2 or wages>=4) and wages>=8"', "4"),
        ('"Mei\'s wages = 4 and Salt and Iron.rating=7"', "2"),
        ('"Mei.counters.wages.value>9 and Mei is not ready to ascend"', "5"),
        ('"wages>=2 and ready to ascend"', "not reached"),
        ('"Mei\'s wages are at least 5"', "3"),
        ('"(Mei: wages is over 4, and Mei: wages is at most 6), or Mei: fame is 1"', "3"),
        ('"wages>=2 and Mei can ascend"', "not reached"),
        ('"Mei can\'t ascend and wages>=4"', "2"),
        ('"can ascend or wages>=6"', "3"),
        ('"8 wages"', "4"),
        ('"wages 3 and Cycling level 1"', "2"),
        ('"Mei has more than 8 wages"', "5"),
        ('"wages reach 3 and Mei has 0 fame"', "2"),
        ('"wages is not 0"', "1"),
        ('"week>=4"', "3"),
        ('"wages>=2 and Cycling.level=1 and Mei Cycling level is under 2"', "1"),
        ('"wages>=2 and Cycling level at least 2"', "not reached"),
    ],
)
def test_goals_join(mei, until, repeats):
    found = plan(mei, EARN, WEEK, how=f"--cap 6 --until {until}")
    assert found["odds"]["repeats"]["distribution"] == {repeats: 1}


@pytest.mark.parametrize(
    ("until", "told"),
    [
        ("wages>=2 and", '"and" could not be read'),
        ("(wages>=2 or wages>=3", "could not be read"),
        ("wages>=2)", '")" could not be read'),
        ("redy to ascend", 'Did you mean "ready to ascend"'),
        ("Mei.anam", "is a number"),
        ("Mei's anma is at least 4", '"anma" could not be read'),
        ("Salt and Iron ratng>=4", 'Did you mean "rating"'),
        ("Cycling>=4", "level"),
        ("grow very strong", "A goal is like"),
        ("Mei.anam>=lots", '">=lots" could not be read'),
        ("Mei.stress>=1", "has parts"),
        ("ready to ascend=soon", "yes or no"),
    ],
)
def test_a_goal_that_cannot_be_read_is_refused(mei, until, told):
    assert told in mei.refused("plan --cap 2 --do", EARN, "--until", until)


def test_having_none_means_at_most_none(mei):
    found = plan(mei, "set Mei counters.fame+=1", how="--cap 3 --until 'Mei has 0 fame'")
    assert found["notes"] == ["The goal is met already."]
    assert found["goal"] == "Mei: fame is at most 0"


def test_which_plan_ascends_soonest(mei, written):
    into = f"{CYCLE} --into Kindling\n"
    plans = written(into + WEEK, "once.txt"), written(into * 2 + WEEK, "twice.txt")
    asked = "plan --cap 12 --until", "ready to ascend", *plans
    for found, miss in zip(mei(*asked)["compared"], (NOTHING, NOTHING**2), strict=True):
        assert found["odds"]["repeats"]["distribution"]["3"] == pytest.approx(miss**2 * (1 - miss))
        assert "skipped" not in found
    assert "The quickest plan is twice: Mei is ready to ascend after" in mei.text(*asked)


def test_a_goal_out_of_reach_is_explained_by_the_rules(quest):
    found = plan(quest, WEEK, how="--cap 2 --until 'ready to ascend'")
    assert "no higher step" in found["notes"][0]


def test_a_refused_line_is_skipped_and_the_rest_is_played(mei):
    found = plan(mei, PILL, EARN, how="--until wages>=10")
    assert found["odds"]["repeats"]["distribution"] == {"5": 1}
    (skip,) = found["skipped"]
    assert (skip["line"], skip["times"], skip["chance"]) == (1, 3, 1)
    assert "Line 1 (Mei takes Dew) is skipped 3 times" in mei.text(
        "plan --until wages>=10 --do", PILL, "--do", EARN
    )


def test_how_often_a_line_is_skipped_follows_the_dice(mei):
    (skip,) = plan(mei, f"{CYCLE} --into Kindling", "unending ascend Mei")["skipped"]
    assert skip["chance"] == pytest.approx(NOTHING)
    assert "still needs" in skip["cause"]
    assert "still needs" in mei.refused("plan --do", "unending ascend Mei")


def test_a_line_can_have_a_condition(mei):
    lines = EARN, "if wages>=4: set Mei counters.fame+=1", f"unless fame>=1: {WEEK}"
    found = plan(mei, *lines, how="--until fame>=2 --watch calendar.week")
    assert found["odds"]["repeats"]["distribution"] == {"3": 1}
    assert found["odds"]["calendar"]["week"]["distribution"] == {"2": 1}


def test_a_foes_will_is_watched(vault):
    vault("set Brand player=false")
    will, hit = vault.show("Brand")["will"], vault.odds(ATTACK)["damage"]["mean"]
    assert hit > 0
    assert plan(vault, ATTACK)["odds"]["Brand"]["will"]["mean"] == pytest.approx(will - hit)
    (point,) = vault(f"sweep {ATTACK} --workers 1 --vary spend=2")["points"]
    assert point["odds"]["Brand"]["will"]["mean"] == pytest.approx(will - hit)


def test_a_sheet_that_a_plan_makes_is_watched_and_can_be_its_goal(start):
    gm, cast = start("elemental"), "elemental cast Tiye earth --form stone --wall 9x3"
    made = gm.odds(cast)["created"]["distribution"]["true"]
    wall = plan(gm, cast)["odds"]["Stone wall"]
    assert wall["exists"]["distribution"]["true"] == pytest.approx(made)
    found = plan(gm, cast, how="--cap 1 --until 'Stone wall.volume>0'")
    assert found["odds"]["reached"]["distribution"]["true"] == pytest.approx(made)
    assert "Stone wall: volume" in gm.text(f"sweep {cast} --workers 1 --vary wall=9x3,1x1")


def test_a_counter_can_be_swept(mei):
    asked = f"sweep {CYCLE} --workers 1 --vary Mei.wages=3,5 --watch Mei.wages"
    ends = (point["odds"]["Mei"]["counters"]["wages"] for point in mei(asked)["points"])
    assert [end["value"]["mean"] for end in ends] == pytest.approx([3, 5])


def test_odds_are_headed_in_words(quest):
    quest("unending fight Mei Ruan")
    text = quest.text("unending duel Mei Ruan --simulate 50 --seed 1 --workers 1")
    text += quest.text("roll", "1d20 vs 11", "--odds")
    assert "yes" in text
    assert [word for word in (".0:", ".1:", "true", "false") if word in text] == []


def best(gm, written, ballot, until, how=""):
    gm("ballot --no-odds", written(ballot), "--picks", "2")
    return gm(f"plan --ballot --workers 1 --effort 0.3 {how} --until", until)


def test_the_best_plan_is_as_quick_as_any_that_brute_force_finds(mei, written):
    ballot = f"""[ ] Work
        {EARN}
        [ ] Buy tools (once)
        set Mei counters.tools+=1
        [ ] Boast (2 picks)
        set Mei counters.fame+=3
        [ ] Gossip
        set Mei counters.fame+=1
        [ ] Hide
        unending check Mei Stealth"""
    found = best(mei, written, ballot, "wages>=6 and tools>=2 and fame>=4", "--simulate 5")
    gains = {"Work": (2, 0, 0), "Buy tools": (0, 1, 0), "Boast": (0, 0, 3), "Gossip": (0, 0, 1)}
    votes = [("Boast",), ("Work",) * 2, ("Gossip",) * 2]
    votes += itertools.combinations(("Work", "Buy tools", "Gossip"), 2)

    def enough(weeks):
        have = map(sum, zip(*(gains[pick] for week in weeks for pick in week), strict=True))
        return all(n >= wanted for n, wanted in zip(have, (6, 2, 4), strict=True))

    least = next(n for n in range(1, 9) if any(map(enough, itertools.product(votes, repeat=n))))
    assert found["plans"][0]["mean"] == least
    assert list(found["left_out"]) == ["Hide"]
    assert found["after"] == [WEEK]
    picks = [stretch["picks"] for each in found["plans"] for stretch in each["schedule"]]
    assert all("Buy tools x2" not in week and len(week) <= 2 for week in picks)


def test_the_best_plan_states_its_error_and_ranks_the_runners_up(mei, written):
    ballot = f"[ ] Rise\n{CYCLE} --into Kindling\n[ ] Work\n{EARN}"
    found = best(mei, written, ballot, "ready to ascend", "--simulate 300")
    first, second, *_ = found["plans"]
    assert first["schedule"] == [{"first": 1, "last": None, "picks": ["Rise x2"]}]
    weeks = 1 / (1 - NOTHING**2)
    assert first["mean"] == pytest.approx(weeks, abs=1.5 * first["mean_error"])
    assert first["mean_error"] < 0.1
    # With one try in the first week and two from then on.
    behind = 1 + NOTHING * weeks - weeks
    assert second["behind"] == pytest.approx(behind, abs=1.5 * second["behind_error"])


def test_a_search_needs_a_ballot_its_picks_and_a_goal(mei, written):
    assert "no ballot" in mei.refused("plan --ballot --until wages>=2")
    mei("ballot", written(f"[ ] Work\n{EARN}"))
    assert "--picks" in mei.refused("plan --ballot --until wages>=2")
    assert "--until" in mei.refused("plan --ballot --picks 1")
    assert "already" in mei.refused("plan --picks 1 --until wages>=0")
    assert "No trial reaches" in mei.text("plan --picks 1 --cap 4 --workers 1 --until fame>=1")


def test_a_program_can_ask_for_the_best_plan(mei, written):
    mei("ballot", written(f"[ ] Work\n{EARN}\n[ ] Gossip\nset Mei counters.fame+=1"))
    with dantian.Campaign.open(mei.path) as campaign:
        best, second = campaign.best_plans("wages>=12", picks=2, effort=0.1).plans[:2]
        tipped = campaign.best_plans("wages>=12", picks=2, effort=0.1, after=EARN).plans[0]
        with pytest.raises(dantian.Refused, match="No option"):
            campaign.seat("Mei").best_plans("wages>=12", picks=2)
    assert (best.mean, best.error, best.stretches[0].picks) == (12 / 4, 0, ["Work x2"])
    assert (second.behind, tipped.mean) == (1, 12 / 6)
    assert mei.show("Mei")["counters"]["wages"]["value"] == 0


@pytest.mark.parametrize(("trials", "t"), [(2, 12.706), (6, 2.571), (12, 2.201), (1000, 1.962)])
def test_the_error_of_a_mean_follows_students_table(trials, t):
    low, high = Spread({0: 0.5, 2: 0.5}, trials).mean_interval()
    sample_deviation = (trials / (trials - 1)) ** 0.5
    assert (high - low) / 2 == pytest.approx(t * sample_deviation / trials**0.5, rel=1e-3)


def test_only_exact_odds_say_always():
    spreads = {"winner": Spread({"Mei": 1}), "Mei.anam": Spread({0: 1}), "Mei.fame": Spread({2: 1})}
    (exact,), (near,) = (field_blocks([Odds(spreads, error=error)]) for error in (0, 0.01))
    assert exact.text == "Always: Mei: anam 0, fame 2."
    assert near.text.startswith("All but certain: ")


def test_who_falls_is_told_before_how_long_it_takes():
    even = Spread({"true": 0.5, "false": 0.5})
    odds = Odds({"rounds": Spread({1: 0.5, 2: 0.5}), "fell.Mei": even, "fell.Ruan": even})
    assert [chart.caption[:4] for chart in field_blocks([odds])] == ["Fell", "Roun"]


def test_a_step_s_grants_count_as_soon_as_a_plan_reaches_it(start):
    gm = start("unending")
    gm("set Soldier", 'grants=["+2 resolve"]')
    found = plan(gm, "unending ascend Lan --outcome success", how="--watch anam_threshold")
    assert found["odds"]["Lan Yue"]["anam_threshold"]["distribution"] == {str((6 + 4) * 4): 1}


def test_a_name_is_read_afresh_once_a_plan_adds_a_sheet(start):
    gm = start("unending")
    lines = "set Yue money+=1", "add artist Yue", "set Yue money+=100"
    found = plan(gm, *lines, how='--watch "Lan Yue.money"')
    assert found["odds"]["Lan Yue"]["money"]["mean"] == gm.show("Lan Yue")["money"] + 1


@pytest.mark.parametrize(
    ("game", "move"),
    [("unending", "unending week"), ("plain", "plain week"), ("seln", "seln next day")],
)
def test_a_plan_in_which_no_time_passes_says_so_at_once(start, game, move):
    gm = start(game)
    with Campaign.open(gm.path) as campaign:
        hero = next(each.name for each in campaign.seat().roster() if each.player)
    gm("set", hero, "counters.wages=0")
    asked = "plan --workers 1", "--until", f"{hero}.counters.wages.value>=4"
    earn = "--do", f'set "{hero}" counters.wages+=2'
    told = " ".join(gm.text(*asked, *earn).split())
    assert re.search(rf'after 2 repeats\. No \w+ passes, [^"]*"{move}"\. Exact', told)
    assert "passes" not in gm.text(*asked, *earn, "--do", move)
    assert "passes" not in gm.text("plan --workers 1", *earn)
