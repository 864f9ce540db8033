"""The Post page: what is seen is what is copied."""

from playwright.sync_api import expect

from tests.sheets import CYCLE
from tests.web.looks import PHONE, faults


def test_a_chapter_is_trimmed_copied_and_posted(quest, serve, visit, tmp_path):
    quest("roll 1d20")
    quest("post")
    for line in ("undo", "note Gong", f"{CYCLE} --dice 6,7,2,3", "set Ruan alias=Stranger"):
        quest(line)
    link = serve(quest)["GM"] + "post"
    page = visit(link, permissions=["clipboard-read", "clipboard-write"], **PHONE)
    chapter, preview = page.get_by_label("Your own text"), page.locator(".as-posted")
    copy = page.get_by_role("button", name="Copy")
    chapter.fill("{{updates}}")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean {{update}}?")
    chapter.fill("[B]Rain[/B]\nRuan waits.\n{{update}}")
    expect(page.get_by_role("alert")).to_contain_text("secret away")
    expect(copy).to_have_count(0)
    assert faults(page) == []
    page.get_by_role("button", name="Let readers see it").click()
    page.get_by_role("group", name="Gong").get_by_role("button", name="Drop").click()
    page.get_by_role("group", name="Mei cycles").get_by_role("button", name="Fold").click()
    page.get_by_label("Why?").fill("wrong die")
    expect(preview).to_contain_text("Reason: wrong die.")
    page.reload()
    expect(preview).to_contain_text("Ruan waits.")
    chapter.fill("[B]Rain[/B]\nRuan waits.\n{{update}}\n<i>The end.")
    copy.click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.endswith("<i>The end.")
    assert ("Gong" in copied, '[SPOILER="Details"]' in copied) == (False, True)
    expect(preview).to_contain_text("<i>The end.")
    assert faults(page) == []
    page.get_by_role("button", name="Mark as posted").click()
    expect(preview).to_contain_text("Nothing has happened")
    expect(chapter).to_have_value("")
    quest("publish site")
    assert "<h1>Rain</h1>" in (tmp_path / "site" / "update-1.html").read_text(encoding="utf-8")


def test_the_site_is_held_back_while_a_secret_name_is_in_it(quest, seats, written):
    quest.text("post --into", written("Ruan waits."))
    quest("set Ruan hidden=true")
    gm = seats(quest)["GM"]
    assert "Ruan waits." in gm.get("site.zip").text
    assert gm.post("site.zip", {"yes": "1"}).content.startswith(b"PK")


def test_a_chapter_with_no_place_for_the_sheets_says_so(quest, seats):
    quest("roll 1d20")
    gm, notice = seats(quest)["GM"], "no place for them"
    assert notice in gm.post("post", {"chapter": "Rain."}).text
    assert notice not in gm.post("post", {"chapter": "Rain. {{sheets}}"}).text
    assert notice not in gm.post("post", {"chapter": ""}).text
