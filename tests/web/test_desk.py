"""What the command line does besides actions, through the web table's forms."""

import html
import json

import pytest

from tests.kit import GM
from tests.sheets import CYCLE
from tests.web.pages import Page


@pytest.fixture
def gm(quest, seats):
    return seats(quest)["GM"]


def test_dice_are_rolled_and_compared(gm, quest):
    assert "<svg" in gm.post("dice/odds", {"expression": "2d6; 1d12"}).text
    assert "Put a comment after #" in gm.post("dice/odds", {"expression": "2d6 fire"}).text
    assert "Total 9" in gm.post("dice", {"expression": "2d6+2", "dice": "3,4", "stay": "1"}).text
    assert quest("log")["entries"][0]["result"] == {"total": 9}


def test_a_what_if_is_shown_in_place_and_not_saved(gm, quest):
    tried = gm.post(
        "act/unending.cycle", {"f.artist": "Mei", "f.at": "Spring", "totals": "4", "what_if": "1"}
    )
    assert "10 -> 14" in html.unescape(tried.text)
    assert quest("log")["entries"] == []


def test_an_entry_is_amended_from_its_form(gm, quest, written):
    quest("run", written(f"note First\n{CYCLE} --dice 6,7,2,3"))
    (link,) = (link for link in Page(gm.get("log").text).links if "cycle?amend" in link)
    ((_, values),) = Page(gm.client.get(link).text).forms
    assert gm.post("act/unending.cycle", values | {"f.modifier.0": "Incense=x2"}).status_code == 200
    assert quest.show("Mei")["anam"] == 14
    assert gm.post("act/unending.cycle", values).status_code == 400


def test_an_update_is_sealed_posted_and_proved(gm, quest):
    gm.post("seal")
    gm.post("seal", {"phrase": "The vote"})
    quest("roll 2d6 --secret")
    page = gm.get("post", format="markdown").text
    assert "**Sealed dice**" in page
    (mark,) = (values for form, values in Page(page).forms if form["action"].endswith("posted"))
    gm.post("posted", mark)
    assert quest("post")["entries"] == []
    assert (gm.get("proof.json").status_code, gm.post("reveal").status_code) == (400, 400)
    gm.post("reveal", {"sure": "1"})
    assert json.loads(gm.get("proof.json").text)["count"] == 2


def test_scripts_plans_and_sweeps(gm, quest):
    assert "line 2" in gm.post("run", {"script": f"{CYCLE}\nnot a command"}).text
    gm.post("run", {"script": f"{CYCLE} --totals 3"})
    assert quest.show("Mei")["anam"] == 13
    assert "Plan B" in gm.post("plan", {"A": CYCLE, "B": "unending week"}).text
    assert (
        "Anam, by Mei.drive" in gm.post("sweep", {"command": CYCLE, "vary": "Mei.drive=1..2"}).text
    )


def test_files_go_in_and_out(gm, quest, written):
    gm.post("import", files={"file": b'[[wonders]]\nname = "Well"\naspects = ["air"]\nrating = 3'})
    assert gm.get("sheets.toml").text == quest.text("export")
    assert GM(written(gm.get("backup.dantian").content, "copy")).show("Well")["rating"] == 3
    gm.post("remove?section=wonders&name=Well")
    assert "Well" not in quest.text("export")
