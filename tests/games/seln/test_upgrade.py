"""mid-round.dantian was saved in format 1, while Wren was asked whether to interfere."""

import shutil
from pathlib import Path

import pytest

from tests.kit import GM


@pytest.fixture
def old(tmp_path):
    return GM(shutil.copy(Path(__file__).with_name("mid-round.dantian"), tmp_path))


def test_a_match_in_mid_round_goes_on_as_it_would_have(old):
    done = old("answer auto")
    faces = {roll["label"]: roll["faces"] for roll in done["rolls"]}
    # These are what the same answer gave in the version that saved the file.
    assert (faces["Ilse shows off"], faces["Wren shows off"]) == ([2, 7, 3], [9, 2, 10])
    assert (done["result"]["favor"], len(faces)) == ({"Kingfishers": 4, "Millstones": 5}, 18)


def test_the_campaign_itself_gets_the_even_rules(old):
    old("cancel")
    assert 'teams_act = "at once"' in old.text("export")
    assert old.show("match")["claim"]["barred_by"] == ["Oren"]


def test_a_hidden_line_that_the_party_had_found_stays_known(old):
    assert old.show("Kiln Run", "--as", "Oren")["zone"] == "Kiln Yard"


def test_an_amendment_plays_old_entries_again_as_they_were(old):
    old("answer auto")
    moved = next(e for e in old("log")["entries"] if "Toll Houses" in e["title"])
    old(f"amend {moved['entry']} --airborne")
    assert old.show("Oren")["zone"] == "Toll Houses"
    assert old.result("seln soccer status")["favor"] == {"Kingfishers": 4, "Millstones": 5}
