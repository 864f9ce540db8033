"""A week's vote in the browser, by a GM who never sees a command."""

import re

import pytest
from playwright.sync_api import expect

from tests.sheets import CYCLE
from tests.web.pages import Page

TALLY = """Vote Tally
[X] Plan Wet
-[X] Lan Yue: Cycle at the Heron Falls
-[X] Forage
-[X] Rset
No. of Votes: 5

[X] Plan Dry
-[X] Rest
No. of Votes: 5
"""


@pytest.fixture
def gm(quest, seats):
    return seats(quest)["GM"]


def form_of(reply):
    return Page(reply.text).forms[0]


def test_the_last_ballot_starts_the_next_and_comes_back_the_same(gm, quest, written):
    text = f"""Well?\n[ ][Dawn] Soak (once) (blind)\n  It is cold.\n  {CYCLE} --secret
[ ] Chores (free)\n-[ ] Sweep (2 picks)

Or else:\n[ ] Train ___\n  unending check Mei ___\n\nGo."""
    before = quest("ballot --picks 2", written(text))
    form = form_of(gm.get("ballot"))
    assert gm.post(form.action, form.values).status_code == 204
    assert quest("ballot --again") == before
    assert "Soak" not in gm.get("ballot", start="draft").text


def test_a_draft_is_opened_as_it_stands(gm):
    form = form_of(gm.get("vote"))
    posted = gm.get(gm.post(form.action, form.values).headers["location"])
    assert "[ ] Cycle at Spring to refill anam" in posted.text


def test_a_ballot_can_be_written_when_there_is_nothing_to_draft(gm, quest):
    quest("set Mei player=false")
    form = form_of(gm.get("ballot"))
    assert "at least one option" in gm.post(form.action, form.values).text


def test_a_fault_is_told_by_its_option(gm):
    form = {"text.0": "", "label.0": "Rest", "text.1": "", "label.1": "rest."}
    assert "Option 2: " in gm.post("ballot", form).text


def test_nothing_is_played_that_was_not_shown(gm, quest, written):
    quest("ballot", written(f"[ ] Soak\n{CYCLE}"))
    assert "Check its picks" in gm.post("vote", {"paste": "[X] Soak", "read": "another"}).text
    assert not quest("log")["entries"]


def test_from_an_empty_ballot_to_a_played_vote(start, serve, visit):
    gm = start("unending")
    page = visit(serve(gm)["GM"] + "ballot?start=empty")

    def settled():
        expect(page.locator("form[aria-busy=true]")).to_have_count(0)

    def tap(name):
        role = page.get_by_role
        settled()
        role("link", name=name, exact=True).or_(role("button", name=name, exact=True)).last.click()

    def choose(name, label):
        page.get_by_role("combobox", name=name).first.select_option(label=label)
        settled()

    page.get_by_label("Your own paragraph").fill("The rain has stopped.")
    tap("+ Option with a move")
    tap("Cycle: Cold Kiln")
    tap("Add this move")
    expect(page.get_by_label("Words of option 1")).to_have_value("Lan Yue: Cycle at Cold Kiln")
    choose(re.compile(r"^at\b"), "voters choose")
    expect(page.get_by_label("Words of option 1")).to_have_value("Lan Yue: Cycle at ___")
    tap("+ Option with no dice")
    page.get_by_label("Words of option 2").fill("Rest")
    page.get_by_label("Picks").last.fill("2")
    page.reload()
    expect(page.get_by_label("Words of option 2")).to_have_value("Rest")
    assert "unending" not in page.locator("main").inner_text()
    tap("Open the vote")
    posted = re.compile(r"2 picks.*rain has stopped.*Cycle at ___.*Heron Falls.*Rest", re.DOTALL)
    expect(page.locator("#post-1")).to_have_value(posted)

    tap("The vote")
    page.get_by_label("The whole tally").fill(TALLY)
    tap("This one: Plan Wet")
    choose("Blank 2 of line 1", "air")
    choose("Line 3 is", "Did they mean: Rest")
    choose("Line 2 is", "Play a move that I pick")
    tap("Pick the move")
    tap("Check: Survival")
    tap("Add this move")
    expect(page.get_by_text("Check: Lan Yue, Survival")).to_be_visible()
    expect(page.get_by_role("button", name="Play it")).to_be_disabled()
    page.get_by_label("Overrule the ballot").check()
    settled()
    tally_page = page.url
    tap("The next update")
    page.goto(tally_page)
    expect(page.get_by_label("The whole tally")).to_have_value(TALLY)
    expect(page.get_by_text("Check: Lan Yue, Survival")).to_be_visible()
    assert not gm("log")["entries"]
    tap("Play it")
    expect(page.locator("#toast")).to_contain_text("Plan Wet")
    (entry,) = gm("log")["entries"]
    assert entry["steps"][0]["result"]["picked"] == [
        "Lan Yue: Cycle at Heron Falls",
        "Forage",
        "Rest",
    ]
    assert [step["action"] for step in entry["steps"][1:]] == ["unending.cycle", "unending.check"]
    page.reload()
    expect(page.get_by_label("The whole tally")).to_have_value("")


