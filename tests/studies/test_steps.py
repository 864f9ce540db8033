"""Long questions asked a step at a time, and the sentence that opens an answer."""

import pickle

import pytest

from dantian.chance import steps as stepping
from dantian.chance.steps import Steps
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
    assert [[odds.trials for odds in each] for each in found] == [[n, n] for n in range(11, 15)]
    assert found[-1] == whole


def test_exact_odds_take_one_step(stepped):
    found, whole = stepped(lambda studies: studies.odds(Play("roll", {"expression": ["3d6"]})))
    assert found == [whole]


def test_a_sweep_gains_a_point_at_each_step(stepped):
    play = Play("unending.check", {"artist": "Lan", "skill": "Survival"})
    found, whole = stepped(lambda studies: studies.sweep(play, ["Lan.skills.Survival.level=1..3"]))
    assert ([len(each.points) for each in found], found[-1]) == ([1, 2, 3], whole)


def test_a_group_s_odds_begin_with_a_few_trials(gm, stepped):
    names = "Lan Yue", "Bo Shan", "Mire Boar"
    for name in names:
        gm("set", name, "anam=0", "attack=20d10s7", "stress.physical=2")
    play = Play("unending.duel", {"artists": list(names[:2]), "against": [names[2]]})
    found, whole = stepped(lambda studies: studies.odds(play))
    assert ([each.trials for each in found], found[-1]) == ([400, 10_000], whole)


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
