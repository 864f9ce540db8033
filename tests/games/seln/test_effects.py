import pytest

ROLL = "seln challenge Ada --difficulty 9 --totals 20"


def total(gm, line=ROLL, *more):
    return gm.result(line, *more)["total"]


@pytest.mark.parametrize(
    ("effect", "option", "result"),
    [
        ("+2", "", 22),
        ("+2 fire", "", 22),
        ("-3 on Drive", "", 17),
        ("+2 on air", "", 20),
        ("Penalty 4", "", 16),
        ("+2 on Performance", "", 20),
        ("+2 on Performance", "--for performance", 22),
        ("+2 on exposure", "--exposure", 22),
        ("+2 while fire charge at most half", "", 22),
        ("+2 while aura below 5", "", 20),
    ],
)
def test_what_an_effect_adds(gm, effect, option, result):
    gm(f"set Ada 'ongoing=Charm: {effect}'")
    assert total(gm, f"{ROLL} {option}") == result


@pytest.mark.parametrize(
    ("word", "line"),
    [
        ("jury rig", "jury-rig Ada air --difficulty 9"),
        ("deconstruct", "deconstruct Ada Sabre --reagent Oak"),
        ("identify cores", "identify-cores Ada Jian"),
        ("identify ley", "identify-ley Ada Vein --outcome success"),
        ("analyze", "analyze Ada Wall --defense 9"),
        ("destroy", "destroy Ada Wall --defense 9"),
        ("gauge", "gauge Ada Foe"),
    ],
)
def test_each_challenge_answers_to_its_own_word(gm, word, line):
    gm(f"effect Ada Knack '+3 on {word}'")
    assert (total(gm), total(gm, f"seln {line} --totals 20")) == (20, 23)


def test_ki_and_rolling_twice_count_in_odds(gm):
    gm("set Ada ki.fire=1d2")
    gm("effect Ada Keen '+1 Ki' 'roll twice'")
    # The better of two 2d2 is 4 unless both miss it: 1 - (3/4)^2.
    odds = gm.odds("seln challenge Ada --difficulty 4")["outcome"]["distribution"]
    assert odds["success"] == pytest.approx(7 / 16)


def test_gear_counts_while_synced_and_its_condition_holds(gm):
    gm("set Ring 'effects=+5 against spirit at night'")
    gm("set Foe tags=spirit")
    line = "seln challenge Ada air --against Foe --totals 20"
    gm("scene night")
    assert total(gm, line) == 20
    gm("seln sync Ada Ring air")
    assert (total(gm, line), total(gm, line.replace("Foe", "Bo"))) == (25, 20)
    gm("scene --end night")
    assert total(gm, line) == 20


def test_a_limited_use_is_invoked_runs_out_and_comes_back(gm):
    gm("set Spark 'effects=+4 on fire once per scene'")
    gm("seln sync Ada Spark air")
    assert "nothing to invoke" in gm.refused("seln challenge Ada air --invoke Spark")
    assert (total(gm), total(gm, ROLL, "--invoke", "spark")) == (20, 24)
    gm("seln next turn")
    assert "used up" in gm.refused("seln challenge Ada --invoke Spark")
    gm("seln next scene")
    assert total(gm, ROLL, "--invoke", "Spark") == 24


def test_a_standard_value_that_opposes_feels_effects(gm):
    gm("effect Foe Braced '+3 on defense' '+1 Ki on fire'")
    assert gm.result("seln challenge Ada --against Foe --totals 9")["difficulty"] == 20 + 3 + 5
    assert "Braced" not in gm.text("log --as Ada")


def test_only_ones_own_gear_helps_a_synthesis(gm):
    gm("effect Ada Blessed +9")
    assert "has 20" in gm.refused("seln synthesize Ada Sabre")
    gm("set Spark 'effects=+5 on synthesis once per day'")
    gm("seln sync Ada Spark air")
    assert gm.result("seln synthesize Ada Sabre --invoke Spark")["standard"] == 25


@pytest.mark.parametrize(
    ("effect", "why"),
    [
        ("+2 on disram", "disarm"),
        ("roll twice on synthesis", "not rolled"),
        ("+2 on defense once per day", "no one is asked"),
    ],
)
def test_an_effect_that_could_never_count_is_refused(gm, effect, why):
    assert why in gm.refused("effect Ada Odd", effect)


@pytest.mark.parametrize(
    ("lasts", "time", "holds"),
    [
        ("3 turns", "turn 2", True),
        ("3 turns", "turn 3", False),
        ("3 turns", "scene", False),
        ("2 scenes", "scene", True),
        ("100 days", "season", True),
        ("100 days", "day 100", False),
        ("this season", "day 89", True),
        ("this season", "day 90", False),
    ],
)
def test_durations_run_down(gm, lasts, time, holds):
    gm(f"effect Ada Blessed '+1 for {lasts}'")
    gm(f"seln next {time}")
    assert total(gm) == 20 + holds


def test_damage_is_rolled_for_each_of_the_party_and_effects_change_it(gm):
    gm("set Ada 'ongoing=Ward: -2 damage taken'")
    gm("seln damage party 1d4+1 --dice 2,3")
    assert (gm.show("Ada")["aura"], gm.show("Bo")["aura"]) == (4, 1)


def test_a_foe_takes_one_line_and_its_copies_are_fresh(gm):
    gm("seln npc Thug 2d6+1 --aura 3 --zone Road")
    gm("seln damage Thug 4")
    gm("seln restrain Thug Cuff --element air")
    gm("copies Thug 1")
    thug, copy = gm.show("Thug"), gm.show("Thug 2")
    assert (thug["aura"], thug["health"], thug["standard"]["water"]) == (0, 1, 7)
    assert (copy["aura"], copy["health"], copy["restraints"]) == (3, 2, [])


def test_what_gear_gives_for_a_time_starts_when_it_is_invoked(gm):
    assert "never start" in gm.refused("set Spark 'effects=+4 for 2 turns'")
    gm("set Spark 'effects=+4 once per day for 2 turns'")
    gm("seln sync Ada Spark air")
    assert [total(gm), total(gm, ROLL, "--invoke", "Spark"), total(gm)] == [20, 24, 24]
    gm("seln next turn 2")
    assert total(gm) == 20
