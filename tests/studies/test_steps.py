"""Long questions asked a step at a time, and the sentence that opens an answer."""

import pickle

import pytest

from dantian.chance.odds_text import field_blocks
from dantian.chance.simulate import HERE, exact_or_simulated
from dantian.chance.spread import Odds, Spread
from dantian.chance.summary import summary_of
from dantian.dice import TooWide
from dantian.engine import steps as stepping
from dantian.engine.steps import Steps
from dantian.render.words import chart_grid
from dantian.seat import Campaign, Play


@pytest.fixture
def gm(start):
    return start("unending")


@pytest.fixture
def stepped(gm, monkeypatch):
    """Every answer to a question, when no step has any time, each as if in a new process."""
    monkeypatch.setattr(stepping, "_SECONDS", (-1.0,))

    def elsewhere(question):
        return pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(question))()))

    def answers(ask):
        with Campaign.open(gm.path) as campaign:
            here, there = (
                s.studies for s in (campaign.seat(), campaign.seat().computing_with(elsewhere))
            )
            steps, found = Steps(), []
            while not steps.done:
                found.append(ask(there.in_steps(steps)))
            return found, ask(here)

    return answers


def test_steps_end_in_the_answer_that_asking_once_gives(stepped):
    scripts = {name: f"unending check Lan {name}" for name in ("Survival", "Cycling")}
    found, whole = stepped(lambda studies: studies.plans(scripts, trials=14, seed=3))
    assert [[odds.trials for odds in each] for each in found] == [[n, n] for n in range(2, 15)]
    assert found[-1] == whole


def test_exact_odds_take_one_step(stepped):
    found, whole = stepped(lambda studies: studies.odds(Play("roll", {"expression": ["3d6"]})))
    assert found == [whole]


def test_a_sweep_gains_a_point_at_each_step(stepped):
    play = Play("unending.check", {"artist": "Lan", "skill": "Survival"})
    found, whole = stepped(lambda studies: studies.sweep(play, ["Lan.skills.Survival.level=1..3"]))
    assert ([len(each.points) for each in found], found[-1]) == ([1, 2, 3], whole)


def test_a_sweep_refines_each_simulated_point(stepped):
    play = Play("unending.check", {"artist": "Lan", "skill": "Survival"}, seed=1)
    found, whole = stepped(lambda s: s.sweep(play, ["Lan.skills.Survival.level=1..2"], trials=3))
    trials = [[odds.trials for _, odds in each.points] for each in found]
    assert (trials, found[-1]) == ([[2], [2, 2], [3, 2], [3, 3]], whole)
    assert "Only 1 of 2 points so far." in found[0].so_far()


def test_a_search_goes_on_from_where_it_stopped(gm, stepped, written):
    soak = "unending cycle Lan --at Heron --aspect water"
    gm("ballot", written(f"[ ] Soak\n{soak}\n[ ] Work\nset Yue money+=1"), "--picks", "1")
    found, whole = stepped(lambda studies: studies.best("anam>=24", effort=0.004, cap=4))
    assert (found[0].ending, len(found[0].plans), found[-1]) == ("paused", 1, whole)
    assert len(found) > 10


def test_a_group_s_odds_begin_with_a_few_trials(gm, stepped):
    names = "Lan Yue", "Bo Shan", "Mire Boar"
    for name in names:
        gm("set", name, "anam=0", "attack=20d10s7", "stress.physical=2")
    play = Play("unending.duel", {"artists": list(names[:2]), "against": [names[2]]})
    found, whole = stepped(lambda studies: studies.odds(play))
    assert ([each.trials for each in found], found[-1]) == ([400, 10_000], whole)


@pytest.fixture
def rivals(gm):
    for name in ("Lan Yue", "Gu Wen"):
        gm("set", name, "anam=3", "attack=20d10s7", "stress.physical=2", "standing.spend=no")
    return ["Lan Yue", "Gu Wen"]


def test_a_duel_s_rough_first_trials_are_not_kept(rivals, stepped, monkeypatch):
    monkeypatch.setattr("dantian.chance.simulate.USUAL_TRIALS", 12)
    play = Play("unending.duel", {"artists": rivals, "rounds": 2}, seed=1)
    found, whole = stepped(lambda studies: studies.odds(play))
    assert ([each.trials for each in found], found[-1]) == ([10, 10, 11, 12], whole)


