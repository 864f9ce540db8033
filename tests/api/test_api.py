import importlib
import runpy

import pytest

import dantian
from tests.kit import ROOT
from tests.sheets import ATTACK, CYCLE, VAULT


def test_a_typed_move(quest):
    with dantian.Campaign.open(quest.path) as campaign:
        game = importlib.import_module("dantian.games.unending").GAME
        mei, spring = (
            campaign.sheet(game.kinds["artists"], "mei"),
            campaign.sheet(game.kinds["wonders"], "sp"),
        )
        move = campaign.move(game.actions["unending.cycle"], mei, at=spring)
        assert campaign.odds(move).method == "exact"
        turn = campaign.play(move, dice=[6, 7, 8, 1])
        assert (turn.result.anam, campaign.show("Mei")["anam"]) == (2, 12)
        assert "Dice rolled: 6 7 8 1" in turn.posts("bbcode")[0]
        with pytest.raises(dantian.Refused, match="too few"):
            campaign.play(CYCLE, dice=[1])
        campaign.undo()
    assert quest.show("Mei")["anam"] == 10


def test_a_question_and_its_answer():
    with dantian.Campaign.create(None, VAULT) as campaign:
        turn = campaign.play(ATTACK, dice=[5, 5])
        assert (turn.result, turn.question.options) == (None, ("Ward", "none"))
        assert campaign.answer("none").result.damage == 4


def test_a_commands_own_seed_is_kept(quest):
    with dantian.Campaign.open(quest.path) as campaign:
        first, second = (campaign.odds(f"{CYCLE} --seed 3", trials=50) for _ in range(2))
        assert first == second
        rolled = dantian.roll("1d1000000", seed=3).total
        assert campaign.play("roll 1d1000000 --seed 3").result == {"total": rolled}
        with pytest.raises(dantian.Refused, match="twice"):
            campaign.play("roll 1d6 --seed 3", seed=4)


def test_seats_keep_the_books(vault):
    with dantian.Campaign.open(vault.path) as campaign:
        campaign.play(ATTACK, dice=[5, 5])
        assert [choice.yours for choice in campaign.seat("Brand").waiting()] == [True]
        with pytest.raises(dantian.Refused, match="cannot act"):
            campaign.reader().answer("none")
        assert campaign.seat("Brand").answer("none").view.result["damage"] == 4
        assert campaign.amend("--note Dusk").json()["rolls"][0]["faces"] == [5, 5]
        assert "Dusk" in campaign.post()[0]
        assert "Dusk" not in campaign.post()[0]


def test_the_first_releases_program_still_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    runpy.run_path(str(ROOT / "tests" / "api" / "first_program.txt"))
