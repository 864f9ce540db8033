"""Plans and sweeps."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

import dantian
from tests.sheets import CYCLE, QUEST

# With one die at target 6, a cycle gains nothing on 1 to 5, or on a 10 followed by a 1.
NOTHING = 0.5 + 0.1 * 0.1


@pytest.fixture
def novice(quest):
    quest("set Mei skills.Cycling.level 1")
    return quest


def test_repeats_until_a_goal_are_geometric(novice):
    found = novice("plan --until Mei.anam>=11 --do", CYCLE)
    assert found["method"] == "exact"
    for repeats in (1, 2, 5):
        chance = NOTHING ** (repeats - 1) * (1 - NOTHING)
        assert found["odds"]["repeats"]["distribution"][str(repeats)] == pytest.approx(chance)


def test_a_goal_that_is_not_reached_says_so(novice):
    odds = novice("plan --until Mei.anam>=11 --cap 2 --do", CYCLE)["odds"]
    assert odds["repeats"]["distribution"]["not reached"] == pytest.approx(NOTHING**2)
    assert "anam" in novice.refused("plan --until Mei.anm>=11 --do", CYCLE)


def test_plans_stand_side_by_side_with_their_risk_of_stress(novice, written):
    novice("set Mei anam 32")
    plans = written(f"{CYCLE}\n{CYCLE}", "greedy.txt"), written("unending week", "rest.txt")
    greedy, rest = (plan["odds"]["Mei"] for plan in novice("plan", *plans)["compared"])
    assert greedy["stress"]["mental"]["filled"]["distribution"]["0"] == pytest.approx(NOTHING**2)
    assert rest["stress"]["mental"]["filled"]["distribution"] == {"0": 1}
    assert novice("run --odds", plans[0])["odds"]["Mei"]["anam"] == greedy["anam"]


def test_a_sweep_of_a_field_an_option_and_a_house_rule(novice):
    def means(vary, *more):
        points = novice(f"sweep {CYCLE} --workers 1 --vary", vary, *more)["points"]
        return [point["odds"]["anam"]["mean"] for point in points]

    one, two, three = means("Mei.drive=1..3")
    assert (two, three) == (pytest.approx(2 * one), pytest.approx(3 * one))
    assert means("times=1,2") == pytest.approx([one, 2 * one])
    novice("set Mei drive 0.5")
    down, up = means("rules.rounding=down,up")
    assert down + up == pytest.approx(one)
    assert "level=21" in novice.refused(f"sweep {CYCLE} --vary Mei.skills.Cycling.level=19..21")


def test_a_sweep_as_csv_and_svg(bare):
    sweep = "sweep seln challenge 1d6 --vary difficulty=1..3 --result outcome --workers 1 --format"
    rows = list(csv.DictReader(io.StringIO(bare.text(sweep, "csv"))))
    assert [float(row["outcome failure"]) for row in rows] == pytest.approx([0, 1 / 6, 2 / 6])
    assert ElementTree.fromstring(bare.text(sweep, "svg")).tag.endswith("svg")


def test_one_seed_gives_one_answer_on_any_workers(quest):
    line = f"{CYCLE} --simulate 300 --seed 5 --workers"
    alone = quest(line, "1")
    assert quest(line, "3") == alone
    with dantian.Campaign.create(None, QUEST) as campaign, ThreadPoolExecutor(4) as threads:
        odds = campaign.odds(CYCLE, trials=300, seed=5, executor=threads)
    assert odds["anam"].mean == alone["odds"]["anam"]["mean"]
    low, high = alone["odds"]["anam"]["intervals"]["1"]
    assert low < alone["odds"]["anam"]["distribution"]["1"] < high
