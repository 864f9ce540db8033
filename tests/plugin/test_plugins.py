"""The example plug-in plays, and so does one written from the first release's page."""

from dataclasses import replace
from importlib import import_module
from pkgutil import walk_packages

import pytest

from dantian.errors import Invalid
from dantian.games import BUILT_IN, load_game
from dantian.seat import Answer, Campaign, Play
from tests.kit import ROOT

EXAMPLE = ROOT / "examples" / "pearls" / "pearls" / "__init__.py"
FIRST = ROOT / "tests" / "plugin" / "first_pearls.py"
DIVE = {"diver": "Mira", "at": "Wreck"}


@pytest.fixture
def sea(request, monkeypatch, tmp_path):
    (tmp_path / f"{request.param.stem}_game.py").write_bytes(request.param.read_bytes())
    monkeypatch.syspath_prepend(tmp_path)
    with Campaign.blank(None, __import__(f"{request.param.stem}_game").GAME) as campaign:
        gm = campaign.seat()
        gm.request(
            Play("add", {"kind": "diver", "name": "Mira", "fields": ["lungs=3", "player=true"]})
        )
        gm.request(
            Play("add", {"kind": "reef", "name": "Wreck", "fields": ["depth=9", "shark=true"]})
        )
        yield campaign


@pytest.mark.parametrize("sea", [EXAMPLE, FIRST], indirect=True)
def test_a_dive(sea):
    assert sea.seat().request(Play("pearls.dive", DIVE, dice="3,3,3")).asks
    done = sea.seat("Mira").request(Answer("two"))
    assert (done.result, done.house_rules) == ({"pearls": 2}, ["a bite costs 1 breath"])
    assert sea.seat().sheet("Mira").values["breath"] == 3 - 1 - 1
    assert "Dive: at Wreck" in [offer.label for offer in sea.seat("Mira").offers().offers]
    assert sea.seat().rules().rules["bite"].why == "The text gives no number."


@pytest.mark.parametrize("sea", [EXAMPLE], indirect=True)
def test_an_effect_counts_until_its_day_ends(sea):
    gm = sea.seat()
    gm.request(Play("scene", {"words": ["low tide"], "effect": ["+2 dice on dive for this day"]}))
    dived = gm.request(Play("pearls.dive", DIVE, dice="2,2,2,2,2", choose=("one",)))
    assert "Dice: 3 breath + 2 low tide = 5." in dived.lines
    gm.request(Play("pearls.rest"))
    assert gm.request(Play("pearls.dive", DIVE, dice="1,1,1")).result == {"pearls": 0}


def test_an_action_in_no_chapter_is_an_error(monkeypatch, tmp_path):
    forgetful = EXAMPLE.read_text("utf-8").replace("[dive, rest]", "[dive]")
    (tmp_path / "forgetful.py").write_text(forgetful, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(Invalid, match='"rest" of forgetful is in no chapter'):
        _ = __import__("forgetful").GAME.actions


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_module_of_a_game_hides_an_action(name):
    package = import_module(load_game(name).package)
    for module in walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)
    assert replace(package.GAME).actions
