"""twice-a-round.dantian was saved in format 1. In one round Ash ran two defensive arts, a movement
art and a controller, was attacked, and then cycled, harvested and tried one task twice each."""

import shutil
from pathlib import Path

import pytest

from tests.kit import GM


@pytest.fixture
def old(tmp_path):
    return GM(shutil.copy(Path(__file__).with_name("twice-a-round.dantian"), tmp_path))


def test_an_amendment_plays_old_entries_again_as_they_were(old):
    told = old.text("amend 1 --dr 2")
    assert (old.show("Ash")["qi"], old.show("Ash")["items"]) == (4 - 4 + 2, {"Reed": 2})
    assert not old.show("Bandit")["ongoing"]
    log = old.text("log")
    assert "against 2," in told
    assert f"0 against {2 + 3 + 3}," in log
    assert f"{2 + 1 + 2} against 6," in log


def test_the_campaign_itself_gets_the_new_limits(old):
    old("qi next round")
    old("qi harvest Ash Reed --at Marsh --dr 3")
    assert "all the Reed" in old.refused("qi harvest Ash Reed --at Marsh --dr 3")
