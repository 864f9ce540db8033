"""Writing, reading and playing the GM's own moves in the browser."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from dantian.games import BUILT_IN
from tests.web.looks import PHONE, faults
from tests.web.pages import Page


@pytest.fixture
def ferry(start):
    return start("plain")


@pytest.fixture
def gm(ferry, seats):
    return seats(ferry)["GM"]


def rows(*totals):
    return {f"f.outcomes.{n}.on": on for n, on in enumerate(totals)}


def chances(html):
    return re.findall(r'class="chance"[^>]*>([^<]*)<', html)


def told_at(html, place):
    return Page(html.partition(f'data-id="faults {place}"')[2].partition("</div>")[0]).text


def test_each_outcome_has_its_chance_for_the_chosen_character(gm):
    typed = {"f.roll": "2d6 + @{iron}"} | rows("10+", "7-9", "6 or less")
    # Of 36 throws: 10, 16 and 10 with iron 1; 15, 15 and 6 with iron 2.
    assert chances(gm.post("move/form", typed).text) == ["27.78%", "44.44%", "27.78%"]
    wight = gm.post("move/form", typed | {"character": gm.id("Reed Wight")})
    assert chances(wight.text) == ["41.67%", "41.67%", "16.67%"]


def test_chances_follow_rolls_to_beat_and_blanks(gm):
    typed = {"f.roll": "1d6 + @{stat}", "f.beats": "1d10; 1d10"} | rows("2", "1", "0")
    blank = {"f.blanks.0.name": "stat", "f.blanks.0.choices": "iron, wits"}
    drawn = gm.post("move/form", typed | blank | {"f.blanks.0.tried": "wits"})
    assert chances(drawn.text) == [f"{n / 6:.2f}%" for n in (139, 262, 199)]


def test_an_unfinished_move_has_chances_and_is_told_what_it_lacks(gm):
    drawn = gm.post("move/form", {"f.roll": "1d10"} | rows("1-5", "", "5-7", "soon")).text
    assert chances(drawn) == ["50.00%", "", "30.00%", ""]
    assert "30.00% of rolls have no outcome" in drawn
    assert "soon" in told_at(drawn, "outcome 3")


@pytest.mark.parametrize(
    ("typed", "place", "words"),
    [
        (rows("1-2", "4-6"), "outcomes", "No outcome has 3"),
        (rows("1-4", "4-6"), "outcomes", "both have 4"),
        ({"f.roll": "1d6 + @{wtis}"}, "roll", "wtis"),
        ({"f.when": "the moon sings"}, "when", "moon"),
        ({"f.name": ""}, "name", "Give it a name"),
        ({"f.name": "Forage"}, "name", "Forage"),
        ({"f.paste": "1-2 Rain"}, "paste", "not in the move yet"),
        ({"f.outcomes.1.do.0.value": "2"}, "outcome 1", "Say what changes"),
        ({"f.cost.0.what": "xp", "f.cost.0.how": "-=", "f.cost.0.value": "1d6"}, "cost", "rolled"),
    ],
)
def test_a_refusal_stands_at_its_place(gm, ferry, typed, place, words):
    sent = gm.post("move", {"f.name": "Omen", "f.roll": "1d6"} | rows("1-3", "4-6") | typed)
    assert (sent.status_code, ferry("log")["entries"]) == (400, [])
    assert words in told_at(sent.text, place)


def test_a_move_that_is_saved_untouched_is_the_same(gm, ferry):
    for name in ("Forage", "Test", "Strike", "Make Camp", "River Trouble", "Weather"):
        before, form = ferry.show(name), gm.open("move", id=gm.id(name)).form
        assert gm.post(form.action, form.values).status_code == 200
        assert ferry.show(name) == before


def test_outcomes_are_dropped_and_renamed_and_a_circle_is_refused(gm, ferry):
    form = gm.open("move", id=gm.id("Forage")).form
    sent = gm.post(form.attrs["data-redrawn"], form.values | {"step": "drop outcomes.1"})
    changed = {"f.name": "Fish", "f.outcomes.0.on": "7+", "f.outcomes.2.name": "plenty"}
    assert gm.post(form.action, Page(sent.text).form.values | changed).status_code == 200
    assert [(each["on"], each["do"]) for each in ferry.show("Fish")["outcomes"]] == [
        ("7+", ["supply += 2"]),
        ("6 or less", ["xp += 1"]),
    ]
    form = gm.open("move", id=gm.id("River Trouble")).form
    assert "circle" in gm.post(form.action, form.values | {"f.outcomes.0.then": "Fish"}).text


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_pasted_table_is_rolled_from_any_games_table(start, seats, game):
    campaign = start(game)
    gm, player, *_ = seats(campaign).values()
    pasted = {"f.paste": "Omens (d6)\n1-3: Crows\nAnd so on\n4-6: A red moon", "step": "read"}
    drawn = Page(gm.post("move/form", pasted).text)
    assert (drawn.form.values["f.paste"], chances(drawn.html)) == (["And so on"], ["50.00%"] * 2)
    assert gm.post("move", drawn.form.values | {"f.paste": ""}).status_code == 200
    form = gm.open(Page(gm.get("").text).link("Omens")).form
    assert "A red moon" in gm.post(form.action, form.values | {"dice": "5"}).text
    assert "Crows" not in player.get("sheet", id=gm.id("Omens")).text


def test_a_player_plays_a_move_by_its_name_and_again(ferry, seats):
    asha = seats(ferry)["Asha"]
    table = Page(asha.get("").text)
    assert not any({"Play", "Weather"} & {*labels} for labels in table.links.values())
    form = asha.open(table.link("Test: wits")).form
    assert "55.00%" in asha.post(form.attrs["data-preview"], form.values).text
    assert asha.post(form.action, form.values).status_code == 200
    again = asha.open(Page(asha.get("").text).link("Again")).form
    assert again.values == form.values


def test_a_reader_is_offered_a_heros_moves_to_ask_their_odds(ferry, seats):
    reader = seats(ferry)["Readers"]
    form = reader.open(Page(reader.get("").text).link("Forage")).form
    assert "41.67%" in reader.post(form.attrs["data-preview"], form.values).text
    assert reader.post(form.action, form.values).status_code == 403


def test_a_moves_sheet_is_in_words(gm):
    told = Page(gm.get("sheet", id=gm.id("Strike")).text).text
    assert "2d6 + iron vs 7 + the target's iron" in told
    assert "Clean hit. The target's health loses 2" in told


def test_a_move_is_written_by_pointing_on_a_phone(ferry, serve, visit):
    page = visit(serve(ferry)["GM"] + "sheets", **PHONE)
    page.get_by_role("link", name="New move").tap()
    page.get_by_label("Name", exact=True).fill("Haggle")
    page.get_by_label("Roll", exact=True).fill("2d6")
    page.get_by_label("Add a number to the roll").select_option("wits")
    expect(page.get_by_label("Roll", exact=True)).to_have_value("2d6 + @{wits}")
    page.get_by_label("Totals of outcome 1").fill("10+")
    expect(page.get_by_label("Chance of outcome 1")).to_have_text("41.67%")
    page.get_by_label("Add a change to outcome 1").tap()
    page.get_by_label("What", exact=True).select_option("inventory")
    page.get_by_label("How much").fill("Map")
    page.get_by_role("button", name="Save").tap()
    expect(page.locator("dialog .refusal")).to_contain_text("No outcome has 9 or less")
    assert faults(page) == []
    page.get_by_label("Totals of outcome 2").fill("otherwise")
    page.get_by_role("button", name="Save").tap()
    expect(page.locator("#moves-list")).to_contain_text("Haggle")
    ferry("play Haggle Asha --dice 4,4")
    assert "Map" in [thing["name"] for thing in ferry.show("Asha")["inventory"]]


def test_moves_are_planned_and_swept(gm):
    sweep = {"command": "play Forage Asha", "vary": "Asha.counters.wits=0..2"}
    assert "41.67%" in gm.post("sweep", sweep).text
    assert "Asha: supply" in gm.post("plan", {"A": "play Forage Asha\nplain week"}).text


def test_a_quest_on_its_own_rules_from_the_start_page_to_the_site(serve, visit):
    page = visit(serve()["GM"])

    def tap(name):
        role = page.get_by_role
        expect(page.locator("form[aria-busy=true]")).to_have_count(0)
        role("link", name=name, exact=True).or_(role("button", name=name, exact=True)).last.click()

    tap("Starter sheets for Your own rules")
    tap("Desk")
    page.get_by_label("Or paste cells").fill("Name\tPlayer\nBo\tyes")
    tap("Read it")
    tap("Save")
    expect(page.get_by_role("link", name="Bo", exact=True).first).to_be_visible()
    tap("Post")
    tap("The vote")
    tap("Open the vote")
    expect(page.locator("#post-1")).to_have_value(re.compile(r"Asha: Test \(stat wits\)"))
    tap("The vote")
    page.get_by_label("The whole tally").fill("[X] Asha: Make Camp\nNo. of Votes: 3")
    tap("Play it")
    expect(page.locator("#toast")).to_contain_text("Rested")
    tap("Post")
    expect(page.locator("#post-1")).to_have_value(re.compile("Make Camp"))
    with page.expect_response("**/posted"):
        tap("Mark as posted")
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)
    site = page.request.get(page.url.rpartition("/")[0] + "/site.zip").body()
    with ZipFile(BytesIO(site)) as files:
        assert any(b"Make Camp" in files.read(name) for name in files.namelist())


def test_a_half_written_move_outlives_its_page_until_it_is_saved(ferry, serve, visit):
    home = serve(ferry)["GM"]
    page = visit(home + "move")
    typed = {"Name": "Haggle", "Roll": "2d6 + wits", "Words of outcome 4": "They agree"}
    page.get_by_role("button", name="+ Outcome").click()
    for label, text in typed.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("link", name="Sheets", exact=True).click()
    page.wait_for_url("**/sheets")
    page.go_back()
    for label, text in typed.items():
        expect(page.get_by_label(label, exact=True)).to_have_value(text)
    page.get_by_text("Blanks, cost").click()
    page.get_by_role("button", name="+ Cost").click()
    expect(page.get_by_label("Remove this cost")).to_be_visible()
    with page.expect_response("**/move"):
        page.get_by_role("button", name="Save").click()
    assert ferry.show("Haggle")["roll"] == "2d6 + @{wits}"
    page.wait_for_function("() => !Object.keys(sessionStorage).some((k) => k.includes('move'))")


def test_the_editor_says_which_rows_are_only_words(gm):
    pasted = {"f.paste": "Marsh\n1: Fog\n2: 1d4 wights", "step": "read"}
    assert gm.post("move/form", pasted).text.count("only words:") == 1
