import doctest
import importlib

import pytest

import dantian
from tests.sheets import ATTACK, CYCLE, VAULT


@pytest.mark.parametrize(
    "name", ["names", "numbers", "api.rolls", "api.chances", "dice.language.parser"]
)
def test_docstring_examples_run(name):
    failed, tried = doctest.testmod(importlib.import_module(f"dantian.{name}"))
    assert (failed, tried > 0) == (0, True)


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
