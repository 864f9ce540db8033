"""What the command line does besides actions, through the web table's forms."""

import json
import re

import pytest

from tests.kit import GM
from tests.sheets import CYCLE
from tests.web.pages import Page


@pytest.fixture
def gm(quest, seats):
    return seats(quest)["GM"]


def test_dice_are_rolled_and_compared(gm, quest):
    assert "<svg" in gm.post("dice/odds", {"expression": "2d6; 1d12"}).text
    gm.post("dice", {"expression": "1d20+3; 1d20+5", "dice": "4, 9"})
    gm.post("dice", {"expression": "1d20; 1d20", "dice": "1 2"})
    totals = [[step["result"]["total"] for step in e["steps"]] for e in quest("log")["entries"]]
    assert totals == [[7, 14], [1, 2]]


def test_a_slip_in_a_players_second_roll_rolls_nothing(quest, seats):
    assert seats(quest)["Mei"].post("dice", {"expression": "1d20; 2d"}).status_code == 400
    assert (quest("log")["entries"], quest("show")["waiting"]) == ([], [])


def test_each_success_is_highlighted(gm):
    rolled = gm.post("dice", {"expression": "4d10s7", "dice": "9 7 + 6 2"}).text
    assert re.findall(r'die scores">(\d+)', rolled) == ["9", "7"]


@pytest.mark.parametrize(("hits", "lit"), [("5,6", "56"), ("4,5,6", "456"), ("1,6", "")])
def test_hits_are_highlighted_unless_a_miss_lies_among_them(vault, seats, hits, lit):
    vault(f"flamepunk attack Ash Brand Dart --spend 4 --dice 1,4,5,6 --hits {hits} --choose none")
    assert {*re.findall(r'die scores">(\d+)', seats(vault)["GM"].get("log").text)} == {*lit}


def test_a_what_if_is_shown_in_place_and_not_saved(gm, quest):
    tried = gm.post(
        "act/unending.cycle", {"f.artist": "Mei", "f.at": "Spring", "totals": "4", "what_if": "1"}
    )
    assert "14/32" in tried.text
    assert quest("log")["entries"] == []


def marked(gm, page):
    (form,) = (form for form in page.forms if "mark" in form.values)
    gm.post("posted", form.values)


def test_only_what_was_on_the_page_is_marked_as_posted(gm, quest):
    quest("note Copied")
    page = Page(gm.get("post").text)
    quest("note Later")
    marked(gm, page)
    assert [entry["lines"] for entry in quest("post")["entries"]] == [["Later"]]


def test_an_update_is_sealed_posted_and_proved(gm, quest):
    gm.post("seal")
    gm.post("seal", {"phrase": "The vote"})
    quest("roll 2d6 --secret")
    marked(gm, page := Page(gm.get("post", format="markdown").text))
    assert "Sealed dice" in page.text
    assert (gm.get("proof.json").status_code, gm.post("reveal").status_code) == (400, 400)
    gm.post("reveal", {"yes": "1"})
    assert json.loads(gm.get("proof.json").text)["count"] == 2


def test_scripts_plans_and_sweeps(gm, quest):
    assert "line 2" in gm.post("run", {"script": f"{CYCLE}\nnot a command"}).text
    gm.post("run", {"script": f"{CYCLE} --totals 3"})
    assert quest.show("Mei")["anam"] == 13
    assert "Plan B" in gm.post("plan", {"A": CYCLE, "B": "unending week"}).text
    assert "<svg" in gm.post("sweep", {"command": CYCLE, "vary": "Mei.drive=1..2"}).text


def test_files_go_in_and_out(gm, quest, written):
    well = b'[[wonders]]\nname = "Well"\naspects = ["air"]\nrating = 3'
    gm.post("import", Page(gm.post("import", files={"file": well}).text).form.values | {"save": 1})
    assert gm.get("sheets.toml").text == quest.text("export")
    assert GM(written(gm.get("backup.dantian").content, "copy")).show("Well")["rating"] == 3
    assert "Restore it" in gm.post("import", files={"file": quest.path.read_bytes()}).text
    gm.post("remove", {"id": gm.id("Well")})
    assert "Well" not in quest.text("export")


def test_a_reader_finds_the_ballots_best_plan(quest, seats, written):
    table = seats(quest)
    text = f"[ ] Soak\n  {CYCLE}\n[ ] Sneak\n  unending check Mei Stealth"
    quest("ballot --picks 1", written(text))
    reader = table["Readers"]
    assert "Soak" in reader.get("plans").text
    assert "Soak" in reader.post("best", {"until": "Mei.anam >= 12"}).text


def test_a_move_that_is_added_to_a_script_stays_secret(gm, quest):
    form = {"f.artist": "Mei", "f.at": "Spring", "secret": "1", "totals": "3", "note": "by night"}
    gm.post("run", {"script": gm.post("act/unending.cycle/line", form).text})
    assert quest.show("Mei")["anam"] == 10 + 3
    assert ("by night" in quest.text("log"), "Spring" in quest.text("log --as Mei")) == (
        True,
        False,
    )


def test_a_write_in_is_played_by_pointing_and_amended_by_its_title(gm, quest, written):
    def answer(value):
        (form,) = (form for form in Page(gm.get("").text).forms if "data-question" in form.attrs)
        gm.post(form.action, form.values | {"value": value})

    quest("ballot", written(f"[ ] Soak\n  {CYCLE}"))
    quest.pending("vote", written("[X] Soak\n[X] Prowl"))
    assert "Pick the move" not in gm.get("").text
    answer("command")
    assert "Pick the move" in gm.get("").text
    assert "still waits for an answer" in gm.get("post").text
    answer("unending check Mei Stealth")
    links = Page(gm.get("log").text).links
    amends = {labels[0]: url for url, labels in links.items() if "amend?" in url}
    assert [*amends] == ["Amend “Mei cycles at Spring”", "Amend “Mei rolls Stealth”"]
    assert gm.open(amends["Amend “Mei rolls Stealth”"]).form.action.endswith("unending.check")


def test_a_form_offers_to_make_the_sheet_that_it_lacks(start, seats):
    gm = seats(start('game = "seln"\n[[characters]]\nname = "Ada"'))["GM"]
    assert "New team" in gm.open(gm.open("act/seln.soccer.start").link("+ New team")).text
    assert "+ New" not in gm.open("act/seln.challenge").text


def test_the_example_of_a_goal_is_one_of_the_games_numbers(gm, quest):
    quest("set Mei about.age=17")
    assert 'placeholder="Mei.attributes.strength &gt;= 5"' in gm.get("plans").text


def test_an_empty_stock_is_shown_once(gm, quest):
    quest("set Mei anam=0")
    text = Page(gm.get("sheet", id=gm.id("Mei")).text).text
    assert ("0 / 32" in text, bool(re.search("Anam ?none", text))) == (True, False)