def test_a_comparison_gains_a_tactic_at_each_step(rivals, stepped, monkeypatch):
    monkeypatch.setattr("dantian.chance.simulate.USUAL_TRIALS", 12)
    tactics = ["greedy", "Reed if we lost the last round"]
    play = Play("unending.compare", {"artists": rivals, "tactic": tactics})
    found, whole = stepped(lambda studies: studies.query(play).result)
    assert [len(each.ranking) for each in found[:3]] == [1, 2, 3]
    assert sorted(entry.method for entry in whole.ranking) == ["exact", "exact", "simulated"]
    assert found[-1] == whole


def test_a_match_gains_a_change_at_each_step(rivals, stepped):
    play = Play("unending.match", {"hero": rivals[0], "foe": rivals[1], "chance": 20})
    found, whole = stepped(lambda studies: studies.query(play).result)
    assert (found[0].changes, found[1].changes, found[-1]) == ((), whole.changes[:1], whole)
    assert len(whole.changes) > 1


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ('odds "1d20 vs 16"', "The chance of success for 1d20 vs 16 is 25%."),
        ("odds 2d6", "For 2d6, total will be 7 on average, and from 3 to 11 at least nine times"),
        ("odds 2d6 1d12", "Total will average 7 for 2d6 and 6.5 for 1d12."),
        ("unending check Lan Survival --odds", "For Lan Yue, successes will be "),
    ],
)
def test_an_answer_opens_with_one_sentence(gm, line, sentence):
    assert gm.text(line).splitlines()[1].strip().startswith(sentence)


def test_a_duel_s_odds_say_whose_each_chance_is(gm):
    for name, dice in (("Lan Yue", 12), ("Gu Wen", 14)):
        gm("set", name, "anam=0", f"attack={dice}d10s7", "stress.physical=2")
    odds = gm('unending duel "Lan Yue" "Gu Wen" --odds --spare pills')
    for name, chance in odds["odds"]["winner"]["distribution"].items():
        assert f"{chance:.0%} for {name}" in odds["summary"]


@pytest.mark.parametrize(
    ("passing", "time"),
    [
        (["unending week"], "3 weeks"),
        (["unending week --count 2"], "3 repeats"),
        (["unending week", "unending week"], "3 repeats"),
        (["if money>=1: unending week"], "3 repeats"),
        ([], "3 repeats"),
    ],
)
def test_a_repeat_in_which_one_week_passes_is_a_week(gm, passing, time):
    gm("set Yue money=0")
    lines = [word for line in ["set Yue money+=2", *passing] for word in ("--do", line)]
    assert gm("plan --until money>=6", *lines)["summary"] == (
        f"Lan Yue's money is at least 6 after {time}."
    )


def test_being_ready_to_ascend_names_the_conditions_that_it_leaves_out(gm):
    asked = 'plan --until "ready to ascend" --cap 1 --do "unending week"'
    assert 'rest of Soldier: "Stand your ground against a stronger foe"' in gm.text(asked)
    gm("set Soldier conditions=[]")
    assert "only the anam" not in gm.text(asked)


def test_a_plan_s_answer_has_nothing_that_never_changes(gm):
    gm("set Soldier anam.water=12")
    soak = "unending cycle Lan --at Heron --aspect water --into Soldier"
    told = gm.text(
        'plan --until "ready to ascend" --simulate 40 --do', soak, "--do", "unending week"
    )
    assert told.startswith("Lan Yue's plan (odds)\n  Lan Yue is ready to ascend after ")
    assert "The average is within" in told
    assert [word for word in ("social", "ascension", "Calendar", "Goal") if word in told] == []


def test_trials_go_on_until_the_answer_needs_no_more():
    def needs(tally):
        return 1_500 if tally.trials < 1_500 else 1_700

    def exact():
        raise TooWide

    assert exact_or_simulated(exact, lambda tape: 0, None, 1, HERE, needs=needs).trials == 1_700


@pytest.mark.parametrize(("trials", "written"), [(0, "33.33%"), (100, "33%"), (10**6, "33.3%")])
def test_a_chance_has_only_the_digits_that_its_method_supports(trials, written):
    odds = Odds({"hit": Spread({"true": 1 / 3, "false": 2 / 3}, trials)}, trials=trials)
    (chart,) = field_blocks([odds])
    assert chart_grid(chart).rows[0] == ("yes", written)


def test_a_sweep_opens_with_its_least_and_its_most(gm):
    told = gm.text("sweep unending week --vary count=1..3").splitlines()[1].strip()
    assert told == "With count at 1, the average of week is 2; at 3, it is 4."


def test_a_mean_is_rounded_as_coarsely_as_its_margin():
    # A spread of 1,001 over 100 trials leaves the mean of 2,235 about 200 out.
    odds = Odds({"total": Spread({1_234: 0.5, 3_236: 0.5}, 100)}, "it", trials=100)
    assert "will be 2200 on average" in summary_of(odds)
