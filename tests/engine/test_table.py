"""The engine by itself, on a game that exists only here."""

from typing import ClassVar

import pytest

from dantian.dice import Sum
from dantian.engine import Character, Game, HouseRules, Policy, Step, Table, action
from dantian.errors import Forbidden, Invalid
from dantian.render.text import Terminal
from dantian.seat import Answer, Campaign, Play


class Miner(Character, frozen=True, kw_only=True):
    section: ClassVar[str] = "miners"
    gold: int = 0
    tools: tuple[str, ...] = ()


@action()
def share(table: Table, miner: Miner) -> dict:
    found = table.roll(Sum(1, 6), "Gold")
    greedy = Policy("keep it all", lambda: {"keep": found, "give": 0})
    return table.divide(miner, "Share it how?", found, ["keep", "give"], policy=greedy)


@action()
def dig(table: Table, *, cap: int) -> dict:
    def step():
        return Step.DONE if table.roll(Sum(1, 6), "Dig") == 6 else Step.QUIET

    return {"days": table.loop(step, cap=cap, unit="days")}


@action()
def pan(table: Table) -> dict:
    return {"gold": sum(table.roll(Sum(1, 100), "Pan") for _ in range(4))}


GAME = Game("mine", "Mine", "", __name__, [Miner], HouseRules, {"Work": [share, dig, pan]})


@pytest.fixture
def mine():
    with Campaign.blank(None, GAME) as campaign:
        act(campaign, "add", {"kind": "miner", "name": "Ada", "fields": ["gold=3", "tools=pick"]})
        yield campaign


def act(mine, id, args, **options):
    return mine.seat().request(Play(id, args, **options))


@pytest.mark.parametrize("answer", ["keep=3,give=2", "3 2", "G = 2, k=3"])
def test_a_division_is_shared_out_exactly(mine, answer):
    act(mine, "mine.share", {"miner": "Ada"}, dice="5")
    for wrong in ("keep=5,give=1", "keep=6,give=-1", "5", "hide=5"):
        with pytest.raises(Invalid):
            mine.seat().request(Answer(wrong))
    assert mine.seat().request(Answer(answer)).result == {"keep": 3, "give": 2}


def test_odds_name_the_policy_that_they_assume(mine):
    odds = mine.seat().studies.odds(Play("mine.share", {"miner": "Ada"}))
    assert (odds.policies, odds["keep"].mean) == (("keep it all",), pytest.approx(3.5))


def test_a_loop_folds_quiet_steps_and_stops_at_its_cap(mine):
    done = act(mine, "mine.dig", {"cap": 9}, dice="1,2,3,4,6")
    assert done.result == {"days": 5}
    assert "4 quiet days" in Terminal().render(done.blocks())
    assert len(done.rolls) == 5
    assert act(mine, "mine.dig", {"cap": 2}, dice="1,1").result == {"days": None}


def test_a_tree_past_the_budget_is_simulated_and_says_why(mine):
    odds = mine.seat().studies.odds(Play("mine.pan", seed=1))
    assert (odds.method, bool(odds.why)) == ("simulated", True)
    assert odds["gold"].mean == pytest.approx(4 * 50.5, abs=3)


@pytest.mark.parametrize(
    "use",
    [
        bool,
        str,
        len,
        list,
        hash,
        int,
        lambda v: v == 3,
        lambda v: 1 + v,
        lambda v: v.count,
        lambda v: f"{v}",
    ],
)
def test_a_veiled_field_refuses_every_use(mine, use):
    ada = mine.reader().record(Miner, "Ada")
    assert ada.name == "Ada"
    with pytest.raises(Forbidden):
        use(ada.tools)
