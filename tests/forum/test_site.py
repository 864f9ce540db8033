"""The readers' site, as files and in a browser."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from dantian.render.site import site_files
from dantian.seat import Campaign, Script, Undo
from tests.sheets import CYCLE, QUEST


def twin(name, word, anam):
    campaign = Campaign.create(None, QUEST.replace("anam = 19", f"anam = {anam}"))
    gm = campaign.seat()
    for line in (
        f'add artist "{name}" alias=Stranger',
        f'set Mei "relationships.{name}=1"',
        f"{CYCLE} --dice 6,7,2,3",
        "post",
        f"note {word}",
        "undo",
        *[f"roll 1d6 --secret --note {word}", "post"] * (anam > 5),
        f"note {word} --to Mei",
        f"set Ruan notes={word}",
        "unending week",
        "unending pill Mei Dew",
    ):
        if line == "post":
            gm.posting.mark_posted(gm.posting.post().mark)
        else:
            gm.request(Undo() if line == "undo" else Script(line))
    return site_files(gm.posting.site())


def test_secrets_change_no_byte_of_the_site():
    first, second = twin("Prince Aldric", "poison", 19), twin("Old Dame", "treason", 2)
    assert first == second
    assert "Stranger" in first["update-1.html"]
    assert "Anam 17/32 (+5)" in first["update-2.html"]
    # 10, then 2 successes in the first week, then a pill of 5.
    assert 'aria-label="Week 1: 10; Week 2: 12; Now: 17"' in first["progress.html"]


def test_an_update_has_all_its_dice(quest, tmp_path):
    rolls = quest("unending duel Mei Ruan --seed 1")["rolls"]
    quest("publish site")
    page = re.sub("<.*?>", "", (tmp_path / "site" / "update-1.html").read_text(encoding="utf-8"))
    assert rolls
    assert all(" ".join(map(str, roll["faces"])) in page.replace(" + ", " ") for roll in rolls)


def test_publishing_again_replaces_only_its_own_files(quest, tmp_path):
    site = tmp_path / "site"
    quest("roll 1d6")
    quest("post")
    quest("note Spoiler")
    quest("publish site")
    (site / "CNAME").write_text("mine")
    quest("undo")
    quest("publish site")
    assert not any("Spoiler" in path.read_text(encoding="utf-8") for path in site.iterdir())
    assert (site / "CNAME").read_text() == "mine"
    (tmp_path / "index.html").write_text("mine")
    assert "not part of a published site" in quest.refused("publish .")
    quest("backup site/copy.dantian")
    assert "secrets would go online" in quest.refused("publish site")


def test_on_a_phone_from_a_folder(quest, tmp_path):
    quest("seal")
    quest("seal --phrase '</script> 梅'")
    quest(CYCLE)
    quest("roll 4dF")
    quest("roll 2d20 --secret")
    quest("note", "<img src=x onerror=alert(1)> café " + "w" * 200)
    quest.text("reveal --yes")
    quest("publish site")
    site, faults = tmp_path / "site", []
    honest = (site / "dice.html").read_text(encoding="utf-8")
    forged = re.sub(r'"face":(\d+)', lambda face: f'"face":{int(face[1]) + 1}', honest, count=1)
    (site / "forged.html").write_text(forged, encoding="utf-8")
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, names)), None)
        browser = playwright.chromium.launch(executable_path=path)
        page = browser.new_page(viewport={"width": 360, "height": 700}, offline=True)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        for name in ("index", "update-1", "progress", "dice", "log"):
            page.goto((site / f"{name}.html").as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.get_by_label("Search").fill("CAFE onerr")
        expect(page.locator("article:visible")).to_have_count(1)
        page.get_by_role("link", name="Dice").click()
        expect(page.get_by_role("status")).to_contain_text("The proof holds")
        page.goto((site / "forged.html").as_uri())
        expect(page.get_by_role("status")).to_contain_text("does not hold: die 1 is given as")
    assert faults == []


@pytest.mark.parametrize("game", ["unending", "qi", "seln", "elemental", "flamepunk"])
def test_a_new_campaign_has_a_site_whose_links_all_lead_somewhere(start, game, tmp_path):
    files = start(game)("publish site")["files"]
    pages = "".join((tmp_path / "site" / name).read_text(encoding="utf-8") for name in files)
    assert set(re.findall(r'(?:href|src)="([^"#]*)', pages)) <= set(files)
