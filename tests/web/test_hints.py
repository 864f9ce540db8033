"""What the pages tell a GM who is new to them."""

from starlette.testclient import TestClient

from dantian.web.host import Host
from dantian.web.server import application
from tests.sheets import QUEST
from tests.web.pages import Page


def test_a_gm_with_no_wonder_is_told_that_cycling_needs_one(start, seats):
    table = seats(start(QUEST.partition("[[wonders]]")[0]))
    page = Page(table["GM"].get("").text)
    assert "Cycling needs a wonder" in page.text
    assert table["GM"].get(page.link("Add a wonder")).status_code == 200
    assert "Add a wonder" not in table["Mei"].get("").text


def test_a_gm_with_a_wonder_is_not(quest, seats):
    assert "Cycling needs a wonder" not in seats(quest)["GM"].get("").text


def test_with_no_server_links_are_not_suggested_and_the_copy_is_announced(start, seats):
    quest = start(QUEST.replace('title = "Plum Hill"', ""))
    quest("roll 1d20")
    gm = seats(quest)["GM"]
    assert "Send each player" in gm.get("").text
    assert "downloads a copy" not in gm.get("post").text
    host = Host(quest.path, "http://testserver")
    host.served = False
    gm.client = TestClient(application(host))
    assert "Write the post" in gm.get("").text
    assert "Send each player" not in gm.get("").text
    assert "downloads a copy" in gm.get("post").text


def test_bullets_stand_inside_their_card(quest, written, serve, visit):
    quest("ballot", written("[ ] Rest"))
    quest("vote", written("[X] Rest\nNo. of Votes: 5"))
    item = visit(serve(quest)["GM"] + "log").locator(".entry p.item").first
    assert item.evaluate("item => parseFloat(getComputedStyle(item).marginLeft)") >= 16
