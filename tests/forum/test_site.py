"""The readers' site, as files and in a browser."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from dantian.render.site import site_files
from dantian.seat import Campaign, Script, Undo
from tests.sheets import ATTACK, CYCLE, QUEST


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
        "post",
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
    assert 'aria-label="Week 1: 10; Week 2: 12; Last post: 17"' in first["progress.html"]


@pytest.fixture
def published(tmp_path):
    def publish(gm):
        files = gm("publish site")["files"]
        return {name: (tmp_path / "site" / name).read_text(encoding="utf-8") for name in files}

    return publish


def test_what_is_not_posted_changes_no_byte_of_the_site(quest, published):
    quest("set Ruan alias=Stranger")
    quest(f"{CYCLE} --dice 6,7,2,3")
    quest("unending duel Mei Ruan --rounds 1 --seed 1")
    quest("unending stop")
    quest("unending week")
    quest("post")
    before = published(quest)
    for line in (
        "amend 2 --modifier Incense=x2",
        "remove Ruan alias",
        "set Mei money=99",
        "add wonder Volcano aspects=fire rating=9",
        "unending week",
        "note Ambush",
    ):
        quest(line)
    assert published(quest) == before
    assert "not on the site" in quest.run("publish site").err


def test_a_proof_waits_for_the_post_of_its_rolls(quest, published):
    for line in ("seal", "seal --phrase go", "roll '1d6 # Ambush'"):
        quest(line)
    quest.text("reveal")
    assert "Ambush" not in str(published(quest))
    quest("post")
    assert "Ambush" in published(quest)["proof-1.json"]


def test_the_site_has_no_bookkeeping_and_no_one_unmet(quest, vault, published, written):
    quest("import", written("Name,Money\nGrey Heron,4\n", "foes.csv"))
    quest("copies Ruan 2")
    quest("note Ruan bows.")
    quest("post")
    site = published(quest)
    assert "Ruan" in site["cast.html"]
    assert "Spring" in site["wonders.html"]
    assert not any(aside in str(site) for aside in ("The GM", "Grey Heron", "Ruan 2", "foes"))
    vault.pending(f"{ATTACK} --dice 5,5")
    vault("cancel")
    vault("post")
    assert "2d6" not in str(published(vault))


def test_what_is_made_secret_after_its_post_is_taken_down(quest, published):
    quest("note Spoiler")
    quest("post")
    quest("amend --secret")
    assert "Spoiler" not in str(published(quest))


def test_the_site_leaves_out_what_the_posts_did(quest, published):
    for line in ("note Unseen", "roll 1d20", "post --drop note", "note Seen", "post --show note"):
        quest(line)
    assert [word in str(published(quest)) for word in ("Unseen", "Seen", "1d20")] == [0, 1, 1]
    quest("post --draft --drop 2")
    assert "1d20" not in str(published(quest))


def test_chapters_are_kept_under_their_titles(quest, published, written):
    quest.text("post --into", written("# Prologue\n\nIt *begins*.", "0.md"))
    quest("roll 1d20 --dice 17")
    first = "[B]Reeds & Rain[/B]\n[I]Wet[/I] <b>\n[SPOILER=Dice]{{update}}[/SPOILER]\nTpyo."
    quest.text("post --into", written(first))
    quest.text("post --again --into", written(first.replace("Tpyo", "Typo")))
    quest.text("post --title Interlude --into", written("Quiet."))
    site = published(quest)
    titles = re.findall(r'update-\d.html">(.*?)<', site["updates.html"])
    assert titles == ["Interlude", "Reeds &amp; Rain", "Prologue"]
    assert "<em>begins</em>" in site["update-1.html"]
    told = r"<i>Wet</i> &lt;b&gt;.*<summary>Dice</summary>.*17.*</details>Typo"
    assert re.search(told, site["update-2.html"], re.DOTALL)


def test_a_newcomers_first_week_is_charted(quest, published):
    for line in ("add artist Newt player=true money=30", "unending week", "set Newt money=20"):
        quest(line)
    quest("post")
    assert 'aria-label="Week 1: 30; Week 2: 30; Last post: 20"' in published(quest)["progress.html"]


def test_a_chart_is_to_scale_in_time(start, published):
    gm = start("seln")
    for line in (
        "set Ilse speed=3",
        "seln next day",
        "set Ilse speed=4",
        "seln next day 3",
        "post",
    ):
        gm(line)
    line = re.search(
        'Day 1: 2; Day 2: 3; Day 5: 4.*?points="(.*?)"', published(gm)["progress.html"]
    )
    first, second, fifth = (float(point.split(",")[0]) for point in line[1].split())
    assert fifth - second == 3 * (second - first)


def test_a_mask_is_one_of_the_cast_and_its_wearer_is_not(quest, published):
    for line in ("mask Ruan Heron", "unending duel Mei Ruan --rounds 1 --seed 1", "post"):
        quest(line)
    quest("mask Ruan --reveal")
    site = published(quest)
    assert "Heron" in site["cast.html"]
    assert "Ruan" not in str(site)


def test_progress_toward_a_new_phase_is_charted_afresh(start, published):
    gm = start("unending")
    # The second phase takes 18 water, and the third 21.
    for paid in ("paid.water=10", "phase=2", "paid.water=4"):
        gm('set "Lan Yue"', f"techniques.Still Pond Mirror.{paid}")
        gm("unending week")
    gm("post")
    page = published(gm)["progress.html"]
    assert 'aria-label="Week 3: 10; Week 4: 4"' in page
    assert "Week 2: 10" not in page


def test_an_update_has_all_its_dice(quest, tmp_path):
    rolls = quest("unending duel Mei Ruan --seed 1")["rolls"]
    quest("post")
    quest("publish site")
    page = re.sub("<.*?>", "", (tmp_path / "site" / "update-1.html").read_text(encoding="utf-8"))
    assert rolls
    assert all(" ".join(map(str, roll["faces"])) in page.replace(" + ", " ") for roll in rolls)


def test_publishing_again_replaces_only_its_own_files(quest, tmp_path):
    site = tmp_path / "site"
    quest("roll 1d6")
    quest("note Spoiler")
    quest("post")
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
    quest("post")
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
        for name in ("index", "update-1", "cast", "wonders", "progress", "dice", "log"):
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
