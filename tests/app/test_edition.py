"""The built edition in real Chromium. Starting Python is slow, so each test is a long stretch."""

import re
import runpy
import zipfile

from playwright.sync_api import expect

from tests.kit import GM, ROOT
from tests.web import test_browser as served

PICK = """
const picked = async () =>
    (await navigator.storage.getDirectory()).getFileHandle("mine.dantian", { create: true });
window.showSaveFilePicker = picked;
window.showOpenFilePicker = async () => [await picked()];
window.readPicked = async () => [...(await (await (await picked()).getFile()).bytes())];
window.writePicked = async (bytes) => {
    const stream = await (await picked()).createWritable();
    await stream.write(new Uint8Array(bytes));
    await stream.close();
};
"""
"""No test can press the system's file dialog. This gives the page a real handle without it."""

OVERFILL = """() => new Promise((resolve) => {
    indexedDB.open("filler").onupgradeneeded = ({ target: { result, transaction } }) => {
        const filler = new Blob(Array(100).fill(new Blob([new ArrayBuffer(1e6)])));
        result.createObjectStore("filler").put(filler, 1);
        transaction.onabort = transaction.oncomplete = () => resolve(transaction.error?.name);
    };
})"""
"""Chromium remembers for a while how much room it had, until a write asks for more than that."""


def rolled(path):
    return re.findall(r"1d6\+\d+", " ".join(e["title"] for e in GM(path)("log --all")["entries"]))


def test_a_first_week_offline_then_a_stopped_question_and_the_readers_odds(
    start, new_tab, host, built, tmp_path
):
    tab = new_tab().opened()
    tab.shell.locator("body[data-offline=ready]").wait_for()
    host.is_down = True

    def visit(path):
        tab.restore(path)
        return tab

    served.test_a_first_week_of_a_quest_as_the_manual_tells_it(
        start, lambda gm: {"GM": gm.path}, visit
    )
    expect(tab.shell.locator("#kept")).to_contain_text("No copy saved yet")
    name = tab.saved(lambda: tab.tap("Mark as posted"), copy := tmp_path / "copy.dantian")
    assert re.fullmatch(r"the-reed-marsh-sect-[-\d]+\.dantian", name)
    assert "cycles at Cold Kiln" in GM(copy).text("log --all")
    expect(tab.shell.locator("#kept")).to_contain_text("Last copy")

    tab.tap("Desk")
    expect(tab.locator("#links")).to_contain_text("need a server")
    tab.saved(lambda: tab.tap("The sheets, as Excel"), workbook := tmp_path / "sheets.xlsx")
    assert "xl/workbook.xml" in zipfile.ZipFile(workbook).namelist()
    host.is_down = False
    tab.saved(lambda: tab.tap("A site for readers, with odds"), site := tmp_path / "site.zip")
    zipfile.ZipFile(site).extractall(built / "quest")
    host.is_down = True
    tab.tap("House rules")
    expect(tab.locator(".rules small").first).not_to_be_empty()

    tab.tap("Plans")
    tab.get_by_role("textbox", name="One move").fill('unending duel "Lan Yue" "Mire Boar"')
    tab.locator("[name=vary]").fill("Lan Yue.anam=1..10")
    tab.locator("[name=trials]").fill("100000")
    tab.tap("Sweep")
    tab.shell.locator("#stop").wait_for()
    assert tab.evaluate("fetch('log').then((reply) => reply.status)") == 200
    tab.press("Stop")
    expect(tab.locator(".refusal[role]")).to_contain_text("You stopped this")
    tab.tap("Dice")
    tab.get_by_role("heading", name="Dice and odds").wait_for()
    tab.locator("[name=expression]").fill("2d6+3")
    tab.get_by_text("16.67%").first.wait_for(state="attached")

    host.is_down = False
    tab.shell.close()
    host.asked.clear()
    reader = new_tab("quest/index.html")
    assert not any("/odds/" in path for path in host.asked)
    reader.shell.get_by_role("link", name="Odds").click()
    reader.opened().get_by_role("textbox", name="Plan A").fill("unending cycle Lan --at Cold")
    reader.tap("Compare")
    reader.locator(".output", has_text="anam").wait_for()


