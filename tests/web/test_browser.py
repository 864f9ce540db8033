"""The table in real Chromium: few tests, each a whole stretch of play."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest
from playwright.sync_api import expect

from dantian.games import BUILT_IN
from tests.kit import ROOT
from tests.sheets import CYCLE, QUEST
from tests.web.looks import PHONE, faults


def entries(gm):
    return gm("log --all")["entries"]


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_player_makes_a_move_on_a_phone_by_taps_alone(start, serve, visit, game):
    gm = start(game)
    scheme = ("light", "dark")[list(BUILT_IN).index(game) % 2]
    page = visit([*serve(gm).values()][1], color_scheme=scheme, **PHONE)
    assert faults(page) == []
    expect(page.locator("#dock a").last).to_be_in_viewport(ratio=1)
    page.locator("#dock a").first.tap()
    expect(page.locator("dialog .plays")).to_be_visible()
    while (unchosen := page.locator("dialog .picks.ordered:not(:has(:checked))")).count():
        with page.expect_response("**/form"):
            unchosen.first.locator(".pick input").first.tap()
    expect(page.locator("dialog .preview > *")).to_be_in_viewport()
    assert faults(page) == []
    page.locator("dialog .plays").tap()
    expect(page.locator("#tray :is(.report, .awaited):visible").first).to_be_in_viewport()
    assert [entry["action"].split(".")[0] for entry in entries(gm)] in ([game], ["play"])


def test_a_first_evening_from_the_start_page_by_keyboard(serve, visit, bare):
    page = visit(serve()["GM"], bypass_csp=True)
    assert faults(page) == []
    page.get_by_role("button", name="Blank campaign of The Path Unending").click()
    page.get_by_role("link", name="Add a character").click()
    page.get_by_label("Name", exact=True).press_sequentially("Mei\n")
    page.get_by_role("button", name="Physical, box 2").click()
    expect(page.get_by_role("button", name="Physical, box 2", pressed=True)).to_be_visible()
    page.get_by_role("button", name="Raise Wits").click()
    expect(page.locator("#toast")).to_contain_text("wits")
    page.get_by_role("link", name="+ Traits").click()
    page.get_by_label("Name", exact=True).fill("Keen")
    page.get_by_role("textbox", name="Effects").fill("+2 dice at night")
    expect(page.locator("dialog .preview")).to_contain_text("+2 dice")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#part-traits")).to_contain_text("Keen")

    page.keyboard.press("/")
    page.get_by_role("searchbox").press_sequentially("new wond\n")
    page.get_by_label("Name", exact=True).press_sequentially("Well")
    page.get_by_label("Aspects").fill("water, earth")
    page.get_by_label("Rating").press_sequentially("-7\n")
    expect(page.locator("[data-key=rating] + .refusal")).to_contain_text("too low")
    page.get_by_label("Rating").fill("7")
    page.keyboard.press("Enter")
    expect(page.locator("#sheet")).to_contain_text("water, earth")

    page.get_by_role("link", name="Table").click()
    page.get_by_role("button", name="night").click()
    expect(page.get_by_role("button", name="night", pressed=True)).to_be_visible()
    page.keyboard.press("/")
    page.get_by_role("searchbox").press_sequentially("2d6+3\n")
    expect(page.locator("dialog .odds")).to_contain_text("about 10")
    page.keyboard.press("Enter")
    expect(page.locator("#latest .entry").first).to_contain_text("2d6+3")
    assert bare.show("Mei")["stress"]["physical"]["filled"] == 2


def test_every_page_is_accessible_and_keeps_names_as_text(start, serve, visit):
    name = "<img src=x onerror=alert(1)></select>'{{7*7}}"
    gm = start(QUEST.replace('"Ruan"', f'"{name}"'))
    gm(f"{CYCLE} --seed 1")
    gm("unending fight Mei", name)
    page = visit(link := serve(gm)["GM"], **PHONE)
    paths = "", "sheets", "sheet?id=id:1", "log", "dice", "plans", "post", "vote", "rules", "desk"
    for number, path in enumerate(paths):
        page.emulate_media(color_scheme="dark" if number % 2 else "light")
        page.goto(link + path)
        assert faults(page) == [], path
        assert page.locator("main img").count() == 0


@pytest.fixture
def buffering():
    """Put a link behind a proxy that passes on no reply until it has ended."""
    servers, done = [], threading.Event()

    def behind(link):
        root, path = link.split("/t/")

        class Proxy(BaseHTTPRequestHandler):
            def relay(self):
                if self.path.endswith("/events"):
                    done.wait()
                    return
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                asked = {"content": body, "headers": dict(self.headers), "timeout": 60}
                reply = httpx2.request(self.command, root + self.path, trust_env=False, **asked)
                self.send_response(reply.status_code)
                for header in reply.headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(reply.content)

            do_GET = do_POST = relay  # noqa: N815

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Proxy))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}/t/{path}"

    yield behind
    done.set()
    for server in servers:
        server.shutdown()
        server.server_close()


def test_two_seats_with_one_behind_a_proxy_that_buffers(vault, serve, visit, buffering, written):
    links = serve(vault)
    gm, brand = visit(links["GM"]), visit(buffering(links["Brand"]), **PHONE)
    typing = brand.get_by_label("Narration")
    typing.fill("I duck behind")
    scrolled = brand.evaluate("scrollY")
    attack = "flamepunk attack Ash Brand Dart --spend 1 --dice 5"
    vault.pending("run", written(f"{attack}\nflamepunk next round\n{attack}"))

    expect(brand.locator(".question .die")).to_be_in_viewport()
    expect(brand).to_have_title(re.compile("Your turn"))
    expect(gm).to_have_title(re.compile("Waiting for Brand"))
    expect(typing).to_be_focused()
    expect(typing).to_have_value("I duck behind")
    assert brand.evaluate("scrollY") == pytest.approx(scrolled, abs=60)
    assert faults(brand) == []

    # A second tap comes the moment that the next question has taken the place of the first.
    brand.evaluate(
        """() => {
            const first = document.querySelector("[data-question]").getAttribute("id");
            new MutationObserver(() => {
                const next = document.querySelector(`[data-question]:not(#${first}) [value=none]`);
                if (next && !window.tapped) next.click();
                window.tapped ||= Boolean(next);
            }).observe(document.getElementById("waiting"), { childList: true });
        }"""
    )
    brand.locator(".question [value=none]").tap()
    brand.wait_for_function("window.tapped")
    expect(gm.locator("#entry-2")).to_contain_text("by Brand")
    expect(brand.locator("body")).not_to_have_class("settling")
    assert (len(entries(vault)), len(vault("show")["waiting"])) == (2, 1)

    gm.get_by_label("Dice to roll").fill("1d20")
    gm.get_by_role("button", name="Roll").dblclick()
    expect(gm.locator("#entry-3")).to_be_visible()
    gm.goto(links["GM"] + "desk")
    gm.get_by_label("Brand").press("Enter")
    assert len(entries(vault)) == 3
    assert httpx2.get(links["Brand"], trust_env=False).status_code == 200
    gm.locator(".link", has_text="Brand").get_by_text("Revoke").click()
    gm.get_by_role("button", name="make Brand a new one").click()
    expect(brand.get_by_text("has been revoked")).to_be_visible()


def test_every_module_of_the_script_is_loaded(quest, serve, visit):
    page = visit(serve(quest)["GM"])
    loaded = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    modules = {path.name for path in (ROOT / "src/dantian/web/static/js").iterdir()}
    assert {url.rpartition("/")[2] for url in loaded if url.endswith(".js")} == modules


def test_a_first_week_of_a_quest_as_the_manual_tells_it(start, serve, visit):
    gm = start("unending")
    page = visit(serve(gm)["GM"])

    def tap(name):
        role = page.get_by_role
        role("link", name=name, exact=True).or_(role("button", name=name, exact=True)).last.click()

    tap("Post")
    page.get_by_label("Your own text").wait_for()
    page.wait_for_load_state()  # The page's script is what keeps a draft.
    page.get_by_label("Your own text").fill("Rain fell.\n{{update}}")
    tap("The vote")
    tap("nothing")
    tap("+ Option with a move")
    tap("Cycle: Cold Kiln")
    tap("Add this move")
    expect(page.get_by_label("Words of option 1")).to_have_value(re.compile("Cold Kiln"))
    tap("Open the vote")
    expect(page.get_by_label("Post 1 of 1")).to_have_value(re.compile("Cold Kiln"))
    tap("The vote")
    page.get_by_label("The whole tally").fill("[X] Lan Yue: Cycle at Cold Kiln\n3 votes")
    tap("Play it")
    expect(page.locator("#toast")).to_contain_text("Cold Kiln")
    tap("Post")
    chapter = re.compile("^Rain fell.*cycles at Cold Kiln", re.DOTALL)
    expect(page.get_by_label("Post 1 of 1")).to_have_value(chapter)


def test_a_match_on_a_phone_has_its_results_begin_within_three_screens(start, serve, visit):
    gm = start("seln")
    gm("seln soccer start Kingfishers Millstones --coach Kingfishers --coach Millstones")
    gm("seln soccer round --seed 1")
    page = visit(serve(gm)["Ilse"], **PHONE)
    latest = page.locator("#latest .entry").first.bounding_box()
    assert latest["y"] < 3 * PHONE["viewport"]["height"]
    page.get_by_role("link", name="More moves").tap()
    expect(page.locator("dialog")).to_contain_text("Deconstruct")
