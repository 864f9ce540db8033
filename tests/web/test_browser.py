"""The table in real Chromium."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from dantian.campaign.campaign import Campaign
from playwright.sync_api import expect

from dantian.commands.script import read_script
from dantian.engine import Table
from dantian.engine.schema.shapes import Flag
from dantian.games import load_game
from tests.sheets import CYCLE, QUEST
from tests.web.scenes import SCENES


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    return [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ]


def put(field, value):
    if field.evaluate("field => field.tagName") == "SELECT":
        field.select_option(str(value))
    else:
        field.fill(str(value))


def play(page, action, args, call):
    """Reach an action from the table, fill in its form, and play it."""
    page.locator(".chapters").get_by_role(
        "link", name=re.compile(f"^{action.name.replace('-', ' ')}$", re.I)
    ).click()
    page.wait_for_load_state()
    for name, value in args.items():
        if action.parameters[name].many:
            rows = page.locator(f"fieldset:has(> [name='f.{name}.none'])")
            for index, item in enumerate(value):
                if rows.locator(".row").count() <= index:
                    rows.get_by_role("button", name="Add").click()
                put(rows.locator(".row").nth(index).locator("input, select, textarea"), item)
        elif isinstance(action.parameters[name].item, Flag):
            page.locator(f"[type=checkbox][name='f.{name}']").set_checked(value)
        else:
            put(page.locator(f"[name='f.{name}']"), value)
    expect(page.locator("#odds .report")).to_be_visible()
    page.get_by_text("Typed dice, secrecy").click()
    for option in ("dice", "totals", "seed"):
        page.fill(f"[name={option}]", str(getattr(call, option) or ""))
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_selector("#latest .entry")
    for answer in call.choose:
        page.locator(f".waiting button[value='{answer}']").click()
        expect(page.locator(".waiting")).to_have_count(0)


@pytest.mark.parametrize("id", SCENES)
def test_a_scene_comes_out_as_at_the_command_line(start, serve, visit, written, id):
    script, board = SCENES[id]
    gm, twin, game = start(id), start(id), load_game(id)
    page = visit(serve(gm)["GM"], bypass_csp=True)
    for call in read_script(script, game):
        with Campaign.open(gm.path) as campaign:
            args = game.actions[call.action].canonical(call.args, Table(campaign.world()))
        play(page, game.actions[call.action], args, call)
    twin("run", written(script))
    assert gm.text("export") == twin.text("export")
    expect(page.locator(f"#board {board}").first).to_be_visible()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_faults(page) == []


def test_every_page_is_accessible_and_fits_a_phone(quest, serve, visit):
    quest(f"{CYCLE} --seed 1")
    quest("undo")
    link, where = serve(quest)["GM"], "?section=artists&name=Mei"
    page = visit(link, bypass_csp=True, viewport={"width": 360, "height": 740})
    for number, path in enumerate(
        [
            "",
            "sheets",
            f"sheet{where}",
            f"edit{where}",
            "log",
            "dice",
            "post",
            "rules",
            "desk",
            "act/unending.cycle?like=1",
        ]
    ):
        page.emulate_media(color_scheme="dark" if number % 2 else "light")
        page.goto(link + path)
        if "like" in path:
            expect(page.locator("#odds svg").first).to_be_visible()
        assert serious_faults(page) == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_a_gm_and_a_player_in_two_browsers(vault, serve, visit):
    links = serve(vault)
    gm, brand = visit(links["GM"]), visit(links["Brand"])
    expect(brand.get_by_role("button", name="Undo")).to_have_count(0)
    vault.pending("flamepunk attack Ash Brand Dart --spend 2 --dice 5,5")
    expect(gm.locator(".waiting")).to_be_visible()
    brand.locator(".waiting button[value=Ward]").focus()
    brand.keyboard.press("Enter")
    expect(gm.locator(".waiting")).to_have_count(0)
    expect(gm.locator("#entry-2")).to_contain_text("by Brand")
    gm.get_by_role("button", name="Undo").click()
    expect(brand.locator(".waiting")).to_be_visible()
    gm.goto(links["GM"] + "desk")
    gm.locator("form", has_text="Brand").get_by_role("button", name="Revoke").click()
    expect(brand.get_by_text("has been revoked")).to_be_visible()


def test_a_double_click_rolls_once(quest, serve, visit):
    page = visit(serve(quest)["GM"])
    page.get_by_label("Dice to roll").fill("1d20")
    page.get_by_role("button", name="Roll").dblclick()
    expect(page.locator("#entry-1")).to_be_visible()
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)
    assert len(quest("log")["entries"]) == 1


def test_a_name_full_of_html_stays_text(start, serve, visit):
    name = "<img src=x onerror=alert(1)></select></textarea>'{{7*7}}"
    gm = start(
        QUEST.replace('"Mei"', f'"{name}"').replace("Stealth", '"<script>alert(1)</script>"')
    )
    gm("unending fight", name, "Ruan")
    link = serve(gm)["GM"]
    page = visit(link, bypass_csp=True)
    page.locator("#cast").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_contain_text(name)
    for url in (
        page.url,
        page.url.replace("sheet?", "edit?"),
        *(link + p for p in ("", "post", "desk", "act/unending.check")),
    ):
        page.goto(url)
        assert page.locator("main img, main script").count() == 0


def test_starting_a_campaign_and_making_a_sheet(serve, visit, bare):
    page = visit(serve()["GM"], bypass_csp=True)
    assert serious_faults(page) == []
    page.get_by_role("button", name="Blank campaign of The Path Unending").click()
    page.get_by_role("link", name="Sheets", exact=True).click()
    page.get_by_role("link", name="New wonder").click()
    page.wait_for_load_state()
    page.fill("[name='f.name']", "Well")
    page.fill("[name='f.rating']", "-7")
    page.fill("[name='f.aspects.0']", "Water")
    page.get_by_role("button", name="Add to Aspects").click()
    page.keyboard.type("earth")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".refusal")).to_contain_text("rating")
    page.fill("[name='f.rating']", "7")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#sheet")).to_contain_text("water, earth")
    assert bare.show("Well")["rating"] == 7


def test_starting_from_an_uploaded_file(serve, visit, written):
    page = visit(serve()["GM"])
    page.set_input_files("[name=file]", written(QUEST, "sheets.toml"))
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#cast")).to_contain_text("Ruan")
