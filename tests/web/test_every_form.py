"""What must hold of every form and every entry of every game."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec import structs
from playwright.sync_api import expect

from dantian.engine import Heading, Line
from dantian.engine.blocks import Roll, unfolded
from dantian.games import BUILT_IN
from dantian.seat import WHOLE_SHEETS, Campaign, Script
from dantian.web import feed
from tests.tours import TOURS
from tests.web.pages import Page

SHELL = re.compile(r"--[a-z]|dantian [a-z]+|\b[a-z]+_[a-z]*\b|needs its|=true")


def under_headings(blocks):
    """Each line and roll, with the heading that it stands under and that heading's place."""
    heading = 0, ""
    for block in unfolded(blocks):
        if isinstance(block, Heading):
            heading = heading[0] + 1, block.text
        elif isinstance(block, Line | Roll):
            yield heading, block


def check_brief(seat, view):
    told = feed.told(seat, view)
    whole = list(under_headings([told.heading, *(told.whole or told.brief)]))
    brief = list(under_headings([told.heading, *told.brief]))
    assert [each for each in brief if each not in whole] == []
    assert [each for each in whole if each[1].role == "outcome" and each not in brief] == []


@pytest.mark.parametrize("tour", TOURS, ids=str)
def test_a_shortened_entry_keeps_every_outcome_under_its_own_heading(start, tour):
    with Campaign.open(start(tour.sheets()).path) as campaign:
        seat = campaign.seat()
        steps = [structs.replace(s, seed=s.seed if s.brings_dice else 1) for s in tour.calls()]
        check_brief(seat, seat.request(Script(tuple(steps)), what_if=True))
        for step in steps:
            check_brief(seat, seat.request(structs.replace(step, line=0)))


def test_six_rolls_at_once_keep_their_names(quest, seats):
    gm = seats(quest)["GM"]
    rolls = "; ".join(f"1d20 # {name}" for name in ("Al", "Bo", "Cy", "Di", "Ed", "Flo"))
    told = Page(gm.post("dice", {"expression": rolls, "dice": "11,12,13,14,15,16"}).text).text
    assert re.search("Al.*11.*Bo.*12.*Cy.*13.*Di.*14.*Ed.*15.*Flo.*16", told)


def forms_of(gm):
    with Campaign.open(gm.path) as campaign:
        return {id: a for id, a in campaign.seat().actions.items() if id not in WHOLE_SHEETS}


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_blank_form_has_chosen_nothing_and_is_refused_in_plain_words(start, seats, game):
    gm = start(game)
    web = seats(gm)["GM"]
    for id, action in forms_of(gm).items():
        page = web.open(f"act/{id}")
        for name, choices in page.form.choices.items():
            parameter = action.parameters.get(name.removeprefix("f."))
            if parameter and len({*choices} - {""}) > 1 and not parameter.default:
                assert not any(page.form.values.get(name, ())), (id, name)
        assert ">none</span>" not in page.html or 'value="none"' in page.html, id
        if any(parameter.required for parameter in action.parameters.values()):
            sent = web.post(page.form.action, page.form.values | {"what_if": "1"})
            assert sent.status_code == 200 or not SHELL.search(Page(sent.text).text), sent.text


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_tap_chooses_only_who_acts_and_what_was_tapped(start, seats, game):
    gm = start(game)
    web = seats(gm)["GM"]
    with Campaign.open(gm.path) as campaign:
        names = {sheet.id: sheet.name for sheet in campaign.seat().roster()}
    table = Page(web.get("").text)
    pages = [(table, "")] + [
        (web.open(url), labels[0]) for url, labels in table.links.items() if "about=" in url
    ]
    for page, tapped in pages:
        for url, labels in page.links.items():
            if "/act/" not in url or "/mask" in url:
                continue
            given = [names.get(v[0], v[0]) for v in parse_qs(urlsplit(url).query).values()]
            words = " ".join([tapped, *labels])
            unnamed = [v for v in given if v.rpartition("=")[2] not in words and v != "True"]
            assert len(unnamed) <= 1, (tapped, labels, given)


OPEN = """(url) => {
    const link = Object.assign(document.createElement("a"), { href: url });
    link.dataset.open = "";
    document.body.append(link);
    link.click();
}"""
TYPE = """(form) => {
    const box = form.querySelector("input[name=seed], input[name='f.name']");
    box.value = "12345";
    box.dispatchEvent(new Event("input", { bubbles: true }));
}"""
CLOSE_AND_PRESS = """(button) => new Promise((done) => {
    const dialog = document.getElementById("dialog");
    const press = () => done(document.querySelector(button).click());
    dialog.addEventListener("close", press, { once: true });
    dialog.querySelector("[data-close]").click();
})"""
TYPED = "dialog[open] :is(input[name=seed], input[name='f.name'])"


@pytest.mark.parametrize("game", BUILT_IN)
def test_nothing_typed_is_lost_to_a_stray_tap(start, serve, visit, game):
    gm = start(game)
    page = visit(link := serve(gm)["GM"], bypass_csp=True)
    page.route("**/odds", lambda asked: asked.fulfill(body=""))
    for path in ["move", *(f"act/{id}" for id in forms_of(gm))]:
        page.evaluate(OPEN, link + path)
        page.locator("dialog[open] > form").evaluate(TYPE)
        page.mouse.click(3, 300)
        assert page.locator(TYPED).first.input_value() == "12345", path
        page.evaluate(CLOSE_AND_PRESS, "[data-resume]")
        assert page.locator(TYPED).first.input_value() == "12345", path
        page.evaluate(CLOSE_AND_PRESS, "[data-discard]")
    expect(page.locator("#unfinished")).to_be_hidden()


def test_fighters_go_in_the_order_of_the_taps_and_faces_serve_once(quest, serve, visit):
    page = visit(serve(quest)["GM"], bypass_csp=True)
    page.get_by_role("link", name="Fight", exact=True).click()
    # A drag that starts in the form and ends outside it is no tap outside.
    page.locator("#dialog-title").hover()
    page.mouse.down()
    page.mouse.move(3, 300)
    page.mouse.up()
    for name in ("Ruan", "Mei"):
        page.locator("dialog .picks").first.get_by_label(name).check()
    page.locator("dialog .plays").click()
    expect(page.locator("#latest h3").first).to_contain_text(re.compile("Ruan.*Mei"))
    page.get_by_role("link", name="Dice", exact=True).click()
    page.locator("[name=expression]").fill("1d6")
    page.get_by_label("Faces rolled elsewhere").fill("4")
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.get_by_label("Faces rolled elsewhere")).to_have_value("")