def test_the_orders_box_keeps_the_lines_of_a_plan(gm):
    assert '<textarea name="f.tactic"' in gm.get("act/unending.orders").text


def test_a_battle_plan_is_carried_into_a_fight(quest, written, serve, visit):
    quest("ballot", written("[ ] Face Ruan\nunending fight Mei Ruan"))
    page = visit(serve(quest)["GM"] + "vote")
    page.get_by_label("The whole tally").fill("[X] Face Ruan\n-[X] Yield with 2 boxes left")
    page.get_by_role("link", name="These are battle orders").click()
    page.get_by_role("button", name="Add this move").click()
    expect(page.get_by_text("Mei's orders: yield if boxes left are at most 2")).to_be_visible()
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)
    page.get_by_role("button", name="Play it").click()
    expect(page.locator("#toast")).to_contain_text("What won the vote")
    steps = quest("log")["entries"][-1]["steps"]
    assert [step["action"] for step in steps[1:]] == ["unending.fight", "unending.duel"]


def test_a_chapter_takes_its_markers_from_buttons(start, serve, visit):
    page = visit(serve(start("unending"))["GM"] + "post")
    page.get_by_label("Your own text").fill("Rain.")
    page.get_by_role("button", name="The update here").click()
    page.get_by_role("button", name="The ballot here").click()
    expect(page.get_by_label("Your own text")).to_have_value(
        "Rain.\n\n{{update}}\n\n{{ballot}}\n\n"
    )
    page.get_by_role("link", name="Write the ballot").click()
    expect(page.get_by_role("heading", name="The next ballot")).to_be_visible()


def test_lines_typed_in_a_paragraph_are_opened_as_options(gm, quest):
    form = form_of(gm.get("ballot", start="empty"))
    typed = {"text.0": "What now?\r\n[ ] Rest\r\n[] Forage\r\n[X] Run"}
    assert gm.post(form.action, form.values | typed).status_code == 204
    values = form_of(gm.get("ballot")).values
    assert values["text.0"] == ["What now?"]
    assert [values[f"label.{row}"] for row in (1, 2, 3)] == [["Rest"], ["Forage"], ["Run"]]


def test_prose_that_only_looks_like_an_option_stays_prose(gm, quest, written):
    before = quest("ballot", written("Vote like this:\n> [X] Plan Name\n\n[ ] Rest"))
    form = form_of(gm.get("ballot"))
    assert gm.post(form.action, form.values).status_code == 204
    assert quest("ballot --again") == before


def test_a_pasted_ballot_is_shown_as_options_at_once(quest, serve, visit):
    link = serve(quest)["GM"] + "ballot?start=empty"
    page = visit(link, permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", "[ ] Rest\n[ ] Forage")
    page.get_by_label("Your own paragraph").press("ControlOrMeta+v")
    expect(page.get_by_label("Words of option 1")).to_have_value("Rest")
    expect(page.get_by_label("Words of option 2")).to_have_value("Forage")
