import random
import re
from collections import Counter

import pytest

from dantian.chance.luck import Law, percentile
from dantian.dice import Pool, Sum


@pytest.fixture
def gm(start):
    return start("unending")


def luck(gm, *more):
    return gm.result("luck", "Lan Yue", *more)


def check(gm, total, *more):
    gm('unending check "Lan Yue" Survival --totals', str(total), *more)


@pytest.mark.parametrize("count", [2, 6, 80])
def test_the_percentile_is_uniform_over_fair_dice(count):
    dice, draws = random.Random(count), [Pool(9, 7), Sum(3, 6), Pool(4, 8), Sum(1, 20)]
    laws = {draw: Law(draw.distribution()) for draw in draws}

    def fair(count, sides):
        return [dice.randint(1, sides) for _ in range(count)]

    runs = ([(laws[d], d.read(fair)) for d in dice.choices(draws, k=count)] for _ in range(500))
    fifths = Counter(int(percentile(run) // 20) for run in runs)
    # Chi-squared with four degrees of freedom passes 18.5 one time in a thousand.
    assert sum((fifths[n] - 100) ** 2 / 100 for n in range(5)) < 18.5


def test_the_percentile_of_two_dice_is_that_of_their_sum():
    d6 = Law(dict.fromkeys(range(1, 7), 1 / 6))
    assert percentile([(d6, 1), (d6, 6)]) == pytest.approx(50)
    assert percentile([(d6, 6), (d6, 5)]) == pytest.approx(100 * (33 + 2 / 2) / 36)


def test_it_names_the_best_and_worst_rolls_and_forgets_what_was_undone(gm):
    assert luck(gm)["percentile"] is None
    for total in (9, 0, 7, 30):
        check(gm, total)
    gm("undo")
    found = luck(gm)
    assert (found["rolls"], found["best"][0]["value"], found["worst"][0]["value"]) == (3, 9, 0)
    assert "Lan Yue's dice have run very well" in gm.text("luck", "Lan Yue")


def test_in_a_fight_each_roll_is_its_roller_s(gm):
    gm('unending duel "Lan Yue" "Gu Wen" --rounds 2 --totals 0,12,0,12')
    hers, his = luck(gm), gm.result("luck", "Gu Wen")
    assert (hers["rolls"], his["rolls"]) == (2, 2)
    assert hers["percentile"] < 10 < 50 < his["percentile"]


def test_a_pool_is_set_against_its_own_rules(gm):
    check(gm, 3)
    plain = luck(gm)["best"][0]["mean"]
    check(gm, 9, "--modifier", "charm=no ones")
    best = luck(gm)["best"][0]
    dice = int(best["dice"].partition("d")[0])
    assert best["mean"] > plain + dice / 20


def test_it_can_count_from_a_post(gm):
    check(gm, 1)
    assert "Nothing has been posted" in gm.refused("luck Lan --since last")
    gm.text("post")
    check(gm, 2)
    assert [luck(gm, *since)["rolls"] for since in ((), ("--since", "1"))] == [2, 1]
    assert "from 1 to 1" in gm.refused("luck Lan --since 2")


def test_a_player_counts_no_secret_roll(gm):
    check(gm, 1)
    before = gm.text("luck Lan --as Lan")
    check(gm, 12, "--secret")
    assert (gm.text("luck Lan --as Lan"), luck(gm)["rolls"]) == (before, 2)


def test_rolls_under_a_mask_do_not_give_its_wearer_away(gm):
    gm("mask", "Gu Wen", "the Fox")
    gm('unending duel "Lan Yue" "Gu Wen" --rounds 1 --totals 0,2')
    gm("unending stop")
    gm("mask --off", "Gu Wen")
    assert gm.result("luck Wen")["rolls"] == 1
    assert gm.result("luck Wen --as Lan")["rolls"] == 0


def test_the_gm_is_given_the_readers_figure_and_a_post_counts_no_secret_roll(gm):
    def told(how=""):
        return " ".join(gm.text(f"luck Lan {how}").split())

    check(gm, 12, "--secret")
    assert "Readers have seen none" in told()
    check(gm, 1)
    readers = re.search(r"have run .*?, over 1 roll\.", told("--format bbcode"))[0]
    assert "over 2 rolls. Readers have not seen 1 of these rolls." in told()
    assert readers in told()
    assert "over 2 rolls" in told("--format bbcode --gm")
    assert "Readers" not in told("--format bbcode") + told("--as Lan")
    assert not re.search(r"\.\d+%", told())


def test_the_rolls_of_one_duel_are_told_apart(gm):
    gm('unending duel "Lan Yue" "Gu Wen" --rounds 2 --totals 0,1,0,1')
    labels = sorted(roll["label"] for roll in luck(gm)["worst"])
    assert [label.partition(",")[0] for label in labels] == ["round 1", "round 2"]
    assert all(re.search(r"(uses|answers with) \w", label) for label in labels)