def test_nothing_is_lost_to_another_tab_a_full_store_or_an_update(
    quest, new_tab, host, built, profile, tmp_path
):
    tools = profile.new_cdp_session(profile.pages[0])
    origin = host.url.partition("/some")[0]
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 100e6})
    first = new_tab().opened()
    first.restore(quest.path)
    expect(first.roll("1d6+101")).to_contain_text("Total")

    tab = new_tab("table/" + first.url.partition("/table/")[2])
    expect(tab.shell.locator("#told")).to_contain_text("open in another tab")
    tab.press("Use it here")
    expect(first.shell.locator("#told")).to_contain_text("open in another tab")
    expect(tab.opened().locator("#latest")).to_contain_text("1d6+101")

    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    assert tab.shell.evaluate(OVERFILL) == "QuotaExceededError"
    expect(tab.roll("1d6+102")).to_contain_text("storage is full")
    tab.saved(lambda: tab.press("Save a copy"), copy := tmp_path / "copy.dantian")
    assert rolled(copy) == ["1d6+101"]
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    expect(tab.roll("1d6+103").filter(has_text="Total")).to_be_visible()

    with (built / "shell.css").open("a") as style:
        style.write("#bar { order: 7; }")
    runpy.run_path(str(ROOT / "app" / "build.py"))["list_files"](built)
    tab.shell.locator("body[data-offline=ready]").wait_for()
    host.asked.clear()
    tab.shell.evaluate("navigator.serviceWorker.ready.then((each) => void each.update())")
    tab.shell.locator("#update").wait_for()
    assert not any("python/" in path for path in host.asked)
    expect(tab.roll("1d6+104")).to_contain_text("Total")
    host.is_down = True
    tab.press("Update")
    # Chromium may keep the old service worker until it has been idle for half a minute.
    expect(tab.shell.locator("#bar")).to_have_css("order", "7", timeout=90_000)
    tab.opened().saved(lambda: tab.press("Save a copy"), copy)
    assert rolled(copy) == ["1d6+101", "1d6+103", "1d6+104"]


def test_a_picked_file_is_shared_with_the_command_line(quest, new_tab, profile, tmp_path):
    profile.add_init_script(PICK)
    tab, path = new_tab().opened(), tmp_path / "mine.dantian"
    kept = tab.shell.locator("#kept")

    def on_disk():
        path.write_bytes(bytes(tab.shell.evaluate("readPicked()")))
        return rolled(path)

    def put(data):
        tab.shell.evaluate("writePicked", [*data])

    put(b"Dear diary")
    tab.press("Open a campaign file")
    expect(tab.shell.locator("#trouble")).to_contain_text("not a dantian campaign")
    put(quest.path.read_bytes())
    tab.press("Open a campaign file")
    expect(tab.roll("1d6+101")).to_contain_text("Total")
    expect(kept).to_have_text("Saved in mine.dantian.")
    assert on_disk() == ["1d6+101"]
    older = path.read_bytes()

    GM(path)("roll 1d6+102")
    put(path.read_bytes())
    expect(tab.locator("#latest")).to_contain_text("1d6+102")
    expect(tab.roll("1d6+103")).to_contain_text("Total")
    expect(kept).to_have_text("Saved in mine.dantian.")
    assert on_disk() == ["1d6+101", "1d6+102", "1d6+103"]

    put(older)
    expect(kept).to_contain_text("something else has changed")
    expect(tab.roll("1d6+104")).to_contain_text("Total")
    assert on_disk() == ["1d6+101"]
    tab.press("Keep it in a file")
    expect(kept).to_have_text("Saved in mine.dantian.")
    assert on_disk() == ["1d6+101", "1d6+102", "1d6+103", "1d6+104"]
